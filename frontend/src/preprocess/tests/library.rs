use std::path::Path;

use base::{Names, Sources};

use super::super::{Config, preprocess};
use super::{Memory, clean, main_file, run_with, spell};
use crate::library::{self, Index};
use crate::token::{Library, LibraryChunk};

fn index(headers: &[(&str, &str)]) -> Result<Index, String> {
    let headers = headers.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
    library::build(&headers, "# comment\nunistd.h\tPAGE _SC_*\nsys/\n")
}

fn config(header: &str) -> Config<'static> {
    let index = index(&[("a.h", header), ("hip/b.h", "#define WHOSE ours\n")]).unwrap();
    Config { index, include_dirs: vec![Path::new("user")], ..Config::default() }
}

/// The chunks for each of `wanted` in turn, after `text`.
fn take(header: &str, text: &str, wanted: &[&str]) -> Vec<String> {
    let (names, sources) = (Names::default(), Sources::default());
    let mut result = preprocess(main_file(text), config(header), &Memory(&[]), &names, &sources);
    assert_eq!(result.diagnostics, []);
    let describe = |chunk: LibraryChunk| {
        let part =
            |&(name, inline): &(_, bool)| format!("{}{}::", if inline { "inline " } else { "" }, names.text(name));
        let path: String = chunk.namespace.iter().map(part).collect();
        format!("{}{path}{}", if chunk.extern_c { "C " } else { "" }, spell(&chunk.tokens, &names))
    };
    wanted.iter().flat_map(|name| result.library.take(names.intern(name))).map(describe).collect()
}

