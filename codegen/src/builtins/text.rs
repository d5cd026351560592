//! Measuring and comparing strings. A GPU has no C library to call, so these are loops.

use hir::builtin::generic::Text;
use inkwell::IntPredicate::{EQ, NE};
use inkwell::values::InstructionOpcode::{Add, Or, Sub};
use llvm::ir::{Value, Wrap};

use super::Context;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, operation: Text) -> Value<'ctx> {
    let (ir, args) = (cx.ir, &cx.args);
    let start = ir.block().expect("a call is lowered inside a block");
    let [head, body, end] = ["text.head", "text.body", "text.end"].map(|name| ir.append_block(name));
    ir.br(head);
    ir.go_to_end(head);
    let index = ir.phi(ir.int_type(64), &[(ir.int(64, 0), start)], "index");
    let exhausted = args.get(2).map_or(ir.int(1, 0), |&count| ir.icmp(EQ, index, count, ""));
    ir.cond_br(exhausted, end, body);

    ir.go_to_end(body);
    let byte = |arg: usize| {
        let address = ir.gep(ir.int_type(8), args[arg], &[index], Wrap::InBounds, "");
        cx.convert(ir.load(ir.int_type(8), address, 1, false, ""), ir.int_type(32))
    };
    let first = byte(0);
    let is_null = ir.icmp(EQ, first, first.ty().zero(), "");
    let (result, stops) = match operation {
        Text::Length => (index, is_null),
        Text::Compare { terminated, .. } => {
            let second = byte(1);
            let differs = ir.icmp(NE, first, second, "");
            (ir.binary(Sub, first, second, ""), if terminated { ir.binary(Or, differs, is_null, "") } else { differs })
        }
    };
    index.add_incoming(ir.binary(Add, index, index.ty().int(1), ""), body);
    ir.cond_br(stops, end, head);
    ir.go_to_end(end);
    ir.phi(result.ty(), &[(result.ty().zero(), head), (result, body)], "")
}
