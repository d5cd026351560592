//! Uses that nothing will define, in a file that is linked alone.

use base::{Diagnostic, Span};
use hir::{Address, Linkage, Program, Storage};

/// LLVM and the device libraries define these.
const PROVIDED_PREFIXES: [&str; 4] = ["__ocml_", "__ockl_", "__oclc_", "llvm."];

pub fn check(program: &Program, used: Address, at: Span) -> Option<Diagnostic> {
    let (is_settled, symbol, name, declared) = match used {
        Address::Function(id) => {
            let function = &program.functions[id];
            let is_optional = function.linkage == Linkage::Weak || function.symbol == "printf";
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
            .note(declared, "declared here")
            .help("define it in this file, or compile with `-fgpu-rdc` and link the file that does"),
    )
}
