//! `-verify`: compares the diagnostics of a compile with the `expected-error {{text}}` comments of its source.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Captures, Regex};

/// A file that the compile read.
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
    /// The bytes that `#if` left out, in order.
    pub skipped: Vec<Range<usize>>,
}

struct Seen<'a> {
    kind: &'a str,
    place: Option<(&'a str, usize)>,
    message: &'a str,
    heading: &'a str,
}

struct Expectation {
    /// `file:line` of the comment.
    written_at: String,
    kind: String,
    /// `None` is any.
    file: Option<String>,
    line: Line,
    count: (usize, usize),
    text: String,
    pattern: Regex,
}

enum Line {
    Any,
    Number(usize),
    /// The line that has the comment `#name`.
    Marker(String),
}

#[derive(Default)]
struct Comments {
    expectations: Vec<Expectation>,
    markers: HashMap<String, (String, usize)>,
    expects_nothing: bool,
    faults: Vec<String>,
}

/// Says how `log` differs from what the comments with `prefixes` expect; empty if it does not. Unexpected diagnostics
/// of the `ignored` kinds are let through. Unless `may_be_empty`, a source that expects nothing has to say so.
pub fn compare(sources: &[Source], log: &str, prefixes: &[String], ignored: &[String], may_be_empty: bool) -> String {
    let prefixes_pattern = prefixes.iter().map(|prefix| regex_lite::escape(prefix)).collect::<Vec<_>>().join("|");
    let start = format!(r"(?:^|[^\w-])(?:{prefixes_pattern})-(error|warning|note|remark|no-diagnostics)(-re)?\b");
    let start = Regex::new(&start).expect("the prefixes are escaped");
    let mut comments = Comments::default();
    sources.iter().for_each(|source| comments.read(source, &start));
    let Comments { expectations, markers, expects_nothing, mut faults } = comments;
    if expectations.is_empty() != expects_nothing && faults.is_empty() && (expects_nothing || !may_be_empty) {
        let nothing = format!("'{}-no-diagnostics'", prefixes[0]);
        faults.push(match expects_nothing {
            true => format!("rhipcc: error: {nothing} contradicts the other expectations"),
            false => format!("rhipcc: error: -verify found no expectations; write {nothing} if there are none"),
        });
    }

    let mut seen: Vec<_> = log.lines().filter_map(read_heading).collect();
    for Expectation { written_at, kind, file, line, count: (least, most), text, pattern } in &expectations {
        let (file, line) = match line {
            Line::Any => (file.as_deref(), None),
            Line::Number(line) => (file.as_deref(), Some(*line)),
            Line::Marker(name) => {
                let Some((file, line)) = markers.get(name) else {
                    faults.push(format!("{written_at}: error: no comment holds the marker '#{name}'"));
                    continue;
                };
                (Some(file.as_str()), Some(*line))
            }
        };
        let is_here = |(name, number): (&str, usize)| {
            let is_file =
                |file: &str| name.strip_suffix(file).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
            file.is_none_or(is_file) && line.is_none_or(|line| line == number)
        };
        let matches = |seen: &mut Seen| {
            seen.kind == kind && seen.place.map_or(line.is_none(), is_here) && pattern.is_match(seen.message)
        };
        let found = seen.extract_if(.., matches).take(*most).count();
        if found < *least {
            let times = if found == 0 { "not seen".to_owned() } else { format!("seen {found} of {least} times") };
            faults.push(format!("{written_at}: error: {kind} expected but {times}: {text}"));
        }
    }
    for Seen { kind, heading, .. } in seen.iter().filter(|seen| !ignored.iter().any(|kind| kind == seen.kind)) {
        faults.push(heading.replacen(&format!(": {kind}: "), &format!(": error: {kind} seen but not expected: "), 1));
    }
    faults.iter().map(|fault| format!("{fault}\n")).collect()
}

/// Notes that only trace a place through macros or into a built-in header are part of the diagnostic before them.
fn read_heading(heading: &str) -> Option<Seen<'_>> {
    let pattern =
        regex!(r"^(?:rhipcc|(\S.*?):(\d+):\d+): (error|warning|note|remark): (.*?)(?: \[(?:-W\S+|[a-z-]+)\])?$");
    let found = pattern.captures(heading).filter(|_| !regex!(r"^\d+ \|").is_match(heading))?;
    let part = |index| found.get(index).map(|part| part.as_str());
    let (kind, message) = (part(3)?, part(4)?);
    let is_trace = message.starts_with("expanded from macro '") || message == "in this built-in header";
    let place = part(1).zip(part(2).and_then(|line| line.parse().ok()));
    (kind != "note" || !is_trace).then_some(Seen { kind, place, message, heading })
}

/// The pattern for `text`, in which only the parts in double braces are regular expressions.
pub(crate) fn embedded_regex(text: &str) -> String {
    let (mut pattern, mut copied) = (String::new(), 0);
    for part in regex!(r"\{\{(.*?\}*)\}\}").captures_iter(text) {
        let whole = part.get(0).expect("a match has a whole");
        pattern += &format!("{}(?:{})", regex_lite::escape(&text[copied..whole.start()]), &part[1]);
        copied = whole.end();
    }
    pattern + &regex_lite::escape(&text[copied..])
}

