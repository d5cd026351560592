//! Estimates the vector registers that a function needs: the most 32-bit words that a lane holds at one time.
//!
//! A value is live from its definition to its last use on any path. From each use, a walk against the control flow
//! marks the blocks that the value must survive, and stops at the definition. Each block is then read backwards from
//! what it must hand on.

use inkwell::values::InstructionOpcode as Opcode;
use llvm::ir::{Block, Builder, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::uniformity::divergent_values;

/// The instructions in `dead` count as absent.
pub fn estimate<'ctx>(ir: &Builder<'ctx>, function: Value<'ctx>, dead: &FxHashSet<Value<'ctx>>) -> u64 {
    let blocks = function.blocks();
    let code = |block: Block<'ctx>| block.instructions().into_iter().filter(|instruction| !dead.contains(instruction));
    let divergent = divergent_values(function);
    let values = function.params().into_iter().chain(blocks.iter().flat_map(|&block| code(block)));
    let words: FxHashMap<_, _> =
        values.map(|value| (value, words(ir, value, &divergent))).filter(|&(_, words)| words > 0).collect();

    let mut predecessors = FxHashMap::<_, Vec<_>>::default();
    for &block in &blocks {
        block.successors().for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let mut live_out = FxHashMap::<_, FxHashSet<_>>::default();
    for (block, user) in blocks.iter().flat_map(|&block| code(block).map(move |user| (block, user))) {
        for (index, value) in (0..).zip(user.operands()).filter(|(_, value)| words.contains_key(value)) {
            let home = if value.is_instruction() { value.block() } else { blocks[0] };
            let before = |block| predecessors.get(&block).filter(|_| block != home).into_iter().flatten().copied();
            let mut pending: Vec<_> =
                if user.is(Opcode::Phi) { vec![user.incoming_block(index)] } else { before(block).collect() };
            while let Some(block) = pending.pop() {
                if live_out.entry(block).or_default().insert(value) {
                    pending.extend(before(block));
                }
            }
        }
    }

    let peak_in = |&block: &Block<'ctx>| {
        let mut live = live_out.remove(&block).unwrap_or_default();
        let mut now: u64 = live.iter().map(|value| words[value]).sum();
        let mut peak = now;
        for instruction in code(block).filter(|phi| !phi.is(Opcode::Phi)).rev() {
            if live.remove(&instruction) {
                now -= words[&instruction];
            }
            now += instruction
                .operands()
                .filter_map(|value| words.get(&value).filter(|_| live.insert(value)))
                .sum::<u64>();
            peak = peak.max(now);
        }
        peak
    };
    blocks.iter().map(peak_in).max().unwrap_or(0)
}

/// A condition is a mask in scalar registers. Most GPUs have no scalar floating point.
fn words<'ctx>(ir: &Builder<'ctx>, value: Value<'ctx>, divergent: &FxHashSet<Value<'ctx>>) -> u64 {
    let is_float = matches!(value.opcode(), Some(Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv));
    let in_lanes =
        (is_float || divergent.contains(&value)) && value.ty().is_sized() && value.ty().int_bits() != Some(1);
    if in_lanes { ir.bits_of(value.ty()).div_ceil(32) } else { 0 }
}
