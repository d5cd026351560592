// __nv_bfloat16 and pairs of it.
#pragma once
#include <cuda_fp16.h>
#include <rhipcc/bfloat.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)

#ifndef __CUDA__
typedef __hip_bfloat16 __nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162;
typedef __hip_bfloat16_raw __nv_bfloat16_raw;
typedef __hip_bfloat162_raw __nv_bfloat162_raw;
#endif
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

namespace __rhip {
__RHIP_DEVICE float widen(__nv_bfloat16 a) { return __RHIP_FLOAT(a); }
__RHIP_DEVICE __nv_bfloat16 narrow(float x, __nv_bfloat16 *) { return x; }
// Drops the lower half of a float, and steps away from zero if asked to and anything was dropped.
__RHIP_ROUTINE __nv_bfloat16 cut_to_bfloat(float x, bool away) {
  unsigned bits = __builtin_bit_cast(unsigned, x);
  return __ushort_as_bfloat16(x != x ? 0x7fff : (bits >> 16) + (away && (bits & 0xffff)));
}
}

__RHIP_BOTH __nv_bfloat162 make_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) { return {low, high}; }
__RHIP_BOTH __nv_bfloat16 __float2bfloat16_rz(float x) { return __rhip::cut_to_bfloat(x, false); }
__RHIP_BOTH __nv_bfloat16 __float2bfloat16_rd(float x) { return __rhip::cut_to_bfloat(x, x < 0); }
__RHIP_BOTH __nv_bfloat16 __float2bfloat16_ru(float x) { return __rhip::cut_to_bfloat(x, x > 0); }

// `wide` names the float conversion whose result is then clamped to T.
#define __RHIP_BF16_INTEGER(mode, name, T, wide, least, most)                                      \
  __RHIP_DEVICE T __bfloat162##name##_##mode(__nv_bfloat16 a) {                                    \
    auto whole = __float2##wide##_##mode(__RHIP_FLOAT(a));                                         \
    return sizeof(T) >= 4 ? whole : whole < least ? least : whole > most ? most : whole;           \
  }                                                                                                \
  __RHIP_DEVICE __nv_bfloat16 __##name##2bfloat16_##mode(T x) {                                    \
    return __float2bfloat16_##mode(__rhip::round_to_odd(sizeof(T) == 8 ? __rhip::exact_or_odd(x) : (double)x)); \
  }
#define __RHIP_BF16_INTEGERS(...)                                          \
  __RHIP_BF16_INTEGER(rn, __VA_ARGS__) __RHIP_BF16_INTEGER(rz, __VA_ARGS__) \
  __RHIP_BF16_INTEGER(rd, __VA_ARGS__) __RHIP_BF16_INTEGER(ru, __VA_ARGS__)
__RHIP_BF16_INTEGERS(short, short, int, -32768, 32767);
__RHIP_BF16_INTEGERS(ushort, unsigned short, int, 0, 65535);
__RHIP_BF16_INTEGERS(int, int, int, 0, 0);
__RHIP_BF16_INTEGERS(uint, unsigned, uint, 0, 0);
__RHIP_BF16_INTEGERS(ll, long long, ll, 0, 0);
__RHIP_BF16_INTEGERS(ull, unsigned long long, ull, 0, 0);
__RHIP_DEVICE signed char __bfloat162char_rz(__nv_bfloat16 a) { return __hisnan(a) ? 0 : fminf(fmaxf(a, -128), 127); }
__RHIP_DEVICE unsigned char __bfloat162uchar_rz(__nv_bfloat16 a) { return fminf(fmaxf(a, 0), 255); }

#define __RHIP_BF16_SATURATING(name, parameters, ...)                                                  \
  __RHIP_DEVICE __nv_bfloat16 name##_sat(parameters(__nv_bfloat16)) { return fminf(fmaxf(name(__VA_ARGS__), 0), 1); } \
  __RHIP_DEVICE __nv_bfloat162 name##2_sat(parameters(__nv_bfloat162)) {                               \
    __nv_bfloat162 both = name##2(__VA_ARGS__);                                                        \
    return {fminf(fmaxf(both.x, 0), 1), fminf(fmaxf(both.y, 0), 1)};                                   \
  }
#define __RHIP_AB(T) T a, T b
#define __RHIP_ABC(T) T a, T b, T c
__RHIP_BF16_SATURATING(__hadd, __RHIP_AB, a, b);
__RHIP_BF16_SATURATING(__hsub, __RHIP_AB, a, b);
__RHIP_BF16_SATURATING(__hmul, __RHIP_AB, a, b);
__RHIP_BF16_SATURATING(__hfma, __RHIP_ABC, a, b, c);

__RHIP_BOTH __nv_bfloat16 __hmin_nan(__nv_bfloat16 a, __nv_bfloat16 b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b); }
__RHIP_BOTH __nv_bfloat16 __hmax_nan(__nv_bfloat16 a, __nv_bfloat16 b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b); }
__RHIP_UNFUSED(__nv_bfloat16, __nv_bfloat162, add);
__RHIP_UNFUSED(__nv_bfloat16, __nv_bfloat162, sub);
__RHIP_UNFUSED(__nv_bfloat16, __nv_bfloat162, mul);
__RHIP_LANE_MASKS(__nv_bfloat162, eq);
__RHIP_LANE_MASKS(__nv_bfloat162, ne);
__RHIP_LANE_MASKS(__nv_bfloat162, lt);
__RHIP_LANE_MASKS(__nv_bfloat162, le);
__RHIP_LANE_MASKS(__nv_bfloat162, gt);
__RHIP_LANE_MASKS(__nv_bfloat162, ge);
__RHIP_FUSED_FORMS(__nv_bfloat16, __nv_bfloat162);
__RHIP_TANH(__nv_bfloat16, __nv_bfloat162, , tanhf);
__RHIP_TANH(__nv_bfloat16, __nv_bfloat162, _approx, __tanhf);
__RHIP_ON_PAIRS(__hmin_nan, __hmin2_nan, __nv_bfloat162);
__RHIP_ON_PAIRS(__hmax_nan, __hmax2_nan, __nv_bfloat162);

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900
__RHIP_ADD_BY_PTX(__nv_bfloat16, unsigned short, "bf16", "h");
__RHIP_ADD_BY_PTX(__nv_bfloat162, unsigned, "bf16x2", "r");
#elif defined(__CUDA__)
__RHIP_ADD_BY_SWAPPING(__nv_bfloat16, unsigned short, __hadd);
__RHIP_ADD_BY_SWAPPING(__nv_bfloat162, unsigned, __hadd2);
#endif
