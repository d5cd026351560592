// __half and __half2, with their operators.
#pragma once
#include <rhipcc/qualifiers.h>
#include <type_traits>

#if !defined(__HIP_NO_HALF_CONVERSIONS__) && !defined(__CUDA_NO_HALF_CONVERSIONS__)
#define __RHIP_HALF_CONVERSIONS
#endif
#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF_OPERATORS__)
#define __RHIP_HALF_OPERATORS
#endif
#if !defined(__HIP_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF2_OPERATORS__)
#define __RHIP_HALF2_OPERATORS
#endif

typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));

#ifndef __CUDA__
namespace std {
template <> struct is_floating_point<_Float16> : true_type {};
}
#endif

// Braces initialise the first member, which the languages choose differently.
struct __half_raw {
  union {
#ifdef __CUDA__
    unsigned short x;
    _Float16 data;
#else
    _Float16 data;
    unsigned short x;
#endif
  };
};
struct __half2_raw {
  union {
#ifdef __CUDA__
    struct { unsigned short x, y; };
#else
    struct { __half_raw x, y; };
#endif
    _Float16_2 data;
  };
};

#ifdef __NVPTX__
namespace __rhip {
// A quotient of halves is a tie, or further from one than a float's rounding error. So one Newton step stands in for
// the long exact division of floats. It turns a zero or an infinity into zero or NaN, and there the first guess is right.
__RHIP_BOTH _Float16 quotient(_Float16 a, _Float16 b) {
  float inverse = __nvvm_rcp_approx_ftz_f(b), guess = a * inverse;
  float better = __builtin_fmaf(__builtin_fmaf(-(float)b, guess, a), inverse, guess);
  return __builtin_fabsf(better) > 0 ? better : guess;
}
__RHIP_BOTH _Float16_2 quotient(_Float16_2 a, _Float16_2 b) { return _Float16_2{quotient(a.x, b.x), quotient(a.y, b.y)}; }
}
#define __RHIP_HALF_QUOTIENT(a, b) __rhip::quotient((decltype(b))(a), b)
#define __RHIP_HALF_DIVISION(Half)                                                                      \
  __RHIP_MEMBER Half &operator/=(const Half &b) { data = __rhip::quotient(data, b.data); return *this; } \
  friend __RHIP_MEMBER Half operator/(Half a, const Half &b) { return a /= b; }
#else
#define __RHIP_HALF_QUOTIENT(a, b) a / b
#define __RHIP_HALF_DIVISION(Half) __RHIP_HALF_BINARY(Half, /, /=)
#endif

#define __RHIP_IF_SCALAR(T) \
  __RHIP_IF(__rhip::kind<T>::number || __is_same(T, _Float16) || __is_same(T, long double), int) = 0
#define __RHIP_HALF_BINARY(Half, op, assign)                                                         \
  __RHIP_MEMBER Half &operator assign(const Half &b) { data assign b.data; return *this; }           \
  friend __RHIP_MEMBER Half operator op(const Half &a, const Half &b) { Half r; r.data = a.data op b.data; return r; }
#define __RHIP_HALF_STEP(Half, op, assign)                                          \
  __RHIP_MEMBER Half &operator op() { data assign (_Float16)1; return *this; }      \
  __RHIP_MEMBER Half operator op(int) { Half before = *this; data assign (_Float16)1; return before; }
#define __RHIP_HALF_ARITHMETIC(Half)                       \
  __RHIP_HALF_BINARY(Half, +, +=)                          \
  __RHIP_HALF_BINARY(Half, -, -=)                          \
  __RHIP_HALF_BINARY(Half, *, *=)                          \
  __RHIP_HALF_DIVISION(Half)                               \
  __RHIP_HALF_STEP(Half, ++, +=)                           \
  __RHIP_HALF_STEP(Half, --, -=)                           \
  __RHIP_MEMBER Half operator+() const { return *this; }   \
  __RHIP_MEMBER Half operator-() const { Half r; r.data = -data; return r; }

#ifdef __CUDA__
struct __nv_bfloat16;
#endif

struct __half {
  union {
    _Float16 data;
    unsigned short __x;
  };

