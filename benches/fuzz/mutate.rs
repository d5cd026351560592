//! Source text as tokens, and random changes to it.

use std::ops::Range;

use fastrand::Rng;

/// With the white space after it.
pub type Token = &'static [u8];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Adds directives and damages bytes.
    Directives,
    /// Ignores the grammar.
    Tokens,
    /// Mostly keeps the text parsing.
    Meaning,
}

const DIRECTIVES: &str = "\n#define |\n#define F(x, ...) |\n#undef |\n#if |\n#ifdef |\n#elif |\n#else\n|\n#endif\n|\n#line |\
    \n#include |\n#include_next |\n#pragma |\n#pragma once\n|\n#pragma push_macro(|\n#pragma pop_macro(|\n#error |\n# 1 |#|##|\
    __VA_ARGS__ |__VA_OPT__(|defined |defined(|__has_include(|__has_builtin(|_Pragma(|__FILE__ |__LINE__ |__COUNTER__ |F(|F |\
    <cmath>|\"check.h\"|\\\n|\\|/*|*/|//|\"|'|R\"x(|)x\"|u8|L'|\\u00e9|\r|\n|\0|é|\u{feff}|(|)|,|...|0x|1e|1'0|<:|%:|/ 0|<< 64";

/// The members of a row may stand for each other.
const KINS: &[&str] = &[
    "void bool char short int unsigned long float double _Float16 __bf16 __int128 auto size_t float4 int* int& char[3] \
     decltype(nullptr) int&& void* int(*)() dim3 uint8_t",
    "0 1 -1 2 3 31 32 64 255 1u 1ull 0.0 1.5f 1e400 2147483647 0x80000000 9223372036854775807 18446744073709551615u \
     'a' \"s\" true nullptr {} this sizeof(int) threadIdx.x",
    "+ - * / % << >> & | ^ && || < > <= >= == != = += -= *= /= %= <<= &= , ?:",
    "++ -- ! ~ - + * & sizeof",
    ". -> ::",
    "const volatile static constexpr inline extern virtual explicit mutable friend typedef __restrict__ __device__ \
     __host__ __global__ __shared__ __constant__ alignas(64) __attribute__((packed))",
    "struct class union enum namespace typename",
    "if while switch for",
    "return break continue goto throw new delete",
    "static_cast reinterpret_cast const_cast",
    "sizeof alignof decltype",
];

