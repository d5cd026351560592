//! The flags for NVIDIA GPUs, and nvcc's ways to say what clang's flags say.

use super::draft::{Draft, Stage};
use super::flags::Effect::{Path, Switch, Text, Toggle, Word};
use super::flags::{Flag, contract, flag, number};

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag(&["--cuda-path"], Path("DIR", |d, path| d.options.cuda_path = Some(path)),
        "Take libdevice and ptxas from the CUDA toolkit in DIR"),
    flag(&["-nolibdevice"], Switch(|d| d.options.embedded_math = true),
        "Use the embedded math library, even if libdevice is installed"),
    flag(&["-Xptxas", "--ptxas-options", "-Xcuda-ptxas"],
        Word("OPTIONS", |d, list| d.options.ptxas_options.extend(list.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned))),
        "Pass OPTIONS to ptxas"),
    flag(&["-fcuda-prec-sqrt"], Toggle(|d, on| d.options.math.precise_sqrt = Some(on)), "Round sqrtf correctly in CUDA source"),
    flag(&["-arch", "--gpu-architecture"], Word("GPU", |d, name| d.target_ids.push(real(&name))), "As --offload-arch; compute_90 means sm_90"),
    flag(&["-code", "--gpu-code"], Word("GPUS", |d, list| d.target_ids = code(&list)), "Compile for GPUS, in place of what -arch named"),
    flag(&["-gencode", "--generate-code"], Text("arch=A,code=GPU", generate_code), "As --offload-arch=GPU"),
    flag(&["-ptx"], Switch(|d| { d.device_only = true; d.stop_at(Stage::Assembly) }), "As -fcuda-is-device -S"),
    flag(&["-cubin"], Switch(|d| { d.device_only = true; d.stop_at(Stage::Object) }), "As -fcuda-is-device -c"),
    flag(&["-rdc", "--relocatable-device-code"], Text("BOOL", |d, text| truth(text).map(|on| d.options.relocatable = on)), "As -fgpu-rdc"),
    flag(&["-dc", "--device-c"], Switch(|d| { d.options.relocatable = true; d.stop_at(Stage::Object) }), "As -fgpu-rdc -c"),
    flag(&["-G", "--device-debug"], Switch(|d| (d.opt_level, d.options.line_tables) = (Some(0), true)), "As -O0 -g"),
    flag(&["-lineinfo", "--generate-line-info"], Switch(|d| d.options.line_tables = true), "As -g, for device code only"),
    flag(&["-maxrregcount"], Text("N", max_registers), "Give a kernel at most N registers"),
    flag(&["-use_fast_math"], Switch(use_fast_math), "-ftz=true, -prec-sqrt=false and -fgpu-approx-transcendentals"),
    flag(&["-ftz"], Text("BOOL", |d, text| truth(text).map(|on| d.options.math.flush_denormals = Some(on))), "As -fgpu-flush-denormals-to-zero"),
    flag(&["-fmad"], Text("BOOL", |d, text| contract(d, if truth(text)? { "fast" } else { "off" })), "As -ffp-contract=fast or off"),
    flag(&["-prec-sqrt"], Text("BOOL", |d, text| truth(text).map(|on| d.options.math.precise_sqrt = Some(on))), "As -fcuda-prec-sqrt"),
    flag(&["-prec-div"], Text("BOOL", |_, text| truth(text).map(drop)), "Accepted; division is rounded correctly either way"),
];

fn truth(text: &str) -> Result<bool, String> {
    text.parse().map_err(|_| "expected true or false".to_owned())
}

fn real(name: &str) -> String {
    name.replace("compute_", "sm_")
}

/// Reads `sm_90` or `[sm_90,compute_90]`.
fn code(list: &str) -> Vec<String> {
    list.trim_matches(['[', ']', '"', '\\']).split(',').map(real).collect()
}

fn generate_code(draft: &mut Draft, text: &str) -> Result<(), String> {
    let (_, list) = text.split_once("code=").ok_or("expected a form like arch=compute_90,code=sm_90")?;
    draft.target_ids.extend(code(list));
    Ok(())
}

fn max_registers(draft: &mut Draft, text: &str) -> Result<(), String> {
    draft.options.max_registers = Some(number(text, 1..=255).ok_or("expected a number from 1 to 255")?);
    Ok(())
}

fn use_fast_math(draft: &mut Draft) {
    let math = &mut draft.options.math;
    (math.flush_denormals, math.precise_sqrt, math.approximate_transcendentals) = (Some(true), Some(false), true);
}
