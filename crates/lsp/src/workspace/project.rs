//! Searches the files around one: for those that spell a name, and for one that includes it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use analysis::editor::Task;
use walkdir::{DirEntry, WalkDir};

use super::{Workspace, canonical};
use crate::text::find_word;

const SOURCES: [&str; 6] = ["hip", "cu", "cpp", "cc", "cxx", "c"];
const HEADERS: [&str; 8] = ["cuh", "h", "hpp", "hh", "hxx", "inl", "inc", "ipp"];

/// Of files and folders, in one search.
const MAX_ENTRIES: usize = 200_000;
/// A header's includer is sought while the user waits for its diagnostics, so that search is shorter.
const MAX_ENTRIES_FOR_INCLUDER: usize = 2_000;
const MAX_INCLUDERS_TRIED: usize = 8;

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&extension| found == extension))
}

pub fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

fn root_of<'w>(workspace: &'w Workspace, path: &'w Path) -> &'w Path {
    let root = workspace.roots.iter().find(|root| path.starts_with(root));
    root.map(PathBuf::as_path).or(path.parent()).unwrap_or(path)
}

/// The source files and headers among the first `limit` entries under `folder`, and whether those are all.
fn walk(folder: &Path, limit: usize) -> (Vec<PathBuf>, bool) {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    let paths = entries.by_ref().take(limit).filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path);
    let paths = paths.filter(|path| is_header(path) || has_extension(path, &SOURCES)).collect();
    (paths, entries.next().is_none())
}

fn spells(workspace: &Workspace, path: &Path, word: &str) -> bool {
    workspace.files.text(path).is_some_and(|text| find_word(text.as_str(), word).next().is_some())
}

/// The files of the project around `path` that spell `word`; `None` if there are too many to read. Sources come before
/// headers, since most headers are read through them.
pub fn files_with(workspace: &Workspace, path: &Path, word: &str) -> Option<Vec<PathBuf>> {
    let (on_disk, true) = walk(root_of(workspace, path), MAX_ENTRIES) else { return None };
    let listed = workspace.configurations.borrow_mut().listed_files(path, &*workspace.files.disk);
    let all: BTreeSet<_> = on_disk.into_iter().chain(listed).chain(workspace.files.open.keys().cloned()).collect();
    let mut found: Vec<_> = all.into_iter().filter(|path| spells(workspace, path, word)).collect();
    found.sort_by_key(|path| is_header(path));
    Some(found)
}

/// Tries the open sources, then files that spell the header's name, the nearest first.
pub fn includer(workspace: &Workspace, header: &Path) -> Option<PathBuf> {
    let (name, root) = (header.file_name()?.to_str()?, root_of(workspace, header));
    let folders = header.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let near = folders.flat_map(|folder| walk(folder, MAX_ENTRIES_FOR_INCLUDER).0);
    let listed = workspace.configurations.borrow_mut().listed_files(header, &*workspace.files.disk);
    let names_it = |path: &PathBuf| workspace.files.text(path).is_some_and(|text| text.as_str().contains(name));
    let mut seen = BTreeSet::from([header.to_owned()]);
    let others =
        near.chain(listed).map(|path| canonical(&path)).filter(|path| seen.insert(path.clone())).filter(names_it);
    // One that only another header includes is read through that header's own includer.
    workspace.mains.borrow_mut().insert(header.to_owned(), header.to_owned());
    let open = workspace.files.open.keys().filter(|path| !is_header(path)).cloned();
    let mut mains = open.chain(others.take(MAX_INCLUDERS_TRIED).map(|path| workspace.main_of(&path)));
    let nothing = || Task::Diagnose(Box::new(|_| false));
    mains.find(|main| main != header && workspace.study(main, &workspace.files, nothing()).reads(header))
}
