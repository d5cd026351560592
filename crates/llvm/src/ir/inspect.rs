//! Reading and rewriting IR that already exists.

use std::{iter, slice};

use inkwell::AtomicOrdering;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMAttributeRef, LLVMValueRef};
use inkwell::llvm_sys::target::LLVMStoreSizeOfType;
use inkwell::llvm_sys::{LLVMTypeKind, LLVMValueKind};
use inkwell::values::InstructionOpcode;

use super::globals::attribute_kind;
use super::lines::BUILT_IN_FOLDER;
use super::{Block, Builder, Slot, Type, Value};

unsafe extern "C" {
    /// `Instruction::copyFastMathFlags`. The C interface can only add flags.
    #[link_name = "_ZN4llvm11Instruction17copyFastMathFlagsENS_13FastMathFlagsE"]
    fn replace_fast_math(instruction: LLVMValueRef, flags: u32);
}

/// `read` gives some characters, which may be null if there are none, and stores their count.
fn text<Length: Default + TryInto<usize>>(read: impl FnOnce(&mut Length) -> *const std::ffi::c_char) -> String {
    let mut length = Length::default();
    let start = read(&mut length);
    match length.try_into() {
        Ok(length @ 1..) => String::from_utf8_lossy(unsafe { slice::from_raw_parts(start.cast(), length) }).into(),
        _ => String::new(),
    }
}

type Step = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

/// Collected, so that the caller may change the list.
fn list<'ctx>(first: LLVMValueRef, next: Step) -> Vec<Value<'ctx>> {
    iter::successors(Value::optional(first), |value| Value::optional(unsafe { next(value.0) })).collect()
}

impl<'ctx> Builder<'ctx> {
    pub fn functions(&self) -> Vec<Value<'ctx>> {
        list(unsafe { LLVMGetFirstFunction(self.module) }, LLVMGetNextFunction)
    }

    pub fn variables(&self) -> Vec<Value<'ctx>> {
        list(unsafe { LLVMGetFirstGlobal(self.module) }, LLVMGetNextGlobal)
    }

    /// Each alias, with what it stands for.
    pub fn aliases(&self) -> Vec<(Value<'ctx>, Value<'ctx>)> {
        let aliases = list(unsafe { LLVMGetFirstGlobalAlias(self.module) }, LLVMGetNextGlobalAlias);
        aliases.into_iter().map(|alias| (alias, alias.operand(0))).collect()
    }

    /// The bytes that a load or store of the type touches.
    pub fn stored_size_of(&self, ty: Type<'ctx>) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.layout, ty.0) }
    }

    pub fn has_scope(&self, atomic: Value<'ctx>, name: &str) -> bool {
        unsafe { LLVMGetAtomicSyncScopeID(atomic.0) == self.scope(name) }
    }

    pub fn insert_field(&self, record: Value<'ctx>, value: Value<'ctx>, field: u32) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildInsertValue(self.raw(), record.0, value.0, field, c"".as_ptr()) })
    }

    /// Promises that the memory holds one value for as long as the load can be reached.
    pub fn make_invariant(&self, load: Value<'ctx>) {
        let name = "invariant.load";
        unsafe {
            let kind = LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32);
            let empty = LLVMMDNodeInContext2(self.context, std::ptr::null_mut(), 0);
            LLVMSetMetadata(load.0, kind, LLVMMetadataAsValue(self.context, empty));
        }
    }
}

impl<'ctx> Type<'ctx> {
    fn is_a(self, kind: LLVMTypeKind) -> bool {
        unsafe { LLVMGetTypeKind(self.0) == kind }
    }

    pub fn is_void(self) -> bool {
        self.is_a(LLVMTypeKind::LLVMVoidTypeKind)
    }

