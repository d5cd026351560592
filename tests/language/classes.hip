#include "check.h"
#include <new>
#include <utility>

// Adds its digit when made, 8 when copied, 9 when moved, and its digit plus four when destroyed.
struct Noisy {
  Trace *trace;
  int id;
  __device__ Noisy(Trace &trace, int id) : trace(&trace), id(trace.add(id)) {}
  __device__ Noisy(const Noisy &other) : trace(other.trace), id(other.id) { trace->add(8); }
  __device__ Noisy(Noisy &&other) : trace(other.trace), id(other.id) { trace->add(9); }
  __device__ Noisy &operator=(const Noisy &) { trace->add(0); return *this; }
  __device__ ~Noisy() { trace->add(id + 4); }
};
__device__ Noisy make(Trace &t) { return Noisy(t, 1); }
__device__ Noisy named(Trace &t) { Noisy result(t, 2); return result; }
__device__ Noisy either(Trace &t, bool first) { Noisy a(t, 1), b(t, 2); if (first) return a; return b; }
__device__ int take(Noisy noisy) { return noisy.id; }
#define TRACES(expected, ...) do { Trace t; { __VA_ARGS__; } CHECK(t.digits == expected); } while (0)

TEST(lifetimes) {
  TRACES(1265, Noisy a(t, 1), b{t, 2});
  TRACES(1265, Noisy a = make(t), b = named(t));
  TRACES(129655, Noisy a = either(t, opaque(true)));
  TRACES(1535, make(t); t.add(3), t.add(5));
  TRACES(135, t.add(make(t).id + 2));
  TRACES(135, const Noisy &kept = make(t); t.add(3));
  TRACES(135, const int &member = make(t).id; t.add(3));
  TRACES(185955, Noisy a(t, 1); take(a); take(std::move(a)));
  TRACES(1265, Noisy pair[2] = {{t, 1}, {t, 2}});
  TRACES(263, opaque(false) ? make(t).id : named(t).id; opaque(false) && make(t).id; t.add(3));
  TRACES(15153, for (int i = 0;; i++) { Noisy a(t, 1); if (i) break; continue; } t.add(3));
  TRACES(12653, { Noisy a(t, 1); { Noisy b(t, 2); goto out; } } out: t.add(3));
}

struct Base { Noisy first; __device__ Base(Trace &t) : first(t, 1) {} };
struct Derived : Base {
  Noisy second, third{*first.trace, 3};
  __device__ Derived(Trace &t) : Base(t), second(t, 2) {}
  __device__ Derived(Trace &t, int digit) : Derived(t) { t.add(digit); }
};
struct Inheriting : Base { using Base::Base; int extra = 5; };
struct Early { Noisy member; __device__ ~Early() { if (member.id) return; member.trace->add(9); } };

TEST(subobjects) {
  TRACES(1230765, Derived d(t, 0));
  TRACES(123888000765765, Derived a(t), b = a; b = a);
  TRACES(155, Inheriting i(t); t.add(i.extra));
  TRACES(15, Early early{{t, 1}});
  TRACES(2636, alignas(Noisy) char room[sizeof(Noisy)]; Noisy *n = new (room) Noisy(t, 2); n->~Noisy(); t.add(3), t.add(6));
}

struct Empty {};
struct Left { int left = 1; __device__ int which() const { return left; } };
struct Right { int right = 2; protected: int guarded = 3; };
struct Both : Empty, Left, Right { __device__ int which() const { return guarded + Left::which(); } };
struct Padded { __device__ Padded() {} int i = 0; char c = 0; };
struct Reusing : Padded { char d = 7; };
template <class Self> struct Counter { __device__ int doubled() { return 2 * static_cast<Self *>(this)->count; } };
struct Counted : Left, Counter<Counted> { int count = 21; };

TEST(inheritance) {
  Both both;
  Right *right = &both, *null = opaque<Both *>(nullptr);
  CHECK(sizeof both == 12 && right->right == 2 && !null && static_cast<Both *>(right) == &both);
  CHECK(both.which() == 4 && both.Left::which() == 1 && static_cast<Both &>(*right).left == 1 && right == &both);
  Reusing reusing;
  static_cast<Padded &>(reusing) = Padded();
  CHECK(sizeof reusing == 8 && reusing.d == 7 && Counted().doubled() == 42);
  Left sliced = both;
  CHECK(sliced.which() == 1);
}

