//! The `__builtin_amdgcn_*` functions.
//!
//! `amdgpu.tsv` is written by the `amdgpu_builtins` example and searched in place, so it costs nothing at start-up.
//! Its lines are sorted, and hold the fields of [`Row`]. A builtin that we do not support has only a name.

mod constants;

use super::operands::{deciding, is_float, is_integer};
use super::{BuiltinParam, BuiltinSignature};
use crate::gpu::Target;
use crate::{Constant, FloatKind, IntKind, Program, Quals, Ty, TypeKind};

pub const PREFIX: &str = "__builtin_amdgcn_";
pub(super) const TABLE: &str = include_str!("amdgpu.tsv");

pub struct Row {
    pub name: &'static str,
    /// Separated by commas, and all needed. One that starts with `!` must be absent.
    features: &'static str,
    /// The result, then the parameters: `u32`, `v4f32` (`vector_size`), `e2i16` (`ext_vector_type`), `const:void*3`
    /// (address space 3). `#` marks a constant.
    types: &'static str,
    /// With its overload suffixes and without `llvm.`. Empty for a [`Special`].
    pub intrinsic: &'static str,
    /// The intrinsic's result, then its operands: `i1`, `v4f32`, `p3`, `pair:i32`. The arguments are passed in order,
    /// and any further operands are zero.
    pub intrinsic_types: &'static str,
}

/// A builtin that is more than a call of one intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    DispatchPointer,
    WorkgroupSize {
        axis: u8,
    },
    GridSize {
        axis: u8,
    },
    Fence,
    ReadExec {
        high: bool,
    },
    DivScale,
    MoveDpp,
    MoveDpp8,
    UpdateDpp,
    WrappingAtomic {
        increment: bool,
    },
    /// `explicit` ones also take an order, a scope and whether the access is volatile.
    FloatAtomic {
        update: FloatUpdate,
        explicit: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatUpdate {
    Add,
    Min,
    Max,
}

impl Special {
    pub fn named(name: &str) -> Option<Special> {
        let axis = |letter| ["x", "y", "z"].iter().position(|&axis| axis == letter).map(|axis| axis as u8);
        let float_atomic = |operation: &str, explicit| {
            let updates = [("fadd", FloatUpdate::Add), ("fmin", FloatUpdate::Min), ("fmax", FloatUpdate::Max)];
            let (_, update) = updates.into_iter().find(|(stem, _)| operation.starts_with(stem))?;
            Some(Special::FloatAtomic { update, explicit })
        };
        Some(match name.strip_prefix(PREFIX)?.split('_').collect::<Vec<_>>()[..] {
            ["dispatch", "ptr"] => Special::DispatchPointer,
            ["workgroup", "size", letter] => Special::WorkgroupSize { axis: axis(letter)? },
            ["grid", "size", letter] => Special::GridSize { axis: axis(letter)? },
            ["fence"] => Special::Fence,
            ["read", "exec"] | ["read", "exec", "lo"] => Special::ReadExec { high: false },
            ["read", "exec", "hi"] => Special::ReadExec { high: true },
            ["div", "scale" | "scalef"] => Special::DivScale,
            ["mov", "dpp"] => Special::MoveDpp,
            ["mov", "dpp8"] => Special::MoveDpp8,
            ["update", "dpp"] => Special::UpdateDpp,
            ["atomic", operation] => Special::WrappingAtomic { increment: operation.starts_with("inc") },
            ["ds", operation] => float_atomic(operation, true)?,
            ["ds" | "flat" | "global", "atomic", operation, _] => float_atomic(operation, false)?,
            _ => return None,
        })
    }
}

/// The offset of a builtin's line.
pub(super) fn find(name: &str) -> Option<usize> {
    let (mut low, mut high) = (0, TABLE.len());
    while low < high {
        let start = TABLE[..low.midpoint(high)].rfind('\n').map_or(0, |newline| newline + 1);
        match TABLE[start..].split(['\t', '\r', '\n']).next()?.cmp(name) {
            std::cmp::Ordering::Equal => return Some(start),
            std::cmp::Ordering::Less => low = start + TABLE[start..].find('\n')? + 1,
            std::cmp::Ordering::Greater => high = start,
        }
    }
    None
}

impl Row {
    pub(super) fn at(offset: usize) -> Row {
        let mut fields = TABLE[offset..].lines().take(1).flat_map(|line| line.split('\t'));
        let [name, features, types, intrinsic, intrinsic_types] = std::array::from_fn(|_| fields.next().unwrap_or(""));
        Row { name, features, types, intrinsic, intrinsic_types }
    }

    pub fn special(&self) -> Option<Special> {
        Special::named(self.name)
    }

    pub(super) fn is_available(&self, target: &Target) -> bool {
        !self.types.is_empty() && self.unmet_feature(target).is_none()
    }

    fn unmet_feature(&self, target: &Target) -> Option<&'static str> {
        self.features.split_terminator(',').find(|feature| match feature.strip_prefix('!') {
            Some(feature) => target.has_feature(feature),
            None => !target.has_feature(feature),
        })
    }

    pub(super) fn signature(&self, program: &mut Program, args: &[Ty]) -> Result<BuiltinSignature, String> {
        let mut types = self.types.split_terminator(' ').map(|notation| parameter(program, notation));
        let result = types.next().ok_or(
            "is not supported: rhipcc has no image, ray-tracing, buffer-resource or cooperative-atomic builtins",
        )?;
        let mut signature = BuiltinSignature { result: result.ty, params: types.collect() };
        for (param, &arg) in signature.params.iter_mut().zip(args) {
            // Any vector of the right size will do, as under clang's lax vector conversions.
            let size = |ty| matches!(program.types.kind(ty), TypeKind::Vector { .. }).then(|| program.layout(ty));
            if size(arg).is_some() && size(arg) == size(param.ty) {
                param.ty = arg;
            }
        }
        match self.special() {
            Some(Special::Fence) => {
                let string = signature.params[1].ty;
                signature = BuiltinSignature::new(Ty::VOID, &[])
                    .with_constants(Ty::UNSIGNED, 1)
                    .with_constants(string, args.len().max(2) - 1);
            }
            Some(Special::DivScale) => signature.params[2].constant = true,
            Some(Special::WrappingAtomic { .. }) => {
                signature.params[2..].iter_mut().for_each(|param| param.constant = true);
                // The access is volatile only if the argument says so.
                let given = args.first().and_then(|&arg| program.types.pointee(arg));
                let same_size = |&to: &Ty| is_integer(program, to) && program.layout(to) == program.layout(result.ty);
                if given.filter(same_size).is_some_and(|to| !to.is_const()) {
                    signature.params[0].ty = args[0];
                }
            }
            Some(special @ (Special::MoveDpp | Special::MoveDpp8 | Special::UpdateDpp)) => {
                let values = if special == Special::UpdateDpp { 2 } else { 1 };
                let ty = deciding(args, values - 1, "a number of at most 64 bits", |ty| {
                    let number = is_integer(program, ty) || is_float(program, ty) || ty == Ty::BOOL;
                    (number && program.layout(ty)?.size <= 8).then_some(ty)
                })?;
                signature.result = ty;
                signature.params[..values].iter_mut().for_each(|param| param.ty = ty);
            }
            _ => {}
        }
        Ok(signature)
    }

    pub(super) fn validate(
        &self,
        program: &Program,
        target: &Target,
        args: &[Option<&Constant>],
    ) -> Result<(), String> {
        let gpu = target.gpu.name;
        match self.unmet_feature(target) {
            None => constants::validate(self, program, target, args),
            Some(feature) if feature.starts_with('!') => Err(format!("has no instruction on {gpu}")),
            Some(feature) => Err(match feature.strip_prefix("wavefrontsize") {
                Some(size) => format!("needs waves of {size} threads, but those of {gpu} have {}", target.wave_size),
                None => format!("needs target feature {feature}, which {gpu} does not have"),
            }),
        }
    }
}

