// The overload sets of the math functions, given their float and double implementations.
// The C names are declared once for each side, so a program may define its own host version.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_TO_INTEGER(Result, name, of_float, of_double)                                   \
  extern "C" Result name##f(float);                                                            \
  extern "C" Result name(double);                                                              \
  __RHIP_DEVICE Result name##f(float x) { return of_float(x); }                                \
  __RHIP_DEVICE Result name(double x) { return of_double(x); }                                 \
  __RHIP_BOTH Result name(float x) { return of_float(x); }                                     \
  template <class T> __RHIP_BOTH __RHIP_IF_INTEGER(T, Result) name(T x) { return of_double((double)x); }

#define __RHIP_STANDARD_1(name, of_float, of_double)                                           \
  extern "C" float name##f(float);                                                             \
  extern "C" double name(double);                                                              \
  __RHIP_DEVICE float name##f(float x) { return of_float(x); }                                 \
  __RHIP_DEVICE double name(double x) { return of_double(x); }                                 \
  __RHIP_BOTH float name(float x) { return of_float(x); }                                      \
  template <class T> __RHIP_BOTH __RHIP_IF_INTEGER(T, double) name(T x) { return of_double((double)x); }

#define __RHIP_STANDARD_2(name, of_float, of_double)                                           \
  extern "C" float name##f(float, float);                                                      \
  extern "C" double name(double, double);                                                      \
  __RHIP_DEVICE float name##f(float x, float y) { return of_float(x, y); }                     \
  __RHIP_DEVICE double name(double x, double y) { return of_double(x, y); }                    \
  __RHIP_BOTH float name(float x, float y) { return of_float(x, y); }                          \
  template <class T, class U> __RHIP_BOTH __RHIP_IF_NUMBERS(T, U, double) name(T x, U y) {     \
    return of_double((double)x, (double)y);                                                    \
  }

// A real number and a second argument of a fixed type.
#define __RHIP_SCALING(name, Second, of_float, of_double)                                      \
  extern "C" float name##f(float, Second);                                                     \
  extern "C" double name(double, Second);                                                      \
  __RHIP_DEVICE float name##f(float x, Second n) { return of_float(x, n); }                    \
  __RHIP_DEVICE double name(double x, Second n) { return of_double(x, n); }                    \
  __RHIP_BOTH float name(float x, Second n) { return of_float(x, n); }                         \
  template <class T> __RHIP_BOTH __RHIP_IF_INTEGER(T, double) name(T x, Second n) {            \
    return of_double((double)x, n);                                                            \
  }

// Not in C++: HIP has no float overload, so `rsqrt(1.0f)` is a double.
#define __RHIP_EXTENSION_1(name, of_float, of_double)           \
  __RHIP_DEVICE float name##f(float x) { return of_float(x); }  \
  __RHIP_DEVICE double name(double x) { return of_double(x); }
