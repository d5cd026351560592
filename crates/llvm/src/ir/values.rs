//! Questions about values and blocks, and edits to them.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMUseRef, LLVMValueRef};
use inkwell::values::{AsValueRef, BasicValueEnum, InstructionOpcode};

use super::{Block, Type, Value};

impl<'ctx> From<BasicValueEnum<'ctx>> for Value<'ctx> {
    fn from(value: BasicValueEnum<'ctx>) -> Self {
        Value::new(value.as_value_ref())
    }
}

impl<'ctx> Value<'ctx> {
    pub(super) fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Value::new(raw))
    }

    pub fn basic(self) -> BasicValueEnum<'ctx> {
        unsafe { BasicValueEnum::new(self.0) }
    }

    pub fn ty(self) -> Type<'ctx> {
        Type::new(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn is_instruction(self) -> bool {
        !unsafe { LLVMIsAInstruction(self.0) }.is_null()
    }

    pub fn is(self, opcode: InstructionOpcode) -> bool {
        self.is_instruction() && unsafe { LLVMGetInstructionOpcode(self.0) } == opcode.into()
    }

    /// Whether this is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// The value of an integer constant of at most 64 bits, extended by its sign.
    pub fn as_int(self) -> Option<i64> {
        let fits = !unsafe { LLVMIsAConstantInt(self.0) }.is_null() && self.ty().int_bits()? <= 64;
        fits.then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    pub fn operand(self, index: u32) -> Self {
        Value::new(unsafe { LLVMGetOperand(self.0, index) })
    }

    /// One for each use, the newest first.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let present = |link: LLVMUseRef| (!link.is_null()).then_some(link);
        std::iter::successors(present(unsafe { LLVMGetFirstUse(self.0) }), move |&link| {
            present(unsafe { LLVMGetNextUse(link) })
        })
        .map(|link| Value::new(unsafe { LLVMGetUser(link) }))
    }

    pub fn is_unused(self) -> bool {
        self.users().next().is_none()
    }

    pub fn only_user(self) -> Option<Self> {
        let mut users = self.users();
        users.next().filter(|_| users.next().is_none())
    }

    pub fn replace_uses(self, with: Self) {
        unsafe { LLVMReplaceAllUsesWith(self.0, with.0) }
    }

    /// For a load, store, stack slot or variable.
    pub fn set_align(self, align: u64) {
        unsafe { LLVMSetAlignment(self.0, align as u32) }
    }

    /// Does nothing to a value that cannot have the flags, such as a folded constant or an integer.
    pub fn with_fast_math(self, flags: u32) -> Self {
        if flags != 0 && self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) } != 0 {
            unsafe { LLVMSetFastMathFlags(self.0, flags) }
        }
        self
    }

    /// The block that holds an instruction.
    pub fn block(self) -> Block<'ctx> {
        Block::new(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn erase(self) {
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    /// Where this instruction goes, if it is an unconditional branch.
    pub fn jump_target(self) -> Option<Block<'ctx>> {
        let jumps = self.is(InstructionOpcode::Br) && unsafe { LLVMIsConditional(self.0) } == 0;
        jumps.then(|| Block::new(unsafe { LLVMGetSuccessor(self.0, 0) }))
    }

    pub fn add_incoming(self, mut value: Self, mut from: Block<'ctx>) {
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) }
    }

    pub fn add_case(self, value: Self, target: Block<'ctx>) {
        unsafe { LLVMAddCase(self.0, value.0, target.0) }
    }

    pub fn set_default_case(self, target: Block<'ctx>) {
        unsafe { LLVMSetSuccessor(self.0, 0, target.0) }
    }
}

impl<'ctx> Block<'ctx> {
    /// Its users are the branches that lead to it.
    pub fn value(self) -> Value<'ctx> {
        Value::new(unsafe { LLVMBasicBlockAsValue(self.0) })
    }

    pub fn first(self) -> Option<Value<'ctx>> {
        Value::optional(unsafe { LLVMGetFirstInstruction(self.0) })
    }

    pub fn last(self) -> Option<Value<'ctx>> {
        Value::optional(unsafe { LLVMGetLastInstruction(self.0) })
    }

    pub fn append_to(self, function: Value<'ctx>) {
        unsafe { LLVMAppendExistingBasicBlock(function.0, self.0) }
    }

    pub fn move_after(self, other: Self) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, other.0) }
    }

    /// Frees a block of `function`, whether or not it was ever placed there.
    pub fn erase(self, function: Value<'ctx>) {
        if unsafe { LLVMGetBasicBlockParent(self.0) }.is_null() {
            self.value().set_name("");
            self.append_to(function);
        }
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }
}
