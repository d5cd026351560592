//! Debug information that holds only lines.

use std::ptr::{null, null_mut};

use inkwell::llvm_sys::core::LLVMSetCurrentDebugLocation2;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMDIBuilderRef, LLVMMetadataRef};

use super::{Builder, Metadata, Value};

/// The folder that the compiler's own headers are said to be in.
pub(super) const BUILT_IN_FOLDER: &str = "<built-in>";

/// A file's name, and whether it is one of the compiler's own headers.
pub type File<'a> = (&'a str, bool);

/// Completes the module's debug information when dropped.
pub struct LineTables<'a, 'ctx> {
    ir: &'a Builder<'ctx>,
    raw: LLVMDIBuilderRef,
}

impl<'a, 'ctx> LineTables<'a, 'ctx> {
    pub fn new(ir: &'a Builder<'ctx>, main_file: &str, producer: &str, optimized: bool) -> Self {
        let tables = LineTables { ir, raw: unsafe { LLVMCreateDIBuilder(ir.module) } };
        unsafe {
            LLVMDIBuilderCreateCompileUnit(
                tables.raw,
                LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC_plus_plus_14,
                tables.file((main_file, false)),
                producer.as_ptr().cast(),
                producer.len(),
                optimized.into(),
                null(),
                0,
                0,
                null(),
                0,
                LLVMDWARFEmissionKind::LLVMDWARFEmissionKindLineTablesOnly,
                0,
                0,
                0,
                null(),
                0,
                null(),
                0,
            );
        }
        ir.add_max_module_flag("Dwarf Version", 5);
        ir.add_merged_flag(2, "Debug Info Version", ir.int(32, unsafe { LLVMDebugMetadataVersion() }).metadata());
        tables
    }

    fn file(&self, (name, built_in): File) -> LLVMMetadataRef {
        let folder = if built_in { BUILT_IN_FOLDER } else { "" };
        unsafe {
            LLVMDIBuilderCreateFile(self.raw, name.as_ptr().cast(), name.len(), folder.as_ptr().cast(), folder.len())
        }
    }

    /// Gives the scope for locations in `function`.
    pub fn describe(&self, function: Value<'ctx>, name: &str, file: File, line: u32) -> Metadata<'ctx> {
        let (file, text) = (self.file(file), name.as_ptr().cast());
        unsafe {
            let ty = LLVMDIBuilderCreateSubroutineType(self.raw, file, null_mut(), 0, LLVMDIFlagZero);
            let flags = LLVMDIFlagPrototyped;
            let scope = LLVMDIBuilderCreateFunction(
                self.raw,
                file,
                text,
                name.len(),
                null(),
                0,
                file,
                line,
                ty,
                0,
                1,
                line,
                flags,
                0,
            );
            LLVMSetSubprogram(function.0, scope);
            Metadata::new(scope)
        }
    }

    /// The part of a function that is written in another file.
    pub fn scope_in_file(&self, scope: Metadata<'ctx>, file: File) -> Metadata<'ctx> {
        Metadata::new(unsafe { LLVMDIBuilderCreateLexicalBlockFile(self.raw, scope.0, self.file(file), 0) })
    }

    /// Applies to the instructions that are built next.
    pub fn set_location(&self, scope: Metadata<'ctx>, line: u32, column: u32) {
        unsafe {
            let location = LLVMDIBuilderCreateDebugLocation(self.ir.context, line, column, scope.0, null_mut());
            LLVMSetCurrentDebugLocation2(self.ir.raw(), location);
        }
    }
}

impl Drop for LineTables<'_, '_> {
    fn drop(&mut self) {
        unsafe {
            LLVMDIBuilderFinalize(self.raw);
            LLVMDisposeDIBuilder(self.raw);
        }
    }
}
