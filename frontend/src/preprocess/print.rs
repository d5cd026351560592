//! The text of `-E` and `-dM`.

use std::collections::BTreeSet;

use base::{Names, Symbol};
use rustc_hash::FxHashSet;

use super::built_in::UserInclude;
use super::definition::{Macro, Variadic};
use super::expand::SPACING;
use super::macros::{Meaning, is_configuration};
use super::substitute::quote;
use super::{Preprocessed, Preprocessor};
use crate::lex;
use crate::token::{Token, TokenFlags, TokenKind};

impl Preprocessed<'_> {
    /// The macros that are defined at the end, sorted by name.
    pub fn print_macros(&mut self) -> String {
        let preprocessor = &mut *self.library;
        let (index, names) = (preprocessor.config.index, preprocessor.names);
        let changed = preprocessor.macros.changes.iter().map(|change| names.text(change.name));
        let candidates: BTreeSet<&str> = index.macros.iter().map(|row| index.name(row.0)).chain(changed).collect();
        let lines = candidates.into_iter().filter_map(|name| match preprocessor.meaning(names.intern(name))? {
            Meaning::Macro(defined) => Some(definition(name, &defined, names) + "\n"),
            Meaning::Dynamic(_) => None,
        });
        lines.collect()
    }

    /// The user's tokens as source that compiles to the same program. Built-in headers stay as `#include` lines.
    pub fn print_tokens(&self, line_markers: bool) -> String {
        let mut printer = Printer {
            preprocessor: &self.library,
            line_markers,
            text: String::new(),
            place: None,
            marked: FxHashSet::default(),
            previous: None,
            in_pragma: false,
            changes_printed: 0,
            undefined: FxHashSet::default(),
        };
        let mut includes = self.library.built_in.user_includes.iter().peekable();
        for (at, &token) in self.tokens.iter().enumerate() {
            while let Some(include) = includes.next_if(|include| include.tokens_before <= at) {
                printer.include(include);
            }
            printer.token(token);
        }
        includes.for_each(|include| printer.include(include));
        printer.end_line();
        if line_markers {
            // Compiler caches learn from the markers which files were read, so those without tokens get one too.
            let files = self.library.sources.files().filter(|file| !file.built_in && !file.name.starts_with('<'));
            let unmarked = files.filter(|file| !printer.marked.contains(&file.start));
            printer.text.extend(unmarked.map(|file| format!("# 1 {}\n", quote(&file.name))));
        }
        printer.text
    }
}

fn definition(name: &str, defined: &Macro, names: &Names) -> String {
    let mut line = format!("#define {name}");
    if let Some(parameters) = &defined.parameters {
        let mut list: Vec<&str> = parameters.names.iter().map(|&parameter| names.text(parameter)).collect();
        if parameters.variadic == Variadic::Unnamed {
            list.pop();
            list.push("");
        }
        line += &format!("({}{})", list.join(","), if parameters.variadic == Variadic::No { "" } else { "..." });
    }
    line.push(' ');
    for token in &defined.body {
        line.extend(token.flags.intersects(SPACING).then_some(' '));
        line += names.text(token.text);
    }
    line
}

struct Printer<'p, 'a> {
    preprocessor: &'p Preprocessor<'a>,
    line_markers: bool,
    text: String,
    /// The file, by its offset, and the line that a reader of the text so far is in.
    place: Option<(u32, u32)>,
    /// The files, by their offsets, that a marker has named.
    marked: FxHashSet<u32>,
    /// The last token, if it is on this line.
    previous: Option<Token>,
    in_pragma: bool,
    changes_printed: usize,
    /// The names that were undefined since the last include.
    undefined: FxHashSet<Symbol>,
}

impl Printer<'_, '_> {
    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push('\n');
            self.count_lines(1);
        }
    }

    fn count_lines(&mut self, count: usize) {
        self.place = self.place.map(|(file, line)| (file, line + count as u32));
    }

    fn directive(&mut self, line: &str) {
        self.end_line();
        self.text.extend([line, "\n"]);
        self.count_lines(1);
    }

    /// Prints the include after the macros that configure it.
    fn include(&mut self, include: &UserInclude) {
        let Preprocessor { names, macros, config, sources, .. } = self.preprocessor;
        for change in &macros.changes[self.changes_printed..include.changes_before] {
            let name = names.text(change.name);
            match &change.meaning {
                _ if !is_configuration(name) => {}
                None => self.directive(&format!("#undef {name}")),
                Some(Meaning::Macro(defined)) if defined.parameters.is_none() && !sources.is_built_in(defined.name) => {
                    self.directive(&definition(name, defined, names));
                }
                Some(_) => {}
            }
        }
        self.changes_printed = include.changes_before;
        self.directive(&format!(
            "#include <{}>",
            config.index.name(config.index.headers[include.header as usize].name)
        ));
        self.undefined.clear();
    }

    fn token(&mut self, token: Token) {
        let (text, index) = (self.preprocessor.text(token), &self.preprocessor.config.index);
        if token.kind == TokenKind::Pragma {
            self.end_line();
        }
        if !self.in_pragma {
            // A built-in macro's name that was left alone must be left alone the next time too.
            if token.kind == TokenKind::Identifier
                && !index.rows(index.macros, text).is_empty()
                && self.undefined.insert(token.text)
            {
                self.directive(&format!("#undef {text}"));
            }
            // A `#` that starts a line would be read as a directive.
            if self.previous.is_none()
                || (token.flags.contains(TokenFlags::LINE_START) && token.kind != TokenKind::Hash)
            {
                self.start_line(token);
            }
        }
        if token.kind == TokenKind::PragmaEnd {
            self.in_pragma = false;
            return self.end_line();
        }
        let separates = |previous: Token| {
            previous.kind == TokenKind::Pragma
                || token.flags.intersects(SPACING)
                || lex::would_merge(self.preprocessor.text(previous), text)
        };
        self.text.extend(self.previous.is_some_and(separates).then_some(' '));
        self.text += text;
        self.count_lines(text.matches('\n').count());
        self.previous = Some(token);
        self.in_pragma |= token.kind == TokenKind::Pragma;
        // An unterminated literal would swallow the rest of the line.
        if token.kind == TokenKind::Invalid && text.contains(['"', '\'']) {
            self.end_line();
        }
    }

    fn start_line(&mut self, token: Token) {
        /// Longer gaps get a marker in place of empty lines.
        const LONGEST_GAP: u32 = 8;
        self.end_line();
        let sources = self.preprocessor.sources;
        let Some(location) = sources.locate(sources.written(token.span).start) else { return };
        if self.line_markers {
            match self.place {
                Some((file, line))
                    if file == location.file.start && (line..=line + LONGEST_GAP).contains(&location.line) =>
                {
                    self.text += &"\n".repeat((location.line - line) as usize);
                }
                _ => self.text += &format!("# {} {}\n", location.line, quote(&location.file.name)),
            }
            self.marked.insert(location.file.start);
            self.place = Some((location.file.start, location.line));
        }
        if token.flags.contains(TokenFlags::LINE_START) {
            self.text += &" ".repeat(location.column as usize - 1);
        }
    }
}
