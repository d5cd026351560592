//! Statements and expressions.

use expect_test::expect;

use crate::check_body;

#[test]
fn operators_bind_as_in_the_standard() {
    check_body(
        "int a, b, c; struct T {};",
        r"
        a = b += c ? a, b : c = 1, a ?: b;
        a || b && c | a ^ b & c == a < b << c + a * b.*c;
        a - b - c * a / b + c >> 1;
        -a++ * *&b + !~--c;
        (T)-a + (a)-b + sizeof(T) * sizeof a + alignof(T *);
        static_cast<T &&>(a).x->~T(), T(a), T{a}, (T){.x = 1, [2] = 3}, unsigned(a);
        new (a) T *[b]{}, ::new T(1), delete[] a, throw;
        a = __extension__({ int t = 1; t; });
        __builtin_offsetof(T, x.y[1]) + __is_same(const T, int[]);
        ",
        expect![[r#"
            Comma((a = (b Add= (c ? Comma(a, b) : (c = 1)))), (a ?  : b));
            LogicalOr(a, LogicalAnd(b, Or(c, Xor(a, And(b, Eq(c, Lt(a, Shl(b, Add(c, Mul(a, DotStar(b, c)))))))))));
            Shr(Add(Sub(Sub(a, b), Div(Mul(c, a), b)), c), 1);
            Add(Mul(Minus(PostIncrement(a)), Deref(AddressOf(b))), Not(Complement(PreDecrement(c))));
            Add(Add(Sub(Add(CStyle(Minus(a) as T), (a)), b), Mul(sizeof(type T), sizeof(a))), alignof(type *T));
            Comma(Comma(Comma(Comma(Static(a as &&T).x->~ T(), T(a)), T{a}), type T{.x = 1, [2] = 3}), type unsignedint(a));
            Comma(Comma(Comma(new(a) [b]*T {}, new() T (1)), delete[] a), throw );
            (a = ({ let t: int = 1; t; }));
            Add(__builtin_offsetof(type T, x.y[1]), __is_same(type const T, type []int));
        "#]],
    );
}

#[test]
fn control_flow() {
    check_body(
        "int a, b; struct T {};",
        r#"
        if (a) if (b) a++; else b++;
        if constexpr (int x = 1; x) {} else if (T *p = 0) return; else return {1};
        for (int T = 0; T * a; ) continue;
        T * a;
        for (auto &[k, v] : {1, 2}) for (;;) break;
        do a--; while (a);
        switch (a) { case 1 ... 3: case b ? 4 : 5: [[fallthrough]]; default: }
        again: goto again;
        try { } catch (const T &e) { } catch (...) { }
        asm volatile("mov" " %0" : [out] "=v"(a) : "s"(b) : "memory"); asm("" ::: "memory"); asm("nop");
        #pragma unroll (4)
        #pragma clang loop unroll(disable) vectorize_width(2)
        while (a) {
        #pragma clang fp contract(fast)
        }
        "#,
        expect![[r#"
            if a then if b then PostIncrement(a); else PostIncrement(b); end end
            if constexpr let x: int = 1; x then { } else if p: *T = 0 then return ; else return {1}; end end
            for (let T: int = 0; Mul(T, a); ) continue;
            let a: *T;
            for ([k, v]: &auto in {1, 2}) for (; ; ) break;
            do PostDecrement(a); while a;
            switch a { case 1...3: case (b ? 4 : 5): @fallthrough ; default: ; }
            again: goto again;
            try { } catch (e: &const T) { } catch () { }
            asm volatile "mov" " %0" out(out "=v" a) in("s" b) clobber("memory");
            asm "" out() in() clobber("memory");
            asm "nop";
            @unroll(4) @loop_unroll(disable) @loop_vectorize_width(2) while a { contract Fast }
        "#]],
    );
}

#[test]
fn declarations_differ_from_expressions() {
    check_body(
        "int a, b; struct T { typedef int I; static int v; }; typedef T U;",
        r"
        T * p; a * b; U::I * q; U::v * b;
        T (*f)(int); T (x); T(a).g(); T y(T), z(T(a), 1), w(int(a) + 1);
        { int T; T * b; }
        __attribute__((shared)) extern float tile[];
        struct L { int m() { return n * a; } int n; } l;
        using V = T; V * v; namespace fs = std::filesystem; using namespace fs;
        ",
        expect![[r#"
            let p: *T;
            Mul(a, b);
            let q: *U::I;
            Mul(U::v, b);
            let f: *(_: int) -> T;
            let x: T;
            T(a).g();
            let fn y(_: T) -> T, z: T (T(a), 1), w: T (Add(type int(a), 1));
            { let T: int; Mul(T, b); }
            let @shared extern tile: []float;
            let Struct L { fn m() -> int { return Mul(n, a); }; n: int; }, l: defined L;
            let alias V = T;
            let v: *V;
            let namespace fs = std::filesystem;
            let using namespace fs;
        "#]],
    );
}

#[test]
fn template_brackets() {
    check_body(
        "template <class T, int N = 0> void k(T); template <class T> struct V; int a, b, c;",
        r"
        k<V<V<int>>, (1 > 2)><<<a, b >> 1>>>(c);
        k<int><<<1, size<V<int>>>>>(c);
        f(a < b, c > (a));
        a.x < b && c > (a);
        a.get<0>(), a.template get<V<int>>();
        (k<int>)(a);
        (a + ...), (... && a), (a << ... << b), (f(a), ...), f(a...);
        ",
        expect![[r#"
            launch k<type V<type V<type int>>, (Gt(1, 2))> [a, Shr(b, 1)](c);
            launch k<type int> [1, size<type V<type int>>](c);
            f(Lt(a, b), Gt(c, (a)));
            LogicalAnd(Lt(a.x, b), Gt(c, (a)));
            Comma(a.get<0>(), a.get<type V<type int>>());
            (k<type int>)(a);
            Comma(Comma(Comma(Comma(fold Binary(Add)(a; ), fold Binary(LogicalAnd)(; a)), fold Binary(Shl)(a; b)), fold Binary(Comma)(f(a); )), f(a...));
        "#]],
    );
}

#[test]
fn lambdas() {
    check_body(
        "int a; struct T {};",
        r"
        auto f = [=, &a, T = 1, *this] __attribute__((device)) (auto x, int y = 2) mutable -> int { return T * x; };
        [&]() __attribute__((device)) { }();
        (void)[]<class U>(U u) constexpr { U * p; };
        g([this] { }, [] mutable { });
        ",
        expect![[r#"
            let f: auto = [=, &a, T = 1, this] <auto:1> @device fn operator()(x: auto:1, y: int = 2) -> int { return Mul(T, x); };
            [&] @device fn operator()() const -> auto { }();
            CStyle([] <U> constexpr fn operator()(u: U) const -> auto { let p: *U; } as void);
            g([&this] fn operator()() const -> auto { }, [] fn operator()() -> auto { });
        "#]],
    );
}

#[test]
fn undeclared_names_are_guessed() {
    check_body(
        "int a, n;",
        r#"
        FILE *f = fopen("x"); hipEvent_t start, stop;
        auto t = std::chrono::duration_cast<std::chrono::nanoseconds>(now() - a).count();
        std::map<int, std::vector<foo *>>::iterator it;
        std::vector<float> v(n * n), w(std::size(v));
        a = (clock_t)a + (off_t *)a + (RAND_MAX) - 1 + (std::max)(a, n);
        if (errno < 0 || EOF & a) std::cout << a;
        for (std::string &s : v) ;
        "#,
        expect![[r#"
            let f: *FILE = fopen("x");
            let start: hipEvent_t, stop: hipEvent_t;
            let t: auto = std::chrono::duration_cast<std::chrono::nanoseconds>(Sub(now(), a)).count();
            let it: std::map<type int, std::vector<type *foo>>::iterator;
            let v: std::vector<type float> (Mul(n, n)), w: std::vector<type float> (std::size(v));
            (a = Add(Sub(Add(Add(CStyle(a as clock_t), CStyle(a as *off_t)), (RAND_MAX)), 1), (std::max)(a, n)));
            if LogicalOr(Lt(errno, 0), And(EOF, a)) then Shl(std::cout, a); end
            for (s: &std::string in v) ;
        "#]],
    );
}
