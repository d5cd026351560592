//! Finds the user's line for what LLVM and the linker report, which know only symbols.

use analysis::{Analysis, Excess, Memory, Origin, explain_excess};
use base::{Diagnostic, Severity, Span};
use llvm::{Level, Message};

/// LLVM's way of saying that it has no line.
const NO_PLACE: &str = "<unknown>:0:0: ";

/// The place is the one that the message gives, or else that of the last symbol it names. `units` are the source files
/// in the module; `only_unit` says that nothing else went into it, without which an offset could be any file's.
pub fn locate<'a>(message: &Message, units: &'a [Analysis], only_unit: bool) -> (Diagnostic, Option<&'a Origin>) {
    if let Some((diagnostic, origin)) = over_limit(&message.text, units) {
        return (diagnostic, Some(origin));
    }
    let text = message.text.strip_prefix(NO_PLACE).unwrap_or(&message.text);
    let by_cookie = message.source_cookie.filter(|_| only_unit).and_then(|cookie| {
        let (origin, start) = (&units.first()?.origin, u32::try_from(cookie).ok()?);
        origin.sources.file_at(start).map(|_| (origin, point(start), text))
    });
    let given = by_cookie.or_else(|| units.iter().find_map(|unit| leading_place(text, &unit.origin)));
    let text = given.map_or(text, |(.., rest)| rest);

    let (mut readable, mut named) = (String::new(), None);
    for piece in text.split_inclusive(|c| !is_symbol_character(c)) {
        let word = piece.trim_end_matches(|c| !is_symbol_character(c));
        // An ordinary word of the message could be the name of an `extern "C"` function.
        let is_symbol =
            word.starts_with("_Z") || ["'", "function ", "function: "].iter().any(|&s| readable.ends_with(s));
        match units.iter().filter(|_| is_symbol).find_map(|unit| Some((&unit.origin, declaration(unit, word)?))) {
            Some((origin, (name, span))) => {
                named = named.filter(|_| origin.sources.is_built_in(span)).or(Some((origin, span)));
                readable += name;
            }
            None => readable += word,
        }
        readable += &piece[word.len()..];
    }

    let severity = match message.level {
        Level::Error => Severity::Error,
        Level::Warning if text.contains("requested transformation") => Severity::Warning("pass-failed"),
        Level::Warning => Severity::Warning("backend-plugin"),
        Level::Remark => Severity::Remark,
    };
    let (origin, span) = given.map(|(origin, span, _)| (origin, span)).or(named).unzip();
    (Diagnostic::new(severity, span.unwrap_or(Span::NONE), readable), origin)
}

/// Explains a message such as `local memory (70000) exceeds limit (65536) in function 'k'`.
fn over_limit<'a>(text: &str, units: &'a [Analysis]) -> Option<(Diagnostic, &'a Origin)> {
    let (before, after) = text.split_once(") exceeds limit (")?;
    let (resource, needed) = before.rsplit_once(" (")?;
    let (limit, symbol) = after.strip_suffix('\'')?.split_once(") in function '")?;
    let resources = [("local memory", Memory::Shared), ("stack frame size", Memory::Stack)];
    let (_, memory) = resources.into_iter().find(|(name, _)| resource.ends_with(name))?;
    let excess = Excess { memory, needed: needed.parse().ok()?, limit: limit.parse().ok()? };
    units.iter().find_map(|unit| {
        let program = unit.program.as_ref()?;
        let function = program.emitted_functions.iter().find(|&&id| program.functions[id].symbol == symbol)?;
        Some((explain_excess(program, &unit.origin.names, *function, &excess), &unit.origin))
    })
}

fn is_symbol_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '.')
}

fn point(start: u32) -> Span {
    Span { start, end: start + 1, expansion: None }
}

/// Reads the `file:line:column: ` that LLVM puts first when the IR has line tables.
fn leading_place<'a, 't>(text: &'t str, origin: &'a Origin) -> Option<(&'a Origin, Span, &'t str)> {
    let (place, rest) = text.split_once(": ")?;
    let (place, column) = place.rsplit_once(':')?;
    let (name, line) = place.rsplit_once(':')?;
    let (line, column) = (line.parse::<usize>().ok()?, column.parse::<u32>().ok()?);
    let file = origin.sources.files().find(|file| file.name == name)?;
    let offset = file.line_starts().get(line.checked_sub(1)?)? + column.saturating_sub(1);
    Some((origin, point(file.start + offset.min(file.text.len() as u32)), rest))
}

/// The name and place of what `symbol` stands for.
fn declaration<'a>(unit: &'a Analysis, symbol: &str) -> Option<(&'a str, Span)> {
    let program = unit.program.as_ref().filter(|_| !symbol.is_empty())?;
    let functions = program.emitted_functions.iter().map(|&id| &program.functions[id]);
    let globals = program.emitted_globals.iter().map(|&id| &program.globals[id]);
    let mut all = functions.map(|f| (&f.symbol, &f.name, f.span)).chain(globals.map(|g| (&g.symbol, &g.name, g.span)));
    all.find(|&(known, ..)| known == symbol).map(|(_, name, span)| (name.as_str(), span))
}
