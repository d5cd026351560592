//! Builtin functions, atomics and the limits of the GPU, from source text.

mod atomics;
mod calls;
mod compare;
mod errors;
mod generic;
mod vendors;
