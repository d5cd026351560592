//! Diagnostics as text: clang's `file:line:column: error: message` line, which tools match, then the source line.

use std::iter;
use std::ops::Range;

use analysis::Origin;
use base::{Diagnostic, Location, Severity, Sources, Span};
use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, Chars, Config};

/// Bytes of a line shown on each side of the fault; generated files have lines of megabytes.
const CONTEXT: usize = 160;

/// Of the macro expansions that lead to one place.
const MACRO_NOTES: usize = 6;

/// `severity` is that of the diagnostic after the `-W` flags.
pub fn render(diagnostic: &Diagnostic, severity: Severity, origin: Option<&Origin>) -> String {
    let (kind, promoted) = match severity {
        Severity::Error => ("error", "-Werror,"),
        Severity::Warning(_) => ("warning", ""),
        Severity::Remark => ("remark", ""),
    };
    let message = match diagnostic.severity {
        Severity::Warning(name) => format!("{} [{promoted}-W{name}]", diagnostic.message),
        _ => diagnostic.message.clone(),
    };
    let mut places = vec![(diagnostic.span, message.as_str())];
    places.extend(diagnostic.notes.iter().map(|note| (note.span, note.message.as_str())));

    let mut text = String::new();
    // The user cannot open a built-in header, so lead with their own line.
    if let Some(Origin { sources, .. }) = origin
        && sources.is_built_in(diagnostic.span)
        && let Some(&(own, _)) = places.iter().find(|&&(span, _)| span != Span::NONE && !sources.is_built_in(span))
    {
        text += &place(kind, &message, own, origin);
        places[0].1 = "in this built-in header";
    }
    for (span, message) in places {
        text += &place(if text.is_empty() { kind } else { "note" }, message, span, origin);
    }
    if let Some(help) = &diagnostic.help {
        text += &format!("  = help: {help}\n");
    }
    text
}

/// A message at the place that the user wrote, and notes for the macros that lead from there to `span`.
fn place(kind: &str, message: &str, span: Span, origin: Option<&Origin>) -> String {
    let Some(Origin { names, sources }) = origin else { return heading(kind, message, None) };
    let call = |span: &Span| span.expansion.map(|id| sources.expansion(id).call);
    let written = sources.written(span);
    let file = |span: Span| sources.file_at(span.start).map(|file| file.start);
    // A macro's body precedes its use, so text after the start of the call is one of its arguments.
    let is_written = |span: &Span| span.start >= written.start && file(*span) == file(written);
    let chain = || iter::successors(Some(span), call);
    let mut text = excerpt(kind, message, chain().find(is_written).unwrap_or(written), sources);
    let bodies: Vec<_> = chain().take_while(|span| !is_written(span)).collect();
    for (body, id) in bodies.iter().rev().take(MACRO_NOTES).filter_map(|body| Some((*body, body.expansion?))) {
        if sources.file_at(body.start).is_some_and(|file| !file.built_in) {
            let message = format!("expanded from macro '{}'", names.text(sources.expansion(id).name));
            text += &excerpt("note", &message, body, sources);
        }
    }
    text
}

fn heading(kind: &str, message: &str, location: Option<Location>) -> String {
    match location {
        Some(Location { file, line, column }) => format!("{}:{line}:{column}: {kind}: {message}\n", file.name),
        None => format!("rhipcc: {kind}: {message}\n"),
    }
}

fn excerpt(kind: &str, message: &str, span: Span, sources: &Sources) -> String {
    let location = sources.locate(span.start);
    let mut text = heading(kind, message, location);
    if let Some(location) = location {
        let (line, marked) = Line::around(location, span);
        let label = diagnostic::Diagnostic::error().with_label(Label::primary((), marked));
        let config = Config { chars: Chars::ascii(), ..Config::default() };
        let drawn = term::emit_into_string(&config, &line, &label).unwrap_or_default();
        // Its first two lines are its own heading.
        text.extend(drawn.split_inclusive('\n').skip(2).filter(|line| line.trim() != "|" && *line != "\n"));
    }
    text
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

#[cfg(test)]
mod tests {
    use base::Expansion;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Adds a file, and gives the span of `marked` in it.
    fn file(origin: &Origin, name: &str, text: &'static str, marked: &str, built_in: bool) -> Span {
        let file = origin.sources.add(name.into(), text.as_bytes().into(), built_in).unwrap();
        let start = file.start + text.find(marked).unwrap() as u32;
        Span { start, end: start + marked.len() as u32, expansion: None }
    }

    #[test]
    fn a_fault_in_a_macro_is_shown_at_its_use() {
        let origin = Origin::default();
        let body = file(&origin, "a.h", "#define M oops\n", "oops", false);
        let call = file(&origin, "a.hip", "\nint é = M;\r\n", "M", false);
        let expansion = Some(origin.sources.add_expansion(Expansion { name: origin.names.intern("M"), call }));
        let diagnostic = Diagnostic::warning("odd", Span { expansion, ..body }, "odd name").help("rename it");
        let expected = "\
a.hip:2:10: error: odd name [-Werror,-Wodd]
2 | int é = M;
  |         ^
a.h:1:11: note: expanded from macro 'M'
1 | #define M oops
  |           ^^^^
  = help: rename it
";
        assert_eq!(render(&diagnostic, Severity::Error, Some(&origin)), expected);
    }

    #[test]
    fn the_users_line_comes_before_a_built_in_header() {
        let origin = Origin::default();
        let inside = file(&origin, "hip.h", "static_assert(N);", "N", true);
        let diagnostic =
            Diagnostic::error(inside, "failed").note(file(&origin, "a.hip", "f<0>();", "f", false), "from here");
        let text = render(&diagnostic, Severity::Error, Some(&origin));
        assert!(text.starts_with("a.hip:1:1: error: failed\n") && text.contains("hip.h:1:15: note: "), "{text}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_span_of_any_bytes_is_marked(bytes in prop::collection::vec(any::<u8>(), 0..600), start: u32, length in 0..700u32) {
            let (origin, start) = (Origin::default(), 1 + start % (bytes.len() as u32 + 1));
            origin.sources.add("a.hip".into(), bytes.into(), false);
            let diagnostic = Diagnostic::error(Span { start, end: start + length, expansion: None }, "wrong");
            let text = render(&diagnostic, Severity::Error, Some(&origin));
            prop_assert!(text.starts_with("a.hip:") && text.ends_with("^\n") && text.lines().count() == 3, "{text}");
        }
    }
}
