#include "check.h"
#include <algorithm>
#include <array>
#include <limits>

constexpr int fibonacci(int n) { int a = 0, b = 1; while (n-- > 0) { int t = a + b; a = b; b = t; } return a; }
constexpr int length(const char *text) { const char *end = text; while (*end) ++end; return end - text; }
constexpr void swap(int &a, int &b) { int t = a; a = b; b = t; }
struct Table {
  int values[5];
  constexpr Table(int seed) : values{} {
    for (int &value : values) value = seed = seed * 7 % 11;
    for (int i = 0; i < 5; i++) for (int j = 0; j < i; j++) if (values[i] < values[j]) swap(values[i], values[j]);
  }
  constexpr int operator[](int index) const { return values[index]; }
};
struct Named : Table { const char *name; constexpr Named(const char *name) : Table(length(name)), name(name) {} };
constexpr Named named("abc");
constexpr int branch(int n) { switch (n) { case 1: return 10; case 2: n *= 4; default: return n; } }
template <int N> constexpr std::array<int, N> squares() { std::array<int, N> a{}; for (int i = 0; i < N; i++) a[i] = i * i; return a; }

static_assert(fibonacci(10) == 55 && length("four") == 4 && named[0] == 4 && named.name[1] == 'b' && branch(2) == 8);
static_assert(0.1f + 0.2f == 0.3f && 0.1 + 0.2 != 0.3 && -7 / 2 == -3 && (1u << 31 << 1) == 0 && (char)300 == 44);
static_assert(squares<4>()[3] == 9 && std::max({1, 5, 2}) == 5 && std::numeric_limits<short>::min() == -32768);
static_assert([](int n) { return n * 2; }(4) == 8 && __builtin_popcount(255) == 8);

// What the evaluator computes, the generated code must too.
TEST(folded_and_run) {
  constexpr Table folded(3);
  Table run(opaque(3));
  for (int i = 0; i < 5; i++) CHECK(folded[i] == run[i] && named[i] == run[i]);
  constexpr int n = fibonacci(9);
  int sized[n + folded[0]];
  CHECK(n == fibonacci(opaque(9)) && sizeof sized == 4 * 38);
  static constexpr auto table = squares<8>();
  CHECK(table[opaque(7)] == 49 && branch(opaque(2)) == 8);
}
