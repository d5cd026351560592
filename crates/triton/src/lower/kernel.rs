//! Walks a kernel's operations, and keeps the registers that hold each value in each of its layouts.

use std::rc::Rc;

use base::{Diagnostic, Span};
use hir::{BinaryOp, StmtKind};
use rustc_hash::FxHashMap;

use super::builder::{Builder, Scalar, Variable};
use super::layout::Layout;
use super::plan::{Plan, has_effect};
use super::shared::{self, Move};
use super::view::View;
use super::{atomic, debug, elementwise, lookup, memory, reduce};
use crate::Result;
use crate::ir::{Block, Op, Value};
use crate::limits::{MAX_ELEMENTS_PER_THREAD, MAX_SCALAR_OPS};
use crate::ops::Code;

pub struct Kernel<'a> {
    pub code: Builder<'a>,
    pub plan: &'a Plan<'a>,
    registers: FxHashMap<(Value, Layout), Rc<[Scalar]>>,
    /// For the values that control flow chooses.
    pub variables: FxHashMap<(Value, Layout), Rc<[Variable]>>,
    /// Values whose conversions are put off until one is needed, so that they can share barriers.
    unconverted: Vec<Value>,
    /// The elements that have been defined, which bounds the work even where it gives no code.
    defined: usize,
}

pub fn lower<'a>(code: Builder<'a>, plan: &'a Plan<'a>, args: &[Scalar]) -> Result<hir::Body> {
    let (registers, variables) = Default::default();
    let mut kernel = Kernel { code, plan, registers, variables, unconverted: Vec::new(), defined: 0 };
    kernel.define_scalars(&plan.function.body[0].args, args);
    kernel.region(&plan.function.body, &mut |kernel, _| {
        kernel.code.push(StmtKind::Return(None));
        Ok(())
    })?;
    Ok(kernel.code.finish())
}

