//! Whether a file is HIP or CUDA.

use std::path::Path;

use base::{Files, Names, Sources};
use hir::gpu::{Target, Vendor};

use crate::options::Options;
use crate::source::{self, Language};

/// Without `-x`, a `.hip` file is HIP. Both languages use the name `.cu`: such a file is HIP if, read in the language
/// of the GPU's vendor, it includes a `hip/` header. Any other file is in the vendor's language.
pub fn choose(main: &Path, text: &[u8], options: &Options, target: &Target, files: &dyn Files) -> Language {
    let native = match target.gpu.vendor {
        Vendor::Amd => Language::Hip,
        Vendor::Nvidia => Language::Cuda,
    };
    options.language.unwrap_or_else(|| match main.extension().and_then(|extension| extension.to_str()) {
        Some("hip") => Language::Hip,
        Some("cu" | "cuh") if options.prelude => {
            let (settings, names, sources) =
                (options.source_options(target, native), Names::default(), Sources::default());
            let included =
                source::preprocess(main, text.to_vec(), &settings, files, &names, &sources).built_in_includes;
            if included.iter().any(|name| name.starts_with("hip/")) { Language::Hip } else { Language::Cuda }
        }
        _ => native,
    })
}
