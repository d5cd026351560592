//! Name lookup, C++17 [basic.lookup].

use std::rc::Rc;

use base::{Diagnostic, Span, Symbol};
use frontend::ast::{Path, Position, Segment};
use frontend::{Member, NamespaceId};
use hir::{RecordId, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::scope::{Entity, Overloads, ScopeKind};
use super::suggest::{Miss, UNDECLARED};
use crate::model::{Arg, Dependent, Name, Parent, Term};

/// What the last name of a path is expected to be, which settles a dependent name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Type,
    Any,
}

/// The inline namespace of libcu++'s own declarations.
const LIBCUDACXX: &str = "__4";

impl<'a> Checker<'a> {
    /// Applies template arguments, except those of functions.
    pub(super) fn resolve_path(&mut self, path: &'a Path<'a>, wanted: Wanted) -> Checked<Entity> {
        let qualifier = self.resolve_qualifier(path)?;
        self.resolve_segment(qualifier.as_ref(), path.last(), wanted)
    }

    pub(super) fn resolve_qualifier(&mut self, path: &'a Path<'a>) -> Checked<Option<Entity>> {
        let mut scope = path.global.then_some(Entity::Namespace(NamespaceId::GLOBAL));
        for segment in path.qualifier() {
            scope = Some(self.resolve_segment(scope.as_ref(), segment, Wanted::Type)?);
        }
        Ok(scope)
    }

    pub(super) fn resolve_segment(
        &mut self,
        qualifier: Option<&Entity>,
        segment: &'a Segment<'a>,
        wanted: Wanted,
    ) -> Checked<Entity> {
        let Segment { name, position, span, .. } = *segment;
        let found = match (qualifier, segment.ty) {
            (None, Some(ty)) if self.text(name) == "decltype" => return self.resolve_type(ty).map(Entity::of_type),
            (None, _) => self.lookup(name, position, wanted, span)?,
            (Some(&Entity::Type(base, _)), _) if self.is_dependent(base) => {
                return self.dependent_member(base.bare(), segment, wanted);
            }
            (Some(scope), _) => self.lookup_in(scope, name, position, span)?,
        };
        match found {
            Some(entity) => self.finish_segment(entity, segment),
            None => {
                let fail = self.undeclared(qualifier, segment);
                if qualifier.is_none() && wanted == Wanted::Any {
                    self.note_undeclared(segment, &fail);
                }
                Err(fail)
            }
        }
    }

    pub(super) fn finish_segment(&mut self, entity: Entity, segment: &'a Segment<'a>) -> Checked<Entity> {
        let entity = match (entity, segment.args) {
            (Entity::Failed(fail), _) => return Err(fail),
            (Entity::Type(Ty::OPAQUE, _), _) => {
                bail!(segment.span, "`{}` is a host type that is not known", self.text(segment.name))
            }
            (Entity::Pack(_), _) => bail!(segment.span, "the pack `{}` is not expanded", self.text(segment.name)),
            // A function's name is settled once one of its overloads is chosen.
            (overloads @ Entity::Overloads(_), _) => return Ok(overloads),
            (entity, Some(args)) => self.apply_template(entity, args, segment)?,
            (entity, None) => entity,
        };
        self.host.settle(segment.name, segment.position);
        Ok(entity)
    }

    fn dependent_member(&mut self, base: Ty, segment: &'a Segment<'a>, wanted: Wanted) -> Checked<Entity> {
        let name = segment.name;
        let args = segment.args.map(|args| self.written_args(args)).transpose()?.map(Rc::from);
        Ok(match (wanted, args) {
            (Wanted::Type, args) => Entity::of_type(self.model.dependent_type(Dependent::Member { base, name, args })),
            (Wanted::Any, None) => Entity::Term(Rc::new(Term::Member { base, name, spelling: None })),
            (Wanted::Any, Some(_)) => Entity::Term(Rc::new(Term::Other(std::ptr::from_ref(segment).addr()))),
        })
    }

    pub(super) fn undeclared(&mut self, qualifier: Option<&Entity>, segment: &'a Segment<'a>) -> Fail {
        self.misses.push(Miss { segment, qualifier: qualifier.cloned(), scope: self.frame.scope });
        let name = self.text(segment.name);
        let message = match qualifier {
            Some(&Entity::Type(ty, _)) => format!("no member named `{name}` in `{}`", self.show(ty)),
            Some(&Entity::Namespace(namespace)) => match self.unit.namespace(namespace) {
                Some((_, namespace, _)) if namespace == self.words.std => {
                    let help =
                        "include its header; only the parts of the standard library that a GPU can run are built in";
                    let message = format!("no member named `{name}` in namespace `std`");
                    return Diagnostic::error(segment.span, message).named(UNDECLARED).help(help).into();
                }
                Some((_, namespace, _)) => format!("no member named `{name}` in namespace `{}`", self.text(namespace)),
                None => format!("no member named `{name}` in the global namespace"),
            },
            _ => format!("use of undeclared identifier `{name}`"),
        };
        Fail::new(segment.span, message).named(UNDECLARED)
    }

