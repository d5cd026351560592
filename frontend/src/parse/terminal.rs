//! The grammar's terminals, and running it over a classifier.

use base::Symbol;
use lalrpop_util::ParseError;

use super::cursor::{Parsed, Parser};
use super::declarator::{Declarator, Parameters, Qualifiers};
use super::grammar::StartParser;
use super::keywords::Keyword;
use crate::ast::{Attribute, BinaryOp, Block, CastKind, Decl, Expr, FoldOp, Path, Stmt, Type};
use crate::token::TokenKind;

#[derive(Clone, Copy, Debug)]
pub enum Terminal<'a> {
    /// Each selects a part of the grammar: one entry point keeps the generated tables small.
    StartStatement,
    StartExpression,
    StartDeclarator,

    Punctuator(TokenKind),
    Keyword(Keyword),
    /// An operator that is never unary.
    Binary(BinaryOp),
    CompoundAssign(BinaryOp),
    /// An operator and the `...` after it.
    Fold(FoldOp),
    /// A literal, a lambda, or another operand that is already parsed.
    Primary(&'a Expr<'a>),
    String(&'a Expr<'a>),
    /// The name of a value, or the type of a functional cast.
    Name(&'a Expr<'a>),
    New(&'a Expr<'a>),
    Delete(bool),
    /// `static_cast<T>` and its kin.
    NamedCast(CastKind, &'a Type<'a>),
    Type(&'a Type<'a>),
    /// The name of a member, or the one being declared.
    Path(&'a Path<'a>),
    Identifier(Symbol),
    /// With its colon.
    Label(Symbol),
    /// Without the final semicolon.
    Decls(&'a [&'a Decl<'a>]),
    Block(&'a Block<'a>),
    Attributes(&'a [Attribute<'a>]),
    /// `asm` and its qualifiers, with whether it is volatile.
    Asm(bool),
    Qualifiers(Qualifiers<'a>),
    /// `C::*`.
    MemberPointer(&'a Path<'a>),
    Parameters(&'a Parameters<'a>),
}

pub enum Tree<'a> {
    Statement(&'a Stmt<'a>),
    Expression(&'a Expr<'a>),
    Declarator(&'a Declarator<'a>),
}

/// What to say when the grammar would have taken a terminal; the first that applies wins.
const EXPECTATIONS: &[(&str, &str)] = &[
    ("PRIMARY", "expected expression"),
    ("\";\"", "expected ';' after expression"),
    ("\")\"", "expected ')'"),
    ("\"]\"", "expected ']'"),
    ("\"}\"", "expected '}'"),
    ("\">>>\"", "expected '>>>'"),
    ("\":\"", "expected ':'"),
    ("PATH", "expected unqualified-id"),
    ("STRING", "expected string literal"),
    ("IDENTIFIER", "expected identifier"),
    ("BLOCK", "expected '{'"),
    ("\"while\"", "expected 'while' in do/while loop"),
    ("\"catch\"", "expected 'catch'"),
    ("BINARY", "expected ';' after expression"),
    ("\"(\"", "expected '('"),
    ("\"=\"", "expected '='"),
];

impl<'a> Parser<'_, 'a> {
    /// Parses the terminals that `next` reads, up to its first `None`.
    pub fn run(
        &mut self,
        start: Terminal<'a>,
        next: &mut dyn FnMut(&mut Self) -> Parsed<'a, Option<Terminal<'a>>>,
    ) -> Parsed<'a, Tree<'a>> {
        self.nested(|parser| {
            let nodes = parser.nodes;
            let mut start = Some(Ok((parser.at, start, parser.at)));
            let mut read = || {
                start.take().or_else(|| {
                    let at = parser.at;
                    next(parser).transpose().map(|terminal| Ok((at, terminal?, parser.at)))
                })
            };
            // One iterator type, so that the generated parser is compiled once.
            let terminals = std::iter::from_fn(&mut read as &mut dyn FnMut() -> _);
            let (at, expected) = match StartParser::new().parse(&nodes, terminals) {
                Ok(tree) => return Ok(tree),
                Err(ParseError::User { error }) => return Err(error),
                Err(ParseError::UnrecognizedToken { token: (at, ..), expected }) => (at, expected),
                Err(ParseError::UnrecognizedEof { expected, .. }) => (parser.at, expected),
                Err(ParseError::ExtraToken { token: (at, ..) } | ParseError::InvalidToken { location: at }) => {
                    (at, Vec::new())
                }
            };
            let expects = |terminal: &str| expected.iter().any(|name| name == terminal);
            let message = match EXPECTATIONS.iter().find(|(terminal, _)| expects(terminal)) {
                Some(("\";\"", _)) if !expects("BINARY") => "expected ';' at end of statement",
                Some((_, message)) => message,
                None => "unexpected token",
            };
            Err(parser.fault_at(at, message))
        })
    }
}
