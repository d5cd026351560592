// What libcu++'s atomic objects and references can do, at any scope.
#pragma once
#include <cstddef>
#include <rhipcc/base.h>
#include <rhipcc/std/cuda_std.h>
#include <type_traits>

namespace cuda {
namespace std {
inline namespace __4 {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst,
};
}
}
}

namespace cuda {
using std::thread_scope;
using std::thread_scope_block;
using std::thread_scope_device;
using std::thread_scope_system;
using std::thread_scope_thread;
using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;
}

#define __RHIP_ORDER cuda::memory_order order = cuda::memory_order_seq_cst

namespace __rhip {
constexpr int memory_scope_of(cuda::thread_scope scope) {
  return scope == cuda::thread_scope_system   ? __MEMORY_SCOPE_SYSTEM
         : scope == cuda::thread_scope_device ? __MEMORY_SCOPE_DEVICE
                                              : __MEMORY_SCOPE_WRKGRP;
}

// What a thread does between two looks at a value that it waits for.
__RHIP_DEVICE void pause() {
#ifdef __NVPTX__
  __nvvm_nanosleep(32);
#else
  __builtin_amdgcn_s_sleep(1);
#endif
}

template <unsigned long Bytes>
using word_of = std::conditional_t<Bytes == 1, unsigned char,
                                   std::conditional_t<Bytes == 2, unsigned short, std::conditional_t<Bytes == 4, unsigned, unsigned long>>>;

// A value in a word that may be wider: an integer is extended, and anything else padded with zeros.
template <class Word, class T> __RHIP_BOTH constexpr Word to_word(T value) {
  if constexpr (kind<T>::integer) return value;
  else return __builtin_bit_cast(word_of<sizeof(T)>, value);
}

// Self has __address(), of a Word. The members are const here because those of a reference are.
template <class Self, class T, class Word, cuda::thread_scope Scope> class atomic_operations {
  static_assert(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8, "an atomic object must have 1, 2, 4 or 8 bytes");
  typedef std::conditional_t<std::is_pointer<T>::value, std::ptrdiff_t, T> Step;
  static constexpr int scope = memory_scope_of(Scope);
  static constexpr bool is_padded = sizeof(Word) > sizeof(T), is_native = kind<T>::number && !is_padded;

  __RHIP_DEVICE_MEMBER T *__object() const volatile { return (T *)((const Self *)this)->__address(); }
  __RHIP_DEVICE_MEMBER Word *__word() const volatile { return (Word *)__object(); }
  static __RHIP_DEVICE_MEMBER Word __bits(T value) { return to_word<Word>(value); }
  static __RHIP_DEVICE_MEMBER T __value(Word bits) { return __builtin_bit_cast(T, (word_of<sizeof(T)>)bits); }
  template <class Function> __RHIP_DEVICE_MEMBER T __replace(Function next, cuda::memory_order order) const volatile {
    T seen = load(cuda::memory_order_relaxed);
    while (!compare_exchange_strong(seen, next(seen), order, cuda::memory_order_relaxed)) {}
    return seen;
  }

public:
  typedef T value_type;
  typedef Step difference_type;
  static constexpr bool is_always_lock_free = true;
  __RHIP_MEMBER bool is_lock_free() const volatile { return true; }

  __RHIP_DEVICE_MEMBER T load(__RHIP_ORDER) const volatile { return __value(__scoped_atomic_load_n(__word(), order, scope)); }
  __RHIP_DEVICE_MEMBER operator T() const volatile { return load(); }
  __RHIP_DEVICE_MEMBER void store(T value, __RHIP_ORDER) const volatile { __scoped_atomic_store_n(__word(), __bits(value), order, scope); }
  __RHIP_DEVICE_MEMBER T exchange(T value, __RHIP_ORDER) const volatile {
    return __value(__scoped_atomic_exchange_n(__word(), __bits(value), order, scope));
  }
  __RHIP_DEVICE_MEMBER bool compare_exchange_strong(T &expected, T value, cuda::memory_order success, cuda::memory_order failure) const volatile {
    Word seen = __bits(expected);
    // The host's arithmetic may have carried into the padding.
    do
      if (__scoped_atomic_compare_exchange_n(__word(), &seen, __bits(value), false, success, failure, scope)) return true;
    while (is_padded && __bits(__value(seen)) == __bits(expected));
    expected = __value(seen);
    return false;
  }
  __RHIP_DEVICE_MEMBER bool compare_exchange_strong(T &expected, T value, __RHIP_ORDER) const volatile {
    return compare_exchange_strong(expected, value, order,
                                   order == cuda::memory_order_release   ? cuda::memory_order_relaxed
                                   : order == cuda::memory_order_acq_rel ? cuda::memory_order_acquire : order);
  }
  template <class... Orders> __RHIP_DEVICE_MEMBER bool compare_exchange_weak(T &expected, T value, Orders... orders) const volatile {
    return compare_exchange_strong(expected, value, orders...);
  }

  __RHIP_DEVICE_MEMBER void wait(T old, __RHIP_ORDER) const volatile {
    while (__bits(load(order)) == __bits(old)) pause();
  }
  // Those who wait keep looking.
  __RHIP_DEVICE_MEMBER void notify_one() const volatile {}
  __RHIP_DEVICE_MEMBER void notify_all() const volatile {}

  __RHIP_DEVICE_MEMBER T fetch_add(Step step, __RHIP_ORDER) const volatile {
    if constexpr (is_native) return __scoped_atomic_fetch_add(__object(), step, order, scope);
    else if constexpr (std::is_pointer<T>::value) return __value(__scoped_atomic_fetch_add(__word(), step * sizeof *T(), order, scope));
    else return __replace([&](T seen) { return T(seen + step); }, order);
  }
  __RHIP_DEVICE_MEMBER T fetch_sub(Step step, __RHIP_ORDER) const volatile {
    if constexpr (is_native && kind<T>::integer) return __scoped_atomic_fetch_sub(__object(), step, order, scope);
    else return fetch_add(-step, order);
  }
  __RHIP_DEVICE_MEMBER T fetch_and(T mask, __RHIP_ORDER) const volatile { return __value(__scoped_atomic_fetch_and(__word(), __bits(mask), order, scope)); }
  __RHIP_DEVICE_MEMBER T fetch_or(T mask, __RHIP_ORDER) const volatile { return __value(__scoped_atomic_fetch_or(__word(), __bits(mask), order, scope)); }
  __RHIP_DEVICE_MEMBER T fetch_xor(T mask, __RHIP_ORDER) const volatile { return __value(__scoped_atomic_fetch_xor(__word(), __bits(mask), order, scope)); }
  __RHIP_DEVICE_MEMBER T fetch_min(T value, __RHIP_ORDER) const volatile {
    if constexpr (is_native) return __scoped_atomic_fetch_min(__object(), value, order, scope);
    else return __replace([&](T seen) { return value < seen ? value : seen; }, order);
  }
  __RHIP_DEVICE_MEMBER T fetch_max(T value, __RHIP_ORDER) const volatile {
    if constexpr (is_native) return __scoped_atomic_fetch_max(__object(), value, order, scope);
    else return __replace([&](T seen) { return seen < value ? value : seen; }, order);
  }

  __RHIP_DEVICE_MEMBER T operator+=(Step step) const volatile { return fetch_add(step) + step; }
  __RHIP_DEVICE_MEMBER T operator-=(Step step) const volatile { return fetch_sub(step) - step; }
  __RHIP_DEVICE_MEMBER T operator&=(T mask) const volatile { return fetch_and(mask) & mask; }
  __RHIP_DEVICE_MEMBER T operator|=(T mask) const volatile { return fetch_or(mask) | mask; }
  __RHIP_DEVICE_MEMBER T operator^=(T mask) const volatile { return fetch_xor(mask) ^ mask; }
  __RHIP_DEVICE_MEMBER T operator++() const volatile { return *this += 1; }
  __RHIP_DEVICE_MEMBER T operator--() const volatile { return *this -= 1; }
  __RHIP_DEVICE_MEMBER T operator++(int) const volatile { return fetch_add(1); }
  __RHIP_DEVICE_MEMBER T operator--(int) const volatile { return fetch_sub(1); }
};

// As in libcu++, an object has at least four bytes.
template <class T, cuda::thread_scope Scope>
struct atomic_object : atomic_operations<atomic_object<T, Scope>, T, word_of<(sizeof(T) < 4 ? 4 : sizeof(T))>, Scope> {
  typedef std::conditional_t<(sizeof(T) < 4), unsigned, T> Stored;
  static __RHIP_MEMBER constexpr Stored __store(T value) {
    if constexpr (sizeof(T) < 4) return to_word<unsigned>(value);
    else return value;
  }
  alignas(sizeof(Stored)) Stored __stored;
  atomic_object() = default;
  __RHIP_MEMBER constexpr atomic_object(T value) : __stored(__store(value)) {}
  atomic_object(const atomic_object &) = delete;
  atomic_object &operator=(const atomic_object &) = delete;
  __RHIP_MEMBER const void *__address() const { return &__stored; }
};

template <class T, cuda::thread_scope Scope>
struct atomic_reference : atomic_operations<atomic_reference<T, Scope>, std::remove_cv_t<T>, word_of<sizeof(T)>, Scope> {
  static constexpr std::size_t required_alignment = sizeof(T);
  T *__target;
  __RHIP_MEMBER constexpr explicit atomic_reference(T &target) : __target(&target) {}
  __RHIP_MEMBER const volatile void *__address() const { return __target; }
};
}

// The classes that programs name, which libcu++ has once with a scope and once without.
#define __RHIP_ATOMIC(Scope)                                                                  \
  struct atomic : __rhip::atomic_object<T, Scope> {                                           \
    atomic() = default;                                                                       \
    __RHIP_MEMBER constexpr atomic(T value) : __rhip::atomic_object<T, Scope>(value) {}       \
    __RHIP_DEVICE_MEMBER T operator=(T value) volatile { return this->store(value), value; }  \
    __RHIP_DEVICE_MEMBER T operator=(T value) { return this->store(value), value; }           \
  }
#define __RHIP_ATOMIC_REF(Scope)                                                                        \
  struct atomic_ref : __rhip::atomic_reference<T, Scope> {                                              \
    __RHIP_MEMBER constexpr explicit atomic_ref(T &target) : __rhip::atomic_reference<T, Scope>(target) {} \
    atomic_ref(const atomic_ref &) = default;                                                           \
    atomic_ref &operator=(const atomic_ref &) = delete;                                                 \
    __RHIP_DEVICE_MEMBER T operator=(T value) const { return this->store(value), value; }               \
  }
