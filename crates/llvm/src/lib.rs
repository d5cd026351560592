//! Finds and links LLVM, and wraps what inkwell lacks.

#![allow(unsafe_code)]

pub mod globals;
pub mod ir;
mod process;
mod session;

pub use process::{exit_now, on_fatal_error, set_options};
pub use session::{Level, Message, Session};
