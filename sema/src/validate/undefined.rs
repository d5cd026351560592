//! Uses that nothing will define, in a file that is linked alone.

use base::{Diagnostic, Span};
use hir::{Address, Linkage, Program, Storage};

/// LLVM and the device libraries define these.
const PROVIDED_PREFIXES: [&str; 5] = ["__nv_", "__ocml_", "__ockl_", "__oclc_", "llvm."];

/// The compiler or NVIDIA's driver provides these.
const SYSTEM_CALLS: [&str; 5] = ["printf", "vprintf", "malloc", "free", "__assertfail"];

pub fn check(program: &Program, used: Address, at: Span) -> Option<Diagnostic> {
    let (is_settled, symbol, name, declared) = match used {
        Address::Function(id) => {
            let function = &program.functions[id];
            let is_optional = function.linkage == Linkage::Weak || SYSTEM_CALLS.contains(&&*function.symbol);
            (function.body.is_some() || is_optional, &function.symbol, &function.name, function.span)
        }
        Address::Global(id) => {
            let global = &program.globals[id];
            let is_optional =
                global.linkage == Linkage::Weak || matches!(global.storage, Storage::Shared | Storage::Host);
            (global.init.is_some() || is_optional, &global.symbol, &global.name, global.span)
        }
    };
    if is_settled || PROVIDED_PREFIXES.iter().any(|prefix| symbol.starts_with(prefix)) {
        return None;
    }
    Some(
        Diagnostic::error(at, format!("`{name}` is used in device code, but this file does not define it"))
            .named("undefined-symbol")
            .note(declared, "declared here")
            .help("define it in this file, or compile with `-fgpu-rdc` and link the file that does"),
    )
}
