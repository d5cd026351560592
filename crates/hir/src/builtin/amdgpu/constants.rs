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
        Some(Special::SetRegister) => immediates(row, target, args),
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
    // The greatest value of each of the arguments from `first` on.
    let fields = |first: usize, greatest: &[i128]| {
        (first..).zip(greatest).try_for_each(|(index, &greatest)| within(args, index, 0..=greatest))
    };
    match name {
        "global_load_lds" | "load_to_lds" | "raw_ptr_buffer_load_lds" | "struct_ptr_buffer_load_lds" => {
            let sizes: &[i128] = if target.has_feature("gfx950-insts") { &[1, 2, 4, 12, 16] } else { &[1, 2, 4] };
            satisfying(args, 2, &format!("one of the sizes {sizes:?}"), |size| sizes.contains(&size))?;
            let reach = if target.has_feature("gfx10-insts") { 0x800 } else { 0x1000 };
            if name.contains("buffer") {
                return within(args, last - 1, 0..=0xfff);
            }
            within(args, last - 1, -reach..=reach - 1).and(cache_policy(target, args, last))
        }
        "uicmp" | "uicmpl" | "sicmp" | "sicmpl" => within(args, 2, 32..=41),
        // The back end has no instruction for the comparisons that are always false or always true.
        "fcmp" | "fcmpf" => within(args, 2, 1..=14),
        "s_getreg" | "s_setreg" | "s_sendmsg" | "s_sendmsghalt" => fields(0, &[0xffff]),
        "iglp_opt" | "s_setprio" => fields(0, &[3]),
        // The back end keeps groups in a hash table that reserves the least and the greatest `int`.
        "sched_group_barrier" => within(args, 2, -0x7fff_ffff..=0x7fff_fffe),
        "s_waitcnt" | "s_sleep" | "s_incperflevel" | "s_decperflevel" => within(args, 0, -0x8000..=0xffff),
        "s_sendmsg_rtn" | "s_sendmsg_rtnl" => fields(0, &[0xff]),
        "s_barrier_signal" | "s_barrier_signal_isfirst" | "s_barrier_wait" => within(args, 0, -4..=31),
        "s_buffer_prefetch_data" => within(args, 1, 0..=0x7f_ffff),
        "ds_swizzle" => within(args, 1, -0x8000..=0xffff),
        "bitop3_b16" | "bitop3_b32" => fields(3, &[0xff]),
        "interp_mov" => fields(0, &[2, 3, 32]),
        "interp_p1" | "interp_p1_f16" => fields(1, &[3, 32]),
        "interp_p2" | "interp_p2_f16" => fields(2, &[3, 32]),
        "cvt_f32_fp8" | "cvt_f32_bf8" | "cvt_f32_fp8_e5m3" | "cvt_f16_fp8" | "cvt_f16_bf8" => fields(last, &[3]),
        _ if name.starts_with("cvt_sr_fp8") || name.starts_with("cvt_sr_bf8") => fields(last, &[3]),
        _ if name.starts_with("cvt_scale_pk") => fields(last, &[15]),
        _ if name.starts_with("cvt_scalef32") => selectors(row, args),
        _ if name.starts_with("wave_reduce") => fields(1, &[2]),
        _ if name.starts_with("ds_bvh_stack") => fields(last, &[0xffff]),
        _ if name.contains("async_to_lds") || name.contains("async_from_lds") => {
            within(args, 2, -0x80_0000..=0x7f_ffff).and(cache_policy(target, args, 3))
        }
        _ if name.starts_with("tensor_") => cache_policy(target, args, last),
        _ if name.starts_with("cluster_load") || name.contains("load_monitor") || name.ends_with("_prefetch") => {
            cache_policy(target, args, 1)
        }
        _ if name.starts_with("mfma_scale") => fields(3, &[4, 4, 3]).and(fields(7, &[3])),
        // The size of the broadcast, its source block and the swizzle of the second factor.
        _ if name.starts_with("mfma") => fields(3, &[7, 15, 7]),
        _ if name.starts_with("smfmac") => fields(4, &[7, 15]),
        _ if name.starts_with("wmma") => wmma(row, args),
        _ if row.types.contains("texture") => image(row, target, args),
        _ => Ok(()),
    }
}

/// The short constant is the addend's modifiers. Formats come before it, and the choice and format of scales after.
fn wmma(row: &Row, args: Args<'_>) -> Result<(), String> {
    let params: Vec<_> = row.types.split(' ').skip(1).collect();
    params.iter().enumerate().try_for_each(|(index, &notation)| match notation {
        "#i16" => within(args, index, 0..=3),
        "#i32" if params[index..].contains(&"#i16") => within(args, index, 0..=4),
        "#i32" => within(args, index, 0..=if params[index - 1] == "#i32" { 2 } else { 1 }),
        _ => Ok(()),
    })
}

fn image(row: &Row, target: &Target, args: Args<'_>) -> Result<(), String> {
    let stores = row.name.contains("store");
    let (wanted, channels) = match row.name {
        name if name.contains("gather") => ("a mask of one channel", 1..=1),
        name if name.contains("_v4f") => ("a mask of four channels or fewer", u32::from(stores)..=4),
        _ => ("a mask of one channel", u32::from(stores)..=1),
    };
    let is_valid = |mask: i128| (0..16).contains(&mask) && channels.contains(&mask.count_ones());
    satisfying(args, stores.into(), wanted, is_valid)?;
    satisfying(args, args.len() - 2, "0 (the result has no room for a fault status)", |control| control == 0)?;
    cache_policy(target, args, args.len() - 1)
}

fn cache_policy(target: &Target, args: Args<'_>, index: usize) -> Result<(), String> {
    let bits = match () {
        () if target.has_feature("gfx1250-insts") => 0x3f,
        () if target.has_feature("gfx12-insts") => 0x1f,
        () => 0x17,
    };
    satisfying(args, index, &format!("a cache policy within the bits {bits:#x}"), |policy| policy & !bits == 0)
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
