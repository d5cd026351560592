#include "check.h"
#include <array>
#include <tuple>
#include <utility>

template <class F> __device__ auto call(F f, int n) { return f(n); }
struct Widget {
  int size = 3;
  __device__ int doubled() const { return size * 2; }
  __device__ int grow() { [this] { size++; }(); return [=] { return size + doubled(); }(); }
  __device__ int snapshot() { auto copy = [*this] { return size; }; size = 0; return copy(); }
  __device__ int generic() { return [&](auto n) { return size + n; }(1); }
};

TEST(captures) {
  int a = 1, b = opaque(2), array[2] = {5, 6};
  auto by_value = [=](int n) { return a + b + n + array[1]; };
  auto by_reference = [&](int n) { return a += n; };
  auto mixed = [&, b, c = a * 10, &d = b]() mutable { b++; d += 100; return a + b + c; };
  array[1] = 0;
  CHECK(by_reference(4) == 5 && call(by_value, 1) == 10 && mixed() == 18 && mixed() == 19 && b == 202);
  CHECK(sizeof by_value == 16 && sizeof by_reference == 8);
  const int n = 4;
  auto constant = [=] { int sized[n]; return sizeof sized + n; };
  auto address = [=] { const int *p = &n; return *p; };
  CHECK(constant() == 20 && sizeof constant == 1 && address() == 4 && sizeof address == 4);
  CHECK([&] { return [&] { return [=] { return a; }(); }(); }() == 5);
  Widget w;
  CHECK(w.grow() == 12 && w.generic() == 5 && w.snapshot() == 4);
}

template <class... T> __device__ int sum(T... values) { return [=] { return (values + ...); }(); }

TEST(generic) {
  int offset = opaque(1), other = 9;
  auto add = [=](auto a, const auto &b) { int other = 0; return a + b + offset + other; };
  CHECK(add(1, 2) == 4 && add(.5, 1) == 2.5 && sizeof add == 4 && sum(1, 2, 3) == 6 && other == 9);
  auto factorial = [](auto self, int n) -> int { return n ? n * self(self, n - 1) : 1; };
  auto count = [](auto &&...args) { return sizeof...(args); };
  auto adder = [](auto a) { return [a](auto b) { return a + b; }; };
  CHECK(factorial(factorial, 4) == 24 && count(1, 'a') == 2 && adder(1)(2.5) == 3.5);
  auto unrolled = [&](auto index) { constexpr int i = index; return std::get<i>(std::make_tuple(1, 2.5)); };
  CHECK(unrolled(std::integral_constant<int, 1>()) == 2.5);
  int (*pointer)(int) = [](int n) { return n + 1; };
  CHECK(opaque(pointer)(1) == 2);
}

TEST(bindings) {
  struct Pair { int a; float b; } pair = {1, 2};
  auto [a, b] = pair;
  auto &[c, d] = pair;
  c = 5;
  auto [x, y, z] = std::make_tuple(1, 'b', opaque(2.5));
  const auto &[key, value] = std::make_pair(3, 4l);
  std::array<int, 2> array = {7, 8};
  auto &[first, second] = array;
  second++;
  SAME_TYPE(decltype(b), float);
  CHECK(a == 1 && pair.a == 5 && d == 2 && y == 'b' && x + z == 3.5 && key + value == 7 && array[1] == 9 && first == 7);
}
