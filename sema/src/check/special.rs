//! Special member functions: which a class declares, which it gets implicitly, and what those do. C++17 [special].

use base::{Span, Symbol};
use frontend::ast::{self, Decl, DeclKind, FunctionKind};
use hir::{ExprId, ExprKind, FieldRole, FunctionId, Quals, RecordId, Stmt, StmtKind, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, bail};
use super::fields::Traits;
use super::function::{Function, Origin};
use super::scope::{Overload, Overloads};
use super::value::{Operand, Value};
use crate::model::{Callable, Identity, Name, Object, Parent, Prototype, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Create,
    Copy,
    Move,
    CopyAssign,
    MoveAssign,
    Destroy,
}

impl Special {
    pub fn takes_own_class(self) -> bool {
        !matches!(self, Special::Create | Special::Destroy)
    }

    /// The trait that makes it more than a copy of bytes, or nothing.
    fn work(self) -> Traits {
        match self {
            Special::Create => Traits::WORKS_TO_CREATE,
            Special::Copy | Special::Move => Traits::WORKS_TO_COPY,
            Special::CopyAssign | Special::MoveAssign => Traits::WORKS_TO_ASSIGN,
            Special::Destroy => Traits::WORKS_TO_DESTROY,
        }
    }
}

impl<'a> Checker<'a> {
    /// Looks at no more of the signature than it must, since completing a class asks this of every member.
    pub(super) fn written_special(
        &mut self,
        record: RecordId,
        decl: &'a Decl<'a>,
        function: &'a ast::Function<'a>,
    ) -> Option<Special> {
        let is_constructor = function.kind == FunctionKind::Constructor;
        if function.kind == FunctionKind::Destructor {
            return Some(Special::Destroy);
        }
        if !decl.templates.is_empty() || !(is_constructor || decl.name == self.words.assign) {
            return None;
        }
        let optional = |params: &[&Decl]| {
            params.iter().all(|param| matches!(param.kind, DeclKind::Variable { init: Some(_), .. }))
        };
        if is_constructor && optional(function.ty.params) {
            return Some(Special::Create);
        }
        let (first, _) = function.ty.params.split_first().filter(|(_, rest)| optional(rest))?;
        let DeclKind::Variable { ty, .. } = first.kind else { return None };
        if is_constructor && matches!(ty.kind, ast::TypeKind::Builtin(_) | ast::TypeKind::Pointer(_)) {
            return None;
        }
        let param = self.resolve_type(ty).ok()?;
        if self.types().record(self.types().without_reference(param)) != Some(record) {
            return None;
        }
        Some(match (is_constructor, matches!(self.kind(param), TypeKind::Reference { rvalue: true, .. })) {
            (true, false) => Special::Copy,
            (true, true) => Special::Move,
            (false, false) => Special::CopyAssign,
            (false, true) => Special::MoveAssign,
        })
    }

    pub(super) fn special_kind(&self, overload: Overload) -> Option<Special> {
        match overload {
            Overload::Function(function) => self.functions[function].special,
            Overload::Template(_) => None,
        }
    }

    /// The kind of a special member that needs no call.
    pub(super) fn trivial_special(&self, id: FunctionId) -> Option<Special> {
        let function = &self.functions[id];
        let class = self.prototype(id).object?.ty;
        function
            .special
            .filter(|special| function.origin == Origin::Memberwise && !self.traits(class).contains(special.work()))
    }

