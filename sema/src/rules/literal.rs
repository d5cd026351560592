//! The types and values of literals, C++17 [lex.literal].

use std::str::Chars;

use hir::{FloatKind, IntKind};
use rustc_apfloat::{Float, Round};

use super::float::with_format;

#[derive(Debug, PartialEq, Eq)]
pub enum Literal<'t> {
    Int(IntKind, i128),
    Float(FloatKind, u64),
    /// `cooked` is an `unsigned long long` or a `long double`.
    UserDefined {
        suffix: &'t str,
        cooked: Box<Literal<'t>>,
    },
}

pub fn number(text: &str) -> Result<Literal<'_>, String> {
    let bytes = text.as_bytes();
    let (radix, start) = match bytes {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        _ => (10, 0),
    };
    let mut end = skip_digits(bytes, start, radix.max(10));
    let has_point = radix != 2 && bytes.get(end) == Some(&b'.');
    if has_point {
        end = skip_digits(bytes, end + 1, radix);
    }
    if end == start + usize::from(has_point) {
        return Err(format!("the number `{text}` has no digits"));
    }
    let marker = bytes.get(end).map(u8::to_ascii_lowercase);
    let has_exponent = matches!((radix, marker), (10, Some(b'e')) | (16, Some(b'p')));
    if has_exponent {
        let first = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        end = skip_digits(bytes, first, 10);
        if end == first {
            return Err(format!("the exponent of `{text}` has no digits"));
        }
    } else if has_point && radix == 16 {
        return Err(format!("the hexadecimal floating-point number `{text}` needs an exponent, such as `p0`"));
    }
    let (digits, suffix) = text.split_at(end);
    if has_point || has_exponent {
        floating(digits, radix, suffix)
    } else {
        integer(&digits[start..], if radix == 10 && digits.starts_with('0') { 8 } else { radix }, suffix)
    }
}

/// A separator counts only between two digits.
fn skip_digits(bytes: &[u8], start: usize, radix: u32) -> usize {
    let is_digit = |at: usize| bytes.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let mut at = start;
    while is_digit(at) || (at > start && bytes.get(at) == Some(&b'\'') && is_digit(at + 1)) {
        at += 1;
    }
    at
}

fn integer<'t>(digits: &str, radix: u32, suffix: &'t str) -> Result<Literal<'t>, String> {
    use IntKind::*;
    let mut value = 0u64;
    for digit in digits.chars().filter(|&digit| digit != '\'') {
        let base = if radix == 2 { "a binary" } else { "an octal" };
        let digit = digit.to_digit(radix).ok_or_else(|| format!("invalid digit `{digit}` in {base} number"))?;
        let next = value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into()));
        value = next.ok_or("this integer is too large for any integer type")?;
    }
    let value = i128::from(value);
    if suffix.starts_with('_') {
        return Ok(Literal::UserDefined { suffix, cooked: Box::new(Literal::Int(UnsignedLongLong, value)) });
    }
    let without_unsigned = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let candidates: &[IntKind] = match without_unsigned.unwrap_or(suffix) {
        "" => &[Int, UnsignedInt, Long, UnsignedLong],
        "l" | "L" | "z" | "Z" => &[Long, UnsignedLong],
        "ll" | "LL" => &[LongLong, UnsignedLongLong],
        _ => return Err(format!("invalid suffix `{suffix}` on an integer")),
    };
    let allowed =
        |kind: IntKind| if without_unsigned.is_some() { !kind.is_signed() } else { kind.is_signed() || radix != 10 };
    let kind = candidates.iter().copied().find(|&kind| allowed(kind) && kind.wrap(value) == value);
    // clang takes a decimal number that no signed type holds as unsigned.
    Ok(Literal::Int(kind.unwrap_or(UnsignedLongLong), value))
}

fn floating<'t>(digits: &str, radix: u32, suffix: &'t str) -> Result<Literal<'t>, String> {
    if digits.contains('\'') {
        return floating(&digits.replace('\'', ""), radix, suffix);
    }
    let kind = match suffix {
        "" => FloatKind::Double,
        "f" | "F" => FloatKind::Float,
        "l" | "L" => FloatKind::LongDouble,
        "f16" | "F16" => FloatKind::Float16,
        "bf16" | "BF16" => FloatKind::BFloat16,
        _ if suffix.starts_with('_') => {
            return Ok(Literal::UserDefined { suffix, cooked: Box::new(floating(digits, radix, "L")?) });
        }
        _ => return Err(format!("invalid suffix `{suffix}` on a floating-point number")),
    };
    // The standard library rounds correctly too, and is far quicker.
    let bits = match (radix, kind.bits()) {
        (10, 32) => digits.parse::<f32>().ok().map(|value| value.to_bits().into()),
        (10, 64) => digits.parse::<f64>().ok().map(f64::to_bits),
        _ => with_format!(kind, Format => {
            Format::from_str_r(digits, Round::NearestTiesToEven).ok().map(|parsed| parsed.value.to_bits() as u64)
        }),
    };
    bits.map(|bits| Literal::Float(kind, bits)).ok_or_else(|| format!("invalid floating-point number `{digits}`"))
}

