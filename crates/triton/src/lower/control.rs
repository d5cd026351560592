//! Loops and branches. Their conditions are scalars, so all the threads of a block take them together.

use std::rc::Rc;

use hir::{BinaryOp, StmtKind, Unroll};

use super::builder::{Scalar, Variable};
use super::flow;
use super::kernel::Kernel;
use super::layout::Layout;
use super::ordering::Unordered;
use super::reduce::Item;
use crate::Result;
use crate::ir::{Op, Region, Successor, Value};
use crate::ops::Code;

/// More would only cost compile time.
const MAX_UNROLL: i64 = 64;

impl Kernel<'_> {
    fn variables_of(&mut self, value: Value, layout: Layout) -> Result<Rc<[Variable]>> {
        self.check_size(value, self.code.span)?;
        let ty = self.code.type_of(self.plan.function.values[value].element);
        let declare = || (0..layout.registers()).map(|_| self.code.variable(ty)).collect();
        Ok(self.variables.entry((value, layout)).or_insert_with(declare).clone())
    }

    fn send(&mut self, targets: &[&[Value]], sources: &[Value]) -> Result<()> {
        for (&target, &source) in targets.iter().flat_map(|targets| targets.iter().zip(sources)) {
            for &layout in self.plan.computed(target) {
                let (variables, registers) = (self.variables_of(target, layout)?, self.get(source, layout)?);
                variables.iter().zip(&*registers).for_each(|(&variable, &value)| self.code.write(variable, value));
            }
        }
        Ok(())
    }

    fn receive(&mut self, values: &[Value]) -> Result<()> {
        for &value in values {
            for &layout in self.plan.computed(value) {
                let registers =
                    self.variables_of(value, layout)?.iter().map(|&variable| self.code.read(variable)).collect();
                self.define(value, layout, registers);
            }
        }
        Ok(())
    }

    /// `exit` lowers each terminator that leaves the region. The first block's arguments are already defined.
    pub fn region(&mut self, region: &Region, exit: &mut dyn FnMut(&mut Self, &Op) -> Result<()>) -> Result<()> {
        if let [only] = &region[..] {
            self.block(only)?;
            return exit(self, only.terminator());
        }
        let labels: Vec<_> = (0..=region.len()).map(|_| self.code.label()).collect();
        let mut reaching = vec![Unordered::default(); labels.len()];
        let mut edges = region
            .iter()
            .enumerate()
            .flat_map(|(from, block)| block.terminator().successors.iter().map(move |next| (from, next.block)));
        let mut repeated = Unordered::default();
        if edges.any(|(from, to)| to <= from) {
            repeated.add_repeated(region, self.plan);
        }
        for (index, block) in region.iter().enumerate() {
            let mark = self.code.enter_scope();
            if index > 0 {
                self.code.push(StmtKind::Label(labels[index]));
                self.code.unordered = reaching[index].clone();
                self.code.unordered.merge(repeated.clone());
                self.receive(&block.args)?;
            }
            self.block(block)?;
            let end = block.terminator();
            let mut jump = |kernel: &mut Self, next: Option<&Successor>| {
                let outer = kernel.code.open();
                match next {
                    Some(next) => kernel.send(&[&region[next.block].args], &next.args)?,
                    None => exit(kernel, end)?,
                }
                let to = next.map_or(region.len(), |next| next.block);
                reaching[to].merge(kernel.code.unordered.clone());
                kernel.code.push(StmtKind::Goto(labels[to]));
                Ok(kernel.code.close(outer))
            };
            let first = jump(self, end.successors.first())?;
            if let Some(second) = end.successors.get(1) {
                let (second, test) = (jump(self, Some(second))?, self.scalar(end.operands[0])?);
                self.code.branch(test, first, Some(second));
            } else {
                self.code.push(StmtKind::Block(first));
            }
            if index > 0 {
                self.code.leave_scope(mark);
            }
        }
        self.code.push(StmtKind::Label(labels[region.len()]));
        self.code.unordered = reaching.pop().unwrap_or_default();
        Ok(())
    }

    /// Runs the region of a reduction, scan or map on scalars.
    pub fn apply(&mut self, op: &Op, args: &[Scalar]) -> Result<Item> {
        let (region, span) = (&op.regions[0], self.code.span);
        self.define_scalars(&region[0].args, args);
        let results = if let [only] = &region[..] {
            self.block(only)?;
            only.terminator().operands.iter().map(|&result| self.scalar(result)).collect::<Result<_>>()?
        } else {
            let types: Vec<_> =
                op.results.iter().map(|&result| self.code.type_of(self.plan.function.values[result].element)).collect();
            let (variables, unordered): (Vec<_>, _) =
                (types.into_iter().map(|ty| self.code.variable(ty)).collect(), self.code.unordered.clone());
            self.region(region, &mut |kernel, end| {
                for (&variable, &result) in variables.iter().zip(&end.operands) {
                    let value = kernel.scalar(result)?;
                    kernel.code.write(variable, value);
                }
                Ok(())
            })?;
            self.code.unordered = unordered;
            variables.into_iter().map(|variable| self.code.read(variable)).collect()
        };
        self.code.span = span;
        Ok(results)
    }

    fn run(&mut self, op: &Op, index: usize) -> Result<()> {
        self.region(&op.regions[index], &mut |kernel, end| {
            kernel.send(&flow::targets(op, Some(index)), flow::passed(end))
        })
    }

    pub fn control(&mut self, op: &Op) -> Result<()> {
        self.send(&flow::targets(op, None), flow::initial_values(op))?;
        match op.code() {
            Code::For => self.count(op)?,
            Code::While => self.repeat_while(op)?,
            Code::If => {
                let (test, mut other) = (self.scalar(op.operands[0])?, self.code.unordered.clone());
                let mut arm = |index| {
                    let outer = self.code.open();
                    self.run(op, index)?;
                    std::mem::swap(&mut self.code.unordered, &mut other);
                    Ok(self.code.close(outer))
                };
                let (then, otherwise) = (arm(0)?, arm(1)?);
                self.code.unordered.merge(other);
                self.code.branch(test, then, Some(otherwise));
            }
            _ => self.run(op, 0)?,
        }
        self.receive(&op.results)
    }

    fn count(&mut self, op: &Op) -> Result<()> {
        let (first, end, step) =
            (self.scalar(op.operands[0])?, self.scalar(op.operands[1])?, self.scalar(op.operands[2])?);
        let (args, skipped) = (&op.regions[0][0].args, self.code.unordered.clone());
        self.code.unordered.add_repeated(&op.regions[0], self.plan);
        let (counter, outer) = (self.code.variable_from(first), self.code.open());
        let now = self.code.read(counter);
        let runs = self.code.binary(BinaryOp::Lt, now.signed(), end.signed());
        self.code.break_unless(runs);
        self.define_scalars(&args[..1], &[now]);
        self.receive(&args[1..])?;
        self.run(op, 0)?;
        let next = self.code.binary(BinaryOp::Add, now.signed(), step.signed());
        self.code.write(counter, next.unsigned());
        let (body, factor) =
            (self.code.close(outer), op.attributes.int("tt.loop_unroll_factor").filter(|&factor| factor > 1));
        self.code.repeat(body, factor.map_or(Unroll::Disable, |factor| Unroll::Count(factor.min(MAX_UNROLL) as u32)));
        self.code.unordered.merge(skipped);
        Ok(())
    }

    fn repeat_while(&mut self, op: &Op) -> Result<()> {
        op.regions.iter().for_each(|region| self.code.unordered.add_repeated(region, self.plan));
        let (outer, before) = (self.code.open(), &op.regions[0][0]);
        self.receive(&before.args)?;
        self.run(op, 0)?;
        let (runs, at_exit) = (self.scalar(before.terminator().operands[0])?, self.code.unordered.clone());
        self.code.break_unless(runs);
        self.receive(&op.regions[1][0].args)?;
        self.run(op, 1)?;
        let body = self.code.close(outer);
        self.code.repeat(body, Unroll::Disable);
        self.code.unordered = at_exit;
        Ok(())
    }
}
