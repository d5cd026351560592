//! Instances of kernel templates have clang's names.

use fastrand::Rng;

use super::cases::{Property, hold_to_clang, list, pick};

const PRELUDE: &str = "
struct S { using type = int; static constexpr int value = 2; struct Inner {}; template <class> struct Of {}; };
enum Plain { zero, one }; enum class Scoped : char { minus = -1 }; typedef struct { int x; } Named;
template <class T> struct Box { using type = T *; static constexpr int value = 3; struct Inner {}; };
template <class T, class U = T> struct Two {}; template <long N> struct Number {}; template <class... T> struct Many {};
template <bool, class T = void> struct If { using type = int; }; template <class T> using Alias = Box<const T> *;
template <class T> using Same = T; template <class T> constexpr int variable = 4;
namespace a { struct S : ::S {}; template <class T> struct Box : ::Box<T> {};
  inline namespace b { struct S2 : S {}; template <class T, int N> struct Array {}; } }
namespace std { struct thing : S {}; template <class T> struct holder : Box<T> {}; namespace in { struct deep : S {}; } }
typedef float Four __attribute__((ext_vector_type(4))); typedef int Ints __attribute__((vector_size(8)));
constexpr int three = 3; namespace a { const long four = 4; } __device__ int object; __device__ int function(int);
";

#[rustfmt::skip]
const SIMPLE: &[&str] = &[
    "int", "float", "bool", "char", "signed char", "unsigned long", "long long", "__int128", "_Float16", "char16_t", "double",
    "decltype(nullptr)", "Plain", "Scoped", "Named", "S::Inner", "Four", "Ints", "Box<int>::Inner", "S::Of<S>",
];
const CLASSES: &[&str] = &["S", "a::S", "a::S2", "std::thing", "std::in::deep"];

/// The template parameters that a type may mention.
#[derive(Default)]
struct Scope {
    types: Vec<String>,
    /// Those of `types` whose arguments have the members of `S`.
    classes: Vec<String>,
    numbers: Vec<String>,
    templates: Vec<String>,
    pack: Option<String>,
}

fn one_of<'a>(rng: &mut Rng, names: &'a [String], otherwise: &[&'a str]) -> &'a str {
    if names.is_empty() || rng.u32(..4) == 0 { pick(rng, otherwise) } else { &names[rng.usize(..names.len())] }
}

fn number(rng: &mut Rng, scope: &Scope, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return one_of(rng, &scope.numbers, &["1", "2", "5u", "sizeof(short)", "(- -1)", "one", "three", "a::four"])
            .to_owned();
    };
    let a = number(rng, scope, depth);
    match rng.u32(..10) {
        0 | 1 => format!("({a} {} {})", pick(rng, &["+", "*", "|", "<<"]), number(rng, scope, depth)),
        2 => format!("({a} {} 2 ? 3 : {})", pick(rng, &["<", "==", "&&"]), number(rng, scope, depth)),
        3 => format!("sizeof({})", ty(rng, scope, depth)),
        4 => format!("{}::value", one_of(rng, &scope.classes, CLASSES)),
        // One spelling for each template, since clang gives equal expressions the first spelling in the file.
        5 => format!("{}<{}>::value", pick(rng, &["std::holder", "a::Box"]), ty(rng, scope, depth)),
        6 => format!("variable<{}>", ty(rng, scope, depth)),
        _ => a,
    }
}

