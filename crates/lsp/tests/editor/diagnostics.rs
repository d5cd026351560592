use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rhipcc_lsp::query;

use crate::{Project, assert_has};

const NONE: [&str; 0] = [];

const PROGRAM: &str = "\
#include <hip/hip_runtime.h>
#include <iostream>
#include <vector>
#define CHECK(call) if ((call) != hipSuccess) return 1
namespace demo {
struct Pair { float a, b; __device__ float sum() const { return a + b; } };
template <class T, int N>
__global__ void first(T* out, const Pair* in,
                      int count) {
    __shared__ T tile[N];
    for (int i = threadIdx.x; i < count; i += N) {
        if (i % 2) {
            tile[i % N] = in[i].sum();
        }
        out[i] = [&](int k) { return tile[k]; }(0);
    }
}
}
__global__ void second(float* data) {
    data[0] = sqrtf(data[1]);
}
int main() {
    std::vector<float> host(4);
    std::cout << host.size() << std::endl;
    float* out;
    CHECK(hipMalloc(&out, 16));
    demo::first<float, 64><<<1, 64>>>(out, nullptr, 4);
    hipLaunchKernelGGL(second, 1, 1, 0, 0, out);
}
";

#[test]
fn right_code_has_no_problems_under_any_extension() {
    for name in ["a.hip", "a.cu", "a.cuh"] {
        assert_eq!(Project::new(&[(name, PROGRAM)]).problems(), NONE);
    }
}

#[test]
fn cuda_needs_no_configuration() {
    let source = r#"#include <cuda_runtime.h>
        __global__ void k(unsigned* p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); p[1] = __ballot_sync(~0u, threadIdx.x); }
        int main() { unsigned* p; cudaMalloc(&p, 8); k<<<1, 32>>>(p); }"#;
    for (name, source) in
        [("a.cu", source), ("a.cuh", source), ("b.cu", "__global__ void k(int* p) { *p = threadIdx.x; }")]
    {
        assert_eq!(Project::new(&[(name, source)]).problems(), NONE);
    }
    let command = "/opt/bin/nvcc -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80 -Xcompiler -fPIC -x cu -c a.cu";
    let database = format!(r#"[{{"directory": "ROOT", "file": "a.cu", "command": "{command}"}}]"#);
    let files = [("a.cu", "#if __CUDA_ARCH__ == 750\n#warning Turing\n#endif"), ("compile_commands.json", &database)];
    assert_eq!(Project::new(&files).problems(), ["2: Turing"]);
}

#[test]
fn device_code_that_nothing_reaches_is_checked() {
    let project = Project::of(
        "struct S { __device__ int f() { return one; } };
         template <class T> __global__ void k(T* p) { p[0] = two + later(p) + T::any; }
         template <class T> struct V { T own; __device__ T get() { return own + three; } };
         template <class T> __device__ void g(T t) { t = ; }
         template <class T> struct D : T { __device__ int f() { return this->inherited; } };
         __host__ __device__ void both() { cout_of_the_host; }
         void host() { unknown_to_us(); int = ; }",
    );
    let problems = project.problems();
    assert_eq!(problems.len(), 4, "{problems:?}");
    for (problem, parts) in
        problems.iter().zip([["1:", "`one`"], ["2:", "`two`"], ["3:", "`three`"], ["4:", "expected"]])
    {
        assert_has(problem, &parts);
    }
}

#[test]
fn one_missing_bracket_is_one_error_and_the_rest_still_works() {
    let cases = [
        ("in[i].sum();\n        }", "in[i].sum();\n", "13: expected '}'"),
        ("(0);\n    }", "(0);\n", "15: expected '}'"),
        ("    }\n}\n}", "    }\n\n}", "expected '}'"),
        ("if (i % 2) {", "if (i % 2)", "14: extraneous closing '}'"),
        ("if (i % 2) {", "if (i % 2 {", "12: expected ')'"),
        ("in[i].sum();", "in[i].sum(;", "13: expected ')'"),
        ("int count) {", "int count {", "9: expected ')'"),
        ("tile[i % N] =", "assert(tile[i % N] =", "13: "),
    ];
    for (whole, broken, expected) in cases {
        let text = PROGRAM.replace(whole, broken).replace("sqrtf(data[1])", "sqrtf(da$ta[1]) + oops");
        let project = Project::of(&text);
        let problems = project.problems();
        assert_eq!(problems.len(), 2, "{broken}: {problems:?}");
        assert_has(&problems[0], &[expected]);
        assert_has(&problems[1], &["20: ", "`oops`"]);
        assert_has(&project.hover(), &["float *data"]);
    }
}

#[test]
fn a_missing_header_is_the_only_error_and_names_still_resolve() {
    let project = Project::of("#include \"gone.h\"\n__global__ void k(int* p) { $p[0] = from_the_header; }");
    assert_eq!(project.problems(), ["1: header `gone.h` not found"]);
    assert_has(&project.hover(), &["int *p"]);
}

