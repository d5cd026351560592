//! The conditional operator, C++17 [expr.cond].

use base::{Span, Symbol};
use frontend::ast::Expr;
use hir::{ExprKind, Ty};

use super::Checker;
use super::fail::{Checked, Fail};
use super::value::{Category, Value};

impl<'a> Checker<'a> {
    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        then: Option<&'a Expr<'a>>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> Checked<Value> {
        let tested = self.value(condition)?;
        let Some(then) = then else { return self.elvis(tested, otherwise, span) };
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        self.select(tested, then, otherwise, span)
    }

    /// GNU's `a ?: b`, which evaluates `a` once.
    fn elvis(&mut self, first: Value, otherwise: &'a Expr<'a>, span: Span) -> Checked<Value> {
        let (first, otherwise) = (self.load(first), self.value(otherwise)?);
        let init = self.convert(&first.into(), first.ty.bare())?;
        let local = self.new_local(Symbol::EMPTY, first.ty.bare(), span);
        self.add_cleanup(local)?;
        let saved = self.place(ExprKind::Temporary { local, init, extended: false }, first.ty.bare(), span);
        let (tested, again) = (self.local_place(local, span), self.local_place(local, span).moved());
        // Saving it is no part of the condition, which may be folded away.
        let chosen = self.select(tested, again, otherwise, span)?;
        Ok(self.make(ExprKind::Comma(saved.id, chosen.id), chosen.ty, chosen.category, span))
    }

    fn select(&mut self, tested: Value, then: Value, otherwise: Value, span: Span) -> Checked<Value> {
        let (condition, (then, otherwise)) = if self.is_vector(tested.ty) {
            (self.load(tested).id, self.lane_arms(tested.ty, then, otherwise, span)?)
        } else {
            let truth = self.truth(tested)?;
            (self.strictly_folded(truth), self.balance(then, otherwise, span)?)
        };
        Ok(self.make(
            ExprKind::Conditional { condition, then: then.id, otherwise: otherwise.id },
            then.ty,
            then.category,
            span,
        ))
    }

    fn lane_arms(&mut self, mask: Ty, then: Value, otherwise: Value, span: Span) -> Checked<(Value, Value)> {
        let (then, otherwise) = (self.load(then), self.load(otherwise));
        let ty = [then.ty, otherwise.ty]
            .into_iter()
            .find(|&ty| self.is_vector(ty) && self.program().layout(ty) == self.program().layout(mask));
        match ty.filter(|&ty| [then, otherwise].iter().all(|arm| arm.ty == ty || self.is_arithmetic(arm.ty))) {
            Some(ty) => Ok((self.cast_lanes(then, ty), self.cast_lanes(otherwise, ty))),
            None => Err(self.no_common_type(then, otherwise, span)),
        }
    }

    fn no_common_type(&self, a: Value, b: Value, span: Span) -> Fail {
        Fail::new(span, format!("`{}` and `{}` have no common type for `?:`", self.show(a.ty), self.show(b.ty)))
    }

    /// Brings both arms to one type and category.
    fn balance(&mut self, a: Value, b: Value, span: Span) -> Checked<(Value, Value)> {
        let same_type = self.types_mut().unqualified(a.ty) == self.types_mut().unqualified(b.ty);
        if a.ty == Ty::OPAQUE || b.ty == Ty::OPAQUE {
            return Err(self.no_common_type(a, b, span));
        }
        if same_type && a.ty.bare() == Ty::VOID {
            return Ok((a, b));
        }
        let both_places = a.is_place() && a.category == b.category && self.is_addressable(a) && self.is_addressable(b);
        if both_places && same_type && a.ty.address_space == b.ty.address_space {
            let ty = self.types_mut().qualified(a.ty, b.ty.quals);
            return Ok((self.reinterpret_place(a, ty), self.reinterpret_place(b, ty)));
        }
        let ty = if self.is_record(a.ty) || self.is_record(b.ty) {
            self.common_class(a, b, same_type)
        } else {
            return self.balance_scalars(a, b, span);
        };
        let ty = ty.ok_or_else(|| self.no_common_type(a, b, span))?;
        let [a, b] = [self.convert(&a.into(), ty)?, self.convert(&b.into(), ty)?].map(|id| Value {
            id,
            ty,
            category: Category::Pure,
            is_null: false,
        });
        Ok((a, b))
    }

    /// One arm must convert to the other's type, and not the other way as well.
    fn common_class(&mut self, a: Value, b: Value, same_type: bool) -> Option<Ty> {
        let (a_type, b_type) = (self.decayed(a.ty).bare(), self.decayed(b.ty).bare());
        match (
            same_type || self.conversion(&b.into(), a_type, true).is_some(),
            !same_type && self.conversion(&a.into(), b_type, true).is_some(),
        ) {
            (true, false) => Some(a_type),
            (false, true) => Some(b_type),
            _ => None,
        }
    }

    fn balance_scalars(&mut self, a: Value, b: Value, span: Span) -> Checked<(Value, Value)> {
        let (a, b) = (self.load(a), self.load(b));
        let ty = match (a.ty, b.ty) {
            (first, second) if first == second => Some(first),
            (first, second) if self.is_arithmetic(first) && self.is_arithmetic(second) => self.usual_type(a, b),
            (vector, other) | (other, vector)
                if self.is_vector(vector) && (self.is_arithmetic(other) || self.vectors_convert(other, vector)) =>
            {
                return Ok((self.cast_lanes(a, vector), self.cast_lanes(b, vector)));
            }
            _ => self.composite_pointer(a, b),
        };
        let ty = ty.ok_or_else(|| self.no_common_type(a, b, span))?;
        Ok((self.cast_pointer_or_scalar(a, ty)?, self.cast_pointer_or_scalar(b, ty)?))
    }
}
