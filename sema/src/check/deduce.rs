//! Template argument deduction, C++17 [temp.deduct].
//!
//! Deduction only proposes arguments. It passes over what it cannot see into, because the signature is then checked
//! with the proposals bound, and the call's arguments must convert to it.

use base::Span;
use hir::{Constant, FunctionId, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::packs::flatten;
use super::value::{Category, Operand};
use crate::model::{Arg, Args, Dependent, ParamKind, PatternParam, Side, TemplateId, Term};

pub struct Deduction<'p> {
    params: &'p [PatternParam],
    pub found: Vec<Option<Arg>>,
    /// Given explicitly, so not deduced.
    fixed: Vec<bool>,
}

impl<'p> Deduction<'p> {
    pub fn new(params: &'p [PatternParam]) -> Self {
        Self::given(params, vec![None; params.len()])
    }

    pub fn given(params: &'p [PatternParam], found: Vec<Option<Arg>>) -> Self {
        Deduction { params, fixed: found.iter().map(Option::is_some).collect(), found }
    }

    fn propose(&mut self, index: u32, arg: Arg) -> bool {
        let index = index as usize;
        match (self.found.get_mut(index), &arg) {
            (None, _) => true,
            (Some(slot @ None), _) => {
                *slot = Some(arg);
                true
            }
            // An array's length is a `size_t` whatever the parameter's type is.
            (Some(Some(Arg::Value(_, earlier))), Arg::Value(_, value)) => self.fixed[index] || earlier == value,
            (Some(Some(earlier)), _) => self.fixed[index] || *earlier == arg,
        }
    }

    /// Runs `unify` on each item with the packs unset, and gathers what it finds for them.
    fn expand<T>(&mut self, items: impl IntoIterator<Item = T>, mut unify: impl FnMut(&mut Self, T) -> bool) -> bool {
        let packs: Vec<_> = (0..self.params.len()).filter(|&index| self.params[index].is_pack).collect();
        let earlier: Vec<_> =
            packs.iter().map(|&index| (self.found[index].take(), std::mem::take(&mut self.fixed[index]))).collect();
        let mut gathered = vec![Vec::new(); packs.len()];
        let mut matches = true;
        for item in items {
            matches &= unify(self, item);
            for (&index, elements) in packs.iter().zip(&mut gathered) {
                elements.extend(self.found[index].take());
            }
        }
        for ((index, (earlier, fixed)), mut elements) in packs.into_iter().zip(earlier).zip(gathered) {
            self.fixed[index] = fixed;
            self.found[index] = match earlier {
                Some(Arg::Pack(given)) if fixed => {
                    elements.splice(..given.len().min(elements.len()), given.iter().cloned());
                    Some(Arg::Pack(elements.into()))
                }
                _ if elements.is_empty() => earlier,
                _ => {
                    let pack = Arg::Pack(elements.into());
                    matches &= earlier.is_none_or(|earlier| earlier == pack);
                    Some(pack)
                }
            };
        }
        matches
    }

    /// All the arguments, where there are no defaults.
    pub fn finish(self) -> Option<Args> {
        let or_empty = |(found, param): (Option<Arg>, &PatternParam)| {
            found.or_else(|| param.is_pack.then(|| Arg::Pack([].into())))
        };
        self.found.into_iter().zip(self.params).map(or_empty).collect()
    }
}

/// Whether the pattern may be more qualified than the type, as for a reference or pointer parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    Loose,
}

