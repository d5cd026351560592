//! Finds and links LLVM, and wraps what inkwell lacks.

#![allow(unsafe_code)]

mod contraction;
pub mod globals;
pub mod ir;
pub mod jit;
mod passes;
mod process;
mod session;
mod shim;

pub use contraction::allow_contraction;
pub use passes::run_passes;
pub use process::{defer_interrupts, exit_now, on_fatal_error, report_crashes, set_options};
pub use session::{Level, Message, Session};
pub use shim::{FileCheck, Verdict, is_amdgpu_feature, is_amdgpu_processor};
