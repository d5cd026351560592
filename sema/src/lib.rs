//! Syntax tree to HIR. Declarations, bodies and template instances are checked on demand, and once.

use base::{Diagnostic, Names, Sources};
use frontend::Unit;
use hir::gpu::Target;

pub struct Options<'a> {
    pub target: &'a Target,
    /// 11, 14, 17, 20 or 23.
    pub standard: u32,
    /// `-fgpu-rdc`: other files may define and use device functions and variables.
    pub relocatable: bool,
    /// The output is a code object, so without `relocatable` all that is used must be defined.
    pub links: bool,
}

/// Whether `name` is a builtin that the checker itself evaluates, such as `__is_same`.
pub fn has_builtin(name: &str) -> bool {
    todo!()
}

/// The program may be lowered only if no diagnostic is an error.
pub fn check<'a>(unit: &Unit<'a>, names: &'a Names, sources: &'a Sources, options: &Options) -> (hir::Program, Vec<Diagnostic>) {
    todo!()
}
