//! Reads the declarations that a compile has no need of: host code, templates, and functions that nothing calls.
//!
//! Bodies are read as host code is, with whatever cannot be known left opaque, and template parameters are among the
//! unknown. A failure can still cut an expression short, so the names that it left unread are then looked up one by one.

use std::collections::VecDeque;
use std::mem;

use base::{Diagnostic, Span, Symbol};
use frontend::ast::{
    self, Decl, DeclId, DeclKind, Definition, FunctionKind, Position, Segment, Specifiers, StmtKind, TemplateParamKind,
    TokenRange,
};
use frontend::token::TokenKind;
use hir::{RecordId, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{name_span, site};
use crate::check::Checker;
use crate::check::declare::is_specialization;
use crate::check::fail::Fail;
use crate::check::frame::Frame;
use crate::check::function::Progress;
use crate::check::lookup::Wanted;
use crate::check::scope::{Declared, Entity, Overload, ScopeId, ScopeKind};
use crate::editor::{Heading, Kind, Task};
use crate::model::{Parent, Side};

#[derive(Default)]
pub struct Survey<'a> {
    has_begun: bool,
    /// The declarations whose bodies need no second reading for errors.
    checked: FxHashSet<DeclId>,
    /// Lambdas and local classes, which are read after the body around them.
    nested: VecDeque<Nested<'a>>,
    /// The end of each of those, and of each class, by its start.
    ends: FxHashMap<Position, Position>,
    /// Class templates, read with unknown arguments, for the members that are defined outside them.
    patterns: FxHashMap<Symbol, RecordId>,
    syntax_errors: Vec<Diagnostic>,
    undeclared: Vec<Diagnostic>,
    diagnostics: Vec<Diagnostic>,
}

struct Nested<'a> {
    declared: Declared<'a>,
    lambda: Option<&'a ast::Lambda<'a>>,
    side: Side,
}

impl<'a> Checker<'a> {
    pub(super) fn survey(&mut self, task: &Task) -> (Vec<Heading>, Vec<Diagnostic>) {
        let checked = self.functions.values().filter(|function| function.progress == Progress::Checked);
        let checked = checked.filter_map(|function| Some(function.definition()?.decl.id)).collect();
        self.recorder().survey = Survey { has_begun: true, checked, ..Survey::default() };
        let (mut outline, mut open) = (Vec::new(), FxHashMap::default());
        for &decl in self.unit.declarations() {
            let file = self.sources.file_at(self.sources.written(decl.span).start);
            if let (Task::Diagnose(is_open), Some(file)) = (task, file)
                && !*open.entry(file.start).or_insert_with(|| is_open(&file.name))
            {
                continue;
            }
            let scope = self.namespace_scope(decl.namespace);
            outline.extend(self.survey_declaration(Declared { decl, scope }));
            while let Some(Nested { declared, lambda, side }) = self.recorder().survey.nested.pop_front() {
                match lambda {
                    Some(lambda) => self.survey_lambda(lambda, declared.scope, side),
                    None => drop(self.survey_declaration(declared)),
                }
            }
        }
        (outline, mem::take(&mut self.recorder().survey.diagnostics))
    }

