//! Function bodies, with what constructors and destructors do around theirs.

use std::rc::Rc;

use base::{Diagnostic, Span, Symbol};
use frontend::ast::{self, Definition, MemberInit};
use hir::{ExprId, ExprKind, FieldRole, FunctionId, RecordId, Stmt, StmtKind, Ty};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::frame::Frame;
use super::function::{Origin, Progress};
use super::init::Initializer;
use super::lookup::Wanted;
use super::mentions::Node;
use super::scope::{Declared, Entity, ScopeId, ScopeKind};
use super::signature::function_syntax;
use super::value::Value;
use crate::model::{Name, Parent, Side};

/// A member initialiser, with what it initialises.
pub struct SubobjectInit<'a> {
    target: Subobject,
    written: &'a MemberInit<'a>,
    scope: ScopeId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subobject {
    Member(Symbol),
    /// A base, or for a delegating constructor the class itself.
    Class(Ty),
}

impl<'a> Checker<'a> {
    /// Errors are kept with the function, and reported if device code reaches it.
    pub(super) fn check_body(&mut self, id: FunctionId) {
        let function = &self.functions[id];
        let definition = function.definition();
        let is_written = matches!(function.origin, Origin::Written | Origin::ExplicitSpecialization);
        if function.progress != Progress::Unchecked || (is_written && definition.is_none()) {
            return;
        }
        let callable = &self.model.functions[id];
        let (side, closure, span) =
            (callable.side, self.closure_of(&callable.identity), self.program().functions[id].span);
        let outer = match (definition, callable.identity.parent) {
            (Some(definition), _) => definition.scope,
            (None, Parent::Record(record)) => self.class_scope(record),
            (None, _) => self.frame.scope,
        };
        let object = callable.prototype.object.map(|object| object.ty);
        let lenient = self.is_host_code(id);
        let scope = self.new_scope(outer, ScopeKind::Function { function: Some(id), object });
        (self.functions[id].progress, self.functions[id].lenient) = (Progress::Checking, lenient);
        let frame = Frame {
            function: Some(id),
            closure,
            side: if lenient { Side::Host } else { side },
            lenient,
            ..Frame::new(scope)
        };
        let (outcome, frame) = self.in_frame(frame, span, |this| this.function_body(id, definition, span));
        let function = &mut self.functions[id];
        function.diagnostics.extend(frame.diagnostics);
        function.diagnostics.extend(outcome.err().filter(|_| !lenient).map(|fail| fail.diagnostic().clone()));
        (function.progress, function.uses) = (Progress::Checked, frame.uses);
        if !lenient && !function.diagnostics.iter().any(Diagnostic::is_error) {
            let hir_function = &mut self.model.program.functions[id];
            hir_function.params = frame.body.params.iter().map(|&param| frame.body.locals[param].ty).collect();
            hir_function.body = Some(Rc::new(frame.body));
        }
    }

    fn function_body(&mut self, id: FunctionId, definition: Option<Declared<'a>>, span: Span) -> Checked<()> {
        /// Bodies are checked one after another, so an endless recursion of templates takes no stack.
        const MAX_GENERATIONS: u32 = 2048;
        self.frame.generation = self.functions[id].generation;
        if self.frame.generation > MAX_GENERATIONS {
            let error =
                Fail::new(span, format!("instances of this template call new ones more than {MAX_GENERATIONS} deep"));
            // Host code would otherwise lose the kernels that lie further down.
            self.frame.diagnostics.push(error.diagnostic().clone());
            return Ok(());
        }
        let syntax = definition.and_then(|definition| function_syntax(definition.decl));
        let written = syntax.and_then(|syntax| {
            if let Definition::Body(body) = syntax.definition { Some(self.unit.body(body)) } else { None }
        });
        let params = self.parameters(id, syntax.map(|syntax| syntax.ty), span)?;
        let mut stmts = Vec::new();
        match (written, definition) {
            (Some(written), Some(Declared { decl, .. })) => {
                self.frame.position = decl.position;
                let first = written.member_inits.first().map(|init| init.name.segments[0].position).or(written
                    .block
                    .stmts
                    .first()
                    .map(|stmt| stmt.tokens.start));
                let tokens = ast::TokenRange { start: first.unwrap_or(decl.tokens.end), end: decl.tokens.end };
                self.accounting_for_launches(tokens, |this| this.written_body(id, written, span, &mut stmts));
                self.frame.body.block.modes = super::stmt::modes(written.block.float);
            }
            _ => self.implicit_body(id, &params, span, &mut stmts)?,
        }
        self.frame.body.block.stmts = stmts;
        self.finish_body(id)
    }

    fn written_body(&mut self, id: FunctionId, written: &'a ast::FunctionBody<'a>, span: Span, out: &mut Vec<Stmt>) {
        let prologue = match self.model.functions[id].identity.name {
            Name::Constructor => self.construct_subobjects(written.member_inits, span, out),
            Name::Destructor => self.schedule_destruction(span, out),
            _ => Ok(()),
        };
        if let Err(fail) = prologue {
            self.report(&fail);
        }
        self.statements(written.block.stmts, out);
    }

