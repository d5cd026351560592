// Math on half values, alone (f16) and in pairs (2f16).
#pragma once
#include <math.h>
#include <rhipcc/half_types.h>
#include <rhipcc/nvidia/half_elementary.h>

#define __RHIP_HALF_CALL(routine, lanes, ...) __rhip::half_##routine(__VA_ARGS__)
// Converting the truth values would cost an instruction of the slow unit for each lane.
#define __RHIP_HALF_TRUTHS(mask) __builtin_bit_cast(_Float16_2, (mask) & (short)0x3c00)

#define __RHIP_HALF_INSTRUCTION(routine, builtin) \
  template <class... Ts> __RHIP_DEVICE auto half_##routine(Ts... x) { return __builtin_elementwise_##builtin(x...); }
#define __RHIP_HALF_THROUGH_FLOAT(routine, ...)                                       \
  __RHIP_DEVICE _Float16 half_##routine(_Float16 x) { return __VA_ARGS__; }           \
  __RHIP_DEVICE _Float16_2 half_##routine(_Float16_2 x) { return _Float16_2{half_##routine(x.x), half_##routine(x.y)}; }
namespace __rhip {
__RHIP_HALF_INSTRUCTION(ceil, ceil);
__RHIP_HALF_INSTRUCTION(fabs, abs);
__RHIP_HALF_INSTRUCTION(floor, floor);
__RHIP_HALF_INSTRUCTION(fma, fma);
__RHIP_HALF_INSTRUCTION(fmax, maxnum);
__RHIP_HALF_INSTRUCTION(fmin, minnum);
__RHIP_HALF_INSTRUCTION(rint, rint);
__RHIP_HALF_INSTRUCTION(trunc, trunc);
__RHIP_HALF_THROUGH_FLOAT(cos, sine_for_half(x, 0.5f));
__RHIP_HALF_THROUGH_FLOAT(sin, sine_for_half(x, 0));
__RHIP_HALF_THROUGH_FLOAT(exp, power_for_half(x, 0x1.715476p0f, 0x1.4ae0cp-26f));
__RHIP_HALF_THROUGH_FLOAT(exp10, power_for_half(x, 0x1.a934fp1f, 0x1.2f346ep-24f));
__RHIP_HALF_THROUGH_FLOAT(exp2, power_for_half(x, 1, 0));
__RHIP_HALF_THROUGH_FLOAT(log, logarithm_for_half(x, 0x1.62e43p-1f, -0x1.05c61p-29f));
__RHIP_HALF_THROUGH_FLOAT(log10, logarithm_for_half(x, 0x1.344136p-2f, -0x1.ec10cp-27f));
__RHIP_HALF_THROUGH_FLOAT(log2, logarithm_for_half(x, 1, 0));
__RHIP_HALF_THROUGH_FLOAT(rsqrt, __nvvm_rsqrt_approx_ftz_f(x));
__RHIP_HALF_THROUGH_FLOAT(sqrt, __nvvm_sqrt_approx_ftz_f(x));
}
