//! Compiles a module for this machine, into this process.

use std::ffi::{CStr, CString, c_void};
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::execution_engine::*;
use inkwell::llvm_sys::support::LLVMAddSymbol;
use inkwell::llvm_sys::target::*;
use inkwell::module::Module;
use inkwell::targets::{CodeModel, RelocMode, Target, TargetMachine, TargetTriple};

use crate::session::take_string;

/// Registers the host's back end on first use, so that a plain compile never pays for it.
pub fn host_machine() -> TargetMachine {
    static INITIALIZE: Once = Once::new();
    // SAFETY: these only fill LLVM's registry, and `Once` runs them once.
    INITIALIZE.call_once(|| unsafe {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
        LLVMLinkInMCJIT();
    });
    let triple = TargetTriple::create("x86_64-unknown-linux-gnu");
    let (cpu, features) = (TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features());
    let (cpu, features, level) = (cpu.to_string(), features.to_string(), OptimizationLevel::Aggressive);
    Target::from_triple(&triple)
        .expect("the X86 back end is linked in")
        .create_target_machine(&triple, &cpu, &features, level, RelocMode::Default, CodeModel::JITDefault)
        .expect("the X86 back end has a target machine")
}

/// Gives compiled code this definition of `name`, ahead of any in the process.
pub fn provide(name: &CStr, function: *const ()) {
    // SAFETY: the name is a terminated string, which LLVM copies.
    unsafe { LLVMAddSymbol(name.as_ptr(), function as *mut c_void) }
}

/// Machine code. It no longer refers to its module or context.
pub struct Code(LLVMExecutionEngineRef);

// SAFETY: the engine is only ever used again to free it.
unsafe impl Send for Code {}
// SAFETY: as above.
unsafe impl Sync for Code {}

impl Code {
    /// Gives the address of each function in `entries`. MCJIT is the one route that keeps the module's data layout.
    pub fn compile(module: Module<'_>, optimize: bool, entries: &[String]) -> Result<(Code, Vec<usize>), String> {
        let (mut raw, mut engine, mut error) = (module.as_mut_ptr(), ptr::null_mut(), ptr::null_mut());
        mem::forget(module);
        let (mut options, size) = (MaybeUninit::uninit(), size_of::<LLVMMCJITCompilerOptions>());
        // SAFETY: LLVM fills in the options. The engine owns the module until it is taken back and dropped.
        unsafe {
            LLVMInitializeMCJITCompilerOptions(options.as_mut_ptr(), size);
            let mut options = options.assume_init();
            options.OptLevel = if optimize { 2 } else { 0 };
            if LLVMCreateMCJITCompilerForModule(&mut engine, raw, &mut options, size, &mut error) != 0 {
                return Err(take_string(error));
            }
            let code = Code(engine);
            let address = |name: &String| {
                let name = CString::new(name.as_str()).unwrap_or_default();
                LLVMGetFunctionAddress(engine, name.as_ptr()) as usize
            };
            let addresses = entries.iter().map(address).collect();
            LLVMRemoveModule(engine, raw, &mut raw, &mut error);
            drop(Module::new(raw));
            if LLVMExecutionEngineGetErrMsg(engine, &mut error) != 0 {
                return Err(take_string(error));
            }
            Ok((code, addresses))
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: the engine is live, and this is its last use.
        unsafe { LLVMDisposeExecutionEngine(self.0) }
    }
}
