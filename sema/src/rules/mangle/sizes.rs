//! A known `sizeof` inside a dependent expression is written as a literal of the type that its operator converts it to.

use frontend::ast::{BinaryOp, UnaryOp};
use hir::{Constant, Ty};

use super::Mangler;
use crate::model::{Arg, ParamKind, Term};
use crate::rules::arithmetic::{common_type, promote};

impl Mangler<'_, '_> {
    /// The operands of `term`, as they are written.
    pub(super) fn operands(&self, term: &Term) -> Vec<Arg> {
        let convert = |(operand, to): (&Arg, Option<Ty>)| match operand {
            Arg::Term(term) if let Term::Size(size) = **term => {
                let value = if to == Some(Ty::BOOL) { (size != 0).into() } else { size };
                Arg::Value(
                    to.filter(|&to| self.model.program.int_kind(to).is_some()).unwrap_or(Ty::SIZE),
                    Constant::Int(value),
                )
            }
            _ => operand.clone(),
        };
        self.conversions(term).into_iter().map(convert).collect()
    }

    /// Each operand with the type that it becomes. Nothing is converted while the type of any is dependent.
    fn conversions<'t>(&self, term: &'t Term) -> Vec<(&'t Arg, Option<Ty>)> {
        let types = &self.model.program.types;
        let promoted = |arg| self.term_type(arg).map(|ty| promote(types, ty));
        let common = |a, b| common_type(types, promoted(a)?, promoted(b)?);
        let both = |a, b, ty| vec![(a, ty), (b, ty)];
        match term {
            Term::Unary(UnaryOp::Not, a) => vec![(a, promoted(a).and(Some(Ty::BOOL)))],
            Term::Unary(_, a) => vec![(a, promoted(a))],
            Term::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, a, b) => {
                both(a, b, common(a, b).and(Some(Ty::BOOL)))
            }
            Term::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Comma, a, b) => {
                let (left, right) = promoted(a).zip(promoted(b)).unzip();
                vec![(a, left), (b, right)]
            }
            Term::Binary(_, a, b) => both(a, b, common(a, b)),
            Term::Conditional(test, a, b) => {
                let result = promoted(test).and(common(a, b));
                vec![(test, result.and(Some(Ty::BOOL))), (a, result), (b, result)]
            }
            _ => Vec::new(),
        }
    }

    /// An integer type that promotes as that of `arg` does, unless that is dependent.
    fn term_type(&self, arg: &Arg) -> Option<Ty> {
        use BinaryOp::*;
        let ty = match arg {
            Arg::Value(ty, _) => *ty,
            Arg::Term(term) => match &**term {
                Term::Size(_) | Term::SizeofType(_) => Ty::SIZE,
                Term::Global(global) => self.model.program.globals[*global].ty,
                Term::Param(index) => match self.pattern(self.subject?)?.params.get(*index as usize)?.kind {
                    ParamKind::Value(ty) => ty,
                    _ => return None,
                },
                Term::Binary(Eq | Ne | Lt | Le | Gt | Ge, ..) => self.conversions(term)[0].1.and(Some(Ty::BOOL))?,
                Term::Binary(Comma, ..) | Term::Conditional(..) => self.conversions(term)[1].1?,
                _ => self.conversions(term).first()?.1?,
            },
            _ => return None,
        };
        self.model.program.int_kind(ty).map(Ty::int)
    }
}
