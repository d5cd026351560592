//! What each function may do, counting all that it calls.

use inkwell::AtomicOrdering;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Builder, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{aperture, root};
use super::layout::{Layout, is_shared};
use super::order::{self, Step};
use crate::vendor::{Emulation, Vendor};

/// It waits for other lanes of its wave.
pub const MEETS: u8 = 1;
/// It waits for its whole block.
pub const SYNCHRONIZES: u8 = 2;
/// It reads memory in a way that sees the writes of running threads.
pub const WATCHES: u8 = 4;
/// It watches in a loop, so it may be waiting for another thread.
pub const POLLS: u8 = 8;

pub struct Effects<'c> {
    vendor: &'static Vendor,
    of_function: FxHashMap<Value<'c>, u8>,
    callees: FxHashMap<Value<'c>, Vec<Value<'c>>>,
    shared: FxHashMap<Value<'c>, FxHashSet<Value<'c>>>,
    callable: Vec<Value<'c>>,
}

impl<'c> Effects<'c> {
    pub fn new(ir: &Builder<'c>, vendor: &'static Vendor, functions: &[Value<'c>], layout: &Layout<'c>) -> Self {
        let (of_function, callees, shared) = Default::default();
        let mut effects = Effects { vendor, of_function, callees, shared, callable: layout.callable.clone() };
        let mut holders = FxHashMap::<_, FxHashSet<_>>::default();
        for variable in ir.variables().into_iter().filter(|&variable| is_shared(variable)) {
            let mut pending: Vec<_> = variable.users().collect();
            while let Some(user) = pending.pop() {
                if user.is_instruction() {
                    holders.entry(user.block()).or_default().insert(variable);
                } else if !layout.addresses.contains_key(&user) {
                    pending.extend(user.users());
                }
            }
        }
        for &function in functions {
            let callees = function.body().into_iter().flat_map(|step| effects.targets(step)).collect();
            effects.callees.insert(function, callees);
            let used = function.blocks().into_iter().filter_map(|block| holders.remove(&block)).flatten();
            effects.shared.insert(function, used.collect());
        }
        for &function in functions {
            let own = function.body().into_iter().fold(0, |all, step| all | effects.own(step));
            effects.of_function.insert(function, own);
        }
        effects.spread(functions);
        for &function in functions {
            if effects.of(function) & WATCHES != 0 && effects.watches_in_loop(function) {
                *effects.of_function.entry(function).or_default() |= POLLS;
            }
        }
        effects.spread(functions);
        effects
    }

    fn spread(&mut self, functions: &[Value<'c>]) {
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for (&caller, callees) in &self.callees {
            callees.iter().for_each(|&callee| callers.entry(callee).or_default().push(caller));
        }
        let mut pending = functions.to_vec();
        while let Some(callee) = pending.pop() {
            for &caller in callers.get(&callee).into_iter().flatten() {
                let joined = self.of(caller) | self.of(callee);
                if self.of_function.insert(caller, joined) != Some(joined) {
                    pending.push(caller);
                }
            }
        }
    }

    fn watches_in_loop(&self, function: Value<'c>) -> bool {
        let mut depth = 0;
        order::steps(function).into_iter().any(|step| {
            depth += i32::from(matches!(step, Step::LoopStart)) - i32::from(matches!(step, Step::LoopEnd(_)));
            let Step::Block(block) = step else { return false };
            depth > 0 && block.instructions().into_iter().any(|step| self.of_instruction(step) & WATCHES != 0)
        })
    }

    /// The defined functions that an instruction may call.
    fn targets(&self, instruction: Value<'c>) -> Vec<Value<'c>> {
        match instruction.callee() {
            Some(callee) if callee.is_function() => Vec::from_iter((!callee.is_declaration()).then_some(callee)),
            Some(callee) if callee.as_assembly().is_none() => self.callable.clone(),
            _ => Vec::new(),
        }
    }

    fn own(&self, instruction: Value<'c>) -> u8 {
        let watches = if instruction.is_unused() { 0 } else { WATCHES };
        match instruction.opcode() {
            Some(op @ (Op::Load | Op::Store)) if instruction.is_volatile() => {
                if root(instruction.operand((op == Op::Store).into())).is(Op::Alloca) {
                    0
                } else {
                    watches | if self.vendor.lockstep { MEETS } else { 0 }
                }
            }
            Some(Op::Load) if instruction.ordering() != AtomicOrdering::NotAtomic => watches,
            Some(Op::AtomicRMW | Op::AtomicCmpXchg) => watches,
            _ => match instruction.callee().and_then(|callee| self.vendor.emulation_of(callee)) {
                Some(Emulation::Wave(_) | Emulation::MaskedWave(_) | Emulation::Matrix(_)) => MEETS,
                Some(Emulation::Barrier(_)) => SYNCHRONIZES,
                _ => 0,
            },
        }
    }

    pub fn of(&self, function: Value<'c>) -> u8 {
        self.of_function.get(&function).copied().unwrap_or(0)
    }

    pub fn of_instruction(&self, instruction: Value<'c>) -> u8 {
        match instruction.callee() {
            // Its body may have moved to its replacement by now.
            Some(callee) if self.of_function.contains_key(&callee) => self.of(callee),
            _ => self.targets(instruction).into_iter().fold(self.own(instruction), |all, target| all | self.of(target)),
        }
    }

    fn reachable(&self, kernel: Value<'c>) -> FxHashSet<Value<'c>> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([kernel]), vec![kernel]);
        while let Some(function) = pending.pop() {
            pending.extend(self.callees[&function].iter().filter(|&&callee| seen.insert(callee)));
        }
        seen
    }

    /// The shared variables that a kernel can reach, in no order.
    pub fn shared_variables(&self, kernel: Value<'c>) -> FxHashSet<Value<'c>> {
        self.reachable(kernel).iter().flat_map(|function| &self.shared[function]).copied().collect()
    }

    /// The parameters and variables through which a kernel writes to global memory, if that is plain to see.
    pub fn written(&self, kernel: Value<'c>, layout: &Layout<'c>) -> Option<FxHashSet<Value<'c>>> {
        let destination = |step: Value<'c>| match step.opcode()? {
            Op::Store => Some(step.operand(1)),
            Op::AtomicRMW | Op::AtomicCmpXchg => Some(step.operand(0)),
            _ => step.callee()?.name().starts_with("llvm.mem").then(|| step.operand(0)),
        };
        let (params, steps) = (kernel.params(), self.reachable(kernel).into_iter().flat_map(Value::body));
        let roots = steps.filter_map(destination).map(root);
        let global = roots.filter(|root| !root.is(Op::Alloca) && aperture(root.ty()).is_none());
        global.map(|root| (params.contains(&root) || layout.addresses.contains_key(&root)).then_some(root)).collect()
    }
}
