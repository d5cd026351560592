// A block's barrier in shared memory, at which arriving and waiting are apart.
#pragma once
#include <rhipcc/std/barrier_word.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

namespace __rhip {
typedef barrier_word<cuda::thread_scope_block> block_barrier;
}

__RHIP_BOTH uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
__RHIP_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t count) { __rhip::block_barrier::start(barrier, count); }
__RHIP_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) { __rhip::block_barrier::finish(barrier); }
__RHIP_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) { return __rhip::block_barrier::arrive(barrier, 1); }
__RHIP_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) { return __rhip::block_barrier::drop(barrier); }
__RHIP_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
  return __rhip::block_barrier::has_passed(barrier, token);
}
__RHIP_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
  return __rhip::block_barrier::has_passed_parity(barrier, parity);
}
// The time is the most that a thread may be held, so it need not be.
__RHIP_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}
__RHIP_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
