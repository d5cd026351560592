// The math functions that are the same on every GPU.
#pragma once
#include <rhipcc/amd/math.h>

extern "C" float fmaf(float, float, float);
extern "C" double fma(double, double, double);
__RHIP_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__RHIP_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
__RHIP_BOTH float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__RHIP_DEVICE _Float16 fma(_Float16 x, _Float16 y, _Float16 z) { return __builtin_fmaf16(x, y, z); }
template <class T, class U, class V>
__RHIP_BOTH __RHIP_IF(__rhip::kind<T>::number && __rhip::kind<U>::number && __rhip::kind<V>::number, double)
fma(T x, U y, V z) {
  return __builtin_fma((double)x, (double)y, (double)z);
}

__RHIP_SCALING(frexp, int *, __builtin_frexpf, __builtin_frexp);

#define __RHIP_CLAMP_TO_INT(n) (int)(n > 2147483647 ? 2147483647 : n < -2147483648 ? -2147483648 : n)
#define __RHIP_SCALBLNF(x, n) __builtin_ldexpf(x, __RHIP_CLAMP_TO_INT(n))
#define __RHIP_SCALBLN(x, n) __builtin_ldexp(x, __RHIP_CLAMP_TO_INT(n))
__RHIP_SCALING(scalbln, long, __RHIP_SCALBLNF, __RHIP_SCALBLN);

extern "C" float modff(float, float *);
extern "C" double modf(double, double *);
template <class T> __RHIP_BOTH __RHIP_IF_INTEGER(T, double) modf(T x, double *whole) {
  return modf((double)x, whole);
}
extern "C" float remquof(float, float, int *);
extern "C" double remquo(double, double, int *);
template <class T, class U> __RHIP_BOTH __RHIP_IF_NUMBERS(T, U, double) remquo(T x, U y, int *quotient) {
  return remquo((double)x, (double)y, quotient);
}

// The GNU extensions that the host also has.
extern "C" float exp10f(float);
extern "C" float j0f(float);
extern "C" float j1f(float);
extern "C" float y0f(float);
extern "C" float y1f(float);
extern "C" double exp10(double);
extern "C" double j0(double);
extern "C" double j1(double);
extern "C" double y0(double);
extern "C" double y1(double);
extern "C" void sincosf(float, float *, float *);
extern "C" void sincos(double, double *, double *);

#define __RHIP_CLASSIFY(Result, name, builtin)                      \
  __RHIP_BOTH Result name(float x) { return builtin(x); }           \
  __RHIP_BOTH Result name(double x) { return builtin(x); }          \
  template <class T> __RHIP_BOTH __RHIP_IF_INTEGER(T, Result) name(T x) { return builtin((double)x); }
#define __RHIP_FPCLASSIFY(x) __builtin_fpclassify(0, 1, 4, 3, 2, x)
__RHIP_CLASSIFY(bool, isfinite, __builtin_isfinite);
__RHIP_CLASSIFY(bool, isinf, __builtin_isinf);
__RHIP_CLASSIFY(bool, isnan, __builtin_isnan);
__RHIP_CLASSIFY(bool, isnormal, __builtin_isnormal);
__RHIP_CLASSIFY(bool, signbit, __builtin_signbit);
__RHIP_CLASSIFY(int, fpclassify, __RHIP_FPCLASSIFY);
__RHIP_DEVICE bool __finitef(float x) { return __builtin_isfinite(x); }
__RHIP_DEVICE bool __isinff(float x) { return __builtin_isinf(x); }
__RHIP_DEVICE bool __isnanf(float x) { return __builtin_isnan(x); }
__RHIP_DEVICE bool __signbitf(float x) { return __builtin_signbit(x); }
__RHIP_DEVICE bool __finite(double x) { return __builtin_isfinite(x); }
__RHIP_DEVICE bool __isinf(double x) { return __builtin_isinf(x); }
__RHIP_DEVICE bool __isnan(double x) { return __builtin_isnan(x); }
__RHIP_DEVICE bool __signbit(double x) { return __builtin_signbit(x); }

