//! The preprocessor, C++23 [cpp], with clang's extensions.
//!
//! Tokens come from a stack of macro results (`expand`) and, when that is empty, from a stack of files, where
//! directives run as they are met (`directive`). Built-in headers are not read: see `built_in` and [`crate::library`].
//!
//! Two things differ from clang on purpose. The same input must give the same output, so `__DATE__`, `__TIME__` and
//! `__TIMESTAMP__` name the start of 1970. And `#line` changes `__LINE__` and `__FILE__`, but diagnostics keep
//! pointing at the text that was read.

mod built_in;
mod conditional;
mod definition;
mod directive;
mod dynamic;
mod evaluate;
mod expand;
mod features;
mod include;
mod macros;
mod pragma;
mod print;
mod record;
mod substitute;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use base::{Diagnostic, Files, Names, PrefixMap, SourceFile, Sources, Span, Symbol};

use crate::lex::{Lexer, Spellings};
use crate::library::Index;
use crate::token::{Token, TokenKind};

pub use record::{MacroMention, Record};

/// How deep files may include each other.
pub const MAX_INCLUDE_DEPTH: usize = 200;
/// How many times files may be entered in all.
pub const MAX_INCLUDES: usize = 100_000;
/// How deep macro calls may nest in arguments, and operators in an `#if`.
pub const MAX_NESTING: usize = 256;
/// How many tokens all macro calls together may handle. A token made by `#` or `##` counts once per byte.
pub const MAX_EXPANDED_TOKENS: usize = 10_000_000;

pub struct Config<'a> {
    pub index: Index,
    /// Searched for `"name"` only.
    pub quote_dirs: &'a [PathBuf],
    pub include_dirs: Vec<&'a Path>,
    /// More headers that count as empty. A name that ends in `/` covers a folder.
    pub host_headers: &'a [String],
    /// Renames files in `__FILE__`.
    pub file_prefixes: PrefixMap,
    pub has_builtin: Box<dyn Fn(&str) -> bool + 'a>,
    /// Set by an editor, for which a missing header does not end the work.
    pub record: Option<&'a RefCell<Record>>,
}

impl Default for Config<'_> {
    fn default() -> Self {
        let has_builtin = Box::new(|_: &str| false);
        Config {
            index: Index::default(),
            quote_dirs: &[],
            include_dirs: Vec::new(),
            host_headers: &[],
            file_prefixes: PrefixMap::default(),
            has_builtin,
            record: None,
        }
    }
}

/// A translation unit is read from several of these in turn.
pub enum Input<'a> {
    /// The compiler's own `#define` lines.
    Predefined(String),
    /// Text made from the user's options, under a name such as `<command line>`.
    Text(&'static str, String),
    /// A built-in header.
    BuiltIn(&'static str),
    /// A file named by `-include`.
    Include(&'a Path),
    Main(&'a Path, Vec<u8>),
}

pub struct Preprocessed<'a> {
    /// Empty after an error that ends preprocessing, such as a missing header.
    pub tokens: Vec<Token>,
    /// Supplies the declarations of the built-in headers.
    pub library: Box<Preprocessor<'a>>,
    /// The built-in headers that the user's code includes.
    pub built_in_includes: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic>,
    /// The positions that conditionals left out.
    pub skipped: Vec<std::ops::Range<u32>>,
}

pub fn preprocess<'a>(
    inputs: Vec<Input>,
    config: Config<'a>,
    files: &'a dyn Files,
    names: &'a Names,
    sources: &'a Sources,
) -> Preprocessed<'a> {
    let mut preprocessor = Box::new(Preprocessor::new(config, files, names, sources));
    let (tokens, diagnostics) = preprocessor.read_all(inputs);
    preprocessor.record_defined_macros();
    let (index, includes) = (preprocessor.config.index, &preprocessor.built_in.user_includes);
    let built_in_includes = includes.iter().map(|user| index.name(index.headers[user.header as usize].name)).collect();
    let skipped = std::mem::take(&mut preprocessor.skipped);
    Preprocessed { tokens, library: preprocessor, built_in_includes, diagnostics, skipped }
}

