//! Overload resolution, C++17 [over.match], with CUDA's preference for the caller's own side.

use std::cmp::Ordering;

use base::Span;
use frontend::ast::{DeclKind, Specifiers};
use hir::{FunctionId, Ty};
use smallvec::SmallVec;

use super::Checker;
use super::fail::{Checked, Fail};
use super::scope::Overload;
use super::signature::function_syntax;
use super::value::{Category, Operand, Value};
use crate::model::{Arg, Object, Side, TemplateId};
use crate::rules::conversion::{self, Binding, Conversion, Standard};

const MAX_CANDIDATE_NOTES: usize = 8;

#[derive(Clone, Copy)]
pub struct Call<'c> {
    pub object: Option<Value>,
    pub args: &'c [Operand],
    pub template_args: Option<&'c [Arg]>,
    /// The first argument may go through a constructor or conversion function.
    pub converts_first: bool,
    pub span: Span,
}

impl<'c> Call<'c> {
    pub fn new(object: Option<Value>, args: &'c [Operand], span: Span) -> Self {
        Call { object, args, template_args: None, converts_first: true, span }
    }
}

pub struct Candidate {
    pub target: Target,
    pub template: Option<TemplateId>,
    /// The object's first, if the call has one.
    pub conversions: SmallVec<[Conversion; 4]>,
    /// Of a conversion function's result to what is wanted.
    pub result: Option<Standard>,
    pub preference: Preference,
}

#[derive(Clone, Copy)]
pub enum Target {
    Function(FunctionId),
    /// A built-in operator on operands of these types.
    Primitive([Ty; 2]),
}

/// How well a function's side suits its caller's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preference {
    Never,
    OtherSide,
    Both,
    OwnSide,
}

pub enum Rejection {
    Count,
    Object,
    Argument(usize, Ty),
    Template(Fail),
}

#[derive(Default)]
pub struct Candidates {
    pub viable: Vec<Candidate>,
    rejected: Vec<(Overload, Rejection)>,
}

pub enum NoBest {
    Nothing,
    Ambiguous,
}

