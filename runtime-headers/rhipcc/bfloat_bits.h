// Conversions between float and the 16 bits of a bfloat16, which are a float's upper half.
#pragma once
#include <rhipcc/base.h>

#ifdef __NVPTX__
#define __RHIP_BFLOAT_VALUE(bits) (float)__builtin_bit_cast(__bf16, (unsigned short)(bits))
#else
#define __RHIP_BFLOAT_VALUE(bits) __builtin_bit_cast(float, (unsigned)(bits) << 16)
#endif

namespace __rhip {
// Rounds to nearest, ties to even. A NaN whose payload lies in the lower half stays a NaN.
__RHIP_ROUTINE unsigned short bfloat_bits(float value) {
#ifdef __NVPTX__
  return __builtin_bit_cast(unsigned short, (__bf16)value);
#else
  unsigned bits = __builtin_bit_cast(unsigned, value);
  bool finite = (bits & 0x7f800000) != 0x7f800000;
  if (finite) bits += 0x7fff + (bits >> 16 & 1);
  else if (bits & 0xffff) bits |= 0x10000;
  return bits >> 16;
#endif
}

// Narrows with the lowest bit marking an inexact result, so that a second rounding is still correct.
__RHIP_ROUTINE float round_to_odd(double value) {
  float nearest = value;
  unsigned bits = __builtin_bit_cast(unsigned, nearest);
  if (nearest != value) bits = (bits - (__builtin_fabsf(nearest) > __builtin_fabs(value))) | 1;
  return __builtin_bit_cast(float, bits);
}
// The same for a 64-bit integer, which keeps its top 53 bits.
template <class T> __RHIP_ROUTINE double exact_or_odd(T value) {
  unsigned long size = value < 0 ? -(unsigned long)value : value;
  if (size >> 53) size = (size | ((size & 0x7ff) + 0x7ff)) & ~0x7fful;
  return value < 0 ? -(double)size : (double)size;
}
}
