//! The flags that change the IR.

use base::PrefixMap;
use hir::Contract;
use hir::gpu::Target;

#[derive(Clone, Debug)]
pub struct LowerOptions {
    pub target: Target,
    /// 0 to 3.
    pub opt_level: u8,
    /// Give values clang's names. Worth its cost only when IR is printed.
    pub value_names: bool,
    /// Attach line locations to instructions.
    pub line_tables: bool,
    pub debug_prefixes: PrefixMap,
    /// Kernels and device variables are protected and all else hidden, as clang's driver asks; `-cc1` does not.
    pub hidden_visibility: bool,
    /// `-fgpu-rdc`.
    pub relocatable: bool,
    pub strict_aliasing: bool,
    /// `-fwrapv`.
    pub wrapping_overflow: bool,
    pub max_threads_per_block: u32,
    /// For kernels that set no limit of their own, on NVIDIA GPUs.
    pub max_registers: Option<u32>,
    pub contract: Contract,
    /// `-funsafe-math-optimizations`: reassociation, reciprocals, approximate functions and no signed zeros.
    pub unsafe_math: bool,
    pub finite_math: bool,
    pub flush_denormals: bool,
    pub correctly_rounded_divide_sqrt: bool,
    pub atomic_remote_memory: bool,
    pub atomic_fine_grained_memory: bool,
    pub atomic_ignore_denormal_mode: bool,
}
