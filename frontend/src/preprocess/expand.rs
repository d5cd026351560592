//! Macro calls and rescanning, [cpp.rescan].
//!
//! A call's result goes on a stack of tokens that are read before the file goes on. The macro cannot expand again
//! until a read passes the end of that result, and its name, if read before then, is painted for good. To expand an
//! argument or a directive's line alone, the tokens go on the same stack above a floor that reads cannot pass.

use base::{Diagnostic, Expansion, Span, Symbol};

use super::definition::{Macro, Parameters, Variadic};
use super::macros::Meaning;
use super::substitute::Call;
use super::{MAX_EXPANDED_TOKENS, MAX_NESTING, Preprocessor};
use crate::token::{Token, TokenFlags, TokenKind};

pub(super) const SPACING: TokenFlags = TokenFlags::LINE_START.union(TokenFlags::SPACE_BEFORE);

#[derive(Default)]
pub(super) struct Stack {
    /// In reverse order.
    pending: Vec<Token>,
    /// The macros whose results are being read, each with the height of `pending` below its result.
    calls: Vec<(Symbol, usize)>,
    floors: Vec<Floor>,
    /// The spacing of calls that left no token, which passes to the next one.
    spacing: TokenFlags,
    pub spent: usize,
    /// An `#if` line is being expanded, so `defined` is an operator.
    pub in_condition: bool,
}

#[derive(Clone, Copy)]
struct Floor {
    pending: usize,
    calls: usize,
}

impl Stack {
    /// Whether the next token comes from a file.
    pub fn is_empty(&self) -> bool {
        self.pending.is_empty() && self.floors.is_empty()
    }

    /// Makes `tokens` the next to be read.
    pub fn push(&mut self, tokens: &[Token]) {
        self.pending.extend(tokens.iter().rev());
    }
}

