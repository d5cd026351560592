// __hip_bfloat16 and pairs of it. Arithmetic is done in float and rounded back.
#pragma once
#include <hip/device_functions.h>
#include <math.h>
#include <rhipcc/bfloat_bits.h>

typedef struct __attribute__((aligned(2))) { unsigned short x; } __hip_bfloat16_raw;
typedef struct __attribute__((aligned(4))) { unsigned short x, y; } __hip_bfloat162_raw;

#define __RHIP_BF16 __hip_bfloat16
#define __RHIP_BF16_PAIR __hip_bfloat162
#define __RHIP_FLOAT(a) __RHIP_BFLOAT_VALUE((a).__x)

#define __RHIP_BF16_ASSIGN(Type, op, assign) \
  friend __RHIP_MEMBER Type &operator assign(Type &a, const Type &b) { return a = a op b; }
#define __RHIP_BF16_STEP(Type, op, assign, ...)                                                   \
  friend __RHIP_MEMBER Type &operator op(Type &a) { return a assign Type(__VA_ARGS__); }          \
  friend __RHIP_MEMBER Type operator op(Type &a, int) { Type before = a; op a; return before; }
// The operators that follow from the four binary ones; the further arguments construct a one.
#define __RHIP_BF16_DERIVED_OPERATORS(Type, ...)  \
  __RHIP_BF16_ASSIGN(Type, +, +=)                 \
  __RHIP_BF16_ASSIGN(Type, -, -=)                 \
  __RHIP_BF16_ASSIGN(Type, *, *=)                 \
  __RHIP_BF16_ASSIGN(Type, /, /=)                 \
  __RHIP_BF16_STEP(Type, ++, +=, __VA_ARGS__)     \
  __RHIP_BF16_STEP(Type, --, -=, __VA_ARGS__)     \
  friend __RHIP_MEMBER Type operator+(const Type &a) { return a; }

struct __attribute__((aligned(2))) __hip_bfloat16 {
  unsigned short __x;