    pub(super) fn lookup(&mut self, name: Symbol, at: Position, wanted: Wanted, span: Span) -> Checked<Option<Entity>> {
        self.lookup_outwards(name, at, wanted, true, span)
    }

    pub(super) fn lookup_outwards(
        &mut self,
        name: Symbol,
        at: Position,
        wanted: Wanted,
        in_classes: bool,
        span: Span,
    ) -> Checked<Option<Entity>> {
        let suits = |entity: &Entity| wanted == Wanted::Any || entity.is_scope();
        self.note_lookup(None, name, at, span);
        let mut directives = Vec::new();
        let mut current = self.frame.scope;
        while let Some(parent) = self.scopes[current].parent {
            let scope = &self.scopes[current];
            directives.extend_from_slice(&scope.directives);
            let found = match scope.kind {
                ScopeKind::Class(record) if in_classes => self.find_member(record, name, false, span)?,
                ScopeKind::Class(_) => None,
                _ => scope.names.get(&name).filter(|(from, _)| *from <= at).map(|(_, entity)| entity.clone()),
            };
            if found.as_ref().is_some_and(suits) {
                self.note_bound(current, name, span);
                return Ok(found);
            }
            current = parent;
        }
        let namespace = self.scopes[current].namespace;
        let mut members = self.unit.lookup_unqualified(namespace, &directives, name, at, wanted == Wanted::Type);
        // The built-in `cuda::std` borrows all of `std`, which must not make its own names ambiguous.
        if members.len() > 1 && members.iter().any(|member| self.is_declared_in(member, LIBCUDACXX)) {
            members.retain(|member| !self.is_declared_in(member, "std"));
        }
        self.namespace_entity(&members, name, span)
    }

    fn is_declared_in(&self, member: &Member<'a>, namespace: &str) -> bool {
        let (Member::Decl(decl) | Member::Enumerator(decl, _)) = member else { return false };
        self.unit.namespace(decl.namespace).is_some_and(|(_, name, _)| self.text(name) == namespace)
    }

    pub(super) fn lookup_in(
        &mut self,
        scope: &Entity,
        name: Symbol,
        at: Position,
        span: Span,
    ) -> Checked<Option<Entity>> {
        self.note_lookup(Some(scope), name, at, span);
        match *scope {
            Entity::Namespace(namespace) => {
                let members = self.unit.lookup_qualified(namespace, name, at);
                self.namespace_entity(&members, name, span)
            }
            Entity::Type(ty, _) => match self.kind(ty) {
                TypeKind::Record(record) => self.lookup_member(record, name, span),
                TypeKind::Enum(id) => {
                    self.note_bound(self.enums[id].scope, name, span);
                    Ok(self.scopes[self.enums[id].scope].names.get(&name).map(|found| found.1.clone()))
                }
                _ => bail!(span, "`{}` has no members", self.show(ty)),
            },
            _ => bail!(span, "`{}` is not preceded by a class, enum or namespace", self.text(name)),
        }
    }

    /// A member of `std`, for the parts of the language that the library serves.
    pub(super) fn lookup_std(&mut self, name: &str, span: Span) -> Checked<Option<Entity>> {
        let global = Entity::Namespace(NamespaceId::GLOBAL);
        match self.lookup_in(&global, self.words.std, Position::END, span)? {
            Some(std) => self.lookup_in(&std, self.names.intern(name), Position::END, span),
            None => Ok(None),
        }
    }

    pub(super) fn lookup_member(&mut self, record: RecordId, name: Symbol, span: Span) -> Checked<Option<Entity>> {
        self.open(record, span)?;
        match (self.find_member(record, name, true, span)?, &self.classes[record].unknown_base) {
            (None, Some(fail)) => Err(fail.clone()),
            (found, _) => Ok(found),
        }
    }

    /// A name written without a class does not see into bases that depend on template parameters.
    fn find_member(&mut self, record: RecordId, name: Symbol, qualified: bool, span: Span) -> Checked<Option<Entity>> {
        if let Some(own) = self.own_member(record, name, span)? {
            self.note_class_member(record, &own, name, span);
            return Ok(Some(own));
        }
        let mut found = Vec::new();
        for index in 0..self.classes[record].bases.len() {
            let base = self.classes[record].bases[index];
            if qualified || !base.is_dependent {
                found.extend(self.find_member(base.record, name, true, span)?);
            }
        }
        self.merge(found, name, span)
    }

