//! `#include`: finding a header, and deciding whether it needs to be read again.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base::{Diagnostic, SourceFile, Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expand::SPACING;
use super::macros::View;
use super::{Frame, MAX_INCLUDE_DEPTH, MAX_INCLUDES, Preprocessor};
use crate::lex::{self, Lexer};
use crate::token::{Token, TokenKind};

struct File<'a> {
    path: PathBuf,
    source: &'a SourceFile,
    /// While this macro is defined, the file is empty.
    guard: Option<Symbol>,
}

/// A file of the user's, and how the search came to it.
#[derive(Clone, Copy)]
pub(super) struct Found {
    file: usize,
    /// The folder at which `#include_next` resumes.
    next_folder: Option<usize>,
    first_token: u32,
}

impl Found {
    pub fn is_beside_includer(self) -> bool {
        self.next_folder == Some(0)
    }

    pub fn starts_at(self, span: Span) -> bool {
        self.first_token == span.start
    }
}

enum Header {
    File(Found),
    BuiltIn(u32),
    /// It counts as empty.
    Host,
}

#[derive(Default)]
pub(super) struct Includes<'a> {
    files: Vec<File<'a>>,
    /// Every path that was tried.
    by_path: FxHashMap<PathBuf, Option<Found>>,
    /// The identities of files that have `#pragma once`.
    once: FxHashSet<PathBuf>,
    entered: usize,
    /// For each skipped header, the macros that it may define and where it was included.
    skipped: Vec<(&'static str, Span)>,
}

impl Includes<'_> {
    pub fn set_guard(&mut self, found: Found, guard: Symbol) {
        self.files[found.file].guard = Some(guard);
    }

    pub fn skipped_header_defining(&self, name: &str) -> Option<Span> {
        let matches = |listed: &str| listed.strip_suffix('*').map_or(listed == name, |prefix| name.starts_with(prefix));
        self.skipped.iter().find(|(macros, _)| macros.split_ascii_whitespace().any(matches)).map(|&(_, span)| span)
    }
}

struct Request<'n> {
    name: &'n str,
    quoted: bool,
    /// For `#include_next`.
    next: bool,
    span: Span,
}

impl<'n> Request<'n> {
    /// `spelled` has its delimiters.
    fn new(spelled: &'n str, next: bool, span: Span) -> Self {
        Request { name: &spelled[1..spelled.len() - 1], quoted: spelled.starts_with('"'), next, span }
    }
}

impl<'a> Preprocessor<'a> {
    pub(super) fn enter_text(&mut self, name: &str, text: String, built_in: bool) {
        if let Some(source) = self.add_source(name.to_owned(), text.into_bytes(), built_in, Span::NONE) {
            self.frames.push(Frame::new(source, Lexer::new(&source.text, source.start), None));
        }
    }

    pub(super) fn enter_main(&mut self, path: &Path, text: Vec<u8>) {
        /// Typical source has one token in this many bytes.
        const BYTES_PER_TOKEN: usize = 3;
        self.output.reserve(text.len() / BYTES_PER_TOKEN);
        if let Some(found) = self.add_file(path, text, Span::NONE) {
            self.includes.by_path.insert(path.to_owned(), Some(found));
            self.enter(found, Span::NONE);
        }
    }

    pub(super) fn include_forced(&mut self, path: &Path) {
        match self.try_path(path.to_owned(), Span::NONE) {
            Some(found) => self.enter(found, Span::NONE),
            None => self.include_header(&Request {
                name: &path.to_string_lossy(),
                quoted: true,
                next: false,
                span: Span::NONE,
            }),
        }
    }

    pub(super) fn include(&mut self, directive: Token) {
        let spelled = self.frame().lexer.header_name().or_else(|| {
            let line = self.rest_of_line();
            let line = self.expand_alone(&line);
            self.computed_header_name(directive, &line)
        });
        self.frame().lexer.skip_line();
        let Some((spelled, span)) = spelled else { return };
        let depth = self.frames.len();
        self.include_header(&Request::new(&spelled, self.text(directive) == "include_next", span));
        if self.text(directive) == "import" && self.frames.len() > depth {
            self.pragma_once();
        }
    }

    pub(super) fn has_include(&mut self, operator: Token, operand: &[Token], next: bool) -> bool {
        let spelled = self.computed_header_name(operator, operand);
        spelled.is_some_and(|(spelled, span)| self.find(&Request::new(&spelled, next, span)).is_some())
    }

    pub(super) fn pragma_once(&mut self) {
        if let Some(found) = self.frame().file {
            self.includes.once.insert(self.files.identity(&self.includes.files[found.file].path));
        }
    }

    fn computed_header_name(&mut self, directive: Token, tokens: &[Token]) -> Option<(String, Span)> {
        match (tokens, tokens.iter().position(|token| token.kind == TokenKind::Greater)) {
            (&[name, ..], _)
                if name.kind == TokenKind::String && matches!(self.text(name).as_bytes(), [b'"', .., b'"']) =>
            {
                Some((self.text(name).to_owned(), name.span))
            }
            (&[open, ..], Some(close)) if open.kind == TokenKind::Less => {
                let space = |token: Token| if token.flags.intersects(SPACING) { " " } else { "" };
                let name: String =
                    tokens[1..close].iter().flat_map(|&token| [space(token), self.text(token)]).collect();
                Some((format!("<{name}>"), open.span.to(tokens[close].span)))
            }
            _ => {
                self.error(directive.span, "expected a header's name, as \"name\" or <name>");
                None
            }
        }
    }