    /// Declares the parameters, and gives a use of each.
    fn parameters(
        &mut self,
        id: FunctionId,
        syntax: Option<&'a ast::FunctionType<'a>>,
        span: Span,
    ) -> Checked<Vec<Value>> {
        let (prototype, parameters) = (self.prototype(id).clone(), &self.functions[id].parameters);
        if let (Some(fail), false) = (&parameters.unknown, self.frame.lenient) {
            return Err(fail.clone());
        }
        let (types, written) = (
            if syntax.is_some() { parameters.types.clone() } else { prototype.params.to_vec() },
            parameters.written.clone(),
        );
        if let Some(object) = prototype.object {
            self.require_complete(object.ty, span)
                .or_else(|fail| if self.frame.closure.is_some() { Ok(()) } else { Err(fail) })?;
            let pointer = self.types_mut().pointer(object.ty);
            let this = self.new_local(self.words.this, pointer, span);
            self.frame.body.params.push(this);
        }
        let decls = syntax.map(|syntax| syntax.params).unwrap_or_default();
        let (mut entities, mut uses) = (vec![Vec::new(); decls.len()], Vec::new());
        for (index, &ty) in types.iter().enumerate() {
            let position = written.get(index).copied().filter(|_| syntax.is_some());
            let (name, span) =
                position.map_or((Symbol::EMPTY, span), |position| (decls[position].name, decls[position].span));
            if !self.frame.lenient {
                self.layout_of(ty, span)?;
            }
            let (variable, local) = self.new_variable_in_frame(name, ty, span);
            self.frame.body.params.push(local);
            match position {
                Some(position) => entities[position].push(Entity::Local(variable)),
                None => uses.push(self.local_place(local, span)),
            }
        }
        for (decl, entities) in decls.iter().zip(entities) {
            self.bind_parameter(decl, entities);
        }
        Ok(uses)
    }

    fn finish_body(&mut self, id: FunctionId) -> Checked<()> {
        let hir::Function { result, span, .. } = self.program().functions[id];
        if self.is_dependent(result) && !self.frame.diagnostics.iter().any(Diagnostic::is_error) {
            self.model.program.functions[id].result = if self.frame.lenient { Ty::OPAQUE } else { Ty::VOID };
        } else if self.is_record(result) {
            self.require_complete(result, span)?;
        }
        self.frame.jumps.check_gotos(self.names)?;
        self.name_result();
        Ok(())
    }

    /// Builds in the result's place a local that every `return` names, if nothing but a `return` leaves its scope.
    fn name_result(&mut self) {
        let Some(returns) = self.frame.returned.iter().copied().collect::<Option<Vec<_>>>() else { return };
        let Some(&(local, _)) = returns.first() else { return };
        let body = &self.frame.body;
        let is_outermost = body
            .block
            .stmts
            .iter()
            .any(|stmt| matches!(stmt.kind, StmtKind::Let { local: declared, .. } if declared == local));
        if !is_outermost || body.locals[local].align.is_some() || returns.iter().any(|returned| returned.0 != local) {
            return;
        }
        for (_, value) in returns {
            let place = self.local_place(local, self.node(value).span).id;
            self.frame.body.exprs[value].kind = ExprKind::Load(place);
        }
        self.frame.body.locals[local].cleanup = None;
        self.frame.body.named_result = Some(local);
    }

    pub(super) fn own_object(&mut self, span: Span) -> Checked<(Value, RecordId)> {
        let this = self.own_this(span)?;
        let object = self.deref(this, span)?;
        Ok((object, self.types().record(object.ty).ok_or_else(|| Fail::new(span, "this is not a member function"))?))
    }

