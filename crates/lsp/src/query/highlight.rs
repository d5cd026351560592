//! What each name in a file is, and which lines the preprocessor skips.

use std::ops::Range;
use std::path::Path;

use analysis::editor::{Kind, Task};

use crate::text::line_start;
use crate::unit::Unit;
use crate::workspace::Workspace;

pub struct Highlights {
    /// In order.
    pub names: Vec<Highlight>,
    pub inactive: Vec<Range<usize>>,
}

pub struct Highlight {
    pub range: Range<usize>,
    pub kind: Kind,
    pub is_declaration: bool,
    pub is_constant: bool,
    pub is_built_in: bool,
}

pub fn highlight(workspace: &Workspace, path: &Path) -> Highlights {
    let unit = workspace.unit(path, Task::Index);
    let names = unit.occurrences(path).filter_map(|occurrence| {
        let (item, range) = (unit.item(*occurrence.items.first()?), occurrence.range.clone());
        let is_declaration = item.declarations.iter().any(|&span| unit.range_in(path, span).as_ref() == Some(&range));
        let is_built_in = item.declarations.iter().any(|&span| unit.study.origin.sources.is_built_in(span));
        Some(Highlight { range, kind: item.kind, is_declaration, is_constant: item.is_constant, is_built_in })
    });
    Highlights { names: names.collect(), inactive: inactive_lines(workspace, &unit, path) }
}

/// Whole lines, between the directives and in order.
pub fn inactive_lines(workspace: &Workspace, unit: &Unit, path: &Path) -> Vec<Range<usize>> {
    let Some(text) = workspace.files.text(path) else { return Vec::new() };
    let text = text.as_str();
    let lines = |skipped: Range<usize>| {
        let start = skipped.start + text.get(skipped.clone())?.find('\n')? + 1;
        let end = text[..line_start(text, skipped.end)].trim_end().len();
        (start < end).then_some(start..end)
    };
    let mut all: Vec<_> =
        unit.study.record.inactive.iter().filter_map(|&span| lines(unit.range_in(path, span)?)).collect();
    // A header that is included twice may be skipped twice.
    all.sort_by_key(|range| range.start);
    all.dedup_by(|later, earlier| later.start < earlier.end);
    all
}
