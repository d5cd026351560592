//! Chooses the layouts in which each value is computed.
//!
//! Going forwards, large loads and `tt.dot` give their results a *preferred* layout, which what is computed from them
//! inherits. Going backwards, each use asks for its operands in the layout that it works in. A value with a preference is
//! computed once, and converted through shared memory for the uses that differ. One without, such as an index or a mask,
//! is computed afresh in each layout that is asked for. What nothing asks for is not computed.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dot::{self, Product};
use super::facts::Facts;
use super::flow::{self, Definition};
use super::gpu::Machine;
use super::layout::{Layout, mask_of};
use super::memory;
use super::view::View;
use crate::ir::{Function, Op, Value, walk};
use crate::ops::Code;

/// Enough for a preference to get around a nest of loops. The plan is right wherever it stops.
const PASSES: usize = 4;
/// Past this, a value is converted instead of being computed again.
const MAX_RECOMPUTATIONS: usize = 6;
/// An access is coalesced if neighbouring lanes cover this many bytes, which is a sector of a cache line.
const SECTOR_BYTES: u32 = 32;

type Layouts = SmallVec<[Layout; 1]>;

pub struct Plan<'a> {
    pub function: &'a Function,
    pub facts: &'a [Facts],
    machine: Machine<'a>,
    /// The bits that the widest access takes at once, by the size of the tensor and its fastest bit. Tensors that
    /// agree in those share a layout.
    widths: FxHashMap<(u32, u32), u32>,
    /// Whether the rows of products are reduced or multiplied again, which is cheaper within a wave.
    keeps_rows: bool,
    preferred: Vec<Option<Preference>>,
    computed: Vec<Layouts>,
    converted: Vec<Layouts>,
}

#[derive(Clone, Copy, PartialEq)]
struct Preference {
    layout: Layout,
    is_product: bool,
}

/// Whether an operation runs even if nothing uses its results.
pub fn has_effect(op: &Op) -> bool {
    let code = op.code();
    let is_marker = matches!(code, Code::Store | Code::Barrier | Code::Print | Code::Assert);
    is_marker || code.is_atomic() || code.is_control() || op.is_volatile()
}

impl<'a> Plan<'a> {
    pub fn new(function: &'a Function, sources: &[Vec<Value>], facts: &'a [Facts], machine: Machine<'a>) -> Self {
        let count = function.values.count();
        let mut plan = Plan {
            function,
            facts,
            machine,
            widths: FxHashMap::default(),
            keeps_rows: false,
            preferred: vec![None; count],
            computed: vec![Layouts::new(); count],
            converted: vec![Layouts::new(); count],
        };
        let mut row_users = 0;
        walk(&function.body, &mut |op| match op.code() {
            Code::Dot | Code::Reduce => row_users += 1,
            Code::Load | Code::Store => {
                let (pointer, width) = (op.operands[0], memory::vector_bits(op, &plan, !0).len() as u32);
                let widest =
                    plan.widths.entry((plan.size(pointer), plan.fastest_bit(pointer).unwrap_or(0))).or_default();
                *widest = width.max(*widest);
            }
            _ => {}
        });
        plan.keeps_rows = row_users > 1;
        let definitions = flow::definitions(function);
        for _ in 0..PASSES {
            for &(value, definition) in &definitions {
                plan.preferred[value.index()] = plan.prefer(value, definition, &sources[value.index()]);
            }
        }
        plan.ask(&definitions, sources);
        plan
    }

    pub fn computed(&self, value: Value) -> &[Layout] {
        &self.computed[value.index()]
    }

    /// The layouts that are made from the first that is computed.
    pub fn converted(&self, value: Value) -> &[Layout] {
        &self.converted[value.index()]
    }

    fn size(&self, value: Value) -> u32 {
        self.function.values[value].position_bits()
    }

