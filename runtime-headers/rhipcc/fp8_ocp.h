// Rounding to 8-bit floats. The narrow OCP format is E4M3, and the other E5M2.
#pragma once
#include <rhipcc/base.h>

namespace __rhip {
// The code of the nearest magnitude, which may be past the format's largest. `lowest` is its least normal exponent.
// Scales so that one unit is the last place of the binade, and rounds to an integer: a carry moves into the exponent.
__RHIP_ROUTINE int magnitude_code(float value, int fraction, int lowest) {
  float size = __builtin_fminf(__builtin_fabsf(value), 65536);
  int exponent = (__builtin_bit_cast(int, size) >> 23) - 127;
  if (exponent < lowest) exponent = lowest;
  float scale = __builtin_bit_cast(float, (127 + fraction - exponent) << 23);
  return ((exponent - lowest) << fraction) + (int)__builtin_rintf(size * scale);
}

__RHIP_ROUTINE unsigned char ocp_code(float value, bool narrow, bool saturates) {
  if (value != value) return 0x7f;
  int code = magnitude_code(value, narrow ? 3 : 2, narrow ? -6 : -14), largest = narrow ? 0x7e : 0x7b;
  if (code > largest) code = largest + !saturates;
  return (__builtin_bit_cast(unsigned, value) >> 24 & 0x80) | code;
}
}
