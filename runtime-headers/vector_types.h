// float4 and its kin are plain structs in CUDA, and instances of a template with operators in HIP.
#pragma once
#ifdef __CUDA__
#include <rhipcc/cuda/vectors.h>
#else
#include <rhipcc/hip/vectors.h>
#endif
#include <rhipcc/dim3.h>
