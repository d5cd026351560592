//! Options and files to tokens: what is read before and after the user's file, and where headers are found.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use base::{Diagnostic, Files, Names, Sources};
use frontend::library::Index;
use frontend::preprocess::{Config, Input, Record};
use hir::builtin::Builtin;
use hir::gpu::{Target, Vendor};

use crate::Origin;

pub use frontend::preprocess::Preprocessed;

#[cfg(test)]
mod tests;

/// `runtime-headers/` and the fixed predefined macros, from the build script.
static INDEX: Index = include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// What CUDA source is told about an AMD GPU. Higher values lead programs into inline PTX.
const CUDA_ARCH_ON_AMD: u32 = 750;

/// The languages differ in their predefined macros, and so in what the built-in headers declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hip,
    Cuda,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceOptions {
    pub target: Target,
    pub language: Language,
    pub precise_sqrt: bool,
    pub flush_denormals: bool,
    /// 11, 14, 17, 20 or 23.
    pub standard: u32,
    /// `-std=gnu++17` and the like.
    pub gnu_mode: bool,
    pub opt_level: u8,
    pub fast_math: bool,
    pub finite_math: bool,
    pub unsafe_fp_atomics: bool,
    pub approx_transcendentals: bool,
    pub relocatable: bool,
    /// Whether `rhipcc/prelude.h` is included first.
    pub prelude: bool,
    pub macros: Vec<MacroFlag>,
    pub quote_dirs: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub system_dirs: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    /// More headers that count as empty.
    pub host_headers: Vec<String>,
    /// Text that is read after the main file.
    pub trailer: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroFlag {
    /// What follows `-D`: `NAME`, `NAME=VALUE` or `NAME(a)=VALUE`.
    Define(String),
    Undefine(String),
}

pub fn preprocess<'a>(
    main: &Path,
    text: Vec<u8>,
    options: &'a SourceOptions,
    files: &'a dyn Files,
    names: &'a Names,
    sources: &'a Sources,
) -> Preprocessed<'a> {
    frontend::preprocess::preprocess(inputs(main, text, options), config(options), files, names, sources)
}

pub(crate) fn preprocess_for_editor<'a>(
    main: &Path,
    text: Vec<u8>,
    options: &'a SourceOptions,
    files: &'a dyn Files,
    Origin { names, sources }: &'a Origin,
    record: &'a RefCell<Record>,
) -> Preprocessed<'a> {
    let config = Config { record: Some(record), ..config(options) };
    frontend::preprocess::preprocess(inputs(main, text, options), config, files, names, sources)
}

/// What the built-in headers declare, sorted, with a repeat for each declaration.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    INDEX.declared_names()
}

pub fn built_in_names_in(header: &str) -> impl Iterator<Item = &'static str> + use<> {
    INDEX.names_in(header)
}

pub fn built_in_header(name: &str) -> Option<&'static [u8]> {
    INDEX.header_text(name)
}

/// The output of `-E`, or of `-dM` if `macros_only` is set.
#[expect(clippy::too_many_arguments, reason = "it takes what `preprocess` takes, and two flags")]
pub fn print_preprocessed<'a>(
    main: &Path,
    text: Vec<u8>,
    options: &'a SourceOptions,
    files: &'a dyn Files,
    names: &'a Names,
    sources: &'a Sources,
    line_markers: bool,
    macros_only: bool,
) -> (Vec<u8>, Vec<Diagnostic>) {
    let (inputs, config) = (inputs(main, text, options), config(options));
    let (text, diagnostics) = if macros_only {
        frontend::preprocess::print_macros(inputs, config, files, names, sources)
    } else {
        frontend::preprocess::print_tokens(inputs, config, files, names, sources, line_markers)
    };
    (text.into_bytes(), diagnostics)
}

fn config(options: &SourceOptions) -> Config<'_> {
    Config {
        index: INDEX,
        quote_dirs: &options.quote_dirs,
        include_dirs: options.include_dirs.iter().chain(&options.system_dirs).map(PathBuf::as_path).collect(),
        host_headers: &options.host_headers,
        record: None,
        has_builtin: Box::new(|name| {
            sema::has_builtin(name) || Builtin::named(name).is_some_and(|builtin| builtin.is_available(&options.target))
        }),
    }
}

