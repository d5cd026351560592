//! The flags of hipRTC, NVRTC and comgr, as a command line of ours.

use std::ffi::{OsStr, OsString};
use std::mem;

use analysis::options::{self, Options, Request};
use base::Files;
use hir::gpu::{Target, Vendor};

use crate::{Error, Language};

/// Stands for the input, which is not a file.
const INPUT: &str = "source";

/// What hipRTC and NVRTC define and assume. The caller's flags follow, and so override them.
const HIP_DEFAULTS: &str = "-xhip -D__HIPCC_RTC__ -D__HIP_PLATFORM_AMD__";
/// Headers that find a host compiler or system go on to use its library, so NVRTC names none.
const CUDA_DEFAULTS: &str = "-xcuda -std=c++17 -prec-sqrt=true -D__CUDACC_RTC__ -D__NV_BUILTIN_INITIALIZER_LIST \
    -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=9 -D__CUDACC_VER_BUILD__=0 \
    -U__clang__ -U__GNUC__ -U__linux__ -U__unix__ -U__x86_64__";

/// Names are without their dashes, since NVRTC takes most with one or two.
const GPU_FLAGS: &str = "offload-arch gpu-architecture arch cuda-gpu-arch amdgpu-target mcpu target-cpu gencode";

/// Flags that callers pass in one string with their value, after a space.
const SPACED: &str = "I D U include arch std Xclang mllvm gpu-architecture include-path define-macro undefine-macro \
    pre-include";

/// NVRTC's flags that only tune its own speed or messages, or ask for what always holds here.
const INERT: &str = "pch create-pch use-pch pch-dir pch-verbose pch-messages instantiate-templates-in-pch no-cache \
    Ofast-compile Ofc dopt split-compile extra-device-vectorization jump-table-density jtd modify-stack-limit \
    builtin-move-forward builtin-initializer-list frandom-seed display-error-number err-no no-display-error-number \
    no-err-no diag-error diag-warn brief-diagnostics brief-diag optimization-info opt-info device-w dw";

/// NVRTC's flags, and ours for them.
const RESPELLED: &[(&str, &[&str])] = &[
    ("minimal", &["-D__CUDACC_RTC_MINIMAL__"]),
    ("device-int128", &["-D__CUDACC_RTC_INT128__"]),
    ("device-debug G", &["-G", "-D__CUDACC_DEBUG__"]),
    ("device-c dc", &["-rdc=true"]),
    ("fdevice-syntax-only", &["-fsyntax-only"]),
];

const DEVICE_BY_DEFAULT: &str = "device-as-default-execution-space default-device";

/// They ask for output in NVIDIA's own formats.
const REFUSED: &str = "dlink-time-opt dlto gen-opt-lto optix-ir";

/// The caller's flags, a word each.
pub struct Words(Vec<OsString>);

fn name(word: &OsStr) -> Option<&str> {
    word.to_str()?.strip_prefix('-')?.trim_start_matches('-').split('=').next()
}

fn is_among(word: &OsStr, names: &str) -> bool {
    name(word).is_some_and(|name| names.split_ascii_whitespace().any(|listed| listed == name))
}

pub fn words(flags: &[impl AsRef<OsStr>]) -> Words {
    let mut words = Vec::new();
    for flag in flags.iter().map(AsRef::as_ref) {
        let Some(text) = flag.to_str().map(str::trim) else {
            words.push(flag.to_owned());
            continue;
        };
        match text.split_once(' ') {
            Some((head, value)) if !head.contains('=') && is_among(head.as_ref(), SPACED) => {
                words.extend([head, value.trim_start()].map(OsString::from));
            }
            _ => words.extend((!text.is_empty()).then(|| text.into())),
        }
    }
    Words(words)
}

impl Words {
    pub fn names_gpu(&self) -> bool {
        self.0.iter().any(|word| is_among(word, GPU_FLAGS))
    }

    /// Takes what the flags leave open from `target`.
    pub fn default_to(&mut self, target: &Target) {
        let gpu = (!self.names_gpu()).then(|| format!("--offload-arch={}", target.id()));
        let waves = (target.wave_size != target.gpu.wave_sizes[0]).then(|| "-mwavefrontsize64".to_owned());
        self.0.splice(..0, gpu.into_iter().chain(waves).map(OsString::from));
    }

    /// Removes `-mllvm OPTION`, and says whether it was there.
    pub fn take_llvm_option(&mut self, option: &str) -> bool {
        let found = self.0.windows(2).position(|pair| pair[0] == "-mllvm" && pair[1] == option);
        found.inspect(|&at| drop(self.0.drain(at..at + 2))).is_some()
    }
}

/// The options, and the start of the log.
pub fn read(language: Language, words: Words, files: &dyn Files) -> Result<(Box<Options>, String), Error> {
    let defaults = if language == Language::Hip { HIP_DEFAULTS } else { CUDA_DEFAULTS };
    let native = (language == Language::Hip && !words.names_gpu()).then_some("--offload-arch=native");
    let fixed = defaults.split(' ').chain(["-fcuda-is-device", INPUT]).chain(native);
    let (mut arguments, mut device_by_default) = (fixed.map(OsString::from).collect::<Vec<_>>(), false);
    for word in words.0 {
        if let Some((_, ours)) = RESPELLED.iter().find(|(names, _)| is_among(&word, names)) {
            arguments.extend(ours.iter().map(OsString::from));
        } else if is_among(&word, DEVICE_BY_DEFAULT) {
            device_by_default = true;
        } else if is_among(&word, REFUSED) {
            return Err(Error::Flags(format!(
                "{} is not supported: only NVIDIA's compiler writes that IR",
                word.display()
            )));
        } else if let Some(rest) = word.to_str().and_then(|text| text.strip_prefix("--undefine-macro")) {
            arguments.push(format!("-U{}", rest.trim_start_matches('=')).into());
        } else if word == "--std=c++03" || word == "-std=c++03" {
            arguments.push("-std=c++11".into());
        } else if !is_among(&word, INERT) {
            arguments.push(word);
        }
    }

    let Request::Compile(mut options) = options::parse(arguments, files).map_err(|error| Error::Flags(error.0))? else {
        return Err(Error::Flags("--help, --version and --licenses are for the command line".to_owned()));
    };
    if let Some(stray) = options.jobs.iter().flat_map(|job| &job.inputs).nth(1) {
        return Err(Error::Flags(format!("'{}' is not a flag", stray.path.display())));
    }
    if options.dependencies.is_some() || options.expectations.is_some() || options.resource_usage.is_some() {
        return Err(Error::Flags("-MD, -verify and --resource-usage are for the command line".to_owned()));
    }
    let source = &mut options.source;
    (source.at_run_time, source.device_by_default) = (true, device_by_default);
    let ignored =
        mem::take(&mut options.llvm_options).into_iter().filter(|_| options.warnings.is_enabled("llvm-option"));
    let warn = |option| {
        format!(
            "rhipcc: warning: LLVM's option '{option}' is ignored, as it would hold for the whole process [-Wllvm-option]\n"
        )
    };
    let log = ignored.map(warn).collect();
    Ok((options, log))
}

pub fn is_nvidia(options: &Options) -> bool {
    options.targets[0].gpu.vendor == Vendor::Nvidia
}
