//! Links the parts of LLVM 22 that the compiler uses, statically, so that it needs no LLVM at run time.

#![allow(clippy::disallowed_methods)]

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The variable that llvm-sys reads too.
const PREFIX: &str = "LLVM_SYS_221_PREFIX";

/// The last two run kernels on the CPU.
const COMPONENTS: &[&str] = &["amdgpu", "nvptx", "passes", "linker", "irreader", "bitwriter", "mcjit", "x86codegen"];

const SHIMS: [&str; 4] = ["src/lazy.cpp", "src/output.cpp", "src/recovery.cpp", "src/shim.cpp"];

fn llvm_config(arguments: &[&str]) -> Option<String> {
    let program = match env::var_os(PREFIX) {
        Some(prefix) => Path::new(&prefix).join("bin/llvm-config"),
        None => PathBuf::from("llvm-config-22"),
    };
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn link() -> Option<()> {
    llvm_config(&["--version"]).filter(|version| version.starts_with("22."))?;
    SHIMS.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let mut shim = cc::Build::new();
    shim.cpp(true).cpp_link_stdlib(None).files(SHIMS).warnings(false).flag("-fno-rtti");
    shim.flags(llvm_config(&["--cxxflags"])?.split_whitespace()).compile("rhipcc_shim");
    println!("cargo::rustc-link-lib=LLVMFileCheck");
    println!("cargo::rustc-link-search=native={}", llvm_config(&["--libdir"])?);
    // Asking for `static=` would break GNU ld's link order and clash with mimalloc's `operator delete`.
    for flag in llvm_config(&[&["--link-static", "--libs"], COMPONENTS].concat())?.split_whitespace() {
        println!("cargo::rustc-link-lib={}", flag.trim_start_matches("-l"));
    }
    for archive in ["libstdc++.a", "libgcc_eh.a", "libz.a", "libzstd.a"] {
        println!("cargo::rustc-link-lib=dylib:+verbatim={archive}");
    }
    for library in ["m", "c"] {
        println!("cargo::rustc-link-lib={library}");
    }
    Some(())
}

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX}");
    if link().is_none() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in crates/llvm");
        println!(
            "cargo::error=LLVM 22's static libraries were not found. Run `{} setup`, or set {PREFIX} to where LLVM 22 is installed.",
            root.join("x").display()
        );
    }
}
