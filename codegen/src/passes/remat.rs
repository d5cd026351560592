//! Rematerialisation: computes addresses and conditions again beside each use, so that they need no register between.
//!
//! The roots are the comparisons and the addresses. The flow of a value is the number of uses of all the roots that are
//! computed from it. A value of high flow serves many uses, and is worth its register. Those of low flow, between it
//! and a root, are copied along with the root. The originals are left for `dce`.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode as Opcode;
use llvm::ir::{Builder, Slot, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pressure;

/// How many values one root gives flow to, and how many one use may copy. They keep the pass linear.
const REACH_LIMIT: usize = 256;
const COPY_LIMIT: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Remat {
    /// The highest flow that is copied, as a percentage of the uses of all roots.
    flow_threshold: u64,
    /// A function that needs fewer vector registers is left alone.
    pressure_limit: u64,
    /// Undo the changes to a function unless they lower the estimate.
    only_if_lower: bool,
}

/// What the pass did to one function.
#[derive(Default)]
struct Edits<'ctx> {
    copies: Vec<Value<'ctx>>,
    originals: Vec<Value<'ctx>>,
    /// A user, the index of its operand and what that was.
    redirected: Vec<(Value<'ctx>, u32, Value<'ctx>)>,
}

impl Remat {
    pub const NAME: &str = "remat";

    /// With up to 64 registers, a kernel has all the waves that a CDNA GPU can run.
    const DEFAULT: Remat = Remat { flow_threshold: 20, pressure_limit: 64, only_if_lower: false };

    /// What `-fremat` runs.
    pub const CAUTIOUS: Remat = Remat { only_if_lower: true, ..Remat::DEFAULT };

    /// Reads `name=value;name`.
    pub fn parse(parameters: &str) -> Result<Remat, String> {
        let mut pass = Remat::DEFAULT;
        for parameter in parameters.split_terminator(';') {
            match parameter.split_once('=').map(|(name, value)| (name, value.parse())) {
                Some(("flow-threshold", Ok(percent @ 0..=100))) => pass.flow_threshold = percent,
                Some(("pressure-limit", Ok(registers))) => pass.pressure_limit = registers,
                None if parameter == "only-if-lower" => pass.only_if_lower = true,
                _ => {
                    return Err(format!(
                        "'{parameter}' is not a parameter of remat, which takes flow-threshold=PERCENT, \
                         pressure-limit=REGISTERS and only-if-lower"
                    ));
                }
            }
        }
        Ok(pass)
    }

    pub fn run(&self, module: &Module<'_>) {
        Builder::with(module, true, |ir| {
            let is_optimized = |function: &Value| function.int_attribute(Slot::Function, "optnone").is_none();
            for function in
                ir.functions().into_iter().filter(|function| !function.is_declaration()).filter(is_optimized)
            {
                let before = pressure::estimate(ir, function, &FxHashSet::default());
                if before >= self.pressure_limit {
                    let edits = self.rewrite(ir, function);
                    if self.only_if_lower && pressure::estimate(ir, function, &edits.dead()) >= before {
                        edits.undo();
                    }
                }
            }
        });
    }

    fn rewrite<'ctx>(&self, ir: &Builder<'ctx>, function: Value<'ctx>) -> Edits<'ctx> {
        let roots: Vec<_> = function.body().into_iter().filter(|&instruction| is_root(instruction)).collect();
        let (mut flow, mut total) = (FxHashMap::<_, u64>::default(), 0);
        for &root in &roots {
            let uses = root.users().count() as u64;
            total += uses;
            chain(root, REACH_LIMIT, is_cheap).into_iter().for_each(|value| *flow.entry(value).or_default() += uses);
        }
        let limit = total * self.flow_threshold / 100;

        // Every chain is chosen before the first edit, so that none holds a copy.
        let is_copied = |value| is_cheap(value) && flow.get(&value).is_some_and(|&flow| flow <= limit);
        let movable = roots.into_iter().filter(|root| root.users().all(takes_copies));
        let plans: Vec<_> = movable.map(|root| (root, uses(root), chain(root, COPY_LIMIT, is_copied))).collect();
        let operands: FxHashMap<_, Vec<_>> =
            plans.iter().flat_map(|(.., chain)| chain).map(|&value| (value, value.operands().collect())).collect();
        let mut edits = Edits::default();
        for (root, uses, chain) in plans {
            for (user, index) in uses {
                let mut copies = FxHashMap::default();
                for &original in &chain {
                    let name =
                        if original == root { format!("cloned_{}", root.name()) } else { Remat::NAME.to_owned() };
                    let copy = ir.copy_before(original, user, &name);
                    for (index, &operand) in (0..).zip(&operands[&original]) {
                        copy.set_operand(index, copies.get(&operand).copied().unwrap_or(operand));
                    }
                    copies.insert(original, copy);
                    edits.copies.push(copy);
                }
                user.set_operand(index, copies[&root]);
                edits.redirected.push((user, index, root));
            }
            edits.originals.extend(chain);
        }
        edits
    }
}