    pub(super) fn implicit_members(&mut self, record: RecordId, name: Symbol, span: Span) -> Checked<Overloads> {
        self.complete(record, span)?;
        let traits = self.classes[record].traits;
        let moves = Traits::DECLARES_COPY
            | Traits::DECLARES_MOVE
            | Traits::DECLARES_COPY_ASSIGN
            | Traits::DECLARES_MOVE_ASSIGN
            | Traits::DECLARES_DESTRUCTOR;
        // Each with what keeps it from being declared, and what deletes it.
        let members = [
            (self.words.constructor, Special::Create, Traits::DECLARES_CONSTRUCTOR, Traits::empty()),
            (self.words.constructor, Special::Copy, Traits::DECLARES_COPY, Traits::NO_COPY),
            (self.words.constructor, Special::Move, moves | Traits::NO_MOVE, Traits::empty()),
            (self.words.assign, Special::CopyAssign, Traits::DECLARES_COPY_ASSIGN, Traits::NO_ASSIGN),
            (self.words.assign, Special::MoveAssign, moves | Traits::NO_ASSIGN, Traits::empty()),
            (self.words.destructor, Special::Destroy, Traits::DECLARES_DESTRUCTOR, Traits::empty()),
        ];
        let declared = members.into_iter().filter(|&(key, _, replaced, _)| key == name && !traits.intersects(replaced));
        Ok(declared
            .map(|(_, special, _, deleted)| {
                Overload::Function(self.implicit_member(record, special, traits.intersects(deleted)))
            })
            .collect())
    }

    fn implicit_member(&mut self, record: RecordId, special: Special, is_deleted: bool) -> FunctionId {
        let class = self.record_type(record);
        let constant = self.types_mut().qualified(class, Quals::CONST);
        let params = match special {
            Special::Create | Special::Destroy => vec![],
            Special::Copy | Special::CopyAssign => vec![self.types_mut().reference(constant, false)],
            Special::Move | Special::MoveAssign => vec![self.types_mut().reference(class, true)],
        };
        let (name, result) = match special {
            Special::Destroy => (Name::Destructor, Ty::VOID),
            Special::CopyAssign | Special::MoveAssign => {
                (Name::Plain(self.words.assign), self.types_mut().reference(class, false))
            }
            _ => (Name::Constructor, Ty::VOID),
        };
        let function =
            Function { special: Some(special), origin: Origin::Memberwise, is_deleted, ..Function::default() };
        self.unwritten_member(record, name, result, params.into(), function)
    }

    fn unwritten_member(
        &mut self,
        record: RecordId,
        name: Name,
        result: Ty,
        params: std::rc::Rc<[Ty]>,
        function: Function<'a>,
    ) -> FunctionId {
        let identity = Identity::new(Parent::Record(record), name);
        let object = Some(Object { ty: self.record_type(record), ref_qualifier: None });
        let span = self.classes[record].definition.map_or(Span::NONE, |definition| definition.decl.span);
        self.new_function(
            Callable { identity, prototype: Prototype { result, params, variadic: false, object }, side: Side::Both },
            function,
            span,
        )
    }

    pub(super) fn inheriting_constructor(&mut self, record: RecordId, inherited: FunctionId, span: Span) -> FunctionId {
        let constructor = self.classes[record].inherited_constructors.get(&inherited).copied().unwrap_or_else(|| {
            let function = Function { origin: Origin::Inherited(inherited), ..Function::default() };
            self.unwritten_member(
                record,
                Name::Constructor,
                Ty::VOID,
                self.prototype(inherited).params.clone(),
                function,
            )
        });
        self.classes[record].inherited_constructors.insert(inherited, constructor);
        self.frame.uses.push((constructor, span));
        constructor
    }

    /// The body of a function that has none in the source.
    pub(super) fn implicit_body(
        &mut self,
        id: FunctionId,
        params: &[Value],
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let types = self.prototype(id).params.clone();
        let is_lvalue = |ty| matches!(self.kind(ty), TypeKind::Reference { rvalue: false, .. });
        let forwarded: Vec<_> =
            params.iter().zip(&*types).map(|(&param, &ty)| if is_lvalue(ty) { param } else { param.moved() }).collect();
        let args: Vec<Operand> = forwarded.iter().map(|&param| param.into()).collect();
        match (self.functions[id].origin, self.functions[id].special) {
            (Origin::Invoker(call), _) => {
                let result = self.invoke(call, &args, span)?;
                self.return_operand(Some(result.into()), self.prototype(id).result, span, out)
            }
            (Origin::Inherited(constructor), _) => self.construct_through(constructor, &args, span, out),
            (_, Some(Special::Destroy)) => self.schedule_destruction(span, out),
            (_, Some(Special::Copy | Special::Move)) => {
                self.memberwise(forwarded[0], span, out, |this, place, source, out| {
                    let value = this.copy_of(source, place.ty, span)?;
                    this.start_object(place, value, out);
                    Ok(())
                })
            }
            (_, Some(Special::CopyAssign | Special::MoveAssign)) => {
                self.memberwise(forwarded[0], span, out, |this, place, source, out| {
                    this.assign_subobject(place, source, span, out)
                })?;
                let (object, _) = self.own_object(span)?;
                self.return_operand(Some(object.into()), self.prototype(id).result, span, out)
            }
            _ if types.is_empty() && self.model.functions[id].identity.name == Name::Constructor => {
                self.construct_subobjects(&[], span, out)
            }
            _ => bail!(
                span,
                "only a default, copy or move constructor, an assignment or a destructor can be `= default`"
            ),
        }
    }

