//! From a declaration to the entity that it declares.

use base::Symbol;
use frontend::Member;
use frontend::ast::{Decl, DeclKind, Position, Specifiers};

use super::Checker;
use super::class::ClassMember;
use super::fail::{Checked, Fail, bail};
use super::lookup::Wanted;
use super::scope::{Declared, Entity, Overloads, ScopeId, ScopeKind};
use crate::model::TemplateKind;

impl<'a> Checker<'a> {
    pub(super) fn entity_of(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> Entity {
        let key = (decl.id, scope);
        if let Some(entity) = self.entities.get(&key) {
            return entity.clone();
        }
        if let DeclKind::Function(_) = decl.kind {
            let siblings = self.siblings(decl, scope);
            self.declare_functions(&siblings, scope);
            return self.entities.get(&key).cloned().unwrap_or(Entity::Overloads(Overloads::new()));
        }
        if !matches!(decl.kind, DeclKind::Class(_)) {
            let cycle = Fail::new(decl.span, "this declaration depends on itself");
            self.entities.insert(key, Entity::Failed(cycle));
        }
        let entity = self.detached(scope, decl.span, |this| this.declare(decl, scope)).unwrap_or_else(Entity::Failed);
        self.entities.insert(key, entity.clone());
        entity
    }

    fn declare(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> Checked<Entity> {
        let declared = Declared { decl, scope };
        let is_template = !decl.templates.is_empty();
        let template_kind = match (decl.kind, decl.path) {
            (DeclKind::Error(error), _) => return Err(error.into()),
            (DeclKind::Using, Some(path)) => return self.resolve_path(path, Wanted::Any),
            (DeclKind::NamespaceAlias(path), _) => return self.resolve_path(path, Wanted::Type),
            (DeclKind::Alias(_), _) if is_template => {
                let spelling =
                    |decl: &Decl| self.tokens_of(decl.tokens).iter().map(|token| token.text).collect::<Vec<_>>();
                let mut earlier =
                    self.declarations_in(scope, decl.name).into_iter().take_while(|other| other.id != decl.id);
                let repeated =
                    earlier.find(|other| other.position != Position::BUILT_IN && spelling(other) == spelling(decl));
                return Ok(match repeated {
                    Some(first) => self.entity_of(first, scope),
                    None => self.declare_template(TemplateKind::Alias, &[declared]),
                });
            }
            (DeclKind::Alias(_), _) => return self.resolve_alias(decl),
            (DeclKind::Variable { .. }, _) => TemplateKind::Variable,
            (DeclKind::Class(_) | DeclKind::Enum(_), _) => TemplateKind::Class,
            _ => bail!(decl.span, "this declares no name"),
        };
        if let (ScopeKind::Class(record), TemplateKind::Variable) = (self.scopes[scope].kind, template_kind)
            && !decl.specifiers.contains(Specifiers::STATIC)
        {
            return Ok(Entity::Field(record, decl.name));
        }
        let siblings = self.siblings(decl, scope);
        if siblings[0].id != decl.id {
            return Ok(self.entity_of(siblings[0], scope));
        }
        let decls: Vec<_> = siblings.iter().map(|&decl| Declared { decl, scope }).collect();
        match decl.kind {
            _ if is_template => Ok(self.declare_template(template_kind, &decls)),
            DeclKind::Class(_) => Ok(Entity::of_type(self.declare_class(&decls))),
            DeclKind::Enum(_) => self.declare_enum(&decls).map(Entity::of_type),
            _ => self.declare_variable(decls).map(Entity::Global),
        }
    }

    /// The type that a typedef names, in the current scope.
    pub(super) fn resolve_alias(&mut self, decl: &'a Decl<'a>) -> Checked<Entity> {
        let DeclKind::Alias(written) = decl.kind else { bail!(decl.span, "this is not a type alias") };
        self.check_attributes(decl.attributes)?;
        let ty = self.resolve_type(written)?;
        let align = match self.is_dependent(ty) {
            true => None,
            false => self.alignment(decl.attributes)?.or(self.alias_alignment(written)),
        };
        if let (Some(align), Some(natural)) = (align, self.program().layout(ty))
            && align < natural.align
        {
            bail!(decl.span, "a typedef that lowers its type's alignment is not supported; use a packed struct");
        }
        self.model.program.aliases_freely |= self.attribute(decl.attributes, "may_alias").is_some();
        Ok(Entity::Type(ty, align))
    }

    /// The declarations of the same kind and name in `scope`, in order, `decl` among them.
    fn siblings(&mut self, decl: &'a Decl<'a>, scope: ScopeId) -> Vec<&'a Decl<'a>> {
        let mut all = self.declarations_in(scope, self.member_key(decl));
        all.retain(|other| {
            std::mem::discriminant(&other.kind) == std::mem::discriminant(&decl.kind) && !is_specialization(other)
        });
        if let ScopeKind::Namespace = self.scopes[scope].kind {
            all.retain(|other| self.unit.may_redeclare(self.scopes[scope].namespace, decl, other));
        }
        if all.iter().any(|other| other.id == decl.id) { all } else { vec![decl] }
    }

    pub(super) fn declarations_in(&self, scope: ScopeId, name: Symbol) -> Vec<&'a Decl<'a>> {
        match self.scopes[scope].kind {
            _ if name == Symbol::EMPTY => Vec::new(),
            ScopeKind::Namespace => {
                let members = self.unit.members(self.scopes[scope].namespace, name).into_iter();
                members.filter_map(|member| if let Member::Decl(decl) = member { Some(decl) } else { None }).collect()
            }
            ScopeKind::Class(record) => {
                let members = self.classes[record].members.get(&name).into_iter().flatten();
                members
                    .filter_map(|member| if let ClassMember::Decl(decl) = *member { Some(decl) } else { None })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A host declaration that did not parse cannot be what device code means, if there is another of its name.
    pub(super) fn is_broken_host_decl(&self, decl: &Decl) -> bool {
        matches!(decl.kind, DeclKind::Error(_)) && !self.frame.lenient && !self.placement(decl).on_device()
    }
}

/// An explicit or partial specialisation.
pub fn is_specialization(decl: &Decl) -> bool {
    let has_args = decl.path.is_some_and(|path| path.last().args.is_some());
    decl.templates
        .last()
        .is_some_and(|head| head.is_empty() || (has_args && !matches!(decl.kind, DeclKind::Function(_))))
}
