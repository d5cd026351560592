//! The `__builtin_amdgcn_*` functions.

use hir::builtin::amdgpu::{FloatUpdate, Special};
use hir::builtin::listed::Row;
use inkwell::values::InstructionOpcode;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};
use llvm::ir::{Slot, Value, Wrap};

use super::Context;
use super::listed::{self, parse_type};
use super::ordering::{MEMORY_SCOPES, ORDERS};

const SHARED_SPACE: u16 = 3;
const MAX_WORKGROUP_SIZE: u32 = 1024;

/// Byte offsets of the first of three fields, one for each axis.
const PACKET_WORKGROUP_SIZE: i64 = 4;
const PACKET_GRID_SIZE: i64 = 12;
const IMPLICIT_WORKGROUP_SIZE: i64 = 12;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, row: &Row) -> Value<'ctx> {
    let Some(special) = Special::named(row.name) else { return listed::lower(cx, row) };
    match special {
        Special::DispatchPointer => dispatch_packet(cx),
        Special::WorkgroupSize { axis } => workgroup_size(cx, axis.into()),
        Special::GridSize { axis } => launch_field(cx, dispatch_packet(cx), PACKET_GRID_SIZE, axis.into(), 0),
        Special::SetRegister => {
            // The back end fails on a value that it cannot prove to be the same in every lane.
            let value = if cx.args[1].as_int().is_some() {
                cx.args[1]
            } else {
                cx.intrinsic("amdgcn.readfirstlane", &cx.args[1..])
            };
            cx.ir.call_intrinsic("llvm.amdgcn.s.setreg", &[], &[cx.args[0], value])
        }
        Special::Fence => fence(cx),
        Special::ReadExec { high } => read_exec(cx, high),
        Special::DivScale => {
            let [scaled, flag] = cx.unpack(cx.intrinsic("amdgcn.div.scale", &cx.args[..3]));
            cx.store(flag, 3);
            scaled
        }
        Special::MoveDpp | Special::MoveDpp8 | Special::UpdateDpp => dpp(cx, special),
        Special::WrappingAtomic { increment } => {
            let op = if increment { AtomicRMWBinOp::UIncWrap } else { AtomicRMWBinOp::UDecWrap };
            hardware_atomic(
                cx,
                op,
                cx.args[1],
                (ORDERS.pick(cx.integer(2)), &cx.string(3)),
                cx.pointee(0).is_volatile(),
            )
        }
        Special::FloatAtomic { update, explicit } => float_atomic(cx, update, explicit),
    }
}

fn launch_data<'ctx>(cx: &Context<'_, 'ctx>, intrinsic: &str, size: u64, align: u64) -> Value<'ctx> {
    let pointer = cx.ir.call_intrinsic(intrinsic, &[], &[]);
    pointer.add_call_attribute(Slot::Result, cx.ir.int_attribute("align", align));
    pointer.add_call_attribute(Slot::Result, cx.ir.int_attribute("dereferenceable", size));
    pointer
}

fn dispatch_packet<'ctx>(cx: &Context<'_, 'ctx>) -> Value<'ctx> {
    launch_data(cx, "llvm.amdgcn.dispatch.ptr", 64, 4)
}

fn workgroup_size<'ctx>(cx: &Context<'_, 'ctx>, axis: i64) -> Value<'ctx> {
    let (base, offset) = if cx.call.options.target.code_object_version >= 5 {
        (launch_data(cx, "llvm.amdgcn.implicitarg.ptr", 256, 8), IMPLICIT_WORKGROUP_SIZE)
    } else {
        (dispatch_packet(cx), PACKET_WORKGROUP_SIZE)
    };
    let size = launch_field(cx, base, offset, axis, MAX_WORKGROUP_SIZE + 1);
    cx.annotate(size, "noundef", &[]);
    size
}

/// Loads a size, which is at least 1 and below `limit`. A limit of zero is none.
fn launch_field<'ctx>(cx: &Context<'_, 'ctx>, base: Value<'ctx>, offset: i64, axis: i64, limit: u32) -> Value<'ctx> {
    let ty = cx.result_type();
    let size = cx.ir.size_of(ty);
    let field = cx.ir.load(ty, cx.ir.byte_gep(base, offset + axis * size as i64, Wrap::Any, ""), size, false, "");
    cx.annotate(field, "range", &[ty.int(1).metadata(), ty.int(limit).metadata()]);
    cx.annotate(field, "invariant.load", &[]);
    field
}

