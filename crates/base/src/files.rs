//! The one way that source text enters a compilation.

use std::io;
use std::path::{Path, PathBuf};

pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A name that is equal for all paths to one file, for `#pragma once`.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}
