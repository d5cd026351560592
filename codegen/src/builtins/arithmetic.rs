//! Integer arithmetic that reports overflow or a carry.

use hir::Ty;
use hir::builtin::generic::Arithmetic;
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::Or;
use llvm::ir::Value;

use super::Context;

/// Computes in a type that holds every value of the operands' and the result's types, then narrows.
pub fn overflow<'ctx>(cx: &Context<'_, 'ctx>, operation: Arithmetic) -> Value<'ctx> {
    let ir = cx.ir;
    let types = [cx.call.args[0].ty, cx.call.args[1].ty, cx.pointee(2)];
    let signed = types.iter().any(|&ty| cx.is_signed(ty));
    let width = |ty: Ty| cx.call.program.int_kind(ty).filter(|_| ty != Ty::BOOL).map_or(1, |kind| kind.bits());
    let needed = types.map(|ty| width(ty) + u32::from(signed && !cx.is_signed(ty)));
    let wide = ir.int_type(needed.into_iter().fold(1, u32::max));

    let operands = [0, 1].map(|index| ir.int_cast(cx.args[index], wide, cx.is_signed(types[index]), ""));
    let [exact, mut overflowed] = checked(cx, operation, signed, operands);
    let result = cx.convert(exact, ir.int_type(width(types[2])));
    if result.ty() != wide {
        let lost = ir.icmp(IntPredicate::NE, exact, ir.int_cast(result, wide, cx.is_signed(types[2]), ""), "");
        overflowed = ir.binary(Or, overflowed, lost, "");
    }
    cx.store(result, 2);
    overflowed
}

pub fn with_carry<'ctx>(cx: &Context<'_, 'ctx>, operation: Arithmetic) -> Value<'ctx> {
    let [partial, first_carry] = checked(cx, operation, false, [cx.args[0], cx.args[1]]);
    let [result, second_carry] = checked(cx, operation, false, [partial, cx.args[2]]);
    cx.store(cx.convert(cx.ir.binary(Or, first_carry, second_carry, ""), result.ty()), 3);
    result
}

fn checked<'ctx>(
    cx: &Context<'_, 'ctx>,
    operation: Arithmetic,
    signed: bool,
    operands: [Value<'ctx>; 2],
) -> [Value<'ctx>; 2] {
    let stem = match operation {
        Arithmetic::Add => "add",
        Arithmetic::Sub => "sub",
        Arithmetic::Mul => "mul",
    };
    let pair = cx.intrinsic(&format!("{}{stem}.with.overflow", if signed { 's' } else { 'u' }), &operands);
    // The flag is read first, as in clang: the order reaches the instruction scheduler.
    let [flag, result] = [1, 0].map(|field| cx.ir.extract_field(pair, field, ""));
    [result, flag]
}
