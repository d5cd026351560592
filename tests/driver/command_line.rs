//! Inputs, outputs, exit statuses and linking, on IR, so that only the driver and the back end take part.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::sandbox::{Sandbox, assert_has};

const CALLER: &str = "
declare i32 @helper(i32)
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %v = call i32 @helper(i32 %n)
  store i32 %v, ptr addrspace(1) %p
  ret void
}";
const HELPER: &str = "define i32 @helper(i32 %n) { %v = xor i32 %n, 4660 ret i32 %v }";
const EMPTY: &str = "define amdgpu_kernel void @k() { ret void }";

#[test]
fn usage_errors_exit_with_2_and_bad_input_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.ll", "define void @f( {");
    sandbox.write("host.ll", "target triple = \"x86_64-pc-linux-gnu\"");
    sandbox.write("other.ll", "define void @f() \"target-cpu\"=\"gfx90a\" { ret void }");
    assert_has(&sandbox.log("rhipcc", 2), "no input files");
    assert_has(&sandbox.log("rhipcc -S k.hip", 2), "-fcuda-is-device");
    assert_has(&sandbox.log("rhipcc -mllvm -no-such-option bad.ll", 2), "-no-such-option");
    assert_has(&sandbox.log("rhipcc absent.ll", 1), "cannot read 'absent.ll'");
    assert_has(&sandbox.log("rhipcc bad.ll", 1), "bad.ll:1:");
    assert_has(&sandbox.log("rhipcc host.ll", 1), "is for x86_64");
    assert_has(&sandbox.log("rhipcc other.ll", 1), "--offload-arch=gfx90a");
    assert_has(&sandbox.run("rhipcc --help"), " -fcuda-is-device");
    assert_has(&sandbox.run("rhipcc --version"), env!("CARGO_PKG_VERSION"));
    assert_has(&sandbox.run("rhipcc --licenses"), "Advanced Micro Devices");
}

#[test]
fn a_failed_run_leaves_old_files_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", CALLER);
    sandbox.write("out", "old");
    assert_has(&sandbox.log("rhipcc k.ll -o out", 1), "undefined device symbol 'helper'");
    assert_has(&sandbox.log("rhipcc -emit-llvm k.ll", 1), "also an input");
    assert_has(&sandbox.log("rhipcc -S k.ll -o absent/out", 1), "cannot write 'absent/out'");
    assert_eq!((sandbox.read("out"), sandbox.read("k.ll")), (b"old".to_vec(), CALLER.into()));
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn pipes_devices_and_links_work() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", EMPTY);
    let piped = sandbox.command("rhipcc -x ir - -S").stdin(File::open(sandbox.path("k.ll")).unwrap()).output().unwrap();
    assert_has(&String::from_utf8_lossy(&piped.stdout), "s_endpgm");
    assert_has(&sandbox.run("rhipcc -S k.ll -o /dev/stdout"), "s_endpgm");
    sandbox.run("rhipcc k.ll -o /dev/null");
    sandbox.write("real", "old");
    symlink("real", sandbox.path("link")).unwrap();
    sandbox.run("rhipcc k.ll -o link");
    assert!(sandbox.read("real").starts_with(b"\x7fELF"));
}

#[test]
fn the_code_object_version_is_5_unless_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", EMPTY);
    for (flags, version) in [("", 5), ("-mcode-object-version=4", 4), ("--offload-arch=gfx11-generic", 6)] {
        sandbox.run(&format!("rhipcc {flags} k.ll"));
        // The ELF header's ABI version.
        assert_eq!(sandbox.read("k.hsaco")[8] + 2, version, "{flags}");
    }
}

#[test]
fn relocatable_code_is_linked_and_then_optimised() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", CALLER);
    sandbox.write("helper.ll", HELPER);
    let both = "rhipcc -fgpu-rdc --offload-arch=gfx942,gfx1100";
    sandbox.run(&format!("{both} -c k.ll helper.ll"));
    sandbox.run(&format!("{both} k.bc helper.bc -o bundle"));
    assert!(sandbox.read("bundle").starts_with(b"__CLANG_OFFLOAD_BUNDLE__"));
    let assembly = sandbox.run("rhipcc -fgpu-rdc --offload-arch=gfx942 -S k.bc helper.bc -o -");
    assert!(assembly.contains("0x1234") && !assembly.contains("s_swappc"), "{assembly}");
    assert_has(&sandbox.log(&format!("{both} k.bc"), 1), "undefined device symbol 'helper'");
    assert_has(&sandbox.log(&format!("{both} helper.bc helper.bc"), 1), "'helper'");
    assert_has(&sandbox.log("rhipcc -fgpu-rdc --offload-arch=gfx90a k.bc", 1), "has no code for gfx90a");
}

#[test]
fn what_llvm_cannot_compile_is_an_ordinary_error() {
    let sandbox = Sandbox::new();
    let kernel = |body| format!("define amdgpu_kernel void @k(ptr %p, i32 %n) {{ {body} ret void }}");
    sandbox.write("asm.ll", kernel("call void asm sideeffect \"v_nonsense\", \"\"()"));
    assert_has(&sandbox.log("rhipcc asm.ll", 1), "invalid instruction");
    let dot_product = "%t = call i32 @llvm.amdgcn.workitem.id.x() \
        %w = call i32 @llvm.amdgcn.sdot4(i32 %t, i32 %n, i32 0, i1 false) store i32 %w, ptr %p";
    sandbox.write("select.ll", kernel(dot_product));
    assert_has(&sandbox.log("rhipcc --offload-arch=gfx900 select.ll", 1), "LLVM cannot compile this for gfx900");
}

#[test]
fn only_the_remarks_asked_for_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", CALLER.replace("declare i32 @helper(i32)", HELPER));
    assert_eq!(sandbox.log("rhipcc k.ll", 0), "");
    let log = sandbox.log("rhipcc -Rpass-analysis=kernel-resource-usage k.ll", 0);
    assert!(log.contains("VGPRs: ") && !log.contains("inlined"), "{log}");
    assert_has(&sandbox.log("rhipcc -Rpass=inline k.ll", 0), "remark: 'helper' inlined into 'k'");
}

#[test]
fn a_crash_ends_with_a_message() {
    use std::io::Write;
    use std::process::Stdio;

    let sandbox = Sandbox::new();
    let mut command = sandbox.command("rhipcc -fcuda-is-device -x hip - -o out");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the compiler is reading by the time this returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all(&vec![b' '; 1 << 20]).unwrap();
    assert!(sandbox.command("sh -c").arg(format!("kill -SEGV {}", child.id())).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(70));
    assert_has(&String::from_utf8_lossy(&output.stderr), "the compiler crashed");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn bash_completes_flags_gpus_and_tools() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.run("rhipcc completions bash"));
    for (line, wanted) in [
        ("rhipcc a.hip -fno-fast", "-fno-fast-math"),
        ("rhipcc --offload-arch=gfx942", "gfx942"),
        ("rhipcc upd", "update-checks"),
    ] {
        let script = r#". ./script; COMP_LINE=$0 COMP_POINT=${#0} COMP_CWORD=1 _rhipcc; printf %s "${COMPREPLY[*]}""#;
        assert_eq!(sandbox.command("bash -c").args([script, line]).output().unwrap().stdout, wanted.as_bytes());
    }
}
