//! What the driver does for HIP source: the examples, flags that reach the front end, and the user's line in errors.

use std::fs;
use std::path::Path;

use object::{Object, ObjectSymbol};

use crate::sandbox::{Sandbox, assert_has};

const RHIPCC: &str = "rhipcc -fcuda-is-device --offload-arch=gfx942";

fn kernels(code_object: &[u8]) -> Vec<&str> {
    let file = object::File::parse(code_object).unwrap();
    file.dynamic_symbols().filter_map(|symbol| symbol.name().unwrap().strip_suffix(".kd")).collect()
}

#[test]
fn every_example_compiles_without_a_warning() {
    let sandbox = Sandbox::new();
    for example in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap() {
        let example = example.unwrap().path();
        if example.is_dir() {
            continue;
        }
        for gpu in ["gfx942", "gfx1100"] {
            let mut command = sandbox.command(&format!("rhipcc -fcuda-is-device --offload-arch={gpu} -Werror -o out"));
            let output = command.arg(&example).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            assert!(!kernels(&sandbox.read("out")).is_empty(), "{} has no kernel", example.display());
        }
    }
}

#[test]
fn macros_headers_and_dependencies() {
    let sandbox = Sandbox::new();
    sandbox.write("forced.h", "#define FORCED 3\n");
    sandbox.write("k.hip", "A B FORCED __amdgcn_processor__\n");
    let text =
        sandbox.run(&format!("{RHIPCC} -E -P -nogpuinc -DA=1 -DB -UB -include forced.h -MD -MF k.d -MT k k.hip"));
    assert_eq!(text.trim(), "1 B 3 \"gfx942\"");
    let rule = String::from_utf8(sandbox.read("k.d")).unwrap();
    assert!(rule.starts_with("k: \\\n  k.hip \\\n") && rule.ends_with("forced.h\n"), "{rule}");
}

#[test]
fn errors_stop_at_the_limit_and_are_shown_once_for_all_gpus() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", b"// caf\xe9\n__global__ void k(int *p) {\n  p[0] = a;\n  p[1] = b;\n  p[2] = c;\n}\n");
    let log = sandbox.log(&format!("{RHIPCC} --offload-arch=gfx1100 -ferror-limit=2 k.hip"), 1);
    assert!(log.starts_with("k.hip:3:10: error: "), "{log}");
    assert_eq!(log.matches(": error: ").count(), 2, "{log}");
    assert_has(&log, "-ferror-limit=0");
}

#[test]
fn the_back_ends_errors_have_the_users_line() {
    let sandbox = Sandbox::new();
    sandbox.write("asm.hip", "__global__ void k() {\n\n  asm volatile(\"v_nonsense\");\n}\n");
    let log = sandbox.log(&format!("{RHIPCC} asm.hip"), 1);
    assert!(log.starts_with("asm.hip:3:") && log.contains("invalid instruction"), "{log}");
    sandbox
        .write("stack.hip", "\n__global__ void k(int *p) { volatile int a[1 << 20]; a[p[0]] = 1; p[1] = a[p[2]]; }\n");
    let log = sandbox.log(&format!("{RHIPCC} stack.hip"), 1);
    assert!(log.starts_with("stack.hip:2:") && log.contains("stack"), "{log}");
}

#[test]
fn files_share_functions_and_variables_under_rdc() {
    let sandbox = Sandbox::new();
    let user =
        "extern __device__ int bias;\n__device__ int scale(int);\n__global__ void k(int *p) { *p = scale(bias); }\n";
    sandbox.write("user.hip", user);
    sandbox.write("library.hip", "__device__ int bias = 2;\n__device__ int scale(int x) { return 5 * x; }\n");
    sandbox.run(&format!("{RHIPCC} -fgpu-rdc -c library.hip"));
    for library in ["library.hip", "library.bc"] {
        sandbox.run(&format!("{RHIPCC} -fgpu-rdc user.hip {library} -o out"));
        assert_eq!(kernels(&sandbox.read("out")), ["_Z1kPi"]);
    }
    let log = sandbox.log(&format!("{RHIPCC} -fgpu-rdc user.hip"), 1);
    assert_has(&log, "user.hip:1:23: error: undefined device symbol 'bias'");
    assert_has(&log, "user.hip:2:16: error: undefined device symbol 'scale");
}

#[test]
fn instances_can_be_named_on_the_command_line() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", "template <class T, int N> __global__ void fill(T *p) { *p = N; }");
    sandbox.run(&format!("{RHIPCC} --instantiate fill<float,2> --instantiate=fill<int,3> k.hip"));
    assert_eq!(kernels(&sandbox.read("k.hsaco")), ["_Z4fillIfLi2EEvPT_", "_Z4fillIiLi3EEvPT_"]);
}

#[test]
fn a_misspelt_instance_is_reported_and_excuses_nothing() {
    let sandbox = Sandbox::new();
    let launch = "void launch() { fill<<<1, 1>>>(library::pointer()); }";
    sandbox.write("k.hip", format!("template <class T> __global__ void fill(T *p) {{ *p = 1; }}\n{launch}"));
    let log = sandbox.log(&format!("{RHIPCC} --instantiate=fil<int> k.hip"), 1);
    assert_has(&log, "warning: this `--instantiate` names no kernel template");
    assert_has(&log, "error: cannot tell which kernels");
    sandbox.run(&format!("{RHIPCC} --instantiate=fill<int> k.hip"));
}

#[test]
fn a_memory_operand_of_asm_is_an_error_at_its_line() {
    let sandbox = Sandbox::new();
    for operands in [": \"=m\"(*p)", ":: \"m\"(*p)"] {
        sandbox.write("k.hip", format!("__global__ void k(int *p) {{\nasm volatile(\"; %0\" {operands}); }}"));
        assert_has(
            &sandbox.log(&format!("{RHIPCC} k.hip"), 1),
            "k.hip:2:1: error: an operand of `asm` cannot be in memory",
        );
    }
}

#[test]
fn preprocessed_text_gives_the_same_code_for_each_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", "#include <hip/hip_runtime.h>\n__global__ void k(int *p, int n) { *p = WAVE * n; }");
    let rhipcc = format!("{RHIPCC} --offload-arch=gfx1100 -DWAVE=__AMDGCN_WAVEFRONT_SIZE -Dn=(n)");
    sandbox.run(&format!("{rhipcc} -E k.hip -o k.hipi"));
    sandbox.run(&format!("{rhipcc} -c k.hip -o direct"));
    sandbox.run(&format!("{rhipcc} -c -x hip-cpp-output k.hipi -o indirect"));
    assert!(sandbox.read("direct") == sandbox.read("indirect"));
}
