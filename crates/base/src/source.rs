//! Source files laid end to end in one offset space, and the macro expansions over them.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::num::NonZeroU32;

use elsa::FrozenVec;

use crate::Symbol;

/// Where text is spelled, and the macro expansion that brought it here, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub expansion: Option<ExpansionId>,
}

impl Span {
    /// No file starts at offset zero.
    pub const NONE: Span = Span { start: 0, end: 0, expansion: None };

    /// Reaches to the end of `last` where both come from the same expansion; otherwise stays as it is.
    pub fn to(self, last: Span) -> Span {
        if self.expansion == last.expansion && self.end <= last.end { Span { end: last.end, ..self } } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExpansionId(NonZeroU32);

#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub name: Symbol,
    pub call: Span,
}

pub struct SourceFile {
    pub name: String,
    pub text: Cow<'static, [u8]>,
    /// The offset of the first byte.
    pub start: u32,
    /// One of the headers embedded in the compiler.
    pub built_in: bool,
    line_starts: OnceCell<Vec<u32>>,
}

impl SourceFile {
    /// Offsets within this file.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr2_iter(b'\n', b'\r', &self.text);
            let breaks = breaks.filter(|&at| !self.text[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// Lines and columns count from one; columns count bytes.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub file: &'a SourceFile,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub struct Sources {
    files: FrozenVec<Box<SourceFile>>,
    expansions: RefCell<Vec<Expansion>>,
}

impl Sources {
    /// Returns `None` once the files no longer fit in 4 GiB.
    pub fn add(&self, name: String, text: Cow<'static, [u8]>, built_in: bool) -> Option<&SourceFile> {
        let start = self.files.last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        start.checked_add(u32::try_from(text.len() + 1).ok()?)?;
        Some(self.files.push_get(Box::new(SourceFile { name, text, start, built_in, line_starts: OnceCell::new() })))
    }

    pub fn add_expansion(&self, expansion: Expansion) -> ExpansionId {
        let mut expansions = self.expansions.borrow_mut();
        let id = ExpansionId(NonZeroU32::MIN.saturating_add(expansions.len() as u32));
        expansions.push(expansion);
        id
    }

    pub fn expansion(&self, id: ExpansionId) -> Expansion {
        self.expansions.borrow()[id.0.get() as usize - 1]
    }

    /// The outermost macro call that produced `span`: the place that the user wrote.
    pub fn written(&self, mut span: Span) -> Span {
        while let Some(id) = span.expansion {
            span = self.expansion(id).call;
        }
        span
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter()
    }

    pub fn file_at(&self, offset: u32) -> Option<&SourceFile> {
        self.files.get(self.files.partition_point(|file| file.start <= offset).checked_sub(1)?)
    }

    pub fn locate(&self, offset: u32) -> Option<Location<'_>> {
        let file = self.file_at(offset)?;
        let (starts, offset) = (file.line_starts(), offset - file.start);
        let line = starts.partition_point(|&start| start <= offset);
        Some(Location { file, line: line as u32, column: offset - starts[line - 1] + 1 })
    }

    /// Whether `span` lies in a built-in header, and not just in a built-in macro that the user called.
    pub fn is_built_in(&self, span: Span) -> bool {
        self.file_at(self.written(span).start).is_some_and(|file| file.built_in)
    }
}
