use super::super::{Config, MAX_NESTING};
use super::{assert_reports, assert_tokens, clean, run_with};

#[track_caller]
fn assert_holds(condition: &str) {
    assert_tokens(format!("#define A 2\n#if {condition}\nyes\n#endif\n#if !({condition})\nno\n#endif"), "yes");
}

#[test]
fn one_branch_is_taken() {
    assert_tokens("#if 0\na\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif", "b");
    assert_tokens("#define A\n#ifndef A\na\n#elifdef B\nb\n#elifndef B\nc\n#endif", "c");
    assert_tokens("#if 0\n#if 1\n#bad\n#else\n#endif\n/*\n#endif */\n#else\na\n#endif", "a");
}

#[test]
fn conditions_use_the_widest_integers() {
    assert_holds("1 + A * 3 == 7 && 7 / -A == -3 && 1 << 40 > 1 && -8 >> 1 == -4");
    assert_holds("-1 < 0 && -1 > 0u && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0");
    assert_holds("0b11 + 010 + 0x1F + 1'0ULL == 52");
    assert_holds("'a' == 97 && '\\n' == 10 && '\\377' < 0 && U'\\x100' == 256 && 'ab' == 0x6162");
    assert_holds("(0 && 1 / 0) == 0 && (1 || 1 % 0) && (0 ? 1 / 0 : 1 ? 2 : 3) == 2");
    assert_holds("true && !false && !unknown && defined A && defined(A) && !defined B");
}

#[test]
fn defined_may_come_from_a_macro() {
    assert_tokens("#define A\n#define HAS_A defined(A)\n#if HAS_A\nyes\n#endif", "yes");
}

#[test]
fn queries_answer_for_this_compiler() {
    assert_holds("defined __has_include && !__has_include(<absent.h>) && !__has_include(\"absent.h\")");
    assert_holds("__has_attribute(__always_inline__) && !__has_attribute(absent)");
    assert_holds("__has_cpp_attribute(nodiscard) == 201907 && __has_cpp_attribute(gnu::packed)");
    assert_holds("__has_feature(cxx_lambdas) && !__has_extension(blocks) && !__has_declspec_attribute(dllexport)");
    assert_holds("__is_identifier(x) && !__is_identifier(_Float16) && !__has_warning(\"-Wabsent\")");
    let config = Config { has_builtin: Box::new(|name| name == "b"), ..Config::default() };
    assert_eq!(run_with("#define b c\n__has_builtin(b) __has_builtin(c)", &[], config), clean("1 0"));
}

#[test]
fn faulty_directives_are_reported() {
    assert_reports("\n#if 1\n", 2, "this conditional has no `#endif`");
    assert_reports("#if 0\n#else\n#else\n#endif", 3, "`#else` after `#else`");
    assert_reports("#endif", 1, "`#endif` without `#if`");
    assert_reports("#if 1 +\n#endif", 1, "expected a value before the end of the condition");
    assert_reports("#if 1.0\n#endif", 1, "expected an integer of at most 64 bits in the condition, found `1.0`");
    assert_reports("#if 1 / 0\n#endif", 1, "division by zero in the condition");
    assert_reports("#if F(1)\n#endif", 1, "function-like macro `F` is not defined");
    assert_reports("#inclde <a>", 1, "unknown preprocessing directive `#inclde`");
    assert_reports("#error don't  do this", 1, "don't  do this");
    assert_reports("#warning careful // why", 1, "careful");
    let deep = format!("#if {}1\n#endif", "(".repeat(100_000));
    assert_reports(deep, 1, &format!("the condition is nested more than {MAX_NESTING} deep"));
}

#[test]
fn the_parser_gets_the_pragmas_that_change_code() {
    assert_tokens("#define N 4\n#define unroll no\n#pragma unroll N\nfor", "#pragma unroll 4 #end for");
    assert_tokens("#define ON 1\n#pragma STDC FP_CONTRACT ON", "#pragma STDC FP_CONTRACT ON #end");
    let operator = "#define Q(x) #x\n#define UNROLL(n) _Pragma(Q(clang loop unroll_count(n)))\n#define id(x) x\n";
    assert_tokens(format!("{operator}id(a UNROLL(2) b)"), "a #pragma clang loop unroll_count ( 2 ) #end b");
    assert_tokens("#pragma omp parallel for\n_Pragma(\"GCC diagnostic ignored \\\"-Wall\\\"\") a", "a");
    assert_reports("#pragma float_control(precise, on)", 1, "`#pragma float_control` is not supported");
}

#[test]
fn macros_can_be_saved_and_restored() {
    let text = "#define A 1\n#pragma push_macro(\"A\")\n#pragma push_macro(\"B\")\n#undef A\n#define B 2\nA B\n\
                #pragma pop_macro(\"A\")\n#pragma pop_macro(\"B\")\nA B";
    assert_tokens(text, "A 2 1 B");
}