fn inputs<'a>(main: &'a Path, text: Vec<u8>, options: &'a SourceOptions) -> Vec<Input<'a>> {
    let mut inputs = vec![Input::Predefined(option_macros(options)), Input::BuiltIn("<built-in>")];
    // Each flag is a text of its own, so that an open comment or a final backslash cannot swallow the next.
    inputs.extend(options.macros.iter().map(|flag| Input::Text("<command line>", directive(flag))));
    inputs.extend(options.prelude.then_some(Input::BuiltIn("rhipcc/prelude.h")));
    inputs.extend(options.forced_includes.iter().map(|path| Input::Include(path)));
    inputs.push(Input::Main(main, text));
    inputs.extend((!options.trailer.is_empty()).then(|| Input::Text("<--instantiate>", options.trailer.clone())));
    inputs
}

/// As in clang, a value ends at its first line break.
fn directive(flag: &MacroFlag) -> String {
    let line = match flag {
        MacroFlag::Define(definition) => {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {value}")
        }
        MacroFlag::Undefine(name) => format!("#undef {name}"),
    };
    line.split(['\n', '\r']).take(1).collect()
}

/// The predefined macros that depend on options.
fn option_macros(options: &SourceOptions) -> String {
    let standard = match options.standard {
        11 => "201103L",
        14 => "201402L",
        17 => "201703L",
        20 => "202002L",
        _ => "202302L",
    };
    let finite_math = options.finite_math || options.fast_math;
    let code_object_version = options.target.code_object_version.to_string();
    let no_images = ["gfx940-insts", "gfx1250-insts"].iter().any(|feature| options.target.has_feature(feature));
    let (is_hip, is_nvidia) = (options.language == Language::Hip, options.target.gpu.vendor == Vendor::Nvidia);
    let cuda_arch = if is_nvidia { options.target.gpu.isa_version } else { CUDA_ARCH_ON_AMD }.to_string();
    let chosen = [
        (is_hip, "__HIP__", "1"),
        (is_hip, "__HIPCC__", "1"),
        (is_hip, "__HIP_DEVICE_COMPILE__", "1"),
        (!is_hip, "__CUDA__", "1"),
        (!is_hip || is_nvidia, "__CUDA_ARCH__", &cuda_arch),
        (!is_hip || is_nvidia, "__CUDA_ARCH_LIST__", &cuda_arch),
        (is_nvidia && options.precise_sqrt, "__RHIPCC_PRECISE_SQRT__", "1"),
        (is_nvidia && options.flush_denormals, "__RHIPCC_FLUSH_DENORMALS__", "1"),
        (true, "__cplusplus", standard),
        (true, "__RHIPCC_CODE_OBJECT_VERSION__", &code_object_version),
        (true, "__FINITE_MATH_ONLY__", if finite_math { "1" } else { "0" }),
        (options.fast_math, "__FAST_MATH__", "1"),
        (options.fast_math || options.approx_transcendentals, "__CLANG_GPU_APPROX_TRANSCENDENTALS__", "1"),
        (options.unsafe_fp_atomics && !is_nvidia, "__AMDGCN_UNSAFE_FP_ATOMICS__", "1"),
        (options.relocatable, "__CLANG_RDC__", "1"),
        (options.opt_level > 0, "__OPTIMIZE__", "1"),
        (options.opt_level == 0, "__NO_INLINE__", "1"),
        (!options.gnu_mode, "__STRICT_ANSI__", "1"),
        (options.gnu_mode, "linux", "1"),
        (options.gnu_mode, "unix", "1"),
        (options.gnu_mode, "__GLIBCXX_TYPE_INT_N_0", "__int128"),
        (options.gnu_mode, "__GLIBCXX_BITSIZE_INT_N_0", "128"),
        (no_images, "__HIP_NO_IMAGE_SUPPORT", "1"),
        (no_images, "__HIP_NO_IMAGE_SUPPORT__", "1"),
    ];
    let of_gpu = options.target.macros();
    let chosen = chosen.into_iter().filter(|&(defined, ..)| defined).map(|(_, name, value)| (name, value));
    let all = chosen.chain(of_gpu.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    all.flat_map(|(name, value)| ["#define ", name, " ", value, "\n"]).collect()
}
