// Device math on AMD GPUs: which builtin or library routine implements each function.
#pragma once
#include <rhipcc/amd/libraries.h>
#include <rhipcc/math_shapes.h>

// -ffast-math and -fgpu-approx-transcendentals trade accuracy for the hardware's approximations.
#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __RHIP_SINF __ocml_native_sin_f32
#define __RHIP_COSF __ocml_native_cos_f32
#define __RHIP_LOG2F __builtin_amdgcn_logf
#else
#define __RHIP_SINF __ocml_sin_f32
#define __RHIP_COSF __ocml_cos_f32
#define __RHIP_LOG2F __builtin_log2f
#endif

__RHIP_STANDARD_1(acos, __ocml_acos_f32, __ocml_acos_f64);
__RHIP_STANDARD_1(acosh, __ocml_acosh_f32, __ocml_acosh_f64);
__RHIP_STANDARD_1(asin, __ocml_asin_f32, __ocml_asin_f64);
__RHIP_STANDARD_1(asinh, __ocml_asinh_f32, __ocml_asinh_f64);
__RHIP_STANDARD_1(atan, __ocml_atan_f32, __ocml_atan_f64);
__RHIP_STANDARD_1(atanh, __ocml_atanh_f32, __ocml_atanh_f64);
__RHIP_STANDARD_1(cbrt, __ocml_cbrt_f32, __ocml_cbrt_f64);
__RHIP_STANDARD_1(cosh, __ocml_cosh_f32, __ocml_cosh_f64);
__RHIP_STANDARD_1(erf, __ocml_erf_f32, __ocml_erf_f64);
__RHIP_STANDARD_1(erfc, __ocml_erfc_f32, __ocml_erfc_f64);
__RHIP_STANDARD_1(expm1, __ocml_expm1_f32, __ocml_expm1_f64);
__RHIP_STANDARD_1(lgamma, __ocml_lgamma_f32, __ocml_lgamma_f64);
__RHIP_STANDARD_1(log1p, __ocml_log1p_f32, __ocml_log1p_f64);
__RHIP_STANDARD_1(sinh, __ocml_sinh_f32, __ocml_sinh_f64);
__RHIP_STANDARD_1(tan, __ocml_tan_f32, __ocml_tan_f64);
__RHIP_STANDARD_1(tanh, __ocml_tanh_f32, __ocml_tanh_f64);
__RHIP_STANDARD_1(tgamma, __ocml_tgamma_f32, __ocml_tgamma_f64);
__RHIP_STANDARD_1(ceil, __builtin_ceilf, __builtin_ceil);
__RHIP_STANDARD_1(fabs, __builtin_fabsf, __builtin_fabs);
__RHIP_STANDARD_1(floor, __builtin_floorf, __builtin_floor);
__RHIP_STANDARD_1(logb, __builtin_logbf, __builtin_logb);
__RHIP_STANDARD_1(nearbyint, __builtin_nearbyintf, __builtin_nearbyint);
__RHIP_STANDARD_1(rint, __builtin_rintf, __builtin_rint);
__RHIP_STANDARD_1(round, __builtin_roundf, __builtin_round);
__RHIP_STANDARD_1(sqrt, __builtin_sqrtf, __builtin_sqrt);
__RHIP_STANDARD_1(trunc, __builtin_truncf, __builtin_trunc);
__RHIP_STANDARD_1(exp, __builtin_expf, __ocml_exp_f64);
__RHIP_STANDARD_1(exp2, __builtin_exp2f, __ocml_exp2_f64);
__RHIP_STANDARD_1(log, __builtin_logf, __ocml_log_f64);
__RHIP_STANDARD_1(log10, __builtin_log10f, __ocml_log10_f64);
__RHIP_STANDARD_1(sin, __RHIP_SINF, __ocml_sin_f64);
__RHIP_STANDARD_1(cos, __RHIP_COSF, __ocml_cos_f64);
__RHIP_STANDARD_1(log2, __RHIP_LOG2F, __ocml_log2_f64);

