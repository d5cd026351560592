//! Writes to `__constant__` memory, which the optimiser would drop in silence.

use base::Diagnostic;
use hir::{
    Body, Callee, CastKind, Expr, ExprId, ExprKind, FunctionFlags, GlobalId, LocalId, Program, StmtKind, Storage,
};

/// How many calls deep a pointer is followed.
const CALL_DEPTH: u32 = 4;

/// What a place is part of, or what a pointer plainly points into.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    Variable(GlobalId),
    /// What a local pointer or reference points to.
    Through(LocalId),
}

pub fn check(program: &Program, body: &Body) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let constant = |root| match root {
        Root::Variable(id) => Some(&program.globals[id]).filter(|global| global.storage == Storage::Constant),
        Root::Through(_) => None,
    };
    body.walk_live(|_, expr| {
        if let Some(global) =
            written(program, body, expr, &|root| constant(root).is_some(), CALL_DEPTH).and_then(constant)
        {
            let message = format!("device code cannot write to `{}`, which is in `__constant__` memory", global.name);
            diagnostics.push(
                Diagnostic::error(expr.span, message)
                    .named("constant-write")
                    .note(global.span, "declared here")
                    .help("declare it `__device__`, or set it from the host with `hipMemcpyToSymbol`"),
            );
        }
    });
    diagnostics
}

/// The `watched` object that `expr` writes to.
fn written(program: &Program, body: &Body, expr: &Expr, watched: &dyn Fn(Root) -> bool, depth: u32) -> Option<Root> {
    let root = |id| root_of(body, id).filter(|&root| watched(root));
    match &expr.kind {
        ExprKind::Assign { place, .. } | ExprKind::Update { place, .. } | ExprKind::Step { place, .. } => root(*place),
        ExprKind::Builtin { builtin, args } if writes_first_argument(builtin.name()) => root(*args.first()?),
        ExprKind::Builtin { builtin, args } if builtin.name() == "__builtin_nontemporal_store" => root(args[1]),
        ExprKind::Call { callee: Callee::Direct(id), args } => {
            let callee = &program.functions[*id];
            if callee.flags.contains(FunctionFlags::BUILT_IN) && writes_first_argument(&callee.name) {
                return root(*args.first()?);
            }
            let inner = callee.body.as_ref().filter(|_| depth > 0)?;
            let mut passed = args.iter().zip(&inner.params);
            passed.find_map(|(&arg, &param)| root(arg).filter(|_| always_writes(program, inner, param, depth - 1)))
        }
        _ => None,
    }
}

fn writes_first_argument(name: &str) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    has_any(&["atomic", "Atomic", "__sync_", "memcpy", "memmove", "memset"]) && !has_any(&["load", "::"])
}

/// Whether a function writes through `param` before it can branch. A later write may be for other callers alone.
fn always_writes(program: &Program, body: &Body, param: LocalId, depth: u32) -> bool {
    for stmt in &body.block.stmts {
        let expr = match stmt.kind {
            StmtKind::Expr(id) | StmtKind::Return(Some(id)) => &body.exprs[id],
            StmtKind::Let { .. } => continue,
            _ => return false,
        };
        if matches!(expr.kind, ExprKind::Assign { place, .. } if matches!(body.exprs[place].kind, ExprKind::Local(id) if id == param))
        {
            return false;
        }
        if written(program, body, expr, &|root| root == Root::Through(param), depth).is_some() {
            return true;
        }
    }
    false
}

fn root_of(body: &Body, mut id: ExprId) -> Option<Root> {
    loop {
        id = match body.exprs[id].kind {
            ExprKind::Global(global) => return Some(Root::Variable(global)),
            ExprKind::Load(place) if let ExprKind::Local(local) = body.exprs[place].kind => {
                return Some(Root::Through(local));
            }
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
