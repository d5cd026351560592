//! Copies a function with every call replaced by the callee's body.

use std::collections::hash_map::Entry;

use base::Diagnostic;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::ir::{Block, Function, Op, Region, Successor, Value, Values};
use crate::limits::{MAX_NESTING, MAX_OPS};
use crate::ops::{self, Code};

pub fn inline<'a>(function: &'a Function, functions: &'a FxHashMap<&'a str, &'a Function>) -> Result<Function> {
    let mut inliner =
        Inliner { functions, values: Values::default(), active: vec![&function.name], depth: 0, count: 0 };
    let body = inliner.region(&function.body, &mut Frame { function, copies: FxHashMap::default() })?;
    let Function { name, span, is_public, params, results, .. } = function;
    let (name, params, results) = (name.clone(), params.clone(), results.clone());
    Ok(Function { name, span: *span, is_public: *is_public, params, results, body, values: inliner.values })
}

struct Inliner<'a> {
    functions: &'a FxHashMap<&'a str, &'a Function>,
    values: Values,
    /// The functions whose bodies are being copied.
    active: Vec<&'a str>,
    depth: usize,
    count: usize,
}

/// One copy of a function's body.
struct Frame<'a> {
    function: &'a Function,
    copies: FxHashMap<Value, Value>,
}

impl Frame<'_> {
    fn copies_of(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| self.copies[value]).collect()
    }
}

/// The blocks that can be reached come first.
fn reachable(region: &Region) -> &[Block] {
    let (mut count, mut index) = (1, 0);
    while index < count {
        count = region[index].terminator().successors.iter().fold(count, |count, next| count.max(next.block + 1));
        index += 1;
    }
    &region[..count]
}

impl<'a> Inliner<'a> {
    /// Copies those that have no copy yet, as a callee's parameters have.
    fn define(&mut self, values: &[Value], frame: &mut Frame<'a>) -> Vec<Value> {
        let mut copies = Vec::new();
        for &value in values {
            if let Entry::Vacant(entry) = frame.copies.entry(value) {
                copies.push(*entry.insert(self.values.add(frame.function.values[value].clone())));
            }
        }
        copies
    }

    fn region(&mut self, region: &'a Region, frame: &mut Frame<'a>) -> Result<Region> {
        self.depth += 1;
        let mut copy = Region::new();
        for block in reachable(region) {
            let (args, mut ops) = (self.define(&block.args, frame), Vec::new());
            block.ops.iter().try_for_each(|op| self.op(op, frame, &mut ops))?;
            copy.push(Block { args, ops });
        }
        self.depth -= 1;
        Ok(copy)
    }

    fn op(&mut self, op: &'a Op, frame: &mut Frame<'a>, ops: &mut Vec<Op>) -> Result<()> {
        self.count += 1;
        if self.count > MAX_OPS {
            return Err(super::too_many_ops(op.span));
        }
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::error(
                op.span,
                format!("regions and calls are nested more than {MAX_NESTING} deep"),
            ));
        }
        let operands = frame.copies_of(&op.operands);
        if op.code() == Code::Call {
            return self.call(op, operands, frame, ops);
        }
        let successor = |next: &Successor| Successor { block: next.block, args: frame.copies_of(&next.args) };
        let successors = op.successors.iter().map(successor).collect();
        let regions = op.regions.iter().map(|region| self.region(region, frame)).collect::<Result<_>>()?;
        let copy = Op::new(op.row, operands, self.define(&op.results, frame), op.span);
        ops.push(Op { attributes: op.attributes.clone(), regions, successors, ..copy });
        Ok(())
    }

    fn call(&mut self, call: &Op, args: Vec<Value>, frame: &mut Frame<'a>, ops: &mut Vec<Op>) -> Result<()> {
        let callee = self.functions[call.attributes.text("callee")];
        if self.active.contains(&callee.name.as_str()) {
            let message = format!("`tt.call` of `@{}` is recursive, which is not supported", callee.name);
            return Err(Diagnostic::error(call.span, message));
        }
        self.active.push(&callee.name);
        let copies = callee.body[0].args.iter().copied().zip(args).collect();
        let mut body = self.region(&callee.body, &mut Frame { function: callee, copies })?;
        self.active.pop();
        if let [only] = &mut body[..] {
            let returned = only.ops.pop().into_iter().flat_map(|last| last.operands);
            frame.copies.extend(call.results.iter().copied().zip(returned));
            ops.append(&mut only.ops);
        } else {
            let exits = body.iter_mut().filter_map(|block| block.ops.last_mut());
            exits.filter(|last| last.code() == Code::Return).for_each(|last| last.row = ops::named("scf.yield"));
            let op = Op::new(ops::named("scf.execute_region"), vec![], self.define(&call.results, frame), call.span);
            ops.push(Op { regions: vec![body], ..op });
        }
        Ok(())
    }
}
