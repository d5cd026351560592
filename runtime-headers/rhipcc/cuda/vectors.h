// CUDA's float4 and its kin. Two or four lanes are aligned to their size, up to 16 bytes.
#pragma once
#include <rhipcc/qualifiers.h>

#define __RHIP_STRUCT(name, T, lanes, parameters, ...)                                                  \
  struct __attribute__((aligned(lanes * sizeof(T) < 16 ? lanes * sizeof(T) : 16))) name { T __VA_ARGS__; }; \
  __RHIP_BOTH name make_##name parameters { name v = {__VA_ARGS__}; return v; }
#define __RHIP_STRUCT_1(name, T) __RHIP_STRUCT(name##1, T, 1, (T x), x)
#define __RHIP_STRUCT_2(name, T) __RHIP_STRUCT(name##2, T, 2, (T x, T y), x, y)
#define __RHIP_STRUCT_3(name, T) __RHIP_STRUCT(name##3, T, 1, (T x, T y, T z), x, y, z)
#define __RHIP_STRUCT_4(name, T) __RHIP_STRUCT(name##4, T, 4, (T x, T y, T z, T w), x, y, z, w)

__RHIP_STRUCT_1(char, signed char);
__RHIP_STRUCT_2(char, signed char);
__RHIP_STRUCT_3(char, signed char);
__RHIP_STRUCT_4(char, signed char);

__RHIP_STRUCT_1(uchar, unsigned char);
__RHIP_STRUCT_2(uchar, unsigned char);
__RHIP_STRUCT_3(uchar, unsigned char);
__RHIP_STRUCT_4(uchar, unsigned char);

__RHIP_STRUCT_1(short, short);
__RHIP_STRUCT_2(short, short);
__RHIP_STRUCT_3(short, short);
__RHIP_STRUCT_4(short, short);

__RHIP_STRUCT_1(ushort, unsigned short);
__RHIP_STRUCT_2(ushort, unsigned short);
__RHIP_STRUCT_3(ushort, unsigned short);
__RHIP_STRUCT_4(ushort, unsigned short);

__RHIP_STRUCT_1(int, int);
__RHIP_STRUCT_2(int, int);
__RHIP_STRUCT_3(int, int);
__RHIP_STRUCT_4(int, int);

__RHIP_STRUCT_1(uint, unsigned);
__RHIP_STRUCT_2(uint, unsigned);
__RHIP_STRUCT_3(uint, unsigned);
__RHIP_STRUCT_4(uint, unsigned);

__RHIP_STRUCT_1(long, long);
__RHIP_STRUCT_2(long, long);
__RHIP_STRUCT_3(long, long);
__RHIP_STRUCT_4(long, long);

__RHIP_STRUCT_1(ulong, unsigned long);
__RHIP_STRUCT_2(ulong, unsigned long);
__RHIP_STRUCT_3(ulong, unsigned long);
__RHIP_STRUCT_4(ulong, unsigned long);

__RHIP_STRUCT_1(longlong, long long);
__RHIP_STRUCT_2(longlong, long long);
__RHIP_STRUCT_3(longlong, long long);
__RHIP_STRUCT_4(longlong, long long);

__RHIP_STRUCT_1(ulonglong, unsigned long long);
__RHIP_STRUCT_2(ulonglong, unsigned long long);
__RHIP_STRUCT_3(ulonglong, unsigned long long);
__RHIP_STRUCT_4(ulonglong, unsigned long long);

__RHIP_STRUCT_1(float, float);
__RHIP_STRUCT_2(float, float);
__RHIP_STRUCT_3(float, float);
__RHIP_STRUCT_4(float, float);

__RHIP_STRUCT_1(double, double);
__RHIP_STRUCT_2(double, double);
__RHIP_STRUCT_3(double, double);
__RHIP_STRUCT_4(double, double);
