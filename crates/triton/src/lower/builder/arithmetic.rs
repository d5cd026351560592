//! Operators and conversions, folded where that decides a branch or spares an operation.

use std::mem;

use hir::{BinaryOp, CastKind, Contract, ExprKind, StmtKind, Ty, TypeKind, UnaryOp};

use super::{Builder, Pure, Scalar};

impl Builder<'_> {
    /// An operation on unsigned integers or `bool`s that needs no code.
    fn fold(&self, op: BinaryOp, left: Scalar, right: Scalar) -> Option<Scalar> {
        let ones = match self.kind(left.ty) {
            TypeKind::Bool => 1,
            TypeKind::Int(kind) if !kind.is_signed() => u64::MAX >> (64 - kind.bits()),
            _ => return None,
        };
        let truth = |holds: bool| Scalar::constant(Ty::BOOL, holds.into());
        Some(match (op, left.bits(), right.bits()) {
            (BinaryOp::Add, Some(a), Some(b)) => left.like(a.wrapping_add(b) & ones),
            (BinaryOp::Xor, Some(a), Some(b)) => left.like(a ^ b),
            (BinaryOp::Eq, Some(a), Some(b)) => truth(a == b),
            (BinaryOp::Ne, Some(a), Some(b)) => truth(a != b),
            (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shl | BinaryOp::Shr, _, Some(0)) => left,
            (BinaryOp::Add | BinaryOp::Or, Some(0), _) | (BinaryOp::And, _, Some(0)) => right,
            (BinaryOp::Mul, _, Some(1)) | (BinaryOp::And, Some(0), _) => left,
            (BinaryOp::And, _, Some(mask)) if mask == ones => left,
            (BinaryOp::And, Some(mask), _) if mask == ones => right,
            (BinaryOp::Or, _, Some(mask)) if mask == ones => right,
            _ => return None,
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: Scalar, right: Scalar) -> Scalar {
        self.fold(op, left, right).unwrap_or_else(|| {
            let (what, ty) =
                (Pure::Binary(mem::discriminant(&op)), if op.is_comparison() { Ty::BOOL } else { left.ty });
            self.pure(what, ty, &[left, right], |args| ExprKind::Binary { op, left: args[0], right: args[1] })
        })
    }

    /// A floating-point operation that is not fused with another.
    pub fn unfused(&mut self, op: BinaryOp, left: Scalar, right: Scalar) -> Scalar {
        let (result, outer) = (self.variable(left.ty), self.open());
        let kind = ExprKind::Binary { op, left: self.expr(left), right: self.expr(right) };
        let value = self.bind(kind, left.ty);
        self.write(result, value);
        let mut block = self.close(outer);
        block.modes.contract = Some(Contract::Off);
        self.push(StmtKind::Block(block));
        self.read(result)
    }

    /// With a constant on the right.
    pub fn with(&mut self, op: BinaryOp, left: Scalar, bits: u64) -> Scalar {
        self.binary(op, left, left.like(bits))
    }

    pub fn and(&mut self, left: Scalar, right: Scalar) -> Scalar {
        self.binary(BinaryOp::And, left, right)
    }

    pub fn not(&mut self, truth: Scalar) -> Scalar {
        self.with(BinaryOp::Xor, truth, 1)
    }

    pub fn is_not_zero(&mut self, value: Scalar) -> Scalar {
        self.with(BinaryOp::Ne, value, 0)
    }

    pub fn negate(&mut self, value: Scalar) -> Scalar {
        self.pure(Pure::Negate, value.ty, &[value], |args| ExprKind::Unary { op: UnaryOp::Negate, value: args[0] })
    }

    pub fn select(&mut self, test: Scalar, then: Scalar, otherwise: Scalar) -> Scalar {
        match test.bits() {
            Some(0) => otherwise,
            None if then != otherwise => self.pure(Pure::Select, then.ty, &[test, then, otherwise], |args| {
                ExprKind::Conditional { condition: args[0], then: args[1], otherwise: args[2] }
            }),
            _ => then,
        }
    }

    fn cast(&mut self, kind: CastKind, value: Scalar, ty: Ty) -> Scalar {
        self.pure(Pure::Cast(mem::discriminant(&kind)), ty, &[value], |args| ExprKind::Cast { kind, value: args[0] })
    }

    /// As C converts.
    pub fn convert(&mut self, value: Scalar, ty: Ty) -> Scalar {
        let kind = match (self.kind(value.ty), self.kind(ty)) {
            _ if value.ty == ty || value.bits() == Some(0) => return Scalar { ty, ..value },
            (TypeKind::Int(from), TypeKind::Int(to)) if from.bits() == to.bits() => return Scalar { ty, ..value },
            (TypeKind::Pointer(_), TypeKind::Pointer(_)) => return Scalar { ty, ..value },
            (_, TypeKind::Bool) => return self.is_not_zero(value),
            (TypeKind::Pointer(_), _) => CastKind::PointerToInt,
            (_, TypeKind::Pointer(_)) => CastKind::IntToPointer,
            (TypeKind::Float(_), TypeKind::Float(_)) => CastKind::FloatToFloat,
            (TypeKind::Float(_), _) => CastKind::FloatToInt,
            (_, TypeKind::Float(_)) => CastKind::IntToFloat,
            _ => CastKind::IntToInt,
        };
        self.cast(kind, value, ty)
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&mut self, value: Scalar, ty: Ty) -> Scalar {
        let is_integral = |ty| !matches!(self.kind(ty), TypeKind::Float(_) | TypeKind::Vector { .. });
        let is_vector = matches!(self.kind(ty), TypeKind::Vector { .. });
        match value.bits() {
            _ if value.ty == ty || is_integral(value.ty) && is_integral(ty) => self.convert(value, ty),
            Some(bits) if !is_vector || bits == 0 => Scalar::constant(ty, bits),
            _ => self.cast(CastKind::Bits, value, ty),
        }
    }
}
