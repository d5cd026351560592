// Entry points of AMD's device libraries, ocml and ockl.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_OCML_1(name)                              \
  __RHIP_EXTERN_CONST float __ocml_##name##_f32(float); \
  __RHIP_EXTERN_CONST double __ocml_##name##_f64(double)
#define __RHIP_OCML_2(name)                                     \
  __RHIP_EXTERN_CONST float __ocml_##name##_f32(float, float); \
  __RHIP_EXTERN_CONST double __ocml_##name##_f64(double, double)
#define __RHIP_OCML_3(name)                                            \
  __RHIP_EXTERN_CONST float __ocml_##name##_f32(float, float, float); \
  __RHIP_EXTERN_CONST double __ocml_##name##_f64(double, double, double)
#define __RHIP_OCML_4(name)                                                   \
  __RHIP_EXTERN_CONST float __ocml_##name##_f32(float, float, float, float); \
  __RHIP_EXTERN_CONST double __ocml_##name##_f64(double, double, double, double)
#define __RHIP_OCML_WITH_INT(name)                            \
  __RHIP_EXTERN_CONST float __ocml_##name##_f32(float, int); \
  __RHIP_EXTERN_CONST double __ocml_##name##_f64(double, int)
#define __RHIP_OCML_TO_INT(name)                       \
  __RHIP_EXTERN_CONST int __ocml_##name##_f32(float); \
  __RHIP_EXTERN_CONST int __ocml_##name##_f64(double)
#define __RHIP_OCML_TWO_RESULTS(name)                                            \
  __RHIP_EXTERN float __ocml_##name##_f32(float, __RHIP_PRIVATE_SPACE float *); \
  __RHIP_EXTERN double __ocml_##name##_f64(double, __RHIP_PRIVATE_SPACE double *)
#define __RHIP_OCML_CONVERSIONS(types, To, From)       \
  __RHIP_EXTERN_CONST To __ocml_cvtrtn_##types(From); \
  __RHIP_EXTERN_CONST To __ocml_cvtrtp_##types(From); \
  __RHIP_EXTERN_CONST To __ocml_cvtrtz_##types(From)

__RHIP_OCML_1(acos);
__RHIP_OCML_1(acosh);
__RHIP_OCML_1(asin);
__RHIP_OCML_1(asinh);
__RHIP_OCML_1(atan);
__RHIP_OCML_1(atanh);
__RHIP_OCML_1(cbrt);
__RHIP_OCML_1(ceil);
__RHIP_OCML_1(cos);
__RHIP_OCML_1(cosh);
__RHIP_OCML_1(cospi);
__RHIP_OCML_1(erf);
__RHIP_OCML_1(erfc);
__RHIP_OCML_1(erfcinv);
__RHIP_OCML_1(erfcx);
__RHIP_OCML_1(erfinv);
__RHIP_OCML_1(exp);
__RHIP_OCML_1(exp10);
__RHIP_OCML_1(exp2);
__RHIP_OCML_1(expm1);
__RHIP_OCML_1(fabs);
__RHIP_OCML_1(floor);
__RHIP_OCML_1(i0);
__RHIP_OCML_1(i1);
__RHIP_OCML_1(j0);
__RHIP_OCML_1(j1);
__RHIP_OCML_1(lgamma);
__RHIP_OCML_1(log);
__RHIP_OCML_1(log10);
__RHIP_OCML_1(log1p);
__RHIP_OCML_1(log2);
__RHIP_OCML_1(logb);
__RHIP_OCML_1(ncdf);
__RHIP_OCML_1(ncdfinv);
__RHIP_OCML_1(nearbyint);
__RHIP_OCML_1(rcbrt);
__RHIP_OCML_1(rint);
__RHIP_OCML_1(round);
__RHIP_OCML_1(rsqrt);
__RHIP_OCML_1(sin);
__RHIP_OCML_1(sinh);
__RHIP_OCML_1(sinpi);
__RHIP_OCML_1(sqrt);
__RHIP_OCML_1(tan);
__RHIP_OCML_1(tanh);
__RHIP_OCML_1(tgamma);
__RHIP_OCML_1(trunc);
__RHIP_OCML_1(y0);
__RHIP_OCML_1(y1);
__RHIP_OCML_2(atan2);
__RHIP_OCML_2(copysign);
__RHIP_OCML_2(fdim);
__RHIP_OCML_2(fmax);
__RHIP_OCML_2(fmin);
__RHIP_OCML_2(fmod);
__RHIP_OCML_2(hypot);
__RHIP_OCML_2(nextafter);
__RHIP_OCML_2(pow);
__RHIP_OCML_2(remainder);
__RHIP_OCML_2(rhypot);
__RHIP_OCML_2(add_rtn);
__RHIP_OCML_2(add_rtp);
__RHIP_OCML_2(add_rtz);
__RHIP_OCML_2(sub_rtn);
__RHIP_OCML_2(sub_rtp);
__RHIP_OCML_2(sub_rtz);
__RHIP_OCML_2(mul_rtn);
__RHIP_OCML_2(mul_rtp);
__RHIP_OCML_2(mul_rtz);
__RHIP_OCML_3(fma);
__RHIP_OCML_3(fma_rtn);
__RHIP_OCML_3(fma_rtp);
__RHIP_OCML_3(fma_rtz);
__RHIP_OCML_3(len3);
__RHIP_OCML_3(rlen3);
__RHIP_OCML_4(len4);
__RHIP_OCML_4(rlen4);
__RHIP_OCML_WITH_INT(ldexp);
__RHIP_OCML_WITH_INT(pown);
__RHIP_OCML_WITH_INT(scalbn);
__RHIP_OCML_TO_INT(ilogb);
__RHIP_OCML_TO_INT(isfinite);
__RHIP_OCML_TO_INT(isinf);
__RHIP_OCML_TO_INT(isnan);
__RHIP_OCML_TO_INT(signbit);
__RHIP_OCML_TWO_RESULTS(modf);
__RHIP_OCML_TWO_RESULTS(sincos);
__RHIP_OCML_TWO_RESULTS(sincospi);
__RHIP_OCML_CONVERSIONS(f16_f32, _Float16, float);
__RHIP_OCML_CONVERSIONS(f32_f64, float, double);
__RHIP_OCML_CONVERSIONS(f32_s32, float, int);
__RHIP_OCML_CONVERSIONS(f32_u32, float, unsigned);
__RHIP_OCML_CONVERSIONS(f32_s64, float, long);
__RHIP_OCML_CONVERSIONS(f32_u64, float, unsigned long);
__RHIP_OCML_CONVERSIONS(f64_s64, double, long);
__RHIP_OCML_CONVERSIONS(f64_u64, double, unsigned long);
__RHIP_EXTERN float __ocml_remquo_f32(float, float, __RHIP_PRIVATE_SPACE int *);
__RHIP_EXTERN double __ocml_remquo_f64(double, double, __RHIP_PRIVATE_SPACE int *);
__RHIP_EXTERN_CONST float __ocml_native_cos_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_exp_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_exp10_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_exp2_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_log_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_log10_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_log2_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_recip_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_rsqrt_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_sin_f32(float);
__RHIP_EXTERN_CONST float __ocml_native_sqrt_f32(float);
__RHIP_EXTERN_CONST _Float16 __ocml_pown_f16(_Float16, int);

