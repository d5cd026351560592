// Properties of the AMD GPU being compiled for.
#pragma once

#ifndef __AMDGCN_WAVEFRONT_SIZE
#if defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE__
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE
#endif

#if __AMDGCN_WAVEFRONT_SIZE == 64
#define __RHIP_BALLOT __builtin_amdgcn_ballot_w64
#else
#define __RHIP_BALLOT __builtin_amdgcn_ballot_w32
#endif

// CUDA source counts on 32 lanes, so there each half of a 64-lane wavefront is a warp.
#ifdef __CUDA__
#define __RHIP_CUDA_WARPS
#define __RHIP_WARP_SIZE 32
#else
#define __RHIP_WARP_SIZE __AMDGCN_WAVEFRONT_SIZE
#endif

#define __RHIP_CONSTANT_SPACE __attribute__((address_space(4)))
#define __RHIP_PRIVATE_SPACE __attribute__((address_space(5)))
