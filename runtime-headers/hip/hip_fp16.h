#pragma once
#include <assert.h>
#include <hip/device_functions.h>
#include <rhipcc/half.h>
