//! Fuzzes a compile. Mutants that give new IR, or that draw a new message, become seeds themselves.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use crate::mutate::{Style, Token, group, statement};
use crate::{Fuzzer, Part};

/// Inputs to one process, which spreads the cost of starting it.
const BATCH: usize = 40;
const MOST_SEEDS: usize = 4000;
const LONGEST_SEED: usize = 6000;

const GPUS: [&str; 4] = ["gfx942", "gfx1100", "gfx942", "sm_90"];

#[derive(Default)]
pub struct Campaign {
    messages: HashSet<String>,
    /// Of the IR so far. Without this test the seeds would drift to ones that have no device code left.
    sizes: HashSet<u64>,
    pub accepted: usize,
}

impl Campaign {
    /// Says how many inputs it tried.
    pub fn round(&mut self, fuzzer: &mut Fuzzer) -> Result<usize> {
        let gpu = *fuzzer.mutator.pick(&GPUS);
        let mutants: Vec<_> = (0..BATCH).map(|_| mutant(fuzzer)).collect();
        let (fault, log) = run(fuzzer, gpu, &mutants)?;
        if fault.is_some() {
            for mutant in mutants {
                if let (Some(fault), _) = run(fuzzer, gpu, std::slice::from_ref(&mutant))? {
                    record(fuzzer, gpu, &fault, mutant)?;
                }
            }
            return Ok(BATCH);
        }
        for (index, mutant) in mutants.into_iter().enumerate() {
            let name = format!("{index}.");
            let error = log.lines().filter(|line| line.starts_with(&name)).find_map(|line| line.split_once(" error: "));
            self.accepted += usize::from(error.is_none());
            let is_kept = match error {
                Some((_, message)) => self.messages.insert(kind(message)) && fuzzer.part != Part::Checker,
                None if mutant.len() > LONGEST_SEED => false,
                None if fuzzer.part == Part::Preprocessor => fuzzer.mutator.rng.u8(..8) == 0,
                None => fs::metadata(fuzzer.scratch.path().join(format!("{index}.ll")))
                    .is_ok_and(|ir| self.sizes.insert(ir.len())),
            };
            if is_kept && fuzzer.seeds.len() < MOST_SEEDS {
                fuzzer.seeds.push(mutant);
            } else if is_kept {
                fuzzer.seeds[fuzzer.mutator.rng.usize(fuzzer.originals..MOST_SEEDS)] = mutant;
            }
        }
        Ok(BATCH)
    }
}

fn mutant(fuzzer: &mut Fuzzer) -> Vec<Token> {
    let (style, most) = match fuzzer.part {
        Part::Preprocessor => (Style::Directives, 6),
        Part::Parser => (Style::Tokens, 3),
        Part::Triton if fuzzer.mutator.rng.bool() => (Style::Tokens, 1),
        _ => (Style::Meaning, 2),
    };
    let (mut text, donor) = (fuzzer.seed(), fuzzer.seed());
    for _ in 0..fuzzer.mutator.rng.usize(1..=most) {
        let (range, tokens) = fuzzer.mutator.edit(style, &text, &donor);
        text.splice(range, tokens);
    }
    text
}

/// A message without its quotations and numbers.
pub fn kind(message: &str) -> String {
    message.split(['`', '\'']).step_by(2).flat_map(str::chars).filter(|c| !c.is_ascii_digit()).take(120).collect()
}

fn flags(part: Part) -> &'static str {
    match part {
        Part::Preprocessor => "-E",
        _ => "-O0 -S -emit-llvm -nogpulib -fverify-intermediate-code",
    }
}

/// What went wrong, if anything did, and the log.
fn run(fuzzer: &Fuzzer, gpu: &str, inputs: &[Vec<Token>]) -> Result<(Option<String>, String)> {
    let mut command = fuzzer.command(10);
    command.args(["-fcuda-is-device", "-fdiagnostics-format=short", "--offload-arch", gpu]);
    command.args(flags(fuzzer.part).split(' '));
    for (index, input) in inputs.iter().enumerate() {
        let name = format!("{index}.{}", fuzzer.part.extension());
        fs::write(fuzzer.scratch.path().join(&name), input.concat())?;
        command.arg(name);
    }
    let output = command.stdout(std::process::Stdio::null()).output()?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    let explained =
        log.split_once("internal error").map(|(_, rest)| rest.lines().next().unwrap_or_default().to_owned());
    let fault = explained.or_else(|| (!matches!(output.status.code(), Some(0 | 1))).then(|| output.status.to_string()));
    Ok((fault, log))
}

/// Cuts a new finding down, and saves it.
fn record(fuzzer: &mut Fuzzer, gpu: &str, fault: &str, mut input: Vec<Token>) -> Result<()> {
    // A panic is known by its place, and invalid IR by the verifier's first words.
    let identify = |fault: &str| match fault.split_once("is invalid: ") {
        Some((_, why)) => kind(why),
        None => fault.rsplit(" (").next().unwrap_or(fault).to_owned(),
    };
    if !fuzzer.known.insert(identify(fault)) {
        return Ok(());
    }
    // Each try at a hang would take its whole time limit.
    if !fault.starts_with("signal") {
        for piece in [statement, group] {
            let mut at = 0;
            while at < input.len() {
                let range = piece(&input, at);
                let shorter = [&input[..range.start], &input[range.end..]].concat();
                let (found, _) = run(fuzzer, gpu, std::slice::from_ref(&shorter))?;
                if !range.is_empty() && found.is_some_and(|found| identify(&found) == identify(fault)) {
                    (at, input) = (range.start, shorter);
                } else {
                    let next = input[at..].iter().position(|token| {
                        matches!(token.first(), Some(b';' | b'{' | b'}' | b'\n')) || token.contains(&b'\n')
                    });
                    at = next.map_or(input.len(), |next| at + next + 1);
                }
            }
        }
    }
    fuzzer.save(&format!("{fault} with --offload-arch={gpu} {}", flags(fuzzer.part)), &input.concat())
}
