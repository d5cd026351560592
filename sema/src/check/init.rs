//! Initialisation, C++17 [dcl.init]. Each function gives a value of the type that it is asked for.

use std::rc::Rc;

use base::Span;
use frontend::ast;
use hir::{Constant, ExprId, ExprKind, Storage, Ty, TypeKind};

use super::Checker;
use super::convert::Style;
use super::fail::{Checked, Fail, bail};
use super::overload::NoBest;
use super::value::{List, Operand, Value};
use crate::model::Name;

pub enum Initializer {
    Default,
    Copy(Operand),
    Parens(Vec<Operand>),
    Braces(Rc<List>),
    /// A copy that, unlike the others, may be of an array.
    Duplicate(Value),
}

impl<'a> Checker<'a> {
    pub(super) fn initializer(&mut self, written: Option<ast::Init<'a>>) -> Checked<Initializer> {
        Ok(match written {
            None => Initializer::Default,
            Some(ast::Init::Copy(expr)) => Initializer::Copy(self.operand(expr)?),
            Some(ast::Init::Parens(args)) => Initializer::Parens(self.operands(args)?),
            Some(ast::Init::Braces(expr)) => match self.operand(expr)? {
                Operand::List(list) => Initializer::Braces(list),
                opaque => Initializer::Copy(opaque),
            },
        })
    }

    /// For an array of unknown length, the result's type has the length.
    pub(super) fn initialize(&mut self, ty: Ty, initializer: &Initializer, span: Span) -> Checked<ExprId> {
        match initializer {
            Initializer::Default => self.default_initialize(ty, span),
            Initializer::Copy(operand) => self.convert(operand, ty),
            Initializer::Parens(args) => self.direct_initialize(ty, args, span),
            Initializer::Braces(list) => self.list_initialize(ty, list, Style::Direct),
            Initializer::Duplicate(source) => self.copy_of(*source, ty, span),
        }
    }

    pub(super) fn direct_initialize(&mut self, ty: Ty, args: &[Operand], span: Span) -> Checked<ExprId> {
        match args {
            [] => self.value_initialize(ty, span),
            _ if self.is_record(ty) => self.construct(ty, args, Style::Direct, span),
            [only] => self.convert_in_style(only, ty, Style::Direct),
            _ => bail!(span, "`{}` takes one value, not {}", self.show(ty), args.len()),
        }
    }

    /// Copy-initialisation, which is every implicit conversion.
    pub(super) fn convert(&mut self, operand: &Operand, to: Ty) -> Checked<ExprId> {
        self.convert_in_style(operand, to, Style::Copy)
    }

    fn convert_in_style(&mut self, operand: &Operand, to: Ty, style: Style) -> Checked<ExprId> {
        let span = self.span_of(operand);
        if to == Ty::OPAQUE || operand.is_opaque() {
            self.hand_to_opaque(std::slice::from_ref(operand));
            return Ok(self.pure(ExprKind::Uninit, to, span).id);
        }
        let value = match operand {
            Operand::Value(value) => *value,
            Operand::List(list) => return self.list_initialize(to, list, Style::Copy),
            Operand::Overloads(set) => match self.wanted_function(set, to) {
                Some(function) => self.function_value(function, set)?,
                None => bail!(span, "no overload of `{}` has the type `{}`", self.text(set.name), self.show(to)),
            },
        };
        match self.kind(to) {
            TypeKind::Reference { .. } => self.bind_reference(value, to, style),
            TypeKind::Array { .. } => self.string_initialize(to, value)?.ok_or_else(|| self.no_conversion(value, to)),
            TypeKind::Record(_) if self.base_distance(value.ty, to, span).is_some() => {
                self.construct(to, &[value.into()], style, span)
            }
            _ if self.is_record(to) || self.is_record(value.ty) => self.convert_by_user(value, to, style),
            TypeKind::Bool if value.ty.bare() == Ty::NULLPTR && style == Style::Direct => {
                Ok(self.cast_scalar(value, to).id)
            }
            _ if self.standard_conversion(value, to).is_some() => {
                let value = self.load(value);
                self.cast_pointer_or_scalar(value, to).map(|value| value.id)
            }
            _ => Err(self.no_conversion(value, to)),
        }
    }

