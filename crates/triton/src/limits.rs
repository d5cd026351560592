//! What is refused for its size. `docs/triton.md` lists the same.

/// Of brackets in the text, and of regions and calls once functions are inlined.
pub const MAX_NESTING: usize = 256;
/// Triton's own limit.
pub const MAX_TENSOR_BITS: u32 = 20;
pub const MAX_RANK: usize = 32;
/// In one kernel, once functions are inlined and loops pipelined.
pub const MAX_OPS: usize = 1 << 20;
pub const MAX_STAGES: u32 = 16;
/// The elements of one tensor that a thread holds. A GPU has registers for a few hundred.
pub const MAX_ELEMENTS_PER_THREAD: usize = 1024;
/// The scalar operations that one kernel becomes.
pub const MAX_SCALAR_OPS: usize = 250_000;
/// The shared memory that one operation takes, padding aside. Every GPU has half as much again.
pub const MAX_SHARED_BYTES: u32 = 32 << 10;
