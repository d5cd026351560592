#include "check.h"

TEST(promotions) {
  unsigned char a = opaque(200), b = opaque(100);
  SAME_TYPE(decltype(a + b), int);
  SAME_TYPE(decltype(1u + 1l), long);
  SAME_TYPE(decltype(1ul + 1ll), unsigned long long);
  SAME_TYPE(decltype(a << 1l), int);
  SAME_TYPE(decltype(1.f + 1l), float);
  SAME_TYPE(decltype(true ? 'a' : 'b'), char);
  SAME_TYPE(decltype(0xffffffff), unsigned);
  SAME_TYPE(decltype(4294967295), long);
  CHECK(a + b == 300);
  CHECK(~a == -201);
  CHECK((opaque(-1) < opaque(1u)) == false);
  CHECK(opaque(-1l) < opaque(1u));
  CHECK(opaque(-7) / 2 == -3 && opaque(-7) % 2 == -1);
  CHECK(opaque(-8) >> 1 == -4 && opaque(0x80000000u) >> 31 == 1);
  CHECK(opaque(1ll) << opaque<char>(40) == 0x10000000000);
}

TEST(compound_assignment) {
  unsigned char c = opaque(250);
  c += 10;
  CHECK(c == 4);
  int i = opaque(7);
  i *= 1.5;
  CHECK(i == 10);
  i /= opaque(-3u);
  CHECK(i == 0);
  short s = opaque(-16);
  s >>= 2ull;
  CHECK(s == -4);
  bool b = opaque(false);
  b |= 2;
  CHECK(b == true);
  b += 1;
  CHECK(b);
  float f = opaque(1.f);
  f += 1e-9;
  CHECK(f == 1.f);
  (i = 3) += 4;
  CHECK(i == 7 && i++ == 7 && ++i == 9 && i-- == 9);
  CHECK(f++ == 1.f && --f == 1.f);
}