fn parameter(program: &mut Program, notation: &str) -> BuiltinParam {
    BuiltinParam { ty: parse_type(program, notation.trim_start_matches('#')), constant: notation.starts_with('#') }
}

fn parse_type(program: &mut Program, notation: &str) -> Ty {
    if let Some((pointee, space)) = notation.split_once('*') {
        let quals = if pointee.starts_with("const:") { Quals::CONST } else { Quals::empty() };
        let pointee = parse_type(program, pointee.trim_start_matches("const:"));
        let pointee = program.types.requalified(pointee, quals, space.parse().expect("an address space"));
        return program.types.pointer(pointee);
    }
    match notation {
        "void" => Ty::VOID,
        "bool" => Ty::BOOL,
        "char" => Ty::CHAR,
        "u8" => Ty::int(IntKind::UnsignedChar),
        "i16" => Ty::int(IntKind::Short),
        "u16" => Ty::int(IntKind::UnsignedShort),
        "i32" => Ty::INT,
        "u32" => Ty::UNSIGNED,
        "i64" => Ty::LONG,
        "u64" => Ty::SIZE,
        "fp16" => Ty::float(FloatKind::Fp16),
        "f16" => Ty::float(FloatKind::Float16),
        "bf16" => Ty::float(FloatKind::BFloat16),
        "f32" => Ty::FLOAT,
        "f64" => Ty::DOUBLE,
        _ => {
            let (lanes, element) = split_vector(notation);
            let element = parse_type(program, element);
            program.types.intern(TypeKind::Vector { element, lanes, ext: notation.starts_with('e') })
        }
    }
}

/// The lanes and element of a vector type in the table.
pub fn split_vector(notation: &str) -> (u32, &str) {
    let element = notation[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    (notation[1..notation.len() - element.len()].parse().expect("a count of lanes"), element)
}
