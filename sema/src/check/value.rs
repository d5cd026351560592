//! Checked expressions, and the small steps between their forms.

use std::rc::Rc;

use base::{Span, Symbol};
use frontend::ast::Position;
use hir::{CastKind, Constant, Expr, ExprId, ExprKind, Local, LocalId, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, bail};
use super::scope::Overloads;
use crate::model::Arg;
use crate::rules::arithmetic;

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub id: ExprId,
    /// Never a reference.
    pub ty: Ty,
    pub category: Category,
    /// A literal zero, which converts to any pointer.
    pub is_null: bool,
}

/// C++'s lvalue, xvalue and prvalue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Named,
    Expiring,
    Pure,
}

impl Value {
    pub fn is_place(self) -> bool {
        self.category != Category::Pure
    }

    pub fn moved(self) -> Self {
        Value { category: if self.is_place() { Category::Expiring } else { Category::Pure }, ..self }
    }
}

/// What may stand where an expression does: some forms have no type until they meet one.
#[derive(Clone)]
pub enum Operand {
    Value(Value),
    List(Rc<List>),
    Overloads(Rc<OverloadSet>),
}

impl Operand {
    pub fn as_value(&self) -> Option<Value> {
        if let Operand::Value(value) = *self { Some(value) } else { None }
    }

