//! A macro's replacement list with its arguments put in: [cpp.subst], `#` and `##`.

use base::{ExpansionId, Span, Symbol};
use smallvec::SmallVec;

use super::Preprocessor;
use super::definition::{Macro, Part, PartKind, Variadic};
use super::expand::SPACING;
use crate::lex;
use crate::token::{Token, TokenFlags, TokenKind};

#[derive(Default)]
pub(super) struct Call {
    pub expansion: Option<ExpansionId>,
    /// The arguments, end to end.
    pub tokens: Vec<Token>,
    /// The call has no variadic argument, not even an empty one after a comma.
    pub rest_omitted: bool,
    arguments: SmallVec<[Argument; 4]>,
}

struct Argument {
    end: usize,
    /// Made at most once, so that `__COUNTER__` in it has one value.
    expanded: Option<Vec<Token>>,
}

impl Call {
    pub fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    pub fn end_argument(&mut self) {
        self.arguments.push(Argument { end: self.tokens.len(), expanded: None });
    }

    fn written(&self, position: usize) -> &[Token] {
        let start = position.checked_sub(1).map_or(0, |previous| self.arguments[previous].end);
        &self.tokens[start..self.arguments[position].end]
    }
}

/// Stands for an empty argument until pasting is done.
fn placemarker(at: Token) -> Token {
    Token { kind: TokenKind::Invalid, text: Symbol::EMPTY, ..at }
}

fn is_placemarker(token: &Token) -> bool {
    token.kind == TokenKind::Invalid && token.text == Symbol::EMPTY
}

fn remove_placemarkers(tokens: &mut Vec<Token>) {
    let mut spacing = TokenFlags::empty();
    tokens.retain_mut(|token| {
        token.flags |= std::mem::take(&mut spacing);
        if is_placemarker(token) {
            spacing = token.flags & SPACING;
        }
        !is_placemarker(token)
    });
}

/// `text` as a string literal.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

impl Preprocessor<'_> {
    pub(super) fn substitute(&mut self, called: &Macro, call: &mut Call) -> Vec<Token> {
        let variadic = called.parameters.as_ref().filter(|list| list.variadic != Variadic::No);
        let mut result = self.substitute_parts(&called.parts, variadic.map(|list| list.names.len() - 1), call);
        remove_placemarkers(&mut result);
        result
    }

    /// `rest` is the position of the variadic parameter.
    fn substitute_parts(&mut self, parts: &[Part], rest: Option<usize>, call: &mut Call) -> Vec<Token> {
        let mut result = Vec::with_capacity(parts.len() + call.tokens.len());
        for (at, part) in parts.iter().enumerate() {
            let token = Token { span: Span { expansion: call.expansion, ..part.token.span }, ..part.token };
            let start = result.len();
            match &part.kind {
                PartKind::Literal => result.push(token),
                &PartKind::Parameter(position) => {
                    if part.pasted && !part.stringified && Some(position) == rest && follows_comma(&result) {
                        // GNU: `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments.
                        if call.rest_omitted {
                            result[start - 1] = placemarker(result[start - 1]);
                        }
                        result.extend_from_slice(call.written(position));
                        self.spend(result.len() - start, token.span);
                        continue;
                    }
                    let as_written =
                        part.stringified || part.pasted || parts.get(at + 1).is_some_and(|next| next.pasted);
                    result.extend_from_slice(if as_written {
                        call.written(position)
                    } else {
                        self.expanded(call, position)
                    });
                }
                PartKind::Optional(inside) => {
                    if rest.is_some_and(|rest| !self.expanded(call, rest).is_empty()) {
                        result.extend(self.substitute_parts(inside, rest, call));
                    }
                }
            }
            if !self.spend(result.len() - start + 1, token.span) {
                return Vec::new();
            }
            if part.stringified {
                let operand = result.split_off(start);
                result.push(self.stringify(operand, token));
            }
            match result.get_mut(start) {
                Some(first) => first.flags = (first.flags - SPACING) | token.flags,
                None => result.push(placemarker(token)),
            }
            if part.pasted
                && let Some(pasted) = self.paste(result[start - 1], result[start], token.span)
            {
                result[start - 1] = pasted;
                result.remove(start);
            }
        }
        result
    }

    fn expanded<'c>(&mut self, call: &'c mut Call, position: usize) -> &'c [Token] {
        if call.arguments[position].expanded.is_none() {
            call.arguments[position].expanded = Some(self.expand_alone(call.written(position)));
        }
        call.arguments[position].expanded.as_deref().unwrap_or_default()
    }

    fn stringify(&mut self, mut operand: Vec<Token>, hash: Token) -> Token {
        remove_placemarkers(&mut operand);
        if !self.spend(operand.iter().map(|&token| self.text(token).len()).sum(), hash.span) {
            return placemarker(hash);
        }
        let mut text = String::from('"');
        for (at, &token) in operand.iter().enumerate() {
            if at > 0 && token.flags.intersects(SPACING) {
                text.push(' ');
            }
            match token.kind {
                TokenKind::String | TokenKind::Char => text += &escape(self.text(token)),
                _ => text += self.text(token),
            }
        }
        text.push('"');
        if lex::single_token(&text) != Some(TokenKind::String) {
            self.error(hash.span, format!("`#` makes `{text}`, which is not a string literal"));
            text = quote("");
        }
        self.make(TokenKind::String, &text, hash)
    }

    fn paste(&mut self, left: Token, right: Token, at: Span) -> Option<Token> {
        if is_placemarker(&right) {
            return Some(left);
        }
        if is_placemarker(&left) {
            return Some(Token { flags: (right.flags - SPACING) | (left.flags & SPACING), ..right });
        }
        let text = [self.text(left), self.text(right)].concat();
        self.spend(text.len(), at);
        let Some(kind) = lex::single_token(&text) else {
            self.error(at, format!("`##` makes `{text}`, which is not one token"));
            return None;
        };
        Some(Token { kind, text: self.names.intern(&text), span: at, flags: left.flags & SPACING })
    }
}

fn follows_comma(result: &[Token]) -> bool {
    result.last().is_some_and(|last| last.kind == TokenKind::Comma)
}
