//! Balances the brackets of half-typed code, so that one missing bracket does not spoil the rest of the file.
//!
//! Counting tells that a bracket is missing, but not where: it blames the outermost one. Indentation tells where.

use base::{Diagnostic, Names, Sources, Span};

use super::brackets::{closer, is_closer};
use crate::token::TokenKind::{self, *};
use crate::token::{Token, TokenFlags};

/// Each repair reads all the tokens again. A file that needs more is not being typed.
const MAX_REPAIRS: usize = 16;

/// Gives an error for each bracket that it adds or takes away.
pub fn balance(tokens: &mut Vec<Token>, names: &Names, sources: &Sources) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    while diagnostics.len() < MAX_REPAIRS {
        let text = Text { tokens, names, sources };
        match text.brace_repair().or_else(|| text.parenthesis_repair()) {
            None => break,
            Some(Repair::Close { opener, before }) => {
                let (opener, last) = (tokens[opener], sources.written(tokens[before - 1].span));
                let (kind, quoted) = closer(opener.kind).expect("only an opener is closed");
                let (spelling, span) = (quoted.trim_matches('\''), Span { start: last.end, ..last });
                let error = Diagnostic::error(span, format!("expected {quoted}"))
                    .note(opener.span, format!("to match this '{}'", names.text(opener.text)));
                diagnostics.push(error.fix(format!("insert {quoted}"), [(span, spelling)]));
                tokens.insert(before, Token { kind, text: names.intern(spelling), span, flags: TokenFlags::empty() });
            }
            Some(Repair::Drop(index)) => {
                let token = tokens.remove(index);
                diagnostics
                    .push(Diagnostic::error(token.span, format!("extraneous closing '{}'", names.text(token.text))));
            }
        }
    }
    diagnostics
}

enum Repair {
    Close { opener: usize, before: usize },
    Drop(usize),
}

struct Text<'t> {
    tokens: &'t [Token],
    names: &'t Names,
    sources: &'t Sources,
}

