//! Runs LLVM's tools.

use std::env;
use std::path::Path;
use std::process::Command;

pub fn tool(name: &str) -> Command {
    Command::new(match env::var_os("LLVM_SYS_221_PREFIX") {
        Some(prefix) => Path::new(&prefix).join("bin").join(name),
        None => format!("{name}-22").into(),
    })
}

pub fn run(command: &mut Command, output: &Path) -> Result<(), String> {
    let name = command.get_program().display().to_string();
    let run = command.arg("-o").arg(output).output().map_err(|error| format!("cannot run {name}: {error}"))?;
    let log = String::from_utf8_lossy(&run.stderr).replace('\n', " ");
    run.status.success().then_some(()).ok_or_else(|| format!("{name} failed: {log}"))
}
