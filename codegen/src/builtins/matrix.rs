//! NVIDIA's warp-wide matrix builtins. They take a fragment as an array, and the intrinsics as separate registers.

use hir::builtin::nvptx::{Matrix, MatrixStep};
use llvm::ir::{Type, Value, Wrap};

use super::Context;

const REGISTER_ALIGN: u64 = 4;
const LAYOUTS: [&str; 2] = ["row", "col"];

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, matrix: Matrix<'_>) -> Value<'ctx> {
    let (ir, args) = (cx.ir, &cx.args);
    let Matrix { shape, element, .. } = matrix;
    let mover = |action: &str, memory: Value<'ctx>| {
        let layout = LAYOUTS[cx.integer(3) as usize];
        ir.intrinsic(&format!("llvm.nvvm.wmma.{shape}.{action}.{layout}.stride.{element}"), &[memory.ty()])
    };
    match matrix.step {
        MatrixStep::Load(fragment) => {
            let load = mover(&format!("load.{fragment}"), args[1]);
            write_fragment(cx, cx.fast(ir.call(load.global_type(), load, &args[1..3], "")))
        }
        MatrixStep::Store => {
            let store = mover("store.d", args[0]);
            let params = store.global_type().params();
            let registers = read_fragment(cx, 1, &params[1..params.len() - 1]);
            ir.call(store.global_type(), store, &[&args[..1], &registers, &args[2..3]].concat(), "")
        }
        MatrixStep::Multiply { sums, bitwise } => {
            let layout = cx.integer(4) as usize;
            let (a, b) = (LAYOUTS[layout / 2], LAYOUTS[layout % 2]);
            let types = sums.map_or(element.into(), |(result, addend)| format!("{result}.{addend}"));
            let variant = match bitwise {
                Some(operation) => format!("{operation}.popc.{a}.{b}.{types}"),
                None => format!("{a}.{b}.{types}{}", if cx.integer(5) == 0 { "" } else { ".satfinite" }),
            };
            let multiply = ir.intrinsic(&format!("llvm.nvvm.wmma.{shape}.mma.{variant}"), &[]);
            let (params, [first, second]) = (multiply.global_type().params(), matrix.factor_registers());
            let fragments = [&params[..first], &params[first..first + second], &params[first + second..]];
            let registers: Vec<_> =
                (1..).zip(fragments).flat_map(|(arg, types)| read_fragment(cx, arg, types)).collect();
            write_fragment(cx, cx.fast(ir.call(multiply.global_type(), multiply, &registers, "")))
        }
    }
}

fn register<'ctx>(cx: &Context<'_, 'ctx>, arg: usize, index: usize) -> Value<'ctx> {
    cx.ir.byte_gep(cx.args[arg], (index as u64 * cx.pointee_size(arg)) as i64, Wrap::Any, "")
}

fn read_fragment<'ctx>(cx: &Context<'_, 'ctx>, arg: usize, types: &[Type<'ctx>]) -> Vec<Value<'ctx>> {
    let load = |(index, &ty)| cx.ir.load(ty, register(cx, arg, index), REGISTER_ALIGN, false, "");
    types.iter().enumerate().map(load).collect()
}

/// Writes a call's result through the first argument.
fn write_fragment<'ctx>(cx: &Context<'_, 'ctx>, call: Value<'ctx>) -> Value<'ctx> {
    for index in 0..call.ty().fields().len().max(1) {
        let value = if call.ty().is_struct() { cx.ir.extract_field(call, index as u32, "") } else { call };
        cx.ir.store(value, register(cx, 0, index), REGISTER_ALIGN, false);
    }
    call
}
