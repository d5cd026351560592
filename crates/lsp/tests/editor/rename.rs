use rhipcc_lsp::query;

use crate::{Project, assert_has, lines};

fn rename(text: &str, new: &str) -> Result<String, String> {
    let project = Project::of(text);
    let mut text = project.text.clone();
    for place in query::rename(&project.workspace, &project.path, project.cursor, new)?.into_iter().rev() {
        text.replace_range(place.range, new);
    }
    Ok(text)
}

/// `old` is to be renamed wherever it is followed by `@`, and nowhere else.
#[test]
fn all_uses_and_no_others_are_renamed() {
    for marked in [
        "__global__ void $old@(int old) {}\nint main() { old@<<<1, 1>>>(0); hipLaunchKernelGGL(old@, 1, 1, 0, 0, 0); std::f((void*)old@); s.old; }",
        "__global__ void old@(int);\n__global__ void old(float);\nvoid h() { $old@<<<1, 1>>>(1); old<<<1, 1>>>(1.f); }",
        "template <class T, int $old@> __global__ void k(T* p) { __shared__ T t[old@]; if constexpr (sizeof(T) > 4) p[old@] = T(old@); }",
        "struct $old@ { old@(); ~old@(); old@* next; };\nold@::old@() {}\nstruct old@* p; old@ f(const old@&);",
        "template <class T> struct $old@ { old@(); };\ntemplate <> struct old@<int> { old@(); };\nold@<char> c;",
        "struct S { int $old@; S(int old) : old@(old) {} int get() { return old@ + this->old@; } };\nstruct T { int old; };",
        "__global__ void k(int $old@) { auto f = [old@](int x) { return x + old@; }; [](int old) { return old; }; }\nvoid h() { unknown(old); }",
        "#define $old@ 4\n#ifdef old@\nint a[old@];\n#endif\n#undef old@\n// old",
        "namespace n { enum E { $old@ }; }\nusing n::old@;\nint a = old@ + n::E::old@;",
        "template <class T> __global__ void $old@(T*) {}\ntemplate __global__ void old@<int>(int*);\ntemplate <> __global__ void old@(char*) {}",
    ] {
        let expected = marked.replace('$', "").replace("old@", "fresh");
        assert_eq!(rename(&marked.replace('@', ""), "fresh"), Ok(expected));
    }
}

#[test]
fn a_rename_that_could_be_incomplete_or_change_meaning_is_refused() {
    for (text, new, why) in [
        (
            "__global__ void $k() {}\n#ifndef __HIP_DEVICE_COMPILE__\nvoid h() { k<<<1, 1>>>(); }\n#endif",
            "n",
            "main.hip:3 is in code that the preprocessor leaves out",
        ),
        ("__global__ void $k_a() {}\n#define RUN(x) k_##x<<<1, 1>>>()\nvoid h() { RUN(a); }", "n", "`##`"),
        (
            "struct S { int $v; };\nvoid h(std::deque<S> d) { d.front().v = 1; }",
            "n",
            "main.hip:2 could not be resolved",
        ),
        (
            "#define GET v\nint f(int $v) { return GET; }\nint g(int v) { return GET; }",
            "n",
            "also means something else",
        ),
        (
            "__global__ void $k(int);\n__global__ void k(char*);\nvoid h() { k<<<1, 1>>>(unknown()); }",
            "n",
            "main.hip:3",
        ),
        ("int n; int f(int $v) { return v + n; }", "n", "clash"),
        ("__global__ void k(int $v) { v = 1; }", "NULL", "clash"),
        ("#include <hip/hip_runtime.h>\n__global__ void k() { $__syncthreads(); }", "n", "built in"),
        ("struct B { virtual void f(); }; struct D : B { void $f(); };", "n", "virtual"),
        ("int $v;", "for", "cannot be a name"),
        ("int $v;", "a b", "cannot be a name"),
    ] {
        assert_has(&rename(text, new).expect_err(text), &[why]);
    }
}

#[test]
fn a_rename_reaches_the_launches_in_other_files() {
    let mut files = vec![
        ("k.hip", "#include \"k.h\"\n__global__ void $k(int* p) {}"),
        ("k.h", "__global__ void k(int* p);"),
        ("host/a.cpp", "#include \"../k.h\"\nvoid a(int* p) { k<<<1, 1>>>(p); }"),
        ("b.hip", "__global__ void k(int*);\nvoid b(int* p) { k<<<1, 1>>>(p); }"),
        ("another_program.hip", "__global__ void k(int* p) {}"),
    ];
    let attempt = |files: &[_]| {
        let project = Project::new(files);
        query::rename(&project.workspace, &project.path, project.cursor, "fresh").map(|places| lines(&places))
    };
    assert_eq!(attempt(&files).unwrap(), "b.hip:1 b.hip:2 a.cpp:2 k.h:1 k.hip:2");
    files.push(("c.hip", "#include \"k.h\"\n#if LATER\nvoid c() { k<<<1, 1>>>(0); }\n#endif"));
    assert_has(&attempt(&files).unwrap_err(), &["c.hip:3"]);
}
