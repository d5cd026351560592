//! `tt.scan`.
//!
//! Each thread first scans its own runs of consecutive elements. Then the other bits of the axis are taken from the
//! lowest, a few at a time. Each step joins neighbouring segments: it forms their total for the next step, and adds the
//! totals of the earlier segments to what each run will get from before it.

use std::ops::Range;

use hir::BinaryOp;

use super::builder::Scalar;
use super::kernel::Kernel;
use super::layout::{Layout, mask_of};
use super::reduce::{self, Item};
use crate::Result;
use crate::ir::Op;

/// What comes before a run. There is no neutral item, so a flag says whether there is anything.
#[derive(Clone)]
struct Carry {
    item: Item,
    exists: Scalar,
}

/// What one step finds for a group of segments.
struct Joined {
    /// For each segment but the first, the total of those before it.
    before: Vec<Item>,
    total: Item,
}

impl Kernel<'_> {
    pub fn scan(&mut self, op: &Op, layout: Layout, operands: &[&[Scalar]]) -> Result<Vec<Vec<Scalar>>> {
        let (axis, is_reversed) =
            (self.plan.function.values[op.operands[0]].axis_bits(op.axis()), op.attributes.flag("reverse"));
        let own = mask_of(axis.clone().take_while(|&bit| layout.thread_bit(bit).is_none()));
        let (runs, mut items) = (layout.without(own), reduce::items(operands));
        let mut totals = Vec::new();
        for run in runs.positions() {
            let registers = registers_along(layout, run, own, is_reversed);
            for pair in registers.windows(2) {
                items[pair[1]] = self.combine(op, &items[pair[0]], &items[pair[1]])?;
            }
            totals.push(items[registers[registers.len() - 1]].clone());
        }

        // A run of one element can be its own carry, which then always exists.
        let exists = if own == 0 { Scalar::TRUE } else { Scalar::FALSE };
        let mut carries: Vec<_> = totals.iter().map(|total| Carry { item: total.clone(), exists }).collect();
        let lane_bits = self.code.machine.lane_bits;
        let in_wave = |bit: u32| layout.thread_bit(bit).map(|thread_bit| thread_bit < lane_bits);
        let (rest, mut segments) = (axis.filter(|bit| own >> bit & 1 == 0).collect::<Vec<_>>(), runs);
        for step in rest.chunk_by(|&low, &high| in_wave(low) == in_wave(high) && in_wave(low) != Some(true)) {
            let step = step[0]..step[0] + step.len() as u32;
            let joined = self.join(op, &totals, segments, step.clone())?;
            segments = segments.without(mask_of(step.clone()));
            for (run, carry) in runs.positions().zip(&mut carries) {
                let place = self.code.field(runs, run, step.clone());
                let place = self.code.with(BinaryOp::Xor, place, if is_reversed { (1 << step.len()) - 1 } else { 0 });
                self.extend(op, carry, &joined[segments.register(run)].before, place)?;
            }
            totals = joined.into_iter().map(|joined| joined.total).collect();
        }

        for (position, item) in layout.positions().zip(&mut items) {
            let Carry { item: carried, exists } = &carries[runs.register(position)];
            *item = if own == 0 { carried.clone() } else { self.prepend(op, carried, item, *exists, item)? };
        }
        Ok(reduce::tensors(&items))
    }

    fn join(&mut self, op: &Op, totals: &[Item], layout: Layout, step: Range<u32>) -> Result<Vec<Joined>> {
        let (mask, is_reversed) = (mask_of(step.clone()), op.attributes.flag("reverse"));
        let totals = match layout.thread_bit(step.start) {
            Some(lane_bit) if lane_bit < self.code.machine.lane_bits => {
                let is_later = self.code.thread_is(1 << lane_bit, u32::from(!is_reversed) << lane_bit);
                let join = |own: &Item| {
                    let other = self.swap_lanes(own, lane_bit);
                    let is_later = if reduce::commutes(op) { Scalar::TRUE } else { is_later };
                    let (first, second) = (self.choose(is_later, &other, own), self.choose(is_later, own, &other));
                    Ok(Joined { total: self.combine(op, &first, &second)?, before: vec![other] })
                };
                return totals.iter().map(join).collect();
            }
            Some(_) => &self.gather_items(totals, layout, mask)?,
            None => totals,
        };
        let join = |group| {
            let mut before: Vec<Item> = Vec::new();
            for register in registers_along(layout.gathered(mask), group, mask, is_reversed) {
                let next = &totals[register];
                before.push(before.last().map_or_else(|| Ok(next.clone()), |sum| self.combine(op, sum, next))?);
            }
            Ok(Joined { total: before.pop().expect("a group has segments"), before })
        };
        layout.without(mask).positions().map(join).collect()
    }

    /// Adds to `carry` what is before the segment at `place` in its group.
    fn extend(&mut self, op: &Op, carry: &mut Carry, before: &[Item], place: Scalar) -> Result<()> {
        if place.bits() == Some(0) {
            return Ok(());
        }
        let mut earlier = before[0].clone();
        for (index, item) in (2..).zip(&before[1..]) {
            let is_here = self.code.with(BinaryOp::Eq, place, index);
            earlier = self.choose(is_here, item, &earlier);
        }
        let (longer, is_later) =
            (self.prepend(op, &earlier, &carry.item, carry.exists, &earlier)?, self.code.is_not_zero(place));
        let exists = self.code.binary(BinaryOp::Or, is_later, carry.exists);
        let item = if carry.exists == Scalar::FALSE { longer } else { self.choose(is_later, &longer, &carry.item) };
        *carry = Carry { item, exists };
        Ok(())
    }

    fn prepend(&mut self, op: &Op, first: &Item, second: &Item, both_exist: Scalar, otherwise: &Item) -> Result<Item> {
        if both_exist == Scalar::FALSE {
            return Ok(otherwise.clone());
        }
        let both = self.combine(op, first, second)?;
        Ok(self.choose(both_exist, &both, otherwise))
    }

    fn choose(&mut self, test: Scalar, then: &Item, otherwise: &Item) -> Item {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.code.select(test, then, otherwise)).collect()
    }
}

/// The registers whose positions differ from `first` in the bits of `mask`, in the order of the scan.
fn registers_along(layout: Layout, first: u32, mask: u32, is_reversed: bool) -> Vec<usize> {
    let flip = if is_reversed { mask } else { 0 };
    layout.without(!mask).positions().map(|position| layout.register(first | position ^ flip)).collect()
}
