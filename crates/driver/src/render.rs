//! Diagnostics as text: clang's `file:line:column: error: message` line, which tools match, then the source line.

mod json;
mod sarif;

use analysis::options::DiagnosticFormat;

use crate::record::{Kind, Message, Place, Record};
pub use json::place as json_place;

pub fn render(records: &[Record], format: DiagnosticFormat) -> String {
    match format {
        DiagnosticFormat::Text => records.iter().map(|record| text(record, true)).collect(),
        DiagnosticFormat::Short => records.iter().map(|record| text(record, false)).collect(),
        DiagnosticFormat::Json => records.iter().map(|record| format!("{}\n", json::diagnostic(record))).collect(),
        DiagnosticFormat::Sarif => format!("{}\n", sarif::log(records)),
    }
}

/// Without `excerpts`, the message and each note take one line.
fn text(record: &Record, excerpts: bool) -> String {
    let line = |kind: &str, Message { text, place, excerpt }: &Message, tag: &str| {
        let excerpt = if excerpts { excerpt.as_str() } else { "" };
        match place {
            Some(Place { file, start, .. }) => {
                format!("{file}:{}:{}: {kind}: {text}{tag}\n{excerpt}", start.line, start.column)
            }
            None => format!("rhipcc: {kind}: {text}{tag}\n"),
        }
    };
    let tag = match (record.name, record.kind) {
        (None, _) => String::new(),
        (Some(name), _) if record.promoted => format!(" [-Werror,-W{name}]"),
        (Some(name), Kind::Warning) => format!(" [-W{name}]"),
        (Some(name), _) => format!(" [{name}]"),
    };
    let mut text = line(record.kind.word(), &record.message, &tag);
    text.extend(record.notes.iter().map(|note| line("note", note, "")));
    if excerpts {
        text.extend(record.help.iter().map(|help| format!("  = help: {help}\n")));
        text.extend(record.fixes.iter().map(|fix| format!("  = fix: {}\n", fix.title)));
    }
    text
}

#[cfg(test)]
mod tests {
    use analysis::Origin;
    use base::{Diagnostic, Expansion, Severity, Span};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn render(diagnostic: &Diagnostic, severity: Severity, origin: Option<&Origin>) -> String {
        super::render(&[Record::new(diagnostic, severity, origin)], DiagnosticFormat::Text)
    }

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
