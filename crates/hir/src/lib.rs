//! The checked program as plain data, and the builtin and GPU tables.
//!
//! Sema decides once and codegen only reads: conversions, callees, layouts and symbol names are all explicit here.

mod body;
pub mod builtin;
mod constant;
pub mod gpu;
mod program;
mod types;
mod walk;

pub use body::*;
pub use constant::*;
pub use program::*;
pub use types::*;
pub use walk::Node;
