//! Times whole compiles by rhipcc and by clang, and prints how many times faster rhipcc is.

mod record;
mod sources;
mod statistics;

use std::fs::{self, File};
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wait4::Wait4;

use crate::record::Record;
use crate::sources::{Compiler, Corpus, Source};
use crate::statistics::median;

/// What most HIP programs include.
const COMMON_HEADERS: [&str; 7] = ["hip/hip_runtime.h", "chrono", "cmath", "cstdio", "cstdlib", "iostream", "vector"];

/// Times rhipcc beside clang, both at -O3, from source to code object.
#[derive(Parser)]
#[command(bin_name = "./x bench")]
struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
    /// Timed runs of each compiler on each file; the median counts
    #[arg(long, default_value = "5")]
    runs: NonZero<usize>,
    /// Give clang a precompiled header with HIP's runtime and the usual C++ headers; needs --rocm-path
    #[arg(long, requires = "rocm_path")]
    precompiled: bool,
    #[command(flatten)]
    record: Record,
}

/// Milliseconds of CPU time and of wall time, and peak MiB.
type Cost = [f64; 3];

fn main() -> Result<()> {
    let Arguments { corpus, runs, precompiled, record } = Arguments::parse();
    let (sources, scratch) = (corpus.sources()?, tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?);
    // How the binary entered the page cache moves its start-up by milliseconds, so it always enters by being read.
    io::copy(&mut File::open(&corpus.rhipcc)?, &mut io::sink())?;
    let peer = if precompiled { "clang with a precompiled header" } else { "clang" };

    println!("{:>10} {:>10} {:>7}  file", "clang ms", "rhipcc ms", "ratio");
    let mut costs = Vec::new();
    for source in &sources {
        let command = |compiler| corpus.command(compiler, source, &scratch.path().join("output"));
        let mut commands = [command(Compiler::Clang)?, command(Compiler::Rhipcc)?];
        if precompiled {
            let header = precompile(&corpus, source, scratch.path())?;
            commands[0].args(["-Xclang", "-include-pch", "-Xclang"]).arg(header);
        }
        match measure(&mut commands, runs.get())? {
            Ok([clang, ours]) => {
                println!("{:10.1} {:10.1} {:6.1}x  {}", clang[0], ours[0], clang[0] / ours[0], source.path.display());
                record.add(peer, clang[0], ours[0])?;
                costs.push([clang, ours]);
            }
            Err(compiler) => println!("{:>29}  {}", format!("{compiler:?} refuses it"), source.path.display()),
        }
    }
    ensure!(!costs.is_empty(), "no file was compiled by both compilers");
    println!("{} of {} files; {peer} over rhipcc:", costs.len(), sources.len());
    for (at, name) in ["CPU time, ms", "wall time, ms", "peak memory, MiB"].into_iter().enumerate() {
        let [mut clang, mut ours] = [0, 1].map(|side| Vec::from_iter(costs.iter().map(|pair| pair[side][at])));
        let mut ratios = Vec::from_iter(clang.iter().zip(&ours).map(|(clang, ours)| clang / ours));
        let (ratio, summed) = (median(&mut ratios), clang.iter().sum::<f64>() / ours.iter().sum::<f64>());
        let (clang, ours, worst) = (median(&mut clang), median(&mut ours), ratios[0]);
        println!(
            "{name}: medians {clang:.0} and {ours:.0}; ratio: median {ratio:.1}x, worst {worst:.2}x, summed {summed:.1}x"
        );
    }
    Ok(())
}

/// clang takes a header only from the same language standard and math flags, so there is one for each set of those.
fn precompile(corpus: &Corpus, source: &Source, folder: &Path) -> Result<PathBuf> {
    let flags =
        Vec::from_iter(source.flags.iter().filter(|flag| flag.starts_with("-std=") || flag.starts_with("-f")).cloned());
    let (path, header) =
        (folder.join("common.hip"), folder.join(format!("common{}.pch", flags.concat().replace('/', "-"))));
    if !header.exists() {
        if !path.exists() {
            fs::write(&path, COMMON_HEADERS.map(|name| format!("#include <{name}>\n")).concat())?;
        }
        let mut command = corpus.command(Compiler::Clang, &Source { path, flags }, &header)?;
        ensure!(command.args(["-w", "-S", "-Xclang", "-emit-pch"]).status()?.success(), "clang cannot precompile");
    }
    Ok(header)
}

/// The median costs of clang and of rhipcc, or the one that fails. The two take turns, so that a busy machine slows both.
fn measure(commands: &mut [Command; 2], runs: usize) -> Result<Result<[Cost; 2], Compiler>> {
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        for ((command, costs), compiler) in commands.iter_mut().zip(&mut costs).zip([Compiler::Clang, Compiler::Rhipcc])
        {
            let start = Instant::now();
            let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
            let ended = child.with_context(|| format!("cannot run {}", command.get_program().display()))?.wait4()?;
            if !ended.status.success() {
                return Ok(Err(compiler));
            }
            let [cpu, wall] = [ended.rusage.utime + ended.rusage.stime, start.elapsed()];
            costs.push([
                cpu.as_secs_f64() * 1e3,
                wall.as_secs_f64() * 1e3,
                ended.rusage.maxrss as f64 / f64::from(1 << 20),
            ]);
        }
    }
    Ok(Ok(costs.map(|costs| [0, 1, 2].map(|at| median(&mut Vec::from_iter(costs.iter().map(|cost| cost[at])))))))
}
