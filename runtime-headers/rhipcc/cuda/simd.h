// Integer intrinsics that only CUDA has: arithmetic on the halves or bytes of a word, dot products, three-way extremes.
#pragma once
#include <rhipcc/cuda/min_max.h>
#include <rhipcc/integer.h>
#include <vector_types.h>

namespace __rhip {
template <class T> __RHIP_DEVICE int lane_of(unsigned word, int lane) { return (T)(word >> 8 * sizeof(T) * lane); }
template <class T> __RHIP_DEVICE int clamp_to(int x) {
  constexpr int count = 1 << 8 * sizeof(T), least = (T)-1 < 0 ? -count / 2 : 0, most = least + count - 1;
  return x < least ? least : x > most ? most : x;
}
}

#define __RHIP_EACH_PART(T) for (int lane = 0; lane < 4 / (int)sizeof(T); ++lane)
#define __RHIP_EACH_PAIR(name, T, value)                                              \
  __RHIP_ROUTINE unsigned name(unsigned x, unsigned y) {                              \
    unsigned word = 0;                                                                \
    __RHIP_EACH_PART(T) {                                                             \
      int a = __rhip::lane_of<T>(x, lane), b = __rhip::lane_of<T>(y, lane);           \
      word |= ((value) & ((1u << 8 * sizeof(T)) - 1)) << 8 * sizeof(T) * lane;        \
    }                                                                                 \
    return word;                                                                      \
  }
// Each function is given as a PTX instruction, and as what that does to a pair of parts.
#ifdef __NVPTX__
#define __RHIP_PACKED(name, instruction, ...)                                    \
  __RHIP_DEVICE unsigned name(unsigned x, unsigned y) {                          \
    unsigned word;                                                               \
    __asm__(instruction " %0, %1, %2, %3;" : "=r"(word) : "r"(x), "r"(y), "r"(0)); \
    return word;                                                                 \
  }
#define __RHIP_PACKED_DISTANCE(name, instruction, T) __RHIP_PACKED(__vsad##name, instruction, T)
#else
#define __RHIP_PACKED(name, instruction, T, value) __RHIP_EACH_PAIR(name, T, value)
#define __RHIP_PACKED_DISTANCE(name, instruction, T)                                                \
  __RHIP_ROUTINE unsigned __vsad##name(unsigned x, unsigned y) {                                    \
    unsigned sum = 0;                                                                               \
    __RHIP_EACH_PART(T) sum += __builtin_abs(__rhip::lane_of<T>(x, lane) - __rhip::lane_of<T>(y, lane)); \
    return sum;                                                                                     \
  }
#endif
#define __RHIP_PACKED_TEST(name, instruction, T, holds)           \
  __RHIP_PACKED(__vset##name, instruction, T, a holds b)          \
  __RHIP_DEVICE unsigned __vcmp##name(unsigned x, unsigned y) {   \
    unsigned ones = __vset##name(x, y);                           \
    return (ones << 8 * sizeof(T)) - ones;                        \
  }
#define __RHIP_PACKED_SIGN(parts)                                              \
  __RHIP_DEVICE unsigned __vneg##parts(unsigned x) { return __vsub##parts(0, x); }     \
  __RHIP_DEVICE unsigned __vnegss##parts(unsigned x) { return __vsubss##parts(0, x); } \
  __RHIP_DEVICE unsigned __vabs##parts(unsigned x) { return __vabsdiffs##parts(x, 0); } \
  __RHIP_DEVICE unsigned __vabsss##parts(unsigned x) { return __vmaxs##parts(x, __vnegss##parts(x)); }

