//! The flags, files as people save them, and the limits.

use crate::sandbox::{Sandbox, assert_has};

const SOFTMAX: &str = include_str!("../../../examples/softmax.ttir");

#[test]
fn the_flags_reach_the_code_object_and_the_runner() {
    let sandbox = Sandbox::new();
    sandbox.write("a.mlir", SOFTMAX);
    let report = sandbox.run("rhipcc --offload-arch=gfx1100 --num-warps 8 --resource-usage=json a.mlir");
    assert_has(&report, "\"max_block_size\":256");
    assert!(sandbox.read("a.hsaco").starts_with(b"\x7fELF"));
    // Three parameters and Triton's two scratch pointers.
    assert_eq!(sandbox.run("rhipcc --offload-arch=sm_90 a.mlir -o -").matches("\t.param .").count(), 5);

    let run = "rhipcc run a.mlir --kernel softmax --grid 1 --arg out:shares.npy:4 --arg out:x.npy:4 --arg 4";
    sandbox.run(run);
    assert!(sandbox.read("shares.npy").ends_with(bytemuck::cast_slice(&[0.25f32; 4])));
    assert_has(&sandbox.log(&format!("{run} --block 64"), 2), "blocks of 256 threads");

    sandbox.write("a.hip", "");
    for (flags, message) in [
        ("--num-warps 3 a.mlir", "a power of two"),
        ("--num-warps 32 a.mlir", "at most 16 for gfx906"),
        ("--num-stages 0 a.mlir", "1 to 16"),
        ("--num-warps 2 a.hip", "are for Triton IR"),
        ("--emit=ttir a.hip", "takes only Triton IR"),
        ("-E a.mlir", "no preprocessor"),
    ] {
        assert_has(&sandbox.log(&format!("rhipcc -fcuda-is-device {flags}"), 2), message);
    }
}

#[test]
fn a_file_compiles_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let compile = |text: &[u8]| {
        sandbox.write("kernel", text);
        sandbox.run("rhipcc -fcuda-is-device -x ttir kernel -S -o -")
    };
    let saved = format!("\u{feff}{}", SOFTMAX.replace('\n', "\r\n"));
    assert_eq!(compile(&[saved.as_bytes(), b"// caf\xe9"].concat()), compile(SOFTMAX.as_bytes()));
    sandbox.write("wide.ttir", b"\xff\xfem\0");
    assert_has(&sandbox.log("rhipcc wide.ttir", 1), "UTF-16");
}

#[test]
fn what_is_too_large_or_deep_gets_a_located_error() {
    let kernel = |body: String| format!("tt.func @k(%p: !tt.ptr<i32>, %c: i1) {{\n{body}\ntt.return\n}}\n");
    let filled = |count: u32| {
        kernel(format!(
            "%all = tt.splat %p : !tt.ptr<i32> -> tensor<{count}x!tt.ptr<i32>>
             %range = tt.make_range {{end = {count} : i32, start = 0 : i32}} : tensor<{count}xi32>
             tt.store %all, %range : tensor<{count}x!tt.ptr<i32>>"
        ))
    };
    let calls = |count: usize, fan: usize| {
        let function = |at: usize| {
            format!(
                "tt.func private @f{at}() {{\n{}tt.return\n}}\n",
                format!("tt.call @f{}() : () -> ()\n", at + 1).repeat(fan)
            )
        };
        kernel("tt.call @f0() : () -> ()".into())
            + &(0..count).map(function).collect::<String>()
            + &format!("tt.func private @f{count}() {{ tt.return }}")
    };
    let sandbox = Sandbox::new();
    for (source, message) in [
        (kernel("scf.if %c {\n".repeat(100_000)), "nested more than 256 deep"),
        (calls(300, 1), "nested more than 256 deep"),
        (calls(40, 2), "more than 1048576 operations"),
        (filled(1 << 21), "at most 1048576 elements"),
        (filled(1 << 20), "each thread would hold 4096 elements"),
    ] {
        sandbox.write("a.ttir", source);
        let log = sandbox.log("rhipcc a.ttir", 1);
        assert!(log.starts_with("a.ttir:") && log.contains(message), "{log}");
    }
}
