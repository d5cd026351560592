// What every file sees before its first line under hipRTC and NVRTC.
#pragma once
#include <rhipcc/prelude.h>
#ifdef __CUDA__
#include <assert.h>
#include <initializer_list>
#ifdef __CLANG_RDC__
#define __CUDACC_RDC__ 1
#endif
#else
#include <hip/hip_runtime.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
typedef unsigned char uchar;
typedef unsigned long long ullong;
#endif
