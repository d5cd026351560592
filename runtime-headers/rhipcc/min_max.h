// The global min and max. Arguments of two different types are compared as doubles, as under clang.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_EXTREMUM(name, wins)                                                             \
  static inline int name(int a, int b) { return a wins b ? a : b; }                             \
  __RHIP_DEVICE int name(int a, int b) { return a wins b ? a : b; }                             \
  __RHIP_DEVICE float name(float a, float b) { return __builtin_f##name##f(a, b); }             \
  __RHIP_DEVICE double name(double a, double b) { return __builtin_f##name(a, b); }             \
  template <class T> __RHIP_DEVICE T name(T a, T b) { return a wins b ? a : b; }                \
  template <class T, class U> __RHIP_DEVICE __RHIP_IF_NUMBERS(T, U, double) name(T a, U b) {    \
    return __builtin_f##name((double)a, (double)b);                                             \
  }
__RHIP_EXTREMUM(min, <);
__RHIP_EXTREMUM(max, >);
