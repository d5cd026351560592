// 8-bit floats. AMD's FNUZ formats have no infinity and no negative zero, and 0x80 is their only NaN.
// Of the OCP formats, E4M3 has no infinity and one NaN of each sign, and E5M2 is a half's upper byte.
#pragma once
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <rhipcc/fp8_integer.h>
#include <rhipcc/fp8_ocp.h>

#define HIP_FP8_TYPE_FNUZ 1
#define HIP_FP8_TYPE_OCP 1

enum __hip_fp8_interpretation_t { __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ, __HIP_E4M3, __HIP_E5M2 };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned __hip_fp8x4_storage_t;

#define __RHIP_FP8_MODE __hip_saturation_t saturation, __hip_fp8_interpretation_t format
#define __RHIP_FP8_IS_OCP(format) (format == __HIP_E4M3 || format == __HIP_E5M2)
#define __RHIP_FP8_IS_NARROW(format) (format == __HIP_E4M3 || format == __HIP_E4M3_FNUZ)
#define __RHIP_FP8_FRACTION_BITS (__RHIP_FP8_IS_NARROW(format) ? 3 : 2)
#define __RHIP_FP8_BIAS ((__RHIP_FP8_IS_NARROW(format) ? 8 : 16) - __RHIP_FP8_IS_OCP(format))

// A GPU has instructions for one pair of formats at most.
#ifdef __gfx942__
#define __RHIP_FP8_IS_NATIVE(format) !__RHIP_FP8_IS_OCP(format)
#elif defined(__gfx950__) || defined(__GFX12__)
#define __RHIP_FP8_IS_NATIVE(format) __RHIP_FP8_IS_OCP(format)
#endif

__RHIP_ROUTINE __hip_fp8_storage_t __hip_cvt_float_to_fp8(float value, __RHIP_FP8_MODE) {
  unsigned bits = __builtin_bit_cast(unsigned, value);
  bool is_finite = (bits & 0x7f800000) != 0x7f800000, saturates = saturation == __HIP_SATFINITE;
#ifdef __RHIP_FP8_IS_NATIVE
  if (__RHIP_FP8_IS_NATIVE(format)) {
    float largest = format == __HIP_E4M3_FNUZ ? 240.0f : format == __HIP_E4M3 ? 448.0f : 57344.0f;
    if (saturates && is_finite) value = __builtin_amdgcn_fmed3f(value, largest, -largest);
    return __RHIP_FP8_IS_NARROW(format) ? __builtin_amdgcn_cvt_pk_fp8_f32(value, value, 0, false)
                                        : __builtin_amdgcn_cvt_pk_bf8_f32(value, value, 0, false);
  }
#endif
  if (__RHIP_FP8_IS_OCP(format)) return __rhip::ocp_code(value, format == __HIP_E4M3, saturates && is_finite);
  if (!is_finite) return 0x80;
  int code = __rhip::magnitude_code(value, __RHIP_FP8_FRACTION_BITS, 1 - __RHIP_FP8_BIAS);
  if (code > 127 && !saturates) return 0x80;
  return code == 0 ? 0 : (bits >> 24 & 0x80) | (code > 127 ? 127 : code);
}
namespace __rhip {
__RHIP_ROUTINE float fp8_value(__hip_fp8_storage_t code, __hip_fp8_interpretation_t format) {
#ifdef __RHIP_FP8_IS_NATIVE
  if (__RHIP_FP8_IS_NATIVE(format))
    return __RHIP_FP8_IS_NARROW(format) ? __builtin_amdgcn_cvt_f32_fp8(code, 0) : __builtin_amdgcn_cvt_f32_bf8(code, 0);
#endif
  if (format == __HIP_E5M2) return __builtin_bit_cast(_Float16, (unsigned short)(code << 8));
  if (format == __HIP_E4M3 ? (code & 127) == 127 : code == 0x80) return __builtin_nanf("");
  int exponent = (code & 127) >> __RHIP_FP8_FRACTION_BITS;
  if (exponent == 0) exponent = 1;
  float units = (code & 127) - ((exponent - 1) << __RHIP_FP8_FRACTION_BITS);
  return __builtin_ldexpf(code & 0x80 ? -units : units, exponent - __RHIP_FP8_BIAS - __RHIP_FP8_FRACTION_BITS);
}
}

