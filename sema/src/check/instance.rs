//! Making template instances, and choosing the specialisation that defines each.

pub(super) mod bulk;

use std::rc::Rc;

use base::Span;
use frontend::ast::{DeclKind, Specifiers};
use hir::{FunctionId, Ty};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Checker;
use super::class::Class;
use super::deduce::Deduction;
use super::fail::{Checked, Fail, bail};
use super::function::{Function, Origin, has_body};
use super::packs::flatten;
use super::scope::{Declared, Entity, Overload, Overloads};
use super::signature::function_syntax;
use super::template::own_head;
use crate::model::{Arg, Args, Callable, Dependent, Identity, PatternParam, TemplateId, TemplateKind, Term};

const MAX_INSTANCES: u32 = 500_000;

/// Of a class or variable template.
#[derive(Default)]
pub struct Specializations<'a> {
    explicit: FxHashMap<Args, Vec<Declared<'a>>>,
    partial: Vec<Specialization<'a>>,
}

struct Specialization<'a> {
    decls: Vec<Declared<'a>>,
    params: Vec<PatternParam>,
    args: Args,
}

impl<'a> Checker<'a> {
    /// An instance of a class, alias or variable template.
    pub(super) fn instantiate(&mut self, template: TemplateId, written: Vec<Arg>, span: Span) -> Checked<Entity> {
        let (kind, first) = (self.model.templates[template].kind, self.templates[template].decls[0]);
        let mut pairs = own_head(first).iter().zip(&written);
        // Until a pack's length is known, neither are the parameters that its elements will meet.
        let unmatched = pairs.any(|(param, arg)| !param.is_pack && matches!(arg, Arg::Expansion(_)));
        let args: Args = if unmatched { written.into() } else { self.class_args(template, written, span)? };
        if let Some(instance) = self.templates[template].instances.get(&args) {
            return Ok(instance.clone());
        }
        self.count_instance(&args, span)?;
        let dependent = args.iter().any(|arg| self.is_dependent_arg(arg));
        let instance = match kind {
            TemplateKind::Alias if !unmatched => {
                let scope = self.bind_declaration(first, &args).scope;
                self.detached(scope, span, |this| this.resolve_alias(first.decl))?
            }
            TemplateKind::Variable if dependent => {
                Entity::Term(Rc::new(Term::Variable { template, qualifier: Vec::new(), args: args.clone() }))
            }
            TemplateKind::Variable => {
                let (decls, bound) = self.select_specialization(template, &args, span)?;
                let decls = decls.into_iter().map(|declared| self.bind_declaration(declared, &bound)).collect();
                let identity = self.instance_identity(template, &args);
                let global = self.new_variable(identity.clone(), decls);
                Entity::Global(global.map_err(|fail| self.in_instance(fail, &identity, span))?)
            }
            _ if dependent => {
                let instance = Dependent::Instance { template: Arg::Template(template), args: args.clone() };
                Entity::of_type(self.model.dependent_type(instance))
            }
            _ => {
                let record = self.new_record(self.instance_identity(template, &args), Class::default());
                Entity::of_type(self.record_type(record))
            }
        };
        self.templates[template].instances.insert(args, instance.clone());
        Ok(instance)
    }

    fn class_args(&mut self, template: TemplateId, written: Vec<Arg>, span: Span) -> Checked<Args> {
        let given = self.assign_args(template, written, span)?;
        self.complete_args(template, given, span)
    }

    fn count_instance(&mut self, args: &[Arg], span: Span) -> Checked<()> {
        self.check_bulk(args, span)?;
        self.instances_made = self.instances_made.saturating_add(1);
        if self.instances_made > MAX_INSTANCES {
            bail!(span, "this file needs more than {MAX_INSTANCES} template instances");
        }
        Ok(())
    }

    fn instance_identity(&self, template: TemplateId, args: &Args) -> Identity {
        Identity { instance: Some((template, args.clone())), ..self.model.templates[template].identity.clone() }
    }

