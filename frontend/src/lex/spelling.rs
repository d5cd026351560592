//! From the bytes of a token to its interned spelling.

use std::borrow::Cow;
use std::cell::Cell;

use base::{Names, Symbol};

use super::{raw, splice};
use crate::token::TokenKind;

/// Interns spellings. Half of all tokens are one byte long, so those skip the hash table.
pub(crate) struct Spellings<'a> {
    names: &'a Names,
    single_bytes: [Cell<Symbol>; 128],
}

impl<'a> Spellings<'a> {
    pub fn new(names: &'a Names) -> Self {
        Spellings { names, single_bytes: [const { Cell::new(Symbol::EMPTY) }; 128] }
    }

    #[inline]
    pub(super) fn intern(&self, kind: TokenKind, bytes: &[u8]) -> Symbol {
        if let [byte @ 0..0x80] = *bytes {
            let known = &self.single_bytes[usize::from(byte)];
            if known.get() == Symbol::EMPTY {
                known.set(self.names.intern(&escape_invalid(bytes)));
            }
            return known.get();
        }
        match str::from_utf8(bytes) {
            Ok(text) if !bytes.iter().any(|byte| matches!(byte, b'\\' | b'\r')) => self.names.intern(text),
            _ => self.names.intern(&clean(kind, bytes)),
        }
    }
}

fn clean(kind: TokenKind, bytes: &[u8]) -> String {
    let quote =
        memchr::memchr(b'"', bytes).filter(|&quote| kind == TokenKind::String && bytes[..quote].ends_with(b"R"));
    if let Some(quote) = quote {
        return clean_raw_string(&splice::remove(&bytes[..quote]), &bytes[quote..]);
    }
    let bytes = splice::remove(bytes);
    if kind != TokenKind::Identifier {
        return escape_invalid(&bytes).into_owned();
    }
    let (mut text, mut rest) = (String::new(), &bytes[..]);
    while let Some((character, length)) = raw::character(rest) {
        text.push(character);
        rest = &rest[length..];
    }
    text
}

/// A raw string has no escapes, so one that is not UTF-8 is respelled as an ordinary string.
fn clean_raw_string(prefix: &[u8], quoted: &[u8]) -> String {
    let kept = (0..quoted.len()).filter(|&at| !quoted[at..].starts_with(b"\r\n"));
    let quoted: Vec<u8> = kept.map(|at| quoted[at]).collect();
    let prefix = escape_invalid(prefix);
    if let Ok(quoted) = str::from_utf8(&quoted) {
        return format!("{prefix}{quoted}");
    }
    let open = memchr::memchr(b'(', &quoted).unwrap_or(0);
    let close = memchr::memrchr(b'"', &quoted).unwrap_or(0);
    let mut text = format!("{}\"", prefix.trim_end_matches('R'));
    for chunk in quoted[open + 1..close - open].utf8_chunks() {
        text += &chunk.valid().replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        text += &escape_invalid(chunk.invalid());
    }
    text + &escape_invalid(&quoted[close..])
}

/// Writes the bytes that are not UTF-8 as octal escapes.
fn escape_invalid(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text.into()
}
