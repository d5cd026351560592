// The HIP kernel language.
#pragma once
#include <hip/hip_runtime_api.h>
#include <hip/device_functions.h>
#include <hip/hip_texture_types.h>
#include <array>
#include <assert.h>
#include <cstring>
#include <ctime>
#include <tuple>
#include <rhipcc/std/unique_ptr.h>

#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

// Two steps, so that a macro argument may stand for several launch parameters.
#define __RHIP_LAUNCH(kernel, grid, block, shared_bytes, stream, ...) \
  do { kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); } while (0)
#define hipLaunchKernelGGL(kernel, ...) __RHIP_LAUNCH((kernel), __VA_ARGS__)
typedef int hipLaunchParm;

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
