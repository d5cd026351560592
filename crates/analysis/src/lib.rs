//! Flags and files to checked HIR, without LLVM.
