//! `rhipcc run`.

use bytemuck::{Pod, cast_slice, pod_read_unaligned};

use crate::sandbox::{Sandbox, assert_has};

const SOURCE: &str = "#include <hip/hip_runtime.h>
struct Settings { char tag; double scale; const float *bias; int pair[2]; };
__constant__ float weights[2];
__device__ int calls = 5;
namespace demo {
template <class T, unsigned N> __global__ void scale(T *out, const T *in, T by) { out[threadIdx.x] = in[threadIdx.x] * by + N; }
template __global__ void scale<float, 1>(float *, const float *, float);
template __global__ void scale<long, 2>(long *, const long *, long);
}
__global__ void mix(float *x, Settings s, bool on) {
  x[0] = x[0] * s.scale + s.bias[1] + s.tag + s.pair[1] + weights[1] + on;
  printf(\"call %d\\n\", ++calls);
}
extern \"C\" __global__ void plain(double *out, float2 *pairs) { out[1] = 3; pairs[1].y = 4; }
";

fn save<T: Pod>(sandbox: &Sandbox, name: &str, dtype: &str, values: &[T]) {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({},), }}", values.len());
    sandbox
        .write(name, [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), cast_slice(values)].concat());
}

#[track_caller]
fn array<T: Pod>(sandbox: &Sandbox, name: &str, header: &str) -> Vec<T> {
    let bytes = sandbox.read(name);
    let (text, data) = bytes.split_at(10 + usize::from(bytes[8]));
    assert_has(&String::from_utf8_lossy(text).replace("'fortran_order': False, 'shape': ", ""), header);
    data.chunks(size_of::<T>()).map(pod_read_unaligned).collect()
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.hip", SOURCE);
    save(&sandbox, "x.npy", "<f4", &[1f32, 2.0]);
    sandbox
}

const RUN: &str = "rhipcc run a.hip --grid 1 --block 2";

#[test]
fn arrays_go_in_and_come_out() {
    let sandbox = sandbox();
    for flags in ["", "--no-checks --offload-arch=gfx1100"] {
        sandbox.run(&format!("{RUN} {flags} --kernel demo::scale<float,1> --arg out:y.npy:2 --arg in:x.npy --arg -2"));
        assert_eq!(array::<f32>(&sandbox, "y.npy", "'<f4', (2,)"), [-1.0, -3.0]);
    }
}

#[test]
fn a_c_kernel_tells_its_types_too() {
    let sandbox = sandbox();
    sandbox.run("rhipcc run a.hip --grid 1 --block 1 --kernel plain --arg out:y.npy:2 --arg out:z.npy:2");
    assert_eq!(array::<f64>(&sandbox, "y.npy", "'<f8', (2,)"), [0.0, 3.0]);
    assert_eq!(array::<f32>(&sandbox, "z.npy", "'<f4', (2,2,)"), [0.0, 0.0, 0.0, 4.0]);
}

#[test]
fn structs_and_variables_can_be_set() {
    let sandbox = sandbox();
    let args = "--arg inout:x.npy:y.npy --arg {10,0.5,in:x.npy,{0,100}} --arg true";
    let variables = "--var weights=in:x.npy --var calls=41 --var calls=out:calls.npy";
    assert_eq!(
        sandbox.run(&format!("rhipcc run a.hip --grid 1 --block 1 --kernel mix {args} {variables}")),
        "call 42\n"
    );
    assert_eq!(array::<f32>(&sandbox, "y.npy", "'<f4', (2,)"), [115.5, 2.0]);
    assert_eq!(array::<i32>(&sandbox, "calls.npy", "'<i4', (1,)"), [42]);
}

#[test]
fn wrong_arguments_show_the_signature() {
    let sandbox = sandbox();
    let signature = "demo::scale<long, (unsigned int)2>(long* out, long const* in, long by)";
    for (args, expected) in [
        ("--arg 0", "takes 3 arguments, not 1"),
        ("--arg out:y.npy:2 --arg in:x.npy --arg 1", "'x.npy' holds float32, not int64"),
        ("--arg out:y.npy:2 --arg null --arg 1.5", "1.5 is not a value of type int64"),
        ("--arg 7 --arg null --arg 1", "7 is not a value of type pointer"),
        ("--arg null --arg in:a.hip --arg 1", "not a NumPy array file"),
    ] {
        let log = sandbox.log(&format!("{RUN} --kernel demo::scale<long,2> {args}"), 1);
        assert_has(&log, expected);
        assert_has(&log, signature);
    }
    assert_has(&sandbox.log(&format!("{RUN} --kernel scale"), 1), signature);
    assert_has(&sandbox.log(&format!("{RUN} --kernel mix --arg up:x.npy"), 2), "expected a number");
    assert_has(&sandbox.log("rhipcc run a.hip --kernel mix --grid 0 --block 1", 2), "positive");
}

#[test]
fn the_guide_shows_what_happens() {
    let (sandbox, guide) = (Sandbox::new(), include_str!("../../docs/running.md"));
    std::fs::create_dir(sandbox.path("examples")).unwrap();
    sandbox.write("examples/reverse.hip", include_str!("../../examples/reverse.hip"));
    let command = guide.lines().find_map(|line| line.strip_prefix("$ ")).unwrap();
    assert_has(guide, &format!("{command}\n{}```", sandbox.log(command, 3)));
    assert!(!sandbox.path("values.npy").exists());
    assert_has(guide, &format!("{command} -DFIXED"));
    sandbox.run(&format!("{command} -DFIXED"));
    assert_eq!(array::<i32>(&sandbox, "values.npy", "'<i4', (512,)"), Vec::from_iter((0..512).map(|i| i ^ 255)));
}

#[test]
fn bitcode_from_clang_runs() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let kernel = "extern \"C\" __device__ unsigned long __ockl_get_local_id(unsigned);
        extern \"C\" __device__ bool __ockl_wfany_i32(int);
        __global__ void k(int *out) { int t = __ockl_get_local_id(0); out[t] = __ockl_wfany_i32(t == 64) + t; }";
    sandbox.write("a.hip", [crate::sandbox::KEYWORDS, kernel].concat());
    for level in ["-O0", "-O3"] {
        let flags = "--offload-arch=gfx942 -nogpulib -gline-tables-only -c -emit-llvm a.hip -o a.bc";
        sandbox.run(&format!("{} {level} {flags}", crate::sandbox::CLANG));
        let command = "rhipcc run a.bc --offload-arch=gfx942 --kernel k --grid 1 --block 66 --arg out:y.npy";
        sandbox.run(&format!("{command}:66"));
        assert_eq!(array::<i32>(&sandbox, "y.npy", "(66,)")[62..], [62, 63, 65, 66]);
        assert_has(&sandbox.log(&format!("{command}:65"), 3), "a.hip:7:");
    }
}

#[test]
fn an_included_file_has_the_name_that_clang_gives_it() {
    let sandbox = Sandbox::new();
    sandbox.write("inner.h", "__device__ const char *inner() { return __FILE__; }");
    let kernel = r#"__global__ void k() { printf("%s %s", __FILE__, inner()); }"#;
    sandbox.write("k.hip", format!("#include <hip/hip_runtime.h>\n#include \"inner.h\"\n{kernel}"));
    assert_eq!(sandbox.run("rhipcc run k.hip --kernel k --grid 1 --block 1"), "k.hip ./inner.h");
}