pub fn tokens(mut text: &'static [u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(&first) = text.first() {
        let run =
            |from: usize, of: &dyn Fn(u8) -> bool| from + text[from..].iter().take_while(|&&byte| of(byte)).count();
        let length = match first {
            b'"' => text.len().min(1 + run(1, &|byte| byte != b'"' && byte != b'\n')),
            b'0'..=b'9' => run(1, &|byte| byte.is_ascii_alphanumeric() || byte == b'.'),
            b'<' | b'>' | b'=' | b'+' | b'-' | b'&' | b'|' | b':' | b'!' | b'#' | b'.' => {
                run(1, &|byte| byte == first || byte == b'=' || (first, byte) == (b'-', b'>'))
            }
            _ if is_word(first) || first == b'%' => run(1, &is_word),
            _ => 1,
        };
        tokens.extend(text.split_off(..run(length, &|byte| byte.is_ascii_whitespace())));
    }
    tokens
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub struct Mutator {
    pub rng: Rng,
    directives: Vec<Token>,
    kins: Vec<Vec<Token>>,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        let row = |row: &&str| row.split_whitespace().map(|word| &*format!(" {word} ").into_bytes().leak()).collect();
        let directives = DIRECTIVES.split('|').map(str::as_bytes).collect();
        Mutator { rng: Rng::with_seed(seed), directives, kins: KINS.iter().map(row).collect() }
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.rng.usize(..items.len())]
    }

    /// Which tokens of `text` to replace, and with what. Pieces come from `text` itself or from `donor`.
    pub fn edit(&mut self, style: Style, text: &[Token], donor: &[Token]) -> (Range<usize>, Vec<Token>) {
        if text.is_empty() {
            return (0..0, donor.to_vec());
        }
        let (at, donor) =
            (self.rng.usize(..text.len()), if self.rng.u8(..4) == 0 && !donor.is_empty() { donor } else { text });
        let from = self.rng.usize(..donor.len());
        let some = |rng: &mut Rng, start: usize, all: &[Token]| start..all.len().min(start + rng.usize(1..6));
        match (style, self.rng.u8(..10)) {
            (Style::Directives, 0..5) => (at..at + self.rng.usize(..2), vec![self.directive(), self.directive()]),
            (Style::Directives, 5) => (at..at + 1, vec![&text[at][..self.rng.usize(..=text[at].len())], b"\xff"]),
            (Style::Directives | Style::Tokens, 0 | 6) => (some(&mut self.rng, at, text), Vec::new()),
            (Style::Directives | Style::Tokens, 1 | 2 | 7) => {
                (at..at, donor[some(&mut self.rng, from, donor)].to_vec())
            }
            (Style::Tokens, 3) => (group(text, at), donor[group(donor, from)].to_vec()),
            (Style::Tokens, 4 | 5) => (at..at + self.rng.usize(..2), vec![self.kin(None)]),
            (_, 0..5) => match (at..text.len()).find_map(|at| Some((at, self.row_of(text[at])?))) {
                Some((at, row)) => (at..at + 1, vec![self.kin(Some(row))]),
                None => (at..at + 1, Vec::new()),
            },
            (_, 5 | 6) => {
                // A name near by is the likeliest to be in scope.
                let near = (at + self.rng.usize(..80)).saturating_sub(60);
                let name =
                    |from: usize| (from..text.len()).find(|&at| is_name(text[at]) && self.row_of(text[at]).is_none());
                name(at)
                    .zip(name(near))
                    .map_or((at..at, Vec::new()), |(at, other)| (at..at + 1, vec![text[other], b" "]))
            }
            (_, 7) => {
                let qualifier = self.kin(Some(5));
                (statement(text, at).start..statement(text, at).start, vec![qualifier])
            }
            (_, 8) => match self.rng.bool() {
                true => (statement(text, at), Vec::new()),
                false => (statement(text, at).end..statement(text, at).end, donor[statement(donor, from)].to_vec()),
            },
            _ => {
                let inside = group(text, at);
                let same = (from..donor.len()).find(|&other| donor[other].first() == text[inside.start].first());
                (inside, same.map_or(Vec::new(), |other| donor[group(donor, other)].to_vec()))
            }
        }
    }

    fn directive(&mut self) -> Token {
        self.directives[self.rng.usize(..self.directives.len())]
    }

    fn row_of(&self, token: Token) -> Option<usize> {
        self.kins.iter().position(|row| row.iter().any(|kin| kin[1..kin.len() - 1] == *token.trim_ascii()))
    }

    fn kin(&mut self, row: Option<usize>) -> Token {
        let row = &self.kins[row.unwrap_or_else(|| self.rng.usize(..self.kins.len()))];
        row[self.rng.usize(..row.len())]
    }
}

fn is_name(token: Token) -> bool {
    token.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'%')
}

fn nesting(token: Token) -> isize {
    match token.first() {
        Some(b'(' | b'[' | b'{') => 1,
        Some(b')' | b']' | b'}') => -1,
        _ => 0,
    }
}

/// The first pair of brackets from `at` on, or else that token.
pub fn group(text: &[Token], at: usize) -> Range<usize> {
    let Some(open) = (at..text.len()).find(|&at| nesting(text[at]) > 0) else { return at..at + 1 };
    let mut depth = 0;
    let close = (open..text.len()).find(|&at| {
        depth += nesting(text[at]);
        depth == 0
    });
    open..close.map_or(text.len(), |close| close + 1)
}

/// The statement or declaration that `at` is in. In IR, which has no `;`, that is its line.
pub fn statement(text: &[Token], at: usize) -> Range<usize> {
    let ends = |token: Token| matches!(token.first(), Some(b';' | b'{' | b'}')) || token.contains(&b'\n');
    let start = text[..at].iter().rposition(|token| ends(token)).map_or(0, |last| last + 1);
    let mut depth = 0;
    let end = (start..text.len()).find(|&at| {
        depth += nesting(text[at]);
        depth <= 0 && ends(text[at])
    });
    start..end.map_or(text.len(), |end| end + usize::from(depth == 0))
}
