//! Which calls wait for the whole block.

use base::{Diagnostic, Span};
use hir::{Callee, ExprKind, FunctionId, StmtKind};
use rustc_hash::FxHashMap;

use super::{Context, is_built_in};

pub const NAME: &str = "divergent-barrier";

#[derive(Default)]
pub struct Barriers(FxHashMap<FunctionId, bool>);

impl Barriers {
    pub fn is_barrier(&mut self, cx: Context, expr: &ExprKind) -> bool {
        match *expr {
            ExprKind::Builtin { builtin, ref args } if args.is_empty() => {
                matches!(builtin.name(), "__builtin_amdgcn_s_barrier" | "__syncthreads")
            }
            ExprKind::Call { callee: Callee::Direct(callee), .. } => self.waits(cx, callee),
            _ => false,
        }
    }

    pub fn waits(&mut self, cx: Context, id: FunctionId) -> bool {
        if let Some(&known) = self.0.get(&id) {
            return known;
        }
        self.0.insert(id, false);
        let function = &cx.program.functions[id];
        let waits = match function.body.as_deref() {
            _ if function.name.starts_with("__syncthreads") || function.name == "__ockl_grid_sync" => true,
            None => false,
            // A group of any kind picks its barrier at run time, so only a plain call counts.
            Some(body) if is_built_in(function) => body.block.stmts.iter().any(|stmt| {
                matches!(stmt.kind, StmtKind::Expr(id) | StmtKind::Return(Some(id)) if self.is_barrier(cx, &body.exprs[id].kind))
            }),
            Some(body) => body.exprs.values().any(|expr| self.is_barrier(cx, &expr.kind)),
        };
        self.0.insert(id, waits);
        waits
    }
}

pub fn warning(barrier: Span, condition: Span) -> Diagnostic {
    Diagnostic::warning(NAME, barrier, "only some threads of a block may reach this barrier")
        .note(condition, "this condition differs between threads")
        .help("let every thread reach the barrier, and put only the work under the condition")
}
