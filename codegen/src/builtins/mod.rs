//! Calls of builtin functions as LLVM IR.

mod amdgpu;
mod arithmetic;
mod atomic;
mod bits;
mod classify;
mod context;
mod hints;
mod listed;
mod math;
mod matrix;
mod memory;
mod nvptx;
mod nvptx_atomic;
mod ordering;
mod text;
mod vector;

use context::Context;
use hir::builtin::generic::Operation;
use hir::builtin::{Builtin, Row};
use hir::{Constant, Program, Ty};
use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::BasicValueEnum;
use llvm::ir::{self, Value};

use crate::LowerOptions;

/// A call that passed [`Builtin::validate`], with its arguments evaluated.
pub(crate) struct BuiltinCall<'a, 'ctx> {
    pub builtin: Builtin,
    pub args: &'a [Operand<'a, 'ctx>],
    pub result: Ty,
    pub result_type: Option<BasicTypeEnum<'ctx>>,
    pub builder: &'a Builder<'ctx>,
    pub module: &'a Module<'ctx>,
    pub program: &'a Program,
    pub options: &'a LowerOptions,
    /// Those of the innermost block, merged with the enclosing ones'. `None` falls back on the options.
    pub modes: hir::Modes,
    /// LLVM's mask.
    pub fast_math_flags: u32,
}

pub(crate) struct Operand<'a, 'ctx> {
    /// A `bool` is `i1`.
    pub value: BasicValueEnum<'ctx>,
    pub ty: Ty,
    pub constant: Option<&'a Constant>,
    pub pointee_align: Option<u64>,
    /// The alias tag for an access through a pointer as its own type.
    pub pointee_tag: Option<ir::Metadata<'ctx>>,
}

/// Leaves the builder in an unterminated block, which may be a new one.
pub(crate) fn lower<'ctx>(call: &BuiltinCall<'_, 'ctx>) -> Option<BasicValueEnum<'ctx>> {
    ir::Builder::with(call.module, call.options.value_names, |ir| {
        take_over(ir.inkwell(), call.builder);
        let value = emit(&Context::new(call, ir));
        take_over(call.builder, ir.inkwell());
        value.filter(|_| call.result != Ty::VOID).map(Value::basic)
    })
}

fn take_over<'ctx>(builder: &Builder<'ctx>, from: &Builder<'ctx>) {
    builder.position_at_end(from.get_insert_block().expect("a call is lowered inside a block"));
    if let Some(location) = from.get_current_debug_location() {
        builder.set_current_debug_location(location);
    }
}

fn emit<'ctx>(cx: &Context<'_, 'ctx>) -> Option<Value<'ctx>> {
    let operation = match cx.call.builtin.row() {
        Row::Amdgpu(row) => return Some(amdgpu::lower(cx, &row)),
        Row::Nvptx(row) => return Some(nvptx::lower(cx, &row)),
        Row::Generic(row) => row.operation,
    };
    Some(match operation {
        Operation::Bits(bits) => bits::lower(cx, bits),
        Operation::Math(function, shape) => math::lower(cx, function, shape),
        Operation::Infinity => cx.result_type().real(f64::INFINITY),
        Operation::Nan { signaling } => math::nan(cx, signaling),
        Operation::Classify(test) => classify::lower(cx, test),
        Operation::Elementwise(function, _) => vector::elementwise(cx, function),
        Operation::Reduce(function) => vector::reduce(cx, function),
        Operation::Shuffle => vector::shuffle(cx),
        Operation::Overflow(operation) => arithmetic::overflow(cx, operation),
        Operation::WithCarry(operation) => arithmetic::with_carry(cx, operation),
        Operation::Memory(operation) => memory::lower(cx, operation),
        Operation::Text(operation) => text::lower(cx, operation),
        Operation::Control(control) => return hints::lower(cx, control),
        Operation::Atomic(atomic) => return atomic::lower(cx, atomic),
    })
}