fn fence<'ctx>(cx: &Context<'_, 'ctx>) -> Value<'ctx> {
    let fence = cx.ir.fence(ORDERS.pick(cx.integer(0)), &cx.string(1));
    let mut spaces: Vec<_> = (2..cx.args.len()).map(|index| cx.string(index)).collect();
    spaces.sort();
    spaces.dedup();
    let tag = |space: &String| [cx.ir.text("amdgpu-synchronize-as"), cx.ir.text(space)];
    match &spaces[..] {
        [] => {}
        [space] => cx.annotate(fence, "mmra", &tag(space)),
        _ => cx.annotate(fence, "mmra", &spaces.iter().map(|space| cx.ir.node(&tag(space))).collect::<Vec<_>>()),
    }
    fence
}

fn read_exec<'ctx>(cx: &Context<'_, 'ctx>, high: bool) -> Value<'ctx> {
    let ty = if high { cx.ir.int_type(64) } else { cx.result_type() };
    let mask = cx.ir.call_intrinsic("llvm.amdgcn.ballot", &[ty], &[cx.ir.int(1, 1)]);
    if high { cx.convert(cx.ir.binary(InstructionOpcode::LShr, mask, ty.int(32), ""), cx.result_type()) } else { mask }
}

/// The instructions move whole registers.
fn dpp<'ctx>(cx: &Context<'_, 'ctx>, special: Special) -> Value<'ctx> {
    let register = cx.ir.int_type(cx.ir.bits_of(cx.result_type()).max(32) as u32);
    let widened = |index: usize| cx.convert(cx.args[index], register);
    let moved = match special {
        Special::MoveDpp8 => cx.intrinsic("amdgcn.mov.dpp8", &[widened(0), cx.args[1]]),
        Special::MoveDpp => {
            cx.intrinsic("amdgcn.update.dpp", &[&[register.poison(), widened(0)], &cx.args[1..]].concat())
        }
        _ => cx.intrinsic("amdgcn.update.dpp", &[&[widened(0), widened(1)], &cx.args[2..]].concat()),
    };
    cx.convert(moved, cx.result_type())
}

fn float_atomic<'ctx>(cx: &Context<'_, 'ctx>, update: FloatUpdate, explicit: bool) -> Value<'ctx> {
    let op = match update {
        FloatUpdate::Add => AtomicRMWBinOp::FAdd,
        FloatUpdate::Min => AtomicRMWBinOp::FMin,
        FloatUpdate::Max => AtomicRMWBinOp::FMax,
    };
    // Only the name is sure to give the type: the `v2bf16` forms are declared on `short`, and vectors convert laxly.
    let value = match cx.call.builtin.name().rsplit('_').next() {
        Some(vector @ ("v2f16" | "v2bf16")) => cx.convert(cx.args[1], parse_type(cx.ir, vector)),
        _ => cx.args[1],
    };
    let old = if explicit {
        hardware_atomic(
            cx,
            op,
            value,
            (ORDERS.pick(cx.integer(2)), MEMORY_SCOPES.pick(cx.integer(3))),
            cx.integer(4) != 0,
        )
    } else {
        // At system scope the back end would expand it to a loop.
        hardware_atomic(cx, op, value, (AtomicOrdering::Monotonic, "agent"), false)
    };
    cx.convert(old, cx.result_type())
}

/// An update with the promises that let the back end use the one instruction.
fn hardware_atomic<'ctx>(
    cx: &Context<'_, 'ctx>,
    op: AtomicRMWBinOp,
    value: Value<'ctx>,
    ordering: (AtomicOrdering, &str),
    volatile: bool,
) -> Value<'ctx> {
    let update = cx.ir.atomic_rmw(op, cx.args[0], value, ordering, volatile);
    if cx.pointee(0).address_space != SHARED_SPACE {
        cx.annotate(update, "amdgpu.no.fine.grained.memory", &[]);
        if op == AtomicRMWBinOp::FAdd && value.ty() == cx.ir.float_type() {
            cx.annotate(update, "amdgpu.ignore.denormal.mode", &[]);
        }
    }
    update
}
