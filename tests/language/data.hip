#include "check.h"
#include <cstddef>

struct Point { int x, y; };
struct Shape { char tag; Point corners[2]; double area; const char *name; };
union Word { unsigned whole; unsigned char bytes[4]; float real; };
struct Mixed { int kind; union { int count; struct { short low, high; }; }; };
struct __attribute__((packed)) Packed { char c; int i; };
#pragma pack(push, 2)
struct Two { char c; long l; };
#pragma pack(pop)
struct alignas(32) Wide { char c; };

TEST(layouts) {
  CHECK(sizeof(Shape) == 40 && offsetof(Shape, corners[1].y) == 16 && offsetof(Mixed, high) == 6);
  CHECK(sizeof(Packed) == 5 && sizeof(Two) == 10 && sizeof(Wide) == 32 && alignof(Two) == 2);
  Packed packed[2] = {{1, 2}, {3, opaque(0x01020304)}};
  CHECK(packed[opaque(1)].i == 0x01020304);
  alignas(64) char buffer[3];
  CHECK(opaque((unsigned long)buffer) % 64 == 0);
}

TEST(initialisers) {
  Shape flat = {'a', 1, 2, opaque(3)}, named = {.tag = 'b', .area = 2, .name = "disc"};
  CHECK(flat.corners[1].x == 3 && flat.corners[1].y == 0 && flat.area == 0 && !flat.name);
  CHECK(named.corners[0].x == 0 && named.area == 2 && named.name[3] == 'c');
  int sparse[] = {1, [4] = 5, 6}, grid[][2] = {1, 2, 3}, zeros[40] = {};
  CHECK(sizeof sparse == 24 && sparse[opaque(2)] == 0 && sparse[5] == 6 && sizeof grid == 16 && zeros[opaque(39)] == 0);
  char text[8] = "ab" "\x63", words[2][3] = {"a", "bc"};
  CHECK(text[2] == 'c' && text[opaque(7)] == 0 && words[1][1] == 'c' && sizeof R"(a\n)" == 4);
  Word word = {0x3f800000}, real = {.real = 2};
  CHECK(word.real == 1 && word.bytes[3] == 0x3f && real.whole == 0x40000000);
  Mixed mixed = {.kind = 1, .count = 0x20001};
  CHECK(mixed.low == 1 && mixed.high == 2 && ((Point){4, 5}).y == 5 && int{} == 0 && Point().x == 0);
  union { int i; float f; };
  f = 1;
  CHECK(i == 0x3f800000);
}

__device__ Point flip(Point p) { p = {p.y, p.x}; return p; }
struct Large { int values[40]; };
__device__ __attribute__((noinline)) Large bump(Large large) { large.values[39]++; return large; }

TEST(copies) {
  Point a = {1, opaque(2)}, b = flip(a), c;
  c = b = flip(b);
  CHECK(a.x == 1 && c.x == 1 && c.y == 2 && flip(c).x == 2 && (opaque(false) ? a : flip(a)).y == 1);
  Large large = {};
  large = bump(bump(large));
  CHECK(large.values[39] == 2 && bump(large).values[39] == 3 && large.values[39] == 2);
}

TEST(pointers) {
  int grid[3][4] = {}, *first = &grid[0][0], (*row)[4] = grid + 1;
  row[1][opaque(1)] = 7;
  CHECK(&grid[2][1] - &grid[2][3] == -2 && (*(row + 1))[1] == 7 && 1[grid[2]] == 7);
  int *p = first + opaque(3u);
  p -= 2;
  CHECK(*p++ == 0 && p == &first[2] && p > first && p != nullptr && (char *)p - (char *)first == 8);
  void *erased = p;
  const int *const *indirect = &p;
  CHECK(erased == p && *indirect == static_cast<int *>(erased) && !(opaque(true) ? 0 : p));
  float real = opaque(1.f);
  CHECK(reinterpret_cast<unsigned char(&)[4]>(real)[3] == 0x3f);
}

__device__ int counters[4] = {1, 2};
__device__ int *second = &counters[1];
__constant__ Shape shapes[] = {{'s', {{1, 2}, {3, 4}}, 1.5, "square"}, {}};
const int host_primes[] = {2, 3, 5};
constexpr Point origin = {8, 9};
__device__ Word one = {.real = 1};

TEST(variables) {
  ++*second;
  CHECK(counters[1] == 3 && counters[3] == 0 && one.whole == 0x3f800000);
  CHECK(shapes[0].corners[opaque(1)].y == 4 && shapes[0].name[1] == 'q' && sizeof shapes == 80);
  CHECK(host_primes[opaque(2)] == 5 && origin.y == 9 && flip(origin).x == 9);
  __shared__ Point shared[2];
  shared[1] = origin;
  Point *generic = shared;
  CHECK(generic[opaque(1)].x == 8);
}

namespace outer {
constexpr int value = 1;
namespace inner { constexpr int value = 2; __device__ int get(); }
inline namespace v1 { constexpr int version = 7; }
namespace { constexpr int hidden = 3; }
}
__device__ int outer::inner::get() { return value; }
namespace alias = outer::inner;

TEST(namespaces) {
  using namespace outer;
  CHECK(value == 1 && alias::get() == 2 && outer::version == 7 && hidden == 3);
  using inner::value;
  CHECK(value == 2 && ::outer::value == 1);
}

// A derived class reuses the padding only of what C++03 would not call a POD.
struct Defaulted { int a; char b; Defaulted() = default; ~Defaulted() = default; };
struct Provided { int a; char b; __device__ Provided() {} };
struct AfterDefaulted : Defaulted { char c; };
struct AfterProvided : Provided { char c; };
struct __attribute__((packed)) HoldsOne { char c; Provided p; };
struct __attribute__((packed)) HoldsArray { char c; Provided p[1]; };
struct __attribute__((packed)) HoldsPacked { char c; HoldsOne p; __device__ virtual void f() {} };
TEST(padding_and_packing) {
  CHECK(sizeof(AfterDefaulted) == 12 && sizeof(AfterProvided) == 8);
  CHECK(sizeof(HoldsOne) == 12 && sizeof(HoldsArray) == 9 && sizeof(HoldsPacked) == 21);
}

struct Repeated { int n; };
struct Between : Repeated {};
struct HasBoth : Between, Repeated { constexpr HasBoth() : Between{{1}}, Repeated{2} {} };
TEST(a_direct_base_that_is_also_indirect) {
  constexpr HasBoth both;
  CHECK(static_cast<const Between &>(both).n == 1);
}
