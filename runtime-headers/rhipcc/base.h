// Execution-space keywords, and the shorthands that the other built-in headers are written in.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

// Free functions that vanish into their caller.
#define __RHIP_DEVICE static inline __attribute__((device, always_inline))
#define __RHIP_BOTH static inline __attribute__((host, device, always_inline))
// Members, and free functions with external linkage, that vanish into their caller.
#define __RHIP_DEVICE_MEMBER inline __attribute__((device, always_inline))
#define __RHIP_MEMBER inline __attribute__((host, device, always_inline))
// Functions with control flow: the optimiser simplifies them before it inlines them.
#define __RHIP_DEVICE_ROUTINE static inline __attribute__((device))
#define __RHIP_ROUTINE static inline __attribute__((host, device))
// A function that HIP 6.2 lacks. As a template it gives way to a program's own definition.
#define __RHIP_EXTRA template <class = void>
#define __RHIP_EXTERN extern "C" __attribute__((device))
#define __RHIP_EXTERN_CONST extern "C" __attribute__((device, const))
// A host class whose real layout is not modelled.
#define __RHIP_OPAQUE __attribute__((annotate("opaque")))

namespace __rhip {
template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };

// Classifies a type that has no qualifiers.
template <class T> struct kind {
  static constexpr bool integer =
      __is_same(T, int) || __is_same(T, unsigned) || __is_same(T, long) ||
      __is_same(T, unsigned long) || __is_same(T, long long) || __is_same(T, unsigned long long) ||
      __is_same(T, short) || __is_same(T, unsigned short) || __is_same(T, char) ||
      __is_same(T, signed char) || __is_same(T, unsigned char) || __is_same(T, bool) ||
      __is_same(T, wchar_t) || __is_same(T, char16_t) || __is_same(T, char32_t);
  static constexpr bool real = __is_same(T, float) || __is_same(T, double);
  static constexpr bool number = integer || real;
};
}

#define __RHIP_IF(condition, ...) typename __rhip::enable_if<(condition), __VA_ARGS__>::type
#define __RHIP_IF_INTEGER(T, Result) __RHIP_IF(__rhip::kind<T>::integer, Result)
#define __RHIP_IF_NUMBERS(T, U, Result) \
  __RHIP_IF(__rhip::kind<T>::number && __rhip::kind<U>::number, Result)

// The vendor layer starts here.
#ifdef __NVPTX__
#include <rhipcc/nvidia/target.h>
#else
#include <rhipcc/amd/target.h>
#endif
