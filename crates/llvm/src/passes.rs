//! LLVM's pass pipelines on a module that may have no target, which inkwell does not allow for.

use std::ffi::{CStr, CString};
use std::ptr;

use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use inkwell::llvm_sys::transforms::pass_builder::LLVMRunPasses;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;

/// `pipeline` is spelt as for `opt -passes`.
pub fn run_passes(module: &Module<'_>, pipeline: &str, machine: Option<&TargetMachine>) -> Result<(), String> {
    let pipeline = CString::new(pipeline).map_err(|error| error.to_string())?;
    let (machine, options) = (machine.map_or(ptr::null_mut(), TargetMachine::as_mut_ptr), PassBuilderOptions::create());
    // SAFETY: the handles are live, the machine is optional, and an error's message is ours to free.
    unsafe {
        let error = LLVMRunPasses(module.as_mut_ptr(), pipeline.as_ptr(), machine, options.as_mut_ptr());
        if error.is_null() {
            return Ok(());
        }
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}
