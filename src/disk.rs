//! Files in and out.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use analysis::options::{Action, Job};
use anyhow::{Context, Result, ensure};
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
fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = 1 << 30;
    let mut bytes = Vec::with_capacity(64 << 10);
    if source.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 > LIMIT {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GiB"));
    }
    Ok(bytes)
}

pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let bytes =
        if path.as_os_str() == "-" { read_bounded(io::stdin()) } else { fs::File::open(path).and_then(read_bounded) };
    bytes.with_context(|| format!("cannot read '{}'", path.display()))
}

/// Refuses to overwrite an input, or to fill a terminal with binary data.
pub fn check_destination(job: &Job, action: Action) -> Result<()> {
    let Some(output) = &job.output else {
        let is_text = matches!(action, Action::Preprocess | Action::SyntaxOnly | Action::IrText | Action::Assembly);
        ensure!(is_text || !io::stdout().is_terminal(), "the output is binary; name a file with -o, or pass -S");
        return Ok(());
    };
    let identity =
        |path: &Path| fs::metadata(path).ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()));
    let is_input = identity(output).is_some_and(|id| job.inputs.iter().any(|input| identity(&input.path) == Some(id)));
    ensure!(!is_input, "the output '{}' is also an input; name another with -o", output.display());
    Ok(())
}

/// `None` is standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = path else {
        let mut output = io::stdout().lock();
        return match output.write_all(bytes).and_then(|()| output.flush()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        };
    };
    replace(path, bytes).with_context(|| format!("cannot write '{}'", path.display()))
}

/// A regular file is replaced in one step, so that it is never seen half written. A device or a pipe is written to.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return fs::write(path, bytes),
        // A link is followed, not replaced.
        Ok(_) => path.canonicalize()?,
        Err(_) => std::path::absolute(path)?,
    };
    let mut builder = tempfile::Builder::new();
    builder.prefix(".rhipcc-").permissions(Permissions::from_mode(0o666));
    // Only the kind is kept, because the message would name the temporary file.
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path)).map_err(|error| error.kind())?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
