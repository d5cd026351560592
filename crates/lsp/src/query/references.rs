//! Where a name is declared, defined and used, in its own file and in the rest of the project.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use analysis::editor::{Item, Task};

use crate::unit::{Place, Unit};
use crate::workspace::{Workspace, files_with, is_header};

/// One thing, as one unit sees it.
pub struct View {
    pub main: PathBuf,
    pub unit: Unit,
    /// Empty if the unit reads a file that declares it, but not the declaration.
    pub items: Vec<usize>,
}

impl View {
    pub fn at(workspace: &Workspace, path: &Path, offset: usize) -> Option<View> {
        let unit = workspace.unit(path, Task::Index);
        let items = unit.occurrence_at(path, offset)?.items.clone();
        (!items.is_empty()).then(|| View { main: workspace.main_of(path), unit, items })
    }

    pub fn item(&self) -> &Item {
        self.unit.item(self.items[0])
    }

    fn all(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().map(|&item| self.unit.item(item))
    }

    pub fn declarations(&self) -> Vec<Place> {
        self.all().flat_map(|item| &item.declarations).filter_map(|&span| self.unit.place(span)).collect()
    }

    fn definitions(&self) -> Vec<Place> {
        self.all().filter_map(|item| self.unit.place(item.definition?)).collect()
    }

    pub fn mentions_in(&self, path: &Path) -> impl Iterator<Item = Range<usize>> {
        let own = self.unit.occurrences(path).filter(|found| found.items.iter().any(|item| self.items.contains(item)));
        own.map(|occurrence| occurrence.range.clone())
    }

    /// The same thing in the unit of `main`: declared in a file that both read, or linked to it by name.
    fn counterpart(&self, workspace: &Workspace, main: PathBuf) -> View {
        let (unit, own, declarations) =
            (workspace.study(&main, &workspace.files, Task::Index), self.item(), self.declarations());
        let is_same = |other: &Item| {
            let is_shared =
                other.declarations.iter().any(|&span| unit.place(span).is_some_and(|at| declarations.contains(&at)));
            // Two definitions belong to two programs.
            let is_defined_once = own.definition.is_none() || other.definition.is_none();
            is_shared || (own.link_name.is_some() && own.link_name == other.link_name && is_defined_once)
        };
        let named = unit.study.index.items.iter().enumerate().filter(|(_, other)| other.name == own.name);
        let items = named.filter(|(_, other)| is_same(other)).map(|(index, _)| index).collect();
        View { main, unit, items }
    }

    /// The other units that can name the thing. `None` if the project is too large to search.
    pub fn others(&self, workspace: &Workspace) -> Option<Vec<View>> {
        let declarations = self.declarations();
        let is_built_in = declarations.iter().all(|place| workspace.is_built_in(&place.path));
        let is_private = self.item().link_name.is_none() && declarations.iter().all(|place| place.path == self.main);
        if self.item().confines.is_some() || is_built_in || (is_private && !is_header(&self.main)) {
            return Some(Vec::new());
        }
        let (mut read, mut views) = (self.unit.paths().cloned().collect::<HashSet<_>>(), Vec::new());
        for path in files_with(workspace, &self.main, &self.item().name)? {
            if !read.contains(&path) {
                let view = self.counterpart(workspace, workspace.main_of(&path));
                read.extend(view.unit.paths().cloned());
                if !view.items.is_empty() || declarations.iter().any(|place| view.unit.reads(&place.path)) {
                    views.push(view);
                }
            }
        }
        Some(views)
    }
}

/// In order, and each once.
pub fn mentions<'v>(views: impl IntoIterator<Item = &'v View>) -> Vec<Place> {
    let mut places = BTreeMap::new();
    for view in views {
        for path in view.unit.paths() {
            let found = view.mentions_in(path).map(|range| Place { path: path.clone(), range });
            places.extend(found.map(|place| (place.key(), place)));
        }
    }
    places.into_values().collect()
}

/// For an `#include`, the start of the header.
pub fn definition(workspace: &Workspace, path: &Path, offset: usize) -> Vec<Place> {
    let Some(view) = View::at(workspace, path, offset) else {
        let header = workspace.unit(path, Task::Index).included_at(path, offset).cloned();
        return Vec::from_iter(header.map(|path| Place { path, range: 0..0 }));
    };
    let mut found = view.definitions();
    if found.is_empty() {
        found.extend(view.others(workspace).iter().flatten().flat_map(View::definitions));
    }
    if found.is_empty() { view.declarations() } else { found }
}

pub fn declaration(workspace: &Workspace, path: &Path, offset: usize) -> Vec<Place> {
    View::at(workspace, path, offset).into_iter().flat_map(|view| view.declarations().into_iter().take(1)).collect()
}

pub fn references(workspace: &Workspace, path: &Path, offset: usize, with_declarations: bool) -> Vec<Place> {
    let Some(view) = View::at(workspace, path, offset) else { return Vec::new() };
    let mut views = view.others(workspace).unwrap_or_default();
    views.push(view);
    let left_out: HashSet<_> = views.iter().filter(|_| !with_declarations).flat_map(View::declarations).collect();
    mentions(&views).into_iter().filter(|place| !left_out.contains(place)).collect()
}

/// The references within the file itself.
pub fn occurrences(workspace: &Workspace, path: &Path, offset: usize) -> Vec<Range<usize>> {
    View::at(workspace, path, offset).map(|view| view.mentions_in(path).collect()).unwrap_or_default()
}
