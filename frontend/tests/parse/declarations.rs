//! Declarations at namespace and class level.

use expect_test::expect;

use crate::check;

#[test]
fn declarators_fold_into_types() {
    check(
        r"
        long unsigned const long a, *const b[2][3], (*c)[4], (&d)(int, ...);
        void (*signal(int, void (*)(int)))(int);
        struct S; int S::*field; int (S::*method)(void) const &;
        auto trailing(float (&)[3], int (x), int (S)) noexcept(true) -> char *;
        int (max)(int a, int b = 2), direct(3), braced{4};
        typedef int Fn(int); using Row = const float (*)[8];
        unsigned __int128 wide; _Complex float z; __typeof__(a) like; decltype(auto) same = a;
        ",
        expect![[r#"
            a: const unsignedlonglong
            b: [2][3]const *const unsignedlonglong
            c: *[4]const unsignedlonglong
            d: &(_: int ...) -> const unsignedlonglong
            fn signal(_: int, _: *(_: int) -> void) -> *(_: int) -> void
            Struct S
            field: S::*int
            method: S::*() const & -> int
            fn trailing(_: &[3]float, x: int, _: (_: S) -> int) -> *char
            fn max(a: int, b: int = 2) -> int
            direct: int (3)
            braced: int {4}
            alias Fn = (_: int) -> int
            alias Row = *[8]const float
            wide: unsignedint128
            z: unsupported("_complex")
            like: typeof(a)
            same: decltype(auto) = a
        "#]],
    );
}

#[test]
fn attributes_stand_anywhere() {
    check(
        r#"
        __attribute__((global)) void __attribute__((launch_bounds(256, 2))) k(int *__restrict__ p [[maybe_unused]]);
        [[gnu::always_inline]] static __noinline__ int f() __attribute__((const, __pure__)) asm("g");
        typedef float v4 __attribute__((ext_vector_type(4), aligned(16)));
        __attribute__((address_space(3))) int *__attribute__((address_space(1))) p;
        struct alignas(8) A { __declspec(property(get = getx)) int x; } __attribute__((packed));
        template <int N> __attribute__((launch_bounds(N < 4 ? 4 : N))) void t();
        extern "C" { int c1; extern "C++" int c2; } extern "C" int c3();
        "#,
        expect![[r#"
            @global @launch_bounds(256, 2) fn k(@maybe_unused p: restrict *int) -> void
            @always_inline @noinline @const @pure @asm("g") static fn f() -> int
            @aligned(16) alias v4 = @ext_vector_type(4) float
            p: @address_space(1) *@address_space(3) int
            @aligned(8) @packed Struct A { @property(getx) x: int; }
            <N: int> @launch_bounds((Lt(N, 4) ? 4 : N)) fn t() -> void
            extern_c c1: int
            extern c2: int
            extern extern_c fn c3() -> int
        "#]],
    );
}

#[test]
fn classes() {
    check(
        r#"
        struct B { typedef int I; };
        class D final : public B { I *i; unsigned a : 3, : 0; int n = 1 < 2, m{3}; friend struct B; friend B; };
        struct E : B { E(); explicit E(int x) : B{}, y(x) {} ~E() = default; operator const int *() const; int y; };
        struct O { O &operator=(O &&) = delete; virtual int operator()(int) override = 0; void *operator new[](unsigned long); };
        E::E() : y{1} { I *p; } E::~E() {} E::operator const int *() const { return 0; }
        typedef struct { union { int u; float f; }; } *Ptr, Plain;
        enum class Colour : char { Red, Green = Red + 1, }; enum { One } one;
        long double operator""_km(long double);
        "#,
        expect![[r#"
            Struct B { alias I = int; }
            Class D : Public B { i: *I; a: unsignedint : 3; _: unsignedint : 0; n: int = Lt(1, 2); m: int {3}; friend Struct B; friend Class B; }
            Struct E : Public B { Constructor E() -> void; explicit Constructor E(x: int) -> void : B {} : y (x) { }; Destructor ~ E() -> void = Default; Conversion operator *const int() const -> *const int; y: int; }
            Struct O { fn operator=(_: &&O) -> &O = Delete; virtual fn operator()(_: int) -> int = Pure; fn operator new[](_: unsignedlong) -> *void; }
            Constructor E::E() -> void : y {1} { let p: *I; }
            Destructor E::~ E() -> void { }
            Conversion E::operator *const int() const -> *const int { return 0; }
            Struct _ linked as Plain { Union _ anonymous { u: int; f: float; }; }
            alias Ptr = *defined _
            alias Plain = defined _
            enum class Colour: char {Red, Green = Add(Red, 1)}
            enum _ {One}
            one: defined _
            fn operator""_km(_: longdouble) -> longdouble
        "#]],
    );
}

#[test]
fn templates() {
    check(
        r"
        template <class T, int N = (3 > 2), template <class> class... C> struct A { template <class U> static U f(); };
        template <class T> struct A<T *, 0> : A<T, 1> {};
        template <class T, int N, template <class> class... C> template <class U> U A<T, N, C...>::f() { U *u; }
        template <class T, typename T::type V, class = A<A<T>>> using Alias = typename T::template of<V>::type;
        template <class... T> constexpr int count = sizeof...(T);
        template <> constexpr int count<> = 0;
        int two = count<int, int>, three = 3;
        template struct A<int>; extern template int g<int(float), int(3)>(A<A<A<int>>>);
        template <class T> A(T) -> A<T>;
        void abbreviated(auto a, const auto &...rest);
        ",
        expect![[r#"
            <T, N: int = (Gt(3, 2)), ...C: <_>> Struct A { <U> static fn f() -> U; }
            <T> Struct A<type *T, 0> : Public A<type T, 1> { }
            <T, N: int, ...C: <_>> <U> fn A<type T, N, type ...C>::f() -> U { let u: *U; }
            <T, V: T::type, _ = type A<type A<type T>>> alias Alias = T::of<V>::type
            <...T> constexpr count: int = sizeof...(T)
            <> constexpr count<>: int = 0
            two: int = count<type int, type int>
            three: int = 3
            instantiation Struct A<type int>
            extern instantiation fn g<type (_: float) -> int, type int(3)>(_: A<type A<type A<type int>>>) -> int
            <T> DeductionGuide A(_: T) -> A<type T>
            <auto:1, ...auto:2> fn abbreviated(a: auto:1, rest: ...&const auto:2) -> void
        "#]],
    );
}

#[test]
fn undeclared_types_are_guessed() {
    check(
        r"
        FILE *open(const std::string &, size_t, Options *o);
        std::map<int, std::vector<foo>> table;
        std::mt19937 generator(123), other(std::time(0));
        ",
        expect![[r#"
            fn open(_: &const std::string, _: size_t, o: *Options) -> *FILE
            table: std::map<type int, std::vector<foo>>
            generator: std::mt19937 (123)
            other: std::mt19937 (std::time(0))
        "#]],
    );
}

#[test]
fn pragmas_hold_until_changed() {
    check(
        r"
        #pragma pack(push, 2)
        struct Packed {};
        #pragma pack(pop)
        struct Natural {};
        #pragma clang force_cuda_host_device begin
        #pragma STDC FP_CONTRACT OFF
        void both() { { } }
        #pragma clang force_cuda_host_device end
        void host();
        #pragma clang fp exceptions(strict)
        ",
        expect![[r#"
            Struct Packed pack 2 { }
            Struct Natural { }
            force_host_device fn both() -> void { contract Off { } }
            fn host() -> void
            _: ERROR(option 'exceptions' of '#pragma clang fp' is not supported)
        "#]],
    );
}
