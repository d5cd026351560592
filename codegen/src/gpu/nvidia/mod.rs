//! NVIDIA GPUs, as LLVM's NVPTX user guide and the PTX interoperability guide describe them.

mod asm;
mod attributes;
mod convention;
mod printf;

use super::{Abi, GENERIC};

/// The back end itself moves stack slots to local memory, and generic variables to global memory.
pub(super) static ABI: Abi = Abi {
    kernel_calling_convention: 71,
    stack_space: GENERIC,
    literal_space: GENERIC,
    virtual_table_space: GENERIC,
    nonzero_null_spaces: &[],
    manages_through_pointers: false,
    device_convention: convention::device_convention,
    kernel_convention: convention::kernel_convention,
    annotate_kernel: attributes::annotate_kernel,
    add_module_flags: attributes::add_module_flags,
    printf: printf::printf,
    asm: asm::DIALECT,
};
