//! The state of lowering one function, and its basic blocks.

use base::Span;
use hir::{Body, Contract, Expr, ExprId, Function, LocalId, Modes, Ty};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Block, Builder, Metadata, Value};
use rustc_hash::FxHashMap;

use super::ModuleCx;
use super::cleanup::{Cleanups, Target};
use super::labels::Labels;
use super::place::Place;
use super::signature::Signature;
use super::switch::Switch;
use crate::{LowerOptions, gpu};

// LLVM's fast-math flags.
const REASSOCIATE: u32 = 1;
const NO_NANS_OR_INFINITIES: u32 = 0b110;
const NO_SIGNED_ZEROS: u32 = 1 << 3;
const RECIPROCAL: u32 = 1 << 4;
const CONTRACT: u32 = 1 << 5;
const APPROXIMATE: u32 = 1 << 6;

/// The builder is nowhere after a jump, and then statements that no label leads into are skipped. Within an expression
/// it is always in a block.
pub(crate) struct BodyCx<'a, 'ctx> {
    pub cx: &'a ModuleCx<'a, 'ctx>,
    pub ir: &'a Builder<'ctx>,
    pub(super) function: &'a Function,
    pub(super) body: &'a Body,
    pub(super) value: Value<'ctx>,
    /// Stack slots go before the first marker, and their generic addresses before the second.
    markers: [Value<'ctx>; 2],
    pub(super) locals: FxHashMap<LocalId, Place<'ctx>>,
    /// The locals that need no memory.
    pub(super) bound: FxHashMap<LocalId, Value<'ctx>>,
    pub(super) this: Option<Value<'ctx>>,
    pub(super) result: Option<Place<'ctx>>,
    /// Is set once the named result is returned, which then must not be destroyed.
    pub(super) result_returned: Option<Value<'ctx>>,
    pub(super) exit: Target<'ctx>,
    pub(super) cleanups: Cleanups<'ctx>,
    pub(super) labels: Labels<'ctx>,
    pub(super) break_to: Option<Target<'ctx>>,
    pub(super) continue_to: Option<Target<'ctx>>,
    /// The innermost loop's header, and what branches to it carry.
    pub(super) latch: Option<(Block<'ctx>, Metadata<'ctx>)>,
    pub(super) switch: Option<Switch<'a, 'ctx>>,
    pub(super) under_construction: Vec<Place<'ctx>>,
    pub(super) modes: Modes,
    pub(super) fast_math: u32,
    pub(super) must_progress: bool,
    /// The scope for line locations, and where its file starts.
    line_scope: Option<(Metadata<'ctx>, u32)>,
}

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    /// Gives whether the function may be assumed to make progress, C++17 [intro.progress].
    pub(super) fn lower(
        cx: &'a ModuleCx<'a, 'ctx>,
        function: &'a Function,
        body: &'a Body,
        value: Value<'ctx>,
        signature: &Signature<'ctx>,
    ) -> bool {
        let ir = cx.ir;
        let entry = ir.new_block("entry");
        entry.append_to(value);
        ir.go_to_end(entry);
        ir.clear_location();
        // Code with no lines of its own takes the line of its call when it is inlined, which is the one to report.
        let line_scope = cx.lines.filter(|_| !cx.sources.is_built_in(function.span)).map(|lines| {
            let at = cx.sources.locate(cx.sources.written(function.span).start);
            let ((name, built_in), line, start) =
                at.map_or((("", false), 0, 0), |at| ((&at.file.name, at.file.built_in), at.line, at.file.start));
            let scope = lines.describe(value, &function.name, (&cx.options.debug_prefixes.apply(name), built_in), line);
            (scope, start)
        });
        let mut cleanups = Cleanups::default();
        let mut this = BodyCx {
            cx,
            ir,
            function,
            body,
            value,
            markers: [ir.marker(), ir.marker()],
            locals: FxHashMap::default(),
            bound: FxHashMap::default(),
            this: None,
            result: None,
            result_returned: None,
            exit: cleanups.target(ir.new_block("return")),
            cleanups,
            labels: Labels::find(body),
            break_to: None,
            continue_to: None,
            latch: None,
            switch: None,
            under_construction: Vec::new(),
            modes: Modes::default(),
            fast_math: fast_math_flags(cx.options, Modes::default()),
            must_progress: true,
            line_scope,
        };
        if let Some((lines, (scope, _))) = cx.lines.zip(line_scope) {
            lines.set_location(scope, 0, 0);
        }
        this.lower_frame(signature);
        this.markers.into_iter().for_each(Value::erase);
        this.must_progress
    }

    pub(super) fn expr(&self, id: ExprId) -> &'a Expr {
        &self.body.exprs[id]
    }

    pub(super) fn ty(&self, id: ExprId) -> Ty {
        self.body.exprs[id].ty
    }