__RHIP_STANDARD_2(atan2, __ocml_atan2_f32, __ocml_atan2_f64);
__RHIP_STANDARD_2(fdim, __ocml_fdim_f32, __ocml_fdim_f64);
__RHIP_STANDARD_2(fmod, __ocml_fmod_f32, __ocml_fmod_f64);
__RHIP_STANDARD_2(hypot, __ocml_hypot_f32, __ocml_hypot_f64);
__RHIP_STANDARD_2(nextafter, __ocml_nextafter_f32, __ocml_nextafter_f64);
__RHIP_STANDARD_2(pow, __ocml_pow_f32, __ocml_pow_f64);
__RHIP_STANDARD_2(remainder, __ocml_remainder_f32, __ocml_remainder_f64);
__RHIP_STANDARD_2(copysign, __builtin_copysignf, __builtin_copysign);
__RHIP_STANDARD_2(fmax, __builtin_fmaxf, __builtin_fmax);
__RHIP_STANDARD_2(fmin, __builtin_fminf, __builtin_fmin);

__RHIP_TO_INTEGER(int, ilogb, __ocml_ilogb_f32, __ocml_ilogb_f64);
__RHIP_TO_INTEGER(long, lrint, __builtin_rintf, __builtin_rint);
__RHIP_TO_INTEGER(long, lround, __builtin_roundf, __builtin_round);
__RHIP_TO_INTEGER(long long, llrint, __builtin_rintf, __builtin_rint);
__RHIP_TO_INTEGER(long long, llround, __builtin_roundf, __builtin_round);

__RHIP_SCALING(ldexp, int, __builtin_amdgcn_ldexpf, __builtin_amdgcn_ldexp);
__RHIP_SCALING(scalbn, int, __builtin_amdgcn_ldexpf, __builtin_amdgcn_ldexp);

__RHIP_EXTENSION_1(exp10, __builtin_exp10f, __ocml_exp10_f64);
__RHIP_EXTENSION_1(cospi, __ocml_cospi_f32, __ocml_cospi_f64);
__RHIP_EXTENSION_1(sinpi, __ocml_sinpi_f32, __ocml_sinpi_f64);
__RHIP_EXTENSION_1(erfcinv, __ocml_erfcinv_f32, __ocml_erfcinv_f64);
__RHIP_EXTENSION_1(erfcx, __ocml_erfcx_f32, __ocml_erfcx_f64);
__RHIP_EXTENSION_1(erfinv, __ocml_erfinv_f32, __ocml_erfinv_f64);
__RHIP_EXTENSION_1(j0, __ocml_j0_f32, __ocml_j0_f64);
__RHIP_EXTENSION_1(j1, __ocml_j1_f32, __ocml_j1_f64);
__RHIP_EXTENSION_1(y0, __ocml_y0_f32, __ocml_y0_f64);
__RHIP_EXTENSION_1(y1, __ocml_y1_f32, __ocml_y1_f64);
__RHIP_EXTENSION_1(rcbrt, __ocml_rcbrt_f32, __ocml_rcbrt_f64);
__RHIP_EXTENSION_1(rsqrt, __ocml_rsqrt_f32, __ocml_rsqrt_f64);
__RHIP_EXTENSION_1(cyl_bessel_i0, __ocml_i0_f32, __ocml_i0_f64);
// The library gives NaN for a large negative double.
#define __RHIP_BESSEL_I1(x) __builtin_copysign(__ocml_i1_f64(__builtin_fabs(x)), x)
__RHIP_EXTENSION_1(cyl_bessel_i1, __ocml_i1_f32, __RHIP_BESSEL_I1);
__RHIP_EXTENSION_1(normcdf, __ocml_ncdf_f32, __ocml_ncdf_f64);
__RHIP_EXTENSION_1(normcdfinv, __ocml_ncdfinv_f32, __ocml_ncdfinv_f64);

