// Device math on NVIDIA GPUs: which builtin or library routine implements each function.
#pragma once
#include <rhipcc/math_shapes.h>
#include <rhipcc/nvidia/libdevice.h>

// Fast intrinsics. The factors are log2(e), log2(10) and their reciprocals.
__RHIP_DEVICE float __sinf(float x) { return __RHIP_FLOAT_BUILTIN(sin_approx)(x); }
__RHIP_DEVICE float __cosf(float x) { return __RHIP_FLOAT_BUILTIN(cos_approx)(x); }
__RHIP_DEVICE float __log2f(float x) { return __RHIP_FLOAT_BUILTIN(lg2_approx)(x); }
__RHIP_DEVICE float __fdividef(float x, float y) { return __RHIP_FLOAT_BUILTIN(div_approx)(x, y); }
__RHIP_DEVICE float __expf(float x) { return __RHIP_FLOAT_BUILTIN(ex2_approx)(x * 1.44269502f); }
__RHIP_DEVICE float __exp10f(float x) { return __RHIP_FLOAT_BUILTIN(ex2_approx)(x * 3.32192802f); }
__RHIP_DEVICE float __logf(float x) { return __log2f(x) * 0.693147182f; }
__RHIP_DEVICE float __log10f(float x) { return __log2f(x) * 0.301030010f; }
__RHIP_DEVICE float __powf(float x, float y) { return __RHIP_FLOAT_BUILTIN(ex2_approx)(y * __log2f(x)); }
__RHIP_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__RHIP_DEVICE float __tanhf(float x) {
  __asm__("tanh.approx.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x;
}
__RHIP_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
__RHIP_DEVICE float __saturatef(float x) { return __RHIP_FLOAT_BUILTIN(saturate)(x); }
// The reciprocal root of a float is never so near a tie that rounding twice matters.
__RHIP_DEVICE float __frsqrt_rn(float x) { return 1 / __builtin_sqrt(x); }

// -ffast-math and -fgpu-approx-transcendentals trade accuracy for the hardware's approximations.
#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __RHIP_FAST_OR_EXACT(name) __##name
__RHIP_DEVICE float fdividef(float x, float y) { return __fdividef(x, y); }
#else
#define __RHIP_FAST_OR_EXACT(name) __nv_##name
__RHIP_DEVICE float fdividef(float x, float y) { return x / y; }
#endif
#ifdef __RHIPCC_PRECISE_SQRT__
#define __RHIP_SQRTF __RHIP_FLOAT_BUILTIN(sqrt_rn)
#else
#define __RHIP_SQRTF __RHIP_FLOAT_BUILTIN(sqrt_approx)
#endif

__RHIP_STANDARD_1(acos, __nv_acosf, __nv_acos);
__RHIP_STANDARD_1(acosh, __nv_acoshf, __nv_acosh);
__RHIP_STANDARD_1(asin, __nv_asinf, __nv_asin);
__RHIP_STANDARD_1(asinh, __nv_asinhf, __nv_asinh);
__RHIP_STANDARD_1(atan, __nv_atanf, __nv_atan);
__RHIP_STANDARD_1(atanh, __nv_atanhf, __nv_atanh);
__RHIP_STANDARD_1(cbrt, __nv_cbrtf, __nv_cbrt);
__RHIP_STANDARD_1(cosh, __nv_coshf, __nv_cosh);
__RHIP_STANDARD_1(erf, __nv_erff, __nv_erf);
__RHIP_STANDARD_1(erfc, __nv_erfcf, __nv_erfc);
__RHIP_STANDARD_1(exp, __nv_expf, __nv_exp);
__RHIP_STANDARD_1(exp2, __nv_exp2f, __nv_exp2);
__RHIP_STANDARD_1(expm1, __nv_expm1f, __nv_expm1);
__RHIP_STANDARD_1(lgamma, __nv_lgammaf, __nv_lgamma);
__RHIP_STANDARD_1(log10, __nv_log10f, __nv_log10);
__RHIP_STANDARD_1(log1p, __nv_log1pf, __nv_log1p);
__RHIP_STANDARD_1(logb, __nv_logbf, __nv_logb);
__RHIP_STANDARD_1(round, __nv_roundf, __nv_round);
__RHIP_STANDARD_1(sinh, __nv_sinhf, __nv_sinh);
__RHIP_STANDARD_1(tan, __nv_tanf, __nv_tan);
__RHIP_STANDARD_1(tanh, __nv_tanhf, __nv_tanh);
__RHIP_STANDARD_1(tgamma, __nv_tgammaf, __nv_tgamma);
__RHIP_STANDARD_1(cos, __RHIP_FAST_OR_EXACT(cosf), __nv_cos);
__RHIP_STANDARD_1(log, __RHIP_FAST_OR_EXACT(logf), __nv_log);
__RHIP_STANDARD_1(log2, __RHIP_FAST_OR_EXACT(log2f), __nv_log2);
__RHIP_STANDARD_1(sin, __RHIP_FAST_OR_EXACT(sinf), __nv_sin);
__RHIP_STANDARD_1(ceil, __builtin_ceilf, __builtin_ceil);
__RHIP_STANDARD_1(fabs, __builtin_fabsf, __builtin_fabs);
__RHIP_STANDARD_1(floor, __builtin_floorf, __builtin_floor);
__RHIP_STANDARD_1(nearbyint, __builtin_nearbyintf, __builtin_nearbyint);
__RHIP_STANDARD_1(rint, __builtin_rintf, __builtin_rint);
__RHIP_STANDARD_1(trunc, __builtin_truncf, __builtin_trunc);
__RHIP_STANDARD_1(sqrt, __RHIP_SQRTF, __nvvm_sqrt_rn_d);

__RHIP_STANDARD_2(atan2, __nv_atan2f, __nv_atan2);
__RHIP_STANDARD_2(fdim, __nv_fdimf, __nv_fdim);
__RHIP_STANDARD_2(fmod, __nv_fmodf, __nv_fmod);
__RHIP_STANDARD_2(hypot, __nv_hypotf, __nv_hypot);
__RHIP_STANDARD_2(nextafter, __nv_nextafterf, __nv_nextafter);
__RHIP_STANDARD_2(pow, __nv_powf, __nv_pow);
__RHIP_STANDARD_2(remainder, __nv_remainderf, __nv_remainder);
__RHIP_STANDARD_2(copysign, __builtin_copysignf, __builtin_copysign);
__RHIP_STANDARD_2(fmax, __builtin_fmaxf, __builtin_fmax);
__RHIP_STANDARD_2(fmin, __builtin_fminf, __builtin_fmin);

__RHIP_TO_INTEGER(int, ilogb, __nv_ilogbf, __nv_ilogb);
__RHIP_TO_INTEGER(long, lrint, __RHIP_FLOAT_CONVERSION(f2ll_rn), __nvvm_d2ll_rn);
__RHIP_TO_INTEGER(long, lround, __nv_roundf, __nv_round);
__RHIP_TO_INTEGER(long long, llrint, __RHIP_FLOAT_CONVERSION(f2ll_rn), __nvvm_d2ll_rn);
__RHIP_TO_INTEGER(long long, llround, __nv_roundf, __nv_round);

__RHIP_SCALING(ldexp, int, __nv_ldexpf, __nv_ldexp);
__RHIP_SCALING(scalbn, int, __nv_scalbnf, __nv_scalbn);
__RHIP_SCALING(frexp, int *, __nv_frexpf, __nv_frexp);

__RHIP_EXTENSION_1(exp10, __nv_exp10f, __nv_exp10);
__RHIP_EXTENSION_1(cospi, __nv_cospif, __nv_cospi);
__RHIP_EXTENSION_1(sinpi, __nv_sinpif, __nv_sinpi);
__RHIP_EXTENSION_1(erfcinv, __nv_erfcinvf, __nv_erfcinv);
__RHIP_EXTENSION_1(erfcx, __nv_erfcxf, __nv_erfcx);
__RHIP_EXTENSION_1(erfinv, __nv_erfinvf, __nv_erfinv);
__RHIP_EXTENSION_1(j0, __nv_j0f, __nv_j0);
__RHIP_EXTENSION_1(j1, __nv_j1f, __nv_j1);
__RHIP_EXTENSION_1(y0, __nv_y0f, __nv_y0);
__RHIP_EXTENSION_1(y1, __nv_y1f, __nv_y1);
__RHIP_EXTENSION_1(rcbrt, __nv_rcbrtf, __nv_rcbrt);
__RHIP_EXTENSION_1(rsqrt, __nv_rsqrtf, __nv_rsqrt);
__RHIP_EXTENSION_1(cyl_bessel_i0, __nv_cyl_bessel_i0f, __nv_cyl_bessel_i0);
__RHIP_EXTENSION_1(cyl_bessel_i1, __nv_cyl_bessel_i1f, __nv_cyl_bessel_i1);
__RHIP_EXTENSION_1(normcdf, __nv_normcdff, __nv_normcdf);
__RHIP_EXTENSION_1(normcdfinv, __nv_normcdfinvf, __nv_normcdfinv);

__RHIP_DEVICE float powif(float x, int n) { return __nv_powif(x, n); }
__RHIP_DEVICE double powi(double x, int n) { return __nv_powi(x, n); }
__RHIP_DEVICE float rhypotf(float x, float y) { return __nv_rhypotf(x, y); }
__RHIP_DEVICE double rhypot(double x, double y) { return __nv_rhypot(x, y); }
__RHIP_DEVICE float norm3df(float x, float y, float z) { return __nv_norm3df(x, y, z); }
__RHIP_DEVICE double norm3d(double x, double y, double z) { return __nv_norm3d(x, y, z); }
__RHIP_DEVICE float rnorm3df(float x, float y, float z) { return __nv_rnorm3df(x, y, z); }
__RHIP_DEVICE double rnorm3d(double x, double y, double z) { return __nv_rnorm3d(x, y, z); }
__RHIP_DEVICE float norm4df(float x, float y, float z, float w) { return __nv_norm4df(x, y, z, w); }
__RHIP_DEVICE double norm4d(double x, double y, double z, double w) { return __nv_norm4d(x, y, z, w); }
__RHIP_DEVICE float rnorm4df(float x, float y, float z, float w) { return __nv_rnorm4df(x, y, z, w); }
__RHIP_DEVICE double rnorm4d(double x, double y, double z, double w) { return __nv_rnorm4d(x, y, z, w); }
__RHIP_DEVICE float jnf(int order, float x) { return __nv_jnf(order, x); }
__RHIP_DEVICE double jn(int order, double x) { return __nv_jn(order, x); }
__RHIP_DEVICE float ynf(int order, float x) { return __nv_ynf(order, x); }
__RHIP_DEVICE double yn(int order, double x) { return __nv_yn(order, x); }
__RHIP_DEVICE void sincosf(float x, float *sine, float *cosine) { return __RHIP_FAST_OR_EXACT(sincosf)(x, sine, cosine); }
__RHIP_DEVICE void sincos(double x, double *sine, double *cosine) { return __nv_sincos(x, sine, cosine); }
__RHIP_DEVICE void sincospif(float x, float *sine, float *cosine) { return __nv_sincospif(x, sine, cosine); }
__RHIP_DEVICE void sincospi(double x, double *sine, double *cosine) { return __nv_sincospi(x, sine, cosine); }
__RHIP_DEVICE float modff(float x, float *whole) { return __nv_modff(x, whole); }
__RHIP_DEVICE float modf(float x, float *whole) { return __nv_modff(x, whole); }
__RHIP_DEVICE double modf(double x, double *whole) { return __nv_modf(x, whole); }
__RHIP_DEVICE float remquof(float x, float y, int *quotient) { return __nv_remquof(x, y, quotient); }
__RHIP_DEVICE float remquo(float x, float y, int *quotient) { return __nv_remquof(x, y, quotient); }
__RHIP_DEVICE double remquo(double x, double y, int *quotient) { return __nv_remquo(x, y, quotient); }
__RHIP_DEVICE float pow(float x, int n) { return __nv_powif(x, n); }
__RHIP_DEVICE double pow(double x, int n) { return __nv_powi(x, n); }

// Arithmetic with a rounding mode, which is never fused. PTX calls down "minus" and up "plus".
#define __RHIP_EACH_ROUNDING(define, ...) \
  define(rn, rn, __VA_ARGS__) define(rz, rz, __VA_ARGS__) define(rd, rm, __VA_ARGS__) define(ru, rp, __VA_ARGS__)
#define __RHIP_ROUNDED(mode, ptx, single, twice, operation, parameters, ...)                                     \
  __RHIP_DEVICE float single##_##mode(parameters(float)) { return __RHIP_FLOAT_BUILTIN(operation##_##ptx)(__VA_ARGS__); } \
  __RHIP_DEVICE double twice##_##mode(parameters(double)) { return __nvvm_##operation##_##ptx##_d(__VA_ARGS__); }
#define __RHIP_X(T) T x
#define __RHIP_XY(T) T x, T y
#define __RHIP_XYZ(T) T x, T y, T z
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fadd, __dadd, add, __RHIP_XY, x, y);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fsub, __dsub, add, __RHIP_XY, x, -y);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fmul, __dmul, mul, __RHIP_XY, x, y);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fdiv, __ddiv, div, __RHIP_XY, x, y);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __frcp, __drcp, rcp, __RHIP_X, x);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fsqrt, __dsqrt, sqrt, __RHIP_X, x);
__RHIP_EACH_ROUNDING(__RHIP_ROUNDED, __fmaf, __fma, fma, __RHIP_XYZ, x, y, z);