    /// The declarations that an instance is made from, and the arguments for their own parameters.
    pub(super) fn select_specialization(
        &mut self,
        template: TemplateId,
        args: &Args,
        span: Span,
    ) -> Checked<(Vec<Declared<'a>>, Args)> {
        let specializations = self.specializations(template)?;
        if let Some(decls) = specializations.explicit.get(args) {
            return Ok((decls.clone(), [].into()));
        }
        let mut matches = Vec::new();
        for specialization in &specializations.partial {
            if let Some(bound) = self.match_specialization(template, specialization, args, span) {
                matches.push((specialization, bound));
            }
        }
        if matches.is_empty() {
            return Ok((self.templates[template].decls.clone(), args.clone()));
        }
        for (candidate, bound) in &matches {
            let mut others = matches.iter().map(|other| other.0).filter(|other| !std::ptr::eq(*other, *candidate));
            if others.all(|other| self.covers(other, candidate) && !self.covers(candidate, other)) {
                return Ok((candidate.decls.clone(), bound.clone()));
            }
        }
        let name = self.naming().show_identity(&self.instance_identity(template, args));
        let fail = Fail::new(span, format!("several partial specialisations of `{name}` match equally well"));
        Err(matches
            .iter()
            .fold(fail, |fail, (candidate, _)| fail.note(candidate.decls[0].decl.span, || "this matches".into())))
    }

    /// Whether `general` matches whatever `special` does.
    fn covers(&mut self, general: &Specialization, special: &Specialization) -> bool {
        let mut deduction = Deduction::new(&general.params);
        self.unify_args(&general.args, &special.args, &mut deduction)
    }

    fn match_specialization(
        &mut self,
        template: TemplateId,
        specialization: &Specialization<'a>,
        args: &Args,
        span: Span,
    ) -> Option<Args> {
        let mut deduction = Deduction::new(&specialization.params);
        if !self.unify_args(&specialization.args, args, &mut deduction) {
            return None;
        }
        // Deduction skips what it cannot see into; reading the arguments again with its results checks those parts.
        let bound = deduction.finish()?;
        let declared = self.bind_declaration(specialization.decls[0], &bound);
        let actual = self.detached(declared.scope, span, |this| this.specialized_args(template, declared)).ok()?;
        (actual == *args).then_some(bound)
    }

    fn specialized_args(&mut self, template: TemplateId, Declared { decl, .. }: Declared<'a>) -> Checked<Args> {
        let written = self.written_args(decl.path.and_then(|path| path.last().args).unwrap_or_default())?;
        self.class_args(template, written, decl.span)
    }

