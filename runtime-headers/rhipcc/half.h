// The functions on __half and __half2.
#pragma once
#include <rhipcc/device.h>
#include <rhipcc/half_types.h>
#include <rhipcc/small_floats.h>
#ifdef __NVPTX__
#include <rhipcc/nvidia/half.h>
#else
#include <rhipcc/amd/half.h>
#endif

// Function bodies that return the given native value.
#define __RHIP_RETURN_HALF(...) { __half r; r.data = __VA_ARGS__; return r; }
#define __RHIP_RETURN_HALF2(...) { __half2 r; r.data = __VA_ARGS__; return r; }
#define __RHIP_RETURN_LANES(low, high) __RHIP_RETURN_HALF2(_Float16_2{(_Float16)(low), (_Float16)(high)})

// Packing and unpacking.
__RHIP_BOTH __half2 make_half2(__half a, __half b) __RHIP_RETURN_LANES(a.data, b.data);
__RHIP_BOTH __half2 __halves2half2(__half a, __half b) __RHIP_RETURN_LANES(a.data, b.data);
__RHIP_BOTH __half2 __half2half2(__half a) __RHIP_RETURN_LANES(a.data, a.data);
__RHIP_BOTH __half __low2half(__half2 a) __RHIP_RETURN_HALF(a.data.x);
__RHIP_BOTH __half __high2half(__half2 a) __RHIP_RETURN_HALF(a.data.y);
__RHIP_BOTH __half2 __low2half2(__half2 a) __RHIP_RETURN_LANES(a.data.x, a.data.x);
__RHIP_BOTH __half2 __high2half2(__half2 a) __RHIP_RETURN_LANES(a.data.y, a.data.y);
__RHIP_BOTH __half2 __lows2half2(__half2 a, __half2 b) __RHIP_RETURN_LANES(a.data.x, b.data.x);
__RHIP_BOTH __half2 __highs2half2(__half2 a, __half2 b) __RHIP_RETURN_LANES(a.data.y, b.data.y);
__RHIP_BOTH __half2 __lowhigh2highlow(__half2 a) __RHIP_RETURN_LANES(a.data.y, a.data.x);
__RHIP_BOTH short __half_as_short(__half a) { return a.__x; }
__RHIP_BOTH unsigned short __half_as_ushort(__half a) { return a.__x; }
__RHIP_BOTH __half __short_as_half(short bits) { __half r; r.__x = bits; return r; }
__RHIP_BOTH __half __ushort_as_half(unsigned short bits) { __half r; r.__x = bits; return r; }

// Conversions.
__RHIP_BOTH __half __float2half(float x) __RHIP_RETURN_HALF((_Float16)x);
__RHIP_BOTH __half __float2half_rn(float x) __RHIP_RETURN_HALF((_Float16)x);
__RHIP_EXTRA __RHIP_BOTH __half __double2half(double x) __RHIP_RETURN_HALF((_Float16)x);
__RHIP_DEVICE __half __float2half_rz(float x) __RHIP_RETURN_HALF(__RHIP_HALF_TOWARD_ZERO(x));
__RHIP_DEVICE __half __float2half_rd(float x) __RHIP_RETURN_HALF(__RHIP_HALF_DOWN(x));
__RHIP_DEVICE __half __float2half_ru(float x) __RHIP_RETURN_HALF(__RHIP_HALF_UP(x));
__RHIP_BOTH __half2 __float2half2_rn(float x) __RHIP_RETURN_LANES(x, x);
__RHIP_BOTH __half2 __floats2half2_rn(float x, float y) __RHIP_RETURN_LANES(x, y);
__RHIP_BOTH __half2 __float22half2_rn(float2 v) __RHIP_RETURN_LANES(v.x, v.y);
__RHIP_BOTH float __half2float(__half a) { return a.data; }
__RHIP_BOTH float __low2float(__half2 a) { return a.data.x; }
__RHIP_BOTH float __high2float(__half2 a) { return a.data.y; }
__RHIP_BOTH float2 __half22float2(__half2 a) { return make_float2(a.data.x, a.data.y); }

