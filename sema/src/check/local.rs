//! Declarations in blocks, and uses of local variables.

use std::rc::Rc;

use base::{Span, Symbol};
use frontend::ast::{self, Decl, DeclKind, Position, Specifiers};
use hir::{Constant, ExprId, ExprKind, LocalId, Stmt, StmtKind, Ty, TypeKind};
use la_arena::Idx;

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::init::Initializer;
use super::lookup::{Wanted, add_overloads};
use super::mentions::Node;
use super::scope::{Declared, Entity, Part};
use super::value::{Operand, OverloadSet, Value};
use crate::model::{Arg, Dependent};

pub type VariableId = Idx<Variable>;

pub struct Variable {
    name: Symbol,
    /// The frame and local that hold it. `None` for a parameter in a signature, or an init-capture.
    home: Option<(u32, LocalId)>,
    pub ty: Ty,
    pub constant: Option<Constant>,
    /// Its initialiser is host code that we cannot read, and that may be constant.
    pub may_be_constant: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn placeholder(&mut self, name: Symbol, ty: Ty) -> VariableId {
        self.locals.alloc(Variable { name, home: None, ty, constant: None, may_be_constant: false })
    }

    pub(super) fn new_variable_in_frame(&mut self, name: Symbol, ty: Ty, span: Span) -> (VariableId, LocalId) {
        let local = self.new_local(name, ty, span);
        (
            self.locals.alloc(Variable {
                name,
                home: Some((self.frame.id, local)),
                ty,
                constant: None,
                may_be_constant: false,
            }),
            local,
        )
    }

    pub(super) fn local_place(&mut self, local: LocalId, span: Span) -> Value {
        let place = self.place(ExprKind::Local(local), self.frame.body.locals[local].ty, span);
        self.named_object(place)
    }

    pub(super) fn use_variable(&mut self, id: VariableId, span: Span) -> Checked<Value> {
        let Variable { name, home, ty, ref constant, .. } = self.locals[id];
        if ty == Ty::OPAQUE && !self.frame.lenient {
            bail!(span, "the type of the host variable `{}` is not known", self.text(name));
        }
        if let Some((_, local)) = home.filter(|home| home.0 == self.frame.id) {
            return Ok(self.local_place(local, span));
        }
        if let Some(constant) =
            constant.clone().filter(|_| !self.frame.closure.is_some_and(|closure| self.is_captured(closure, id)))
        {
            let (local, init) =
                (self.new_local(Symbol::EMPTY, ty, span), self.pure(ExprKind::Constant(constant), ty, span).id);
            let copy = self.place(ExprKind::Temporary { local, init, extended: false }, ty, span);
            self.frame.pending_captures.push((copy.id, id));
            return Ok(copy);
        }
        match self.captured_variable(id, span) {
            Some(captured) => Ok(captured),
            None if self.frame.function.is_none() => Ok(self.unknown_place(self.types().without_reference(ty), span)),
            None => bail!(span, "`{}` belongs to an enclosing function and is not captured", self.text(name)),
        }
    }

    /// Captures the outer constants whose address the last statement needed.
    pub(super) fn capture_pending(&mut self) {
        for (copy, variable) in std::mem::take(&mut self.frame.pending_captures) {
            if let Some(captured) = self.captured_variable(variable, self.node(copy).span) {
                self.frame.body.exprs[copy].kind =
                    std::mem::replace(&mut self.frame.body.exprs[captured.id].kind, ExprKind::Uninit);
            }
        }
    }

    fn introduce(&mut self, decl: &'a Decl<'a>, name: Symbol, entity: Entity) {
        let from = if decl.position == Position::BUILT_IN { Position(0) } else { decl.position.min(decl.tokens.end) };
        self.scopes[self.frame.scope].names.insert(name, (from, entity));
        self.note_local(decl, name);
    }

