//! A seeded mutation fuzzer. It runs the binary on changed copies of the project's own examples and tests, and looks for
//! panics, crashes, hangs and invalid IR.

mod compiler;
mod editor;
mod mutate;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tempfile::TempDir;

use crate::mutate::{Mutator, Token};

/// Fuzzes one part of rhipcc, and saves an input for each kind of fault.
#[derive(Parser)]
#[command(bin_name = "./x fuzz")]
struct Arguments {
    part: Part,
    #[arg(long, default_value = "30")]
    minutes: f64,
    #[arg(long, default_value = "1")]
    seed: u64,
    /// The binary to run; a debug build also finds arithmetic overflow
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"))]
    rhipcc: PathBuf,
    /// Where to save what is found
    #[arg(long, default_value = "target/fuzz")]
    findings: PathBuf,
    /// More folders of sources to start from
    #[arg(long)]
    also: Vec<PathBuf>,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Preprocessor,
    Parser,
    Checker,
    Triton,
    Editor,
}

impl Part {
    fn extension(self) -> &'static str {
        if self == Part::Triton { "ttir" } else { "hip" }
    }
}

struct Fuzzer {
    part: Part,
    rhipcc: PathBuf,
    /// Where findings go, less their number.
    stem: PathBuf,
    scratch: TempDir,
    mutator: Mutator,
    seeds: Vec<Vec<Token>>,
    /// How many of the seeds are the project's own files.
    originals: usize,
    /// The kinds of fault so far.
    known: HashSet<String>,
}

impl Fuzzer {
    fn seed(&mut self) -> Vec<Token> {
        let count = if self.mutator.rng.u8(..4) == 0 { self.originals } else { self.seeds.len() };
        self.mutator.pick(&self.seeds[..count]).clone()
    }

    /// A hang is told by CPU time, which a busy machine does not stretch.
    fn command(&self, seconds: u32) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("ulimit -t {seconds} && ulimit -v {} && exec \"$0\" \"$@\"", 4 << 20));
        command.arg(&self.rhipcc).current_dir(&self.scratch).env("RUST_BACKTRACE", "0");
        command
    }

    fn save(&self, fault: &str, input: &[u8]) -> Result<()> {
        let path = self.stem.with_extension(format!("{}.{}", self.known.len(), self.part.extension()));
        println!("{}: {fault}", path.display());
        Ok(fs::write(path, input)?)
    }
}

fn main() -> Result<()> {
    let Arguments { part, minutes, seed, rhipcc, findings, also, .. } = Arguments::parse();
    let (root, scratch, mut seeds) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir()?, Vec::new());
    fs::copy(root.join("tests/language/check.h"), scratch.path().join("check.h"))?;
    let headers = (part == Part::Preprocessor).then_some("runtime-headers/rhipcc");
    for folder in ["examples", "tests", "crates", "frontend"].into_iter().chain(headers) {
        gather(&root.join(folder), part, &mut seeds)?;
    }
    also.iter().try_for_each(|folder| gather(folder, part, &mut seeds))?;
    ensure!(!seeds.is_empty(), "there is nothing to start from");
    fs::create_dir_all(&findings)?;
    let mut fuzzer = Fuzzer {
        part,
        rhipcc: rhipcc.canonicalize().with_context(|| format!("cannot find '{}'", rhipcc.display()))?,
        stem: findings.join(format!("{part:?}-{seed}").to_lowercase()),
        scratch,
        mutator: Mutator::new(seed),
        originals: seeds.len(),
        seeds,
        known: HashSet::new(),
    };
    let (start, mut campaign, mut tried) = (Instant::now(), compiler::Campaign::default(), 0);
    while start.elapsed() < Duration::from_secs_f64(minutes * 60.0) {
        tried += if part == Part::Editor { editor::round(&mut fuzzer) } else { campaign.round(&mut fuzzer) }?;
    }
    let accepted =
        if part == Part::Editor { String::new() } else { format!(" ({} without errors)", campaign.accepted) };
    println!(
        "{part:?}: {tried} inputs{accepted} from {} seeds in {:.1} minutes, {:.1} of rhipcc's CPU time; {} kinds of fault",
        fuzzer.originals,
        start.elapsed().as_secs_f64() / 60.0,
        children_minutes()?,
        fuzzer.known.len()
    );
    ensure!(fuzzer.known.is_empty(), "the inputs are in '{}'", findings.display());
    Ok(())
}

/// Adds the sources under `path`, and those that Rust tests hold as strings.
fn gather(path: &Path, part: Part, seeds: &mut Vec<Vec<Token>>) -> Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| gather(entry, part, seeds));
    }
    let mark = if part == Part::Triton { "tt.func" } else { "__global__" };
    let texts = match (path.extension().and_then(|extension| extension.to_str()), part == Part::Triton) {
        (Some("hip" | "cu" | "h"), false) | (Some("ttir" | "mlir"), true) => vec![fs::read_to_string(path)?],
        (Some("rs"), _) => strings(&fs::read_to_string(path)?).filter(|text| text.contains(mark)).collect(),
        _ => Vec::new(),
    };
    for text in texts {
        // Changes to comments would be wasted.
        let code: String = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
        seeds.extend(Some(mutate::tokens(code.into_bytes().leak())).filter(|tokens| !tokens.is_empty()));
    }
    Ok(())
}

/// Roughly the string literals of Rust source; a wrong cut only makes a worse seed.
fn strings(rust: &str) -> impl Iterator<Item = String> + use<> {
    let pieces: Vec<_> = rust.replace("\\\"", "\0").split('"').map(str::to_owned).collect();
    pieces.into_iter().map(|text| text.replace('\0', "\"").replace("\\n", "\n").replace("\\\n", ""))
}

fn children_minutes() -> Result<f64> {
    const TICKS_PER_MINUTE: f64 = 6000.0;
    let status = fs::read_to_string("/proc/self/stat")?;
    let ticks = status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(13).take(2);
    Ok(ticks.map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS_PER_MINUTE)
}
