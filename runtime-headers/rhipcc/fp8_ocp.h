// Rounding to the OCP 8-bit floats. The narrow format is E4M3, and the other E5M2.
#pragma once
#include <rhipcc/base.h>

namespace __rhip {
// Scales the magnitude so that one unit is the last place of its binade, and rounds to an integer.
__RHIP_ROUTINE unsigned char ocp_code(float value, bool narrow, bool saturates) {
  int fraction = narrow ? 3 : 2, lowest = narrow ? -6 : -14, largest = narrow ? 0x7e : 0x7b;
  if (value != value) return 0x7f;
  float size = __builtin_fminf(__builtin_fabsf(value), 65536);
  int exponent = (__builtin_bit_cast(int, size) >> 23) - 127;
  if (exponent < lowest) exponent = lowest;
  float scale = __builtin_bit_cast(float, (127 + fraction - exponent) << 23);
  int code = ((exponent - lowest) << fraction) + (int)__builtin_rintf(size * scale);
  if (code > largest) code = largest + !saturates;
  return (__builtin_bit_cast(unsigned, value) >> 24 & 0x80) | code;
}
}
