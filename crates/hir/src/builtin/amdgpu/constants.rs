//! The values that the constant arguments of AMDGPU builtins may have.

use super::{PREFIX, Special};
use crate::builtin::listed::Row;
use crate::builtin::operands::{integer, satisfying, string, within};
use crate::gpu::Target;
use crate::{Constant, Program};

type Args<'a> = &'a [Option<&'a Constant>];

pub fn validate(row: &Row, program: &Program, target: &Target, args: Args<'_>) -> Result<(), String> {
    match Special::named(row.name) {
        Some(Special::Fence) => {
            satisfying(args, 0, "an acquire, release, acq_rel or seq_cst order", |order| (1..=5).contains(&order))?;
            scope(program, args, 1)?;
            (2..args.len()).try_for_each(|index| one_of(&string(program, args, index)?, index, &["global", "local"]))
        }
        Some(Special::WrappingAtomic { .. }) => within(args, 2, 0..=5).and_then(|()| scope(program, args, 3)),
        Some(Special::FloatAtomic { explicit: true, .. }) => within(args, 2, 0..=5).and(within(args, 3, 0..=5)),
        Some(Special::MoveDpp) => dpp(target, args, 1),
        Some(Special::UpdateDpp) => dpp(target, args, 2),
        Some(Special::MoveDpp8) => within(args, 1, 0..=0xff_ffff),
        Some(_) => Ok(()),
        None if row.name.contains("cooperative_atomic") => {
            let (order, orders) = if row.name.contains("load") { (1, [0, 2, 5]) } else { (2, [0, 3, 5]) };
            satisfying(args, order, &format!("one of the orders {orders:?}"), |order| orders.contains(&order))?;
            scope(program, args, order + 1)
        }
        None => immediates(row, target, args),
    }
}

fn immediates(row: &Row, target: &Target, args: Args<'_>) -> Result<(), String> {
    let name = &row.name[PREFIX.len()..];
    let last = args.len().saturating_sub(1);
    match name {
        "global_load_lds" | "load_to_lds" => {
            let sizes: &[i128] = if target.has_feature("gfx950-insts") { &[1, 2, 4, 12, 16] } else { &[1, 2, 4] };
            satisfying(args, 2, &format!("one of the sizes {sizes:?}"), |size| sizes.contains(&size))
        }
        "uicmp" | "uicmpl" | "sicmp" | "sicmpl" => within(args, 2, 32..=41),
        "fcmp" | "fcmpf" => within(args, 2, 0..=15),
        "iglp_opt" => within(args, 0, 0..=3),
        "s_getreg" | "s_setreg" | "s_waitcnt" | "s_sendmsg" | "s_sendmsghalt" | "s_sleep" => {
            within(args, 0, -0x8000..=0xffff)
        }
        "ds_swizzle" => within(args, 1, -0x8000..=0xffff),
        "cvt_f32_fp8" | "cvt_f32_bf8" | "cvt_f32_fp8_e5m3" | "cvt_f16_fp8" | "cvt_f16_bf8" => within(args, last, 0..=3),
        _ if name.starts_with("cvt_sr_fp8") || name.starts_with("cvt_sr_bf8") => within(args, last, 0..=3),
        _ if name.starts_with("cvt_scale_pk") => within(args, last, 0..=15),
        _ if name.starts_with("cvt_scalef32") => selectors(row, args),
        _ if name.starts_with("wave_reduce") => within(args, 1, 0..=2),
        _ if name.starts_with("mfma_scale") => {
            within(args, 3, 0..=4).and(within(args, 4, 0..=4)).and(within(args, 5, 0..=3)).and(within(args, 7, 0..=3))
        }
        _ if name.starts_with("wmma") && name.ends_with("f8f6f4") => within(args, 0, 0..=4).and(within(args, 2, 0..=4)),
        _ => Ok(()),
    }
}

/// The constants of a scaling conversion choose a byte or a half of a register.
fn selectors(row: &Row, args: Args<'_>) -> Result<(), String> {
    let mut constants = row.types.split(' ').skip(1).enumerate().filter(|(_, notation)| notation.starts_with('#'));
    constants.try_for_each(|(index, _)| within(args, index, 0..=3))
}

/// `first` is the index of the control word, which the row and bank masks follow.
fn dpp(target: &Target, args: Args<'_>, first: usize) -> Result<(), String> {
    let rdna = target.has_feature("gfx10-insts");
    let exists = match integer(args, first)? {
        // Quad permutations, row shifts and rotations, mirrors.
        0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => true,
        // Wave shifts and rotations, row broadcasts.
        0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => !rdna,
        // Row shares.
        0x150..=0x15f => rdna || target.has_feature("gfx90a-insts"),
        // Row XOR masks.
        0x160..=0x16f => rdna,
        _ => false,
    };
    satisfying(args, first, &format!("a DPP control that {} has", target.gpu.name), |_| exists)
}

fn scope(program: &Program, args: Args<'_>, index: usize) -> Result<(), String> {
    let scope = string(program, args, index)?;
    let levels = ["", "agent", "cluster", "workgroup", "wavefront", "singlethread"];
    match scope.strip_suffix("-one-as") {
        _ if scope == "one-as" => Ok(()),
        Some(level) => one_of(level, index, &levels[1..]),
        None => one_of(&scope, index, &levels),
    }
}

fn one_of(text: &str, index: usize, known: &[&str]) -> Result<(), String> {
    if known.contains(&text) {
        return Ok(());
    }
    Err(format!("needs one of {known:?} as argument {}, not {text:?}", index + 1))
}
