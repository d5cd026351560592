//! Shows that rhipcc's kernels do what clang's do: either the machine code is the same, or the two compilers' IR leaves
//! the same memory when it runs on the CPU.

mod inputs;
mod machine_code;
#[path = "../sources/mod.rs"]
mod sources;
mod trial;

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;

use crate::trial::Verdict;

const WITHOUT_PASSES: &[&str] = &["-gline-tables-only", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];

/// Compares each kernel with clang's: by its machine code, or else by running both on seeded inputs.
#[derive(Parser)]
#[command(bin_name = "./x agree")]
struct Arguments {
    /// Files, or folders to search for .hip and .cu files
    #[arg(required_unless_present = "list")]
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
    /// A ROCm installation, whose headers clang then reads. Without it, clang reads rhipcc's
    #[arg(long)]
    rocm_path: Option<PathBuf>,
    /// The rhipcc to run
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"), hide_default_value = true)]
    rhipcc: PathBuf,
    /// A flag for both compilers, which run in the source's folder; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// The most inputs to try on a kernel
    #[arg(long, default_value = "24")]
    tries: u64,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Source {
    path: PathBuf,
    flags: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
enum Compiler {
    Clang,
    Rhipcc,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (mut counts, mut skipped) = (BTreeMap::new(), 0);
    for source in sources(&arguments)? {
        match compare(&arguments, &source) {
            Ok(verdicts) => {
                for (kernel, verdict) in verdicts {
                    println!("{}\t{}\t{kernel}\t{}", verdict.label(), source.path.display(), verdict.detail());
                    *counts.entry(verdict.label()).or_insert(0) += 1;
                }
            }
            Err(error) => {
                println!("skipped\t{}\t\t{error:#}", source.path.display());
                skipped += 1;
            }
        }
    }
    let parts: Vec<_> = counts.iter().map(|(label, count)| format!(", {count} {label}")).collect();
    println!("{} kernels{}; {skipped} files skipped", counts.values().sum::<usize>(), parts.concat());
    ensure!(!counts.is_empty(), "no kernel was compiled by both compilers");
    ensure!(!counts.contains_key(trial::DIFFERENT), "some kernels differ");
    Ok(())
}

fn sources(arguments: &Arguments) -> Result<Vec<Source>> {
    let found = sources::find(&arguments.paths)?;
    let mut sources: Vec<_> = found.into_iter().map(|path| Source { path, flags: Vec::new() }).collect();
    if let Some(list) = &arguments.list {
        let text = fs::read_to_string(list).with_context(|| format!("cannot read '{}'", list.display()))?;
        for line in text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty()) {
            let (path, flags) = line.split_once('\t').unwrap_or((line, ""));
            sources.push(Source { path: path.into(), flags: flags.split_whitespace().map(Into::into).collect() });
        }
    }
    Ok(sources)
}

/// A verdict for each kernel that clang makes of `source`.
fn compare(arguments: &Arguments, source: &Source) -> Result<Vec<(String, Verdict)>> {
    let kernels = |compiler| machine_code::kernels(&compile(arguments, compiler, source, &[])?);
    let (theirs, ours) = (kernels(Compiler::Clang)?, kernels(Compiler::Rhipcc)?);
    let load = |compiler| {
        let ir = compile(arguments, compiler, source, &[&["-ffp-contract=off"], WITHOUT_PASSES].concat())?;
        trial::load(&ir)
    };
    let mut programs = None;
    let judge = |(kernel, code): (String, Option<_>)| {
        let verdict = match ours.get(&kernel) {
            None => Verdict::Different("rhipcc has no such kernel".to_owned()),
            Some(ours) if code.is_some() && *ours == code => Verdict::Identical,
            Some(_) => match programs.get_or_insert_with(|| [Compiler::Clang, Compiler::Rhipcc].map(load)) {
                [Ok(theirs), Ok(ours)] => trial::compare(theirs, ours, &kernel, arguments.tries)?,
                [Err(error), _] => Verdict::NotRunnable(format!("{error:#}")),
                [_, Err(error)] => Verdict::Different(format!("only clang's IR loads: {error:#}")),
            },
        };
        Ok((kernel, verdict))
    };
    theirs.into_iter().map(judge).collect()
}

fn compile(arguments: &Arguments, compiler: Compiler, source: &Source, flags: &[&str]) -> Result<Vec<u8>> {
    // The compiler starts in another folder.
    let locate = |program: &Path| if program.exists() { path::absolute(program) } else { Ok(program.to_owned()) };
    let mut command = match compiler {
        Compiler::Clang => {
            let rocm = arguments.rocm_path.as_ref().map(path::absolute).transpose()?;
            sources::clang(&locate(&arguments.clang)?, rocm.as_deref())
        }
        Compiler::Rhipcc => sources::rhipcc(&locate(&arguments.rhipcc)?),
    };
    let (path, output) = (path::absolute(&source.path)?, tempfile::tempdir()?);
    let output = output.path().join("output");
    let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file")?;
    command.current_dir(folder).args(["-x", "hip", "-O3", "-c"]).arg(format!("--offload-arch={}", arguments.arch));
    command.args(&arguments.flag).args(&source.flags).args(flags).arg(name).arg("-o").arg(&output);
    let result = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !result.status.success() {
        let log = String::from_utf8_lossy(&result.stderr);
        return Err(anyhow!("{compiler:?}: {}", log.lines().find(|line| line.contains("error")).unwrap_or("failed")));
    }
    Ok(fs::read(output)?)
}
