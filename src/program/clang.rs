//! The user's clang, which compiles host code and links.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::{env, fs};

use analysis::options::{Argument, Program, Source, Tools};
use anyhow::{Context, Result, bail};

use crate::log;

const INSTALL: &str = "install ROCm's HIP development package (hip-dev from AMD, or your distribution's clang and \
    libamdhip64-dev), or pass -fcuda-is-device to compile device code alone";

/// Distributions install these as `clang++-N`.
const VERSIONS: std::ops::RangeInclusive<u32> = 15..=30;

pub struct Clang<'a> {
    path: PathBuf,
    program: &'a Program,
}

impl<'a> Clang<'a> {
    pub fn find(program: &'a Program) -> Result<Self> {
        let named = program.tools.compiler.clone().or_else(|| variable("RHIPCC_HOST_COMPILER"));
        let path = named.or_else(|| search(&program.tools));
        let path = path.with_context(|| {
            format!("host code needs clang, and none was found; name it with --host-compiler, {INSTALL}")
        })?;
        Ok(Clang { path, program })
    }

    /// With none of the user's arguments yet.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        // A cache that poses as clang would not see the device code change.
        command.env("CCACHE_DISABLE", "1").args(["--driver-mode=g++", "-Qunused-arguments"]);
        command.args(
            self.program.tools.rocm.iter().map(|path| [OsStr::new("--rocm-path="), path.as_ref()].join(OsStr::new(""))),
        );
        command
    }

    pub fn flags(&self) -> impl Iterator<Item = &'a OsString> + use<'a> {
        self.program.arguments.iter().filter_map(|argument| match argument {
            Argument::Flag(flag) => Some(flag),
            _ => None,
        })
    }

    /// Reads `source` with rhipcc's defaults, and writes to standard output.
    pub fn reader(&self, source: &Source, path: &Path) -> Command {
        let mut command = self.command();
        // Our own warnings have names that clang lacks.
        command.args(["-O3", "-Wno-unknown-warning-option"]);
        command.args(io::stderr().is_terminal().then_some("-fcolor-diagnostics"));
        if source.language == "hip" {
            // HIP 6's headers need this macro, which clang 22 no longer defines.
            command.args(["-std=gnu++17", "-U__AMDGCN_WAVEFRONT_SIZE", "-D__AMDGCN_WAVEFRONT_SIZE=64"]);
        }
        command.args(self.flags());
        if source.language == "hip" {
            command.args(["--cuda-host-only", "-nogpulib", "--no-offload-new-driver"]);
        }
        if source.has_device_code {
            // The object has to register its kernels itself, in machine code, for us to check their names.
            command.arg("-fno-lto");
        }
        command.args(["-o", "-", "-x", source.language]).arg(path);
        command
    }

    pub fn start(&self, command: &mut Command) -> Result<Child> {
        if self.program.tools.verbose {
            let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy);
            log(&format!("rhipcc: running {}\n", words.collect::<Vec<_>>().join(" ")));
        }
        command.spawn().with_context(|| format!("cannot run the host compiler '{}'", self.path.display()))
    }

    /// clang explains its own failures, but not its death.
    pub fn succeeded(&self, status: ExitStatus) -> Result<bool> {
        if status.code().is_none() {
            bail!("the host compiler '{}' was stopped by {status}", self.path.display());
        }
        Ok(status.success())
    }
}

/// What to add to clang's `log`, which does not say how to get HIP.
pub fn advice(log: &str) -> Option<String> {
    let lacks_hip =
        ["cannot find HIP runtime", "'hip/hip_runtime.h' file not found"].iter().any(|text| log.contains(text));
    lacks_hip.then(|| {
        format!("rhipcc: note: host code needs HIP's headers; name their folder with --rocm-path, {INSTALL}\n")
    })
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Looks where hipcc does, and then on `PATH`.
fn search(tools: &Tools) -> Option<PathBuf> {
    let rocm = tools.rocm.clone().or_else(|| variable("ROCM_PATH")).unwrap_or_else(|| "/opt/rocm".into());
    let folders = variable("HIP_CLANG_PATH").into_iter().chain(["lib/llvm/bin", "llvm/bin"].map(|bin| rocm.join(bin)));
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = ["amdclang++", "clang++"].map(String::from).into_iter();
    let names = names.chain(VERSIONS.rev().map(|version| format!("clang++-{version}")));
    let on_path = names.flat_map(|name| path.iter().map(move |folder| folder.join(&name)));
    // A link to rhipcc may be what a build knows as clang.
    let ourselves = env::current_exe().ok();
    let is_other = |candidate: &PathBuf| fs::canonicalize(candidate).is_ok_and(|real| Some(real) != ourselves);
    folders.map(|folder| folder.join("clang++")).chain(on_path).find(is_other)
}
