//! Hints about control flow, traps and clocks.

use hir::builtin::generic::Control;
use llvm::ir::Value;

use super::Context;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, control: Control) -> Option<Value<'ctx>> {
    let plain = |name| cx.ir.call_intrinsic(name, &[], &cx.args);
    let optimizing = cx.call.options.opt_level > 0;
    Some(match control {
        Control::Expect if optimizing => cx.intrinsic("expect", &cx.args),
        Control::ExpectWithProbability if optimizing && has_probability(cx) => {
            cx.intrinsic("expect.with.probability", &cx.args)
        }
        Control::Expect | Control::ExpectWithProbability | Control::Unpredictable => cx.args[0],
        Control::Assume => plain("llvm.assume"),
        Control::Unreachable => {
            cx.ir.unreachable();
            cx.ir.go_to_end(cx.ir.append_block("unreachable.cont"));
            return None;
        }
        Control::Trap => plain("llvm.trap"),
        Control::DebugTrap => plain("llvm.debugtrap"),
        Control::CycleCounter => plain("llvm.readcyclecounter"),
        Control::SteadyCounter => plain("llvm.readsteadycounter"),
    })
}

/// LLVM needs a constant from 0 to 1. Without one the hint is dropped, which changes no meaning.
fn has_probability(cx: &Context<'_, '_>) -> bool {
    let probability = cx.call.args[2].value.into_float_value().get_constant();
    probability.is_some_and(|(probability, _)| (0.0..=1.0).contains(&probability))
}