impl Comments {
    fn read(&mut self, source: &Source, start: &Regex) {
        // Offsets must stay those of the bytes, so each byte that is not UTF-8 becomes one character.
        let chunks =
            source.text.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()));
        let text: String = chunks.collect();
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let lines: Vec<_> = text.lines().collect();
        let line_at = |offset| line_ends.partition_point(|&end| end < offset) + 1;
        let lexeme = regex!(r#"(?s)//(?:\\\r?\n|[^\n])*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'"#);
        for comment in lexeme.find_iter(&text).filter(|lexeme| lexeme.as_str().starts_with('/')) {
            let next_skipped = source.skipped.get(source.skipped.partition_point(|range| range.end <= comment.start()));
            if next_skipped.is_some_and(|range| range.contains(&comment.start())) {
                continue;
            }
            // As in clang, a comment that backslashes continue counts as one line.
            let joined = regex!(r"\\\r?\n").replace_all(comment.as_str(), "");
            let line_of = |offset| line_at(comment.start()) + joined[..offset].matches('\n').count();
            for marker in regex!(r"(?:^//|^/\*|\s)#([\w-]+)").captures_iter(&joined) {
                let name = marker.get(1).expect("the group always matches");
                self.markers.entry(name.as_str().to_owned()).or_insert((source.name.to_owned(), line_of(name.start())));
            }
            for found in start.captures_iter(&joined) {
                let end = found.get(0).expect("a match has a whole").end();
                if &found[1] == "no-diagnostics" {
                    self.expects_nothing = true;
                    continue;
                }
                match expectation(&found, &joined[end..], source.name, &lines, line_of(end)) {
                    Ok(expectation) => self.expectations.push(expectation),
                    Err(why) => self.faults.push(format!("{}:{}: error: {why}", source.name, line_of(end))),
                }
            }
        }
    }
}

/// `rest` follows the directive's name: `@place`, a count and the text, of which only the text is needed.
fn expectation(name: &Captures, rest: &str, file: &str, lines: &[&str], line: usize) -> Result<Expectation, String> {
    let shape = regex!(r"^\s*(?:@(?:([^\s:{]+):)?([-+]?\d+|\*|above|below|#[\w-]+))?\s*(\d+)?(\+|-\d+)?\s*(\{\{+)");
    let found = shape.captures(rest).ok_or("expected '{{text}}' after the directive, its place and its count")?;
    let part = |index| found.get(index).map(|part| part.as_str());
    let number = |text: &str| text.parse::<usize>().map_err(|_| format!("'{text}' is too large"));

    let is_regex = name.get(2).is_some();
    let braces = if is_regex { 2 } else { found[5].len() };
    let body = &rest[found[0].len() - found[5].len() + braces..];
    let text = &body[..closing(body, braces).ok_or("the expected text has no closing braces")?];
    let pattern = if is_regex { embedded_regex(text) } else { regex_lite::escape(text) };
    let pattern = Regex::new(&pattern).map_err(|error| format!("bad regular expression: {error}"))?;

    // MLIR's `@above` and `@below` pass over comments.
    let nearest_code = |numbers: &mut dyn Iterator<Item = usize>| {
        Iterator::find(&mut &mut *numbers, |number| !lines[number - 1].trim_start().starts_with("//"))
            .ok_or("there is no such line")
    };
    let target = match part(2).map(|place| place.split_at(1)) {
        None => Line::Number(line),
        Some(("a", _)) => Line::Number(nearest_code(&mut (1..line).rev())?),
        Some(("b", _)) => Line::Number(nearest_code(&mut (line + 1..=lines.len()))?),
        Some(("*", _)) => Line::Any,
        Some(("#", name)) => Line::Marker(name.to_owned()),
        Some(("+", offset)) => Line::Number(line.saturating_add(number(offset)?)),
        Some(("-", offset)) => Line::Number(line.checked_sub(number(offset)?).ok_or("there is no such line")?),
        Some(_) => Line::Number(number(&found[2])?),
    };
    let in_file = part(1).or((!matches!(target, Line::Any)).then_some(file)).filter(|&file| file != "*");
    let least = part(3).map_or(Ok(1), number)?;
    let most = match part(4) {
        None => least,
        Some("+") => usize::MAX,
        Some(range) => number(&range[1..])?,
    };
    Ok(Expectation {
        written_at: format!("{file}:{line}"),
        kind: name[1].to_owned(),
        file: in_file.map(str::to_owned),
        line: target,
        count: (least, most),
        text: text.to_owned(),
        pattern,
    })
}

/// Where the run of `braces` closing braces is that ends `text`. Such runs nest.
fn closing(text: &str, braces: usize) -> Option<usize> {
    let (open, close) = ("{".repeat(braces), "}".repeat(braces));
    let (mut depth, mut at) = (0, 0);
    loop {
        let rest = text.as_bytes().get(at..)?;
        at += match (rest.starts_with(open.as_bytes()), rest.starts_with(close.as_bytes())) {
            (_, true) if depth == 0 => return Some(at),
            (false, false) => 1,
            (opens, _) => {
                depth += if opens { 1 } else { -1 };
                braces
            }
        };
    }
}
