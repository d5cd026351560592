//! Which kernels host code instantiates, and under what names.

use std::collections::BTreeSet;

use object::{Object, ObjectSymbol, SymbolKind};

use crate::sandbox::{Sandbox, assert_has};

const RHIPCC: &str = "rhipcc -fcuda-is-device --offload-arch=gfx942";
const KERNEL: &str = "#include <hip/hip_runtime.h>\ntemplate <class T> __global__ void k(T) {}\n";

/// The kernels and variables that the runtime can look up.
fn exports(code_object: &[u8]) -> BTreeSet<String> {
    let file = object::File::parse(code_object).unwrap();
    let data = file.dynamic_symbols().filter(|symbol| symbol.kind() == SymbolKind::Data);
    data.map(|symbol| symbol.name().unwrap().trim_end_matches(".kd").to_owned()).collect()
}

fn compiled(source: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", source);
    sandbox.run(&format!("{RHIPCC} -Werror k.hip"));
    exports(&sandbox.read("k.hsaco")).into_iter().collect()
}

fn refused(source: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", source);
    sandbox.log(&format!("{RHIPCC} k.hip"), 1)
}

/// The lists are what clang 22 exports for these files on AMD's own headers.
#[test]
fn instances_and_their_names_are_clangs() {
    for (source, names) in [
        (include_str!("../launches/forms.hip"), include_str!("../launches/forms.names")),
        (include_str!("../launches/names.hip"), include_str!("../launches/names.names")),
    ] {
        assert_eq!(compiled(source), names.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_launch_that_cannot_be_read_is_an_error_that_names_the_way_out() {
    for host in [
        "void f() { k<<<1, 1>>>(mystery()); }",
        "void f() { k<mystery_t><<<1, 1>>>(0); }",
        "template <class T> void g(T t) { k<<<1, 1>>>(t); } void f() { g(mystery()); }",
        "void f() { mystery([](auto x) { k<<<1, 1>>>(x); }); }",
        "void f() { if constexpr (mystery) k<<<1, 1>>>(1); }",
        "void f() { k<<<1, 1>>>(1 1); }",
        "template <class T> struct S { void go() { k<<<1, 1>>>(T()); } }; void f() { mystery().go(); }",
        "template <class T> struct S { S() { k<<<1, 1>>>(T()); } }; void f() { S<mystery_t> s; }",
        "void g(int); template <class T> void g(T t) { k<<<1, 1>>>(t); } void f() { g(mystery()); }",
    ] {
        let log = refused(&format!("{KERNEL}{host}"));
        assert_has(&log, "k.hip:3:");
        assert_has(&log, "--instantiate");
    }
}

#[test]
fn host_code_that_leads_to_no_launch_is_not_read() {
    let host = "struct S : unknown::base { unknown x; void f() { @ } };\n\
                static_assert(sizeof(unknown) == 4);\n\
                int g(unknown u) { return u.k + std::k(nonsense nonsense nonsense); }\n\
                void f(unknown u) { u.call(1 2); k<<<u.grid, 1>>>(1.f); throw u; }";
    assert_eq!(compiled(&format!("{KERNEL}{host}")), ["_Z1kIfEvT_"]);
}

#[test]
fn a_capture_is_never_guessed() {
    let launch = |init: &str, captures: &str| {
        format!(
            "{KERNEL}void f(int *p) {{ const int n = {init}; k<<<1, 1>>>([{captures}] __device__ {{ *p = n; }}); }}"
        )
    };
    assert_has(&refused(&launch("MYSTERY", "=")), "cannot tell whether this host variable is a constant");
    assert_eq!(compiled(&launch("MYSTERY", "p, n")).len(), 1);
    assert_eq!(compiled(&launch("mystery(p)", "=")).len(), 1);
}

#[test]
fn a_library_that_would_add_kernels_is_refused() {
    assert_has(&refused("#include <thrust/sort.h>\nvoid f(int *p) { thrust::sort(p, p + 1); }"), "thrust/sort.h");
}

#[test]
fn a_static_variable_is_exported_only_if_host_code_names_it() {
    let source = "static __constant__ int set[2], unset[2];\nextern const int shared = 1;\nconst int own = 2;\n\
                  extern \"C\" __global__ void k(int *p) { *p = set[*p] + unset[*p] + own; }\n\
                  void f() { hipMemcpyToSymbol(set, 0, 8); }";
    assert_eq!(compiled(source), ["_ZL3set", "k", "shared"]);
}

#[test]
fn constant_operands_are_mangled_as_written() {
    let source = "template <int> struct A {}; constexpr int c = 2; __device__ int object;\n\
                  template <int N> __global__ void sum(A<N * (2 + 1)>, A<N + c>, A<N + -1>) {}\n\
                  template <int &R> __global__ void refer() {}\n\
                  void f() { sum<1><<<1, 1>>>({}, {}, {}); refer<object><<<1, 1>>>(); }";
    let names =
        ["_Z3sumILi1EEv1AIXmlT_plLi2ELi1EEES0_IXplT_L_ZL1cEEES0_IXplT_ngLi1EEE", "_Z5referIL_Z6objectEEvv", "object"];
    assert_eq!(compiled(source), names);
}

#[test]
fn a_name_that_we_cannot_mangle_exactly_is_refused() {
    let log = refused("template <class T> __global__ void k(T a, decltype(a + 1)) {}\nvoid f() { k<<<1, 1>>>(1, 2); }");
    assert_has(&log, "k.hip:1:36: error: cannot give this the name");
}
