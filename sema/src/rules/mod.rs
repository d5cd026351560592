//! C++ rules as functions of types.

pub mod arithmetic;
pub mod conversion;
pub mod display;
pub mod float;
pub mod layout;
pub mod literal;
pub mod mangle;
pub mod naming;
pub mod operators;
