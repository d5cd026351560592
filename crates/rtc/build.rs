//! Builds the library's allocator from the sources in libmimalloc-sys.
//!
//! That crate's own build is shared with the command, and does not suit a library that is loaded late. Its static
//! thread-local storage can run out, and its version 3 crashes once the thread that loaded it has ended.

#![allow(clippy::disallowed_methods)]

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=src/allocator.c");
    let headers = env::var_os("DEP_MIMALLOC_INCLUDE_DIR").expect("libmimalloc-sys names its headers");
    let version_2 = Path::new(&headers).join("../../v2");
    let mut build = cc::Build::new();
    build.file("src/allocator.c").includes([version_2.join("include"), version_2]).define("NDEBUG", None);
    build.flag("-fno-builtin-malloc").warnings(false);
    build.link_lib_modifier("+whole-archive").compile("rhipcc_allocator");
    println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=realpath");
    // Only lld, which is Rust's default, takes a second version script beside rustc's.
    println!("cargo::rerun-if-changed=versions.map");
    println!("cargo::rustc-link-arg-cdylib=-fuse-ld=lld");
    println!("cargo::rustc-link-arg-cdylib=-Wl,--version-script={}/versions.map", env!("CARGO_MANIFEST_DIR"));
    // Threads keep pointers into the library until they end, so `dlclose` must leave it mapped.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
}
