// Conversions with a rounding mode.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_CONVERSION(name) __nvvm_##name
#define __RHIP_CONVERT(name, To, From, builtin, stem)               \
  __RHIP_DEVICE To name##_rn(From x) { return builtin(stem##_rn)(x); } \
  __RHIP_DEVICE To name##_rz(From x) { return builtin(stem##_rz)(x); } \
  __RHIP_DEVICE To name##_rd(From x) { return builtin(stem##_rm)(x); } \
  __RHIP_DEVICE To name##_ru(From x) { return builtin(stem##_rp)(x); }
__RHIP_CONVERT(__float2int, int, float, __RHIP_FLOAT_CONVERSION, f2i);
__RHIP_CONVERT(__float2uint, unsigned, float, __RHIP_FLOAT_CONVERSION, f2ui);
__RHIP_CONVERT(__float2ll, long long, float, __RHIP_FLOAT_CONVERSION, f2ll);
__RHIP_CONVERT(__float2ull, unsigned long long, float, __RHIP_FLOAT_CONVERSION, f2ull);
__RHIP_CONVERT(__double2int, int, double, __RHIP_CONVERSION, d2i);
__RHIP_CONVERT(__double2uint, unsigned, double, __RHIP_CONVERSION, d2ui);
__RHIP_CONVERT(__double2ll, long long, double, __RHIP_CONVERSION, d2ll);
__RHIP_CONVERT(__double2ull, unsigned long long, double, __RHIP_CONVERSION, d2ull);
__RHIP_CONVERT(__double2float, float, double, __RHIP_FLOAT_CONVERSION, d2f);
__RHIP_CONVERT(__int2float, float, int, __RHIP_CONVERSION, i2f);
__RHIP_CONVERT(__uint2float, float, unsigned, __RHIP_CONVERSION, ui2f);
__RHIP_CONVERT(__ll2float, float, long long, __RHIP_CONVERSION, ll2f);
__RHIP_CONVERT(__ull2float, float, unsigned long long, __RHIP_CONVERSION, ull2f);
__RHIP_CONVERT(__ll2double, double, long long, __RHIP_CONVERSION, ll2d);
__RHIP_CONVERT(__ull2double, double, unsigned long long, __RHIP_CONVERSION, ull2d);

#define __RHIP_NARROW_TO_HALF(name, mode)                     \
  __RHIP_DEVICE _Float16 name(float x) {                      \
    unsigned short bits;                                      \
    __asm__("cvt." mode ".f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); \
    return __builtin_bit_cast(_Float16, bits);                \
  }
namespace __rhip {
__RHIP_NARROW_TO_HALF(half_toward_zero, "rz");
__RHIP_NARROW_TO_HALF(half_down, "rm");
__RHIP_NARROW_TO_HALF(half_up, "rp");
}
#define __RHIP_HALF_TOWARD_ZERO __rhip::half_toward_zero
#define __RHIP_HALF_DOWN __rhip::half_down
#define __RHIP_HALF_UP __rhip::half_up
