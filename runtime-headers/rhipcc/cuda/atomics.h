// CUDA's atomic functions. There are no more overloads than CUDA has, since programs define the others themselves.
#pragma once
#include <vector_types.h>
#ifdef __NVPTX__
#include <rhipcc/nvidia/atomics.h>
#else
#include <rhipcc/amd/cuda_atomics.h>
#endif

#define __RHIP_EACH_SCOPE(define, ...) define(, gpu, __VA_ARGS__) define(_block, cta, __VA_ARGS__) define(_system, sys, __VA_ARGS__)
#define __RHIP_UPDATE(ending, scope, name, T, body, ...) \
  __RHIP_DEVICE T name##ending(T *address, T value) { body(scope, __VA_ARGS__); }
#define __RHIP_SUBTRACT(ending, scope, T) \
  __RHIP_DEVICE T atomicSub##ending(T *address, T value) { return atomicAdd##ending(address, (T)(0u - value)); }
#define __RHIP_SWAP(ending, scope, T, ...) \
  __RHIP_DEVICE T atomicCAS##ending(T *address, T expected, T value) { __RHIP_COMPARE(scope, __VA_ARGS__); }

__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAdd, int, __RHIP_FETCH, add, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAdd, unsigned, __RHIP_FETCH, add, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAdd, unsigned long long, __RHIP_FETCH, add, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAdd, float, __RHIP_FETCH, add, f, float);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAdd, double, __RHIP_FETCH, add, d, double);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicExch, int, __RHIP_EXCHANGE, xchg, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicExch, unsigned, __RHIP_EXCHANGE, xchg, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicExch, unsigned long long, __RHIP_EXCHANGE, xchg, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicExch, float, __RHIP_EXCHANGE, xchg, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMin, int, __RHIP_FETCH, min, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMin, unsigned, __RHIP_FETCH_UNSIGNED, min, ui, unsigned);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMin, long long, __RHIP_FETCH, min, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMin, unsigned long long, __RHIP_FETCH_UNSIGNED, min, ull, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMax, int, __RHIP_FETCH, max, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMax, unsigned, __RHIP_FETCH_UNSIGNED, max, ui, unsigned);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMax, long long, __RHIP_FETCH, max, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicMax, unsigned long long, __RHIP_FETCH_UNSIGNED, max, ull, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAnd, int, __RHIP_FETCH, and, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAnd, unsigned, __RHIP_FETCH, and, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicAnd, unsigned long long, __RHIP_FETCH, and, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicOr, int, __RHIP_FETCH, or, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicOr, unsigned, __RHIP_FETCH, or, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicOr, unsigned long long, __RHIP_FETCH, or, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicXor, int, __RHIP_FETCH, xor, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicXor, unsigned, __RHIP_FETCH, xor, i, int);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicXor, unsigned long long, __RHIP_FETCH, xor, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicInc, unsigned, __RHIP_WRAP, inc, ui, unsigned);
__RHIP_EACH_SCOPE(__RHIP_UPDATE, atomicDec, unsigned, __RHIP_WRAP, dec, ui, unsigned);
__RHIP_EACH_SCOPE(__RHIP_SUBTRACT, int);
__RHIP_EACH_SCOPE(__RHIP_SUBTRACT, unsigned);
__RHIP_EACH_SCOPE(__RHIP_SWAP, int, i, int);
__RHIP_EACH_SCOPE(__RHIP_SWAP, unsigned, i, int);
__RHIP_EACH_SCOPE(__RHIP_SWAP, unsigned long long, ll, long long);
__RHIP_EACH_SCOPE(__RHIP_SWAP, unsigned short, us, unsigned short);

#ifdef __CUDA__
// Each lane is atomic on its own.
#define __RHIP_ADD_FLOATS(ending, scope, Vector)                                                 \
  __RHIP_EXTRA __RHIP_DEVICE Vector atomicAdd##ending(Vector *address, Vector value) {           \
    float *lanes = &value.x;                                                                     \
    for (unsigned i = 0; i < sizeof value / 4; ++i) lanes[i] = atomicAdd##ending(&address->x + i, lanes[i]); \
    return value;                                                                                \
  }
__RHIP_EACH_SCOPE(__RHIP_ADD_FLOATS, float2);
__RHIP_EACH_SCOPE(__RHIP_ADD_FLOATS, float4);
#else
// The further overloads of HIP.
#define __RHIP_AS_BITS(ending, scope, name, T, Bits)                                                 \
  __RHIP_DEVICE T name##ending(T *address, T value) {                                                \
    return __builtin_bit_cast(T, name##ending((Bits *)address, __builtin_bit_cast(Bits, value)));    \
  }
#define __RHIP_SWAP_BITS(ending, scope, T, Bits)                                                     \
  __RHIP_DEVICE T atomicCAS##ending(T *address, T expected, T value) {                               \
    Bits seen = atomicCAS##ending((Bits *)address, __builtin_bit_cast(Bits, expected), __builtin_bit_cast(Bits, value)); \
    return __builtin_bit_cast(T, seen);                                                              \
  }
#define __RHIP_ADD_NEGATED(ending, scope, T) \
  __RHIP_DEVICE T atomicSub##ending(T *address, T value) { return atomicAdd##ending(address, -value); }
#define __RHIP_REPLACE_WHILE(ending, scope, name, T, Bits, improves)                     \
  __RHIP_DEVICE_ROUTINE T name##ending(T *address, T value) {                            \
    for (T seen = *(volatile T *)address;;) {                                            \
      if (!(value improves seen)) return seen;                                           \
      T found = atomicCAS##ending(address, seen, value);                                 \
      if (__builtin_bit_cast(Bits, found) == __builtin_bit_cast(Bits, seen)) return seen; \
      seen = found;                                                                      \
    }                                                                                    \
  }
#define __RHIP_SAFETY(name, T)                                                   \
  __RHIP_DEVICE T safeAtomic##name(T *address, T value) { return atomic##name(address, value); } \
  __RHIP_DEVICE T unsafeAtomic##name(T *address, T value) { return atomic##name(address, value); }
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicAdd, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicExch, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicMin, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicMax, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicAnd, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicOr, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicXor, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_AS_BITS, atomicExch, double, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_SWAP_BITS, unsigned long, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_SWAP_BITS, float, unsigned);
__RHIP_EACH_SCOPE(__RHIP_SWAP_BITS, double, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_ADD_NEGATED, unsigned long);
__RHIP_EACH_SCOPE(__RHIP_ADD_NEGATED, unsigned long long);
__RHIP_EACH_SCOPE(__RHIP_ADD_NEGATED, float);
__RHIP_EACH_SCOPE(__RHIP_ADD_NEGATED, double);
__RHIP_EACH_SCOPE(__RHIP_REPLACE_WHILE, atomicMin, float, unsigned, <);
__RHIP_EACH_SCOPE(__RHIP_REPLACE_WHILE, atomicMin, double, unsigned long long, <);
__RHIP_EACH_SCOPE(__RHIP_REPLACE_WHILE, atomicMax, float, unsigned, >);
__RHIP_EACH_SCOPE(__RHIP_REPLACE_WHILE, atomicMax, double, unsigned long long, >);
__RHIP_SAFETY(Add, float);
__RHIP_SAFETY(Add, double);
__RHIP_SAFETY(Min, float);
__RHIP_SAFETY(Min, double);
__RHIP_SAFETY(Max, float);
__RHIP_SAFETY(Max, double);
__RHIP_DEVICE void atomicAddNoRet(float *address, float value) { atomicAdd(address, value); }
#endif
