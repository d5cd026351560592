//! The `__builtin_amdgcn_*` functions.

mod constants;

pub(super) use constants::validate;

use super::BuiltinSignature;
use super::listed::Row;
use super::operands::{deciding, is_float, is_integer};
use crate::gpu::{Target, Vendor};
use crate::{Program, Ty};

pub const PREFIX: &str = "__builtin_amdgcn_";
pub const TABLE: &str = include_str!("amdgpu.tsv");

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
    SetRegister,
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
            ["s", "setreg"] => Special::SetRegister,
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

pub(super) fn signature(row: &Row, program: &mut Program, args: &[Ty]) -> Result<BuiltinSignature, String> {
    let mut signature = row.signature(program, args);
    let result = signature.result;
    match Special::named(row.name) {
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
            let same_size = |&to: &Ty| is_integer(program, to) && program.layout(to) == program.layout(result);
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
        // These end in an optional flag that clamps the result.
        None if row.name.ends_with("_iu8")
            && row.intrinsic_types.ends_with("=0")
            && args.len() > signature.params.len() =>
        {
            signature = signature.with_constants(Ty::BOOL, 1);
        }
        _ => {}
    }
    Ok(signature)
}

pub(super) fn availability(row: &Row, target: &Target) -> Result<(), String> {
    let gpu = target.gpu.name;
    if target.gpu.vendor != Vendor::Amd {
        return Err(format!("is for AMD GPUs, but this file is compiled for {gpu}"));
    }
    match row.unmet_feature(|feature| target.has_feature(feature)) {
        None => Ok(()),
        Some(feature) if feature.starts_with('!') => Err(format!("has no instruction on {gpu}")),
        Some(feature) => Err(match feature.strip_prefix("wavefrontsize") {
            Some(size) => format!("needs waves of {size} threads, but those of {gpu} have {}", target.wave_size),
            None => format!("needs target feature {feature}, which {gpu} does not have"),
        }),
    }
}
