//! Options and files to tokens: what is read before and after the user's file, and where headers are found.

use std::cell::RefCell;
use std::mem;
use std::path::{Path, PathBuf};

use base::{Files, PrefixMap};
use frontend::library::Index;
use frontend::preprocess::{Config, Input, Record};
use hir::builtin::Builtin;
use hir::gpu::{Target, Vendor};

use crate::options::Options;
use crate::{Origin, language};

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

/// The flags that say how to read a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceOptions {
    /// From `-x`. `None` leaves it to each file's name and includes.
    pub language: Option<Language>,
    /// 11, 14, 17, 20 or 23.
    pub standard: u32,
    /// `-std=gnu++17` and the like.
    pub gnu_mode: bool,
    /// Whether `rhipcc/prelude.h` is included first.
    pub prelude: bool,
    pub macros: Vec<MacroFlag>,
    pub quote_dirs: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub system_dirs: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    /// More headers that count as empty.
    pub host_headers: Vec<String>,
    /// Instances of templates to compile, as they are written in source.
    pub instantiations: Vec<String>,
    /// For hipRTC and NVRTC, whose prelude is `rhipcc/run_time_prelude.h`.
    pub at_run_time: bool,
    /// Kernels and addresses of variables whose symbols are wanted, as they are written in source.
    pub name_expressions: Vec<String>,
    /// NVRTC's `-default-device`.
    pub device_by_default: bool,
    /// Under `-fgpu-rdc`, what the host's compiler appends to the names that only this file can see.
    pub unit_id: Option<u64>,
    /// Renames files in `__FILE__`.
    pub macro_prefixes: PrefixMap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroFlag {
    /// What follows `-D`: `NAME`, `NAME=VALUE` or `NAME(a)=VALUE`.
    Define(String),
    Undefine(String),
}

/// Preprocesses `main` and hands the result to `then`. An editor passes a `record`.
///
/// A file whose language only its includes can tell is read in the language of the GPU's vendor. That is mostly right;
/// where it is not, nothing is kept of the first reading.
pub fn preprocess<T>(
    main: &Path,
    mut text: Vec<u8>,
    options: &Options,
    target: &Target,
    files: &dyn Files,
    record: Option<&RefCell<Record>>,
    then: impl FnOnce(Preprocessed, &Origin) -> T,
) -> (T, Origin) {
    let mut known = language::named(main, &options.source, target);
    loop {
        let (origin, language) = (Origin::default(), known.unwrap_or(language::native(target)));
        let copy = if known.is_some() { mem::take(&mut text) } else { text.clone() };
        let (inputs, config) = (inputs(main, copy, options, target, language), config(&options.source, target, record));
        let preprocessed = frontend::preprocess::preprocess(inputs, config, files, &origin.names, &origin.sources);
        if *known.get_or_insert_with(|| language::revealed(&preprocessed)) == language {
            return (then(preprocessed, &origin), origin);
        }
        if let Some(record) = record {
            record.replace_with(|old| Record { lists_macros: old.lists_macros, ..Record::default() });
        }
    }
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

fn config<'a>(source: &'a SourceOptions, target: &'a Target, record: Option<&'a RefCell<Record>>) -> Config<'a> {
    Config {
        index: INDEX,
        quote_dirs: &source.quote_dirs,
        include_dirs: source.include_dirs.iter().chain(&source.system_dirs).map(PathBuf::as_path).collect(),
        host_headers: &source.host_headers,
        file_prefixes: source.macro_prefixes.clone(),
        record,
        has_builtin: Box::new(|name| {
            sema::has_builtin(name) || Builtin::named(name).is_some_and(|builtin| builtin.is_available(target))
        }),
    }
}

