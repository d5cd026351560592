// CUDA's global min and max. A signed and an unsigned argument are compared as unsigned.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_PICK(name, wins, T, A, B) __RHIP_BOTH T name(A a, B b) { return (T)a wins (T)b ? (T)a : (T)b; }
#define __RHIP_PICK_INTEGERS(name, wins, T)            \
  __RHIP_PICK(name, wins, unsigned T, unsigned T, unsigned T) \
  __RHIP_PICK(name, wins, unsigned T, T, unsigned T)   \
  __RHIP_PICK(name, wins, unsigned T, unsigned T, T)
// The host may have a version of its own for two ints.
#define __RHIP_CUDA_EXTREMUM(name, wins)                                          \
  __RHIP_DEVICE int name(int a, int b) { return a wins b ? a : b; }               \
  __RHIP_PICK(name, wins, long, long, long)                                       \
  __RHIP_PICK(name, wins, long long, long long, long long)                        \
  __RHIP_PICK_INTEGERS(name, wins, int)                                           \
  __RHIP_PICK_INTEGERS(name, wins, long)                                          \
  __RHIP_PICK_INTEGERS(name, wins, long long)                                     \
  __RHIP_BOTH float name(float a, float b) { return __builtin_f##name##f(a, b); } \
  __RHIP_BOTH double name(double a, double b) { return __builtin_f##name(a, b); } \
  __RHIP_BOTH double name(float a, double b) { return __builtin_f##name(a, b); }  \
  __RHIP_BOTH double name(double a, float b) { return __builtin_f##name(a, b); }
__RHIP_CUDA_EXTREMUM(min, <);
__RHIP_CUDA_EXTREMUM(max, >);

#define __RHIP_NAMED_EXTREMUM(prefix, T) __RHIP_PICK(prefix##min, <, T, T, T) __RHIP_PICK(prefix##max, >, T, T, T)
__RHIP_NAMED_EXTREMUM(u, unsigned);
__RHIP_NAMED_EXTREMUM(ll, long long);
__RHIP_NAMED_EXTREMUM(ull, unsigned long long);
