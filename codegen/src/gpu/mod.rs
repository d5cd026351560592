//! What differs between vendors: calling conventions, address spaces, attributes, assembly constraints and `printf`.

mod amd;

use hir::Ty;
use llvm::ir::Type;

pub(crate) use amd::*;

/// How one argument or result crosses a call.
#[derive(Clone, Copy)]
pub(crate) enum Passing<'ctx> {
    Ignored,
    /// A scalar or vector as itself. `extend` widens a small integer to a register.
    Direct {
        extend: bool,
    },
    /// The object's bytes as one value of another type.
    As(Type<'ctx>),
    /// Each field of the record's LLVM type as an argument of its own.
    Fields,
    /// A pointer to the object itself, on the stack.
    InPlace,
    /// A pointer in this address space to bytes that the callee copies.
    Copied(u32),
}

pub(crate) struct Convention<'ctx> {
    pub result: Passing<'ctx>,
    pub params: Vec<(Ty, Passing<'ctx>)>,
}