    pub fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    /// `None` unless this is a pointer.
    pub fn address_space(self) -> Option<u32> {
        self.is_a(LLVMTypeKind::LLVMPointerTypeKind).then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The element and length of a vector.
    pub fn as_vector(self) -> Option<(Self, u32)> {
        let parts = || unsafe { (Type::new(LLVMGetElementType(self.0)), LLVMGetVectorSize(self.0)) };
        self.is_a(LLVMTypeKind::LLVMVectorTypeKind).then(parts)
    }

    /// The element and length of an array or a vector.
    pub fn as_sequence(self) -> Option<(Self, u64)> {
        let parts = || unsafe { (Type::new(LLVMGetElementType(self.0)), LLVMGetArrayLength2(self.0)) };
        let vector = || self.as_vector().map(|(lane, count)| (lane, count.into()));
        self.is_a(LLVMTypeKind::LLVMArrayTypeKind).then(parts).or_else(vector)
    }

    /// For a function type.
    pub fn result(self) -> Self {
        Type::new(unsafe { LLVMGetReturnType(self.0) })
    }
}

impl<'ctx> Value<'ctx> {
    pub fn name(self) -> String {
        text(|length| unsafe { LLVMGetValueName2(self.0, length) })
    }

    fn is_a(self, kind: LLVMValueKind) -> bool {
        unsafe { LLVMGetValueKind(self.0) == kind }
    }

    pub fn is_function(self) -> bool {
        self.is_a(LLVMValueKind::LLVMFunctionValueKind)
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// Poison counts too.
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    /// Whether this is a constant that is made of other constants, and not just of numbers.
    pub fn is_composite(self) -> bool {
        use LLVMValueKind::*;
        [LLVMConstantStructValueKind, LLVMConstantArrayValueKind, LLVMConstantVectorValueKind]
            .into_iter()
            .any(|kind| self.is_a(kind))
    }

    /// For an instruction or a constant expression.
    pub fn opcode(self) -> Option<InstructionOpcode> {
        if self.is_instruction() {
            Some(unsafe { LLVMGetInstructionOpcode(self.0) }.into())
        } else {
            self.is_a(LLVMValueKind::LLVMConstantExprValueKind).then(|| unsafe { LLVMGetConstOpcode(self.0) }.into())
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Self> {
        (0..unsafe { LLVMGetNumOperands(self.0) } as u32).map(move |index| self.operand(index))
    }

    pub fn set_operand(self, index: u32, value: Self) {
        unsafe { LLVMSetOperand(self.0, index, value.0) }
    }

    /// For a constant struct, array or vector.
    pub fn element(self, index: u32) -> Option<Self> {
        Value::optional(unsafe { LLVMGetAggregateElement(self.0, index) })
    }

    /// For a load, store, atomic, stack slot or variable.
    pub fn align(self) -> u64 {
        unsafe { LLVMGetAlignment(self.0) }.into()
    }

    /// For a load, store or atomic.
    pub fn is_volatile(self) -> bool {
        unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    /// For a load, store, atomic or fence.
    pub fn ordering(self) -> AtomicOrdering {
        let exchanges = self.is(InstructionOpcode::AtomicCmpXchg);
        unsafe { if exchanges { LLVMGetCmpXchgSuccessOrdering(self.0) } else { LLVMGetOrdering(self.0) } }.into()
    }

    /// For an `atomicrmw`: whether what it stores does not depend on what was there.
    pub fn is_exchange(self) -> bool {
        unsafe { LLVMGetAtomicRMWBinOp(self.0) == inkwell::AtomicRMWBinOp::Xchg.into() }
    }

    pub fn allocated_type(self) -> Type<'ctx> {
        Type::new(unsafe { LLVMGetAllocatedType(self.0) })
    }

    /// What a `getelementptr` steps through.
    pub fn indexed_type(self) -> Type<'ctx> {
        Type::new(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// `None` unless this is a call.
    pub fn callee(self) -> Option<Self> {
        self.is(InstructionOpcode::Call).then(|| Value::new(unsafe { LLVMGetCalledValue(self.0) }))
    }

    pub fn arguments(self) -> Vec<Self> {
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.0) } as usize).collect()
    }

    /// The text and constraints of inline assembly.
    pub fn as_assembly(self) -> Option<(String, String)> {
        self.is_a(LLVMValueKind::LLVMInlineAsmValueKind).then(|| {
            let code = text(|length| unsafe { LLVMGetInlineAsmAsmString(self.0, length) });
            (code, text(|length| unsafe { LLVMGetInlineAsmConstraintString(self.0, length) }))
        })
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'ctx>> {
        let successor = move |index| Block::new(unsafe { LLVMGetSuccessor(self.0, index) });
        (0..unsafe { LLVMGetNumSuccessors(self.0) }).map(successor)
    }

    pub fn next_instruction(self) -> Option<Self> {
        Value::optional(unsafe { LLVMGetNextInstruction(self.0) })
    }

    pub fn clear_fast_math(self) {
        unsafe {
            if LLVMCanValueUseFastMathFlags(self.0) != 0 {
                replace_fast_math(self.0, 0);
            }
        }
    }

    /// The file, line and column of an instruction, then those of each call that it was inlined through. Places in
    /// the compiler's own headers are left out.
    pub fn source_positions(self) -> impl Iterator<Item = (String, u32, u32)> {
        let present = |place: inkwell::llvm_sys::prelude::LLVMMetadataRef| (!place.is_null()).then_some(place);
        let first = present(unsafe { LLVMInstructionGetDebugLoc(self.0) });
        iter::successors(first, move |&place| present(unsafe { LLVMDILocationGetInlinedAt(place) })).filter_map(
            move |place| unsafe {
                let file = present(LLVMDIScopeGetFile(LLVMDILocationGetScope(place)))?;
                let name = text(|length| LLVMDIFileGetFilename(file, length));
                let is_built_in = text(|length| LLVMDIFileGetDirectory(file, length)) == BUILT_IN_FOLDER;
                (!is_built_in).then(|| (name, LLVMDILocationGetLine(place), LLVMDILocationGetColumn(place)))
            },
        )
    }

    pub fn blocks(self) -> Vec<Block<'ctx>> {
        let mut blocks = vec![std::ptr::null_mut(); unsafe { LLVMCountBasicBlocks(self.0) } as usize];
        unsafe { LLVMGetBasicBlocks(self.0, blocks.as_mut_ptr()) };
        blocks.into_iter().map(Block::new).collect()
    }

