//! Atomic updates for NVIDIA GPUs.
//!
//! LLVM 22 writes every `atomicrmw` that PTX has as a relaxed one at device scope, whatever its order and scope. So
//! the order becomes fences here, and the system scope an intrinsic or a compare-and-swap loop.

use hir::gpu::Target;
use inkwell::AtomicOrdering::{self, *};
use inkwell::AtomicRMWBinOp;
use inkwell::values::InstructionOpcode;
use llvm::ir::Value;

use super::{Context, atomic};

const FIRST_WITH_CLUSTERS: u32 = 900;

/// The narrowest of PTX's scopes that holds one of AMD's.
pub fn scope(target: &Target, scope: &str) -> &'static str {
    match scope {
        "" => "",
        "cluster" if target.gpu.isa_version >= FIRST_WITH_CLUSTERS => "cluster",
        "cluster" | "agent" => "device",
        _ => "block",
    }
}

/// Updates what the first argument points to, and gives the old value.
pub fn update<'ctx>(
    cx: &Context<'_, 'ctx>,
    op: AtomicRMWBinOp,
    operand: Value<'ctx>,
    (order, scope): (AtomicOrdering, &str),
    volatile: bool,
) -> Value<'ctx> {
    if matches!(order, Release | AcquireRelease | SequentiallyConsistent) {
        cx.ir.fence(if order == AcquireRelease { Release } else { order }, scope);
    }
    let old = match scope {
        "" => system_instruction(cx, op, operand).unwrap_or_else(|| system_loop(cx, op, operand, volatile)),
        _ => cx.ir.atomic_rmw(op, cx.args[0], operand, (Monotonic, scope), volatile),
    };
    if matches!(order, Acquire | AcquireRelease | SequentiallyConsistent) {
        cx.ir.fence(Acquire, scope);
    }
    old
}

fn system_instruction<'ctx>(cx: &Context<'_, 'ctx>, op: AtomicRMWBinOp, operand: Value<'ctx>) -> Option<Value<'ctx>> {
    use AtomicRMWBinOp::*;
    let (ir, ty) = (cx.ir, operand.ty());
    let (name, operand) = match (op, ir.bits_of(ty)) {
        (_, ..32) => return None,
        (Add | FAdd, _) => ("add", operand),
        (Sub, _) => ("add", ir.binary(InstructionOpcode::Sub, ty.zero(), operand, "")),
        (FSub, _) => ("add", ir.fneg(operand, "")),
        (Xchg, _) => ("exch", operand),
        (And, _) => ("and", operand),
        (Or, _) => ("or", operand),
        (Xor, _) => ("xor", operand),
        (Min, _) => ("min", operand),
        (Max, _) => ("max", operand),
        (UIncWrap, 32) => ("inc", operand),
        (UDecWrap, 32) => ("dec", operand),
        _ => return None,
    };
    let (class, pointer) = (if ty.int_bits().is_some() { 'i' } else { 'f' }, ir.space_cast(cx.args[0], 0, ""));
    let intrinsic = format!("llvm.nvvm.atomic.{name}.gen.{class}.sys");
    Some(ir.call_intrinsic(&intrinsic, &[ty, pointer.ty()], &[pointer, operand]))
}

fn system_loop<'ctx>(cx: &Context<'_, 'ctx>, op: AtomicRMWBinOp, operand: Value<'ctx>, volatile: bool) -> Value<'ctx> {
    let (ir, pointer) = (cx.ir, cx.args[0]);
    let storage = ir.int_type(ir.bits_of(operand.ty()) as u32);
    let first = ir.load(storage, pointer, ir.size_of(storage), volatile, "");
    ir.make_atomic(first, Monotonic, "");
    let (again, end) = (ir.append_block("atomicrmw.start"), ir.append_block("atomicrmw.end"));
    ir.br(again);
    ir.go_to_end(again);
    let expected = ir.phi(storage, &[(first, first.block())], "loaded");
    let old = cx.convert(expected, operand.ty());
    let desired = cx.bits(atomic::repeat(cx, op, old, operand));
    let [found, replaced] =
        cx.unpack(ir.cmpxchg(pointer, [expected, desired], (Monotonic, Monotonic, ""), false, volatile));
    expected.add_incoming(found, again);
    ir.cond_br(replaced, end, again);
    ir.go_to_end(end);
    old
}
