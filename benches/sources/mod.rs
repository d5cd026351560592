//! Chooses source files, and makes the commands that compile their device code.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Corpus {
    /// Files, or folders to search for .hip and .cu files [default: examples]
    paths: Vec<PathBuf>,
    /// A file with a line for each source: its path, and then a tab and its own flags if it has any
    #[arg(long)]
    list: Option<PathBuf>,
    /// The AMD GPU to compile for
    #[arg(long, default_value = "gfx942")]
    arch: String,
    /// The clang to run
    #[arg(long, default_value = "clang++-22")]
    clang: PathBuf,
    /// A ROCm installation, whose headers clang then reads. Without it, clang reads rhipcc's much smaller ones, and
    /// refuses files with host code
    #[arg(long)]
    rocm_path: Option<PathBuf>,
    /// The rhipcc to run
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"), hide_default_value = true)]
    pub rhipcc: PathBuf,
    /// A flag for both compilers, which run in the source's folder; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

pub struct Source {
    pub path: PathBuf,
    pub flags: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Compiler {
    Clang,
    Rhipcc,
}

impl Corpus {
    pub fn sources(&self) -> Result<Vec<Source>> {
        let examples = [PathBuf::from("examples")];
        let found = find(if self.paths.is_empty() && self.list.is_none() { &examples } else { &self.paths })?;
        let mut sources: Vec<_> = found.into_iter().map(|path| Source { path, flags: Vec::new() }).collect();
        if let Some(list) = &self.list {
            let text = fs::read_to_string(list).with_context(|| format!("cannot read '{}'", list.display()))?;
            for line in text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty()) {
                let (path, flags) = line.split_once('\t').unwrap_or((line, ""));
                sources.push(Source { path: path.into(), flags: flags.split_whitespace().map(Into::into).collect() });
            }
        }
        Ok(sources)
    }

    /// Compiles at `-O3` to `output`, which is an absolute path.
    pub fn command(&self, compiler: Compiler, source: &Source, output: &Path) -> Result<Command> {
        // The compiler starts in another folder.
        let locate = |program: &Path| if program.exists() { path::absolute(program) } else { Ok(program.to_owned()) };
        let mut command;
        match compiler {
            Compiler::Rhipcc => {
                command = Command::new(locate(&self.rhipcc)?);
                command.arg("-fcuda-is-device");
            }
            Compiler::Clang => {
                command = Command::new(locate(&self.clang)?);
                command.args(["--cuda-device-only", "--no-gpu-bundle-output"]);
                command.arg(format!("--rocm-device-lib-path={}", driver::DEVICE_LIBRARY_FOLDER));
                match self.rocm_path.as_ref().map(path::absolute).transpose()? {
                    Some(rocm) => {
                        command.arg(format!("--rocm-path={}", rocm.display())).arg("-isystem").arg(rocm.join("include"))
                    }
                    None => command
                        .args(["-nogpuinc", "-nostdinc", "-include", "rhipcc/prelude.h", "-isystem"])
                        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime-headers")),
                };
            }
        }
        let path = path::absolute(&source.path)?;
        let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file")?;
        command.current_dir(folder).args(["-x", "hip", "-O3", "-c"]).arg(format!("--offload-arch={}", self.arch));
        command.args(&self.flag).args(&source.flags).arg(name).arg("-o").arg(output);
        Ok(command)
    }
}

/// The `.hip` and `.cu` files at or under `paths`, sorted.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        search(path, &mut found).with_context(|| format!("cannot read '{}'", path.display()))?;
    }
    found.sort();
    Ok(found)
}

fn search(path: &Path, sources: &mut Vec<PathBuf>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| search(&entry?.path(), sources))?;
    } else if path.extension().is_some_and(|extension| extension == "hip" || extension == "cu") {
        sources.push(path.to_owned());
    }
    Ok(())
}