impl Checker<'_> {
    pub(super) fn unify(&mut self, pattern: Ty, ty: Ty, fit: Fit, deduction: &mut Deduction) -> bool {
        if !self.is_dependent(pattern) {
            return pattern == ty || fit == Fit::Loose;
        }
        let dependent = self.model.dependent(pattern).cloned();
        match dependent {
            Some(Dependent::Member { .. } | Dependent::Decltype(_) | Dependent::Underlying(_)) => return true,
            Some(Dependent::Auto | Dependent::DecltypeAuto) => return true,
            Some(Dependent::Param(index)) => {
                let space = if pattern.address_space == 0 { ty.address_space } else { 0 };
                let rest = self.types_mut().requalified(ty, ty.quals - pattern.quals, space);
                return (fit == Fit::Loose || ty.quals.contains(pattern.quals))
                    && deduction.propose(index, Arg::Type(rest));
            }
            _ => {}
        }
        let is_array = matches!(self.kind(ty), TypeKind::Array { .. });
        if fit == Fit::Exact && pattern.quals != ty.quals && !is_array {
            return false;
        }
        let size = |length: u64| Arg::Value(Ty::SIZE, Constant::Int(length.into()));
        match (dependent, self.kind(pattern), self.kind(ty), self.model.dependent(ty).cloned()) {
            (_, TypeKind::Pointer(pattern), TypeKind::Pointer(ty), _) => {
                let qualifies_function = !pattern.quals.is_empty() && matches!(self.kind(ty), TypeKind::Function(_));
                !qualifies_function && self.unify(pattern, ty, fit, deduction)
            }
            (_, TypeKind::Reference { to: pattern, rvalue }, TypeKind::Reference { to, rvalue: actual }, _) => {
                rvalue == actual && self.unify(pattern, to, Fit::Exact, deduction)
            }
            (_, TypeKind::Array { element: pattern, length }, TypeKind::Array { element, length: actual }, _) => {
                length == actual && self.unify(pattern, element, fit, deduction)
            }
            (
                Some(Dependent::Array { element: inner, length }),
                _,
                TypeKind::Array { element, length: Some(actual) },
                _,
            ) => {
                let inner = self.types_mut().qualified(inner, pattern.quals);
                self.unify(inner, element, fit, deduction) && self.unify_arg(&length, &size(actual), deduction)
            }
            (
                Some(Dependent::Array { element: pattern, length }),
                _,
                _,
                Some(Dependent::Array { element, length: actual }),
            ) => self.unify(pattern, element, fit, deduction) && self.unify_arg(&length, &actual, deduction),
            (
                Some(Dependent::Vector { element: pattern, lanes, ext }),
                _,
                TypeKind::Vector { element, lanes: actual, .. },
                _,
            ) => {
                self.unify(pattern, element, Fit::Exact, deduction)
                    && (!ext || self.unify_arg(&lanes, &size(actual.into()), deduction))
            }
            (_, TypeKind::Function(pattern), TypeKind::Function(actual), _) => {
                let (pattern, actual) =
                    (self.types().signature(pattern).clone(), self.types().signature(actual).clone());
                self.unify(pattern.result, actual.result, Fit::Exact, deduction)
                    && self.unify_params(&pattern.params, &actual.params, deduction)
            }
            (
                Some(Dependent::Instance { template, args }),
                _,
                _,
                Some(Dependent::Instance { template: actual, args: actual_args }),
            ) => self.unify_arg(&template, &actual, deduction) && self.unify_args(&args, &actual_args, deduction),
            (Some(Dependent::Instance { template, args }), _, TypeKind::Record(record), _) => {
                self.unify_class(&template, &args, record, fit, deduction)
            }
            _ => false,
        }
    }

    /// An argument may be of a class derived from the instance, C++17 [temp.deduct.call]/4.
    fn unify_class(
        &mut self,
        template: &Arg,
        args: &[Arg],
        record: hir::RecordId,
        fit: Fit,
        deduction: &mut Deduction,
    ) -> bool {
        if let Some((actual, actual_args)) = self.model.records[record].instance.clone() {
            let before = deduction.found.clone();
            if self.unify_arg(template, &Arg::Template(actual), deduction)
                && self.unify_args(args, &actual_args, deduction)
            {
                return true;
            }
            deduction.found = before;
        }
        fit == Fit::Loose
            && self.open(record, Span::NONE).is_ok()
            && self.classes[record]
                .bases
                .clone()
                .iter()
                .any(|base| self.unify_class(template, args, base.record, fit, deduction))
    }

    fn unify_arg(&mut self, pattern: &Arg, arg: &Arg, deduction: &mut Deduction) -> bool {
        match (pattern, arg) {
            (&Arg::Type(pattern), &Arg::Type(ty)) => self.unify(pattern, ty, Fit::Exact, deduction),
            (Arg::Term(term), _) => match **term {
                Term::Param(index) => {
                    if let (Some(ParamKind::Value(pattern)), &Arg::Value(ty, _)) =
                        (deduction.params.get(index as usize).map(|param| param.kind), arg)
                    {
                        self.unify(pattern, ty, Fit::Loose, deduction);
                    }
                    deduction.propose(index, arg.clone())
                }
                _ => true,
            },
            (Arg::Value(_, pattern), Arg::Value(_, value)) => pattern == value,
            _ => pattern == arg,
        }
    }

    pub(super) fn unify_args(&mut self, patterns: &[Arg], args: &[Arg], deduction: &mut Deduction) -> bool {
        let mut args = flatten(args);
        for pattern in flatten(patterns) {
            let matches = match pattern {
                Arg::Expansion(pattern) => deduction.expand(args.by_ref(), |deduction, arg| match arg {
                    Arg::Expansion(arg) => self.unify_arg(pattern, arg, deduction),
                    arg => self.unify_arg(pattern, arg, deduction),
                }),
                pattern => args
                    .next()
                    .is_some_and(|arg| !matches!(arg, Arg::Expansion(_)) && self.unify_arg(pattern, arg, deduction)),
            };
            if !matches {
                return false;
            }
        }
        args.next().is_none()
    }

    pub(super) fn unify_params(&mut self, patterns: &[Ty], types: &[Ty], deduction: &mut Deduction) -> bool {
        let as_arg = |&ty: &Ty| match self.model.dependent(ty) {
            Some(&Dependent::Expansion(pattern)) => Arg::Expansion(Arg::Type(pattern).into()),
            _ => Arg::Type(ty),
        };
        let (patterns, args): (Vec<_>, Vec<_>) =
            (patterns.iter().map(as_arg).collect(), types.iter().map(as_arg).collect());
        self.unify_args(&patterns, &args, deduction)
    }

    /// Whether a pattern holds a parameter that is open to deduction. If not, its argument need only convert.
    fn can_deduce(&self, pattern: &Arg, deduction: &Deduction) -> bool {
        let is_open = |index: u32| deduction.fixed.get(index as usize) == Some(&false);
        let in_type = |ty: Ty| self.can_deduce(&Arg::Type(ty), deduction);
        let ty = match pattern {
            Arg::Type(ty) => *ty,
            Arg::Term(term) => return matches!(**term, Term::Param(index) if is_open(index)),
            Arg::Pack(args) => return args.iter().any(|arg| self.can_deduce(arg, deduction)),
            Arg::Expansion(_) => return true,
            Arg::Value(..) | Arg::Template(_) => return false,
        };
        match (self.kind(ty), self.model.dependent(ty)) {
            (
                TypeKind::Pointer(inner)
                | TypeKind::Reference { to: inner, .. }
                | TypeKind::Array { element: inner, .. },
                _,
            ) => in_type(inner),
            (TypeKind::Function(id), _) => {
                let signature = self.types().signature(id);
                in_type(signature.result) || signature.params.iter().any(|&param| in_type(param))
            }
            (_, Some(&Dependent::Param(index))) => is_open(index),
            (_, Some(Dependent::Instance { template, args })) => {
                args.iter().chain([template]).any(|arg| self.can_deduce(arg, deduction))
            }
            (
                _,
                Some(Dependent::Array { element, length: count } | Dependent::Vector { element, lanes: count, .. }),
            ) => in_type(*element) || self.can_deduce(count, deduction),
            (_, dependent) => matches!(dependent, Some(Dependent::Expansion(_))),
        }
    }

    /// C++17 [temp.deduct.call].
    fn unify_operand(&mut self, param: Ty, operand: &Operand, deduction: &mut Deduction) -> bool {
        if !self.can_deduce(&Arg::Type(param), deduction) {
            return true;
        }
        let pattern = self.types().without_reference(param);
        let (ty, category) = match operand {
            Operand::Value(value) if value.ty == Ty::OPAQUE => return true,
            Operand::Value(value) => (value.ty, value.category),
            Operand::Overloads(set) => {
                match self.only_function(set).and_then(|function| self.function_type(function, set.span)) {
                    Ok(ty) => (ty, Category::Named),
                    Err(_) => return true,
                }
            }
            Operand::List(list) => {
                let element = match self.model.dependent(pattern).cloned() {
                    Some(Dependent::Instance { template: Arg::Template(template), args })
                        if self.is_initializer_list(template) =>
                    {
                        args.first().cloned()
                    }
                    Some(Dependent::Array { element, length }) => {
                        self.unify_arg(
                            &length,
                            &Arg::Value(Ty::SIZE, Constant::Int(list.elements.len() as i128)),
                            deduction,
                        );
                        Some(Arg::Type(element))
                    }
                    _ if let TypeKind::Array { element, .. } = self.kind(pattern) => Some(Arg::Type(element)),
                    _ => None,
                };
                let Some(Arg::Type(element)) = element else { return true };
                return list.elements.iter().all(|item| self.unify_operand(element, &item.operand, deduction));
            }
        };
        let ty = self.deduced_from(param, ty, category);
        self.unify(pattern, ty, Fit::Loose, deduction)
    }

    /// The type that a value offers to a parameter or `auto` variable.
    fn deduced_from(&mut self, param: Ty, ty: Ty, category: Category) -> Ty {
        match self.kind(param) {
            TypeKind::Reference { to, rvalue: true }
                if category == Category::Named
                    && to.quals.is_empty()
                    && matches!(self.model.dependent(to), Some(Dependent::Param(_))) =>
            {
                self.types_mut().reference(ty, false)
            }
            TypeKind::Reference { .. } => ty,
            _ => self.decayed(ty).bare(),
        }
    }

    pub(super) fn deduce_call(
        &mut self,
        template: TemplateId,
        explicit: &[Arg],
        args: &[Operand],
        span: Span,
    ) -> Checked<FunctionId> {
        let pattern = self.pattern(template).clone();
        let mut deduction = Deduction::given(&pattern.params, self.assign_args(template, explicit.to_vec(), span)?);
        let mut operands = args.iter().enumerate();
        for &param in pattern.prototype.params.iter() {
            let matches = match self.model.dependent(param) {
                Some(&Dependent::Expansion(param)) => deduction.expand(operands.by_ref(), |deduction, (_, operand)| {
                    if operand.is_opaque() {
                        self.assume_opaque(param, deduction);
                    }
                    self.unify_operand(param, operand, deduction)
                }),
                _ => operands.next().is_none_or(|(_, operand)| self.unify_operand(param, operand, &mut deduction)),
            };
            if !matches {
                bail!(span, "no template arguments make `{}` match its argument", self.show(param));
            }
        }
        for (&param, _) in pattern.prototype.params.iter().zip(args).filter(|(_, operand)| operand.is_opaque()) {
            self.assume_opaque(param, &mut deduction);
        }
        let args = self.complete_args(template, deduction.found, span)?;
        if self.templates[template].side == Side::Kernel && flatten(&args).any(|arg| *arg == Arg::Type(Ty::OPAQUE)) {
            bail!(span, "a template argument depends on a host type that is not known");
        }
        self.function_instance(template, args, span)
    }

    /// The type parameters that only an opaque argument could have told are opaque too.
    fn assume_opaque(&self, pattern: Ty, deduction: &mut Deduction) {
        match (self.types().pointee(pattern), self.model.dependent(pattern)) {
            (Some(inner), _) => self.assume_opaque(inner, deduction),
            (_, Some(&Dependent::Param(index))) => drop(deduction.propose(index, Arg::Type(Ty::OPAQUE))),
            (_, Some(Dependent::Instance { args, .. })) => {
                for arg in flatten(args) {
                    if let Arg::Type(inner) = *arg {
                        self.assume_opaque(inner, deduction);
                    }
                }
            }
            _ => {}
        }
    }

    /// C++17 [temp.deduct.conv].
    pub(super) fn deduce_conversion(&mut self, template: TemplateId, to: Ty, span: Span) -> Checked<FunctionId> {
        let pattern = self.pattern(template).clone();
        let mut deduction = Deduction::new(&pattern.params);
        let (result, to) =
            (self.types().without_reference(pattern.prototype.result), self.types().without_reference(to));
        if !self.unify(result.bare(), to.bare(), Fit::Loose, &mut deduction) {
            bail!(span, "it does not convert to `{}`", self.show(to));
        }
        let args = self.complete_args(template, deduction.found, span)?;
        self.function_instance(template, args, span)
    }

    /// The type of a variable or result declared with `auto`.
    pub(super) fn deduce_auto(&mut self, declared: Ty, ty: Ty, category: Category, span: Span) -> Checked<Ty> {
        if ty == Ty::OPAQUE {
            return Ok(ty);
        }
        let param = self.model.dependent_type(Dependent::Param(0));
        let pattern = self.replace_auto(declared, param);
        let params = [PatternParam { kind: ParamKind::Type, is_pack: false }];
        let mut deduction = Deduction::new(&params);
        let offered = self.deduced_from(pattern, ty, category);
        self.unify(self.types().without_reference(pattern), offered, Fit::Loose, &mut deduction);
        match deduction.found[0] {
            Some(Arg::Type(deduced)) => Ok(self.replace_auto(declared, deduced)),
            _ => Err(Fail::new(span, format!("`{}` cannot be deduced from `{}`", self.show(declared), self.show(ty)))),
        }
    }

    fn replace_auto(&mut self, declared: Ty, with: Ty) -> Ty {
        let replaced = match self.kind(declared) {
            TypeKind::Pointer(to) => {
                let to = self.replace_auto(to, with);
                self.types_mut().pointer(to)
            }
            TypeKind::Reference { to, rvalue } => {
                let to = self.replace_auto(to, with);
                self.types_mut().reference(to, rvalue)
            }
            TypeKind::Dependent(_) => with,
            _ => declared,
        };
        self.types_mut().qualified(replaced, declared.quals)
    }
}
