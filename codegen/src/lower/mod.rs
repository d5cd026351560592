//! Vendor-neutral translation of HIR.

use base::{Diagnostic, Names, Sources};
use inkwell::module::Module;

use crate::LowerOptions;

/// Fills `module`, which is empty and already has the target's triple and data layout.
pub fn lower(
    module: &Module<'_>,
    program: &hir::Program,
    names: &Names,
    sources: &Sources,
    options: &LowerOptions,
) -> Result<(), Vec<Diagnostic>> {
    todo!()
}