#[track_caller]
fn assert_declares(declaration: &str, expected: &str) {
    let index = index(&[("a.h", declaration)]).unwrap();
    assert_eq!(index.declarations.iter().map(|row| index.name(row.0)).collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn declarations_are_indexed_by_what_they_declare() {
    assert_declares(
        "static __attribute__((x(y))) A::B f(C c) noexcept(g()) { h(); } int i, *j[N] = {k}, l(m);",
        "f, i, j, l",
    );
    assert_declares("template <class T = U<V>, bool = (1 > 2)> auto f(T) -> W<T, T> { } decltype(g()) h;", "f, h");
    assert_declares(
        "typedef struct alignas(8) S : B<1> { int m; } T, *P; using U = V<W, X>; using ::y;",
        "P, S, T, U, y",
    );
    assert_declares("enum E : int { A = B, C, }; enum class F { G }; enum { H } i;", "A, C, E, F, H, i");
    assert_declares(
        "typedef R (*F)(A); template <> struct S<T> {}; template <class T> bool v = W<T, T>::x;",
        "F, S, v",
    );
    assert_declares(
        "bool operator<(A, A); void* operator new[](N); R A::operator()(B) {}",
        "A, operator new[], operator(), operator<",
    );
    assert_declares("template <class T> A<T>::A(T t) : b{t}, c(t) {} A::~A() {} R N::B::f() {}", "A, A, B, f");
    assert_declares("namespace a::b { using namespace c; } namespace d = a; static_assert(f(1));", "a, b, b, d");
}

#[test]
fn a_chunk_comes_once_with_its_surroundings() {
    let header = "extern \"C\" {\nint f();\n}\nnamespace n { inline namespace v { int f(int); int g; } }";
    let chunks = take(header, "#include <a.h>", &["f", "f", "n", "v"]);
    assert_eq!(chunks, ["C int f ( ) ;", "n::inline v::int f ( int ) ;", "n::", "n::inline v::"]);
    assert!(take(header, "", &["f"]).is_empty());
}

#[test]
fn a_macro_may_generate_several_declarations() {
    let header = "#define PAIR(T, n) T n##1; T n##2() {}\nPAIR(int, a);\nint b;";
    assert_eq!(take(header, "#include <a.h>", &["a2", "a1"]), ["int a1 ; int a2 ( ) { } ;"]);
}

#[test]
fn declarations_see_only_the_configuration_at_their_include() {
    let header = "#if HIP_X == 1\nT f = __early + __late;\n#elif HIP_X\nint f;\n#else\nvoid f() {\n#ifndef NDEBUG\ncheck;\n#endif\n}\n#endif";
    let text = "#define HIP_X 1\n#define T no\n#define __early 1\n#include <a.h>\n#undef __early\n#define __late 2";
    assert_eq!(take(header, text, &["f"]), ["T f = 1 + __late ;"]);
    assert_eq!(take(header, "#define HIP_X 2\n#include <a.h>", &["f"]), ["int f ;"]);
    assert_eq!(take(header, "#include <a.h>\n#define NDEBUG", &["f"]), ["void f ( ) { check ; }"]);
}

#[test]
fn the_user_may_change_a_built_in_macro_for_their_own_code() {
    let header = "#pragma once\n#define M 1\nint a = M;";
    let text = "M\n#include <a.h>\nM\n#undef M\n#include <a.h>\nM\n#define M 2\nM";
    assert_eq!(run_with(text, &[], config(header)), clean("M 1 M 2"));
    assert_eq!(take(header, text, &["a"]), ["int a = 1 ;"]);
}

#[test]
fn a_header_without_once_is_run_again() {
    let header = "#undef M\n#ifdef NDEBUG\n#define M off\n#else\n#define M on\n#endif";
    let text = "#include <a.h>\nM\n#define NDEBUG\nM\n#include <a.h>\nM\n#undef NDEBUG\n#include <a.h>\nM";
    assert_eq!(run_with(text, &[], config(header)), clean("on on off on"));
}

#[test]
fn the_users_folders_win_except_for_hip() {
    let files = [("user/a.h", "theirs"), ("user/hip/b.h", "theirs")];
    assert_eq!(run_with("#include <a.h>\n#include \"hip/b.h\"\nWHOSE", &files, config("")), clean("theirs ours"));
}

#[test]
fn testing_a_skipped_headers_macro_is_diagnosed() {
    let text = "#ifdef PAGE\n#endif\n#include <unistd.h>\n#include <sys/time.h>\n#if _SC_X > OTHER\n#endif";
    let message = "src/main.hip:5: `_SC_X` counts as undefined here, but a host header that was skipped may define it";
    assert_eq!(run_with(text, &[], config("")).diagnostics, [message]);
}

#[test]
fn a_header_that_breaks_the_rules_is_refused() {
    let fault = |header| index(&[("a.h", header)]).err().unwrap();
    assert_eq!(fault("\n#include <absent.h>"), "a.h:2: `absent.h` is not a built-in or host header");
    assert_eq!(fault("void f() {\n#define A\n}"), "a.h:2: `#define` must be between declarations");
    assert_eq!(fault("int\n#if A\na;\n#endif"), "a.h:1: the declaration does not end before the next directive or `}`");
}

#[test]
fn printed_text_keeps_built_in_includes() {
    let (header, names, sources) = ("#define M(a, ...) -a\n", Names::default(), Sources::default());
    let text = "#define HIP_X 1\n#include <a.h>\n-M(1)\n  #pragma unroll HIP_X\n\nx M";
    let printed = preprocess(main_file(text), config(header), &Memory(&[]), &names, &sources).print_tokens(false);
    assert_eq!(printed, "#define HIP_X 1\n#include <a.h>\n- -1\n#pragma unroll 1\nx\n#undef M\nM\n");
    let sources = Sources::default();
    let printed =
        preprocess(main_file("\na\n\n  b"), config(header), &Memory(&[]), &names, &sources).print_tokens(true);
    assert_eq!(printed, "# 2 \"src/main.hip\"\na\n\n  b\n");
    let printed = preprocess(main_file(text), config(header), &Memory(&[]), &names, &sources).print_macros();
    assert_eq!(printed, "#define HIP_X 1\n#define M(a,...) -a\n");
}
