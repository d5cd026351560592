// Computes the references of functions.txt with the host's libm. The test adds a CASE for each, and the table of them.
// Reads the rows from standard input. For each case and row, writes whether it counts, and the result.
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double real;
typedef float f16, bf16, f32;
typedef double f64;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

#define BITS(To, value) __builtin_bit_cast(To, value)
#define IS_REAL(T) ((T)0.5 != 0)

static real saturated(real x) { return x < 0 ? 0 : x > 1 ? 1 : x; }

static real sine_pi(real x) {
  real turn = remainderl(x, 2), folded = fabsl(turn) > 0.5 ? copysignl(1, turn) - turn : turn;
  return folded == 0 ? copysignl(0, x) : sinl(M_PIl * folded);
}

static real cosine_pi(real x) { return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2)))); }

static real inverse_erfc(real y);

static real inverse_erf(real y) {
  if (!(fabsl(y) <= 0.5)) return copysignl(inverse_erfc(1 - fabsl(y)), y);
  real x = y;
  for (int step = 0; step < 8 && y != 0; step++) x -= (erfl(x) - y) * expl(x * x) / M_2_SQRTPIl;
  return x;
}

static real inverse_erfc(real y) {
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  if (y > 1.5) return -inverse_erfc(2 - y);
  if (y >= 0.5) return inverse_erf(1 - y);
  real x = sqrtl(-logl(y));
  for (int step = 0; step < 10; step++) x += logl(erfcl(x) / y) * erfcl(x) * expl(x * x) / M_2_SQRTPIl;
  return x;
}

static real scaled_erfc(real x) {
  if (x < -100) return INFINITY;
  if (x < 100) return expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
  real sum = 0, term = 1;
  for (int k = 0; k < 8; k++) sum += term, term *= -(2 * k + 1) / (2 * x * x);
  return sum * M_2_SQRTPIl / (2 * x);
}

static real modified_bessel(int order, real x) {
  if (fabsl(x) > 750) return order ? copysignl(INFINITY, x) : INFINITY;
  real term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22; k++) sum += term *= x * x / (4 * k * (k + order));
  return isnan(x) ? x : sum;
}

struct Case {
  // Whether the row is in the domain.
  int (*evaluate)(const u64 *row, int high, real *result);
  int first_row, rounding;
  // Of the result: its significant bits, and its greatest exponent, or for an integer 0 if unsigned and 1 if signed.
  int precision, exponent;
};

#define DECODE(T, bits) (IS_REAL(T) ? (real)BITS(double, bits) : (real)(T)bits)
#define CASE(name, Type, domain, ...)                                                                    \
  static int name(const u64 *row, int high, real *result) {                                              \
    typedef Type T;                                                                                      \
    real x = DECODE(T, row[0]), y = DECODE(T, row[1]), z = DECODE(T, row[2]), w = DECODE(T, row[3]), t;  \
    int n = row[4], k = 0;                                                                               \
    return (domain) && (*result = (__VA_ARGS__), 1);                                                     \
  }

// Rounds in the current mode.
static double narrow(real value, int precision, int greatest) {
  if (value == 0 || !isfinite(value)) return value;
  int unit = fmax(ilogbl(value), 1 - greatest) - precision + 1;
  real rounded = ldexpl(rintl(ldexpl(value, -unit)), unit), limit = ldexpl(1, greatest + 1);
  if (fabsl(rounded) < limit) return rounded;
  double overflow = copysignl(1e4000L, value);
  return isinf(overflow) ? overflow : copysignl(limit - ldexpl(limit, -precision), value);
}

static int run(const struct Case *cases, int count) {
  static u64 rows[TYPES * ROWS][5];
  if (fread(rows, sizeof rows, 1, stdin) != 1) return 1;
  for (const struct Case *which = cases; which < cases + count; which++) {
    fesetround(which->rounding);
    for (int row = 0; row < ROWS; row++) {
      real value = 0, limit = ldexpl(1, which->precision);
      u64 answer[2] = {which->evaluate(rows[which->first_row + row], row % 2, &value)};
      if (which->exponent > 1) answer[1] = BITS(u64, narrow(value, which->precision, which->exponent));
      else if (value >= -limit * which->exponent && value < limit) answer[1] = value < 0 ? (i64)value : (u64)value;
      else answer[0] = 0;
      fwrite(answer, sizeof answer, 1, stdout);
    }
  }
  return fflush(stdout);
}