struct Animal {
  Trace &trace;
  __device__ Animal(Trace &trace) : trace(trace) { trace.add(legs()); }
  __device__ virtual ~Animal() { trace.add(legs()); }
  __device__ virtual int legs() const { return 1; }
  __device__ virtual int &age() = 0;
};
struct Dog : Left, Animal {
  int years = 3;
  __device__ Dog(Trace &trace) : Animal(trace) { trace.add(legs()); }
  __device__ ~Dog() override { trace.add(7); }
  __device__ int legs() const override { return 4; }
  __device__ int &age() final { return years; }
};

TEST(virtual_calls) {
  TRACES(1441471, Dog dog(t); Animal &a = *opaque<Animal *>(&dog); t.add(a.legs()); t.add(a.Animal::legs()); t.add(++a.age()));
  TRACES(1471, Animal *a = new Dog(t); delete opaque(a));
  CHECK(sizeof(Dog) == 24 && std::is_abstract<Animal>::value);
}

struct Meters {
  float value;
  __device__ Meters(float value = 0) : value(value) {}
  __device__ explicit operator bool() const { return value > 5; }
  __device__ Meters &operator+=(Meters other) { value += other.value; return *this; }
  __device__ Meters operator-() const { return -value; }
  __device__ Meters operator++(int) { return value++; }
  __device__ float &operator[](int) { return value; }
  __device__ float operator()(float a, float b) const { return a * value + b; }
  friend __device__ Meters operator+(Meters a, const Meters &b) { return a += b; }
  friend __device__ bool operator==(Meters a, Meters b) { return a.value == b.value; }
};
struct Handle { Meters *target; __device__ Meters *operator->() const { return target; } };
struct Number { int n; __device__ operator int() const { return n; } };
struct Inches { float n; __device__ explicit operator Number() const { return {int(n * 2)}; } };
static_assert(__is_constructible(Number, Inches) && !__is_convertible(Inches, Number));
struct Alias { int &target; __device__ operator int &() const { return target; } };
__device__ constexpr long operator""_k(unsigned long long n) { return n * 1000; }

TEST(operators) {
  Meters m = 2;
  CHECK(static_cast<Number>(Inches{1.5f}).n == 3);
  CHECK(1 + m + 1 == 4 && -m == -2 && m++ == 2 && m(2, 1) == 7 && !m);
  m[0] = 6;
  CHECK(m && Handle{&m}->value == 6 && (m ? 1 : 0));
  Number n{3};
  int values[] = {0, 1, 2, 30}, total = 1;
  total += n;
  CHECK(n * 2.5 == 7.5 && -n == -3 && values[n] == 30 && total == 4 && (opaque(true) ? n : 1) == 3 && n < 4);
  int &same = Alias{total};
  CHECK(&same == &total && 2_k == 2000);
}

struct Stamp {
  int value;
  constexpr Stamp &operator+=(int more) { value += more; return *this; }
};
constexpr int stamped() { Stamp s[2] = {}; int i = 0; s[i++] += i + 5; return s[0].value; }

TEST(assignment_order) {
  Stamp stamps[2] = {};
  Trace t;
  stamps[t.add(1)] += t.add(2);
  constexpr int folded = stamped();
  CHECK(t.digits == 21 && stamps[1].value == 2 && folded == 5);
}

struct Statics {
  static constexpr int limit = 4;
  static const int table[2];
  mutable int reads = 0;
  int self = limit + reads;
  enum Mode { Fast = 2 };
  struct Inner;
  __device__ static int twice(int n) { return n * Fast; }
  __device__ int read() const & { return ++reads; }
  __device__ int read() && { return -1; }
};
const int Statics::table[2] = {5, 6};
struct Statics::Inner { int value = limit; };

TEST(members) {
  const Statics s{};
  CHECK(s.read() == 1 && s.read() == 2 && Statics().read() == -1 && s.self == 4 && Statics{3}.self == 7);
  CHECK(s.twice(s.limit) == 8 && Statics::table[opaque(1)] == 6 && Statics::Inner().value == 4);
  struct Local { int n; __device__ int next() { return n + 1; } };
  CHECK(Local{1}.next() == 2);
}