impl Checker<'_> {
    pub(super) fn preference(&self, callee: Side) -> Preference {
        match (self.frame.side, callee) {
            (_, Side::Both) => Preference::Both,
            (Side::Host, Side::Device) => Preference::OtherSide,
            (Side::Device | Side::Kernel, Side::Host) if self.frame.function.is_some() => Preference::Never,
            (Side::Device | Side::Kernel | Side::Both, Side::Host) => Preference::OtherSide,
            _ => Preference::OwnSide,
        }
    }

    pub(super) fn is_explicit(&self, overload: Overload) -> bool {
        self.overload_decl(overload).is_some_and(|decl| decl.specifiers.contains(Specifiers::EXPLICIT))
    }

    pub(super) fn add_candidates(&mut self, candidates: &mut Candidates, overloads: &[Overload], call: Call) {
        for &overload in overloads {
            match self.candidate(overload, call) {
                Ok(candidate) => candidates.viable.push(candidate),
                Err(rejection) => candidates.rejected.push((overload, rejection)),
            }
        }
    }

    fn candidate(&mut self, overload: Overload, call: Call) -> Result<Candidate, Rejection> {
        match overload {
            Overload::Function(_) if call.template_args.is_some() => Err(Rejection::Count),
            Overload::Function(function) => self.viable(function, None, call),
            Overload::Template(template) if !self.may_take(template, call.args.len()) => Err(Rejection::Count),
            Overload::Template(template) => {
                let function = self.deduce_call(template, call.template_args.unwrap_or_default(), call.args, call.span);
                self.viable(function.map_err(Rejection::Template)?, Some(template), call)
            }
        }
    }

    /// Spares deducing for a template with the wrong number of parameters.
    fn may_take(&self, template: TemplateId, count: usize) -> bool {
        let prototype = &self.pattern(template).prototype;
        if prototype.params.iter().any(|&param| self.is_expansion(param)) {
            return true;
        }
        let mut written = self.templates[template]
            .decls
            .iter()
            .filter_map(|declared| function_syntax(declared.decl))
            .flat_map(|syntax| syntax.ty.params);
        match count.cmp(&prototype.params.len()) {
            Ordering::Less => written.any(|param| matches!(param.kind, DeclKind::Variable { init: Some(_), .. })),
            Ordering::Equal => true,
            Ordering::Greater => prototype.variadic,
        }
    }

    pub(super) fn viable(
        &mut self,
        function: FunctionId,
        template: Option<TemplateId>,
        call: Call,
    ) -> Result<Candidate, Rejection> {
        let prototype = self.prototype(function).clone();
        let (given, wanted) = (call.args.len(), prototype.params.len());
        if (given > wanted && !prototype.variadic)
            || (given < wanted && self.default_argument(function, given).is_none())
        {
            return Err(Rejection::Count);
        }
        let mut conversions = SmallVec::new();
        match (call.object, prototype.object) {
            (Some(value), Some(object)) => {
                conversions.push(self.object_conversion(value, object, call.span).ok_or(Rejection::Object)?)
            }
            (Some(_), None) => conversions.push(Conversion::Any),
            (None, _) => {}
        }
        for (index, arg) in call.args.iter().enumerate() {
            conversions.push(match prototype.params.get(index) {
                Some(&param) => self
                    .conversion(arg, param, index > 0 || call.converts_first)
                    .ok_or(Rejection::Argument(index, param))?,
                None => Conversion::Ellipsis,
            });
        }
        let preference = self.preference(self.model.functions[function].side);
        Ok(Candidate { target: Target::Function(function), template, conversions, result: None, preference })
    }

    /// A function that a using-declaration or inheritance brings in counts as the derived class's own.
    fn object_conversion(&mut self, value: Value, object: Object, span: Span) -> Option<Conversion> {
        self.base_distance(value.ty, object.ty, span)?;
        let is_lvalue = value.category == Category::Named;
        let binding = match object.ref_qualifier {
            None => Binding::Object,
            Some(true) if !is_lvalue => Binding::Rvalue,
            Some(false) if is_lvalue || object.ty.is_const() => Binding::Lvalue,
            Some(_) => return None,
        };
        let standard = Standard { reference: Some(binding), ..Standard::to_base(0, object.ty) };
        object.ty.quals.contains(value.ty.quals - hir::Quals::RESTRICT).then_some(Conversion::Standard(standard))
    }

    /// The index of the best viable candidate.
    pub(super) fn best(&mut self, candidates: &mut Candidates, args: &[Operand]) -> Result<usize, NoBest> {
        let viable = &mut candidates.viable;
        let most = viable
            .iter()
            .filter(|candidate| matches!(candidate.target, Target::Function(_)))
            .map(|candidate| candidate.preference)
            .max();
        // Host code has only the device's overloads of library functions to go by, but prefers any of its own.
        let least = match most.unwrap_or(Preference::Never) {
            Preference::OwnSide => Preference::Both,
            Preference::Both if self.frame.side == Side::Host => Preference::Both,
            Preference::Never if viable.iter().all(|candidate| candidate.preference == Preference::Never) => {
                Preference::Never
            }
            _ => Preference::OtherSide,
        };
        viable.retain(|candidate| candidate.preference >= least);
        if viable.is_empty() {
            return Err(NoBest::Nothing);
        }
        if viable.len() > 1 && args.iter().any(Operand::is_opaque) {
            return Err(NoBest::Ambiguous);
        }
        let mut best = 0;
        for index in 1..viable.len() {
            if self.is_better(&viable[index], &viable[best]) {
                best = index;
            }
        }
        let beats_all = (0..viable.len()).all(|index| index == best || self.is_better(&viable[best], &viable[index]));
        if beats_all { Ok(best) } else { Err(NoBest::Ambiguous) }
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate) -> bool {
        let by_argument =
            a.conversions.iter().zip(&b.conversions).map(|(a, b)| conversion::compare(self.types(), a, b));
        let Some(by_arguments) = conversion::dominance(by_argument) else { return false };
        let ordering = by_arguments
            .then_with(|| {
                a.result
                    .zip(b.result)
                    .map_or(Ordering::Equal, |(a, b)| conversion::compare_standard(self.types(), &a, &b))
            })
            .then_with(|| match (a.template, b.template) {
                (Some(first), Some(second)) => self.order_templates(first, second, a.conversions.len()),
                (first, second) => first.is_some().cmp(&second.is_some()),
            });
        let both_functions = matches!((a.target, b.target), (Target::Function(_), Target::Function(_)));
        ordering.then(if both_functions { b.preference.cmp(&a.preference) } else { Ordering::Equal }).is_lt()
    }

    /// Resolves a call that has no built-in candidates. `what` names the callee for a message.
    pub(super) fn choose(
        &mut self,
        overloads: &[Overload],
        call: Call,
        what: impl FnOnce(&Self) -> String,
    ) -> Checked<FunctionId> {
        let mut candidates = Candidates::default();
        self.add_candidates(&mut candidates, overloads, call);
        match self.best(&mut candidates, call.args).map(|best| candidates.viable[best].target) {
            Ok(Target::Function(function)) => Ok(function),
            outcome => Err(self.no_best(
                &outcome.err().unwrap_or(NoBest::Nothing),
                &candidates,
                &what(self),
                call.args,
                call.span,
            )),
        }
    }

    pub(super) fn no_best(
        &self,
        reason: &NoBest,
        candidates: &Candidates,
        what: &str,
        args: &[Operand],
        span: Span,
    ) -> Fail {
        let types: Vec<_> = args.iter().map(|arg| self.show_operand(arg)).collect();
        let types = types.join(", ");
        if let NoBest::Ambiguous = reason {
            let functions = candidates.viable.iter().filter_map(|candidate| match candidate.target {
                Target::Function(function) => Some(function),
                Target::Primitive(_) => None,
            });
            return functions.take(MAX_CANDIDATE_NOTES).fold(
                Fail::new(span, format!("the call to {what} with `({types})` is ambiguous")).named("ambiguous-call"),
                |fail, function| {
                    fail.note(self.program().functions[function].span, || {
                        format!("candidate `{}`", self.show_signature(function))
                    })
                },
            );
        }
        let mut fail = Fail::new(span, format!("no matching {what} for `({types})`")).named("no-matching-function");
        // The nearest misses come first.
        let mut rejected: Vec<_> = candidates.rejected.iter().collect();
        rejected.sort_by_key(|(_, rejection)| matches!(rejection, Rejection::Count));
        for (overload, rejection) in rejected.iter().take(MAX_CANDIDATE_NOTES) {
            let Some(decl) = self.overload_decl(*overload) else { continue };
            fail = fail.note(decl.span, || self.why_rejected(*overload, rejection, args));
        }
        match rejected.len().saturating_sub(MAX_CANDIDATE_NOTES) {
            0 => fail,
            more => fail.note(span, || format!("{more} more candidates are not shown")),
        }
    }

    fn why_rejected(&self, overload: Overload, rejection: &Rejection, args: &[Operand]) -> String {
        let (candidate, count) = match overload {
            Overload::Function(function) => {
                (format!("candidate `{}`", self.show_signature(function)), self.prototype(function).params.len())
            }
            Overload::Template(template) => ("this template".into(), self.pattern(template).prototype.params.len()),
        };
        match rejection {
            Rejection::Count if count == args.len() => format!("{candidate} takes no template arguments"),
            Rejection::Count => {
                format!("{candidate} takes {count} argument{}, not {}", if count == 1 { "" } else { "s" }, args.len())
            }
            Rejection::Object => format!("{candidate} cannot be called on this object: its qualifiers do not allow it"),
            Rejection::Argument(index, param) => {
                let given = args.get(*index).map(|arg| format!(", not `{}`", self.show_operand(arg)));
                format!(
                    "{candidate} wants `{}` as argument {}{}",
                    self.show(*param),
                    index + 1,
                    given.unwrap_or_default()
                )
            }
            Rejection::Template(fail) => format!("{candidate} is ignored: {}", fail.diagnostic().message),
        }
    }

    pub(super) fn show_operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Value(value) => self.show(value.ty),
            Operand::List(_) => "{...}".into(),
            Operand::Overloads(set) => self.text(set.name).into(),
        }
    }

    pub(super) fn show_signature(&self, function: FunctionId) -> String {
        let prototype = self.prototype(function);
        let params: Vec<_> = prototype.params.iter().map(|&param| self.show(param)).collect();
        format!("{} {}({})", self.show(prototype.result), self.show_function(function), params.join(", "))
    }
}
