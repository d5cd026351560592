use rhipcc_lsp::query;

use crate::Project;

const TYPES: &str = "#include <hip/hip_runtime.h>\nstruct Base { int inherited; };\nstruct P : Base { float mass; __device__ P(int seed, float scale); };\nnamespace n { enum class E { Red, Green }; }\n#define MAXIMUM(a, b) a\n";

fn offers(code: &str) -> Vec<String> {
    let project = Project::of(&format!("{TYPES}{code}\n__global__ void after() {{}}\n"));
    let found = query::complete(&project.workspace, &project.path, project.cursor);
    found.into_iter().flat_map(|found| found.offers).map(|offer| offer.name).collect()
}

#[test]
fn members_are_offered_in_half_typed_statements() {
    let statements = [
        "p->$",
        "p[0].$\n    int next = 0;",
        "float v = sqrtf(1 + p->$",
        "if (p->$",
        "if (p->$) {",
        "for (int i = 0; i < p->$",
        "assert(p->$",
        "float v = undeclared + p->$;",
    ];
    for statement in statements {
        assert_eq!(
            offers(&format!("__global__ void k(P* p) {{\n    {statement}\n}}")),
            ["inherited", "mass"],
            "{statement}"
        );
    }
    assert_eq!(offers("void host(P p) { p.ma$ }"), ["mass"]);
    assert_eq!(offers("__global__ void k() { int i = threadIdx.$ }"), ["x", "y", "z"]);
    assert_eq!(offers("__global__ void k() { n::E::$ }"), ["Green", "Red"]);
    assert_eq!(
        offers("template <class T> __global__ void k(T t) { t.m$; }\nvoid h(P p) { k<<<1, 1>>>(p); }"),
        ["mass"]
    );
}

#[test]
fn names_in_scope_are_offered_nearest_first() {
    let found = offers("__global__ void k(int main_count) { { int matrix; } int made; ma$\n int manner; }");
    assert_eq!(found[..2], ["made", "main_count"]);
    let has = |name: &str| found.iter().any(|offer| offer == name);
    assert!(has("max") && has("make_float4") && has("MAXIMUM") && !has("matrix") && !has("manner"), "{found:?}");
    for (code, name) in [
        ("__global__ void k() { __syncthr$ }", "__syncthreads"),
        ("__global__ void k() { __builtin_amdgcn_readfirst$ }", "__builtin_amdgcn_readfirstlane"),
        ("template <class Value> __global__ void k() { Val$ }", "Value"),
        ("__global__ void k(Ba$", "Base"),
        ("__glo$", "__global__"),
        ("void h() { hipSucc$ }", "hipSuccess"),
        ("__global__ void k() { retu$ }", "return"),
    ] {
        assert!(offers(code).iter().any(|offer| offer == name), "{code}");
    }
    for code in ["// ma$", "/* ma$ */", "const char* s = \"ma$\";", "float f = 1.$"] {
        assert_eq!(offers(code), [""; 0], "{code}");
    }
}

#[test]
fn signatures_follow_calls_launches_constructors_and_macros() {
    let cases = [
        (
            "__device__ int f(int a, int b);\n__device__ void g() { f(max(1, 2), $ }",
            "__device__ int f(int a, int b)",
            1,
        ),
        (
            "template <class T> __global__ void k(T* p, int n);\nvoid h() { k<float><<<dim3(1, 2), 1>>>($",
            "template <class T> __global__ void k(T* p, int n)",
            0,
        ),
        ("__device__ void g() { auto p = P(1, $); }", "__device__ P(int seed, float scale)", 1),
        ("int a = MAXIMUM(1, $2);", "MAXIMUM(a, b)", 1),
    ];
    for (code, label, argument) in cases {
        let project = Project::of(&format!("{TYPES}{code}\n"));
        let found = query::signatures(&project.workspace, &project.path, project.cursor).expect(code);
        assert_eq!((&*found.signatures[0].label, found.argument), (label, argument));
    }
}
