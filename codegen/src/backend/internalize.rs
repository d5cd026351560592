//! Tells the optimiser that a module is the whole program.
//!
//! clang does this with `-amdgpu-internalize-symbols`, which would hold for every later compile in the process.

use inkwell::llvm_sys::LLVMCallConv;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;
use llvm::globals;

/// Makes internal all but the kernels and the variables that the host may look up.
pub fn internalize(module: &Module<'_>) {
    let functions = module
        .get_functions()
        .filter(|function| function.get_call_conventions() != LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32)
        .map(|function| function.as_global_value());
    let variables = module.get_globals().filter(|variable| !variable.is_externally_initialized());
    let unused = variables.chain(globals::aliases(module)).filter(|&global| !globals::has_uses(global));
    let marked_used = globals::marked_used(module);
    for global in functions.chain(unused).filter(|global| is_exported(*global) && !marked_used.contains(global)) {
        globals::make_internal(global);
    }
}

fn is_exported(global: GlobalValue<'_>) -> bool {
    let linkage = global.get_linkage();
    !global.is_declaration()
        && !matches!(linkage, Linkage::Private | Linkage::Internal | Linkage::Appending | Linkage::AvailableExternally)
}
