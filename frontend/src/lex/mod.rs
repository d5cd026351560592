//! Bytes to preprocessing tokens.

mod raw;
mod spelling;
mod splice;

use std::ops::Range;

use base::{Diagnostic, Span};

use crate::token::{Token, TokenFlags, TokenKind};
use raw::Raw;
pub(crate) use spelling::Spellings;

/// Whether `text` is UTF-16 or UTF-32, by its byte order mark or by the zero bytes beside its first letters.
pub(crate) fn is_wide(text: &[u8]) -> bool {
    matches!(
        text,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 0, 0xfe, 0xff, ..] | [1..=0xff, 0, _, 0, ..] | [0, 1..=0xff, 0, ..]
    )
}

#[derive(Clone)]
pub(crate) struct Lexer<'t> {
    text: &'t [u8],
    /// The offset of `text` among all sources.
    base: u32,
    position: usize,
    /// For the next token.
    flags: TokenFlags,
    /// A comment or raw string that ran to the end of the text.
    unclosed: Option<(usize, &'static str)>,
}

/// A token whose spelling has not been interned.
pub(crate) struct Lexeme {
    pub kind: TokenKind,
    pub range: Range<usize>,
    pub flags: TokenFlags,
}

impl Lexeme {
    pub fn starts_directive(&self) -> bool {
        self.kind == TokenKind::Hash && self.flags.contains(TokenFlags::LINE_START)
    }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], base: u32) -> Self {
        Lexer { text, base, position: 0, flags: TokenFlags::LINE_START, unclosed: None }
    }

    #[inline]
    pub fn next(&mut self, spellings: &Spellings) -> Option<Token> {
        self.scan(true).map(|lexeme| self.token(lexeme, spellings))
    }

    pub fn next_in_line(&mut self, spellings: &Spellings) -> Option<Token> {
        self.scan(false).map(|lexeme| self.token(lexeme, spellings))
    }

    pub fn peek(&self) -> Option<TokenKind> {
        self.clone().scan(true).map(|lexeme| lexeme.kind)
    }

    /// Where the lexer is, among all sources.
    pub fn offset(&self) -> u32 {
        self.base + self.position as u32
    }

    /// Returns the offset after the last token.
    pub fn skip_line(&mut self) -> usize {
        let mut end = self.position;
        while self.scan(false).is_some() {
            end = self.position;
        }
        end
    }

    /// Passes over everything up to and including the next `#` that starts a line.
    pub fn skip_to_directive(&mut self) -> bool {
        std::iter::from_fn(|| self.scan(true)).any(|lexeme| lexeme.starts_directive())
    }

    /// The rest of the line as it is written, for `#error`.
    pub fn rest_of_line(&mut self) -> String {
        let start = self.position;
        let end = self.skip_line();
        String::from_utf8_lossy(&splice::remove(&self.text[start..end])).trim().to_owned()
    }

    /// Reads `<name>` or `"name"`, in which `//`, quotes and backslashes mean nothing. It keeps the delimiters.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        let start = self.clone().scan(false)?.range.start;
        let close = match self.text[start] {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let line = &self.text[start..start + splice::line_end(&self.text[start..])];
        let name = &line[..memchr::memchr(close, &line[1..])? + 2];
        self.position = start + name.len();
        Some((String::from_utf8_lossy(&splice::remove(name)).into_owned(), self.span(start..self.position)))
    }

    /// What is wrong with the end of the text, once it is reached.
    pub fn fault(&self) -> Option<Diagnostic> {
        self.unclosed.map(|(at, what)| Diagnostic::error(self.span(at..at + 2), format!("unterminated {what}")))
    }

    #[inline]
    fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.base + range.start as u32, end: self.base + range.end as u32, expansion: None }
    }

    #[inline]
    fn token(&self, Lexeme { kind, range, flags }: Lexeme, spellings: &Spellings) -> Token {
        Token { kind, text: spellings.intern(kind, &self.text[range.clone()]), span: self.span(range), flags }
    }

    pub fn scan(&mut self, across_lines: bool) -> Option<Lexeme> {
        loop {
            let start = self.skip_blanks(across_lines)?;
            let rest = &self.text[start..];
            let (mut raw, mut length) = raw::first(rest);
            if raw == Raw::Quote || (raw != Raw::OpenRawString && splice::is_near(&rest[length..])) {
                (raw, length) = splice::first_token(rest);
            }
            self.position = start + length;
            let kind = match raw {
                Raw::Token(kind) => kind,
                Raw::OpenRawString => self.finish_raw_string(start),
                Raw::Quote => {
                    self.position = start + splice::line_end(rest);
                    TokenKind::Invalid
                }
                Raw::LineComment | Raw::BlockComment | Raw::Blank => {
                    match raw {
                        Raw::LineComment => self.position = start + splice::line_end(rest),
                        Raw::BlockComment => self.finish_block_comment(start),
                        _ => {}
                    }
                    self.flags |= TokenFlags::SPACE_BEFORE;
                    continue;
                }
            };
            return Some(Lexeme { kind, range: start..self.position, flags: std::mem::take(&mut self.flags) });
        }
    }

    #[inline]
    fn skip_blanks(&mut self, across_lines: bool) -> Option<usize> {
        loop {
            match *self.text.get(self.position)? {
                b' ' | b'\t' | b'\x0b' | b'\x0c' | 0 => self.flags |= TokenFlags::SPACE_BEFORE,
                b'\n' | b'\r' if across_lines => self.flags = TokenFlags::LINE_START | TokenFlags::SPACE_BEFORE,
                b'\n' | b'\r' => return None,
                b'\\' if let Some(length) = splice::length(&self.text[self.position..]) => self.position += length - 1,
                _ => return Some(self.position),
            }
            self.position += 1;
        }
    }

    fn finish_block_comment(&mut self, start: usize) {
        let body = &self.text[self.position..];
        let end = memchr::memchr_iter(b'*', body).find_map(|star| match splice::bytes(&body[star + 1..]).next() {
            Some((slash, b'/')) => Some(star + slash + 2),
            _ => None,
        });
        match end {
            Some(end) => self.position += end,
            None => self.run_out(start, "`/*` comment"),
        }
    }

    fn finish_raw_string(&mut self, start: usize) -> TokenKind {
        const LONGEST_DELIMITER: usize = 16;
        let rest = &self.text[self.position..];
        let in_delimiter = |byte: &&u8| byte.is_ascii_graphic() && !matches!(byte, b'(' | b')' | b'\\');
        let open = rest.iter().take(LONGEST_DELIMITER).take_while(in_delimiter).count();
        if rest.get(open) != Some(&b'(') {
            return TokenKind::Invalid;
        }
        let closer = [b")", &rest[..open], b"\""].concat();
        let Some(close) = memchr::memmem::find(rest, &closer) else {
            self.run_out(start, "raw string");
            return TokenKind::Invalid;
        };
        self.position += close + closer.len();
        let suffix = &self.text[self.position..raw::continue_identifier(self.text, self.position)];
        if matches!(suffix, [b'_', ..] | b"s" | b"sv") {
            self.position += suffix.len();
        }
        TokenKind::String
    }

    fn run_out(&mut self, start: usize, what: &'static str) {
        self.unclosed = Some((start, what));
        self.position = self.text.len();
    }
}

/// The tokens of `text` as it stands, in directives and skipped branches too.
pub fn lexemes(text: &[u8]) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || lexer.scan(true)).map(|lexeme| (lexeme.kind, lexeme.range))
}

/// The kind of the one token that `text` spells, if it spells exactly one.
pub(crate) fn single_token(text: &str) -> Option<TokenKind> {
    let lexeme = Lexer::new(text.as_bytes(), 0).scan(false)?;
    (lexeme.range == (0..text.len()) && lexeme.kind != TokenKind::Invalid).then_some(lexeme.kind)
}

/// Whether `left` would stop being a token of its own if `right` came directly after it.
pub(crate) fn would_merge(left: &str, right: &str) -> bool {
    let joined = [left, right].concat();
    joined == ".." || Lexer::new(joined.as_bytes(), 0).scan(false).is_none_or(|first| first.range != (0..left.len()))
}
