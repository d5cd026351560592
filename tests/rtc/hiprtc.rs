use crate::client::{Program, call, link};
use crate::sandbox::{Sandbox, assert_has};
use crate::{GFX942, KERNEL, LIBRARY, build, exports, hip};

const BITCODE: i32 = 100;

#[test]
fn every_compile_gives_the_command_lines_code_object() {
    let sandbox = Sandbox::new();
    sandbox.write("kernel.cu", format!("#include <hip/hip_runtime.h>\n{KERNEL}"));
    let cases = ["gfx942", "gfx1100", "gfx1100 -mwavefrontsize64", "gfx90a:xnack- -O1", "gfx942 -ffast-math"];
    let expected = cases.map(|case| {
        sandbox.run(&format!("rhipcc -fcuda-is-device --offload-arch={case} kernel.cu"));
        sandbox.read("kernel.hsaco")
    });
    // The second round meets target machines that other flags have used.
    for (case, expected) in cases.iter().zip(&expected).cycle().take(2 * cases.len()) {
        let flags = format!("--gpu-architecture={case}");
        assert!(build(&hip(KERNEL), &flags.split(' ').collect::<Vec<_>>(), "Code") == *expected, "{case}");
    }
}

#[test]
fn any_mix_of_library_functions_is_linked() {
    let calls = ["sinf(*x)", "exp(*d)", "float(hlog(__half(*x)))", "__ockl_get_num_groups(1)", "printf(\"%f\", *d)"];
    for chosen in [0b00001, 0b00010, 0b00100, 0b01000, 0b00011, 0b11000, 0b11111] {
        let sum: String = (0..5).filter(|at| chosen >> at & 1 == 1).map(|at| format!(" + {}", calls[at])).collect();
        let source = format!("extern \"C\" __global__ void k(float *x, double *d) {{ *x = 0{sum}; }}");
        assert_eq!(exports(&build(&hip(&source), &[GFX942], "Code")), ["k", "k.kd"]);
    }
}

#[test]
fn name_expressions_make_instances_and_give_their_symbols() {
    let program = hip("template <class T, int N> __global__ void t(T *x) { *x = N; }
        namespace n { __constant__ int c[4]; __global__ void plain() {} }
        static __device__ float hidden;
        template <class T> __device__ T each;
        __global__ void both(int *) {}
        __global__ void both(float *) {}
        extern \"C\" __global__ void bare() {}");
    let names = [
        ("t<float, 1+2>", "_Z1tIfLi3EEvPT_"),
        ("&t<unsigned char, -1>", "_Z1tIhLin1EEvPT_"),
        ("&n::c", "_ZN1n1cE"),
        ("n::plain", "_ZN1n5plainEv"),
        ("&hidden", "_ZL6hidden"),
        ("&each<int>", "_Z4eachIiE"),
        ("static_cast<void (*)(float *)>(both)", "_Z4bothPf"),
        ("bare", "bare"),
        ("n::plain", "_ZN1n5plainEv"),
    ];
    names.iter().for_each(|(expression, _)| assert_eq!(program.add_name(expression), 0));
    assert_eq!(program.lowered_name("bare"), Err(9));
    let exported = exports(&build(&program, &[GFX942], "Code"));
    for (expression, symbol) in names {
        assert_eq!(program.lowered_name(expression).as_deref(), Ok(symbol));
        assert!(exported.iter().any(|name| name == symbol), "{symbol} is not in {exported:?}");
    }
    assert_eq!(program.lowered_name("t<int, 1>"), Err(10));
    assert_eq!(program.add_name("t<int, 1>"), 8);
}

#[test]
fn a_name_expression_that_names_no_kernel_or_variable_fails_the_compile() {
    for expression in ["missing", "t<int, int>", "t", "helper", "42", "&host", "&table[1]", "", "t<int>) /*"] {
        let program = hip(
            "template <class T> __global__ void t() {} __device__ void helper() {} int host; __device__ int table[2];",
        );
        program.add_name(expression);
        assert_eq!(program.compile(&[GFX942]), 6, "{expression}");
        assert_has(&program.log(), "<name expressions>:1");
    }
}

#[test]
fn headers_come_from_the_caller_then_from_disk_then_from_the_compiler() {
    let sandbox = Sandbox::new();
    sandbox.write("disk.h", "#pragma once\nconstexpr int disk = 4;");
    sandbox.write("one.h", "#error the caller's comes first");
    let headers = [
        ("one.h", "#pragma once\nconstexpr int one = 1;"),
        ("sub/two.h", "#include \"../one.h\"\n#include \"three.h\"\nconstexpr int two = 2;"),
        ("sub/three.h", "\u{feff}constexpr int three = 3;\r\n"),
    ];
    let source = "#include \"one.h\"\n#include <sub/two.h>\n#include <disk.h>\n#include <disk.h>\n#include <cstdint>
        #include <type_traits>
        static_assert(one + two + three + disk == TOTAL && std::is_integral<std::uint8_t>::value);
        __global__ void k(__half *h) { *h = __float2half(warpSize); }";
    let folder = format!("-I {}", sandbox.path("").display());
    let program = Program::new(&LIBRARY, "hiprtc", source, &headers);
    assert_eq!(
        exports(&build(&program, &[GFX942, &folder, "-DTOTAL=10"], "Code")),
        ["_Z1kP6__half", "_Z1kP6__half.kd"]
    );
    assert_eq!(program.get("ProgramLog"), Ok(Vec::new()));
}

