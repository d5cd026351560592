//! Constant expressions have clang's type and value, and fail to be constant where clang's do.

use fastrand::Rng;

use super::cases::{Property, hold_to_clang, list, pick};

const PRELUDE: &str = "
using u8 = unsigned char; using i8 = signed char; using u16 = unsigned short; using u64 = unsigned long;
using i128 = __int128; using u128 = unsigned __int128; using ll = long long;
enum Plain { A, B = 7, C = -3 }; enum Small : u8 { D = 200 }; enum Wide { E = 0x80000000 };
struct Bits { int a : 3; unsigned b : 5; long c : 40; unsigned d : 32; bool e : 1; u64 f : 20; };
struct Pair { short first; double second; constexpr double sum() const { return first + second; } };
constexpr int table[] = {3, -1, 4, 1 << 30};
template <class T> constexpr int kind(T) { return sizeof(T) * 4 + (T(-1) < T(0)) * 2 + (T(0.5) != T(0)); }
";

const INTEGERS: &[&str] =
    &["bool", "char", "i8", "u8", "short", "u16", "int", "unsigned", "long", "u64", "ll", "i128", "u128", "char32_t"];
const FLOATS: &[&str] = &["float", "double", "_Float16"];
#[rustfmt::skip]
const INTEGER_LEAVES: &[&str] = &[
    "0", "1", "2", "3", "7", "31", "32", "63", "(-1)", "(-5)", "255", "1u", "5l", "9ull", "65535", "2147483647",
    "2147483648", "0x80000000", "0xffffffffu", "(-2147483647 - 1)", "0x7fffffffffffffff", "0xffffffffffffffff",
    "0b101", "017", "1'000", "'a'", "'\\xff'", "u'\\xffff'", "L'z'", "true", "false", "B", "C", "D", "E", "sizeof(Bits)",
];
#[rustfmt::skip]
const FLOAT_LEAVES: &[&str] = &[
    "0.0", "(-0.0f)", "0.1", "0.1f", "1.5f", "2.5", "(-3.75)", "1e10", "1e-40f", "3e38f", "1e308", "0x1p-1074", "16777217.0",
    "255.9f", "0x1p31", "1.5f16", "__builtin_inff()",
];
const ARITHMETIC: &[&str] = &["+", "-", "*", "/"];
const INTEGER_ONLY: &[&str] = &["%", "&", "|", "^", "<<", ">>"];

fn any_type(rng: &mut Rng) -> &'static str {
    let types = if rng.u32(..4) == 0 { FLOATS } else { INTEGERS };
    pick(rng, types)
}

/// Writes expressions over some integer variables.
struct Expressions<'a> {
    rng: &'a mut Rng,
    variables: &'a [&'a str],
}

