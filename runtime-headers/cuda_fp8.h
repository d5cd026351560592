// 8-bit floats in the OCP formats. E4M3 has no infinity, and one NaN of each sign; E5M2 is a half's upper byte.
#pragma once
#include <cuda_bf16.h>
#include <rhipcc/fp8_integer.h>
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

#define __RHIP_OCP_FROM(name, T, value)                                                \
  __RHIP_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __RHIP_OCP_MODE) {      \
    return __nv_cvt_float2_to_fp8x2(make_float2(value, 0), saturation, format);        \
  }
#define __RHIP_OCP_FROM_PAIR(name, Pair, ...)                                              \
  __RHIP_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Pair x, __RHIP_OCP_MODE) {  \
    return __nv_cvt_float2_to_fp8x2(__VA_ARGS__, saturation, format);                      \
  }
__RHIP_OCP_FROM(float, float, x);
__RHIP_OCP_FROM(double, double, __rhip::round_to_odd(x));
__RHIP_OCP_FROM(halfraw, __half_raw, x.data);
__RHIP_OCP_FROM(bfloat16raw, __nv_bfloat16_raw, __RHIP_BFLOAT_VALUE(x.x));
__RHIP_OCP_FROM_PAIR(double, double2, make_float2(__rhip::round_to_odd(x.x), __rhip::round_to_odd(x.y)));
__RHIP_OCP_FROM_PAIR(halfraw, __half2_raw, __half22float2(x));
__RHIP_OCP_FROM_PAIR(bfloat16raw, __nv_bfloat162_raw, __bfloat1622float2(x));

#define __RHIP_OCP_ENCODE(from, to, format, ...) __nv_cvt_##from##_to_##to(__VA_ARGS__, __NV_SATFINITE, format)
#define __RHIP_OCP_LANE(lane, format) (float)__nv_cvt_fp8_to_halfraw(__x >> 8 * lane, format).data
#define __RHIP_OCP_SCALAR(Type, format)                                                                     \
  struct Type {                                                                                             \
    __nv_fp8_storage_t __x;                                                                                 \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(float x) : __x(__RHIP_OCP_ENCODE(float, fp8, format, x)) {}                 \
    __RHIP_MEMBER explicit Type(double x) : __x(__RHIP_OCP_ENCODE(double, fp8, format, x)) {}               \
    __RHIP_MEMBER explicit Type(__half x) : Type(__half2float(x)) {}                                        \
    __RHIP_MEMBER explicit Type(__nv_bfloat16 x) : Type(__bfloat162float(x)) {}                             \
    template <class T, __RHIP_IF_INTEGER(T, int) = 0> __RHIP_MEMBER explicit Type(T x) : Type((float)x) {}  \
    __RHIP_MEMBER explicit operator float() const { return __RHIP_OCP_LANE(0, format); }                    \
    __RHIP_MEMBER explicit operator double() const { return __RHIP_OCP_LANE(0, format); }                   \
    __RHIP_MEMBER explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, format); }         \
    __RHIP_MEMBER explicit operator __nv_bfloat16() const { return __RHIP_OCP_LANE(0, format); }            \
    __RHIP_MEMBER explicit operator bool() const { return __x & 0x7f; }                                     \
    template <class T, __RHIP_IF_INTEGER(T, int) = 0> __RHIP_MEMBER explicit operator T() const {           \
      return __rhip::fp8_integer<T>(__RHIP_OCP_LANE(0, format));                                            \
    }                                                                                                       \
  }
#define __RHIP_OCP_PAIR(Type, format)                                                                       \
  struct Type {                                                                                             \
    __nv_fp8x2_storage_t __x;                                                                               \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(float2 v) : __x(__RHIP_OCP_ENCODE(float2, fp8x2, format, v)) {}             \
    __RHIP_MEMBER explicit Type(double2 v) : __x(__RHIP_OCP_ENCODE(double2, fp8x2, format, v)) {}           \
    __RHIP_MEMBER explicit Type(__half2 v) : Type(__half22float2(v)) {}                                     \
    __RHIP_MEMBER explicit Type(__nv_bfloat162 v) : Type(__bfloat1622float2(v)) {}                          \
    __RHIP_MEMBER explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }     \
    __RHIP_MEMBER explicit operator float2() const { return make_float2(__RHIP_OCP_LANE(0, format), __RHIP_OCP_LANE(1, format)); } \
  }
#define __RHIP_OCP_QUAD(Type, Pair, format)                                                                 \
  struct Type {                                                                                             \
    __nv_fp8x4_storage_t __x;                                                                               \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(Pair low, Pair high) : __x(low.__x | (unsigned)high.__x << 16) {}           \
    __RHIP_MEMBER explicit Type(float4 v) : Type(Pair(make_float2(v.x, v.y)), Pair(make_float2(v.z, v.w))) {} \
    __RHIP_MEMBER explicit Type(double4 v) : Type(Pair(make_double2(v.x, v.y)), Pair(make_double2(v.z, v.w))) {} \
    __RHIP_MEMBER explicit Type(__half2 low, __half2 high) : Type(Pair(low), Pair(high)) {}                 \
    __RHIP_MEMBER explicit Type(__nv_bfloat162 low, __nv_bfloat162 high) : Type(Pair(low), Pair(high)) {}   \
    __RHIP_MEMBER explicit operator float4() const {                                                        \
      return make_float4(__RHIP_OCP_LANE(0, format), __RHIP_OCP_LANE(1, format), __RHIP_OCP_LANE(2, format), \
                         __RHIP_OCP_LANE(3, format));                                                       \
    }                                                                                                       \
  }
__RHIP_OCP_SCALAR(__nv_fp8_e4m3, __NV_E4M3);
__RHIP_OCP_PAIR(__nv_fp8x2_e4m3, __NV_E4M3);
__RHIP_OCP_QUAD(__nv_fp8x4_e4m3, __nv_fp8x2_e4m3, __NV_E4M3);
__RHIP_OCP_SCALAR(__nv_fp8_e5m2, __NV_E5M2);
__RHIP_OCP_PAIR(__nv_fp8x2_e5m2, __NV_E5M2);
__RHIP_OCP_QUAD(__nv_fp8x4_e5m2, __nv_fp8x2_e5m2, __NV_E5M2);