  __hip_bfloat16() = default;
  __RHIP_MEMBER constexpr __hip_bfloat16(const __hip_bfloat16_raw &raw) : __x(raw.x) {}
  __RHIP_MEMBER __hip_bfloat16(float value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __hip_bfloat16(short value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __hip_bfloat16(unsigned short value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __hip_bfloat16(double value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}
  __RHIP_MEMBER __hip_bfloat16(int value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}
  __RHIP_MEMBER __hip_bfloat16(unsigned value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}

  __RHIP_MEMBER __hip_bfloat16 &operator=(const __hip_bfloat16_raw &raw) { __x = raw.x; return *this; }
  __RHIP_MEMBER volatile __hip_bfloat16 &operator=(const __hip_bfloat16_raw &raw) volatile { __x = raw.x; return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(float value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(double value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(int value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(unsigned value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(short value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __hip_bfloat16 &operator=(unsigned short value) { __x = __rhip::bfloat_bits(value); return *this; }

  __RHIP_MEMBER operator __hip_bfloat16_raw() const { return {__x}; }
  __RHIP_MEMBER operator __hip_bfloat16_raw() const volatile { return {__x}; }
  __RHIP_MEMBER operator float() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator double() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator bool() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator signed char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator short() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned short() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator int() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator long long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned long long() const { return __RHIP_BFLOAT_VALUE(__x); }

  friend __RHIP_MEMBER __RHIP_BF16 operator+(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) + __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER __RHIP_BF16 operator-(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) - __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER __RHIP_BF16 operator*(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) * __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER __RHIP_BF16 operator/(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) / __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator==(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) == __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator!=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) != __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator<(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) < __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator>(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) > __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator<=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) <= __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER bool operator>=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) >= __RHIP_FLOAT(b); }
  friend __RHIP_MEMBER __RHIP_BF16 operator-(const __RHIP_BF16 &a) { return __hip_bfloat16_raw{(unsigned short)(a.__x ^ 0x8000)}; }
  __RHIP_BF16_DERIVED_OPERATORS(__hip_bfloat16, 1.0f)
};

struct __attribute__((aligned(4))) __hip_bfloat162 {
  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  __RHIP_MEMBER __hip_bfloat162(const __hip_bfloat16 &low, const __hip_bfloat16 &high) : x(low), y(high) {}
  __RHIP_MEMBER __hip_bfloat162(const __hip_bfloat162_raw &raw) : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y}) {}
  // Not trivial in HIP either, which decides how the type is passed.
  __RHIP_MEMBER __hip_bfloat162(const __hip_bfloat162 &other) { *this = other; }
  __RHIP_MEMBER __hip_bfloat162 &operator=(const __hip_bfloat162 &other) {
    unsigned short low = other.x.__x, high = other.y.__x;
    x.__x = low;
    y.__x = high;
    return *this;
  }
  __RHIP_MEMBER operator __hip_bfloat162_raw() const { return {x.__x, y.__x}; }
  __RHIP_MEMBER operator float2() const { return make_float2(__RHIP_FLOAT(x), __RHIP_FLOAT(y)); }

  friend __RHIP_MEMBER __RHIP_BF16_PAIR operator+(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x + b.x, a.y + b.y}; }
  friend __RHIP_MEMBER __RHIP_BF16_PAIR operator-(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x - b.x, a.y - b.y}; }
  friend __RHIP_MEMBER __RHIP_BF16_PAIR operator*(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x * b.x, a.y * b.y}; }
  friend __RHIP_MEMBER __RHIP_BF16_PAIR operator/(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x / b.x, a.y / b.y}; }
  friend __RHIP_MEMBER bool operator==(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x == b.x) & (a.y == b.y); }
  friend __RHIP_MEMBER bool operator<(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x < b.x) & (a.y < b.y); }
  friend __RHIP_MEMBER bool operator>(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x > b.x) & (a.y > b.y); }
  friend __RHIP_MEMBER bool operator<=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x <= b.x) & (a.y <= b.y); }
  friend __RHIP_MEMBER bool operator>=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x >= b.x) & (a.y >= b.y); }
  friend __RHIP_MEMBER bool operator!=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return !(a == b); }
  friend __RHIP_MEMBER __RHIP_BF16_PAIR operator-(const __RHIP_BF16_PAIR &a) { return {-a.x, -a.y}; }
  __RHIP_BF16_DERIVED_OPERATORS(__hip_bfloat162, 1.0f, 1.0f)
};

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)

