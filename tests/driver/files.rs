//! Files as people save and name them, and outputs that cannot be written.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};

use crate::sandbox::{Sandbox, assert_has};

const RHIPCC: &str = "rhipcc -fcuda-is-device --offload-arch=gfx942";
const HEADER: &str = "#pragma once\n// café\n#define SUM(a, b) \\\n  ((a) + (b))\n";
const SOURCE: &str = "#include <sum.h>\n__global__ void k(int *p) {\n  *p = SUM(__LINE__, N); // é\n}";

fn entries(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("")).unwrap().count()
}

#[test]
fn marks_and_line_ends_change_nothing() {
    let sandbox = Sandbox::new();
    let compile = |save: &dyn Fn(&str) -> String| {
        for (name, text) in [("sum.h", HEADER), ("k.hip", SOURCE), ("flags", "-I.\n-DN=4\n")] {
            sandbox.write(name, save(text));
        }
        sandbox.run(&format!("{RHIPCC} @flags -S k.hip -o -"))
    };
    let clean = compile(&str::to_owned);
    assert_eq!(compile(&|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), clean);
    assert_eq!(compile(&|text| text.replace('\n', "\r")), clean);
    sandbox.write("k.hip", SOURCE.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_has(&sandbox.log(&format!("{RHIPCC} k.hip"), 1), "UTF-16");
}

#[test]
fn a_path_may_hold_any_bytes() {
    let sandbox = Sandbox::new();
    let path = |start: &str, end: &str| {
        OsStr::from_bytes(&[start.as_bytes(), b"caf\xe9 #$", end.as_bytes()].concat()).to_owned()
    };
    let root = sandbox.path("");
    fs::create_dir(root.join(path("", ""))).unwrap();
    for (name, text) in [("/sum.h", HEADER), ("/k.hip", SOURCE), ("/flags", "-DN=4")] {
        fs::write(root.join(path("", name)), text).unwrap();
    }
    let arguments =
        [path("-I", ""), path("@", "/flags"), path("", "/k.hip"), path("-o", "/k.out"), path("-MF", "/rule")];
    assert!(sandbox.command(&format!("{RHIPCC} -g -MD")).args(arguments).status().unwrap().success());
    let quoted = |end: &str| [b"caf\xe9\\ \\#$$", end.as_bytes()].concat();
    let rule = ["/k.out: \\\n  ", "/k.hip \\\n  ", "/sum.h\n"].map(quoted).concat();
    assert_eq!(fs::read(root.join(path("", "/rule"))).unwrap(), rule);
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", "__global__ void k() {}");
    sandbox.write("out", "old");
    assert_has(&sandbox.log(&format!("{RHIPCC} k.hip -o /dev/full"), 1), "No space left");
    let mut limited = sandbox.command("prlimit --fsize=100");
    let output =
        limited.arg(env!("CARGO_BIN_EXE_rhipcc")).args(["-fcuda-is-device", "k.hip", "-o", "out"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "cannot write 'out'");
    assert_eq!((sandbox.read("out"), entries(&sandbox)), (b"old".to_vec(), 2));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", "__global__ void k() {}");
    for line in [
        &format!("{RHIPCC} -S k.hip -o -"),
        &format!("{RHIPCC} -S k.hip -o /dev/stdout"),
        "rhipcc --help",
        "rhipcc completions zsh",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn an_interrupted_link_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("app", "old");
    let mut command = sandbox.command("rhipcc libx.a -o app --host-compiler");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/programs/interrupted"));
    let output = command.env("TMPDIR", sandbox.path("")).process_group(0).output().unwrap();
    assert_eq!((output.status.signal(), &output.stderr[..]), (Some(15), &[][..]));
    assert_eq!((sandbox.read("app"), entries(&sandbox)), (b"old".to_vec(), 1));
}