    pub(super) fn declare_local(&mut self, decl: &'a Decl<'a>, out: &mut Vec<Stmt>) -> Checked<()> {
        self.host.settle(decl.name, decl.position);
        let is_object = matches!(decl.kind, DeclKind::Variable { .. } | DeclKind::Alias(_));
        let earlier = self.scopes[self.frame.scope].names.get(&decl.name).map(|found| &found.1);
        if is_object && matches!(earlier, Some(Entity::Local(_))) && decl.name != Symbol::EMPTY {
            bail!(decl.span, "redefinition of `{}`", self.text(decl.name));
        }
        self.local_declaration(decl, out).inspect_err(|fail| {
            let mut names = vec![decl.name];
            if let DeclKind::Bindings { names: bindings, .. } = decl.kind {
                names.extend(bindings.iter().map(|binding| binding.0));
            }
            for name in names {
                if !self.scopes[self.frame.scope].names.contains_key(&name) {
                    self.introduce(decl, name, Entity::Failed(fail.clone()));
                }
            }
        })
    }

    fn local_declaration(&mut self, decl: &'a Decl<'a>, out: &mut Vec<Stmt>) -> Checked<()> {
        let scope = self.frame.scope;
        let has_static_storage =
            decl.specifiers.intersects(Specifiers::STATIC | Specifiers::EXTERN | Specifiers::THREAD_LOCAL)
                || self.placement(decl).on_device();
        match (decl.kind, decl.path) {
            (DeclKind::Variable { .. }, _) if has_static_storage => self.static_local(decl),
            (DeclKind::Variable { init, .. }, _) => {
                self.automatic(decl, init.map(|init| self.unit.initializer(init)), None, out)
            }
            (DeclKind::Bindings { init, .. }, _) => self.automatic(decl, init, None, out),
            (DeclKind::StaticAssert { condition, message }, _) => self.static_assert(condition, message),
            (DeclKind::UsingNamespace, Some(path)) => match self.resolve_path(path, Wanted::Type)? {
                Entity::Namespace(namespace) => {
                    self.scopes[scope].directives.push(namespace);
                    Ok(())
                }
                _ => bail!(path.span, "this is not a namespace"),
            },
            (DeclKind::Class(class), _) if class.is_anonymous => self.anonymous_union(decl, out),
            _ => {
                let mut entity = self.entity_of(decl, scope);
                if let (Entity::Overloads(more), Some((_, Entity::Overloads(earlier)))) =
                    (&mut entity, self.scopes[scope].names.get(&decl.name))
                {
                    add_overloads(more, earlier);
                }
                self.introduce(decl, decl.name, entity.clone());
                match (entity, decl.kind) {
                    (Entity::Failed(fail), _) => return Err(fail),
                    (_, DeclKind::Enum(written)) if !written.scoped => {
                        for enumerator in written.enumerators.unwrap_or_default() {
                            let value = self.enumerator(decl, scope, enumerator.name, enumerator.span);
                            self.introduce(decl, enumerator.name, value);
                        }
                    }
                    (Entity::Type(ty, _), DeclKind::Class(_)) => self.use_local_class(ty, decl),
                    _ => {}
                }
                Ok(())
            }
        }
    }

    fn static_local(&mut self, decl: &'a Decl<'a>) -> Checked<()> {
        // An initialiser that leads to a launch is read with the host code around it.
        if let DeclKind::Variable { init: Some(init), .. } = decl.kind
            && self.frame.lenient
            && self.leads_to_launch(decl.tokens)
        {
            return self.automatic(decl, Some(self.unit.initializer(init)), None, &mut Vec::new());
        }
        let global = self.declare_block_variable(Declared { decl, scope: self.frame.scope })?;
        self.introduce(decl, decl.name, Entity::Global(global));
        self.define_variable(global)
    }

    fn anonymous_union(&mut self, decl: &'a Decl<'a>, out: &mut Vec<Stmt>) -> Checked<()> {
        let Entity::Type(ty, _) = self.entity_of(decl, self.frame.scope) else {
            bail!(decl.span, "this union cannot be read")
        };
        self.require_complete(ty, decl.span)?;
        let whole = if self.placement(decl).on_device() || decl.specifiers.contains(Specifiers::STATIC) {
            Entity::Global(self.declare_unnamed_variable(Declared { decl, scope: self.frame.scope }, ty)?)
        } else {
            Entity::Local(self.hidden_variable(ty, &Initializer::Default, decl.span, out)?)
        };
        let whole = Rc::new(whole);
        let members =
            self.types().record(ty).map(|record| self.classes[record].members.keys().copied().collect::<Vec<_>>());
        for name in members.unwrap_or_default() {
            self.introduce(decl, name, Entity::Part(whole.clone(), Part::Member(name)));
        }
        Ok(())
    }

