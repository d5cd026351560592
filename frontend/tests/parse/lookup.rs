//! The table of namespaces, and built-in declarations.

use base::Names;
use expect_test::expect;
use rhipcc_frontend::ast::Position;
use rhipcc_frontend::token::LibraryChunk;
use rhipcc_frontend::{Member, NamespaceId};

use crate::print::Printer;
use crate::{Chunks, check_body, print_unit, tokens, with_tokens, with_unit};

fn print_members<'a>(printer: &Printer<'_, 'a>, members: Vec<Member<'a>>) -> Vec<String> {
    let print = |member| match member {
        Member::Decl(decl) => printer.decl(decl),
        Member::Enumerator(_, index) => format!("enumerator {index}"),
        Member::Namespace(_) => "namespace".to_owned(),
    };
    members.into_iter().map(print).collect()
}

fn global(printer: &Printer, name: &str, at: Position) -> Vec<String> {
    let name = printer.names.intern(name);
    print_members(printer, printer.unit.lookup_unqualified(NamespaceId::GLOBAL, &[], name, at, false))
}

#[test]
fn directives_and_inline_namespaces_are_followed() {
    let text = "
        namespace a::b { int x; inline namespace v1 { int y; } }
        namespace c { using namespace a::b; } namespace d = c;
        namespace { enum { p, q }; }
        using namespace d; using namespace std; long x; struct S *s;";
    with_unit(text, |printer| {
        assert_eq!(global(printer, "x", Position::END), ["x: long", "x: int"]);
        assert_eq!(global(printer, "y", Position::END), ["y: int"]);
        assert_eq!(global(printer, "q", Position::END), ["enumerator 1"]);
        assert_eq!(global(printer, "S", Position::END), ["Struct S"]);
        assert_eq!(global(printer, "y", Position(20)), [""; 0]);
        let qualified = printer.unit.lookup_qualified(NamespaceId::GLOBAL, printer.names.intern("x"), Position::END);
        assert_eq!(print_members(printer, qualified), ["x: long"]);
    });
}

#[test]
fn specialisations_and_qualified_definitions_are_additions() {
    let text = "template <class T> void f(T); template <> void f(int); template void f(char); void n::f();";
    with_unit(text, |printer| {
        assert_eq!(global(printer, "f", Position::END), ["<T> fn f(_: T) -> void"]);
        let additions = printer.unit.additions(printer.names.intern("f")).into_iter().map(Member::Decl).collect();
        assert_eq!(print_members(printer, additions), ["<> fn f(_: int) -> void", "fn n::f() -> void"]);
    });
}

#[test]
fn members_are_found_through_bases_and_aliases() {
    check_body(
        "struct B { template <int> static int f(); static int v; }; using A = B; struct D : A {}; int x;",
        "D::f<1 ? 2 : 3>(); D::v * x; int D; D::v < x > (1);",
        expect![[r#"
            D::f<(1 ? 2 : 3)>();
            Mul(D::v, x);
            let D: int;
            Gt(Lt(D::v, x), (1));
        "#]],
    );
}

#[test]
fn built_in_declarations_are_seen_from_their_include_on() {
    let names = Names::default();
    let chunk = |name, text| {
        let chunk =
            LibraryChunk { namespace: Vec::new(), extern_c: false, tokens: tokens(text, &names), visible_from: 3 };
        (names.intern(name), chunk)
    };
    let library =
        Chunks(vec![chunk("real", "typedef float real;"), chunk("f", "void f(real r) { g((real)-r, (user)-r); }")]);
    with_tokens(&names, tokens("struct user; void f(int);", &names), library, |printer| {
        assert_eq!(print_unit(printer), "Struct user\nfn f(_: int) -> void\n");
        assert_eq!(global(printer, "f", Position(2)), [""; 0]);
        let built_in = "fn f(r: real) -> void { g(CStyle(Minus(r) as real), Sub((user), r)); }";
        assert_eq!(global(printer, "f", Position::END), [built_in, "fn f(_: int) -> void"]);
        assert_eq!(global(printer, "f", Position::BUILT_IN), [built_in]);
    });
}