__RHIP_DEVICE float powif(float x, int n) { return __ocml_pown_f32(x, n); }
__RHIP_DEVICE double powi(double x, int n) { return __ocml_pown_f64(x, n); }
__RHIP_DEVICE float pow(float x, int n) { return __ocml_pown_f32(x, n); }
__RHIP_DEVICE double pow(double x, int n) { return __ocml_pown_f64(x, n); }
__RHIP_DEVICE _Float16 pow(_Float16 x, int n) { return __ocml_pown_f16(x, n); }

__RHIP_DEVICE float rhypotf(float x, float y) { return __ocml_rhypot_f32(x, y); }
__RHIP_DEVICE double rhypot(double x, double y) { return __ocml_rhypot_f64(x, y); }

#define __RHIP_LENGTHS(T, name3, name4, routine3, routine4)          \
  __RHIP_DEVICE T name3(T x, T y, T z) { return routine3(x, y, z); } \
  __RHIP_DEVICE T name4(T x, T y, T z, T w) { return routine4(x, y, z, w); }
__RHIP_LENGTHS(float, norm3df, norm4df, __ocml_len3_f32, __ocml_len4_f32);
__RHIP_LENGTHS(float, rnorm3df, rnorm4df, __ocml_rlen3_f32, __ocml_rlen4_f32);
__RHIP_LENGTHS(double, norm3d, norm4d, __ocml_len3_f64, __ocml_len4_f64);
__RHIP_LENGTHS(double, rnorm3d, rnorm4d, __ocml_rlen3_f64, __ocml_rlen4_f64);

// The library writes a second result through a pointer to private memory only.
#define __RHIP_SINE_AND_COSINE(T, name, routine)            \
  __RHIP_DEVICE void name(T x, T *sine, T *cosine) {        \
    T second;                                               \
    *sine = routine(x, (__RHIP_PRIVATE_SPACE T *)&second);  \
    *cosine = second;                                       \
  }
__RHIP_SINE_AND_COSINE(float, sincosf, __ocml_sincos_f32);
__RHIP_SINE_AND_COSINE(double, sincos, __ocml_sincos_f64);
__RHIP_SINE_AND_COSINE(float, sincospif, __ocml_sincospi_f32);
__RHIP_SINE_AND_COSINE(double, sincospi, __ocml_sincospi_f64);

#define __RHIP_MODF(T, name, routine)                             \
  __RHIP_DEVICE T name(T x, T *whole) {                           \
    T second;                                                     \
    T fraction = routine(x, (__RHIP_PRIVATE_SPACE T *)&second);   \
    *whole = second;                                              \
    return fraction;                                              \
  }
__RHIP_MODF(float, modff, __ocml_modf_f32);
__RHIP_MODF(float, modf, __ocml_modf_f32);
__RHIP_MODF(double, modf, __ocml_modf_f64);

#define __RHIP_REMQUO(T, name, routine)                           \
  __RHIP_DEVICE T name(T x, T y, int *quotient) {                 \
    int second;                                                   \
    T rest = routine(x, y, (__RHIP_PRIVATE_SPACE int *)&second);  \
    *quotient = second;                                           \
    return rest;                                                  \
  }
__RHIP_REMQUO(float, remquof, __ocml_remquo_f32);
__RHIP_REMQUO(float, remquo, __ocml_remquo_f32);
__RHIP_REMQUO(double, remquo, __ocml_remquo_f64);