__RHIP_BOTH __hip_fp8_storage_t __hip_cvt_double_to_fp8(double value, __RHIP_FP8_MODE) {
  return __hip_cvt_float_to_fp8(__rhip::round_to_odd(value), saturation, format);
}
__RHIP_BOTH __hip_fp8_storage_t __hip_cvt_halfraw_to_fp8(__half_raw value, __RHIP_FP8_MODE) {
  return __hip_cvt_float_to_fp8(value.data, saturation, format);
}
__RHIP_BOTH __hip_fp8_storage_t __hip_cvt_bfloat16raw_to_fp8(__hip_bfloat16_raw value, __RHIP_FP8_MODE) {
  return __hip_cvt_float_to_fp8(__RHIP_BFLOAT_VALUE(value.x), saturation, format);
}
#define __RHIP_PAIR_TO_FP8(name, Pair)                                                      \
  __RHIP_BOTH __hip_fp8x2_storage_t __hip_cvt_##name##2_to_fp8x2(Pair v, __RHIP_FP8_MODE) { \
    return __hip_cvt_##name##_to_fp8(v.x, saturation, format) | __hip_cvt_##name##_to_fp8(v.y, saturation, format) << 8; \
  }
__RHIP_PAIR_TO_FP8(float, float2);
__RHIP_PAIR_TO_FP8(double, double2);
__RHIP_PAIR_TO_FP8(halfraw, __half2_raw);
__RHIP_BOTH __hip_fp8x2_storage_t __hip_cvt_bfloat16raw2_to_fp8x2(__hip_bfloat162_raw v, __RHIP_FP8_MODE) {
  return __hip_cvt_float2_to_fp8x2(make_float2(__RHIP_BFLOAT_VALUE(v.x), __RHIP_BFLOAT_VALUE(v.y)), saturation, format);
}
__RHIP_BOTH __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t code, __hip_fp8_interpretation_t format) {
  return __float2half(__rhip::fp8_value(code, format));
}
__RHIP_BOTH __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t codes, __hip_fp8_interpretation_t format) {
  return __floats2half2_rn(__rhip::fp8_value(codes, format), __rhip::fp8_value(codes >> 8, format));
}

#define __RHIP_FP8_FIELDS(Storage, format)                                              \
  Storage __x;                                                                          \
  static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;           \
  static constexpr __hip_fp8_interpretation_t __default_interpret = format;             \
  static constexpr unsigned __we = __RHIP_FP8_IS_NARROW(format) ? 4 : 5, __wm = 7 - __we
#define __RHIP_FP8_ENCODE(from, to, ...) __hip_cvt_##from##_to_##to(__VA_ARGS__, __HIP_SATFINITE, __default_interpret)
#define __RHIP_FP8_LANE(lane) __rhip::fp8_value(__x >> 8 * lane, __default_interpret)
#define __RHIP_FP8_FROM(Type, From) __RHIP_MEMBER Type(From value) : __x(__RHIP_FP8_ENCODE(float, fp8, (float)value)) {}
#define __RHIP_FP8_INTEGER(Type, T) \
  __RHIP_FP8_FROM(Type, T) __RHIP_MEMBER operator T() const { return __rhip::fp8_integer<T>(__RHIP_FP8_LANE(0)); }

#define __RHIP_FP8_SCALAR(Type, format)                                                        \
  struct Type {                                                                                \
    __RHIP_FP8_FIELDS(__hip_fp8_storage_t, format);                                            \
    Type() = default;                                                                          \
    __RHIP_FP8_FROM(Type, float)                                                               \
    __RHIP_FP8_FROM(Type, __hip_bfloat16)                                                      \
    __RHIP_MEMBER Type(double value) : __x(__RHIP_FP8_ENCODE(double, fp8, value)) {}           \
    __RHIP_MEMBER Type(__half value) : __x(__RHIP_FP8_ENCODE(float, fp8, value.data)) {}       \
    __RHIP_MEMBER operator float() const { return __RHIP_FP8_LANE(0); }                        \
    __RHIP_MEMBER operator double() const { return __RHIP_FP8_LANE(0); }                       \
    __RHIP_MEMBER operator __half() const { return __float2half(__RHIP_FP8_LANE(0)); }         \
    __RHIP_MEMBER operator __hip_bfloat16() const { return __RHIP_FP8_LANE(0); }               \
    __RHIP_MEMBER operator bool() const { return __RHIP_FP8_IS_OCP(format) ? __x & 127 : __x; } \
    __RHIP_FP8_INTEGER(Type, char) __RHIP_FP8_INTEGER(Type, signed char)                       \
    __RHIP_FP8_INTEGER(Type, unsigned char) __RHIP_FP8_INTEGER(Type, short)                    \
    __RHIP_FP8_INTEGER(Type, unsigned short) __RHIP_FP8_INTEGER(Type, int)                     \
    __RHIP_FP8_INTEGER(Type, unsigned) __RHIP_FP8_INTEGER(Type, long)                          \
    __RHIP_FP8_INTEGER(Type, unsigned long) __RHIP_FP8_INTEGER(Type, long long)                \
    __RHIP_FP8_INTEGER(Type, unsigned long long)                                               \
  }