fn ty(rng: &mut Rng, scope: &Scope, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        let fixed = if rng.bool() { SIMPLE } else { CLASSES };
        return one_of(rng, &scope.types, fixed).to_owned();
    };
    let a = ty(rng, scope, depth);
    match rng.u32(..20) {
        0 | 1 => format!("{a} {}*", pick(rng, &["", "const ", "volatile ", "const volatile "])),
        2 => format!("Same<{a} {}> *", pick(rng, &["const", "*__restrict", "[2]", "[2][3]"])),
        3 => format!("Same<{a}[{}]> *", number(rng, scope, depth)),
        4 => format!("Same<{a} (*)({})>", list(rng.usize(..3), |_| ty(rng, scope, depth))),
        5 | 6 => format!("{}<{a}>", one_of(rng, &scope.templates, &["Box", "a::Box", "std::holder", "Two", "Alias"])),
        7 => format!("Two<{a} {}, {}>", pick(rng, &["", "&", "&&", "const &"]), ty(rng, scope, depth)),
        8 => format!("Number<{}>", number(rng, scope, depth + 1)),
        9 => format!("a::Array<{a}, {}>", number(rng, scope, depth)),
        10 => format!("Many<{}>", list(rng.usize(..3), |_| ty(rng, scope, depth))),
        11 if let Some(pack) = &scope.pack => {
            format!("Many<{a}, {}...>", pick(rng, &["#", "# *", "Box<#>"]).replace('#', pack))
        }
        12 => format!("typename Box<{a}>::{}", pick(rng, &["type", "Inner"])),
        13 => format!("typename {}::{}", one_of(rng, &scope.classes, CLASSES), pick(rng, &["type", "Inner"])),
        14 => format!("typename {}::template Of<{a}>", one_of(rng, &scope.classes, CLASSES)),
        15 => format!("typename If<({} > 1), {a}>::type", number(rng, scope, depth)),
        _ => a,
    }
}

/// Adds a template parameter to `scope`, and gives its declaration and an argument.
fn parameter(rng: &mut Rng, scope: &mut Scope, name: String, is_last: bool) -> (String, String) {
    let concrete = |rng: &mut Rng| ty(rng, &Scope::default(), 2);
    let (kind, argument) = match rng.u32(..10) {
        0 | 1 => {
            scope.numbers.push(name.clone());
            (pick(rng, &["int", "unsigned char", "long", "long long", "auto"]), pick(rng, &["1", "3", "4u"]).to_owned())
        }
        2 => {
            #[rustfmt::skip]
            let values = [
                ("bool", "true"), ("int", "-7"), ("Plain", "one"), ("Scoped", "Scoped::minus"), ("auto", "'x'"), ("auto", "nullptr"),
                ("int *", "&object"), ("int *", "nullptr"), ("int &", "object"), ("Same<int (*)(int)>", "function"),
                ("unsigned long", "~0ul"), ("auto", "&object"),
            ];
            let (kind, argument) = values[rng.usize(..values.len())];
            (kind, argument.to_owned())
        }
        3 => {
            scope.templates.push(name.clone());
            ("template <class> class", pick(rng, &["Box", "a::Box", "std::holder", "S::Of"]).to_owned())
        }
        4 if is_last => {
            scope.pack = Some(name.clone());
            ("class...", list(rng.usize(1..4), |_| concrete(rng)))
        }
        5 if is_last => (pick(rng, &["int...", "auto..."]), list(rng.usize(1..4), |index| index.to_string())),
        6 => {
            scope.types.push(name.clone());
            scope.classes.push(name.clone());
            ("class", pick(rng, CLASSES).to_owned())
        }
        _ => {
            scope.types.push(name.clone());
            ("class", concrete(rng))
        }
    };
    (format!("{kind} {name}"), argument)
}

fn case(rng: &mut Rng) -> String {
    let (mut scope, count) = (Scope::default(), rng.usize(1..=3));
    let (head, args): (Vec<_>, Vec<_>) =
        (0..count).map(|index| parameter(rng, &mut scope, format!("P{index}"), index + 1 == count)).unzip();
    let mut params: Vec<_> = (0..rng.usize(..4)).map(|_| ty(rng, &scope, 2)).collect();
    params.extend(scope.pack.map(|pack| format!("{pack} {}...", pick(rng, &["", "*", "const *"]))));
    let kernel = format!("template <{}> __global__ void @({}) {{}}", head.join(", "), params.join(", "));
    let text = format!("{kernel} void use_@() {{ auto kernel = &@<{}>; }}", args.join(", "));
    match pick(rng, &["", "", "a", "a::c", "other"]) {
        "" => text,
        namespace => format!("namespace {namespace} {{ {text} }}"),
    }
}

#[test]
fn kernel_names_are_clangs() {
    hold_to_clang(&Property { prelude: PRELUDE, case, checks_errors: false });
}
