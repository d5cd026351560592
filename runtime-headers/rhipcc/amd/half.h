// Math on half values, alone (f16) and in pairs (2f16).
#pragma once
#include <rhipcc/amd/libraries.h>
#include <rhipcc/half_types.h>

#define __RHIP_HALF_CALL(routine, lanes, ...) __ocml_##routine##_##lanes(__VA_ARGS__)
#define __RHIP_HALF_TRUTHS(mask) __builtin_convertvector(-(mask), _Float16_2)

#define __RHIP_OCML_HALF_1(name)                               \
  __RHIP_EXTERN_CONST _Float16 __ocml_##name##_f16(_Float16);  \
  __RHIP_EXTERN_CONST _Float16_2 __ocml_##name##_2f16(_Float16_2)
#define __RHIP_OCML_HALF_2(name)                                         \
  __RHIP_EXTERN_CONST _Float16 __ocml_##name##_f16(_Float16, _Float16);  \
  __RHIP_EXTERN_CONST _Float16_2 __ocml_##name##_2f16(_Float16_2, _Float16_2)
__RHIP_OCML_HALF_1(ceil);
__RHIP_OCML_HALF_1(cos);
__RHIP_OCML_HALF_1(exp);
__RHIP_OCML_HALF_1(exp10);
__RHIP_OCML_HALF_1(exp2);
__RHIP_OCML_HALF_1(fabs);
__RHIP_OCML_HALF_1(floor);
__RHIP_OCML_HALF_1(log);
__RHIP_OCML_HALF_1(log10);
__RHIP_OCML_HALF_1(log2);
__RHIP_OCML_HALF_1(rint);
__RHIP_OCML_HALF_1(rsqrt);
__RHIP_OCML_HALF_1(sin);
__RHIP_OCML_HALF_1(sqrt);
__RHIP_OCML_HALF_1(trunc);
__RHIP_OCML_HALF_2(fmin);
__RHIP_OCML_HALF_2(fmax);
__RHIP_EXTERN_CONST _Float16_2 __ocml_fma_2f16(_Float16_2, _Float16_2, _Float16_2);

__RHIP_EXTERN_CONST float __ockl_fdot2(_Float16_2, _Float16_2, float, bool);
__RHIP_DEVICE float amd_mixed_dot(__half2 a, __half2 b, float sum, bool saturate) {
  return __ockl_fdot2(a.data, b.data, sum, saturate);
}
