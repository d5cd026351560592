//! The rows of the vendors' tables.
//!
//! `amdgpu.tsv` and `nvptx.tsv` are written by the `builtin_tables` example and searched in place, so they cost nothing
//! at start-up. Their lines are sorted, and hold the fields of [`Row`].

use super::operands::is_integer;
use super::{BuiltinParam, BuiltinSignature};
use crate::{FloatKind, Handle, IntKind, Program, Quals, Ty, TypeKind};

pub struct Row {
    pub name: &'static str,
    /// Separated by commas, and all needed. One that starts with `!` must be absent.
    pub(super) features: &'static str,
    /// The result, then the parameters: `u32`, `v4f32` (`vector_size`), `e2i16` (`ext_vector_type`), `const:void*3`
    /// (address space 3). `#` marks a constant.
    pub types: &'static str,
    /// With its overload suffixes and without `llvm.`. Empty for a builtin that is more than one call.
    pub intrinsic: &'static str,
    /// The intrinsic's result, then its operands: `i1`, `v4f32`, `p3`, `md` (a string as metadata), `{i32,i1}`.
    ///
    /// The arguments are passed in order, and further operands give their value, as in `i32=4`. Further arguments point
    /// to where the fields of the result go, after the first.
    pub intrinsic_types: &'static str,
}

/// The offset of a builtin's line.
pub(super) fn find(table: &str, name: &str) -> Option<usize> {
    let (mut low, mut high) = (0, table.len());
    while low < high {
        let start = table[..low.midpoint(high)].rfind('\n').map_or(0, |newline| newline + 1);
        match table[start..].split(['\t', '\r', '\n']).next()?.cmp(name) {
            std::cmp::Ordering::Equal => return Some(start),
            std::cmp::Ordering::Less => low = start + table[start..].find('\n')? + 1,
            std::cmp::Ordering::Greater => high = start,
        }
    }
    None
}

/// Every row of a table.
pub fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    table.lines().map(Row::first)
}

impl Row {
    pub(super) fn first(lines: &'static str) -> Row {
        let mut fields = lines.lines().take(1).flat_map(|line| line.split('\t'));
        let [name, features, types, intrinsic, intrinsic_types] = std::array::from_fn(|_| fields.next().unwrap_or(""));
        Row { name, features, types, intrinsic, intrinsic_types }
    }

    /// The first of the row's conditions that fails, given a test for a feature.
    pub(super) fn unmet_feature(&self, has: impl Fn(&str) -> bool) -> Option<&'static str> {
        self.features
            .split_terminator(',')
            .find(|feature| feature.strip_prefix('!').map_or_else(|| !has(feature), &has))
    }

    pub(super) fn signature(&self, program: &mut Program, args: &[Ty]) -> BuiltinSignature {
        let mut types = self.types.split(' ').map(|notation| BuiltinParam {
            ty: parse_type(program, notation.trim_start_matches('#')),
            constant: notation.starts_with('#'),
        });
        let result = types.next().map_or(Ty::VOID, |result| result.ty);
        let mut params: Vec<_> = types.collect();
        for (param, &arg) in params.iter_mut().zip(args) {
            match (program.types.pointee(arg), program.types.pointee(param.ty)) {
                (Some(given), Some(to)) if are_alike(program, given, to) => {
                    let to = program.types.requalified(given, to.quals, to.address_space);
                    param.ty = program.types.pointer(to);
                }
                _ if is_vector(program, arg) && are_alike(program, arg, param.ty) => param.ty = arg,
                _ => {}
            }
        }
        BuiltinSignature { result, params }
    }
}

fn is_vector(program: &Program, ty: Ty) -> bool {
    matches!(program.types.kind(ty), TypeKind::Vector { .. })
}

/// Any vector of the right size will do, as under clang's lax vector conversions; and `long` for `long long`.
fn are_alike(program: &Program, given: Ty, wanted: Ty) -> bool {
    let both = |test: fn(&Program, Ty) -> bool| test(program, given) && test(program, wanted);
    (both(is_vector) || both(is_integer)) && program.layout(given) == program.layout(wanted)
}

fn parse_type(program: &mut Program, notation: &str) -> Ty {
    if let Some((pointee, space)) = notation.split_once('*') {
        let (quals, pointee) = match pointee.split_once(':') {
            Some(("const", pointee)) => (Quals::CONST, pointee),
            Some((_, pointee)) => (Quals::VOLATILE, pointee),
            None => (Quals::empty(), pointee),
        };
        let pointee = parse_type(program, pointee);
        let pointee = program.types.requalified(pointee, quals, space.parse().expect("an address space"));
        return program.types.pointer(pointee);
    }
    match notation {
        "void" => Ty::VOID,
        "bool" => Ty::BOOL,
        "char" => Ty::CHAR,
        "i8" => Ty::int(IntKind::SignedChar),
        "u8" => Ty::int(IntKind::UnsignedChar),
        "i16" => Ty::int(IntKind::Short),
        "u16" => Ty::int(IntKind::UnsignedShort),
        "i32" => Ty::INT,
        "u32" => Ty::UNSIGNED,
        "i64" => Ty::LONG,
        "u64" => Ty::SIZE,
        "ll" => Ty::int(IntKind::LongLong),
        "ull" => Ty::int(IntKind::UnsignedLongLong),
        "fp16" => Ty::float(FloatKind::Fp16),
        "f16" => Ty::float(FloatKind::Float16),
        "bf16" => Ty::float(FloatKind::BFloat16),
        "f32" => Ty::FLOAT,
        "f64" => Ty::DOUBLE,
        "buffer" => program.types.intern(TypeKind::Handle(Handle::Buffer)),
        "texture" => program.types.intern(TypeKind::Handle(Handle::Texture)),
        _ => {
            let (lanes, element) = split_vector(notation);
            let element = parse_type(program, element);
            program.types.intern(TypeKind::Vector { element, lanes, ext: notation.starts_with('e') })
        }
    }
}

/// The lanes and element of a vector type in a table.
pub fn split_vector(notation: &str) -> (u32, &str) {
    let element = notation[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    (notation[1..notation.len() - element.len()].parse().expect("a count of lanes"), element)
}
