// Copies from global to shared memory, which are asynchronous from sm_80 on and finish at once elsewhere.
#pragma once
#include <cuda_awbarrier_primitives.h>

__RHIP_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) { __rhip::block_barrier::await_copies(barrier); }

#ifdef __RHIP_HAS_MBARRIER
#define __RHIP_COPY_ASYNC(form)                                                                       \
  __asm__ volatile("cp.async." form ", %2;" : : "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), \
                   "r"((unsigned)(size - zeros)) : "memory")
__RHIP_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  if (size == 16) __RHIP_COPY_ASYNC("cg.shared.global [%0], [%1], 16");
  else if (size == 8) __RHIP_COPY_ASYNC("ca.shared.global [%0], [%1], 8");
  else __RHIP_COPY_ASYNC("ca.shared.global [%0], [%1], 4");
}
__RHIP_DEVICE void __pipeline_commit() { __asm__ volatile("cp.async.commit_group;" : : : "memory"); }
namespace __rhip {
// The instruction takes a constant. Waiting for more than was asked is safe.
template <int Most> __RHIP_DEVICE void wait_for_copies(size_t pending) {
  if (pending >= Most) __asm__ volatile("cp.async.wait_group %0;" : : "n"(Most) : "memory");
  else if constexpr (Most > 0) wait_for_copies<Most - 1>(pending);
}
}
__RHIP_DEVICE void __pipeline_wait_prior(size_t pending) { __rhip::wait_for_copies<8>(pending); }
#else
__RHIP_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), size - zeros);
  __builtin_memset((char *)to + size - zeros, 0, zeros);
}
__RHIP_DEVICE void __pipeline_commit() {}
__RHIP_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
