#include "check.h"
#include <utility>

template <class T, int N = 2, class U = T *> struct Holder {
  static constexpr int kind = 0;
  T items[N];
  using Pointer = U;
  __device__ T sum() const;
  template <class V> __device__ V as(int index) const;
  template <int M> struct Grown { using Type = Holder<T, N + M>; };
  static const int size;
};
template <class T, int N, class U> __device__ T Holder<T, N, U>::sum() const { T t{}; for (T item : items) t += item; return t; }
template <class X, int Y, class Z> template <class V> __device__ V Holder<X, Y, Z>::as(int index) const { return V(items[index]); }
template <class T, int N, class U> const int Holder<T, N, U>::size = N;
template <> __device__ char Holder<char>::sum() const { return '?'; }
template <class T, int N> struct Holder<T *, N> { static constexpr int kind = 1; __device__ int sum() const; };
template <class T, int N> __device__ int Holder<T *, N>::sum() const { return sizeof(T); }
template <class T> struct Holder<T *, 1> { static constexpr int kind = 2; };
template <> struct Holder<void> { static constexpr int kind = 3; };
template <class T> using Triple = Holder<T, 3>;
template <class T> __device__ int first(const T &holder) { return holder.template as<int>(0); }

TEST(class_templates) {
  Triple<float> h = {{1.5f, 2, opaque(3.f)}};
  CHECK(h.sum() == 6.5f && first(h) == 1 && h.size == 3 && Holder<char>().sum() == '?' && Holder<short *>().sum() == 2);
  CHECK(Holder<int>::kind == 0 && Holder<int *>::kind == 1 && Holder<int *, 1>::kind == 2 && Holder<void>::kind == 3);
  SAME_TYPE(Holder<int>::Grown<1>::Type, Triple<int>);
  SAME_TYPE(Holder<const int>::Pointer, const int *);
}

template <class T> struct Tag {};
template <class T> __device__ Tag<T> by_value(T);
template <class T> __device__ Tag<T> by_reference(T &);
template <class T> __device__ Tag<T> by_constant(const T &);
template <class T> __device__ Tag<T> forwarded(T &&);
template <class T, unsigned N> __device__ constexpr unsigned length(T (&)[N]) { return N; }
template <class T, int N> __device__ constexpr int count(const Holder<T, N> &) { return N; }
template <class R, class... A> __device__ Tag<R(A...)> signature(R (*)(A...));
template <template <class> class Outer, class T> __device__ Outer<T *> rewrap(Outer<T>);
struct Five : Holder<int, 5> {};
__device__ float example(int, char);
__device__ decltype(auto) same(int &i) { return (i); }
template <class T, class U> __device__ auto add(T a, U b) -> decltype(a + b) { return a + b; }

template <class T> __device__ T or_else(const T *p, decltype(p) other) { return *(p ? p : other); }

TEST(deduction) {
  const int c = 0;
  int i = 0, array[3];
  SAME_TYPE(decltype(by_value(c)), Tag<int>);
  SAME_TYPE(decltype(by_value(array)), Tag<int *>);
  SAME_TYPE(decltype(by_reference(c)), Tag<const int>);
  SAME_TYPE(decltype(by_constant("ab")), Tag<char[3]>);
  SAME_TYPE(decltype(forwarded(i)), Tag<int &>);
  SAME_TYPE(decltype(forwarded(1)), Tag<int>);
  SAME_TYPE(decltype(signature(example)), Tag<float(int, char)>);
  SAME_TYPE(decltype(rewrap(Tag<int>())), Tag<int *>);
  SAME_TYPE(decltype(add(1, 2.f)), float);
  auto &r = c; auto *p = &c; auto &&m = 1; const auto k = array;
  SAME_TYPE(Tag<decltype(r)(decltype(p), decltype(m), decltype(k) *)>, Tag<const int &(const int *, int &&, int *const *)>);
  same(i) = 4;
  CHECK(length(array) == 3 && count(Five()) == 5 && i == 4 && add<long>(1.5, 1) == 2 && or_else<int>(nullptr, &i) == 4);
}