// Conversions, packing and unpacking.
__RHIP_BOTH short __bfloat16_as_short(__RHIP_BF16 a) { return a.__x; }
__RHIP_BOTH unsigned short __bfloat16_as_ushort(__RHIP_BF16 a) { return a.__x; }
__RHIP_BOTH __RHIP_BF16 __short_as_bfloat16(short bits) { __RHIP_BF16 r; r.__x = bits; return r; }
__RHIP_BOTH __RHIP_BF16 __ushort_as_bfloat16(unsigned short bits) { __RHIP_BF16 r; r.__x = bits; return r; }
__RHIP_BOTH float __bfloat162float(__RHIP_BF16 a) { return __RHIP_FLOAT(a); }
__RHIP_BOTH __RHIP_BF16 __float2bfloat16(float value) { return value; }
__RHIP_EXTRA __RHIP_BOTH __RHIP_BF16 __float2bfloat16_rn(float value) { return value; }
__RHIP_BOTH __RHIP_BF16 __double2bfloat16(double value) { return value; }
__RHIP_BOTH float2 __bfloat1622float2(__RHIP_BF16_PAIR a) { return make_float2(__RHIP_FLOAT(a.x), __RHIP_FLOAT(a.y)); }
__RHIP_BOTH __RHIP_BF16_PAIR __float22bfloat162_rn(float2 v) { return {v.x, v.y}; }
__RHIP_EXTRA __RHIP_BOTH __RHIP_BF16_PAIR __floats2bfloat162_rn(float low, float high) { return {low, high}; }
__RHIP_EXTRA __RHIP_BOTH __RHIP_BF16_PAIR __float2bfloat162_rn(float value) { return {value, value}; }
__RHIP_BOTH __RHIP_BF16_PAIR __bfloat162bfloat162(__RHIP_BF16 a) { return {a, a}; }
__RHIP_BOTH __RHIP_BF16_PAIR __halves2bfloat162(__RHIP_BF16 a, __RHIP_BF16 b) { return {a, b}; }
__RHIP_BOTH float __low2float(__RHIP_BF16_PAIR a) { return __RHIP_FLOAT(a.x); }
__RHIP_BOTH float __high2float(__RHIP_BF16_PAIR a) { return __RHIP_FLOAT(a.y); }
__RHIP_BOTH __RHIP_BF16 __low2bfloat16(__RHIP_BF16_PAIR a) { return a.x; }
__RHIP_BOTH __RHIP_BF16 __high2bfloat16(__RHIP_BF16_PAIR a) { return a.y; }
__RHIP_BOTH __RHIP_BF16_PAIR __low2bfloat162(__RHIP_BF16_PAIR a) { return {a.x, a.x}; }
__RHIP_BOTH __RHIP_BF16_PAIR __high2bfloat162(__RHIP_BF16_PAIR a) { return {a.y, a.y}; }
__RHIP_BOTH __RHIP_BF16_PAIR __lows2bfloat162(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x, b.x}; }
__RHIP_BOTH __RHIP_BF16_PAIR __highs2bfloat162(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.y, b.y}; }
__RHIP_BOTH __RHIP_BF16_PAIR __lowhigh2highlow(__RHIP_BF16_PAIR a) { return {a.y, a.x}; }

// Each line gives the scalar function and the one on pairs.
#define __RHIP_BF16_UNARY(name, name2, result)                       \
  __RHIP_BOTH __RHIP_BF16 name(__RHIP_BF16 a) { return result; }     \
  __RHIP_BOTH __RHIP_BF16_PAIR name2(__RHIP_BF16_PAIR a) { return {name(a.x), name(a.y)}; }
