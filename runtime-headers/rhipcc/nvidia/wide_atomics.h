// Exchanging any 16 aligned bytes, which needs sm_90.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_IF_WIDE(T) __RHIP_IF(sizeof(T) == 16 && alignof(T) >= 16 && __is_trivially_copyable(T), T)
#define __RHIP_WIDE(value) "q"(__builtin_bit_cast(unsigned __int128, value))
#define __RHIP_WIDE_ATOMIC(instruction, ...)                                          \
  unsigned __int128 old;                                                              \
  __asm__ volatile(instruction : "=q"(old) : "l"(address), __VA_ARGS__ : "memory");   \
  return __builtin_bit_cast(T, old)
#define __RHIP_WIDE_ATOMICS(ending, scope)                                                            \
  template <class T> __RHIP_DEVICE __RHIP_IF_WIDE(T) atomicExch##ending(T *address, T value) {        \
    __RHIP_WIDE_ATOMIC("atom." #scope ".exch.b128 %0, [%1], %2;", __RHIP_WIDE(value));                \
  }                                                                                                   \
  template <class T> __RHIP_DEVICE __RHIP_IF_WIDE(T) atomicCAS##ending(T *address, T expected, T value) { \
    __RHIP_WIDE_ATOMIC("atom." #scope ".cas.b128 %0, [%1], %2, %3;", __RHIP_WIDE(expected), __RHIP_WIDE(value)); \
  }
__RHIP_WIDE_ATOMICS(, gpu);
__RHIP_WIDE_ATOMICS(_block, cta);
__RHIP_WIDE_ATOMICS(_system, sys);
