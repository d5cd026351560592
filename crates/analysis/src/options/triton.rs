//! The flags for Triton IR.

use hir::gpu::Target;

use super::draft::Draft;
use super::flags::Effect::{Switch, Text};
use super::flags::{Flag, flag};
use super::{Action, Format, Input};

const DEFAULT_WARPS: u32 = 4;
const MAX_THREADS: u32 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Triton {
    warps: Option<u32>,
    /// `None` leaves it to each loop.
    pub stages: Option<u32>,
}

impl Triton {
    pub const MAX_STAGES: u32 = 16;

    pub fn warps(self) -> u32 {
        self.warps.unwrap_or(DEFAULT_WARPS)
    }

    pub fn threads(self, target: &Target) -> u32 {
        self.warps().saturating_mul(target.wave_size)
    }

    pub(super) fn check(self, inputs: &[Input], action: Action, targets: &[Target]) -> Result<(), String> {
        let is_triton = |input: &Input| input.format == Format::TritonIr;
        if action == Action::TritonIr && !inputs.iter().all(is_triton) {
            return Err("--emit=ttir takes only Triton IR: .ttir or .mlir files, or -x ttir".to_owned());
        }
        if self != Triton::default() && !inputs.iter().any(is_triton) {
            return Err("--num-warps and --num-stages are for Triton IR: .ttir or .mlir files, or -x ttir".to_owned());
        }
        if action == Action::Preprocess && inputs.iter().any(is_triton) {
            return Err("Triton IR has no preprocessor; --emit=ttir prints it".to_owned());
        }
        targets.iter().find(|target| self.threads(target) > MAX_THREADS).map_or(Ok(()), |target| {
            Err(format!("--num-warps may be at most {} for {}", MAX_THREADS / target.wave_size, target.gpu.name))
        })
    }
}

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag(&["--num-warps"], Text("N", warps), "Run each program as a block of N waves, a power of two [default: 4]"),
    flag(&["--num-stages"], Text("N", stages),
        "Issue a loop's loads N - 1 iterations ahead [default: the loop's tt.num_stages, or 1]"),
    flag(&["--emit"], Text("ttir", emit), "Write the Triton IR, after any pipelining"),
    flag(&["-verify-diagnostics"], Switch(verify), "As -verify, but a file need not expect anything"),
];

fn warps(draft: &mut Draft, text: &str) -> Result<(), String> {
    let count = text.parse().ok().filter(|count: &u32| count.is_power_of_two()).ok_or("expected a power of two")?;
    draft.options.triton.warps = Some(count);
    Ok(())
}

fn stages(draft: &mut Draft, text: &str) -> Result<(), String> {
    let count = text.parse().ok().filter(|count| (1..=Triton::MAX_STAGES).contains(count));
    draft.options.triton.stages = Some(count.ok_or_else(|| format!("expected 1 to {}", Triton::MAX_STAGES))?);
    Ok(())
}

fn emit(draft: &mut Draft, kind: &str) -> Result<(), String> {
    draft.emit_triton = true;
    if kind == "ttir" { Ok(()) } else { Err("expected ttir; -S and -emit-llvm write the other forms".to_owned()) }
}

fn verify(draft: &mut Draft) {
    draft.expectations.prefixes.push("expected".to_owned());
    draft.expectations.may_be_empty = true;
}
