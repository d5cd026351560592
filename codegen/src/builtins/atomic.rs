//! `__hip_atomic_*`, `__atomic_*`, `__scoped_atomic_*`, `__opencl_atomic_*` and `__sync_*`.
//!
//! As in clang, objects are accessed as integers, except by floating-point arithmetic.

use hir::TypeKind;
use hir::builtin::atomic::{Access, Atomic, Family, Update};
use inkwell::AtomicOrdering::{self, Monotonic, Release, SequentiallyConsistent};
use inkwell::values::InstructionOpcode;
use inkwell::{AtomicRMWBinOp, IntPredicate};
use llvm::ir::{Type, Value};

use super::ordering::{
    Choices, FAILURE_ORDERS, FLAG, HIP_SCOPES, LOAD_ORDERS, MEMORY_SCOPES, OPENCL_SCOPES, ORDERS, STORE_ORDERS,
};
use super::{Context, nvptx_atomic};

const PRIVATE_SPACE: u32 = 5;

type Emitted<'ctx> = Option<Value<'ctx>>;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic) -> Emitted<'ctx> {
    match atomic.access {
        Access::Load => yield_value(cx, atomic, load(cx, atomic)?, 1),
        Access::Store => store(cx, atomic, input(cx, atomic, 1)),
        Access::Clear => store(cx, atomic, storage(cx).zero()),
        Access::FetchThen(update) | Access::ThenFetch(update) => {
            let (op, operand) = (operation(cx, update), update_operand(cx, atomic, update));
            let old = read_modify_write(cx, atomic, op, operand)?;
            let value = if atomic.access == Access::ThenFetch(update) { repeat(cx, op, old, operand) } else { old };
            yield_value(cx, atomic, value, 2)
        }
        Access::TestAndSet => {
            let old = read_modify_write(cx, atomic, AtomicRMWBinOp::Xchg, cx.ir.int(8, 1))?;
            Some(cx.ir.icmp(IntPredicate::NE, old, old.ty().zero(), "tobool"))
        }
        Access::CompareExchange { weak } => compare_exchange(cx, atomic, weak),
        Access::CompareAndSwap { yields_value } => {
            let values = [1, 2].map(|index| input(cx, atomic, index));
            let ordering = (SequentiallyConsistent, SequentiallyConsistent, "");
            let pair = cx.ir.cmpxchg(cx.args[0], values, ordering, false, false);
            Some(cx.convert(cx.ir.extract_field(pair, u32::from(!yields_value), ""), cx.result_type()))
        }
        Access::ThreadFence | Access::SignalFence => ordered(cx, atomic, &ORDERS, &|order, scope| {
            if order != Monotonic {
                cx.ir.fence(
                    order,
                    if atomic.access == Access::SignalFence { own_scope(cx, "singlethread") } else { scope },
                );
            }
            None
        }),
    }
}

/// Runs `emit` under the call's first order and its scope.
fn ordered<'ctx>(
    cx: &Context<'_, 'ctx>,
    atomic: Atomic,
    orders: &Choices<AtomicOrdering>,
    emit: &dyn Fn(AtomicOrdering, &'static str) -> Emitted<'ctx>,
) -> Emitted<'ctx> {
    let last = cx.args.len().saturating_sub(1);
    let scopes = match atomic.family {
        Family::Sync | Family::Gnu => None,
        Family::Scoped => Some(MEMORY_SCOPES),
        Family::Hip => Some(HIP_SCOPES),
        Family::OpenCl => Some(OPENCL_SCOPES),
    };
    let scoped = |order| match &scopes {
        Some(scopes) => scopes.dispatch(cx.ir, cx.args[last], &|scope| emit(order, own_scope(cx, scope))),
        None => emit(order, ""),
    };
    match (atomic.family, atomic.access) {
        (Family::Sync, Access::Clear) => scoped(Release),
        (Family::Sync, _) => scoped(SequentiallyConsistent),
        _ => orders.dispatch(cx.ir, cx.args[first_order(cx, atomic)], &scoped),
    }
}

/// The target's name for one of AMD's scopes.
fn own_scope(cx: &Context<'_, '_>, scope: &'static str) -> &'static str {
    if cx.is_nvidia() { nvptx_atomic::scope(&cx.call.options.target, scope) } else { scope }
}

fn first_order(cx: &Context<'_, '_>, atomic: Atomic) -> usize {
    cx.args.len() - usize::from(atomic.has_scope()) - atomic.orders()
}

fn storage<'ctx>(cx: &Context<'_, 'ctx>) -> Type<'ctx> {
    cx.ir.int_type(cx.pointee_size(0) as u32 * 8)
}

fn is_volatile(cx: &Context<'_, '_>, atomic: Atomic) -> bool {
    atomic.family != Family::Sync && cx.pointee(0).is_volatile()
}

fn input<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, index: usize) -> Value<'ctx> {
    if atomic.indirect { cx.load(storage(cx), index) } else { cx.convert(cx.args[index], storage(cx)) }
}

