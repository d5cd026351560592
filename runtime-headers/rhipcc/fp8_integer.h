// Converting the value of an 8-bit float to an integer.
#pragma once
#include <limits>
#include <rhipcc/base.h>

namespace __rhip {
// Clamps to the range of T; a NaN becomes zero.
template <class T> __RHIP_ROUTINE T fp8_integer(float value) {
  typedef std::numeric_limits<T> limits;
  return value != value ? 0 : value <= (float)limits::min() ? limits::min()
       : value >= (float)limits::max() ? limits::max() : (T)value;
}
}
