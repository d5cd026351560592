//! Builtins that the GPU lacks, or whose constant arguments it cannot encode.

use base::Diagnostic;
use hir::gpu::Target;
use hir::{Body, ExprKind, Program};

pub fn check(program: &Program, target: &Target, body: &Body) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    body.walk_live(|_, expr| {
        let ExprKind::Builtin { builtin, args } = &expr.kind else { return };
        let constants = args.iter().map(|&arg| match &body.exprs[arg].kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        });
        if let Err(message) = builtin.validate(program, target, &constants.collect::<Vec<_>>()) {
            diagnostics.push(Diagnostic::error(expr.span, message).named("invalid-builtin"));
        }
    });
    diagnostics
}
