//! The parameter and result types of functions.

use std::rc::Rc;

use frontend::ast::{self, Decl, DeclKind, Specifiers};
use hir::{Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::scope::{Entity, ScopeKind};
use crate::model::{Dependent, Object, Parent, Prototype};

/// What a function's body needs of its declaration, beyond the prototype.
#[derive(Default)]
pub struct Parameters {
    /// With their qualifiers.
    pub types: Vec<Ty>,
    /// For each type, the written parameter that it comes from. A pack gives any number.
    pub written: Vec<usize>,
    /// Why some type is opaque.
    pub unknown: Option<Fail>,
}

pub fn function_syntax<'a>(decl: &'a Decl<'a>) -> Option<&'a ast::Function<'a>> {
    if let DeclKind::Function(function) = decl.kind { Some(function) } else { None }
}

pub fn is_pack(param: &Decl) -> bool {
    matches!(param.kind, DeclKind::Variable { ty, .. } if matches!(ty.kind, ast::TypeKind::Expansion(_)))
}

impl<'a> Checker<'a> {
    /// The type of `*this`, unless the function is free or static.
    pub(super) fn object_of(&mut self, decl: &Decl, function: &ast::FunctionType, parent: Parent) -> Option<Object> {
        let Parent::Record(record) = parent else { return None };
        let name = self.text(decl.name);
        if decl.specifiers.contains(Specifiers::STATIC)
            || name.starts_with("operator new")
            || name.starts_with("operator delete")
        {
            return None;
        }
        let class = self.record_type(record);
        let ty = self.types_mut().qualified(class, super::types::quals(function.quals) - hir::Quals::RESTRICT);
        Some(Object { ty, ref_qualifier: function.ref_qualifier })
    }

    /// A type that fails is opaque if `tolerates` its written parameter's index (`None` for the result).
    pub(super) fn resolve_prototype(
        &mut self,
        function: &'a ast::FunctionType<'a>,
        object: Option<Object>,
        tolerates: impl Fn(Option<usize>) -> bool,
    ) -> Checked<(Prototype, Parameters)> {
        let kind = ScopeKind::Function { function: None, object: object.map(|object| object.ty) };
        let (outer, scope) = (self.frame.scope, self.new_scope(self.frame.scope, kind));
        self.in_scope(scope, |this| {
            let mut parameters = Parameters::default();
            let mut tolerate = |index, fail| {
                if !tolerates(index) {
                    return Err(fail);
                }
                parameters.unknown.get_or_insert(fail);
                Ok(Ty::OPAQUE)
            };
            let (mut types, mut written) =
                (Vec::with_capacity(function.params.len()), Vec::with_capacity(function.params.len()));
            for (index, param) in function.params.iter().enumerate() {
                let first = types.len();
                if let Err(fail) = this.parameter_types(param, &mut types) {
                    types.push(tolerate(Some(index), fail)?);
                }
                written.resize(types.len(), index);
                if param.name != base::Symbol::EMPTY && (function.trailing || index + 1 < function.params.len()) {
                    this.bind_unevaluated(param, &types[first..]);
                }
            }
            this.frame.scope = if function.trailing { scope } else { outer };
            let result = this.result_type(function.result).or_else(|fail| tolerate(None, fail))?;
            let params = types.iter().map(|&ty| this.unqualified_parameter(ty)).collect();
            (parameters.types, parameters.written) = (types, written);
            Ok((Prototype { result, params, variadic: function.variadic, object }, parameters))
        })
    }

    fn parameter_types(&mut self, param: &'a Decl<'a>, types: &mut Vec<Ty>) -> Checked<()> {
        let written = match param.kind {
            DeclKind::Variable { ty, .. } => ty,
            DeclKind::Error(error) => return Err(error.into()),
            _ => bail!(param.span, "this is not a parameter"),
        };
        for ty in self.expand_type(written)? {
            if ty.bare() == Ty::VOID {
                bail!(param.span, "a parameter cannot be `void`");
            }
            types.push(self.decayed(ty));
        }
        Ok(())
    }

    fn unqualified_parameter(&mut self, ty: Ty) -> Ty {
        match self.model.dependent(ty) {
            Some(&Dependent::Expansion(pattern)) => self.model.dependent_type(Dependent::Expansion(pattern.bare())),
            _ => ty.bare(),
        }
    }

    fn result_type(&mut self, written: &'a ast::Type<'a>) -> Checked<Ty> {
        let result = self.resolve_type(written)?;
        if let TypeKind::Array { .. } | TypeKind::Function(_) = self.kind(result) {
            bail!(written.span, "a function cannot return `{}`", self.show(result));
        }
        Ok(result)
    }

    /// Lets later parameters and a trailing return type name a parameter.
    fn bind_unevaluated(&mut self, param: &'a Decl<'a>, types: &[Ty]) {
        let mut entities = Vec::new();
        for &ty in types {
            entities.push(match self.model.dependent(ty) {
                Some(&Dependent::Expansion(ty)) => {
                    Entity::Expansion(Rc::new(Entity::Local(self.placeholder(param.name, ty))))
                }
                _ => Entity::Local(self.placeholder(param.name, ty)),
            });
        }
        self.bind_parameter(param, entities);
    }

    pub(super) fn bind_parameter(&mut self, param: &'a Decl<'a>, mut entities: Vec<Entity>) {
        let entity = if is_pack(param) { Some(Entity::Pack(entities.into())) } else { entities.pop() };
        if let Some(entity) = entity {
            self.bind(self.frame.scope, param.name, entity);
            self.note_parameter(param);
        }
    }
}
