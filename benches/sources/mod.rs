//! Finds source files, and makes the commands that compile their device code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};

/// The `.hip` and `.cu` files at or under `paths`, sorted.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    for path in paths {
        search(path, &mut sources).with_context(|| format!("cannot read '{}'", path.display()))?;
    }
    sources.sort();
    Ok(sources)
}

fn search(path: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| search(&entry?.path(), sources))?;
    } else if path.extension().is_some_and(|extension| extension == "hip" || extension == "cu") {
        sources.push(path.to_owned());
    }
    Ok(())
}

pub fn rhipcc(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.arg("-fcuda-is-device");
    command
}

/// It reads the headers of `rocm`, or else rhipcc's.
pub fn clang(program: &Path, rocm: Option<&Path>) -> Command {
    let mut command = Command::new(program);
    command.args(["--cuda-device-only", "--no-gpu-bundle-output"]);
    command.arg(format!("--rocm-device-lib-path={}", driver::DEVICE_LIBRARY_FOLDER));
    match rocm {
        Some(rocm) => command.arg(format!("--rocm-path={}", rocm.display())).arg("-isystem").arg(rocm.join("include")),
        None => command
            .args(["-nogpuinc", "-nostdinc", "-include", "rhipcc/prelude.h", "-isystem"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime-headers")),
    };
    command
}
