//! One input for each kind of panic or invalid IR that `./x fuzz` has found. Each is now an ordinary error.

use crate::sandbox::{KEYWORDS, Sandbox};

/// Each with a part of its message.
const PROGRAMS: &[(&str, &str)] = &[
    ("struct A; __device__ ~A() {}", "must be a non-static member"),
    ("struct A { __device__ static A() {} }; __global__ void k() { A a; }", "must be a non-static member"),
    ("struct A { __device__ ~A(int) {} }; __global__ void k() { A a; }", "cannot have parameters"),
    ("__device__ void f() = default; __global__ void k() { f(); }", "can be `= default`"),
    ("__device__ int f(int n = f()); __global__ void k() { f(); }", "nest more than"),
    ("struct A { __device__ A(A); }; __global__ void k(A *a) { A b(*a); }", "nest more than"),
    ("struct A { int n = A{}.n; }; __global__ void k() { A a{}; }", "nest more than"),
    ("__device__ int f() asm(\"llvm.trap\"); __global__ void k(int *p) { *p = f(); }", "`llvm.trap`"),
    ("struct A { __device__ A() : A() {} }; __global__ void k() { static A a; }", "constant"),
    ("__device__ double operator new(unsigned long, int); __global__ void k() { new (1) int; }", "must return"),
    ("__global__ void k(int n) { [n]() static { return n; }(); }", "not captured"),
    ("__device__ int n asm(\"llvm.used\") = 1;", "`llvm.used`"),
];

#[test]
fn each_is_a_located_error() {
    let sandbox = Sandbox::new();
    for (program, message) in PROGRAMS {
        sandbox.write("k.hip", format!("{KEYWORDS}{program}"));
        let log = sandbox.log("rhipcc -fcuda-is-device -S -emit-llvm -o /dev/null k.hip", 1);
        assert!(log.starts_with("k.hip:5:") && log.contains(message), "{program}\n{log}");
    }
}
