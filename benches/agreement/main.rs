//! Shows that rhipcc's kernels do what clang's do: either the machine code is the same, or the two compilers' IR leaves
//! the same memory when it runs on the CPU.

mod inputs;
mod machine_code;
#[path = "../sources/mod.rs"]
mod sources;
mod trial;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;

use crate::sources::{Compiler, Corpus, Source};
use crate::trial::Verdict;

const WITHOUT_PASSES: &[&str] = &["-gline-tables-only", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];

/// Compares each kernel with clang's: by its machine code, or else by running both on seeded inputs.
#[derive(Parser)]
#[command(bin_name = "./x agree")]
struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
    /// The most inputs to try on a kernel
    #[arg(long, default_value = "24")]
    tries: u64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (mut counts, mut skipped) = (BTreeMap::new(), 0);
    for source in arguments.corpus.sources()? {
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
    let output = tempfile::tempdir()?;
    let output = output.path().join("output");
    let mut command = arguments.corpus.command(compiler, source, &output)?;
    command.args(flags);
    let result = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !result.status.success() {
        let log = String::from_utf8_lossy(&result.stderr);
        return Err(anyhow!("{compiler:?}: {}", log.lines().find(|line| line.contains("error")).unwrap_or("failed")));
    }
    Ok(fs::read(output)?)
}
