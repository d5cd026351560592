//! PTX to a cubin, through NVIDIA's assembler.

#![allow(clippy::disallowed_methods, reason = "ptxas reads and writes files")]

use std::process::Command;
use std::{fs, io};

use analysis::options::Options;
use hir::gpu::Target;

use super::toolkit;

/// Gives the cubin and what ptxas printed.
pub fn assemble(ptx: &[u8], options: &Options, target: &Target) -> Result<(Vec<u8>, String), String> {
    let ptxas = toolkit::find(options, "bin/ptxas")
        .ok_or("a cubin needs NVIDIA's ptxas, which was not found; pass --cuda-path=DIR, or -S for PTX")?;
    let failed = |error: io::Error| format!("cannot run '{}': {error}", ptxas.display());
    let folder = tempfile::tempdir().map_err(failed)?;
    let [input, output] = ["kernels.ptx", "kernels.cubin"].map(|name| folder.path().join(name));
    fs::write(&input, ptx).map_err(failed)?;
    let mut command = Command::new(&ptxas);
    command.args([format!("-arch={}", target.gpu.name), format!("-O{}", if options.opt_level == 0 { 0 } else { 3 })]);
    command.args(options.line_tables.then_some("-lineinfo")).args(&options.ptxas_options);
    let run = command.arg(&input).arg("-o").arg(&output).output().map_err(failed)?;
    let log = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).replace(&*input.to_string_lossy(), "<PTX>");
    if !run.status.success() {
        let is_old = log.contains("Unsupported .version");
        let help = if is_old { "pick its version with a flag like --cuda-feature=+ptx80" } else { "-S writes the PTX" };
        return Err(format!("ptxas refused the code; {help}\n{}", log.trim_end()));
    }
    Ok((fs::read(output).map_err(failed)?, log.trim_end().to_owned()))
}