    /// Gives the modes to restore afterwards.
    pub(super) fn add_modes(&mut self, inner: Modes) -> Modes {
        let outer = self.modes;
        self.set_modes(Modes {
            contract: inner.contract.or(outer.contract),
            reassociate: inner.reassociate.or(outer.reassociate),
            reciprocal: inner.reciprocal.or(outer.reciprocal),
            atomic_remote_memory: inner.atomic_remote_memory.or(outer.atomic_remote_memory),
            atomic_fine_grained_memory: inner.atomic_fine_grained_memory.or(outer.atomic_fine_grained_memory),
            atomic_ignore_denormal_mode: inner.atomic_ignore_denormal_mode.or(outer.atomic_ignore_denormal_mode),
        });
        outer
    }

    pub(super) fn set_modes(&mut self, modes: Modes) {
        self.modes = modes;
        self.fast_math = fast_math_flags(self.cx.options, modes);
    }

    /// Places the instructions that follow at `span`.
    pub(super) fn locate(&self, span: Span) {
        let Some((lines, (scope, file_start))) = self.cx.lines.zip(self.line_scope) else { return };
        if let Some(at) = self.cx.sources.locate(self.cx.sources.written(span).start) {
            let scope = if at.file.start == file_start {
                scope
            } else {
                lines.scope_in_file(scope, (&self.cx.options.debug_prefixes.apply(&at.file.name), at.file.built_in))
            };
            lines.set_location(scope, at.line, at.column);
        }
    }

    /// A stack slot, and its address as a generic pointer.
    pub(crate) fn stack_slot(&self, ty: llvm::ir::Type<'ctx>, align: u64, name: &str) -> (Value<'ctx>, Value<'ctx>) {
        let aside = self.cx.aside;
        aside.go_before(self.markers[0]);
        let slot = aside.alloca(ty, align, name);
        aside.go_before(self.markers[1]);
        (slot, aside.space_cast(slot, gpu::GENERIC, &self.cx.name(name, ".ascast")))
    }

    pub(super) fn scratch(&self, ty: Ty, name: &str) -> Place<'ctx> {
        let align = self.cx.align(ty);
        Place::declared(self.stack_slot(self.cx.memory_type(ty), align, name).1, ty.bare(), align)
    }

    pub fn current_block(&self) -> Block<'ctx> {
        self.ir.block().expect("an expression is lowered inside a block")
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.ir.block().is_some()
    }

    pub(super) fn ensure_block(&self) {
        if !self.is_reachable() {
            self.enter(self.ir.new_block(""));
        }
    }

    /// Ends the current block, if it is still open, with a jump.
    pub(super) fn branch(&self, target: Block<'ctx>) {
        if let Some(block) = self.ir.block()
            && !block.last().is_some_and(|last| last.is(Op::Br))
        {
            self.mark_latch(self.ir.br(target), target);
        }
        self.ir.go_nowhere();
    }

    pub(super) fn mark_latch(&self, branch: Value<'ctx>, target: Block<'ctx>) {
        if let Some((_, properties)) = self.latch.filter(|&(header, _)| header == target) {
            self.ir.attach(branch, self.cx.kinds.loops, properties);
        }
    }

    /// Falls into `block`, which is placed after the current one.
    pub fn enter(&self, block: Block<'ctx>) {
        let current = self.ir.block();
        self.branch(block);
        block.append_to(self.value);
        if let Some(current) = current {
            block.move_after(current);
        }
        self.ir.go_to_end(block);
    }

    /// As [`Self::enter`], for a block that no later code jumps to: it is dropped if nothing leads there.
    pub(super) fn enter_if_used(&self, block: Block<'ctx>) {
        if self.is_reachable() || !block.value().is_unused() { self.enter(block) } else { block.erase(self.value) }
    }

    /// Carries on in the block that jumps to `block`, if there is just one; otherwise enters it.
    pub(super) fn enter_or_merge(&self, block: Block<'ctx>) {
        match block.value().only_user().filter(|jump| !self.is_reachable() && jump.jump_target().is_some()) {
            Some(jump) => {
                self.ir.go_to_end(jump.block());
                jump.erase();
                block.erase(self.value);
            }
            None => self.enter(block),
        }
    }
}

fn fast_math_flags(options: &LowerOptions, modes: Modes) -> u32 {
    [
        (modes.reassociate.unwrap_or(options.unsafe_math), REASSOCIATE),
        (modes.reciprocal.unwrap_or(options.unsafe_math), RECIPROCAL),
        (options.unsafe_math, NO_SIGNED_ZEROS | APPROXIMATE),
        (options.finite_math, NO_NANS_OR_INFINITIES),
        (modes.contract.unwrap_or(options.contract) == Contract::Fast, CONTRACT),
    ]
    .into_iter()
    .filter_map(|(applies, flag)| applies.then_some(flag))
    .sum()
}