    fn no_conversion(&self, value: Value, to: Ty) -> Fail {
        Fail::new(self.node(value.id).span, format!("cannot convert `{}` to `{}`", self.show(value.ty), self.show(to)))
    }

    fn convert_by_user(&mut self, value: Value, to: Ty, style: Style) -> Checked<ExprId> {
        let span = self.node(value.id).span;
        if let Some(call) = self.lambda_as_pointer(value.ty, to) {
            return self.lambda_pointer(value, call, span);
        }
        match self.user_conversion(value, to, style) {
            Ok((function, _)) if self.model.functions[function].identity.name == Name::Constructor => {
                self.require_complete(to, span)?;
                self.call_constructor(to, function, &[value.into()], false, span)
            }
            Ok((function, _)) => {
                let converted = self.call_function(function, Some(value), &[], false, span)?;
                self.convert_in_style(&converted.into(), to, Style::Direct)
            }
            Err(NoBest::Ambiguous) => {
                bail!(span, "the conversion from `{}` to `{}` is ambiguous", self.show(value.ty), self.show(to))
            }
            Err(NoBest::Nothing) => Err(self.no_conversion(value, to)),
        }
    }

    fn bind_reference(&mut self, value: Value, reference: Ty, style: Style) -> Checked<ExprId> {
        let (referent, span) = (self.types().without_reference(reference), self.node(value.id).span);
        let related = self.reference_distance(value.ty, referent, span).is_some();
        let takes_temporary =
            referent.is_const() || matches!(self.kind(reference), TypeKind::Reference { rvalue: true, .. });
        let object = if related {
            if self.conversion(&value.into(), reference, false).is_none()
                || !(self.is_addressable(value) || takes_temporary)
            {
                bail!(span, "`{}` cannot refer to this value of type `{}`", self.show(reference), self.show(value.ty));
            }
            if self.is_addressable(value) { value } else { self.load(value) }
        } else if value.is_place() && self.binds_by_adding_quals(value, referent) {
            self.reinterpret_place(value, referent)
        } else if let Some(function) = self.conversion_to_lvalue(value, referent) {
            self.call_function(function, Some(value), &[], false, span)?
        } else if takes_temporary && !self.converts_only_to_lvalue(value, reference) {
            let converted = self.convert_in_style(
                &value.into(),
                referent,
                if self.is_record(referent) { Style::Copy } else { style },
            )?;
            self.result(converted, referent)
        } else {
            bail!(span, "`{}` cannot refer to a value of type `{}`", self.show(reference), self.show(value.ty))
        };
        self.refer_to(object, reference)
    }

    fn converts_only_to_lvalue(&mut self, value: Value, reference: Ty) -> bool {
        let referent = self.types().without_reference(reference);
        self.is_record(value.ty)
            && self.conversion(&value.into(), reference, true).is_none()
            && self.conversion(&value.into(), referent, true).is_some()
    }

    /// `object` is of the type referred to, or derives from it.
    pub(super) fn refer_to(&mut self, object: Value, reference: Ty) -> Checked<ExprId> {
        let (referent, span) = (self.types().without_reference(reference), self.node(object.id).span);
        let mut place = match self.types().record(referent) {
            Some(base) => self.as_base(object, base, span)?,
            None => self.as_place(object),
        };
        if place.ty.address_space != referent.address_space {
            place = self.reinterpret_place(place, referent);
        }
        Ok(self.pure(ExprKind::AddressOf(place.id), reference, span).id)
    }

    /// The characters of a string literal, with its terminator.
    pub(super) fn literal_text(&self, value: Value) -> Option<&Rc<[Constant]>> {
        let ExprKind::Global(global) = self.node(value.id).kind else { return None };
        match &self.program().globals[global] {
            hir::Global { storage: Storage::Literal, init: Some(Constant::Aggregate(text)), .. } => Some(text),
            _ => None,
        }
    }

