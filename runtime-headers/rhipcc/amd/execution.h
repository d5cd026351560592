// Where a thread is in its grid; barriers, fences and clocks.
#pragma once
#include <rhipcc/amd/libraries.h>

#define __RHIP_THREAD_INDEX(axis, number) __builtin_amdgcn_workitem_id_##axis()
#define __RHIP_BLOCK_INDEX(axis, number) __builtin_amdgcn_workgroup_id_##axis()
#if defined(__RHIPCC_CODE_OBJECT_VERSION__) && __RHIPCC_CODE_OBJECT_VERSION__ < 5
#define __RHIP_BLOCK_SIZE(axis, number) __ockl_get_local_size(number)
#define __RHIP_GRID_SIZE(axis, number) __ockl_get_num_groups(number)
#else
// From version 5 the hidden kernel arguments begin with three 32-bit counts of whole blocks, three
// 16-bit block sizes and three 16-bit sizes of a last, partial block. LLVM knows these expressions
// and reduces each to one load in a kernel whose blocks are uniform.
#define __RHIP_HIDDEN_ARGUMENTS(T) ((const __RHIP_CONSTANT_SPACE T *)__builtin_amdgcn_implicitarg_ptr())
#define __RHIP_BLOCK_SIZE(axis, number) \
  __RHIP_HIDDEN_ARGUMENTS(unsigned short)   \
  [__RHIP_BLOCK_INDEX(axis, number) < __RHIP_HIDDEN_ARGUMENTS(unsigned)[number] ? 6L + number : 9L + number]
#define __RHIP_GRID_SIZE(axis, number) \
  __RHIP_HIDDEN_ARGUMENTS(unsigned)[number] + (__RHIP_HIDDEN_ARGUMENTS(unsigned short)[9 + number] != 0)
#endif

__RHIP_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__RHIP_DEVICE int __syncthreads_count(int predicate) { return __ockl_wgred_add_i32(predicate != 0); }
__RHIP_DEVICE int __syncthreads_and(int predicate) { return __ockl_wgred_and_i32(predicate != 0); }
__RHIP_DEVICE int __syncthreads_or(int predicate) { return __ockl_wgred_or_i32(predicate != 0); }
__RHIP_DEVICE void __named_sync() { __builtin_amdgcn_s_barrier(); }

__RHIP_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__RHIP_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__RHIP_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

#if defined(__GFX8__) || defined(__GFX9__) || defined(__GFX10__)
#define __RHIP_CYCLES __builtin_amdgcn_s_memtime
#else
#define __RHIP_CYCLES __builtin_readcyclecounter
#endif
__RHIP_DEVICE long long clock() { return __RHIP_CYCLES(); }
__RHIP_DEVICE long long clock64() { return __RHIP_CYCLES(); }
__RHIP_DEVICE long long __clock() { return __RHIP_CYCLES(); }
__RHIP_DEVICE long long __clock64() { return __RHIP_CYCLES(); }
__RHIP_DEVICE long long wall_clock64() { return __ockl_steadyctr_u64(); }

#define __RHIP_HARDWARE_FIELD(id, offset, width) __builtin_amdgcn_s_getreg((width - 1) << 11 | offset << 6 | id)
// A number that is unique to the compute unit (or, on RDNA, the work-group processor).
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
__RHIP_DEVICE unsigned __smid() {
#ifdef __GFX10__
  unsigned engine = __RHIP_HARDWARE_FIELD(23, 18, 2);
#else
  unsigned engine = __RHIP_HARDWARE_FIELD(23, 18, 3);
#endif
  unsigned processor = __RHIP_HARDWARE_FIELD(23, 10, 4);
  return (engine << 1 | __RHIP_HARDWARE_FIELD(23, 16, 1)) << 4 | processor;
}
#elif defined(__gfx942__) || defined(__gfx950__)
__RHIP_DEVICE unsigned __smid() {
  unsigned engine = __RHIP_HARDWARE_FIELD(4, 13, 2);
  unsigned chiplet = __RHIP_HARDWARE_FIELD(20, 0, 4);
  return (chiplet << 2 | engine) << 4 | __RHIP_HARDWARE_FIELD(4, 8, 4);
}
#elif defined(__gfx908__) || defined(__gfx90a__)
__RHIP_DEVICE unsigned __smid() { return (__RHIP_HARDWARE_FIELD(4, 13, 3) << 4) + __RHIP_HARDWARE_FIELD(4, 8, 4); }
#else
__RHIP_DEVICE unsigned __smid() { return (__RHIP_HARDWARE_FIELD(4, 13, 2) << 4) + __RHIP_HARDWARE_FIELD(4, 8, 4); }
#endif

#ifdef __CUDA__
__RHIP_DEVICE void __trap() { __builtin_trap(); }
__RHIP_DEVICE void __brkpt() { __builtin_debugtrap(); }
// CUDA promises only a sleep of at most twice the time. This one lasts about 64 cycles.
__RHIP_DEVICE void __nanosleep(unsigned nanoseconds) { if (nanoseconds >= 64) __builtin_amdgcn_s_sleep(1); }
__RHIP_DEVICE unsigned __isShared(const void *address) { return __builtin_amdgcn_is_shared(address); }
__RHIP_DEVICE unsigned __isLocal(const void *address) { return __builtin_amdgcn_is_private(address); }
__RHIP_DEVICE unsigned __isGlobal(const void *address) { return !__isShared(address) && !__isLocal(address); }
#endif
