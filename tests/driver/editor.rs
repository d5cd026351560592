//! The language server under a real client: Neovim, headless, running `editor.lua`.

use std::fs;
use std::process::Command;

#[test]
fn neovim_edits_a_kernel() {
    let folder = tempfile::Builder::new().prefix("an éditor").tempdir().unwrap();
    fs::write(folder.path().join("editor.lua"), include_str!("editor.lua")).unwrap();
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "--clean", "-n", "-c", "luafile editor.lua", "-c", "cquit"]).current_dir(folder.path());
    for variable in ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"] {
        neovim.env(variable, folder.path().join(".home"));
    }
    let output = neovim.env("RHIPCC", env!("CARGO_BIN_EXE_rhipcc")).output().expect("`./x test` installs Neovim");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("all steps passed"), "{log}");
}
