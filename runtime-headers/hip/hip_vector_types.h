#pragma once
#include <hip/hip_common.h>
#include <vector_types.h>
