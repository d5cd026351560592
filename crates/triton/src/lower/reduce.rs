//! `tt.reduce`: within each thread, then between the lanes of a wave, then between waves.

use smallvec::SmallVec;

use super::builder::Scalar;
use super::kernel::Kernel;
use super::layout::{Layout, mask_of};
use super::shared::{self, Move};
use crate::Result;
use crate::ir::Op;
use crate::ops::{Code, IntOp};

/// The elements at one position of all the operands.
pub type Item = SmallVec<[Scalar; 2]>;

pub fn items(tensors: &[impl AsRef<[Scalar]>]) -> Vec<Item> {
    let item = |register: usize| tensors.iter().map(|tensor| tensor.as_ref()[register]).collect();
    (0..tensors[0].as_ref().len()).map(item).collect()
}

pub fn tensors(items: &[Item]) -> Vec<Vec<Scalar>> {
    (0..items[0].len()).map(|operand| items.iter().map(|item| item[operand]).collect()).collect()
}

/// Whether the region surely gives the same for its arguments in either order.
pub fn commutes(op: &Op) -> bool {
    let [block] = &op.regions[0][..] else { return false };
    let ([only, end], &[left, right]) = (&block.ops[..], &block.args[..]) else { return false };
    let is_symmetric = matches!(
        only.code(),
        Code::Int(IntOp::Add | IntOp::Mul | IntOp::And | IntOp::Or | IntOp::Xor | IntOp::Min | IntOp::Max, _)
            | Code::Float("+" | "*" | "fmax" | "fmin" | "maximum" | "minimum", _)
    );
    is_symmetric && end.operands == only.results && (only.operands == [left, right] || only.operands == [right, left])
}

/// A sum may take in the product that gave one of its terms, and then the order matters after all.
fn may_fuse(op: &Op) -> bool {
    op.regions[0][0].ops[0].code() == Code::Float("+", 2)
}

impl Kernel<'_> {
    pub fn combine(&mut self, op: &Op, left: &Item, right: &Item) -> Result<Item> {
        self.apply(op, &[&left[..], right].concat())
    }

    pub fn swap_lanes(&mut self, item: &Item, lane_bit: u32) -> Item {
        item.iter().map(|&value| self.code.swap_lanes(value, lane_bit)).collect()
    }

    /// Gives each thread the items for all values of the bits in `mask`.
    pub fn gather_items(&mut self, held: &[Item], from: Layout, mask: u32) -> Result<Vec<Item>> {
        let tensors = tensors(held);
        let moves: Vec<_> = tensors.iter().map(|values| Move { values, from, to: from.gathered(mask) }).collect();
        Ok(items(&shared::exchange(&mut self.code, &moves)?))
    }

    /// Combines the registers that differ only in the bits of `mask`.
    fn fold(&mut self, op: &Op, items: Vec<Item>, layout: Layout, mask: u32) -> Result<Vec<Item>> {
        let rest = layout.without(mask);
        let mut folded: Vec<Option<Item>> = vec![None; rest.registers()];
        for (position, item) in layout.positions().zip(items) {
            let held = &mut folded[rest.register(position)];
            *held = Some(if let Some(earlier) = held { self.combine(op, earlier, &item)? } else { item });
        }
        Ok(folded.into_iter().flatten().collect())
    }

    pub fn reduce(&mut self, op: &Op, mut layout: Layout, operands: &[&[Scalar]]) -> Result<Vec<Vec<Scalar>>> {
        let axis = mask_of(self.plan.function.values[op.operands[0]].axis_bits(op.axis()));
        let own = axis & layout.register_mask();
        let mut held = self.fold(op, items(operands), layout, own)?;
        layout = layout.without(own);

        let mut lanes = 0;
        for lane_bit in 0..self.code.machine.lane_bits {
            let Some(bit) = layout.given_by(lane_bit).filter(|bit| axis >> bit & 1 != 0) else { continue };
            for item in &mut held {
                let other = self.swap_lanes(item, lane_bit);
                *item = self.combine(op, item, &other)?;
            }
            (layout, lanes) = (layout.without(1 << bit), lanes | 1 << lane_bit);
        }

        if layout.mask & axis != 0 {
            let all = self.gather_items(&held, layout, axis)?;
            held = self.fold(op, all, layout.gathered(axis), axis)?;
        } else if lanes != 0 && (!commutes(op) || layout.mask == 0 && may_fuse(op)) {
            // The lanes combined in different orders, and a branch needs their copies to agree to the last bit.
            held.iter_mut().flatten().for_each(|value| *value = self.code.first_of_lanes(*value, lanes));
        }
        Ok(tensors(&held))
    }
}
