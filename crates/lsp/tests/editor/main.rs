//! The language server, from source text: its queries, and the protocol over a channel.
#![expect(clippy::disallowed_methods, reason = "projects are written to a temporary folder")]

mod completion;
mod diagnostics;
mod navigation;
mod protocol;
mod rename;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rhipcc_lsp::{Place, Workspace, query};
use tempfile::TempDir;

struct Disk;

impl base::Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        assert!(!path.ends_with("panics.h"), "the disk has failed");
        fs::read(path)
    }
}

/// Files on disk, of which the first is open. A `$` in it marks the cursor.
struct Project {
    folder: TempDir,
    workspace: Workspace,
    path: PathBuf,
    text: String,
    cursor: usize,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("a projèct").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text.replace('$', "").replace("ROOT", root.to_str().unwrap())).unwrap();
        }
        let mut workspace = Workspace::new(Arc::new(Disk), vec![root.clone()], &root.join(".headers"));
        let (path, text) = (root.join(files[0].0), files[0].1.replace('$', ""));
        workspace.open(&path, &text);
        Project { folder, workspace, path, text, cursor: files[0].1.find('$').unwrap_or(0) }
    }

    fn of(text: &str) -> Self {
        Project::new(&[("main.hip", text)])
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    /// Each as `LINE: MESSAGE`, without the help.
    fn problems(&self) -> Vec<String> {
        let problems = query::diagnose(&self.workspace, &self.path).problems.into_iter();
        let line = |offset: usize| self.text[..offset].matches('\n').count() + 1;
        problems
            .map(|found| format!("{}: {}", line(found.range.start), found.message.lines().next().unwrap()))
            .collect()
    }

    fn hover(&self) -> String {
        query::hover(&self.workspace, &self.path, self.cursor).map(|(_, text)| text).unwrap_or_default()
    }
}

/// Each as `FILE:LINE`.
fn lines(places: &[Place]) -> String {
    let line = |place: &Place| {
        let line = fs::read_to_string(&place.path).unwrap()[..place.range.start].matches('\n').count() + 1;
        format!("{}:{line}", place.path.file_name().unwrap().display())
    };
    places.iter().map(line).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
