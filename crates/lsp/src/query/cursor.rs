//! Asks the checker what could stand at a place, by writing a marker there.

use std::ops::Range;
use std::path::Path;

use analysis::editor::{Item, Probe, Task};
use frontend::token::TokenKind::{self, *};
use hir::builtin::Builtin;

use super::builtins;
use crate::text::Text;
use crate::workspace::Workspace;

pub type Lexemes = Vec<(TokenKind, Range<usize>)>;

pub fn lexemes_before(text: &str, offset: usize) -> Lexemes {
    frontend::lexemes(text.as_bytes()).take_while(|(_, range)| range.start < offset).collect()
}

/// The indices of the `(` and `[` that the last statement leaves open, from the inside out.
pub fn open_brackets(lexemes: &Lexemes) -> Vec<usize> {
    let (mut open, mut depth) = (Vec::new(), 0_usize);
    for (index, (kind, _)) in lexemes.iter().enumerate().rev() {
        match kind {
            RightBrace if depth == 0 && lexemes.get(index + 1).is_none_or(|next| next.0 != Comma) => break,
            LeftBrace if depth == 0 => break,
            RightParen | RightBracket | RightBrace => depth += 1,
            LeftParen | LeftBracket if depth == 0 => open.push(index),
            LeftParen | LeftBracket | LeftBrace => depth -= 1,
            _ => {}
        }
    }
    open
}

/// What `accepts` lets through of all that could replace `word`. `is_call` puts constructors in place of classes.
pub fn candidates(
    workspace: &Workspace,
    path: &Path,
    word: Range<usize>,
    accepts: impl Fn(&str) -> bool + Clone + 'static,
    is_call: bool,
) -> Vec<Item> {
    let Some(text) = workspace.files.text(path) else { return Vec::new() };
    let before = lexemes_before(text.as_str(), word.start);
    let is_member = matches!(before.last(), Some((Dot | Arrow | ColonColon, _)));
    let main = workspace.main_of(path);
    let attempt = |edited: Text| {
        let mut files = workspace.files.clone();
        files.set(path.to_owned(), edited);
        let built_in_names = analysis::source::built_in_names().filter(|name| accepts(name)).collect();
        workspace.study(
            &main,
            &files,
            Task::Probe(Probe { built_in_names, accepts: Box::new(accepts.clone()), is_call }),
        )
    };
    let mut unit = attempt(text.replaced(word.clone(), Probe::MARKER));
    for (end, ending) in endings(text.as_str(), &before, word.end) {
        if unit.study.index.offers.is_none() {
            unit = attempt(text.replaced(word.start..end, &format!("{}{ending}", Probe::MARKER)));
        }
    }
    let mut items: Vec<_> = unit.study.index.offers.iter().flatten().map(|&item| unit.item(item).clone()).collect();
    if !is_member {
        let macros = unit.study.record.macros.iter().filter(|(name, _)| accepts(unit.study.origin.names.text(*name)));
        items.extend(macros.map(|&(_, name)| unit.macro_item(name)));
        let (options, _) = workspace.options(&main);
        let is_offered = |builtin: &Builtin| accepts(builtin.name()) && builtin.is_available(&options.targets[0]);
        items.extend(Builtin::all().filter(is_offered).map(builtins::item));
    }
    items
}

/// Ways to finish a half-typed statement after the marker, each with the offset up to which it replaces the line.
fn endings(text: &str, before: &Lexemes, offset: usize) -> [(usize, std::string::String); 3] {
    let end = text[offset..].find(['\n', '{', '}']).map_or(text.len(), |length| offset + length);
    let closer = |&index: &usize| if before[index].0 == LeftParen { ')' } else { ']' };
    let closers: std::string::String = open_brackets(before).iter().map(closer).collect();
    // The second is for the head of a `for`, and the third for where only a type can stand.
    [(end, format!("{closers};")), (end, format!(";{closers};")), (end, format!(" unnamed{closers};"))]
}
