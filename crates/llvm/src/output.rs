//! The Rust side of `output.cpp`: bitcode that loses nothing, and the assembler.

use std::ffi::CString;
use std::{ptr, slice};

use inkwell::llvm_sys::core::{
    LLVMCreateMemoryBufferWithMemoryRangeCopy, LLVMDisposeMemoryBuffer, LLVMGetBufferSize, LLVMGetBufferStart,
};
use inkwell::llvm_sys::prelude::{LLVMMemoryBufferRef, LLVMModuleRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;

unsafe extern "C" {
    fn rhipcc_write_bitcode(module: LLVMModuleRef) -> LLVMMemoryBufferRef;
    fn rhipcc_assemble(
        machine: LLVMTargetMachineRef,
        source: LLVMMemoryBufferRef,
        log: &mut LLVMMemoryBufferRef,
    ) -> LLVMMemoryBufferRef;
}

/// It keeps the order of each value's uses, on which the optimiser's choices depend.
pub fn bitcode(module: &Module<'_>) -> Vec<u8> {
    // SAFETY: the module is live, and the buffer is new.
    unsafe { take(rhipcc_write_bitcode(module.as_mut_ptr())) }
}

/// The relocatable object file, unless there is an error, and the messages, which name the source `name`.
pub fn assemble(machine: &TargetMachine, name: &str, text: &[u8]) -> (Option<Vec<u8>>, String) {
    let (name, mut log) = (CString::new(name).unwrap_or_default(), ptr::null_mut());
    // SAFETY: the machine is live, the source is a copy that the assembler frees, and the other buffers are new.
    unsafe {
        let source = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), name.as_ptr());
        let object = rhipcc_assemble(machine.as_mut_ptr(), source, &mut log);
        ((!object.is_null()).then(|| take(object)), String::from_utf8_lossy(&take(log)).into_owned())
    }
}

/// # Safety
/// `buffer` is live, and the caller's to free.
unsafe fn take(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    // SAFETY: by the contract above.
    unsafe {
        let bytes = slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}
