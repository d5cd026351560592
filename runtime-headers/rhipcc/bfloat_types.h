// bfloat16 and pairs of it, with their operators. Arithmetic is done in float and rounded back.
#pragma once
#include <rhipcc/bfloat_bits.h>
#include <vector_types.h>

#ifdef __CUDA__
#define __RHIP_BF16 __nv_bfloat16
#define __RHIP_BF16_PAIR __nv_bfloat162
#define __RHIP_BF16_RAW __nv_bfloat16_raw
#define __RHIP_BF16_PAIR_RAW __nv_bfloat162_raw
struct __half;
#else
#define __RHIP_BF16 __hip_bfloat16
#define __RHIP_BF16_PAIR __hip_bfloat162
#define __RHIP_BF16_RAW __hip_bfloat16_raw
#define __RHIP_BF16_PAIR_RAW __hip_bfloat162_raw
#endif

typedef struct __attribute__((aligned(2))) { unsigned short x; } __RHIP_BF16_RAW;
typedef struct __attribute__((aligned(4))) { unsigned short x, y; } __RHIP_BF16_PAIR_RAW;

#define __RHIP_FLOAT(a) __RHIP_BFLOAT_VALUE((a).__x)

// NVIDIA GPUs have instructions for pairs.
#ifdef __NVPTX__
namespace __rhip {
typedef __bf16 bfloat_lanes __attribute__((ext_vector_type(2)));
}
#define __RHIP_BF16_LANES(a) __builtin_bit_cast(__rhip::bfloat_lanes, (__RHIP_BF16_PAIR_RAW)a)
#define __RHIP_BF16_LANEWISE(a, op, b) __builtin_bit_cast(__RHIP_BF16_PAIR_RAW, __RHIP_BF16_LANES(a) op __RHIP_BF16_LANES(b))
#else
#define __RHIP_BF16_LANEWISE(a, op, b) {a.x op b.x, a.y op b.y}
#endif

// A program that turns the operators off may define its own, to which templates give way.
#if defined(__CUDA_NO_BFLOAT16_OPERATORS__) || defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#define __RHIP_BF16_FRIEND __RHIP_EXTRA friend __RHIP_MEMBER
#else
#define __RHIP_BF16_FRIEND friend __RHIP_MEMBER
#endif

#define __RHIP_BF16_ASSIGN(Type, op, assign) \
  __RHIP_BF16_FRIEND Type &operator assign(Type &a, const Type &b) { return a = a op b; }
#define __RHIP_BF16_STEP(Type, op, assign, ...)                                                   \
  __RHIP_BF16_FRIEND Type &operator op(Type &a) { return a assign Type(__VA_ARGS__); }          \
  __RHIP_BF16_FRIEND Type operator op(Type &a, int) { Type before = a; op a; return before; }
// The operators that follow from the four binary ones; the further arguments construct a one.
#define __RHIP_BF16_DERIVED_OPERATORS(Type, ...)  \
  __RHIP_BF16_ASSIGN(Type, +, +=)                 \
  __RHIP_BF16_ASSIGN(Type, -, -=)                 \
  __RHIP_BF16_ASSIGN(Type, *, *=)                 \
  __RHIP_BF16_ASSIGN(Type, /, /=)                 \
  __RHIP_BF16_STEP(Type, ++, +=, __VA_ARGS__)     \
  __RHIP_BF16_STEP(Type, --, -=, __VA_ARGS__)     \
  __RHIP_BF16_FRIEND Type operator+(const Type &a) { return a; }

struct __attribute__((aligned(2))) __RHIP_BF16 {
  unsigned short __x;

