//! `#pragma` and `_Pragma`.

use base::Diagnostic;

use super::Preprocessor;
use crate::lex::Lexer;
use crate::token::{Token, TokenFlags, TokenKind};

impl Preprocessor<'_> {
    pub(super) fn pragma_operator(&mut self, operator: Token) {
        let Some(operand) = self.read_operand(operator) else { return };
        let text = match self.expand_alone(&operand)[..] {
            [string] if string.kind == TokenKind::String => destringize(self.text(string)),
            _ => return self.error(operator.span, "`_Pragma` takes one string literal"),
        };
        let mut lexer = Lexer::new(text.as_bytes(), 0);
        let words = std::iter::from_fn(|| lexer.next(&self.spellings));
        let line: Vec<Token> = words.map(|word| Token { span: operator.span, ..word }).collect();
        if self.spend(text.len(), operator.span) {
            self.pragma(operator, &line);
        }
    }

    pub(super) fn pragma(&mut self, start: Token, line: &[Token]) {
        let words: Vec<&str> = line.iter().map(|&word| self.text(word)).collect();
        match words[..] {
            ["once", ..] => self.pragma_once(),
            ["push_macro", "(", name, ")", ..] => self.push_macro(self.names.intern(name.trim_matches('"'))),
            ["pop_macro", "(", name, ")", ..] => self.pop_macro(self.names.intern(name.trim_matches('"'))),
            [pragma @ ("push_macro" | "pop_macro"), ..] => {
                self.error(start.span, format!("`#pragma {pragma}` takes a macro's name as `(\"NAME\")`"));
            }
            ["GCC", "error", ..] => self.error(start.span, message(&words)),
            ["GCC", "warning", ..] => self.report(Diagnostic::warning("#pragma-messages", start.span, message(&words))),

            ["unroll" | "nounroll" | "pack", ..] => self.pass_on(start, line, 1),
            ["GCC", "unroll" | "nounroll", ..] | ["clang", "loop" | "fp", ..] => self.pass_on(start, line, 2),
            ["STDC", "FP_CONTRACT", ..] | ["clang", "force_cuda_host_device", ..] => {
                self.pass_on(start, line, line.len())
            }

            // These ask for what holds anyway.
            ["STDC", "FENV_ACCESS", "OFF" | "DEFAULT"]
            | ["clang", "optimize", "on"]
            | ["ms_struct", "off" | "reset"] => {}
            ["GCC", "visibility", "pop"] | ["GCC", "visibility", "push", "(", "default", ")"] => {}

            ["float_control" | "weak" | "redefine_extname" | "ms_struct" | "align", ..] => {
                self.refuse(start, &words[..1])
            }
            ["STDC", "FENV_ACCESS" | "FENV_ROUND", ..]
            | ["clang", "attribute" | "optimize" | "section", ..]
            | ["GCC", "visibility", ..]
            | ["options", "align", ..] => self.refuse(start, &words[..2]),
            _ => {}
        }
    }

    fn refuse(&mut self, start: Token, words: &[&str]) {
        self.error(start.span, format!("`#pragma {}` is not supported", words.join(" ")));
    }

    /// Hands a pragma to the parser, with macros expanded after its first `fixed` words.
    fn pass_on(&mut self, start: Token, line: &[Token], fixed: usize) {
        let mut tokens = vec![self.make(TokenKind::Pragma, "#pragma", start)];
        tokens.extend(&line[..fixed]);
        tokens.extend(self.expand_alone(&line[fixed..]));
        tokens.push(self.make(TokenKind::PragmaEnd, "", line[line.len() - 1]));
        for token in &mut tokens {
            token.flags = (token.flags - TokenFlags::LINE_START) | TokenFlags::PAINTED;
        }
        self.expansion.push(&tokens);
    }
}

fn message(words: &[&str]) -> String {
    words.iter().filter(|word| word.ends_with('"')).map(|word| destringize(word)).collect()
}

/// [cpp.pragma.op].
fn destringize(literal: &str) -> String {
    let Some((prefix, rest)) = literal.split_once('"') else { return String::new() };
    let inside = rest.rsplit_once('"').map_or(rest, |(inside, _)| inside);
    if prefix.ends_with('R') {
        let inside = inside.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')'));
        return inside.map_or("", |(inside, _)| inside).to_owned();
    }
    let pieces: Vec<String> = inside.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
    pieces.join("\\")
}