/// Makes `value` the result, or for an indirect form writes it through argument `index`.
fn yield_value<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, value: Value<'ctx>, index: usize) -> Emitted<'ctx> {
    if atomic.indirect {
        cx.store(value, index);
        return None;
    }
    Some(cx.convert(value, cx.result_type()))
}

fn load<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic) -> Emitted<'ctx> {
    let ty = storage(cx);
    ordered(cx, atomic, &LOAD_ORDERS, &|order, scope| {
        let load = cx.ir.load(ty, cx.args[0], cx.pointee_size(0), is_volatile(cx, atomic), "");
        cx.ir.make_atomic(load, order, scope);
        Some(cx.bound_bool(load))
    })
}

fn store<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, value: Value<'ctx>) -> Emitted<'ctx> {
    ordered(cx, atomic, &STORE_ORDERS, &|order, scope| {
        let store = cx.ir.store(value, cx.args[0], cx.pointee_size(0), is_volatile(cx, atomic));
        cx.ir.make_atomic(store, order, scope);
        None
    })
}

fn is_float(cx: &Context<'_, '_>) -> bool {
    matches!(cx.call.program.types.kind(cx.pointee(0)), TypeKind::Float(_))
}

pub fn operation(cx: &Context<'_, '_>, update: Update) -> AtomicRMWBinOp {
    use AtomicRMWBinOp::*;
    let by_type = |float, signed, unsigned| match () {
        () if is_float(cx) => float,
        () if cx.is_signed(cx.pointee(0)) => signed,
        () => unsigned,
    };
    match update {
        Update::Exchange => Xchg,
        Update::Add => by_type(FAdd, Add, Add),
        Update::Sub => by_type(FSub, Sub, Sub),
        Update::Min => by_type(FMin, Min, UMin),
        Update::Max => by_type(FMax, Max, UMax),
        Update::And => And,
        Update::Or => Or,
        Update::Xor => Xor,
        Update::Nand => Nand,
        Update::WrappingIncrement => UIncWrap,
        Update::WrappingDecrement => UDecWrap,
    }
}

fn update_operand<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, update: Update) -> Value<'ctx> {
    if update != Update::Exchange && is_float(cx) {
        return cx.args[1];
    }
    let operand = input(cx, atomic, 1);
    // HIP's and OpenCL's forms move a pointer by elements, and the others by bytes.
    let program = cx.call.program;
    match program.types.pointee(cx.pointee(0)).and_then(|element| program.layout(element)) {
        Some(element) if matches!(atomic.family, Family::Hip | Family::OpenCl) && update != Update::Exchange => {
            cx.ir.binary(InstructionOpcode::Mul, operand, operand.ty().int(element.size), "")
        }
        _ => operand,
    }
}

fn read_modify_write<'ctx>(
    cx: &Context<'_, 'ctx>,
    atomic: Atomic,
    op: AtomicRMWBinOp,
    operand: Value<'ctx>,
) -> Emitted<'ctx> {
    ordered(cx, atomic, &ORDERS, &|order, scope| {
        if cx.is_nvidia() {
            return Some(nvptx_atomic::update(cx, op, operand, (order, scope), is_volatile(cx, atomic)));
        }
        let update = cx.ir.atomic_rmw(op, cx.args[0], operand, (order, scope), is_volatile(cx, atomic));
        exclude_private_memory(cx, atomic, update);
        if atomic.family != Family::Sync {
            describe_memory(cx, update, op == AtomicRMWBinOp::FAdd && operand.ty() == cx.ir.float_type());
        }
        Some(update)
    })
}

/// HIP leaves atomics on a thread's own memory undefined, which spares the back end a test of the address.
fn exclude_private_memory<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, access: Value<'ctx>) {
    if atomic.family == Family::Hip && cx.pointee(0).address_space == 0 && !cx.is_nvidia() {
        let range = [PRIVATE_SPACE, PRIVATE_SPACE + 1].map(|space| cx.ir.int(32, space).metadata());
        cx.annotate(access, "noalias.addrspace", &range);
    }
}

