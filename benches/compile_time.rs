//! Times whole compiles by rhipcc and by clang, and prints how many times faster rhipcc is.

mod sources;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

const RHIPCC: &str = env!("CARGO_BIN_EXE_rhipcc");

/// Times rhipcc beside clang, both at -O3, from source to code object.
#[derive(Parser)]
#[command(bin_name = "./x bench")]
struct Arguments {
    /// Files, or folders to search for .hip and .cu files
    #[arg(default_value = "examples")]
    paths: Vec<PathBuf>,
    /// The GPU to compile for
    #[arg(long, default_value = "gfx942")]
    arch: String,
    /// Timed runs of each compiler on each file; the median counts
    #[arg(long, default_value = "5")]
    runs: std::num::NonZeroUsize,
    /// The clang to run
    #[arg(long, default_value = "clang++-22")]
    clang: PathBuf,
    /// A ROCm installation, whose headers clang then reads. Without it, clang reads rhipcc's much smaller ones, and
    /// refuses files with host code
    #[arg(long)]
    rocm_path: Option<PathBuf>,
    /// A flag for both compilers; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let sources = sources::find(&arguments.paths)?;
    // How the binary entered the page cache moves its start-up by milliseconds, so it always enters by being read.
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    fs::read(RHIPCC)?;

    println!("{:>10} {:>10} {:>7}  file", "clang ms", "rhipcc ms", "ratio");
    let (mut ratios, mut totals) = (Vec::new(), [0.0; 2]);
    for source in &sources {
        let mut commands =
            [sources::clang(&arguments.clang, arguments.rocm_path.as_deref()), sources::rhipcc(Path::new(RHIPCC))];
        for command in &mut commands {
            command.args(["-x", "hip", "-O3", "-c"]).arg(format!("--offload-arch={}", arguments.arch));
            command.args(&arguments.flag).arg(source).arg("-o").arg(scratch.path().join("output"));
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        match measure(&mut commands, arguments.runs.get())? {
            Ok([clang, rhipcc]) => {
                println!("{clang:10.1} {rhipcc:10.1} {:6.1}x  {}", clang / rhipcc, source.display());
                ratios.push(clang / rhipcc);
                totals = [totals[0] + clang, totals[1] + rhipcc];
            }
            Err(compiler) => println!("{:>29}  {}", format!("{compiler} refuses it"), source.display()),
        }
    }
    ensure!(!ratios.is_empty(), "no file was compiled by both compilers");
    let (median, headers) = (median(&mut ratios), if arguments.rocm_path.is_some() { "ROCm's" } else { "rhipcc's" });
    println!(
        "{} of {} files, wall time, clang on {headers} headers: median {median:.1}x, worst {:.1}x, summed {:.1}x",
        ratios.len(),
        sources.len(),
        ratios[0],
        totals[0] / totals[1],
    );
    Ok(())
}

/// The median milliseconds of clang and of rhipcc, or the name of the one that fails. The two take turns, so that a
/// busy machine slows both, after a first turn that only brings their files into the page cache.
fn measure(commands: &mut [Command; 2], runs: usize) -> Result<Result<[f64; 2], &'static str>> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..=runs {
        for ((command, times), name) in commands.iter_mut().zip(&mut times).zip(["clang", "rhipcc"]) {
            let start = Instant::now();
            if !command.status().with_context(|| format!("cannot run {}", command.get_program().display()))?.success() {
                return Ok(Err(name));
            }
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(Ok(times.map(|mut times| median(&mut times[1..]))))
}

/// Leaves `values` sorted.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}