__RHIP_PACKED(__vadd2, "vadd2.u32.u32.u32", unsigned short, a + b);
__RHIP_PACKED(__vsub2, "vsub2.u32.u32.u32", unsigned short, a - b);
__RHIP_EACH_PAIR(__vhaddu2, unsigned short, (a + b) >> 1);
__RHIP_PACKED(__vaddss2, "vadd2.s32.s32.s32.sat", short, __rhip::clamp_to<short>(a + b));
__RHIP_PACKED(__vsubss2, "vsub2.s32.s32.s32.sat", short, __rhip::clamp_to<short>(a - b));
__RHIP_PACKED(__vabsdiffs2, "vabsdiff2.s32.s32.s32", short, a < b ? b - a : a - b);
__RHIP_PACKED(__vmins2, "vmin2.s32.s32.s32", short, a < b ? a : b);
__RHIP_PACKED(__vmaxs2, "vmax2.s32.s32.s32", short, a < b ? b : a);
__RHIP_PACKED(__vavgs2, "vavrg2.s32.s32.s32", short, (a + b + (a + b >= 0)) >> 1);
__RHIP_PACKED_TEST(lts2, "vset2.s32.s32.lt", short, <);
__RHIP_PACKED_TEST(les2, "vset2.s32.s32.le", short, <=);
__RHIP_PACKED_TEST(gts2, "vset2.s32.s32.gt", short, >);
__RHIP_PACKED_TEST(ges2, "vset2.s32.s32.ge", short, >=);
__RHIP_PACKED_DISTANCE(s2, "vabsdiff2.s32.s32.s32.add", short);
__RHIP_PACKED(__vaddus2, "vadd2.u32.u32.u32.sat", unsigned short, __rhip::clamp_to<unsigned short>(a + b));
__RHIP_PACKED(__vsubus2, "vsub2.u32.u32.u32.sat", unsigned short, __rhip::clamp_to<unsigned short>(a - b));
__RHIP_PACKED(__vabsdiffu2, "vabsdiff2.u32.u32.u32", unsigned short, a < b ? b - a : a - b);
__RHIP_PACKED(__vminu2, "vmin2.u32.u32.u32", unsigned short, a < b ? a : b);
__RHIP_PACKED(__vmaxu2, "vmax2.u32.u32.u32", unsigned short, a < b ? b : a);
__RHIP_PACKED(__vavgu2, "vavrg2.u32.u32.u32", unsigned short, (a + b + (a + b >= 0)) >> 1);
__RHIP_PACKED_TEST(ltu2, "vset2.u32.u32.lt", unsigned short, <);
__RHIP_PACKED_TEST(leu2, "vset2.u32.u32.le", unsigned short, <=);
__RHIP_PACKED_TEST(gtu2, "vset2.u32.u32.gt", unsigned short, >);
__RHIP_PACKED_TEST(geu2, "vset2.u32.u32.ge", unsigned short, >=);
__RHIP_PACKED_DISTANCE(u2, "vabsdiff2.u32.u32.u32.add", unsigned short);
__RHIP_PACKED_TEST(eq2, "vset2.u32.u32.eq", unsigned short, ==);
__RHIP_PACKED_TEST(ne2, "vset2.u32.u32.ne", unsigned short, !=);
__RHIP_PACKED_SIGN(2);

__RHIP_PACKED(__vadd4, "vadd4.u32.u32.u32", unsigned char, a + b);
__RHIP_PACKED(__vsub4, "vsub4.u32.u32.u32", unsigned char, a - b);
__RHIP_EACH_PAIR(__vhaddu4, unsigned char, (a + b) >> 1);
__RHIP_PACKED(__vaddss4, "vadd4.s32.s32.s32.sat", signed char, __rhip::clamp_to<signed char>(a + b));
__RHIP_PACKED(__vsubss4, "vsub4.s32.s32.s32.sat", signed char, __rhip::clamp_to<signed char>(a - b));
__RHIP_PACKED(__vabsdiffs4, "vabsdiff4.s32.s32.s32", signed char, a < b ? b - a : a - b);
__RHIP_PACKED(__vmins4, "vmin4.s32.s32.s32", signed char, a < b ? a : b);
__RHIP_PACKED(__vmaxs4, "vmax4.s32.s32.s32", signed char, a < b ? b : a);
__RHIP_PACKED(__vavgs4, "vavrg4.s32.s32.s32", signed char, (a + b + (a + b >= 0)) >> 1);
__RHIP_PACKED_TEST(lts4, "vset4.s32.s32.lt", signed char, <);
__RHIP_PACKED_TEST(les4, "vset4.s32.s32.le", signed char, <=);
__RHIP_PACKED_TEST(gts4, "vset4.s32.s32.gt", signed char, >);
__RHIP_PACKED_TEST(ges4, "vset4.s32.s32.ge", signed char, >=);
__RHIP_PACKED_DISTANCE(s4, "vabsdiff4.s32.s32.s32.add", signed char);
__RHIP_PACKED(__vaddus4, "vadd4.u32.u32.u32.sat", unsigned char, __rhip::clamp_to<unsigned char>(a + b));
__RHIP_PACKED(__vsubus4, "vsub4.u32.u32.u32.sat", unsigned char, __rhip::clamp_to<unsigned char>(a - b));
__RHIP_PACKED(__vabsdiffu4, "vabsdiff4.u32.u32.u32", unsigned char, a < b ? b - a : a - b);
__RHIP_PACKED(__vminu4, "vmin4.u32.u32.u32", unsigned char, a < b ? a : b);
__RHIP_PACKED(__vmaxu4, "vmax4.u32.u32.u32", unsigned char, a < b ? b : a);
__RHIP_PACKED(__vavgu4, "vavrg4.u32.u32.u32", unsigned char, (a + b + (a + b >= 0)) >> 1);
__RHIP_PACKED_TEST(ltu4, "vset4.u32.u32.lt", unsigned char, <);
__RHIP_PACKED_TEST(leu4, "vset4.u32.u32.le", unsigned char, <=);
__RHIP_PACKED_TEST(gtu4, "vset4.u32.u32.gt", unsigned char, >);
__RHIP_PACKED_TEST(geu4, "vset4.u32.u32.ge", unsigned char, >=);
__RHIP_PACKED_DISTANCE(u4, "vabsdiff4.u32.u32.u32.add", unsigned char);
__RHIP_PACKED_TEST(eq4, "vset4.u32.u32.eq", unsigned char, ==);
__RHIP_PACKED_TEST(ne4, "vset4.u32.u32.ne", unsigned char, !=);
__RHIP_PACKED_SIGN(4);

