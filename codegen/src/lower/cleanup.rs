//! Runs destructors and ends lifetimes on every way out of a scope.
//!
//! Pending cleanups form a stack, and each is emitted once. A jump out of some of them stores its target's number in
//! a slot and goes to the innermost. After a cleanup, a switch on the slot sends the jumps that end there to their
//! targets, and the others on to the next cleanup.

use hir::ExprId;
use llvm::ir::{Block, Builder, Value};
use rustc_hash::FxHashSet;

use super::BodyCx;

/// The number for falling out of the end of a scope.
const FALL_THROUGH: u32 = 0;

#[derive(Clone, Copy)]
pub(super) struct Target<'ctx> {
    pub block: Block<'ctx>,
    /// How many cleanups are still pending there.
    pub depth: usize,
    number: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Action<'ctx> {
    EndLifetime(Value<'ctx>),
    Evaluate(ExprId),
    /// Only if the flag in memory has this value.
    EvaluateIf(Value<'ctx>, bool, ExprId),
}

struct Pending<'ctx> {
    action: Action<'ctx>,
    /// Where jumps come in.
    entry: Option<Block<'ctx>>,
    /// The targets for which this is the last cleanup.
    ending: Vec<Target<'ctx>>,
    passes_on: bool,
    routed: FxHashSet<u32>,
}

#[derive(Default)]
pub(super) struct Cleanups<'ctx> {
    stack: Vec<Pending<'ctx>>,
    /// Those of temporaries that outlive their full expression, to be pushed when it ends.
    pub extended: Vec<Action<'ctx>>,
    /// The last block that always runs, while in a part of an expression that may not.
    pub before_condition: Option<Block<'ctx>>,
    targets: u32,
    slot: Option<Value<'ctx>>,
    impossible: Option<Block<'ctx>>,
}

impl<'ctx> Cleanups<'ctx> {
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// A target in the current scope.
    pub fn target(&mut self, block: Block<'ctx>) -> Target<'ctx> {
        self.targets += 1;
        Target { block, depth: self.depth(), number: self.targets }
    }

    pub fn push(&mut self, action: Action<'ctx>) {
        self.stack.push(Pending {
            action,
            entry: None,
            ending: Vec::new(),
            passes_on: false,
            routed: FxHashSet::default(),
        });
    }

    fn innermost_entry(&mut self, ir: &Builder<'ctx>) -> Block<'ctx> {
        let innermost = self.stack.last_mut().expect("a jump passes through a pending cleanup");
        *innermost.entry.get_or_insert_with(|| ir.new_block("cleanup"))
    }
}

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn new_target(&mut self, name: &str) -> Target<'ctx> {
        self.cleanups.target(self.ir.new_block(name))
    }

    pub(super) fn jump(&mut self, target: Target<'ctx>) {
        if !self.is_reachable() || target.depth >= self.cleanups.depth() {
            return self.branch(target.block);
        }
        self.choose(target.number);
        let entry = self.cleanups.innermost_entry(self.ir);
        self.branch(entry);
        for (depth, pending) in self.cleanups.stack.iter_mut().enumerate().skip(target.depth).rev() {
            if !pending.routed.insert(target.number) {
                break;
            } else if depth == target.depth {
                pending.ending.push(target);
            } else {
                pending.passes_on = true;
            }
        }
    }

    fn choose(&mut self, number: u32) {
        let slot = self.destination_slot();
        self.ir.store(self.ir.int(32, number), slot, 4, false);
    }

