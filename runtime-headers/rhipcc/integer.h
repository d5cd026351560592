// Integer intrinsics.
#pragma once
#include <rhipcc/base.h>

// The languages disagree on the signs of some results.
#ifdef __CUDA__
#define __RHIP_BIT_COUNT int
#define __RHIP_UNSIGNED_PRODUCT unsigned
#else
#define __RHIP_BIT_COUNT unsigned
#define __RHIP_UNSIGNED_PRODUCT int
#endif

#ifdef __NVPTX__
#include <rhipcc/nvidia/integer.h>
#else
#include <rhipcc/amd/integer.h>
#endif

__RHIP_DEVICE __RHIP_BIT_COUNT __popc(unsigned x) { return __builtin_popcount(x); }
__RHIP_DEVICE __RHIP_BIT_COUNT __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__RHIP_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__RHIP_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__RHIP_DEVICE __RHIP_BIT_COUNT __ffs(int x) { return (x == 0 ? -1 : __builtin_ctz(x)) + 1; }
__RHIP_DEVICE __RHIP_BIT_COUNT __ffsll(long long x) { return (x == 0 ? -1 : __builtin_ctzll(x)) + 1; }
#ifndef __CUDA__
__RHIP_DEVICE unsigned __ffs(unsigned x) { return (x == 0 ? -1 : __builtin_ctz(x)) + 1; }
__RHIP_DEVICE unsigned __ffsll(unsigned long long x) { return (x == 0 ? -1 : __builtin_ctzll(x)) + 1; }
#endif
__RHIP_DEVICE unsigned __lastbit_u32_u64(unsigned long x) { return x == 0 ? -1 : __builtin_ctzll(x); }
__RHIP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__RHIP_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

// The position of the nth set bit, counting from `start` upward, or downward if n is negative; or -1.
__RHIP_DEVICE_ROUTINE int __fns64(unsigned long mask, unsigned start, int n) {
  if (n == 0) return mask >> start & 1 ? start : -1;
  bool downward = n < 0;
  unsigned long bits = downward ? __builtin_bitreverse64(mask) & ~0ul << (63 - start) : mask & ~0ul << start;
  int wanted = downward ? -n : n, position = 0;
  if (__builtin_popcountll(bits) < wanted) return -1;
  if (wanted == 1) position = __builtin_ctzll(bits);
  else
    for (int step = 32; step; step /= 2)
      if (__builtin_popcountll(bits << (64 - position - step)) < wanted) position += step;
  return downward ? 63 - position : position;
}
__RHIP_DEVICE int __fns32(unsigned long mask, unsigned start, int n) { return __fns64(mask, start, n); }

#define __RHIP_BIT_FIELD(T, bits)                                                                \
  __RHIP_DEVICE T __bitextract_u##bits(T word, unsigned offset, unsigned width) {                \
    T from = offset % bits, count = width % bits;                                                \
    return count ? word << (bits - from - count) >> (bits - count) : 0;                          \
  }                                                                                              \
  __RHIP_DEVICE T __bitinsert_u##bits(T word, T field, unsigned offset, unsigned width) {        \
    T from = offset % bits, ones = ((T)1 << width % bits) - 1;                                   \
    return (word & ~(ones << from)) | (field & ones) << from;                                    \
  }
__RHIP_BIT_FIELD(unsigned, 32);
__RHIP_BIT_FIELD(unsigned long, 64);

// Averages, rounded down and up, that cannot overflow.
__RHIP_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__RHIP_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __sad(int x, int y, unsigned sum) { return x > y ? x - y + sum : y - x + sum; }
__RHIP_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return (x > y ? x : y) - (x < y ? x : y) + sum; }
