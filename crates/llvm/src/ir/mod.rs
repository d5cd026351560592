//! An untyped layer over LLVM's C interface, for writing IR quickly.
//!
//! inkwell's typed values ask LLVM for a type at every step, and lack address-space, flag and metadata calls that a
//! C++ compiler needs. The handles here are plain pointers that live as long as their context. Every `unsafe` block
//! rests on that, and on the rule that inkwell also has: operands have the types that LLVM's reference asks for, and
//! nothing is used after it was erased.
#![allow(unsafe_code)]

mod constants;
mod globals;
mod inspect;
mod instructions;
mod intrinsics;
mod lines;
mod metadata;
mod rewire;
mod types;
mod values;

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::marker::PhantomData;

use inkwell::context::Context;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::{LLVMGetModuleDataLayout, LLVMTargetDataRef};
use inkwell::module::Module;

pub use globals::Slot;
pub use instructions::Wrap;
pub use lines::LineTables;
pub use metadata::MetadataKind;

macro_rules! handles {
    ($($name:ident($raw:ty)),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'ctx>($raw, PhantomData<&'ctx Context>);

        impl $name<'_> {
            fn new(raw: $raw) -> Self {
                Self(raw, PhantomData)
            }
        }
    )*};
}

handles!(
    Value(LLVMValueRef),
    Type(LLVMTypeRef),
    Block(LLVMBasicBlockRef),
    Metadata(LLVMMetadataRef),
    Attribute(LLVMAttributeRef)
);

/// Views handles as the array of raw pointers that LLVM reads.
fn raw<Handle, Raw>(handles: &[Handle]) -> *mut Raw {
    handles.as_ptr().cast_mut().cast()
}

/// A module, and a place in it where instructions go.
pub struct Builder<'ctx> {
    inner: inkwell::builder::Builder<'ctx>,
    context: LLVMContextRef,
    module: LLVMModuleRef,
    layout: LLVMTargetDataRef,
    keep_names: bool,
}

impl<'ctx> Builder<'ctx> {
    /// Lends a builder to `write`, so that it cannot outlive the module. Local names are dropped unless `keep_names`.
    pub fn with<R>(module: &Module<'ctx>, keep_names: bool, write: impl FnOnce(&Self) -> R) -> R {
        let context = module.get_context();
        let layout = unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) };
        let inner = context.create_builder();
        write(&Builder { inner, context: context.raw(), module: module.as_mut_ptr(), layout, keep_names })
    }

    pub fn inkwell(&self) -> &inkwell::builder::Builder<'ctx> {
        &self.inner
    }

    fn raw(&self) -> LLVMBuilderRef {
        self.inner.as_mut_ptr()
    }

    fn name(&self, name: &str) -> Cow<'static, CStr> {
        if self.keep_names { c_string(name).into() } else { c"".into() }
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
