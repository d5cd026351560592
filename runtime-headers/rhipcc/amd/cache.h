// Loads and stores that say how the caches should treat them.
#pragma once
#include <rhipcc/base.h>

template <class T> __RHIP_DEVICE T __ldg(const T *address) { return *address; }
template <class T> __RHIP_DEVICE T __ldca(const T *address) { return *address; }
template <class T> __RHIP_DEVICE T __ldcs(const T *address) { return *address; }

#ifdef __CUDA__
// Programs skip the nearest cache to see other blocks' writes, which a volatile load does too.
template <class T> __RHIP_DEVICE T __ldcv(const T *address) {
  if constexpr (alignof(T) >= 4) {
    int words[sizeof(T) / 4];
    for (unsigned i = 0; i < sizeof(T) / 4; ++i) words[i] = ((const volatile int *)address)[i];
    return __builtin_bit_cast(T, words);
  } else if constexpr (sizeof(T) == 2) return __builtin_bit_cast(T, (short)*(const volatile short *)address);
  else return __builtin_bit_cast(T, (char)*(const volatile char *)address);
}
template <class T> __RHIP_DEVICE T __ldcg(const T *address) { return __ldcv(address); }
template <class T> __RHIP_DEVICE T __ldlu(const T *address) { return *address; }
template <class T> __RHIP_DEVICE void __stwb(T *address, __RHIP_IF(true, T) value) { *address = value; }
template <class T> __RHIP_DEVICE void __stcg(T *address, __RHIP_IF(true, T) value) { *address = value; }
template <class T> __RHIP_DEVICE void __stcs(T *address, __RHIP_IF(true, T) value) { *address = value; }
template <class T> __RHIP_DEVICE void __stwt(T *address, __RHIP_IF(true, T) value) { *address = value; }
#else
template <class T> __RHIP_DEVICE T __ldcg(const T *address) { return *address; }
#endif
