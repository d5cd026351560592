//! `__shared__` variables that cannot fit.
//!
//! Optimisation may remove a variable, so only one that is too large alone is reported here. A kernel's true total is
//! known later, and `totals` explains it.

use base::{Diagnostic, Span};
use hir::gpu::Target;
use hir::{Address, GlobalId, Program, Storage};

/// With its size, if that is static.
pub fn shared_variable(program: &Program, used: Address) -> Option<(GlobalId, u64)> {
    let Address::Global(id) = used else { return None };
    let global = &program.globals[id];
    (global.storage == Storage::Shared).then_some((id, program.layout(global.ty)?.size))
}

pub fn check(program: &Program, target: &Target, used: Address, at: Span) -> Option<Diagnostic> {
    let limit = target.gpu.shared_memory;
    let (id, size) = shared_variable(program, used).filter(|&(_, size)| size > limit)?;
    let global = &program.globals[id];
    let message = format!(
        "`{}` takes {size} bytes of `__shared__` memory, but a block on {} has {limit}",
        global.name, target.gpu.name
    );
    Some(
        Diagnostic::error(global.span, message)
            .named("shared-memory-limit")
            .note(at, "used here")
            .help("make it smaller, or keep it in global memory"),
    )
}