    /// A variable or structured binding with automatic storage. A range-for supplies `element` as its initialiser.
    pub(super) fn automatic(
        &mut self,
        decl: &'a Decl<'a>,
        init: Option<ast::Init<'a>>,
        element: Option<Value>,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let (DeclKind::Variable { ty: written, .. } | DeclKind::Bindings { ty: written, .. }) = decl.kind else {
            bail!(decl.span, "this is not a variable")
        };
        let read_initializer = |this: &mut Self| {
            element.map_or_else(|| this.initializer(init), |element| Ok(Initializer::Copy(element.into())))
        };
        let mut ty = match self.declared_type(decl, written) {
            Err(fail) if self.frame.lenient => {
                self.host.blame(decl.tokens, fail);
                Ty::OPAQUE
            }
            ty => ty?,
        };
        let (mut initializer, unknowns) = (None, self.frame.unknowns);
        if self.is_dependent(ty) {
            let initializer = initializer.insert(read_initializer(self)?);
            ty = match (&*initializer, decl.kind, self.kind(ty)) {
                (&Initializer::Copy(Operand::Value(array)), DeclKind::Bindings { .. }, TypeKind::Dependent(_))
                    if matches!(self.kind(array.ty), TypeKind::Array { .. }) =>
                {
                    *initializer = Initializer::Duplicate(array);
                    self.types_mut().qualified(array.ty, ty.quals)
                }
                _ => self.deduce_variable(ty, initializer, init, decl.span)?,
            };
        }
        let (variable, local) = self.new_variable_in_frame(decl.name, ty, decl.span);
        self.introduce(decl, decl.name, Entity::Local(variable));
        let initializer = initializer.map_or_else(|| read_initializer(self), Ok)?;
        let is_constexpr = decl.specifiers.contains(Specifiers::CONSTEXPR);
        self.frame.body.locals[local].align = self.alignment(decl.attributes)?.max(self.alias_alignment(written));
        if self.frame.lenient && (is_constexpr || (ty.is_const() && self.program().int_kind(ty).is_some())) {
            self.locals[variable].may_be_constant = self.may_be_constant(decl, self.frame.unknowns > unknowns);
        }
        self.start_variable(variable, local, &initializer, is_constexpr, out)?;
        match decl.kind {
            DeclKind::Bindings { names, .. } => self.bindings(decl, variable, names, out),
            _ => Ok(()),
        }
    }

    /// Whether an initialiser rests on something unknown, and on no variable that is surely not a constant.
    fn may_be_constant(&self, decl: &'a Decl<'a>, mut has_unknown: bool) -> bool {
        for mention in self.mentions(Node::Decl(decl)).into_iter().filter(|mention| !mention.unevaluated) {
            if let Some((_, &Entity::Local(used))) = self.lookup_local(mention.name) {
                match self.locals[used] {
                    Variable { may_be_constant: true, .. } => has_unknown = true,
                    Variable { constant: None, .. } => return false,
                    _ => {}
                }
            }
        }
        has_unknown
    }

    /// May still hold `auto`.
    pub(super) fn declared_type(&mut self, decl: &'a Decl<'a>, written: &'a ast::Type<'a>) -> Checked<Ty> {
        self.check_attributes(decl.attributes)?;
        let ty = self.resolve_type(written)?;
        if let TypeKind::Void | TypeKind::Function(_) = self.kind(ty) {
            bail!(decl.span, "a variable cannot have the type `{}`", self.show(ty));
        }
        let is_constexpr = decl.specifiers.contains(Specifiers::CONSTEXPR);
        Ok(if is_constexpr { self.types_mut().qualified(ty, hir::Quals::CONST) } else { ty })
    }

