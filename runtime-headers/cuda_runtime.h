// The CUDA kernel language. Every CUDA file sees it before its first line.
#pragma once
#include <cuda_runtime_api.h>
#include <math.h>
#include <rhipcc/device.h>
#include <rhipcc/textures.h>
#ifdef __CUDA__
#include <rhipcc/cuda/intrinsics.h>
#include <rhipcc/cuda/min_max.h>
#include <rhipcc/cuda/scoped_atomics.h>
#include <rhipcc/cuda/simd.h>
#define __CUDACC__
#endif
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900
#include <rhipcc/nvidia/clusters.h>
#include <rhipcc/nvidia/wide_atomics.h>
#endif

#define __CUDA_RUNTIME_H__

#define __grid_constant__ __attribute__((grid_constant))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(registers) __attribute__((maxnreg(registers)))
#define __builtin_align__(bytes) __align__(bytes)
#define __inline_hint__
#define __device_builtin__