    fn include_header(&mut self, request: &Request) {
        let Request { name, span, .. } = *request;
        match self.find(request) {
            Some(Header::File(found)) => {
                self.record(|record| record.includes.push((span, self.includes.files[found.file].source.start)));
                return self.enter(found, span);
            }
            Some(Header::BuiltIn(header)) => {
                self.record_built_in_include(span, header);
                self.include_built_in_for_user(header);
            }
            Some(Header::Host) => {}
            None => {
                let help =
                    format!("add its folder with `-I`, or pass `--host-header={name}` if only host code needs it");
                let error =
                    Diagnostic::error(span, format!("header `{name}` not found")).named("missing-header").help(help);
                self.record(|record| record.lacks_header = true);
                return if self.config.record.is_some() { self.report(error) } else { self.stop(error) };
            }
        }
        if let Some(macros) = self.config.index.host_header(name)
            && !self.includes.skipped.iter().any(|&(known, _)| known == macros)
        {
            self.includes.skipped.push((macros, span));
        }
    }

    fn find(&mut self, request: &Request) -> Option<Header> {
        let (name, index) = (request.name, self.config.index);
        let covers = |listed: &String| listed == name || (listed.ends_with('/') && name.starts_with(listed));
        if self.config.host_headers.iter().any(covers) {
            return Some(Header::Host);
        }
        let ours = || index.header(name).map(Header::BuiltIn).or_else(|| index.host_header(name).map(|_| Header::Host));
        if self.macros.view != View::User {
            return ours();
        }
        // A ROCm installation on the search path must not replace the headers that the compiler is made for.
        let preferred = name.starts_with("hip/").then(ours).flatten();
        if preferred.is_some() {
            return preferred;
        }
        let Some(found) = self.search(request) else { return ours() };
        ours().filter(|_| self.is_in_cuda_toolkit(found, name)).or(Some(Header::File(found)))
    }

    /// Nor must a CUDA toolkit, whose header names are too plain to prefer ours everywhere.
    fn is_in_cuda_toolkit(&self, found: Found, name: &str) -> bool {
        let folder = self.includes.files[found.file].path.ancestors().nth(name.split('/').count());
        folder.is_some_and(|folder| self.files.read(&folder.join("cuda_device_runtime_api.h")).is_ok())
    }

    fn search(&mut self, request: &Request) -> Option<Found> {
        let Request { name, quoted, next, span } = *request;
        if Path::new(name).is_absolute() {
            return self.try_path(name.into(), span);
        }
        let current = self.frames.last().and_then(|frame| frame.file);
        let resume = current.and_then(|found| found.next_folder).filter(|_| next);
        if quoted && resume.is_none() {
            let beside = current.map_or_else(
                || name.into(),
                |found| self.includes.files[found.file].path.with_file_name("").join(name),
            );
            if let Some(found) = self.try_path(beside, span) {
                return Some(Found { next_folder: Some(0), ..found });
            }
        }
        let quote_count = self.config.quote_dirs.len();
        let first = resume.unwrap_or(if quoted { 0 } else { quote_count });
        (first..quote_count + self.config.include_dirs.len()).find_map(|at| {
            let folder = self
                .config
                .quote_dirs
                .get(at)
                .map_or_else(|| self.config.include_dirs[at - quote_count], PathBuf::as_path);
            Some(Found { next_folder: Some(at + 1), ..self.try_path(folder.join(name), span)? })
        })
    }

    fn try_path(&mut self, path: PathBuf, span: Span) -> Option<Found> {
        if let Some(&known) = self.includes.by_path.get(&path) {
            return known;
        }
        let found = match self.files.read(&path) {
            Ok(text) => self.add_file(&path, text, span),
            Err(error) => {
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory) {
                    self.stop(Diagnostic::error(span, format!("cannot read `{}`: {error}", path.display())));
                }
                None
            }
        };
        self.includes.by_path.insert(path, found);
        found
    }

    fn add_file(&mut self, path: &Path, text: Vec<u8>, span: Span) -> Option<Found> {
        if lex::is_wide(&text) {
            let message = format!("`{}` is encoded as UTF-16 or UTF-32", path.display());
            self.stop(Diagnostic::error(span, message).help("save it as UTF-8"));
            return None;
        }
        let source = self.add_source(path.to_string_lossy().into_owned(), text, false, span)?;
        let first_token =
            Lexer::new(&source.text, source.start).next(&self.spellings).map_or(0, |first| first.span.start);
        self.includes.files.push(File { path: path.to_owned(), source, guard: None });
        Some(Found { file: self.includes.files.len() - 1, next_folder: None, first_token })
    }

    fn add_source(&mut self, name: String, text: Vec<u8>, built_in: bool, span: Span) -> Option<&'a SourceFile> {
        let source = self.sources.add(name, text.into(), built_in);
        if source.is_none() {
            self.stop(Diagnostic::error(span, "the source files together are larger than 4 GiB"));
        }
        source
    }

    fn enter(&mut self, found: Found, span: Span) {
        let File { source, guard, .. } = self.includes.files[found.file];
        if guard.is_some_and(|guard| self.meaning(guard).is_some()) {
            return;
        }
        let once = &self.includes.once;
        if !once.is_empty() && once.contains(&self.files.identity(&self.includes.files[found.file].path)) {
            return;
        }
        self.includes.entered += 1;
        if self.frames.len() >= MAX_INCLUDE_DEPTH {
            let error = Diagnostic::error(span, format!("`#include` is nested more than {MAX_INCLUDE_DEPTH} deep"));
            self.stop(error.help("if headers include each other, give each `#pragma once`"));
        } else if self.includes.entered > MAX_INCLUDES {
            self.stop(Diagnostic::error(span, format!("files are included more than {MAX_INCLUDES} times")));
        } else {
            self.frames.push(Frame::new(source, Lexer::new(&source.text, source.start), Some(found)));
        }
    }
}
