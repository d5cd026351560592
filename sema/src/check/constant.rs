//! Constant expressions, and what the evaluator needs from the checker.

use std::mem;
use std::rc::Rc;

use base::{Span, Symbol};
use frontend::ast::{self, Expr};
use hir::{Body, Constant, ExprId, ExprKind, FunctionFlags, FunctionId, GlobalId, Program, Ty};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::value::Value;
use crate::consteval::{self, NotConstant, Strictness};
use crate::model::Arg;
use crate::rules::literal;

impl consteval::Context for Checker<'_> {
    fn program(&self) -> &Program {
        &self.model.program
    }

    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        if !self.model.program.functions[function].flags.contains(FunctionFlags::CONSTEXPR) {
            return None;
        }
        self.check_body(function);
        let error = self.functions[function].diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        self.frame.unusable = error.cloned().map(Fail::from);
        self.model.program.functions[function].body.clone()
    }

    fn value(&mut self, global: GlobalId) -> Option<Constant> {
        self.global_constant(global)
    }

    fn step_limit(&mut self) -> &mut consteval::StepLimit {
        &mut self.step_limit
    }
}

impl<'a> Checker<'a> {
    pub(super) fn try_evaluate(&mut self, id: ExprId) -> Result<Constant, NotConstant> {
        self.try_evaluate_with(id, Strictness::Lenient)
    }

    pub(super) fn strictness(&self, is_strict: bool) -> Strictness {
        if is_strict { Strictness::Standard(self.options.standard) } else { Strictness::Lenient }
    }

    pub(super) fn try_evaluate_with(&mut self, id: ExprId, strictness: Strictness) -> Result<Constant, NotConstant> {
        // Evaluating may check other bodies, but never adds to this one.
        let (body, known) = (mem::take(&mut self.frame.body), mem::take(&mut self.frame.constants));
        let result = consteval::evaluate(self, &body, &known, id, strictness);
        (self.frame.body, self.frame.constants) = (body, known);
        result
    }

    pub(super) fn evaluate(&mut self, id: ExprId) -> Checked<Constant> {
        self.evaluate_with(id, Strictness::Lenient)
    }

    pub(super) fn evaluate_with(&mut self, id: ExprId, strictness: Strictness) -> Checked<Constant> {
        self.frame.unusable = None;
        self.try_evaluate_with(id, strictness).map_err(|NotConstant { span, reason }| {
            match self.frame.unusable.take() {
                Some(cause) => cause.note(span, || "a constant expression needs that here".into()),
                None => Fail::new(self.node(id).span, "this is not a constant expression").note(span, || reason.into()),
            }
        })
    }

    /// Replaces an expression by its value if it has a constant one.
    pub(super) fn folded(&mut self, id: ExprId) -> ExprId {
        self.folded_with(id, Strictness::Lenient)
    }

    fn folded_with(&mut self, id: ExprId, strictness: Strictness) -> ExprId {
        let hir::Expr { ty, span, ref kind, .. } = *self.node(id);
        if matches!(kind, ExprKind::Constant(_)) {
            return id;
        }
        self.try_evaluate_with(id, strictness)
            .map_or(id, |constant| self.pure(ExprKind::Constant(constant), ty, span).id)
    }

    /// The same for part of an expression or function, which must then pass for constant anywhere.
    pub(super) fn strictly_folded(&mut self, id: ExprId) -> ExprId {
        self.folded_with(id, self.strictness(true))
    }

    /// A template argument or other named constant as an expression.
    pub(super) fn constant_operand(&mut self, ty: Ty, constant: Constant, span: Span) -> Value {
        let id = self.pure(ExprKind::Constant(constant), ty, span).id;
        self.result(id, ty)
    }

    pub(super) fn value_arg(&mut self, value: Value) -> Checked<Arg> {
        let ty = self.decayed(value.ty).bare();
        let id = self.convert(&value.into(), ty)?;
        Ok(Arg::Value(ty, self.evaluate(id)?))
    }

    pub(super) fn constant_integer(&mut self, expr: &'a Expr<'a>) -> Checked<(Ty, i128)> {
        self.aside(expr.span, |this| {
            let value = this.value(expr)?;
            let value = this.as_integer(value)?;
            Ok((value.ty, this.evaluate_integer(value.id)?))
        })
    }

    fn evaluate_integer(&mut self, id: ExprId) -> Checked<i128> {
        Ok(if let Constant::Int(number) = self.evaluate(id)? { number } else { 0 })
    }

    pub(super) fn constant_count(&mut self, expr: &'a Expr<'a>) -> Checked<u64> {
        let (_, number) = self.constant_integer(expr)?;
        number.try_into().map_err(|_| Fail::new(expr.span, format!("{number} is out of range here")))
    }

    pub(super) fn constant_condition(&mut self, expr: &'a Expr<'a>) -> Checked<bool> {
        self.aside(expr.span, |this| {
            let value = this.value(expr)?;
            let truth = this.truth(value)?;
            Ok(this.evaluate_integer(truth)? != 0)
        })
    }

    pub(super) fn static_assert(&mut self, condition: &'a Expr<'a>, message: Option<&'a Expr<'a>>) -> Checked<()> {
        if self.constant_condition(condition)? { Ok(()) } else { Err(self.failed_assertion(condition, message)) }
    }

    pub(super) fn failed_assertion(&self, condition: &Expr, message: Option<&Expr>) -> Fail {
        let message = message.and_then(|message| self.string_text(message).ok());
        Fail::new(
            condition.span,
            format!("static assertion failed{}", message.map(|text| format!(": {text}")).unwrap_or_default()),
        )
        .named("static-assertion")
    }

    pub(super) fn string_units(&self, pieces: &[Symbol], span: Span) -> Checked<(hir::IntKind, Vec<u32>)> {
        let pieces: Vec<_> = pieces.iter().map(|&piece| self.text(piece)).collect();
        literal::string(&pieces).map_err(|message| Fail::new(span, message))
    }

    pub(super) fn string_text(&self, expr: &Expr) -> Checked<String> {
        let ast::ExprKind::String(pieces) = expr.kind else { bail!(expr.span, "expected a string literal") };
        let bytes: Vec<_> = self.string_units(pieces, expr.span)?.1.into_iter().map(|unit| unit as u8).collect();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
