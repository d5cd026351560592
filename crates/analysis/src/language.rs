//! Whether a file is HIP or CUDA.

use std::path::Path;

use base::{Files, Names, Sources};
use hir::gpu::{Target, Vendor};

use crate::options::Options;
use crate::source::{self, Language};

/// Without `-x`, a `.hip` file is HIP. Both languages use the name `.cu`: such a file is HIP if, read in the language
/// of the GPU's vendor, it includes a `hip/` header. Any other file is in the vendor's language.
pub fn choose(main: &Path, text: &[u8], options: &Options, target: &Target, files: &dyn Files) -> Language {
    named(main, options, target).unwrap_or_else(|| {
        let (settings, names, sources) =
            (options.source_options(target, native(target)), Names::default(), Sources::default());
        revealed(&source::preprocess(main, text.to_vec(), &settings, files, &names, &sources))
    })
}

pub(crate) fn native(target: &Target) -> Language {
    match target.gpu.vendor {
        Vendor::Amd => Language::Hip,
        Vendor::Nvidia => Language::Cuda,
    }
}

/// `None` if only the file's includes can tell.
pub(crate) fn named(main: &Path, options: &Options, target: &Target) -> Option<Language> {
    options.language.or_else(|| match main.extension().and_then(|extension| extension.to_str()) {
        Some("hip") => Some(Language::Hip),
        Some("cu" | "cuh") if options.prelude => None,
        _ => Some(native(target)),
    })
}

pub(crate) fn revealed(preprocessed: &source::Preprocessed) -> Language {
    if preprocessed.built_in_includes.iter().any(|name| name.starts_with("hip/")) {
        Language::Hip
    } else {
        Language::Cuda
    }
}