    fn namespace_entity(&mut self, members: &[Member<'a>], name: Symbol, span: Span) -> Checked<Option<Entity>> {
        let mut found = Vec::with_capacity(members.len());
        for member in members {
            match *member {
                Member::Namespace(namespace) => found.push(Entity::Namespace(namespace)),
                Member::Enumerator(decl, _) => {
                    let scope = self.namespace_scope(decl.namespace);
                    found.push(self.enumerator(decl, scope, name, span));
                }
                Member::Decl(decl) if members.len() > 1 && self.is_broken_host_decl(decl) => {}
                Member::Decl(decl) => {
                    let scope = self.namespace_scope(decl.namespace);
                    found.push(self.entity_of(decl, scope));
                }
            }
        }
        self.note_namespace_members(members, &found, name, span);
        self.merge(found, name, span)
    }

    /// Joins what several declarations of one name stand for.
    pub(super) fn merge(&self, found: Vec<Entity>, name: Symbol, span: Span) -> Checked<Option<Entity>> {
        let mut merged = None;
        for entity in found {
            merged = Some(match (merged, entity) {
                (None, entity) => entity,
                (Some(Entity::Overloads(mut all)), Entity::Overloads(more)) => {
                    add_overloads(&mut all, &more);
                    Entity::Overloads(all)
                }
                (Some(failed @ Entity::Failed(_)), _) | (_, failed @ Entity::Failed(_)) => failed,
                (Some(first), second) if is_same(&first, &second) => first,
                // A variable or function hides a class of the same name.
                (Some(Entity::Type(..)), value) | (Some(value), Entity::Type(..)) if !value.is_scope() => value,
                _ => bail!(span, "the name `{}` is ambiguous", self.text(name)),
            });
        }
        Ok(merged)
    }

    /// Argument-dependent lookup, C++17 [basic.lookup.argdep].
    pub(super) fn associated_functions(&mut self, name: Symbol, types: &[Ty], at: Position, span: Span) -> Overloads {
        let mut associated = Associated::default();
        for &ty in types {
            self.associate(ty, &mut associated, span);
        }
        // A template sees what is declared up to its instantiation, which may be the end of the file.
        let in_template = self.enclosing(self.frame.scope).any(|scope| scope.kind == ScopeKind::Template);
        let at = if in_template { Position::END } else { at };
        let mut overloads = Overloads::new();
        for namespace in associated.namespaces {
            if let Ok(Some(Entity::Overloads(found))) = self.lookup_in(&Entity::Namespace(namespace), name, at, span) {
                add_overloads(&mut overloads, &found);
            }
        }
        for record in associated.records {
            add_overloads(&mut overloads, &self.friends(record, name));
        }
        overloads
    }

    fn associate(&mut self, ty: Ty, associated: &mut Associated, span: Span) {
        let identity = match self.kind(ty) {
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => {
                return self.associate(inner, associated, span);
            }
            TypeKind::Enum(id) => self.model.enums[id].clone(),
            TypeKind::Record(record) if !associated.records.contains(&record) => {
                associated.records.push(record);
                if self.open(record, span).is_ok() {
                    for base in self.classes[record].bases.clone() {
                        let base = self.record_type(base.record);
                        self.associate(base, associated, span);
                    }
                }
                self.model.records[record].clone()
            }
            _ => return,
        };
        let mut namespace = self.namespace_of(&identity);
        while let Some((parent, _, true)) = self.unit.namespace(namespace) {
            namespace = parent;
        }
        if !associated.namespaces.contains(&namespace) {
            associated.namespaces.push(namespace);
        }
        if let (Parent::Record(outer), Name::Plain(_)) = (identity.parent, &identity.name) {
            let outer = self.record_type(outer);
            self.associate(outer, associated, span);
        }
        for arg in identity.instance.iter().flat_map(|(_, args)| super::packs::flatten(args)) {
            if let Arg::Type(ty) = *arg {
                self.associate(ty, associated, span);
            }
        }
    }
}

#[derive(Default)]
struct Associated {
    namespaces: Vec<NamespaceId>,
    records: Vec<RecordId>,
}

pub fn add_overloads(all: &mut Overloads, more: &Overloads) {
    for overload in more {
        if !all.contains(overload) {
            all.push(*overload);
        }
    }
}

fn is_same(first: &Entity, second: &Entity) -> bool {
    match (first, second) {
        (Entity::Namespace(a), Entity::Namespace(b)) => a == b,
        (Entity::Type(a, _), Entity::Type(b, _)) => a == b,
        (Entity::Template(a), Entity::Template(b)) => a == b,
        (Entity::Global(a), Entity::Global(b)) => a == b,
        (Entity::Constant(a, x), Entity::Constant(b, y)) => a == b && x == y,
        (Entity::Field(a, _), Entity::Field(b, _)) => a == b,
        _ => false,
    }
}
