//! What passes need besides inspection: the edges between blocks, and copies of instructions.

use inkwell::llvm_sys::core::*;

use super::{Block, Builder, Value};

impl<'ctx> Builder<'ctx> {
    /// Puts a copy of `instruction`, with its source location, just before `place`.
    pub fn copy_before(&self, instruction: Value<'ctx>, place: Value<'ctx>, name: &str) -> Value<'ctx> {
        unsafe {
            let copy = LLVMInstructionClone(instruction.0);
            LLVMPositionBuilderBefore(self.raw(), place.0);
            LLVMSetCurrentDebugLocation2(self.raw(), std::ptr::null_mut());
            LLVMInsertIntoBuilderWithName(self.raw(), copy, self.name(name).as_ptr());
            Value::new(copy)
        }
    }
}

impl<'ctx> Value<'ctx> {
    /// The block that a phi's operand comes from.
    pub fn incoming_block(self, index: u32) -> Block<'ctx> {
        Block::new(unsafe { LLVMGetIncomingBlock(self.0, index) })
    }
}

impl Block<'_> {
    /// The block must be finished.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        self.last().into_iter().flat_map(Value::successors)
    }
}
