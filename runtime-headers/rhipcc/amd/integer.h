// The integer intrinsics that depend on the vendor.
#pragma once
#include <rhipcc/amd/libraries.h>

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
__RHIP_DEVICE __RHIP_UNSIGNED_PRODUCT __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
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

#ifndef __CUDA__
#include <hip/hip_vector_types.h>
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
#endif
