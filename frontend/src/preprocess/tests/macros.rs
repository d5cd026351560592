use super::super::{MAX_EXPANDED_TOKENS, MAX_NESTING};
use super::{assert_reports, assert_tokens};

const QUOTE: &str = "#define Q(...) #__VA_ARGS__\n#define XQ(...) Q(__VA_ARGS__)\n";

#[test]
fn a_macro_does_not_expand_within_itself() {
    assert_tokens("#define a a b\n#define b a\na b", "a a a b");
    assert_tokens("#define id(x) x\n#define n n+1\nid(id(n))", "n + 1");
    assert_tokens("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    assert_tokens("#define id(x) x\n#define open id(open\nopen)", "open");
}

#[test]
fn a_call_needs_a_parenthesis() {
    assert_tokens("#define f(x) [x]\nf + f /**/\n (1) f\n#define E\n(2) f E (3)", "f + [ 1 ] f ( 2 ) f ( 3 )");
    assert_tokens("#define f (x) x\nf", "( x ) x");
}

#[test]
fn deferred_calls_expand_on_the_next_scan() {
    let text = "#define E\n#define id(x) x\n#define one() 1\n#define later one E ()\nlater id(later)";
    assert_tokens(text, "one ( ) 1");
}

#[test]
fn stringifying_keeps_single_spaces_and_escapes_literals() {
    assert_tokens(format!("{QUOTE}Q(  a  +b\n\"c\\n\" '\"' ) Q()"), r#""a +b \"c\\n\" '\"'" """#);
    assert_tokens(
        format!("{QUOTE}#define E\n#define p(x) [ x]\nXQ(a E+b) XQ(p()) XQ(p( 1))"),
        r#""a +b" "[ ]" "[ 1]""#,
    );
}

#[test]
fn pasting_uses_arguments_as_written() {
    let cat = "#define cat(a, b, c) a ## b ## c\n#define x 1\n#define xy 2\n";
    assert_tokens(
        format!("{cat}cat(x,y,) cat(,,) cat(,x,) cat(p q,,r s) cat(<,<,=) cat(L,\"a\",)"),
        "2 1 p qr s <<= L\"a\"",
    );
    assert_reports(format!("{cat}cat(+,-,)"), 4, "`##` makes `+-`, which is not one token");
    assert_reports(format!("{cat}cat(/,/,)"), 4, "`##` makes `//`, which is not one token");
    assert_tokens("#define wide(x) L ## #x\nwide(a)", "L\"a\"");
}

#[test]
fn variadic_macros_take_the_rest() {
    assert_tokens("#define f(a, rest...) rest a\nf(1, 2, (3, 4)) f(5)", "2 , ( 3 , 4 ) 1 5");
    assert_tokens("#define x 7\n#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1, x, 3)", "g ( 1 ) g ( 1 , 7 , 3 )");
    assert_tokens("#define f(...) g(0, ## __VA_ARGS__)\nf() f(1)", "g ( 0 ) g ( 0 , 1 )");
    assert_tokens("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1,)", "g ( 1 , )");
}

#[test]
fn va_opt_looks_at_the_expanded_arguments() {
    assert_tokens("#define E\n#define f(...) [__VA_OPT__(a, (b))]\nf() f(E) f(1)", "[ ] [ ] [ a , ( b ) ]");
    assert_tokens("#define f(x, ...) a ## __VA_OPT__(x y) ## b\nf(p) f(p, 1) f(, 1)", "ab ap yb a yb");
    assert_tokens("#define f(x, ...) #__VA_OPT__(x##x x)\nf(a) f(a, 1)", r#""" "aa a""#);
}

#[test]
fn directives_work_inside_arguments() {
    assert_tokens("#define f(a, b) b a\nf(\n#if 0\n1,\n#else\n2,\n#endif\n3)", "3 2");
    assert_tokens(
        "#define f(a) a a\nf(\n#pragma pack(1), 2\n)",
        "#pragma pack ( 1 ) , 2 #end #pragma pack ( 1 ) , 2 #end",
    );
}

#[test]
fn computed_macros_follow_the_place_of_use() {
    assert_tokens("#define L __LINE__\n#define f(x) x L\nL f(__LINE__\n)", "3 3 4");
    assert_tokens("#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1");
    assert_tokens(
        "__FILE__ __FILE_NAME__\n#line 40 \"a/b.c\"\n__LINE__ __FILE_NAME__",
        r#""src/main.hip" "main.hip" 40 "b.c""#,
    );
    assert_tokens("__DATE__ __TIME__", r#""Jan  1 1970" "00:00:00""#);
}

#[test]
fn faulty_definitions_and_calls_are_reported() {
    assert_reports("#define f(a, a)", 1, "duplicate macro parameter `a`");
    assert_reports("#define f(a", 1, "expected `)` after the macro's parameters");
    assert_reports("#define f(a) #b", 1, "`#` is not followed by a macro parameter");
    assert_reports("#define f a ##", 1, "`##` needs a token on each side");
    assert_reports("#define f(a)\nf(1, 2)", 2, "macro `f` takes 1 argument, not 2");
    assert_reports("#define f(a)\nf(1\n\n", 2, "the call of macro `f` has no closing `)`");
    assert_reports("#define A 1 + 2\n#define A 1  +  2\n#define A 1+2", 3, "`A` is redefined");
}

#[test]
fn nesting_is_limited() {
    let nest = |depth| format!("#define f(x) x\n{}1{}", "f(".repeat(depth), ")".repeat(depth));
    assert_tokens(nest(MAX_NESTING), "1");
    assert_reports(nest(MAX_NESTING + 1), 2, &format!("macro calls are nested more than {MAX_NESTING} deep"));
}

#[test]
fn a_long_chain_of_macros_needs_no_stack() {
    let chain: String = (0..20_000).map(|n| format!("#define m{n} m{}\n", n + 1)).collect();
    assert_tokens(chain + "m0", "m20000");
}

#[test]
fn growth_is_limited() {
    let message = format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens");
    let nest = format!("{}a{}", "f(".repeat(40), ")".repeat(40));
    assert_reports(format!("#define f(x) x x x x\n{nest}"), 2, &message);
}
