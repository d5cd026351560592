//! Expressions whose value fits a register: numbers, pointers and vectors.

use hir::{Address, CastKind, Constant, Expr, ExprId, ExprKind, Storage, Ty};
use llvm::ir::{Value, Wrap};

use super::BodyCx;
use super::aggregate::Destination;
use super::place::Lvalue;
use crate::gpu;

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    /// A place is read. Each case is a call, to keep this frame small for deep expressions.
    pub(super) fn scalar(&mut self, id: ExprId) -> Value<'ctx> {
        let expr = self.expr(id);
        match expr.kind {
            ExprKind::Constant(ref constant) => self.scalar_constant(constant, expr.ty),
            ExprKind::Load(place) => self.scalar(place),
            ExprKind::Binary { op, left, right } => {
                let operands = [self.scalar(left), self.scalar(right)];
                self.locate(expr.span);
                self.binary(op, operands, self.ty(left), expr.ty)
            }
            ExprKind::Cast { kind, value } => self.lower_cast(kind, value, expr.ty),
            ExprKind::Logical { is_and, left, right } => self.logical(is_and, left, right),
            ExprKind::Conditional { condition, then, otherwise } => self.choose_value(condition, then, otherwise),
            ExprKind::Comma(first, last) => {
                self.discard(first);
                self.scalar(last)
            }
            _ => self.other_scalar(id, expr),
        }
    }

    fn other_scalar(&mut self, id: ExprId, expr: &'a Expr) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        match expr.kind {
            ExprKind::Local(local) if let Some(this) = self.this.filter(|_| self.body.params[0] == local) => this,
            ExprKind::Local(local) if let Some(&value) = self.bound.get(&local) => value,
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } => match self.modify(expr) {
                (lvalue, new) if expr.is_place => self.written(new, &lvalue),
                (_, old) => old,
            },
            _ if expr.is_place => {
                let lvalue = self.lvalue(id);
                self.locate(expr.span);
                self.read(&lvalue)
            }
            ExprKind::Uninit => cx.value_type(expr.ty).undef(),
            ExprKind::AddressOf(_) | ExprKind::Decay(_) | ExprKind::Offset { .. } => self.pointee(id).pointer,
            ExprKind::Unary { op, value } => {
                let value = self.scalar(value);
                self.unary(op, value, expr.ty)
            }
            ExprKind::Distance(left, right) => {
                let pointers = [self.scalar(left), self.scalar(right)];
                self.distance(pointers, self.ty(left), expr.ty)
            }
            ExprKind::Lane { base, index } => ir.extract_lane(self.scalar(base), self.lane_index(index), "vecext"),
            ExprKind::Swizzle { base, ref lanes } => {
                let vector = self.scalar(base);
                self.swizzle(vector, self.ty(base), lanes)
            }
            ExprKind::Aggregate { ref elements, filler } => self.vector(elements, filler, expr.ty),
            ExprKind::Call { .. } | ExprKind::Builtin { .. } => self.call(expr, None).expect("the call has a result"),
            ExprKind::Initialize { place, value } => self.initialize_place(place, value),
            ExprKind::Block { ref block, value } => {
                let result = self.scratch(expr.ty, "tmp");
                self.statement_expression(block, value, Some(Destination::new(result)));
                self.load(result)
            }
            ref kind => unreachable!("{kind:?} is not a scalar"),
        }
    }

    /// Evaluates an expression of any type for its effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        let expr = self.expr(id);
        match expr.kind {
            ExprKind::Comma(first, last) => {
                self.discard(first);
                self.discard(last);
            }
            ExprKind::Cast { kind: CastKind::ToVoid, value } => self.discard(value),
            ExprKind::Constant(_) | ExprKind::Uninit => {}
            ExprKind::Conditional { condition, then, otherwise } if expr.is_place || expr.ty.bare() == Ty::VOID => {
                self.choose_effect(condition, [then, otherwise], Self::discard);
            }
            _ if expr.is_place => drop(self.lvalue(id)),
            ExprKind::Initialize { place, value } => drop(self.initialize_place(place, value)),
            ExprKind::Destroy { place, destructor } => self.destroy(place, destructor),
            _ if self.cx.is_aggregate(expr.ty) => {
                self.build(id, Destination::new(self.scratch(expr.ty, "agg.tmp.ensured")))
            }
            ExprKind::Call { .. } | ExprKind::Builtin { .. } => drop(self.call(expr, None)),
            ExprKind::Block { ref block, value } => self.statement_expression(block, value, None),
            ExprKind::Load(value) | ExprKind::Cast { value, .. } if expr.ty.bare() == Ty::VOID => self.discard(value),
            _ => drop(self.scalar(id)),
        }
    }

    pub(super) fn statement_expression(
        &mut self,
        block: &'a hir::Block,
        value: Option<ExprId>,
        to: Option<Destination<'ctx>>,
    ) {
        let outer = self.cleanups.before_condition.take();
        self.block_then(block, |this| {
            if let Some(value) = value.filter(|_| this.is_reachable()) {
                this.full_expression(|this| match to {
                    Some(to) => this.initialize(value, to),
                    None => this.discard(value),
                });
            }
        });
        self.cleanups.before_condition = outer;
        self.ensure_block();
    }

    /// Such an address is only known once the program is loaded.
    pub(super) fn is_managed_address(&self, constant: &Constant) -> bool {
        matches!(*constant, Constant::Address { base: Address::Global(id), .. }
            if self.cx.program.globals[id].storage == Storage::Managed)
    }

    pub(super) fn scalar_constant(&self, constant: &Constant, ty: Ty) -> Value<'ctx> {
        match *constant {
            Constant::Address { base: Address::Global(id), offset } if self.is_managed_address(constant) => {
                let base = self.global_place(id, self.cx.pointer_space(ty).unwrap_or(gpu::GENERIC));
                self.ir.byte_gep(base.pointer, offset, Wrap::Any, "")
            }
            _ => self.cx.constant_value(constant, ty),
        }
    }

    fn vector(&mut self, elements: &[ExprId], filler: Option<ExprId>, ty: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        (0..cx.lanes(ty).expect("a scalar with elements is a vector")).fold(
            cx.value_type(ty).poison(),
            |vector, lane| {
                let element = match elements.get(lane as usize).copied().or(filler) {
                    Some(element) => self.scalar(element),
                    None => cx.value_type(cx.lane_type(ty)).zero(),
                };
                ir.insert_lane(vector, element, ir.int(32, lane), "vecinit")
            },
        )
    }

    /// Carries out an assignment or step. Gives the value written, but for a postfix step the one before.
    pub(super) fn modify(&mut self, expr: &Expr) -> (Lvalue<'ctx>, Value<'ctx>) {
        let (place, operand) = match expr.kind {
            ExprKind::Assign { place, value } | ExprKind::Update { place, value, .. } => {
                (place, Some(self.scalar(value)))
            }
            ExprKind::Step { place, .. } => (place, None),
            ref kind => unreachable!("{kind:?} modifies nothing"),
        };
        let (lvalue, ty) = (self.lvalue(place), self.ty(place));
        self.locate(expr.span);
        let (new, result) = match (&expr.kind, operand) {
            (&ExprKind::Update { op, value, compute, widen, narrow, .. }, Some(operand)) => {
                let old = self.read(&lvalue);
                let new = if self.cx.pointer_space(ty).is_some() {
                    self.offset(old, ty, operand, self.ty(value), op == hir::BinaryOp::Sub)
                } else {
                    let combined = self.binary(op, [self.convert(widen, old, ty, compute), operand], compute, compute);
                    self.convert(narrow, combined, compute, ty)
                };
                (new, new)
            }
            (&ExprKind::Step { increment, postfix, .. }, _) => {
                let old = self.read(&lvalue);
                let new = self.step(old, ty, increment);
                (new, if postfix { old } else { new })
            }
            (_, operand) => operand.map(|new| (new, new)).expect("an assignment has a value"),
        };
        self.write(new, &lvalue);
        (lvalue, result)
    }
}
