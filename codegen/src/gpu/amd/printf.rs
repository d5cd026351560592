//! `printf` as messages to the host, through the device library.

use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Value, Wrap};

use crate::gpu::{GENERIC, PrintfArg};
use crate::lower::BodyCx;

/// The words that one message has room for.
const MESSAGE_WORDS: usize = 7;

pub(super) fn printf<'ctx>(body: &BodyCx<'_, 'ctx>, args: &[PrintfArg<'ctx>]) -> Value<'ctx> {
    let ir = body.ir;
    let word = ir.int_type(64);
    let send = |symbol: &str, args: &[Value<'ctx>]| {
        let ty = word.function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>(), false);
        ir.call(ty, ir.function(symbol).unwrap_or_else(|| ir.add_function(symbol, ty)), args, "")
    };
    let mut message = send("__ockl_printf_begin", &[word.zero()]);
    for (index, &PrintfArg { value, ty, is_text }) in args.iter().enumerate() {
        let is_last = ir.int(32, index + 1 == args.len());
        let is_pointer = body.cx.pointer_space(ty).is_some();
        message = if is_pointer && is_text {
            let text = ir.space_cast(value, GENERIC, "");
            send("__ockl_printf_append_string_n", &[message, text, size_of_text(body, text), is_last])
        } else {
            let value = match value.ty().int_bits() {
                Some(_) => ir.int_cast(value, word, false, ""),
                None => ir.cast(if is_pointer { Op::PtrToInt } else { Op::BitCast }, value, word, ""),
            };
            let unused = [word.zero(); MESSAGE_WORDS - 1];
            send("__ockl_printf_append_args", &[&[message, ir.int(32, 1), value][..], &unused, &[is_last]].concat())
        };
    }
    ir.int_cast(message, ir.int_type(32), true, "")
}

/// Counts the terminator. A null pointer has size zero.
fn size_of_text<'ctx>(body: &BodyCx<'_, 'ctx>, text: Value<'ctx>) -> Value<'ctx> {
    let ir = body.ir;
    let (byte, word, before) = (ir.int_type(8), ir.int_type(64), body.current_block());
    let [scan, done, join] = ["strlen.while", "strlen.while.done", "strlen.join"].map(|name| ir.new_block(name));
    ir.cond_br(ir.icmp(IntPredicate::EQ, text, text.ty().zero(), ""), join, scan);

    body.enter(scan);
    let cursor = ir.phi(text.ty(), &[(text, before)], "");
    cursor.add_incoming(ir.byte_gep(cursor, 1, Wrap::Any, ""), scan);
    ir.cond_br(ir.icmp(IntPredicate::EQ, ir.load(byte, cursor, 1, false, ""), byte.zero(), ""), done, scan);

    body.enter(done);
    let [start, end] = [text, cursor].map(|pointer| ir.cast(Op::PtrToInt, pointer, word, ""));
    let size = ir.binary(Op::Add, ir.binary(Op::Sub, end, start, ""), word.int(1), "");

    body.enter(join);
    ir.phi(word, &[(size, done), (word.zero(), before)], "")
}
