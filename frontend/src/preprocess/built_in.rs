//! Including built-in headers through their index, and expanding their declarations on demand.

use base::{Diagnostic, SourceFile, Span, Symbol};
use rustc_hash::FxHashSet;

use super::macros::{Moment, View};
use super::{Frame, Preprocessor};
use crate::lex::Lexer;
use crate::library::{Chunk, Extent, Index, Named, Place, Step};
use crate::token::{Library, LibraryChunk, Token, TokenFlags, TokenKind};

/// When a segment was reached. A tick of zero means never.
#[derive(Clone, Copy, Default)]
struct Reached {
    first_tick: u32,
    last_tick: u32,
    tokens_before: u32,
}

/// An `#include` of a built-in header in the user's code.
pub(super) struct UserInclude {
    pub header: u32,
    pub tokens_before: usize,
    pub changes_before: usize,
}

pub(super) struct Headers<'a> {
    /// By header.
    included: Vec<bool>,
    sources: Vec<Option<&'a SourceFile>>,
    segments: Vec<Reached>,
    taken_chunks: FxHashSet<u32>,
    pub user_includes: Vec<UserInclude>,
}

impl Headers<'_> {
    pub fn new(index: &Index) -> Self {
        Headers {
            included: vec![false; index.headers.len()],
            sources: vec![None; index.headers.len()],
            segments: vec![Reached::default(); index.segment_count as usize],
            taken_chunks: FxHashSet::default(),
            user_includes: Vec::new(),
        }
    }

    /// When `place` was last passed, up to `now`.
    pub fn moment(&self, place: Place, now: Moment) -> Option<Moment> {
        let reached = self.segments[place.segment as usize];
        let moments = [reached.last_tick, reached.first_tick].map(|tick| Moment(tick, place.text.0));
        moments.into_iter().find(|&moment| moment.0 != 0 && moment <= now)
    }
}

impl<'a> Preprocessor<'a> {
    pub(super) fn include_built_in_by_name(&mut self, name: &str) {
        match self.config.index.header(name) {
            Some(header) => self.include_built_in(header),
            None => self.stop(Diagnostic::error(Span::NONE, format!("this build lacks the built-in header `{name}`"))),
        }
    }

    pub(super) fn include_built_in_for_user(&mut self, header: u32) {
        let include =
            UserInclude { header, tokens_before: self.output.len(), changes_before: self.macros.changes.len() };
        self.built_in.user_includes.push(include);
        self.include_built_in(header);
    }

    fn include_built_in(&mut self, header: u32) {
        let index = self.config.index;
        let row = index.headers[header as usize];
        if std::mem::replace(&mut self.built_in.included[header as usize], true) && row.once {
            return;
        }
        let view = std::mem::replace(&mut self.macros.view, View::BuiltIn(Moment::NOW));
        let mut next = row.steps.0;
        while next < row.steps.1 {
            next += 1;
            match index.steps[next as usize - 1] {
                Step::Reach(segment) => self.reach(segment),
                Step::Include(included) => self.include_built_in(included),
                Step::Jump(target) => next = target,
                Step::Unless(line, target) => {
                    let holds = self
                        .on_line(header, line, |this, _| this.next_in_line().is_some_and(|name| this.condition(name)));
                    if holds != Some(true) {
                        next = target;
                    }
                }
                Step::Report(line) => drop(self.on_line(header, line, Self::directive)),
            }
        }
        self.macros.view = view;
    }

    pub(crate) fn reach(&mut self, segment: u32) {
        let (reached, tick) = (&mut self.built_in.segments[segment as usize], self.macros.tick());
        if reached.first_tick == 0 {
            (reached.first_tick, reached.tokens_before) = (tick, self.output.len() as u32);
        }
        reached.last_tick = tick;
    }

    /// Runs `read` after the `#` of a directive.
    fn on_line<T>(&mut self, header: u32, line: Extent, read: impl FnOnce(&mut Self, Token) -> T) -> Option<T> {
        let mut frame = self.open_built_in(header, line)?;
        let hash = frame.lexer.next(&self.spellings)?;
        self.frames.push(frame);
        let result = read(self, hash);
        self.frames.pop();
        Some(result)
    }

    pub(super) fn open_built_in(&mut self, header: u32, text: Extent) -> Option<Frame<'a>> {
        let (index, known) = (&self.config.index, &mut self.built_in.sources[header as usize]);
        if known.is_none() {
            let row = index.headers[header as usize];
            *known = self.sources.add(index.name(row.name).to_owned(), index.text[row.text.range()].into(), true);
        }
        let source = (*known)?;
        Some(Frame::new(source, Lexer::new(&source.text[text.range()], source.start + text.0), None))
    }

    /// Expands text of a built-in header, whose segment has been reached, as it would have been then.
    pub(crate) fn expand_built_in(&mut self, place: Place) -> (Vec<Token>, Vec<Diagnostic>) {
        self.macros.view =
            View::BuiltIn(Moment(self.built_in.segments[place.segment as usize].last_tick, place.text.0));
        self.expansion.spent = 0;
        let frame = self.open_built_in(place.header, place.text);
        self.frames.extend(frame);
        self.read_frames();
        (std::mem::take(&mut self.output), std::mem::take(&mut self.diagnostics))
    }

    fn library_chunk(&mut self, chunk: Chunk) -> LibraryChunk {
        let index = self.config.index;
        let (mut tokens, diagnostics) = self.expand_built_in(chunk.place);
        // A user's macro with a reserved name can break a declaration. The parser then reports this token.
        if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            let text = self.names.intern(&error.message);
            tokens.insert(0, Token { kind: TokenKind::Invalid, text, span: error.span, flags: TokenFlags::empty() });
        }
        let path = index.namespaces[chunk.namespace.range()].iter();
        LibraryChunk {
            namespace: path.map(|&Named(name, inline)| (self.names.intern(index.name(name)), inline)).collect(),
            extern_c: chunk.extern_c,
            tokens,
            visible_from: self.built_in.segments[chunk.place.segment as usize].tokens_before,
        }
    }
}

impl Library for Preprocessor<'_> {
    fn names(&self) -> Vec<&'static str> {
        self.config.index.declared_names().collect()
    }

    fn take(&mut self, name: Symbol) -> Vec<LibraryChunk> {
        let index = self.config.index;
        let mut found = Vec::new();
        for &Named(_, id) in &index.declarations[index.rows(index.declarations, self.names.text(name))] {
            let tick = self.built_in.segments[index.chunks[id as usize].place.segment as usize].first_tick;
            if tick != 0 && self.built_in.taken_chunks.insert(id) {
                found.push((tick, id));
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, id)| self.library_chunk(index.chunks[id as usize])).collect()
    }
}
