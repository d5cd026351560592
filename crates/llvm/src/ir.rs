//! Wrappers for building IR.
