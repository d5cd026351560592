//! AMD GPUs, as LLVM's AMDGPU user guide describes them.

mod asm;
mod attributes;
mod convention;
mod printf;

use hir::Storage;
use llvm::ir::{Builder, Value};

pub(crate) use asm::{is_register, operand_constraint};
pub(crate) use attributes::{add_module_flags, kernel_attributes, target_attributes};
pub(crate) use convention::{device_convention, kernel_convention};
pub(crate) use printf::{PrintfArg, printf};

pub(crate) const GENERIC: u32 = 0;
pub(crate) const GLOBAL: u32 = 1;
const SHARED: u32 = 3;
pub(crate) const CONSTANT: u32 = 4;
pub(crate) const STACK: u32 = 5;

/// LLVM's number for `amdgpu_kernel`.
pub(crate) const KERNEL_CALLING_CONVENTION: u32 = 91;

pub(crate) fn address_space(storage: Storage) -> u32 {
    match storage {
        Storage::Device | Storage::Managed | Storage::Host => GLOBAL,
        Storage::Constant | Storage::Literal => CONSTANT,
        Storage::Shared => SHARED,
    }
}

/// Offset zero is a valid address in shared memory and on the stack.
pub(crate) fn null_is_zero(address_space: u32) -> bool {
    !matches!(address_space, SHARED | STACK)
}

pub(crate) fn null_pointer<'ctx>(ir: &Builder<'ctx>, address_space: u32) -> Value<'ctx> {
    if null_is_zero(address_space) {
        ir.pointer_type(address_space).zero()
    } else {
        ir.space_cast(ir.pointer_type(GENERIC).zero(), address_space, "")
    }
}
