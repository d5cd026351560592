//! Renaming, which is complete or refused.
//!
//! Every identifier with the old spelling must be known to mean the renamed thing or something else. The result is then
//! analysed again, to see that the new name neither captures another's uses nor loses its own.

use std::ops::Range;
use std::path::Path;

use analysis::editor::{Kind, Task};
use base::Diagnostic;
use frontend::token::TokenKind;

use super::references::{View, mentions};
use crate::unit::{Place, Unit};
use crate::workspace::{Snapshot, Workspace};

/// The range of the name, or why it cannot be renamed.
pub fn prepare_rename(workspace: &Workspace, path: &Path, offset: usize) -> Result<Range<usize>, String> {
    let view = subject(workspace, path, offset)?;
    Ok(view.unit.occurrence_at(path, offset).map(|occurrence| occurrence.range.clone()).unwrap_or_default())
}

/// The places to write `new` in, or why not.
pub fn rename(workspace: &Workspace, path: &Path, offset: usize, new: &str) -> Result<Vec<Place>, String> {
    let is_identifier = frontend::lexemes(new.as_bytes()).eq([(TokenKind::Identifier, 0..new.len())]);
    if !is_identifier || frontend::keywords().any(|keyword| keyword == new) {
        return Err(format!("`{new}` cannot be a name"));
    }
    let view = subject(workspace, path, offset)?;
    let others = view.others(workspace).ok_or("the project has too many files to search; open a smaller folder")?;
    let views = || std::iter::once(&view).chain(&others);
    let old = &view.item().name;
    views()
        .try_for_each(|each| account(workspace, &view, each).map_err(|why| format!("cannot rename `{old}`: {why}")))?;
    let places = mentions(views());
    let mut files = workspace.files.clone();
    for in_one_file in places.chunk_by(|a, b| a.path == b.path) {
        let path = &in_one_file[0].path;
        let text = files.text(path).ok_or_else(|| format!("cannot read '{}'", path.display()))?;
        files.set(path.clone(), text.all_replaced(in_one_file.iter().map(|place| place.range.clone()), new));
    }
    match views().all(|view| keeps_meaning(workspace, view, &files)) {
        true => Ok(places),
        false => Err(format!("cannot rename `{old}`: `{new}` would clash with another name")),
    }
}

fn subject(workspace: &Workspace, path: &Path, offset: usize) -> Result<View, String> {
    let view = View::at(workspace, path, offset).ok_or("there is no known name here")?;
    let item = view.item();
    let is_own = |&span| view.unit.place(span).is_some_and(|place| !workspace.is_built_in(&place.path));
    let fault = match item.kind {
        _ if view.items.len() > 1 => "it stands for several things here",
        Kind::Namespace => "namespaces are not renamed",
        _ if !item.declarations.iter().all(is_own) => "it is built in, or defined by a flag",
        _ if item.is_called_implicitly => "it is virtual, or the language calls it by this name",
        _ => return Ok(view),
    };
    Err(format!("cannot rename `{}`: {fault}", item.name))
}

/// Finds a spelling of the subject's name in `view` whose meaning is not certain.
fn account(workspace: &Workspace, subject: &View, view: &View) -> Result<(), String> {
    let (item, unit) = (subject.item(), &view.unit);
    let describe = |path: &Path, offset: usize| {
        let line = workspace.files.text(path).map_or(0, |text| text.position(offset).line) + 1;
        format!("{}:{line}", path.file_name().unwrap_or_default().display())
    };
    if let Some(place) = view.items.iter().find_map(|item| unit.place(*unit.pasted.get(item)?)) {
        return Err(format!("a macro makes the name with `##` at {}", describe(&place.path, place.range.start)));
    }
    let confines = item.confines.and_then(|span| subject.unit.place(span));
    let is_member = matches!(item.kind, Kind::Field | Kind::Method)
        || item.link_name.as_ref().is_some_and(|name| name.contains("::"));
    for path in unit.paths().filter(|path| !workspace.is_built_in(path)) {
        let Some(text) = workspace.files.text(path) else { continue };
        let (text, mut previous) = (text.as_str(), TokenKind::Semicolon);
        for (kind, range) in frontend::lexemes(text.as_bytes()) {
            let follows_object = matches!(std::mem::replace(&mut previous, kind), TokenKind::Dot | TokenKind::Arrow);
            if kind != TokenKind::Identifier || text[range.clone()] != item.name {
                continue;
            }
            let is_out_of_reach =
                confines.as_ref().is_some_and(|within| within.path != *path || !within.range.contains(&range.start))
                    || (follows_object && !is_member && item.kind != Kind::Macro)
                    || crate::text::is_include_line(text, range.start);
            let occurrence = unit.occurrence_at(path, range.start).filter(|occurrence| occurrence.range == range);
            let items = occurrence.map(|occurrence| &occurrence.items[..]).unwrap_or_default();
            let own = items.iter().filter(|item| view.items.contains(item)).count();
            let fault = match occurrence {
                Some(occurrence) if own > 0 && (own < items.len() || occurrence.is_unsure) => {
                    "also means something else"
                }
                _ if own > 0 || is_out_of_reach => continue,
                Some(occurrence) if !occurrence.is_unsure => continue,
                Some(_) => "could not be resolved",
                None => "is in code that the preprocessor leaves out",
            };
            return Err(format!("the `{}` at {} {fault}", item.name, describe(path, range.start)));
        }
    }
    Ok(())
}

/// Whether the names of the unit fall into the same groups after the edits as before.
fn keeps_meaning(workspace: &Workspace, view: &View, files: &Snapshot) -> bool {
    let after = workspace.study(&view.main, files, Task::Index);
    let errors = |unit: &Unit| unit.study.diagnostics.iter().filter(|found| Diagnostic::is_error(found)).count();
    let mut paths: Vec<_> = view.unit.paths().filter(|path| !workspace.is_built_in(path)).collect();
    paths.sort();
    // For each occurrence, the number of the first that means the same. The edits change no token's rank.
    let groups = |unit: &Unit| {
        let mut first = std::collections::HashMap::new();
        let occurrences = paths.iter().flat_map(|path| unit.occurrences(path)).enumerate();
        occurrences.map(|(rank, occurrence)| *first.entry(occurrence.items.clone()).or_insert(rank)).collect::<Vec<_>>()
    };
    errors(&after) <= errors(&view.unit) && groups(&after) == groups(&view.unit)
}
