//! The caller's headers, in front of the file system.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use base::Files;
use driver::Disk;

/// The folder on the search path that holds the caller's headers. It is on no disk.
const FOLDER: &str = "<headers>";

#[derive(Clone, Debug, Default)]
pub struct Headers {
    /// That of the main file, where `#include "..."` looks first.
    home: PathBuf,
    texts: HashMap<PathBuf, Vec<u8>>,
}

impl Headers {
    pub fn beside(main: &Path) -> Self {
        Headers { home: main.with_file_name(""), texts: HashMap::new() }
    }

    pub fn add(&mut self, name: &Path, text: Vec<u8>) {
        self.texts.insert(normalize(name), text);
    }

    /// What to put first on the search path.
    pub fn folder(&self) -> Option<PathBuf> {
        (!self.texts.is_empty()).then(|| FOLDER.into())
    }

    fn find(&self, path: &Path) -> Option<(&PathBuf, &Vec<u8>)> {
        let names = [path.strip_prefix(FOLDER).ok(), path.strip_prefix(&self.home).ok(), Some(path)];
        names.into_iter().flatten().find_map(|name| self.texts.get_key_value(&normalize(name)))
    }
}

impl Files for Headers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.find(path).map_or_else(|| Disk::default().read(path), |(_, text)| Ok(text.clone()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.find(path).map_or_else(|| Disk::default().identity(path), |(name, _)| Path::new(FOLDER).join(name))
    }
}

/// Resolves `.` and `..` in the text, as these names have no folders behind them.
fn normalize(name: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in name.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
