//! `switch`, with GNU case ranges.

use hir::ExprId;
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Block, Value};

use super::BodyCx;

/// A longer range is tested by a comparison instead of being listed.
const LONGEST_LISTED_RANGE: u128 = 64;

pub(super) struct Switch<'a, 'ctx> {
    instruction: Value<'ctx>,
    cases: &'a [(i128, i128)],
    default: Block<'ctx>,
    /// Where values that no listed case has go: the tests for long ranges, which end at the default.
    unlisted: Block<'ctx>,
}

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    pub(super) fn lower_switch(
        &mut self,
        value: ExprId,
        cases: &'a [(i128, i128)],
        has_default: bool,
        body: &'a hir::Block,
    ) {
        self.ensure_block();
        let exit = self.new_target("sw.epilog");
        let value = self.full_value(value);
        let default = if has_default { self.ir.new_block("sw.default") } else { exit.block };
        let instruction = self.ir.switch(value, default, cases.len());
        self.ir.go_nowhere();
        let outer = (
            self.switch.replace(Switch { instruction, cases, default, unlisted: default }),
            self.break_to.replace(exit),
        );
        self.block(body);
        (self.switch, self.break_to) = outer;
        self.enter_if_used(exit.block);
    }

    pub(super) fn lower_default(&self) {
        self.enter(self.switch.as_ref().expect("`default` is in a switch").default);
    }

    pub(super) fn lower_case(&mut self, case: u32, follows_case: bool, only_breaks: bool) {
        let ir = self.ir;
        let exit =
            self.break_to.filter(|exit| only_breaks && self.cx.optimizing() && exit.depth == self.cleanups.depth());
        let block = match (ir.block().filter(|_| follows_case), exit) {
            (Some(shared), _) => shared,
            (None, Some(exit)) => {
                self.branch(exit.block);
                exit.block
            }
            (None, None) => {
                self.enter(ir.new_block("sw.bb"));
                self.current_block()
            }
        };
        let switch = self.switch.as_mut().expect("`case` is in a switch");
        let value = switch.instruction.operand(0);
        let (ty, (low, high)) = (value.ty(), switch.cases[case as usize]);
        // Only a 128-bit unsigned range can start above zero and end below it without being empty.
        let wraps = ty.int_bits() == Some(128) && low >= 0 && high < 0;
        let span = high.wrapping_sub(low);
        if high < low && !wraps {
            return;
        }
        if (span as u128) < LONGEST_LISTED_RANGE {
            return (0..=span).for_each(|step| switch.instruction.add_case(ty.int(low.wrapping_add(step)), block));
        }
        let (aside, test) = (self.cx.aside, ir.new_block("sw.caserange"));
        test.append_to(self.value);
        aside.go_to_end(test);
        let inside =
            aside.icmp(IntPredicate::ULE, aside.binary(Op::Sub, value, ty.int(low), ""), ty.int(span), "inbounds");
        aside.cond_br(inside, block, switch.unlisted);
        switch.unlisted = test;
        switch.instruction.set_default_case(test);
    }
}