impl Expressions<'_> {
    fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        pick(self.rng, choices)
    }

    fn integer(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let leaves = if !self.variables.is_empty() && self.rng.bool() { self.variables } else { INTEGER_LEAVES };
            return self.pick(leaves).to_owned();
        };
        let a = self.integer(depth);
        match self.rng.u32(..14) {
            0 | 1 => format!("({a} {} {})", self.pick(ARITHMETIC), self.integer(depth)),
            2 | 3 => format!("({a} {} {})", self.pick(INTEGER_ONLY), self.integer(depth)),
            4 => format!("({a} {} ({} & 31))", self.pick(&["<<", ">>"]), self.integer(depth)),
            5 => format!("({}{a})", self.pick(&["-", "~", "!", "+"])),
            6 | 7 => format!("{}({})", self.pick(INTEGERS), self.number(depth)),
            8 => {
                let operator = self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]);
                format!("({a} {operator} {})", self.number(depth))
            }
            9 => format!("({} ? {a} : {})", self.number(depth), self.integer(depth)),
            10 => {
                let builtin = self.pick(&["popcount", "clz", "ctzll", "ffs", "parityl", "bswap32", "bitreverse16"]);
                format!("__builtin_{builtin}({a})")
            }
            11 => format!("{}[{a} % 5]", self.pick(&["table", "\"a\\377c\"", "(table + 2)"])),
            _ => a,
        }
    }

    fn float(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.pick(FLOAT_LEAVES).to_owned() };
        let (a, b) = (self.float(depth), self.number(depth));
        match self.rng.u32(..8) {
            0 | 1 => format!("({a} {} {b})", self.pick(ARITHMETIC)),
            2 => format!("({b} {} {a})", self.pick(ARITHMETIC)),
            3 => format!("{}({b})", self.pick(FLOATS)),
            4 => format!("({} ? -{a} : {b})", self.integer(depth)),
            5 => format!("__builtin_{}({a}, {b})", self.pick(&["fmax", "fminf", "copysign"])),
            6 => format!("Pair{{short({b}), double({a})}}.sum()"),
            _ => a,
        }
    }

    fn number(&mut self, depth: u32) -> String {
        if self.rng.u32(..4) == 0 { self.float(depth) } else { self.integer(depth) }
    }

    fn statement(&mut self, depth: u32) -> String {
        let place = self.pick(self.variables);
        let inner = depth.saturating_sub(1);
        match self.rng.u32(..if depth == 0 { 6 } else { 11 }) {
            0 => format!("{place} = {};", self.number(1)),
            1 => format!("{place} {}= {};", self.pick(ARITHMETIC), self.number(0)),
            2 => format!("{place} {}= {};", self.pick(INTEGER_ONLY), self.integer(0)),
            3 => format!("y ^= {place}{};", self.pick(&["++", "--"])),
            4 => format!("z = {}{place};", self.pick(&["++", "--"])),
            5 => self
                .pick(&["p++;", "p = a + 2;", "p -= 1;", "z += p - a;", "s = Bits{1, 2, z};", "y += p < a + 1;"])
                .into(),
            6 => {
                format!("if ({}) {{ {} }} else {{ {} }}", self.number(1), self.statement(inner), self.statement(inner))
            }
            7 => {
                let exit = self.pick(&["break", "continue", "return x"]);
                format!("for (int i = 0; i < 3; i++) {{ if ({}) {exit}; {} }}", self.integer(1), self.statement(inner))
            }
            8 => {
                let [a, b, c] = [(); 3].map(|()| self.statement(inner));
                format!("switch ({place} & 3) {{ case 1: {a} default: {b} break; case 2: {c} }}")
            }
            9 => format!("[&] {{ {} }}();", self.statement(0)),
            _ => format!("{{ auto &r = a[1]; r += {place}; {} }}", self.statement(inner)),
        }
    }
}

fn case(rng: &mut Rng) -> String {
    let (function, value) = if rng.u32(..3) == 0 {
        let [result, x, element] = [any_type(rng), pick(rng, &INTEGERS[1..]), pick(rng, &INTEGERS[1..])];
        let variables = &["x", "a[0]", "a[2]", "(*p)", "s.a", "s.b", "s.c", "s.d", "s.f"];
        let mut writer = Expressions { rng, variables };
        let body: String = (0..3).map(|_| writer.statement(2)).collect();
        let sum = list(variables.len(), |index| format!("y = y * 31 + u64({})", variables[index]));
        let function = format!(
            "constexpr {result} f({x} x) {{ u64 y = 1; long z = 2; {element} a[3] = {{5, 6}}, *p = a + 1; \
             Bits s{{3, 30, -7, 9, true, 4}}; {body} {sum}; return (y + z) % 1000; }}"
        );
        (function, format!("f({})", pick(rng, INTEGER_LEAVES)))
    } else {
        let depth = rng.u32(1..=3);
        (String::new(), Expressions { rng, variables: &[] }.number(depth))
    };
    format!(
        "namespace @ {{ {function} constexpr auto c = {value}; __device__ auto v = c; __device__ int t = kind(+c); }}"
    )
}

#[test]
fn constants_are_clangs() {
    hold_to_clang(&Property { prelude: PRELUDE, case, checks_errors: true });
}
