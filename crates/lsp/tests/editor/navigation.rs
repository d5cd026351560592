use rhipcc_lsp::query::{self, Kind};

use crate::{Project, assert_has, lines};

#[test]
fn hover_tells_type_address_space_layout_and_value() {
    let cases: &[(&str, &[&str])] = &[
        (
            "__global__ void k() { __shared__ float t[4][8]; $t[0][0] = 1; }",
            &["__shared__ float t[4][8]", "128 bytes", "shared"],
        ),
        ("__constant__ int c[2]; __global__ void k(int* p) { *p = $c[0]; }", &["__constant__ int c[2]", "constant"]),
        ("__global__ void k() { auto $x = 1.0f * 2; }", &["float x", "4 bytes", "private"]),
        ("constexpr int N = 3 * 7; int a[$N];", &["const int N", "Value: `21`"]),
        ("enum E { A = 4, B }; int b = $B;", &["E B", "Value: `5`"]),
        (
            "struct $S { char c; double d; };",
            &["struct S", "16 bytes, aligned to 8", "| 1 | 7 | *padding* |", "| 8 | 8 | `double d` |"],
        ),
        (
            "struct S { char c; union { int i; float f; }; }; __global__ void k(S* s) { s->$f = 1; }",
            &["float f", "Offset: 4 in `S`"],
        ),
        ("#include <hip/hip_runtime.h>\n__global__ void k($float4 v) {}", &["using float4 = ", "16 bytes"]),
        (
            "// Twice it.\n__device__ int f(int x = 1);\n__device__ int f(float);\n__device__ int g() { return $f(2); }",
            &["__device__ int f(int x = 1)", "Twice it."],
        ),
        ("__global__ void k(float* p) { *p = $sqrtf(*p); }", &["float sqrtf(float"]),
        ("#define SQ(x) ((x) * (x))\nint a = $SQ(2);", &["#define SQ(x) ((x) * (x))"]),
        (
            "template <class T, int N> __global__ void k(T* p) { __shared__ T t[N]; p[0] = $t[0]; }",
            &["__shared__ T t[N]"],
        ),
        (
            "template <class T> __global__ void k(T* p) { auto $v = *p; }\nvoid h(short* p) { k<<<1, 1>>>(p); }",
            &["short v"],
        ),
        ("void host() { std::cout << 1; long $n = 3; }", &["long n", "8 bytes"]),
        ("__device__ int f() { return __builtin_amdgcn_$permlane64(1); }", &["Not available on gfx942", "gfx1100"]),
    ];
    for (source, parts) in cases {
        assert_has(&Project::of(source).hover(), parts);
    }
}

fn definition(files: &[(&str, &str)]) -> String {
    let project = Project::new(files);
    lines(&query::definition(&project.workspace, &project.path, project.cursor))
}

#[test]
fn definition_follows_overloads_scopes_and_files() {
    let one = |text| definition(&[("a.hip", text)]);
    assert_eq!(
        one("__device__ int f(int);\n__device__ int f(float) { return $f(1); }\n__device__ int f(int) { return 0; }"),
        "a.hip:3"
    );
    assert_eq!(one("int x;\n__device__ int f(int x) {\n{ int x = 1; }\nreturn $x; }"), "a.hip:2");
    assert_eq!(
        one("template <class T> struct V {\nT get();\nT own; };\ntemplate <class T> T V<T>::get() { return $own; }"),
        "a.hip:3"
    );
    assert_eq!(
        one(
            "struct A { int v; };\ntemplate <class T> __device__ int f(T t) { return t.$v; }\n__global__ void k() { f(A()); }"
        ),
        "a.hip:1"
    );
    assert_eq!(definition(&[("a.hip", "#include \"$b.h\""), ("b.h", "")]), "b.h:1");
    let elsewhere = [
        ("a.hip", "#include \"k.h\"\nvoid h() { $k<<<1, 1>>>(); }"),
        ("k.h", "__global__ void k();"),
        ("k.hip", "#include \"k.h\"\n__global__ void k() {}"),
    ];
    assert_eq!(definition(&elsewhere), "k.hip:2");
}

#[test]
fn references_cover_host_code_lambdas_and_macros() {
    let project = Project::of(
        "template <class T> __global__ void $k(T* p) {}
         #define RUN(p) k<<<1, 1>>>(p)
         void a(float* p) { k<float><<<1, 1>>>(p); }
         void b(int* p) { hipLaunchKernelGGL(HIP_KERNEL_NAME(k<int>), 1, 1, 0, 0, p); RUN(p); }
         void c() { int k = 0; k++; }
         void d(int* p) { run([&] { k<<<1, 1>>>(p); }); }",
    );
    let found = |with| lines(&query::references(&project.workspace, &project.path, project.cursor, with));
    assert_eq!(found(true), "main.hip:1 main.hip:2 main.hip:3 main.hip:4 main.hip:6");
    assert_eq!(found(false), "main.hip:2 main.hip:3 main.hip:4 main.hip:6");
}

#[test]
fn the_outline_and_the_highlights_tell_kinds() {
    let project = Project::of(
        "#define N 4\nstruct S { int a; void m(); };\nenum E { A };\n__global__ void k(S s) { int v = s.a + N + A; }",
    );
    let symbols = query::symbols(&project.workspace, &project.path);
    let flat: Vec<_> = symbols
        .iter()
        .flat_map(|symbol| [symbol].into_iter().chain(&symbol.members))
        .map(|symbol| (&*symbol.name, symbol.kind))
        .collect();
    use Kind::*;
    assert_eq!(
        flat,
        [("N", Macro), ("S", Class), ("a", Field), ("m", Method), ("E", Enum), ("A", Enumerator), ("k", Kernel)]
    );
    let names = query::highlight(&project.workspace, &project.path).names;
    let last: Vec<_> = names[names.len() - 7..]
        .iter()
        .map(|name| (&project.text[name.range.clone()], name.kind, name.is_declaration))
        .collect();
    let expected = [
        ("S", Class, false),
        ("s", Parameter, true),
        ("v", Variable, true),
        ("s", Parameter, false),
        ("a", Field, false),
        ("N", Macro, false),
        ("A", Enumerator, false),
    ];
    assert_eq!(last, expected);
}
