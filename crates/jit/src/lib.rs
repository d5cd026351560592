//! Compiles HIP and CUDA source that a running program holds in memory.
//!
//! ```
//! use rhipcc_jit::{Language, Program};
//!
//! let source = "#include <scale.h>\ntemplate <class T> __global__ void scale(T *x) { x[threadIdx.x] *= SCALE; }";
//! let mut program = Program::new(Language::Hip, "scale.hip", source);
//! program.header("scale.h", "#define SCALE 2").name_expression("scale<float>");
//! let compiled = program.compile(&["--offload-arch=gfx942"])?;
//! assert_eq!(compiled.lowered_names, ["_Z5scaleIfEvPT_"]);
//! assert!(compiled.code.starts_with(b"\x7fELF"));
//! # Ok::<(), rhipcc_jit::Error>(())
//! ```
//!
//! The flags are those of the `rhipcc` command, and those of hipRTC and NVRTC. Any number of threads may compile at
//! once. No function here panics, and a crash inside LLVM is an [`Error`].

#![warn(missing_docs)]

mod flags;
mod headers;
mod link;
mod program;

use std::ffi::OsStr;
use std::panic::{self, AssertUnwindSafe};

use analysis::options::{Action, Options};
use driver::Outcome;

pub use analysis::source::Language;
pub use link::{Linker, assemble};
pub use program::Program;

/// A kind of result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Preprocessed source.
    Preprocessed,
    /// LLVM bitcode, for a [`Linker`].
    Bitcode,
    /// PTX, or AMDGPU assembly.
    Assembly,
    /// An AMDGPU object file, for a [`Linker`].
    Object,
    /// What a GPU's runtime loads: an AMDGPU code object, or a cubin.
    Binary,
}

/// The result of a compile or a link.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// Text has no terminating zero.
    pub code: Vec<u8>,
    /// What `code` is, unless a flag such as `-fsyntax-only` asked for something else.
    pub output: Option<Output>,
    /// The warnings.
    pub log: String,
    /// The symbol of each [name expression](Program::name_expression), in the order they were added.
    pub lowered_names: Vec<String>,
    options: Box<Options>,
}

/// Why there is no result. Each holds the text to show to the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A flag is unknown, or its value is wrong.
    #[error("rhipcc: error: {0}\n")]
    Flags(String),
    /// The input has errors, which this log shows.
    #[error("{0}")]
    Input(String),
    /// A bug in rhipcc.
    #[error("rhipcc: internal error: {0}\nThis is a bug in rhipcc; please report it with the input.\n")]
    Internal(String),
}

impl Compiled {
    /// Turns this PTX into a cubin with NVIDIA's ptxas, which has to be installed.
    pub fn cubin(&self) -> Result<Compiled, Error> {
        if self.output != Some(Output::Assembly) || !flags::is_nvidia(&self.options) {
            return Err(Error::Flags("only PTX can become a cubin".to_owned()));
        }
        contained(|| {
            let mut options = Box::new(Options { action: Action::CodeObject, ..(*self.options).clone() });
            options.ptxas_options.extend(options.relocatable.then(|| "--compile-only".to_owned()));
            let outcome = driver::steps::assemble_ptx(&options, &self.code);
            Compiled::new(Outcome { names: self.lowered_names.clone(), ..outcome }, options, String::new())
        })
    }

    fn new(outcome: Outcome, options: Box<Options>, mut log: String) -> Result<Compiled, Error> {
        log += &outcome.log;
        let Some(code) = outcome.output else { return Err(Error::Input(log)) };
        let output = match options.action {
            Action::Preprocess => Some(Output::Preprocessed),
            Action::Bitcode | Action::Relocatable => Some(Output::Bitcode),
            Action::Assembly => Some(Output::Assembly),
            Action::Object => Some(Output::Object),
            Action::CodeObject => Some(Output::Binary),
            _ => None,
        };
        Ok(Compiled { code, output, log, lowered_names: outcome.names, options })
    }
}

impl Output {
    fn action(self) -> Action {
        match self {
            Output::Preprocessed => Action::Preprocess,
            Output::Bitcode => Action::Bitcode,
            Output::Assembly => Action::Assembly,
            Output::Object => Action::Object,
            Output::Binary => Action::CodeObject,
        }
    }
}

/// Whether `flags` say which GPU to compile for.
pub fn names_gpu(flags: &[impl AsRef<OsStr>]) -> bool {
    flags::words(flags).names_gpu()
}

/// Keeps a failure of the compiler itself from the program around it.
fn contained<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    driver::catching_crashes(|| panic::catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Error::Internal(message.unwrap_or("no message").to_owned()))
    })
}
