//! NVIDIA's builtins.

use hir::builtin::listed::Row;
use hir::builtin::nvptx::Special;
use inkwell::AtomicOrdering::{Monotonic, SequentiallyConsistent};
use inkwell::IntPredicate;
use llvm::ir::Value;

use super::{Context, atomic, listed, matrix, nvptx_atomic};

const GLOBAL_SPACE: u32 = 1;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, row: &Row) -> Value<'ctx> {
    let (ir, args) = (cx.ir, &cx.args);
    let Some(special) = Special::named(row.name) else { return listed::lower(cx, row) };
    match special {
        Special::Atomic { update, scope: None } => {
            ir.atomic_rmw(atomic::operation(cx, update), args[0], args[1], (SequentiallyConsistent, ""), false)
        }
        Special::Atomic { update, scope: Some(scope) } => {
            let scope = if scope == "cta" { "block" } else { "" };
            nvptx_atomic::update(cx, atomic::operation(cx, update), args[1], (Monotonic, scope), false)
        }
        Special::CompareAndSwap => {
            let ordering = (SequentiallyConsistent, SequentiallyConsistent, "");
            ir.extract_field(ir.cmpxchg(args[0], [args[1], args[2]], ordering, false, false), 0, "")
        }
        Special::ReadOnlyLoad => {
            let ty = cx.result_type();
            let load = ir.load(ty, ir.space_cast(args[0], GLOBAL_SPACE, ""), ir.size_of(ty), false, "");
            cx.annotate(load, "invariant.load", &[]);
            load
        }
        Special::BarrierReduction(reduction) => {
            let predicate = ir.icmp(IntPredicate::NE, args[0], args[0].ty().zero(), "");
            let intrinsic = format!("llvm.nvvm.barrier.cta.red.{reduction}.aligned.all");
            cx.convert(ir.call_intrinsic(&intrinsic, &[], &[ir.int(32, 0), predicate]), cx.result_type())
        }
        Special::AsyncCopy { cache, bytes } => {
            let sized = if args.len() > 2 { ".s" } else { "" };
            ir.call_intrinsic(&format!("llvm.nvvm.cp.async.{cache}.shared.global.{bytes}{sized}"), &[], args)
        }
        Special::Matrix(operation) => matrix::lower(cx, operation),
    }
}
