//! Writes to `__constant__` memory, which the optimiser would drop in silence.

use base::Diagnostic;
use hir::{Body, Callee, CastKind, Expr, ExprId, ExprKind, FunctionFlags, GlobalId, Program, Storage};

pub fn check(program: &Program, body: &Body) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    body.walk_live(|_, expr| {
        let global = written(program, expr).and_then(|target| variable_of(body, target)).map(|id| &program.globals[id]);
        if let Some(global) = global.filter(|global| global.storage == Storage::Constant) {
            let message = format!("device code cannot write to `{}`, which is in `__constant__` memory", global.name);
            diagnostics.push(
                Diagnostic::error(expr.span, message)
                    .note(global.span, "declared here")
                    .help("declare it `__device__`, or set it from the host with `hipMemcpyToSymbol`"),
            );
        }
    });
    diagnostics
}

/// The place that `expr` writes, or the pointer that it writes through.
fn written(program: &Program, expr: &Expr) -> Option<ExprId> {
    let (name, args) = match &expr.kind {
        ExprKind::Assign { place, .. } | ExprKind::Update { place, .. } | ExprKind::Step { place, .. } => {
            return Some(*place);
        }
        ExprKind::Builtin { builtin, args } => (builtin.name(), args),
        ExprKind::Call { callee: Callee::Direct(id), args }
            if program.functions[*id].flags.contains(FunctionFlags::BUILT_IN) =>
        {
            (program.functions[*id].name.as_str(), args)
        }
        _ => return None,
    };
    let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let writes = has_any(&["atomic", "Atomic", "__sync_"]) && !has_any(&["load", "lock_free", "::"]);
    args.first().copied().filter(|_| writes)
}

/// The variable that a place is part of, or that a pointer plainly points into.
fn variable_of(body: &Body, mut id: ExprId) -> Option<GlobalId> {
    loop {
        id = match body.exprs[id].kind {
            ExprKind::Global(global) => return Some(global),
            ExprKind::Field { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Lane { base, .. }
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Deref(base)
            | ExprKind::AddressOf(base)
            | ExprKind::Decay(base)
            | ExprKind::Offset { pointer: base, .. }
            | ExprKind::Cast {
                kind: CastKind::Identity | CastKind::PointerToPointer | CastKind::ToBase { .. },
                value: base,
            } => base,
            _ => return None,
        };
    }
}
