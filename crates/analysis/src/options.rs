//! The command line, in clang's spelling, for every tool that compiles.

mod command;
mod draft;
mod flags;
mod inert;
mod native;
mod nvcc;
mod program;
#[cfg(test)]
mod tests;
mod triton;
mod warnings;

use std::ffi::OsString;
use std::path::PathBuf;

use base::{Files, PrefixMap};
use hir::Contract;
use hir::gpu::{Target, Vendor};

use crate::source::SourceOptions;
pub use command::spellings;
pub use program::{Argument, Goal, Program, Source, Tools};
pub use triton::Triton;
pub use warnings::Warnings;

/// What a command line asks for.
pub enum Request {
    /// Device code alone.
    Compile(Box<Options>),
    /// Host code too.
    Build(Box<Program>),
    /// The compiler's part of the answer to `--help`.
    Help(String),
    /// The answer to `--version`.
    Print(String),
    /// The notices of the software that the compiler contains.
    Licenses,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Reads the arguments that follow the program's name. `files` supplies `@FILE` arguments.
pub fn parse(arguments: impl IntoIterator<Item = OsString>, files: &dyn Files) -> Result<Request, UsageError> {
    command::read(arguments.into_iter().collect(), files).map_err(UsageError)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    Preprocess,
    SyntaxOnly,
    TritonIr,
    IrText,
    Bitcode,
    /// `-fgpu-rdc -c`: bitcode that is optimised once it has been linked.
    Relocatable,
    Assembly,
    /// An ELF file that still has to be linked, as `-cc1` writes.
    Object,
    #[default]
    CodeObject,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// `-` is standard input.
    pub path: PathBuf,
    pub format: Format,
}

/// What an input holds, if it is text. Binary inputs are known by their first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Source,
    LlvmIr,
    TritonIr,
}

/// The inputs that make one output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub inputs: Vec<Input>,
    /// `None` is standard output.
    pub output: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub jobs: Vec<Job>,
    pub action: Action,
    /// At least one, sorted by target ID.
    pub targets: Vec<Target>,
    /// Wrap the outputs for the targets in an offload bundle.
    pub bundle: bool,
    pub dependencies: Option<Dependencies>,

    pub source: SourceOptions,
    pub line_markers: bool,
    pub macros_only: bool,
    pub triton: Triton,

    /// 0 to 3.
    pub opt_level: u8,
    /// 1 for `-Os`, 2 for `-Oz`.
    pub size_level: u8,
    /// `None` leaves it to the optimisation level.
    pub unroll_loops: Option<bool>,
    pub vectorize_loops: Option<bool>,
    pub vectorize_slp: Option<bool>,
    pub rematerialize: bool,
    pub run_passes: bool,
    pub verify: bool,
    pub llvm_options: Vec<String>,
    pub device_libraries: bool,
    /// The clang driver's view of a module: symbols are hidden, and without `relocatable` it is the whole program.
    pub hidden_visibility: bool,
    pub relocatable: bool,
    pub line_tables: bool,
    /// Renames files in the line tables.
    pub debug_prefixes: PrefixMap,
    pub strict_aliasing: bool,
    pub wrapping_overflow: bool,
    pub max_threads_per_block: u32,
    pub max_registers: Option<u32>,
    /// Where libdevice and ptxas are.
    pub cuda_path: Option<PathBuf>,
    pub embedded_math: bool,
    pub ptxas_options: Vec<String>,
    pub math: Math,
    pub atomic_remote_memory: bool,
    pub atomic_fine_grained_memory: bool,
    pub atomic_ignore_denormal_mode: bool,

    pub warnings: Warnings,
    /// Zero is no limit.
    pub error_limit: usize,
    pub expectations: Option<Expectations>,
    pub diagnostic_format: DiagnosticFormat,
    /// With `Action::SyntaxOnly`, code is generated only to be measured.
    pub resource_usage: Option<UsageFormat>,
    pub time_report: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticFormat {
    #[default]
    Text,
    /// Without source lines.
    Short,
    Json,
    Sarif,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsageFormat {
    Text,
    Json,
}

/// `-verify`: the diagnostics are compared with comments in the source, and not shown.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// What the comments start with, such as the `expected` of `expected-error`.
    pub prefixes: Vec<String>,
    /// The kinds of diagnostic that need no comment.
    pub ignored: Vec<String>,
    /// A file without such comments expects no diagnostics, as in MLIR.
    pub may_be_empty: bool,
}

/// A rule for `make` that lists the files read.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub file: Option<PathBuf>,
    /// Already quoted for `make`. If empty, the rule is for the output.
    pub targets: Vec<String>,
    /// Add an empty rule for each header, so that deleting one does not break the build.
    pub phony_headers: bool,
    /// List the headers that the host's compiler finds in the system's folders too.
    pub system_headers: bool,
    /// Write the rule in place of the output.
    pub alone: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Math {
    pub contract: Contract,
    /// `-ffp-contract=fast` proper, which unlike the default reaches into the libraries and overrides pragmas.
    pub fuse_everywhere: bool,
    pub reassociate: bool,
    pub reciprocals: bool,
    pub ignore_signed_zeros: bool,
    pub approximate_functions: bool,
    pub no_nans: bool,
    pub no_infinities: bool,
    pub approximate_transcendentals: bool,
    pub correctly_rounded_divide_sqrt: bool,
    /// `None` leaves it to the GPU.
    pub flush_denormals: Option<bool>,
    /// Whether `sqrtf` is rounded correctly on NVIDIA GPUs. `None` is clang's default for the language.
    pub precise_sqrt: Option<bool>,
}

impl Default for Math {
    fn default() -> Self {
        Math {
            contract: Contract::Fast,
            fuse_everywhere: false,
            reassociate: false,
            reciprocals: false,
            ignore_signed_zeros: false,
            approximate_functions: false,
            no_nans: false,
            no_infinities: false,
            approximate_transcendentals: false,
            correctly_rounded_divide_sqrt: true,
            flush_denormals: None,
            precise_sqrt: None,
        }
    }
}

impl Math {
    /// The four permissions are used only together.
    pub fn is_unsafe(&self) -> bool {
        self.reassociate && self.reciprocals && self.ignore_signed_zeros && self.approximate_functions
    }

    pub fn is_finite(&self) -> bool {
        self.no_nans && self.no_infinities
    }

    pub fn flushes_denormals(&self, target: &Target) -> bool {
        self.flush_denormals.unwrap_or(!target.gpu.fast_fma)
    }
}

impl Dependencies {
    /// Escapes a file's name for `make`.
    pub fn quote(name: &str) -> String {
        name.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    }
}

impl Options {
    /// Whether nothing will be linked to the output later, so that all it uses has to be defined.
    pub fn is_final(&self, target: &Target) -> bool {
        let is_ptx = self.action == Action::Assembly && target.gpu.vendor == Vendor::Nvidia;
        self.action == Action::CodeObject || is_ptx && self.hidden_visibility && !self.relocatable
    }
}
