//! Where arguments and results go. PTX has no registers to run out of, so nothing is split or packed.

use hir::Ty;

use crate::gpu::{Convention, Passing};
use crate::lower::ModuleCx;

/// clang copies the bytes of an argument even if its class has a copy constructor. Here such an object stays in place.
pub(super) fn device_convention<'ctx>(
    cx: &ModuleCx<'_, 'ctx>,
    result: Ty,
    params: &[Ty],
    _: usize,
) -> Convention<'ctx> {
    let passing = |ty: Ty| match cx.program.types.record(ty) {
        Some(record) if !cx.program.records[record].trivial_for_calls => Passing::InPlace,
        _ => copy(cx, ty),
    };
    let result = match passing(result) {
        Passing::ByValue => Passing::As(cx.memory_type(result)),
        passing => passing,
    };
    Convention { result, params: params.iter().map(|&ty| (ty, passing(ty))).collect() }
}

pub(super) fn kernel_convention<'ctx>(cx: &ModuleCx<'_, 'ctx>, params: &[Ty]) -> Convention<'ctx> {
    Convention { result: Passing::Ignored, params: params.iter().map(|&ty| (ty, copy(cx, ty))).collect() }
}

fn copy<'ctx>(cx: &ModuleCx<'_, 'ctx>, ty: Ty) -> Passing<'ctx> {
    match cx.program.types.record(ty) {
        _ if ty.bare() == Ty::VOID => Passing::Ignored,
        Some(record) if cx.program.records[record].layout.is_none() => Passing::Ignored,
        Some(_) => Passing::ByValue,
        None => Passing::Direct { extend: cx.program.int_kind(ty).is_some_and(|kind| kind.bits() < 32) },
    }
}