    pub fn is_opaque(&self) -> bool {
        self.as_value().is_some_and(|value| value.ty == Ty::OPAQUE)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

pub struct List {
    pub elements: Vec<Element>,
    pub span: Span,
}

pub struct Element {
    pub designator: Option<Designator>,
    pub operand: Operand,
}

#[derive(Clone, Copy)]
pub enum Designator {
    Field(Symbol),
    Index(u64),
}

#[derive(Clone)]
pub struct OverloadSet {
    pub name: Symbol,
    pub overloads: Overloads,
    pub args: Option<Vec<Arg>>,
    /// What precedes the `.`, or `*this`.
    pub object: Option<Value>,
    /// A qualified name is not called virtually.
    pub qualified: bool,
    pub position: Position,
    pub span: Span,
}

impl OverloadSet {
    /// For a call that the language makes on the program's behalf.
    pub fn implied(name: Symbol, overloads: Overloads, object: Option<Value>, span: Span) -> Self {
        OverloadSet { name, overloads, args: None, object, qualified: false, position: Position::END, span }
    }
}

impl Checker<'_> {
    pub(super) fn node(&self, id: ExprId) -> &Expr {
        &self.frame.body.exprs[id]
    }

    pub(super) fn span_of(&self, operand: &Operand) -> Span {
        match operand {
            Operand::Value(value) => self.node(value.id).span,
            Operand::List(list) => list.span,
            Operand::Overloads(set) => set.span,
        }
    }

    pub(super) fn make(&mut self, kind: ExprKind, ty: Ty, category: Category, span: Span) -> Value {
        let id = self.frame.body.exprs.alloc(Expr { kind, ty, is_place: category != Category::Pure, span });
        Value { id, ty, category, is_null: false }
    }

    pub(super) fn pure(&mut self, kind: ExprKind, ty: Ty, span: Span) -> Value {
        let keeps_quals = matches!(self.kind(ty), TypeKind::Record(_) | TypeKind::Array { .. });
        self.make(kind, if keeps_quals { ty } else { ty.bare() }, Category::Pure, span)
    }

    pub(super) fn place(&mut self, kind: ExprKind, ty: Ty, span: Span) -> Value {
        self.make(kind, ty, Category::Named, span)
    }

    pub(super) fn integer(&mut self, ty: Ty, value: i128, span: Span) -> Value {
        self.pure(ExprKind::Constant(Constant::Int(value)), ty, span)
    }

    pub(super) fn zero(&mut self, ty: Ty, span: Span) -> ExprId {
        self.pure(ExprKind::Constant(Constant::Zero), ty, span).id
    }

    pub(super) fn nothing(&mut self, span: Span) -> Value {
        let value = self.integer(Ty::INT, 0, span).id;
        self.pure(ExprKind::Cast { kind: CastKind::ToVoid, value }, Ty::VOID, span)
    }

    /// What a call or cast of type `ty` gives, where `id` has that type and may be a reference.
    pub(super) fn result(&mut self, id: ExprId, ty: Ty) -> Value {
        match self.kind(ty) {
            TypeKind::Reference { to, rvalue } => {
                let expiring = rvalue && !matches!(self.kind(to), TypeKind::Function(_));
                self.make(
                    ExprKind::Deref(id),
                    to,
                    if expiring { Category::Expiring } else { Category::Named },
                    self.node(id).span,
                )
            }
            TypeKind::Record(_) | TypeKind::Array { .. } => Value { id, ty, category: Category::Pure, is_null: false },
            _ => Value { id, ty: ty.bare(), category: Category::Pure, is_null: false },
        }
    }

    /// A stand-in of the given type, for code that is never run. It is no constant.
    pub(super) fn unknown(&mut self, ty: Ty, span: Span) -> Value {
        let id = self.pure(ExprKind::Uninit, ty, span).id;
        self.result(id, ty)
    }

    pub(super) fn unknown_place(&mut self, ty: Ty, span: Span) -> Value {
        if ty == Ty::OPAQUE {
            return self.unknown(ty, span);
        }
        let reference = self.types_mut().reference(ty, false);
        self.unknown(reference, span)
    }

    /// The object that a variable or field names: for a reference, the one that it refers to.
    pub(super) fn named_object(&mut self, place: Value) -> Value {
        if !self.types().is_reference(place.ty) {
            return place;
        }
        let pointer = self.load(place).id;
        Value { category: Category::Named, ..self.result(pointer, place.ty) }
    }

    /// Reads a place, or takes the address of an array or function. Records stay as they are.
    pub(super) fn load(&mut self, value: Value) -> Value {
        let span = self.node(value.id).span;
        let kind = match self.kind(value.ty) {
            TypeKind::Array { .. } => ExprKind::Decay(self.as_place(value).id),
            TypeKind::Function(_) => ExprKind::AddressOf(value.id),
            TypeKind::Record(_) | TypeKind::Opaque => return value,
            _ if !value.is_place() => return value,
            _ => self.read(value),
        };
        let ty = self.decayed(value.ty);
        self.pure(kind, ty, span)
    }

    fn read(&mut self, place: Value) -> ExprKind {
        if let Some(constant) = self.known_value(place) {
            return ExprKind::Constant(constant);
        }
        // Reading inside the operator spares taking addresses, and lets constants fold.
        let inner = |this: &mut Self, id| this.load(Value { id, ..place }).id;
        match self.node(place.id).kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                ExprKind::Conditional { condition, then: inner(self, then), otherwise: inner(self, otherwise) }
            }
            ExprKind::Comma(left, right) => ExprKind::Comma(left, inner(self, right)),
            _ => ExprKind::Load(place.id),
        }
    }

    fn known_value(&mut self, place: Value) -> Option<Constant> {
        match self.node(place.id).kind {
            _ if place.ty.is_volatile() => None,
            ExprKind::Local(local) => self.frame.constants.get(&local).cloned(),
            ExprKind::Global(global) => self.global_constant(global),
            ExprKind::Temporary { init, .. } => {
                let ExprKind::Constant(constant) = &self.node(init).kind else { return None };
                let constant = constant.clone();
                self.frame.pending_captures.retain(|pending| pending.0 != place.id);
                Some(constant)
            }
            _ => None,
        }
    }

    pub(super) fn new_local(&mut self, name: Symbol, ty: Ty, span: Span) -> LocalId {
        self.frame.body.locals.alloc(Local { name, ty, align: None, cleanup: None, span })
    }

    /// Gives a value an object to live in.
    pub(super) fn as_place(&mut self, value: Value) -> Value {
        if value.is_place() {
            return value;
        }
        let span = self.node(value.id).span;
        let local = self.new_local(Symbol::EMPTY, value.ty, span);
        if let Err(fail) = self.add_cleanup(local) {
            self.report(&fail);
        }
        self.make(ExprKind::Temporary { local, init: value.id, extended: false }, value.ty, Category::Expiring, span)
    }

    pub(super) fn add_cleanup(&mut self, local: LocalId) -> Checked<()> {
        let Local { ty, span, .. } = self.frame.body.locals[local];
        if let Some(destructor) = self.destructor(ty, span)? {
            let place = self.place(ExprKind::Local(local), ty, span).id;
            self.frame.body.locals[local].cleanup =
                Some(self.pure(ExprKind::Destroy { place, destructor }, Ty::VOID, span).id);
        }
        Ok(())
    }

    pub(super) fn address_of(&mut self, place: Value) -> Value {
        let ty = self.types_mut().pointer(place.ty);
        self.pure(ExprKind::AddressOf(place.id), ty, self.node(place.id).span)
    }

    pub(super) fn deref(&mut self, pointer: Value, span: Span) -> Checked<Value> {
        match self.kind(pointer.ty) {
            TypeKind::Pointer(to) if to.bare() != Ty::VOID => Ok(self.place(ExprKind::Deref(pointer.id), to, span)),
            _ => bail!(span, "a value of type `{}` cannot be dereferenced", self.show(pointer.ty)),
        }
    }

    /// An expression whose value nothing uses.
    pub(super) fn discard(&mut self, value: Value) -> ExprId {
        match (self.kind(value.ty), &self.node(value.id).kind) {
            (TypeKind::Record(_), _) if self.traits(value.ty).contains(super::fields::Traits::WORKS_TO_DESTROY) => {
                self.as_place(value).id
            }
            (
                _,
                ExprKind::Local(_)
                | ExprKind::Global(_)
                | ExprKind::Deref(_)
                | ExprKind::Index { .. }
                | ExprKind::Field { .. },
            ) if value.ty.is_volatile() && self.is_scalar(value.ty) => self.load(value).id,
            _ => value.id,
        }
    }

    pub(super) fn bit_width(&self, id: ExprId) -> Option<u32> {
        match self.node(id).kind {
            ExprKind::Field { record, field, .. } => {
                self.program().records[record].fields.get(field as usize)?.bit_width
            }
            ExprKind::Load(place)
            | ExprKind::Assign { place, .. }
            | ExprKind::Update { place, .. }
            | ExprKind::Step { place, postfix: false, .. }
            | ExprKind::Comma(_, place) => self.bit_width(place),
            _ => None,
        }
    }

    /// Bit-fields and vector lanes have no address.
    pub(super) fn is_addressable(&self, place: Value) -> bool {
        let is_lane = matches!(self.node(place.id).kind, ExprKind::Lane { .. } | ExprKind::Swizzle { .. });
        !is_lane && self.bit_width(place.id).is_none()
    }

    pub(super) fn promoted(&self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TypeKind::Enum(id) if !self.enums[id].scoped => self.enums[id].promoted,
            _ => arithmetic::promote(self.types(), ty),
        }
    }

    pub(super) fn promoted_type_of(&self, value: Value) -> Ty {
        match self.bit_width(value.id) {
            Some(width) if width < 32 && self.is_integer(value.ty) => Ty::INT,
            Some(32) if self.is_integer(value.ty) => match self.program().int_kind(value.ty) {
                Some(kind) if kind.is_signed() => Ty::INT,
                _ => Ty::UNSIGNED,
            },
            _ => self.promoted(value.ty),
        }
    }

    pub(super) fn promote(&mut self, value: Value) -> Value {
        let value = self.load(value);
        self.cast_scalar(value, self.promoted_type_of(value))
    }

    /// `bool` and unscoped enums count.
    pub(super) fn is_integer(&self, ty: Ty) -> bool {
        self.program().int_kind(ty).is_some() && !self.is_scoped_enum(ty)
    }

    pub(super) fn is_arithmetic(&self, ty: Ty) -> bool {
        self.is_integer(ty) || matches!(self.kind(ty), TypeKind::Float(_))
    }

    pub(super) fn is_scalar(&self, ty: Ty) -> bool {
        use TypeKind::*;
        matches!(self.kind(ty), Bool | Int(_) | Float(_) | NullPtr | Handle(_) | Pointer(_) | Enum(_) | Vector { .. })
    }

    pub(super) fn is_record(&self, ty: Ty) -> bool {
        self.types().record(ty).is_some()
    }
}