impl Preprocessor<'_> {
    /// The next token as it stands. `None` is the end of the file, or of what is being expanded alone.
    #[inline]
    pub(super) fn next_unexpanded(&mut self) -> Option<Token> {
        while !self.stopped {
            let stack = &mut self.expansion;
            let floor = stack.floors.last().copied();
            while stack.calls.len() > floor.map_or(0, |floor| floor.calls)
                && let Some((name, _)) = stack.calls.pop_if(|(_, below)| *below == stack.pending.len())
            {
                self.macros.set_expanding(name, false);
            }
            if floor.is_some_and(|floor| floor.pending == stack.pending.len()) {
                break;
            }
            if let Some(mut token) = stack.pending.pop() {
                if self.macros.is_expanding(token.text) {
                    token.flags |= TokenFlags::PAINTED;
                }
                return Some(token);
            }
            let token = self.frames.last_mut()?.lexer.next(&self.spellings)?;
            if token.kind != TokenKind::Hash || !token.flags.contains(TokenFlags::LINE_START) {
                return Some(token);
            }
            self.directive(token);
        }
        None
    }

    #[inline]
    pub(super) fn next_expanded(&mut self) -> Option<Token> {
        loop {
            let mut token = self.next_unexpanded()?;
            token.flags |= std::mem::take(&mut self.expansion.spacing);
            if token.kind != TokenKind::Identifier || token.flags.contains(TokenFlags::PAINTED) {
                return Some(token);
            }
            match self.meaning(token.text) {
                Some(Meaning::Macro(called)) if called.parameters.is_none() || self.next_is_left_paren() => {
                    self.call(token, &called);
                }
                Some(Meaning::Dynamic(dynamic)) => return Some(self.expand_dynamic(token, dynamic)),
                None if self.expansion.in_condition && self.text(token) == "defined" => {
                    return Some(self.defined(token));
                }
                _ => return Some(token),
            }
        }
    }

    pub(super) fn next_is_left_paren(&self) -> bool {
        let stack = &self.expansion;
        let next = match (stack.floors.last(), stack.pending.last()) {
            (Some(floor), _) if floor.pending == stack.pending.len() => None,
            (_, Some(token)) => Some(token.kind),
            (_, None) => self.frames.last().and_then(|frame| frame.lexer.peek()),
        };
        next == Some(TokenKind::LeftParen)
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_alone(&mut self, tokens: &[Token]) -> Vec<Token> {
        let Some(first) = tokens.first() else { return Vec::new() };
        if self.expansion.floors.len() >= MAX_NESTING {
            let message = format!("macro calls are nested more than {MAX_NESTING} deep");
            self.stop(Diagnostic::error(self.sources.written(first.span), message));
        }
        if !self.spend(tokens.len(), first.span) {
            return Vec::new();
        }
        let stack = &mut self.expansion;
        stack.floors.push(Floor { pending: stack.pending.len(), calls: stack.calls.len() });
        stack.push(tokens);
        let spacing = std::mem::take(&mut stack.spacing);
        let mut expanded = Vec::with_capacity(tokens.len());
        while let Some(token) = self.next_expanded() {
            expanded.push(token);
        }
        self.expansion.floors.pop();
        self.expansion.spacing = spacing;
        expanded
    }

    /// Counts work against the limit, and says whether to go on.
    pub(super) fn spend(&mut self, tokens: usize, at: Span) -> bool {
        self.expansion.spent += tokens;
        if self.expansion.spent > MAX_EXPANDED_TOKENS && !self.stopped {
            let message = format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens");
            let error = Diagnostic::error(self.sources.written(at), message);
            self.stop(error.help("use a loop or a function in place of the macros that repeat their contents"));
        }
        !self.stopped
    }

    fn call(&mut self, name: Token, called: &Macro) {
        self.record_macro(name);
        let mut call = Call::default();
        let mut span = name.span;
        if let Some(parameters) = &called.parameters {
            let Some(close) = self.read_arguments(name, called, parameters, &mut call) else { return };
            span = span.to(close);
        }
        call.expansion = Some(self.sources.add_expansion(Expansion { name: name.text, call: span }));
        let mut result = self.substitute(called, &mut call);
        match result.first_mut() {
            Some(first) => first.flags = (first.flags - SPACING) | (name.flags & SPACING),
            None => self.expansion.spacing = name.flags & SPACING,
        }
        self.macros.set_expanding(name.text, true);
        self.expansion.calls.push((name.text, self.expansion.pending.len()));
        self.expansion.push(&result);
    }

    /// Returns the place of the closing parenthesis.
    fn read_arguments(
        &mut self,
        name: Token,
        called: &Macro,
        parameters: &Parameters,
        call: &mut Call,
    ) -> Option<Span> {
        let (wanted, variadic) = (parameters.names.len(), parameters.variadic != Variadic::No);
        let fault =
            |message: String| Diagnostic::error(name.span, message).note(called.name, "the macro is defined here");
        let unclosed = |name: &str| fault(format!("the call of macro `{name}` has no closing `)`"));
        if self.is_half_typed_call() {
            self.report(unclosed(self.text(name)));
            return None;
        }
        self.next_unexpanded();
        let mut depth = 0usize;
        let close = loop {
            let Some(token) = self.next_unexpanded() else {
                self.report(unclosed(self.text(name)));
                return None;
            };
            match token.kind {
                TokenKind::RightParen if depth == 0 => break token.span,
                TokenKind::Comma if depth == 0 && !(variadic && call.argument_count() + 1 == wanted) => {
                    call.end_argument();
                    continue;
                }
                TokenKind::LeftParen | TokenKind::Pragma => depth += 1,
                TokenKind::RightParen | TokenKind::PragmaEnd => depth = depth.saturating_sub(1),
                _ => {}
            }
            call.tokens.push(token);
        };
        if wanted > 0 || call.argument_count() > 0 || !call.tokens.is_empty() {
            call.end_argument();
        }
        call.rest_omitted = call.argument_count() < wanted || (wanted == 1 && call.tokens.is_empty());
        if variadic && call.argument_count() + 1 == wanted {
            call.end_argument();
        }
        let given = call.argument_count();
        if given != wanted {
            let (least, count) = if variadic { ("at least ", wanted - 1) } else { ("", wanted) };
            let plural = if count == 1 { "" } else { "s" };
            self.report(fault(format!(
                "macro `{}` takes {least}{count} argument{plural}, not {given}",
                self.text(name)
            )));
            return None;
        }
        self.spend(call.tokens.len(), name.span).then_some(close)
    }
}