TEST(conversions) {
  CHECK((int)opaque(-2.9f) == -2 && (unsigned)opaque(3e9) == 3000000000u);
  CHECK((signed char)opaque(200) == -56 && (unsigned short)opaque(-1) == 65535);
  CHECK((float)opaque(16777217) == 16777216.f && (double)opaque(~0ull) == 18446744073709551616.);
  CHECK((bool)opaque(0.5) && !(bool)opaque(-0.0) && (bool)opaque(256));
  CHECK((long)opaque(~0u) == 4294967295 && (unsigned long)opaque(-1) == ~0ul);
  CHECK(__builtin_bit_cast(unsigned, opaque(1.f)) == 0x3f800000);
  CHECK('\377' == -1 && u'\xffff' == 65535 && 0b101 == 5 && 1'000 == 1000 && 0x1p-2 == .25 && 017 == 15);
}

TEST(wide_and_narrow) {
  unsigned __int128 wide = (unsigned __int128)opaque(~0ull) * opaque(~0ull);
  CHECK((unsigned long)(wide >> 64) == ~0ul - 1 && (unsigned long)wide == 1);
  CHECK(-(__int128)opaque(1) >> 100 == -1 && sizeof wide == 16 && alignof(__int128) == 16);
  _Float16 h = opaque(1.5f);
  h *= 3;
  SAME_TYPE(decltype(h + 1), _Float16);
  CHECK(h == 4.5f && (float)(_Float16)opaque(2049.f) == 2048.f);
#ifdef __HIP__
  CHECK((float)(__bf16)opaque(257.f) == 256.f);
#endif
}

TEST(short_circuits) {
  Trace t;
  CHECK(!(t.add(0) && t.add(9)) && (t.add(1) || t.add(9)));
  CHECK((opaque(0) ? t.add(9) : (t.add(2), t.add(3))) == 3);
  CHECK((t.add(4) ?: t.add(9)) == 4 && (opaque(0) ?: 5) == 5);
  CHECK((1 ?: opaque(9)) == 1 && (0 ?: opaque(9)) == 9);
  CHECK(t.digits == 1234);
  int a = 1, b = 2;
  (opaque(true) ? a : b) = 7;
  CHECK(a == 7 && b == 2);
}

struct Bits {
  unsigned a : 3;
  int b : 5;
  unsigned : 0;
  bool c : 1;
  unsigned long d : 40;
};

TEST(bit_fields) {
  Bits bits = {7, -3, true, 0xffffffffff};
  CHECK(sizeof bits == 16 && bits.a == 7 && bits.b == -3 && bits.c && bits.d == 0xffffffffff);
  CHECK(bits.a - 8 < 0);
  CHECK((bits.a += opaque(2)) == 1 && ++bits.d == 0 && (bits.b = opaque(17)) == -15);
  const unsigned &copy = bits.a;
  bits.a = 5;
  CHECK(copy == 1 && bits.c);
}

enum Plain { Zero, Five = 5, Six, Big = 0x80000000 };
enum Signed { Minus = -1 };
enum class Small : unsigned char { A = 250, B };
__device__ Small operator|(Small a, Small b) { return Small((int)a | (int)b); }

TEST(enums) {
  SAME_TYPE(std::underlying_type_t<Plain>, unsigned);
  SAME_TYPE(decltype(+Minus), int);
  CHECK(Six == 6 && Big > 0 && Minus < 0 && sizeof(Small) == 1);
  CHECK((opaque(Small::A) | Small::B) == Small::B && Small::A < opaque(Small::B));
  enum { Local = Six * 2 } local = Local;
  CHECK(local + 1 == 13);
}

typedef int int4v __attribute__((ext_vector_type(4)));
typedef float float4v __attribute__((vector_size(16)));
typedef unsigned char uchar3v __attribute__((ext_vector_type(3)));

TEST(vectors) {
  int4v a = {1, 2, 3, opaque(4)}, b = 10;
  a = a * 2 + b;
  CHECK(a.x == 12 && a[3] == 18 && a.hi.x == 16 && a.s1 == 14);
  a.yx = a.zw;
  a.w++;
  CHECK(a.x == 18 && a.y == 16 && a.w == 19);
  int4v less = a < 18;
  CHECK(less.x == 0 && less.y == -1 && (less ? a : b).x == 10);
  int4v some = {0, 0, 2, opaque(5)}, others = {0, 4, 0, 8};
  CHECK((some && others).y == 0 && (some && others).z == 0 && (some && others).w == -1 && (!some).x == -1);
  CHECK((some || others).x == 0 && (some || others).y == -1 && (some || 0).z == -1 && (1 && others).w == -1);
  float4v f = __builtin_convertvector(a, float4v) / 2.f;
  f[opaque(1)] += 1;
  CHECK(f[0] == 9 && f[1] == 9 && (-f)[3] == -9.5f && ((int4v)f).x == 0x41100000);
  CHECK(__builtin_shufflevector(a, b, 7, 0).y == 18);
  uchar3v c = {250, 1};
  c += 10;
  CHECK(sizeof c == 4 && c.x == 4 && c.z == 10);
}

TEST(a_bit_field_promotes_by_its_width) {
  struct { unsigned narrow : 9; long whole : 32; unsigned long positive : 32; } s = {3, -1, 1};
  int minus = opaque(-1);
  CHECK((minus, s.narrow) >= minus && ++s.narrow > minus && (s.narrow += 1) > minus && !(s.narrow++ > minus));
  SAME_TYPE(decltype(+s.whole), int);
  SAME_TYPE(decltype(+s.positive), unsigned);
}

TEST(wide_division_and_conversion) {
  __int128 big = (__int128)opaque(-7) * ((__int128)1 << 80), three = opaque(3);
  unsigned __int128 positive = -big;
  CHECK(big / three * 3 + big % three == big && positive / three * 3 + positive % three == positive);
  CHECK((float)big == -0x7p80f && (double)big == -0x7p80 && (float)positive == 0x7p80f && (double)positive == 0x7p80);
  CHECK((__int128)opaque(-0x7p80f) == big && (__int128)opaque(-0x7p80) == big);
  CHECK((unsigned __int128)opaque(0x7p80f) == positive && (unsigned __int128)opaque(0x7p80) == positive);
}