    fn specializations(&mut self, template: TemplateId) -> Checked<Rc<Specializations<'a>>> {
        if let Some(known) = &self.templates[template].specializations {
            return Ok(known.clone());
        }
        let first = self.templates[template].decls[0].decl;
        let mut all = Specializations::default();
        for addition in self.additions(self.model.templates[template].identity.parent, first) {
            let (declared, decl) = (addition.declared, addition.declared.decl);
            if let DeclKind::Error(error) = decl.kind {
                return Err(error.into());
            }
            if std::mem::discriminant(&decl.kind) != std::mem::discriminant(&first.kind) {
                continue;
            }
            if decl.path.is_none_or(|path| path.last().args.is_none()) {
                self.templates[template].decls.push(declared);
                continue;
            }
            let read = self.detached(declared.scope, decl.span, |this| {
                let params = this.enter_pattern(addition.head.unwrap_or_default())?;
                Ok((params, this.specialized_args(template, declared)?))
            });
            // One for a type that we do not know cannot be the one for arguments that we do.
            let Ok((params, args)) = read else { continue };
            if params.is_empty() {
                all.explicit.entry(args).or_default().push(declared);
                continue;
            }
            match all.partial.iter_mut().find(|known| known.args == args && known.params == params) {
                Some(known) => known.decls.push(declared),
                None => all.partial.push(Specialization { decls: vec![declared], params, args }),
            }
        }
        Ok(self.templates[template].specializations.insert(all.into()).clone())
    }

    /// Fails if the arguments do not fit the signature, which overload resolution takes as a rejection.
    pub(super) fn function_instance(&mut self, template: TemplateId, args: Args, span: Span) -> Checked<FunctionId> {
        if let Some(Entity::Overloads(instance)) = self.templates[template].instances.get(&args)
            && let [Overload::Function(function)] = instance[..]
        {
            return Ok(function);
        }
        self.count_instance(&args, span)?;
        let decls = self.templates[template].decls.clone();
        let decls: smallvec::SmallVec<_> =
            decls.into_iter().map(|declared| self.bind_declaration(declared, &args)).collect();
        let Declared { decl, scope } =
            decls.iter().find(|declared: &&Declared| has_body(declared.decl)).copied().unwrap_or(decls[0]);
        let Some(syntax) = function_syntax(decl) else { bail!(span, "this is not a function") };
        let pattern = self.pattern(template).clone();
        let written = &self.templates[template].parameters.written;
        let opaque: Vec<_> = pattern
            .prototype
            .params
            .iter()
            .zip(written)
            .filter(|(ty, _)| **ty == Ty::OPAQUE)
            .map(|(_, &index)| index)
            .collect();
        let any_opaque = flatten(&args).any(|arg| *arg == Arg::Type(Ty::OPAQUE));
        let tolerates = |index: Option<usize>| {
            any_opaque || index.map_or(pattern.prototype.result == Ty::OPAQUE, |index| opaque.contains(&index))
        };
        let (prototype, parameters) =
            self.detached(scope, span, |this| this.resolve_prototype(syntax.ty, pattern.prototype.object, tolerates))?;
        // A pack that grows at each step would use up memory long before it made too many instances.
        self.instances_made = self.instances_made.saturating_add(prototype.params.len().saturating_sub(16) as u32);
        let callable = Callable {
            identity: self.instance_identity(template, &args),
            prototype,
            side: self.templates[template].side,
        };
        let function = self.new_function(callable, Function { decls, parameters, ..Function::default() }, decl.span);
        self.templates[template].instances.insert(args, Entity::Overloads(smallvec![Overload::Function(function)]));
        Ok(function)
    }

    /// The instance that an explicit specialisation or instantiation names.
    pub(super) fn declared_instance(
        &mut self,
        Declared { decl, scope }: Declared<'a>,
        overloads: &Overloads,
    ) -> Checked<FunctionId> {
        let Some(syntax) = function_syntax(decl) else { bail!(decl.span, "this is not a function") };
        self.detached(scope, decl.span, |this| {
            let explicit = this.written_args(decl.path.and_then(|path| path.last().args).unwrap_or_default())?;
            let (prototype, _) = this.resolve_prototype(syntax.ty, None, |_| false)?;
            let (side, quals) = (this.written_side(decl), super::types::quals(syntax.ty.quals));
            let mut overloads = overloads.clone();
            overloads.retain(|overload| {
                this.overload_prototype(*overload).object.is_none_or(|object| object.ty.quals == quals)
            });
            if overloads.iter().any(|&overload| Some(this.overload_side(overload)) == side) {
                overloads.retain(|overload| Some(this.overload_side(*overload)) == side);
            }
            if !decl.specifiers.contains(Specifiers::INSTANTIATION)
                || decl.path.is_some_and(|path| path.last().args.is_some())
            {
                overloads.retain(|overload| matches!(overload, Overload::Template(_)));
            }
            match this.function_with_type(&overloads, &explicit, prototype.result, &prototype.params, decl.span) {
                Some(function) => Ok(function),
                None => bail!(decl.span, "no template named `{}` matches this declaration", this.text(decl.name)),
            }
        })
    }

    pub(super) fn specialize_function(&mut self, declared: Declared<'a>, overloads: &Overloads) -> Checked<FunctionId> {
        let id = self.declared_instance(declared, overloads)?;
        let Declared { decl, scope } = declared;
        let function = &mut self.functions[id];
        // The template's declarations stay for their default arguments and attributes.
        function.origin = Origin::ExplicitSpecialization;
        function.decls.push(declared);
        if let (true, Some(syntax)) = (has_body(decl), function_syntax(decl)) {
            self.functions[id].parameters =
                self.detached(scope, decl.span, |this| this.resolve_prototype(syntax.ty, None, |_| true))?.1;
        }
        let flags = self.function_flags(decl);
        let hir_function = &mut self.model.program.functions[id];
        (hir_function.span, hir_function.flags) = (decl.span, hir_function.flags | flags);
        Ok(id)
    }
}