  __half() = default;
#ifdef __CUDA__
  __RHIP_MEMBER constexpr __half(const __half_raw &raw) : __x(raw.x) {}
#else
  __RHIP_MEMBER constexpr __half(const __half_raw &raw) : data(raw.data) {}
#endif
  __RHIP_MEMBER operator __half_raw() const { __half_raw raw; raw.data = data; return raw; }
  __RHIP_MEMBER operator __half_raw() const volatile { __half_raw raw; raw.data = data; return raw; }
  __RHIP_MEMBER __half &operator=(const __half_raw &raw) { data = raw.data; return *this; }
  __RHIP_MEMBER volatile __half &operator=(const __half_raw &raw) volatile { data = raw.data; return *this; }
#ifdef __RHIP_HALF_CONVERSIONS
  // Not a template, so that it also takes a class that converts to a number.
  __RHIP_MEMBER constexpr __half(_Float16 value) : data(value) {}
  template <class T, __RHIP_IF_SCALAR(T)> __RHIP_MEMBER constexpr __half(T value) : data((_Float16)value) {}
  template <class T, __RHIP_IF_SCALAR(T)> __RHIP_MEMBER operator T() const { return data; }
  template <class T, __RHIP_IF_SCALAR(T)> __RHIP_MEMBER __half &operator=(T value) {
    data = (_Float16)value;
    return *this;
  }
#ifdef __CUDA__
  template <class T, __RHIP_IF(__is_same(T, __nv_bfloat16), int) = 0>
  __RHIP_MEMBER explicit __half(T value) : data((float)value) {}
#endif
#endif
#ifdef __RHIP_HALF_OPERATORS
  __RHIP_HALF_ARITHMETIC(__half)
  friend __RHIP_MEMBER bool operator==(const __half &a, const __half &b) { return a.data == b.data; }
  friend __RHIP_MEMBER bool operator!=(const __half &a, const __half &b) { return a.data != b.data; }
  friend __RHIP_MEMBER bool operator<(const __half &a, const __half &b) { return a.data < b.data; }
  friend __RHIP_MEMBER bool operator>(const __half &a, const __half &b) { return a.data > b.data; }
  friend __RHIP_MEMBER bool operator<=(const __half &a, const __half &b) { return a.data <= b.data; }
  friend __RHIP_MEMBER bool operator>=(const __half &a, const __half &b) { return a.data >= b.data; }
#endif
};

struct __half2 {
  union {
    struct { __half x, y; };
    _Float16_2 data;
  };

  __half2() = default;
  __RHIP_MEMBER __half2(const __half2_raw &raw) : data(raw.data) {}
  __RHIP_MEMBER __half2(_Float16_2 lanes) : data(lanes) {}
  __RHIP_MEMBER __half2(const __half &low, const __half &high) : data{low.data, high.data} {}
  __RHIP_MEMBER operator _Float16_2() const { return data; }
  __RHIP_MEMBER operator __half2_raw() const { __half2_raw raw; raw.data = data; return raw; }
  __RHIP_MEMBER __half2 &operator=(const __half2_raw &raw) { data = raw.data; return *this; }
#ifdef __RHIP_HALF2_OPERATORS
  __RHIP_HALF_ARITHMETIC(__half2)
  friend __RHIP_MEMBER bool operator==(const __half2 &a, const __half2 &b) { return a.data.x == b.data.x && a.data.y == b.data.y; }
  friend __RHIP_MEMBER bool operator<(const __half2 &a, const __half2 &b) { return a.data.x < b.data.x && a.data.y < b.data.y; }
  friend __RHIP_MEMBER bool operator>(const __half2 &a, const __half2 &b) { return a.data.x > b.data.x && a.data.y > b.data.y; }
  friend __RHIP_MEMBER bool operator<=(const __half2 &a, const __half2 &b) { return a.data.x <= b.data.x && a.data.y <= b.data.y; }
  friend __RHIP_MEMBER bool operator>=(const __half2 &a, const __half2 &b) { return a.data.x >= b.data.x && a.data.y >= b.data.y; }
#ifdef __CUDA__
  friend __RHIP_MEMBER bool operator!=(const __half2 &a, const __half2 &b) { return a.data.x != b.data.x && a.data.y != b.data.y; }
#else
  friend __RHIP_MEMBER bool operator!=(const __half2 &a, const __half2 &b) { return !(a == b); }
#endif
#endif
};

#if !defined(HIP_NO_HALF) && !defined(CUDA_NO_HALF)
typedef __half half;
typedef __half2 half2;
#endif
