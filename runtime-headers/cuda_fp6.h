// 6-bit floats, a byte each. They have no infinity and no NaN.
#pragma once
#include <cuda_fp8.h>

#define __CUDA_FP6_TYPES_EXIST__

enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };
typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

namespace __rhip {
// A format of `Bits` bits whose every code is a number.
template <int Bits, int Fraction> struct finite_codec {
  static constexpr int stride = Bits == 4 ? 4 : 8, sign = 1 << (Bits - 1), bias = (1 << (Bits - Fraction - 2)) - 1;
  static constexpr bool holds_integers = false;

  // In a half's fields the value is too small by the difference of the biases.
  static __RHIP_MEMBER __half decode(unsigned char code) {
    __half scaled = __ushort_as_half((code & sign) << (16 - Bits) | (code & (sign - 1)) << (10 - Fraction));
    return __hmul(scaled, __ushort_as_half((30 - bias) << 10));
  }
  // Saturates, and takes a NaN for the greatest value.
  static __RHIP_MEMBER unsigned code(float x, cudaRoundMode rounding) {
    bool is_negative = x == x && __builtin_signbit(x);
    int code = magnitude_code(x, Fraction, 1 - bias);
    if (code >= sign) code = sign - 1;
    float excess = __half2float(decode(code)) - __builtin_fabsf(x);
    if (rounding == (is_negative ? cudaRoundMinInf : cudaRoundPosInf)) code += excess < 0 && code < sign - 1;
    else if (rounding != cudaRoundNearest) code -= excess > 0;
    return code | (is_negative ? sign : 0);
  }
  static __RHIP_MEMBER unsigned encode(float2 v, cudaRoundMode rounding = cudaRoundNearest) {
    return code(v.x, rounding) | code(v.y, rounding) << stride;
  }
};
typedef finite_codec<6, 3> e2m3_codec;
typedef finite_codec<6, 2> e3m2_codec;
}

__RHIP_BOTH __nv_fp6x2_storage_t __nv_cvt_float2_to_fp6x2(float2 v, __nv_fp6_interpretation_t format, cudaRoundMode rounding) {
  return format == __NV_E2M3 ? __rhip::e2m3_codec::encode(v, rounding) : __rhip::e3m2_codec::encode(v, rounding);
}
__RHIP_BOTH __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t code, __nv_fp6_interpretation_t format) {
  return format == __NV_E2M3 ? __rhip::e2m3_codec::decode(code) : __rhip::e3m2_codec::decode(code);
}
__RHIP_BOTH __half2_raw __nv_cvt_fp6x2_to_halfraw2(__nv_fp6x2_storage_t codes, __nv_fp6_interpretation_t format) {
  return __halves2half2(__nv_cvt_fp6_to_halfraw(codes, format), __nv_cvt_fp6_to_halfraw(codes >> 8, format));
}
__RHIP_TINY_CONVERSIONS(fp6, (__nv_fp6_interpretation_t format, cudaRoundMode rounding), format, rounding);

__RHIP_TINY_SCALAR(__nv_fp6_e2m3, e2m3_codec);
__RHIP_TINY_PAIR(__nv_fp6x2_e2m3, __nv_fp6x2_storage_t, e2m3_codec);
__RHIP_TINY_QUAD(__nv_fp6x4_e2m3, __nv_fp6x4_storage_t, __nv_fp6x2_e2m3, e2m3_codec);
__RHIP_TINY_SCALAR(__nv_fp6_e3m2, e3m2_codec);
__RHIP_TINY_PAIR(__nv_fp6x2_e3m2, __nv_fp6x2_storage_t, e3m2_codec);
__RHIP_TINY_QUAD(__nv_fp6x4_e3m2, __nv_fp6x4_storage_t, __nv_fp6x2_e3m2, e3m2_codec);
