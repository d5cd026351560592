// What CUDA's floats of 8, 6 and 4 bits have in common.
#pragma once
#include <cuda_bf16.h>
#include <rhipcc/fp8_integer.h>

// The conversions to `kind` that go through the one of a float2. `mode` holds the further parameters, in parentheses.
#define __RHIP_UNWRAP(...) __VA_ARGS__
#define __RHIP_TINY_FROM(name, T, floats, Result, kind, mode, ...) \
  __RHIP_BOTH Result __nv_cvt_##name(T x, __RHIP_UNWRAP mode) { return __nv_cvt_float2_to_##kind##x2(floats, __VA_ARGS__); }
#define __RHIP_TINY_CONVERSIONS(kind, ...)                                                                                     \
  __RHIP_TINY_FROM(float_to_##kind, float, make_float2(x, 0), unsigned char, kind, __VA_ARGS__)                                \
  __RHIP_TINY_FROM(double_to_##kind, double, make_float2(__rhip::round_to_odd(x), 0), unsigned char, kind, __VA_ARGS__)        \
  __RHIP_TINY_FROM(halfraw_to_##kind, __half_raw, make_float2(x.data, 0), unsigned char, kind, __VA_ARGS__)                    \
  __RHIP_TINY_FROM(bfloat16raw_to_##kind, __nv_bfloat16_raw, make_float2(__RHIP_BFLOAT_VALUE(x.x), 0), unsigned char, kind, __VA_ARGS__) \
  __RHIP_TINY_FROM(double2_to_##kind##x2, double2, __rhip::round_to_odd(x), __nv_##kind##x2_storage_t, kind, __VA_ARGS__)      \
  __RHIP_TINY_FROM(halfraw2_to_##kind##x2, __half2_raw, __half22float2(x), __nv_##kind##x2_storage_t, kind, __VA_ARGS__)       \
  __RHIP_TINY_FROM(bfloat16raw2_to_##kind##x2, __nv_bfloat162_raw, __bfloat1622float2(x), __nv_##kind##x2_storage_t, kind, __VA_ARGS__)

namespace __rhip {
__RHIP_BOTH float2 round_to_odd(double2 v) { return make_float2(round_to_odd(v.x), round_to_odd(v.y)); }
}

// A Codec encodes a float2, and decodes a lane to a half or a bfloat16. Lanes are `stride` bits apart. It `holds_integers`
// if its range is so wide that rounding one to a float first would matter.
#define __RHIP_TINY_LANE(Codec, lane) __rhip::widen(__rhip::Codec::decode(__x >> __rhip::Codec::stride * lane))
#define __RHIP_TINY_SCALAR(Type, Codec)                                                                     \
  struct Type {                                                                                             \
    unsigned char __x;                                                                                      \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(float x) : __x(__rhip::Codec::encode(make_float2(x, 0))) {}                 \
    __RHIP_MEMBER explicit Type(double x) : Type(__rhip::round_to_odd(x)) {}                                \
    __RHIP_MEMBER explicit Type(__half x) : Type(__half2float(x)) {}                                        \
    __RHIP_MEMBER explicit Type(__nv_bfloat16 x) : Type(__bfloat162float(x)) {}                             \
    template <class T, __RHIP_IF_INTEGER(T, int) = 0> __RHIP_MEMBER explicit Type(T x)                      \
        : Type(__rhip::Codec::holds_integers ? __rhip::round_to_odd(__rhip::exact_or_odd(x)) : (float)x) {} \
    __RHIP_MEMBER explicit operator float() const { return __RHIP_TINY_LANE(Codec, 0); }                    \
    __RHIP_MEMBER explicit operator double() const { return __RHIP_TINY_LANE(Codec, 0); }                   \
    __RHIP_MEMBER explicit operator __half() const { return __float2half(__RHIP_TINY_LANE(Codec, 0)); }     \
    __RHIP_MEMBER explicit operator __nv_bfloat16() const { return __RHIP_TINY_LANE(Codec, 0); }            \
    __RHIP_MEMBER explicit operator bool() const { return __RHIP_TINY_LANE(Codec, 0) != 0; }                \
    template <class T, __RHIP_IF_INTEGER(T, int) = 0> __RHIP_MEMBER explicit operator T() const {           \
      return __rhip::fp8_integer<T>(__RHIP_TINY_LANE(Codec, 0));                                            \
    }                                                                                                       \
  }
#define __RHIP_TINY_PAIR(Type, Storage, Codec)                                                              \
  struct Type {                                                                                             \
    Storage __x;                                                                                            \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(float2 v) : __x(__rhip::Codec::encode(v)) {}                                \
    __RHIP_MEMBER explicit Type(double2 v) : Type(__rhip::round_to_odd(v)) {}                               \
    __RHIP_MEMBER explicit Type(__half2 v) : Type(__half22float2(v)) {}                                     \
    __RHIP_MEMBER explicit Type(__nv_bfloat162 v) : Type(__bfloat1622float2(v)) {}                          \
    __RHIP_MEMBER explicit operator float2() const { return make_float2(__RHIP_TINY_LANE(Codec, 0), __RHIP_TINY_LANE(Codec, 1)); } \
    __RHIP_MEMBER explicit operator __half2() const { return __float22half2_rn((float2)*this); }            \
    __RHIP_MEMBER explicit operator __nv_bfloat162() const { return __float22bfloat162_rn((float2)*this); } \
  }
#define __RHIP_TINY_QUAD(Type, Storage, Pair, Codec)                                                        \
  struct Type {                                                                                             \
    Storage __x;                                                                                            \
    Type() = default;                                                                                       \
    __RHIP_MEMBER explicit Type(Pair low, Pair high) : __x(low.__x | (unsigned)high.__x << 2 * __rhip::Codec::stride) {} \
    __RHIP_MEMBER explicit Type(float4 v) : Type(Pair(make_float2(v.x, v.y)), Pair(make_float2(v.z, v.w))) {} \
    __RHIP_MEMBER explicit Type(double4 v) : Type(Pair(make_double2(v.x, v.y)), Pair(make_double2(v.z, v.w))) {} \
    __RHIP_MEMBER explicit Type(__half2 low, __half2 high) : Type(Pair(low), Pair(high)) {}                 \
    __RHIP_MEMBER explicit Type(__nv_bfloat162 low, __nv_bfloat162 high) : Type(Pair(low), Pair(high)) {}   \
    __RHIP_MEMBER explicit operator float4() const {                                                        \
      return make_float4(__RHIP_TINY_LANE(Codec, 0), __RHIP_TINY_LANE(Codec, 1), __RHIP_TINY_LANE(Codec, 2), \
                         __RHIP_TINY_LANE(Codec, 3));                                                       \
    }                                                                                                       \
  }
