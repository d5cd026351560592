//! Enumerations.

use base::{Span, Symbol};
use frontend::ast::{self, Decl, DeclKind};
use hir::{Constant, EnumId, IntKind, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::scope::{Declared, Entity, ScopeId, ScopeKind};
use crate::model::Name;
use crate::rules::arithmetic;

pub struct Enumeration {
    /// Holds the enumerators.
    pub scope: ScopeId,
    pub scoped: bool,
    pub fixed: bool,
    pub promoted: Ty,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_enum(&mut self, decls: &[Declared<'a>]) -> Checked<Ty> {
        let written = decls.iter().filter_map(|declared| match declared.decl.kind {
            DeclKind::Enum(written) => Some((*declared, written)),
            _ => None,
        });
        let Some((Declared { decl, scope }, written)) =
            written.max_by_key(|(_, written)| written.enumerators.is_some())
        else {
            bail!(decls[0].decl.span, "this is not an enum")
        };
        let fixed = match written.underlying {
            Some(underlying) => Some(self.resolve_type(underlying)?.bare()),
            None => written.scoped.then_some(Ty::INT),
        };
        let underlying = fixed.unwrap_or(Ty::INT);
        if !matches!(self.kind(underlying), TypeKind::Int(_) | TypeKind::Bool) {
            bail!(decl.span, "an enum cannot be based on `{}`", self.show(underlying));
        }
        let name = type_name(decl.name, written.typedef_name);
        let identity = self.new_identity(self.parent_of(scope), name);
        let id = self.model.program.enums.alloc(hir::Enum { name: String::new(), mangled: String::new(), underlying });
        self.model.enums.insert(id, identity);
        let members = self.new_scope(scope, ScopeKind::Block);
        self.note_enumerators(members, written);
        let promoted = arithmetic::promote(self.types(), underlying);
        self.enums.insert(id, Enumeration { scope: members, scoped: written.scoped, fixed: fixed.is_some(), promoted });
        let ty = self.types_mut().intern(TypeKind::Enum(id));
        // An initialiser may come back here for an earlier enumerator.
        for declared in decls {
            self.entities.insert((declared.decl.id, scope), Entity::of_type(ty));
        }
        let values = self.in_scope(members, |this| this.enumerator_values(written, fixed))?;
        if fixed.is_none() {
            self.fit_enum(id, &values, self.attribute(decl.attributes, "packed").is_some());
        }
        for (enumerator, value) in written.enumerators.unwrap_or_default().iter().zip(values) {
            self.bind(members, enumerator.name, Entity::Constant(ty, Constant::Int(value)));
        }
        Ok(ty)
    }

    /// Inside the braces an enumerator has the type of its initialiser, C++17 [dcl.enum]/5.
    fn enumerator_values(&mut self, written: &'a ast::Enum<'a>, fixed: Option<Ty>) -> Checked<Vec<i128>> {
        let mut values = Vec::new();
        let (mut ty, mut next) = (fixed.unwrap_or(Ty::INT), 0);
        for enumerator in written.enumerators.unwrap_or_default() {
            if let Some(value) = enumerator.value {
                (ty, next) = self.constant_integer(value)?;
            }
            let fits = |this: &Self, ty| this.program().int_kind(ty).is_some_and(|kind| kind.wrap(next) == next);
            ty = match fixed {
                Some(fixed) if fits(self, fixed) => fixed,
                Some(fixed) => bail!(enumerator.span, "{next} does not fit in `{}`", self.show(fixed)),
                None if fits(self, ty) => self.promoted(ty),
                None => Ty::LONG,
            };
            self.bind(self.frame.scope, enumerator.name, Entity::Constant(ty, Constant::Int(next)));
            values.push(next);
            next = next.wrapping_add(1);
        }
        Ok(values)
    }

    fn fit_enum(&mut self, id: EnumId, values: &[i128], packed: bool) {
        use IntKind::*;
        let first_fit = |kinds: &[IntKind]| {
            let fit = kinds.iter().find(|kind| values.iter().all(|&value| kind.wrap(value) == value));
            Ty::int(fit.copied().unwrap_or(Long))
        };
        let kinds = [UnsignedChar, SignedChar, UnsignedShort, Short, UnsignedInt, Int, UnsignedLong, Long];
        self.model.program.enums[id].underlying = first_fit(&kinds[if packed { 0 } else { 4 }..]);
        self.enums[id].promoted = first_fit(&[Int, UnsignedInt, Long, UnsignedLong]);
    }

    pub(super) fn enumerator(&mut self, decl: &'a Decl<'a>, scope: ScopeId, name: Symbol, span: Span) -> Entity {
        let found = match self.entity_of(decl, scope) {
            Entity::Failed(fail) => Err(fail),
            owner => self.lookup_in(&owner, name, ast::Position::END, span),
        };
        let early = || Entity::Failed(Fail::new(span, "this enumerator is used before it has a value"));
        found.map_or_else(Entity::Failed, |entity| entity.unwrap_or_else(early))
    }

    pub(super) fn is_scoped_enum(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Enum(id) if self.enums[id].scoped)
    }
}

/// The name that a class or enum links under.
pub fn type_name(own: Symbol, typedef: Option<Symbol>) -> Name {
    if own == Symbol::EMPTY { typedef.map_or(Name::Unnamed, Name::Plain) } else { Name::Plain(own) }
}
