//! A command without a device-only flag: what of it is for the host's compiler, and what is to be made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::Files;

use super::draft::{Stage, check_outputs, has_extension};
use super::flags::Effect::{Path as PathFlag, Switch};
use super::flags::{Flag, flag};
use super::{Format, Input, Job, Options};

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag(&["--host-compiler"], PathFlag("CLANG", |d, path| d.host.tools.compiler = Some(path)),
        "Compile host code, and link, with CLANG [default: ROCm's, or the clang++ on PATH]"),
    flag(&["--rocm-path"], PathFlag("DIR", |d, path| d.host.tools.rocm = Some(path)), "Take HIP's headers and runtime from DIR"),
    flag(&["--cuda-host-only", "--offload-host-only"], Switch(|d| d.host.leaves_out_device = true), "Leave out the device code"),
    flag(&["-v"], Switch(|d| d.host.tools.verbose = true), "Show the commands that are run"),
];

/// The flags in our tables that bear on host code too, by their first spelling.
const SHARED: &str = "-std -D -U -I -iquote -isystem -include -nogpuinc -P -dM -O -g -g0 -funroll-loops -fvectorize \
    -fslp-vectorize -fstrict-aliasing -fwrapv -ffast-math -funsafe-math-optimizations -fassociative-math \
    -freciprocal-math -fsigned-zeros -fapprox-func -ffinite-math-only -fhonor-nans -fhonor-infinities -ffp-contract \
    -W -w -ferror-limit -fcaret-diagnostics -triple -v -ffile-prefix-map -fdebug-prefix-map -fmacro-prefix-map";

pub fn is_shared(flag: &Flag) -> bool {
    SHARED.split_ascii_whitespace().any(|name| name == flag.names[0])
}

/// clang's name for each language that has no device code, and its extension.
pub const HOST_LANGUAGES: [(&str, Option<&str>); 4] =
    [("c", Some("c")), ("c++", None), ("assembler", Some("s")), ("assembler-with-cpp", Some("S"))];

#[derive(Debug)]
pub struct Program {
    pub goal: Goal,
    pub sources: Vec<Source>,
    /// In the order given, which matters to the linker.
    pub arguments: Vec<Argument>,
    pub tools: Tools,
    /// How to compile the device code of each source. It has no jobs.
    pub device: Options,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Goal {
    /// The host's compiler is only asked about itself, as with `-dumpmachine`.
    Answer,
    Preprocess,
    Objects,
    Link(PathBuf),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// It has one input. When linking, the output only names the object.
    pub job: Job,
    /// As clang's `-x` takes it.
    pub language: &'static str,
    pub has_device_code: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    Flag(OsString),
    /// The object of the next source.
    Source,
    /// An object or a library.
    Linked(PathBuf),
}

#[derive(Debug, Default)]
pub struct Tools {
    pub compiler: Option<PathBuf>,
    pub rocm: Option<PathBuf>,
    pub verbose: bool,
}

#[derive(Default)]
pub struct HostDraft {
    pub tools: Tools,
    pub leaves_out_device: bool,
    /// The host's flags, with `None` in the place of each input.
    pub words: Vec<Option<OsString>>,
    /// From `-x`.
    pub language: Option<&'static str>,
    /// What `language` was at each input.
    pub languages: Vec<Option<&'static str>>,
}

impl HostDraft {
    pub fn is_question(&self) -> bool {
        let asks = |word: &str| ["-print-", "--print-", "-dump"].iter().any(|start| word.starts_with(start));
        self.tools.verbose || self.words.iter().flatten().filter_map(|word| word.to_str()).any(asks)
    }

    pub fn finish(
        self,
        inputs: Vec<Input>,
        stage: Stage,
        output: Option<PathBuf>,
        device: Options,
    ) -> Result<Program, String> {
        let goal = match stage {
            _ if inputs.is_empty() => Goal::Answer,
            Stage::Preprocess => Goal::Preprocess,
            Stage::Link => Goal::Link(output.clone().unwrap_or_else(|| "a.out".into())),
            _ => Goal::Objects,
        };
        let (mut inputs, mut sources, mut arguments) = (inputs.into_iter().zip(self.languages), Vec::new(), Vec::new());
        for word in self.words {
            if let Some(flag) = word {
                arguments.push(Argument::Flag(flag));
            } else if let Some((input, language)) = inputs.next() {
                arguments.push(if is_linked(&input.path) {
                    Argument::Linked(input.path)
                } else {
                    let language = language.unwrap_or_else(|| language_of(&input.path));
                    let job = job(input, &goal, output.as_deref())?;
                    sources.push(Source {
                        job,
                        language,
                        has_device_code: language == "hip" && !self.leaves_out_device,
                    });
                    Argument::Source
                });
            }
        }
        if matches!(goal, Goal::Preprocess | Goal::Objects) {
            match (sources.len(), output) {
                (0, _) => return Err("-c and -E take source, and every input is for the linker".to_owned()),
                (2.., Some(_)) => return Err("-o names one output, but each input makes its own".to_owned()),
                _ => check_outputs(sources.iter().map(|source| &source.job))?,
            }
        }
        Ok(Program { goal, sources, arguments, tools: self.tools, device })
    }
}

fn job(input: Input, goal: &Goal, output: Option<&Path>) -> Result<Job, String> {
    let path = &input.path;
    if input.format != Format::Source || has_extension(path, &["bc"]) {
        return Err(format!("'{}' is device code alone; pass -fcuda-is-device", path.display()));
    }
    let output = match (goal, output) {
        (Goal::Preprocess, None) => None,
        (Goal::Preprocess | Goal::Objects, Some(path)) => (path.as_os_str() != "-").then(|| path.to_owned()),
        _ => Some(Path::new(path.file_name().unwrap_or_default()).with_extension("o")),
    };
    Ok(Job { inputs: vec![input], output })
}

fn language_of(path: &Path) -> &'static str {
    let by_name = HOST_LANGUAGES.iter().find(|(_, extension)| has_extension(path, extension.as_slice()));
    by_name.map_or("hip", |&(name, _)| name)
}

fn is_linked(path: &Path) -> bool {
    let is_versioned = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".so."));
    is_versioned || has_extension(path, &["o", "obj", "lo", "a", "so"])
}

/// Whether `path` is an object file for x86-64, or the host's LLVM bitcode from `-flto`.
pub fn is_host_object(path: &Path, files: &dyn Files) -> bool {
    const X86_64: [u8; 2] = [62, 0];
    has_extension(path, &["o"])
        && files.read(path).is_ok_and(|bytes| {
            let names_host = || bytes.windows(7).any(|text| text == b"x86_64-");
            (bytes.starts_with(b"\x7fELF") && bytes.get(18..20) == Some(&X86_64))
                || (bytes.starts_with(b"BC\xc0\xde") && names_host())
        })
}
