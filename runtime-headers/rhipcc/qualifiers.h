// What both languages write before a declaration, beyond the execution spaces.
#pragma once
#include <rhipcc/base.h>

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __RHIP_CUDA_WARPS
// The second argument counts blocks, which says nothing about an AMD GPU's waves.
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __RHIP_THIRD(first, second, third, ...) third
#define __RHIP_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __RHIP_BOUNDS_2(threads, waves) \
  __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define __launch_bounds__(...) __RHIP_THIRD(__VA_ARGS__, __RHIP_BOUNDS_2, __RHIP_BOUNDS_1, )(__VA_ARGS__)
#endif

// The library's own run-time checks, which stop the kernel without a message.
#ifdef NDEBUG
#define __hip_assert(condition)
#else
#define __hip_assert(condition) do { if (!(condition)) __builtin_trap(); } while (0)
#endif
