#include "check.h"
#include <initializer_list>
#include <utility>

#define RETURNS(n, ...) __device__ constexpr int __VA_ARGS__ { return n; }
struct A {};
struct B : A {};
struct C : B {};
enum Small : char { small };

RETURNS(1, number(int)) RETURNS(2, number(double)) RETURNS(3, number(unsigned long)) RETURNS(4, number(char))
RETURNS(1, pointer(void *)) RETURNS(2, pointer(const A *)) RETURNS(3, pointer(B *)) RETURNS(4, pointer(bool))
RETURNS(1, reference(int &)) RETURNS(2, reference(const int &)) RETURNS(3, reference(int &&))
RETURNS(1, base(const A &)) RETURNS(2, base(const B &)) RETURNS(3, base(...))
RETURNS(1, list(std::initializer_list<int>)) RETURNS(2, list(std::pair<int, int>)) RETURNS(3, list(int))

TEST(ranking) {
  int i = 0;
  const int c = opaque(0);
  CHECK(number((short)1) == 1 && number(1.f) == 2 && number(sizeof i) == 3 && number(small) == 4 && number(true) == 1);
  CHECK(pointer(&i) == 1 && pointer((A *)0) == 2 && pointer((C *)0) == 3 && pointer(&c) == 4);
  CHECK(reference(i) == 1 && reference(c) == 2 && reference(1) == 3 && reference(std::move(c)) == 2 && reference(1.5) == 3);
  CHECK(base(A()) == 1 && base(C()) == 2 && base(1) == 3 && list({1, 2}) == 1 && list({1}) == 1);
}

template <class T> RETURNS(1, steps(const T &)) RETURNS(2, steps(const int *const &&))
RETURNS(1, temporary(long &&)) RETURNS(2, temporary(const long &))
struct ToLvalue { int value; __device__ operator int &() { return value; } };
__device__ char ellipsis(...);

TEST(ranking_by_steps) {
  int plain[3] = {};
  const int fixed[3] = {};
  CHECK(steps(plain) == 1 && steps(fixed) == 2 && temporary(1) == 1);
  volatile A a;
  CHECK(sizeof(ellipsis(a)) == 1);
#ifdef __clang__
  ToLvalue source{};
  CHECK(temporary(source) == 2);
#endif
}

template <class T> RETURNS(1, order(T)) template <class T> RETURNS(2, order(T *)) template <class T> RETURNS(3, order(const T *))
RETURNS(4, order(int))
template <> RETURNS(5, order<float>(float))
template <class... T> RETURNS(1, packs(T...)) template <class T, class... U> RETURNS(2, packs(T, U...))
template <class T> RETURNS(1, bound(T &&)) template <class T> RETURNS(2, bound(const T &))
template <class T, class U> RETURNS(1, pair(T, U)) template <class T> RETURNS(2, pair(T, T))

TEST(partial_ordering) {
  int i = 0;
  const int c = 0;
  CHECK(order('a') == 1 && order(&i) == 2 && order(&c) == 3 && order(i) == 4 && order<>(i) == 1 && order(1.f) == 5);
  CHECK(packs() == 1 && packs(1) == 2 && packs(1, 2) == 2 && bound(i) == 1 && bound(c) == 2 && bound(1) == 1);
  CHECK(pair(1, 2) == 2 && pair(1, 2.) == 1);
  int (*chosen)(char *) = order;
  CHECK(chosen(nullptr) == 2);
}

namespace geometry {
struct Angle { friend RETURNS(3, hidden(Angle)) };
template <class T> struct Box {};
RETURNS(1, found(Angle)) template <class T> RETURNS(2, found(Box<T>))
}
RETURNS(1, early(long))
__device__ int before() { return early(1); }
template <class T> __device__ int dependent(T value) { return late(value); }
RETURNS(2, early(int)) RETURNS(4, late(A))
RETURNS(1, member(int))
template <class T> struct Parent { RETURNS(2, member(int)) };
template <class T> struct Child : Parent<T> { __device__ int both() { return member(0) * 10 + this->member(0); } };
struct Hiding : Parent<int> { using Parent<int>::member; RETURNS(3, member(float)) };

TEST(lookup) {
  CHECK(found(geometry::Angle()) == 1 && found(geometry::Box<A>()) == 2 && hidden(geometry::Angle()) == 3);
  CHECK(before() == 1 && early(1) == 2 && dependent(A()) == 4);
  CHECK(Child<int>().both() == 12 && Hiding().member(1) == 2 && Hiding().member(1.f) == 3);
}

struct Made {
  int how;
  __device__ Made() : how(0) {}
  __device__ explicit Made(int) : how(1) {}
  __device__ Made(double) : how(2) {}
  __device__ Made(int, int) : how(3) {}
  __device__ Made(std::initializer_list<const char *>) : how(4) {}
};
struct Converts {
  __device__ operator int() const { return 1; }
  __device__ operator double() const { return 2; }
  template <class T> __device__ operator T *() const { return nullptr; }
};

TEST(user_conversions) {
  Made direct(1), copied = 1, braced = {1, 2}, empty{}, strings{"a", "b"};
  CHECK(direct.how == 1 && copied.how == 2 && braced.how == 3 && empty.how == 0 && strings.how == 4);
  int i = Converts();
  double d = Converts();
  char *p = Converts();
  CHECK(i == 1 && d == 2 && !p);
}

TEST(pointers_meet_at_the_qualifiers_of_both) {
  int n = 0, *p = &n, **plain = &p;
  const int **constant = nullptr;
  volatile int **changing = nullptr;
  CHECK(plain != constant && constant == changing && (n ? changing : plain) == plain);
  SAME_TYPE(decltype(n ? constant : changing), const volatile int *const *);
  const int *const &same = p;
  p = nullptr;
  CHECK(!same && &same == plain);
}

struct Open { __device__ Open(int) {} };
struct Closed { __device__ explicit Closed(int) {} };
struct First { int x; };
struct Second { int x; };
__device__ int from_list(Open) { return 1; }
__device__ int from_list(Closed) { return 2; }
__device__ int aggregate(const First &) { return 1; }
__device__ int aggregate(Second &&) { return 2; }
__device__ int aggregate(const volatile int &) { return 3; }
template <class T> __device__ int element_size(const T (&)[3]) { return sizeof(T); }
TEST(lists_as_arguments) { CHECK(from_list({1}) == 1 && aggregate({}) == 2 && element_size({1.0}) == 8); }

enum class Scoped : char { one };
template <class T> __device__ char takes_object(const T *);
__device__ long takes_object(...);
TEST(what_is_left_to_an_ellipsis) {
  CHECK(sizeof takes_object(Scoped::one) == 8 && sizeof takes_object(static_cast<int (*)()>(nullptr)) == 8);
}

struct FlagOrPointer {
  __device__ operator unsigned char() const { return 3; }
  __device__ operator int *() { return nullptr; }
};
TEST(built_in_operators_take_what_suits_them) {
  FlagOrPointer value;
  CHECK((value << 1) == 6 && value + 1 == 4 && -value == -3 && value == nullptr);
}

#ifdef __HIP__
__host__ int side() { return 1; }
__device__ int side() { return 2; }
__host__ __device__ int through() { return side(); }
TEST(sides) { CHECK(side() == 2 && through() == 2); }
#endif
