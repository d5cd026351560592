//! Attributes and constants, from any of their spellings to one.

use base::Diagnostic;

use super::syntax::{self, Dictionary, Literal, LiteralKind, Piece, Word, unquoted};
use crate::Result;
use crate::ir::{Attribute, Attributes};
use crate::ops::{Code, Holds, Key, Place, Row};
use crate::types::{Element, Type};

/// Hints and permissions in older or generic spellings, which change no result.
const DROPPED: [&str; 9] = [
    "cache",
    "evict",
    "cacheModifier",
    "evictionPolicy",
    "allowTF32",
    "fastmath",
    "overflowFlags",
    "operandSegmentSizes",
    "operand_segment_sizes",
];

/// No real operation has nearly so many, and each is looked for among the others.
const MAX_ATTRIBUTES: usize = 64;

pub fn of_param(dictionary: &Dictionary<'_>) -> Attributes {
    Attributes(dictionary.iter().map(|(key, value)| (unquoted(key.text), convert(value.as_ref()))).collect())
}

pub fn of_op(row: &Row, op: &syntax::Op<'_>, result: Option<&Type>) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    let mut bare = row.keys.iter().filter(|key| key.place == Place::Bare);
    let mut set = |name: &str, at: Word<'_>, literal: Option<&Literal<'_>>| {
        let attribute = match (row.keys.iter().find(|key| key.name == name), literal.zip(result)) {
            (Some(key), _) => checked(key, convert(literal), literal.map_or(at, |literal| literal.written))?,
            (_, Some((literal, ty))) if row.code == Code::Constant && name == "value" => constant(literal, ty)?,
            // A name with a dot is some dialect's note, which MLIR lets any pass drop.
            _ if name.contains('.') && attributes.0.len() < MAX_ATTRIBUTES => convert(literal),
            _ if row.code == Code::Load
                && name == "cacheModifier"
                && convert(literal) == Attribute::Word("cv".into()) =>
            {
                attributes.set("isVolatile", Attribute::Bool(true));
                return Ok(());
            }
            _ if name.contains('.') || DROPPED.contains(&name) => return Ok(()),
            _ if matches!(name, "transA" | "transB") && convert(literal) == Attribute::Bool(false) => return Ok(()),
            _ => return Err(Diagnostic::error(at.span, format!("`{}` is not supported on `{}`", at.text, row.name))),
        };
        attributes.set(name, attribute);
        Ok(())
    };
    for piece in &op.pieces {
        match piece {
            // Ours order all memory, whichever kinds they name.
            Piece::Operand(_) | Piece::Literal(_) if row.code == Code::Barrier => {}
            Piece::Operand(_) => {}
            Piece::Literal(literal) if row.code == Code::Constant => set("value", literal.written, Some(literal))?,
            Piece::Literal(literal) => match bare.next() {
                Some(key) => set(key.name, literal.written, Some(literal))?,
                None => set(literal.written.text, literal.written, None)?,
            },
            Piece::Attributes(entries) => {
                entries.iter().try_for_each(|(key, value)| set(&unquoted(key.text), *key, value.as_ref()))?;
            }
        }
    }
    if row.code == Code::Transpose && attributes.get("order").is_none() {
        attributes.set("order", Attribute::Array(vec![1, 0]));
    }
    for (key, default) in [("sem", "acq_rel"), ("scope", "gpu")] {
        if row.code.is_atomic() && attributes.get(key).is_none() {
            attributes.set(key, Attribute::Word(default.to_owned()));
        }
    }
    let required = row.keys.iter().filter(|key| key.is_required).map(|key| key.name);
    match required.chain((row.code == Code::Constant).then_some("value")).find(|name| attributes.get(name).is_none()) {
        Some(name) => Err(Diagnostic::error(op.name.span, format!("`{}` needs its `{name}`", row.name))),
        None => Ok(attributes),
    }
}

fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let value = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| i128::from_str_radix(digits, 16));
    Some(sign * value.ok()?)
}

fn convert(literal: Option<&Literal<'_>>) -> Attribute {
    let Some(Literal { kind, written }) = literal else { return Attribute::Unit };
    let small = |word: &Word<'_>| i64::try_from(integer(word.text)?).ok();
    let known = match kind {
        LiteralKind::Number(number) => small(number).map(Attribute::Int),
        LiteralKind::Word => Some(written.text.parse().map_or(Attribute::Word(written.text.into()), Attribute::Bool)),
        LiteralKind::Text => Some(Attribute::Text(unquoted(written.text))),
        LiteralKind::Dense(numbers) => numbers.iter().map(small).collect::<Option<_>>().map(Attribute::Dense),
        LiteralKind::Array(numbers) => numbers.iter().map(small).collect::<Option<_>>().map(Attribute::Array),
        LiteralKind::Other => None,
    };
    known.unwrap_or_else(|| Attribute::Other(written.text.to_owned()))
}

fn checked(key: &Key, attribute: Attribute, at: Word<'_>) -> Result<Attribute> {
    let wanted = match (key.holds, &attribute) {
        (Holds::Hint, _)
        | (Holds::Flag, Attribute::Unit | Attribute::Bool(_))
        | (Holds::Int, Attribute::Int(_))
        | (Holds::Ints, Attribute::Array(_))
        | (Holds::Text, Attribute::Text(_)) => return Ok(attribute),
        (Holds::Word(words), _) => {
            let word = match attribute {
                Attribute::Int(index) => usize::try_from(index).ok().and_then(|index| words.get(index)),
                _ => words.iter().find(|&&word| word == at.text),
            };
            if let Some(word) = word.filter(|word| !word.is_empty()) {
                return Ok(Attribute::Word((*word).to_owned()));
            }
            let words: Vec<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
            &format!("one of {}", words.join(", "))
        }
        (Holds::Flag, _) => "true or false",
        (Holds::Int, _) => "an integer",
        (Holds::Ints, _) => "an array of integers",
        (Holds::Text, _) => "a string",
    };
    Err(Diagnostic::error(at.span, format!("`{}` must be {wanted}", key.name)))
}

fn constant(literal: &Literal<'_>, ty: &Type) -> Result<Attribute> {
    let words = match (&literal.kind, ty.is_scalar()) {
        (LiteralKind::Number(number), true) => std::slice::from_ref(number),
        (LiteralKind::Word, true) => std::slice::from_ref(&literal.written),
        (LiteralKind::Dense(words), false) if words.len() == 1 || words.len() == 1 << ty.position_bits() => words,
        _ => return Err(Diagnostic::error(literal.written.span, format!("this is not a constant of type `{ty}`"))),
    };
    let element = |word: &Word<'_>| {
        let fault = || Diagnostic::error(word.span, format!("`{}` is not a value of type `{}`", word.text, ty.element));
        bits(word.text, ty.element).ok_or_else(fault)
    };
    words.iter().map(element).collect::<Result<_>>().map(Attribute::Elements)
}

/// A floating-point number in hexadecimal gives its bits.
fn bits(text: &str, element: Element) -> Option<u64> {
    match (element.as_float(), text.parse::<bool>()) {
        _ if element.is_pointer() => None,
        (_, Ok(truth)) => (element == Element::BOOL).then_some(truth.into()),
        (Some(float), _) if !text.starts_with("0x") => {
            text.contains('.').then(|| text.parse().ok())?.map(|value| float.encode(value))
        }
        _ => {
            let limit = 1i128 << element.bits();
            integer(text)
                .filter(|value| (-limit / 2..limit).contains(value))
                .map(|value| element.truncate(value as i64))
        }
    }
}