// Fast intrinsics.
__RHIP_DEVICE float __sinf(float x) { return __ocml_native_sin_f32(x); }
__RHIP_DEVICE float __cosf(float x) { return __ocml_native_cos_f32(x); }
__RHIP_DEVICE float __tanf(float x) {
  return __ocml_native_sin_f32(x) * __builtin_amdgcn_rcpf(__ocml_native_cos_f32(x));
}
__RHIP_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  *sine = __ocml_native_sin_f32(x);
  *cosine = __ocml_native_cos_f32(x);
}
// The factors are log2(e) and log2(10).
__RHIP_DEVICE float __expf(float x) { return __builtin_amdgcn_exp2f(1.44269502f * x); }
__RHIP_DEVICE float __exp10f(float x) { return __builtin_amdgcn_exp2f(3.32192802f * x); }
__RHIP_DEVICE float __logf(float x) { return __builtin_logf(x); }
__RHIP_DEVICE float __log10f(float x) { return __builtin_log10f(x); }
__RHIP_DEVICE float __log2f(float x) { return __builtin_amdgcn_logf(x); }
__RHIP_DEVICE float __powf(float x, float y) { return __ocml_pow_f32(x, y); }
__RHIP_DEVICE float __frsqrt_rn(float x) { return __builtin_amdgcn_rsqf(x); }
__RHIP_DEVICE float __fsqrt_rn(float x) { return __ocml_native_sqrt_f32(x); }

// Directed rounding: down, up and toward zero.
#define __RHIP_DIRECTED_2(T, name, operation, width)                                    \
  __RHIP_EXTRA __RHIP_DEVICE T name##_rd(T x, T y) { return __ocml_##operation##_rtn_##width(x, y); } \
  __RHIP_EXTRA __RHIP_DEVICE T name##_ru(T x, T y) { return __ocml_##operation##_rtp_##width(x, y); } \
  __RHIP_EXTRA __RHIP_DEVICE T name##_rz(T x, T y) { return __ocml_##operation##_rtz_##width(x, y); }
__RHIP_DIRECTED_2(float, __fadd, add, f32);
__RHIP_DIRECTED_2(float, __fsub, sub, f32);
__RHIP_DIRECTED_2(float, __fmul, mul, f32);
__RHIP_DIRECTED_2(double, __dadd, add, f64);
__RHIP_DIRECTED_2(double, __dsub, sub, f64);
__RHIP_DIRECTED_2(double, __dmul, mul, f64);
__RHIP_EXTRA __RHIP_DEVICE float __fmaf_rd(float x, float y, float z) { return __ocml_fma_rtn_f32(x, y, z); }
__RHIP_EXTRA __RHIP_DEVICE float __fmaf_ru(float x, float y, float z) { return __ocml_fma_rtp_f32(x, y, z); }
__RHIP_EXTRA __RHIP_DEVICE float __fmaf_rz(float x, float y, float z) { return __ocml_fma_rtz_f32(x, y, z); }
__RHIP_EXTRA __RHIP_DEVICE double __fma_rd(double x, double y, double z) { return __ocml_fma_rtn_f64(x, y, z); }
__RHIP_EXTRA __RHIP_DEVICE double __fma_ru(double x, double y, double z) { return __ocml_fma_rtp_f64(x, y, z); }
__RHIP_EXTRA __RHIP_DEVICE double __fma_rz(double x, double y, double z) { return __ocml_fma_rtz_f64(x, y, z); }

// A quotient or root of floats that is not a float never rounds to one in double precision.
#define __RHIP_DIRECTED_FLOAT(mode, narrow)                                                \
  __RHIP_EXTRA __RHIP_DEVICE float __fdiv_##mode(float x, float y) { return narrow((double)x / y); }    \
  __RHIP_EXTRA __RHIP_DEVICE float __frcp_##mode(float x) { return narrow(1.0 / x); }                   \
  __RHIP_EXTRA __RHIP_DEVICE float __fsqrt_##mode(float x) { return narrow(__builtin_sqrt(x)); }
__RHIP_DIRECTED_FLOAT(rd, __ocml_cvtrtn_f32_f64);
__RHIP_DIRECTED_FLOAT(ru, __ocml_cvtrtp_f32_f64);
__RHIP_DIRECTED_FLOAT(rz, __ocml_cvtrtz_f32_f64);

