//! Where arguments and results go.

use hir::{Field, FieldRole, Program, Ty, TypeKind};

use super::{CONSTANT, GLOBAL, STACK};
use crate::gpu::{Convention, Passing};
use crate::lower::ModuleCx;

/// The 32-bit registers that a result may fill, and that all the arguments may.
const REGISTERS: u64 = 16;

/// The parameters from `fixed` on are variadic arguments.
pub(super) fn device_convention<'ctx>(
    cx: &ModuleCx<'_, 'ctx>,
    result: Ty,
    params: &[Ty],
    fixed: usize,
) -> Convention<'ctx> {
    let mut free = REGISTERS;
    let params = params.iter().enumerate().map(|(index, &ty)| match cx.program.types.record(ty) {
        None if index >= fixed => (ty, Passing::Direct { extend: false }),
        Some(_) if index >= fixed => (ty, Passing::As(cx.memory_type(ty))),
        _ => (ty, argument(cx, ty, &mut free)),
    });
    let params = params.collect();
    let mut free = REGISTERS;
    let result = match argument(cx, result, &mut free) {
        Passing::Fields => Passing::As(cx.memory_type(result)),
        Passing::Copied(_) => Passing::InPlace,
        passing => passing,
    };
    Convention { result, params }
}

/// The host can only pass pointers to global memory, and saying so lets loads be global ones.
pub(super) fn kernel_convention<'ctx>(cx: &ModuleCx<'_, 'ctx>, params: &[Ty]) -> Convention<'ctx> {
    let types = &cx.program.types;
    let passing = |ty: Ty| {
        let scalar = if types.record(ty).is_some() { single_scalar(cx, ty) } else { Some(ty) };
        match scalar {
            None => Passing::Copied(CONSTANT),
            Some(scalar) if cx.pointer_space(scalar) == Some(0) => Passing::As(cx.ir.pointer_type(GLOBAL)),
            Some(scalar) if scalar == ty => Passing::Direct { extend: false },
            Some(scalar) => Passing::As(cx.value_type(scalar)),
        }
    };
    Convention { result: Passing::Ignored, params: params.iter().map(|&ty| (ty, passing(ty))).collect() }
}

fn argument<'ctx>(cx: &ModuleCx<'_, 'ctx>, ty: Ty, free: &mut u64) -> Passing<'ctx> {
    if ty.bare() == Ty::VOID {
        return Passing::Ignored;
    }
    let Some(record) = cx.program.types.record(ty) else {
        *free = free.saturating_sub(registers(cx, ty));
        return Passing::Direct { extend: cx.program.int_kind(ty).is_some_and(|kind| kind.bits() < 32) };
    };
    let record = &cx.program.records[record];
    if !record.trivial_for_calls {
        return Passing::InPlace;
    }
    if record.is_empty || record.layout.is_none() || record.fields.iter().all(|field| holds_nothing(cx.program, field))
    {
        return Passing::Ignored;
    }
    if let Some(scalar) = single_scalar(cx, ty) {
        return Passing::As(cx.value_type(scalar));
    }
    let size = cx.size(ty);
    if size <= 8 {
        *free = free.saturating_sub(size.div_ceil(4));
        return Passing::As(match size {
            ..=2 => cx.ir.int_type(16),
            3..=4 => cx.ir.int_type(32),
            _ => cx.ir.int_type(32).array(2),
        });
    }
    match free.checked_sub(registers(cx, ty)) {
        Some(rest) if *free > 0 => {
            *free = rest;
            Passing::Fields
        }
        _ => Passing::Copied(STACK),
    }
}

/// clang's estimate, which does not count bases.
fn registers(cx: &ModuleCx<'_, '_>, ty: Ty) -> u64 {
    match cx.program.types.kind(ty) {
        TypeKind::Vector { element, lanes, .. } => match cx.size(element) {
            2 => u64::from(lanes).div_ceil(2),
            size => size.div_ceil(4) * u64::from(lanes),
        },
        TypeKind::Record(record) => {
            let members = cx.program.records[record].fields.iter().filter(|field| field.role == FieldRole::Member);
            members.map(|field| registers(cx, field.ty)).sum()
        }
        _ => cx.size(ty).div_ceil(4),
    }
}

fn holds_nothing(program: &Program, field: &Field) -> bool {
    match program.types.kind(field.ty) {
        TypeKind::Record(record) => field.role == FieldRole::Base && program.records[record].is_empty,
        TypeKind::Array { length, .. } => length == Some(0),
        _ => field.bit_width.is_some() && field.name.is_empty(),
    }
}

/// The one scalar or vector that fills an object, however deeply it is wrapped.
fn single_scalar(cx: &ModuleCx<'_, '_>, ty: Ty) -> Option<Ty> {
    match cx.program.types.kind(ty) {
        TypeKind::Record(record) => {
            let mut fields = cx.program.records[record].fields.iter().filter(|field| !holds_nothing(cx.program, field));
            let only =
                fields.next().filter(|field| field.role != FieldRole::VirtualTable && fields.next().is_none())?;
            single_scalar(cx, only.ty).filter(|&scalar| cx.size(scalar) == cx.size(ty))
        }
        TypeKind::Array { element, length: Some(1) } => single_scalar(cx, element),
        TypeKind::Array { .. } => None,
        _ => Some(ty),
    }
}
