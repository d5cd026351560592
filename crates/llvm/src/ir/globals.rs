//! Functions, variables and attributes.

use inkwell::GlobalVisibility;
use inkwell::llvm_sys::comdat::{LLVMGetOrInsertComdat, LLVMSetComdat};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, LLVMUnnamedAddr};
use inkwell::module::Linkage;

use super::{Attribute, Builder, Type, Value, c_string, raw};

/// What an attribute describes.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Function,
    Result,
    Param(u32),
}

impl Slot {
    pub(super) fn index(self) -> u32 {
        match self {
            Slot::Function => LLVMAttributeFunctionIndex,
            Slot::Result => LLVMAttributeReturnIndex,
            Slot::Param(index) => index + 1,
        }
    }
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl<'ctx> Builder<'ctx> {
    pub fn function(&self, symbol: &str) -> Option<Value<'ctx>> {
        Value::optional(unsafe { LLVMGetNamedFunctionWithLength(self.module, symbol.as_ptr().cast(), symbol.len()) })
    }

    pub fn add_function(&self, symbol: &str, ty: Type<'ctx>) -> Value<'ctx> {
        Value::new(unsafe { LLVMAddFunction(self.module, c_string(symbol).as_ptr(), ty.0) })
    }

    pub fn variable(&self, symbol: &str) -> Option<Value<'ctx>> {
        Value::optional(unsafe { LLVMGetNamedGlobalWithLength(self.module, symbol.as_ptr().cast(), symbol.len()) })
    }

    pub fn add_variable(&self, symbol: &str, ty: Type<'ctx>, address_space: u32) -> Value<'ctx> {
        Value::new(unsafe { LLVMAddGlobalInAddressSpace(self.module, ty.0, c_string(symbol).as_ptr(), address_space) })
    }

    /// `overloads` are the types that the intrinsic's name leaves open.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'ctx>]) -> Value<'ctx> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        assert_ne!(id, 0, "LLVM has no intrinsic `{name}`");
        Value::new(unsafe { LLVMGetIntrinsicDeclaration(self.module, id, raw(overloads), overloads.len()) })
    }

    pub fn set_comdat(&self, global: Value<'ctx>, symbol: &str) {
        unsafe { LLVMSetComdat(global.0, LLVMGetOrInsertComdat(self.module, c_string(symbol).as_ptr())) }
    }

    pub fn flag_attribute(&self, name: &str) -> Attribute<'ctx> {
        self.int_attribute(name, 0)
    }

    pub fn int_attribute(&self, name: &str, value: u64) -> Attribute<'ctx> {
        Attribute::new(unsafe { LLVMCreateEnumAttribute(self.context, attribute_kind(name), value) })
    }

    pub fn type_attribute(&self, name: &str, ty: Type<'ctx>) -> Attribute<'ctx> {
        Attribute::new(unsafe { LLVMCreateTypeAttribute(self.context, attribute_kind(name), ty.0) })
    }

    pub fn text_attribute(&self, key: &str, value: &str) -> Attribute<'ctx> {
        let (key_length, value_length) = (key.len() as u32, value.len() as u32);
        Attribute::new(unsafe {
            LLVMCreateStringAttribute(
                self.context,
                key.as_ptr().cast(),
                key_length,
                value.as_ptr().cast(),
                value_length,
            )
        })
    }

    /// `memory(read)`, or `memory(none)`.
    pub fn memory_attribute(&self, reads: bool) -> Attribute<'ctx> {
        // Two bits for each of LLVM's six kinds of memory; the lower one means reading.
        self.int_attribute("memory", if reads { 0b01_01_01_01_01_01 } else { 0 })
    }
}

impl<'ctx> Value<'ctx> {
    /// The type of a function, or of what a variable holds.
    pub fn global_type(self) -> Type<'ctx> {
        Type::new(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.0, linkage.into()) }
    }

    pub fn set_visibility(self, visibility: GlobalVisibility) {
        unsafe { LLVMSetVisibility(self.0, visibility.into()) }
    }

    /// For a global of default visibility. The C interface has no setter, but hiding sets the flag and it stays.
    pub fn set_dso_local(self) {
        self.set_visibility(GlobalVisibility::Hidden);
        self.set_visibility(GlobalVisibility::Default);
    }

    pub fn set_unnamed_address(self) {
        unsafe { LLVMSetUnnamedAddress(self.0, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr) }
    }

    pub fn set_section(self, section: &str) {
        unsafe { LLVMSetSection(self.0, c_string(section).as_ptr()) }
    }

    pub fn set_initializer(self, value: Self) {
        unsafe { LLVMSetInitializer(self.0, value.0) }
    }

    pub fn set_read_only(self, read_only: bool) {
        unsafe { LLVMSetGlobalConstant(self.0, read_only.into()) }
    }

    pub fn set_externally_initialized(self, external: bool) {
        unsafe { LLVMSetExternallyInitialized(self.0, external.into()) }
    }

    pub fn erase_variable(self) {
        unsafe { LLVMDeleteGlobal(self.0) }
    }

    pub fn params(self) -> Vec<Self> {
        (0..unsafe { LLVMCountParams(self.0) })
            .map(|index| Value::new(unsafe { LLVMGetParam(self.0, index) }))
            .collect()
    }

    pub fn set_calling_convention(self, convention: u32) {
        unsafe { LLVMSetFunctionCallConv(self.0, convention) }
    }

    pub fn add_attribute(self, slot: Slot, attribute: Attribute<'ctx>) {
        unsafe { LLVMAddAttributeAtIndex(self.0, slot.index(), attribute.0) }
    }

    pub fn add_call_attribute(self, slot: Slot, attribute: Attribute<'ctx>) {
        unsafe { LLVMAddCallSiteAttribute(self.0, slot.index(), attribute.0) }
    }
}
