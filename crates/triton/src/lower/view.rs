//! The operations that only move elements, as maps from the bits of a result's position to those of an operand's.

use super::builder::{Builder, Scalar};
use super::layout::{Layout, bits, mask_of};
use crate::ir::{Op, Value, Values};
use crate::ops::Code;

pub struct View {
    /// For each bit of the result's position.
    map: Vec<Option<u32>>,
    source_bits: u32,
    /// The bit of the result's position that picks one of two operands.
    pub selector: Option<u32>,
    /// What is set in every position that is read.
    pub fixed: u32,
}

impl View {
    pub fn new(op: &Op, result: Value, values: &Values) -> View {
        let (from, to) = (&values[op.operands[0]], &values[result]);
        let (count, source_bits) = (to.position_bits(), from.position_bits());
        let by_axes = |source_axis: &dyn Fn(usize) -> usize| {
            let of_axis = |axis| {
                let mut source = from.axis_bits(source_axis(axis));
                to.axis_bits(axis).map(move |_| source.next())
            };
            (0..to.shape.len()).rev().flat_map(of_axis).collect()
        };
        let (map, selector) = match op.code() {
            Code::Broadcast => (by_axes(&|axis| axis), None),
            Code::Transpose => (by_axes(&|axis| op.attributes.ints("order")[axis] as usize), None),
            Code::Join => ((0..count).map(|bit| bit.checked_sub(1)).collect(), Some(0)),
            Code::Split => ((1..=count).map(Some).collect(), None),
            code => {
                let map = (0..count).map(|bit| (bit < source_bits).then_some(bit)).collect();
                (map, (code == Code::Concatenate).then_some(source_bits))
            }
        };
        View { map, source_bits, selector, fixed: u32::from(result != op.results[0]) }
    }

    pub fn source_bit(&self, bit: u32) -> Option<u32> {
        self.map[bit as usize]
    }

    /// The layout of the operands from which no thread needs another's elements.
    pub fn source_layout(&self, result: Layout) -> Layout {
        result.mapped(self.source_bits, |bit| self.source_bit(bit))
    }

    pub fn result_layout(&self, source: Layout) -> Layout {
        source.mapped(self.map.len() as u32, |bit| {
            self.map.iter().position(|&from| from == Some(bit)).map(|at| at as u32)
        })
    }

    pub fn lower(&self, code: &mut Builder<'_>, layout: Layout, operands: &[&[Scalar]]) -> Vec<Scalar> {
        let source = self.source_layout(layout);
        let element = |position| {
            let register = source.register(self.fixed | mask_of(bits(position).filter_map(|bit| self.source_bit(bit))));
            let Some(selector) = self.selector else { return operands[0][register] };
            let field = code.field(layout, position, selector..selector + 1);
            let is_second = code.is_not_zero(field);
            code.select(is_second, operands[1][register], operands[0][register])
        };
        layout.positions().map(element).collect()
    }
}
