//! A call picks the overload that clang picks, and is ambiguous or has no match where clang's is.

use fastrand::Rng;

use super::cases::{Property, hold_to_clang, list, pick, sometimes};

const PRELUDE: &str = "
template <int N> struct Tag { char size[N]; };
template <class T> HD T make();
template <class T> struct Box {};
enum Plain { plain }; enum Small : unsigned char { small }; enum class Scoped { one };
struct Base {}; struct Middle : Base {}; struct Leaf : Middle {}; struct Boxed : Box<int> {};
struct Pair { int a, b; };
struct FromInt { HD FromInt(int); }; struct FromBase { HD FromBase(const Base &); };
struct Explicit { HD explicit Explicit(int); HD explicit operator bool() const; };
struct ToInt { HD operator int() const; }; struct ToPointer { HD operator Middle *(); };
struct ToTwo { HD operator long() const; HD operator float() const; };
struct ToReference { HD operator int &() const; }; struct ToMiddle { HD operator Middle() const; };
struct Bits { unsigned narrow : 3; long wide : 32; };
using Array = int[3]; using Function = int(int); using Text = const char *;
using IntPointer = int *; using ConstPointer = const int *; using BasePointer = Base *;
";

/// Types that convert among themselves, and arguments that are not just a value of one of them.
#[rustfmt::skip]
const FAMILIES: &[(&[&str], &[&str])] = &[
    (
        &["bool", "char", "unsigned char", "short", "int", "int", "unsigned", "long", "unsigned long", "float", "double",
          "_Float16", "char32_t", "Plain", "Small", "Scoped"],
        &["0", "'a'", "1.0f", "make<Bits &>().narrow", "make<Bits &>().wide", "{}", "{1}", "make<ToInt>()", "make<ToTwo>()"],
    ),
    (
        &["int", "long", "double", "bool", "FromInt", "Explicit", "ToInt", "ToTwo", "ToReference", "Pair"],
        &["0", "{}", "{1}", "{1, 2}", "{{1}}", "small"],
    ),
    (
        &["IntPointer", "ConstPointer", "void *", "const void *", "int **", "const int *const *", "int *const *", "bool",
          "Array", "Text", "Function *", "decltype(nullptr)"],
        &["0", "nullptr", "\"ab\"", "{}", "{1, 2}", "make<Function &>()"],
    ),
    (&["BasePointer", "const Base *", "Middle *", "const Middle *", "Leaf *", "void *", "bool", "ToPointer"], &["nullptr"]),
    (&["Base", "Middle", "Leaf", "FromBase", "ToMiddle", "Box<int>", "Boxed"], &["{}", "{make<Leaf>()}"]),
];
#[rustfmt::skip]
const PATTERNS: &[&str] =
    &["T", "T", "T &", "const T &", "T &&", "const T &&", "T *", "const T *", "T *const &", "T **", "Box<T>", "const T (&)[3]"];

type Family = (&'static [&'static str], &'static [&'static str]);

fn decorated(rng: &mut Rng, family: Family) -> String {
    let ty = pick(rng, family.0);
    format!("{ty} {}", pick(rng, &["", "", "", "", "&", "const &", "const &", "&&", "const &&", "const volatile &"]))
}

fn argument(rng: &mut Rng, family: Family) -> String {
    if rng.u32(..3) == 0 {
        return pick(rng, family.1).to_owned();
    }
    // A function cannot return an array.
    format!("make<{}>()", decorated(rng, family)).replace("Array >", "Array &>")
}

/// Template heads with parameter lists, no two of them the same function.
fn signatures(rng: &mut Rng, families: &[Family]) -> Vec<(&'static str, String)> {
    let mut signatures = Vec::new();
    for _ in 0..rng.u32(2..=4) {
        let is_template = rng.u32(..4) == 0;
        let mut params = list(families.len(), |index| match is_template && (index == 0 || rng.bool()) {
            true => pick(rng, PATTERNS).to_owned(),
            false => decorated(rng, families[index]),
        });
        let mut head = if is_template { "template <class T>" } else { "" };
        match rng.u32(..24) {
            0 => (head, params) = ("", "...".to_owned()),
            1 => (head, params) = ("template <class... T>", format!("{}...", pick(rng, &PATTERNS[..7]))),
            2 if is_template => (head, params) = ("template <class T, class... U>", format!("{params}, U...")),
            3 => params += ", Tag<9> = {}",
            _ => {}
        }
        let plain = |params: &str| params.replace("Array ,", "IntPointer ,").replace("Array $", "IntPointer $");
        if signatures.iter().all(|(_, other): &(_, String)| plain(&format!("{other}$")) != plain(&format!("{params}$")))
        {
            signatures.push((head, params));
        }
    }
    signatures
}

fn case(rng: &mut Rng) -> String {
    let families: Vec<_> = (0..1 + rng.usize(..4) / 3).map(|_| FAMILIES[rng.usize(..FAMILIES.len())]).collect();
    let args = list(families.len(), |index| argument(rng, families[index]));
    let signatures = signatures(rng, &families);
    let declare = |declaration: &mut dyn FnMut(usize, &str) -> String| -> String {
        let numbered = (1..).zip(&signatures);
        numbered.map(|(id, (head, params))| format!("{head} HD {}; ", declaration(id, params))).collect()
    };
    let (declarations, call) = match rng.u32(..8) {
        0 => {
            let qualifiers: &[&str] = if rng.bool() { &["", "const"] } else { &["&", "const &", "&&", "const &&"] };
            let members = declare(&mut |id, params| format!("Tag<{id}> f({params}) {}", pick(rng, qualifiers)));
            let object = pick(rng, &["S", "S &", "const S &", "const S &&"]);
            (format!("struct S {{ {members} }};"), format!("make<{object}>().f({args})"))
        }
        1 => {
            let mut types = ["int", "long", "float", "unsigned char", "bool", "IntPointer", "Plain"];
            rng.shuffle(&mut types);
            let types = &types[..rng.usize(1..=2)];
            let conversion =
                |ty| format!("HD {} operator {ty}() {};", sometimes(rng, 5, "explicit"), sometimes(rng, 2, "const"));
            let members: String = types.iter().map(conversion).collect();
            let operator = pick(rng, &["+", "-", "*", "<<", "==", "<", "&", "&&"]);
            let right = pick(rng, &["1", "1.0f", "2ul", "plain", "nullptr", "make<S>()", "make<ToInt>()"]);
            (format!("struct S {{ {members} }};"), format!("make<S>() {operator} {right}"))
        }
        _ => (declare(&mut |id, params| format!("Tag<{id}> f({params})")), format!("f({args})")),
    };
    format!("namespace @ {{ {declarations} __device__ int chosen = sizeof({call}); }}")
}

#[test]
fn overloads_are_clangs() {
    hold_to_clang(&Property { prelude: PRELUDE, case, checks_errors: true });
}
