//! Rewrites one function.

use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::targets::TargetMachine;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Block, Builder, Slot, Type, Value, Wrap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{PRIVATE, root};
use super::effects::{MEETS, WATCHES};
use super::layout::GAP;
use super::order::{self, Step};
use super::prepare::local_size;
use super::support::call_hook;
use super::{ModuleCx, Site, add_host_function, location};
use crate::error::{Error, Location};
use crate::exec::hooks::{self, Failure};
use crate::exec::{Operands, Word};
use crate::memory::PRIVATE_SIZE;
use crate::{Checks, interface};

/// What a call takes from the private stack at least, which bounds the depth of recursion.
const CALL_SIZE: u64 = 128;
const MOST_INLINE_READS: usize = 64;

/// The parameters that every function gains.
#[derive(Clone, Copy)]
pub struct Thread<'c> {
    /// The runner's state for the block, which starts with the [`Word`]s.
    pub block: Value<'c>,
    pub index: [Value<'c>; 3],
    /// The host's address of the thread's private memory.
    pub private: Value<'c>,
    /// The offset of its first free byte.
    pub top: Value<'c>,
}

impl<'c> Thread<'c> {
    pub fn types(ir: &Builder<'c>) -> [Type<'c>; 6] {
        let (pointer, int) = (ir.pointer_type(0), ir.int_type(32));
        [pointer, int, int, int, pointer, int]
    }

    pub fn from_values(values: &[Value<'c>]) -> Self {
        Thread { block: values[0], index: [values[1], values[2], values[3]], private: values[4], top: values[5] }
    }

    pub fn values(self) -> [Value<'c>; 6] {
        [self.block, self.index[0], self.index[1], self.index[2], self.private, self.top]
    }

    fn word_address(self, ir: &Builder<'c>, word: usize) -> Value<'c> {
        ir.byte_gep(self.block, word as i64 * 8, Wrap::Forward, "")
    }

    /// Reads a word that stays the same while the block runs; `word` is a [`Word`], plus a dimension.
    pub fn word(self, ir: &Builder<'c>, word: usize, ty: Type<'c>) -> Value<'c> {
        let load = ir.load(ty, self.word_address(ir, word), 8, false, "");
        ir.make_invariant(load);
        load
    }

    /// Its number within its block.
    pub fn flat_index(self, ir: &Builder<'c>) -> Value<'c> {
        [1, 0].into_iter().fold(self.index[2], |outer, dimension| {
            let size = self.word(ir, Word::BlockSize as usize + dimension, outer.ty());
            ir.binary(Op::Add, ir.binary(Op::Mul, outer, size, ""), self.index[dimension], "")
        })
    }
}

pub struct BodyCx<'a, 'c> {
    pub(super) cx: &'a ModuleCx<'a, 'c>,
    pub ir: &'a Builder<'c>,
    pub thread: Thread<'c>,
    /// Where the operands of an emulated operation go.
    pub(super) operands: Value<'c>,
    /// For the address of each local variable, its size.
    pub(super) locals: FxHashMap<Value<'c>, u64>,
    /// The roots of the pointers that a compare-and-swap goes through.
    pub(super) exchanged: FxHashSet<Value<'c>>,
    /// It reads in so many places that a branch for each would make the register allocator take seconds.
    pub(super) is_long: bool,
    /// The stores that were checked along with an earlier load, each with its host pointer.
    pub(super) updated: FxHashMap<Value<'c>, Value<'c>>,
    /// The last place in the source that was seen, for instructions that have none.
    location: Option<Location>,
}

/// The function that takes the place of `old`.
pub fn declare<'c>(ir: &Builder<'c>, old: Value<'c>, machine: &TargetMachine) -> Value<'c> {
    let params: Vec<_> = Thread::types(ir).into_iter().chain(old.params().into_iter().map(Value::ty)).collect();
    let ty = old.global_type().result().function(&params, false);
    let new = add_host_function(ir, "runner.function", ty, Linkage::Internal, machine);
    if old.int_attribute(Slot::Function, "strictfp").is_some() {
        new.add_attribute(Slot::Function, ir.flag_attribute("strictfp"));
    }
    new.add_attribute(Slot::Param(0), ir.int_attribute("dereferenceable", Word::Count as u64 * 8));
    new.add_attribute(Slot::Param(0), ir.int_attribute("align", 8));
    new
}

pub fn rewrite<'c>(cx: &ModuleCx<'_, 'c>, old: Value<'c>) -> Result<(), Error> {
    let (ir, new) = (cx.ir, cx.replacements[&old]);
    let (steps, instructions) = (order::steps(old), old.body());
    let originals: FxHashMap<_, _> = old.blocks().into_iter().map(|block| (block, block.instructions())).collect();
    let effects: FxHashMap<_, _> = instructions.iter().map(|&step| (step, cx.effects.of_instruction(step))).collect();
    let mut predecessors = FxHashMap::<_, Vec<_>>::default();
    for from in old.blocks() {
        order::successors(from).for_each(|to| predecessors.entry(to).or_default().push(from));
    }
    old.move_body_to(new);
    let params = new.params();
    let (own, given) = params.split_at(Thread::types(ir).len());
    old.params().into_iter().zip(given).for_each(|(before, &after)| before.replace_uses(after));

    ir.go_before(instructions[0]);
    let mut body = BodyCx {
        cx,
        ir,
        thread: Thread::from_values(own),
        operands: ir.alloca_bytes(ir.int(32, size_of::<Operands>() as u64)),
        locals: FxHashMap::default(),
        exchanged: instructions
            .iter()
            .filter(|step| step.is(Op::AtomicCmpXchg))
            .map(|step| root(step.operand(0)))
            .collect(),
        is_long: instructions.iter().filter(|step| step.is(Op::Load)).count() > MOST_INLINE_READS,
        updated: FxHashMap::default(),
        location: instructions.iter().find_map(|&step| location(step)),
    };
    body.operands.set_align(8);
    let slots = body.enter(&originals[&new.blocks()[0]]);

    // For each open loop, its effects and the position of its header.
    let (mut loops, mut positions) = (Vec::new(), FxHashMap::default());
    for step in steps {
        match step {
            Step::LoopStart => loops.push((0, body.site(""))),
            Step::Block(block) => {
                positions.insert(block, positions.len());
                for &instruction in originals[&block].iter().filter(|step| !slots.contains_key(step)) {
                    loops.last_mut().into_iter().for_each(|(all, _)| *all |= effects[&instruction]);
                    body.rewrite(instruction, effects[&instruction]);
                }
            }
            Step::LoopEnd(header) => {
                let (all, start) = loops.pop().expect("the loop was opened");
                loops.last_mut().into_iter().for_each(|(outer, _)| *outer |= all);
                let is_inside = |from| positions.get(from).is_some_and(|&position| position >= positions[&header]);
                let edges: Vec<_> = predecessors[&header].iter().map(|from| (*from, is_inside(from))).collect();
                body.close_loop(header, &edges, start, all);
            }
        }
    }
    slots.into_keys().for_each(Value::erase);
    new.body().into_iter().try_for_each(|instruction| body.resolve_addresses(instruction))
}

impl<'c> BodyCx<'_, 'c> {
    pub(super) fn is_checked(&self) -> bool {
        self.cx.config.checks != Checks::None
    }