/// Text that is being read.
struct Frame<'a> {
    lexer: Lexer<'a>,
    source: &'a SourceFile,
    /// `None` for text that is not a file of the user's.
    file: Option<include::Found>,
    conditionals: Vec<conditional::Conditional>,
    /// What `#line` adds to line numbers, and the name that it gave.
    line_shift: i64,
    presumed_name: Option<Symbol>,
}

impl<'a> Frame<'a> {
    fn new(source: &'a SourceFile, lexer: Lexer<'a>, file: Option<include::Found>) -> Self {
        Frame { lexer, source, file, conditionals: Vec::new(), line_shift: 0, presumed_name: None }
    }
}

pub struct Preprocessor<'a> {
    config: Config<'a>,
    files: &'a dyn Files,
    names: &'a Names,
    sources: &'a Sources,
    spellings: Spellings<'a>,
    frames: Vec<Frame<'a>>,
    macros: macros::Macros,
    expansion: expand::Stack,
    includes: include::Includes<'a>,
    built_in: built_in::Headers<'a>,
    /// The next value of `__COUNTER__`.
    counter: u32,
    output: Vec<Token>,
    diagnostics: Vec<Diagnostic>,
    skipped: Vec<std::ops::Range<u32>>,
    /// Set by an error after which reading on would only add noise.
    stopped: bool,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(config: Config<'a>, files: &'a dyn Files, names: &'a Names, sources: &'a Sources) -> Self {
        Preprocessor {
            files,
            names,
            sources,
            spellings: Spellings::new(names),
            frames: Vec::new(),
            macros: macros::Macros::default(),
            expansion: expand::Stack::default(),
            includes: include::Includes::default(),
            built_in: built_in::Headers::new(&config.index),
            counter: 0,
            output: Vec::new(),
            diagnostics: Vec::new(),
            skipped: Vec::new(),
            stopped: false,
            config,
        }
    }

    fn read_all(&mut self, inputs: Vec<Input>) -> (Vec<Token>, Vec<Diagnostic>) {
        for input in inputs {
            match input {
                Input::Predefined(text) => self.enter_text("<built-in>", text, true),
                Input::Text(name, text) => self.enter_text(name, text, false),
                Input::BuiltIn(name) => self.include_built_in_by_name(name),
                Input::Include(path) => self.include_forced(path),
                Input::Main(path, text) => self.enter_main(path, text),
            }
            self.read_frames();
            if self.stopped {
                self.output.clear();
                break;
            }
        }
        (std::mem::take(&mut self.output), std::mem::take(&mut self.diagnostics))
    }

    /// Reads to the end of all open text.
    fn read_frames(&mut self) {
        let pragma_operator = self.names.intern("_Pragma");
        while !self.frames.is_empty() && !self.stopped {
            match self.next_expanded() {
                Some(token) if token.text == pragma_operator => self.pragma_operator(token),
                Some(token) => self.output.push(token),
                None => self.leave_frame(),
            }
        }
    }

    fn leave_frame(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let unclosed = frame.conditionals.iter().map(conditional::Conditional::unterminated);
        frame.lexer.fault().into_iter().chain(unclosed).for_each(|fault| self.report(fault));
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("directives and macros are met only while text is open")
    }

    fn next_in_line(&mut self) -> Option<Token> {
        self.frames.last_mut()?.lexer.next_in_line(&self.spellings)
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::from_fn(|| self.next_in_line()).collect()
    }

    fn text(&self, token: Token) -> &'a str {
        self.names.text(token.text)
    }

    /// A new token in the place of `at`.
    fn make(&self, kind: TokenKind, text: &str, at: Token) -> Token {
        Token { kind, text: self.names.intern(text), ..at }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        /// A faulty macro fails at every call, and calls can multiply.
        const MAX_DIAGNOSTICS: usize = 1000;
        if self.stopped || (self.diagnostics.len() >= MAX_DIAGNOSTICS && !diagnostic.is_error()) {
            return;
        }
        self.diagnostics.push(diagnostic);
        self.stopped = self.diagnostics.len() > MAX_DIAGNOSTICS;
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    fn stop(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.stopped = true;
    }
}
