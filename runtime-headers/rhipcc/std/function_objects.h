// std::plus and its kin.
#pragma once
#include <rhipcc/base.h>

#define __RHIP_BINARY_FUNCTOR(name, Result, op)                                          \
  template <class T = void> struct name {                                                \
    constexpr Result operator()(const T &a, const T &b) const { return a op b; }         \
  };                                                                                     \
  template <> struct name<void> {                                                        \
    template <class A, class B> constexpr auto operator()(A &&a, B &&b) const -> decltype(a op b) { return a op b; } \
  }
#define __RHIP_UNARY_FUNCTOR(name, Result, op)                                           \
  template <class T = void> struct name {                                                \
    constexpr Result operator()(const T &a) const { return op a; }                       \
  };                                                                                     \
  template <> struct name<void> {                                                        \
    template <class A> constexpr auto operator()(A &&a) const -> decltype(op a) { return op a; } \
  }

namespace std {
__RHIP_BINARY_FUNCTOR(plus, T, +);
__RHIP_BINARY_FUNCTOR(minus, T, -);
__RHIP_BINARY_FUNCTOR(multiplies, T, *);
__RHIP_BINARY_FUNCTOR(divides, T, /);
__RHIP_BINARY_FUNCTOR(modulus, T, %);
__RHIP_BINARY_FUNCTOR(bit_and, T, &);
__RHIP_BINARY_FUNCTOR(bit_or, T, |);
__RHIP_BINARY_FUNCTOR(bit_xor, T, ^);
__RHIP_BINARY_FUNCTOR(equal_to, bool, ==);
__RHIP_BINARY_FUNCTOR(not_equal_to, bool, !=);
__RHIP_BINARY_FUNCTOR(less, bool, <);
__RHIP_BINARY_FUNCTOR(greater, bool, >);
__RHIP_BINARY_FUNCTOR(less_equal, bool, <=);
__RHIP_BINARY_FUNCTOR(greater_equal, bool, >=);
__RHIP_BINARY_FUNCTOR(logical_and, bool, &&);
__RHIP_BINARY_FUNCTOR(logical_or, bool, ||);
__RHIP_UNARY_FUNCTOR(negate, T, -);
__RHIP_UNARY_FUNCTOR(bit_not, T, ~);
__RHIP_UNARY_FUNCTOR(logical_not, bool, !);
}
