//! `__builtin_elementwise_*`, `__builtin_reduce_*` and `__builtin_shufflevector`.

use hir::TypeKind;
use llvm::ir::Value;

use super::Context;

/// How LLVM's intrinsics name the type of the first argument's lanes.
fn prefix(cx: &Context<'_, '_>) -> char {
    match cx.lanes(0).0 {
        TypeKind::Float(_) => 'f',
        TypeKind::Int(kind) if kind.is_signed() => 's',
        _ => 'u',
    }
}

pub fn elementwise<'ctx>(cx: &Context<'_, 'ctx>, function: &str) -> Value<'ctx> {
    let name = match (function, prefix(cx)) {
        ("abs", 'u') => return cx.args[0],
        ("abs", 's') => return cx.intrinsic("abs", &[cx.args[0], cx.ir.int(1, false)]),
        ("abs", _) => "fabs".into(),
        ("min" | "max", 'f') => format!("{function}num"),
        ("min" | "max" | "add_sat" | "sub_sat", sign) => format!("{sign}{}", function.replace('_', ".")),
        ("popcount", _) => "ctpop".into(),
        _ => function.into(),
    };
    cx.intrinsic(&name, &cx.args)
}

pub fn reduce<'ctx>(cx: &Context<'_, 'ctx>, function: &str) -> Value<'ctx> {
    let name = match function {
        "min" | "max" | "minimum" | "maximum" => format!("vector.reduce.{}{function}", prefix(cx)),
        _ => format!("vector.reduce.{function}"),
    };
    cx.intrinsic(&name, &cx.args)
}

pub fn shuffle<'ctx>(cx: &Context<'_, 'ctx>) -> Value<'ctx> {
    let available = cx.lanes(0).1.map_or(0, |lanes| 2 * lanes);
    let mask = (2..cx.args.len()).map(|index| u32::try_from(cx.integer(index)).ok().filter(|&lane| lane < available));
    cx.ir.shuffle(cx.args[0], Some(cx.args[1]), mask, "shuffle")
}
