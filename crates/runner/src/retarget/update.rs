//! Finds the two halves of an update in place, such as `y[i] += x`, which need only one check between them.

use inkwell::AtomicOrdering;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::Value;

use super::location;

/// Keeps the search short in a long block.
const REACH: usize = 32;

/// The store on the same line that writes back to where `load` read, with no synchronisation in between.
pub fn write_back(load: Value<'_>) -> Option<Value<'_>> {
    let line = |step| location(step).map(|place| (place.file, place.line));
    std::iter::successors(Some(load), |step| step.next_instruction())
        .take(REACH)
        .take_while(|&step| is_plain(step))
        .find(|step| {
            step.is(Op::Store)
                && (step.operand(0).ty(), step.align()) == (load.ty(), load.align())
                && is_same(step.operand(1), load.operand(0), 8)
        })
        .filter(|&store| line(store) == line(load))
}

fn is_plain(step: Value<'_>) -> bool {
    match step.opcode() {
        Some(Op::Load | Op::Store) => step.ordering() == AtomicOrdering::NotAtomic && !step.is_volatile(),
        opcode => !matches!(opcode, Some(Op::Call | Op::Fence | Op::AtomicRMW | Op::AtomicCmpXchg)),
    }
}

/// The code is not optimised, so it computes an address each time that the source does.
fn is_same<'c>(a: Value<'c>, b: Value<'c>, depth: u32) -> bool {
    let is_alike = || match a.opcode().filter(|_| (a.opcode(), a.ty()) == (b.opcode(), b.ty())) {
        Some(Op::GetElementPtr) => a.indexed_type() == b.indexed_type() && a.operands().count() == b.operands().count(),
        opcode => matches!(opcode, Some(Op::SExt | Op::ZExt | Op::AddrSpaceCast | Op::Add | Op::Sub | Op::Mul)),
    };
    a == b || depth > 0 && is_alike() && a.operands().zip(b.operands()).all(|(a, b)| is_same(a, b, depth - 1))
}
