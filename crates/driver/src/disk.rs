//! Source files, from the file system.

#![allow(clippy::disallowed_methods, reason = "this is what `Files` stands for")]

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base::Files;

/// The real file system. It remembers what was read.
#[derive(Default)]
pub struct Disk {
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Disk {
    pub fn into_read(self) -> BTreeSet<PathBuf> {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = read_bounded(fs::File::open(path)?)?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// A device such as `/dev/zero` has no end.
pub fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = 1 << 30;
    let mut bytes = Vec::with_capacity(64 << 10);
    if source.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 > LIMIT {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GiB"));
    }
    Ok(bytes)
}
