//! Directive lines. Each handler reads as much of its line as it needs, and the rest is dropped.

use base::Diagnostic;

use super::Preprocessor;
use crate::token::{Token, TokenKind};

impl Preprocessor<'_> {
    pub(super) fn directive(&mut self, hash: Token) {
        let Some(name) = self.next_in_line() else { return };
        match self.text(name) {
            // These go on to other lines or files.
            "if" | "ifdef" | "ifndef" => return self.open_conditional(hash, name),
            "elif" | "elifdef" | "elifndef" | "else" => return self.leave_branch(name),
            "include" | "include_next" | "import" => return self.include(name),

            "endif" => self.close_conditional(name),
            "define" => {
                if let Some(defined) = self.changeable_macro_name(name) {
                    let line = self.rest_of_line();
                    self.define(defined, line);
                    self.record_macro(defined);
                }
            }
            "undef" => {
                if let Some(undefined) = self.changeable_macro_name(name) {
                    self.record_macro(undefined);
                    self.macros.set(undefined.text, None);
                }
            }
            "pragma" => {
                let line = self.rest_of_line();
                self.pragma(Token { span: hash.span.to(name.span), ..hash }, &line);
            }
            "error" => {
                let message = self.frame().lexer.rest_of_line();
                self.error(name.span, if message.is_empty() { "#error".to_owned() } else { message });
            }
            "warning" => {
                let message = self.frame().lexer.rest_of_line();
                self.report(Diagnostic::warning("#warnings", name.span, message));
            }
            "line" => {
                let line = self.rest_of_line();
                let line = self.expand_alone(&line);
                self.set_line(name, &line);
            }
            _ if name.kind == TokenKind::Number => {
                let line = [vec![name], self.rest_of_line()].concat();
                self.set_line(name, &line);
            }
            "ident" | "sccs" => {}
            "embed" => self.error(name.span, "`#embed` is not supported"),
            other => self.error(name.span, format!("unknown preprocessing directive `#{other}`")),
        }
        self.frame().lexer.skip_line();
    }

    pub(super) fn macro_name(&mut self, directive: Token) -> Option<Token> {
        let name = self.next_in_line();
        if name.is_none_or(|name| name.kind != TokenKind::Identifier) {
            self.error(
                name.unwrap_or(directive).span,
                format!("expected a macro name after `#{}`", self.text(directive)),
            );
            return None;
        }
        name
    }

    fn changeable_macro_name(&mut self, directive: Token) -> Option<Token> {
        let name = self.macro_name(directive)?;
        if self.text(name) == "defined" {
            self.error(name.span, "`defined` cannot be the name of a macro");
            return None;
        }
        Some(name)
    }

    fn set_line(&mut self, directive: Token, line: &[Token]) {
        let number = line.first().and_then(|&number| self.text(number).replace('\'', "").parse::<u32>().ok());
        let name = line.get(1).copied();
        let (Some(number), true) = (number, name.is_none_or(|name| self.text(name).starts_with('"'))) else {
            return self.error(directive.span, "`#line` takes a line number and, optionally, a file name in quotes");
        };
        let here = self.sources.locate(directive.span.start).map_or(0, |location| location.line);
        let frame = self.frame();
        frame.line_shift = i64::from(number) - i64::from(here) - 1;
        frame.presumed_name = name.map(|name| name.text).or(frame.presumed_name);
    }
}