    pub(super) fn deduce_variable(
        &mut self,
        declared: Ty,
        initializer: &Initializer,
        written: Option<ast::Init<'a>>,
        span: Span,
    ) -> Checked<Ty> {
        let operand = match initializer {
            Initializer::Copy(Operand::List(list)) => {
                let ty = self.initializer_list_type(list)?;
                Some(self.unknown(ty, span).into())
            }
            Initializer::Copy(operand) => Some(operand.clone()),
            Initializer::Parens(args) if args.len() == 1 => Some(args[0].clone()),
            Initializer::Braces(list) if list.elements.len() == 1 => Some(list.elements[0].operand.clone()),
            _ => None,
        };
        let value =
            self.single(operand.ok_or_else(|| Fail::new(span, "`auto` needs one value to take its type from"))?)?;
        match (self.model.dependent(declared), written) {
            (Some(Dependent::DecltypeAuto), Some(ast::Init::Copy(expr))) => self.decltype_of(expr, value),
            _ => self.deduce_auto(declared, value.ty, value.category, span),
        }
    }

    /// A variable that the language needs and the program cannot name.
    pub(super) fn hidden_variable(
        &mut self,
        ty: Ty,
        initializer: &Initializer,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<VariableId> {
        let (variable, local) = self.new_variable_in_frame(Symbol::EMPTY, ty, span);
        self.start_variable(variable, local, initializer, false, out)?;
        Ok(variable)
    }

    /// `auto&& hidden = value;`, or `auto hidden = value;` if `copies`.
    pub(super) fn hold(
        &mut self,
        value: Operand,
        copies: bool,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<VariableId> {
        let (auto, initializer) = (self.model.dependent_type(Dependent::Auto), Initializer::Copy(value));
        let declared = if copies { auto } else { self.types_mut().reference(auto, true) };
        let ty = self.deduce_variable(declared, &initializer, None, span)?;
        self.hidden_variable(ty, &initializer, span, out)
    }

    fn start_variable(
        &mut self,
        variable: VariableId,
        local: LocalId,
        initializer: &Initializer,
        is_constexpr: bool,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let hir::Local { mut ty, span, .. } = self.frame.body.locals[local];
        if ty == Ty::OPAQUE {
            if let Initializer::Parens(args) = initializer {
                self.hand_to_opaque(args);
            } else if let Initializer::Copy(operand) = initializer {
                self.hand_to_opaque(std::slice::from_ref(operand));
            }
            return Ok(());
        }
        let mut init = self.initialize(ty, initializer, span)?;
        if let TypeKind::Array { length: None, .. } = self.kind(ty) {
            ty = self.node(init).ty;
            (self.frame.body.locals[local].ty, self.locals[variable].ty) = (ty, ty);
        }
        self.require_complete(ty, span)?;
        let is_constant =
            ty.is_const() && !ty.is_volatile() && !self.traits(ty).contains(super::fields::Traits::HAS_MUTABLE);
        if is_constexpr && !self.types().is_reference(ty) {
            let constant = self.evaluate_with(init, self.strictness(true))?;
            init = self.pure(ExprKind::Constant(constant), ty, span).id;
        } else if is_constant || matches!(self.node(init).kind, ExprKind::Aggregate { .. } | ExprKind::Union { .. }) {
            init = self.folded(init);
        }
        if let (ExprKind::Constant(constant), true) = (&self.node(init).kind, is_constant) {
            // A lambda must capture what is not a constant by the standard's rule, or the host's layout of it differs.
            let is_shared = is_constexpr || self.program().int_kind(ty).is_some() || !self.frame.lenient;
            let constant = constant.clone();
            self.locals[variable].constant = is_shared.then(|| constant.clone());
            self.frame.constants.insert(local, constant);
        }
        self.extend_temporaries(init, self.types().is_reference(ty));
        self.add_cleanup(local)?;
        let init = Some(init).filter(|&init| !matches!(self.node(init).kind, ExprKind::Uninit));
        if init.is_some() || self.frame.body.locals[local].cleanup.is_some() {
            self.frame.jumps.pass_initialization(span);
        }
        out.push(Stmt { kind: StmtKind::Let { local, init }, span });
        Ok(())
    }

    /// A temporary lives as long as the variable whose reference is bound to it, C++17 [class.temporary].
    fn extend_temporaries(&mut self, id: ExprId, is_bound: bool) {
        let is_reference = self.types().is_reference(self.node(id).ty);
        match self.frame.body.exprs[id].kind {
            ExprKind::Temporary { init, ref mut extended, .. } if is_bound => {
                *extended = true;
                self.extend_temporaries(init, false);
            }
            ExprKind::AddressOf(inner) if is_reference => self.extend_temporaries(inner, true),
            ExprKind::Cast { value: inner, .. } if is_reference => self.extend_temporaries(inner, true),
            ExprKind::Field { base: inner, .. }
            | ExprKind::Index { base: inner, .. }
            | ExprKind::Decay(inner)
            | ExprKind::Deref(inner)
                if is_bound =>
            {
                self.extend_temporaries(inner, true);
            }
            ExprKind::Comma(_, last) => self.extend_temporaries(last, is_bound),
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|arm| self.extend_temporaries(arm, is_bound))
            }
            ExprKind::Aggregate { ref elements, .. } => {
                let elements = elements.clone();
                let holds_array = self.initializer_list_element(self.node(id).ty).is_some();
                elements.iter().for_each(|&element| self.extend_temporaries(element, holds_array));
            }
            _ => {}
        }
    }

