//! Choosing among function templates: partial ordering, and finding the function that has a given type.

use std::cmp::Ordering;

use base::Span;
use hir::{FunctionId, Ty, TypeKind};

use super::Checker;
use super::deduce::{Deduction, Fit};
use super::fail::{Checked, bail};
use super::scope::{Overload, Overloads};
use super::value::OverloadSet;
use crate::model::{Arg, Dependent, Side, TemplateId};

impl Checker<'_> {
    /// C++17 [temp.func.order], over the parameters for a call's `count` arguments. `Less` if `a` is more specialised.
    pub(super) fn order_templates(&mut self, a: TemplateId, b: TemplateId, count: usize) -> Ordering {
        let with_objects = self.pattern(a).prototype.object.is_some() != self.pattern(b).prototype.object.is_some();
        let (first, second) =
            (self.ordering_params(a, count, with_objects), self.ordering_params(b, count, with_objects));
        match (self.accepts(b, &second, &first), self.accepts(a, &first, &second)) {
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            (false, false) => Ordering::Equal,
            (true, true) => {
                let ranks = first.iter().zip(&second).map(|(&a, &b)| self.order_references(a, b));
                let has_pack =
                    |template| self.pattern(template).prototype.params.iter().any(|&param| self.is_expansion(param));
                crate::rules::conversion::dominance(ranks)
                    .unwrap_or(Ordering::Equal)
                    .then(has_pack(a).cmp(&has_pack(b)))
            }
        }
    }

    pub(super) fn is_expansion(&self, param: Ty) -> bool {
        matches!(self.model.dependent(param), Some(Dependent::Expansion(_)))
    }

    fn ordering_params(&self, template: TemplateId, count: usize, with_object: bool) -> Vec<Ty> {
        let prototype = &self.pattern(template).prototype;
        let object = prototype.object.filter(|_| with_object).map(|object| object.ty);
        let count = count - usize::from(prototype.object.is_some() && !with_object).min(count);
        object.into_iter().chain(prototype.params.iter().copied()).take(count).collect()
    }

    fn accepts(&mut self, template: TemplateId, patterns: &[Ty], types: &[Ty]) -> bool {
        let pattern = self.pattern(template).clone();
        let [patterns, types] =
            [patterns, types].map(|list| list.iter().map(|&ty| self.stripped(ty)).collect::<Vec<_>>());
        self.unify_params(&patterns, &types, &mut Deduction::new(&pattern.params))
    }

    fn stripped(&mut self, param: Ty) -> Ty {
        match self.model.dependent(param) {
            Some(&Dependent::Expansion(pattern)) => {
                let pattern = self.stripped(pattern);
                self.model.dependent_type(Dependent::Expansion(pattern))
            }
            _ => self.types().without_reference(param).bare(),
        }
    }

    /// An lvalue reference is more specialised than an rvalue one, and then the more qualified.
    fn order_references(&self, a: Ty, b: Ty) -> Ordering {
        match (self.kind(a), self.kind(b)) {
            (TypeKind::Reference { to: a, rvalue: a_rvalue }, TypeKind::Reference { to: b, rvalue: b_rvalue }) => {
                a_rvalue.cmp(&b_rvalue).then(b.quals.contains(a.quals).cmp(&a.quals.contains(b.quals)))
            }
            _ => Ordering::Equal,
        }
    }

    /// C++17 [over.over].
    pub(super) fn function_with_type(
        &mut self,
        overloads: &Overloads,
        explicit: &[Arg],
        result: Ty,
        params: &[Ty],
        span: Span,
    ) -> Option<FunctionId> {
        let mut matches = Vec::new();
        for &overload in overloads {
            let (function, template) = match overload {
                Overload::Function(function) if explicit.is_empty() => (Some(function), None),
                Overload::Function(_) => continue,
                Overload::Template(template) => {
                    (self.instance_with_type(template, explicit, result, params, span), Some(template))
                }
            };
            let Some(function) = function.filter(|&function| *self.prototype(function).params == *params) else {
                continue;
            };
            if self.prototype(function).result == result
                || self.result_of(function, span).is_ok_and(|actual| actual == result)
            {
                matches.push((function, template));
            }
        }
        let mut best = matches.pop()?;
        for candidate in matches {
            let by_form = match (candidate.1, best.1) {
                (Some(a), Some(b)) => self.order_templates(a, b, usize::MAX),
                (a, b) => a.is_some().cmp(&b.is_some()),
            };
            let preference = |function: FunctionId| self.preference(self.model.functions[function].side);
            if by_form.then(preference(best.0).cmp(&preference(candidate.0))).is_lt() {
                best = candidate;
            }
        }
        Some(best.0)
    }

    fn instance_with_type(
        &mut self,
        template: TemplateId,
        explicit: &[Arg],
        result: Ty,
        params: &[Ty],
        span: Span,
    ) -> Option<FunctionId> {
        let pattern = self.pattern(template).clone();
        let mut deduction =
            Deduction::given(&pattern.params, self.assign_args(template, explicit.to_vec(), span).ok()?);
        // Explicit arguments may make a mismatch right, as when a parameter's `const` is dropped.
        self.unify_params(&pattern.prototype.params, params, &mut deduction);
        self.unify(pattern.prototype.result, result, Fit::Exact, &mut deduction);
        let args = self.complete_args(template, deduction.found, span).ok()?;
        self.function_instance(template, args, span).ok()
    }

    /// The function that a name means where nothing says which type is wanted.
    pub(super) fn only_function(&mut self, set: &OverloadSet) -> Checked<FunctionId> {
        let (mut found, mut failure) = (Vec::new(), None);
        for &overload in &set.overloads {
            match (overload, &set.args) {
                (Overload::Function(function), None) => found.push(function),
                (Overload::Function(_), Some(_)) => {}
                (Overload::Template(_), None) => {
                    bail!(set.span, "the template `{}` needs arguments here", self.text(set.name))
                }
                (Overload::Template(template), Some(args)) => match self.deduce_call(template, args, &[], set.span) {
                    Ok(function) => found.push(function),
                    Err(fail) => failure = Some(fail),
                },
            }
        }
        let side = |function: FunctionId| self.model.functions[function].side;
        if found.iter().all(|&function| self.prototype(function) == self.prototype(found[0])) {
            found.sort_by_key(|&function| {
                std::cmp::Reverse((self.preference(side(function)), side(function) != Side::Host))
            });
            found.truncate(1);
        }
        match (&found[..], failure) {
            (&[function], _) => Ok(function),
            ([], Some(fail)) => Err(fail),
            _ => bail!(set.span, "`{}` is overloaded, and nothing here says which is meant", self.text(set.name)),
        }
    }
}
