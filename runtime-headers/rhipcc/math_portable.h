// The math functions that are the same on every GPU.
#pragma once
#ifdef __NVPTX__
#include <rhipcc/nvidia/math.h>
#else
#include <rhipcc/amd/math.h>
#endif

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

#define __RHIP_CLAMP_TO_INT(n) (int)(n > 2147483647 ? 2147483647 : n < -2147483648 ? -2147483648 : n)
#define __RHIP_SCALBLNF(x, n) ldexpf(x, __RHIP_CLAMP_TO_INT(n))
#define __RHIP_SCALBLN(x, n) ldexp(x, __RHIP_CLAMP_TO_INT(n))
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

#ifdef __CUDA__
// CUDA overloads its extensions for float.
__RHIP_BOTH float exp10(float x) { return exp10f(x); }
__RHIP_BOTH float rsqrt(float x) { return rsqrtf(x); }
__RHIP_BOTH float rcbrt(float x) { return rcbrtf(x); }
__RHIP_BOTH float sinpi(float x) { return sinpif(x); }
__RHIP_BOTH float cospi(float x) { return cospif(x); }
__RHIP_BOTH float j0(float x) { return j0f(x); }
__RHIP_BOTH float j1(float x) { return j1f(x); }
__RHIP_BOTH float y0(float x) { return y0f(x); }
__RHIP_BOTH float y1(float x) { return y1f(x); }
__RHIP_BOTH float erfinv(float x) { return erfinvf(x); }
__RHIP_BOTH float erfcinv(float x) { return erfcinvf(x); }
__RHIP_BOTH float erfcx(float x) { return erfcxf(x); }
__RHIP_BOTH float normcdf(float x) { return normcdff(x); }
__RHIP_BOTH float normcdfinv(float x) { return normcdfinvf(x); }
__RHIP_BOTH float cyl_bessel_i0(float x) { return cyl_bessel_i0f(x); }
__RHIP_BOTH float cyl_bessel_i1(float x) { return cyl_bessel_i1f(x); }
__RHIP_BOTH float jn(int order, float x) { return jnf(order, x); }
__RHIP_BOTH float yn(int order, float x) { return ynf(order, x); }
__RHIP_BOTH void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__RHIP_BOTH void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
__RHIP_DEVICE double fdivide(double x, double y) { return x / y; }
#endif
