//! Loads and stores of global memory.

use hir::{Quals, Ty};

use super::builder::{Builder, Scalar, U8};
use super::layout::{Layout, bits, deposit, mask_of};
use super::plan::Plan;
use super::shared;
use crate::Result;
use crate::ir::Op;

/// The widest access.
pub const VECTOR_BYTES: u32 = 16;

/// The bits of the position, among `allowed`, whose elements are consecutive, aligned and under one mask.
pub fn vector_bits(op: &Op, plan: &Plan<'_>, allowed: u32) -> Vec<u32> {
    let pointer = &plan.facts[op.operands[0].index()];
    let unit = plan.function.values[op.operands[0]].element.pointee().map_or(0, |element| element.bytes().ilog2());
    let allowed = allowed & op.mask().map_or(!0, |mask| plan.facts[mask.index()].equal());
    let next = |power: u32| pointer.bit_with_step(1 << power).filter(|bit| allowed >> bit & 1 != 0);
    let mut chain: Vec<_> = (unit..VECTOR_BYTES.ilog2()).map_while(next).collect();
    while pointer.align_at(mask_of(chain.iter().copied())) < unit + chain.len() as u32 && chain.pop().is_some() {}
    chain
}

/// The position of its first element, and its registers.
type Vector = (u32, Vec<usize>);

pub fn vectors(layout: Layout, vector_bits: &[u32]) -> Vec<Vector> {
    let lanes =
        |first: u32| (0..1 << vector_bits.len()).map(move |lane| first | deposit(lane, vector_bits.iter().copied()));
    let firsts = layout.without(mask_of(vector_bits.iter().copied())).positions();
    firsts.map(|first| (first, lanes(first).map(|position| layout.register(position)).collect())).collect()
}

/// Vectors that are under one condition share a branch.
fn by_mask<'a>(vectors: &'a [Vector], mask: Option<&[Scalar]>) -> Vec<(Scalar, Vec<&'a Vector>)> {
    let mut groups: Vec<(Scalar, Vec<_>)> = Vec::new();
    for vector in vectors {
        let condition = mask.map_or(Scalar::TRUE, |mask| mask[vector.1[0]]);
        match groups.iter_mut().find(|group| group.0 == condition) {
            Some((_, group)) => group.push(vector),
            None => groups.push((condition, vec![vector])),
        }
    }
    groups
}

/// Where the distance between two of a thread's pointers is known, one serves for both.
pub fn address(
    code: &mut Builder<'_>,
    op: &Op,
    plan: &Plan<'_>,
    layout: Layout,
    pointers: &[Scalar],
    position: u32,
) -> Scalar {
    let facts = &plan.facts[op.operands[0].index()];
    let known = if facts.is_claimed { 0 } else { facts.known() };
    let distance: i64 = bits(position & known).filter_map(|bit| facts.steps[bit as usize]).sum();
    code.offset(pointers[layout.register(position & !known)], U8, Scalar::constant(Ty::LONG, distance as u64))
}

pub fn load(
    code: &mut Builder<'_>,
    op: &Op,
    plan: &Plan<'_>,
    layout: Layout,
    operands: &[&[Scalar]],
) -> Result<Vec<Scalar>> {
    code.order(op, layout, plan);
    // Memory that is changing under the kernel is read once, so that all threads agree.
    let (reads, quals) =
        if op.is_volatile() { (code.owns(layout), Quals::VOLATILE) } else { (Scalar::TRUE, Quals::empty()) };
    let ty = code.type_of(plan.function.values[op.results[0]].element);
    let mut values =
        operands.get(2).map_or_else(|| vec![Scalar::constant(ty, 0); layout.registers()], |other| other.to_vec());
    let (vectors, mut loaded) = (vectors(layout, &vector_bits(op, plan, layout.register_mask())), Vec::new());
    let mut groups = Vec::new();
    for (mask, group) in by_mask(&vectors, operands.get(1).copied()) {
        let (wanted, mut accesses) = (code.and(reads, mask), Vec::new());
        for (position, registers) in group {
            let other = code.pack(&registers.iter().map(|&register| values[register]).collect::<Vec<_>>());
            accesses.push((address(code, op, plan, layout, operands[0], *position), other));
            loaded.push(registers);
        }
        groups.push((wanted, accesses));
    }
    // All the loads are under way before any is waited for.
    let results: Vec<_> =
        groups.iter().flat_map(|(wanted, accesses)| code.load_all(*wanted, accesses, quals)).collect();
    for (registers, vector) in loaded.into_iter().zip(results) {
        registers.iter().zip(code.unpack(vector, ty)).for_each(|(&register, value)| values[register] = value);
    }
    if op.is_volatile() { shared::share(code, values, layout) } else { Ok(values) }
}

pub fn store(code: &mut Builder<'_>, op: &Op, plan: &Plan<'_>, layout: Layout, operands: &[&[Scalar]]) {
    code.order(op, layout, plan);
    // Of the threads that would race to write one value to one place, only the first does.
    let repeats = op.operands.iter().fold(!0, |all, operand| all & plan.facts[operand.index()].equal());
    let owns = code.owns_part(layout, repeats, 0);
    let vectors = vectors(layout, &vector_bits(op, plan, layout.register_mask()));
    for (mask, group) in by_mask(&vectors, operands.get(2).copied()) {
        let wanted = code.and(owns, mask);
        code.when(wanted, |code| {
            for (position, registers) in group {
                let pointer = address(code, op, plan, layout, operands[0], *position);
                let vector = code.pack(&registers.iter().map(|&register| operands[1][register]).collect::<Vec<_>>());
                code.store(pointer, vector);
            }
        });
    }
}
