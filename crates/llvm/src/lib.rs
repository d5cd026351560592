//! Finds and links LLVM, and wraps what inkwell lacks.

#![allow(unsafe_code)]

mod contraction;
pub mod globals;
pub mod ir;
mod process;
mod session;

pub use contraction::allow_contraction;
pub use process::{exit_now, on_fatal_error, set_options};
pub use session::{Level, Message, Session};