impl Text<'_> {
    fn kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn is_word(&self, index: usize, words: &[&str]) -> bool {
        self.tokens.get(index).is_some_and(|token| words.contains(&self.names.text(token.text)))
    }

    fn starts_line(&self, index: usize) -> bool {
        self.tokens[index].flags.contains(TokenFlags::LINE_START)
    }

    /// Of the line that holds the token.
    fn indentation(&self, index: usize) -> usize {
        let Some(at) = self.sources.locate(self.sources.written(self.tokens[index].span).start) else { return 0 };
        let line = &at.file.text[at.file.line_starts()[at.line as usize - 1] as usize..];
        let blanks = line.iter().take_while(|&&byte| byte == b' ' || byte == b'\t');
        blanks.fold(0, |width, &byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 })
    }

    /// Of the line on which the head of a block starts, which a list of parameters may have left.
    fn block_indentation(&self, brace: usize) -> usize {
        let mut depth = 0;
        let first = (0..=brace).rev().find(|&index| {
            depth += i32::from(self.tokens[index].kind == RightParen) - i32::from(self.tokens[index].kind == LeftParen);
            depth <= 0 && self.starts_line(index)
        });
        self.indentation(first.unwrap_or(brace))
    }

    fn brace_repair(&self) -> Option<Repair> {
        let (mut open, mut last_outermost) = (Vec::new(), 0);
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                LeftBrace => {
                    last_outermost = if open.is_empty() { index } else { last_outermost };
                    open.push(index);
                }
                RightBrace if open.pop().is_none() => {
                    return Some(Repair::Drop(self.early_closer(last_outermost, index).unwrap_or(index)));
                }
                _ => {}
            }
        }
        let &opener = open.last()?;
        let repair = self.outdented(opener, true).or_else(|| self.outdented(opener, false));
        Some(repair.unwrap_or(Repair::Close { opener, before: self.tokens.len() }))
    }

    /// A `}` that is indented more than the block that it would close.
    fn early_closer(&self, start: usize, end: usize) -> Option<usize> {
        let mut open = Vec::new();
        (start..end).find(|&index| match self.tokens[index].kind {
            LeftBrace => {
                open.push(index);
                false
            }
            RightBrace => open.pop().is_some_and(|opener| {
                self.starts_line(index) && self.indentation(index) > self.block_indentation(opener)
            }),
            _ => false,
        })
    }

    /// The first line from `start` on that has left the block around it. Some blocks do not indent their contents, so
    /// if `cautious`, only a `}` can leave those.
    fn outdented(&self, start: usize, cautious: bool) -> Option<Repair> {
        // Each with its indentation, and whether a line in it has had more.
        let mut open: Vec<(usize, usize, bool)> = Vec::new();
        for index in start..self.tokens.len() {
            if let Some((opener, outer, is_indented)) = open.last_mut().filter(|_| self.starts_line(index)) {
                let own = self.indentation(index);
                let is_label = self.kind(index + 1) == Some(Colon) || self.is_word(index, &["case"]);
                let follows_statement = matches!(self.tokens[index - 1].kind, Semicolon | LeftBrace | RightBrace);
                let has_left = match self.tokens[index].kind {
                    RightBrace => own < *outer,
                    Pragma => false,
                    _ if is_label || !follows_statement || self.opens_namespace(*opener) => false,
                    _ => own <= *outer && (*is_indented || !cautious),
                };
                if has_left {
                    return Some(Repair::Close { opener: *opener, before: index });
                }
                *is_indented |= own > *outer;
            }
            match self.tokens[index].kind {
                LeftBrace => open.push((index, self.block_indentation(index), false)),
                RightBrace => drop(open.pop()),
                _ => {}
            }
        }
        None
    }

    fn opens_namespace(&self, brace: usize) -> bool {
        let mut head = (0..brace).rev().take_while(|&index| matches!(self.tokens[index].kind, Identifier | ColonColon));
        head.any(|index| self.is_word(index, &["namespace"])) || self.kind(brace.wrapping_sub(1)) == Some(String)
    }

    /// For `(` and `[`, once the braces are balanced.
    fn parenthesis_repair(&self) -> Option<Repair> {
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if closer(token.kind).is_some() {
                open.push(index);
            } else if is_closer(token.kind) {
                let closes =
                    |&opener: &usize| closer(self.tokens[opener].kind).is_some_and(|(kind, _)| kind == token.kind);
                let mut in_block =
                    open.iter().rev().take_while(|&&opener| !matches!(self.tokens[opener].kind, LeftBrace | Pragma));
                match open.last() {
                    Some(opener) if closes(opener) => drop(open.pop()),
                    Some(&opener) if matches!(token.kind, RightBrace | PragmaEnd) || in_block.any(closes) => {
                        return self.close_parenthesis(opener, index);
                    }
                    _ => return Some(Repair::Drop(index)),
                }
            }
        }
        self.close_parenthesis(*open.last()?, self.tokens.len())
    }

    /// Closes it where its statement or line ends, or a body starts.
    fn close_parenthesis(&self, opener: usize, limit: usize) -> Option<Repair> {
        if !matches!(self.tokens[opener].kind, LeftParen | LeftBracket) {
            return None;
        }
        let (outer, is_for) = (self.indentation(opener), self.is_word(opener.wrapping_sub(1), &["for"]));
        let mut depth = 0;
        let end = (opener + 1..limit).find(|&index| {
            let kind = self.tokens[index].kind;
            let ends = match kind {
                Semicolon => !is_for,
                LeftBrace => self.tokens[index].flags.contains(TokenFlags::SPACE_BEFORE),
                _ => self.starts_line(index) && self.indentation(index) <= outer,
            };
            let is_outermost = depth == 0;
            depth += i32::from(closer(kind).is_some()) - i32::from(is_closer(kind));
            ends && is_outermost
        });
        Some(Repair::Close { opener, before: end.unwrap_or(limit) })
    }
}
