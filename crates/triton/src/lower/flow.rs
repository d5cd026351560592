//! Where the values come from that control flow chooses: the arguments of blocks, and the results of loops and branches.

use crate::ir::{Function, Op, Region, Value, walk};
use crate::ops::Code;

/// For each value, those that it may be a copy of, the first value of a loop first.
pub fn sources(function: &Function) -> Vec<Vec<Value>> {
    let mut sources = vec![Vec::new(); function.values.count()];
    let mut connect =
        |to: &[Value], from: &[Value]| to.iter().zip(from).for_each(|(to, &from)| sources[to.index()].push(from));
    branches(&function.body, &mut connect);
    walk(&function.body, &mut |op| {
        targets(op, None).into_iter().for_each(|to| connect(to, initial_values(op)));
        for (index, region) in op.regions.iter().enumerate() {
            branches(region, &mut connect);
            for exit in region.iter().map(|block| block.terminator()).filter(|last| last.successors.is_empty()) {
                targets(op, Some(index)).into_iter().for_each(|to| connect(to, passed(exit)));
            }
        }
    });
    sources
}

fn branches(region: &Region, connect: &mut impl FnMut(&[Value], &[Value])) {
    for next in region.iter().flat_map(|block| &block.terminator().successors) {
        connect(&region[next.block].args, &next.args);
    }
}

pub fn initial_values(op: &Op) -> &[Value] {
    &op.operands[if op.code() == Code::For { 3 } else { 0 }..]
}

/// What a region's terminator hands on.
pub fn passed(exit: &Op) -> &[Value] {
    &exit.operands[usize::from(exit.code() == Code::Condition)..]
}

/// What is set when one of the operation's regions ends, or with `None` when it starts.
pub fn targets(op: &Op, region: Option<usize>) -> Vec<&[Value]> {
    let args = |region: usize| &op.regions[region][0].args[..];
    match (op.code(), region) {
        (Code::For, _) => vec![&args(0)[1..], &op.results],
        (Code::While, Some(0)) => vec![args(1), &op.results],
        (Code::While, _) => vec![args(0)],
        (Code::If | Code::Execute, Some(_)) => vec![&op.results],
        _ => vec![],
    }
}

/// What defines a value.
#[derive(Clone, Copy)]
pub enum Definition<'a> {
    Op(&'a Op),
    Counter(&'a Op),
    /// A parameter, an argument of a block or a result of control flow.
    Chosen,
}

/// The values in an order where each comes after its operands.
pub fn definitions(function: &Function) -> Vec<(Value, Definition<'_>)> {
    fn visit<'a>(region: &'a Region, owner: Option<&'a Op>, found: &mut Vec<(Value, Definition<'a>)>) {
        for block in region {
            let counter = owner.filter(|owner| owner.code() == Code::For).map(Definition::Counter);
            found.extend(
                block.args.iter().copied().zip(counter.into_iter().chain(std::iter::repeat(Definition::Chosen))),
            );
            for op in &block.ops {
                op.regions.iter().for_each(|inner| visit(inner, Some(op), found));
                let definition = if op.code().is_control() { Definition::Chosen } else { Definition::Op(op) };
                found.extend(op.results.iter().map(|&result| (result, definition)));
            }
        }
    }
    let mut found = Vec::new();
    visit(&function.body, None, &mut found);
    found
}
