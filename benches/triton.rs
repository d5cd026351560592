//! Times compiles of Triton IR, and gives the size of the code.

#[allow(dead_code)]
#[path = "../tests/runner/triton/generator.rs"]
mod generator;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;
use wait4::Wait4;

use crate::generator::Generator;

/// Prints, for each file, the least CPU time of a check and of a whole compile, and what the code takes.
#[derive(Parser)]
#[command(bin_name = "./x bench-triton")]
struct Arguments {
    /// Triton IR [default: the examples, and random programs of 3, 30 and 300 steps]
    files: Vec<PathBuf>,
    /// An AMD GPU
    #[arg(long, default_value = "gfx942")]
    arch: String,
    #[arg(long, default_value = "5")]
    runs: usize,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"), hide_default_value = true)]
    rhipcc: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { mut files, arch, runs, rhipcc, .. } = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    if files.is_empty() {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
        files.extend(["softmax.ttir", "matmul.ttir"].map(|name| examples.join(name)));
        for steps in [3, 30, 300] {
            let file = scratch.path().join(format!("random-{steps}.ttir"));
            fs::write(&file, Generator::new(1).program(steps))?;
            files.push(file);
        }
    }
    println!(
        "{:>7} {:>9} {:>10} {:>12} {:>5} {:>7}  file",
        "lines", "check ms", "compile ms", "instructions", "VGPRs", "scratch"
    );
    for file in &files {
        let command = |flags: &[&str]| {
            let mut command = Command::new(&rhipcc);
            command
                .args(["-w", "--offload-arch", &arch])
                .args(flags)
                .arg(file)
                .arg("-o")
                .arg(scratch.path().join("output"));
            command
        };
        let (check, compile) = (time(command(&["-fsyntax-only"]), runs)?, time(command(&[]), runs)?);
        time(command(&["-S"]), 1)?;
        let (assembly, lines) =
            (fs::read_to_string(scratch.path().join("output"))?, fs::read_to_string(file)?.lines().count());
        let is_instruction =
            |line: &&str| line.strip_prefix('\t').is_some_and(|rest| rest.starts_with(char::is_lowercase));
        let instructions = assembly.lines().filter(is_instruction).count();
        let [vgprs, private] = [".vgpr_count:", ".private_segment_fixed_size:"]
            .map(|key| assembly.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap_or_default().trim());
        let name = file.file_name().unwrap_or_default().display();
        println!("{lines:7} {check:9.1} {compile:10.1} {instructions:12} {vgprs:>5} {private:>7}  {name}");
    }
    Ok(())
}

/// In milliseconds.
fn time(mut command: Command, runs: usize) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |least, _| {
        let ended = command.spawn()?.wait4()?;
        ensure!(ended.status.success(), "{command:?} failed");
        Ok(least.min((ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3))
    })
}
