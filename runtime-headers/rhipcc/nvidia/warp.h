// What CUDA's warp functions are made of.
#pragma once
#include <rhipcc/base.h>

constexpr int warpSize = __RHIP_WARP_SIZE;

#define __RHIP_WARP_LANE __nvvm_read_ptx_sreg_laneid()
// The last operand holds the bits of a lane's number that name its segment, and the last lane that may be read.
#define __RHIP_SHUFFLE_WORD(name, form, clamp, mask, word, selector, width) \
  __nvvm_shfl_sync_##form##_i32(mask, word, selector, (32 - width) << 8 | clamp)
#if __CUDA_ARCH__ >= 800
#define __RHIP_HAS_REDUX
#endif

__RHIP_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__RHIP_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
__RHIP_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
__RHIP_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
__RHIP_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
__RHIP_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }

namespace __rhip {
__RHIP_DEVICE unsigned match_any(unsigned mask, unsigned bits) { return __nvvm_match_any_sync_i32(mask, bits); }
__RHIP_DEVICE unsigned match_any(unsigned mask, unsigned long long bits) { return __nvvm_match_any_sync_i64(mask, bits); }
__RHIP_DEVICE unsigned match_all(unsigned mask, unsigned bits, int *all_equal) {
  return __nvvm_match_all_sync_i32p(mask, bits, all_equal);
}
__RHIP_DEVICE unsigned match_all(unsigned mask, unsigned long long bits, int *all_equal) {
  return __nvvm_match_all_sync_i64p(mask, bits, all_equal);
}
}