__RHIP_BF16_UNARY(__hneg, __hneg2, -a);
__RHIP_BF16_UNARY(__habs, __habs2, __ushort_as_bfloat16(a.__x & 0x7fff));
__RHIP_BF16_UNARY(hrcp, h2rcp, 1.0f / __RHIP_FLOAT(a));
__RHIP_BF16_UNARY(hceil, h2ceil, __ocml_ceil_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hcos, h2cos, __ocml_cos_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp, h2exp, __ocml_exp_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp10, h2exp10, __ocml_exp10_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp2, h2exp2, __ocml_exp2_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hfloor, h2floor, __ocml_floor_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog, h2log, __ocml_log_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog10, h2log10, __ocml_log10_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog2, h2log2, __ocml_log2_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hrint, h2rint, __ocml_rint_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hrsqrt, h2rsqrt, __ocml_rsqrt_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hsin, h2sin, __ocml_sin_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hsqrt, h2sqrt, __ocml_sqrt_f32(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(htrunc, h2trunc, __ocml_trunc_f32(__RHIP_FLOAT(a)));

#define __RHIP_BF16_BINARY(name, name2, result)                                  \
  __RHIP_BOTH __RHIP_BF16 name(__RHIP_BF16 x, __RHIP_BF16 y) {                   \
    float a = __RHIP_FLOAT(x), b = __RHIP_FLOAT(y);                              \
    return result;                                                               \
  }                                                                              \
  __RHIP_BOTH __RHIP_BF16_PAIR name2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
__RHIP_BF16_BINARY(__hadd, __hadd2, a + b);
__RHIP_BF16_BINARY(__hsub, __hsub2, a - b);
__RHIP_BF16_BINARY(__hmul, __hmul2, a * b);
__RHIP_BF16_BINARY(__hdiv, __h2div, a / b);
__RHIP_BF16_BINARY(__hmin, __hmin2, __builtin_fminf(a, b));
__RHIP_BF16_BINARY(__hmax, __hmax2, __builtin_fmaxf(a, b));

__RHIP_BOTH __RHIP_BF16 __hfma(__RHIP_BF16 a, __RHIP_BF16 b, __RHIP_BF16 c) {
  return __builtin_fmaf(__RHIP_FLOAT(a), __RHIP_FLOAT(b), __RHIP_FLOAT(c));
}
__RHIP_BOTH __RHIP_BF16_PAIR __hfma2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b, __RHIP_BF16_PAIR c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

#define __RHIP_BF16_TRUTH(condition) __ushort_as_bfloat16((condition) ? 0x3f80 : 0)
__RHIP_BOTH int __hisinf(__RHIP_BF16 a) { return (a.__x & 0x7fff) == 0x7f80; }
__RHIP_BOTH bool __hisnan(__RHIP_BF16 a) { return (a.__x & 0x7fff) > 0x7f80; }
__RHIP_BOTH __RHIP_BF16_PAIR __hisnan2(__RHIP_BF16_PAIR a) {
  return {__RHIP_BF16_TRUTH(__hisnan(a.x)), __RHIP_BF16_TRUTH(__hisnan(a.y))};
}

// Comparisons: of two values, of each lane (giving 1 or 0), and of both lanes.
#define __RHIP_BF16_COMPARISON(name, holds)                                                       \
  __RHIP_BOTH bool __h##name(__RHIP_BF16 x, __RHIP_BF16 y) {                                      \
    float a = __RHIP_FLOAT(x), b = __RHIP_FLOAT(y);                                               \
    return holds;                                                                                 \
  }                                                                                               \
  __RHIP_BOTH __RHIP_BF16_PAIR __h##name##2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) {             \
    return {__RHIP_BF16_TRUTH(__h##name(a.x, b.x)), __RHIP_BF16_TRUTH(__h##name(a.y, b.y))};      \
  }                                                                                               \
  __RHIP_BOTH bool __hb##name##2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
__RHIP_BF16_COMPARISON(eq, a == b);
__RHIP_BF16_COMPARISON(ne, a != b);
__RHIP_BF16_COMPARISON(lt, a < b);
__RHIP_BF16_COMPARISON(le, a <= b);
__RHIP_BF16_COMPARISON(gt, a > b);
__RHIP_BF16_COMPARISON(ge, a >= b);
__RHIP_BF16_COMPARISON(equ, !(a < b) && !(a > b));
__RHIP_BF16_COMPARISON(neu, a != b);
__RHIP_BF16_COMPARISON(ltu, !(a >= b));
__RHIP_BF16_COMPARISON(leu, !(a > b));
__RHIP_BF16_COMPARISON(gtu, !(a <= b));
__RHIP_BF16_COMPARISON(geu, !(a < b));

#define __RHIP_BF16_SHUFFLES(name, Selector)                                                        \
  __RHIP_EXTRA __RHIP_DEVICE __RHIP_BF16 name(__RHIP_BF16 value, Selector selector, int width = warpSize) {      \
    return __ushort_as_bfloat16(name((int)value.__x, selector, width));                             \
  }                                                                                                 \
  __RHIP_EXTRA __RHIP_DEVICE __RHIP_BF16_PAIR name(__RHIP_BF16_PAIR value, Selector selector, int width = warpSize) { \
    unsigned bits = name((unsigned)value.y.__x << 16 | value.x.__x, selector, width);               \
    return {__ushort_as_bfloat16(bits), __ushort_as_bfloat16(bits >> 16)};                          \
  }
__RHIP_BF16_SHUFFLES(__shfl, int);
__RHIP_BF16_SHUFFLES(__shfl_up, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_down, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_xor, int);