pub fn character(text: &str) -> Result<(IntKind, i128), String> {
    let quoted = Quoted::split(text, '\'')?;
    let mut units = Vec::new();
    quoted.encode(quoted.kind, &mut units)?;
    match units[..] {
        [] => Err("this character literal is empty".into()),
        [unit] => Ok((quoted.kind, quoted.kind.wrap(unit.into()))),
        _ if quoted.kind == IntKind::Char && quoted.body.is_ascii() => {
            let packed = units.iter().fold(0u32, |packed, unit| packed << 8 | unit);
            Ok((IntKind::Int, IntKind::Int.wrap(packed.into())))
        }
        _ => Err(format!("{text} does not fit in one character")),
    }
}

/// Joins adjacent literals into code units, without the terminator. `u8` gives [`IntKind::Char8`].
pub fn string(pieces: &[&str]) -> Result<(IntKind, Vec<u32>), String> {
    let pieces = pieces.iter().map(|piece| Quoted::split(piece, '"')).collect::<Result<Vec<_>, _>>()?;
    let mut prefixed = pieces.iter().map(|piece| piece.kind).filter(|&kind| kind != IntKind::Char);
    let kind = prefixed.next().unwrap_or(IntKind::Char);
    if prefixed.any(|other| other != kind) {
        return Err("string literals with different prefixes cannot be joined".into());
    }
    let mut units = Vec::new();
    pieces.iter().try_for_each(|piece| piece.encode(kind, &mut units))?;
    Ok((kind, units))
}

struct Quoted<'t> {
    kind: IntKind,
    body: &'t str,
    raw: bool,
}

impl<'t> Quoted<'t> {
    fn split(text: &'t str, quote: char) -> Result<Self, String> {
        let unterminated = || format!("this literal has no closing {quote}");
        let (prefix, rest) = text.split_once(quote).ok_or_else(unterminated)?;
        let (mut body, suffix) = rest.rsplit_once(quote).ok_or_else(unterminated)?;
        if !suffix.is_empty() {
            return Err(format!("the user-defined suffix `{suffix}` is not supported on strings and characters"));
        }
        let raw = prefix.ends_with('R');
        if raw {
            let (delimiter, rest) = body.split_once('(').ok_or_else(unterminated)?;
            body = rest.strip_suffix(delimiter).and_then(|rest| rest.strip_suffix(')')).ok_or_else(unterminated)?;
        }
        let kind = match prefix.trim_end_matches('R') {
            "" => IntKind::Char,
            "L" => IntKind::WideChar,
            "u8" => IntKind::Char8,
            "u" => IntKind::Char16,
            "U" => IntKind::Char32,
            _ => return Err(format!("invalid prefix `{prefix}` on a literal")),
        };
        Ok(Quoted { kind, body, raw })
    }

    fn encode(&self, kind: IntKind, units: &mut Vec<u32>) -> Result<(), String> {
        let mut chars = self.body.chars();
        while let Some(next) = chars.next() {
            match next {
                '\\' if !self.raw => escape(&mut chars, kind, units)?,
                '\r' if chars.as_str().starts_with('\n') => {}
                _ => push_char(next, kind, units),
            }
        }
        Ok(())
    }
}

fn push_char(character: char, kind: IntKind, units: &mut Vec<u32>) {
    match kind.bits() {
        8 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        16 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit))),
        _ => units.push(character.into()),
    }
}

fn escape(chars: &mut Chars, kind: IntKind, units: &mut Vec<u32>) -> Result<(), String> {
    let unit = |value: Option<u32>| {
        value
            .filter(|&value| u64::from(value) >> kind.bits() == 0)
            .ok_or("this escape sequence is empty or out of range")
    };
    if chars.as_str().starts_with(|first: char| first.is_digit(8)) {
        units.push(unit(escaped_number(chars, 8, 1, 3))?);
        return Ok(());
    }
    match chars.next().ok_or("this literal ends in a backslash")? {
        'x' => units.push(unit(escaped_number(chars, 16, 1, usize::MAX))?),
        'o' if chars.as_str().starts_with('{') => units.push(unit(escaped_number(chars, 8, 1, usize::MAX))?),
        'N' => return Err("named character escapes are not supported".into()),
        letter @ ('u' | 'U') => {
            let length = if letter == 'u' { 4 } else { 8 };
            let character = escaped_number(chars, 16, length, length).and_then(char::from_u32);
            push_char(character.ok_or("invalid universal character name")?, kind, units);
        }
        'a' => units.push(7),
        'b' => units.push(8),
        't' => units.push(9),
        'n' => units.push(10),
        'v' => units.push(11),
        'f' => units.push(12),
        'r' => units.push(13),
        'e' | 'E' => units.push(27),
        other => push_char(other, kind, units),
    }
    Ok(())
}

