//! The open documents over the files on disk, and how each is to be compiled.
#![expect(clippy::disallowed_methods, reason = "this is where the server meets the file system")]

mod flags;
mod project;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use analysis::editor::Task;
use analysis::options::Options;
use base::Files;

pub use self::project::{files_with, is_header};

use self::flags::Configurations;
use crate::text::Text;
use crate::unit::Unit;

pub type Disk = Arc<dyn Files + Send + Sync>;

/// The files as the editor shows them. A copy is cheap, and later edits leave it as it is.
#[derive(Clone)]
pub struct Snapshot {
    open: BTreeMap<PathBuf, Arc<Text>>,
    disk: Disk,
}

impl Snapshot {
    pub fn text(&self, path: &Path) -> Option<Arc<Text>> {
        self.open.get(path).cloned().or_else(|| Some(Arc::new(Text::decode(self.disk.read(path).ok()?))))
    }

    pub fn set(&mut self, path: PathBuf, text: Text) {
        self.open.insert(path, Arc::new(text));
    }

    pub fn bytes(&self, path: &Path) -> Vec<u8> {
        self.read(path).unwrap_or_default()
    }
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.open.get(&canonical(path)) {
            return Ok(text.as_str().into());
        }
        let bytes = self.disk.read(path)?;
        // The preprocessor names UTF-16 as the fault if it sees the bytes as they are.
        Ok(if matches!(bytes[..], [0xfe | 0xff, 0xfe | 0xff, ..]) {
            bytes
        } else {
            Text::decode(bytes).as_str().into()
        })
    }

    fn identity(&self, path: &Path) -> PathBuf {
        canonical(path)
    }
}

/// The one name of a file, which may not have been saved yet.
pub fn canonical(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

/// Paths given to it must be canonical.
pub struct Workspace {
    pub(crate) files: Snapshot,
    /// The folders that the editor has open.
    pub(crate) roots: Vec<PathBuf>,
    /// Where built-in headers are copied for the editor to open.
    headers: PathBuf,
    configurations: RefCell<Configurations>,
    /// For each header, the file that it is read as a part of.
    mains: RefCell<BTreeMap<PathBuf, PathBuf>>,
}

impl Workspace {
    pub fn new(disk: Disk, roots: Vec<PathBuf>, headers: &Path) -> Self {
        let (files, headers) = (Snapshot { open: BTreeMap::new(), disk }, canonical(headers));
        Workspace { files, roots, headers, configurations: RefCell::default(), mains: RefCell::default() }
    }

    /// Flags for every file. Those of a compilation database come after them.
    pub fn set_flags(&mut self, flags: Vec<String>) {
        self.configurations.replace(Configurations::new(flags));
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        self.files.set(path.to_owned(), Text::new(text.to_owned()));
        self.forget_includers();
    }

    pub fn close(&mut self, path: &Path) {
        self.files.open.remove(path);
        self.forget_includers();
    }

    pub(crate) fn forget_includers(&mut self) {
        self.mains.get_mut().clear();
    }

    pub(crate) fn options(&self, main: &Path) -> (Arc<Options>, bool) {
        let text = self.files.text(main).unwrap_or_default();
        self.configurations.borrow_mut().options(main, text.as_str(), &*self.files.disk)
    }

    /// The file whose compile reads `path`. A header need not compile alone, so it is read through one that includes it.
    pub(crate) fn main_of(&self, path: &Path) -> PathBuf {
        if !is_header(path) || self.is_built_in(path) {
            return path.to_owned();
        }
        let known = self.mains.borrow().get(path).cloned();
        let main = known.or_else(|| project::includer(self, path)).unwrap_or_else(|| path.to_owned());
        self.mains.borrow_mut().insert(path.to_owned(), main.clone());
        main
    }

    pub(crate) fn study(&self, main: &Path, files: &Snapshot, task: Task) -> Unit {
        let (options, _) = self.options(main);
        let is_indexed = matches!(task, Task::Index);
        let study = analysis::editor::study(main, files.bytes(main), &options, &options.targets[0], files, task);
        let mut unit = Unit::new(study, &self.headers);
        if is_indexed {
            unit.gather_occurrences();
        }
        unit
    }

    /// The analysis that `path` is a part of.
    pub(crate) fn unit(&self, path: &Path, task: Task) -> Unit {
        self.study(&self.main_of(path), &self.files, task)
    }

    pub(crate) fn is_built_in(&self, path: &Path) -> bool {
        path.starts_with(&self.headers)
    }

    /// The text of a file that the editor is about to be told of. A built-in header is written out first.
    pub(crate) fn publish(&self, path: &Path) -> Option<Arc<Text>> {
        if let Ok(name) = path.strip_prefix(&self.headers) {
            let text = analysis::source::built_in_header(name.to_str()?)?;
            if fs::read(path).ok().is_none_or(|written| written != text) {
                fs::create_dir_all(path.parent()?).and_then(|()| fs::write(path, text)).ok()?;
            }
        }
        self.files.text(path)
    }
}
