// What CUDA's warp functions are made of. On a 64-lane GPU each half of a wavefront is a warp of its own.
#pragma once
#include <rhipcc/amd/shuffle.h>

#define __RHIP_WARP_LANE (__RHIP_LANE & 31)
#define __RHIP_SHUFFLE_WORD(name, form, clamp, mask, word, selector, width) name(word, selector, width)

// The empty statement hides the predicate, so a vote is not merged with one under other control flow.
__RHIP_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  __asm__ volatile("" : "+v"(predicate));
#if __AMDGCN_WAVEFRONT_SIZE == 64
  return __RHIP_BALLOT(predicate != 0) >> (__RHIP_LANE & 32) & mask;
#else
  return __RHIP_BALLOT(predicate != 0) & mask;
#endif
}
__RHIP_DEVICE unsigned __activemask() { return __ballot_sync(~0u, 1); }
__RHIP_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__RHIP_DEVICE int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__RHIP_DEVICE int __uni_sync(unsigned mask, int predicate) { return __all_sync(mask, predicate) | !__any_sync(mask, predicate); }

// Lanes run in step, so only the order of memory accesses needs enforcing.
__RHIP_DEVICE void __syncwarp(unsigned = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

namespace __rhip {
__RHIP_DEVICE_ROUTINE unsigned match_word(unsigned mask, unsigned word) {
  unsigned peers = mask;
  for (int bit = 0; bit < 32; ++bit) {
    unsigned set = __ballot_sync(mask, word >> bit & 1);
    peers &= word >> bit & 1 ? set : ~set;
  }
  return peers & __activemask();
}
__RHIP_DEVICE unsigned match_any(unsigned mask, unsigned bits) { return match_word(mask, bits); }
__RHIP_DEVICE unsigned match_any(unsigned mask, unsigned long long bits) {
  return match_word(mask, bits) & match_word(mask, bits >> 32);
}
template <class Bits> __RHIP_DEVICE unsigned match_all(unsigned mask, Bits bits, int *all_equal) {
  *all_equal = match_any(mask, bits) == (mask & __activemask());
  return *all_equal ? mask : 0;
}
}
