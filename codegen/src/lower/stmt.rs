//! Statements.

use hir::{Block, ExprId, LoopKind, Stmt, StmtKind};

use super::BodyCx;

impl<'a> BodyCx<'a, '_> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.block_then(block, |_| {});
    }

    /// Runs `last` at the end of the block, inside its scope.
    pub(super) fn block_then(&mut self, block: &'a Block, last: impl FnOnce(&mut Self)) {
        let (depth, modes) = (self.cleanups.depth(), self.add_modes(block.modes));
        self.statements(&block.stmts);
        last(self);
        self.leave_scopes(depth);
        self.set_modes(modes);
    }

    /// Leaves their cleanups pending.
    pub(super) fn statements(&mut self, stmts: &'a [Stmt]) {
        let last_entry = stmts.iter().rposition(|stmt| self.labels.can_enter(stmt));
        self.labels.open_block(stmts, self.cleanups.depth());
        for (index, stmt) in stmts.iter().enumerate() {
            self.labels.start_statement(stmt, self.cleanups.depth());
            self.locate(stmt.span);
            match stmt.kind {
                StmtKind::Let { local, init } => self.declare(local, init, Some(index) < last_entry),
                StmtKind::Case(case) => {
                    let follows_case = stmts[..index].last().is_some_and(|stmt| matches!(stmt.kind, StmtKind::Case(_)));
                    let only_breaks = stmts.get(index + 1).is_some_and(|stmt| matches!(stmt.kind, StmtKind::Break));
                    self.lower_case(case, follows_case, only_breaks);
                }
                _ if self.is_reachable() || self.labels.can_enter(stmt) => self.statement(stmt),
                _ => {}
            }
        }
        self.labels.close_block();
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            &StmtKind::Expr(id) => self.expression_statement(id),
            StmtKind::Block(block) => match block.stmts.split_last() {
                // The scope of a `for` statement's own variables.
                Some((Stmt { kind: StmtKind::Loop(repeated), span }, init))
                    if repeated.kind == LoopKind::For && span.start == stmt.span.start =>
                {
                    let modes = self.add_modes(block.modes);
                    self.lower_loop(repeated, init);
                    self.set_modes(modes);
                }
                _ => self.block(block),
            },
            StmtKind::If { condition, then, otherwise } => self.lower_if(*condition, then, otherwise.as_ref()),
            StmtKind::Loop(repeated) => self.lower_loop(repeated, &[]),
            StmtKind::Switch { value, cases, has_default, body } => {
                self.lower_switch(*value, cases, *has_default, body)
            }
            StmtKind::Default => self.lower_default(),
            &StmtKind::Label(name) => {
                let target = self.label(name);
                self.enter(target.block);
            }
            &StmtKind::Goto(name) => self.goto(name, stmt.span),
            StmtKind::Break => self.jump(self.break_to.expect("`break` is in a loop or switch")),
            StmtKind::Continue => self.jump(self.continue_to.expect("`continue` is in a loop")),
            &StmtKind::Return(value) => self.lower_return(value),
            StmtKind::Asm(asm) => self.full_expression(|this| this.lower_asm(asm, stmt.span)),
            StmtKind::Let { .. } | StmtKind::Case(_) => unreachable!("these depend on their neighbours"),
        }
    }

    pub(super) fn expression_statement(&mut self, id: ExprId) {
        let before = self.current_block();
        self.full_expression(|this| this.discard(id));
        // A call that does not return leaves an empty block that nothing leads to.
        if let Some(after) = self.ir.block()
            && after != before
            && after.first().is_none()
            && after.value().is_unused()
        {
            self.ir.go_nowhere();
            after.erase(self.value);
        }
    }

    fn lower_if(&mut self, condition: ExprId, then: &'a Block, otherwise: Option<&'a Block>) {
        if let Some(holds) = self.body.constant_condition(condition) {
            let (live, dead) = if holds { (Some(then), otherwise) } else { (otherwise, Some(then)) };
            if !dead.is_some_and(|dead| dead.stmts.iter().any(|stmt| self.labels.can_enter(stmt))) {
                return live.into_iter().for_each(|live| self.block(live));
            }
        }
        self.ensure_block();
        let (then_block, end) = (self.ir.new_block("if.then"), self.ir.new_block("if.end"));
        let else_block = if otherwise.is_some() { self.ir.new_block("if.else") } else { end };
        self.branch_on_full(condition, then_block, else_block);
        self.enter(then_block);
        self.block(then);
        self.branch(end);
        if let Some(otherwise) = otherwise {
            self.enter(else_block);
            self.block(otherwise);
            self.branch(end);
        }
        self.enter_if_used(end);
    }
}
