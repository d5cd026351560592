// The functions that CUDA adds to HIP's, alike for half and bfloat16. T is one value, and Pair two.
#pragma once
#include <rhipcc/device.h>

#define __RHIP_NARROW(T, x) __rhip::narrow(x, (T *)0)
#define __RHIP_ON_PAIRS(name, name2, Pair) \
  __RHIP_EXTRA __RHIP_DEVICE Pair name2(Pair a, Pair b) { return Pair(name(a.x, b.x), name(a.y, b.y)); }

// A single-precision result is exact enough to round again, and the conversion keeps it from being fused.
#define __RHIP_UNFUSED(T, Pair, name)                                                   \
  __RHIP_EXTRA __RHIP_DEVICE T __h##name##_rn(T a, T b) {                               \
    return __RHIP_NARROW(T, __f##name##_rn(__rhip::widen(a), __rhip::widen(b)));       \
  }                                                                                     \
  __RHIP_ON_PAIRS(__h##name##_rn, __h##name##2_rn, Pair)

#define __RHIP_LANE_MASK(Pair, name)                                                              \
  __RHIP_EXTRA __RHIP_DEVICE unsigned __h##name##2_mask(Pair a, Pair b) {                         \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);         \
  }
#define __RHIP_LANE_MASKS(Pair, name) __RHIP_LANE_MASK(Pair, name) __RHIP_LANE_MASK(Pair, name##u)

#define __RHIP_FUSED_FORMS(T, Pair)                                                               \
  __RHIP_EXTRA __RHIP_DEVICE T __hfma_relu(T a, T b, T c) {                                       \
    T sum = __hfma(a, b, c);                                                                      \
    return __rhip::widen(sum) < 0 ? __RHIP_NARROW(T, 0) : sum;                                   \
  }                                                                                               \
  __RHIP_EXTRA __RHIP_DEVICE Pair __hfma2_relu(Pair a, Pair b, Pair c) {                          \
    return Pair(__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y));                          \
  }                                                                                               \
  __RHIP_EXTRA __RHIP_DEVICE Pair __hcmadd(Pair a, Pair b, Pair c) {                              \
    return Pair(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))); \
  }

#define __RHIP_TANH(T, Pair, suffix, function)                                                           \
  __RHIP_EXTRA __RHIP_DEVICE T htanh##suffix(T a) { return __RHIP_NARROW(T, function(__rhip::widen(a))); } \
  __RHIP_EXTRA __RHIP_DEVICE Pair h2tanh##suffix(Pair a) { return Pair(htanh##suffix(a.x), htanh##suffix(a.y)); }

// `add` is the function for T, and Bits an integer of its size.
#define __RHIP_ADD_BY_SWAPPING(T, Bits, add)                                                      \
  __RHIP_EXTRA __RHIP_DEVICE_ROUTINE T atomicAdd(T *address, T value) {                           \
    for (Bits seen = *(volatile Bits *)address;;) {                                               \
      T before = __builtin_bit_cast(T, seen);                                                     \
      Bits found = atomicCAS((Bits *)address, seen, __builtin_bit_cast(Bits, add(before, value))); \
      if (found == seen) return before;                                                           \
      seen = found;                                                                               \
    }                                                                                             \
  }
#define __RHIP_ADD_BY_PTX(T, Bits, type, constraint)                                              \
  __RHIP_EXTRA __RHIP_DEVICE T atomicAdd(T *address, T value) {                                   \
    Bits bits = __builtin_bit_cast(Bits, value);                                                  \
    __asm__ volatile("atom.add.noftz." type " %0, [%1], %2;" : "=" constraint(bits) : "l"(address), constraint(bits) \
                     : "memory");                                                                 \
    return __builtin_bit_cast(T, bits);                                                           \
  }