    fn construct_through(
        &mut self,
        constructor: FunctionId,
        args: &[Operand],
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let (object, record) = self.own_object(span)?;
        let owner = self.prototype(constructor).object.map_or(Ty::VOID, |object| object.ty);
        self.for_each_field(object, record, span, out, |this, index, place, out| {
            let is_base = this.program().records[record].fields[index].role == FieldRole::Base;
            let value = if is_base && this.base_distance(place.ty, owner, span).is_some() {
                this.call_constructor(place.ty, constructor, args, false, span)?
            } else {
                this.member_default(record, index)?.map_or_else(|| this.default_initialize(place.ty, span), Ok)?
            };
            this.start_object(place, value, out);
            Ok(())
        });
        Ok(())
    }

    /// Pairs each subobject of `*this` with the same one of `source`.
    fn memberwise(
        &mut self,
        source: Value,
        span: Span,
        out: &mut Vec<Stmt>,
        mut copy: impl FnMut(&mut Self, Value, Value, &mut Vec<Stmt>) -> Checked<()>,
    ) -> Checked<()> {
        let (object, record) = self.own_object(span)?;
        self.for_each_field(object, record, span, out, |this, index, place, out| {
            let source = this.field_at(source, record, index as u32, span);
            let source = this.named_object(source);
            copy(this, place, source, out)
        });
        Ok(())
    }

    /// Direct-initialisation that also copies arrays, as members and captures are copied.
    pub(super) fn copy_of(&mut self, source: Value, ty: Ty, span: Span) -> Checked<ExprId> {
        let kind = match self.kind(ty) {
            TypeKind::Array { element, length } if self.traits(ty).contains(Traits::WORKS_TO_COPY) => {
                let copy =
                    |index| self.element_at(source, index, span).and_then(|source| self.copy_of(source, element, span));
                ExprKind::Aggregate {
                    elements: (0..length.unwrap_or(0)).map(copy).collect::<Checked<_>>()?,
                    filler: None,
                }
            }
            TypeKind::Array { .. } => ExprKind::Load(source.id),
            _ => return self.direct_initialize(ty, &[source.into()], span),
        };
        Ok(self.pure(kind, ty, span).id)
    }

    fn element_at(&mut self, array: Value, index: u64, span: Span) -> Checked<Value> {
        let index = self.integer(Ty::LONG, index.into(), span);
        self.primitive_index(array, index, span)
    }

    fn assign_subobject(&mut self, place: Value, source: Value, span: Span, out: &mut Vec<Stmt>) -> Checked<()> {
        let step = match self.kind(place.ty) {
            TypeKind::Array { length, .. } if self.traits(place.ty).contains(Traits::WORKS_TO_ASSIGN) => {
                for index in 0..length.unwrap_or(0) {
                    let (place, source) = (self.element_at(place, index, span)?, self.element_at(source, index, span)?);
                    self.assign_subobject(place, source, span, out)?;
                }
                return Ok(());
            }
            TypeKind::Array { .. } => {
                let value = self.pure(ExprKind::Load(source.id), place.ty, span).id;
                self.place(ExprKind::Assign { place: place.id, value }, place.ty, span)
            }
            _ => self.assign(None, place, source.into(), span)?,
        };
        out.push(Stmt { kind: StmtKind::Expr(self.discard(step)), span });
        Ok(())
    }
}
