//! NVIDIA's builtins: `__nvvm_*`, `__syncthreads` and the matrix functions.
//!
//! A feature in the table is `sm_80+` or `ptx70+` (that one or later), or a choice such as `sm_100a|sm_103a`.

mod matrix;

pub use matrix::{Matrix, MatrixStep};

use super::BuiltinSignature;
use super::atomic::Update;
use super::listed::Row;
use super::operands::{string, within};
use crate::gpu::{Target, Vendor};
use crate::{Constant, Program, Ty};

pub const TABLE: &str = include_str!("nvptx.tsv");
pub(super) const PREFIXES: [&str; 7] =
    ["__nvvm_", "__syncthreads", "__hmma_", "__imma_", "__bmma_", "__dmma_", "__mma_"];

/// Takes the name of a compiler setting.
const REFLECT: &str = "__nvvm_reflect";

/// A builtin that is more than a call of one intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special<'a> {
    /// `scope` is `cta` or `sys`, or else the whole device.
    Atomic {
        update: Update,
        scope: Option<&'a str>,
    },
    CompareAndSwap,
    ReadOnlyLoad,
    /// `and`, `or` or `popc` of a predicate over the block.
    BarrierReduction(&'a str),
    AsyncCopy {
        cache: &'a str,
        bytes: &'a str,
    },
    Matrix(Matrix<'a>),
}

impl<'a> Special<'a> {
    pub fn named(name: &'a str) -> Option<Self> {
        let Some(rest) = name.strip_prefix("__nvvm_") else { return Matrix::named(name).map(Special::Matrix) };
        Some(match rest.split('_').collect::<Vec<_>>()[..] {
            ["atom", "cas", ..] => Special::CompareAndSwap,
            ["atom", operation, "gen", _] => Special::Atomic { update: update(operation)?, scope: None },
            // LLVM's scoped intrinsics compare as signed, and clang calls them all the same.
            ["atom", scope, operation @ ("min" | "max"), "gen", "ui" | "ul" | "ull"] => {
                Special::Atomic { update: update(operation)?, scope: Some(scope) }
            }
            ["ldg", _] => Special::ReadOnlyLoad,
            ["bar0", reduction] => Special::BarrierReduction(reduction),
            ["cp", "async", cache, "shared", "global", bytes] => Special::AsyncCopy { cache, bytes },
            _ => return None,
        })
    }
}

fn update(operation: &str) -> Option<Update> {
    Some(match operation {
        "xchg" => Update::Exchange,
        "add" => Update::Add,
        "sub" => Update::Sub,
        "and" => Update::And,
        "or" => Update::Or,
        "xor" => Update::Xor,
        "min" => Update::Min,
        "max" => Update::Max,
        "inc" => Update::WrappingIncrement,
        "dec" => Update::WrappingDecrement,
        _ => return None,
    })
}

pub(super) fn signature(row: &Row, program: &mut Program, args: &[Ty]) -> BuiltinSignature {
    let mut signature = row.signature(program, args);
    // An optional third argument says how many of the bytes come from the source; the others are zero.
    if matches!(Special::named(row.name), Some(Special::AsyncCopy { .. })) && args.len() > 2 {
        signature.params.extend(BuiltinSignature::new(Ty::VOID, &[Ty::INT]).params);
    }
    if row.name == REFLECT {
        signature.params[0].constant = true;
    }
    signature
}

fn has(target: &Target, feature: &str) -> bool {
    let Some(least) = feature.strip_suffix('+') else { return feature.split('|').any(|gpu| gpu == target.gpu.name) };
    let number = |prefix| least.strip_prefix(prefix).and_then(|digits| digits.parse::<u32>().ok());
    number("sm_").is_some_and(|sm| target.gpu.isa_version >= sm * 10)
        || number("ptx").is_some_and(|version| target.ptx_version >= version)
}

pub(super) fn availability(row: &Row, target: &Target) -> Result<(), String> {
    let gpu = target.gpu.name;
    if target.gpu.vendor != Vendor::Nvidia {
        return Err(format!("is for NVIDIA GPUs, but this file is compiled for {gpu}"));
    }
    let Some(feature) = row.unmet_feature(|feature| has(target, feature)) else { return Ok(()) };
    let wanted = feature.replace('+', " or later").replace('|', " or ");
    Err(match feature {
        _ if feature.starts_with('!') => format!("has no instruction on {gpu}"),
        _ if feature.starts_with("ptx") => format!("needs {wanted}, but the output is ptx{}", target.ptx_version),
        _ => format!("needs {wanted}, but this file is compiled for {gpu}"),
    })
}

pub(super) fn validate(row: &Row, program: &Program, args: &[Option<&Constant>]) -> Result<(), String> {
    let is_barrier = row.intrinsic.starts_with("nvvm.barrier.cta.sync");
    match Special::named(row.name) {
        Some(Special::Matrix(matrix)) => matrix.validate(args),
        _ if row.name == REFLECT => string(program, args, 0).map(drop),
        _ if is_barrier && args.first().is_some_and(Option::is_some) => within(args, 0, 0..=15),
        _ if row.name == "__nvvm_cp_async_wait_group" => within(args, 0, 0..=i32::MAX.into()),
        _ => Ok(()),
    }
}
