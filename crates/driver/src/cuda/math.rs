//! The `__nv_` functions: from the user's libdevice, whose licence forbids embedding it, or else from libclc.

#![allow(clippy::disallowed_methods, reason = "libdevice is outside the compilation's own files")]

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use analysis::options::Options;
use codegen::LowerOptions;
use inkwell::module::Module;
use llvm::Session;

use super::toolkit;
use crate::device_libraries::{import, missing};

const PREFIX: &str = "__nv_";

/// libclc's functions under libdevice's names, from the build script.
static EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvptx-math.bc"));

/// Defines the library functions that `module` uses, as internal functions.
pub fn link<'s>(
    session: &'s Session,
    module: &Module<'s>,
    options: &Options,
    lowering: &LowerOptions,
) -> Result<(), String> {
    let first_missing = || missing(module).find(|name| name.starts_with(PREFIX));
    if first_missing().is_none() {
        return Ok(());
    }
    let libdevice =
        (!options.embedded_math).then(|| toolkit::find(options, "nvvm/libdevice/libdevice.10.bc")).flatten();
    let (bitcode, advice) = match (libdevice, &options.cuda_path) {
        (Some(path), _) => (read(path)?, "libdevice lacks it"),
        (None, Some(root)) if !options.embedded_math => {
            return Err(format!("'{}' has no nvvm/libdevice/libdevice.10.bc; check --cuda-path", root.display()));
        }
        (None, _) => {
            (EMBEDDED, "only NVIDIA's libdevice has it; pass --cuda-path=DIR, or `pip install nvidia-cuda-nvcc-cu12`")
        }
    };
    import(session, module, &[(c"libdevice", bitcode)], lowering);
    first_missing().map_or(Ok(()), |name| Err(format!("the function '{name}' is undefined: {advice}")))
}

/// Each file is read once and kept, since LLVM borrows its bytes.
fn read(path: PathBuf) -> Result<&'static [u8], String> {
    static KEPT: Mutex<BTreeMap<PathBuf, &[u8]>> = Mutex::new(BTreeMap::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(bytes) = kept.get(&path) {
        return Ok(bytes);
    }
    let bytes = fs::read(&path).map_err(|error| format!("cannot read '{}': {error}", path.display()))?;
    Ok(kept.entry(path).or_insert(bytes.leak()))
}