impl Kernel<'_> {
    pub fn define(&mut self, value: Value, layout: Layout, registers: Vec<Scalar>) {
        self.defined += registers.len();
        self.registers.insert((value, layout), registers.into());
        if !self.plan.converted(value).is_empty() && self.plan.computed(value)[0] == layout {
            self.unconverted.push(value);
        }
    }

    pub fn define_scalars(&mut self, values: &[Value], scalars: &[Scalar]) {
        values.iter().zip(scalars).for_each(|(&value, &scalar)| self.define(value, Layout::SCALAR, vec![scalar]));
    }

    pub fn get(&mut self, value: Value, layout: Layout) -> Result<Rc<[Scalar]>> {
        if !self.registers.contains_key(&(value, layout)) {
            self.convert()?;
        }
        Ok(self.registers[&(value, layout)].clone())
    }

    pub fn scalar(&mut self, value: Value) -> Result<Scalar> {
        Ok(self.get(value, Layout::SCALAR)?[0])
    }

    /// Carries out the conversions that were put off. None may be left where control flow parts.
    pub fn convert(&mut self) -> Result<()> {
        let (plan, values) = (self.plan, std::mem::take(&mut self.unconverted));
        let keys: Vec<_> =
            values.iter().flat_map(|&value| plan.converted(value).iter().map(move |&to| (value, to))).collect();
        let as_move = |&(value, to): &(Value, Layout)| {
            let from = plan.computed(value)[0];
            Move { values: &self.registers[&(value, from)], from, to }
        };
        let moved = shared::exchange(&mut self.code, &keys.iter().map(as_move).collect::<Vec<_>>())?;
        self.registers.extend(keys.into_iter().zip(moved.into_iter().map(Rc::from)));
        Ok(())
    }

    /// Refuses a value before any time goes into it.
    pub fn check_size(&self, value: Value, span: Span) -> Result<()> {
        let layouts = self.plan.computed(value).iter().chain(self.plan.converted(value));
        match layouts.map(|layout| layout.registers()).max() {
            Some(count) if count > MAX_ELEMENTS_PER_THREAD => {
                let ty = &self.plan.function.values[value];
                let message = format!(
                    "each thread would hold {count} elements of this `{ty}`, and the limit is {MAX_ELEMENTS_PER_THREAD}"
                );
                Err(Diagnostic::error(span, message).help("use smaller tensors, or a larger --num-warps"))
            }
            _ => Ok(()),
        }
    }

    /// Lowers all but the terminator.
    pub fn block(&mut self, block: &Block) -> Result<()> {
        for op in &block.ops {
            self.code.span = op.span;
            op.results.iter().try_for_each(|&result| self.check_size(result, op.span))?;
            if op.code().is_terminator() || !op.regions.is_empty() {
                self.convert()?;
            }
            if op.code().is_control() {
                self.control(op)?;
            } else if has_effect(op) {
                self.op(op, None, self.plan.layout_of_effect(op))?;
            } else if op.code().is_simple() || op.results.len() == 1 {
                for &result in &op.results {
                    self.plan.computed(result).iter().try_for_each(|&layout| self.op(op, Some(result), layout))?;
                }
            } else if let Some(&layout) = op.results.iter().find_map(|&result| self.plan.computed(result).first()) {
                self.op(op, None, layout)?;
            }
            if self.code.size().max(self.defined / 16) > MAX_SCALAR_OPS {
                let message = format!("by here the kernel has more than {MAX_SCALAR_OPS} operations for each thread");
                return Err(
                    Diagnostic::error(op.span, message).help("use loops, smaller tensors, or a larger --num-warps")
                );
            }
        }
        Ok(())
    }

    /// Defines `result`, or without one all the results.
    fn op(&mut self, op: &Op, result: Option<Value>, layout: Layout) -> Result<()> {
        let (plan, values) = (self.plan, &self.plan.function.values);
        let layouts = plan.operand_layouts(op, result, layout);
        let held = op.operands.iter().zip(&layouts).map(|(&operand, &layout)| self.get(operand, layout));
        let held = held.collect::<Result<Vec<_>>>()?;
        let (operands, code): (Vec<&[Scalar]>, _) =
            (held.iter().map(|registers| &**registers).collect(), &mut self.code);
        // A scalar operand goes with every element.
        let args =
            |register: usize| operands.iter().map(|operand| operand[register % operand.len()]).collect::<Vec<_>>();
        let registers = match (op.code(), result) {
            (Code::Constant | Code::Poison, _) => constant(code, op, plan, layout),
            (Code::Range, _) => {
                let (own, start) =
                    (code.weigh_thread(layout, |bit| 1 << bit), op.attributes.int("start").unwrap_or(0) as u32);
                layout
                    .positions()
                    .map(|position| code.with(BinaryOp::Add, own, start.wrapping_add(position).into()))
                    .collect()
            }
            (Code::ProgramId, _) => vec![code.program_id(op.attributes.text("axis"))],
            (Code::ProgramCount, _) => vec![code.program_count(op.attributes.text("axis"))],
            (kind, Some(result)) if kind.is_elementwise() => (0..layout.registers())
                .map(|register| elementwise::lower(code, op, result, values, &args(register)))
                .collect::<Result<_>>()?,
            (kind, Some(result)) if kind.is_view() => View::new(op, result, values).lower(code, layout, &operands),
            (Code::Load, _) => memory::load(code, op, plan, layout, &operands)?,
            (kind, _) if kind.is_atomic() => atomic::lower(code, op, plan, layout, &operands)?,
            (Code::Gather, _) => lookup::gather(code, op, values, &layouts, &operands)?,
            (Code::Histogram, _) => lookup::histogram(code, op, layouts[0], layout, &operands)?,
            (Code::Dot, _) => plan.product(op).lower(code, op, values, &layouts, &operands)?,
            (Code::Reduce | Code::Scan | Code::Map, _) => {
                let tensors = match op.code() {
                    Code::Reduce => self.reduce(op, layouts[0], &operands)?,
                    Code::Scan => self.scan(op, layout, &operands)?,
                    _ => {
                        let items = (0..layout.registers()).map(|register| self.apply(op, &args(register)));
                        reduce::tensors(&items.collect::<Result<Vec<_>>>()?)
                    }
                };
                op.results.iter().zip(tensors).for_each(|(&result, registers)| self.define(result, layout, registers));
                return Ok(());
            }
            (kind, _) => {
                match kind {
                    Code::Store => memory::store(code, op, plan, layout, &operands),
                    Code::Barrier => code.barrier(),
                    Code::Print => debug::print(code, op, values, &layouts, &operands),
                    Code::Assert => debug::assert(code, op, operands[0]),
                    _ => unreachable!("`{}` is gone before lowering", op.row.name),
                }
                return Ok(());
            }
        };
        if let Some(result) = result.or(op.results.first().copied()) {
            self.define(result, layout, registers);
        }
        Ok(())
    }
}

fn constant(code: &mut Builder<'_>, op: &Op, plan: &Plan<'_>, layout: Layout) -> Vec<Scalar> {
    let (ty, elements) = (code.type_of(plan.function.values[op.results[0]].element), op.attributes.elements());
    if elements.len() <= 1 {
        return vec![Scalar::constant(ty, elements.first().copied().unwrap_or(0)); layout.registers()];
    }
    let table = code.table(ty, elements.iter().copied());
    let element = |position| {
        let index = code.field(layout, position, 0..elements.len().ilog2());
        let address = code.offset(table, ty, index);
        code.load(address, ty)
    };
    layout.positions().map(element).collect()
}
