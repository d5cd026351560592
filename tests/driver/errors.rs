//! Wrong or unsupported C++ is an error on the line that holds it.

use crate::sandbox::{Sandbox, assert_has};

const RHIPCC: &str =
    "rhipcc -fcuda-is-device --offload-arch=gfx942 -fsyntax-only -ferror-limit=0 -Werror=c++11-narrowing";

const DECLARATIONS: &str = "\
#include <hip/hip_runtime.h>
struct S { int x; const int c = 1; __device__ void change(); private: int secret; };
struct Fixed { __device__ explicit Fixed(int); Fixed(const Fixed &) = delete; };
struct Opaque; struct Shared : virtual S {}; enum class E { A }; struct Bits { int b : 2; };
__device__ void two(int, long); __device__ void two(long, int); int host(); int host_variable;
template <class T> __device__ void same(T, T); template <int N> struct Deep { static const int v = Deep<N + 1>::v; };
__global__ void other(); constexpr int endless() { for (;;); } __host__ __device__ inline int both() { return 1; }
";

/// Each statement with a part of its message.
const STATEMENTS: &[(&str, &str)] = &[
    ("missing = 1;", "undeclared identifier `missing`"),
    ("int *p = 1.5;", "cannot convert `double` to `int *`"),
    ("const int n = 1; n++;", "cannot change"),
    ("S s; s.c = 2;", "cannot change"),
    ("S s; s.y = 2;", "no member named `y`"),
    ("S s; s.secret = 2;", "private member"),
    ("const S s{}; s.change();", "no matching function `change`"),
    ("int &r = 1;", "cannot refer"),
    ("int &r;", "must be initialised"),
    ("Bits b; int *p = &b.b;", "has no address"),
    ("Fixed f = 1;", "cannot convert"),
    ("Fixed f(1), g(f);", "is deleted"),
    ("Opaque o;", "incomplete"),
    ("int n = E::A;", "cannot convert"),
    ("int a[2] = {1, 2, 3};", "too many initialisers"),
    ("char text[2] = \"ab\";", "needs 3 elements"),
    ("int n = 1; char c{n}, d{1};", "narrows `int` to `char`"),
    ("unsigned u{-1};", "narrows"),
    ("int n[] = {1.0}; float f{1.5}, g{1};", "narrows `double` to `int`"),
    ("int n = threadIdx.x; int a[n];", "not a constant"),
    ("constexpr int n = 1 << 30, m = n * 4;", "not a constant"),
    ("constexpr int n = -1 << 2;", "not a constant"),
    ("constexpr int n = 3 << 31;", "not a constant"),
    ("constexpr int n = (3 << 31) ? 1 : 2;", "not a constant"),
    ("enum { A }; _Float16 h = 1; h = h + A;", "does not take"),
    ("struct R { __device__ operator int &(); } r; void (*f)(long &&) = 0; f(r);", "cannot refer"),
    ("constexpr double d = 1.0 / 0;", "not a constant"),
    ("constexpr float f = __builtin_inff() * 0;", "not a constant"),
    ("typedef int Wide __attribute__((aligned(8))); Wide a[2];", "cannot keep elements of 4 bytes aligned to 8"),
    ("Fixed f = {1};", "no matching constructor"),
    ("constexpr int n = endless();", "not a constant"),
    ("static_assert(sizeof(int) == 2, \"small\");", "static assertion failed: small"),
    ("int n; int n;", "redefinition"),
    ("float f = 1; f %= 2;", "does not take"),
    ("int *p = 0; p = static_cast<int *>((float *)p);", "cannot cast"),
    ("const int *p = 0; int *q = reinterpret_cast<int *>(p);", "cannot cast"),
    ("struct L { __device__ static void f(int *) {} __device__ static void f(const int *) {} }; L::f(0);", "ambiguous"),
    ("two(1, 1);", "ambiguous"),
    ("same(1, 1.f);", "no matching function `same`"),
    ("break;", "not in a loop"),
    ("switch (1) { case 1: case 1:; }", "duplicate case"),
    ("return 1;", "returns `void`"),
    ("int n = 0; auto f = [] { return n; };", "not captured"),
    ("int n = 0; auto f = [n] { n++; };", "cannot change"),
    ("host();", "host function `host`"),
    ("other();", "cannot be called from device code"),
    ("other<<<1, 1>>>();", "not supported"),
    ("__shared__ int n = 0;", "cannot have an initialiser"),
    ("static int n = threadIdx.x;", "not a constant"),
    ("throw 1;", "not supported"),
    ("int S::*member;", "pointers to members are not supported"),
    ("thread_local int n;", "`thread_local` is not supported"),
    ("int n __attribute__((cleanup(two)));", "attribute `cleanup` is not supported"),
];

