//! A context that collects LLVM's messages, and the operations on modules that report through it.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;
use std::rc::Rc;

use inkwell::context::Context;
use inkwell::llvm_sys::LLVMDiagnosticSeverity;
use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiscardValueNames, LLVMContextShouldDiscardValueNames, LLVMCreateMemoryBufferWithMemoryRange,
    LLVMCreateMemoryBufferWithMemoryRangeCopy, LLVMDisposeMemoryBuffer, LLVMDisposeMessage, LLVMGetDiagInfoDescription,
    LLVMGetDiagInfoSeverity,
};
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};
use inkwell::module::Module;

use crate::process::StringRef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Remark,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub level: Level,
    pub text: String,
    /// The `!srcloc` of the inline assembly that the assembler refused.
    pub source_cookie: Option<u64>,
}

pub struct Session {
    // The context points at `messages`, so it is dropped first.
    context: Context,
    messages: Rc<RefCell<Vec<Message>>>,
}

/// `llvm::DiagnosticInfoSrcMgr`, whose cookie the C API does not show.
#[repr(C)]
struct AssemblerDiagnostic {
    virtual_table: *const c_void,
    kind: c_int,
    severity: c_char,
    diagnostic: *const c_void,
    module_name: StringRef,
    is_inline_assembly: bool,
    cookie: u64,
}

unsafe extern "C" {
    /// `LLVMContext::setDiagnosticHandlerCallBack`. Its C wrapper delivers every remark, asked for or not.
    #[link_name = "_ZN4llvm11LLVMContext28setDiagnosticHandlerCallBackEPFvPKNS_14DiagnosticInfoEPvES4_b"]
    fn set_handler(
        context: LLVMContextRef,
        handler: unsafe extern "C" fn(LLVMDiagnosticInfoRef, *const c_void),
        argument: *const c_void,
        respect_filters: bool,
    );

    /// Objects point past its first two words, the offset to the top and the type information.
    #[link_name = "_ZTVN4llvm20DiagnosticInfoSrcMgrE"]
    static ASSEMBLER_DIAGNOSTIC_TABLE: [usize; 3];
}

impl Session {
    /// Names on instructions cost time in every pass, so keep them only if the IR will be printed.
    pub fn new(value_names: bool) -> Self {
        let session = Session { context: Context::create(), messages: Rc::default() };
        // SAFETY: the context is live, and `messages` stays at its address for longer.
        unsafe {
            LLVMContextSetDiscardValueNames(session.context.raw(), (!value_names).into());
            set_handler(session.context.raw(), collect, Rc::as_ptr(&session.messages).cast(), true);
        }
        session
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// LLVM's operations succeed even after reporting an error, so look here after each.
    pub fn take_messages(&self) -> Vec<Message> {
        self.messages.take()
    }

    /// Reads bitcode or textual IR. The error starts with `name` and, for text, the line and column.
    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Module<'_>, String> {
        let name = CString::new(name).map_err(|error| error.to_string())?;
        let (context, mut module, mut error) = (self.context.raw(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the buffer is a copy that the parser only borrows; it sets `module` or else `error`.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), name.as_ptr());
            // Text refers to values by name.
            let discard = LLVMContextShouldDiscardValueNames(context);
            LLVMContextSetDiscardValueNames(context, 0);
            let failed = LLVMParseIRInContext2(context, buffer, &mut module, &mut error) != 0;
            LLVMContextSetDiscardValueNames(context, discard);
            LLVMDisposeMemoryBuffer(buffer);
            if failed { Err(take_string(error)) } else { Ok(Module::new(module)) }
        }
    }

    /// Reads the declarations of a library; linking reads the bodies that it needs. `None` leaves a message.
    pub fn load_lazily<'s>(&'s self, name: &CStr, bitcode: &'s [u8]) -> Option<Module<'s>> {
        let mut module = ptr::null_mut();
        // SAFETY: the bytes outlive the module, which takes over the buffer that describes them.
        unsafe {
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRange(bitcode.as_ptr().cast(), bitcode.len(), name.as_ptr(), 0);
            (LLVMGetBitcodeModuleInContext2(self.context.raw(), buffer, &mut module) == 0).then(|| Module::new(module))
        }
    }

    /// A failure leaves a message. Values that `destination` only declared are replaced, so look them up again.
    ///
    /// inkwell's own method would leave the context with a dangling handler.
    pub fn link<'s>(&'s self, destination: &Module<'s>, source: Module<'s>) {
        let raw = source.as_mut_ptr();
        std::mem::forget(source);
        // SAFETY: both modules are live, and the linker destroys the source, which was forgotten above.
        unsafe { LLVMLinkModules2(destination.as_mut_ptr(), raw) };
    }
}

/// # Safety
/// `info` is live, and `messages` is the pointer that [`Session::new`] gave.
unsafe extern "C" fn collect(info: LLVMDiagnosticInfoRef, messages: *const c_void) {
    // SAFETY: by the contract above. The fields after the virtual table are read only once it shows the class.
    unsafe {
        let level = match LLVMGetDiagInfoSeverity(info) {
            LLVMDiagnosticSeverity::LLVMDSError => Level::Error,
            LLVMDiagnosticSeverity::LLVMDSWarning => Level::Warning,
            LLVMDiagnosticSeverity::LLVMDSRemark | LLVMDiagnosticSeverity::LLVMDSNote => Level::Remark,
        };
        let assembler = info.cast::<AssemblerDiagnostic>();
        let from_assembler = (*assembler).virtual_table == (&raw const ASSEMBLER_DIAGNOSTIC_TABLE[2]).cast();
        let source_cookie = (from_assembler && (*assembler).is_inline_assembly).then(|| (*assembler).cookie);
        let message = Message { level, text: take_string(LLVMGetDiagInfoDescription(info)), source_cookie };
        (*messages.cast::<RefCell<Vec<Message>>>()).borrow_mut().push(message);
    }
}

/// # Safety
/// `text` is a string that LLVM allocated for the caller.
pub(crate) unsafe fn take_string(text: *mut c_char) -> String {
    // SAFETY: by the contract above.
    unsafe {
        let copy = CStr::from_ptr(text).to_string_lossy().trim_end().to_owned();
        LLVMDisposeMessage(text);
        copy
    }
}
