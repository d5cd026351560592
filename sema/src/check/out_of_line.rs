//! Declarations written away from their scope: members defined outside their class, and specialisations.

use base::Symbol;
use frontend::ast::{Decl, TemplateParam};
use hir::RecordId;

use super::Checker;
use super::declare::is_specialization;
use super::scope::{Declared, Entity, ScopeId, ScopeKind};
use crate::model::{Name, Parent};

pub struct Addition<'a> {
    /// In a scope that binds the parameters of the enclosing class templates.
    pub declared: Declared<'a>,
    /// The template head that is the declaration's own.
    pub head: Option<&'a [TemplateParam<'a>]>,
}

impl<'a> Checker<'a> {
    /// What adds to `first`, a member of `parent`, or to its overloads.
    pub(super) fn additions(&mut self, parent: Parent, first: &Decl) -> Vec<Addition<'a>> {
        let (name, mut additions) = (first.name, Vec::new());
        if let Parent::Record(record) = parent {
            let scope = self.class_scope(record);
            let inside = self.declarations_in(scope, name).into_iter().filter(|decl| is_specialization(decl));
            additions.extend(
                inside
                    .map(|decl| Addition { declared: Declared { decl, scope }, head: decl.templates.last().copied() }),
            );
        }
        for decl in self.unit.additions(name) {
            additions.extend(match parent {
                Parent::Namespace(namespace) if !self.unit.may_redeclare(namespace, first, decl) => None,
                Parent::Namespace(namespace) => self.namespace_addition(decl, namespace),
                Parent::Record(record) => self.class_addition(decl, record),
                Parent::Function(_) => None,
            });
        }
        additions
    }

    /// What the qualifier of a declared name stands for.
    fn declared_in(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> Option<Entity> {
        let path = decl.path?;
        let qualifier = self.detached(scope, decl.span, |this| this.resolve_qualifier(path)).ok()?;
        Some(qualifier.unwrap_or(Entity::Namespace(decl.namespace)))
    }

    fn namespace_addition(&mut self, decl: &'a Decl<'a>, namespace: frontend::NamespaceId) -> Option<Addition<'a>> {
        if decl.path?.qualifier().iter().any(|segment| segment.args.is_some()) {
            return None;
        }
        let written_in = self.namespace_scope(decl.namespace);
        let Entity::Namespace(named) = self.declared_in(decl, written_in)? else { return None };
        let mut visible = std::iter::successors(Some(namespace), |&inner| match self.unit.namespace(inner) {
            Some((outer, name, inline)) if inline || name == Symbol::EMPTY => Some(outer),
            _ => None,
        });
        visible.any(|outer| outer == named).then(|| Addition {
            declared: Declared { decl, scope: self.namespace_scope(namespace) },
            head: decl.templates.last().copied(),
        })
    }

    /// Binds the heads to the arguments that the class was made from, then sees whether the qualifier names it.
    fn class_addition(&mut self, decl: &'a Decl<'a>, record: RecordId) -> Option<Addition<'a>> {
        let qualifier = decl.path?.qualifier();
        let last = qualifier.last()?;
        if last.args.is_some() && self.model.records[record].name != Name::Plain(last.name) {
            return None;
        }
        let classes = std::iter::successors(Some(record), |&inner| match self.model.records[inner].parent {
            Parent::Record(outer) => Some(outer),
            _ => None,
        });
        let mut bound: Vec<_> = classes.filter_map(|class| self.classes[class].bound.clone()).collect();
        bound.retain(|args| !args.is_empty());
        let written_in = self.namespace_scope(decl.namespace);
        let outside = self.new_scope(written_in, ScopeKind::Template);
        let mut heads = decl.templates.iter().copied();
        for args in bound.iter().rev() {
            match heads.next()? {
                [] => {}
                head if head.len() == args.len() => self.bind_params(outside, head, args),
                _ => return None,
            }
        }
        let Entity::Type(named, _) = self.declared_in(decl, outside)? else { return None };
        if self.types().record(named) != Some(record) {
            return None;
        }
        let mut scope = self.class_scope(record);
        if !self.scopes[outside].names.is_empty() {
            scope = self.new_scope(scope, ScopeKind::Template);
            self.scopes[scope].names = std::mem::take(&mut self.scopes[outside].names);
        }
        Some(Addition { declared: Declared { decl, scope }, head: heads.next_back() })
    }
}
