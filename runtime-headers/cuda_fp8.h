// 8-bit floats in the OCP formats. E4M3 has no infinity, and one NaN of each sign; E5M2 is a half's upper byte.
// E8M0 is a scale: a float's exponent alone, with one NaN.
#pragma once
#include <rhipcc/cuda/tiny_floats.h>
#include <rhipcc/fp8_ocp.h>

#define __CUDA_FP8_TYPES_EXIST__

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

#define __RHIP_OCP_MODE __nv_saturation_t saturation, __nv_fp8_interpretation_t format

__RHIP_BOTH __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 v, __RHIP_OCP_MODE) {
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 890
  if (saturation == __NV_SATFINITE) return format == __NV_E4M3 ? __nvvm_ff_to_e4m3x2_rn(v.y, v.x) : __nvvm_ff_to_e5m2x2_rn(v.y, v.x);
#endif
  bool narrow = format == __NV_E4M3, saturates = saturation == __NV_SATFINITE;
  return __rhip::ocp_code(v.x, narrow, saturates) | __rhip::ocp_code(v.y, narrow, saturates) << 8;
}
__RHIP_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code, __nv_fp8_interpretation_t format) {
  if (format == __NV_E5M2) return __ushort_as_half(code << 8);
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 890
  return __ushort_as_half(__builtin_bit_cast(unsigned, __nvvm_e4m3x2_to_f16x2_rn(code)));
#else
  // In a half's fields the value is 2^8 too small.
  __half scaled = __ushort_as_half((code & 0x80) << 8 | (code & 0x7f) << 7);
  return (code & 0x7f) == 0x7f ? __ushort_as_half(0x7fff) : __hmul(scaled, __ushort_as_half(0x5c00));
#endif
}
__RHIP_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes, __nv_fp8_interpretation_t format) {
  return __halves2half2(__nv_cvt_fp8_to_halfraw(codes, format), __nv_cvt_fp8_to_halfraw(codes >> 8, format));
}

__RHIP_TINY_CONVERSIONS(fp8, (__RHIP_OCP_MODE), saturation, format);

// The sign is ignored. Any rounding but upward is toward zero.
__RHIP_BOTH __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturation, cudaRoundMode rounding) {
  unsigned bits = __builtin_bit_cast(unsigned, x) & 0x7fffffff;
  unsigned code = (bits + (rounding == cudaRoundPosInf && bits > 0x400000 ? 0x7fffff : 0)) >> 23;
  return x != x ? 0xff : code == 0xff && saturation == __NV_SATFINITE ? 0xfe : code;
}
__RHIP_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t code) {
  return {(unsigned short)(code == 0xff ? 0x7fff : code == 0 ? 0x40 : code << 7)};
}
__RHIP_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t codes) {
  return {__nv_cvt_e8m0_to_bf16raw(codes).x, __nv_cvt_e8m0_to_bf16raw(codes >> 8).x};
}
#define __RHIP_SCALE_MODE __nv_saturation_t saturation, cudaRoundMode rounding
#define __RHIP_SCALE(value) __nv_cvt_float_to_e8m0(value, saturation, rounding)
#define __RHIP_SCALES(low, high) __RHIP_SCALE(low) | __RHIP_SCALE(high) << 8
__RHIP_BOTH __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __RHIP_SCALE_MODE) {
  return __RHIP_SCALE(__builtin_fabs(x) >= 0x1p128 ? __builtin_inff() : __rhip::round_to_odd(x));
}
__RHIP_BOTH __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw x, __RHIP_SCALE_MODE) {
  return __RHIP_SCALE(__RHIP_BFLOAT_VALUE(x.x));
}
__RHIP_BOTH __nv_fp8x2_storage_t __nv_cvt_float2_to_e8m0x2(float2 v, __RHIP_SCALE_MODE) { return __RHIP_SCALES(v.x, v.y); }
__RHIP_BOTH __nv_fp8x2_storage_t __nv_cvt_double2_to_e8m0x2(double2 v, __RHIP_SCALE_MODE) {
  return __nv_cvt_double_to_e8m0(v.x, saturation, rounding) | __nv_cvt_double_to_e8m0(v.y, saturation, rounding) << 8;
}
__RHIP_BOTH __nv_fp8x2_storage_t __nv_cvt_bfloat162raw_to_e8m0x2(__nv_bfloat162_raw v, __RHIP_SCALE_MODE) {
  return __RHIP_SCALES(__RHIP_BFLOAT_VALUE(v.x), __RHIP_BFLOAT_VALUE(v.y));
}

namespace __rhip {
template <__nv_fp8_interpretation_t Format> struct fp8_codec {
  static constexpr int stride = 8;
  static constexpr bool holds_integers = false;
  static __RHIP_MEMBER unsigned encode(float2 v) { return __nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, Format); }
  static __RHIP_MEMBER __half decode(unsigned char code) { return __nv_cvt_fp8_to_halfraw(code, Format); }
};
struct scale_codec {
  static constexpr int stride = 8;
  static constexpr bool holds_integers = true;
  static __RHIP_MEMBER unsigned encode(float2 v) { return __nv_cvt_float2_to_e8m0x2(v, __NV_SATFINITE, cudaRoundPosInf); }
  static __RHIP_MEMBER __nv_bfloat16 decode(unsigned char code) { return __nv_cvt_e8m0_to_bf16raw(code); }
};
}
__RHIP_TINY_SCALAR(__nv_fp8_e4m3, fp8_codec<__NV_E4M3>);
__RHIP_TINY_PAIR(__nv_fp8x2_e4m3, __nv_fp8x2_storage_t, fp8_codec<__NV_E4M3>);
__RHIP_TINY_QUAD(__nv_fp8x4_e4m3, __nv_fp8x4_storage_t, __nv_fp8x2_e4m3, fp8_codec<__NV_E4M3>);
__RHIP_TINY_SCALAR(__nv_fp8_e5m2, fp8_codec<__NV_E5M2>);
__RHIP_TINY_PAIR(__nv_fp8x2_e5m2, __nv_fp8x2_storage_t, fp8_codec<__NV_E5M2>);
__RHIP_TINY_QUAD(__nv_fp8x4_e5m2, __nv_fp8x4_storage_t, __nv_fp8x2_e5m2, fp8_codec<__NV_E5M2>);
__RHIP_TINY_SCALAR(__nv_fp8_e8m0, scale_codec);
__RHIP_TINY_PAIR(__nv_fp8x2_e8m0, __nv_fp8x2_storage_t, scale_codec);
__RHIP_TINY_QUAD(__nv_fp8x4_e8m0, __nv_fp8x4_storage_t, __nv_fp8x2_e8m0, scale_codec);
