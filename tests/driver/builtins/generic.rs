//! The builtins that every target has.

use super::compare::{assert_none, differences};
use crate::sandbox::{Sandbox, assert_has};

const PARAMS: &str = "int i, unsigned u, unsigned w, long l, unsigned long long ull, float f, float g, double d, \
                      _Float16 h, F4 v, I4 n, int *ip, unsigned *up, float *fp, double *dp, F4 *vp";
const TYPES: &str = "typedef float F4 __attribute__((ext_vector_type(4)));
                     typedef int I4 __attribute__((ext_vector_type(4)));\n";

/// Calls without `__builtin_`, separated by semicolons.
const AS_IN_CLANG: &str = "clz(u); clzll(ull); clzg(u, 32); ctz(u); ctzl(l); ctzg(ull); popcount(u); popcountll(ull);
    parity(u); clrsb(i); ffs(i); ffsll(l); bswap16(u); bswap64(ull); bitreverse8(u); bitreverse32(u); rotateleft32(u, w);
    rotateright64(ull, u); abs(i); labs(l); fabsf(f); sqrt(d); sqrtf(f); sqrtf16(h); floorf(f); ceil(d); truncf(f);
    rintf(f); round(d); roundevenf(f); nearbyint(d); canonicalizef(f); expf(f); exp2f(f); logf(f); log2f(f); log10f(f);
    copysignf(f, g); fminf(f, g); fmax(d, f); fminimum_numf(f, g); fmodf(f, g); fmaf(f, g, f); ldexpf(f, i);
    scalbn(d, i); powif(f, 3); lrintf(f); llround(d); frexpf(f, ip); frexp(d, ip); logbf(f); inff(); huge_val();
    nanf(\"0x12\"); nans(\"\"); signbit(f); signbit(d); isnan(f); isinf(d); isfinite(f); isnormal(d); issubnormal(f);
    iszero(f); issignaling(f); isfpclass(f, 0x204); isinf_sign(f); isgreater(f, d); isless(f, g); islessgreater(f, g);
    isunordered(f, g); elementwise_sqrt(v); elementwise_fma(v, v, v); elementwise_abs(n); elementwise_min(n, n + n);
    elementwise_max(u, w); elementwise_minimum(f, g); elementwise_add_sat(u, w); elementwise_sub_sat(n, n + n);
    elementwise_popcount(n); elementwise_bitreverse(n); elementwise_fshl(u, w, u); reduce_add(n); reduce_max(n);
    reduce_min(v); reduce_xor(n); add_overflow(i, u, ip); mul_overflow(l, l, up); sadd_overflow(i, i, ip);
    usub_overflow(u, w, up); addc(u, w, u, up); subc(u, w, u, up); memcpy(ip, dp, u); memmove(fp, ip, 64);
    memset(dp, i, ull); memcpy_inline(ip, up, 12); prefetch(fp); nontemporal_load(fp); nontemporal_load(vp);
    nontemporal_store(d, dp); assume_aligned(fp, 64); shufflevector(v, v + v, 7, 0); expect(l, 1); trap();
    readcyclecounter(); readsteadycounter(); strlen(\"four\")";

#[test]
fn they_give_clangs_ir() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let function = |(index, call): (usize, &str)| {
        let (call, name) = (call.trim(), call.trim().split('(').next().unwrap());
        format!("__device__ auto {name}_{index}({PARAMS}) {{ return __builtin_{call}; }}\n")
    };
    let source: String = AS_IN_CLANG.split(';').enumerate().map(function).collect();
    assert_none(&differences(&sandbox, &format!("{TYPES}{source}"), "gfx942", ""));
}

/// The optimised IR of a kernel that stores the value of each of the `expressions`.
fn folded(expressions: &str) -> String {
    let sandbox = Sandbox::new();
    let stores: String = expressions.split(';').map(|expression| format!("*out = {expression};\n")).collect();
    sandbox.write("k.hip", format!("__global__ void k(volatile int *out) {{ int a; short b; {stores} }}"));
    let text = sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx942 -S -emit-llvm k.hip -o -");
    let values = text.lines().filter_map(|line| line.trim().strip_prefix("store volatile i32 ")?.split(',').next());
    values.collect::<Vec<_>>().join(" ")
}

#[test]
fn strings_are_measured_and_compared() {
    let expressions = r#"__builtin_strlen("") ; __builtin_strlen("a\0b"); __builtin_strcmp("ab", "ab");
        __builtin_strcmp("ab", "abc") < 0; __builtin_strcmp("\xff", "a") > 0; __builtin_strncmp("abc", "abd", 2);
        __builtin_strncmp("a\0b", "a\0c", 3); __builtin_memcmp("a\0b", "a\0c", 3) < 0; __builtin_memcmp("a", "b", 0)"#;
    assert_eq!(folded(expressions), "0 1 0 1 1 0 0 1 0");
    let constant = expressions.split(';').map(|expression| format!("sizeof(char[1 + ({expression})]) - 1"));
    assert_eq!(folded(&constant.collect::<Vec<_>>().join(";")), "0 1 0 1 1 0 0 1 0");
}

#[test]
fn aligned_objects_of_up_to_eight_bytes_are_lock_free() {
    let expressions = "__atomic_always_lock_free(8, 0); __atomic_always_lock_free(16, 0); __atomic_is_lock_free(3, 0);
        __atomic_is_lock_free(4, &a); __atomic_always_lock_free(4, &b); __c11_atomic_is_lock_free(2)";
    assert_eq!(folded(expressions), "1 0 0 1 0 1");
}

#[test]
fn what_the_back_end_lacks_comes_from_the_math_library() {
    let sandbox = Sandbox::new();
    let unary = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt erf erfc exp exp2 exp10 expm1 log \
                 log2 log10 log1p logb ilogb lgamma tgamma lrint llround";
    let calls = unary.split(' ').map(|name| (name, "x[1]"));
    let calls = calls
        .chain(["pow", "atan2", "fmod", "fdim", "hypot", "nextafter", "remainder"].map(|name| (name, "x[1], x[2]")));
    let calls =
        calls.chain([("powi", "x[1], *n"), ("ldexp", "x[1], *n"), ("frexp", "x[1], n"), ("modf", "x[1], x + 2")]);
    let kernels = calls.map(|(name, args)| {
        format!(
            "__global__ void {name}_f(float *x, int *n) {{ *x = __builtin_{name}f({args}); }}
             __global__ void {name}_d(double *x, int *n) {{ *x = __builtin_{name}({args}); }}\n"
        )
    });
    sandbox.write("k.hip", kernels.collect::<String>());
    let text = sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx942 -nogpulib -S -emit-llvm k.hip -o -");
    ["@__ocml_sin_f32(", "@__ocml_pow_f64(", "@__ocml_exp_f64(", "@llvm.exp.f32("]
        .iter()
        .for_each(|call| assert_has(&text, call));
    sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx942 -O1 k.hip -o k.o");
}

#[test]
fn a_pointer_to_shared_memory_has_the_vendors_size() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", "static_assert(sizeof(__attribute__((address_space(3))) int *) == SIZE);");
    sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx942 -DSIZE=4 -fsyntax-only k.hip");
    sandbox.run("rhipcc -fcuda-is-device --offload-arch=sm_90 -DSIZE=8 -fsyntax-only k.hip");
}
