//! Software pipelining: a loop issues each load some iterations before the one that uses it.
//!
//! The operations that give the loads their addresses run a second time, ahead of the loop, on their own copies of the
//! counter and of the carried values that they need. A prologue takes the first steps. The loop carries what has been
//! loaded and not yet used, and moves it up one place in each iteration. A load for an iteration that will never run is
//! masked off.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use crate::Result;
use crate::ir::{Attribute, Block, Function, Op, Region, Value, Values};
use crate::limits::{MAX_OPS, MAX_STAGES};
use crate::ops::Code;

const STAGES: &str = "tt.num_stages";
const BYTES_AHEAD: usize = 32 << 10;

/// How many iterations ahead `op` should load.
pub fn distance(op: &Op, stages: Option<u32>) -> usize {
    let stages = match (op.code(), op.attributes.int(STAGES)) {
        (Code::For, own @ (None | Some(2..))) => stages.map(i64::from).or(own).unwrap_or(1),
        _ => 1,
    };
    stages.clamp(1, MAX_STAGES.into()) as usize - 1
}

pub fn run(function: &mut Function, stages: Option<u32>) -> Result<()> {
    region(&mut function.body, &mut function.values, stages)
}

fn region(blocks: &mut Region, values: &mut Values, stages: Option<u32>) -> Result<()> {
    for block in blocks {
        for mut op in std::mem::take(&mut block.ops) {
            op.regions.iter_mut().try_for_each(|inner| region(inner, values, stages))?;
            let distance = distance(&op, stages);
            if distance > 0
                && only_reads(&op)
                && let Some(slice) = Slice::find(&op.regions[0][0])
            {
                // A loop's own number was chosen for buffers in shared memory, and ours are registers.
                let bytes = slice
                    .loads
                    .iter()
                    .map(|&load| (values[load].element.bytes() as usize) << values[load].position_bits());
                let distance =
                    if stages.is_some() { distance } else { distance.min(BYTES_AHEAD.div_ceil(bytes.sum())) };
                if values.count() + (distance + 1) * slice.ops.len() > MAX_OPS {
                    return Err(super::too_many_ops(op.span));
                }
                rewrite(&mut op, &slice, distance, values, &mut block.ops);
            }
            block.ops.push(op);
        }
    }
    Ok(())
}

/// Any two pointers may alias, so a load cannot pass a write; nor a barrier or an atomic, which may reveal another's.
fn only_reads(repeated: &Op) -> bool {
    let mut only_reads = true;
    repeated.walk(&mut |op| {
        only_reads &= !(op.code().is_atomic() || op.is_volatile() || matches!(op.code(), Code::Store | Code::Barrier));
    });
    only_reads
}

/// The part of a loop's body that can run ahead.
struct Slice {
    /// The loads, and what their operands and the next values of `carried` are made from.
    ops: Vec<Op>,
    loads: Vec<Value>,
    /// Each argument of the body that `ops` need, its place among the carried values, and its next value.
    carried: Vec<(Value, usize, Value)>,
}

impl Slice {
    fn find(body: &Block) -> Option<Slice> {
        let (args, next) = (&body.args[1..], &body.terminator().operands);
        // A pair says that the second value is made from the first.
        let computed = body
            .ops
            .iter()
            .flat_map(|op| op.results.iter().flat_map(|&to| op.operands.iter().map(move |&from| (from, to))));
        let edges: Vec<_> = computed.chain(next.iter().copied().zip(args.iter().copied())).collect();
        let opaque = body.ops.iter().filter(|op| !op.code().is_simple()).flat_map(|op| op.results.iter().copied());
        let late = closure(opaque, edges.iter().copied());

        let is_early = |op: &&Op| op.code() == Code::Load && !op.operands.iter().any(|operand| late.contains(operand));
        let loads: Vec<_> = body.ops.iter().filter(is_early).map(|load| load.results[0]).collect();
        let needed = closure(loads.iter().copied(), edges.iter().map(|&(from, to)| (to, from)));
        let ops =
            body.ops.iter().filter(|op| op.results.iter().any(|result| needed.contains(result))).cloned().collect();
        let carried =
            (0..args.len()).map(|at| (args[at], at, next[at])).filter(|(arg, ..)| needed.contains(arg)).collect();
        (!loads.is_empty()).then_some(Slice { ops, loads, carried })
    }
}

