//! Tests that run kernels on the CPU.

mod correct;
mod support;