#define __RHIP_FP8_PAIR(Type, format)                                                                    \
  struct Type {                                                                                          \
    __RHIP_FP8_FIELDS(__hip_fp8x2_storage_t, format);                                                    \
    Type() = default;                                                                                    \
    __RHIP_MEMBER Type(float2 v) : __x(__RHIP_FP8_ENCODE(float2, fp8x2, v)) {}                           \
    __RHIP_MEMBER Type(double2 v) : __x(__RHIP_FP8_ENCODE(double2, fp8x2, v)) {}                         \
    __RHIP_MEMBER Type(__half2 v) : __x(__RHIP_FP8_ENCODE(halfraw2, fp8x2, v)) {}                        \
    __RHIP_MEMBER Type(__hip_bfloat162 v) : __x(__RHIP_FP8_ENCODE(bfloat16raw2, fp8x2, v)) {}            \
    __RHIP_MEMBER operator float2() const { return make_float2(__RHIP_FP8_LANE(0), __RHIP_FP8_LANE(1)); } \
    __RHIP_MEMBER operator __half2() const { return __floats2half2_rn(__RHIP_FP8_LANE(0), __RHIP_FP8_LANE(1)); } \
  }
#define __RHIP_FP8_JOIN(from, low, high) \
  __x(__RHIP_FP8_ENCODE(from, fp8x2, low) | (unsigned)__RHIP_FP8_ENCODE(from, fp8x2, high) << 16)
#define __RHIP_FP8_QUAD(Type, format)                                                                           \
  struct Type {                                                                                                 \
    __RHIP_FP8_FIELDS(__hip_fp8x4_storage_t, format);                                                           \
    Type() = default;                                                                                           \
    __RHIP_MEMBER Type(float4 v) : __RHIP_FP8_JOIN(float2, make_float2(v.x, v.y), make_float2(v.z, v.w)) {}     \
    __RHIP_MEMBER Type(double4 v) : __RHIP_FP8_JOIN(double2, make_double2(v.x, v.y), make_double2(v.z, v.w)) {} \
    __RHIP_MEMBER Type(__half2 low, __half2 high) : __RHIP_FP8_JOIN(halfraw2, low, high) {}                     \
    __RHIP_MEMBER Type(__hip_bfloat162 low, __hip_bfloat162 high) : __RHIP_FP8_JOIN(bfloat16raw2, low, high) {} \
    __RHIP_MEMBER operator float4() const {                                                                     \
      return make_float4(__RHIP_FP8_LANE(0), __RHIP_FP8_LANE(1), __RHIP_FP8_LANE(2), __RHIP_FP8_LANE(3));       \
    }                                                                                                           \
  }
__RHIP_FP8_SCALAR(__hip_fp8_e4m3_fnuz, __HIP_E4M3_FNUZ);
__RHIP_FP8_PAIR(__hip_fp8x2_e4m3_fnuz, __HIP_E4M3_FNUZ);
__RHIP_FP8_QUAD(__hip_fp8x4_e4m3_fnuz, __HIP_E4M3_FNUZ);
__RHIP_FP8_SCALAR(__hip_fp8_e5m2_fnuz, __HIP_E5M2_FNUZ);
__RHIP_FP8_PAIR(__hip_fp8x2_e5m2_fnuz, __HIP_E5M2_FNUZ);
__RHIP_FP8_QUAD(__hip_fp8x4_e5m2_fnuz, __HIP_E5M2_FNUZ);
__RHIP_FP8_SCALAR(__hip_fp8_e4m3, __HIP_E4M3);
__RHIP_FP8_PAIR(__hip_fp8x2_e4m3, __HIP_E4M3);
__RHIP_FP8_QUAD(__hip_fp8x4_e4m3, __HIP_E4M3);
__RHIP_FP8_SCALAR(__hip_fp8_e5m2, __HIP_E5M2);
__RHIP_FP8_PAIR(__hip_fp8x2_e5m2, __HIP_E5M2);
__RHIP_FP8_QUAD(__hip_fp8x4_e5m2, __HIP_E5M2);
