//! Runs one kernel from two compilers on the same inputs, and compares what it leaves.

use std::collections::BTreeMap;

use anyhow::Result;
use runner::{Buffer, Checks, Config, Error, Program, Variable};

use crate::inputs::{self, Inputs};

pub const DIFFERENT: &str = "different";

/// The runs with an effect after which a kernel is not tried further.
const ENOUGH: usize = 6;

pub enum Verdict {
    Identical,
    /// In this many runs that had an effect.
    Agreeing(usize),
    NotRunnable(String),
    Different(String),
}

impl Verdict {
    pub fn label(&self) -> &'static str {
        match self {
            Verdict::Identical => "identical",
            Verdict::Agreeing(_) => "agreeing",
            Verdict::NotRunnable(_) => "not runnable",
            Verdict::Different(_) => DIFFERENT,
        }
    }

    pub fn detail(&self) -> String {
        match self {
            Verdict::Identical => String::new(),
            Verdict::Agreeing(runs) => format!("{runs} runs"),
            Verdict::NotRunnable(why) | Verdict::Different(why) => why.replace('\n', " "),
        }
    }
}

/// Races are let through: arbitrary indices cause them, and one block at a time makes their outcome repeatable.
pub fn load(ir: &[u8]) -> Result<Program> {
    Ok(Program::load(ir, &Config { checks: Checks::Bounds, quick: true, steps: Some(1_000_000), only: None })?)
}

pub fn compare(theirs: &mut Program, ours: &mut Program, symbol: &str, tries: u64) -> Result<Verdict> {
    let kernel = theirs.kernel(symbol)?.clone();
    theirs.reset()?;
    let variables = common_variables(theirs, ours);
    let is_unset = |variable: &&Variable| is_zero(theirs.view(variable.buffer));
    let unset: Vec<_> = variables.iter().map(|(variable, _)| variable).filter(is_unset).cloned().collect();
    let writable: Vec<_> = variables.iter().filter(|(variable, _)| !variable.read_only).collect();
    let (mut runs, mut failures) = (0, BTreeMap::new());
    for seed in 0..tries {
        // A counter may have to start at zero.
        let unset = if seed % 4 == 3 { &[][..] } else { &unset };
        let Inputs { launch, args, buffers } = inputs::prepare(theirs, &kernel, unset, seed)?;
        let before: Vec<_> = writable.iter().map(|(variable, _)| theirs.view::<u8>(variable.buffer).to_vec()).collect();
        if let Err(error) = theirs.launch(symbol, &launch, &args) {
            let summary =
                if let Error::Fault(finding) = &error { finding.summary.to_string() } else { error.to_string() };
            failures.entry(format!("{:?}", error.fault())).or_insert((0, summary)).0 += 1;
            continue;
        }
        let our_buffers = inputs::prepare(ours, &kernel, unset, seed)?.buffers;
        let different = |what: String| Ok(Verdict::Different(format!("seed {seed}, block {:?}: {what}", launch.block)));
        if let Err(error) = ours.launch(symbol, &launch, &args) {
            return different(format!("only clang's runs: {error}"));
        }
        let pairs = buffers.iter().zip(&our_buffers).enumerate();
        let places = pairs.map(|(index, (theirs, ours))| (format!("buffer {}", index + 1), theirs.0, ours.0));
        let named = writable.iter().map(|(variable, ours)| (format!("'{}'", variable.name), variable.buffer, *ours));
        for (name, their_buffer, our_buffer) in places.chain(named) {
            if let Some(difference) = difference(theirs.view(their_buffer), ours.view(our_buffer)) {
                return different(format!("{name} {difference}"));
            }
        }
        let output = theirs.take_output();
        if let Some(difference) = difference(&output, &ours.take_output()) {
            return different(format!("the output {difference}"));
        }
        let has_effect = !output.is_empty()
            || buffers.iter().any(|(buffer, tile)| !repeats(theirs.view(*buffer), tile))
            || writable.iter().zip(&before).any(|((variable, _), old)| theirs.view::<u8>(variable.buffer) != old);
        runs += usize::from(has_effect);
        if runs == ENOUGH {
            break;
        }
    }
    Ok(match failures.into_values().max() {
        _ if runs > 0 => Verdict::Agreeing(runs),
        Some((count, summary)) => Verdict::NotRunnable(format!("{count} of {tries} tries end like this: {summary}")),
        None => Verdict::NotRunnable("no try had an effect".to_owned()),
    })
}

/// The variables of `theirs` that `ours` has too, each with its place there. Literals are numbered, not named.
fn common_variables(theirs: &Program, ours: &Program) -> Vec<(Variable, Buffer)> {
    let is_named = |variable: &&Variable| !variable.symbol.is_empty() && !variable.symbol.contains('.');
    let named = theirs.variables().iter().filter(is_named).filter(|variable| variable.buffer.size > 0);
    named.filter_map(|variable| Some((variable.clone(), ours.variable(&variable.symbol).ok()?.buffer))).collect()
}

fn repeats(bytes: &[u8], tile: &[u8]) -> bool {
    bytes.chunks(tile.len()).all(|chunk| tile.starts_with(chunk))
}

fn is_zero(bytes: &[u8]) -> bool {
    repeats(bytes, &[0; 4096])
}

/// Tells of the first eight bytes that differ.
fn difference(theirs: &[u8], ours: &[u8]) -> Option<String> {
    if theirs == ours {
        return None;
    }
    let Some((index, words)) = theirs.chunks(8).zip(ours.chunks(8)).enumerate().find(|(_, (a, b))| a != b) else {
        return Some(format!("has {} bytes from clang, and {} from rhipcc", theirs.len(), ours.len()));
    };
    let [theirs, ours] = [words.0, words.1].map(|word| word.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    Some(format!("holds {theirs:016x} from clang and {ours:016x} from rhipcc at offset {}", index * 8))
}
