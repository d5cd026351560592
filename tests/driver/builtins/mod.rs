//! Builtin functions, atomics, the HIP headers and the limits of the GPU, from source text.

mod atomics;
mod calls;
mod compare;
mod errors;
mod generic;
mod headers;
mod vendors;
