//! The declarations that checking starts from.

use base::Diagnostic;
use frontend::ast::{Decl, DeclKind, Specifiers};
use hir::{Address, Constant, FunctionId, Linkage};

use super::Checker;
use super::declare::is_specialization;
use super::emit::{Emission, Item};
use super::fail::{Checked, Fail, bail};
use super::function::has_body;
use super::lookup::Wanted;
use super::scope::{Declared, Entity, Overload};
use crate::model::Side;
use crate::{INSTANTIATION, NAME_EXPRESSION};

impl<'a> Checker<'a> {
    pub(super) fn add_root(&mut self, decl: &'a Decl<'a>, emission: &mut Emission) {
        let (placement, scope) = (self.placement(decl), self.namespace_scope(decl.namespace));
        let is_template = decl.templates.iter().any(|head| !head.is_empty());
        let outcome = self.detached(scope, decl.span, |this| match decl.kind {
            DeclKind::Error(error) if placement.on_device() || this.is_essential(decl) => Err(error.into()),
            DeclKind::StaticAssert { condition, message } => match this.constant_condition(condition) {
                Ok(false) => Err(this.failed_assertion(condition, message)),
                // It may well be about host types that we do not know.
                Ok(true) | Err(_) => Ok(()),
            },
            _ if is_template => Ok(()),
            _ if decl.specifiers.contains(Specifiers::INSTANTIATION) => this.explicit_instantiation(decl, emission),
            DeclKind::Function(_) if has_body(decl) && (placement.on_device() || this.mentions_lead(decl)) => {
                this.declared_function(decl).map(|function| this.function_root(function, emission))
            }
            DeclKind::Variable { .. } if this.text(decl.name).starts_with(NAME_EXPRESSION) => {
                this.named_root(decl, emission)
            }
            DeclKind::Variable { .. } if placement.on_device() || this.is_device_by_default(decl) => {
                this.variable_root(decl, emission)
            }
            DeclKind::Variable { .. } if this.declares_texture(decl) => this.variable_root(decl, emission),
            DeclKind::Variable { .. } if this.mentions_lead(decl) => {
                let (uses, diagnostics) = this.read_host_variable(decl);
                emission.host_uses.extend(uses);
                diagnostics.into_iter().for_each(|diagnostic| emission.report(diagnostic));
                Ok(())
            }
            DeclKind::Variable { init: Some(_), .. }
                if decl.path.is_some_and(|path| path.is_qualified()) || this.is_declared_extern(decl) =>
            {
                this.exported_constant(decl, emission);
                Ok(())
            }
            DeclKind::Class(class)
                if class.members.is_some() && (this.holds_word(decl, "global") || this.mentions_lead(decl)) =>
            {
                if let Entity::Type(ty, _) = this.declared_entity(decl)? {
                    this.member_functions(ty, decl.span)
                        .into_iter()
                        .for_each(|function| this.member_root(function, emission));
                }
                Ok(())
            }
            _ => Ok(()),
        });
        if let Err(fail) = outcome {
            emission.report(fail.diagnostic().clone());
        }
    }

    /// A misspelt `--instantiate` must not excuse the instances that cannot be worked out.
    pub(super) fn vet_instantiations(&mut self, emission: &mut Emission) {
        if !self.options.instantiations_given || self.options.editor.is_some() {
            return;
        }
        self.options.instantiations_given = false;
        for decl in self.unit.declarations() {
            if !self.text(decl.name).starts_with(INSTANTIATION) {
                continue;
            }
            if self.mentions_lead(decl) {
                self.options.instantiations_given = true;
            } else {
                let message = "this `--instantiate` names no kernel template or device variable template of the file";
                emission.report(Diagnostic::warning("unknown-instance", decl.span, message));
            }
        }
    }

    /// A declaration that did not parse, but that may hold a launch or is a pragma that changes what follows.
    fn is_essential(&self, decl: &Decl) -> bool {
        let is_pragma =
            self.tokens_of(decl.tokens).first().is_some_and(|first| first.kind == frontend::token::TokenKind::Pragma);
        is_pragma || (decl.templates.is_empty() && self.mentions_lead(decl))
    }

    fn holds_word(&self, decl: &Decl, word: &str) -> bool {
        self.names.get(word).is_some_and(|word| self.tokens_of(decl.tokens).iter().any(|token| token.text == word))
    }

    /// The host registers a texture reference, whether or not a kernel reads it.
    fn declares_texture(&mut self, decl: &'a Decl<'a>) -> bool {
        self.holds_word(decl, "texture")
            && matches!(self.declared_entity(decl), Ok(Entity::Global(global)) if self.globals[global].placement.on_device())
    }

    /// What a declaration at namespace level declares, specialises or instantiates; for a function, all its overloads.
    fn declared_entity(&mut self, decl: &'a Decl<'a>) -> Checked<Entity> {
        let is_addition = is_specialization(decl) || decl.specifiers.contains(Specifiers::INSTANTIATION);
        let Some(path) = decl.path.filter(|path| is_addition || path.is_qualified()) else {
            return match self.entity_of(decl, self.frame.scope) {
                Entity::Failed(fail) => Err(fail),
                entity => Ok(entity),
            };
        };
        match self.resolve_qualifier(path)? {
            Some(Entity::Type(ty, _))
                if let (Some(record), DeclKind::Function(_)) = (self.types().record(ty), decl.kind) =>
            {
                self.own_functions(record, self.member_key(decl), decl.span).map(Entity::Overloads)
            }
            qualifier => self.resolve_segment(qualifier.as_ref(), path.last(), Wanted::Any),
        }
    }

