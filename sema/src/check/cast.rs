//! Explicit casts, and the HIR for every conversion between scalars.

use base::Span;
use frontend::ast::{CastKind as Written, Expr};
use hir::{CastKind, Constant, ExprKind, Ty, TypeKind};

use super::Checker;
use super::convert::Style;
use super::fail::{Checked, bail};
use super::value::{Category, Operand, Value};

impl<'a> Checker<'a> {
    /// `T(args)`.
    pub(super) fn functional_cast(&mut self, ty: Ty, args: &[Operand], span: Span) -> Checked<Value> {
        if let [only] = args {
            return self.cast(Written::CStyle, ty, only.clone(), span);
        }
        let id = self.direct_initialize(ty, args, span)?;
        Ok(self.result(id, ty))
    }

    /// `T{...}`.
    pub(super) fn braced_cast(&mut self, ty: &'a Expr<'a>, list: &'a Expr<'a>, span: Span) -> Checked<Value> {
        let list = self.operand(list)?;
        let Some(ty) = self.as_type(ty)? else {
            bail!(span, "expected a type with all its template arguments before `{{`")
        };
        let id = match &list {
            Operand::List(list) => self.list_initialize(ty, list, Style::Direct)?,
            opaque => self.convert(opaque, ty)?,
        };
        let is_unsized = matches!(self.kind(ty), TypeKind::Array { length: None, .. });
        Ok(self.result(id, if is_unsized { self.node(id).ty } else { ty }))
    }

    pub(super) fn cast(&mut self, kind: Written, to: Ty, operand: Operand, span: Span) -> Checked<Value> {
        if kind == Written::Dynamic {
            bail!(span, "`dynamic_cast` is not supported in device code");
        }
        if operand.is_opaque() {
            return Ok(self.unknown(to, span));
        }
        let value = match &operand {
            Operand::Value(value) => *value,
            Operand::Overloads(set) => match self.wanted_function(set, to) {
                Some(function) => self.function_value(function, set)?,
                None => self.single(operand.clone())?,
            },
            Operand::List(_) => return self.initializing_cast(to, operand, span),
        };
        let is_static = matches!(kind, Written::CStyle | Written::Static);
        match self.kind(to) {
            TypeKind::Void => {
                let value = self.discard(value);
                Ok(self.pure(ExprKind::Cast { kind: CastKind::ToVoid, value }, Ty::VOID, span))
            }
            TypeKind::Reference { to: referent, rvalue } => {
                let place = self.reference_cast(kind, to, referent, value, span)?;
                Ok(Value { category: if rvalue { Category::Expiring } else { Category::Named }, ..place })
            }
            _ if self.is_record(to) || self.is_record(value.ty) => match is_static {
                true => self.initializing_cast(to, operand, span),
                false => bail!(span, "cannot reinterpret `{}` as `{}`", self.show(value.ty), self.show(to)),
            },
            _ => {
                let value = self.load(value);
                if !self.scalars_cast(kind, value, to) {
                    bail!(span, "cannot cast `{}` to `{}`", self.show(value.ty), self.show(to));
                }
                let cast =
                    if is_static { self.cast_pointer_or_scalar(value, to)? } else { self.cast_scalar(value, to) };
                // Warnings tell a written cast from an implicit one by its having text of its own.
                if cast.id != value.id {
                    self.frame.body.exprs[cast.id].span = span;
                }
                Ok(Value { is_null: false, ..self.unfielded(cast) })
            }
        }
    }

    /// A cast's result is no bit-field, even if it changes nothing else.
    fn unfielded(&mut self, value: Value) -> Value {
        match self.bit_width(value.id) {
            Some(_) => self.pure(
                ExprKind::Cast { kind: CastKind::Identity, value: value.id },
                value.ty,
                self.node(value.id).span,
            ),
            None => value,
        }
    }

    fn initializing_cast(&mut self, to: Ty, operand: Operand, span: Span) -> Checked<Value> {
        let id = self.direct_initialize(to, &[operand], span)?;
        Ok(self.result(id, to))
    }

