// Bit casts, and conversions with a rounding mode: _rn nearest, _rz toward zero, _rd down, _ru up.
#pragma once
#ifdef __NVPTX__
#include <rhipcc/nvidia/conversions.h>
#else
#include <rhipcc/amd/conversions.h>
#endif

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

__RHIP_DEVICE double __int2double_rn(int x) { return x; }
__RHIP_DEVICE double __uint2double_rn(unsigned x) { return x; }
