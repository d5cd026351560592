// What csmith's programs expect of their runtime, for the host and the device alike.
// Each program is included in a namespace of its own, and its `main` leaves a checksum in `checksum`.
#pragma once

#ifdef __HIP__
#define DEVICE __attribute__((device))
#else
#define DEVICE
#endif

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

DEVICE uint64_t checksum;
DEVICE inline void mix(uint64_t value) {
  checksum = (checksum ^ value) * 0x9e3779b97f4a7c15;
  checksum ^= checksum >> 29;
}

#define platform_main_begin() checksum = 1
#define memcpy __builtin_memcpy
#define crc32_gentab()
#define transparent_crc(value, name, verbose) mix(value)
#define platform_main_end(sum, verbose)

// Arithmetic that is defined for all operands: it wraps, and gives the left operand for a bad divisor.
#define BINARY(name, T, U, value) DEVICE inline T name(T a, U b) { return value; }
#define SHIFTS(T, sign, U, count_sign)                                                          \
  BINARY(safe_lshift_func_##T##sign##count_sign, T, U, (uint64_t)a << (b & (8 * sizeof a - 1))) \
  BINARY(safe_rshift_func_##T##sign##count_sign, T, U, a >> (b & (8 * sizeof a - 1)))
#define ARITHMETIC(T, sign)                                                       \
  DEVICE inline T safe_unary_minus_func_##T##sign(T a) { return -(uint64_t)a; }   \
  BINARY(safe_add_func_##T##sign##sign, T, T, (uint64_t)a + b)                    \
  BINARY(safe_sub_func_##T##sign##sign, T, T, (uint64_t)a - b)                    \
  BINARY(safe_mul_func_##T##sign##sign, T, T, (uint64_t)a * b)                    \
  BINARY(safe_div_func_##T##sign##sign, T, T, b == 0 || b == (T)-1 ? a : a / b)   \
  BINARY(safe_mod_func_##T##sign##sign, T, T, b == 0 || b == (T)-1 ? a : a % b)   \
  SHIFTS(T, sign, int, _s)                                                        \
  SHIFTS(T, sign, unsigned, _u)

ARITHMETIC(int8_t, _s)
ARITHMETIC(int16_t, _s)
ARITHMETIC(int32_t, _s)
ARITHMETIC(int64_t, _s)
ARITHMETIC(uint8_t, _u)
ARITHMETIC(uint16_t, _u)
ARITHMETIC(uint32_t, _u)
ARITHMETIC(uint64_t, _u)

#ifndef __HIP__
extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);
extern "C" void exit(int);

// Some programs never end. Counting steps, and not time, skips the same ones on every machine.
inline bool step() {
  static int steps;
  if (++steps > 1000000) exit(2);
  return true;
}
#define for(...) for (__VA_ARGS__) if (step())
#define goto if (step()) goto
#endif

// All that a program declares at file level is static.
#define static static DEVICE
#define main DEVICE program
#define operator DEVICE operator
