//! HIR to LLVM IR, assembly or object bytes.

pub mod backend;
mod builtins;
mod gpu;
mod lower;
mod options;

pub use lower::lower;
pub use options::LowerOptions;
