//! The syntax tree. Nodes live in one arena and refer to each other directly, so the checker can hold them while more
//! of the file is parsed. Declarators are already folded into types.

mod decl;
mod expr;
mod name;
mod stmt;
mod ty;

pub use decl::*;
pub use expr::*;
pub use name::*;
pub use stmt::*;
pub use ty::*;

use base::Span;

/// An index into the user's tokens, which decides what declarations a name can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub u32);

impl Position {
    /// Of everything in a built-in header: it sees all built-in declarations and none of the user's.
    pub const BUILT_IN: Position = Position(u32::MAX);
    /// Sees every declaration.
    pub const END: Position = Position(u32::MAX - 1);
}

/// Half-open. Empty in built-in headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenRange {
    pub start: Position,
    pub end: Position,
}

/// Kept in the tree, because it matters only if device code needs the part that holds it.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxError<'a> {
    pub span: Span,
    pub message: &'a str,
}
