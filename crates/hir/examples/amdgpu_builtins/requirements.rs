//! Features that the back end needs for a builtin although clang does not ask for them.
//!
//! clang's features only accumulate, so they cannot say that a later GPU dropped an instruction.

/// All that a builtin needs, given the `features` that clang asks for.
pub fn of(name: &str, features: &str) -> String {
    // clang keeps these two out of a GPU's list of features, which is what our GPU table holds.
    let listed = match features {
        "gws" => "!gfx12-insts",
        "vmem-to-lds-load-insts" => "gfx9-insts,!gfx11-insts",
        _ => features,
    };
    [listed, unasked(name, features)].join(",").trim_matches(',').into()
}

fn unasked(name: &str, features: &str) -> &'static str {
    let name = name.trim_start_matches("__builtin_amdgcn_");
    match name {
        "buffer_wbinvl1" | "buffer_wbinvl1_vol" => "!gfx940-insts,!gfx10-insts",
        "s_dcache_inv_vol" => "!gfx10-insts",
        "s_dcache_wb" => "!gfx10-3-insts",
        "ds_gws_sema_release_all" => "!gfx12-insts",
        "s_waitcnt" => "!gfx1250-insts",
        // LLVM 22 selects these on none of our GPUs.
        "log_clampf" | "trig_preopf" => "!gfx8-insts",
        "fdot2c_f32_bf16" => "!dot13-insts",
        "mfma_i32_16x16x16i8" | "mfma_i32_32x32x8i8" => "!gfx940-insts",
        "mfma_i32_16x16x32_i8" | "mfma_i32_32x32x16_i8" => "gfx940-insts",
        _ if name.starts_with("interp_") => "!gfx90a-insts,!gfx11-insts",
        _ if features == "mai-insts" => matrix_core(name),
        _ if !name.contains("wmma") => "",
        _ if features.starts_with("gfx11-insts") => "!gfx12-insts",
        _ if features.starts_with("gfx12-insts") => "!gfx1250-insts",
        _ => "",
    }
}

fn matrix_core(name: &str) -> &'static str {
    match name {
        _ if name.starts_with("smfmac") => "gfx940-insts",
        _ if name.ends_with("xf32") => "gfx940-insts,!gfx950-insts",
        _ if name.ends_with("_1k") || name.ends_with("f64") => "gfx90a-insts",
        _ if name.ends_with("bf16") => "!gfx940-insts",
        _ => "",
    }
}