#define __RHIP_HALF_TO_INTEGER(name, T)                                            \
  __RHIP_DEVICE T __half2##name##_rz(__half a) { return a.data; }                  \
  __RHIP_DEVICE T __half2##name##_rn(__half a) { return __RHIP_HALF_CALL(rint, f16, a.data); }  \
  __RHIP_DEVICE T __half2##name##_rd(__half a) { return __RHIP_HALF_CALL(floor, f16, a.data); } \
  __RHIP_DEVICE T __half2##name##_ru(__half a) { return __RHIP_HALF_CALL(ceil, f16, a.data); }
// A float holds every integer in the range of a half, so rounding to float first loses nothing.
#define __RHIP_INTEGER_TO_HALF(name, T)                                                  \
  __RHIP_DEVICE __half __##name##2half_rn(T x) __RHIP_RETURN_HALF((_Float16)x)           \
  __RHIP_DEVICE __half __##name##2half_rz(T x) { return __float2half_rz((float)x); }     \
  __RHIP_DEVICE __half __##name##2half_rd(T x) { return __float2half_rd((float)x); }     \
  __RHIP_DEVICE __half __##name##2half_ru(T x) { return __float2half_ru((float)x); }

// Math. Each line gives the scalar function and the one on pairs.
#define __RHIP_HALF_MATH(name, name2, routine)                                           \
  __RHIP_DEVICE __half name(__half a) __RHIP_RETURN_HALF(__RHIP_HALF_CALL(routine, f16, a.data)) \
  __RHIP_DEVICE __half2 name2(__half2 a) __RHIP_RETURN_HALF2(__RHIP_HALF_CALL(routine, 2f16, a.data))
__RHIP_HALF_MATH(hceil, h2ceil, ceil);
__RHIP_HALF_MATH(hcos, h2cos, cos);
__RHIP_HALF_MATH(hexp, h2exp, exp);
__RHIP_HALF_MATH(hexp10, h2exp10, exp10);
__RHIP_HALF_MATH(hexp2, h2exp2, exp2);
__RHIP_HALF_MATH(hfloor, h2floor, floor);
__RHIP_HALF_MATH(hlog, h2log, log);
__RHIP_HALF_MATH(hlog10, h2log10, log10);
__RHIP_HALF_MATH(hlog2, h2log2, log2);
__RHIP_HALF_MATH(hrint, h2rint, rint);
__RHIP_HALF_MATH(hrsqrt, h2rsqrt, rsqrt);
__RHIP_HALF_MATH(hsin, h2sin, sin);
__RHIP_HALF_MATH(hsqrt, h2sqrt, sqrt);
__RHIP_HALF_MATH(htrunc, h2trunc, trunc);
__RHIP_HALF_MATH(__habs, __habs2, fabs);
__RHIP_DEVICE __half hrcp(__half a) __RHIP_RETURN_HALF(__RHIP_HALF_QUOTIENT((_Float16)1, a.data));
__RHIP_DEVICE __half2 h2rcp(__half2 a) __RHIP_RETURN_HALF2(__RHIP_HALF_QUOTIENT((_Float16)1, a.data));

__RHIP_HALF_TO_INTEGER(short, short);
__RHIP_HALF_TO_INTEGER(ushort, unsigned short);
__RHIP_HALF_TO_INTEGER(int, int);
__RHIP_HALF_TO_INTEGER(uint, unsigned);
__RHIP_HALF_TO_INTEGER(ll, long long);
__RHIP_HALF_TO_INTEGER(ull, unsigned long long);
__RHIP_INTEGER_TO_HALF(short, short);
__RHIP_INTEGER_TO_HALF(ushort, unsigned short);
__RHIP_INTEGER_TO_HALF(int, int);
__RHIP_INTEGER_TO_HALF(uint, unsigned);
__RHIP_INTEGER_TO_HALF(ll, long long);
__RHIP_INTEGER_TO_HALF(ull, unsigned long long);

