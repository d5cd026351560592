//! The instructions that only builtin functions need. A scope is one of the target's names; `""` is the system.

use inkwell::llvm_sys::core::*;
use inkwell::types::{AsTypeRef, BasicTypeEnum};
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::{Block, Builder, Metadata, Type, Value, raw};

impl<'ctx> From<BasicTypeEnum<'ctx>> for Type<'ctx> {
    fn from(ty: BasicTypeEnum<'ctx>) -> Self {
        Type::new(ty.as_type_ref())
    }
}

impl<'ctx> Builder<'ctx> {
    /// For the operands of an intrinsic that are metadata.
    pub fn metadata_operand(&self, node: Metadata<'ctx>) -> Value<'ctx> {
        Value::new(unsafe { LLVMMetadataAsValue(self.context, node.0) })
    }

    pub(super) fn scope(&self, name: &str) -> u32 {
        unsafe { LLVMGetSyncScopeID(self.context, name.as_ptr().cast(), name.len()) }
    }

    /// A block at the end of the function being written.
    pub fn append_block(&self, name: &str) -> Block<'ctx> {
        let function = unsafe { LLVMGetBasicBlockParent(LLVMGetInsertBlock(self.raw())) };
        Block::new(unsafe { LLVMAppendBasicBlockInContext(self.context, function, self.name(name).as_ptr()) })
    }

    /// For a load or store.
    pub fn make_atomic(&self, access: Value<'ctx>, order: AtomicOrdering, scope: &str) {
        unsafe {
            LLVMSetOrdering(access.0, order.into());
            LLVMSetAtomicSyncScopeID(access.0, self.scope(scope));
        }
    }

    pub fn atomic_rmw(
        &self,
        op: AtomicRMWBinOp,
        pointer: Value<'ctx>,
        value: Value<'ctx>,
        (order, scope): (AtomicOrdering, &str),
        volatile: bool,
    ) -> Value<'ctx> {
        let (op, order, scope) = (op.into(), order.into(), self.scope(scope));
        let update = unsafe { LLVMBuildAtomicRMWSyncScope(self.raw(), op, pointer.0, value.0, order, scope) };
        unsafe { LLVMSetVolatile(update, volatile.into()) };
        Value::new(update)
    }

    /// Gives the old value and whether it was replaced.
    pub fn cmpxchg(
        &self,
        pointer: Value<'ctx>,
        [expected, desired]: [Value<'ctx>; 2],
        (success, failure, scope): (AtomicOrdering, AtomicOrdering, &str),
        weak: bool,
        volatile: bool,
    ) -> Value<'ctx> {
        let (success, failure, scope) = (success.into(), failure.into(), self.scope(scope));
        unsafe {
            let exchange =
                LLVMBuildAtomicCmpXchgSyncScope(self.raw(), pointer.0, expected.0, desired.0, success, failure, scope);
            LLVMSetWeak(exchange, weak.into());
            LLVMSetVolatile(exchange, volatile.into());
            Value::new(exchange)
        }
    }

    pub fn fence(&self, order: AtomicOrdering, scope: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildFenceSyncScope(self.raw(), order.into(), self.scope(scope), c"".as_ptr()) })
    }

    pub fn alloca_bytes(&self, count: Value<'ctx>) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildArrayAlloca(self.raw(), self.int_type(8).0, count.0, c"".as_ptr()) })
    }

    /// Tells the optimiser that a fact such as `align` holds of `operands`.
    pub fn assume_that(&self, fact: &str, operands: &[Value<'ctx>]) {
        let (assume, mut holds) = (self.intrinsic("llvm.assume", &[]), self.int(1, 1).0);
        unsafe {
            let mut bundle =
                LLVMCreateOperandBundle(fact.as_ptr().cast(), fact.len(), raw(operands), operands.len() as u32);
            let ty = assume.global_type().0;
            LLVMBuildCallWithOperandBundles(self.raw(), ty, assume.0, &mut holds, 1, &mut bundle, 1, c"".as_ptr());
            LLVMDisposeOperandBundle(bundle);
        }
    }
}
