// 4-bit floats, two to a byte. They have no infinity and no NaN.
#pragma once
#include <cuda_fp6.h>

#define __CUDA_FP4_TYPES_EXIST__

enum __nv_fp4_interpretation_t { __NV_E2M1 };
typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

namespace __rhip {
typedef finite_codec<4, 1> e2m1_codec;
}

__RHIP_BOTH __nv_fp4x2_storage_t __nv_cvt_float2_to_fp4x2(float2 v, __nv_fp4_interpretation_t, cudaRoundMode rounding) {
  return __rhip::e2m1_codec::encode(v, rounding);
}
__RHIP_BOTH __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t code, __nv_fp4_interpretation_t) {
  return __rhip::e2m1_codec::decode(code);
}
__RHIP_BOTH __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t codes, __nv_fp4_interpretation_t) {
  return __halves2half2(__rhip::e2m1_codec::decode(codes), __rhip::e2m1_codec::decode(codes >> 4));
}
__RHIP_TINY_CONVERSIONS(fp4, (__nv_fp4_interpretation_t format, cudaRoundMode rounding), format, rounding);

__RHIP_TINY_SCALAR(__nv_fp4_e2m1, e2m1_codec);
__RHIP_TINY_PAIR(__nv_fp4x2_e2m1, __nv_fp4x2_storage_t, e2m1_codec);
__RHIP_TINY_QUAD(__nv_fp4x4_e2m1, __nv_fp4x4_storage_t, __nv_fp4x2_e2m1, e2m1_codec);
