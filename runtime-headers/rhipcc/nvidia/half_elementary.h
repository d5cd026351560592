// Floats that round to the half nearest to an elementary function's true value.
//
// The hardware's approximations fall on the wrong side of a tie for a few arguments. These polynomials use exact
// instructions alone, so a test on the CPU tries every half and speaks for the GPU too. The last bits of their
// coefficients matter.
#pragma once
#include <rhipcc/base.h>

namespace __rhip {
// The odd last bit keeps the result off a tie, so that rounding it again is right.
__RHIP_DEVICE float fma_to_odd(float a, float b, float c) {
  return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, __nvvm_fma_rz_f(a, b, c)) | 1);
}

template <class... Ts> __RHIP_DEVICE float polynomial(float x, float highest, Ts... lower) {
  return ((highest = __builtin_fmaf(highest, x, lower)), ...);
}

// Adding this leaves the nearest integer in a float's lowest bits.
constexpr float integer_shift = 0x1.8p23f;

// 2 to the power of x * (high + low). The only true tie is 2^-25, which rounds to zero.
__RHIP_DEVICE float power_for_half(float x, float high, float low) {
  x = x <= -25 ? -32 : x > 32 ? 32 : x;
  float shifted = __builtin_fmaf(x, high, integer_shift), rest = __builtin_fmaf(x, high, integer_shift - shifted);
  if (low != 0) rest = __builtin_fmaf(x, low, rest);
  float slope = polynomial(rest, 0x1.44160ep-13f, 0x1.5f08a4p-10f, 0x1.3b2a5p-7f, 0x1.c6af6cp-5f, 0x1.ebfbep-3f, 0x1.62e43p-1f);
  return fma_to_odd(slope, rest, 1) * __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, shifted) << 23) + 0x3f800000);
}

// log2(x) * (high + low), from a fraction between the roots of 1/2 and 2.
__RHIP_DEVICE float logarithm_for_half(float x, float high, float low) {
  unsigned bits = __builtin_bit_cast(unsigned, x), scale = (bits - 0x3f3504f3) & 0xff800000;
  float exponent = (int)scale >> 23, rest = __builtin_bit_cast(float, bits - scale) - 1;
  float small = rest * polynomial(rest, 0x1.f85c1ep-4f, -0x1.a5aaaep-3f, 0x1.ba89f2p-3f, -0x1.e9d016p-3f, 0x1.26cfe4p-2f,
                                  -0x1.71599ap-2f, 0x1.ec73ep-2f, -0x1.715474p-1f, 0x1.715476p0f);
  if (low != 0) small = __builtin_fmaf(small, high, exponent * low);
  float finite = fma_to_odd(exponent, high, small), special = __nvvm_lg2_approx_ftz_f(x);
  return __builtin_isfinite(special) ? finite : special;
}

// sin(x + phase * pi), for a phase of 0 or 1/2.
__RHIP_DEVICE float sine_for_half(float x, float phase) {
  float size = __builtin_fabsf(x), turns = __builtin_rintf(__builtin_fmaf(size, 0x1.45f306p-2f, phase));
  float rest = __builtin_fmaf(phase - turns, -0x1.777a5cp-24f, __builtin_fmaf(phase - turns, 0x1.921fb6p1f, size));
  float square = rest * rest;
  float bend = square * polynomial(square, 0x1.60039ep-19f, -0x1.9f9ccep-13f, 0x1.110fe8p-7f, -0x1.555552p-3f);
  unsigned sign = __builtin_bit_cast(unsigned, turns + integer_shift) << 31;
  if (phase == 0) sign ^= __builtin_bit_cast(unsigned, x) & 0x80000000;
  return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, fma_to_odd(bend, rest, rest)) ^ sign);
}
}
