fn main() {
    // A fixed address spares the loader from relocating LLVM's tables at every start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rerun-if-changed=build.rs");
}
