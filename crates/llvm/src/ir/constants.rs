//! Constants.

use inkwell::llvm_sys::core::*;

use super::{Builder, Type, Value, raw};

impl<'ctx> Type<'ctx> {
    pub fn zero(self) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstNull(self.0) })
    }

    pub fn all_ones(self) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstAllOnes(self.0) })
    }

    pub fn undef(self) -> Value<'ctx> {
        Value::new(unsafe { LLVMGetUndef(self.0) })
    }

    pub fn poison(self) -> Value<'ctx> {
        Value::new(unsafe { LLVMGetPoison(self.0) })
    }

    /// Keeps the bits of `value` that fit this integer type.
    pub fn int(self, value: impl Into<i128>) -> Value<'ctx> {
        let value = value.into();
        let words = [value as u64, (value >> 64) as u64];
        Value::new(unsafe { LLVMConstIntOfArbitraryPrecision(self.0, 2, words.as_ptr()) })
    }

    pub fn real(self, value: f64) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstReal(self.0, value) })
    }

    /// An array whose elements have this type.
    pub fn array_of(self, elements: &[Value<'ctx>]) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstArray2(self.0, raw(elements), elements.len() as u64) })
    }

    /// A value of this struct type.
    pub fn struct_of(self, fields: &[Value<'ctx>]) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstNamedStruct(self.0, raw(fields), fields.len() as u32) })
    }
}

impl<'ctx> Builder<'ctx> {
    pub fn int(&self, bits: u32, value: impl Into<i128>) -> Value<'ctx> {
        self.int_type(bits).int(value)
    }

    pub fn const_struct(&self, fields: &[Value<'ctx>], packed: bool) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstStructInContext(self.context, raw(fields), fields.len() as u32, packed.into()) })
    }

    pub fn const_vector(&self, lanes: &[Value<'ctx>]) -> Value<'ctx> {
        Value::new(unsafe { LLVMConstVector(raw(lanes), lanes.len() as u32) })
    }

    pub fn inline_asm(&self, ty: Type<'ctx>, text: &str, constraints: &str, side_effects: bool) -> Value<'ctx> {
        Value::new(unsafe {
            LLVMGetInlineAsm(
                ty.0,
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                side_effects.into(),
                0,
                inkwell::llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            )
        })
    }
}
