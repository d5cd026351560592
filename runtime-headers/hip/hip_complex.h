// Complex numbers held in two-lane vectors.
#pragma once
#include <hip/hip_vector_types.h>
#include <rhipcc/complex_pairs.h>

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

__RHIP_COMPLEX_PARTS(hip, float, hipFloatComplex, f);
__RHIP_COMPLEX_PARTS(hip, double, hipDoubleComplex, );
__RHIP_COMPLEX_ARITHMETIC(hip, hipFloatComplex, f);
__RHIP_COMPLEX_ARITHMETIC(hip, hipDoubleComplex, );

#define __RHIP_COMPLEX_UNSCALED(T, Complex, suffix)                                                  \
  __RHIP_BOTH T hipCabs##suffix(Complex a) { return __builtin_sqrt##suffix(hipCsqabs##suffix(a)); }  \
  __RHIP_BOTH Complex hipCdiv##suffix(Complex a, Complex b) {                                        \
    auto scale = hipCsqabs##suffix(b);                                                               \
    __RHIP_RETURN_COMPLEX(Complex, (a.x * b.x + a.y * b.y) / scale, (a.y * b.x - a.x * b.y) / scale) \
  }
__RHIP_COMPLEX_UNSCALED(float, hipFloatComplex, f);
__RHIP_COMPLEX_UNSCALED(double, hipDoubleComplex, );

__RHIP_BOTH hipComplex make_hipComplex(float re, float im) __RHIP_RETURN_COMPLEX(hipComplex, re, im);
__RHIP_BOTH hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex a) __RHIP_RETURN_COMPLEX(hipFloatComplex, a.x, a.y);
__RHIP_BOTH hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex a) __RHIP_RETURN_COMPLEX(hipDoubleComplex, a.x, a.y);
