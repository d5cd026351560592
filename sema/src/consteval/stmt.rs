//! Statements and scopes.

use hir::{Block, ExprId, LocalId, Loop, LoopKind, Stmt, StmtKind};

use super::value::Value;
use super::{Frame, Outcome};

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
    /// A `switch` is skipping statements until it finds this case, or for `None` its default.
    Seek(Option<u32>),
}

impl Frame<'_, '_> {
    pub(super) fn run(&mut self, returns_value: bool) -> Outcome<Value> {
        match self.block(&self.body.block, Flow::Next)? {
            Flow::Return(value) => Ok(value),
            _ if returns_value => Err("a function that it calls ends without returning a value"),
            _ => Ok(Value::VOID),
        }
    }

    pub(super) fn full_expression<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.temporaries.len();
        let value = evaluate(self)?;
        while self.temporaries.len() > outer
            && let Some(local) = self.temporaries.pop()
        {
            self.end(local, false)?;
        }
        Ok(value)
    }

    pub(super) fn statement_expression(&mut self, block: &Block, value: Option<ExprId>) -> Outcome<Value> {
        let outer = self.variables.len();
        let Flow::Next = self.statements(&block.stmts, Flow::Next)? else {
            return Err("it jumps out of a statement expression");
        };
        let value = self.full_expression(|frame| value.map_or(Ok(Value::VOID), |value| frame.value(value)))?;
        self.end_scope(outer, false)?;
        Ok(value)
    }

    fn end_scope(&mut self, outer: usize, returning: bool) -> Outcome<()> {
        while self.variables.len() > outer
            && let Some(local) = self.variables.pop()
        {
            self.end(local, returning)?;
        }
        Ok(())
    }

    fn end(&mut self, local: LocalId, returning: bool) -> Outcome<()> {
        let is_result = self.result.is_some() && self.body.named_result == Some(local);
        if let Some(cleanup) = self.body.locals[local].cleanup.filter(|_| !(is_result && returning)) {
            self.effect(cleanup)?;
        }
        match self.locals.remove(&local) {
            Some(pointer) if !is_result => self.machine.memory.end(pointer).map(drop),
            _ => Ok(()),
        }
    }

    fn effect(&mut self, expr: ExprId) -> Outcome<()> {
        self.full_expression(|frame| frame.discard(expr))
    }

    fn test(&mut self, condition: ExprId) -> Outcome<bool> {
        self.full_expression(|frame| frame.condition(condition))
    }

    fn block(&mut self, block: &Block, entry: Flow) -> Outcome<Flow> {
        let outer = self.variables.len();
        let flow = self.nested(|frame| frame.statements(&block.stmts, entry))?;
        self.end_scope(outer, matches!(flow, Flow::Return(_)))?;
        Ok(flow)
    }

    fn statements(&mut self, stmts: &[Stmt], mut flow: Flow) -> Outcome<Flow> {
        for stmt in stmts {
            self.machine.steps.spend(1)?;
            flow = match flow {
                Flow::Next => self.statement(stmt)?,
                Flow::Seek(case) => self.seek(stmt, case)?,
                _ => break,
            };
        }
        Ok(flow)
    }

    fn statement(&mut self, stmt: &Stmt) -> Outcome<Flow> {
        match stmt.kind {
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Let { local, init } => {
                self.full_expression(|frame| frame.declare(local, init))?;
                self.variables.push(local);
            }
            StmtKind::Block(ref block) => return self.block(block, Flow::Next),
            StmtKind::If { condition, ref then, ref otherwise } => {
                if let Some(taken) = if self.test(condition)? { Some(then) } else { otherwise.as_ref() } {
                    return self.block(taken, Flow::Next);
                }
            }
            StmtKind::Loop(ref looped) => {
                if looped.kind == LoopKind::DoWhile || self.goes_on(looped)? {
                    return self.repeat(looped, Flow::Next);
                }
            }
            StmtKind::Switch { value, ref cases, ref body, .. } => {
                let value = self.full_expression(|frame| frame.value(value))?.as_int()?;
                let case = cases.iter().position(|&(first, last)| (first..=last).contains(&value));
                return Ok(match self.block(body, Flow::Seek(case.map(|case| case as u32)))? {
                    Flow::Break | Flow::Seek(_) => Flow::Next,
                    flow => flow,
                });
            }
            StmtKind::Case(_) | StmtKind::Default | StmtKind::Label(_) => {}
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(value) => return self.full_expression(|frame| frame.returned(value)).map(Flow::Return),
            StmtKind::Goto(_) | StmtKind::Asm(_) => {
                self.machine.failed_at = Some(stmt.span);
                return Err("it reaches a `goto` or `asm` statement");
            }
        }
        Ok(Flow::Next)
    }

    fn returned(&mut self, value: Option<ExprId>) -> Outcome<Value> {
        match (value, self.result) {
            (Some(value), None) => self.value(value),
            (Some(value), Some(result)) if self.body.named_result.is_none() => {
                self.initialize(result, value).map(|()| Value::VOID)
            }
            _ => Ok(Value::VOID),
        }
    }

    fn seek(&mut self, stmt: &Stmt, case: Option<u32>) -> Outcome<Flow> {
        match stmt.kind {
            StmtKind::Case(index) if case == Some(index) => Ok(Flow::Next),
            StmtKind::Default if case.is_none() => Ok(Flow::Next),
            StmtKind::Let { local, .. } if self.body.locals[local].cleanup.is_none() => {
                self.declare(local, None)?;
                self.variables.push(local);
                Ok(Flow::Seek(case))
            }
            StmtKind::Block(ref block) => self.block(block, Flow::Seek(case)),
            StmtKind::If { ref then, ref otherwise, .. } => match (self.block(then, Flow::Seek(case))?, otherwise) {
                (flow @ Flow::Seek(_), Some(otherwise)) => self.block(otherwise, flow),
                (flow, _) => Ok(flow),
            },
            StmtKind::Loop(ref looped) => self.repeat(looped, Flow::Seek(case)),
            _ => Ok(Flow::Seek(case)),
        }
    }

    fn goes_on(&mut self, looped: &Loop) -> Outcome<bool> {
        looped.condition.map_or(Ok(true), |condition| self.test(condition))
    }

    /// Runs a loop from the top of its body.
    fn repeat(&mut self, looped: &Loop, mut entry: Flow) -> Outcome<Flow> {
        loop {
            self.machine.steps.spend(1)?;
            match self.block(&looped.body, entry)? {
                Flow::Next | Flow::Continue => entry = Flow::Next,
                Flow::Break => return Ok(Flow::Next),
                flow => return Ok(flow),
            }
            if let Some(step) = looped.step {
                self.effect(step)?;
            }
            if !self.goes_on(looped)? {
                return Ok(Flow::Next);
            }
        }
    }
}
