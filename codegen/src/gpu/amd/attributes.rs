//! What the back end reads from functions and the module.

use hir::KernelLimits;
use llvm::ir::{Builder, Slot, Value};

use crate::LowerOptions;

pub(super) fn annotate_kernel<'ctx>(
    ir: &Builder<'ctx>,
    kernel: Value<'ctx>,
    limits: &KernelLimits,
    options: &LowerOptions,
) {
    let (least, most) = limits.flat_work_group_size.unwrap_or((1, options.max_threads_per_block));
    let waves = limits.waves_per_eu.filter(|&(least, _)| least != 0).map(|range| match range {
        (least, Some(most)) if most != 0 => format!("{least},{most}"),
        (least, _) => least.to_string(),
    });
    let registers = |count: Option<u32>| count.filter(|&count| count != 0).map(|count| count.to_string());
    [
        ("amdgpu-flat-work-group-size", (least != 0).then(|| format!("{least},{most}"))),
        ("amdgpu-waves-per-eu", waves),
        ("amdgpu-max-num-workgroups", limits.max_work_groups.map(|[x, y, z]| format!("{x},{y},{z}"))),
        ("amdgpu-num-sgpr", registers(limits.num_sgpr)),
        ("amdgpu-num-vgpr", registers(limits.num_vgpr)),
        ("uniform-work-group-size", Some("true".into())),
    ]
    .into_iter()
    .filter_map(|(key, value)| Some(ir.text_attribute(key, &value?)))
    .for_each(|attribute| kernel.add_attribute(Slot::Function, attribute));
}

pub(super) fn add_module_flags(ir: &Builder<'_>, options: &LowerOptions) {
    ir.add_module_flag("amdhsa_code_object_version", ir.int(32, options.target.code_object_version * 100).metadata());
    ir.add_module_flag("amdgpu_printf_kind", ir.text("hostcall"));
}
