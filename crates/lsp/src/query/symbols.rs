//! The outline of a file.

use std::ops::Range;
use std::path::Path;

use analysis::editor::{Heading, Kind, Task};

use crate::unit::Unit;
use crate::workspace::Workspace;

pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    pub detail: String,
    pub name_range: Range<usize>,
    /// Holds `name_range`.
    pub range: Range<usize>,
    pub members: Vec<Symbol>,
}

pub fn symbols(workspace: &Workspace, path: &Path) -> Vec<Symbol> {
    let unit = workspace.unit(path, Task::Index);
    let mut symbols = headings(&unit, path, &unit.study.index.outline);
    for item in unit.study.index.items.iter().filter(|item| item.kind == Kind::Macro) {
        if let Some(range) = item.definition.and_then(|span| unit.range_in(path, span)) {
            let (name, detail, members) = (item.name.clone(), String::new(), Vec::new());
            symbols.push(Symbol { name, kind: Kind::Macro, detail, name_range: range.clone(), range, members });
        }
    }
    symbols.sort_by_key(|symbol| symbol.name_range.start);
    symbols
}

fn headings(unit: &Unit, path: &Path, list: &[Heading]) -> Vec<Symbol> {
    let symbol = |heading: &Heading| {
        let name_range = unit.range_in(path, unit.study.origin.sources.written(heading.name))?;
        let extent = unit.range_in(path, heading.extent)?;
        let (item, range) =
            (unit.item(heading.item), extent.start.min(name_range.start)..extent.end.max(name_range.end));
        let members = headings(unit, path, &heading.members);
        Some(Symbol {
            name: item.name.clone(),
            kind: item.kind,
            detail: item.signature.clone(),
            name_range,
            range,
            members,
        })
    };
    list.iter().filter_map(symbol).collect()
}
