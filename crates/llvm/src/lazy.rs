//! Reads part of a module: load it lazily, drop the unwanted bodies and read the rest.

use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::LLVMGetModuleInlineAsm;
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use inkwell::module::{Linkage, Module};
use inkwell::values::{AsValueRef, FunctionValue, GlobalValue};

unsafe extern "C" {
    fn rhipcc_drop_body(function: LLVMValueRef);
    fn rhipcc_read_bodies(module: LLVMModuleRef) -> bool;
}

/// Leaves a declaration. A body that has not been read never will be.
pub fn drop_body(function: FunctionValue<'_>) {
    // SAFETY: the value is a live function.
    unsafe { rhipcc_drop_body(function.as_value_ref()) }
}

/// Whether the bitcode was sound.
#[must_use]
pub fn read_bodies(module: &Module<'_>) -> bool {
    // SAFETY: the module is live.
    unsafe { rhipcc_read_bodies(module.as_mut_ptr()) }
}

/// Keeps a variable's value known, but leaves defining it to another module.
pub fn define_elsewhere(variable: GlobalValue<'_>) {
    variable.set_linkage(Linkage::AvailableExternally);
    // SAFETY: the value is a live variable.
    unsafe { LLVMSetComdat(variable.as_value_ref(), std::ptr::null_mut()) }
}

pub fn has_top_level_assembly(module: &Module<'_>) -> bool {
    let mut length = 0;
    // SAFETY: the module is live.
    unsafe { LLVMGetModuleInlineAsm(module.as_mut_ptr(), &mut length) };
    length != 0
}
