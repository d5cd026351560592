// Host only: enough to know the types of expressions.
#pragma once
#include <type_traits>

#define __RHIP_SMART_POINTER(name)                \
public:                                           \
  typedef remove_extent_t<T> element_type;        \
  template <class... Args> name(Args &&...);      \
  template <class... Args> void reset(Args &&...); \
  element_type *get() const;                      \
  element_type *operator->() const;               \
  add_lvalue_reference_t<element_type> operator*() const;            \
  add_lvalue_reference_t<element_type> operator[](ptrdiff_t) const;  \
  explicit operator bool() const

namespace std {
template <class T> struct default_delete;
template <class T, class Deleter = default_delete<T>> class __RHIP_OPAQUE unique_ptr {
  __RHIP_SMART_POINTER(unique_ptr);
  element_type *release();
};
template <class T, class... Args> unique_ptr<T> make_unique(Args &&...);
}