    fn destination_slot(&mut self) -> Value<'ctx> {
        let slot =
            self.cleanups.slot.unwrap_or_else(|| self.stack_slot(self.ir.int_type(32), 4, "cleanup.dest.slot").1);
        *self.cleanups.slot.insert(slot)
    }

    /// Emits the cleanups above `depth`.
    pub(super) fn leave_scopes(&mut self, depth: usize) {
        let mut passed_on = false;
        while self.cleanups.depth() > depth
            && let Some(pending) = self.cleanups.stack.pop()
        {
            let Some(entry) = pending.entry else {
                if self.is_reachable() {
                    self.perform(pending.action);
                }
                continue;
            };
            if self.is_reachable() {
                self.choose(FALL_THROUGH);
            }
            let (falls, more) = (passed_on || self.is_reachable(), self.cleanups.depth() > depth);
            self.enter_or_merge(entry);
            self.perform(pending.action);
            self.dispatch(&pending, falls, more);
            passed_on = falls && more;
        }
    }

    /// Goes on after a cleanup. If `more` end with it, the path that `falls` out of the scope passes on like a jump.
    fn dispatch(&mut self, pending: &Pending<'ctx>, falls: bool, more: bool) {
        let ir = self.ir;
        let next = (pending.passes_on || falls && more).then(|| self.cleanups.innermost_entry(ir));
        let resume = (falls && !more).then(|| ir.new_block("cleanup.cont"));
        match (next, resume, &pending.ending[..]) {
            (Some(next), None, []) => self.branch(next),
            (None, None, [only]) => {
                if let Some(store) = self.cleanups.slot.and_then(Value::only_user) {
                    store.erase();
                    self.cleanups.slot.take().into_iter().for_each(Value::erase);
                }
                self.branch(only.block);
            }
            (_, _, ending) => {
                let others = next
                    .unwrap_or_else(|| *self.cleanups.impossible.get_or_insert_with(|| ir.new_block("unreachable")));
                let number = ir.load(ir.int_type(32), self.destination_slot(), 4, false, "cleanup.dest");
                let switch = ir.switch(number, others, ending.len() + 1);
                let ending = ending.iter().map(|target| (target.number, target.block));
                for (number, block) in resume.map(|resume| (FALL_THROUGH, resume)).into_iter().chain(ending) {
                    switch.add_case(ir.int(32, number), block);
                }
                let current = self.current_block();
                ir.go_nowhere();
                if let Some(resume) = resume {
                    self.enter(resume);
                    resume.move_after(current);
                }
            }
        }
    }

    fn perform(&mut self, action: Action<'ctx>) {
        let ir = self.ir;
        match action {
            Action::EndLifetime(slot) => {
                ir.call_intrinsic("llvm.lifetime.end", &[slot.ty()], &[slot]);
            }
            Action::Evaluate(cleanup) => self.full_expression(|this| this.discard(cleanup)),
            Action::EvaluateIf(flag, when, cleanup) => {
                let (run, done) = (ir.new_block("cleanup.action"), ir.new_block("cleanup.done"));
                let (then, otherwise) = if when { (run, done) } else { (done, run) };
                ir.cond_br(ir.load(ir.int_type(1), flag, 1, false, "cleanup.is_active"), then, otherwise);
                self.enter(run);
                self.perform(Action::Evaluate(cleanup));
                self.enter(done);
            }
        }
    }

    pub(super) fn finish_cleanups(&self) {
        if let Some(block) = self.cleanups.impossible {
            self.enter(block);
            self.ir.unreachable();
            self.ir.go_nowhere();
        }
    }

    /// Ends the temporaries that `evaluate` creates.
    pub(super) fn full_expression<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> R) -> R {
        let (depth, extended) = (self.cleanups.depth(), self.cleanups.extended.len());
        let outer = self.cleanups.before_condition.take();
        let result = evaluate(self);
        self.leave_scopes(depth);
        self.cleanups.before_condition = outer;
        for action in self.cleanups.extended.split_off(extended) {
            self.cleanups.push(action);
        }
        result
    }

    pub(super) fn full_value(&mut self, id: ExprId) -> Value<'ctx> {
        let depth = self.cleanups.depth();
        let (value, saved) = self.full_expression(|this| {
            let value = this.scalar(id);
            // A jump out of a statement expression joins this path in a cleanup, and there the value is not defined.
            let joined = this.cleanups.stack[depth..].iter().any(|pending| pending.entry.is_some());
            let saved = joined.then(|| this.scratch(this.ty(id), "tmp.exprcleanup"));
            (value, saved.inspect(|&place| this.store(value, place)))
        });
        saved.map_or(value, |place| self.load(place))
    }
}
