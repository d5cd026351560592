// nvcc's __nv_atomic_ functions, which take an order and a scope.
#pragma once
#include <rhipcc/base.h>

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };

namespace __rhip {
// T without its qualifiers, and without a say in deduction.
template <class T> struct operand { typedef T type; };
template <class T> struct operand<const T> : operand<T> {};
template <class T> struct operand<volatile T> : operand<T> {};
template <class T> struct operand<const volatile T> : operand<T> {};

__RHIP_DEVICE int memory_scope(int scope) {
  return scope == __NV_THREAD_SCOPE_SYSTEM    ? __MEMORY_SCOPE_SYSTEM
         : scope == __NV_THREAD_SCOPE_DEVICE  ? __MEMORY_SCOPE_DEVICE
         : scope == __NV_THREAD_SCOPE_CLUSTER ? __MEMORY_SCOPE_CLUSTR
                                              : __MEMORY_SCOPE_WRKGRP;
}
}

#define __RHIP_OPERAND typename __rhip::operand<T>::type
#define __RHIP_ORDERING int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __RHIP_ORDERED order, __rhip::memory_scope(scope)

__RHIP_DEVICE void __nv_atomic_thread_fence(__RHIP_ORDERING) { __scoped_atomic_thread_fence(__RHIP_ORDERED); }

template <class T> __RHIP_DEVICE void __nv_atomic_load(T *address, __RHIP_OPERAND *result, __RHIP_ORDERING) {
  __scoped_atomic_load(address, result, __RHIP_ORDERED);
}
template <class T> __RHIP_DEVICE __RHIP_OPERAND __nv_atomic_load_n(T *address, __RHIP_ORDERING) {
  return __scoped_atomic_load_n(address, __RHIP_ORDERED);
}
template <class T> __RHIP_DEVICE void __nv_atomic_store(T *address, __RHIP_OPERAND *value, __RHIP_ORDERING) {
  __scoped_atomic_store(address, value, __RHIP_ORDERED);
}
template <class T> __RHIP_DEVICE void __nv_atomic_store_n(T *address, __RHIP_OPERAND value, __RHIP_ORDERING) {
  __scoped_atomic_store_n(address, value, __RHIP_ORDERED);
}
template <class T>
__RHIP_DEVICE void __nv_atomic_exchange(T *address, __RHIP_OPERAND *value, __RHIP_OPERAND *result, __RHIP_ORDERING) {
  __scoped_atomic_exchange(address, value, result, __RHIP_ORDERED);
}
template <class T> __RHIP_DEVICE __RHIP_OPERAND __nv_atomic_exchange_n(T *address, __RHIP_OPERAND value, __RHIP_ORDERING) {
  return __scoped_atomic_exchange_n(address, value, __RHIP_ORDERED);
}
// A weak comparison is a strong one on every GPU.
template <class T>
__RHIP_DEVICE bool __nv_atomic_compare_exchange(T *address, __RHIP_OPERAND *expected, __RHIP_OPERAND *value, bool, int success,
                                                __RHIP_ORDERING) {
  return __scoped_atomic_compare_exchange(address, expected, value, false, success, __RHIP_ORDERED);
}
template <class T>
__RHIP_DEVICE bool __nv_atomic_compare_exchange_n(T *address, __RHIP_OPERAND *expected, __RHIP_OPERAND value, bool, int success,
                                                  __RHIP_ORDERING) {
  return __scoped_atomic_compare_exchange_n(address, expected, value, false, success, __RHIP_ORDERED);
}

#define __RHIP_SCOPED_UPDATE(name)                                                                                       \
  template <class T> __RHIP_DEVICE __RHIP_OPERAND __nv_atomic_fetch_##name(T *address, __RHIP_OPERAND value, __RHIP_ORDERING) { \
    return __scoped_atomic_fetch_##name(address, value, __RHIP_ORDERED);                                                 \
  }                                                                                                                      \
  template <class T> __RHIP_DEVICE void __nv_atomic_##name(T *address, __RHIP_OPERAND value, __RHIP_ORDERING) {          \
    __scoped_atomic_fetch_##name(address, value, __RHIP_ORDERED);                                                        \
  }
__RHIP_SCOPED_UPDATE(add);
__RHIP_SCOPED_UPDATE(sub);
__RHIP_SCOPED_UPDATE(and);
__RHIP_SCOPED_UPDATE(or);
__RHIP_SCOPED_UPDATE(xor);
__RHIP_SCOPED_UPDATE(min);
__RHIP_SCOPED_UPDATE(max);