__RHIP_EXTERN_CONST unsigned long __ockl_get_local_id(unsigned);
__RHIP_EXTERN_CONST unsigned long __ockl_get_group_id(unsigned);
__RHIP_EXTERN_CONST unsigned long __ockl_get_global_id(unsigned);
__RHIP_EXTERN_CONST unsigned long __ockl_get_local_size(unsigned);
__RHIP_EXTERN_CONST unsigned long __ockl_get_num_groups(unsigned);
__RHIP_EXTERN_CONST unsigned long __ockl_get_global_size(unsigned);
__RHIP_EXTERN int __ockl_wgred_add_i32(int);
__RHIP_EXTERN int __ockl_wgred_and_i32(int);
__RHIP_EXTERN int __ockl_wgred_or_i32(int);
__RHIP_EXTERN unsigned __ockl_lane_u32();
__RHIP_EXTERN unsigned long long __ockl_steadyctr_u64();
__RHIP_EXTERN unsigned long long __ockl_dm_alloc(unsigned long long);
__RHIP_EXTERN void __ockl_dm_dealloc(unsigned long long);
__RHIP_EXTERN void __ockl_grid_sync();
__RHIP_EXTERN void __ockl_multi_grid_sync();
__RHIP_EXTERN_CONST int __ockl_grid_is_valid();
__RHIP_EXTERN_CONST int __ockl_multi_grid_is_valid();
__RHIP_EXTERN_CONST unsigned __ockl_multi_grid_num_grids();
__RHIP_EXTERN_CONST unsigned __ockl_multi_grid_grid_rank();
__RHIP_EXTERN_CONST unsigned __ockl_multi_grid_size();
__RHIP_EXTERN_CONST unsigned __ockl_multi_grid_thread_rank();
__RHIP_EXTERN unsigned long __ockl_fprintf_stderr_begin();
__RHIP_EXTERN unsigned long __ockl_fprintf_append_string_n(unsigned long message, const char *text,
                                                           unsigned long length, unsigned is_last);
__RHIP_EXTERN unsigned long __ockl_fprintf_append_args(unsigned long message, unsigned count,
                                                       unsigned long, unsigned long, unsigned long,
                                                       unsigned long, unsigned long, unsigned long,
                                                       unsigned long, unsigned is_last);
