//! Text that does not parse.

use base::Names;
use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rhipcc_frontend::ast::{DeclKind, Definition, Function, StmtKind};

use crate::{Chunks, check, check_body, print_unit, tokens, with_tokens, with_unit};

#[test]
fn a_bad_statement_leaves_the_others() {
    check_body(
        "int a;",
        r"
        a = ;
        a = 1
        a = 2;
        int b = 3
        if (a) { f(a b); a++; }
        for (a; a) { }
        return a a;
        a = 1 @ 2;
        co_return;
        #pragma clang loop sideways(enable)
        while (a) ;
        a--;
        ",
        expect![[r#"
            ERROR(expected expression)
            ERROR(expected ';' after expression)
            (a = 2);
            ERROR(expected ';' at end of declaration)
            if a then { ERROR(expected ')') PostIncrement(a); } end
            ERROR(expected ';' at end of statement)
            ERROR(expected ';' after expression)
            ERROR(unexpected character '@')
            ERROR(coroutines are not supported)
            ERROR(option 'sideways' of '#pragma clang loop' is not supported)
            PostDecrement(a);
        "#]],
    );
}

#[test]
fn a_bad_declaration_keeps_its_name_and_attributes() {
    check(
        r"
        __attribute__((global)) void bad(int 3) { }
        struct Open { int x y; int z; }
        __attribute__((global)) void after_class() { }
        int n = 1
        __attribute__((global)) void after_variable() { }
        int late = 1 +;
        struct 3 { __attribute__((device, cold)) void f(); };
        template <class T> concept Small = sizeof(T) < 4;
        template <class T> requires Small<T> void constrained(T) { }
        ",
        expect![[r#"
            @global bad: ERROR(expected ')')
            @global Struct Open { x: int; y: ERROR(expected ';' at end of declaration); z: int; }
            Open: ERROR(expected ';' after the definition of a type)
            @global fn after_class() -> void { }
            n: int = 1
            n: ERROR(expected ';' after top level declarator)
            @global fn after_variable() -> void { }
            late: int = ERROR(expected expression)
            @device _: ERROR(expected the name or the definition of a class)
            Small: ERROR(concepts are not supported)
            constrained: ERROR('requires' clauses are not supported)
        "#]],
    );
}

#[test]
fn unbalanced_brackets_are_diagnostics() {
    check(
        r"
        void f() { g(1; }
        int after;
        ",
        expect![[r#"
            error: expected ')'
            fn f() -> void { ERROR(expected ')') }
            after: int
        "#]],
    );
}

#[test]
fn a_bad_statement_covers_its_tokens() {
    with_unit("void f() { a; b + + ; c; }", |printer| {
        let DeclKind::Function(Function { definition: Definition::Body(body), .. }) =
            printer.unit.declarations()[0].kind
        else {
            panic!("not a function")
        };
        let ranges = printer.unit.body(body).block.stmts.iter().map(|stmt| (stmt.tokens.start.0, stmt.tokens.end.0));
        assert_eq!(ranges.collect::<Vec<_>>(), [(5, 7), (7, 11), (11, 13)]);
    });
}

fn messages_on_large_stack(body: String) -> Vec<String> {
    let parse = move || {
        with_unit(&format!("template <class> struct A; void f(int a) {{ {body} }}"), |printer| {
            let mut messages: Vec<_> = printer.unit.diagnostics().into_iter().map(|error| error.message).collect();
            for decl in printer.unit.declarations() {
                if let DeclKind::Function(Function { definition: Definition::Body(body), .. }) = decl.kind {
                    messages.extend(printer.unit.body(body).block.stmts.iter().filter_map(|stmt| match stmt.kind {
                        StmtKind::Error(error) => Some(error.message.to_owned()),
                        _ => None,
                    }));
                }
            }
            messages
        })
    };
    std::thread::Builder::new().stack_size(1 << 30).spawn(parse).unwrap().join().unwrap()
}

#[test]
fn nesting_has_a_limit() {
    let nest = |open: &str, close: &str| format!("{}a{};", open.repeat(5000), close.repeat(5000));
    assert_eq!(messages_on_large_stack(nest("(", ")")), ["brackets nest more than 2048 deep"]);
    for body in
        [nest("A<", ">"), nest("A<", ""), nest("u<", ">"), nest("!", ""), nest("(int)", ""), nest("sizeof ", "")]
    {
        assert_eq!(messages_on_large_stack(body), ["code nests more than 2048 deep"]);
    }
}

#[test]
fn chains_have_no_limit() {
    for link in ["a + ", "if (a) a++; else ", "a ? 1 : ", "u < ", "case 1: "] {
        assert_eq!(messages_on_large_stack(link.repeat(20_000) + "a;"), [""; 0]);
    }
}

const SAMPLE: &str = r#"
    namespace n { template <class T, int N = 2> struct V : B<T> { V() : x{1} {} ~V(); operator T *() const; T x : 3; }; }
    using namespace n; enum class E : int { A = 1 }; typedef struct { union { int u; }; } S; extern "C" { int g = 1, h(2); }
    template <class... T> __attribute__((global)) void k(V<V<int>> v, int (*f)(T...), auto w = 3) {
        #pragma unroll 2
        for (auto [a, b] : v) if (int c = (a + ...)) k<T...><<<1, 2>>>([&, d = a](S s) -> int { return s.u; }); else do ; while (0);
        switch (sizeof(S)) { case 1: asm("" : "=v"(g)); default: new (f) S{.u = static_cast<int>(g)}; }
        try { std::vector<foo> z(3); } catch (...) { }
    }
"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mutated_tokens_never_panic_or_lose_the_kernel(edits in prop::collection::vec((0..3, any::<Index>(), any::<Index>()), 1..6)) {
        let names = Names::default();
        let mut tokens = tokens(SAMPLE, &names);
        let original = tokens.clone();
        for (edit, at, other) in edits {
            let (at, other) = (at.index(tokens.len()), *other.get(&original));
            match edit {
                0 => drop(tokens.remove(at)),
                1 => tokens.insert(at, other),
                _ => tokens[at] = other,
            }
        }
        let marker = original.iter().position(|token| names.text(token.text) == "__attribute__").unwrap();
        let is_marked = tokens.windows(6).any(|window| window == &original[marker..marker + 6]);
        let text = tokens.iter().map(|token| names.text(token.text)).collect::<Vec<_>>().join(" ");
        let printed = with_tokens(&names, tokens, Chunks(Vec::new()), print_unit);
        prop_assert!(!is_marked || printed.contains("@global") || printed.starts_with("error:"), "{text}\n{printed}");
    }
}