// Adds the products of the parts of `a` and the bytes of `b` from `first` on.
#ifdef __NVPTX__
#define __RHIP_DOT_BODY(instruction, A, B, first) \
  __asm__(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(sum))
#else
#define __RHIP_DOT_BODY(instruction, A, B, first) \
  __RHIP_EACH_PART(A) sum += (unsigned)(__rhip::lane_of<A>(a, lane) * __rhip::lane_of<B>(b, first + lane))
#endif
#define __RHIP_DOT(name, T, VectorA, VectorB, ...)                                     \
  __RHIP_DEVICE T name(T a, T b, T sum) { __RHIP_DOT_BODY(__VA_ARGS__); return sum; }  \
  __RHIP_DEVICE T name(VectorA a, VectorB b, T sum) { return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum); }
__RHIP_DOT(__dp4a, int, char4, char4, "dp4a.s32.s32", signed char, signed char, 0);
__RHIP_DOT(__dp4a, unsigned, uchar4, uchar4, "dp4a.u32.u32", unsigned char, unsigned char, 0);
__RHIP_DOT(__dp2a_lo, int, short2, char4, "dp2a.lo.s32.s32", short, signed char, 0);
__RHIP_DOT(__dp2a_lo, unsigned, ushort2, uchar4, "dp2a.lo.u32.u32", unsigned short, unsigned char, 0);
__RHIP_DOT(__dp2a_hi, int, short2, char4, "dp2a.hi.s32.s32", short, signed char, 2);
__RHIP_DOT(__dp2a_hi, unsigned, ushort2, uchar4, "dp2a.hi.u32.u32", unsigned short, unsigned char, 2);

__RHIP_DEVICE unsigned __fns(unsigned mask, unsigned start, int n) { return __fns64(mask, start, n); }

// The functions for dynamic programming. ptxas finds the instructions for them on GPUs that have some.
#define __RHIP_THREE_WAY(name, type, T, pick, add)                                     \
  __RHIP_BOTH T __vi##name##3_##type(T a, T b, T c) { return pick(pick(a, b), c); }    \
  __RHIP_BOTH T __viadd##name##_##type(T a, T b, T c) { return pick(add, c); }
#define __RHIP_AT_LEAST_ZERO(name, type, T, pick, larger)                                                      \
  __RHIP_BOTH T __vi##name##_##type##_relu(T a, T b) { return larger(pick(a, b), 0); }                         \
  __RHIP_BOTH T __vi##name##3_##type##_relu(T a, T b, T c) { return larger(__vi##name##3_##type(a, b, c), 0); } \
  __RHIP_BOTH T __viadd##name##_##type##_relu(T a, T b, T c) { return larger(__viadd##name##_##type(a, b, c), 0); }
#define __RHIP_WINNER(name, type, T, wins) \
  __RHIP_BOTH T __vib##name##_##type(T a, T b, bool *first) { return (*first = a wins b) ? a : b; }
#define __RHIP_PAIR_WINNER(name, sign, Part, wins)                                             \
  __RHIP_BOTH unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool *high, bool *low) { \
    *high = (Part)(a >> 16) wins (Part)(b >> 16);                                              \
    *low = (Part)a wins (Part)b;                                                               \
    return __v##name##sign##2(a, b);                                                           \
  }
#define __RHIP_DYNAMIC_PROGRAMMING(name, wins)                         \
  __RHIP_THREE_WAY(name, s32, int, name, (int)((unsigned)a + b))       \
  __RHIP_THREE_WAY(name, u32, unsigned, name, a + b)                   \
  __RHIP_THREE_WAY(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b)) \
  __RHIP_THREE_WAY(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b)) \
  __RHIP_AT_LEAST_ZERO(name, s32, int, name, max)                      \
  __RHIP_AT_LEAST_ZERO(name, s16x2, unsigned, __v##name##s2, __vmaxs2) \
  __RHIP_WINNER(name, s32, int, wins)                                  \
  __RHIP_WINNER(name, u32, unsigned, wins)                             \
  __RHIP_PAIR_WINNER(name, s, short, wins)                             \
  __RHIP_PAIR_WINNER(name, u, unsigned short, wins)
__RHIP_DYNAMIC_PROGRAMMING(min, <=);
__RHIP_DYNAMIC_PROGRAMMING(max, >=);
