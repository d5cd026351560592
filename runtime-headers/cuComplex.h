// Complex numbers held in two-lane vectors.
#pragma once
#include <rhipcc/complex_pairs.h>

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

__RHIP_COMPLEX_PARTS(cu, float, cuFloatComplex, f);
__RHIP_COMPLEX_PARTS(cu, double, cuDoubleComplex, );
__RHIP_COMPLEX_ARITHMETIC(cu, cuFloatComplex, f);
__RHIP_COMPLEX_ARITHMETIC(cu, cuDoubleComplex, );

// Unlike HIP's, these do not overflow where the result is in range.
#define __RHIP_COMPLEX_SCALED(T, Complex, suffix)                                           \
  __RHIP_BOTH T cuCabs##suffix(Complex a) { return hypot##suffix(a.x, a.y); }               \
  __RHIP_BOTH Complex cuCdiv##suffix(Complex a, Complex b) {                                \
    T unit = 1 / (fabs##suffix(b.x) + fabs##suffix(b.y));                                   \
    Complex top = make_##Complex(a.x * unit, a.y * unit), bottom = make_##Complex(b.x * unit, b.y * unit); \
    Complex product = cuCmul##suffix(top, cuConj##suffix(bottom));                          \
    T scale = 1 / cuCsqabs##suffix(bottom);                                                 \
    __RHIP_RETURN_COMPLEX(Complex, product.x * scale, product.y * scale)                    \
  }
__RHIP_COMPLEX_SCALED(float, cuFloatComplex, f);
__RHIP_COMPLEX_SCALED(double, cuDoubleComplex, );

__RHIP_BOTH cuComplex make_cuComplex(float re, float im) __RHIP_RETURN_COMPLEX(cuComplex, re, im);
__RHIP_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) __RHIP_RETURN_COMPLEX(cuFloatComplex, a.x, a.y);
__RHIP_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) __RHIP_RETURN_COMPLEX(cuDoubleComplex, a.x, a.y);