fn log_of(source: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", format!("{DECLARATIONS}{source}"));
    sandbox.log(&format!("{RHIPCC} k.hip"), 1)
}

fn line(offset: usize) -> String {
    format!("k.hip:{}:", DECLARATIONS.lines().count() + 1 + offset)
}

#[test]
fn one_run_reports_each_statement_once() {
    let blocks: Vec<_> = STATEMENTS.iter().map(|(statement, _)| format!("{{ {statement} }}\n")).collect();
    let log = log_of(&format!("__global__ void k() {{\n{}}}", blocks.concat()));
    for (index, (statement, message)) in STATEMENTS.iter().enumerate() {
        let errors: Vec<_> =
            log.lines().filter(|text| text.starts_with(&line(index + 1)) && text.contains(": error: ")).collect();
        assert!(matches!(errors[..], [only] if only.contains(message)), "{statement}\n{errors:#?}");
    }
}

#[test]
fn what_device_code_reaches_must_be_device_code() {
    assert_has(&log_of("__global__ void k(int *p) { *p = host_variable; }"), "host variable `host_variable`");
    let through = "__host__ __device__ int f() { return host(); }\n__global__ void k() { f(); }";
    assert_has(&log_of(through), &format!("{}38: error: device code cannot call the host function", line(0)));
}

#[test]
fn an_error_in_an_instance_shows_the_chain_that_led_to_it() {
    let log = log_of(
        "template <class T> __device__ void inner(T t) { t.x; }\n\
         template <class T> __global__ void outer(T t) { inner(t); }\n\
         void launch() { outer<<<1, 1>>>(1); }",
    );
    assert_has(&log, &format!("{}51: error: `int` has no members", line(0)));
    assert_has(&log, &format!("{}49: note: in `inner<int>`, instantiated here", line(1)));
    assert_has(&log, &format!("{}17: note: in `outer<int>`, instantiated here", line(2)));
}

#[test]
fn what_is_unsupported_or_endless_is_named() {
    assert_has(&log_of("__global__ void k() { Shared s; }"), "virtual base classes are not supported");
    assert_has(&log_of("__global__ void k(int *p) { *p = Deep<0>::v; }"), "nest more than");
    let covariant = "struct A { int a; }; struct B { int b; }; struct C : A, B {};\n\
                     struct Base { __device__ virtual B *get(); };\n\
                     struct Derived : Base { __device__ C *get() { return 0; } };\n__global__ void k() { Derived d; }";
    assert_has(&log_of(covariant), "result needs adjusting");
    assert_has(&log_of("__global__ int k() { return 1; }"), "a kernel must");
    assert_has(&log_of("__global__ void k() { goto nowhere; }"), "no label `nowhere`");
    assert_has(&log_of("__global__ void k() {}\n__global__ void k() {}"), "redefinition of `k`");
    assert_has(&log_of("__global__ void k(int n) { if (n) goto end; int m = 1; end:; }"), "jump");
    assert_has(&log_of("__global__ void k(int n) { switch (n) { case 0: int m = 1; case 1:; } }"), "jump");
}
