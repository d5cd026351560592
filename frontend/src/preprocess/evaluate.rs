//! The value of an `#if` expression whose macros have been expanded.

use base::{Diagnostic, Names, Span};

use super::MAX_NESTING;
use crate::token::{Token, TokenKind as Kind};

/// An `intmax_t` or a `uintmax_t`.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl Value {
    fn signed(value: impl Into<i64>) -> Value {
        Value { bits: value.into() as u64, unsigned: false }
    }

    fn holds(self) -> bool {
        self.bits != 0
    }
}

pub(super) fn evaluate(tokens: &[Token], directive: Span, names: &Names) -> Result<bool, Diagnostic> {
    let mut parser = Parser { tokens, last: directive, names, depth: 0 };
    let value = parser.expression(COMMA, true)?;
    match parser.tokens.first() {
        Some(extra) => Err(parser.unexpected(extra, "an operator")),
        None => Ok(value.holds()),
    }
}

const COMMA: u8 = 1;
const CONDITIONAL: u8 = 2;
const UNARY: u8 = 13;

fn precedence(operator: Kind) -> Option<u8> {
    Some(match operator {
        Kind::Comma => COMMA,
        Kind::Question => CONDITIONAL,
        Kind::PipePipe => 3,
        Kind::AmpAmp => 4,
        Kind::Pipe => 5,
        Kind::Caret => 6,
        Kind::Amp => 7,
        Kind::EqualEqual | Kind::BangEqual => 8,
        Kind::Less | Kind::Greater | Kind::LessEqual | Kind::GreaterEqual => 9,
        Kind::LessLess | Kind::GreaterGreater => 10,
        Kind::Plus | Kind::Minus => 11,
        Kind::Star | Kind::Slash | Kind::Percent => 12,
        _ => return None,
    })
}

struct Parser<'t> {
    tokens: &'t [Token],
    last: Span,
    names: &'t Names,
    depth: usize,
}