    /// The bit of the position that leads from one element in memory to the next.
    fn fastest_bit(&self, pointer: Value) -> Option<u32> {
        let (facts, bytes) =
            (&self.facts[pointer.index()], i64::from(self.function.values[pointer].element.pointee()?.bytes()));
        facts.bit_with_step(bytes).or_else(|| facts.bit_with_step(-bytes))
    }

    /// From `fastest` on, a few bits go to registers and the next to threads.
    fn coalesced(&self, size: u32, fastest: u32) -> Layout {
        let width = self
            .widths
            .get(&(size, fastest))
            .map_or(0, |&width| width.min(size.saturating_sub(self.machine.thread_bits)));
        let order = (fastest..size).chain(0..fastest).skip(width as usize);
        Layout::new(size, order.take(self.machine.thread_bits as usize).map(Some))
    }

    /// A product's layout first, then the one with the fewest copies, then the earliest.
    fn best(&self, values: impl Iterator<Item = Value>) -> Option<Preference> {
        let preferences = values.filter_map(|value| self.preferred[value.index()]);
        preferences.min_by_key(|preference| (Reverse(preference.is_product), preference.layout.registers()))
    }

    fn natural(&self, values: &[Value]) -> Preference {
        let plain = || Preference { layout: self.coalesced(self.size(values[0]), 0), is_product: false };
        self.best(values.iter().copied()).unwrap_or_else(plain)
    }

    /// An access works where its operands are, unless a wave's accesses would then be scattered without need.
    fn access(&self, op: &Op) -> Layout {
        let (pointer, size) = (op.operands[0], self.size(op.operands[0]));
        let Some(fastest) = self.fastest_bit(pointer) else { return self.natural(&op.operands).layout };
        let bytes = self.function.values[pointer].element.pointee().map_or(1, |element| element.bytes());
        let is_coalesced = |layout: &Layout| {
            let sector = (fastest..size).take((SECTOR_BYTES / bytes).ilog2() as usize);
            let lanes = sector.clone().filter_map(|bit| layout.thread_bit(bit));
            let is_vector = sector.clone().map(|bit| layout.thread_bit(bit).is_some()).is_sorted();
            is_vector && lanes.clone().count() > 0 && lanes.clone().all(|lane| lane < self.machine.lane_bits)
        };
        let given = self.best(op.operands.iter().rev().copied()).map(|preference| preference.layout);
        let is_small = |layout: &Layout| size <= self.machine.thread_bits && layout.registers() <= 4;
        given.filter(|layout| is_small(layout) || is_coalesced(layout)).unwrap_or_else(|| self.coalesced(size, fastest))
    }

    pub fn product(&self, op: &Op) -> Product {
        let follows_product = self.preferred[op.operands[0].index()].is_some_and(|preference| preference.is_product);
        dot::plan(op, &self.function.values, self.machine, self.keeps_rows, follows_product)
    }

    fn prefer(&self, value: Value, definition: Definition<'_>, sources: &[Value]) -> Option<Preference> {
        let plain = |layout| Some(Preference { layout, is_product: false });
        let op = match definition {
            _ if self.size(value) == 0 => return None,
            Definition::Op(op) => op,
            _ => return self.best(sources.iter().rev().copied()),
        };
        match op.code() {
            Code::Splat | Code::Broadcast => None,
            code if code.is_view() => self.best(op.operands.iter().copied()).map(|source| Preference {
                layout: View::new(op, value, &self.function.values).result_layout(source.layout),
                ..source
            }),
            code if code.is_simple() => self.best(op.operands.iter().copied()),
            // Reading a small tensor again is cheaper than converting it.
            Code::Load if self.size(value) <= self.machine.thread_bits && !op.is_volatile() => {
                self.best(op.operands.iter().copied())
            }
            Code::Dot => Some(Preference { layout: self.product(op).result, is_product: true }),
            Code::Reduce => {
                let (source, axis) =
                    (self.natural(&op.operands), self.function.values[op.operands[0]].axis_bits(op.axis()));
                Some(Preference { layout: source.layout.without(mask_of(axis)).closed_up(), ..source })
            }
            Code::Scan | Code::Map => Some(self.natural(&op.operands)),
            Code::Gather => Some(self.natural(&op.operands[1..])),
            Code::Histogram => plain(self.coalesced(self.size(value), 0)),
            _ => plain(self.access(op)),
        }
    }

