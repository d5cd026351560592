//! HIR to LLVM IR, assembly or object bytes.

pub mod backend;
mod builtins;
mod gpu;
mod lower;
mod options;
pub mod passes;

pub use lower::lower;
pub use options::LowerOptions;
