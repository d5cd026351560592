//! Line splices: a backslash at the end of a line joins it to the next, even inside a token.

use super::raw::{self, Raw};

/// The length of the splice that starts `text`. Like clang, it allows blanks after the backslash.
#[inline]
pub(super) fn length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 3),
        [b'\r' | b'\n', ..] => Some(blanks + 2),
        _ => None,
    }
}

/// Whether a splice comes soon enough after a token to hide more of it, as one after `..` or `1'` can.
#[inline]
pub(super) fn is_near(after: &[u8]) -> bool {
    let mut near = after.iter().take(3).take_while(|byte| !byte.is_ascii_whitespace());
    near.position(|&byte| byte == b'\\').is_some_and(|at| length(&after[at..]).is_some())
}

/// The bytes that remain without splices, each with its offset.
pub(super) fn bytes(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        while let Some(length) = length(&text[next..]) {
            next += length;
        }
        let byte = *text.get(next)?;
        next += 1;
        Some((next - 1, byte))
    })
}

pub(super) fn remove(text: &[u8]) -> Vec<u8> {
    bytes(text).map(|(_, byte)| byte).collect()
}

/// The offset of the line break that ends the first logical line.
pub(super) fn line_end(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = memchr::memchr3(b'\n', b'\r', b'\\', &text[at..]) {
        at += found;
        if text[at] != b'\\' {
            return at;
        }
        at += length(&text[at..]).unwrap_or(1);
    }
    text.len()
}

/// The first token of `text` where a splice may cut it. It joins a growing window, so long macros stay linear.
#[cold]
pub(super) fn first_token(text: &[u8]) -> (Raw, usize) {
    /// The most bytes after a token that can change it: a universal character name.
    const LOOKAHEAD: usize = 10;
    let mut window = 32;
    loop {
        let line = bytes(text).take_while(|(_, byte)| !matches!(byte, b'\n' | b'\r'));
        let (offsets, joined): (Vec<usize>, Vec<u8>) = line.take(window).unzip();
        let (raw, length) = raw::first(&joined);
        if joined.len() < window || (raw != Raw::Quote && length + LOOKAHEAD < window) {
            return (raw, offsets[length - 1] + 1);
        }
        window *= 2;
    }
}
