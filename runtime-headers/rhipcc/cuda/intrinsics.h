// CUDA's intrinsics that are made of others, and so work on every GPU.
#pragma once
#include <math.h>
#include <vector_types.h>

__RHIP_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__RHIP_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__RHIP_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

// __fmaf_ieee_ keeps denormals whatever the flags say, where the GPU has an instruction for it.
#ifdef __NVPTX__
#define __RHIP_IEEE_FMA(mode, ptx) __nvvm_fma_##ptx##_f
#else
#define __RHIP_IEEE_FMA(mode, ptx) __fmaf_##mode
#endif
#define __RHIP_ROUNDED_PAIRS(mode, ptx)                                                                                    \
  __RHIP_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) { return __RHIP_IEEE_FMA(mode, ptx)(x, y, z); }        \
  __RHIP_DEVICE float2 __fadd2_##mode(float2 a, float2 b) { return {__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)}; }   \
  __RHIP_DEVICE float2 __fmul2_##mode(float2 a, float2 b) { return {__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)}; }   \
  __RHIP_DEVICE float2 __ffma2_##mode(float2 a, float2 b, float2 c) { return {__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)}; }
__RHIP_ROUNDED_PAIRS(rn, rn);
__RHIP_ROUNDED_PAIRS(rz, rz);
__RHIP_ROUNDED_PAIRS(rd, rm);
__RHIP_ROUNDED_PAIRS(ru, rp);