    /// All the instructions of a function.
    pub fn body(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    pub fn calling_convention(self) -> u32 {
        unsafe { LLVMGetFunctionCallConv(self.0) }
    }

    pub fn initializer(self) -> Option<Self> {
        Value::optional(unsafe { LLVMGetInitializer(self.0) })
    }

    pub fn is_read_only(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    fn attribute(self, slot: Slot, name: &str) -> Option<LLVMAttributeRef> {
        let read = if self.is_function() { LLVMGetEnumAttributeAtIndex } else { LLVMGetCallSiteEnumAttribute };
        Some(unsafe { read(self.0, slot.index(), attribute_kind(name)) }).filter(|found| !found.is_null())
    }

    /// For a function or a call. A flag reads as zero.
    pub fn int_attribute(self, slot: Slot, name: &str) -> Option<u64> {
        self.attribute(slot, name).map(|found| unsafe { LLVMGetEnumAttributeValue(found) })
    }

    pub fn type_attribute(self, slot: Slot, name: &str) -> Option<Type<'ctx>> {
        self.attribute(slot, name).map(|found| Type::new(unsafe { LLVMGetTypeAttributeValue(found) }))
    }

    pub fn text_attribute(self, slot: Slot, key: &str) -> Option<String> {
        let found =
            unsafe { LLVMGetStringAttributeAtIndex(self.0, slot.index(), key.as_ptr().cast(), key.len() as u32) };
        (!found.is_null()).then(|| text(|length| unsafe { LLVMGetStringAttributeValue(found, length) }))
    }

    /// Takes a flag or a text attribute from a function.
    pub fn remove_attribute(self, name: &str) {
        let index = Slot::Function.index();
        match attribute_kind(name) {
            0 => unsafe { LLVMRemoveStringAttributeAtIndex(self.0, index, name.as_ptr().cast(), name.len() as u32) },
            kind => unsafe { LLVMRemoveEnumAttributeAtIndex(self.0, index, kind) },
        }
    }

    /// Gives this function's blocks to `other`.
    pub fn move_body_to(self, other: Self) {
        for block in self.blocks() {
            unsafe { LLVMRemoveBasicBlockFromParent(block.0) };
            block.append_to(other);
        }
    }

    /// Removes a function, and leaves poison where it was used.
    pub fn erase_function(self) {
        self.replace_uses(self.ty().poison());
        unsafe { LLVMDeleteFunction(self.0) }
    }
}

impl<'ctx> Block<'ctx> {
    pub fn instructions(self) -> Vec<Value<'ctx>> {
        list(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction)
    }
}
