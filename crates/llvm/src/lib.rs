//! Finds and links LLVM, and wraps what inkwell lacks.

#![allow(unsafe_code)]

mod contraction;
pub mod globals;
pub mod ir;
pub mod jit;
pub mod lazy;
mod machines;
mod output;
mod passes;
mod process;
mod recovery;
mod session;
mod shim;

pub use contraction::allow_contraction;
pub use machines::{Machine, MachineKind};
pub use output::{assemble, bitcode};
pub use passes::run_passes;
pub use process::{defer_interrupts, exit_now, report_crashes, set_options};
pub use recovery::{Abandoned, catching_crashes, recover};
pub use session::{Level, Message, Session};
pub use shim::{FileCheck, Verdict, is_amdgpu_feature, is_amdgpu_processor};
