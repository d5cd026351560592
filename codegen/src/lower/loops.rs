//! Loops, and what the optimiser is told about them.

use hir::{Loop, LoopKind, Stmt, StmtKind, Unroll};
use llvm::ir::{Block, Metadata};

use super::BodyCx;
use super::cleanup::Target;

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    /// `init` is what a `for` statement does first.
    pub(super) fn lower_loop(&mut self, repeated: &'a Loop, init: &'a [Stmt]) {
        self.ensure_block();
        let outer = self.latch;
        match repeated.kind {
            LoopKind::For => self.lower_for(repeated, init),
            LoopKind::While => self.lower_while(repeated),
            LoopKind::DoWhile => self.lower_do(repeated),
        }
        self.latch = outer;
    }

    fn lower_for(&mut self, repeated: &'a Loop, init: &'a [Stmt]) {
        let ir = self.ir;
        let exit = self.new_target("for.end");
        self.statements(init);
        let header = self.new_target("for.cond");
        self.enter_header(header.block, repeated);
        let next = if repeated.step.is_some() { self.new_target("for.inc") } else { header };
        if let Some(condition) = repeated.condition {
            let has_cleanups = self.cleanups.depth() > exit.depth;
            let leave = if has_cleanups { ir.new_block("for.cond.cleanup") } else { exit.block };
            let body = ir.new_block("for.body");
            ir.cond_br(self.full_value(condition), body, leave);
            if has_cleanups {
                self.enter(leave);
                self.jump(exit);
            }
            self.enter(body);
        }
        self.loop_body(repeated, exit, next);
        if let Some(step) = repeated.step {
            self.enter(next.block);
            self.expression_statement(step);
        }
        self.branch(header.block);
        self.leave_scopes(exit.depth);
        self.enter_if_used(exit.block);
    }

    fn lower_while(&mut self, repeated: &'a Loop) {
        let header = self.new_target("while.cond");
        self.enter_header(header.block, repeated);
        let (exit, body) = (self.new_target("while.end"), self.ir.new_block("while.body"));
        let condition = repeated.condition.filter(|&condition| self.body.constant_condition(condition) != Some(true));
        if let Some(condition) = condition {
            self.ir.cond_br(self.full_value(condition), body, exit.block);
        }
        self.enter(body);
        self.loop_body(repeated, exit, header);
        self.branch(header.block);
        self.enter_if_used(exit.block);
        if condition.is_none() {
            self.bypass(header.block);
        }
    }

    fn lower_do(&mut self, repeated: &'a Loop) {
        let (exit, next) = (self.new_target("do.end"), self.new_target("do.cond"));
        let body = self.ir.new_block("do.body");
        self.enter(body);
        self.loop_body(repeated, exit, next);
        self.enter(next.block);
        let condition = repeated.condition.filter(|&condition| self.body.constant_condition(condition) != Some(false));
        if let Some(condition) = condition {
            let again = self.full_value(condition);
            self.latch = Some((body, self.loop_properties(repeated)));
            self.mark_latch(self.ir.cond_br(again, body, exit.block), body);
        }
        self.enter(exit.block);
        if condition.is_none() {
            self.bypass(next.block);
        }
    }

    fn enter_header(&mut self, header: Block<'ctx>, repeated: &Loop) {
        self.enter(header);
        self.latch = Some((header, self.loop_properties(repeated)));
    }

    fn loop_body(&mut self, repeated: &'a Loop, exit: Target<'ctx>, next: Target<'ctx>) {
        let outer = (self.break_to.replace(exit), self.continue_to.replace(next));
        self.block(&repeated.body);
        (self.break_to, self.continue_to) = outer;
    }

    /// Removes a block that only jumps on, unless a pending cleanup may yet lead to it.
    fn bypass(&self, block: Block<'ctx>) {
        if self.cleanups.depth() == 0
            && let Some(target) = block.first().and_then(|first| first.jump_target())
        {
            block.value().replace_uses(target.value());
            block.erase(self.value);
        }
    }

    fn loop_properties(&mut self, repeated: &Loop) -> Metadata<'ctx> {
        let (ir, hints) = (self.ir, repeated.hints);
        let flag = |name| ir.node(&[ir.text(name)]);
        let setting = |name, bits, value: u32| ir.node(&[ir.text(name), ir.int(bits, value).metadata()]);
        // A trivially infinite loop is well defined, by C++26 [stmt.iter.general] and in clang's earlier modes too.
        let endless = repeated.condition.is_none_or(|condition| self.body.constant_condition(condition) == Some(true));
        let spins = endless && is_empty(&repeated.body);
        self.must_progress &= !spins;
        let unroll = hints.unroll.or((self.cx.options.opt_level == 1).then_some(Unroll::Disable));
        let width = if hints.vectorize == Some(false) { Some(1) } else { hints.vectorize_width };
        let vectorize = hints.vectorize == Some(true) || width.is_some_and(|width| width > 1);
        let properties = [
            (!spins).then(|| flag("llvm.loop.mustprogress")),
            width.map(|width| setting("llvm.loop.vectorize.width", 32, width)),
            hints.interleave_count.map(|count| setting("llvm.loop.interleave.count", 32, count)),
            vectorize.then(|| setting("llvm.loop.vectorize.enable", 1, 1)),
            unroll.map(|unroll| match unroll {
                Unroll::Enable => flag("llvm.loop.unroll.enable"),
                Unroll::Disable | Unroll::Count(0 | 1) => flag("llvm.loop.unroll.disable"),
                Unroll::Full => flag("llvm.loop.unroll.full"),
                Unroll::Count(count) => setting("llvm.loop.unroll.count", 32, count),
            }),
        ];
        ir.loop_node(&properties.into_iter().flatten().collect::<Vec<_>>())
    }
}

fn is_empty(block: &hir::Block) -> bool {
    block.stmts.iter().all(|stmt| matches!(&stmt.kind, StmtKind::Block(inner) if is_empty(inner)))
}
