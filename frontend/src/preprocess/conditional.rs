//! `#if` and its branches, [cpp.cond].

use base::{Diagnostic, Span, Symbol};

use super::Preprocessor;
use super::evaluate::evaluate;
use super::macros::View;
use crate::lex::Lexer;
use crate::token::{Token, TokenKind};

/// An `#if` whose `#endif` has not come yet.
pub(super) struct Conditional {
    opened: Span,
    seen_else: bool,
    /// The macro of an `#ifndef` that starts the file and has one branch.
    guard: Option<Symbol>,
}

impl Conditional {
    pub fn unterminated(&self) -> Diagnostic {
        Diagnostic::error(self.opened, "this conditional has no `#endif`")
    }
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(&mut self, hash: Token, directive: Token) {
        let guard = self.guard_at(hash, directive);
        self.frame().conditionals.push(Conditional { opened: directive.span, seen_else: false, guard });
        if !self.condition(directive) {
            self.skip_branches(true);
        }
    }

    fn guard_at(&self, hash: Token, directive: Token) -> Option<Symbol> {
        let frame = self.frames.last()?;
        if !frame.file?.starts_at(hash.span) {
            return None;
        }
        let mut lexer: Lexer = frame.lexer.clone();
        let line: Vec<&str> =
            std::iter::from_fn(|| lexer.next_in_line(&self.spellings)).map(|t| self.text(t)).collect();
        match (self.text(directive), &line[..]) {
            ("ifndef", [name]) | ("if", ["!", "defined", name] | ["!", "defined", "(", name, ")"]) => {
                self.names.get(name)
            }
            _ => None,
        }
    }

    /// Meets `#else` or `#elif` at the end of the branch that was taken.
    pub(super) fn leave_branch(&mut self, directive: Token) {
        self.start_branch(directive);
        self.frame().lexer.skip_line();
        if !self.frame().conditionals.is_empty() {
            self.skip_branches(false);
        }
    }

    fn start_branch(&mut self, directive: Token) {
        let name = self.text(directive);
        let Some(open) = self.frame().conditionals.last_mut() else {
            return self.error(directive.span, format!("`#{name}` without `#if`"));
        };
        open.guard = None;
        if std::mem::replace(&mut open.seen_else, name == "else") {
            self.error(directive.span, format!("`#{name}` after `#else`"));
        }
    }

    pub(super) fn close_conditional(&mut self, directive: Token) {
        let frame = self.frame();
        frame.lexer.skip_line();
        let Some(closed) = frame.conditionals.pop() else {
            return self.error(directive.span, "`#endif` without `#if`");
        };
        if let (Some(guard), Some(file)) = (closed.guard, frame.file)
            && frame.lexer.peek().is_none()
        {
            self.includes.set_guard(file, guard);
        }
    }

    /// Skips to the `#endif`, or to a branch whose condition holds if one may still be taken.
    fn skip_branches(&mut self, may_take: bool) {
        let mut depth = 0usize;
        let start = self.frame().lexer.offset();
        let record_skipped = |this: &Self, directive: Token| {
            this.record(|record| record.inactive.push(Span { start, end: directive.span.start, expansion: None }));
        };
        while !self.stopped && self.skip_to_directive() {
            let Some(directive) = self.next_in_line() else { continue };
            match self.text(directive) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "endif" => {
                    record_skipped(self, directive);
                    return self.close_conditional(directive);
                }
                "elif" | "elifdef" | "elifndef" | "else" if depth == 0 => {
                    self.start_branch(directive);
                    if may_take && self.condition(directive) {
                        return record_skipped(self, directive);
                    }
                }
                // A `/*` in a header's name opens no comment.
                "include" => drop(self.frame().lexer.header_name()),
                _ => {}
            }
        }
    }

    fn skip_to_directive(&mut self) -> bool {
        let lexer = &mut self.frame().lexer;
        let (start, found, end) = (lexer.offset(), lexer.skip_to_directive(), lexer.offset());
        self.skipped.push(start..end);
        found
    }

    /// Reads the rest of the directive's line, and says whether its branch is taken.
    pub(super) fn condition(&mut self, directive: Token) -> bool {
        let holds = match self.text(directive) {
            "ifdef" | "elifdef" => self.macro_name(directive).is_some_and(|name| self.is_defined(name)),
            "ifndef" | "elifndef" => self.macro_name(directive).is_some_and(|name| !self.is_defined(name)),
            "else" => true,
            _ => self.expression(directive),
        };
        self.frame().lexer.skip_line();
        holds
    }

    fn expression(&mut self, directive: Token) -> bool {
        let line = self.rest_of_line();
        self.expansion.in_condition = true;
        let line = self.expand_alone(&line);
        self.expansion.in_condition = false;
        for &name in line.iter().filter(|token| token.kind == TokenKind::Identifier) {
            self.check_host_macro(name);
        }
        evaluate(&line, directive.span, self.names).map_err(|fault| self.report(fault)).unwrap_or(false)
    }

    /// The operator `defined`, whose operand comes next.
    pub(super) fn defined(&mut self, operator: Token) -> Token {
        let parenthesised = self.next_is_left_paren() && self.next_unexpanded().is_some();
        let name = self.next_unexpanded().filter(|name| name.kind == TokenKind::Identifier);
        let closed = !parenthesised || self.next_unexpanded().is_some_and(|close| close.kind == TokenKind::RightParen);
        if name.is_none() || !closed {
            self.error(operator.span, "`defined` takes one macro name");
        }
        let defined = name.is_some_and(|name| self.is_defined(name));
        self.make(TokenKind::Number, if defined { "1" } else { "0" }, operator)
    }

    fn is_defined(&mut self, name: Token) -> bool {
        self.record_macro(name);
        let defined = self.meaning(name.text).is_some();
        if !defined {
            self.check_host_macro(name);
        }
        defined
    }

    /// A skipped header defines nothing here, so a test of one of its macros may go another way than under clang.
    fn check_host_macro(&mut self, name: Token) {
        let text = self.text(name);
        if self.macros.view == View::User
            && let Some(header) = self.includes.skipped_header_defining(text)
        {
            let message =
                format!("`{text}` counts as undefined here, but a host header that was skipped may define it");
            let warning = Diagnostic::warning("host-header-macro", name.span, message)
                .note(header, "this header is not read for device code")
                .help(format!("if device code depends on it, pass `-D{text}=VALUE`"));
            self.report(warning);
        }
    }
}
