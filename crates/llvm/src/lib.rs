//! Finds and links LLVM, and wraps what inkwell lacks.

#![allow(unsafe_code)]

pub mod ir;
