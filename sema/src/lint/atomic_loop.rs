//! Floating-point atomics for which the GPU has no instruction, so that they retry a compare-and-swap.

use base::Diagnostic;
use hir::{Body, Callee, ExprId, ExprKind, Storage, Ty};

use super::{Context, whole_variable};

pub const NAME: &str = "atomic-loop";

#[derive(Clone, Copy)]
struct Operation {
    ty: Ty,
    is_shared: bool,
    is_used: bool,
}

/// `is_used` says whether the old value is wanted.
pub fn check(cx: Context, body: &Body, id: ExprId, is_used: bool) -> Option<Diagnostic> {
    let (name, args) = cx.library_call(body, id)?;
    let address = *args.first()?;
    let ty = cx.program.types.pointee(body.exprs[address].ty)?.bare();
    let is_arithmetic = ["Add", "Sub", "Min", "Max", "_add", "_sub"].iter().any(|word| name.contains(word));
    if !name.contains("tomic") || !is_arithmetic || (ty != Ty::FLOAT && ty != Ty::DOUBLE) {
        return None;
    }
    let help = loops(cx, body, id, Operation { ty, is_shared: is_shared(cx, body, address), is_used })?;
    let message = format!("`{name}` becomes a compare-and-swap loop on {}", cx.options.target.gpu.name);
    Some(Diagnostic::warning(NAME, body.exprs[id].span, message).help(help))
}

fn is_shared(cx: Context, body: &Body, pointer: ExprId) -> bool {
    match body.exprs[pointer].kind {
        ExprKind::Offset { pointer, .. } | ExprKind::Cast { value: pointer, .. } => is_shared(cx, body, pointer),
        ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
            matches!(whole_variable(body, place), Some(&ExprKind::Global(id)) if cx.program.globals[id].storage == Storage::Shared)
        }
        _ => false,
    }
}

const COMBINE: &str = "combine the values within a wave or block first, so that fewer threads contend";

/// What to do about it, if the call `id` comes down to a loop.
fn loops(cx: Context, body: &Body, id: ExprId, operation: Operation) -> Option<&'static str> {
    match body.exprs[id].kind {
        ExprKind::Builtin { builtin, .. } => match builtin.name() {
            name if name.contains("compare_exchange") => Some(COMBINE),
            name if name.ends_with("fetch_add") || name.ends_with("fetch_sub") => addition_loops(cx, operation),
            _ => None,
        },
        ExprKind::Call { callee: Callee::Direct(callee), .. } => {
            let body = cx.program.functions[callee].body.as_deref()?;
            let mut help = None;
            body.walk_live(|id, _| help = help.or_else(|| loops(cx, body, id, operation)));
            help
        }
        _ => None,
    }
}

/// The back end's choice, which a test compares with this.
fn addition_loops(cx: Context, Operation { ty, is_shared, is_used }: Operation) -> Option<&'static str> {
    let options = cx.options;
    let has = |feature| options.target.has_feature(feature);
    let has_instruction = match (ty == Ty::FLOAT, is_shared) {
        (true, true) => true,
        (true, false) => has("atomic-fadd-rtn-insts") || (has("mai-insts") && !is_used),
        (false, _) => has("gfx90a-insts") || has("gfx1250-insts"),
    };
    if !has("gfx8-insts") || (has_instruction && is_shared) {
        return None;
    }
    let keeps_denormals = ty == Ty::DOUBLE || has("gfx940-insts") || has("gfx11-insts");
    if !has_instruction {
        Some(COMBINE)
    } else if options.atomic_fine_grained_memory && !has("gfx940-insts") && !has("gfx12-insts") {
        Some(
            "the instruction does not work on fine-grained memory; drop `-fatomic-fine-grained-memory` if there is none",
        )
    } else if !keeps_denormals && !options.atomic_ignore_denormal_mode && !options.flushes_denormals {
        Some("the instruction flushes denormals; `-munsafe-fp-atomics` accepts that")
    } else {
        None
    }
}
