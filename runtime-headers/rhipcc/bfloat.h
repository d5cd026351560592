// The functions on bfloat16 and pairs of it.
#pragma once
#include <math.h>
#include <rhipcc/bfloat_types.h>
#include <rhipcc/device.h>
#include <rhipcc/small_floats.h>

#ifdef __NVPTX__
#define __RHIP_FLOAT_MATH(name) name##f
#else
#define __RHIP_FLOAT_MATH(name) __ocml_##name##_f32
#endif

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
__RHIP_BF16_UNARY(hceil, h2ceil, __RHIP_FLOAT_MATH(ceil)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hcos, h2cos, __RHIP_FLOAT_MATH(cos)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp, h2exp, __RHIP_FLOAT_MATH(exp)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp10, h2exp10, __RHIP_FLOAT_MATH(exp10)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hexp2, h2exp2, __RHIP_FLOAT_MATH(exp2)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hfloor, h2floor, __RHIP_FLOAT_MATH(floor)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog, h2log, __RHIP_FLOAT_MATH(log)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog10, h2log10, __RHIP_FLOAT_MATH(log10)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hlog2, h2log2, __RHIP_FLOAT_MATH(log2)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hrint, h2rint, __RHIP_FLOAT_MATH(rint)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hrsqrt, h2rsqrt, __RHIP_FLOAT_MATH(rsqrt)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hsin, h2sin, __RHIP_FLOAT_MATH(sin)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(hsqrt, h2sqrt, __RHIP_FLOAT_MATH(sqrt)(__RHIP_FLOAT(a)));
__RHIP_BF16_UNARY(htrunc, h2trunc, __RHIP_FLOAT_MATH(trunc)(__RHIP_FLOAT(a)));

#define __RHIP_BF16_BINARY(name, name2, result)                                  \
  __RHIP_BOTH __RHIP_BF16 name(__RHIP_BF16 x, __RHIP_BF16 y) {                   \
    float a = __RHIP_FLOAT(x), b = __RHIP_FLOAT(y);                              \
    return result;                                                               \
  }                                                                              \
  __RHIP_BOTH __RHIP_BF16_PAIR name2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
__RHIP_BF16_BINARY(__hdiv, __h2div, a / b);
__RHIP_BF16_BINARY(__hmin, __hmin2, __builtin_fminf(a, b));
__RHIP_BF16_BINARY(__hmax, __hmax2, __builtin_fmaxf(a, b));

#ifdef __NVPTX__
#define __RHIP_BF16_OPERATOR(name, op)                                           \
  __RHIP_BOTH __RHIP_BF16 name(__RHIP_BF16 a, __RHIP_BF16 b) { return a op b; }  \
  __RHIP_BOTH __RHIP_BF16_PAIR name##2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return a op b; }
__RHIP_BF16_OPERATOR(__hadd, +);
__RHIP_BF16_OPERATOR(__hsub, -);
__RHIP_BF16_OPERATOR(__hmul, *);
__RHIP_BOTH __RHIP_BF16 __hfma(__RHIP_BF16 a, __RHIP_BF16 b, __RHIP_BF16 c) {
  __bf16 sum = __builtin_elementwise_fma(__builtin_bit_cast(__bf16, a), __builtin_bit_cast(__bf16, b), __builtin_bit_cast(__bf16, c));
  return __builtin_bit_cast(__RHIP_BF16_RAW, sum);
}
__RHIP_BOTH __RHIP_BF16_PAIR __hfma2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b, __RHIP_BF16_PAIR c) {
  auto sums = __builtin_elementwise_fma(__RHIP_BF16_LANES(a), __RHIP_BF16_LANES(b), __RHIP_BF16_LANES(c));
  return __builtin_bit_cast(__RHIP_BF16_PAIR_RAW, sums);
}
#else
__RHIP_BF16_BINARY(__hadd, __hadd2, a + b);
__RHIP_BF16_BINARY(__hsub, __hsub2, a - b);
__RHIP_BF16_BINARY(__hmul, __hmul2, a * b);
__RHIP_BOTH __RHIP_BF16 __hfma(__RHIP_BF16 a, __RHIP_BF16 b, __RHIP_BF16 c) {
  return __builtin_fmaf(__RHIP_FLOAT(a), __RHIP_FLOAT(b), __RHIP_FLOAT(c));
}
__RHIP_BOTH __RHIP_BF16_PAIR __hfma2(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b, __RHIP_BF16_PAIR c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
#endif

#define __RHIP_BF16_TRUTH(condition) __ushort_as_bfloat16((condition) ? 0x3f80 : 0)
__RHIP_BOTH int __hisinf(__RHIP_BF16 a) { return (a.__x & 0x7fff) == 0x7f80 ? __RHIP_SIGN(a) : 0; }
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
__RHIP_BF16_COMPARISON(ne, __RHIP_DIFFER(a, b));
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

#define __RHIP_BF16_SHUFFLES(name, Selector)                                                  \
  __RHIP_EXTRA __RHIP_DEVICE __RHIP_BF16 __RHIP_SHUFFLE_HEAD(name, __RHIP_BF16, Selector) {   \
    return __ushort_as_bfloat16(__RHIP_SHUFFLE_BITS(name, (int)value.__x));                   \
  }                                                                                           \
  __RHIP_EXTRA __RHIP_DEVICE __RHIP_BF16_PAIR __RHIP_SHUFFLE_HEAD(name, __RHIP_BF16_PAIR, Selector) { \
    unsigned bits = __RHIP_SHUFFLE_BITS(name, (unsigned)value.y.__x << 16 | value.x.__x);     \
    return {__ushort_as_bfloat16(bits), __ushort_as_bfloat16(bits >> 16)};                    \
  }
#ifdef __RHIP_CUDA_WARPS
__RHIP_BF16_SHUFFLES(__shfl_sync, int);
__RHIP_BF16_SHUFFLES(__shfl_up_sync, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_down_sync, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_xor_sync, int);
#else
__RHIP_BF16_SHUFFLES(__shfl, int);
__RHIP_BF16_SHUFFLES(__shfl_up, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_down, unsigned);
__RHIP_BF16_SHUFFLES(__shfl_xor, int);
#endif
