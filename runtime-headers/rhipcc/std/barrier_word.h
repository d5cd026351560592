// A barrier in 64 bits.
//
// From sm_80 on, a block's barrier in shared memory is the hardware's own. Any other has libcu++'s layout, since the host
// may have made it: the lower half is 2^31 less the number of threads, and the upper half counts up from that, so that
// the last arrival flips the top bit, which is the parity of the phase.
#pragma once
#include <cuda/atomic>
#include <cuda_runtime.h>

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
#define __RHIP_HAS_MBARRIER
#define __RHIP_IF_MBARRIER(...) if (is_hardware(word)) { __VA_ARGS__; }
#else
#define __RHIP_IF_MBARRIER(...)
#endif
#define __RHIP_MBARRIER (__attribute__((address_space(3))) long *)word

namespace __rhip {
// Lanes of an AMD GPU take turns, so those that finish a phase must do so before the others start to wait for them.
__RHIP_DEVICE void rejoin_lanes() {
#ifndef __NVPTX__
  __builtin_amdgcn_wave_barrier();
#endif
}

template <cuda::thread_scope Scope> struct barrier_word {
  static constexpr int scope = memory_scope_of(Scope);

  static __RHIP_DEVICE_MEMBER bool is_hardware(const uint64_t *word) {
#ifdef __RHIP_HAS_MBARRIER
    return Scope == cuda::thread_scope_block && __isShared(word);
#else
    return false;
#endif
  }

  static __RHIP_MEMBER constexpr uint64_t initial(uint32_t count) { return (0x80000000ul - count) * 0x100000001ul; }
  static __RHIP_DEVICE_MEMBER void start(uint64_t *word, uint32_t count) {
    __RHIP_IF_MBARRIER(return __nvvm_mbarrier_init_shared(__RHIP_MBARRIER, count))
    *word = initial(count);
  }
  static __RHIP_DEVICE_MEMBER void finish(uint64_t *word) { __RHIP_IF_MBARRIER(__nvvm_mbarrier_inval_shared(__RHIP_MBARRIER)) }

  // Gives a token for the phase.
  static __RHIP_DEVICE_MEMBER uint64_t arrive(uint64_t *word, uint32_t count) {
    __RHIP_IF_MBARRIER(if (count > 1) __nvvm_mbarrier_arrive_noComplete_shared(__RHIP_MBARRIER, count - 1);
                       return __nvvm_mbarrier_arrive_shared(__RHIP_MBARRIER))
    uint64_t step = (uint64_t)count << 32, before = __scoped_atomic_fetch_add(word, step, __ATOMIC_ACQ_REL, scope);
    if ((before ^ (before + step)) >> 63) __scoped_atomic_fetch_add(word, before << 32, __ATOMIC_RELAXED, scope);
    rejoin_lanes();
    return before;
  }
  static __RHIP_DEVICE_MEMBER uint64_t drop(uint64_t *word) {
    __RHIP_IF_MBARRIER(return __nvvm_mbarrier_arrive_drop_shared(__RHIP_MBARRIER))
    __scoped_atomic_fetch_add(word, 1, __ATOMIC_RELAXED, scope);
    return arrive(word, 1);
  }

  static __RHIP_DEVICE_MEMBER bool has_passed(const uint64_t *word, uint64_t token) {
    __RHIP_IF_MBARRIER(return __nvvm_mbarrier_test_wait_shared(__RHIP_MBARRIER, token))
    return (__scoped_atomic_load_n(word, __ATOMIC_ACQUIRE, scope) ^ token) >> 63;
  }
  static __RHIP_DEVICE_MEMBER bool has_passed_parity(const uint64_t *word, bool parity) {
    __RHIP_IF_MBARRIER(unsigned passed;
                       __asm__ volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                                        : "=r"(passed) : "r"((unsigned)__cvta_generic_to_shared(word)), "r"((unsigned)parity) : "memory");
                       return passed)
    return (__scoped_atomic_load_n(word, __ATOMIC_ACQUIRE, scope) >> 63) != parity;
  }

  // Keeps the phase from ending before this thread's asynchronous copies do.
  static __RHIP_DEVICE_MEMBER void await_copies(uint64_t *word) {
    __RHIP_IF_MBARRIER(return __nvvm_cp_async_mbarrier_arrive_shared(__RHIP_MBARRIER))
#ifdef __RHIP_HAS_MBARRIER
    __nvvm_cp_async_wait_all();
#endif
  }
};
}