  __RHIP_BF16() = default;
  __RHIP_MEMBER constexpr __RHIP_BF16(const __RHIP_BF16_RAW &raw) : __x(raw.x) {}
  __RHIP_MEMBER __RHIP_BF16(float value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __RHIP_BF16(short value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __RHIP_BF16(unsigned short value) : __x(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER __RHIP_BF16(double value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}
  __RHIP_MEMBER __RHIP_BF16(int value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}
  __RHIP_MEMBER __RHIP_BF16(unsigned value) : __x(__rhip::bfloat_bits(__rhip::round_to_odd(value))) {}

#ifdef __CUDA__
  template <class T, __RHIP_IF(__rhip::kind<T>::integer && sizeof(T) == 8, int) = 0>
  __RHIP_MEMBER __RHIP_BF16(T value) : __RHIP_BF16(__rhip::exact_or_odd(value)) {}
  template <class T, __RHIP_IF(__rhip::kind<T>::integer && sizeof(T) == 8, int) = 0>
  __RHIP_MEMBER __RHIP_BF16 &operator=(T value) { return *this = __RHIP_BF16(value); }
  template <class T, __RHIP_IF(__is_same(T, __half), int) = 0>
  __RHIP_MEMBER explicit __RHIP_BF16(T value) : __RHIP_BF16((float)value.data) {}
#endif

  __RHIP_MEMBER __RHIP_BF16 &operator=(const __RHIP_BF16_RAW &raw) { __x = raw.x; return *this; }
  __RHIP_MEMBER volatile __RHIP_BF16 &operator=(const __RHIP_BF16_RAW &raw) volatile { __x = raw.x; return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(float value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(double value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(int value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(unsigned value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(short value) { __x = __rhip::bfloat_bits(value); return *this; }
  __RHIP_MEMBER __RHIP_BF16 &operator=(unsigned short value) { __x = __rhip::bfloat_bits(value); return *this; }

  __RHIP_MEMBER operator __RHIP_BF16_RAW() const { return {__x}; }
  __RHIP_MEMBER operator __RHIP_BF16_RAW() const volatile { return {__x}; }
  __RHIP_MEMBER operator float() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator double() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator bool() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator signed char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned char() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator short() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned short() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator int() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator long long() const { return __RHIP_BFLOAT_VALUE(__x); }
  __RHIP_MEMBER operator unsigned long long() const { return __RHIP_BFLOAT_VALUE(__x); }

  __RHIP_BF16_FRIEND __RHIP_BF16 operator+(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) + __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND __RHIP_BF16 operator-(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) - __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND __RHIP_BF16 operator*(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) * __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND __RHIP_BF16 operator/(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) / __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator==(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) == __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator!=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) != __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator<(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) < __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator>(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) > __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator<=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) <= __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND bool operator>=(const __RHIP_BF16 &a, const __RHIP_BF16 &b) { return __RHIP_FLOAT(a) >= __RHIP_FLOAT(b); }
  __RHIP_BF16_FRIEND __RHIP_BF16 operator-(const __RHIP_BF16 &a) { return __RHIP_BF16_RAW{(unsigned short)(a.__x ^ 0x8000)}; }
  __RHIP_BF16_DERIVED_OPERATORS(__RHIP_BF16, 1.0f)
};

struct __attribute__((aligned(4))) __RHIP_BF16_PAIR {
  __RHIP_BF16 x, y;

  __RHIP_BF16_PAIR() = default;
  __RHIP_MEMBER __RHIP_BF16_PAIR(const __RHIP_BF16 &low, const __RHIP_BF16 &high) : x(low), y(high) {}
  __RHIP_MEMBER __RHIP_BF16_PAIR(const __RHIP_BF16_PAIR_RAW &raw) : x(__RHIP_BF16_RAW{raw.x}), y(__RHIP_BF16_RAW{raw.y}) {}
#ifndef __CUDA__
  // Not trivial in HIP either, which decides how the type is passed.
  __RHIP_MEMBER __RHIP_BF16_PAIR(const __RHIP_BF16_PAIR &other) { *this = other; }
  __RHIP_MEMBER __RHIP_BF16_PAIR &operator=(const __RHIP_BF16_PAIR &other) {
    unsigned short low = other.x.__x, high = other.y.__x;
    x.__x = low;
    y.__x = high;
    return *this;
  }
  __RHIP_MEMBER operator float2() const { return make_float2(__RHIP_FLOAT(x), __RHIP_FLOAT(y)); }
#endif
  __RHIP_MEMBER operator __RHIP_BF16_PAIR_RAW() const { return {x.__x, y.__x}; }

  __RHIP_BF16_FRIEND __RHIP_BF16_PAIR operator+(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return __RHIP_BF16_LANEWISE(a, +, b); }
  __RHIP_BF16_FRIEND __RHIP_BF16_PAIR operator-(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return __RHIP_BF16_LANEWISE(a, -, b); }
  __RHIP_BF16_FRIEND __RHIP_BF16_PAIR operator*(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return __RHIP_BF16_LANEWISE(a, *, b); }
  __RHIP_BF16_FRIEND __RHIP_BF16_PAIR operator/(__RHIP_BF16_PAIR a, __RHIP_BF16_PAIR b) { return {a.x / b.x, a.y / b.y}; }
  __RHIP_BF16_FRIEND bool operator==(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x == b.x) & (a.y == b.y); }
  __RHIP_BF16_FRIEND bool operator<(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x < b.x) & (a.y < b.y); }
  __RHIP_BF16_FRIEND bool operator>(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x > b.x) & (a.y > b.y); }
  __RHIP_BF16_FRIEND bool operator<=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x <= b.x) & (a.y <= b.y); }
  __RHIP_BF16_FRIEND bool operator>=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x >= b.x) & (a.y >= b.y); }
#ifdef __CUDA__
  __RHIP_BF16_FRIEND bool operator!=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return (a.x != b.x) & (a.y != b.y); }
#else
  __RHIP_BF16_FRIEND bool operator!=(const __RHIP_BF16_PAIR &a, const __RHIP_BF16_PAIR &b) { return !(a == b); }
#endif
  __RHIP_BF16_FRIEND __RHIP_BF16_PAIR operator-(const __RHIP_BF16_PAIR &a) { return {-a.x, -a.y}; }
  __RHIP_BF16_DERIVED_OPERATORS(__RHIP_BF16_PAIR, 1.0f, 1.0f)
};
