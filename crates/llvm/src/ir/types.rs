//! Types and their layout.

use inkwell::llvm_sys::LLVMTypeKind;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::target::*;
use inkwell::types::BasicTypeEnum;

use super::{Builder, Type, raw};

impl<'ctx> Type<'ctx> {
    /// Panics for `void` and function types.
    pub fn basic(self) -> BasicTypeEnum<'ctx> {
        unsafe { BasicTypeEnum::new(self.0) }
    }

    pub fn array(self, length: u64) -> Self {
        Type::new(unsafe { LLVMArrayType2(self.0, length) })
    }

    pub fn vector(self, lanes: u32) -> Self {
        Type::new(unsafe { LLVMVectorType(self.0, lanes) })
    }

    /// The type of a function that returns `self`.
    pub fn function(self, params: &[Self], variadic: bool) -> Self {
        Type::new(unsafe { LLVMFunctionType(self.0, raw(params), params.len() as u32, variadic.into()) })
    }

    /// For a function type.
    pub fn params(self) -> Vec<Self> {
        let mut params = vec![std::ptr::null_mut(); unsafe { LLVMCountParamTypes(self.0) } as usize];
        unsafe { LLVMGetParamTypes(self.0, params.as_mut_ptr()) };
        params.into_iter().map(Type::new).collect()
    }

    fn kind(self) -> LLVMTypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_struct(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMStructTypeKind
    }

    pub fn is_packed(self) -> bool {
        self.is_struct() && unsafe { LLVMIsPackedStruct(self.0) } != 0
    }

    pub fn int_bits(self) -> Option<u32> {
        (self.kind() == LLVMTypeKind::LLVMIntegerTypeKind).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    /// Empty for anything but a struct.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Self> {
        let count = if self.is_struct() { unsafe { LLVMCountStructElementTypes(self.0) } } else { 0 };
        (0..count).map(move |index| Type::new(unsafe { LLVMStructGetTypeAtIndex(self.0, index) }))
    }
}

impl<'ctx> Builder<'ctx> {
    pub fn void_type(&self) -> Type<'ctx> {
        Type::new(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub fn int_type(&self, bits: u32) -> Type<'ctx> {
        Type::new(unsafe { LLVMIntTypeInContext(self.context, bits) })
    }

    pub fn half_type(&self) -> Type<'ctx> {
        Type::new(unsafe { LLVMHalfTypeInContext(self.context) })
    }

    pub fn bfloat_type(&self) -> Type<'ctx> {
        Type::new(unsafe { LLVMBFloatTypeInContext(self.context) })
    }

    pub fn float_type(&self) -> Type<'ctx> {
        Type::new(unsafe { LLVMFloatTypeInContext(self.context) })
    }

    pub fn double_type(&self) -> Type<'ctx> {
        Type::new(unsafe { LLVMDoubleTypeInContext(self.context) })
    }

    pub fn pointer_type(&self, address_space: u32) -> Type<'ctx> {
        Type::new(unsafe { LLVMPointerTypeInContext(self.context, address_space) })
    }

    pub fn struct_type(&self, fields: &[Type<'ctx>], packed: bool) -> Type<'ctx> {
        Type::new(unsafe { LLVMStructTypeInContext(self.context, raw(fields), fields.len() as u32, packed.into()) })
    }

    /// A struct type unlike any other.
    pub fn named_struct_type(&self, name: &str, fields: &[Type<'ctx>], packed: bool) -> Type<'ctx> {
        let ty = unsafe { LLVMStructCreateNamed(self.context, self.name(name).as_ptr()) };
        unsafe { LLVMStructSetBody(ty, raw(fields), fields.len() as u32, packed.into()) };
        Type::new(ty)
    }

    /// In bytes, with the padding up to the next array element.
    pub fn size_of(&self, ty: Type<'ctx>) -> u64 {
        unsafe { LLVMABISizeOfType(self.layout, ty.0) }
    }

    pub fn bits_of(&self, ty: Type<'ctx>) -> u64 {
        unsafe { LLVMSizeOfTypeInBits(self.layout, ty.0) }
    }

    pub fn align_of(&self, ty: Type<'ctx>) -> u64 {
        unsafe { LLVMABIAlignmentOfType(self.layout, ty.0) }.into()
    }

    pub fn offset_of(&self, ty: Type<'ctx>, field: u32) -> u64 {
        unsafe { LLVMOffsetOfElement(self.layout, ty.0, field) }
    }
}
