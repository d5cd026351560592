//! `-ffp-contract=fast` for the code generator, whose own switch for it is out of the C interface's reach.

use inkwell::llvm_sys::LLVMFastMathAllowContract;
use inkwell::llvm_sys::core::{LLVMCanValueUseFastMathFlags, LLVMGetFastMathFlags, LLVMSetFastMathFlags};
use inkwell::module::Module;
use inkwell::values::AsValueRef;

/// Lets every floating-point operation fuse, whatever pragma or library it came from.
pub fn allow_contraction(module: &Module<'_>) {
    let blocks = module.get_functions().flat_map(|function| function.get_basic_block_iter());
    for instruction in blocks.flat_map(|block| block.get_instructions()).map(|instruction| instruction.as_value_ref()) {
        // SAFETY: the instruction is live, and its flags are touched only if it can have some.
        unsafe {
            if LLVMCanValueUseFastMathFlags(instruction) != 0 {
                LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | LLVMFastMathAllowContract);
            }
        }
    }
}
