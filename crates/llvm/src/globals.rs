//! Functions, variables and aliases, as the linker sees them.

use std::{iter, ptr};

use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::{
    LLVMGetFirstGlobalAlias, LLVMGetFirstUse, LLVMGetInitializer, LLVMGetNextGlobalAlias, LLVMGetNumOperands,
    LLVMGetOperand, LLVMIsAConstantExpr, LLVMIsAGlobalObject,
};
use inkwell::module::{Linkage, Module};
use inkwell::values::{AsValueRef, GlobalValue};

pub fn aliases<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    // SAFETY: the module is live, and each step starts from a live alias of it.
    unsafe {
        let first = LLVMGetFirstGlobalAlias(module.as_mut_ptr());
        iter::successors(Some(first), |&alias| (!alias.is_null()).then(|| LLVMGetNextGlobalAlias(alias)))
            .take_while(|alias| !alias.is_null())
            .map(|alias| GlobalValue::new(alias))
    }
}

/// Every function, variable and alias.
pub fn all<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    module.get_functions().map(|function| function.as_global_value()).chain(module.get_globals()).chain(aliases(module))
}

pub fn has_uses(global: GlobalValue<'_>) -> bool {
    // SAFETY: the value is live.
    unsafe { !LLVMGetFirstUse(global.as_value_ref()).is_null() }
}

/// Gives a definition internal linkage, which also resets its visibility, and takes it out of its comdat.
pub fn make_internal(global: GlobalValue<'_>) {
    global.set_linkage(Linkage::Internal);
    // SAFETY: the value is live, and only functions and variables have a comdat.
    unsafe {
        if !LLVMIsAGlobalObject(global.as_value_ref()).is_null() {
            LLVMSetComdat(global.as_value_ref(), ptr::null_mut());
        }
    }
}

/// What `llvm.used` lists.
pub fn marked_used<'ctx>(module: &Module<'ctx>) -> Vec<GlobalValue<'ctx>> {
    let Some(list) = module.get_global("llvm.used").filter(|list| !list.is_declaration()) else { return Vec::new() };
    // SAFETY: in valid IR the initialiser is an array of globals, some of them inside casts.
    unsafe {
        let array = LLVMGetInitializer(list.as_value_ref());
        (0..LLVMGetNumOperands(array) as u32)
            .map(|index| {
                let mut entry = LLVMGetOperand(array, index);
                while !LLVMIsAConstantExpr(entry).is_null() {
                    entry = LLVMGetOperand(entry, 0);
                }
                GlobalValue::new(entry)
            })
            .collect()
    }
}
