//! Long input compiles, and input past a stated limit is a located error.

use crate::sandbox::{KEYWORDS, Sandbox, assert_has};

fn log(top: &str, body: &str, status: i32) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", format!("{KEYWORDS}{top}\n__global__ void k(int *o, int n) {{ {body} }}"));
    sandbox.log("rhipcc -fcuda-is-device -O0 -S -emit-llvm -o /dev/null k.hip", status)
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn long_chains_compile() {
    let branches = joined(3000, " else ", |i| format!("if (n == {i}) *o = {i};"));
    let choices = joined(3000, "", |i| format!("n == {i} ? {i} : "));
    let [sum, all] = [" + ", " && "].map(|operator| joined(3000, operator, |_| "n".into()));
    assert_eq!(log("", &format!("{branches} o[1] = {choices} 0; o[2] = {sum}; o[3] = {all};"), 0), "");
}

#[test]
fn each_limit_is_an_error_with_a_place() {
    let doubling = joined(24, "\n", |i| format!("#define M{} M{i} M{i}", i + 1));
    let members =
        "struct S0 { char c; };".to_owned() + &joined(20, "", |i| format!("struct S{} {{ S{i} a, b; }};", i + 1));
    let parameters = format!("__device__ void f({});", joined(4097, ",", |_| "int".into()));
    let recursion = format!("constexpr int f(int n) {{ return n ? f(n - 1){} : 0; }}", "+1".repeat(300));
    for (top, body, message) in [
        ("", format!("*o = n{};", "+n".repeat(1 << 17)), "long; split it"),
        ("", "{".repeat(2049) + &"}".repeat(2049), "more than 2048 deep"),
        ("", format!("*o = {}n;", "~".repeat(2049)), "more than 2048 deep"),
        ("#include \"k.hip\"", String::new(), "200"),
        ("#define F(x) x", format!("{}{};", "F(".repeat(300), ")".repeat(300)), "256"),
        (&format!("#define M0 {}\n{doubling}", ";".repeat(1000)), "M24".into(), "more than 10000000 tokens"),
        (&parameters, format!("f({});", joined(4097, ",", |_| "0".into())), "more than 4096 parameters"),
        (&recursion, "constexpr int c = f(1000);".into(), "nest too deep"),
        ("template <int N> __device__ void f() { f<N + 1>(); }", "f<0>();".into(), "more than 2048 deep"),
        (
            "template <int N> __global__ void g() {} template <int N> void f() { g<N * 0><<<1, 1>>>(); f<N + 1>(); } void h() { f<0>(); }",
            String::new(),
            "more than 2048 deep",
        ),
        (
            "template <class, class> struct P {}; template <class T> __device__ void f(T) { f(P<T, T>()); }",
            "f(0);".into(),
            "more than 262144 parts",
        ),
        (&members, "S20 *p = 0; *p = {};".into(), "more than 1048576 members"),
        ("", "int a[] = {[1 << 20] = 1};".into(), "less than 1048576"),
        ("constexpr int f(int n) { return f(n); }", "constexpr int c = f(0);".into(), "limit of 1024"),
    ] {
        let log = log(top, &body, 1);
        assert!(log.starts_with("k.hip:"), "{log}");
        assert_has(&log, message);
    }
}

#[test]
fn a_huge_value_cannot_be_passed() {
    let sandbox = Sandbox::new();
    for kernel in ["k(Big) {}", "k(Big *p, void (*f)(Big)) { f(*p); }", "k(Big (*f)()) { f(); }"] {
        sandbox.write("k.hip", format!("struct Big {{ int a[1 << 30]; }};\n__global__ void {kernel}"));
        let log = sandbox.log("rhipcc -fcuda-is-device -O0 -emit-llvm k.hip", 1);
        assert!(log.starts_with("k.hip:2:"), "{log}");
        assert_has(&log, "4 GiB or more cannot be passed");
    }
}
