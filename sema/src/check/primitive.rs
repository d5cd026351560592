//! The built-in operators on numbers, pointers and vectors.

use base::Span;
use frontend::ast::{BinaryOp as Written, UnaryOp as WrittenUnary};
use hir::{BinaryOp, ExprKind, FloatKind, Quals, Ty, TypeKind, UnaryOp};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::value::{Category, Operand, Value};
use crate::rules::arithmetic;
use crate::rules::operators::binary_spelling as spelling;

fn arithmetic_op(op: Written) -> Option<BinaryOp> {
    Some(match op {
        Written::Add => BinaryOp::Add,
        Written::Sub => BinaryOp::Sub,
        Written::Mul => BinaryOp::Mul,
        Written::Div => BinaryOp::Div,
        Written::Rem => BinaryOp::Rem,
        Written::Shl => BinaryOp::Shl,
        Written::Shr => BinaryOp::Shr,
        Written::And => BinaryOp::And,
        Written::Or => BinaryOp::Or,
        Written::Xor => BinaryOp::Xor,
        Written::Eq => BinaryOp::Eq,
        Written::Ne => BinaryOp::Ne,
        Written::Lt => BinaryOp::Lt,
        Written::Le => BinaryOp::Le,
        Written::Gt => BinaryOp::Gt,
        Written::Ge => BinaryOp::Ge,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn primitive_unary(&mut self, op: WrittenUnary, value: Value, span: Span) -> Checked<Value> {
        use WrittenUnary::*;
        let lane = self.lane_type(value.ty);
        match op {
            AddressOf if value.category == Category::Named && self.is_addressable(value) => Ok(self.address_of(value)),
            AddressOf => bail!(span, "this value of type `{}` has no address", self.show(value.ty)),
            Deref => {
                let pointer = self.load(value);
                self.deref(pointer, span)
            }
            Not if self.is_vector(value.ty) => {
                let zero = self.integer(Ty::INT, 0, span);
                self.primitive_binary(Written::Eq, value, zero, span)
            }
            Not => {
                let value = self.truth(value)?;
                Ok(self.pure(ExprKind::Unary { op: UnaryOp::Not, value }, Ty::BOOL, span))
            }
            Plus if self.is_scalar(lane) || matches!(self.kind(lane), TypeKind::Array { .. }) => {
                Ok(self.promote(value))
            }
            Minus | Complement if self.is_integer(lane) || (op == Minus && self.is_arithmetic(lane)) => {
                let value = self.promote(value);
                let op = if op == Minus { UnaryOp::Negate } else { UnaryOp::Complement };
                let result = self.pure(ExprKind::Unary { op, value: value.id }, value.ty, span);
                Ok(self.fold_over(result, &[value]))
            }
            PreIncrement | PreDecrement | PostIncrement | PostDecrement
                if matches!(self.kind(lane), TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_)) =>
            {
                self.require_modifiable(value, span)?;
                self.require_stride(value.ty, span)?;
                let (increment, postfix) =
                    (matches!(op, PreIncrement | PostIncrement), matches!(op, PostIncrement | PostDecrement));
                let step = ExprKind::Step { place: value.id, increment, postfix };
                Ok(if postfix { self.pure(step, value.ty, span) } else { self.place(step, value.ty, span) })
            }
            _ => bail!(span, "this operator does not take `{}`", self.show(value.ty)),
        }
    }

    /// Folds an operation whose operands are all constants.
    pub(super) fn fold_over(&mut self, result: Value, operands: &[Value]) -> Value {
        if !operands.iter().all(|operand| matches!(self.node(operand.id).kind, ExprKind::Constant(_))) {
            return result;
        }
        Value { id: self.strictly_folded(result.id), ..result }
    }

    pub(super) fn is_vector(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Vector { .. })
    }

    fn lane_type(&self, ty: Ty) -> Ty {
        if let TypeKind::Vector { element, .. } = self.kind(ty) { element } else { ty }
    }

    fn invalid_operands(&self, op: &str, left: Value, right: Value, span: Span) -> Fail {
        Fail::new(span, format!("`{op}` does not take `{}` and `{}`", self.show(left.ty), self.show(right.ty)))
    }

    pub(super) fn primitive_binary(
        &mut self,
        written: Written,
        left: Value,
        right: Value,
        span: Span,
    ) -> Checked<Value> {
        let Some(op) = arithmetic_op(written) else { return self.sequenced(written, left, right, span) };
        let (left, right) = (self.load(left), self.load(right));
        let is_pointer = |value: Value| matches!(self.kind(value.ty), TypeKind::Pointer(_) | TypeKind::NullPtr);
        let operands = if is_pointer(left) || is_pointer(right) {
            if let Some(result) = self.pointer_arithmetic(op, left, right, span)? {
                return Ok(result);
            }
            let common = self.composite_pointer(left, right).filter(|_| op.is_comparison());
            common
                .map(|ty| {
                    Ok::<_, Fail>((self.cast_pointer_or_scalar(left, ty)?, self.cast_pointer_or_scalar(right, ty)?))
                })
                .transpose()?
        } else if self.is_enum_with_short_float(left.ty, right.ty) || self.is_enum_with_short_float(right.ty, left.ty) {
            None
        } else {
            self.computation(op, left, right).map(|(ty, right)| (self.cast_lanes(left, ty), right))
        };
        let Some((left, right)) = operands else {
            return Err(self.invalid_operands(spelling(written), left, right, span));
        };
        let ty = match self.kind(left.ty) {
            _ if !op.is_comparison() => left.ty,
            TypeKind::Vector { element, lanes, ext } => {
                let element = arithmetic::mask_type(self.layout_of(element, span)?.size);
                self.types_mut().intern(TypeKind::Vector { element, lanes, ext })
            }
            _ => Ty::BOOL,
        };
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && self.is_integer(ty) && self.is_zero(right.id) {
            self.warn("division-by-zero", span, "division by zero".into());
        }
        let result = self.pure(ExprKind::Binary { op, left: left.id, right: right.id }, ty, span);
        Ok(self.fold_over(result, &[left, right]))
    }

    /// An enum operand calls for overload resolution, in which clang has no built-in candidate for 16-bit floats.
    fn is_enum_with_short_float(&self, a: Ty, b: Ty) -> bool {
        matches!(
            (self.kind(a), self.kind(b)),
            (TypeKind::Enum(_), TypeKind::Float(FloatKind::Float16 | FloatKind::BFloat16))
        )
    }

    fn sequenced(&mut self, op: Written, left: Value, right: Value, span: Span) -> Checked<Value> {
        match op {
            Written::Comma => {
                let left = self.discard(left);
                Ok(self.make(ExprKind::Comma(left, right.id), right.ty, right.category, span))
            }
            // Lane by lane, so both sides are evaluated.
            Written::LogicalAnd | Written::LogicalOr if self.is_vector(left.ty) || self.is_vector(right.ty) => {
                let (left, right) = (self.load(left), self.load(right));
                let Some((ty, right)) = self.computation(BinaryOp::Ne, left, right) else {
                    return Err(self.invalid_operands(spelling(op), left, right, span));
                };
                let (left, zero) = (self.cast_lanes(left, ty), self.integer(Ty::INT, 0, span));
                let left = self.primitive_binary(Written::Ne, left, zero, span)?;
                let zero = self.integer(Ty::INT, 0, span);
                let right = self.primitive_binary(Written::Ne, right, zero, span)?;
                self.primitive_binary(
                    if op == Written::LogicalAnd { Written::And } else { Written::Or },
                    left,
                    right,
                    span,
                )
            }
            Written::LogicalAnd | Written::LogicalOr => {
                let (left, right) = (self.truth(left)?, self.truth(right)?);
                Ok(self.pure(ExprKind::Logical { is_and: op == Written::LogicalAnd, left, right }, Ty::BOOL, span))
            }
            _ => bail!(span, "the operator `{}` is not supported", spelling(op)),
        }
    }

    /// The type that an operator on numbers or vectors works in, and its right operand converted for it.
    fn computation(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<(Ty, Value)> {
        use BinaryOp::*;
        if op.is_comparison() && self.is_scoped_enum(left.ty) && left.ty.bare() == right.ty.bare() {
            return Some((left.ty.bare(), right));
        }
        let needs_integers = matches!(op, Rem | Shl | Shr | And | Or | Xor);
        let suits = |ty| {
            if needs_integers { self.is_integer(self.lane_type(ty)) } else { self.is_arithmetic(self.lane_type(ty)) }
        };
        if !suits(left.ty) || !suits(right.ty) {
            return None;
        }
        let ty = match (self.is_vector(left.ty), self.is_vector(right.ty)) {
            (true, true) if left.ty.bare() != right.ty.bare() && !self.vectors_convert(right.ty, left.ty) => {
                return None;
            }
            (true, _) if self.is_integer(self.lane_type(left.ty)) && !self.is_integer(self.lane_type(right.ty)) => {
                return None;
            }
            (true, _) => left.ty.bare(),
            (false, true) => right.ty.bare(),
            _ if matches!(op, Shl | Shr) => return Some((self.promoted_type_of(left), self.promote(right))),
            _ => self.usual_type(left, right)?,
        };
        Some((ty, self.cast_lanes(right, ty)))
    }

    pub(super) fn usual_type(&self, left: Value, right: Value) -> Option<Ty> {
        arithmetic::common_type(self.types(), self.promoted_type_of(left), self.promoted_type_of(right))
    }

    /// A scalar that meets a vector fills its lanes.
    pub(super) fn cast_lanes(&mut self, value: Value, to: Ty) -> Value {
        if self.is_vector(to) && !self.is_vector(value.ty) {
            self.splat(value, to)
        } else {
            self.cast_scalar(value, to)
        }
    }

    fn require_stride(&mut self, ty: Ty, span: Span) -> Checked<()> {
        match self.kind(ty) {
            TypeKind::Pointer(to) if to.bare() != Ty::VOID && !self.frame.lenient => self.require_complete(to, span),
            _ => Ok(()),
        }
    }

    fn pointer_arithmetic(&mut self, op: BinaryOp, left: Value, right: Value, span: Span) -> Checked<Option<Value>> {
        let (pointer, index) = match (op, self.types().pointee(left.ty), self.types().pointee(right.ty)) {
            (BinaryOp::Sub, Some(a), Some(b)) if self.reference_distance(a, b, span) == Some(0) => {
                self.require_stride(left.ty, span)?;
                let right = self.cast_scalar(right, left.ty);
                return Ok(Some(self.pure(ExprKind::Distance(left.id, right.id), Ty::LONG, span)));
            }
            (BinaryOp::Add | BinaryOp::Sub, Some(_), None) if self.is_integer(right.ty) => (left, right),
            (BinaryOp::Add, None, Some(_)) if self.is_integer(left.ty) => (right, left),
            _ => return Ok(None),
        };
        self.require_stride(pointer.ty, span)?;
        let index = self.promote(index).id;
        Ok(Some(self.pure(
            ExprKind::Offset { pointer: pointer.id, index, subtract: op == BinaryOp::Sub },
            pointer.ty,
            span,
        )))
    }

    /// The pointer type that two loaded operands both convert to, C++17 [expr]/14.
    pub(super) fn composite_pointer(&mut self, left: Value, right: Value) -> Option<Ty> {
        if let (Some(a), Some(b)) = (self.types().pointee(left.ty), self.types().pointee(right.ty)) {
            let space = if a.address_space == b.address_space { a.address_space } else { 0 };
            return [a, b].into_iter().find_map(|pointee| {
                let pointee = self.combine_quals(a, b).unwrap_or(pointee);
                let pointee = self.types_mut().requalified(pointee, pointee.quals | a.quals | b.quals, space);
                let ty = self.types_mut().pointer(pointee);
                (self.standard_conversion(left, ty).is_some() && self.standard_conversion(right, ty).is_some())
                    .then_some(ty)
            });
        }
        [(left, right), (right, left)].into_iter().find_map(|(pointer, null)| {
            let is_pointer = matches!(self.kind(pointer.ty), TypeKind::Pointer(_) | TypeKind::NullPtr);
            (is_pointer && self.standard_conversion(null, pointer.ty).is_some()).then_some(pointer.ty)
        })
    }

    /// Of two pointer types, one with the qualifiers of both at each level, and `const` above any level that gained one.
    fn combine_quals(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        let (TypeKind::Pointer(left), TypeKind::Pointer(right)) = (self.kind(a), self.kind(b)) else { return None };
        let inner = self.combine_quals(left, right).unwrap_or(left);
        let inner = self.types_mut().qualified(inner, left.quals | right.quals);
        let pointer = self.types_mut().pointer(inner);
        Some(if inner == left && inner == right { pointer } else { self.types_mut().qualified(pointer, Quals::CONST) })
    }

    pub(super) fn primitive_index(&mut self, base: Value, index: Value, span: Span) -> Checked<Value> {
        if let TypeKind::Vector { element, .. } = self.kind(base.ty)
            && self.is_integer(index.ty)
        {
            let (index, ty) = (self.promote(index).id, self.types_mut().qualified(element, base.ty.quals));
            return Ok(self.make(ExprKind::Lane { base: base.id, index }, ty, base.category, span));
        }
        let (base, index) = if self.is_integer(base.ty) { (index, base) } else { (base, index) };
        let is_expiring = matches!(self.kind(base.ty), TypeKind::Array { .. }) && base.category != Category::Named;
        let pointer = self.load(base);
        match self.kind(pointer.ty) {
            TypeKind::Pointer(element)
                if element.bare() != Ty::VOID && (self.is_integer(index.ty) || index.ty == Ty::OPAQUE) =>
            {
                self.require_stride(pointer.ty, span)?;
                let index = self.promote(index).id;
                let category = if is_expiring { Category::Expiring } else { Category::Named };
                Ok(self.make(ExprKind::Index { base: pointer.id, index }, element, category, span))
            }
            _ => Err(self.invalid_operands("[]", base, index, span)),
        }
    }

    pub(super) fn require_modifiable(&self, place: Value, span: Span) -> Checked<()> {
        if place.category != Category::Named
            || matches!(self.kind(place.ty), TypeKind::Array { .. } | TypeKind::Function(_))
        {
            bail!(span, "this expression cannot be assigned to");
        }
        if place.ty.is_const() {
            bail!(span, "cannot change a value of type `{}`", self.show(place.ty));
        }
        Ok(())
    }

    pub(super) fn primitive_assign(&mut self, place: Value, right: &Operand, span: Span) -> Checked<Value> {
        let value = self.convert(right, place.ty.bare())?;
        self.require_modifiable(place, span)?;
        Ok(self.place(ExprKind::Assign { place: place.id, value }, place.ty, span))
    }

    pub(super) fn primitive_update(
        &mut self,
        written: Written,
        place: Value,
        right: Value,
        span: Span,
    ) -> Checked<Value> {
        self.require_modifiable(place, span)?;
        let right = self.load(right);
        let plan = arithmetic_op(written).and_then(|op| match self.kind(place.ty) {
            TypeKind::Pointer(_) if matches!(op, BinaryOp::Add | BinaryOp::Sub) && self.is_integer(right.ty) => {
                Some((op, (place.ty.bare(), self.promote(right))))
            }
            TypeKind::Enum(_) => None,
            _ if self.is_vector(right.ty) && !self.is_vector(place.ty) => None,
            _ => Some((op, self.computation(op, place, right)?)),
        });
        let Some((op, (compute, value))) = plan else {
            return Err(self.invalid_operands(&format!("{}=", spelling(written)), place, right, span));
        };
        self.require_stride(place.ty, span)?;
        let (widen, narrow) = (self.cast_kind(place.ty, compute), self.cast_kind(compute, place.ty));
        Ok(self.place(
            ExprKind::Update { place: place.id, op, value: value.id, compute, widen, narrow },
            place.ty,
            span,
        ))
    }
}
