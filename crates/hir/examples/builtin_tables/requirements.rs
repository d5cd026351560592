//! Features that the back end needs for a builtin although clang does not ask for them.
//!
//! clang's features only accumulate, so they cannot say that a later GPU dropped an instruction.

const IMAGES: &str = "!gfx940-insts,!gfx1250-insts";
const EXTENDED_IMAGES: &str = "!gfx90a-insts,!gfx1250-insts";

/// All that an NVIDIA builtin needs, given the `features` that clang asks for, which list every GPU and PTX version.
pub fn of_nvptx(name: &str, features: &str) -> String {
    let choices = features.split_terminator(',').map(|choice| choice.trim_matches(['(', ')']));
    let shortened = choices.map(|choice| match choice.split_once('|') {
        Some((first, _)) if choice.ends_with("|sm_121a") || choice.ends_with("|ptx90") => format!("{first}+"),
        _ => choice.to_owned(),
    });
    let unasked = match name.trim_start_matches("__nvvm_") {
        // Threads are scheduled one by one from sm_70 on, so they must say which of them take part.
        name if (name.starts_with("shfl_") || name.starts_with("vote_")) && !name.contains("sync") => Some("!sm_70+"),
        // PTX has no such instructions.
        "ex2_approx_d" | "lg2_approx_d" => Some("!sm_70+"),
        name if name.starts_with("fm")
            && !name.starts_with("fma_")
            && name.contains("_ftz")
            && name.contains("bf16") =>
        {
            Some("!sm_70+")
        }
        _ => None,
    };
    shortened.chain(unasked.map(str::to_owned)).collect::<Vec<_>>().join(",")
}

/// All that an AMD builtin needs, given the `features` that clang asks for.
pub fn of_amdgpu(name: &str, features: &str) -> String {
    // clang keeps these out of a GPU's list of features, which is what our GPU table holds.
    let listed = match features {
        "gws" => "!gfx12-insts",
        "vmem-to-lds-load-insts" => "gfx9-insts,!gfx11-insts",
        "image-insts" => IMAGES,
        "extended-image-insts" => EXTENDED_IMAGES,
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
        _ if name.starts_with("image_bvh") && features == "gfx10-insts" => "gfx10-3-insts,!gfx1250-insts",
        _ if name.contains("bvh") => "!gfx1250-insts",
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
        _ if name.ends_with("xf32") => "xf32-insts",
        _ if name.ends_with("_1k") || name.ends_with("f64") => "gfx90a-insts",
        _ if name.ends_with("bf16") => "!gfx940-insts",
        _ => "",
    }
}
