//! Counting, reversing and rotating the bits of an integer.

use hir::builtin::generic::Bits;
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::{Add, And, Sub};
use llvm::ir::Value;

use super::Context;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, operation: Bits) -> Value<'ctx> {
    let (ir, value) = (cx.ir, cx.args[0]);
    let (zero, one) = (value.ty().zero(), value.ty().int(1));
    let is_zero = || ir.icmp(IntPredicate::EQ, value, zero, "iszero");
    let zeros = |name| cx.intrinsic(name, &[value, ir.int(1, true)]);
    let result = match operation {
        Bits::LeadingZeros | Bits::TrailingZeros => {
            let count = zeros(if operation == Bits::LeadingZeros { "ctlz" } else { "cttz" });
            let count = cx.convert(count, cx.result_type());
            cx.args.get(1).map_or(count, |&fallback| ir.select(is_zero(), fallback, count, ""))
        }
        Bits::LeadingSignBits => {
            let negative = ir.icmp(IntPredicate::SLT, value, zero, "isneg");
            let magnitude = ir.select(negative, ir.not(value, "not"), value, "");
            ir.binary(Sub, cx.intrinsic("ctlz", &[magnitude, ir.int(1, false)]), one, "")
        }
        Bits::FirstSet => {
            let position = ir.binary(Add, zeros("cttz"), one, "");
            ir.select(is_zero(), zero, position, "ffs")
        }
        Bits::Population => cx.intrinsic("ctpop", &[value]),
        Bits::Parity => ir.binary(And, cx.intrinsic("ctpop", &[value]), one, ""),
        Bits::SwapBytes if value.ty() == ir.int_type(8) => value,
        Bits::SwapBytes => cx.intrinsic("bswap", &[value]),
        Bits::Reverse => cx.intrinsic("bitreverse", &[value]),
        Bits::RotateLeft => cx.intrinsic("fshl", &[value, value, cx.args[1]]),
        Bits::RotateRight => cx.intrinsic("fshr", &[value, value, cx.args[1]]),
        Bits::Abs => cx.intrinsic("abs", &[value, ir.int(1, !cx.call.options.wrapping_overflow)]),
    };
    cx.convert(result, cx.result_type())
}
