//! Checks on arguments that all families of builtins share. An error is the text that follows the builtin's name.

use std::ops::RangeInclusive;

use super::{integer_argument, string_argument};
use crate::{Constant, Program, Quals, Ty, TypeKind};

/// The type of an argument that decides the types of the call, if `accept` likes it.
pub fn deciding<T>(args: &[Ty], index: usize, wanted: &str, accept: impl Fn(Ty) -> Option<T>) -> Result<T, String> {
    args.get(index).and_then(|&ty| accept(ty)).ok_or_else(|| format!("needs {wanted} as argument {}", index + 1))
}

/// The element type of a vector, or else `ty` itself.
pub fn element(program: &Program, ty: Ty) -> Ty {
    match program.types.kind(ty) {
        TypeKind::Vector { element, .. } => element,
        _ => ty,
    }
}

pub fn is_integer(program: &Program, ty: Ty) -> bool {
    matches!(program.types.kind(ty), TypeKind::Int(_))
}

pub fn is_float(program: &Program, ty: Ty) -> bool {
    matches!(program.types.kind(ty), TypeKind::Float(_))
}

pub fn is_scalar(program: &Program, ty: Ty) -> bool {
    program.int_kind(ty).is_some() || matches!(program.types.kind(ty), TypeKind::Float(_) | TypeKind::Pointer(_))
}

pub fn pointer_to_const(program: &mut Program, ty: Ty) -> Ty {
    let to = program.types.qualified(ty, Quals::CONST);
    program.types.pointer(to)
}

pub fn integer(args: &[Option<&Constant>], index: usize) -> Result<i128, String> {
    let value = args.get(index).copied().flatten().and_then(integer_argument);
    value.ok_or_else(|| format!("needs a constant integer as argument {}", index + 1))
}

pub fn string(program: &Program, args: &[Option<&Constant>], index: usize) -> Result<String, String> {
    let text = args.get(index).copied().flatten().and_then(|constant| string_argument(program, constant));
    text.ok_or_else(|| format!("needs a string literal as argument {}", index + 1))
}

pub fn within(args: &[Option<&Constant>], index: usize, range: RangeInclusive<i128>) -> Result<(), String> {
    let wanted = format!("a value from {} to {}", range.start(), range.end());
    satisfying(args, index, &wanted, |value| range.contains(&value))
}

pub fn satisfying(
    args: &[Option<&Constant>],
    index: usize,
    wanted: &str,
    accept: impl Fn(i128) -> bool,
) -> Result<(), String> {
    let value = integer(args, index)?;
    if accept(value) { Ok(()) } else { Err(format!("needs {wanted} as argument {}, not {value}", index + 1)) }
}
