//! The index of the built-in headers, made when the compiler is built.
//!
//! A header is cut at its namespace-level `#if` and `#include` lines into segments. Including it runs only those lines,
//! as [`Step`]s, and notes which segments were reached. Macros and declarations are found by name in sorted tables, and
//! count once their segment has been reached. The tables hold offsets, not pointers, so loading them costs nothing.

mod build;
mod declarations;
mod emit;
mod outline;

use std::ops::Range;

pub use build::build;

/// A range of one of the index's tables or texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent(pub u32, pub u32);

impl Extent {
    pub(crate) fn of(range: Range<usize>) -> Extent {
        Extent(range.start as u32, range.end as u32)
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub name: Extent,
    pub text: Extent,
    pub steps: Extent,
    pub once: bool,
}

/// Extents are within the header's text, and start at a `#`.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Reach(u32),
    Include(u32),
    /// Goes to the given step unless the condition holds.
    Unless(Extent, u32),
    Jump(u32),
    /// `#error` or `#warning`.
    Report(Extent),
}

/// Text in a header, which counts once its segment has been reached.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub header: u32,
    pub segment: u32,
    pub text: Extent,
}

#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    pub place: Place,
    /// The enclosing namespaces, in [`Index::namespaces`].
    pub namespace: Extent,
    pub extern_c: bool,
}

/// A row of a table that is sorted by name.
#[derive(Clone, Copy, Debug)]
pub struct Named<T>(pub Extent, pub T);

#[derive(Clone, Copy, Default)]
pub struct Index {
    pub text: &'static [u8],
    pub names: &'static str,
    /// Sorted by name.
    pub headers: &'static [Header],
    pub steps: &'static [Step],
    pub segment_count: u32,
    /// Each `#define` from its name on. The text of an `#undef` is empty.
    pub macros: &'static [Named<Place>],
    pub chunks: &'static [Chunk],
    pub declarations: &'static [Named<u32>],
    /// Paths laid end to end. Each part says whether it is inline.
    pub namespaces: &'static [Named<bool>],
    /// The headers that count as empty, with the macros that the real ones may define.
    pub host_headers: &'static [Named<Extent>],
}

impl Index {
    pub(crate) fn name(&self, name: Extent) -> &'static str {
        &self.names[name.range()]
    }

    /// What the headers declare, sorted, with a repeat for each declaration.
    pub fn declared_names(self) -> impl Iterator<Item = &'static str> {
        self.declarations.iter().map(move |row| self.name(row.0))
    }

    /// Those of [`Index::declared_names`] that the header `name` itself declares in the global namespace.
    pub fn names_in(self, name: &str) -> impl Iterator<Item = &'static str> + use<> {
        let header = self.header(name);
        let is_there = move |chunk: Chunk| Some(chunk.place.header) == header && chunk.namespace.range().is_empty();
        let rows = self.declarations.iter().filter(move |row| is_there(self.chunks[row.1 as usize]));
        rows.map(move |row| self.name(row.0))
    }

    pub fn header_text(self, name: &str) -> Option<&'static [u8]> {
        Some(&self.text[self.headers[self.header(name)? as usize].text.range()])
    }

    pub(crate) fn header(&self, name: &str) -> Option<u32> {
        self.headers.binary_search_by(|header| self.name(header.name).cmp(name)).ok().map(|found| found as u32)
    }

    pub(crate) fn rows<T>(&self, table: &[Named<T>], name: &str) -> Range<usize> {
        let key = |row: &Named<T>| &self.names.as_bytes()[row.0.range()];
        let start = table.partition_point(|row| key(row) < name.as_bytes());
        start..start + table[start..].iter().take_while(|row| key(row) == name.as_bytes()).count()
    }

    /// The macros that the real header may define, if `name` or a folder above it is a known host header.
    pub(crate) fn host_header(&self, name: &str) -> Option<&'static str> {
        let folders = name.rmatch_indices('/').map(|(slash, _)| &name[..=slash]);
        let row = std::iter::once(name).chain(folders).find_map(|name| self.rows(self.host_headers, name).next())?;
        Some(self.name(self.host_headers[row].1))
    }
}
