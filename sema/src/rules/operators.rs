//! The spellings of operators, and their codes in mangled names.

use frontend::ast::{BinaryOp, UnaryOp};

#[rustfmt::skip]
const CODES: &[(&str, &str)] = &[
    ("new", "nw"), ("new[]", "na"), ("delete", "dl"), ("delete[]", "da"), ("~", "co"), ("+", "pl"), ("-", "mi"),
    ("*", "ml"), ("/", "dv"), ("%", "rm"), ("&", "an"), ("|", "or"), ("^", "eo"), ("=", "aS"), ("+=", "pL"),
    ("-=", "mI"), ("*=", "mL"), ("/=", "dV"), ("%=", "rM"), ("&=", "aN"), ("|=", "oR"), ("^=", "eO"), ("<<", "ls"),
    (">>", "rs"), ("<<=", "lS"), (">>=", "rS"), ("==", "eq"), ("!=", "ne"), ("<", "lt"), (">", "gt"), ("<=", "le"),
    (">=", "ge"), ("<=>", "ss"), ("!", "nt"), ("&&", "aa"), ("||", "oo"), ("++", "pp"), ("--", "mm"), (",", "cm"),
    ("->*", "pm"), ("->", "pt"), ("()", "cl"), ("[]", "ix"), (".*", "ds"),
];
const UNARY_CODES: &[(&str, &str)] = &[("+", "ps"), ("-", "ng"), ("&", "ad"), ("*", "de")];

pub fn code(spelling: &str, is_unary: bool) -> Option<&'static str> {
    let unary = if is_unary { UNARY_CODES } else { &[] };
    unary.iter().chain(CODES).find(|row| row.0 == spelling).map(|row| row.1)
}

/// The operator in a function's name: `+` for `operator+`, but nothing for `operators`.
pub fn in_name(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("operator")?;
    rest.starts_with(|next: char| next.is_ascii() && !next.is_ascii_alphanumeric() && next != '_' && next != '$')
        .then(|| rest.trim_start())
}

pub fn is_assignment(spelling: &str) -> bool {
    spelling.ends_with('=') && !matches!(spelling, "==" | "!=" | "<=" | ">=")
}

pub fn unary_spelling(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Plus => "+",
        UnaryOp::Minus => "-",
        UnaryOp::Not => "!",
        UnaryOp::Complement => "~",
        UnaryOp::Deref => "*",
        UnaryOp::AddressOf => "&",
        UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
        UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
    }
}

#[rustfmt::skip]
pub fn binary_spelling(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Mul => "*", Div => "/", Rem => "%", Add => "+", Sub => "-", Shl => "<<", Shr => ">>", Spaceship => "<=>",
        Lt => "<", Gt => ">", Le => "<=", Ge => ">=", Eq => "==", Ne => "!=", And => "&", Xor => "^", Or => "|",
        LogicalAnd => "&&", LogicalOr => "||", Comma => ",", DotStar => ".*", ArrowStar => "->*",
    }
}
