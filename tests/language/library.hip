#include "check.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <tuple>
#include <utility>

struct Plain { int n; };
struct Unique { Unique() = default; Unique(const Unique &) = delete; Unique(Unique &&) = default; };
SAME_TYPE(std::decay_t<const int (&)[2]>, const int *);
SAME_TYPE(std::common_type_t<int, float, char>, float);
SAME_TYPE(std::make_unsigned_t<std::int64_t>, unsigned long);
SAME_TYPE(std::conditional_t<std::is_signed_v<char>, std::remove_cv_t<const volatile int>, void>, int);
SAME_TYPE(std::tuple_element_t<1, std::tuple<int, char>>, char);
static_assert(std::is_trivially_copyable_v<Plain> && std::is_standard_layout_v<Plain> && std::is_empty_v<Unique>);
static_assert(!std::is_copy_constructible_v<Unique> && std::is_move_constructible_v<Unique>);
static_assert(std::is_convertible_v<int *, const void *> && !std::is_convertible_v<void *, int *>);
static_assert(std::is_assignable_v<int &, float> && !std::is_assignable_v<const int &, int> && !std::is_constructible_v<Plain *, int>);
static_assert(std::numeric_limits<float>::epsilon() == 0x1p-23f && std::numeric_limits<std::uint16_t>::max() == 65535);

TEST(containers) {
  std::array<int, 3> a = {3, 1, opaque(2)};
  int total = 0;
  for (int n : a) total = total * 10 + n;
  for (int n : {4, opaque(5)}) total = total * 10 + n;
  CHECK(total == 31245 && a.size() == 3 && a.back() == 2 && std::get<1>(a) == 1);
  std::pair<int, float> p = {1, 2};
  std::tuple<char, double, int> t('a', 1.5, opaque(7));
  std::get<2>(t)++;
  CHECK(p.second == 2 && p < std::make_pair(1, 3.f) && std::get<2>(t) == 8 && std::get<0>(t) == 'a' && sizeof t == 24);
}

TEST(algorithms) {
  CHECK(std::min(opaque(3), 2) == 2 && std::max({1, opaque(9), 4}) == 9 && std::clamp(opaque(7), 1, 5) == 5);
  CHECK(std::plus<int>()(1, 2) == 3 && std::greater<>()(2, 1));
}

TEST(numbers) {
  SAME_TYPE(decltype(std::sqrt(1.f)), float);
  SAME_TYPE(decltype(std::pow(1., 2.f)), double);
  CHECK(std::sqrt(opaque(16.f)) == 4 && std::abs(opaque(-2.5)) == 2.5 && std::abs(opaque(-3)) == 3 && std::floor(opaque(-.5)) == -1);
  CHECK(std::isnan(opaque(0.) / opaque(0.)) && std::isinf(opaque(std::numeric_limits<float>::infinity())));
  std::complex<float> z(opaque(1.f), 2);
  CHECK(z.real() == 1 && z.imag() == 2);
}