#[test]
fn the_optional_parts_of_the_device_api_need_no_include() {
    let source = "extern \"C\" __global__ void k(hipFloatComplex *z, hip_bfloat16 *b, half2 *h, uchar *u) {
        *z = make_hipFloatComplex(HIP_PI_F, *b);
        *u = cooperative_groups::this_thread_block().thread_rank() + std::true_type::value;
    }";
    assert_eq!(exports(&build(&hip(source), &[GFX942], "Code")), ["k", "k.kd"]);
}

#[test]
fn mistakes_are_results_with_a_log() {
    let program = hip("__global__ void k() {\n  missing();\n}");
    for (flags, message) in [
        (&[GFX942][..], "kernel.cu:2:3"),
        (&["--offload-arch=gfx9999"], "unknown GPU 'gfx9999'"),
        (&[GFX942, "--frobnicate"], "'-frobnicate'"),
        (&[GFX942, "other.hip"], "'other.hip' is not a flag"),
        (&[GFX942, "--help"], "command line"),
        (&[GFX942, "-I"], "-I"),
    ] {
        assert_eq!(program.compile(flags), 6);
        assert_has(&program.log(), message);
        assert_eq!(program.get("Code"), Err(4));
    }
}

#[test]
fn options_for_llvm_never_reach_the_process() {
    let (program, plain) = (hip(KERNEL), build(&hip(KERNEL), &[GFX942], "Code"));
    assert!(build(&program, &[GFX942, "-mllvm", "-help", "-mllvm", "-global-isel"], "Code") == plain);
    assert_has(&program.log(), "'-global-isel' is ignored");
}

#[test]
fn null_and_stale_arguments_are_refused() {
    let (mut stale, mut size) = (hip("").handle, 0usize);
    assert_eq!(call!(LIBRARY, "hiprtcCompileProgram", stale, 0, 0), 4);
    assert_eq!(call!(LIBRARY, "hiprtcDestroyProgram", &raw mut stale), 4);
    assert_eq!(call!(LIBRARY, "hiprtcDestroyProgram", 0), 4);
    assert_eq!(call!(LIBRARY, "hiprtcGetCodeSize", 0, &raw mut size), 4);
    assert_eq!(call!(LIBRARY, "hiprtcCreateProgram", &raw mut stale, 0), 3);
    assert_eq!(call!(LIBRARY, "hiprtcCreateProgram", &raw mut stale, c"".as_ptr(), 0, 2, 0, 0), 3);
    let program = hip(KERNEL);
    assert_eq!(call!(LIBRARY, "hiprtcCompileProgram", program.handle, -1isize, 0), 3);
    assert_eq!(call!(LIBRARY, "hiprtcGetProgramLogSize", program.handle, 0), 3);
    assert_eq!(call!(LIBRARY, "hiprtcLinkDestroy", program.handle), 3);
}

const CALLER: &str = "__device__ float twice(float); extern \"C\" __global__ void k(float *x) { *x = twice(*x); }";
const CALLEE: &str = "__device__ float twice(float x) { return 2 * sinf(x); }";

#[test]
fn bitcode_links_for_the_gpu_that_it_was_compiled_for() {
    let sandbox = Sandbox::new();
    sandbox.write("caller.hip", CALLER);
    sandbox.write("callee.hip", CALLEE);
    for gpu in ["gfx90a:xnack+", "gfx1100 -mwavefrontsize64"] {
        let flags = format!("-fgpu-rdc --offload-arch={gpu}");
        let [caller, callee] =
            [CALLER, CALLEE].map(|source| build(&hip(source), &flags.split(' ').collect::<Vec<_>>(), "Bitcode"));
        sandbox.run(&format!("rhipcc -fcuda-is-device {flags} caller.hip callee.hip -o both.hsaco"));
        assert!(
            link(&LIBRARY, &[(BITCODE, &caller), (BITCODE, &callee)], &[]).unwrap() == sandbox.read("both.hsaco"),
            "{gpu}"
        );

        let (status, log) = link(&LIBRARY, &[(BITCODE, &caller)], &[]).unwrap_err();
        assert_eq!(status, 100);
        assert_has(&log, "undefined device symbol '_Z5twicef'");
    }
}

#[test]
fn the_linker_reads_files_bundles_and_archives() {
    let sandbox = Sandbox::new();
    sandbox.write("caller.hip", CALLER);
    sandbox.write("callee.hip", CALLEE);
    sandbox.run("rhipcc --genco --gpu-bundle-output -fgpu-rdc -c --offload-arch=gfx942 caller.hip callee.hip");
    sandbox.run("ar rcS library.a callee.bc");
    let (mut state, mut code, mut size) = (0usize, std::ptr::null::<u8>(), 0);
    assert_eq!(call!(LIBRARY, "hiprtcLinkCreate", 0, 0, 0, &raw mut state), 0);
    for (kind, name, status) in
        [(101, "caller.bc", 0), (102, "library.a", 0), (100, "missing.bc", 3), (1, "caller.bc", 3)]
    {
        let path = std::ffi::CString::new(sandbox.path(name).to_str().unwrap()).unwrap();
        assert_eq!(call!(LIBRARY, "hiprtcLinkAddFile", state, kind, path.as_ptr()), status, "{name}");
    }
    assert_eq!(call!(LIBRARY, "hiprtcLinkComplete", state, &raw mut code, &raw mut size), 0);
    // SAFETY: the link has succeeded, and is alive.
    assert_eq!(exports(unsafe { std::slice::from_raw_parts(code, size) }), ["k", "k.kd"]);
    assert_eq!(call!(LIBRARY, "hiprtcLinkDestroy", state), 0);
}
