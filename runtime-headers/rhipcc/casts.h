// Bit casts, and conversions with a rounding mode: _rn nearest, _rz toward zero, _rd down, _ru up.
#pragma once
#include <rhipcc/amd/libraries.h>

__RHIP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__RHIP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__RHIP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__RHIP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__RHIP_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__RHIP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__RHIP_DEVICE int __double2loint(double x) { return __builtin_bit_cast(unsigned long, x); }
__RHIP_DEVICE int __double2hiint(double x) { return __builtin_bit_cast(unsigned long, x) >> 32; }
__RHIP_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long)high << 32 | (unsigned)low);
}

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
__RHIP_DEVICE double __int2double_rn(int x) { return x; }
__RHIP_DEVICE double __uint2double_rn(unsigned x) { return x; }
