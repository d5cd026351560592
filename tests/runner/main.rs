//! Tests that run kernels on the CPU.

mod command_line;
mod correct;
mod faults;
mod lanes;
mod language;
mod math;
#[allow(dead_code)]
#[path = "../driver/sandbox.rs"]
mod sandbox;
mod small_floats;
mod support;
mod triton;
