// Exchanging a word between the lanes of a wavefront.
#pragma once
#include <rhipcc/base.h>

constexpr int warpSize = __RHIP_WARP_SIZE;

#define __RHIP_LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))

// Each shuffle works in segments of `width` lanes. A lane with no source keeps its own value.
__RHIP_DEVICE_ROUTINE int __shfl(int value, int source, int width = warpSize) {
  int lane = __RHIP_LANE;
  return __builtin_amdgcn_ds_bpermute(((source & (width - 1)) + (lane & -width)) << 2, value);
}
__RHIP_DEVICE_ROUTINE int __shfl_up(int value, unsigned distance, int width = warpSize) {
  int lane = __RHIP_LANE, source = lane - distance;
  return __builtin_amdgcn_ds_bpermute((source < (lane & -width) ? lane : source) << 2, value);
}
__RHIP_DEVICE_ROUTINE int __shfl_down(int value, unsigned distance, int width = warpSize) {
  int lane = __RHIP_LANE, source = lane + distance;
  return __builtin_amdgcn_ds_bpermute(((int)((lane & (width - 1)) + distance) >= width ? lane : source) << 2, value);
}
__RHIP_DEVICE_ROUTINE int __shfl_xor(int value, int flip, int width = warpSize) {
  int lane = __RHIP_LANE, source = lane ^ flip;
  return __builtin_amdgcn_ds_bpermute((source >= ((lane + width) & -width) ? lane : source) << 2, value);
}
