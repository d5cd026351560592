//! Copying, filling, allocating and streaming memory.

use hir::Ty;
use hir::builtin::generic::Memory;
use llvm::ir::{Slot, Value};

use super::Context;

const ALLOCA_ALIGN: u64 = 16;
const MAX_ASSUMED_ALIGN: i128 = 1 << 32;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, operation: Memory) -> Value<'ctx> {
    let (ir, args) = (cx.ir, &cx.args);
    match operation {
        Memory::Copy { inline } => block(cx, if inline { "llvm.memcpy.inline" } else { "llvm.memcpy" }, None),
        Memory::Move => block(cx, "llvm.memmove", None),
        Memory::Set { inline } => {
            let byte = cx.convert(args[1], ir.int_type(8));
            block(cx, if inline { "llvm.memset.inline" } else { "llvm.memset" }, Some(byte))
        }
        Memory::Alloca => {
            let bytes = ir.alloca_bytes(args[0]);
            bytes.set_align(ALLOCA_ALIGN);
            cx.convert(bytes, cx.result_type())
        }
        Memory::NontemporalLoad => {
            let ty = if cx.call.result == Ty::BOOL { ir.int_type(8) } else { cx.result_type() };
            cx.convert(nontemporal(cx, cx.bound_bool(cx.load(ty, 0))), cx.result_type())
        }
        Memory::NontemporalStore => nontemporal(cx, cx.store(args[0], 1)),
        Memory::Prefetch => {
            let given = |index: usize, default: i32| args.get(index).copied().unwrap_or(ir.int(32, default));
            let (for_writing, locality, is_data) = (given(1, 0), given(2, 3), ir.int(32, 1));
            cx.intrinsic("prefetch", &[args[0], for_writing, locality, is_data])
        }
        Memory::AssumeAligned => {
            let align = ir.int(64, cx.integer(1).min(MAX_ASSUMED_ALIGN));
            ir.assume_that("align", &[&[args[0], align], &args[2..]].concat());
            args[0]
        }
    }
}

/// Fills the block at the first argument with `byte`, or else from the second argument. Gives its address.
fn block<'ctx>(cx: &Context<'_, 'ctx>, intrinsic: &str, byte: Option<Value<'ctx>>) -> Value<'ctx> {
    let (ir, args) = (cx.ir, &cx.args);
    let pointers = if byte.is_some() { 1 } else { 2 };
    let overloads: Vec<_> = args[..pointers].iter().chain(&args[2..]).map(|arg| arg.ty()).collect();
    let call = ir.call_intrinsic(intrinsic, &overloads, &[args[0], byte.unwrap_or(args[1]), args[2], ir.int(1, false)]);
    for index in 0..pointers {
        call.add_call_attribute(Slot::Param(index as u32), ir.int_attribute("align", cx.align(index)));
    }
    args[0]
}

fn nontemporal<'ctx>(cx: &Context<'_, 'ctx>, access: Value<'ctx>) -> Value<'ctx> {
    cx.annotate(access, "nontemporal", &[cx.ir.int(32, 1).metadata()]);
    access
}
