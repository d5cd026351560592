// Conversions with a rounding mode.
#pragma once
#include <rhipcc/amd/libraries.h>

#define __RHIP_ROUND_TO_INTEGER(name, To, From, suffix)                          \
  __RHIP_DEVICE To name##_rn(From x) { return (To)__builtin_rint##suffix(x); }   \
  __RHIP_DEVICE To name##_rz(From x) { return (To)x; }                           \
  __RHIP_DEVICE To name##_rd(From x) { return (To)__builtin_floor##suffix(x); }  \
  __RHIP_DEVICE To name##_ru(From x) { return (To)__builtin_ceil##suffix(x); }
__RHIP_ROUND_TO_INTEGER(__float2int, int, float, f);
__RHIP_ROUND_TO_INTEGER(__float2uint, unsigned, float, f);
__RHIP_ROUND_TO_INTEGER(__float2ll, long long, float, f);
__RHIP_ROUND_TO_INTEGER(__float2ull, unsigned long long, float, f);
__RHIP_ROUND_TO_INTEGER(__double2int, int, double, );
__RHIP_ROUND_TO_INTEGER(__double2uint, unsigned, double, );
__RHIP_ROUND_TO_INTEGER(__double2ll, long long, double, );
__RHIP_ROUND_TO_INTEGER(__double2ull, unsigned long long, double, );

#define __RHIP_ROUND_TO_REAL(name, To, From, types)                           \
  __RHIP_DEVICE To name##_rn(From x) { return (To)x; }                        \
  __RHIP_DEVICE To name##_rz(From x) { return __ocml_cvtrtz_##types(x); }     \
  __RHIP_DEVICE To name##_rd(From x) { return __ocml_cvtrtn_##types(x); }     \
  __RHIP_DEVICE To name##_ru(From x) { return __ocml_cvtrtp_##types(x); }
__RHIP_ROUND_TO_REAL(__double2float, float, double, f32_f64);
__RHIP_ROUND_TO_REAL(__int2float, float, int, f32_s32);
__RHIP_ROUND_TO_REAL(__uint2float, float, unsigned, f32_u32);
__RHIP_ROUND_TO_REAL(__ll2float, float, long long, f32_s64);
__RHIP_ROUND_TO_REAL(__ull2float, float, unsigned long long, f32_u64);
__RHIP_ROUND_TO_REAL(__ll2double, double, long long, f64_s64);
__RHIP_ROUND_TO_REAL(__ull2double, double, unsigned long long, f64_u64);

#define __RHIP_HALF_TOWARD_ZERO __ocml_cvtrtz_f16_f32
#define __RHIP_HALF_DOWN __ocml_cvtrtn_f16_f32
#define __RHIP_HALF_UP __ocml_cvtrtp_f16_f32