/// The values that `edges` lead to from `starts`.
fn closure(starts: impl Iterator<Item = Value>, edges: impl Iterator<Item = (Value, Value)>) -> FxHashSet<Value> {
    let mut next = FxHashMap::<_, Vec<_>>::default();
    edges.for_each(|(from, to)| next.entry(from).or_default().push(to));
    let (mut reached, mut pending) = (FxHashSet::default(), starts.collect::<Vec<_>>());
    while let Some(value) = pending.pop() {
        reached.insert(value);
        pending.extend(next.remove(&value).unwrap_or_default());
    }
    reached
}

/// Issues the loads of one iteration, and gives their results. `state` is that iteration's counter, whether the loop
/// gets that far, and its values of `slice.carried`; it becomes the next iteration's.
fn stage(
    builder: &mut Builder<'_>,
    slice: &Slice,
    [counter, end, step]: [Value; 3],
    state: &mut Vec<Value>,
) -> Vec<Value> {
    let (now, runs) = (state[0], state[1]);
    let carried = slice.carried.iter().map(|&(arg, ..)| arg).zip(state[2..].iter().copied());
    let mut copies: FxHashMap<_, _> = carried.chain([(counter, now)]).collect();
    for mut op in slice.ops.iter().cloned() {
        op.operands.iter_mut().for_each(|operand| *operand = copies.get(operand).copied().unwrap_or(*operand));
        for result in &mut op.results {
            let copy = builder.values.add(builder.values[*result].clone());
            copies.insert(std::mem::replace(result, copy), copy);
        }
        if op.code() == Code::Load {
            let shape = builder.values[op.operands[0]].shape.clone();
            let runs = builder.shaped("tt.splat", runs, &shape);
            match op.operands.get_mut(1) {
                Some(mask) => *mask = builder.binary("arith.andi", *mask, runs),
                None => op.operands.push(runs),
            }
        }
        builder.ops.push(op);
    }
    // Unlike the next counter, the distance that is left cannot overflow.
    let left = builder.binary("arith.subi", end, now);
    let has_more = builder.compare("ugt", left, step);
    let next = [builder.binary("arith.addi", now, step), builder.binary("arith.andi", runs, has_more)];
    let carried = slice.carried.iter().map(|(.., next)| copies.get(next).copied().unwrap_or(*next));
    *state = next.into_iter().chain(carried).collect();
    slice.loads.iter().map(|load| copies[load]).collect()
}

fn rewrite(repeated: &mut Op, slice: &Slice, distance: usize, values: &mut Values, before: &mut Vec<Op>) {
    let (span, body) = (repeated.span, &mut repeated.regions[0][0]);
    let (first, bounds) = (repeated.operands[0], [body.args[0], repeated.operands[1], repeated.operands[2]]);

    let mut builder = Builder { values, ops: before, span };
    let initial = slice.carried.iter().map(|&(_, at, _)| repeated.operands[3 + at]);
    let mut state: Vec<_> = [first, builder.compare("slt", first, bounds[1])].into_iter().chain(initial).collect();
    let mut initial: Vec<_> = (0..distance).flat_map(|_| stage(&mut builder, slice, bounds, &mut state)).collect();
    initial.extend(state);

    // The results of the loads become the first of the new arguments, so their uses stay as they are.
    let mut like =
        |values_like: &[Value]| values_like.iter().map(|&value| values.add(values[value].clone())).collect::<Vec<_>>();
    let args = [slice.loads.clone(), like(&initial[slice.loads.len()..])].concat();
    repeated.results.extend(like(&initial));
    repeated.operands.extend(initial);
    let (waiting, state) = args.split_at(distance * slice.loads.len());

    let (rest, moved): (_, FxHashSet<_>) = (std::mem::take(&mut body.ops), slice.loads.iter().collect());
    let mut state = state.to_vec();
    let issued = stage(&mut Builder { values, ops: &mut body.ops, span }, slice, bounds, &mut state);
    body.ops.extend(rest.into_iter().filter(|op| !op.results.iter().any(|result| moved.contains(result))));
    let end = body.ops.last_mut().expect("a verified block ends in a terminator");
    end.operands.extend([&waiting[slice.loads.len()..], &issued, &state].concat());
    body.args.extend(args);
    repeated.attributes.set(STAGES, Attribute::Int(1));
}