    /// Whether the current code is being surveyed, and was not demanded by code that is.
    #[inline]
    pub(in crate::check) fn is_surveying(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.survey.has_begun)
            && self.frame.lenient
            && self.frame.function.is_none()
    }

    fn leniently(&mut self, scope: ScopeId, side: Side, span: Span, work: impl FnOnce(&mut Self)) {
        let frame = Frame { side, lenient: true, ..Frame::new(scope) };
        // Only the limit on depth can fail, and that has been reported if it matters.
        let _ = self.in_frame(frame, span, |this| {
            work(this);
            Ok(())
        });
    }

    fn survey_declaration(&mut self, Declared { decl, scope }: Declared<'a>) -> Option<Heading> {
        let with_parameters = self.unknown_arguments(decl, scope);
        let mut home = scope;
        if let Some(owner) = self.owner(decl, with_parameters) {
            home = owner;
        } else if decl.path.is_some_and(|path| path.is_qualified()) && !self.is_indexing() {
            return None;
        }
        let inner = if home == scope { with_parameters } else { self.unknown_arguments(decl, home) };
        if self.is_indexing() {
            self.leniently(with_parameters, Side::Both, decl.span, |this| this.note_declared(decl, scope, home));
        }
        let mut members = Vec::new();
        match decl.kind {
            DeclKind::Function(function) => self.survey_function(decl, function, scope, inner),
            DeclKind::Class(class) => members = self.survey_class(decl, class, scope, inner),
            _ if !self.is_indexing() => {}
            DeclKind::Error(_) => {}
            kind => self.leniently(inner, Side::Both, decl.span, |this| {
                if let DeclKind::Variable { init: Some(init), .. } = kind {
                    drop(this.initializer(Some(this.unit.initializer(init))));
                }
                if let DeclKind::Enum(written) = kind {
                    members = this.survey_enumerators(decl, written, scope);
                }
                this.sweep(decl.tokens);
            }),
        }
        let name = self.own_span(decl.name, name_span(decl));
        let item = self.recorder().found_at(decl.name, name).first().copied();
        let is_listed = !matches!(decl.kind, DeclKind::Using) && !decl.specifiers.contains(Specifiers::FRIEND);
        Some(Heading { item: item.filter(|_| is_listed)?, name, extent: self.extent(decl.tokens), members })
    }

    fn survey_enumerators(&mut self, decl: &'a Decl<'a>, written: &ast::Enum, scope: ScopeId) -> Vec<Heading> {
        self.entity_of(decl, scope);
        let heading = |enumerator: &ast::Enumerator| {
            let item = *self.recorder().found_at(enumerator.name, enumerator.span).first()?;
            let extent = self.sources.written(enumerator.span);
            Some(Heading { item, name: enumerator.span, extent, members: Vec::new() })
        };
        written.enumerators.unwrap_or_default().iter().filter_map(heading).collect()
    }

    /// A scope in which the declaration's template parameters stand for something unknown.
    fn unknown_arguments(&mut self, decl: &'a Decl<'a>, outer: ScopeId) -> ScopeId {
        if decl.templates.iter().all(|head| head.is_empty()) {
            return outer;
        }
        let scope = self.new_scope(outer, ScopeKind::Template);
        for param in decl.templates.iter().copied().flatten() {
            let entity = match param.kind {
                TemplateParamKind::Type => Entity::of_type(Ty::OPAQUE),
                _ => Entity::Failed(Fail::new(param.span, "this template argument is not known")),
            };
            self.bind(scope, param.name, entity);
            self.note_template_parameter(scope, param);
        }
        scope
    }

    /// The scope of the class or namespace that qualifies the declared name.
    fn owner(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> Option<ScopeId> {
        let path = decl.path.filter(|_| !matches!(decl.kind, DeclKind::Using))?;
        let class = path.qualifier().last()?.name;
        let record = match self.detached(scope, decl.span, |this| this.resolve_qualifier(path)) {
            Ok(Some(Entity::Namespace(namespace))) => return Some(self.namespace_scope(namespace)),
            Ok(Some(Entity::Type(ty, _))) => self.types().record(ty)?,
            _ => *self.recorder().survey.patterns.get(&class)?,
        };
        self.open(record, decl.span).ok().map(|()| self.class_scope(record))
    }

    /// Resolves the name that `decl` declares. It is written in `scope`, and is a member of `home`.
    fn note_declared(&mut self, decl: &'a Decl<'a>, scope: ScopeId, home: ScopeId) {
        let (name, span) = (decl.name, name_span(decl));
        let is_qualified = decl.path.is_some_and(|path| path.is_qualified());
        let is_addition = is_specialization(decl) || decl.specifiers.contains(Specifiers::INSTANTIATION);
        let owner = match self.scopes[home].kind {
            _ if name == Symbol::EMPTY || (is_qualified && home == scope) => None,
            ScopeKind::Class(_) if decl.specifiers.contains(Specifiers::FRIEND) && !is_qualified => None,
            ScopeKind::Class(record) => Some(Entity::of_type(self.record_type(record))),
            ScopeKind::Namespace => Some(Entity::Namespace(self.scopes[home].namespace)),
            _ => None,
        };
        if let Some(owner) = owner {
            drop(self.lookup_in(&owner, name, Position::END, span));
        }
        let DeclKind::Function(function) = decl.kind else {
            if let ([entry], false) = (&self.recorder().found_at(name, span)[..], matches!(decl.kind, DeclKind::Using))
            {
                self.recorder().attach(*entry, decl);
            }
            return;
        };
        // A constructor's name is that of its class.
        if function.kind != FunctionKind::Ordinary {
            return;
        }
        if !is_qualified && !is_addition {
            self.entity_of(decl, scope);
        }
        if let Some(Entity::Overloads(overloads)) = self.entities.get(&(decl.id, scope))
            && let [overload] = overloads[..]
        {
            self.choose_at(decl.position, name, overload);
        }
        if let ([entry], false) = (&self.recorder().found_at(name, span)[..], is_addition) {
            self.recorder().attach(*entry, decl);
        }
    }

    fn survey_class(
        &mut self,
        decl: &'a Decl<'a>,
        class: &'a ast::Class<'a>,
        outer: ScopeId,
        inner: ScopeId,
    ) -> Vec<Heading> {
        let head = self.tokens_of(decl.tokens).iter().take_while(|token| token.kind != TokenKind::LeftBrace).count();
        let head = TokenRange { end: Position(decl.tokens.start.0 + head as u32), ..decl.tokens };
        self.leniently(inner, Side::Both, decl.span, |this| this.sweep(head));
        let Some(members) = class.members else { return Vec::new() };
        self.recorder().survey.ends.insert(head.end, decl.tokens.end);
        let scope = if class.is_anonymous && matches!(self.scopes[outer].kind, ScopeKind::Class(_)) {
            outer
        } else {
            let is_plain = inner == outer && !is_specialization(decl);
            let ty = match is_plain.then(|| self.entity_of(decl, outer)) {
                Some(Entity::Type(ty, _)) => ty,
                _ => self.declare_class(&[Declared { decl, scope: inner }]),
            };
            let Some(record) = self.types().record(ty) else { return Vec::new() };
            // A failed assertion leaves the members readable.
            if self.open(record, decl.span).is_err() && self.classes[record].definition.is_some() {
                self.classes[record].stage = crate::check::class::Stage::Open;
            }
            if self.classes[record].definition.is_none() {
                return Vec::new();
            }
            if !is_specialization(decl) {
                self.recorder().survey.patterns.insert(decl.name, record);
            }
            self.class_scope(record)
        };
        let members = self.unit.class_members(members).iter();
        members.filter_map(|&decl| self.survey_declaration(Declared { decl, scope })).collect()
    }

    fn survey_function(&mut self, decl: &'a Decl<'a>, function: &'a ast::Function<'a>, outer: ScopeId, inner: ScopeId) {
        let side = self.written_side(decl).unwrap_or(Side::Host);
        if !self.is_indexing() {
            let is_defined = matches!(function.definition, Definition::Body(_));
            if side == Side::Host || !is_defined || self.recorder().survey.checked.contains(&decl.id) {
                return;
            }
            let is_template = self.enclosing(inner).any(|scope| scope.kind == ScopeKind::Template);
            if side == Side::Device && !is_template && self.check_unreached(decl, outer) {
                return;
            }
        }
        let parent = self.parent_of(inner);
        let object = self.object_of(decl, function.ty, parent).map(|object| object.ty);
        let scope = self.new_scope(inner, ScopeKind::Function { function: None, object });
        self.survey_body(decl, function, scope, side);
    }

    /// Checks a function as a compile would if it were called. Says whether it could.
    fn check_unreached(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> bool {
        let Entity::Overloads(overloads) = self.entity_of(decl, scope) else { return false };
        let [Overload::Function(function)] = overloads[..] else { return false };
        self.check_body(function);
        let found = self.functions[function].diagnostics.clone();
        self.recorder().survey.diagnostics.extend(found);
        true
    }

    fn survey_lambda(&mut self, lambda: &'a ast::Lambda<'a>, outer: ScopeId, side: Side) {
        let DeclKind::Function(function) = lambda.call.kind else { return };
        let captures = self.new_scope(outer, ScopeKind::Block);
        for capture in lambda.captures.iter().filter(|capture| capture.init.is_some()) {
            let Some(name) = capture.name else { continue };
            let variable = self.placeholder(name, Ty::OPAQUE);
            self.bind(captures, name, Entity::Local(variable));
            let token = self.tokens_of(lambda.call.tokens).iter().find(|token| token.text == name);
            if let Some(token) = token.filter(|_| self.is_indexing()) {
                self.bind_entry(captures, name, token.span, Some(Kind::Variable));
            }
        }
        let scope = self.unknown_arguments(lambda.call, captures);
        let scope = self.new_scope(scope, ScopeKind::Block);
        self.recorder().survey.ends.remove(&lambda.call.tokens.start);
        self.survey_body(lambda.call, function, scope, self.written_side(lambda.call).unwrap_or(side));
    }

    fn survey_body(&mut self, decl: &'a Decl<'a>, function: &'a ast::Function<'a>, scope: ScopeId, side: Side) {
        let body = if let Definition::Body(body) = function.definition { Some(self.unit.body(body)) } else { None };
        self.leniently(scope, side, decl.span, |this| {
            for &param in function.ty.params {
                let DeclKind::Variable { ty, .. } = param.kind else { continue };
                let ty = this.resolve_type(ty).map_or(Ty::OPAQUE, |ty| this.decayed(ty));
                let ty = if this.is_dependent(ty) { Ty::OPAQUE } else { ty };
                let (variable, _) = this.new_variable_in_frame(param.name, ty, param.span);
                this.bind(scope, param.name, Entity::Local(variable));
                this.note_parameter(param);
            }
            for init in body.map(|body| body.member_inits).unwrap_or_default() {
                // The name is a member's even where a parameter has it too.
                if let Parent::Record(record) = this.parent_of(scope) {
                    drop(this.lookup_member(record, init.name.last().name, init.name.last().span));
                }
                drop(this.initializer(Some(init.init)));
            }
            let stmts = body.map(|body| body.block.stmts).unwrap_or_default();
            this.sweep(TokenRange {
                end: stmts.first().map_or(decl.tokens.end, |first| first.tokens.start),
                ..decl.tokens
            });
            this.statements(stmts, &mut Vec::new());
        });
        let may_inherit =
            |kind| matches!(kind, ScopeKind::Class(record) if self.classes[record].unknown_base.is_some());
        // Code for both sides may name what only host headers declare.
        let knows_all = side != Side::Both && !self.enclosing(scope).any(|scope| may_inherit(scope.kind));
        let survey = &mut self.recorder().survey;
        let (syntax_errors, undeclared) = (mem::take(&mut survey.syntax_errors), mem::take(&mut survey.undeclared));
        match side {
            Side::Host => {}
            _ if syntax_errors.is_empty() && knows_all => survey.diagnostics.extend(undeclared),
            _ => survey.diagnostics.extend(syntax_errors),
        }
    }

    #[inline]
    pub(in crate::check) fn note_lambda(&mut self, lambda: &'a ast::Lambda<'a>) {
        if self.is_surveying() {
            self.postpone(lambda.call, Some(lambda));
        }
    }

    fn postpone(&mut self, decl: &'a Decl<'a>, lambda: Option<&'a ast::Lambda<'a>>) {
        let nested = Nested { declared: Declared { decl, scope: self.frame.scope }, lambda, side: self.frame.side };
        let survey = &mut self.recorder().survey;
        if survey.ends.insert(decl.tokens.start, decl.tokens.end).is_none() {
            survey.nested.push_back(nested);
        }
    }

    /// The statement has been checked, as far as it could be.
    #[inline]
    pub(in crate::check) fn note_statement(&mut self, stmt: &'a ast::Stmt<'a>) {
        if !self.is_surveying() {
            return;
        }
        match stmt.kind {
            StmtKind::Error(error) => self.recorder().survey.syntax_errors.push(Fail::from(error).diagnostic().clone()),
            StmtKind::Decls(decls) => {
                for &decl in decls.iter().filter(|decl| matches!(decl.kind, DeclKind::Class(_))) {
                    self.postpone(decl, None);
                }
            }
            StmtKind::Expr(_) | StmtKind::Return(_) => {}
            _ => return,
        }
        self.sweep(stmt.tokens);
    }

    /// A name that is not called and has no qualifier must be declared before a template, whatever its arguments.
    pub(in crate::check) fn note_undeclared(&mut self, segment: &Segment, fail: &Fail) {
        let text = self.text(segment.name);
        if self.is_surveying() && !text.starts_with("__") && !self.sources.is_built_in(segment.span) {
            let next = self.unit.tokens().get(segment.position.0 as usize + 1).map(|token| token.kind);
            if !matches!(next, Some(TokenKind::ColonColon | TokenKind::Less | TokenKind::LeftParen)) {
                self.recorder().survey.undeclared.push(fail.diagnostic().clone());
            }
        }
    }

    /// Looks up the names among `range` that nothing has resolved. The members of objects stay unknown.
    fn sweep(&mut self, range: TokenRange) {
        let (tokens, mut next) = (self.unit.tokens(), range.start);
        let mut qualifier = None;
        while self.is_indexing() && next < range.end {
            let (position, index) = (next, next.0 as usize);
            if let Some(&end) = self.recorder().survey.ends.get(&position).filter(|&&end| end > position) {
                next = end;
                continue;
            }
            next = Position(position.0 + 1);
            let token = tokens[index];
            if token.kind != TokenKind::Identifier || !self.is_spelled_by_user(token.span) {
                qualifier = qualifier.filter(|_| token.kind == TokenKind::ColonColon);
                continue;
            }
            let qualifies = tokens.get(index + 1).is_some_and(|after| after.kind == TokenKind::ColonColon);
            let is_known = self.recorder().found.contains_key(&site(token.text, token.span));
            let wanted = if qualifies { Wanted::Type } else { Wanted::Any };
            let found = match (index.checked_sub(1).map(|before| tokens[before].kind), qualifier.take()) {
                _ if is_known && !qualifies => continue,
                (Some(TokenKind::ColonColon), Some(scope)) => self.lookup_in(&scope, token.text, position, token.span),
                (Some(TokenKind::Dot | TokenKind::Arrow | TokenKind::ColonColon), _) => continue,
                _ => self.lookup(token.text, position, wanted, token.span),
            };
            qualifier = found.ok().flatten().filter(|_| qualifies);
        }
    }
}
