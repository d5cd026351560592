//! A source line with a span marked under it.

use std::ops::Range;

use base::{Location, Sources, Span};
use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, Chars, Config};

/// Bytes of a line shown on each side of the fault; generated files have lines of megabytes.
const CONTEXT: usize = 160;

/// Empty for a span that is in no file.
pub fn excerpt(span: Span, sources: &Sources) -> String {
    let Some(location) = sources.locate(span.start) else { return String::new() };
    let (line, marked) = Line::around(location, span);
    let label = Diagnostic::error().with_label(Label::primary((), marked));
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let drawn = term::emit_into_string(&config, &line, &label).unwrap_or_default();
    // Its first two lines are its own heading.
    drawn.split_inclusive('\n').skip(2).filter(|line| line.trim() != "|" && *line != "\n").collect()
}

/// Part of one line, made printable.
struct Line {
    number: usize,
    text: String,
}

impl Line {
    /// Also gives the place of `span` in it.
    fn around(location: Location, span: Span) -> (Line, Range<usize>) {
        let (bytes, start) = (&location.file.text, (span.start - location.file.start) as usize);
        let (before, rest) = bytes.split_at(start.min(bytes.len()));
        let (cut, before) = before.split_at(before.len().saturating_sub(CONTEXT.min(location.column as usize - 1)));
        let length = rest.iter().take(CONTEXT).take_while(|byte| !b"\r\n".contains(byte)).count();
        let (marked, after) = rest[..length].split_at(length.min(span.end.saturating_sub(span.start) as usize));

        let mut text = if cut.last().is_some_and(|&byte| byte != b'\n') { "..." } else { "" }.to_owned();
        let mut append = |bytes| {
            let printable = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
            text.extend(String::from_utf8_lossy(bytes).chars().filter(|&c| c != '\u{feff}').map(printable));
            text.len()
        };
        let range = append(before)..append(marked);
        append(after);
        if length == CONTEXT {
            text += "...";
        }
        (Line { number: location.line as usize, text }, range)
    }
}

impl<'a> Files<'a> for Line {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&self, (): ()) -> Result<&str, files::Error> {
        Ok("")
    }

    fn source(&self, (): ()) -> Result<&str, files::Error> {
        Ok(&self.text)
    }

    fn line_index(&self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.number)
    }

    fn line_range(&self, (): (), index: usize) -> Result<Range<usize>, files::Error> {
        if index == 0 { Ok(0..self.text.len()) } else { Err(files::Error::LineTooLarge { given: index, max: 0 }) }
    }
}
