//! What compiling for NVIDIA GPUs needs beyond LLVM: a math library, and NVIDIA's assembler.

pub mod math;
pub mod ptxas;
mod toolkit;