template <class T, class = void> struct HasSum : std::false_type {};
template <class T> struct HasSum<T, std::void_t<decltype(std::declval<T>().sum())>> : std::true_type {};
template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, int>::type pick(T);
template <class T> __device__ typename std::enable_if<!std::is_integral<T>::value, int>::type pick(T) { return 2; }
template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, int>::type pick(T) { return 1; }
template <int N, std::enable_if_t<(N > 2), int> = 0> __device__ int large() { return 1; }
template <int N, std::enable_if_t<N <= 2, int> = 0> __device__ int large() { return 0; }
template <class T> __device__ auto probe(T t, int) -> decltype(t.sum(), 1) { return 1; }
template <class T> __device__ int probe(T, long) { return 0; }
template <class T> __device__ auto unwrap(T value) {
  if constexpr (std::is_pointer_v<T>) return unwrap(*value);
  else return value;
}

TEST(substitution_failure) {
  int i = 3, *p = &i;
  CHECK(HasSum<Five>::value && !HasSum<int>::value && pick(1) == 1 && pick(1.) == 2);
  CHECK(large<3>() && !large<2>() && probe(Five(), 0) && !probe(1, 0) && unwrap(&p) == 3);
}

template <class... T> __device__ int left(T... n) { return (100 - ... - n); }
template <class... T> __device__ int right(T... n) { return (n - ...); }
template <class... T> __device__ bool all(T... n) { return (n && ...); }
template <class... T> struct Sizes { static constexpr int values[] = {sizeof(T)..., sizeof...(T)}; };
template <class... Bases> struct Mixin : Bases... { __device__ Mixin(Bases... bases) : Bases(bases)... {} };
template <std::size_t... I> __device__ void spell(Trace &t, std::index_sequence<I...>) { (t.add(I + 1), ...); }
template <class T> __device__ T largest(T only) { return only; }
template <class T, class... Rest> __device__ T largest(T head, Rest... rest) { T tail = largest(rest...); return head > tail ? head : tail; }
template <int I, class... T> struct At;
template <class H, class... T> struct At<0, H, T...> { using Type = H; };
template <int I, class H, class... T> struct At<I, H, T...> : At<I - 1, T...> {};
template <class F, class... A> __device__ auto apply(F f, A &&...args) -> decltype(f(std::forward<A>(args)...)) { return f(std::forward<A>(args)...); }

TEST(packs) {
  CHECK(left(1, 2, 3) == 94 && left() == 100 && right(9, 4, 1) == 6 && all() && !all(1, 0) && largest(1, 7, 3) == 7);
  CHECK(Sizes<char, long>::values[opaque(1)] == 8 && Sizes<>::values[0] == 0);
  Trace t;
  spell(t, std::make_index_sequence<4>());
  Mixin<Trace, Five> mixin(t, Five());
  CHECK(mixin.digits == 1234 && mixin.items[4] == 0 && apply(left<int, int>, 1, 2) == 97);
  SAME_TYPE(At<2, int, char, float, void>::Type, float);
}

template <class T> constexpr T pi = T(3.25);
template <> constexpr int pi<int> = 4;
template <class T> constexpr bool is_pair = false;
template <class A, class B> constexpr bool is_pair<std::pair<A, B>> = true;
template <class T> __device__ T stored = 2;
template <auto V> struct Constant { static constexpr auto value = V; };
enum class Op { Add, Mul };
template <Op op, bool negate = false> __device__ int run(int a, int b) { int n = op == Op::Add ? a + b : a * b; return negate ? -n : n; }
__device__ int square(int n) { return n * n; }
template <int (*F)(int)> __device__ int call(int n) { return F(n); }
template <class T> class Secret {
  T value = 6;
  template <class U> friend __device__ U reveal(const Secret<U> &);
};
template <class U> __device__ U reveal(const Secret<U> &secret) { return secret.value; }
template <int N> __device__ int tickets() { static int n = N; return n++; }

TEST(value_templates) {
  CHECK(pi<float> == 3.25f && pi<int> == 4 && is_pair<std::pair<int, int>> && !is_pair<int> && ++stored<int> == 3 && stored<long> == 2);
  SAME_TYPE(decltype(Constant<'a'>::value), const char);
  CHECK(run<Op::Mul, true>(2, 3) == -6 && run<Op::Add>(2, 3) == 5 && call<square>(3) == 9 && reveal(Secret<int>()) == 6);
  CHECK(tickets<1>() == 1 && tickets<5>() == 5 && tickets<1>() == 2);
}
