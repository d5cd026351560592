// Math on half values, alone (f16) and in pairs (2f16).
#pragma once
#include <math.h>
#include <rhipcc/half_types.h>

#define __RHIP_HALF_CALL(routine, lanes, ...) __rhip::half_##routine(__VA_ARGS__)

#define __RHIP_HALF_INSTRUCTION(routine, builtin) \
  template <class... Ts> __RHIP_DEVICE auto half_##routine(Ts... x) { return __builtin_elementwise_##builtin(x...); }
// The error of the single-precision function is far below a half's last place.
#define __RHIP_HALF_THROUGH_FLOAT(routine, function)                                  \
  __RHIP_DEVICE _Float16 half_##routine(_Float16 x) { return function(x); }           \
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
__RHIP_HALF_THROUGH_FLOAT(cos, cosf);
__RHIP_HALF_THROUGH_FLOAT(exp, __expf);
__RHIP_HALF_THROUGH_FLOAT(exp10, __exp10f);
__RHIP_HALF_THROUGH_FLOAT(exp2, __RHIP_FLOAT_BUILTIN(ex2_approx));
__RHIP_HALF_THROUGH_FLOAT(log, __logf);
__RHIP_HALF_THROUGH_FLOAT(log10, __log10f);
__RHIP_HALF_THROUGH_FLOAT(log2, __log2f);
__RHIP_HALF_THROUGH_FLOAT(rsqrt, __nvvm_rsqrt_approx_ftz_f);
__RHIP_HALF_THROUGH_FLOAT(sin, sinf);
__RHIP_HALF_THROUGH_FLOAT(sqrt, __nvvm_sqrt_approx_ftz_f);
}
