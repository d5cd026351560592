//! `&&`, `||` and `?:`, as branches and as values.

use hir::{BinaryOp, ExprId, ExprKind, Node, Ty, UnaryOp};
use llvm::ir::{Block, Value};

use super::BodyCx;
use super::alias::Alias;
use super::place::{Lvalue, Place};

impl<'ctx> BodyCx<'_, 'ctx> {
    /// Branches on a full expression. Its temporaries must end first, so one that has any is computed as a value.
    pub(super) fn branch_on_full(&mut self, condition: ExprId, then: Block<'ctx>, otherwise: Block<'ctx>) {
        let mut has_temporary = false;
        self.body.walk_from([Node::Expr(condition)], |node| {
            let Node::Expr(id) = node else { return false };
            has_temporary |= matches!(self.expr(id).kind, ExprKind::Temporary { .. });
            !has_temporary
        });
        if has_temporary {
            self.ir.cond_br(self.full_value(condition), then, otherwise);
        } else {
            self.branch_on(condition, then, otherwise);
        }
    }

    fn branch_on(&mut self, id: ExprId, then: Block<'ctx>, otherwise: Block<'ctx>) {
        let (ir, body) = (self.ir, self.body);
        match self.expr(id).kind {
            ExprKind::Logical { is_and, left, right } if body.constant_condition(left) == Some(is_and) => {
                self.branch_on(right, then, otherwise);
            }
            ExprKind::Logical { is_and, left, right } if body.constant_condition(right) == Some(is_and) => {
                self.branch_on(left, then, otherwise);
            }
            ExprKind::Logical { is_and, left, right } => {
                let undecided = ir.new_block(if is_and { "land.lhs.true" } else { "lor.lhs.false" });
                let start = self.current_block();
                if is_and {
                    self.branch_on(left, undecided, otherwise)
                } else {
                    self.branch_on(left, then, undecided)
                }
                self.arm(start, undecided, |this| this.branch_on(right, then, otherwise));
            }
            ExprKind::Unary { op: UnaryOp::Not, value } => self.branch_on(value, otherwise, then),
            ExprKind::Conditional { condition, then: first, otherwise: second } => {
                let (start, blocks) = self.fork(condition);
                for (block, arm) in blocks.into_iter().zip([first, second]) {
                    self.arm(start, block, |this| this.branch_on(arm, then, otherwise));
                }
            }
            _ => {
                ir.cond_br(self.scalar(id), then, otherwise);
            }
        }
    }

    /// Gives the block that the condition starts in, and those for its two outcomes.
    fn fork(&mut self, condition: ExprId) -> (Block<'ctx>, [Block<'ctx>; 2]) {
        let (start, blocks) = (self.current_block(), ["cond.true", "cond.false"].map(|name| self.ir.new_block(name)));
        self.branch_on(condition, blocks[0], blocks[1]);
        (start, blocks)
    }

    /// Lowers, in `block`, a part of an expression that may be skipped; `start` always runs.
    fn arm<R>(&mut self, start: Block<'ctx>, block: Block<'ctx>, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.cleanups.before_condition;
        self.cleanups.before_condition = outer.or(Some(start));
        self.enter(block);
        let result = lower(self);
        self.cleanups.before_condition = outer;
        result
    }

    pub(super) fn logical(&mut self, is_and: bool, left: ExprId, right: ExprId) -> Value<'ctx> {
        let ir = self.ir;
        match self.body.constant_condition(left) {
            Some(value) if value == is_and => return self.scalar(right),
            Some(value) => return ir.int(1, value),
            None => {}
        }
        let names = if is_and { ["land.rhs", "land.end"] } else { ["lor.rhs", "lor.end"] };
        let (start, [rest, end]) = (self.current_block(), names.map(|name| ir.new_block(name)));
        if is_and {
            self.branch_on(left, rest, end)
        } else {
            self.branch_on(left, end, rest)
        }
        let mut incoming: Vec<_> = end.value().users().map(|branch| (ir.int(1, !is_and), branch.block())).collect();
        incoming.push((self.arm(start, rest, |this| this.scalar(right)), self.current_block()));
        self.enter(end);
        ir.phi(ir.int_type(1), &incoming, "")
    }

    /// Lowers each arm in a block of its own. Gives each result with the block that it leaves from.
    fn both_arms<R>(
        &mut self,
        condition: ExprId,
        arms: [ExprId; 2],
        lower: impl Fn(&mut Self, ExprId) -> R,
    ) -> [(R, Block<'ctx>); 2] {
        let ((start, blocks), end) = (self.fork(condition), self.ir.new_block("cond.end"));
        let first = (self.arm(start, blocks[0], |this| lower(this, arms[0])), self.current_block());
        self.branch(end);
        let second = (self.arm(start, blocks[1], |this| lower(this, arms[1])), self.current_block());
        self.enter(end);
        [first, second]
    }

    fn live_arm(&self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Option<ExprId> {
        let is_scalar = self.cx.lanes(self.ty(condition)).is_none();
        self.body.constant_condition(condition).filter(|_| is_scalar).map(|holds| if holds { then } else { otherwise })
    }

    pub(super) fn choose_effect(&mut self, condition: ExprId, arms: [ExprId; 2], lower: impl Fn(&mut Self, ExprId)) {
        match self.live_arm(condition, arms[0], arms[1]) {
            Some(live) => lower(self, live),
            None => drop(self.both_arms(condition, arms, lower)),
        }
    }

    pub(super) fn choose_value(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Value<'ctx> {
        if let Some(live) = self.live_arm(condition, then, otherwise) {
            return self.scalar(live);
        }
        let ty = self.ty(condition);
        let value = if self.cx.lanes(ty).is_some() || self.is_constant(then) && self.is_constant(otherwise) {
            let [test, then, otherwise] = [condition, then, otherwise].map(|id| self.scalar(id));
            self.ir.select(self.is_not_zero(test, ty), then, otherwise, "cond")
        } else {
            let incoming = self.both_arms(condition, [then, otherwise], Self::scalar);
            self.ir.phi(incoming[0].0.ty(), &incoming, "cond")
        };
        value.with_fast_math(self.fast_math)
    }

    pub(super) fn choose_place(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, ty: Ty) -> Lvalue<'ctx> {
        if let Some(live) = self.live_arm(condition, then, otherwise) {
            return self.lvalue(live);
        }
        let [(first, first_end), (second, second_end)] = self.both_arms(condition, [then, otherwise], Self::place);
        let pointer =
            self.ir.phi(first.pointer.ty(), &[(first.pointer, first_end), (second.pointer, second_end)], "cond");
        let alias = if first.alias == second.alias { first.alias } else { Alias::Any };
        let is_declared = first.is_declared && second.is_declared;
        Lvalue::Whole(Place { pointer, ty, align: first.align.min(second.align), is_declared, alias })
    }

    /// Whether an expression folds to a constant or is already computed, and so may be evaluated whichever way a condition goes.
    fn is_constant(&self, id: ExprId) -> bool {
        match self.expr(id).kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(local) => self.bound.contains_key(&local),
            ExprKind::Load(value) if !self.bound.is_empty() => self.is_constant(value),
            ExprKind::Cast { value, .. } | ExprKind::Unary { value, .. } => self.is_constant(value),
            ExprKind::Binary { op, left, right } => {
                let may_trap = matches!(op, BinaryOp::Div | BinaryOp::Rem) && !self.cx.is_float(self.ty(id));
                !may_trap && self.is_constant(right) && self.is_constant(left)
            }
            _ => false,
        }
    }
}
