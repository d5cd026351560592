use std::path::{Path, PathBuf};

use super::super::{Config, MAX_INCLUDE_DEPTH};
use super::{Outcome, assert_reports, clean, run_with};

fn run(text: &str, files: &[(&str, &str)]) -> Outcome {
    let (quote_dirs, host_headers) = ([PathBuf::from("quote")], ["mpi.h".to_owned(), "boost/".to_owned()]);
    let include_dirs = vec![Path::new("one"), Path::new("two")];
    run_with(
        text,
        files,
        Config { quote_dirs: &quote_dirs, include_dirs, host_headers: &host_headers, ..Config::default() },
    )
}

#[test]
fn quotes_search_beside_the_file_first() {
    let files = [("src/a.h", "beside"), ("quote/b.h", "quote"), ("one/a.h", "one"), ("two/b.h", "two")];
    let text = "#include \"a.h\"\n#include <a.h>\n#include \"b.h\"\n#include <b.h>";
    assert_eq!(run(text, &files), clean("beside one quote two"));
}

#[test]
fn include_next_resumes_the_search() {
    let files = [("one/a.h", "1\n#include_next <a.h>"), ("two/a.h", "2 __has_include_next(<a.h>)")];
    assert_eq!(run("#include <a.h>", &files), clean("1 2 0"));
}

#[test]
fn names_may_be_computed_or_odd() {
    let files = [("one/x/a.h", "a"), ("src/my file's.h", "b")];
    let text = "#define H(n) <x/n.h>\n#include H(a)\n#include <x//a.h>\n#define S \"my file's.h\"\n#include S";
    assert_eq!(run(text, &files), clean("a a b"));
}

#[test]
fn once_holds_for_every_path_to_a_file() {
    assert_eq!(run("#include <a.h>\n#include \"../one/a.h\"", &[("one/a.h", "#pragma once\na")]), clean("a"));
}

#[test]
fn only_a_whole_file_guard_skips_the_file() {
    let twice = |header| run("#include <a.h>\n#include <a.h>\n#undef G\n#include <a.h>", &[("one/a.h", header)]);
    assert_eq!(twice("#ifndef G\n#define G\na\n#endif"), clean("a a"));
    assert_eq!(twice("#if !defined(G)\n#define G\na\n#endif\nb"), clean("a b b a b"));
    assert_eq!(twice("b\n#ifndef G\n#define G\na\n#endif"), clean("b a b b a"));
    assert_eq!(twice("#ifndef G\n#define G\na\n#else\nb\n#endif"), clean("a b a"));
}

#[test]
fn a_missing_header_is_an_error_unless_it_is_for_the_host() {
    assert_reports("\n#include <absent.h>\n#error unreached", 2, "header `absent.h` not found");
    assert_eq!(run("#include <mpi.h>\n#include <boost/a/b.hpp>\na", &[]), clean("a"));
}

#[test]
fn depth_is_limited() {
    let outcome = run("#include <a.h>", &[("one/a.h", "#include <a.h>\n#include <a.h>")]);
    assert_eq!(outcome.diagnostics, [format!("one/a.h:1: `#include` is nested more than {MAX_INCLUDE_DEPTH} deep")]);
}
