//! Diagnostics with their places looked up, so that they outlive the sources and can be put in any format.

use std::ops::Range;

use analysis::Origin;
use base::{Diagnostic, Location, Severity, Sources, Span};

use crate::excerpt::excerpt;

/// Lines and columns count from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub line: u32,
    /// In bytes, as clang counts.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub built_in: bool,
    /// Offsets in the file.
    pub bytes: Range<u32>,
    pub start: Point,
    /// Just past the last byte.
    pub end: Point,
    /// The columns of `start` and `end` in UTF-16 code units.
    pub utf16_columns: [u32; 2],
}

impl Place {
    pub(crate) fn new(span: Span, sources: &Sources) -> Option<Place> {
        let start = sources.locate(span.start)?;
        let file = start.file;
        let last = span.end.clamp(span.start, file.start + file.text.len() as u32);
        let (end, bytes) = (sources.locate(last)?, span.start - file.start..last - file.start);
        let point = |Location { line, column, .. }| Point { line, column };
        let utf16_column = |offset: u32, Location { column, .. }| {
            let before = &file.text[(offset + 1 - column) as usize..offset as usize];
            // Generated lines are long, and may have thousands of warnings.
            if before.is_ascii() {
                return column;
            }
            String::from_utf8_lossy(before).trim_start_matches('\u{feff}').encode_utf16().count() as u32 + 1
        };
        let utf16_columns = [utf16_column(bytes.start, start), utf16_column(bytes.end, end)];
        let (start, end) = (point(start), point(end));
        Some(Place { file: file.name.clone(), built_in: file.built_in, bytes, start, end, utf16_columns })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub text: String,
    pub place: Option<Place>,
    /// The source line, with the place marked under it.
    pub excerpt: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Place, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Error,
    Warning,
    Remark,
    Note,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Error => "error",
            Kind::Warning => "warning",
            Kind::Remark => "remark",
            Kind::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    /// After the `-W` flags.
    pub kind: Kind,
    /// A warning that `-Werror` made an error.
    pub promoted: bool,
    pub name: Option<&'static str>,
    pub message: Message,
    pub notes: Vec<Message>,
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
}

/// The name of a template's instance can run to megabytes.
fn shortened(mut text: String) -> String {
    const KEPT: usize = 4000;
    if text.len() > 2 * KEPT {
        text.replace_range(text.floor_char_boundary(KEPT)..text.floor_char_boundary(text.len() - KEPT), " [...] ");
    }
    text
}

impl Record {
    /// `origin` is what the spans refer to, if there are any.
    pub fn new(diagnostic: &Diagnostic, severity: Severity, origin: Option<&Origin>) -> Record {
        let shown = origin.map_or_else(|| diagnostic.clone(), |origin| analysis::present(diagnostic, origin));
        let place = |span| Place::new(span, &origin?.sources);
        let message = |span, text| Message {
            text: shortened(text),
            place: place(span),
            excerpt: origin.map(|origin| excerpt(span, &origin.sources)).unwrap_or_default(),
        };
        let fix = |base::Fix { title, edits }| {
            let edits = edits.into_iter().map(|edit| Some((place(edit.span)?, edit.text))).collect::<Option<_>>()?;
            Some(Fix { title, edits })
        };
        Record {
            kind: match severity {
                Severity::Error => Kind::Error,
                Severity::Warning(_) => Kind::Warning,
                Severity::Remark => Kind::Remark,
            },
            promoted: severity != shown.severity,
            name: shown.name,
            message: message(shown.span, shown.message),
            notes: shown.notes.into_iter().map(|note| message(note.span, note.message)).collect(),
            help: shown.help,
            fixes: shown.fixes.into_iter().filter_map(fix).collect(),
        }
    }

    /// Something said about the run as a whole.
    pub fn note(text: String) -> Record {
        let remark = Diagnostic::new(Severity::Remark, Span::NONE, text);
        Record { kind: Kind::Note, ..Record::new(&remark, remark.severity, None) }
    }

    pub fn is_error(&self) -> bool {
        self.kind == Kind::Error
    }
}
