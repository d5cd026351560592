// __half and __half2.
#pragma once
#include <cuda_runtime.h>
#include <rhipcc/cuda/small_floats.h>
#include <rhipcc/half.h>

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)

typedef __half __nv_half;
typedef __half nv_half;
typedef __half2 __nv_half2;
typedef __half2 nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

namespace __rhip {
__RHIP_DEVICE float widen(__half a) { return a.data; }
__RHIP_DEVICE __half narrow(float x, __half *) { return __float2half(x); }
}

__RHIP_UNFUSED(__half, __half2, add);
__RHIP_UNFUSED(__half, __half2, sub);
__RHIP_UNFUSED(__half, __half2, mul);
__RHIP_LANE_MASKS(__half2, eq);
__RHIP_LANE_MASKS(__half2, ne);
__RHIP_LANE_MASKS(__half2, lt);
__RHIP_LANE_MASKS(__half2, le);
__RHIP_LANE_MASKS(__half2, gt);
__RHIP_LANE_MASKS(__half2, ge);
__RHIP_FUSED_FORMS(__half, __half2);
__RHIP_TANH(__half, __half2, , tanhf);
__RHIP_TANH(__half, __half2, _approx, __tanhf);
__RHIP_ON_PAIRS(__hmin_nan, __hmin2_nan, __half2);
__RHIP_ON_PAIRS(__hmax_nan, __hmax2_nan, __half2);
__RHIP_DEVICE signed char __half2char_rz(__half a) { return __hisnan(a) ? 0 : fminf(fmaxf(a.data, -128), 127); }
__RHIP_DEVICE unsigned char __half2uchar_rz(__half a) { return fminf(fmaxf(a.data, 0), 255); }

#ifdef __NVPTX__
__RHIP_ADD_BY_PTX(__half, unsigned short, "f16", "h");
__RHIP_ADD_BY_PTX(__half2, unsigned, "f16x2", "r");
#elif defined(__CUDA__)
__RHIP_ADD_BY_SWAPPING(__half, unsigned short, __hadd);
__RHIP_ADD_BY_SWAPPING(__half2, unsigned, __hadd2);
#endif
