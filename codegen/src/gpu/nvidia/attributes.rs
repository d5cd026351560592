//! What the back end reads from kernels and the module.

use hir::KernelLimits;
use llvm::ir::{Builder, Slot, Value};

use crate::LowerOptions;

pub(super) fn annotate_kernel<'ctx>(
    ir: &Builder<'ctx>,
    kernel: Value<'ctx>,
    limits: &KernelLimits,
    options: &LowerOptions,
) {
    let count = |count: Option<u32>| count.map(|count| count.to_string());
    [
        ("nvvm.maxntid", count(limits.flat_work_group_size.map(|(_, most)| most))),
        ("nvvm.minctasm", count(limits.min_blocks)),
        ("nvvm.maxclusterrank", count(limits.max_cluster_blocks.filter(|_| options.target.gpu.has_clusters()))),
        ("nvvm.maxnreg", count(limits.max_registers.or(options.max_registers))),
        ("nvvm.cluster_dim", limits.cluster_dims.map(|[x, y, z]| format!("{x},{y},{z}"))),
        ("uniform-work-group-size", Some("true".into())),
    ]
    .into_iter()
    .filter_map(|(key, value)| Some(ir.text_attribute(key, &value?)))
    .for_each(|attribute| kernel.add_attribute(Slot::Function, attribute));
    for &index in &limits.grid_constants {
        kernel.add_attribute(Slot::Param(index), ir.text_attribute("nvvm.grid_constant", ""));
    }
}

/// libdevice branches on this.
pub(super) fn add_module_flags(ir: &Builder<'_>, options: &LowerOptions) {
    ir.add_module_flag("nvvm-reflect-ftz", ir.int(32, options.flush_denormals).metadata());
}
