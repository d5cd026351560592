//! Syntax tree to HIR. Declarations, bodies and template instances are checked on demand, and once.

mod check;
mod consteval;
pub mod editor;
mod lint;
mod model;
mod rules;
mod validate;

pub use check::closest;
pub use lint::{LintOptions, lint};
pub use validate::{Excess, Memory, explain_excess};

use base::{Diagnostic, Names, Sources};
use frontend::Unit;
use hir::gpu::Target;

/// A constant whose name starts so holds the address of something for [`hir::Program::named`].
pub const NAME_EXPRESSION: &str = "__rhipcc_name_";
/// A host function whose name starts so mentions an instance that the user has asked for.
pub const INSTANTIATION: &str = "__rhipcc_instantiate_";

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub target: &'a Target,
    /// 11, 14, 17, 20 or 23.
    pub standard: u32,
    /// `-fgpu-rdc`: other files may define and use device functions and variables.
    pub relocatable: bool,
    /// With `relocatable`, it tells this file's internal names from other files'. `None` derives one from the files read.
    pub unit_id: Option<u64>,
    /// The output is a code object, so without `relocatable` all that is used must be defined.
    pub links: bool,
    /// The user has named instances, so host code whose instances we cannot tell is no error.
    pub instantiations_given: bool,
    /// Functions and variables that do not say where they are, are on the device.
    pub device_by_default: bool,
    pub editor: Option<&'a editor::Editor>,
}

/// Whether `name` is a builtin that the checker itself evaluates, such as `__is_same`.
pub fn has_builtin(name: &str) -> bool {
    check::is_intrinsic(name)
}

/// The program may be lowered only if no diagnostic is an error.
pub fn check<'a>(
    unit: Unit<'a>,
    names: &'a Names,
    sources: &'a Sources,
    options: Options<'a>,
) -> (hir::Program, Vec<Diagnostic>) {
    let (program, mut diagnostics) = check::check(unit, names, sources, options);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(validate::validate(&program, names, sources, &options));
    }
    (program, diagnostics)
}
