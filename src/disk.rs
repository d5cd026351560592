//! Files in and out.

use std::fs::{self, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use analysis::options::{Action, Job};
use anyhow::{Context, Result, ensure};
pub use driver::Disk;
use driver::read_bounded;

pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let bytes =
        if path.as_os_str() == "-" { read_bounded(io::stdin()) } else { fs::File::open(path).and_then(read_bounded) };
    bytes.with_context(|| format!("cannot read '{}'", path.display()))
}

/// Refuses to overwrite an input, or to fill a terminal with binary data.
pub fn check_destination(job: &Job, action: Action) -> Result<()> {
    let Some(output) = &job.output else {
        let is_text = matches!(
            action,
            Action::Preprocess | Action::SyntaxOnly | Action::TritonIr | Action::IrText | Action::Assembly
        );
        ensure!(is_text || !io::stdout().is_terminal(), "the output is binary; name a file with -o, or pass -S");
        return Ok(());
    };
    check_not_input(output, job.inputs.iter().map(|input| &*input.path))
}

pub fn check_not_input<'a>(output: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let identity =
        |path: &Path| fs::metadata(path).ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()));
    let is_input = identity(output).is_some_and(|id| inputs.any(|input| identity(input) == Some(id)));
    ensure!(!is_input, "the output '{}' is also an input; name another with -o", output.display());
    Ok(())
}

/// `None` is standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = path else {
        let mut output = io::stdout().lock();
        let written = output.write_all(bytes).and_then(|()| output.flush());
        return written.or_else(unless_closed).context("cannot write to standard output");
    };
    write_file(path, bytes, 0o666)
}

pub fn write_file(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    replace(path, bytes, mode).with_context(|| format!("cannot write '{}'", path.display()))
}

/// A pipe's reader, such as `head`, closes it when it has all that it wants.
fn unless_closed(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
}

/// A regular file is replaced in one step, so that it is never seen half written. A device or a pipe is written to.
fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let path = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return fs::write(path, bytes).or_else(unless_closed),
        // A link is followed, not replaced.
        Ok(_) => path.canonicalize()?,
        Err(_) => std::path::absolute(path)?,
    };
    let mut builder = tempfile::Builder::new();
    builder.prefix(".rhipcc-").permissions(Permissions::from_mode(mode));
    driver::defer_interrupts(|| {
        // Only the kind is kept, because the message would name the temporary file.
        let mut file = builder.tempfile_in(path.parent().unwrap_or(&path)).map_err(|error| error.kind())?;
        file.as_file_mut().write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    })
}
