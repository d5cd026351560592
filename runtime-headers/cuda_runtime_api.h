#pragma once
#include <driver_types.h>

// The CUDA release whose interface these headers provide.
#define CUDART_VERSION 12090
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_CB
#define CUDARTAPI

// clang turns a launch into a call of one of these functions.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, void *stream = 0);
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);
