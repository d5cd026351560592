//! HIR to LLVM IR, assembly or object bytes.

pub mod backend;
mod lower;
mod options;

pub use lower::lower;
pub use options::LowerOptions;