    fn reference_cast(
        &mut self,
        kind: Written,
        reference: Ty,
        referent: Ty,
        value: Value,
        span: Span,
    ) -> Checked<Value> {
        let is_static = matches!(kind, Written::CStyle | Written::Static);
        let has_address = value.is_place() && self.is_addressable(value);
        let up = self.reference_distance(value.ty, referent, span).is_some();
        if is_static && has_address && (up || self.base_distance(referent, value.ty, span).is_some()) {
            if up && !self.is_record(referent) || value.ty.bare() == referent.bare() {
                return Ok(self.reinterpret_place(value, referent));
            }
            let [from, to] = [value.ty, referent].map(|ty| self.types_mut().reference(ty, false));
            let address = self.pure(ExprKind::AddressOf(value.id), from, span);
            let address = self.cast_pointer_or_scalar(address, to)?;
            return Ok(self.result(address.id, to));
        }
        if is_static
            && (!has_address || kind == Written::Static || self.conversion(&value.into(), reference, true).is_some())
        {
            return self.initializing_cast(reference, value.into(), span);
        }
        if !has_address {
            bail!(span, "cannot refer to this value of type `{}` as `{}`", self.show(value.ty), self.show(reference));
        }
        Ok(self.reinterpret_place(value, referent))
    }

    pub(super) fn reinterpret_place(&mut self, place: Value, to: Ty) -> Value {
        let only_const = |ty: Ty| (ty.bare(), ty.is_volatile(), ty.address_space);
        if only_const(place.ty) == only_const(to) {
            return Value { ty: to, ..place };
        }
        let span = self.node(place.id).span;
        let [from, reference] = [place.ty, to].map(|ty| self.types_mut().reference(ty, false));
        let value = self.pure(ExprKind::AddressOf(place.id), from, span).id;
        let address = self.pure(ExprKind::Cast { kind: CastKind::PointerToPointer, value }, reference, span);
        self.make(ExprKind::Deref(address.id), to, place.category, span)
    }

    fn scalars_cast(&mut self, kind: Written, value: Value, to: Ty) -> bool {
        use TypeKind::*;
        let is_number = |kind| matches!(kind, Bool | Int(_) | Float(_) | Enum(_));
        let same_size = self.program().layout(value.ty).map(|layout| layout.size)
            == self.program().layout(to).map(|layout| layout.size);
        let reinterprets = matches!(kind, Written::CStyle | Written::Reinterpret);
        match (self.kind(value.ty), self.kind(to)) {
            _ if value.ty.bare() == to.bare() => true,
            (Pointer(from), Pointer(pointee)) if kind == Written::Static => {
                let span = self.node(value.id).span;
                from.bare() == Ty::VOID
                    || self.standard_conversion(value, to).is_some()
                    || self.base_distance(pointee, from, span).is_some()
            }
            (Pointer(from), Pointer(pointee)) if kind == Written::Reinterpret => pointee.is_const() || !from.is_const(),
            (Pointer(_) | NullPtr, Pointer(_) | Bool) => true,
            (Pointer(_) | NullPtr, Int(_)) => reinterprets,
            (Bool | Int(_) | Enum(_), Pointer(_)) => reinterprets || value.is_null,
            (from, to) if is_number(from) && is_number(to) => matches!(kind, Written::CStyle | Written::Static),
            (from, Vector { ext: true, .. }) if is_number(from) => true,
            (Vector { .. }, Vector { .. } | Int(_)) | (Int(_), Vector { .. }) => same_size,
            _ => false,
        }
    }

