//! Which values may differ between the lanes of a wave. The rest can stay in scalar registers.
//!
//! Values differ if they come from a source that does, such as the lane's number, or if a branch on such a value
//! chooses between them. It serves estimates only: a join more than two blocks from its branch is missed.

use inkwell::values::InstructionOpcode as Opcode;
use llvm::ir::Value;
use rustc_hash::FxHashSet;

use crate::gpu::is_kernel_convention;

/// The address spaces that scalar loads can read.
const SCALAR_MEMORY: [u32; 2] = [1, 4];

/// What follows `llvm.amdgcn.` in the names of the intrinsics whose result is the same in every lane.
const UNIFORM_INTRINSICS: [&str; 8] =
    ["workgroup.id", "dispatch.", "implicitarg.", "kernarg.", "readfirstlane", "readlane", "ballot", "s."];

pub fn divergent_values(function: Value<'_>) -> FxHashSet<Value<'_>> {
    let instructions = function.body().into_iter();
    let mut pending: Vec<_> = instructions.filter(|&instruction| own_divergence(instruction) == Some(true)).collect();
    pending.extend(function.params().into_iter().filter(|_| !is_kernel_convention(function.calling_convention())));
    let mut divergent = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !divergent.insert(value) {
            continue;
        }
        pending.extend(value.users().filter(|&user| own_divergence(user).is_none()));
        if value.is(Opcode::Br) || value.is(Opcode::Switch) {
            let joins = value.successors().flat_map(|next| next.successors().chain([next]));
            pending
                .extend(joins.flat_map(|join| join.instructions().into_iter().take_while(|phi| phi.is(Opcode::Phi))));
        }
    }
    divergent
}

/// `None` if it depends on the operands.
fn own_divergence(instruction: Value<'_>) -> Option<bool> {
    match instruction.opcode()? {
        Opcode::AtomicRMW | Opcode::AtomicCmpXchg => Some(true),
        Opcode::Load => (!SCALAR_MEMORY.contains(&instruction.operand(0).ty().address_space()?)).then_some(true),
        Opcode::Call => {
            let callee = instruction.callee()?.name();
            match callee.strip_prefix("llvm.amdgcn.") {
                Some(name) => Some(!UNIFORM_INTRINSICS.iter().any(|uniform| name.starts_with(uniform))),
                None => (!callee.starts_with("llvm.")).then_some(true),
            }
        }
        _ => None,
    }
}