impl Parser<'_> {
    fn next(&mut self, wanted: &str) -> Result<Token, Diagnostic> {
        let missing = || Diagnostic::error(self.last, format!("expected {wanted} before the end of the condition"));
        let token = *self.tokens.split_off_first().ok_or_else(missing)?;
        self.last = token.span;
        Ok(token)
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Result<(), Diagnostic> {
        let token = self.next(wanted)?;
        if token.kind == kind { Ok(()) } else { Err(self.unexpected(&token, wanted)) }
    }

    fn unexpected(&self, token: &Token, wanted: &str) -> Diagnostic {
        Diagnostic::error(
            token.span,
            format!("expected {wanted} in the condition, found `{}`", self.names.text(token.text)),
        )
    }

    /// An operand that is not `live` is short-circuited, and may divide by zero.
    fn expression(&mut self, least: u8, live: bool) -> Result<Value, Diagnostic> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::error(self.last, format!("the condition is nested more than {MAX_NESTING} deep")));
        }
        let mut left = self.operand(live)?;
        while let Some(level) =
            self.tokens.first().and_then(|next| precedence(next.kind)).filter(|&level| level >= least)
        {
            let operator = self.next("an operator")?;
            left = if operator.kind == Kind::Question {
                let then = self.expression(COMMA, live && left.holds())?;
                self.expect(Kind::Colon, "`:`")?;
                let otherwise = self.expression(CONDITIONAL, live && !left.holds())?;
                Value { unsigned: then.unsigned || otherwise.unsigned, ..if left.holds() { then } else { otherwise } }
            } else {
                let decided = operator.kind == if left.holds() { Kind::PipePipe } else { Kind::AmpAmp };
                let right = self.expression(level + 1, live && !decided)?;
                if live && !right.holds() && matches!(operator.kind, Kind::Slash | Kind::Percent) {
                    return Err(Diagnostic::error(operator.span, "division by zero in the condition"));
                }
                binary(operator.kind, left, right)
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Result<Value, Diagnostic> {
        let token = self.next("a value")?;
        let text = self.names.text(token.text);
        match token.kind {
            Kind::Number => integer(text).ok_or_else(|| self.unexpected(&token, "an integer of at most 64 bits")),
            Kind::Char => character(text).ok_or_else(|| self.unexpected(&token, "a valid character")),
            Kind::Identifier if self.tokens.first().is_some_and(|next| next.kind == Kind::LeftParen) => {
                Err(Diagnostic::error(token.span, format!("function-like macro `{text}` is not defined")))
            }
            Kind::Identifier => Ok(Value::signed(text == "true")),
            Kind::LeftParen => {
                let value = self.expression(COMMA, live)?;
                self.expect(Kind::RightParen, "`)`").map(|()| value)
            }
            Kind::Plus => self.expression(UNARY, live),
            Kind::Minus => self.expression(UNARY, live).map(|value| Value { bits: value.bits.wrapping_neg(), ..value }),
            Kind::Tilde => self.expression(UNARY, live).map(|value| Value { bits: !value.bits, ..value }),
            Kind::Bang => self.expression(UNARY, live).map(|value| Value::signed(!value.holds())),
            _ => Err(self.unexpected(&token, "a value")),
        }
    }
}

fn binary(operator: Kind, left: Value, right: Value) -> Value {
    let unsigned = left.unsigned || right.unsigned;
    let widen = |bits: u64, unsigned: bool| if unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (a, b) = (widen(left.bits, unsigned), widen(right.bits, unsigned));
    let number = |value: i128| Value { bits: value as u64, unsigned };
    match operator {
        Kind::Star => number(a.wrapping_mul(b)),
        Kind::Slash => number(a.checked_div(b).unwrap_or(0)),
        Kind::Percent => number(a.checked_rem(b).unwrap_or(0)),
        Kind::Plus => number(a + b),
        Kind::Minus => number(a - b),
        Kind::Amp => number(a & b),
        Kind::Caret => number(a ^ b),
        Kind::Pipe => number(a | b),
        Kind::LessLess => Value { bits: (u128::from(left.bits) << right.bits.min(64)) as u64, ..left },
        Kind::GreaterGreater => Value { bits: (widen(left.bits, left.unsigned) >> right.bits.min(63)) as u64, ..left },
        Kind::Less => Value::signed(a < b),
        Kind::Greater => Value::signed(a > b),
        Kind::LessEqual => Value::signed(a <= b),
        Kind::GreaterEqual => Value::signed(a >= b),
        Kind::EqualEqual => Value::signed(a == b),
        Kind::BangEqual => Value::signed(a != b),
        Kind::AmpAmp => Value::signed(left.holds() && right.holds()),
        Kind::PipePipe => Value::signed(left.holds() || right.holds()),
        _ => right,
    }
}

fn integer(text: &str) -> Option<Value> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l', 'z']);
    let suffix = &text[digits.len()..];
    let size = suffix.strip_prefix('u').or(suffix.strip_suffix('u')).unwrap_or(suffix);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let bits = u64::from_str_radix(digits, radix).ok().filter(|_| matches!(size, "" | "l" | "ll" | "z"))?;
    Some(Value { bits, unsigned: size != suffix || i64::try_from(bits).is_err() })
}

fn character(text: &str) -> Option<Value> {
    let (prefix, quoted) = text.split_once('\'')?;
    let mut rest = quoted.strip_suffix('\'')?;
    let mut codes = Vec::new();
    while !rest.is_empty() {
        codes.push(take_character(&mut rest)?);
    }
    match (prefix, &codes[..]) {
        ("", &[code]) => Some(Value::signed(u8::try_from(code).ok()? as i8)),
        ("", [_, ..]) => Some(Value::signed(codes.iter().fold(0, |all, code| all << 8 | code & 0xff) as i32)),
        ("L", &[code]) => Some(Value::signed(code as i32)),
        (_, &[code]) => Some(Value { bits: code.into(), unsigned: true }),
        _ => None,
    }
}

fn take_character(text: &mut &str) -> Option<u32> {
    let mut characters = text.chars();
    let (first, escaped) = match characters.next()? {
        '\\' => (characters.next()?, true),
        plain => (plain, false),
    };
    let (digits, radix, most) = match first {
        '0'..='7' if escaped => (&text[1..], 8, 3),
        'x' if escaped => (characters.as_str(), 16, usize::MAX),
        'u' if escaped => (characters.as_str(), 16, 4),
        'U' if escaped => (characters.as_str(), 16, 8),
        _ => {
            *text = characters.as_str();
            let control = "abtnvfr".find(first).map(|at| at as u32 + 7).or((first == 'e').then_some(27));
            return Some(control.filter(|_| escaped).unwrap_or(first.into()));
        }
    };
    let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    *text = &digits[length..];
    u32::from_str_radix(&digits[..length], radix).ok()
}