    /// Like `cast_scalar`, but a pointer moves between a class and its base.
    pub(super) fn cast_pointer_or_scalar(&mut self, value: Value, to: Ty) -> Checked<Value> {
        let span = self.node(value.id).span;
        let classes = self.types().pointee(value.ty).zip(self.types().pointee(to));
        let Some((from, target)) = classes.filter(|&(from, target)| from.bare() != target.bare()) else {
            return Ok(self.cast_scalar(value, to));
        };
        let up = self.base_distance(from, target, span).is_some();
        let (derived, base) = if up { (from, target) } else { (target, from) };
        let mut pointer = value;
        if let (Some(_), Some(record), Some(base)) =
            (self.base_distance(derived, base, span), self.types().record(derived), self.types().record(base))
        {
            self.require_complete(derived, span)?;
            let mut steps = self.base_path(record, base).unwrap_or_default();
            if !up {
                steps.reverse();
            }
            for (record, field) in steps {
                let (kind, class) = match self.program().records[record].fields.get(field as usize) {
                    Some(base) if up => (CastKind::ToBase { field }, base.ty),
                    Some(_) => (CastKind::ToDerived { field }, self.record_type(record)),
                    None => bail!(span, "the type `{}` is incomplete here", self.show(derived)),
                };
                let class = self.types_mut().requalified(class, from.quals, from.address_space);
                let ty = if self.types().is_reference(to) {
                    self.types_mut().reference(class, false)
                } else {
                    self.types_mut().pointer(class)
                };
                pointer = self.pure(ExprKind::Cast { kind, value: pointer.id }, ty, span);
            }
        }
        Ok(self.cast_scalar(pointer, to))
    }

    /// Converts a value that is already loaded, and known to convert.
    pub(super) fn cast_scalar(&mut self, value: Value, to: Ty) -> Value {
        let (to, span) = (to.bare(), self.node(value.id).span);
        if value.ty.bare() == to {
            return value;
        }
        let kind = match (self.kind(value.ty), self.kind(to), &self.node(value.id).kind) {
            (TypeKind::Int(_), TypeKind::Int(kind), &ExprKind::Constant(Constant::Int(number))) => {
                ExprKind::Constant(Constant::Int(kind.wrap(number)))
            }
            (_, TypeKind::Pointer(_) | TypeKind::NullPtr, _) if value.is_null => ExprKind::Constant(Constant::Zero),
            (TypeKind::NullPtr, ..) => {
                let zero = if self.program().int_kind(to).is_some() {
                    self.integer(to, 0, span).id
                } else {
                    self.zero(to, span)
                };
                if self.is_zero(value.id) {
                    return self.result(zero, to);
                }
                ExprKind::Comma(value.id, zero)
            }
            (TypeKind::Vector { .. }, ..) | (_, TypeKind::Vector { ext: false, .. }, _) => {
                ExprKind::Cast { kind: CastKind::Bits, value: value.id }
            }
            (_, TypeKind::Vector { .. }, _) => return self.splat(value, to),
            _ => ExprKind::Cast { kind: self.cast_kind(value.ty, to), value: value.id },
        };
        let result = self.pure(kind, to, span);
        if self.is_arithmetic(to) { self.fold_over(result, &[value]) } else { result }
    }

    pub(super) fn splat(&mut self, scalar: Value, vector: Ty) -> Value {
        let element = if let TypeKind::Vector { element, .. } = self.kind(vector) { element } else { vector };
        let value = self.cast_scalar(scalar, element).id;
        self.pure(ExprKind::Cast { kind: CastKind::Splat, value }, vector, self.node(value).span)
    }

    pub(super) fn cast_kind(&self, from: Ty, to: Ty) -> CastKind {
        use TypeKind::*;
        match (self.kind(from), self.kind(to)) {
            _ if from.bare() == to.bare() => CastKind::Identity,
            (Vector { element: from, .. }, Vector { element: to, .. }) => self.cast_kind(from, to),
            (_, Bool) => CastKind::ToBool,
            (Pointer(_), Pointer(_)) | (Reference { .. }, _) => CastKind::PointerToPointer,
            (Pointer(_), _) => CastKind::PointerToInt,
            (_, Pointer(_)) => CastKind::IntToPointer,
            (Float(_), Float(_)) => CastKind::FloatToFloat,
            (Float(_), _) => CastKind::FloatToInt,
            (_, Float(_)) => CastKind::IntToFloat,
            _ => CastKind::IntToInt,
        }
    }
}