/// Takes from `least` to `most` digits, or any number of them in braces.
fn escaped_number(chars: &mut Chars, radix: u32, least: usize, most: usize) -> Option<u32> {
    let text = chars.as_str();
    let (digits, rest) = match text.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => {
            let length = text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            (length >= least).then(|| text.split_at(length))?
        }
    };
    *chars = rest.chars();
    u32::from_str_radix(digits, radix).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use IntKind::*;

    #[test]
    fn integers_take_the_first_type_that_holds_them() {
        for (text, kind, value) in [
            ("0", Int, 0),
            ("017", Int, 15),
            ("0b1'01", Int, 5),
            ("0x1e", Int, 30),
            ("2147483648", Long, 1 << 31),
            ("0x80000000", UnsignedInt, 1 << 31),
            ("4294967296u", UnsignedLong, 1 << 32),
            ("1LLu", UnsignedLongLong, 1),
            ("1uz", UnsignedLong, 1),
            ("9223372036854775808", UnsignedLongLong, 1 << 63),
        ] {
            assert_eq!(number(text), Ok(Literal::Int(kind, value)), "{text}");
        }
    }

    #[test]
    fn floats_round_once() {
        for (text, kind, bits) in [
            ("1.f", FloatKind::Float, 0x3f80_0000),
            ("1.00000005960464477539062500001f", FloatKind::Float, 0x3f80_0001),
            ("0x1.8p1f", FloatKind::Float, 0x4040_0000),
            ("1e99f", FloatKind::Float, 0x7f80_0000),
            ("09.5e0", FloatKind::Double, 9.5f64.to_bits()),
            ("1'0.5L", FloatKind::LongDouble, 10.5f64.to_bits()),
            (".5f16", FloatKind::Float16, 0x3800),
            ("1.0bf16", FloatKind::BFloat16, 0x3f80),
        ] {
            assert_eq!(number(text), Ok(Literal::Float(kind, bits)), "{text}");
        }
    }

    #[test]
    fn user_suffix_keeps_the_cooked_value() {
        let cooked = Box::new(Literal::Int(UnsignedLongLong, 12));
        assert_eq!(number("12_km"), Ok(Literal::UserDefined { suffix: "_km", cooked }));
    }

    #[test]
    fn bad_numbers_are_refused() {
        for text in ["08", "0b2", "0x", "1e+", "0x1.0", "1f", "1lL", "1.0u", "1.2.3", "18446744073709551616"] {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn characters() {
        assert_eq!(character(r"'\xff'"), Ok((Char, -1)));
        assert_eq!(character(r"'\''"), Ok((Char, 39)));
        assert_eq!(character("'ab'"), Ok((Int, 0x6162)));
        assert_eq!(character("u'é'"), Ok((Char16, 0xe9)));
        for text in ["''", "'é'", r"'\x100'", "u'😀'", r"'\u12'"] {
            assert!(character(text).is_err(), "{text}");
        }
    }

    #[test]
    fn strings() {
        assert_eq!(string(&[r#""\1011\n""#, r#""é""#]), Ok((Char, vec![65, 49, 10, 0xc3, 0xa9])));
        assert_eq!(string(&[r#""\U0001F600""#, r#"u"""#]), Ok((Char16, vec![0xd83d, 0xde00])));
        assert_eq!(string(&["R\"x(\\)\"\r\n)x\""]), Ok((Char, vec![92, 41, 34, 10])));
        assert!(string(&[r#"u"a""#, r#"L"b""#]).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_base_round_trips(value: u64) {
            for text in [format!("{value}ull"), format!("{value:#x}ull"), format!("0{value:o}ull"), format!("{value:#b}ull")] {
                prop_assert_eq!(number(&text), Ok(Literal::Int(UnsignedLongLong, value.into())));
            }
        }

        #[test]
        fn hexadecimal_and_decimal_floats_agree(value: u64) {
            let (hexadecimal, decimal) = (format!("{value:#x}p0f"), format!("{value}.0f"));
            prop_assert_eq!(number(&hexadecimal), number(&decimal));
        }
    }
}
