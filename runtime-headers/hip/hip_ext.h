#pragma once
#include <hip/hip_runtime.h>

#define hipExtAnyOrderLaunch 0x01
#define __RHIP_LAUNCH_TIMED(kernel, grid, block, shared_bytes, stream, start, stop, flags, ...) \
  __RHIP_LAUNCH(kernel, grid, block, shared_bytes, stream, __VA_ARGS__)
// Only the kernel and its arguments matter to device code.
#define hipExtLaunchKernelGGL(kernel, ...) __RHIP_LAUNCH_TIMED((kernel), __VA_ARGS__)