    /// `None` unless `value` is a string literal that suits the array.
    pub(super) fn string_initialize(&mut self, array: Ty, value: Value) -> Checked<Option<ExprId>> {
        let (TypeKind::Array { element, length }, Some(text)) = (self.kind(array), self.literal_text(value)) else {
            return Ok(None);
        };
        let (TypeKind::Int(kind), TypeKind::Int(unit)) =
            (self.kind(element), self.kind(self.types().innermost(value.ty)))
        else {
            return Ok(None);
        };
        if kind.bits() != unit.bits() {
            return Ok(None);
        }
        let (span, needed) = (self.node(value.id).span, text.len() as u64);
        if length.is_some_and(|length| length < needed) {
            bail!(span, "this string needs {needed} elements, more than `{}` has", self.show(array));
        }
        let text = text
            .iter()
            .map(|unit| if let Constant::Int(unit) = *unit { Constant::Int(kind.wrap(unit)) } else { Constant::Zero })
            .collect();
        let ty = self.types_mut().array(element, length.or(Some(needed)));
        Ok(Some(self.pure(ExprKind::Constant(Constant::Aggregate(text)), ty, span).id))
    }

    pub(super) fn default_initialize(&mut self, ty: Ty, span: Span) -> Checked<ExprId> {
        match self.kind(ty) {
            TypeKind::Reference { .. } => bail!(span, "a reference must be initialised"),
            TypeKind::Record(_) => self.construct(ty, &[], Style::Direct, span),
            TypeKind::Array { element, .. } => {
                let element = self.default_initialize(element, span)?;
                Ok(self.fill(ty, element, span))
            }
            _ => Ok(self.pure(ExprKind::Uninit, ty, span).id),
        }
    }

    pub(super) fn value_initialize(&mut self, ty: Ty, span: Span) -> Checked<ExprId> {
        match self.kind(ty) {
            TypeKind::Reference { .. } => bail!(span, "a reference must be initialised"),
            TypeKind::Record(_) => self.construct_zeroed(ty, span),
            TypeKind::Array { element, .. } => {
                let element = self.value_initialize(element, span)?;
                Ok(self.fill(ty, element, span))
            }
            TypeKind::Void => Ok(self.nothing(span).id),
            TypeKind::Bool | TypeKind::Int(_) | TypeKind::Enum(_) => Ok(self.integer(ty, 0, span).id),
            _ => Ok(self.zero(ty, span)),
        }
    }

    pub(super) fn is_zero(&self, id: ExprId) -> bool {
        matches!(self.node(id).kind, ExprKind::Constant(Constant::Zero | Constant::Int(0)))
    }

    /// An array with every element made alike.
    fn fill(&mut self, array: Ty, element: ExprId, span: Span) -> ExprId {
        let kind = match self.node(element).kind {
            ExprKind::Uninit => ExprKind::Uninit,
            _ if self.is_zero(element) => ExprKind::Constant(Constant::Zero),
            _ => ExprKind::Aggregate { elements: [].into(), filler: Some(element) },
        };
        self.pure(kind, array, span).id
    }

    /// Converts a condition to `bool`.
    pub(super) fn truth(&mut self, value: Value) -> Checked<ExprId> {
        self.convert_in_style(&value.into(), Ty::BOOL, Style::Direct)
    }

    /// Where any integer or enum will do, a class must convert to just one.
    pub(super) fn as_integer(&mut self, value: Value) -> Checked<Value> {
        let mut targets = self.conversion_targets(value);
        targets.retain(|&target| self.program().int_kind(target).is_some());
        let [ty] = targets[..] else {
            bail!(self.node(value.id).span, "expected an integer, not `{}`", self.show(value.ty))
        };
        let id = self.convert(&value.into(), ty)?;
        Ok(self.result(id, ty))
    }

    /// The scalar types that a value is or implicitly converts to.
    pub(super) fn conversion_targets(&mut self, value: Value) -> Vec<Ty> {
        let Some(record) = self.types().record(value.ty) else { return vec![self.decayed(value.ty).bare()] };
        let mut targets = Vec::new();
        for overload in self.conversion_functions(record, self.node(value.id).span) {
            let target = self.decayed(self.types().without_reference(self.overload_prototype(overload).result)).bare();
            if !self.is_explicit(overload) && self.is_scalar(target) && !targets.contains(&target) {
                targets.push(target);
            }
        }
        targets
    }
}
