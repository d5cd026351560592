//! Finds the math libraries that the compiler embeds. `./x setup` fetches them.

#![allow(clippy::disallowed_methods)]

mod amd_parts;
mod nvptx_math;
mod tools;

use std::env;
use std::path::{Path, PathBuf};

const FOLDER: &str = "RHIPCC_DEVICE_LIBS";

fn main() {
    println!("cargo::rerun-if-env-changed={FOLDER}");
    let default = || env::home_dir().unwrap_or_default().join(".local/share/rhipcc/rocm-device-libs-6.4.3");
    let folder = env::var_os(FOLDER).map_or_else(default, PathBuf::from);
    println!("cargo::rustc-env={FOLDER}={}", folder.display());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in crates/driver");
    if let Err(why) = nvptx_math::build() {
        println!("cargo::error={why}. Run `{} setup`.", root.join("x").display());
    }
    if !["ocml.bc", "ockl.bc", "LICENSE.TXT"].iter().all(|name| folder.join(name).is_file()) {
        println!(
            "cargo::error=AMD's math bitcode is not in {}. Run `{} setup`, or set {FOLDER} to a folder with ocml.bc, ockl.bc and their LICENSE.TXT.",
            folder.display(),
            root.join("x").display()
        );
    } else if let Err(why) = amd_parts::build(&folder) {
        println!("cargo::error={why}");
    }
}
