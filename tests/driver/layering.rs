//! Holds the crates to the dependencies that the architecture allows.

use crate::sandbox::Sandbox;

/// Besides these, any crate may use `base`, and any but `frontend` may use `hir`.
const ARROWS: &[(&str, &[&str])] = &[
    ("rhipcc", &["driver", "analysis", "lsp", "runner", "filetest"]),
    ("driver", &["analysis", "triton", "codegen", "llvm"]),
    ("rtc", &["jit", "driver"]),
    ("jit", &["driver", "analysis"]),
    ("analysis", &["frontend", "sema"]),
    ("lsp", &["analysis", "frontend"]),
    ("sema", &["frontend"]),
    ("runner", &["llvm"]),
    ("codegen", &["llvm"]),
];

#[test]
fn crates_depend_only_downwards() {
    let mut cargo = Sandbox::new().command("cargo tree --offline --workspace --depth=1 --no-dedupe --prefix=depth");
    let output = cargo.arg("--edges=normal,build").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (tree, mut user, mut arrows) = (String::from_utf8(output.stdout).unwrap(), "", 0);
    for package in tree.lines().filter_map(|line| line.split(' ').next()) {
        if let Some(name) = package.strip_prefix('0') {
            user = name.trim_start_matches("rhipcc-");
        } else if let Some(used) = package.strip_prefix("1rhipcc-") {
            let listed = ARROWS.iter().any(|(name, allowed)| *name == user && allowed.contains(&used));
            assert!(listed || used == "base" || (used == "hir" && user != "frontend"), "{user} may not use {used}");
            arrows += 1;
        }
    }
    assert!(arrows > 0, "no dependencies found in:\n{tree}");
}
