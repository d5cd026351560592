// What the functions on half and bfloat16 values have in common.
#pragma once
#include <rhipcc/base.h>

// In CUDA an infinity gives its sign, and a NaN does not differ from anything unless the function's name ends in u.
#ifdef __CUDA__
#define __RHIP_INFINITY int
#define __RHIP_SIGN(a) ((a).__x >> 15 ? -1 : 1)
#define __RHIP_DIFFER(a, b) ((a < b) | (a > b))
#else
#define __RHIP_INFINITY bool
#define __RHIP_SIGN(a) 1
#define __RHIP_DIFFER(a, b) a != b
#endif

// The shuffles that the others are built on: those with a mask, or those without.
#ifdef __RHIP_CUDA_WARPS
#define __RHIP_SHUFFLE_HEAD(name, T, Selector) name(unsigned mask, T value, Selector selector, int width = warpSize)
#define __RHIP_SHUFFLE_BITS(name, bits) name(mask, bits, selector, width)
#else
#define __RHIP_SHUFFLE_HEAD(name, T, Selector) name(T value, Selector selector, int width = warpSize)
#define __RHIP_SHUFFLE_BITS(name, bits) name(bits, selector, width)
#endif
