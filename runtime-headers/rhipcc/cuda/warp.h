// CUDA's warp functions, which name the lanes that take part with a 32-bit mask.
#pragma once
#ifdef __NVPTX__
#include <rhipcc/nvidia/warp.h>
#else
#include <rhipcc/amd/cuda_warp.h>
#endif

#define __RHIP_MASKED_SHUFFLE_32(name, Selector, T)                                              \
  __RHIP_DEVICE T name(unsigned mask, T value, Selector selector, int width = warpSize) {        \
    return __builtin_bit_cast(T, name(mask, __builtin_bit_cast(int, value), selector, width));   \
  }
#define __RHIP_MASKED_SHUFFLE_64(name, Selector, T)                                              \
  __RHIP_DEVICE T name(unsigned mask, T value, Selector selector, int width = warpSize) {        \
    unsigned long bits = __builtin_bit_cast(unsigned long, value);                               \
    unsigned low = name(mask, (int)bits, selector, width);                                       \
    unsigned long high = name(mask, (int)(bits >> 32), selector, width);                         \
    return __builtin_bit_cast(T, high << 32 | low);                                              \
  }
#define __RHIP_MASKED_SHUFFLES(name, form, clamp, Selector)                                           \
  __RHIP_DEVICE int name##_sync(unsigned mask, int value, Selector selector, int width = warpSize) {  \
    return __RHIP_SHUFFLE_WORD(name, form, clamp, mask, value, selector, width);                      \
  }                                                                                                   \
  __RHIP_MASKED_SHUFFLE_32(name##_sync, Selector, unsigned)                                           \
  __RHIP_MASKED_SHUFFLE_32(name##_sync, Selector, float)                                              \
  __RHIP_MASKED_SHUFFLE_64(name##_sync, Selector, double)                                             \
  __RHIP_MASKED_SHUFFLE_64(name##_sync, Selector, long)                                               \
  __RHIP_MASKED_SHUFFLE_64(name##_sync, Selector, unsigned long)                                      \
  __RHIP_MASKED_SHUFFLE_64(name##_sync, Selector, long long)                                          \
  __RHIP_MASKED_SHUFFLE_64(name##_sync, Selector, unsigned long long)
__RHIP_MASKED_SHUFFLES(__shfl, idx, 31, int);
__RHIP_MASKED_SHUFFLES(__shfl_up, up, 0, unsigned);
__RHIP_MASKED_SHUFFLES(__shfl_down, down, 31, unsigned);
__RHIP_MASKED_SHUFFLES(__shfl_xor, bfly, 31, int);

#define __RHIP_MATCH(T, Bits)                                                       \
  __RHIP_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                 \
    return __rhip::match_any(mask, __builtin_bit_cast(Bits, value));                \
  }                                                                                 \
  __RHIP_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all_equal) { \
    return __rhip::match_all(mask, __builtin_bit_cast(Bits, value), all_equal);     \
  }
__RHIP_MATCH(int, unsigned);
__RHIP_MATCH(unsigned, unsigned);
__RHIP_MATCH(float, unsigned);
__RHIP_MATCH(long, unsigned long long);
__RHIP_MATCH(unsigned long, unsigned long long);
__RHIP_MATCH(long long, unsigned long long);
__RHIP_MATCH(unsigned long long, unsigned long long);
__RHIP_MATCH(double, unsigned long long);

#ifdef __RHIP_HAS_REDUX
#define __RHIP_REDUCE_LANES(name, T, builtin, combined) \
  __RHIP_DEVICE T name(unsigned mask, T value) { return __nvvm_redux_sync_##builtin(value, mask); }
#else
// Every lane folds the values of the lanes in its mask, lowest first.
#define __RHIP_REDUCE_LANES(name, T, builtin, combined)                     \
  __RHIP_EXTRA __RHIP_DEVICE_ROUTINE T name(unsigned mask, T value) {       \
    unsigned rest = __ballot_sync(mask, 1);                                 \
    T a = __shfl_sync(mask, value, __builtin_ctz(rest));                    \
    while (rest &= rest - 1) {                                              \
      T b = __shfl_sync(mask, value, __builtin_ctz(rest));                  \
      a = combined;                                                         \
    }                                                                       \
    return a;                                                               \
  }
#endif
__RHIP_REDUCE_LANES(__reduce_add_sync, int, add, (unsigned)a + b);
__RHIP_REDUCE_LANES(__reduce_add_sync, unsigned, add, a + b);
__RHIP_REDUCE_LANES(__reduce_min_sync, int, min, b < a ? b : a);
__RHIP_REDUCE_LANES(__reduce_min_sync, unsigned, umin, b < a ? b : a);
__RHIP_REDUCE_LANES(__reduce_max_sync, int, max, a < b ? b : a);
__RHIP_REDUCE_LANES(__reduce_max_sync, unsigned, umax, a < b ? b : a);
__RHIP_REDUCE_LANES(__reduce_and_sync, unsigned, and, a & b);
__RHIP_REDUCE_LANES(__reduce_or_sync, unsigned, or, a | b);
__RHIP_REDUCE_LANES(__reduce_xor_sync, unsigned, xor, a ^ b);

#ifndef __CUDA__
// HIP's functions without a mask. As in HIP's own support for NVIDIA, every live lane has to take part in a shuffle.
#define __RHIP_UNMASKED(name, Selector)                                                   \
  template <class T> __RHIP_DEVICE auto name(T value, Selector selector, int width = warpSize) { \
    return name##_sync(~0u, value, selector, width);                                      \
  }
__RHIP_UNMASKED(__shfl, int);
__RHIP_UNMASKED(__shfl_up, unsigned);
__RHIP_UNMASKED(__shfl_down, unsigned);
__RHIP_UNMASKED(__shfl_xor, int);
__RHIP_DEVICE unsigned __lane_id() { return __RHIP_WARP_LANE; }
__RHIP_DEVICE unsigned long long __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__RHIP_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__RHIP_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__RHIP_DEVICE unsigned long __lanemask_eq() { return 1u << __RHIP_WARP_LANE; }
__RHIP_DEVICE unsigned long __lanemask_lt() { return ((1u << __RHIP_WARP_LANE) - 1) & __activemask(); }
__RHIP_DEVICE unsigned long __lanemask_gt() { return (~1u << __RHIP_WARP_LANE) & __activemask(); }
template <class T> __RHIP_DEVICE unsigned long long __match_any(T value) { return __match_any_sync(__activemask(), value); }
template <class T> __RHIP_DEVICE unsigned long long __match_all(T value, int *all_equal) {
  return __match_all_sync(__activemask(), value, all_equal);
}
#endif
