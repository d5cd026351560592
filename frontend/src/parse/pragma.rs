//! The pragmas that change what code means.

use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use crate::ast::{Attribute, Contract, ExprKind, FloatPragmas};
use crate::token::TokenKind::*;

/// Those in force at a point of the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pragmas {
    pub float: FloatPragmas,
    pub pack: Option<u32>,
    /// How many `force_cuda_host_device` regions are open.
    pub host_device_depth: u32,
}

const LOOP_OPTIONS: &[&str] = &[
    "unroll",
    "unroll_count",
    "vectorize",
    "vectorize_width",
    "vectorize_predicate",
    "interleave",
    "interleave_count",
    "distribute",
    "pipeline",
    "pipeline_initiation_interval",
];

impl<'a> Parser<'_, 'a> {
    /// The pragma's first word, after the vendor's name if there is one.
    fn pragma_word(&self) -> (usize, &'a str) {
        let index = self.at + 1 + usize::from(matches!(self.text_at(self.at + 1), "clang" | "GCC" | "STDC"));
        (index, self.text_at(index))
    }

    pub fn is_loop_pragma(&self) -> bool {
        matches!(self.pragma_word().1, "unroll" | "nounroll" | "loop")
    }

    pub fn is_float_pragma(&self) -> bool {
        matches!(self.pragma_word().1, "fp" | "FP_CONTRACT")
    }

    pub fn loop_pragma(&mut self) -> Parsed<'a, Vec<Attribute<'a>>> {
        if !self.is_loop_pragma() {
            return self.fail("this pragma cannot stand within a statement");
        }
        let (start, word) = self.pragma_word();
        self.group(Pragma, |parser| {
            parser.seek(start + 1);
            let mut attributes = Vec::new();
            if word != "loop" {
                let mut count = None;
                if word == "unroll" && parser.at < parser.end {
                    let written = parser.expression(Extent::Item)?;
                    count = Some(if let ExprKind::Paren(inner) = written.kind { inner } else { written });
                }
                // clang only warns of what follows, such as a semicolon.
                parser.seek(parser.end);
                attributes.push(parser.attribute_from(start, word, parser.slice(count.as_slice())));
            }
            while attributes.is_empty() || parser.at < parser.end {
                let (start, option) = (parser.at, parser.text_at(parser.at));
                if !LOOP_OPTIONS.contains(&option) {
                    return parser.fail_with(format!("option '{option}' of '#pragma clang loop' is not supported"));
                }
                parser.bump();
                let args = parser.arguments()?;
                attributes.push(parser.attribute_from(start, &format!("loop_{option}"), args));
            }
            Ok(attributes)
        })
    }

    /// Reads a pragma that holds for the code after it, and leaves the cursor after it even if it fails.
    pub fn state_pragma(&mut self) -> Parsed<'a, ()> {
        let (index, word) = self.pragma_word();
        self.group(Pragma, |parser| {
            parser.seek(index + 1);
            match word {
                "fp" => {
                    while parser.at < parser.end {
                        parser.float_option()?;
                    }
                }
                "FP_CONTRACT" => {
                    let choices = [("ON", Some(Contract::On)), ("OFF", Some(Contract::Off)), ("DEFAULT", None)];
                    parser.pragmas.float.contract = parser.choice(&choices)?;
                }
                "pack" => parser.parenthesized(Self::pack)?,
                "force_cuda_host_device" => {
                    let step = parser.choice(&[("begin", 1), ("end", -1)])?;
                    match parser.pragmas.host_device_depth.checked_add_signed(step) {
                        Some(depth) => parser.pragmas.host_device_depth = depth,
                        None => return parser.fail("'force_cuda_host_device end' has no matching 'begin'"),
                    }
                }
                _ => {
                    parser.seek(index);
                    return parser.fail_with(format!("'#pragma {word}' is not supported here"));
                }
            }
            Ok(())
        })
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<'a, T> {
        if let Some(&(_, value)) = choices.iter().find(|(word, _)| self.eat_text(word)) {
            return Ok(value);
        }
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("'{word}'")).collect();
        self.fail_with(format!("expected {}", words.join(" or ")))
    }

    fn float_option(&mut self) -> Parsed<'a, ()> {
        let switch = |parser: &mut Self| parser.choice(&[("on", true), ("off", false)]);
        if self.eat_text("contract") {
            let choices = [("on", Contract::On), ("off", Contract::Off), ("fast", Contract::Fast)];
            self.pragmas.float.contract = Some(self.parenthesized(|parser| parser.choice(&choices))?);
        } else if self.eat_text("reassociate") {
            self.pragmas.float.reassociate = Some(self.parenthesized(switch)?);
        } else if self.eat_text("reciprocal") {
            self.pragmas.float.reciprocal = Some(self.parenthesized(switch)?);
        } else {
            return self
                .fail_with(format!("option '{}' of '#pragma clang fp' is not supported", self.text_at(self.at)));
        }
        Ok(())
    }

    fn pack(&mut self) -> Parsed<'a, ()> {
        if self.eat_text("push") {
            self.pack_stack.push(self.pragmas.pack);
        } else if self.eat_text("pop") {
            self.pragmas.pack = self.pack_stack.pop().unwrap_or(self.pragmas.pack);
        } else if self.at == self.end {
            self.pragmas.pack = None;
        }
        self.eat(Comma);
        if self.is_name_at(self.at) {
            return self.fail("labels in '#pragma pack' are not supported");
        }
        if self.at < self.end {
            let alignments =
                [("1", Some(1)), ("2", Some(2)), ("4", Some(4)), ("8", Some(8)), ("16", Some(16)), ("0", None)];
            self.pragmas.pack = self.choice(&alignments)?;
        }
        Ok(())
    }
}
