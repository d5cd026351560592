//! Metadata.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};

use super::{Builder, Metadata, Value, c_string, raw};

#[derive(Clone, Copy, Debug)]
pub struct MetadataKind(u32);

impl<'ctx> Value<'ctx> {
    pub fn metadata(self) -> Metadata<'ctx> {
        Metadata::new(unsafe { LLVMValueAsMetadata(self.0) })
    }
}

impl<'ctx> Builder<'ctx> {
    pub fn metadata_kind(&self, name: &str) -> MetadataKind {
        MetadataKind(unsafe { LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32) })
    }

    pub fn text(&self, text: &str) -> Metadata<'ctx> {
        Metadata::new(unsafe { LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()) })
    }

    pub fn node(&self, operands: &[Metadata<'ctx>]) -> Metadata<'ctx> {
        Metadata::new(unsafe { LLVMMDNodeInContext2(self.context, raw(operands), operands.len()) })
    }

    /// A node whose first operand is itself, which makes it unlike any other.
    pub fn loop_node(&self, properties: &[Metadata<'ctx>]) -> Metadata<'ctx> {
        let itself = Metadata::new(unsafe { LLVMTemporaryMDNode(self.context, std::ptr::null_mut(), 0) });
        let node = self.node(&[&[itself], properties].concat());
        unsafe { LLVMMetadataReplaceAllUsesWith(itself.0, node.0) };
        node
    }

    pub fn attach(&self, instruction: Value<'ctx>, kind: MetadataKind, node: Metadata<'ctx>) {
        unsafe { LLVMSetMetadata(instruction.0, kind.0, LLVMMetadataAsValue(self.context, node.0)) }
    }

    pub fn add_named_metadata(&self, name: &str, node: Metadata<'ctx>) {
        let name = c_string(name);
        unsafe { LLVMAddNamedMetadataOperand(self.module, name.as_ptr(), LLVMMetadataAsValue(self.context, node.0)) }
    }

    /// Linking modules that disagree on the flag is an error.
    pub fn add_module_flag(&self, name: &str, value: Metadata<'ctx>) {
        self.add_merged_flag(1, name, value);
    }

    /// Linking modules keeps the greatest value.
    pub fn add_max_module_flag(&self, name: &str, value: u32) {
        self.add_merged_flag(7, name, self.int(32, value).metadata());
    }

    /// Linking modules keeps the least value.
    pub fn add_min_module_flag(&self, name: &str, value: u32) {
        self.add_merged_flag(8, name, self.int(32, value).metadata());
    }

    pub(super) fn add_merged_flag(&self, behavior: u32, name: &str, value: Metadata<'ctx>) {
        let flag = self.node(&[self.int(32, behavior).metadata(), self.text(name), value]);
        self.add_named_metadata("llvm.module.flags", flag);
    }
}
