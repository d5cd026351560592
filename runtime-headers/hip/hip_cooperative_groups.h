#pragma once
#include <hip/hip_runtime.h>
#include <rhipcc/groups.h>
