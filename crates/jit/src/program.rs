//! One source file, with its headers and the names that its caller will look up.

use std::ffi::OsStr;
use std::path::PathBuf;

use analysis::options::{Action, Format, Input};
use driver::{Host, Loaded};

use crate::headers::Headers;
use crate::{Compiled, Error, Language, Output, contained, flags};

/// Source to compile. As under hipRTC and NVRTC, it sees the language's device API without any `#include`.
#[derive(Clone, Debug)]
pub struct Program {
    language: Language,
    name: PathBuf,
    source: Vec<u8>,
    headers: Headers,
    name_expressions: Vec<String>,
}

impl Program {
    /// Messages and `__FILE__` call the source `name`, and `#include "..."` looks in that name's folder.
    pub fn new(language: Language, name: impl Into<PathBuf>, source: impl Into<Vec<u8>>) -> Self {
        let name = name.into();
        Program { language, headers: Headers::beside(&name), name, source: source.into(), name_expressions: Vec::new() }
    }

    /// Gives the text of the header that `#include` calls `name`. It comes before any file of that name.
    pub fn header(&mut self, name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> &mut Self {
        self.headers.add(&name.into(), text.into());
        self
    }

    /// Compiles a kernel, such as `sum<float, 4>`, or a device variable, such as `&table`, and asks for its symbol in
    /// [`Compiled::lowered_names`].
    pub fn name_expression(&mut self, expression: impl Into<String>) -> &mut Self {
        self.name_expressions.push(expression.into());
        self
    }

    /// Gives PTX for an NVIDIA GPU. For an AMD one it gives a code object, or bitcode with `-fgpu-rdc`.
    ///
    /// If no flag names a GPU, HIP is compiled for the AMD GPUs of this machine, and CUDA for sm_75.
    pub fn compile(&self, flags: &[impl AsRef<OsStr>]) -> Result<Compiled, Error> {
        self.run(None, flags::words(flags))
    }

    /// As [`compile`](Self::compile), for another kind of result.
    pub fn compile_to(&self, output: Output, flags: &[impl AsRef<OsStr>]) -> Result<Compiled, Error> {
        self.run(Some(output), flags::words(flags))
    }

    fn run(&self, output: Option<Output>, words: flags::Words) -> Result<Compiled, Error> {
        contained(|| {
            let (mut options, log) = flags::read(self.language, words, &self.headers)?;
            options.action = match (output, options.action) {
                (Some(output), _) => output.action(),
                (None, Action::CodeObject) if flags::is_nvidia(&options) => Action::Assembly,
                (None, Action::CodeObject) if options.relocatable => Action::Relocatable,
                (None, action) => action,
            };
            let source = &mut options.source;
            source.name_expressions.clone_from(&self.name_expressions);
            source.include_dirs.splice(..0, self.headers.folder());
            let input = Input { path: self.name.clone(), format: Format::Source };
            let loaded = Loaded { input: &input, bytes: self.source.clone() };
            let outcome = driver::compile(&options, &[loaded], Host { files: &self.headers, exits_next: false });
            Compiled::new(outcome, options, log)
        })
    }
}
