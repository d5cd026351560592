//! Branches, loops and their labels.

use std::collections::BTreeMap;

use base::Span;
use frontend::ast::{self, BinaryOp, Condition, Decl, Expr, Position, StmtKind as Syntax, UnaryOp};
use hir::{Block, ExprId, Loop, LoopHints, LoopKind, Stmt, StmtKind, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::jumps::Point;
use super::local::VariableId;
use super::lookup::Wanted;
use super::value::{Operand, OverloadSet, Value};

pub struct Switch {
    /// `None` if the condition is in error.
    ty: Option<Ty>,
    cases: Vec<(i128, i128)>,
    /// From the first value of each case to its last.
    sorted: BTreeMap<i128, (i128, Span)>,
    has_default: bool,
    start: Point,
}

fn block_of(stmts: Vec<Stmt>) -> Block {
    Block { stmts, ..Block::default() }
}

impl<'a> Checker<'a> {
    /// What the head declares goes in a block around the statement.
    pub(super) fn control(&mut self, stmt: &'a ast::Stmt<'a>, hints: LoopHints, out: &mut Vec<Stmt>) -> Checked<()> {
        let is_plain = matches!(stmt.kind, Syntax::If { init: None, condition: Condition::Expr(_), .. });
        let mut head = Vec::new();
        let mut check = |this: &mut Self| this.controlled(stmt, hints, &mut head);
        let kind = if is_plain { check(self) } else { self.in_block(check) };
        let kind = match kind? {
            Some(kind) if !head.is_empty() || matches!(stmt.kind, Syntax::For { .. }) => {
                head.push(Stmt { kind, span: stmt.span });
                head[0].span = stmt.span;
                StmtKind::Block(block_of(head))
            }
            Some(kind) => kind,
            None => return Ok(()),
        };
        out.push(Stmt { kind, span: stmt.span });
        Ok(())
    }

    /// `None` after an error in the head; the body is checked all the same.
    fn controlled(
        &mut self,
        stmt: &'a ast::Stmt<'a>,
        hints: LoopHints,
        head: &mut Vec<Stmt>,
    ) -> Checked<Option<StmtKind>> {
        if let Syntax::If { init: Some(init), .. }
        | Syntax::Switch { init: Some(init), .. }
        | Syntax::For { init, .. } = stmt.kind
        {
            self.statement(init, head);
        }
        Ok(match stmt.kind {
            Syntax::If { is_constexpr: true, condition, then, otherwise, .. } if !self.is_surveying() => {
                Some(self.constant_if(condition, then, otherwise, head)?)
            }
            Syntax::If { condition, then, otherwise, .. } => {
                let condition = self.condition(condition, stmt, head);
                let (then, otherwise) =
                    (self.substatement(then), otherwise.map(|otherwise| self.substatement(otherwise)));
                condition.map(|condition| StmtKind::If { condition, then, otherwise })
            }
            Syntax::Switch { condition, body, .. } => self.switch(condition, body, stmt, head),
            Syntax::While { condition, body } => {
                self.counted_loop(LoopKind::While, Some(condition), None, body, stmt, hints)
            }
            Syntax::For { condition, step, body, .. } => {
                self.counted_loop(LoopKind::For, condition, step, body, stmt, hints)
            }
            Syntax::DoWhile { body, condition } => {
                let body = self.loop_body(body);
                let condition = self.condition(Condition::Expr(condition), stmt, head);
                condition.map(|_| {
                    StmtKind::Loop(Box::new(Loop { kind: LoopKind::DoWhile, condition, step: None, body, hints }))
                })
            }
            Syntax::RangeFor { variable, range, body } => self.range_for(variable, range, body, stmt, hints, head),
            _ => None,
        })
    }

    fn tested(&mut self, condition: Condition<'a>, head: &mut Vec<Stmt>) -> Checked<Value> {
        match condition {
            Condition::Expr(expr) => self.value(expr),
            Condition::Decl(decl) => {
                self.declare_local(decl, head)?;
                let Some(entity) = self.lookup(decl.name, Position::END, Wanted::Any, decl.span)? else {
                    bail!(decl.span, "expected a condition")
                };
                self.entity_value(&entity, decl.name, decl.span)
            }
        }
    }

    fn condition(&mut self, condition: Condition<'a>, stmt: &ast::Stmt, head: &mut Vec<Stmt>) -> Option<ExprId> {
        let truth = self.tested(condition, head).and_then(|value| self.truth(value));
        self.recover(truth, stmt.tokens).map(|truth| self.strictly_folded(truth))
    }

    fn constant_if(
        &mut self,
        condition: Condition<'a>,
        then: &'a ast::Stmt<'a>,
        otherwise: Option<&'a ast::Stmt<'a>>,
        head: &mut Vec<Stmt>,
    ) -> Checked<StmtKind> {
        let holds = match condition {
            Condition::Expr(expr) => self.constant_condition(expr)?,
            Condition::Decl(_) => {
                let value = self.tested(condition, head)?;
                let truth = self.truth(value)?;
                !self.evaluate(truth)?.is_zero()
            }
        };
        let (taken, discarded) = if holds { (Some(then), otherwise) } else { (otherwise, Some(then)) };
        if let Some(discarded) = discarded {
            self.host.skip(discarded.tokens);
        }
        Ok(StmtKind::Block(taken.map(|taken| self.substatement(taken)).unwrap_or_default()))
    }

    fn loop_body(&mut self, body: &'a ast::Stmt<'a>) -> Block {
        self.frame.loops += 1;
        let body = self.substatement(body);
        self.frame.loops -= 1;
        body
    }

    fn counted_loop(
        &mut self,
        kind: LoopKind,
        written: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a ast::Stmt<'a>,
        stmt: &'a ast::Stmt<'a>,
        hints: LoopHints,
    ) -> Option<StmtKind> {
        let mut declared = Vec::new();
        let (mut condition, mut body, step) = self.in_block(|this| {
            let condition = written.map(|condition| this.condition(condition, stmt, &mut declared));
            let step = step.map(|step| match written {
                Some(Condition::Decl(decl)) => {
                    bail!(decl.span, "a `for` with a step cannot declare a variable in its condition")
                }
                _ => this.value(step).map(|step| this.discard(step)),
            });
            let step = this.recover(step.transpose(), stmt.tokens);
            (condition, this.loop_body(body), step)
        });
        if let (Some(Some(truth)), false) = (condition, declared.is_empty()) {
            // The variable is made anew for each pass.
            let leave = block_of(vec![Stmt { kind: StmtKind::Break, span: stmt.span }]);
            declared.push(Stmt {
                kind: StmtKind::If { condition: truth, then: body, otherwise: Some(leave) },
                span: stmt.span,
            });
            (condition, body) = (None, block_of(declared));
        }
        let condition = match condition {
            Some(truth) => Some(truth?),
            None => None,
        };
        Some(StmtKind::Loop(Box::new(Loop { kind, condition, step: step?, body, hints })))
    }

    /// C++17 [stmt.ranged].
    fn range_for(
        &mut self,
        variable: &'a Decl<'a>,
        range: &'a Expr<'a>,
        body: &'a ast::Stmt<'a>,
        stmt: &ast::Stmt,
        hints: LoopHints,
        head: &mut Vec<Stmt>,
    ) -> Option<StmtKind> {
        let parts = self.range_parts(range, head);
        let parts = self.recover(parts, stmt.tokens);
        let element = match parts {
            Some((_, _, element)) => element,
            None if self.frame.lenient => self.unknown(Ty::OPAQUE, range.span),
            None => return None,
        };
        let mut stmts = Vec::new();
        self.host.settle(variable.name, variable.position);
        let declared = self.automatic(variable, None, Some(element), &mut stmts);
        if self.recover(declared, stmt.tokens).is_none() && !self.frame.lenient {
            return None;
        }
        stmts.push(Stmt { kind: StmtKind::Block(self.loop_body(body)), span: body.span });
        let (condition, step, _) = parts?;
        Some(StmtKind::Loop(Box::new(Loop {
            kind: LoopKind::For,
            condition: Some(condition),
            step: Some(step),
            body: block_of(stmts),
            hints,
        })))
    }

    /// The condition, the step and the element.
    fn range_parts(&mut self, range: &'a Expr<'a>, head: &mut Vec<Stmt>) -> Checked<(ExprId, ExprId, Value)> {
        let (span, operand) = (range.span, self.operand(range)?);
        let range = self.hold(operand, false, span, head)?;
        let begin = self.range_end(range, "begin", span)?;
        let begin = self.hold(begin, true, span, head)?;
        let end = self.range_end(range, "end", span)?;
        let end = self.hold(end, true, span, head)?;
        let [compared, stepped, read, end] =
            [begin, begin, begin, end].map(|variable| self.use_variable(variable, span));
        let unfinished = self.binary(BinaryOp::Ne, compared?, end?, span)?;
        let step = self.unary(UnaryOp::PreIncrement, stepped?, span)?;
        Ok((self.truth(unfinished)?, self.discard(step), self.unary(UnaryOp::Deref, read?, span)?))
    }

    fn range_end(&mut self, range: VariableId, which: &str, span: Span) -> Checked<Operand> {
        let (range, name) = (self.use_variable(range, span)?, self.names.intern(which));
        let end = match self.kind(range.ty) {
            TypeKind::Array { length: Some(length), .. } => {
                let offset = self.integer(Ty::LONG, if which == "end" { length.into() } else { 0 }, span);
                self.binary(BinaryOp::Add, range, offset, span)
            }
            TypeKind::Record(record) if self.lookup_member(record, name, span)?.is_some() => {
                self.call_member(range, name, &[], span)
            }
            _ => {
                let overloads = self.associated_functions(name, &[range.ty], Position::END, span);
                self.call_overloads(&OverloadSet::implied(name, overloads, None, span), &[range.into()], span)
            }
        };
        end.map(Operand::Value)
    }

    fn switch(
        &mut self,
        condition: Condition<'a>,
        body: &'a ast::Stmt<'a>,
        stmt: &ast::Stmt,
        head: &mut Vec<Stmt>,
    ) -> Option<StmtKind> {
        let value = self.tested(condition, head).and_then(|value| self.as_integer(value));
        let value = self.recover(value, stmt.tokens).map(|value| self.promote(value));
        self.frame.switches.push(Switch {
            ty: value.map(|value| value.ty),
            cases: Vec::new(),
            sorted: BTreeMap::new(),
            has_default: false,
            start: self.frame.jumps.point,
        });
        let body = self.substatement(body);
        let Switch { cases, has_default, .. } = self.frame.switches.pop()?;
        Some(StmtKind::Switch { value: self.strictly_folded(value?.id), cases, has_default, body })
    }

    pub(super) fn label(&mut self, stmt: &'a ast::Stmt<'a>) -> Checked<StmtKind> {
        let span = stmt.span;
        let range = match stmt.kind {
            Syntax::Label(name, _) if !self.frame.jumps.add_label(name) => {
                bail!(span, "redefinition of the label `{}`", self.text(name))
            }
            Syntax::Label(name, _) => return Ok(StmtKind::Label(name)),
            Syntax::Case { value, last, .. } => {
                Some([self.constant_integer(value)?.1, self.constant_integer(last.unwrap_or(value))?.1])
            }
            _ => None,
        };
        let kind = self.frame.switches.last().and_then(|switch| self.program().int_kind(switch.ty?));
        let Some(switch) = self.frame.switches.last_mut() else { bail!(span, "this label is not in a switch") };
        self.frame.jumps.check_entry(switch.start, self.frame.jumps.point, span)?;
        let Some([first, last]) = range.map(|range| range.map(|value| kind.map_or(value, |kind| kind.wrap(value))))
        else {
            if std::mem::replace(&mut switch.has_default, true) {
                bail!(span, "this switch already has a `default`");
            }
            return Ok(StmtKind::Default);
        };
        if let Some((_, &(_, earlier))) = switch.sorted.range(..=last).next_back().filter(|(_, other)| other.0 >= first)
        {
            return Err(
                Fail::new(span, format!("duplicate case value {first}")).note(earlier, || "the earlier case".into())
            );
        }
        switch.sorted.insert(first, (last, span));
        switch.cases.push((first, last));
        Ok(StmtKind::Case(switch.cases.len() as u32 - 1))
    }
}
