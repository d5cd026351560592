//! Triton IR to HIR: [`read`] the text, [`pipeline`] its loops, then [`print`] or [`lower`] it.

mod float;
mod ir;
mod limits;
mod lower;
mod ops;
mod print;
mod read;
mod transform;
mod types;
mod verify;

pub use ir::Module;
pub use lower::lower;
pub use print::print;
pub use read::read;
pub use transform::pipeline;

type Result<T> = std::result::Result<T, base::Diagnostic>;
