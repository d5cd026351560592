//! Pairs the brackets of a run of tokens, so that a group can be skipped in one step.

use base::{Diagnostic, Names};
use bumpalo::Bump;

use super::NESTING_LIMIT;
use super::namespaces::Origin;
use crate::ast::Position;
use crate::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub tokens: &'a [Token],
    /// The last token of the group that each token opens, or the token itself. Empty if nesting is past the limit.
    pub group_ends: &'a [u32],
    /// Only for built-in declarations.
    visible_from: Option<u32>,
}

impl<'a> Source<'a> {
    pub fn new(arena: &'a Bump, names: &Names, tokens: &[Token], visible_from: Option<u32>) -> (Self, Vec<Diagnostic>) {
        let group_ends = arena.alloc_slice_fill_with(tokens.len(), |index| index as u32);
        let (group_ends, diagnostic) = match pair(tokens, names, group_ends) {
            Ok(unbalanced) => (&*group_ends, unbalanced),
            Err(too_deep) => (&[][..], Some(too_deep)),
        };
        (Source { tokens: arena.alloc_slice_copy(tokens), group_ends, visible_from }, Vec::from_iter(diagnostic))
    }

    pub fn position(&self, index: usize) -> Position {
        if self.visible_from.is_some() { Position::BUILT_IN } else { Position(index as u32) }
    }

    pub fn origin(&self, index: usize) -> Origin {
        Origin { built_in: self.visible_from.is_some(), visible_from: self.visible_from.unwrap_or(index as u32) }
    }
}

pub fn closer(kind: TokenKind) -> Option<(TokenKind, &'static str)> {
    match kind {
        TokenKind::LeftParen => Some((TokenKind::RightParen, "')'")),
        TokenKind::LeftBracket => Some((TokenKind::RightBracket, "']'")),
        TokenKind::LeftBrace => Some((TokenKind::RightBrace, "'}'")),
        TokenKind::Pragma => Some((TokenKind::PragmaEnd, "the end of the pragma")),
        _ => None,
    }
}

pub fn is_closer(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace | TokenKind::PragmaEnd)
}

/// Gives the first imbalance only, as the others tend to follow from it.
fn pair(tokens: &[Token], names: &Names, group_ends: &mut [u32]) -> Result<Option<Diagnostic>, Diagnostic> {
    let unclosed = |opener: &Token, at: &Token| {
        let expected = closer(opener.kind).map_or("", |(_, spelling)| spelling);
        Diagnostic::error(at.span, format!("expected {expected}"))
            .note(opener.span, format!("to match this '{}'", names.text(opener.text)))
    };
    let mut open: Vec<usize> = Vec::new();
    let mut imbalance = None;
    for (index, token) in tokens.iter().enumerate() {
        if closer(token.kind).is_some() {
            if open.len() == NESTING_LIMIT {
                return Err(Diagnostic::error(token.span, format!("brackets nest more than {NESTING_LIMIT} deep")));
            }
            open.push(index);
        } else if is_closer(token.kind) {
            let closes = |opener: usize| closer(tokens[opener].kind).is_some_and(|(kind, _)| kind == token.kind);
            // A stray `)` or `]` must not end the block or pragma around it.
            let is_barrier = |opener: usize| match tokens[opener].kind {
                TokenKind::Pragma => true,
                TokenKind::LeftBrace => token.kind != TokenKind::PragmaEnd,
                _ => false,
            };
            match open.iter().rposition(|&opener| closes(opener) || is_barrier(opener)) {
                Some(depth) if closes(open[depth]) => {
                    for opener in open.drain(depth + 1..).rev() {
                        imbalance.get_or_insert_with(|| unclosed(&tokens[opener], token));
                        group_ends[opener] = index as u32 - 1;
                    }
                    group_ends[open.remove(depth)] = index as u32;
                }
                _ => {
                    let message = || format!("extraneous closing '{}'", names.text(token.text));
                    imbalance.get_or_insert_with(|| Diagnostic::error(token.span, message()));
                }
            }
        }
    }
    for &opener in open.iter().rev() {
        imbalance.get_or_insert_with(|| unclosed(&tokens[opener], &tokens[tokens.len() - 1]));
        group_ends[opener] = tokens.len() as u32 - 1;
    }
    Ok(imbalance)
}
