#include "check.h"

__device__ int classify(int n) {
  int total = 0;
  switch (n) {
  case 0: total += 1;
  case 1: total += 2; break;
  default: total += 100;
  case 10 ... 19: { total += 4; break; }
  case -1: return -1;
  }
  return total;
}

TEST(switches) {
  CHECK(classify(opaque(0)) == 3 && classify(opaque(1)) == 2 && classify(opaque(15)) == 4);
  CHECK(classify(opaque(5)) == 104 && classify(opaque(-1)) == -1);
  int copied = 0, rounds = 2;
  switch (opaque(3)) {
    do {
    case 0: copied++;
    case 3: copied++;
    case 2: copied++;
    } while (--rounds);
  }
  CHECK(copied == 5);
  switch (int n = opaque(2); n * 2) { case 4: copied = n; }
  CHECK(copied == 2);
}

TEST(loops) {
  Trace t;
  for (int i = 0, j = 5; i < j; i++, j--) {
    if (i == 1) continue;
    t.add(j);
  }
  int n = opaque(3);
  while (int left = n--) { if (left == 1) break; t.add(left); }
  do { t.add(7); continue; } while (false);
  for (;;) { if (t.add(8)) break; }
  CHECK(t.digits == 533278);
#pragma unroll 2
  for (int i = 0; i < opaque(5); i++) n += i;
  CHECK(n == 10);
}

TEST(jumps) {
  int n = 0;
again:
  if (++n < opaque(4)) goto again;
  for (int i = 0; i < 9; i++)
    for (int j = 0; j < 9; j++)
      if (i * j == 6) { n += i * 10; goto done; }
done:
  CHECK(n == 14);
  if (false) { inside: n = 1; } else if (n > 1) goto inside;
  CHECK(n == 1);
}

TEST(scopes) {
  int x = 1;
  { int y = x, x = y + 1; CHECK(x == 2); }
  if (int x = opaque(0)) CHECK(false); else CHECK(x == 0);
  if (int y = 3; y > x) x = y;
  CHECK(({ int t = x * 2; t + 1; }) == 7);
}

struct Countdown {
  int from;
  struct End {};
  __device__ Countdown begin() const { return *this; }
  __device__ End end() const { return {}; }
  __device__ bool operator!=(End) const { return from > 0; }
  __device__ void operator++() { from--; }
  __device__ int operator*() const { return from; }
};

TEST(ranges) {
  int grid[2][2] = {{1, 2}, {3, 4}};
  for (auto &row : grid) for (int &cell : row) cell *= 2;
  Trace t;
  for (int n : Countdown{3}) t.add(n);
  for (auto [first, second] : grid) t.add(second - first + first / 2);
  CHECK(t.digits == 32135);
}

__device__ int twice(int n) { return 2 * n; }
__device__ int negate(int n) { return -n; }
__device__ int (*const table[])(int) = {twice, &negate};
__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
__device__ int next_ticket() { static int ticket = 40; return ++ticket; }
__device__ int scaled(int n, int by = twice(5));
__device__ int scaled(int n, int by) { return n * by; }

TEST(functions) {
  CHECK(table[opaque(0)](4) == 8 && (*table[opaque(1)])(4) == -4 && factorial(opaque(5)) == 120);
  int (&reference)(int) = twice;
  CHECK(reference(1) == 2 && scaled(3) == 30 && scaled(3, 2) == 6);
  CHECK(next_ticket() == 41 && next_ticket() == 42);
}