impl<'ctx> Edits<'ctx> {
    /// What `dce` will remove.
    fn dead(&self) -> FxHashSet<Value<'ctx>> {
        let touched = self.originals.iter().chain(&self.copies);
        let mut uses: FxHashMap<_, _> = touched.map(|&value| (value, 0)).collect();
        uses.iter_mut().for_each(|(value, count)| *count = value.users().count());
        let mut pending: Vec<_> = uses.iter().filter(|&(_, &count)| count == 0).map(|(&value, _)| value).collect();
        let mut dead = FxHashSet::default();
        while let Some(value) = pending.pop() {
            dead.insert(value);
            for operand in value.operands() {
                if let Some(count) = uses.get_mut(&operand) {
                    *count -= 1;
                    pending.extend((*count == 0).then_some(operand));
                }
            }
        }
        dead
    }

    fn undo(self) {
        self.redirected.into_iter().rev().for_each(|(user, index, original)| user.set_operand(index, original));
        self.copies.into_iter().rev().for_each(Value::erase);
    }
}

fn is_root(instruction: Value<'_>) -> bool {
    let is_address = |user: Value| match user.opcode() {
        Some(Opcode::Store) => user.operand(1) == instruction,
        opcode => matches!(opcode, Some(Opcode::Load | Opcode::Call)),
    };
    match instruction.opcode() {
        Some(Opcode::ICmp | Opcode::FCmp) => true,
        Some(Opcode::GetElementPtr | Opcode::IntToPtr | Opcode::AddrSpaceCast | Opcode::BitCast) => {
            instruction.ty().address_space().is_some() && instruction.users().any(is_address)
        }
        _ => false,
    }
}

/// Division is slow, and two copies of floating-point arithmetic might be fused, and so rounded, differently.
fn is_cheap(value: Value<'_>) -> bool {
    use Opcode::*;
    value.is_instruction()
        && value.opcode().is_some_and(|opcode| {
            matches!(
                opcode,
                Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor | GetElementPtr | Select | InsertElement
            ) || matches!(opcode, Trunc | ZExt | SExt | PtrToInt | IntToPtr | BitCast | AddrSpaceCast)
        })
}

fn takes_copies(user: Value<'_>) -> bool {
    use Opcode::*;
    matches!(user.opcode(), Some(Load | Store | BitCast | Select | Call | AddrSpaceCast))
}

/// Each user of `value`, with the index of the operand.
fn uses<'ctx>(value: Value<'ctx>) -> Vec<(Value<'ctx>, u32)> {
    let mut seen = FxHashSet::default();
    let mut users: Vec<_> = value.users().filter(|&user| seen.insert(user)).collect();
    users.reverse();
    let places = |user: Value<'ctx>| {
        (0..).zip(user.operands()).filter(|&(_, operand)| operand == value).map(|(index, _)| index).collect::<Vec<_>>()
    };
    users.into_iter().flat_map(|user| places(user).into_iter().map(move |index| (user, index))).collect()
}

/// Up to `limit` values: `root`, and the accepted ones that it is computed from. Each comes after its operands.
fn chain<'ctx>(root: Value<'ctx>, limit: usize, accepts: impl Fn(Value<'ctx>) -> bool) -> Vec<Value<'ctx>> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([root]));
    let mut path = vec![(root, root.operands())];
    while let Some((value, operands)) = path.last_mut() {
        match operands.find(|&operand| seen.len() < limit && accepts(operand) && seen.insert(operand)) {
            Some(operand) => path.push((operand, operand.operands())),
            None => {
                order.push(*value);
                path.pop();
            }
        }
    }
    order
}
