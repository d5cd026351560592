// Integer intrinsics.
#pragma once
#include <hip/hip_vector_types.h>
#include <rhipcc/amd/libraries.h>

__RHIP_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__RHIP_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__RHIP_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__RHIP_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__RHIP_DEVICE unsigned __ffs(int x) { return (x == 0 ? -1 : __builtin_ctz(x)) + 1; }
__RHIP_DEVICE unsigned __ffs(unsigned x) { return (x == 0 ? -1 : __builtin_ctz(x)) + 1; }
__RHIP_DEVICE unsigned __ffsll(long long x) { return (x == 0 ? -1 : __builtin_ctzll(x)) + 1; }
__RHIP_DEVICE unsigned __ffsll(unsigned long long x) { return (x == 0 ? -1 : __builtin_ctzll(x)) + 1; }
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

__RHIP_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_amdgcn_alignbit(high, low, shift);
}
__RHIP_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? high : __builtin_amdgcn_alignbit(high, low, shift);
}
__RHIP_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return shift % 32 ? __builtin_amdgcn_alignbit(high, low, 32 - shift % 32) : high;
}
__RHIP_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift ? __builtin_amdgcn_alignbit(high, low, 32 - (shift < 32 ? shift : 32)) : high;
}

// Each hexadecimal digit of `selector` picks one of the eight bytes.
__RHIP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  // A table, as in AMD's runtime: a kernel then asks for the same shared memory under either compiler.
  union { unsigned words[2]; unsigned char bytes[8]; } table = {{low, high}};
  unsigned result = 0;
  for (int digit = 0; digit < 4; digit++) result |= (unsigned)table.bytes[selector >> 4 * digit & 7] << 8 * digit;
  return result;
}

__RHIP_DEVICE int __mul24(int x, int y) { return (unsigned)(y << 8 >> 8) * (unsigned)(x << 8 >> 8); }
__RHIP_DEVICE int __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__RHIP_DEVICE int __mulhi(int x, int y) { return (long)x * y >> 32; }
__RHIP_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long)x * y >> 32; }
// Schoolbook multiplication in base 2^32; only the upper digits carry a sign.
#define __RHIP_MULTIPLY_HIGH(T, name)                          \
  __RHIP_DEVICE T name(T x, T y) {                             \
    unsigned long long x_low = (unsigned)x, y_low = (unsigned)y; \
    T x_high = x >> 32, y_high = y >> 32;                      \
    T first = x_high * y_low + (x_low * y_low >> 32);          \
    T second = x_low * y_high + (unsigned)first;               \
    return x_high * y_high + (first >> 32) + (second >> 32);   \
  }
__RHIP_MULTIPLY_HIGH(long long, __mul64hi);
__RHIP_MULTIPLY_HIGH(unsigned long long, __umul64hi);

// Averages, rounded down and up, that cannot overflow.
__RHIP_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__RHIP_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__RHIP_DEVICE unsigned __sad(int x, int y, unsigned sum) { return x > y ? x - y + sum : y - x + sum; }
__RHIP_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return (x > y ? x : y) - (x < y ? x : y) + sum; }

#define __RHIP_VECTOR_DOT(Sum, Vector, routine)                                        \
  __RHIP_EXTERN_CONST Sum routine(Vector::Native_vec_, Vector::Native_vec_, Sum, bool); \
  __RHIP_DEVICE Sum amd_mixed_dot(Vector a, Vector b, Sum sum, bool saturate) {        \
    return routine(a.data, b.data, sum, saturate);                                     \
  }
__RHIP_VECTOR_DOT(int, short2, __ockl_sdot2);
__RHIP_VECTOR_DOT(unsigned, ushort2, __ockl_udot2);
__RHIP_VECTOR_DOT(int, char4, __ockl_sdot4);
__RHIP_VECTOR_DOT(unsigned, uchar4, __ockl_udot4);
#define __RHIP_NIBBLE_DOT(T, routine)               \
  __RHIP_EXTERN_CONST T routine(T, T, T, bool);     \
  __RHIP_DEVICE T amd_mixed_dot(T a, T b, T sum, bool saturate) { return routine(a, b, sum, saturate); }
__RHIP_NIBBLE_DOT(int, __ockl_sdot8);
__RHIP_NIBBLE_DOT(unsigned, __ockl_udot8);
