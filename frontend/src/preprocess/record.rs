//! What an editor wants to know of preprocessing, and how it goes on past faults that end a compile.

use base::{Span, Symbol};

use super::Preprocessor;
use super::macros::{Meaning, View};
use crate::token::{Token, TokenKind};

#[derive(Default)]
pub struct Record {
    /// Set beforehand to have `macros` filled in, which reads every built-in one.
    pub lists_macros: bool,
    /// Those defined at the end, each with the name in its `#define`.
    pub macros: Vec<(Symbol, Span)>,
    /// Calls, tests, `#undef`s, and the definitions themselves.
    pub macro_mentions: Vec<MacroMention>,
    /// From the end of the directive that starts the skipping to the name of the one that ends it.
    pub inactive: Vec<Span>,
    /// The name in each `#include` that was found, and the offset at which its file starts.
    pub includes: Vec<(Span, u32)>,
    /// Names that the missing header declares would all be errors.
    pub lacks_header: bool,
}

pub struct MacroMention {
    pub name: Symbol,
    pub span: Span,
    /// The name in the `#define`.
    pub definition: Span,
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn record(&self, add: impl FnOnce(&mut Record)) {
        if let Some(record) = self.config.record
            && self.macros.view == View::User
        {
            add(&mut record.borrow_mut());
        }
    }

    #[inline]
    pub(super) fn record_macro(&mut self, name: Token) {
        if self.config.record.is_some()
            && let Some(Meaning::Macro(meant)) = self.meaning(name.text)
        {
            let mention = MacroMention { name: name.text, span: name.span, definition: meant.name };
            self.record(|record| record.macro_mentions.push(mention));
        }
    }

    pub(super) fn record_built_in_include(&mut self, span: Span, header: u32) {
        if self.config.record.is_some()
            && let Some(frame) = self.open_built_in(header, Default::default())
        {
            self.record(|record| record.includes.push((span, frame.source.start)));
        }
    }

    pub(super) fn record_defined_macros(&mut self) {
        if !self.config.record.is_some_and(|record| record.borrow().lists_macros) {
            return;
        }
        let index = self.config.index;
        let built_in = index.macros.iter().map(|row| self.names.intern(index.name(row.0)));
        let mut names: Vec<_> = built_in.chain(self.macros.changes.iter().map(|change| change.name)).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            if let Some(Meaning::Macro(meant)) = self.meaning(name) {
                self.record(|record| record.macros.push((name, meant.name)));
            }
        }
    }

    /// Whether, in an editor, the arguments that come next in the file never end. They would swallow all that follows.
    pub(super) fn is_half_typed_call(&self) -> bool {
        let Some(frame) = self.frames.last().filter(|_| self.config.record.is_some() && self.expansion.is_empty())
        else {
            return false;
        };
        let (mut lexer, mut depth) = (frame.lexer.clone(), 0);
        !std::iter::from_fn(|| lexer.scan(true)).any(|lexeme| {
            depth += i32::from(lexeme.kind == TokenKind::LeftParen) - i32::from(lexeme.kind == TokenKind::RightParen);
            depth == 0
        })
    }
}
