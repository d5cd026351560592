//! Gives the GPU's result where the CPU would trap or differ.

use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Type, Value};

use super::body::{BodyCx, replace};
use crate::exec::hooks::Failure;

impl<'c> BodyCx<'_, 'c> {
    pub(super) fn arithmetic(&self, instruction: Value<'c>, op: Op) {
        let (ir, ty) = (self.ir, instruction.ty());
        match op {
            Op::SDiv | Op::SRem | Op::UDiv | Op::URem if instruction.operand(1).as_int().is_none_or(|by| by <= 0) => {
                let operands = [instruction.operand(0), instruction.operand(1)];
                let is_signed = matches!(op, Op::SDiv | Op::SRem);
                instruction.set_operand(1, self.each_lane(&operands, ty, |pair, _| self.divisor(pair, is_signed)));
            }
            // The GPU ignores the high bits of the count, where LLVM would be free to do anything.
            Op::Shl | Op::LShr | Op::AShr => {
                if let Some(bits @ (32 | 64)) = ty.int_bits() {
                    instruction.set_operand(1, ir.binary(Op::And, instruction.operand(1), ty.int(bits - 1), ""));
                }
            }
            Op::FPToSI | Op::FPToUI => {
                let (name, value) =
                    (if op == Op::FPToSI { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" }, instruction.operand(0));
                let convert = |value: &[Value<'c>], ty: Type<'c>| {
                    // The GPU saturates to 32 bits, and then drops those that do not fit.
                    let wide = ir.int_type(ty.int_bits().unwrap_or(0).max(32));
                    ir.int_cast(ir.call_intrinsic(name, &[wide, value[0].ty()], value), ty, false, "")
                };
                replace(instruction, Some(self.each_lane(&[value], ty, convert)));
            }
            _ => {}
        }
    }

    /// Fails on zero. Dividing the least integer by -1 wraps, which is what dividing it by 1 gives.
    fn divisor(&self, pair: &[Value<'c>], is_signed: bool) -> Value<'c> {
        let (ir, ty) = (self.ir, pair[1].ty());
        let equal = |left, right| ir.icmp(IntPredicate::EQ, left, right, "");
        self.fail_if(equal(pair[1], ty.zero()), Failure::DivisionByZero, "");
        if !is_signed {
            return pair[1];
        }
        let least = ir.binary(Op::Shl, ty.int(1), ty.int(ir.bits_of(ty) - 1), "");
        let overflows = ir.binary(Op::And, equal(pair[0], least), equal(pair[1], ty.all_ones()), "");
        ir.select(overflows, ty.int(1), pair[1], "")
    }

    /// Builds a result of type `ty` with `build`, lane by lane if it is a vector.
    pub fn each_lane(
        &self,
        operands: &[Value<'c>],
        ty: Type<'c>,
        build: impl Fn(&[Value<'c>], Type<'c>) -> Value<'c>,
    ) -> Value<'c> {
        let (ir, Some((lane_type, count))) = (self.ir, ty.as_vector()) else { return build(operands, ty) };
        (0..count).map(|lane| ir.int(32, lane)).fold(ty.poison(), |vector, lane| {
            let scalars: Vec<_> = operands.iter().map(|&operand| ir.extract_lane(operand, lane, "")).collect();
            ir.insert_lane(vector, build(&scalars, lane_type), lane, "")
        })
    }
}
