// Entry points of the math library: NVIDIA's libdevice, or the embedded one that has the same names.
#pragma once
#include <rhipcc/base.h>

// `parameters` is a macro that takes the real type.
#define __RHIP_LIBDEVICE(name, parameters)               \
  __RHIP_EXTERN float __nv_##name##f(parameters(float)); \
  __RHIP_EXTERN double __nv_##name(parameters(double))
#define __RHIP_ONE(T) T
#define __RHIP_TWO(T) T, T
#define __RHIP_THREE(T) T, T, T
#define __RHIP_FOUR(T) T, T, T, T
#define __RHIP_WITH_INT(T) T, int
#define __RHIP_AFTER_INT(T) int, T

__RHIP_LIBDEVICE(acos, __RHIP_ONE);
__RHIP_LIBDEVICE(acosh, __RHIP_ONE);
__RHIP_LIBDEVICE(asin, __RHIP_ONE);
__RHIP_LIBDEVICE(asinh, __RHIP_ONE);
__RHIP_LIBDEVICE(atan, __RHIP_ONE);
__RHIP_LIBDEVICE(atanh, __RHIP_ONE);
__RHIP_LIBDEVICE(cbrt, __RHIP_ONE);
__RHIP_LIBDEVICE(cos, __RHIP_ONE);
__RHIP_LIBDEVICE(cosh, __RHIP_ONE);
__RHIP_LIBDEVICE(cospi, __RHIP_ONE);
__RHIP_LIBDEVICE(cyl_bessel_i0, __RHIP_ONE);
__RHIP_LIBDEVICE(cyl_bessel_i1, __RHIP_ONE);
__RHIP_LIBDEVICE(erf, __RHIP_ONE);
__RHIP_LIBDEVICE(erfc, __RHIP_ONE);
__RHIP_LIBDEVICE(erfcinv, __RHIP_ONE);
__RHIP_LIBDEVICE(erfcx, __RHIP_ONE);
__RHIP_LIBDEVICE(erfinv, __RHIP_ONE);
__RHIP_LIBDEVICE(exp, __RHIP_ONE);
__RHIP_LIBDEVICE(exp10, __RHIP_ONE);
__RHIP_LIBDEVICE(exp2, __RHIP_ONE);
__RHIP_LIBDEVICE(expm1, __RHIP_ONE);
__RHIP_LIBDEVICE(j0, __RHIP_ONE);
__RHIP_LIBDEVICE(j1, __RHIP_ONE);
__RHIP_LIBDEVICE(lgamma, __RHIP_ONE);
__RHIP_LIBDEVICE(log, __RHIP_ONE);
__RHIP_LIBDEVICE(log10, __RHIP_ONE);
__RHIP_LIBDEVICE(log1p, __RHIP_ONE);
__RHIP_LIBDEVICE(log2, __RHIP_ONE);
__RHIP_LIBDEVICE(logb, __RHIP_ONE);
__RHIP_LIBDEVICE(normcdf, __RHIP_ONE);
__RHIP_LIBDEVICE(normcdfinv, __RHIP_ONE);
__RHIP_LIBDEVICE(rcbrt, __RHIP_ONE);
__RHIP_LIBDEVICE(round, __RHIP_ONE);
__RHIP_LIBDEVICE(rsqrt, __RHIP_ONE);
__RHIP_LIBDEVICE(sin, __RHIP_ONE);
__RHIP_LIBDEVICE(sinh, __RHIP_ONE);
__RHIP_LIBDEVICE(sinpi, __RHIP_ONE);
__RHIP_LIBDEVICE(tan, __RHIP_ONE);
__RHIP_LIBDEVICE(tanh, __RHIP_ONE);
__RHIP_LIBDEVICE(tgamma, __RHIP_ONE);
__RHIP_LIBDEVICE(y0, __RHIP_ONE);
__RHIP_LIBDEVICE(y1, __RHIP_ONE);
__RHIP_LIBDEVICE(atan2, __RHIP_TWO);
__RHIP_LIBDEVICE(fdim, __RHIP_TWO);
__RHIP_LIBDEVICE(fmod, __RHIP_TWO);
__RHIP_LIBDEVICE(hypot, __RHIP_TWO);
__RHIP_LIBDEVICE(nextafter, __RHIP_TWO);
__RHIP_LIBDEVICE(pow, __RHIP_TWO);
__RHIP_LIBDEVICE(remainder, __RHIP_TWO);
__RHIP_LIBDEVICE(rhypot, __RHIP_TWO);
__RHIP_LIBDEVICE(norm3d, __RHIP_THREE);
__RHIP_LIBDEVICE(rnorm3d, __RHIP_THREE);
__RHIP_LIBDEVICE(norm4d, __RHIP_FOUR);
__RHIP_LIBDEVICE(rnorm4d, __RHIP_FOUR);
__RHIP_LIBDEVICE(ldexp, __RHIP_WITH_INT);
__RHIP_LIBDEVICE(scalbn, __RHIP_WITH_INT);
__RHIP_LIBDEVICE(powi, __RHIP_WITH_INT);
__RHIP_LIBDEVICE(jn, __RHIP_AFTER_INT);
__RHIP_LIBDEVICE(yn, __RHIP_AFTER_INT);
__RHIP_EXTERN int __nv_ilogbf(float);
__RHIP_EXTERN int __nv_ilogb(double);
__RHIP_EXTERN float __nv_frexpf(float, int *);
__RHIP_EXTERN double __nv_frexp(double, int *);
__RHIP_EXTERN float __nv_modff(float, float *);
__RHIP_EXTERN double __nv_modf(double, double *);
__RHIP_EXTERN float __nv_remquof(float, float, int *);
__RHIP_EXTERN double __nv_remquo(double, double, int *);
__RHIP_EXTERN void __nv_sincosf(float, float *, float *);
__RHIP_EXTERN void __nv_sincos(double, double *, double *);
__RHIP_EXTERN void __nv_sincospif(float, float *, float *);
__RHIP_EXTERN void __nv_sincospi(double, double *, double *);