/// Passes on what `-fatomic-*` and `[[clang::atomic]]` promise.
fn describe_memory<'ctx>(cx: &Context<'_, 'ctx>, update: Value<'ctx>, adds_floats: bool) {
    let (modes, options) = (cx.call.modes, cx.call.options);
    if !modes.atomic_fine_grained_memory.unwrap_or(options.atomic_fine_grained_memory) {
        cx.annotate(update, "amdgpu.no.fine.grained.memory", &[]);
    }
    if !modes.atomic_remote_memory.unwrap_or(options.atomic_remote_memory) {
        cx.annotate(update, "amdgpu.no.remote.memory", &[]);
    }
    if adds_floats && modes.atomic_ignore_denormal_mode.unwrap_or(options.atomic_ignore_denormal_mode) {
        cx.annotate(update, "amdgpu.ignore.denormal.mode", &[]);
    }
}

/// The value that an update stored.
pub fn repeat<'ctx>(cx: &Context<'_, 'ctx>, op: AtomicRMWBinOp, old: Value<'ctx>, operand: Value<'ctx>) -> Value<'ctx> {
    let binary = |opcode| cx.fast(cx.ir.binary(opcode, old, operand, ""));
    let extreme = |test| cx.ir.select(cx.ir.icmp(test, old, operand, ""), old, operand, "newval");
    match op {
        AtomicRMWBinOp::Add => binary(InstructionOpcode::Add),
        AtomicRMWBinOp::Sub => binary(InstructionOpcode::Sub),
        AtomicRMWBinOp::FAdd => binary(InstructionOpcode::FAdd),
        AtomicRMWBinOp::FSub => binary(InstructionOpcode::FSub),
        AtomicRMWBinOp::And => binary(InstructionOpcode::And),
        AtomicRMWBinOp::Or => binary(InstructionOpcode::Or),
        AtomicRMWBinOp::Xor => binary(InstructionOpcode::Xor),
        AtomicRMWBinOp::Nand => cx.ir.not(binary(InstructionOpcode::And), ""),
        AtomicRMWBinOp::Min => extreme(IntPredicate::SLT),
        AtomicRMWBinOp::Max => extreme(IntPredicate::SGT),
        AtomicRMWBinOp::UMin => extreme(IntPredicate::ULT),
        AtomicRMWBinOp::UMax => extreme(IntPredicate::UGT),
        AtomicRMWBinOp::FMin => cx.intrinsic("minnum", &[old, operand]),
        AtomicRMWBinOp::FMax => cx.intrinsic("maxnum", &[old, operand]),
        AtomicRMWBinOp::Xchg => operand,
        AtomicRMWBinOp::UIncWrap => {
            let next = cx.ir.binary(InstructionOpcode::Add, old, old.ty().int(1), "");
            cx.ir.select(cx.ir.icmp(IntPredicate::UGE, old, operand, ""), old.ty().zero(), next, "")
        }
        AtomicRMWBinOp::UDecWrap => {
            // Zero wraps to the greatest value, so one comparison finds both cases that start again.
            let next = cx.ir.binary(InstructionOpcode::Sub, old, old.ty().int(1), "");
            cx.ir.select(cx.ir.icmp(IntPredicate::UGE, next, operand, ""), operand, next, "")
        }
        _ => unreachable!("no builtin updates by {op:?}"),
    }
}

fn compare_exchange<'ctx>(cx: &Context<'_, 'ctx>, atomic: Atomic, weak: Option<bool>) -> Emitted<'ctx> {
    let ir = cx.ir;
    let weak = weak.map_or_else(|| cx.args[3], |weak| ir.int(1, weak));
    let attempt = |ordering, weak| {
        let values = [cx.load(storage(cx), 1), input(cx, atomic, 2)];
        let pair = ir.cmpxchg(cx.args[0], values, ordering, weak, is_volatile(cx, atomic));
        exclude_private_memory(cx, atomic, pair);
        let [old, replaced] = cx.unpack(pair);
        let (failed, end) = (ir.append_block("cmpxchg.store_expected"), ir.append_block("cmpxchg.continue"));
        ir.cond_br(replaced, end, failed);
        ir.go_to_end(failed);
        cx.store(old, 1);
        ir.br(end);
        ir.go_to_end(end);
        Some(replaced)
    };
    let failure = cx.args[first_order(cx, atomic) + 1];
    ordered(cx, atomic, &ORDERS, &|success, scope| {
        FLAG.dispatch(ir, weak, &|weak| {
            FAILURE_ORDERS.dispatch(ir, failure, &|failure| attempt((success, failure, scope), weak))
        })
    })
}
