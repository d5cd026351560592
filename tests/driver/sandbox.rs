//! A folder to run rhipcc and the reference tools in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// What source needs to be HIP without any header.
pub const KEYWORDS: &str = "\
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
";

/// Makes clang compile device code alone, to a plain file, with no ROCm.
pub const CLANG: &str = "clang-22 -x hip --cuda-device-only --no-gpu-bundle-output -nogpuinc -mcode-object-version=5";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Sandbox(tempfile::Builder::new().prefix("rhipcc é ").tempdir().unwrap())
    }

    pub fn with_clang() -> Option<Self> {
        Sandbox::with_tools(&["clang-22", "ld.lld-22"])
    }

    /// `None`, so that the test is skipped, unless these tools, which `./x test` installs, are present.
    pub fn with_tools(tools: &[&str]) -> Option<Self> {
        let missing = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err());
        missing.inspect(|tool| eprintln!("skipped: {tool} is not installed")).is_none().then(Sandbox::new)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `line` is split at spaces. `rhipcc` is the one under test, and `$LIBS` is the folder of the device libraries.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap();
        let mut command = Command::new(if program == "rhipcc" { env!("CARGO_BIN_EXE_rhipcc") } else { program });
        command.args(words.map(|word| word.replace("$LIBS", driver::DEVICE_LIBRARY_FOLDER))).current_dir(&self.0);
        command
    }

    fn finish(&self, line: &str, status: i32) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The standard output of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.finish(line, 0).stdout).into_owned()
    }

    /// The standard error of a command that must end with `status`.
    pub fn log(&self, line: &str, status: i32) -> String {
        String::from_utf8_lossy(&self.finish(line, status).stderr).into_owned()
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no '{wanted}' in:\n{text}");
}
