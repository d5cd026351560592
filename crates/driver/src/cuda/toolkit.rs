//! Finds the files of the user's CUDA toolkit.

#![allow(clippy::disallowed_methods, reason = "the toolkit is outside the compilation's own files")]

use std::env;
use std::path::{Path, PathBuf};

use analysis::options::Options;

/// Finds `file`, a path within a toolkit. With `--cuda-path`, only that toolkit is searched.
pub fn find(options: &Options, file: &str) -> Option<PathBuf> {
    let existing = |root: PathBuf| Some(root.join(file)).filter(|path| path.is_file());
    if let Some(root) = &options.cuda_path {
        return existing(root.clone());
    }
    let named = ["CUDA_PATH", "CUDA_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    // This covers a toolkit's own `bin`, and those of virtual environments, conda and the system.
    let path = env::var_os("PATH").unwrap_or_default();
    let beside_path = env::split_paths(&path).filter_map(|bin| bin.parent().map(Path::to_owned));
    let prefixes: Vec<_> =
        beside_path.chain(env::home_dir().map(|home| home.join(".local"))).filter(|path| path.is_absolute()).collect();
    let usual = ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"].map(PathBuf::from);
    let wheels = prefixes.iter().flat_map(|prefix| wheels(prefix));
    named.chain(prefixes.iter().cloned()).chain(usual).chain(wheels).find_map(existing)
}

/// The folders of NVIDIA's Python packages.
fn wheels(prefix: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let pattern = format!("{}/lib/python3*/*-packages/nvidia/cu*", glob::Pattern::escape(&prefix.to_string_lossy()));
    glob::glob(&pattern).into_iter().flatten().flatten()
}