#[test]
fn an_unsaved_header_counts_and_its_errors_show_at_the_include() {
    let mut project = Project::new(&[
        ("main.hip", "\n#include \"sub/../a.h\"\n__global__ void k(int* p) { *p = f(); }"),
        ("a.h", "__device__ int f() { return 1; }"),
        ("sub/empty.h", ""),
    ]);
    assert_eq!(project.problems(), NONE);
    project.workspace.open(&project.file("a.h"), "__device__ int f() { return x; }");
    assert_has(&project.problems()[0], &["2: in a.h: ", "`x`"]);
    project.workspace.close(&project.file("a.h"));
    assert_eq!(project.problems(), NONE);
}

#[test]
fn a_header_is_read_through_the_file_that_includes_it() {
    let project = Project::new(&[
        ("include/inner.cuh", "__global__ void k(real* p) { *p = SIZE + oops; }"),
        ("include/outer.h", "#include \"inner.cuh\""),
        ("main.cu", "#define SIZE 4\ntypedef float real;\n#include \"include/outer.h\""),
    ]);
    assert_eq!(project.problems().len(), 1);
    assert_has(&project.problems()[0], &["`oops`"]);
}

#[test]
fn a_header_that_nothing_includes_may_count_on_the_runtime() {
    assert_eq!(Project::new(&[("k.h", "__global__ void k(float4* p) { p[threadIdx.x].x = 1; }")]).problems(), NONE);
}

#[test]
fn the_compilation_database_gives_flags_and_foreign_ones_are_ignored() {
    let source = "#include <config.h>\n#if defined(__gfx1100__) && A == 2 && B && C\n#warning all flags\n#endif";
    let commands = [
        r#""command": "hipcc -fsanitize=weird -I ../inc -DA=2 -Xcompiler -DA=3 -L lib -DB --unknown value @more.rsp -MD -MF x.d --offload-arch=gfx1100 -o x.o -c ../src/a.hip""#,
        r#""arguments": ["c++", "-isystem", "../inc", "-D", "A=2", "-DB", "-DC", "-std=c++99", "--offload-arch=gfx1100", "-E"]"#,
    ];
    for command in commands {
        let database = format!(r#"[{{"directory": "ROOT/build", "file": "../src/a.hip", {command}}}]"#);
        for name in ["src/a.hip", "src/not_listed.hip"] {
            let files = [
                (name, source),
                ("inc/config.h", ""),
                ("build/more.rsp", "-DC"),
                ("build/compile_commands.json", &database),
            ];
            assert_eq!(Project::new(&files).problems(), ["3: all flags"]);
        }
    }
    let files = [
        ("a.hip", source),
        ("inc/config.h", ""),
        ("compile_flags.txt", "-Iinc\r\n-DA=2\n-DB\n-DC\n--offload-arch=gfx1100\n"),
    ];
    assert_eq!(Project::new(&files).problems(), ["3: all flags"]);
    assert_eq!(Project::new(&[("a.hip", PROGRAM), ("compile_commands.json", "[{")]).problems(), NONE);
}

#[test]
fn a_function_of_another_file_is_an_error_only_if_the_flags_say_so() {
    let source = ("a.hip", "__device__ int f();\n__global__ void k(int* p) { *p = f(); }");
    assert_eq!(Project::new(&[source]).problems(), NONE);
    assert_eq!(Project::new(&[source, ("compile_flags.txt", "-fgpu-rdc")]).problems(), NONE);
    assert_has(&Project::new(&[source, ("compile_flags.txt", "-O2")]).problems()[0], &["does not define it"]);
}

#[test]
fn skipped_branches_are_inactive() {
    let project =
        Project::of("#if 0\na\n#if 1\nb\n#endif\n#elif 1 // taken\nint c;\n#else\nd\r\n  #endif\n#ifdef X\n#endif\n");
    let report = query::diagnose(&project.workspace, &project.path);
    let regions: Vec<_> = report.inactive.into_iter().map(|range| &project.text[range]).collect();
    assert_eq!(regions, ["a\n#if 1\nb\n#endif", "d"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edit_gives_answers_within_the_text(at in 0..PROGRAM.len(), cut in 0..12usize, new in "[a-z{}()<>.,;:#\" \n]{0,3}") {
        let project = Project::of(&[&PROGRAM[..at], &new, &PROGRAM[(at + cut).min(PROGRAM.len())..]].concat());
        let (workspace, path) = (&project.workspace, &project.path);
        let mut ranges: Vec<_> = query::diagnose(workspace, path).problems.into_iter().map(|found| found.range).collect();
        ranges.extend(query::highlight(workspace, path).names.into_iter().map(|name| name.range));
        ranges.extend(query::complete(workspace, path, at).map(|found| found.range));
        ranges.extend(query::rename(workspace, path, at, "renamed").into_iter().flatten().map(|place| place.range));
        prop_assert!(ranges.into_iter().all(|range| project.text.get(range).is_some()));
        prop_assert!(query::signatures(workspace, path, at).is_none_or(|found| !found.signatures.is_empty()));
    }
}