    fn declared_function(&mut self, decl: &'a Decl<'a>) -> Checked<FunctionId> {
        self.declared_entity(decl)?;
        match self.entities.get(&(decl.id, self.frame.scope)) {
            Some(Entity::Overloads(overloads)) if let [Overload::Function(function)] = overloads[..] => Ok(function),
            Some(Entity::Failed(fail)) => Err(fail.clone()),
            _ => bail!(decl.span, "this definition of `{}` matches no declaration", self.text(decl.name)),
        }
    }

    fn member_root(&mut self, function: FunctionId, emission: &mut Emission) {
        if self.functions[function].definition().is_some() && self.model.functions[function].side != Side::Device {
            self.function_root(function, emission);
        }
    }

    fn function_root(&mut self, function: FunctionId, emission: &mut Emission) {
        let (side, span) = (self.model.functions[function].side, self.program().functions[function].span);
        let is_kept = self.program().functions[function].flags.contains(hir::FunctionFlags::USED);
        // Unless other files may call it, a function that no kernel reaches would only be deleted again.
        let is_exported =
            self.function_linkage(function) == Linkage::External && (self.options.relocatable || !self.options.links);
        if self.is_host_code(function) {
            emission.host_uses.push_back((function, span));
        } else if side == Side::Kernel || is_kept || is_exported {
            self.reach(Item::Function(function), None, emission);
        } else if side == Side::Device {
            emission.unreached.push(function);
        }
    }

    fn is_declared_extern(&self, decl: &Decl) -> bool {
        self.declarations_in(self.frame.scope, decl.name)
            .iter()
            .any(|other| other.specifiers.contains(Specifiers::EXTERN))
    }

    /// A host variable with external linkage is on the device too if it is constant.
    fn exported_constant(&mut self, decl: &'a Decl<'a>, emission: &mut Emission) {
        if let Ok(Entity::Global(global)) = self.declared_entity(decl)
            && self.program().globals[global].ty.is_const()
            && self.global_constant(global).is_some_and(|value| self.is_device_constant(&value))
            && self.is_host_visible(global, emission)
        {
            self.reach(Item::Global(global), None, emission);
        }
    }

    /// Holds no address but those of strings.
    fn is_device_constant(&self, value: &hir::Constant) -> bool {
        let mut is_plain = true;
        value.addresses(&mut |address| {
            is_plain &= matches!(address, hir::Address::Global(global) if self.program().globals[global].storage == hir::Storage::Literal);
        });
        is_plain
    }

    fn variable_root(&mut self, decl: &'a Decl<'a>, emission: &mut Emission) -> Checked<()> {
        let Entity::Global(global) = self.declared_entity(decl)? else {
            bail!(decl.span, "`{}` is not a variable", self.text(decl.name))
        };
        self.define_variable(global)?;
        if self.is_host_visible(global, emission) && self.program().globals[global].init.is_some() {
            self.reach(Item::Global(global), None, emission);
        }
        Ok(())
    }

    fn named_root(&mut self, decl: &'a Decl<'a>, emission: &mut Emission) -> Checked<()> {
        let value = match self.declared_entity(decl)? {
            Entity::Global(holder) => self.define_variable(holder).map(|()| self.global_constant(holder))?,
            _ => None,
        };
        let address = if let Some(Constant::Address { base, offset: 0 }) = value { Some(base) } else { None };
        let Some(named) = address.filter(|&address| match address {
            Address::Function(function) => self.model.functions[function].side == Side::Kernel,
            Address::Global(global) => self.is_host_visible(global, emission),
        }) else {
            bail!(
                decl.span,
                "a name expression must be a kernel, or the address of a `__device__` or `__constant__` variable"
            )
        };
        self.model.program.named.push(named);
        self.reach(named.into(), Some((None, decl.span)), emission);
        Ok(())
    }

    fn explicit_instantiation(&mut self, decl: &'a Decl<'a>, emission: &mut Emission) -> Checked<()> {
        let matters = self.placement(decl).on_device() || self.leads_to_launch(decl.tokens);
        if decl.specifiers.contains(Specifiers::EXTERN) || !matters {
            return Ok(());
        }
        let functions = match self.declared_entity(decl)? {
            Entity::Overloads(overloads) => {
                vec![self.declared_instance(Declared { decl, scope: self.frame.scope }, &overloads)?]
            }
            Entity::Type(ty, _) => self.member_functions(ty, decl.span),
            Entity::Global(global) => {
                self.host.variables.push(global);
                Vec::new()
            }
            _ => return Err(Fail::new(decl.span, "this names no template")),
        };
        for function in functions {
            self.functions[function].is_instantiated_explicitly = true;
            match self.model.functions[function].side {
                Side::Device | Side::Both if self.options.links && !self.options.relocatable => {}
                Side::Device | Side::Both => self.reach(Item::Function(function), None, emission),
                Side::Host | Side::Kernel => emission.host_uses.push_back((function, decl.span)),
            }
        }
        Ok(())
    }
}
