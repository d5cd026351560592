//! Tests from source text to tokens and diagnostics.

mod directives;
mod includes;
mod lexing;
mod library;
mod macros;
mod properties;

use std::io;
use std::path::{Component, Path, PathBuf};

use base::{Diagnostic, Files, Names, Sources};

use super::{Config, Input, preprocess};
use crate::token::{Token, TokenKind};

struct Memory<'f>(&'f [(&'f str, &'f str)]);

impl Files for Memory<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == self.identity(path));
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::ParentDir => drop(plain.pop()),
                other => plain.push(other),
            }
        }
        plain
    }
}

#[derive(Debug, PartialEq)]
struct Outcome {
    /// Separated by spaces.
    tokens: String,
    /// Each as `file:line: message`.
    diagnostics: Vec<String>,
}

fn spell(tokens: &[Token], names: &Names) -> String {
    let spelling = |token: &Token| if token.kind == TokenKind::PragmaEnd { "#end" } else { names.text(token.text) };
    tokens.iter().map(spelling).collect::<Vec<_>>().join(" ")
}

fn main_file(text: impl AsRef<[u8]>) -> Vec<Input<'static>> {
    vec![Input::Main(Path::new("src/main.hip"), text.as_ref().to_vec())]
}

fn run_with(text: impl AsRef<[u8]>, files: &[(&str, &str)], config: Config) -> Outcome {
    let (files, names, sources) = (Memory(files), Names::default(), Sources::default());
    let result = preprocess(main_file(text), config, &files, &names, &sources);
    let describe = |diagnostic: &Diagnostic| match sources.locate(sources.written(diagnostic.span).start) {
        Some(location) => format!("{}:{}: {}", location.file.name, location.line, diagnostic.message),
        None => diagnostic.message.clone(),
    };
    Outcome { tokens: spell(&result.tokens, &names), diagnostics: result.diagnostics.iter().map(describe).collect() }
}

fn run(text: impl AsRef<[u8]>) -> Outcome {
    run_with(text, &[], Config::default())
}

fn clean(tokens: &str) -> Outcome {
    Outcome { tokens: tokens.to_owned(), diagnostics: Vec::new() }
}

#[track_caller]
fn assert_tokens(text: impl AsRef<[u8]>, tokens: &str) {
    assert_eq!(run(text), clean(tokens));
}

#[track_caller]
fn assert_reports(text: impl AsRef<[u8]>, line: u32, message: &str) {
    assert_eq!(run(text).diagnostics, [format!("src/main.hip:{line}: {message}")]);
}