    /// C++17 [dcl.struct.bind].
    fn bindings(
        &mut self,
        decl: &'a Decl<'a>,
        variable: VariableId,
        names: &[(Symbol, Span)],
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let (span, whole) = (decl.span, Rc::new(Entity::Local(variable)));
        let ty = self.types().without_reference(self.locals[variable].ty);
        let part = |part| Entity::Part(whole.clone(), part);
        let entities: Vec<_> = match (self.tuple_size(ty, span), self.kind(ty)) {
            (Some(size), _) if size != names.len() as u64 => {
                bail!(span, "`{}` has {size} parts, not {}", self.show(ty), names.len())
            }
            (Some(size), _) => (0..size)
                .map(|index| self.tuple_element(variable, index, span, out).map(Entity::Local))
                .collect::<Checked<_>>()?,
            (None, TypeKind::Array { length: Some(length), .. }) => {
                (0..length.min(names.len() as u64 + 1)).map(Part::Element).map(part).collect()
            }
            (None, TypeKind::Vector { lanes, .. }) => (0..lanes.into()).map(Part::Element).map(part).collect(),
            (None, TypeKind::Record(record)) => {
                self.data_names(record).into_iter().map(Part::Member).map(part).collect()
            }
            _ => bail!(span, "`{}` has no parts to bind", self.show(ty)),
        };
        if entities.len() != names.len() {
            bail!(span, "`{}` does not have {} parts", self.show(ty), names.len());
        }
        for (&(name, _), entity) in names.iter().zip(entities) {
            self.introduce(decl, name, entity);
        }
        Ok(())
    }

    fn data_names(&self, record: hir::RecordId) -> Vec<Symbol> {
        let class = &self.classes[record];
        let inherited = class.bases.iter().flat_map(|base| self.data_names(base.record));
        inherited.chain(class.data.iter().map(|member| member.name).filter(|&name| name != Symbol::EMPTY)).collect()
    }

    fn tuple_size(&mut self, ty: Ty, span: Span) -> Option<u64> {
        let Ok(Some(Entity::Template(template))) = self.lookup_std("tuple_size", span) else { return None };
        let class = self.instantiate(template, vec![Arg::Type(ty.bare())], span).ok()?;
        let size = self.lookup_in(&class, self.names.intern("value"), Position::END, span).ok()??;
        match self
            .aside(span, |this| this.entity_value(&size, Symbol::EMPTY, span).and_then(|size| this.value_arg(size)))
        {
            Ok(Arg::Value(_, Constant::Int(size))) => size.try_into().ok(),
            _ => None,
        }
    }

    fn tuple_element(
        &mut self,
        variable: VariableId,
        index: u64,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<VariableId> {
        let tuple = self.use_variable(variable, span)?;
        let (name, args) = (self.names.intern("get"), Some(vec![Arg::Value(Ty::SIZE, Constant::Int(index.into()))]));
        let element = match self.member_named(tuple, name, span) {
            Ok(Operand::Overloads(set)) => self.call_overloads(&OverloadSet { args, ..(*set).clone() }, &[], span)?,
            _ => {
                let overloads = self.associated_functions(name, &[tuple.ty], Position::END, span);
                self.call_overloads(
                    &OverloadSet { args, ..OverloadSet::implied(name, overloads, None, span) },
                    &[tuple.into()],
                    span,
                )?
            }
        };
        self.hold(element.into(), false, span, out)
    }
}
