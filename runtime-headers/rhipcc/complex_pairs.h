// Complex numbers held in two-lane vectors: what the two languages define alike.
#pragma once
#include <math.h>
#include <vector_types.h>

#define __RHIP_RETURN_COMPLEX(Complex, re, im) { Complex z; z.x = re; z.y = im; return z; }
#define __RHIP_COMPLEX_PARTS(prefix, T, Complex, suffix)                                                   \
  __RHIP_BOTH Complex make_##Complex(T re, T im) __RHIP_RETURN_COMPLEX(Complex, re, im)            \
  __RHIP_BOTH T prefix##Creal##suffix(Complex a) { return a.x; }                                        \
  __RHIP_BOTH T prefix##Cimag##suffix(Complex a) { return a.y; }                                        \
  __RHIP_BOTH T prefix##Csqabs##suffix(Complex a) { return a.x * a.x + a.y * a.y; }                     \
  __RHIP_BOTH Complex prefix##Conj##suffix(Complex a) __RHIP_RETURN_COMPLEX(Complex, a.x, -a.y)
#define __RHIP_COMPLEX_ARITHMETIC(prefix, Complex, suffix)                                                         \
  __RHIP_BOTH Complex prefix##Cadd##suffix(Complex a, Complex b) __RHIP_RETURN_COMPLEX(Complex, a.x + b.x, a.y + b.y) \
  __RHIP_BOTH Complex prefix##Csub##suffix(Complex a, Complex b) __RHIP_RETURN_COMPLEX(Complex, a.x - b.x, a.y - b.y) \
  __RHIP_BOTH Complex prefix##Cmul##suffix(Complex a, Complex b)                                                \
      __RHIP_RETURN_COMPLEX(Complex, a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y)                         \
  __RHIP_BOTH Complex prefix##Cfma##suffix(Complex a, Complex b, Complex c)                                     \
      __RHIP_RETURN_COMPLEX(Complex, a.x * b.x + c.x - a.y * b.y, a.x * b.y + (b.x * a.y + c.y))
