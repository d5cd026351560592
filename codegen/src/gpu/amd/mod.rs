//! AMD GPUs, as LLVM's AMDGPU user guide describes them.

mod asm;
mod attributes;
mod convention;
mod printf;

use super::{Abi, CONSTANT, GLOBAL, SHARED};

const STACK: u32 = 5;

pub(super) static ABI: Abi = Abi {
    kernel_calling_convention: 91,
    stack_space: STACK,
    literal_space: CONSTANT,
    virtual_table_space: GLOBAL,
    nonzero_null_spaces: &[SHARED, STACK],
    manages_through_pointers: true,
    device_convention: convention::device_convention,
    kernel_convention: convention::kernel_convention,
    annotate_kernel: attributes::annotate_kernel,
    add_module_flags: attributes::add_module_flags,
    printf: printf::printf,
    asm: asm::DIALECT,
};
