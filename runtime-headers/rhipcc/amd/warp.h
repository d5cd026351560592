// Votes and data exchange between the lanes of a wavefront.
#pragma once
#include <hip/hip_common.h>
#include <rhipcc/amd/shuffle.h>

__RHIP_DEVICE unsigned __lane_id() { return __RHIP_LANE; }
__RHIP_DEVICE unsigned __mbcnt_lo(unsigned mask, unsigned base) { return __builtin_amdgcn_mbcnt_lo(mask, base); }
__RHIP_DEVICE unsigned __mbcnt_hi(unsigned mask, unsigned base) { return __builtin_amdgcn_mbcnt_hi(mask, base); }

// 33 is LLVM's code for the comparison "not equal".
#define __RHIP_LANES_WHERE(predicate) __builtin_amdgcn_uicmp(predicate, 0, 33)
__RHIP_DEVICE unsigned long long __ballot(int predicate) { return __RHIP_LANES_WHERE(predicate); }
__RHIP_DEVICE unsigned long long __ballot64(int predicate) { return __RHIP_LANES_WHERE(predicate); }
__RHIP_EXTRA __RHIP_DEVICE unsigned long long __activemask() { return __RHIP_LANES_WHERE(1); }

// The empty statement hides the predicate, so a vote is not merged with one under other control flow.
#define __RHIP_PIN(value) __asm__ volatile("" : "=v"(value) : "0"(value))
__RHIP_DEVICE int __any(int predicate) {
  __RHIP_PIN(predicate);
  return __RHIP_BALLOT(predicate != 0) != 0;
}
__RHIP_DEVICE int __all(int predicate) {
  __RHIP_PIN(predicate);
  return __RHIP_BALLOT(predicate != 0) == __RHIP_BALLOT(true);
}

__RHIP_DEVICE unsigned long __lanemask_eq() { return 1ul << __RHIP_LANE; }
__RHIP_DEVICE unsigned long __lanemask_lt() { return ((1ul << __RHIP_LANE) - 1) & __RHIP_BALLOT(true); }
__RHIP_DEVICE unsigned long __lanemask_gt() { return (~1ul << __RHIP_LANE) & __RHIP_BALLOT(true); }

// Lanes run in step, so only the order of memory accesses needs enforcing.
__RHIP_EXTRA __RHIP_DEVICE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define __RHIP_SHUFFLE_32(name, Selector, T)                                               \
  __RHIP_DEVICE T name(T value, Selector selector, int width = warpSize) {                 \
    return __builtin_bit_cast(T, name(__builtin_bit_cast(int, value), selector, width));   \
  }
#define __RHIP_SHUFFLE_64(name, Selector, T)                                               \
  __RHIP_DEVICE_ROUTINE T name(T value, Selector selector, int width = warpSize) {         \
    unsigned long bits = __builtin_bit_cast(unsigned long, value);                         \
    unsigned low = name((int)bits, selector, width);                                       \
    unsigned long high = name((int)(bits >> 32), selector, width);                         \
    return __builtin_bit_cast(T, high << 32 | low);                                        \
  }
#define __RHIP_SHUFFLES(name, Selector)                \
  __RHIP_SHUFFLE_32(name, Selector, unsigned)          \
  __RHIP_SHUFFLE_32(name, Selector, float)             \
  __RHIP_SHUFFLE_64(name, Selector, double)            \
  __RHIP_SHUFFLE_64(name, Selector, long)              \
  __RHIP_SHUFFLE_64(name, Selector, unsigned long)     \
  __RHIP_SHUFFLE_64(name, Selector, long long)         \
  __RHIP_SHUFFLE_64(name, Selector, unsigned long long)
__RHIP_SHUFFLES(__shfl, int);
__RHIP_SHUFFLES(__shfl_up, unsigned);
__RHIP_SHUFFLES(__shfl_down, unsigned);
__RHIP_SHUFFLES(__shfl_xor, int);

#define __RHIP_PERMUTE(name, builtin)                                                      \
  __RHIP_DEVICE unsigned name(int address, unsigned value) { return builtin(address, value); } \
  __RHIP_DEVICE float name##f(int address, float value) {                                  \
    return __builtin_bit_cast(float, builtin(address, __builtin_bit_cast(int, value)));    \
  }
__RHIP_PERMUTE(__hip_ds_permute, __builtin_amdgcn_ds_permute);
__RHIP_PERMUTE(__hip_ds_bpermute, __builtin_amdgcn_ds_bpermute);
#define __hip_ds_swizzle(value, pattern) ((unsigned)__builtin_amdgcn_ds_swizzle((value), (pattern)))
#define __hip_ds_swizzlef(value, pattern) \
  __builtin_bit_cast(float, __builtin_amdgcn_ds_swizzle(__builtin_bit_cast(int, (float)(value)), (pattern)))
#define __hip_move_dpp(value, control, rows, banks, bound) \
  __builtin_amdgcn_mov_dpp((int)(value), (control), (rows), (banks), (bound))

