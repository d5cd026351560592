//! Reads one built-in header, without expanding it, into steps, macros and runs of declarations.

use std::ops::Range;

use super::{Extent, Place, Step};
use crate::lex::{Lexeme, Lexer};
use crate::token::TokenKind;

/// Declarations with no directive or namespace brace between them.
pub(super) struct Run<'t> {
    pub place: Place,
    pub namespace: Vec<(&'t str, bool)>,
    pub extern_c: bool,
}

/// What all the headers read so far add up to.
#[derive(Default)]
pub(super) struct Outline<'t> {
    pub steps: Vec<Step>,
    pub segment_count: u32,
    pub macros: Vec<(&'t str, Place)>,
    pub runs: Vec<Run<'t>>,
    /// Each opening of a namespace, as a run with no text.
    pub namespaces: Vec<Run<'t>>,
}

/// What an `#include` names: a built-in header, or `None` for a host header.
pub(super) type Resolve<'r> = &'r dyn Fn(&str) -> Result<Option<u32>, String>;

/// A fault in a header, by offset.
pub(super) type Fault = (usize, String);

enum Block<'t> {
    Namespace(Vec<(&'t str, bool)>),
    Linkage { is_c: bool },
}

/// An `#if` between declarations.
struct Conditional {
    /// The step that tests the current branch, unless that is `#else`.
    test: Option<usize>,
    /// The steps that end the earlier branches.
    exits: Vec<usize>,
}

struct Reader<'o, 't> {
    outline: &'o mut Outline<'t>,
    header: u32,
    text: &'t str,
    lexer: Lexer<'t>,
    segment: Option<u32>,
    run: Option<Range<usize>>,
    blocks: Vec<Block<'t>>,
    conditionals: Vec<Conditional>,
    /// How many brackets of the current declaration are open.
    depth: usize,
    once: bool,
}

impl<'t> Outline<'t> {
    /// Returns whether the header has `#pragma once`.
    pub fn read(&mut self, header: u32, text: &'t str, resolve: Resolve) -> Result<bool, Fault> {
        let mut reader = Reader {
            outline: self,
            header,
            text,
            lexer: Lexer::new(text.as_bytes(), 0),
            segment: None,
            run: None,
            blocks: Vec::new(),
            conditionals: Vec::new(),
            depth: 0,
            once: false,
        };
        while let Some(lexeme) = reader.lexer.scan(true) {
            let start = lexeme.range.start;
            let read = if lexeme.starts_directive() { reader.directive(start, resolve) } else { reader.token(lexeme) };
            read.map_err(|message| (start, message))?;
        }
        reader.end_run();
        if reader.depth > 0
            || !reader.blocks.is_empty()
            || !reader.conditionals.is_empty()
            || reader.lexer.fault().is_some()
        {
            return Err((text.len(), "a bracket, comment or `#if` is not closed".to_owned()));
        }
        Ok(reader.once)
    }
}

impl<'t> Reader<'_, 't> {
    fn word(&mut self, across_lines: bool) -> &'t str {
        self.lexer.scan(across_lines).map_or("", |lexeme| &self.text[lexeme.range])
    }

    fn token(&mut self, lexeme: Lexeme) -> Result<(), String> {
        if self.depth == 0 && self.open_block(&self.text[lexeme.range.clone()]) {
            return Ok(());
        }
        match lexeme.kind {
            TokenKind::RightBrace if self.depth == 0 => {
                self.end_run();
                return self.blocks.pop().map(drop).ok_or_else(|| "this `}` closes nothing".to_owned());
            }
            TokenKind::LeftBrace | TokenKind::LeftParen | TokenKind::LeftBracket => self.depth += 1,
            TokenKind::RightBrace | TokenKind::RightParen | TokenKind::RightBracket => {
                self.depth = self.depth.checked_sub(1).ok_or("this bracket closes nothing")?;
            }
            _ => {}
        }
        self.run.get_or_insert(lexeme.range.clone()).end = lexeme.range.end;
        Ok(())
    }

    /// Enters the `namespace X {` or `extern "C" {` that `first` starts, if it starts one.
    fn open_block(&mut self, first: &'t str) -> bool {
        if !matches!(first, "namespace" | "inline" | "extern") {
            return false;
        }
        let before = self.lexer.clone();
        let mut words = vec![first];
        words.extend(
            std::iter::from_fn(|| Some(self.word(true))).take_while(|word| !matches!(*word, "{" | "")).take(16),
        );
        let is_path = |path: &[&str]| !path.is_empty() && !path.iter().any(|word| matches!(*word, ";" | "=" | "("));
        let block = match words[..] {
            ["extern", language] if language.starts_with('"') => Block::Linkage { is_c: language == "\"C\"" },
            ["inline", "namespace", name] => Block::Namespace(vec![(name, true)]),
            ["namespace", ref path @ ..] if is_path(path) => {
                Block::Namespace(path.iter().step_by(2).map(|&name| (name, false)).collect())
            }
            _ => {
                self.lexer = before;
                return false;
            }
        };
        self.end_run();
        let opened = if let Block::Namespace(path) = &block { path.len() } else { 0 };
        self.blocks.push(block);
        for inner in (0..opened).rev() {
            let mut opening = self.run_at(0..0);
            opening.namespace.truncate(opening.namespace.len() - inner);
            self.outline.namespaces.push(opening);
        }
        true
    }

    fn place(&mut self, text: Range<usize>) -> Place {
        let segment = *self.segment.get_or_insert_with(|| {
            self.outline.steps.push(Step::Reach(self.outline.segment_count));
            self.outline.segment_count += 1;
            self.outline.segment_count - 1
        });
        Place { header: self.header, segment, text: Extent::of(text) }
    }

    fn run_at(&mut self, text: Range<usize>) -> Run<'t> {
        let mut run = Run { place: self.place(text), namespace: Vec::new(), extern_c: false };
        for block in &self.blocks {
            match block {
                Block::Namespace(path) => run.namespace.extend(path),
                Block::Linkage { is_c } => run.extern_c = *is_c,
            }
        }
        run
    }

    fn end_run(&mut self) {
        if let Some(text) = self.run.take() {
            let run = self.run_at(text);
            self.outline.runs.push(run);
        }
    }

    fn directive(&mut self, hash: usize, resolve: Resolve) -> Result<(), String> {
        let name = self.word(false);
        if self.depth > 0 {
            self.lexer.skip_line();
            return match name {
                "define" | "undef" | "include" => Err(format!("`#{name}` must be between declarations")),
                _ => Ok(()),
            };
        }
        self.end_run();
        if name == "include" {
            let (spelled, _) = self.lexer.header_name().ok_or("expected a header's name")?;
            self.lexer.skip_line();
            self.outline.steps.extend(resolve(&spelled[1..spelled.len() - 1])?.map(Step::Include));
            self.segment = None;
            return Ok(());
        }
        let subject = self.lexer.scan(false).map_or(0..0, |lexeme| lexeme.range);
        let (word, second) = (&self.text[subject.clone()], self.word(false));
        let line = hash..self.lexer.skip_line();
        match (name, word, second) {
            ("define" | "undef", ..) => {
                let place = self.place(subject.start..if name == "define" { line.end } else { subject.start });
                self.outline.macros.push((word, place));
            }
            ("pragma", "once", _) => self.once = true,
            ("pragma", "clang" | "GCC", "diagnostic" | "system_header") => {}
            ("error" | "warning", ..) => self.outline.steps.push(Step::Report(Extent::of(line))),
            ("if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif", ..) => {
                return self.conditional(name, Extent::of(line));
            }
            _ => return Err(format!("`#{name} {word}` cannot stand between the declarations of a built-in header")),
        }
        Ok(())
    }

    fn conditional(&mut self, name: &str, line: Extent) -> Result<(), String> {
        self.segment = None;
        let steps = &mut self.outline.steps;
        let mut open = Conditional { test: None, exits: Vec::new() };
        if !name.starts_with("if") {
            open = self.conditionals.pop().ok_or_else(|| format!("`#{name}` without `#if`"))?;
            if name != "endif" {
                open.exits.push(steps.len());
                steps.push(Step::Jump(0));
            }
            if let Some(test) = open.test.take() {
                land_here(steps, test);
            }
        }
        if name == "endif" {
            open.exits.into_iter().for_each(|exit| land_here(steps, exit));
            return Ok(());
        }
        if name != "else" {
            open.test = Some(steps.len());
            steps.push(Step::Unless(line, 0));
        }
        self.conditionals.push(open);
        Ok(())
    }
}

/// Makes the step `from` lead to the next step that is added.
fn land_here(steps: &mut [Step], from: usize) {
    let here = steps.len() as u32;
    if let Step::Unless(_, target) | Step::Jump(target) = &mut steps[from] {
        *target = here;
    }
}
