//! Single steps, for the run-time interfaces that take a compile apart.

use analysis::options::Options;
use codegen::backend;
use hir::gpu::Target;
use llvm::Session;

use crate::{Outcome, bundle, cuda, foreign_ir, run_step};

/// AMDGPU assembly to a relocatable object file, for the first target.
pub fn assemble(options: &Options, name: &str, text: &[u8]) -> Outcome {
    let step = || llvm::assemble(&backend::machine(&options.targets[0], options.opt_level), name, text);
    run_step(step).map_or_else(|failure| failure, |(output, log)| Outcome { output, log, ..Outcome::default() })
}

/// PTX to a cubin, for the first target.
pub fn assemble_ptx(options: &Options, ptx: &[u8]) -> Outcome {
    match cuda::ptxas::assemble(ptx, options, &options.targets[0]) {
        Ok((cubin, log)) => Outcome { output: Some(cubin), log, ..Outcome::default() },
        Err(why) => Outcome::failure(why),
    }
}

/// What bitcode, or a bundle with one entry, was compiled for. `None` if it does not say.
pub fn target_of(bytes: &[u8]) -> Option<Target> {
    let bitcode = bundle::only_entry(bytes).unwrap_or(bytes);
    bitcode.starts_with(b"BC\xc0\xde").then(|| run_step(|| bitcode_target(bitcode)).ok())??
}

fn bitcode_target(bitcode: &[u8]) -> Option<Target> {
    let session = Session::new(false);
    let module = session.load_lazily(c"", bitcode)?;
    let attribute = |key| module.get_functions().find_map(|function| foreign_ir::attribute(function, key));
    let mut target = Target::parse(&attribute("target-cpu")?).ok()?;
    for feature in attribute("target-features").unwrap_or_default().split(',') {
        if let Some((sign, name @ ("xnack" | "sramecc" | "wavefrontsize64"))) = feature.split_at_checked(1) {
            target.set_feature(name, sign == "+").ok()?;
        }
    }
    Some(target)
}
