// hip_bfloat16, the older bfloat16 type, whose constructors are explicit.
#pragma once
#include <hip/hip_runtime.h>
#include <rhipcc/bfloat_bits.h>

#define __RHIP_BFLOAT16_BINARY(op, assign)                                                                    \
  friend __RHIP_MEMBER hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) { return hip_bfloat16(float(a) op float(b)); } \
  friend __RHIP_MEMBER hip_bfloat16 &operator assign(hip_bfloat16 &a, hip_bfloat16 b) { return a = a op b; }
#define __RHIP_BFLOAT16_STEP(op, assign)                                                               \
  friend __RHIP_MEMBER hip_bfloat16 &operator op(hip_bfloat16 &a) { return a assign hip_bfloat16(1.0f); } \
  friend __RHIP_MEMBER hip_bfloat16 operator op(hip_bfloat16 &a, int) { hip_bfloat16 before = a; op a; return before; }

struct hip_bfloat16 {
  unsigned short data;
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __RHIP_MEMBER explicit hip_bfloat16(float value) : data(__rhip::bfloat_bits(value)) {}
  __RHIP_MEMBER explicit hip_bfloat16(float value, truncate_t) {
    unsigned bits = __builtin_bit_cast(unsigned, value);
    data = bits >> 16 | ((bits & 0x7f800000) == 0x7f800000 && (bits & 0xffff));
  }
  static __RHIP_MEMBER hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static __RHIP_MEMBER hip_bfloat16 round_to_bfloat16(float value, truncate_t) { return hip_bfloat16(value, truncate); }
  __RHIP_MEMBER operator float() const { return __RHIP_BFLOAT_VALUE(data); }
  __RHIP_MEMBER hip_bfloat16 &operator=(const float &value) { data = __rhip::bfloat_bits(value); return *this; }

  __RHIP_BFLOAT16_BINARY(+, +=)
  __RHIP_BFLOAT16_BINARY(-, -=)
  __RHIP_BFLOAT16_BINARY(*, *=)
  __RHIP_BFLOAT16_BINARY(/, /=)
  __RHIP_BFLOAT16_STEP(++, +=)
  __RHIP_BFLOAT16_STEP(--, -=)
  friend __RHIP_MEMBER hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
  friend __RHIP_MEMBER hip_bfloat16 operator-(hip_bfloat16 a) { a.data ^= 0x8000; return a; }
  friend __RHIP_MEMBER bool operator==(hip_bfloat16 a, hip_bfloat16 b) { return float(a) == float(b); }
  friend __RHIP_MEMBER bool operator!=(hip_bfloat16 a, hip_bfloat16 b) { return float(a) != float(b); }
  friend __RHIP_MEMBER bool operator<(hip_bfloat16 a, hip_bfloat16 b) { return float(a) < float(b); }
  friend __RHIP_MEMBER bool operator>(hip_bfloat16 a, hip_bfloat16 b) { return float(a) > float(b); }
  friend __RHIP_MEMBER bool operator<=(hip_bfloat16 a, hip_bfloat16 b) { return float(a) <= float(b); }
  friend __RHIP_MEMBER bool operator>=(hip_bfloat16 a, hip_bfloat16 b) { return float(a) >= float(b); }
};

namespace std {
constexpr bool isinf(hip_bfloat16 a) { return (a.data & 0x7fff) == 0x7f80; }
constexpr bool isnan(hip_bfloat16 a) { return (a.data & 0x7fff) > 0x7f80; }
constexpr bool iszero(hip_bfloat16 a) { return (a.data & 0x7fff) == 0; }
}
