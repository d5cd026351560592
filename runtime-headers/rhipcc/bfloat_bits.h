// Conversions between float and the 16 bits of a bfloat16, which are a float's upper half.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_BFLOAT_VALUE(bits) __builtin_bit_cast(float, (unsigned)(bits) << 16)

namespace __rhip {
// Rounds to nearest, ties to even. A NaN whose payload lies in the lower half stays a NaN.
__RHIP_ROUTINE unsigned short bfloat_bits(float value) {
  unsigned bits = __builtin_bit_cast(unsigned, value);
  bool finite = (bits & 0x7f800000) != 0x7f800000;
  if (finite) bits += 0x7fff + (bits >> 16 & 1);
  else if (bits & 0xffff) bits |= 0x10000;
  return bits >> 16;
}

// Narrows with the lowest bit marking an inexact result, so that a second rounding is still correct.
__RHIP_ROUTINE float round_to_odd(double value) {
  float nearest = value;
  unsigned bits = __builtin_bit_cast(unsigned, nearest);
  if (nearest != value) bits = (bits - (__builtin_fabsf(nearest) > __builtin_fabs(value))) | 1;
  return __builtin_bit_cast(float, bits);
}
}
