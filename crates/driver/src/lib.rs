//! One whole compilation.
