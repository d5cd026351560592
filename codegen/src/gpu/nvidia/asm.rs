//! The constraints of inline PTX.

use crate::gpu::{AsmDialect, mnemonics};

/// PTX has only virtual registers, so none can be named.
pub(super) const DIALECT: AsmDialect =
    AsmDialect { is_register: |_| false, constraint, has_variants: false, takes_memory: true, foreign };

const AMD_PREFIXES: [&str; 8] = ["s_", "v_", "ds_", "flat_", "global_", "scratch_", "buffer_", "image_"];

fn constraint(text: &str) -> Option<(usize, bool)> {
    text.starts_with(['c', 'h', 'l', 'q', 'f', 'd']).then_some((1, true))
}

fn foreign(template: &str) -> Option<&'static str> {
    mnemonics(template)
        .any(|word| !word.contains(':') && AMD_PREFIXES.iter().any(|prefix| word.starts_with(prefix)))
        .then_some("AMD assembly cannot be compiled for an NVIDIA GPU; put it under `#ifdef __AMDGCN__`")
}
