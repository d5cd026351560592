//! Finds and links LLVM, and wraps what inkwell lacks.
