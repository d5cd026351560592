//! Visits the code that can run, in order. Templates and macros leave much that constant conditions rule out.

use hir::{
    BinaryOp, Block, Body, CastKind, Constant, ExprId, ExprKind, LocalId, LoopKind, Node, Program, Stmt, StmtKind, Ty,
    UnaryOp,
};

/// Of the operators that [`integer`] looks through.
const MAX_DEPTH: u32 = 12;

#[derive(Clone, Copy)]
pub enum Event {
    /// Comes before the initialiser. `loops` counts those around it.
    Let { local: LocalId, init: Option<ExprId>, loops: u32 },
    /// Comes before the operands. The outermost `may_skip` loops around it may have a turn that does not evaluate it.
    Expr { id: ExprId, may_skip: u32 },
    /// Comes before an expression whose value is not used.
    Discard(ExprId),
    /// A jump may arrive here from anywhere.
    Label,
}

pub fn walk(program: &Program, body: &Body, visit: &mut impl FnMut(Event)) {
    Walker { program, body, visit, loops: 0, may_skip: 0, reachable: true, cases_reachable: true }.block(&body.block);
}

struct Walker<'a, F> {
    program: &'a Program,
    body: &'a Body,
    visit: &'a mut F,
    loops: u32,
    may_skip: u32,
    reachable: bool,
    cases_reachable: bool,
}

impl<F: FnMut(Event)> Walker<'_, F> {
    fn block(&mut self, block: &Block) {
        block.stmts.iter().for_each(|stmt| self.statement(stmt));
    }

    /// Walks code that runs only at times, or never if not `possible`. Gives whether its end is reachable.
    fn branch(&mut self, possible: bool, walk: impl FnOnce(&mut Self)) -> bool {
        let (may_skip, reachable) = (self.may_skip, self.reachable);
        (self.may_skip, self.reachable) = (self.loops, reachable && possible);
        walk(self);
        let ends = std::mem::replace(&mut self.reachable, reachable);
        // What follows a jump out of the branch may be skipped too.
        if ends || !possible {
            self.may_skip = may_skip;
        }
        ends
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Expr(id) => {
                (self.visit)(Event::Discard(*id));
                self.expr(*id);
            }
            &StmtKind::Let { local, init } => {
                (self.visit)(Event::Let { local, init, loops: self.loops });
                init.into_iter().for_each(|init| self.expr(init));
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                let known = self.condition(*condition);
                self.reachable = self.branch(known != Some(false), |this| this.block(then))
                    | self.branch(known != Some(true), |this| otherwise.iter().for_each(|block| this.block(block)));
            }
            StmtKind::Loop(looped) => {
                let (outer, may_skip) = (self.loops, self.may_skip);
                let (before, after) = match looped.kind {
                    LoopKind::DoWhile => (None, looped.condition),
                    _ => (looped.condition, looped.step),
                };
                let known = before.and_then(|condition| self.condition(condition));
                self.branch(known != Some(false), |this| {
                    this.loops += 1;
                    this.block(&looped.body);
                    this.may_skip = this.loops;
                    after.into_iter().for_each(|id| this.expr(id));
                });
                (self.loops, self.may_skip) = (outer, may_skip);
            }
            StmtKind::Switch { value, body, .. } => {
                // Of a switch on a constant, no case is taken to run.
                let varies = self.condition(*value).is_none() && self.reachable;
                let outer = std::mem::replace(&mut self.cases_reachable, varies);
                self.branch(false, |this| this.block(body));
                if !varies {
                    (self.visit)(Event::Label);
                }
                self.cases_reachable = outer;
            }
            StmtKind::Case(_) | StmtKind::Default => self.reachable |= self.cases_reachable,
            StmtKind::Label(_) => {
                self.reachable = true;
                (self.visit)(Event::Label);
            }
            StmtKind::Return(value) => {
                value.iter().for_each(|&value| self.expr(value));
                self.reachable = false;
            }
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => self.reachable = false,
            StmtKind::Asm(asm) => asm.inputs.iter().chain(&asm.outputs).for_each(|operand| self.expr(operand.expr)),
        }
    }

    fn condition(&mut self, id: ExprId) -> Option<bool> {
        self.expr(id);
        integer(self.program, self.body, id).map(|value| value != 0)
    }

    fn expr(&mut self, root: ExprId) {
        if !self.reachable {
            return;
        }
        let body = self.body;
        body.walk_from([Node::Expr(root)], |node| {
            let id = match node {
                Node::Expr(id) => id,
                Node::Stmt(stmt) => {
                    self.statement(stmt);
                    return false;
                }
            };
            (self.visit)(Event::Expr { id, may_skip: self.may_skip });
            match body.exprs[id].kind {
                ExprKind::Conditional { condition, then, otherwise } => {
                    let known = self.condition(condition);
                    self.branch(known != Some(false), |this| this.expr(then));
                    self.branch(known != Some(true), |this| this.expr(otherwise));
                }
                ExprKind::Logical { is_and, left, right } => {
                    let known = self.condition(left);
                    self.branch(known != Some(!is_and), |this| this.expr(right));
                }
                _ => return true,
            }
            false
        });
    }
}

/// The value of plain arithmetic on integer constants.
pub fn integer(program: &Program, body: &Body, id: ExprId) -> Option<i128> {
    fold(program, body, id, MAX_DEPTH)
}

fn fold(program: &Program, body: &Body, id: ExprId, depth: u32) -> Option<i128> {
    let expr = &body.exprs[id];
    let (kind, depth) = (program.int_kind(expr.ty)?, depth.checked_sub(1)?);
    let operand = |id| fold(program, body, id, depth);
    let value = match expr.kind {
        ExprKind::Constant(Constant::Zero) => 0,
        ExprKind::Constant(Constant::Int(value)) => value,
        ExprKind::Cast { kind: CastKind::Identity | CastKind::IntToInt | CastKind::ToBool, value } => operand(value)?,
        ExprKind::Unary { op: UnaryOp::Negate, value } => operand(value)?.checked_neg()?,
        ExprKind::Unary { op: UnaryOp::Complement, value } => !operand(value)?,
        ExprKind::Unary { op: UnaryOp::Not, value } => (operand(value)? == 0).into(),
        ExprKind::Binary { op, left, right } => arithmetic(op, operand(left)?, operand(right)?)?,
        ExprKind::Conditional { condition, then, otherwise } => {
            operand(if operand(condition)? != 0 { then } else { otherwise })?
        }
        ExprKind::Logical { is_and, left, right } => match [left, right].map(operand) {
            sides if sides.contains(&Some((!is_and).into())) => (!is_and).into(),
            [left, right] => left.and(right)?,
        },
        _ => return None,
    };
    Some(if expr.ty.bare() == Ty::BOOL { (value != 0).into() } else { kind.wrap(value) })
}

pub fn arithmetic(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    Some(match op {
        BinaryOp::Add => left.checked_add(right)?,
        BinaryOp::Sub => left.checked_sub(right)?,
        BinaryOp::Mul => left.checked_mul(right)?,
        BinaryOp::Div => left.checked_div(right)?,
        BinaryOp::Rem => left.checked_rem(right)?,
        BinaryOp::Shl => left.checked_shl(right.try_into().ok()?)?,
        BinaryOp::Shr => left.checked_shr(right.try_into().ok()?)?,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Eq => (left == right).into(),
        BinaryOp::Ne => (left != right).into(),
        BinaryOp::Lt => (left < right).into(),
        BinaryOp::Le => (left <= right).into(),
        BinaryOp::Gt => (left > right).into(),
        BinaryOp::Ge => (left >= right).into(),
    })
}
