//! Blocks and instructions. Operations on constants fold, and then need no place to go.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUW};
use inkwell::values::InstructionOpcode;
use inkwell::{FloatPredicate, IntPredicate};

use super::{Block, Builder, Type, Value, raw};

/// What an address computation promises.
#[derive(Clone, Copy, Debug)]
pub enum Wrap {
    Any,
    InBounds,
    /// In bounds, and at no lower address.
    Forward,
}

impl<'ctx> Builder<'ctx> {
    /// The block is in no function yet.
    pub fn new_block(&self, name: &str) -> Block<'ctx> {
        Block::new(unsafe { LLVMCreateBasicBlockInContext(self.context, self.name(name).as_ptr()) })
    }

    pub fn block(&self) -> Option<Block<'ctx>> {
        let block = unsafe { LLVMGetInsertBlock(self.raw()) };
        (!block.is_null()).then(|| Block::new(block))
    }

    pub fn go_to_end(&self, block: Block<'ctx>) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw(), block.0) }
    }

    pub fn go_before(&self, instruction: Value<'ctx>) {
        unsafe { LLVMPositionBuilderBefore(self.raw(), instruction.0) }
    }

    pub fn go_nowhere(&self) {
        unsafe { LLVMClearInsertionPosition(self.raw()) }
    }

    pub fn clear_location(&self) {
        unsafe { LLVMSetCurrentDebugLocation2(self.raw(), std::ptr::null_mut()) }
    }

    /// An instruction with no effect, to build before.
    pub fn marker(&self) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildFreeze(self.raw(), self.int_type(1).poison().0, c"".as_ptr()) })
    }

    pub fn alloca(&self, ty: Type<'ctx>, align: u64, name: &str) -> Value<'ctx> {
        let slot = Value::new(unsafe { LLVMBuildAlloca(self.raw(), ty.0, self.name(name).as_ptr()) });
        slot.set_align(align);
        slot
    }

    pub fn load(&self, ty: Type<'ctx>, pointer: Value<'ctx>, align: u64, volatile: bool, name: &str) -> Value<'ctx> {
        let load = unsafe { LLVMBuildLoad2(self.raw(), ty.0, pointer.0, self.name(name).as_ptr()) };
        access(Value::new(load), align, volatile)
    }

    pub fn store(&self, value: Value<'ctx>, pointer: Value<'ctx>, align: u64, volatile: bool) -> Value<'ctx> {
        access(Value::new(unsafe { LLVMBuildStore(self.raw(), value.0, pointer.0) }), align, volatile)
    }

    /// Each pointer comes with its alignment.
    pub fn memcpy(&self, to: (Value<'ctx>, u64), from: (Value<'ctx>, u64), size: u64, volatile: bool) -> Value<'ctx> {
        let size = self.int(64, size);
        let call = unsafe { LLVMBuildMemCpy(self.raw(), to.0.0, to.1 as u32, from.0.0, from.1 as u32, size.0) };
        self.block_access(Value::new(call), volatile)
    }

    pub fn memset(&self, to: Value<'ctx>, align: u64, byte: u8, size: u64, volatile: bool) {
        let call =
            unsafe { LLVMBuildMemSet(self.raw(), to.0, self.int(8, byte).0, self.int(64, size).0, align as u32) };
        self.block_access(Value::new(call), volatile);
    }

    fn block_access(&self, call: Value<'ctx>, volatile: bool) -> Value<'ctx> {
        if volatile {
            unsafe { LLVMSetOperand(call.0, 3, self.int(1, 1).0) }
        }
        call
    }

    pub fn gep(
        &self,
        ty: Type<'ctx>,
        base: Value<'ctx>,
        indices: &[Value<'ctx>],
        wrap: Wrap,
        name: &str,
    ) -> Value<'ctx> {
        let flags = match wrap {
            Wrap::Any => 0,
            Wrap::InBounds => LLVMGEPFlagInBounds,
            Wrap::Forward => LLVMGEPFlagInBounds | LLVMGEPFlagNUW,
        };
        let (count, name) = (indices.len() as u32, self.name(name));
        Value::new(unsafe {
            LLVMBuildGEPWithNoWrapFlags(self.raw(), ty.0, base.0, raw(indices), count, name.as_ptr(), flags)
        })
    }

    pub fn field_gep(&self, ty: Type<'ctx>, base: Value<'ctx>, field: u32, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildStructGEP2(self.raw(), ty.0, base.0, field, self.name(name).as_ptr()) })
    }

    /// Gives `base` itself for an offset of zero.
    pub fn byte_gep(&self, base: Value<'ctx>, offset: i64, wrap: Wrap, name: &str) -> Value<'ctx> {
        if offset == 0 { base } else { self.gep(self.int_type(8), base, &[self.int(64, offset)], wrap, name) }
    }

    pub fn binary(&self, op: InstructionOpcode, left: Value<'ctx>, right: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildBinOp(self.raw(), op.into(), left.0, right.0, self.name(name).as_ptr()) })
    }

    /// An addition, subtraction or multiplication that does not overflow as signed.
    pub fn binary_nsw(&self, op: InstructionOpcode, left: Value<'ctx>, right: Value<'ctx>, name: &str) -> Value<'ctx> {
        let result = self.binary(op, left, right, name);
        if result.is_instruction() {
            unsafe { LLVMSetNSW(result.0, 1) }
        }
        result
    }

    pub fn exact_sdiv(&self, left: Value<'ctx>, right: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildExactSDiv(self.raw(), left.0, right.0, self.name(name).as_ptr()) })
    }

    pub fn not(&self, value: Value<'ctx>, name: &str) -> Value<'ctx> {
        self.binary(InstructionOpcode::Xor, value, value.ty().all_ones(), name)
    }

    pub fn fneg(&self, value: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildFNeg(self.raw(), value.0, self.name(name).as_ptr()) })
    }

    pub fn icmp(&self, test: IntPredicate, left: Value<'ctx>, right: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildICmp(self.raw(), test.into(), left.0, right.0, self.name(name).as_ptr()) })
    }

    pub fn fcmp(&self, test: FloatPredicate, left: Value<'ctx>, right: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildFCmp(self.raw(), test.into(), left.0, right.0, self.name(name).as_ptr()) })
    }

    /// Gives `value` itself if it already has the type.
    pub fn cast(&self, op: InstructionOpcode, value: Value<'ctx>, to: Type<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildCast(self.raw(), op.into(), value.0, to.0, self.name(name).as_ptr()) })
    }

    pub fn int_cast(&self, value: Value<'ctx>, to: Type<'ctx>, signed: bool, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildIntCast2(self.raw(), value.0, to.0, signed.into(), self.name(name).as_ptr()) })
    }

    pub fn space_cast(&self, pointer: Value<'ctx>, address_space: u32, name: &str) -> Value<'ctx> {
        self.cast(InstructionOpcode::AddrSpaceCast, pointer, self.pointer_type(address_space), name)
    }

    pub fn select(&self, test: Value<'ctx>, then: Value<'ctx>, otherwise: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildSelect(self.raw(), test.0, then.0, otherwise.0, self.name(name).as_ptr()) })
    }

    pub fn phi(&self, ty: Type<'ctx>, incoming: &[(Value<'ctx>, Block<'ctx>)], name: &str) -> Value<'ctx> {
        let phi = Value::new(unsafe { LLVMBuildPhi(self.raw(), ty.0, self.name(name).as_ptr()) });
        incoming.iter().for_each(|&(value, from)| phi.add_incoming(value, from));
        phi
    }

    pub fn extract_lane(&self, vector: Value<'ctx>, index: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildExtractElement(self.raw(), vector.0, index.0, self.name(name).as_ptr()) })
    }

    pub fn insert_lane(&self, vector: Value<'ctx>, lane: Value<'ctx>, index: Value<'ctx>, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildInsertElement(self.raw(), vector.0, lane.0, index.0, self.name(name).as_ptr()) })
    }

    /// A lane that `mask` leaves open is poison, as is a missing second vector.
    pub fn shuffle(
        &self,
        first: Value<'ctx>,
        second: Option<Value<'ctx>>,
        mask: impl Iterator<Item = Option<u32>>,
        name: &str,
    ) -> Value<'ctx> {
        let (second, index) = (second.unwrap_or_else(|| first.ty().poison()), self.int_type(32));
        let mask: Vec<_> = mask.map(|lane| lane.map_or_else(|| index.poison(), |lane| index.int(lane))).collect();
        let mask = self.const_vector(&mask);
        Value::new(unsafe { LLVMBuildShuffleVector(self.raw(), first.0, second.0, mask.0, self.name(name).as_ptr()) })
    }

    pub fn extract_field(&self, value: Value<'ctx>, field: u32, name: &str) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildExtractValue(self.raw(), value.0, field, self.name(name).as_ptr()) })
    }

    /// `name` is empty if the result is `void`.
    pub fn call(&self, ty: Type<'ctx>, callee: Value<'ctx>, args: &[Value<'ctx>], name: &str) -> Value<'ctx> {
        let (count, name) = (args.len() as u32, self.name(name));
        Value::new(unsafe { LLVMBuildCall2(self.raw(), ty.0, callee.0, raw(args), count, name.as_ptr()) })
    }

    pub fn call_intrinsic(&self, name: &str, overloads: &[Type<'ctx>], args: &[Value<'ctx>]) -> Value<'ctx> {
        let callee = self.intrinsic(name, overloads);
        self.call(callee.global_type(), callee, args, "")
    }

    pub fn br(&self, target: Block<'ctx>) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildBr(self.raw(), target.0) })
    }

    pub fn cond_br(&self, test: Value<'ctx>, then: Block<'ctx>, otherwise: Block<'ctx>) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildCondBr(self.raw(), test.0, then.0, otherwise.0) })
    }

    pub fn switch(&self, value: Value<'ctx>, default: Block<'ctx>, cases: usize) -> Value<'ctx> {
        Value::new(unsafe { LLVMBuildSwitch(self.raw(), value.0, default.0, cases as u32) })
    }

    pub fn ret(&self, value: Option<Value<'ctx>>) {
        match value {
            Some(value) => unsafe { LLVMBuildRet(self.raw(), value.0) },
            None => unsafe { LLVMBuildRetVoid(self.raw()) },
        };
    }

    pub fn unreachable(&self) {
        unsafe { LLVMBuildUnreachable(self.raw()) };
    }
}

fn access(instruction: Value<'_>, align: u64, volatile: bool) -> Value<'_> {
    instruction.set_align(align);
    if volatile {
        unsafe { LLVMSetVolatile(instruction.0, 1) }
    }
    instruction
}