// Arithmetic.
__RHIP_BOTH __half __hadd(__half a, __half b) __RHIP_RETURN_HALF(a.data + b.data);
__RHIP_BOTH __half __hsub(__half a, __half b) __RHIP_RETURN_HALF(a.data - b.data);
__RHIP_BOTH __half __hmul(__half a, __half b) __RHIP_RETURN_HALF(a.data * b.data);
__RHIP_BOTH __half __hdiv(__half a, __half b) __RHIP_RETURN_HALF(__RHIP_HALF_QUOTIENT(a.data, b.data));
__RHIP_BOTH __half2 __hadd2(__half2 a, __half2 b) __RHIP_RETURN_HALF2(a.data + b.data);
__RHIP_BOTH __half2 __hsub2(__half2 a, __half2 b) __RHIP_RETURN_HALF2(a.data - b.data);
__RHIP_BOTH __half2 __hmul2(__half2 a, __half2 b) __RHIP_RETURN_HALF2(a.data * b.data);
__RHIP_BOTH __half2 __h2div(__half2 a, __half2 b) __RHIP_RETURN_HALF2(__RHIP_HALF_QUOTIENT(a.data, b.data));
__RHIP_BOTH __half __hneg(__half a) __RHIP_RETURN_HALF(-a.data);
__RHIP_BOTH __half2 __hneg2(__half2 a) __RHIP_RETURN_HALF2(-a.data);
__RHIP_DEVICE __half __hfma(__half a, __half b, __half c) __RHIP_RETURN_HALF(__builtin_fmaf16(a.data, b.data, c.data));
__RHIP_DEVICE __half2 __hfma2(__half2 a, __half2 b, __half2 c) __RHIP_RETURN_HALF2(__RHIP_HALF_CALL(fma, 2f16, a.data, b.data, c.data));

namespace __rhip {
__RHIP_DEVICE_ROUTINE __half saturate(__half a) __RHIP_RETURN_HALF(a.data < 0 ? 0 : a.data > 1 ? 1 : a.data);
__RHIP_DEVICE __half2 saturate(__half2 a) { return __half2(saturate(__low2half(a)), saturate(__high2half(a))); }
}
__RHIP_DEVICE __half __hadd_sat(__half a, __half b) { return __rhip::saturate(__hadd(a, b)); }
__RHIP_DEVICE __half __hsub_sat(__half a, __half b) { return __rhip::saturate(__hsub(a, b)); }
__RHIP_DEVICE __half __hmul_sat(__half a, __half b) { return __rhip::saturate(__hmul(a, b)); }
__RHIP_DEVICE __half2 __hadd2_sat(__half2 a, __half2 b) { return __rhip::saturate(__hadd2(a, b)); }
__RHIP_DEVICE __half2 __hsub2_sat(__half2 a, __half2 b) { return __rhip::saturate(__hsub2(a, b)); }
__RHIP_DEVICE __half2 __hmul2_sat(__half2 a, __half2 b) { return __rhip::saturate(__hmul2(a, b)); }
__RHIP_DEVICE __half __hfma_sat(__half a, __half b, __half c) { return __rhip::saturate(__hfma(a, b, c)); }
__RHIP_DEVICE __half2 __hfma2_sat(__half2 a, __half2 b, __half2 c) { return __rhip::saturate(__hfma2(a, b, c)); }