namespace __rhip {
// The bits of a 32-bit or 64-bit value, so that a NaN matches itself.
template <class T> __RHIP_DEVICE auto lane_bits(T value) {
  static_assert(kind<T>::number && sizeof(T) >= 4, "the value must be a 32-bit or 64-bit number");
  if constexpr (sizeof(T) == 4) return __builtin_bit_cast(unsigned, value);
  else return __builtin_bit_cast(unsigned long long, value);
}
__RHIP_DEVICE unsigned first_lane(unsigned bits) { return __builtin_amdgcn_readfirstlane(bits); }
__RHIP_DEVICE unsigned long long first_lane(unsigned long long bits) {
  unsigned long long low = first_lane((unsigned)bits), high = first_lane((unsigned)(bits >> 32));
  return high << 32 | low;
}

// Stops the kernel unless the lanes that pass each mask are exactly the lanes that it names.
__RHIP_DEVICE void check_mask(unsigned long long mask) {
  __hip_assert(mask != 0);
  for (bool waiting = true; __any(waiting);) {
    if (waiting && mask == first_lane(mask)) {
      __hip_assert(mask == __activemask());
      waiting = false;
    }
  }
}
}

#define __RHIP_WARP_MASK(mask)                                                                        \
  static_assert(__rhip::kind<Mask>::integer && sizeof(Mask) * 8 >= __RHIP_WARP_SIZE,                  \
                "the mask needs a bit for every lane: use a 64-bit integer on a 64-lane GPU");        \
  unsigned long long lanes = (unsigned long long)mask & (~0ull >> (64 - __RHIP_WARP_SIZE));           \
  __rhip::check_mask(lanes)

template <class Mask> __RHIP_DEVICE_ROUTINE unsigned long long __ballot_sync(Mask mask, int predicate) {
  __RHIP_WARP_MASK(mask);
  return __ballot(predicate) & lanes;
}
template <class Mask> __RHIP_DEVICE_ROUTINE int __all_sync(Mask mask, int predicate) {
  __RHIP_WARP_MASK(mask);
  return (__ballot(predicate) & lanes) == lanes;
}
template <class Mask> __RHIP_DEVICE_ROUTINE int __any_sync(Mask mask, int predicate) {
  __RHIP_WARP_MASK(mask);
  return (__ballot(predicate) & lanes) != 0;
}
#define __RHIP_SHUFFLE_SYNC(name, Selector)                                                          \
  template <class Mask, class T>                                                                     \
  __RHIP_DEVICE_ROUTINE T name##_sync(Mask mask, T value, Selector selector, int width = warpSize) { \
    __RHIP_WARP_MASK(mask);                                                                          \
    return name(value, selector, width);                                                             \
  }
__RHIP_SHUFFLE_SYNC(__shfl, int);
__RHIP_SHUFFLE_SYNC(__shfl_up, unsigned);
__RHIP_SHUFFLE_SYNC(__shfl_down, unsigned);
__RHIP_SHUFFLE_SYNC(__shfl_xor, int);

template <class T> __RHIP_DEVICE_ROUTINE unsigned long long __match_any(T value) {
  auto bits = __rhip::lane_bits(value);
  unsigned long long peers = 0;
  for (bool waiting = true; __any(waiting);) {
    if (waiting && __rhip::first_lane(bits) == bits) {
      peers = __activemask();
      waiting = false;
    }
  }
  return peers;
}
template <class T> __RHIP_DEVICE_ROUTINE unsigned long long __match_all(T value, int *all_equal) {
  auto bits = __rhip::lane_bits(value);
  *all_equal = __all(__rhip::first_lane(bits) == bits);
  return *all_equal ? __activemask() : 0;
}
template <class Mask, class T> __RHIP_DEVICE_ROUTINE unsigned long long __match_any_sync(Mask mask, T value) {
  __RHIP_WARP_MASK(mask);
  return __match_any(value) & lanes;
}
template <class Mask, class T>
__RHIP_DEVICE_ROUTINE unsigned long long __match_all_sync(Mask mask, T value, int *all_equal) {
  __RHIP_WARP_MASK(mask);
  *all_equal = (__match_any(value) & lanes) == lanes;
  return *all_equal ? lanes : 0;
}

// Every lane folds the values of the lanes in its mask, lowest first.
#define __RHIP_WARP_REDUCTION(name, combined)                                       \
  template <class Mask, class T> __RHIP_DEVICE_ROUTINE T name(Mask mask, T value) { \
    __RHIP_WARP_MASK(mask);                                                         \
    T a = __shfl(value, __builtin_ctzll(lanes));                                    \
    while (lanes &= lanes - 1) {                                                    \
      T b = __shfl(value, __builtin_ctzll(lanes));                                  \
      a = combined;                                                                 \
    }                                                                               \
    return a;                                                                       \
  }
__RHIP_WARP_REDUCTION(__reduce_add_sync, a + b);
__RHIP_WARP_REDUCTION(__reduce_min_sync, b < a ? b : a);
__RHIP_WARP_REDUCTION(__reduce_max_sync, a < b ? b : a);
__RHIP_WARP_REDUCTION(__reduce_and_sync, a & b);
__RHIP_WARP_REDUCTION(__reduce_or_sync, a | b);
__RHIP_WARP_REDUCTION(__reduce_xor_sync, a ^ b);
