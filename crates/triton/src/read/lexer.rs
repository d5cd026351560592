//! Text to tokens.
//!
//! Nothing ends an operation in MLIR: each has a syntax of its own. To parse them all with one grammar, the tokens that
//! start an operation (its results, or else its name) are told from the operands and words of the one before.

use std::ops::Range;

use logos::Logos;

use crate::limits::MAX_NESTING;
use crate::ops;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
pub enum Token {
    #[regex(r"%[a-zA-Z0-9_$.-]+(#[0-9]+)?")]
    Value,
    #[regex(r"\^[a-zA-Z0-9_$.-]+")]
    Label,
    #[regex(r"@[a-zA-Z_][a-zA-Z0-9_$.]*")]
    #[regex(r#"@"([^"\\\r\n]|\\[^\r\n])*""#)]
    Symbol,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$.]*")]
    Word,
    #[regex(r"![a-zA-Z_][a-zA-Z0-9_$.]*")]
    TypeName,
    /// With what follows it in angle brackets.
    #[regex(r"#[a-zA-Z_][a-zA-Z0-9_$.]*")]
    Opaque,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    Text,
    #[regex(r"-?([0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?)?|0x[0-9a-fA-F]+)")]
    Number,
    #[regex(r"[0-9]+x")]
    Dimension,

    /// A value that is being defined.
    Result,
    Op,
    /// An operation's name in quotes, which starts its generic form.
    GenericOp,

    #[token("module")]
    #[token("builtin.module")]
    Module,
    #[token("func")]
    #[token("func.func")]
    #[token("tt.func")]
    Func,
    #[token("scf.for")]
    For,
    #[token("scf.if")]
    If,
    #[token("scf.while")]
    While,
    #[token("scf.execute_region")]
    Execute,
    #[token("cf.br")]
    Branch,
    #[token("cf.cond_br")]
    BranchIf,
    #[token("to")]
    To,
    #[token("step")]
    Step,
    #[token("iter_args")]
    IterArgs,
    #[token("else")]
    Else,
    #[token("do")]
    Do,
    #[token("attributes")]
    Attributes,
    #[token("dense")]
    Dense,
    #[token("array")]
    Array,
    #[token("tensor")]
    Tensor,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("=")]
    Equals,
    #[token("->")]
    Arrow,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
}

pub type Spanned = (usize, Token, usize);
type Fault = (Range<usize>, String);

pub fn tokenize(text: &str) -> Result<Vec<Spanned>, Fault> {
    let (mut tokens, mut lexer) = (Vec::<Spanned>::new(), Token::lexer(text));
    let mut depth = 0usize;
    while let Some(token) = lexer.next() {
        let start = lexer.span().start;
        let token = token.map_err(|()| (lexer.span(), stray(lexer.slice()).to_owned()))?;
        match token {
            Token::Word if lexer.slice() == "loc" && lexer.remainder().starts_with('(') => {
                skip_group(&mut lexer, b'(', b')')?;
                if let [.., (_, Token::Opaque, _), (_, Token::Equals, _)] = tokens[..] {
                    tokens.truncate(tokens.len() - 2);
                }
                continue;
            }
            Token::Opaque if lexer.remainder().starts_with('<') => skip_group(&mut lexer, b'<', b'>')?,
            Token::OpenParen | Token::OpenBracket | Token::OpenBrace | Token::OpenAngle => depth += 1,
            Token::CloseParen | Token::CloseBracket | Token::CloseBrace | Token::CloseAngle => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err((lexer.span(), format!("brackets are nested more than {MAX_NESTING} deep")));
        }
        tokens.push((start, token, lexer.span().end));
    }
    mark_operations(&mut tokens, text);
    Ok(tokens)
}

fn stray(text: &str) -> &'static str {
    match text.chars().next() {
        Some('"') => "this string has no closing quote",
        Some('?') => "a tensor's shape must be known",
        _ => "this is not part of Triton IR",
    }
}

/// Passes over brackets whose contents mean nothing to us.
fn skip_group(lexer: &mut logos::Lexer<'_, Token>, open: u8, close: u8) -> Result<(), Fault> {
    let (mut depth, mut in_text, mut bytes) = (0usize, false, lexer.remainder().bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_text = !in_text,
            b'\\' if in_text => drop(bytes.next()),
            _ if in_text => {}
            _ if byte == open => depth += 1,
            _ if byte == close && depth == 1 => {
                lexer.bump(at + 1);
                return Ok(());
            }
            _ if byte == close => depth -= 1,
            _ => {}
        }
    }
    Err((lexer.span(), format!("the `{}` after this is never closed", char::from(open))))
}

fn mark_operations(tokens: &mut [Spanned], text: &str) {
    for index in 0..tokens.len() {
        let (start, token, end) = tokens[index];
        let (word, next) = (&text[start..end], tokens.get(index + 1).map(|&(_, token, _)| token));
        // The name of an attribute may have a dot too.
        let is_op = || match next {
            Some(Token::Equals) => false,
            Some(Token::Comma | Token::CloseBrace) => ops::find(word).is_some(),
            _ => word.contains('.') || ops::find(word).is_some(),
        };
        tokens[index].1 = match token {
            Token::Word if is_op() => Token::Op,
            Token::Text if next == Some(Token::OpenParen) => Token::GenericOp,
            Token::For | Token::If | Token::While | Token::Execute => token,
            _ => continue,
        };
        if let [before @ .., (_, Token::Equals, _)] = &mut tokens[..index] {
            mark_results(before);
        }
    }
}

/// `tokens` ends in a list such as `%a, %b:2`.
fn mark_results(mut tokens: &mut [Spanned]) {
    loop {
        let counted = matches!(tokens, [.., (_, Token::Colon, _), (_, Token::Number, _)]);
        let end = tokens.len() - if counted { 2 } else { 0 };
        let [before @ .., (_, token @ Token::Value, _)] = &mut tokens[..end] else { return };
        *token = Token::Result;
        let [before @ .., (_, Token::Comma, _)] = before else { return };
        tokens = before;
    }
}