namespace __rhip {
// Given `nearest`, the rounded x / y or a root with y equal to it, steps to its neighbour on the side of
// `toward` if the exact result lies that way. Scaling keeps the residual from underflowing.
__RHIP_DEVICE_ROUTINE double redirect(double nearest, double x, double y, double toward) {
  if (x == 0 || y == 0 || !__builtin_isfinite(x) || !__builtin_isfinite(y)) return nearest;
  int x_exponent, y_exponent;
  double x_fraction = __builtin_frexp(x, &x_exponent), y_fraction = __builtin_frexp(y, &y_exponent);
  double residual = __builtin_fma(-__builtin_ldexp(nearest, y_exponent - x_exponent), y_fraction, x_fraction);
  double error = y < 0 ? -residual : residual;
  bool steps = (error > 0 && toward > nearest) || (error < 0 && toward < nearest);
  return steps ? __ocml_nextafter_f64(nearest, toward) : nearest;
}
}
#define __RHIP_DIRECTED_DOUBLE(mode, toward)                                                               \
  __RHIP_EXTRA __RHIP_DEVICE double __ddiv_##mode(double x, double y) { return __rhip::redirect(x / y, x, y, toward); } \
  __RHIP_EXTRA __RHIP_DEVICE double __drcp_##mode(double x) { return __ddiv_##mode(1, x); }                             \
  __RHIP_EXTRA __RHIP_DEVICE double __dsqrt_##mode(double x) {                                                          \
    double root = __builtin_sqrt(x);                                                                       \
    return __rhip::redirect(root, x, root, toward);                                                        \
  }
__RHIP_DIRECTED_DOUBLE(rd, -__builtin_inf());
__RHIP_DIRECTED_DOUBLE(ru, __builtin_inf());
__RHIP_DIRECTED_DOUBLE(rz, 0.0);

__RHIP_SCALING(frexp, int *, __builtin_frexpf, __builtin_frexp);

// Bessel functions of higher order, by the recurrence B(k+1) = 2k/x B(k) - B(k-1), from orders 0 and 1.
namespace __rhip {
template <class T> __RHIP_DEVICE_ROUTINE T bessel_upward(unsigned order, T x, T below, T current) {
  if (order == 0) return below;
  for (unsigned k = 1; k < order && !__builtin_isinf(current); ++k) {
    T above = 2 * (T)k / x * current - below;
    below = current;
    current = above;
  }
  return current;
}
// Where the order is above x, errors in J grow on the way up. So this goes down, with the ratio J(k) / J(k-1).
template <class T> __RHIP_DEVICE_ROUTINE T bessel_j(unsigned order, T x, T order0, T order1) {
  if (order < 2 || !(__builtin_fabs(x) < order)) return bessel_upward(order, x, order0, order1);
  T ratio = 0, product = 1;
  for (unsigned k = order + 16 + 4 * (unsigned)__builtin_sqrtf(order); k > 1; --k) {
    T divisor = 2 * (T)k - x * ratio;
    ratio = x / (divisor == 0 ? (T)1e-18 : divisor);
    if (k <= order) product *= ratio;
  }
  return product * (__builtin_fabs(order0) > __builtin_fabs(order1) ? order0 * x / (2 - x * ratio) : order1);
}
}
#define __RHIP_BESSEL(T, name, recur, order0, order1)                                          \
  extern "C" T name(int, T);                                                                   \
  __RHIP_DEVICE T name(int order, T x) {                                                       \
    T value = __rhip::recur(order < 0 ? 0u - order : order, x, order0(x), order1(x));          \
    return order < 0 && order % 2 ? -value : value;                                            \
  }
__RHIP_BESSEL(float, jnf, bessel_j, j0f, j1f);
__RHIP_BESSEL(float, ynf, bessel_upward, y0f, y1f);
__RHIP_BESSEL(double, jn, bessel_j, j0, j1);
__RHIP_BESSEL(double, yn, bessel_upward, y0, y1);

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
__RHIP_EXTRA __RHIP_DEVICE float __tanhf(float x) { return __ocml_tanh_f32(x); }
