//! Statements: blocks, jumps and `return`. A failure ends at its statement, so one run reports several.

use base::Span;
use frontend::ast::{self, Expr, FloatPragmas, StmtKind as Syntax};
use hir::{Block, Contract, ExprKind, LoopHints, Modes, Stmt, StmtKind, Ty};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::value::{Category, Operand, Value};
use crate::model::Dependent;

pub fn modes(float: FloatPragmas) -> Modes {
    let contract = float.contract.map(|contract| match contract {
        ast::Contract::Off => Contract::Off,
        ast::Contract::On => Contract::On,
        ast::Contract::Fast => Contract::Fast,
    });
    Modes { contract, reassociate: float.reassociate, reciprocal: float.reciprocal, ..Modes::default() }
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, stmts: &'a [ast::Stmt<'a>], out: &mut Vec<Stmt>) {
        for stmt in stmts {
            self.statement(stmt, out);
        }
    }

    fn block(&mut self, block: ast::Block<'a>) -> Block {
        let mut stmts = Vec::new();
        self.in_block(|this| this.statements(block.stmts, &mut stmts));
        Block { stmts, modes: modes(block.float) }
    }

    /// The body of an `if` or a loop.
    pub(super) fn substatement(&mut self, stmt: &'a ast::Stmt<'a>) -> Block {
        let mut stmts = Vec::new();
        match stmt.kind {
            Syntax::Block(block) => return self.block(block),
            Syntax::Decls(_) => self.in_block(|this| this.statement(stmt, &mut stmts)),
            // No scope is made, so that looking up a name costs the same all along an `else if` chain.
            _ => self.statement(stmt, &mut stmts),
        }
        Block { stmts, modes: Modes::default() }
    }

    pub(super) fn statement(&mut self, stmt: &'a ast::Stmt<'a>, out: &mut Vec<Stmt>) {
        self.hinted_statement(stmt, LoopHints::default(), out);
    }

    fn hinted_statement(&mut self, stmt: &'a ast::Stmt<'a>, hints: LoopHints, out: &mut Vec<Stmt>) {
        if stmt.tokens.start < stmt.tokens.end {
            self.frame.position = stmt.tokens.start;
        }
        let outcome = self.nested(stmt.span, |this| this.checked_statement(stmt, hints, out));
        self.recover(outcome, stmt.tokens);
        self.note_statement(stmt);
    }

    pub(super) fn recover<T>(&mut self, outcome: Checked<T>, tokens: ast::TokenRange) -> Option<T> {
        self.capture_pending();
        let blame = |fail: Fail| {
            self.report(&fail);
            self.host.blame(tokens, fail);
        };
        outcome.map_err(blame).ok()
    }

    fn checked_statement(&mut self, stmt: &'a ast::Stmt<'a>, mut hints: LoopHints, out: &mut Vec<Stmt>) -> Checked<()> {
        let span = stmt.span;
        let kind = match stmt.kind {
            Syntax::Empty => return Ok(()),
            Syntax::Expr(expr) => {
                let value = self.value(expr)?;
                StmtKind::Expr(self.discard(value))
            }
            Syntax::Decls(decls) => {
                for decl in decls {
                    let outcome = self.declare_local(decl, out);
                    self.recover(outcome, decl.tokens);
                }
                return Ok(());
            }
            Syntax::Block(block) => StmtKind::Block(self.block(block)),
            Syntax::If { .. }
            | Syntax::Switch { .. }
            | Syntax::While { .. }
            | Syntax::DoWhile { .. }
            | Syntax::For { .. }
            | Syntax::RangeFor { .. } => {
                return self.control(stmt, hints, out);
            }
            Syntax::Case { body, .. } | Syntax::Default(body) | Syntax::Label(_, body) => {
                let label = self.label(stmt);
                out.extend(self.recover(label, stmt.tokens).map(|kind| Stmt { kind, span }));
                self.statement(body, out);
                return Ok(());
            }
            Syntax::Goto(label) => {
                self.frame.jumps.add_goto(label, span);
                StmtKind::Goto(label)
            }
            Syntax::Break if self.frame.loops == 0 && self.frame.switches.is_empty() => {
                bail!(span, "`break` is not in a loop or switch")
            }
            Syntax::Break => StmtKind::Break,
            Syntax::Continue if self.frame.loops == 0 => bail!(span, "`continue` is not in a loop"),
            Syntax::Continue => StmtKind::Continue,
            Syntax::Return(value) => return self.return_statement(value, span, out),
            Syntax::Asm(asm) => StmtKind::Asm(Box::new(self.asm(asm)?)),
            Syntax::Try { body, handlers } if self.frame.lenient => {
                self.statement(body, out);
                for (param, handler) in handlers {
                    self.in_block(|this| {
                        if let Some(param) = param {
                            this.bind(
                                this.frame.scope,
                                param.name,
                                super::scope::Entity::Failed(Fail::new(span, "an exception is not known")),
                            );
                        }
                        this.statement(handler, out);
                    });
                }
                return Ok(());
            }
            Syntax::Try { .. } => bail!(span, "`try` is not supported in device code"),
            Syntax::Attributed(attributes, inner) => {
                let read = self.loop_hints(attributes, &mut hints).and_then(|()| self.atomic_modes(attributes));
                let Some(modes) = self.recover(read, stmt.tokens).flatten() else {
                    self.hinted_statement(inner, hints, out);
                    return Ok(());
                };
                let inner = Stmt { kind: StmtKind::Block(self.substatement(inner)), span };
                StmtKind::Block(Block { stmts: vec![inner], modes })
            }
            Syntax::Error(error) => return Err(error.into()),
        };
        out.push(Stmt { kind, span });
        Ok(())
    }

    fn return_statement(&mut self, expr: Option<&'a Expr<'a>>, span: Span, out: &mut Vec<Stmt>) -> Checked<()> {
        let operand = expr.map(|expr| self.operand(expr)).transpose()?;
        let Some(function) = self.frame.function else { bail!(span, "`return` is not in a function") };
        let declared = self.prototype(function).result;
        if self.is_dependent(declared) {
            let deduced = self.deduce_result(declared, expr, operand.clone(), span)?;
            let result = self.program().functions[function].result;
            if !self.is_dependent(result) && result != deduced {
                bail!(
                    span,
                    "this returns `{}`, but an earlier `return` gave `{}`",
                    self.show(deduced),
                    self.show(result)
                );
            }
            self.model.program.functions[function].result = deduced;
        }
        self.return_operand(operand, self.program().functions[function].result, span, out)
    }

    fn deduce_result(
        &mut self,
        declared: Ty,
        expr: Option<&'a Expr<'a>>,
        operand: Option<Operand>,
        span: Span,
    ) -> Checked<Ty> {
        let (Some(expr), Some(operand)) = (expr, operand) else { return Ok(Ty::VOID) };
        let value = self.single(operand)?;
        match self.model.dependent(declared) {
            Some(Dependent::DecltypeAuto) => self.decltype_of(expr, value),
            _ => self.deduce_auto(declared, value.ty, value.category, span),
        }
    }

    pub(super) fn return_operand(
        &mut self,
        operand: Option<Operand>,
        result: Ty,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let value = match (operand, result.bare() == Ty::VOID) {
            (None, true) => None,
            (None, false) => bail!(span, "this function must return a value of type `{}`", self.show(result)),
            (Some(Operand::Value(value)), true) if value.ty.bare() == Ty::VOID => {
                out.push(Stmt { kind: StmtKind::Expr(value.id), span });
                None
            }
            (Some(_), true) => bail!(span, "this function returns `void`, not a value"),
            (Some(operand), false) => Some(self.returned_value(&operand, result)?),
        };
        out.push(Stmt { kind: StmtKind::Return(value), span });
        Ok(())
    }

    /// A local that is returned is moved if it can be, C++17 [class.copy.elision].
    fn returned_value(&mut self, operand: &Operand, result: Ty) -> Checked<hir::ExprId> {
        let local = operand.as_value().and_then(|value| match self.node(value.id).kind {
            ExprKind::Local(local) if self.is_record(result) && self.is_record(value.ty) && !value.ty.is_volatile() => {
                Some((local, value))
            }
            _ => None,
        });
        let id = match local.map(|(_, value)| self.convert(&value.moved().into(), result)) {
            Some(Ok(moved)) => moved,
            _ => self.convert(operand, result)?,
        };
        let named = local.filter(|(_, value)| value.ty.bare() == result.bare());
        self.frame.returned.push(named.map(|(local, _)| (local, id)));
        Ok(id)
    }

    /// GNU's `({ ... })`.
    pub(super) fn statement_expression(&mut self, block: ast::Block<'a>, span: Span) -> Checked<Value> {
        let (stmts, last) = match block.stmts {
            [stmts @ .., ast::Stmt { kind: Syntax::Expr(last), .. }] => (stmts, Some(*last)),
            stmts => (stmts, None),
        };
        self.in_block(|this| {
            let mut checked = Block { stmts: Vec::new(), modes: modes(block.float) };
            this.statements(stmts, &mut checked.stmts);
            let last = last.map(|last| this.value(last)).transpose()?;
            let ty = last.map_or(Ty::VOID, |last| this.decayed(last.ty).bare());
            let value = match last {
                Some(last) if ty == Ty::VOID => Some(last.id),
                last => last.map(|last| this.convert(&last.into(), ty)).transpose()?,
            };
            Ok(this.make(ExprKind::Block { block: Box::new(checked), value }, ty, Category::Pure, span))
        })
    }
}