    /// What a constructor does before its body, C++17 [class.base.init].
    pub(super) fn construct_subobjects(
        &mut self,
        written: &'a [MemberInit<'a>],
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let (object, record) = self.own_object(span)?;
        let mut inits = Vec::new();
        for init in written {
            let scopes = match init.is_expansion {
                true => self.pack_elements(Node::MemberInit(init))?.into_iter().map(|element| element.scope).collect(),
                false => vec![self.frame.scope],
            };
            for scope in scopes {
                let target = self.in_scope(scope, |this| this.subobject(record, init));
                inits.extend(self.recover(target, self.no_tokens()).map(|target| SubobjectInit {
                    target,
                    written: init,
                    scope,
                }));
            }
        }
        if let Some(delegation) = inits.iter().find(|init| init.target == Subobject::Class(object.ty)) {
            let value = self.written_value(delegation, object.ty)?;
            self.start_object(object, value, out);
            return Ok(());
        }
        self.construct_fields(object, record, &inits, span, out)
    }

    fn no_tokens(&self) -> ast::TokenRange {
        ast::TokenRange { start: self.frame.position, end: self.frame.position }
    }

    fn subobject(&mut self, record: RecordId, init: &'a MemberInit<'a>) -> Checked<Subobject> {
        let (segment, span) = (init.name.last(), init.name.span);
        if !init.name.is_qualified() && self.field_path(record, segment.name).is_some() {
            self.host.settle(segment.name, segment.position);
            return Ok(Subobject::Member(segment.name));
        }
        match self.resolve_path(init.name, Wanted::Type)? {
            Entity::Type(ty, _)
                if self.types().record(ty).is_some_and(|class| {
                    class == record || self.classes[record].bases.iter().any(|base| base.record == class)
                }) =>
            {
                Ok(Subobject::Class(ty.bare()))
            }
            _ => bail!(span, "`{}` is neither a member nor a direct base", self.text(segment.name)),
        }
    }

    fn written_value(&mut self, init: &SubobjectInit<'a>, ty: Ty) -> Checked<ExprId> {
        self.in_scope(init.scope, |this| {
            let initializer = this.initializer(Some(init.written.init))?;
            this.initialize(ty, &initializer, init.written.name.span)
        })
    }

    pub(super) fn construct_fields(
        &mut self,
        object: Value,
        record: RecordId,
        inits: &[SubobjectInit<'a>],
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let names_member = |this: &Self, record| {
            inits
                .iter()
                .any(|init| matches!(init.target, Subobject::Member(name) if this.field_path(record, name).is_some()))
        };
        // In a union, a member that is named displaces every other's default.
        let only_named = self.is_union(record) && names_member(self, record);
        self.for_each_field(object, record, span, out, |this, index, place, out| {
            let (member, field) = (this.classes[record].data[index], &this.program().records[record].fields[index]);
            let (ty, target) = (
                field.ty,
                if field.role == FieldRole::Base { Subobject::Class(field.ty) } else { Subobject::Member(member.name) },
            );
            let value = match (inits.iter().find(|init| init.target == target), this.types().record(ty)) {
                (Some(init), _) => this.written_value(init, ty)?,
                (None, Some(inner)) if member.is_anonymous && (!only_named || names_member(this, inner)) => {
                    return this.construct_fields(place, inner, inits, span, out);
                }
                (None, _) if only_named => return Ok(()),
                (None, _) => match this.member_default(record, index)? {
                    Some(value) => value,
                    None if this.is_union(record) => return Ok(()),
                    None => this.initialize(ty, &Initializer::Default, span)?,
                },
            };
            this.start_object(place, value, out);
            Ok(())
        });
        Ok(())
    }

    /// Visits the bases and members in order, and points the object at its virtual table between the two.
    pub(super) fn for_each_field(
        &mut self,
        object: Value,
        record: RecordId,
        span: Span,
        out: &mut Vec<Stmt>,
        mut visit: impl FnMut(&mut Self, usize, Value, &mut Vec<Stmt>) -> Checked<()>,
    ) {
        for role in [FieldRole::Base, FieldRole::Member] {
            for index in 0..self.classes[record].data.len() {
                let field = &self.program().records[record].fields[index];
                if field.role == role && (field.bit_width.is_none() || !field.name.is_empty()) {
                    let place = self.field_at(object, record, index as u32, span);
                    let outcome = visit(self, index, place, out);
                    self.recover(outcome, self.no_tokens());
                }
            }
            let is_constructor = self
                .frame
                .function
                .is_some_and(|function| self.model.functions[function].identity.name == Name::Constructor);
            if role == FieldRole::Base && is_constructor {
                out.extend(self.install_virtual_table(object, record, span));
            }
        }
    }

    pub(super) fn start_object(&mut self, place: Value, value: ExprId, out: &mut Vec<Stmt>) {
        let span = self.node(value).span;
        let step = match self.node(value).kind {
            ExprKind::Uninit => return,
            _ if !self.is_addressable(place) => self.place(ExprKind::Assign { place: place.id, value }, place.ty, span),
            _ => self.pure(ExprKind::Initialize { place: place.id, value }, Ty::VOID, span),
        };
        out.push(Stmt { kind: StmtKind::Expr(step.id), span });
    }

    /// Each subobject's destruction is the cleanup of a dummy local, so it follows every way out of the body.
    pub(super) fn schedule_destruction(&mut self, span: Span, out: &mut Vec<Stmt>) -> Checked<()> {
        let (object, record) = self.own_object(span)?;
        out.extend(self.install_virtual_table(object, record, span));
        if self.is_union(record) {
            return Ok(());
        }
        self.for_each_field(object, record, span, out, |this, _, place, out| {
            if let Some(destructor) = this.destructor(place.ty, span)? {
                let local = this.new_local(Symbol::EMPTY, Ty::CHAR, span);
                this.frame.body.locals[local].cleanup =
                    Some(this.pure(ExprKind::Destroy { place: place.id, destructor }, Ty::VOID, span).id);
                out.push(Stmt { kind: StmtKind::Let { local, init: None }, span });
            }
            Ok(())
        });
        Ok(())
    }
}
