//! `printf` as a call of the driver's `vprintf`, which takes the arguments laid out as a struct.

use llvm::ir::Value;

use crate::gpu::{GENERIC, PrintfArg};
use crate::lower::BodyCx;

pub(super) fn printf<'ctx>(body: &BodyCx<'_, 'ctx>, args: &[PrintfArg<'ctx>]) -> Value<'ctx> {
    let ir = body.ir;
    let pointer = ir.pointer_type(GENERIC);
    let generic = |arg: &PrintfArg<'ctx>| match body.cx.pointer_space(arg.ty) {
        Some(_) => ir.space_cast(arg.value, GENERIC, ""),
        None => arg.value,
    };
    let values: Vec<_> = args.iter().map(generic).collect();
    let (format, values) = values.split_first().map_or((pointer.zero(), &[][..]), |(&format, rest)| (format, rest));
    let mut buffer = pointer.zero();
    if !values.is_empty() {
        let ty = ir.struct_type(&values.iter().map(|value| value.ty()).collect::<Vec<_>>(), false);
        (_, buffer) = body.stack_slot(ty, 8, "tmp");
        for (&value, index) in values.iter().zip(0..) {
            let (field, _) = body.struct_field(ty, (buffer, 8), index, "");
            ir.store(value, field, ir.align_of(value.ty()), false);
        }
    }
    let ty = ir.int_type(32).function(&[pointer; 2], false);
    ir.call(ty, ir.function("vprintf").unwrap_or_else(|| ir.add_function("vprintf", ty)), &[format, buffer], "")
}
