//! Making and destroying objects of class type.

use base::Span;
use hir::{ExprId, ExprKind, FunctionId, RecordId, Ty};

use super::Checker;
use super::convert::Style;
use super::fail::{Checked, bail};
use super::fields::Traits;
use super::function::Origin;
use super::overload::Call;
use super::scope::Overload;
use super::special::Special;
use super::value::{Operand, Value};
use crate::model::Parent;

impl Checker<'_> {
    fn class_of(&mut self, ty: Ty, span: Span) -> Checked<RecordId> {
        self.require_complete(ty, span)?;
        let Some(record) = self.types().record(ty) else { bail!(span, "`{}` is not a class", self.show(ty)) };
        if self.frame.lenient {
            self.use_virtual_functions(record, span);
        }
        Ok(record)
    }

    pub(super) fn construct(&mut self, ty: Ty, args: &[Operand], style: Style, span: Span) -> Checked<ExprId> {
        let record = self.class_of(ty, span)?;
        let traits = self.classes[record].traits;
        match *args {
            [] if !traits.intersects(Traits::DECLARES_CONSTRUCTOR | Traits::WORKS_TO_CREATE) => {
                return Ok(self.pure(ExprKind::Uninit, ty, span).id);
            }
            [Operand::Value(source)] if source.ty.bare() == ty.bare() => {
                let is_special =
                    Traits::WORKS_TO_COPY | Traits::NO_COPY | Traits::NO_MOVE | Traits::DECLARES_CONSTRUCTOR_TEMPLATE;
                if !source.is_place() {
                    return Ok(source.id);
                }
                if !traits.intersects(is_special) && !source.ty.is_volatile() {
                    return Ok(self.pure(ExprKind::Load(source.id), ty, span).id);
                }
            }
            _ => {}
        }
        match (self.choose_constructor(record, args, style, span), args) {
            (Ok(constructor), _) => self.call_constructor(ty, constructor, args, false, span),
            // C++17 [over.match.copy]: here an explicit conversion function may make the copy constructor's argument.
            (Err(failure), &[Operand::Value(source)]) if style == Style::Direct => {
                match self.user_conversion(source, ty, style) {
                    Ok((function, _)) if self.is_explicit(Overload::Function(function)) => {
                        let converted = self.call_function(function, Some(source), &[], false, span)?;
                        self.construct(ty, &[converted.into()], style, span)
                    }
                    _ => Err(failure),
                }
            }
            (Err(failure), _) => Err(failure),
        }
    }

    /// Value-initialisation, which zeroes first unless the user wrote the constructor.
    pub(super) fn construct_zeroed(&mut self, ty: Ty, span: Span) -> Checked<ExprId> {
        let record = self.class_of(ty, span)?;
        let constructor = self.choose_constructor(record, &[], Style::Direct, span)?;
        self.call_constructor(ty, constructor, &[], self.functions[constructor].origin == Origin::Memberwise, span)
    }

    fn choose_constructor(
        &mut self,
        record: RecordId,
        args: &[Operand],
        style: Style,
        span: Span,
    ) -> Checked<FunctionId> {
        let mut constructors = self.constructors(record, span)?;
        constructors.retain(|constructor| style == Style::Direct || !self.is_explicit(*constructor));
        self.choose(&constructors, Call::new(None, args, span), |this| {
            format!("constructor of `{}`", this.show_record(record))
        })
    }

    pub(super) fn call_constructor(
        &mut self,
        ty: Ty,
        constructor: FunctionId,
        args: &[Operand],
        zeroed: bool,
        span: Span,
    ) -> Checked<ExprId> {
        let record = self.class_of(ty, span)?;
        let inherited = self.model.functions[constructor].identity.parent != Parent::Record(record);
        if !inherited {
            self.use_function(constructor, span)?;
        }
        let args = self.arguments(constructor, args, span)?;
        let constructor = if inherited { self.inheriting_constructor(record, constructor, span) } else { constructor };
        let kind = match (self.trivial_special(constructor), &args[..]) {
            (Some(Special::Create), _) if zeroed => return Ok(self.zero(ty, span)),
            (Some(Special::Create), _) => ExprKind::Uninit,
            (Some(_), &[source]) => ExprKind::Load(self.referent(source)),
            _ => ExprKind::Construct { constructor, args: args.into(), zeroed },
        };
        Ok(self.pure(kind, ty, span).id)
    }

    /// The place that a reference argument refers to.
    fn referent(&mut self, reference: ExprId) -> ExprId {
        match self.node(reference).kind {
            ExprKind::AddressOf(place) => place,
            _ => self.result(reference, self.node(reference).ty).id,
        }
    }

    /// A call of a trivial `operator=`, as a plain copy.
    pub(super) fn trivial_assignment(
        &mut self,
        function: FunctionId,
        object: Value,
        args: &[ExprId],
        span: Span,
    ) -> Option<Value> {
        let (Some(Special::CopyAssign | Special::MoveAssign), &[source]) = (self.trivial_special(function), args)
        else {
            return None;
        };
        let source = self.referent(source);
        let value = self.pure(ExprKind::Load(source), object.ty.bare(), span).id;
        Some(self.place(ExprKind::Assign { place: object.id, value }, object.ty, span))
    }

    /// For a class or an array of one, unless destroying it does nothing.
    pub(super) fn destructor(&mut self, ty: Ty, span: Span) -> Checked<Option<FunctionId>> {
        let Some(record) = self.types().record(self.types().innermost(ty)) else { return Ok(None) };
        self.complete(record, span)?;
        if !self.classes[record].traits.contains(Traits::WORKS_TO_DESTROY) {
            return Ok(None);
        }
        let destructors = self.own_functions(record, self.words.destructor, span)?;
        let best = destructors.into_iter().max_by_key(|&destructor| self.preference(self.overload_side(destructor)));
        let Some(Overload::Function(destructor)) = best else { bail!(span, "`{}` has no destructor", self.show(ty)) };
        self.use_function(destructor, span)?;
        Ok(Some(destructor))
    }

    /// An explicit call of a destructor.
    pub(super) fn destroy(&mut self, object: Value, qualified: bool, span: Span) -> Checked<Value> {
        match self.destructor(object.ty, span)? {
            Some(destructor) => {
                let object = Value { ty: object.ty.bare(), ..object };
                self.call_function(destructor, Some(object), &[], qualified, span)
            }
            None => Ok(self.pure(ExprKind::Cast { kind: hir::CastKind::ToVoid, value: object.id }, Ty::VOID, span)),
        }
    }
}
