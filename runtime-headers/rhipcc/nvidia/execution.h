// Where a thread is in its grid; barriers, fences, clocks and address spaces.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_THREAD_INDEX(axis, number) __nvvm_read_ptx_sreg_tid_##axis()
#define __RHIP_BLOCK_INDEX(axis, number) __nvvm_read_ptx_sreg_ctaid_##axis()
#define __RHIP_BLOCK_SIZE(axis, number) __nvvm_read_ptx_sreg_ntid_##axis()
#define __RHIP_GRID_SIZE(axis, number) __nvvm_read_ptx_sreg_nctaid_##axis()

// __syncthreads is a builtin.
__RHIP_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__RHIP_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__RHIP_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__RHIP_DEVICE void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }
__RHIP_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) { __nvvm_barrier_sync_cnt(barrier, threads); }

__RHIP_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__RHIP_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__RHIP_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__RHIP_DEVICE int clock() { return __nvvm_read_ptx_sreg_clock(); }
__RHIP_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__RHIP_DEVICE void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }
__RHIP_DEVICE void __trap() { __asm__ volatile("trap;"); }
__RHIP_DEVICE void __brkpt() { __asm__ volatile("brkpt;"); }
#define __prof_trigger(counter) __asm__ volatile("pmevent %0;" : : "n"(counter))
#ifndef __CUDA__
__RHIP_DEVICE long long __clock() { return clock64(); }
__RHIP_DEVICE long long __clock64() { return clock64(); }
__RHIP_DEVICE long long wall_clock64() { return __nvvm_read_ptx_sreg_globaltimer(); }
__RHIP_DEVICE unsigned __smid() { return __nvvm_read_ptx_sreg_smid(); }
#endif

#define __RHIP_ADDRESS_SPACE(test, name, ptx, number)                                       \
  __RHIP_DEVICE unsigned test(const void *address) { return __nvvm_isspacep_##ptx(address); } \
  __RHIP_DEVICE unsigned long __cvta_generic_to_##name(const void *address) {               \
    return (unsigned long)(const __attribute__((address_space(number))) void *)address;     \
  }                                                                                         \
  __RHIP_DEVICE void *__cvta_##name##_to_generic(unsigned long offset) {                    \
    return (void *)(__attribute__((address_space(number))) void *)offset;                   \
  }
__RHIP_ADDRESS_SPACE(__isGlobal, global, global, 1);
__RHIP_ADDRESS_SPACE(__isShared, shared, shared, 3);
__RHIP_ADDRESS_SPACE(__isConstant, constant, const, 4);
__RHIP_ADDRESS_SPACE(__isLocal, local, local, 5);

#define __RHIP_PARAMETER_SPACE(Result, name, T, instruction, constraint) \
  __RHIP_DEVICE Result name(T address) {                                 \
    Result result;                                                       \
    __asm__(instruction : "=" constraint(result) : "l"(address));        \
    return result;                                                       \
  }
__RHIP_PARAMETER_SPACE(unsigned, __isGridConstant, const void *, "{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }", "r");
__RHIP_PARAMETER_SPACE(unsigned long, __cvta_generic_to_grid_constant, const void *, "cvta.to.param.u64 %0, %1;", "l");
__RHIP_PARAMETER_SPACE(void *, __cvta_grid_constant_to_generic, unsigned long, "cvta.param.u64 %0, %1;", "l");
