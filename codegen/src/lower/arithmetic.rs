//! Operators on numbers, vectors and pointers.

use hir::{BinaryOp, Contract, FloatKind, Ty, TypeKind, UnaryOp};
use inkwell::values::InstructionOpcode as Op;
use inkwell::{FloatPredicate, IntPredicate};
use llvm::ir::{Value, Wrap};

use super::BodyCx;

/// The error in units of the last place that a fast `float` division may have.
const DIVISION_ERROR: f64 = 2.5;

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn unary(&self, op: UnaryOp, value: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        match op {
            UnaryOp::Negate if self.cx.is_float(ty) => self.ir.fneg(value, "fneg").with_fast_math(self.fast_math),
            UnaryOp::Negate => self.binary(BinaryOp::Sub, [value.ty().zero(), value], ty, ty),
            UnaryOp::Complement => self.ir.not(value, "not"),
            UnaryOp::Not => self.ir.not(value, "lnot"),
        }
    }

    /// `ty` is the type of the left operand.
    pub(super) fn binary(&self, op: BinaryOp, [left, right]: [Value<'ctx>; 2], ty: Ty, result: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        if op.is_comparison() {
            return ir.cast(Op::SExt, self.compare(op, left, right, ty), cx.value_type(result), "sext");
        }
        let (signed, unsigned, float, name) = match op {
            BinaryOp::Add => (Op::Add, Op::Add, Op::FAdd, "add"),
            BinaryOp::Sub => (Op::Sub, Op::Sub, Op::FSub, "sub"),
            BinaryOp::Mul => (Op::Mul, Op::Mul, Op::FMul, "mul"),
            BinaryOp::Div => (Op::SDiv, Op::UDiv, Op::FDiv, "div"),
            BinaryOp::Rem => (Op::SRem, Op::URem, Op::FRem, "rem"),
            BinaryOp::And => return ir.binary(Op::And, left, right, "and"),
            BinaryOp::Or => return ir.binary(Op::Or, left, right, "or"),
            BinaryOp::Xor => return ir.binary(Op::Xor, left, right, "xor"),
            _ => return self.shift(op, left, right, ty),
        };
        if !cx.is_float(ty) {
            return self.int_binary(if cx.is_signed(ty) { signed } else { unsigned }, left, right, ty, name);
        }
        if matches!(op, BinaryOp::Add | BinaryOp::Sub)
            && self.modes.contract.unwrap_or(cx.options.contract) == Contract::On
            && let Some(fused) = self.fuse(left, right, op == BinaryOp::Sub)
        {
            return fused;
        }
        let value = ir.binary(float, left, right, name).with_fast_math(self.fast_math);
        let approximate = !cx.options.correctly_rounded_divide_sqrt && cx.lane_type(ty).bare() == Ty::FLOAT;
        if approximate && value.is(Op::FDiv) {
            ir.attach(value, cx.kinds.fpmath, ir.node(&[ir.float_type().real(DIVISION_ERROR).metadata()]));
        }
        value
    }

    /// Signed overflow is undefined, except in vectors and in types whose arithmetic is done in `int`.
    fn int_binary(&self, op: Op, left: Value<'ctx>, right: Value<'ctx>, ty: Ty, name: &str) -> Value<'ctx> {
        let undefined = self.cx.program.int_kind(ty).is_some_and(|kind| kind.is_signed() && kind.bits() >= 32);
        if undefined && !self.cx.options.wrapping_overflow && matches!(op, Op::Add | Op::Sub | Op::Mul) {
            self.ir.binary_nsw(op, left, right, name)
        } else {
            self.ir.binary(op, left, right, name)
        }
    }

    fn shift(&self, op: BinaryOp, value: Value<'ctx>, count: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        let count = self.ir.int_cast(count, value.ty(), false, "sh_prom");
        match op {
            BinaryOp::Shl => self.ir.binary(Op::Shl, value, count, "shl"),
            _ => self.ir.binary(if self.cx.is_signed(ty) { Op::AShr } else { Op::LShr }, value, count, "shr"),
        }
    }

    fn compare(&self, op: BinaryOp, left: Value<'ctx>, right: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        use {FloatPredicate as F, IntPredicate as I};
        let (signed, unsigned, float) = match op {
            BinaryOp::Eq => (I::EQ, I::EQ, F::OEQ),
            BinaryOp::Lt => (I::SLT, I::ULT, F::OLT),
            BinaryOp::Le => (I::SLE, I::ULE, F::OLE),
            BinaryOp::Gt => (I::SGT, I::UGT, F::OGT),
            BinaryOp::Ge => (I::SGE, I::UGE, F::OGE),
            _ => (I::NE, I::NE, F::UNE),
        };
        if self.cx.is_float(ty) {
            self.ir.fcmp(float, left, right, "cmp").with_fast_math(self.fast_math)
        } else {
            self.ir.icmp(if self.cx.is_signed(ty) { signed } else { unsigned }, left, right, "cmp")
        }
    }

    /// Joins a sum with a product, perhaps negated, that nothing else uses.
    fn fuse(&self, left: Value<'ctx>, right: Value<'ctx>, subtract: bool) -> Option<Value<'ctx>> {
        let ir = self.ir;
        let product_in = |term: Value<'ctx>| {
            let product = if term.is(Op::FNeg) { term.operand(0) } else { term };
            (product.is(Op::FMul) && term.is_unused() && (product == term || product.only_user().is_some()))
                .then_some(product)
        };
        let (term, product, addend) = match product_in(left) {
            Some(product) => (left, product, right),
            None => (right, product_in(right)?, left),
        };
        let negated = |value, negate| if negate { ir.fneg(value, "neg").with_fast_math(self.fast_math) } else { value };
        let factor = negated(product.operand(0), (product != term) != (subtract && term == right));
        let args = [factor, product.operand(1), negated(addend, subtract && term == left)];
        let fused = ir.call_intrinsic("llvm.fmuladd", &[left.ty()], &args).with_fast_math(self.fast_math);
        if product != term {
            term.erase();
        }
        product.erase();
        Some(fused)
    }

    pub(super) fn step(&self, value: Value<'ctx>, ty: Ty, increment: bool) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let (amount, name) = if increment { (1, "inc") } else { (-1, "dec") };
        if let TypeKind::Pointer(to) = cx.kind(ty) {
            let wrap = if increment { Wrap::Forward } else { Wrap::InBounds };
            return ir.gep(cx.memory_type(to), value, &[ir.int(32, amount)], wrap, "incdec.ptr");
        }
        if cx.kind(ty) == TypeKind::Float(FloatKind::Fp16) {
            let stepped = self.step(self.resize_float(value, ty, Ty::FLOAT), Ty::FLOAT, increment);
            return self.resize_float(stepped, Ty::FLOAT, ty);
        }
        let lane = cx.value_type(cx.lane_type(ty));
        let one = if cx.is_float(ty) { lane.real(amount.into()) } else { lane.int(amount) };
        let one = if cx.lanes(ty).is_some() { self.splat(one, ty) } else { one };
        if cx.is_float(ty) {
            ir.binary(Op::FAdd, value, one, name).with_fast_math(self.fast_math)
        } else {
            self.int_binary(Op::Add, value, one, ty, name)
        }
    }

    /// `ty` is the pointer's type.
    pub(super) fn offset(
        &self,
        pointer: Value<'ctx>,
        ty: Ty,
        count: Value<'ctx>,
        count_ty: Ty,
        subtract: bool,
    ) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let (signed, index_ty, to) = (cx.is_signed(count_ty), ir.int_type(cx.size(ty) as u32 * 8), cx.pointee(ty));
        let mut index = ir.int_cast(count, index_ty, signed, "idx.ext");
        if subtract {
            index = ir.binary(Op::Sub, index_ty.zero(), index, "idx.neg");
        }
        // Adding to a null `char *` is an old way to make a pointer from an integer.
        if pointer.is_zero() && cx.size(to) == 1 && !subtract {
            return ir.cast(Op::IntToPtr, index, pointer.ty(), "");
        }
        let wrap = if signed || subtract { Wrap::InBounds } else { Wrap::Forward };
        ir.gep(cx.memory_type(to), pointer, &[index], wrap, "add.ptr")
    }

    pub(super) fn distance(&self, [left, right]: [Value<'ctx>; 2], pointer_ty: Ty, result: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let int = cx.value_type(result);
        let left = ir.cast(Op::PtrToInt, left, int, "sub.ptr.lhs.cast");
        let bytes = ir.binary(Op::Sub, left, ir.cast(Op::PtrToInt, right, int, "sub.ptr.rhs.cast"), "sub.ptr.sub");
        match cx.size(cx.pointee(pointer_ty)) {
            0 | 1 => bytes,
            size => ir.exact_sdiv(bytes, int.int(size), "sub.ptr.div"),
        }
    }
}
