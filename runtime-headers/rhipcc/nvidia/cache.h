// Loads and stores that say how the caches should treat them. A value moves as one to four words of its own alignment.
#pragma once
#include <rhipcc/base.h>

namespace __rhip {
typedef int two_words __attribute__((ext_vector_type(2)));
typedef int four_words __attribute__((ext_vector_type(4)));
template <class T> constexpr unsigned access_size = sizeof(T) == alignof(T) ? sizeof(T) : 0;
}

#define __RHIP_PUT(load) { auto loaded = load; __builtin_memcpy(bytes + at, &loaded, part); }
template <class T> __RHIP_DEVICE T __ldg(const T *address) {
  if constexpr (__is_same(T, float)) return __nvvm_ldg_f(address);
  else if constexpr (__is_same(T, double)) return __nvvm_ldg_d(address);
  else {
    constexpr unsigned part = alignof(T) < 16 ? alignof(T) : 16;
    alignas(T) char bytes[sizeof(T)];
    for (unsigned at = 0; at < sizeof(T); at += part) {
      const char *from = (const char *)address + at;
      if constexpr (part == 1) bytes[at] = __nvvm_ldg_c(from);
      else if constexpr (part == 2) __RHIP_PUT(__nvvm_ldg_s((const short *)from))
      else if constexpr (part == 4) __RHIP_PUT(__nvvm_ldg_i((const int *)from))
      else if constexpr (part == 8) __RHIP_PUT(__nvvm_ldg_i2((const __rhip::two_words *)from))
      else __RHIP_PUT(__nvvm_ldg_i4((const __rhip::four_words *)from))
    }
    return __builtin_bit_cast(T, bytes);
  }
}

#define __RHIP_CHECK_ACCESS \
  static_assert(__rhip::access_size<T> - 1 < 16, "the value must be aligned to its size, which is at most 16 bytes")
#define __RHIP_LOAD_WORD(form, type, Word, constraint, Bits)                                               \
  {                                                                                                        \
    Word word;                                                                                             \
    __asm__ volatile("ld.global." form type " %0, [%1];" : "=" constraint(word) : "l"(address) : "memory"); \
    return __builtin_bit_cast(T, (Bits)word);                                                              \
  }
#define __RHIP_CACHED_LOAD(name, form)                                                          \
  template <class T> __RHIP_DEVICE T name(const T *address) {                                   \
    __RHIP_CHECK_ACCESS;                                                                        \
    if constexpr (sizeof(T) == 1) __RHIP_LOAD_WORD(form, ".u8", short, "h", char)               \
    else if constexpr (sizeof(T) == 2) __RHIP_LOAD_WORD(form, ".b16", short, "h", short)        \
    else if constexpr (sizeof(T) == 4) __RHIP_LOAD_WORD(form, ".b32", int, "r", int)            \
    else if constexpr (sizeof(T) == 8) __RHIP_LOAD_WORD(form, ".b64", long, "l", long)          \
    else {                                                                                      \
      int x, y, z, w;                                                                           \
      __asm__ volatile("ld.global." form ".v4.b32 {%0, %1, %2, %3}, [%4];"                      \
                       : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(address) : "memory");         \
      return __builtin_bit_cast(T, (__rhip::four_words{x, y, z, w}));                           \
    }                                                                                           \
  }
#define __RHIP_STORE_WORD(form, type, constraint, word) \
  __asm__ volatile("st.global." form type " [%0], %1;" : : "l"(address), constraint(word) : "memory")
#define __RHIP_CACHED_STORE(name, form)                                                                       \
  template <class T> __RHIP_DEVICE void name(T *address, __RHIP_IF(true, T) value) {                          \
    __RHIP_CHECK_ACCESS;                                                                                      \
    if constexpr (sizeof(T) == 1) __RHIP_STORE_WORD(form, ".u8", "h", (short)__builtin_bit_cast(char, value)); \
    else if constexpr (sizeof(T) == 2) __RHIP_STORE_WORD(form, ".b16", "h", __builtin_bit_cast(short, value)); \
    else if constexpr (sizeof(T) == 4) __RHIP_STORE_WORD(form, ".b32", "r", __builtin_bit_cast(int, value));  \
    else if constexpr (sizeof(T) == 8) __RHIP_STORE_WORD(form, ".b64", "l", __builtin_bit_cast(long, value)); \
    else {                                                                                                    \
      __rhip::four_words v = __builtin_bit_cast(__rhip::four_words, value);                                   \
      __asm__ volatile("st.global." form ".v4.b32 [%0], {%1, %2, %3, %4};"                                    \
                       : : "l"(address), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");                  \
    }                                                                                                         \
  }
__RHIP_CACHED_LOAD(__ldca, "ca");
__RHIP_CACHED_LOAD(__ldcg, "cg");
__RHIP_CACHED_LOAD(__ldcs, "cs");
__RHIP_CACHED_LOAD(__ldlu, "lu");
__RHIP_CACHED_LOAD(__ldcv, "cv");
__RHIP_CACHED_STORE(__stwb, "wb");
__RHIP_CACHED_STORE(__stcg, "cg");
__RHIP_CACHED_STORE(__stcs, "cs");
__RHIP_CACHED_STORE(__stwt, "wt");
