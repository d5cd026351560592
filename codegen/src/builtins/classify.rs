//! Tests on floating-point numbers. Each gives an `int`.

use hir::builtin::generic::Classify;
use inkwell::{FloatPredicate, IntPredicate};
use llvm::ir::Value;

use super::Context;

/// The masks of NaNs, infinities, normal and subnormal numbers: the order of `fpclassify`'s arguments.
const CATEGORIES: [u32; 4] = [0x003, 0x204, 0x108, 0x090];

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, test: Classify) -> Value<'ctx> {
    let (ir, value) = (cx.ir, cx.args[0]);
    let is_any_of = |value, mask| cx.intrinsic("is.fpclass", &[value, mask]);
    let compare = |predicate| cx.fast(ir.fcmp(predicate, value, cx.args[1], "cmp"));
    let is_negative = || {
        let bits = cx.bits(value);
        ir.icmp(IntPredicate::SLT, bits, bits.ty().zero(), "")
    };
    let answer = match test {
        Classify::Is(mask) => is_any_of(value, ir.int(32, mask)),
        Classify::IsAnyOf => is_any_of(value, cx.args[1]),
        Classify::SignBit => is_negative(),
        Classify::InfinitySign => {
            let magnitude = cx.intrinsic("fabs", &[value]);
            let infinite = cx.fast(ir.fcmp(FloatPredicate::OEQ, magnitude, value.ty().real(f64::INFINITY), "isinf"));
            ir.select(infinite, ir.select(is_negative(), ir.int(32, -1), ir.int(32, 1), ""), ir.int(32, 0), "")
        }
        Classify::Category => CATEGORIES.into_iter().zip(&cx.args).rfold(cx.args[4], |otherwise, (mask, &answer)| {
            ir.select(is_any_of(cx.args[5], ir.int(32, mask)), answer, otherwise, "")
        }),
        Classify::Greater => compare(FloatPredicate::OGT),
        Classify::GreaterEqual => compare(FloatPredicate::OGE),
        Classify::Less => compare(FloatPredicate::OLT),
        Classify::LessEqual => compare(FloatPredicate::OLE),
        Classify::LessGreater => compare(FloatPredicate::ONE),
        Classify::Unordered => compare(FloatPredicate::UNO),
    };
    cx.convert(answer, cx.result_type())
}