    /// The layout that an operation with an effect works in.
    pub fn layout_of_effect(&self, op: &Op) -> Layout {
        match op.results.first() {
            Some(result) => self.preferred[result.index()].map_or(Layout::SCALAR, |preference| preference.layout),
            None if op.code().is_access() => self.access(op),
            None => Layout::SCALAR,
        }
    }

    /// The layout in which `op` needs each operand, to give `result` in `layout`.
    pub fn operand_layouts(&self, op: &Op, result: Option<Value>, layout: Layout) -> Vec<Layout> {
        let own = |operand: &Value| self.natural(&[*operand]).layout;
        let all = |layout| {
            op.operands.iter().map(|&operand| if self.size(operand) == 0 { Layout::SCALAR } else { layout }).collect()
        };
        match (op.code(), result) {
            (code, Some(result)) if code.is_view() => {
                all(View::new(op, result, &self.function.values).source_layout(layout))
            }
            (Code::Dot, _) => {
                let factors = self.product(op).factors.unwrap_or([own(&op.operands[0]), own(&op.operands[1])]);
                factors.into_iter().chain([layout]).collect()
            }
            (Code::Reduce | Code::Histogram, _) => all(self.natural(&op.operands).layout),
            (Code::Gather, _) => vec![own(&op.operands[0]), layout],
            (Code::Print | Code::Assert, _) => op.operands.iter().map(own).collect(),
            _ => all(layout),
        }
    }

    fn ask(&mut self, definitions: &[(Value, Definition<'_>)], sources: &[Vec<Value>]) {
        let mut defined = vec![Definition::Chosen; sources.len()];
        definitions.iter().for_each(|&(value, definition)| defined[value.index()] = definition);
        let scalars = |values: &[Value]| values.iter().map(|&value| (value, Layout::SCALAR)).collect::<Vec<_>>();
        let operands = |plan: &Self, op: &Op, result, layout| {
            op.operands.iter().copied().zip(plan.operand_layouts(op, result, layout)).collect::<Vec<_>>()
        };
        let mut asked = Vec::new();
        walk(&self.function.body, &mut |op| match op.code() {
            Code::For => asked.extend(scalars(&op.operands[..3])),
            Code::If | Code::Condition | Code::BranchIf => asked.extend(scalars(&op.operands[..1])),
            Code::Reduce | Code::Scan | Code::Map => {
                let exits = op.regions[0].iter().map(|block| block.terminator());
                asked.extend(exits.flat_map(|exit| scalars(&exit.operands)));
            }
            code if has_effect(op) && !code.is_control() => {
                asked.extend(operands(self, op, None, self.layout_of_effect(op)))
            }
            _ => {}
        });
        while let Some((value, wanted)) = asked.pop() {
            let (index, definition) = (value.index(), defined[value.index()]);
            let is_view = matches!(definition, Definition::Op(op) if op.code().is_view());
            let layout = match self.preferred[index].filter(|_| !is_view) {
                Some(preference) => preference.layout,
                None if self.computed[index].len() < MAX_RECOMPUTATIONS || self.computed[index].contains(&wanted) => {
                    wanted
                }
                None => self.computed[index][0],
            };
            if layout != wanted && !self.converted[index].contains(&wanted) {
                self.converted[index].push(wanted);
            }
            if !self.computed[index].contains(&layout) {
                self.computed[index].push(layout);
                match definition {
                    Definition::Op(op) => asked.extend(operands(self, op, Some(value), layout)),
                    _ => asked.extend(sources[index].iter().map(|&source| (source, layout))),
                }
            }
        }
    }
}