fn inputs<'a>(
    main: &'a Path,
    text: Vec<u8>,
    options: &'a Options,
    target: &Target,
    language: Language,
) -> Vec<Input<'a>> {
    let source = &options.source;
    let mut inputs = vec![Input::Predefined(option_macros(options, target, language)), Input::BuiltIn("<built-in>")];
    // Each flag is a text of its own, so that an open comment or a final backslash cannot swallow the next.
    inputs.extend(source.macros.iter().map(|flag| Input::Text("<command line>", directive(flag))));
    let prelude = if source.at_run_time { "rhipcc/run_time_prelude.h" } else { "rhipcc/prelude.h" };
    inputs.extend(source.prelude.then_some(Input::BuiltIn(prelude)));
    inputs.extend(source.forced_includes.iter().map(|path| Input::Include(path)));
    inputs.push(Input::Main(main, text));
    let mention = |(index, name)| format!("static void {}{index}() {{ (void)&{name}; }}\n", sema::INSTANTIATION);
    let mentions: String = source.instantiations.iter().enumerate().map(mention).collect();
    inputs.extend((!mentions.is_empty()).then_some(Input::Text("<--instantiate>", mentions)));
    let hold = |(index, expression)| format!("constexpr auto {}{index} = ({expression});\n", sema::NAME_EXPRESSION);
    let holders: String = source.name_expressions.iter().enumerate().map(hold).collect();
    inputs.extend((!holders.is_empty()).then_some(Input::Text("<name expressions>", holders)));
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
fn option_macros(options: &Options, target: &Target, language: Language) -> String {
    let Options { source, math, .. } = options;
    let standard = match source.standard {
        11 => "201103L",
        14 => "201402L",
        17 => "201703L",
        20 => "202002L",
        _ => "202302L",
    };
    let fast_math = math.is_unsafe() && math.is_finite();
    let precise_sqrt = math.precise_sqrt.unwrap_or(language == Language::Hip && math.correctly_rounded_divide_sqrt);
    let code_object_version = target.code_object_version.to_string();
    let no_images = ["gfx940-insts", "gfx1250-insts"].iter().any(|feature| target.has_feature(feature));
    let (is_hip, is_nvidia) = (language == Language::Hip, target.gpu.vendor == Vendor::Nvidia);
    let cuda_arch = if is_nvidia { target.gpu.isa_version } else { CUDA_ARCH_ON_AMD }.to_string();
    let chosen = [
        (is_hip, "__HIP__", "1"),
        (is_hip, "__HIPCC__", "1"),
        (is_hip, "__HIP_DEVICE_COMPILE__", "1"),
        (!is_hip, "__CUDA__", "1"),
        (!is_hip || is_nvidia, "__CUDA_ARCH__", &cuda_arch),
        (!is_hip || is_nvidia, "__CUDA_ARCH_LIST__", &cuda_arch),
        (is_nvidia && precise_sqrt, "__RHIPCC_PRECISE_SQRT__", "1"),
        (is_nvidia && math.flushes_denormals(target), "__RHIPCC_FLUSH_DENORMALS__", "1"),
        (true, "__cplusplus", standard),
        (true, "__RHIPCC_CODE_OBJECT_VERSION__", &code_object_version),
        (true, "__FINITE_MATH_ONLY__", if math.is_finite() { "1" } else { "0" }),
        (fast_math, "__FAST_MATH__", "1"),
        (fast_math || math.approximate_transcendentals, "__CLANG_GPU_APPROX_TRANSCENDENTALS__", "1"),
        (options.atomic_ignore_denormal_mode && !is_nvidia, "__AMDGCN_UNSAFE_FP_ATOMICS__", "1"),
        (options.relocatable, "__CLANG_RDC__", "1"),
        (options.opt_level > 0, "__OPTIMIZE__", "1"),
        (options.opt_level == 0, "__NO_INLINE__", "1"),
        (!source.gnu_mode, "__STRICT_ANSI__", "1"),
        (source.gnu_mode, "linux", "1"),
        (source.gnu_mode, "unix", "1"),
        (source.gnu_mode, "__GLIBCXX_TYPE_INT_N_0", "__int128"),
        (source.gnu_mode, "__GLIBCXX_BITSIZE_INT_N_0", "128"),
        (no_images, "__HIP_NO_IMAGE_SUPPORT", "1"),
        (no_images, "__HIP_NO_IMAGE_SUPPORT__", "1"),
    ];
    let of_gpu = target.macros();
    let chosen = chosen.into_iter().filter(|&(defined, ..)| defined).map(|(_, name, value)| (name, value));
    let all = chosen.chain(of_gpu.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    all.flat_map(|(name, value)| ["#define ", name, " ", value, "\n"]).collect()
}
