//! Functions that can end without returning their value. LLVM deletes every path that does.

use base::Diagnostic;
use hir::{
    Block, Body, Callee, CastKind, ExprId, ExprKind, Function, FunctionFlags, LoopKind, Program, StmtKind, Ty, TypeKind,
};

const NEVER_RETURNING_BUILTINS: [&str; 4] =
    ["__builtin_trap", "__builtin_unreachable", "__builtin_abort", "__builtin_amdgcn_endpgm"];

/// `runs` says whether a kernel reaches the function.
pub fn check(program: &Program, function: &Function, body: &Body, runs: bool) -> Option<Diagnostic> {
    if function.result.bare() == Ty::VOID || function.flags.contains(FunctionFlags::BUILT_IN) {
        return None;
    }
    if !(Flow { program, body, breaks: false, continues: false }).block(&body.block, true) {
        return None;
    }
    let mut has_return = false;
    body.walk_stmts(|stmt| has_return |= matches!(stmt.kind, StmtKind::Return(_)));
    let name = &function.name;
    Some(if runs && !has_return {
        Diagnostic::error(function.span, format!("`{name}` must return a value, but has no `return` statement"))
            .named("return-type")
            .help("return a value, or make the result type `void`")
    } else {
        Diagnostic::warning(
            "return-type",
            function.span,
            format!("`{name}` can reach its end without returning a value"),
        )
    })
}

struct Flow<'p> {
    program: &'p Program,
    body: &'p Body,
    /// Whether a reachable `break` or `continue` has been seen in the innermost statement that takes one.
    breaks: bool,
    continues: bool,
}

impl Flow<'_> {
    /// Whether the end of `block` is reachable, given whether its start is.
    fn block(&mut self, block: &Block, reachable: bool) -> bool {
        block.stmts.iter().fold(reachable, |reachable, stmt| self.statement(&stmt.kind, reachable))
    }

    fn statement(&mut self, stmt: &StmtKind, reachable: bool) -> bool {
        match stmt {
            StmtKind::Expr(expr) => reachable && !self.never_returns(*expr),
            StmtKind::Let { .. } | StmtKind::Asm(_) => reachable,
            StmtKind::Block(block) => self.block(block, reachable),
            StmtKind::If { condition, then, otherwise } => {
                let known = self.body.constant_condition(*condition);
                let enters_otherwise = reachable && known != Some(true);
                self.block(then, reachable && known != Some(false))
                    | otherwise.as_ref().map_or(enters_otherwise, |block| self.block(block, enters_otherwise))
            }
            StmtKind::Loop(looped) => {
                let outer = (std::mem::take(&mut self.breaks), std::mem::take(&mut self.continues));
                let repeats = self.block(&looped.body, reachable) || self.continues;
                let tests = repeats || (reachable && looped.kind != LoopKind::DoWhile);
                let may_stop =
                    looped.condition.is_some_and(|condition| self.body.constant_condition(condition) != Some(true));
                let ends = self.breaks || (tests && may_stop);
                (self.breaks, self.continues) = outer;
                ends
            }
            StmtKind::Switch { value, has_default, body, .. } => {
                let outer = std::mem::take(&mut self.breaks);
                let ends = self.block(body, false) || self.breaks || !(*has_default || self.is_enum(*value));
                self.breaks = outer;
                reachable && ends
            }
            StmtKind::Case(_) | StmtKind::Default | StmtKind::Label(_) => true,
            StmtKind::Break => {
                self.breaks |= reachable;
                false
            }
            StmtKind::Continue => {
                self.continues |= reachable;
                false
            }
            StmtKind::Goto(_) | StmtKind::Return(_) => false,
        }
    }

    /// A `switch` on an enum is taken to list every enumerator.
    fn is_enum(&self, value: ExprId) -> bool {
        let expr = &self.body.exprs[value];
        matches!(self.program.types.kind(expr.ty), TypeKind::Enum(_))
            || matches!(expr.kind, ExprKind::Cast { value, .. } if self.is_enum(value))
    }

    fn never_returns(&self, expr: ExprId) -> bool {
        match self.body.exprs[expr].kind {
            ExprKind::Call { callee: Callee::Direct(id), .. } => {
                self.program.functions[id].flags.contains(FunctionFlags::NO_RETURN)
            }
            ExprKind::Builtin { builtin, .. } => NEVER_RETURNING_BUILTINS.contains(&builtin.name()),
            ExprKind::Cast { kind: CastKind::ToVoid, value } => self.never_returns(value),
            ExprKind::Comma(first, second) => self.never_returns(second) || self.never_returns(first),
            ExprKind::Conditional { condition, then, otherwise } => match self.body.constant_condition(condition) {
                Some(taken) => self.never_returns(if taken { then } else { otherwise }),
                None => self.never_returns(then) && self.never_returns(otherwise),
            },
            _ => false,
        }
    }
}
