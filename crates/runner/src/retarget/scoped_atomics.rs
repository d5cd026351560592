//! Turns NVIDIA's intrinsics for atomics at block and system scope into LLVM's instructions, which the checks know.

use inkwell::AtomicOrdering::Monotonic;
use inkwell::AtomicRMWBinOp::*;
use llvm::ir::{Builder, Value};

use super::body::replace;

/// The intrinsics are named `llvm.nvvm.atomic.OPERATION.gen.{i,f}.{cta,sys}`.
pub fn expand<'c>(ir: &Builder<'c>, intrinsic: Value<'c>) {
    let name = intrinsic.name();
    let words: Vec<_> = name.split('.').collect();
    let ["llvm", "nvvm", "atomic", operation, "gen", class, scope, ..] = words[..] else { return };
    let scope = if scope == "cta" { "block" } else { "" };
    let update = match operation {
        "add" if class == "f" => Some(FAdd),
        "add" => Some(Add),
        "exch" => Some(Xchg),
        "min" => Some(Min),
        "max" => Some(Max),
        "inc" => Some(UIncWrap),
        "dec" => Some(UDecWrap),
        "and" => Some(And),
        "or" => Some(Or),
        "xor" => Some(Xor),
        "cas" => None,
        _ => return,
    };
    for call in intrinsic.users().collect::<Vec<_>>() {
        let args = call.arguments();
        ir.go_before(call);
        let old = match update {
            Some(update) => ir.atomic_rmw(update, args[0], args[1], (Monotonic, scope), false),
            None => {
                let pair = ir.cmpxchg(args[0], [args[1], args[2]], (Monotonic, Monotonic, scope), false, false);
                ir.extract_field(pair, 0, "")
            }
        };
        replace(call, Some(old));
    }
}