#define __RHIP_QUIET_COMPARISON(name)                                                     \
  __RHIP_BOTH bool name(float x, float y) { return __builtin_##name(x, y); }              \
  __RHIP_BOTH bool name(double x, double y) { return __builtin_##name(x, y); }            \
  template <class T, class U> __RHIP_BOTH __RHIP_IF_NUMBERS(T, U, bool) name(T x, U y) {  \
    return __builtin_##name((double)x, (double)y);                                        \
  }
__RHIP_QUIET_COMPARISON(isgreater);
__RHIP_QUIET_COMPARISON(isgreaterequal);
__RHIP_QUIET_COMPARISON(isless);
__RHIP_QUIET_COMPARISON(islessequal);
__RHIP_QUIET_COMPARISON(islessgreater);
__RHIP_QUIET_COMPARISON(isunordered);

namespace __rhip {
// The number in the argument of nan(), written as a C integer literal; 0 if it is not one.
__RHIP_DEVICE_ROUTINE unsigned long nan_payload(const char *text) {
  unsigned radix = 10;
  if (text[0] == '0') {
    radix = (text[1] | 32) == 'x' ? 16 : 8;
    text += radix / 8;
  }
  unsigned long payload = 0;
  for (; *text; ++text) {
    unsigned digit = *text <= '9' ? *text - '0' : *text < 'A' ? radix : (*text | 32) - 'a' + 10;
    if (digit >= radix) return 0;
    payload = payload * radix + digit;
  }
  return payload;
}
}
extern "C" float nanf(const char *);
extern "C" double nan(const char *);
__RHIP_DEVICE float nanf(const char *tag) {
  return __builtin_bit_cast(float, 0x7fc00000u | ((unsigned)__rhip::nan_payload(tag) & 0x3fffffu));
}
__RHIP_DEVICE double nan(const char *tag) {
  return __builtin_bit_cast(double, 0x7ff8000000000000ul | (__rhip::nan_payload(tag) & 0x7fffffffffffful));
}

// Bessel functions of higher order, by the upward recurrence B(k+1) = 2k/x B(k) - B(k-1).
#define __RHIP_BESSEL(T, name, order0, order1)   \
  extern "C" T name(int, T);                     \
  __RHIP_DEVICE T name(int order, T x) {         \
    if (order == 0) return order0(x);            \
    if (order == 1) return order1(x);            \
    T below = order0(x), current = order1(x);    \
    for (int k = 1; k < order; ++k) {            \
      T above = (2 * k) / x * current - below;   \
      below = current;                           \
      current = above;                           \
    }                                            \
    return current;                              \
  }
__RHIP_BESSEL(float, jnf, j0f, j1f);
__RHIP_BESSEL(float, ynf, y0f, y1f);
__RHIP_BESSEL(double, jn, j0, j1);
__RHIP_BESSEL(double, yn, y0, y1);

#define __RHIP_NORM(T, name, root)                        \
  __RHIP_DEVICE T name(int count, const T *values) {      \
    T squares = 0;                                        \
    for (; count--; ++values) squares += *values * *values; \
    return root(squares);                                 \
  }
__RHIP_NORM(float, normf, sqrtf);
__RHIP_NORM(double, norm, sqrt);
__RHIP_NORM(float, rnormf, rsqrtf);
__RHIP_NORM(double, rnorm, rsqrt);

__RHIP_DEVICE float fdividef(float x, float y) { return x / y; }
__RHIP_DEVICE float __fdividef(float x, float y) { return x / y; }
__RHIP_DEVICE float __fadd_rn(float x, float y) { return x + y; }
__RHIP_DEVICE float __fsub_rn(float x, float y) { return x - y; }
__RHIP_DEVICE float __fmul_rn(float x, float y) { return x * y; }
__RHIP_DEVICE float __fdiv_rn(float x, float y) { return x / y; }
__RHIP_DEVICE double __dadd_rn(double x, double y) { return x + y; }
__RHIP_DEVICE double __dsub_rn(double x, double y) { return x - y; }
__RHIP_DEVICE double __dmul_rn(double x, double y) { return x * y; }
__RHIP_DEVICE double __ddiv_rn(double x, double y) { return x / y; }
__RHIP_DEVICE float __frcp_rn(float x) { return 1.0f / x; }
__RHIP_DEVICE double __drcp_rn(double x) { return 1.0 / x; }
__RHIP_DEVICE double __dsqrt_rn(double x) { return __builtin_sqrt(x); }
__RHIP_DEVICE float __fmaf_rn(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__RHIP_DEVICE double __fma_rn(double x, double y, double z) { return __builtin_fma(x, y, z); }
__RHIP_DEVICE float __saturatef(float x) { return x < 0 ? 0 : x > 1 ? 1 : x; }
