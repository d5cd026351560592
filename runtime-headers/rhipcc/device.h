// The device functions of the language being compiled, for the GPU being compiled for, apart from math.
#pragma once
#include <rhipcc/casts.h>
#include <rhipcc/coordinates.h>
#include <rhipcc/integer.h>
#include <rhipcc/qualifiers.h>
#include <string.h>
#ifdef __RHIP_CUDA_WARPS
#include <rhipcc/cuda/atomics.h>
#include <rhipcc/cuda/warp.h>
#else
#include <rhipcc/amd/atomics.h>
#include <rhipcc/amd/warp.h>
#endif
#ifdef __NVPTX__
#include <rhipcc/nvidia/cache.h>
#else
#include <rhipcc/amd/cache.h>
#endif
