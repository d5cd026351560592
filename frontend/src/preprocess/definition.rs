//! What a `#define` line means.

use base::{Diagnostic, Names, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::token::{Token, TokenFlags, TokenKind};

pub(super) struct Macro {
    pub name: Span,
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    /// The replacement list as it is written.
    pub body: Vec<Token>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variadic {
    No,
    /// `...`, which is the parameter `__VA_ARGS__`.
    Unnamed,
    /// GNU's `name...`.
    Named,
}

#[derive(PartialEq, Eq)]
pub(super) struct Parameters {
    pub names: Vec<Symbol>,
    pub variadic: Variadic,
}

pub(super) struct Part {
    pub kind: PartKind,
    /// Its first token.
    pub token: Token,
    /// It follows `#`.
    pub stringified: bool,
    /// It follows `##`.
    pub pasted: bool,
}

pub(super) enum PartKind {
    Literal,
    Parameter(usize),
    /// `__VA_OPT__(...)`.
    Optional(Vec<Part>),
}

impl Macro {
    /// `line` is what follows the name.
    pub fn parse(name: Token, mut line: Vec<Token>, names: &Names) -> Result<Macro, Diagnostic> {
        let mut parameters = None;
        let mut positions = FxHashMap::default();
        if line.first().is_some_and(|open| open.kind == TokenKind::LeftParen && open.flags.is_empty()) {
            let (list, length) = parse_parameters(&line, &mut positions, names)?;
            parameters = Some(list);
            line.drain(..length);
        }
        if let Some(first) = line.first_mut() {
            first.flags = TokenFlags::empty();
        }
        let variadic = parameters.as_ref().is_some_and(|list| list.variadic != Variadic::No);
        let optional = variadic.then(|| names.intern("__VA_OPT__"));
        let parts = parse_parts(&line, parameters.is_some().then_some(&positions), optional)?;
        Ok(Macro { name: name.span, parameters, body: line, parts })
    }

    /// Whether one may follow the other without an `#undef`, [cpp.replace.general].
    pub fn is_same_as(&self, other: &Macro) -> bool {
        let shape = |token: &Token| (token.text, token.flags);
        self.parameters == other.parameters && self.body.iter().map(shape).eq(other.body.iter().map(shape))
    }
}

/// Returns the parameters and the number of tokens up to and including `)`.
fn parse_parameters(
    line: &[Token],
    positions: &mut FxHashMap<Symbol, usize>,
    names: &Names,
) -> Result<(Parameters, usize), Diagnostic> {
    let kind = |at: usize| line.get(at).map(|token| token.kind);
    let fault = |at: usize, message: &str| Diagnostic::error(line[at.min(line.len() - 1)].span, message);
    let mut list = Parameters { names: Vec::new(), variadic: Variadic::No };
    if kind(1) == Some(TokenKind::RightParen) {
        return Ok((list, 2));
    }
    let mut at = 1;
    loop {
        let (name, variadic) = match (kind(at), kind(at + 1)) {
            (Some(TokenKind::Ellipsis), _) => (names.intern("__VA_ARGS__"), Variadic::Unnamed),
            (Some(TokenKind::Identifier), Some(TokenKind::Ellipsis)) => (line[at].text, Variadic::Named),
            (Some(TokenKind::Identifier), _) => (line[at].text, Variadic::No),
            _ => return Err(fault(at, "expected the name of a macro parameter")),
        };
        if positions.insert(name, list.names.len()).is_some() {
            return Err(fault(at, &format!("duplicate macro parameter `{}`", names.text(name))));
        }
        list.names.push(name);
        list.variadic = variadic;
        at += if variadic == Variadic::Named { 2 } else { 1 };
        match kind(at) {
            Some(TokenKind::RightParen) => return Ok((list, at + 1)),
            Some(TokenKind::Comma) if variadic == Variadic::No => at += 1,
            _ => return Err(fault(at, "expected `)` after the macro's parameters")),
        }
    }
}

fn parse_parts(
    mut body: &[Token],
    positions: Option<&FxHashMap<Symbol, usize>>,
    optional: Option<Symbol>,
) -> Result<Vec<Part>, Diagnostic> {
    if let Some(edge) = [body.first(), body.last()].into_iter().flatten().find(|edge| edge.kind == TokenKind::HashHash)
    {
        return Err(Diagnostic::error(edge.span, "`##` needs a token on each side"));
    }
    let mut parts = Vec::with_capacity(body.len());
    let mut pasted = false;
    while let Some(&token) = body.split_off_first() {
        if token.kind == TokenKind::HashHash {
            pasted = true;
            continue;
        }
        let stringified = token.kind == TokenKind::Hash && positions.is_some();
        let subject = if stringified { body.split_off_first().copied().unwrap_or(token) } else { token };
        let kind = if Some(subject.text) == optional {
            let inside = take_optional(subject, &mut body)?;
            PartKind::Optional(parse_parts(inside, positions, None)?)
        } else if let Some(&position) = positions.and_then(|positions| positions.get(&subject.text)) {
            PartKind::Parameter(position)
        } else if stringified {
            return Err(Diagnostic::error(token.span, "`#` is not followed by a macro parameter"));
        } else {
            PartKind::Literal
        };
        parts.push(Part { kind, token, stringified, pasted: std::mem::take(&mut pasted) });
    }
    Ok(parts)
}

/// Takes the parentheses that follow `__VA_OPT__`, and returns what is between them.
fn take_optional<'t>(keyword: Token, body: &mut &'t [Token]) -> Result<&'t [Token], Diagnostic> {
    let mut depth = 0;
    for (at, token) in body.iter().enumerate() {
        match token.kind {
            TokenKind::LeftParen => depth += 1,
            _ if depth == 0 => break,
            TokenKind::RightParen if depth == 1 => {
                let inside = &body[1..at];
                *body = &body[at + 1..];
                return Ok(inside);
            }
            TokenKind::RightParen => depth -= 1,
            _ if token.text == keyword.text => return Err(Diagnostic::error(token.span, "`__VA_OPT__` cannot nest")),
            _ => {}
        }
    }
    Err(Diagnostic::error(keyword.span, "`__VA_OPT__` must be followed by tokens in parentheses"))
}
