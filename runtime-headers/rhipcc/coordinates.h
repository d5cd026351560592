// threadIdx and its kin.
#pragma once
#include <vector_types.h>
#ifdef __NVPTX__
#include <rhipcc/nvidia/execution.h>
#else
#include <rhipcc/amd/execution.h>
#endif

#ifdef __CUDA__
#define __RHIP_AS_VECTOR __RHIP_DEVICE_MEMBER operator uint3() const { return {__get_x(), __get_y(), __get_z()}; }
#else
#define __RHIP_AS_VECTOR
#endif
#define __RHIP_AXIS(read, axis, number)                                              \
  static __RHIP_DEVICE_MEMBER unsigned __get_##axis() { return read(axis, number); } \
  __declspec(property(get = __get_##axis)) unsigned axis
#define __RHIP_COORDINATES(Type, variable, read)                                                 \
  struct Type {                                                                                  \
    __RHIP_AXIS(read, x, 0);                                                                     \
    __RHIP_AXIS(read, y, 1);                                                                     \
    __RHIP_AXIS(read, z, 2);                                                                     \
    __RHIP_DEVICE_MEMBER operator dim3() const { return dim3(__get_x(), __get_y(), __get_z()); } \
    __RHIP_AS_VECTOR                                                                             \
  };                                                                                             \
  extern const __attribute__((device, weak)) Type variable
__RHIP_COORDINATES(__hip_builtin_threadIdx_t, threadIdx, __RHIP_THREAD_INDEX);
__RHIP_COORDINATES(__hip_builtin_blockIdx_t, blockIdx, __RHIP_BLOCK_INDEX);
__RHIP_COORDINATES(__hip_builtin_blockDim_t, blockDim, __RHIP_BLOCK_SIZE);
__RHIP_COORDINATES(__hip_builtin_gridDim_t, gridDim, __RHIP_GRID_SIZE);
