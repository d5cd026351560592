//! Whether a file is HIP or CUDA.

use std::path::Path;

use hir::gpu::{Target, Vendor};

use crate::source::{Language, Preprocessed, SourceOptions};

pub fn native(target: &Target) -> Language {
    match target.gpu.vendor {
        Vendor::Amd => Language::Hip,
        Vendor::Nvidia => Language::Cuda,
    }
}

/// Without `-x`, a `.hip` file is HIP. Both languages use the name `.cu`, so that only its includes can tell, and the
/// answer is `None`. Any other file is in the language of the GPU's vendor.
pub fn named(main: &Path, source: &SourceOptions, target: &Target) -> Option<Language> {
    source.language.or_else(|| match main.extension().and_then(|extension| extension.to_str()) {
        Some("hip") => Some(Language::Hip),
        Some("cu" | "cuh") if source.prelude => None,
        _ => Some(native(target)),
    })
}

/// A `.cu` file is HIP if it includes a `hip/` header.
pub fn revealed(preprocessed: &Preprocessed) -> Language {
    if preprocessed.built_in_includes.iter().any(|name| name.starts_with("hip/")) {
        Language::Hip
    } else {
        Language::Cuda
    }
}