#define __RHIP_HALF_CLASSIFY(name)                                                    \
  __RHIP_BOTH __half2 __h##name##2(__half2 a)                                         \
      __RHIP_RETURN_LANES(__builtin_##name(a.data.x) != 0, __builtin_##name(a.data.y) != 0)
__RHIP_BOTH bool __hisnan(__half a) { return __builtin_isnan(a.data); }
__RHIP_BOTH __RHIP_INFINITY __hisinf(__half a) { return __builtin_isinf(a.data) ? __RHIP_SIGN(a) : 0; }
__RHIP_HALF_CLASSIFY(isinf);
__RHIP_HALF_CLASSIFY(isnan);

#define __RHIP_HALF_EXTREMUM(name)                                                                     \
  __RHIP_DEVICE __half __h##name(__half a, __half b) __RHIP_RETURN_HALF(__RHIP_HALF_CALL(f##name, f16, a.data, b.data)) \
  __RHIP_EXTRA __RHIP_DEVICE __half2 __h##name##2(__half2 a, __half2 b) __RHIP_RETURN_HALF2(__RHIP_HALF_CALL(f##name, 2f16, a.data, b.data)) \
  __RHIP_DEVICE __half __h##name##_nan(__half a, __half b) { return __hisnan(a) ? a : __hisnan(b) ? b : __h##name(a, b); }
__RHIP_HALF_EXTREMUM(min);
__RHIP_HALF_EXTREMUM(max);

// Comparisons: of two halves, of each lane (giving 1 or 0), and of both lanes.
// Those that end in u are true when an operand is NaN.
#define __RHIP_HALF_COMPARISON(name, holds)                                                              \
  __RHIP_BOTH bool __h##name(__half x, __half y) { _Float16 a = x.data, b = y.data; return holds; }      \
  __RHIP_BOTH __half2 __h##name##2(__half2 x, __half2 y) {                                               \
    _Float16_2 a = x.data, b = y.data;                                                                   \
    __RHIP_RETURN_HALF2(__RHIP_HALF_TRUTHS(holds))                                                       \
  }                                                                                                      \
  __RHIP_BOTH bool __hb##name##2(__half2 x, __half2 y) {                                                 \
    return __h##name(__low2half(x), __low2half(y)) && __h##name(__high2half(x), __high2half(y));         \
  }
__RHIP_HALF_COMPARISON(eq, a == b);
__RHIP_HALF_COMPARISON(ne, __RHIP_DIFFER(a, b));
__RHIP_HALF_COMPARISON(lt, a < b);
__RHIP_HALF_COMPARISON(le, a <= b);
__RHIP_HALF_COMPARISON(gt, a > b);
__RHIP_HALF_COMPARISON(ge, a >= b);
__RHIP_HALF_COMPARISON(equ, !(a < b) && !(a > b));
__RHIP_HALF_COMPARISON(neu, a != b);
__RHIP_HALF_COMPARISON(ltu, !(a >= b));
__RHIP_HALF_COMPARISON(leu, !(a > b));
__RHIP_HALF_COMPARISON(gtu, !(a <= b));
__RHIP_HALF_COMPARISON(geu, !(a < b));

#define __RHIP_HALF_SHUFFLES(name, Selector)                                                      \
  __RHIP_DEVICE __half __RHIP_SHUFFLE_HEAD(name, __half, Selector) {                              \
    return __ushort_as_half(__RHIP_SHUFFLE_BITS(name, (int)value.__x));                           \
  }                                                                                               \
  __RHIP_DEVICE __half2 __RHIP_SHUFFLE_HEAD(name, __half2, Selector)                              \
      __RHIP_RETURN_HALF2(__builtin_bit_cast(_Float16_2, __RHIP_SHUFFLE_BITS(name, __builtin_bit_cast(int, value.data))))
#ifdef __RHIP_CUDA_WARPS
__RHIP_HALF_SHUFFLES(__shfl_sync, int);
__RHIP_HALF_SHUFFLES(__shfl_up_sync, unsigned);
__RHIP_HALF_SHUFFLES(__shfl_down_sync, unsigned);
__RHIP_HALF_SHUFFLES(__shfl_xor_sync, int);
#else
__RHIP_HALF_SHUFFLES(__shfl, int);
__RHIP_HALF_SHUFFLES(__shfl_up, unsigned);
__RHIP_HALF_SHUFFLES(__shfl_down, unsigned);
__RHIP_HALF_SHUFFLES(__shfl_xor, int);
#endif
