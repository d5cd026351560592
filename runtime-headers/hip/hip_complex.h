// Complex numbers held in two-lane vectors.
#pragma once
#include <hip/hip_vector_types.h>
#include <math.h>

typedef float2 hipFloatComplex;
typedef float2 hipComplex;
typedef double2 hipDoubleComplex;

#define __RHIP_RETURN_COMPLEX(Complex, re, im) { Complex z; z.x = re; z.y = im; return z; }
#define __RHIP_COMPLEX_PARTS(T, Complex, suffix)                                                   \
  __RHIP_BOTH Complex make_##Complex(T re, T im) __RHIP_RETURN_COMPLEX(Complex, re, im)            \
  __RHIP_BOTH T hipCreal##suffix(Complex a) { return a.x; }                                        \
  __RHIP_BOTH T hipCimag##suffix(Complex a) { return a.y; }                                        \
  __RHIP_BOTH T hipCsqabs##suffix(Complex a) { return a.x * a.x + a.y * a.y; }                     \
  __RHIP_BOTH T hipCabs##suffix(Complex a) { return __builtin_sqrt##suffix(hipCsqabs##suffix(a)); } \
  __RHIP_BOTH Complex hipConj##suffix(Complex a) __RHIP_RETURN_COMPLEX(Complex, a.x, -a.y)
#define __RHIP_COMPLEX_ARITHMETIC(Complex, suffix)                                                         \
  __RHIP_BOTH Complex hipCadd##suffix(Complex a, Complex b) __RHIP_RETURN_COMPLEX(Complex, a.x + b.x, a.y + b.y) \
  __RHIP_BOTH Complex hipCsub##suffix(Complex a, Complex b) __RHIP_RETURN_COMPLEX(Complex, a.x - b.x, a.y - b.y) \
  __RHIP_BOTH Complex hipCmul##suffix(Complex a, Complex b)                                                \
      __RHIP_RETURN_COMPLEX(Complex, a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y)                         \
  __RHIP_BOTH Complex hipCdiv##suffix(Complex a, Complex b) {                                              \
    auto scale = hipCsqabs##suffix(b);                                                                     \
    __RHIP_RETURN_COMPLEX(Complex, (a.x * b.x + a.y * b.y) / scale, (a.y * b.x - a.x * b.y) / scale)       \
  }                                                                                                        \
  __RHIP_BOTH Complex hipCfma##suffix(Complex a, Complex b, Complex c)                                     \
      __RHIP_RETURN_COMPLEX(Complex, a.x * b.x + c.x - a.y * b.y, a.x * b.y + (b.x * a.y + c.y))
__RHIP_COMPLEX_PARTS(float, hipFloatComplex, f);
__RHIP_COMPLEX_PARTS(double, hipDoubleComplex, );
__RHIP_COMPLEX_ARITHMETIC(hipFloatComplex, f);
__RHIP_COMPLEX_ARITHMETIC(hipDoubleComplex, );

__RHIP_BOTH hipComplex make_hipComplex(float re, float im) __RHIP_RETURN_COMPLEX(hipComplex, re, im);
__RHIP_BOTH hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex a) __RHIP_RETURN_COMPLEX(hipFloatComplex, a.x, a.y);
__RHIP_BOTH hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex a) __RHIP_RETURN_COMPLEX(hipDoubleComplex, a.x, a.y);