    /// Numbers the current place.
    pub(super) fn site(&self, subject: &str) -> u32 {
        let mut sites = self.cx.sites.borrow_mut();
        sites.push(Site { location: self.location.clone(), subject: subject.to_owned() });
        sites.len() as u32 - 1
    }

    pub(super) fn hook(&self, hook: *const (), result: Type<'c>, args: &[Value<'c>]) -> Value<'c> {
        call_hook(self.ir, hook, result, &[&[self.thread.block], args].concat())
    }

    pub(super) fn fail_if(&self, condition: Value<'c>, failure: Failure, subject: &str) {
        let (ir, function, [x, y, z]) = (self.ir, self.cx.support.fail_if, self.thread.index);
        let args = [condition, self.thread.block, ir.int(32, failure as u32), ir.int(32, self.site(subject)), x, y, z];
        ir.call(function.global_type(), function, &args, "");
    }

    pub(super) fn fail(&self, failure: Failure, subject: &str) {
        self.fail_if(self.ir.int(1, 1), failure, subject);
    }

    pub fn wave_size(&self) -> u32 {
        self.cx.wave_size
    }

    /// The device address of the vendor's description of the launch.
    pub fn launch_address(&self) -> u64 {
        self.cx.layout.launch
    }

    /// One dimension of a size or index of the launch.
    pub fn dimension(&self, word: Word, dimension: usize) -> Value<'c> {
        self.thread.word(self.ir, word as usize + dimension, self.ir.int_type(32))
    }

    pub fn flat_index(&self) -> Value<'c> {
        self.thread.flat_index(self.ir)
    }

    pub fn lane(&self) -> Value<'c> {
        self.ir.binary(Op::And, self.flat_index(), self.ir.int(32, self.wave_size() - 1), "")
    }

    /// Moves the local variables to the private stack, and gives each with its size.
    fn enter(&mut self, entry: &[Value<'c>]) -> FxHashMap<Value<'c>, u64> {
        let ir = self.ir;
        let sized = |&slot: &Value<'c>| Some((slot, local_size(ir, slot)?));
        let slots: Vec<_> = entry.iter().filter(|step| step.is(Op::Alloca)).filter_map(sized).collect();
        let sum = |value, more: u64| ir.binary(Op::Add, value, ir.int(32, more.min(PRIVATE_SIZE.into())), "");
        let (mut top, mut starts) = (self.thread.top, Vec::new());
        for &(slot, size) in &slots {
            let align = slot.align().max(16);
            let start = ir.binary(Op::And, sum(top, GAP + align - 1), ir.int(32, align.wrapping_neg()), "");
            starts.push(start);
            top = sum(start, size);
        }
        self.thread.top = sum(top, CALL_SIZE);
        let is_full = ir.icmp(IntPredicate::UGT, self.thread.top, ir.int(32, PRIVATE_SIZE), "");
        self.fail_if(is_full, Failure::StackOverflow, "");
        self.count_step();
        for (&(slot, size), start) in slots.iter().zip(starts) {
            if self.is_checked() {
                let site = ir.int(32, self.site(&interface::short_name(&slot.name())));
                self.hook(hooks::declare_local as _, ir.void_type(), &[start, ir.int(32, size), site]);
            }
            let private = ir.cast(Op::IntToPtr, start, ir.pointer_type(PRIVATE), "");
            let address = ir.cast(Op::AddrSpaceCast, private, slot.ty(), "");
            slot.replace_uses(address);
            self.locals.insert(private, size);
        }
        slots.into_iter().collect()
    }

    fn count_step(&self) {
        if self.cx.config.steps.is_some() {
            let (ir, place) = (self.ir, self.thread.word_address(self.ir, Word::StepsLeft as usize));
            let left = ir.load(ir.int_type(64), place, 8, false, "");
            self.fail_if(ir.icmp(IntPredicate::EQ, left, ir.int(64, 0), ""), Failure::OutOfSteps, "");
            ir.store(ir.binary(Op::Sub, left, ir.int(64, 1), ""), place, 8, false);
        }
    }

    fn rewrite(&mut self, instruction: Value<'c>, effects: u8) {
        self.ir.go_before(instruction);
        if let Some(location) = location(instruction) {
            self.location = Some(location);
        }
        instruction.clear_fast_math();
        match instruction.opcode().expect("it is an instruction") {
            Op::Load | Op::Store | Op::AtomicRMW | Op::AtomicCmpXchg => self.access(instruction, effects),
            Op::Fence => self.fence(instruction),
            Op::Call => self.call(instruction, effects),
            Op::Unreachable => self.fail(Failure::Unreachable, ""),
            Op::Alloca => self.refuse(instruction, "a local array whose size is not constant"),
            Op::VAArg => self.refuse(instruction, "a variadic function"),
            op => self.arithmetic(instruction, op),
        }
    }

    pub(super) fn refuse(&self, instruction: Value<'c>, what: &str) {
        self.fail(Failure::Unsupported, what);
        replace(instruction, None);
    }

    /// Adds what each iteration must do. `edges` has the header's predecessors, and whether each is in the loop.
    fn close_loop(&self, header: Block<'c>, edges: &[(Block<'c>, bool)], start: u32, effects: u8) {
        let (ir, instructions) = (self.ir, header.instructions());
        let (phis, rest) = instructions.split_at(instructions.iter().take_while(|step| step.is(Op::Phi)).count());
        ir.go_before(rest[0]);
        if effects & MEETS != 0 {
            // Lanes that go round again wait behind the whole body, for those that are still in it.
            let end = self.site("");
            let sites = edges.iter().map(|&(from, inside)| (ir.int(32, if inside { end } else { start }), from));
            let site = ir.phi(ir.int_type(32), &sites.collect::<Vec<_>>(), "");
            self.hook(hooks::reconverge as _, ir.void_type(), &[site]);
        }
        if effects & WATCHES != 0 {
            let state = phis.iter().filter_map(|&phi| self.to_bits(phi)).fold(ir.int(64, start), |state, bits| {
                ir.binary(Op::Add, ir.binary(Op::Mul, state, ir.int(64, hooks::MIX), ""), bits, "")
            });
            self.hook(hooks::poll as _, ir.void_type(), &[state, ir.int(32, start)]);
        }
        self.count_step();
    }
}

/// Removes an instruction. Without a `value`, its users get zero.
pub(super) fn replace<'c>(instruction: Value<'c>, value: Option<Value<'c>>) {
    if !instruction.ty().is_void() {
        instruction.replace_uses(value.unwrap_or_else(|| instruction.ty().zero()));
    }
    instruction.erase();
}
