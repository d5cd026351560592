//! CUDA source, PTX, and each language on the other vendor's GPUs.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use hir::gpu::{GPUS, Target, Vendor};

use crate::sandbox::{KEYWORDS, Sandbox, assert_has};

const FILES: [(&str, &str); 5] = [
    ("synchronisation.cu", include_str!("../cuda/synchronisation.cu")),
    ("values.cu", include_str!("../cuda/values.cu")),
    ("matrices.cu", include_str!("../cuda/matrices.cu")),
    ("devices.cu", include_str!("../cuda/devices.cu")),
    ("ported.hip", include_str!("../cuda/ported.hip")),
];

fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

fn ptx(source: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.cu", source);
    sandbox.run(&format!("rhipcc -arch=sm_90 -nolibdevice {flags} k.cu -o -"))
}

fn refusal(source: &str, flags: &str, status: i32) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.cu", source);
    sandbox.log(&format!("rhipcc -fcuda-is-device {flags} k.cu"), status)
}

#[test]
fn the_device_api_gives_the_documented_values() {
    let sandbox = with_files();
    let kernels = ["warps", "groups", "atomics", "numbers", "library"].map(|kernel| ("values.cu", kernel));
    for gpu in ["gfx942", "gfx1100"] {
        for (file, kernel) in kernels.into_iter().chain([("matrices.cu", "matrices")]) {
            sandbox.run(&format!("rhipcc run {file} --offload-arch={gpu} --kernel {kernel} --grid 1 --block 64"));
        }
    }
}

/// From sm_80 on, a barrier is the hardware's, which the runner lacks.
#[test]
fn atomics_barriers_and_pipelines_order_their_threads() {
    let sandbox = with_files();
    for gpu in ["gfx1100", "sm_75"] {
        for kernel in ["objects", "barriers", "copies"] {
            sandbox.run(&format!(
                "rhipcc run synchronisation.cu --offload-arch={gpu} --kernel {kernel} --grid 1 --block 64"
            ));
        }
    }
}

/// The host knows these types from libcu++ 2.8.
#[test]
fn synchronisation_types_have_the_hosts_names_and_sizes() {
    let source = "#include <cuda/pipeline>
        struct Done { int *p; __device__ void operator()() {} };
        static_assert(sizeof(cuda::atomic<bool>) == 4 && sizeof(cuda::barrier<cuda::thread_scope_device, Done>) == 32);
        static_assert(sizeof(cuda::pipeline_shared_state<cuda::thread_scope_block, 2>) == 40);
        __global__ void k(cuda::atomic<int, cuda::thread_scope_device> *, cuda::std::barrier<> *) {}";
    assert_has(
        &ptx(source, ""),
        "_Z1kPN4cuda3__46atomicIiLNS_3std3__412thread_scopeE1EEEPNS3_7barrierINS3_18__empty_completionEEE",
    );
}

#[test]
fn both_languages_compile_for_both_vendors() {
    let sandbox = with_files();
    for (name, _) in FILES {
        for gpu in ["sm_75", "sm_90"] {
            let ptx = sandbox.run(&format!("rhipcc --offload-arch={gpu} -nolibdevice {name} -o -"));
            assert_has(&ptx, &format!(".target {gpu}"));
            assert_has(&ptx, ".visible .entry");
        }
        sandbox.run(&format!("rhipcc -fcuda-is-device --offload-arch=gfx90a {name} -o out.hsaco"));
    }
}

#[test]
fn every_row_agrees_with_clang() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    sandbox.write("k.cu", format!("{KEYWORDS}__global__ void k() {{}}"));
    for gpu in GPUS.iter().filter(|gpu| gpu.vendor == Vendor::Nvidia) {
        let (name, version) = (gpu.name, gpu.oldest_ptx_version);
        let flags = format!(
            "-cc1 -fcuda-is-device -triple nvptx64-nvidia-cuda -target-cpu {name} -target-feature +ptx{version}"
        );
        let [theirs, ours] = ["clang-22", "rhipcc"].map(|compiler| {
            let macros = sandbox.run(&format!("{compiler} {flags} -E -dM k.cu -o -"));
            let ptx = sandbox.run(&format!("{compiler} {flags} -S k.cu -o -"));
            let is_fact = |line: &&str| line.starts_with('.') || line.contains("__CUDA_ARCH") && !line.contains("LIST");
            macros.lines().chain(ptx.lines()).filter(is_fact).map(str::to_owned).collect::<BTreeSet<_>>()
        });
        assert_eq!(ours, theirs);
        assert!(Target::parse(name).unwrap().has_feature(name));
    }
}

#[test]
fn arguments_and_results_cross_calls_as_in_clang() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let source = "struct Big { int a; double b; char c[9]; }; struct Empty {}; struct One { float *p; };
        __device__ Big f(Big big, Empty, One, bool, short, __int128, _Float16) { return big; }
        __device__ Empty g(const Big &) { return {}; }
        __global__ void k(Big, Empty, One, bool, char, int *__restrict__, const __attribute__((grid_constant)) Big) {}";
    sandbox.write("k.cu", format!("{KEYWORDS}{source}"));
    let [theirs, ours] = ["clang-22", "rhipcc"].map(|compiler| {
        let ptx = sandbox.run(&format!(
            "{compiler} -cc1 -fcuda-is-device -triple nvptx64-nvidia-cuda -target-cpu sm_90 -S k.cu -o -"
        ));
        ptx.lines().filter(|line| line.contains(".param .")).map(str::to_owned).collect::<BTreeSet<_>>()
    });
    assert_eq!(ours, theirs);
}

#[test]
fn kernels_carry_their_attributes_and_cudas_names() {
    let source = "__managed__ int total;
        __global__ void __launch_bounds__(128, 2) bounded(float4, dim3, cudaStream_t) { total++; }
        __global__ void __cluster_dims__(2, 1, 1) __maxnreg__(40) clustered() {}";
    let ptx = ptx(source, "");
    let wanted =
        ["_Z7bounded6float44dim3P11CUstream_st", ".maxntid 128", ".minnctapersm 2", ".reqnctapercluster 2, 1, 1"];
    wanted.into_iter().chain([".maxnreg 40", ".attribute(.managed)"]).for_each(|line| assert_has(&ptx, line));
    assert_has(&refusal(source, "--offload-arch=sm_80", 1), "needs sm_90");
}

#[test]
fn virtual_functions_are_called_through_generic_pointers() {
    let source = "struct A { __device__ virtual int f() { return 1; } };
        struct B : A { __device__ int f() override { return 2; } };
        __global__ void k(A **object, int *out) { object[0] = new B; *out = object[1]->f(); }";
    assert_has(&ptx(source, ""), "cvta.const");
}

#[test]
fn nvccs_flags_change_the_code() {
    let source = "__global__ void k(float *p) { p[0] = sqrtf(p[1]) * p[2] + p[3]; p[4] = sinf(p[4]); }";
    let rows = [
        ("", "sqrt.approx.f32"),
        ("-prec-sqrt=true", "sqrt.rn.f32"),
        ("-x hip", "sqrt.rn.f32"),
        ("--use_fast_math", "sin.approx.ftz.f32"),
        ("-fmad=false", "add.rn.f32"),
        ("-maxrregcount 32 -Xcompiler -Wall -ccbin g++", ".maxnreg 32"),
        ("-gencode arch=compute_90,code=[sm_90,compute_90] -lineinfo", ".loc"),
        ("--cuda-feature=+ptx80", ".version 8.0"),
    ];
    rows.into_iter().for_each(|(flags, wanted)| assert_has(&ptx(source, flags), wanted));
    assert_has(&refusal(source, "-arch=sm_80 --offload-arch=gfx942", 2), "one GPU at a time");
}

#[test]
fn a_cu_file_is_hip_if_it_includes_hip() {
    let kernel = "__global__ void k(float4) {}";
    assert_has(&ptx(&format!("#include <hip/hip_runtime.h>\n{kernel}"), ""), "_Z1k15HIP_vector_type");
    assert_has(&ptx(&format!("#include <hip/hip_runtime.h>\n{kernel}"), "-x cuda"), "_Z1k6float4");
}

#[test]
fn assembly_for_the_other_vendor_is_refused_at_its_line() {
    let ptx_source = "__global__ void k(int *p) {\n  asm(\"{ mov.u32 %0, %%laneid; }\" : \"=r\"(*p));\n}";
    assert_has(&ptx(ptx_source, ""), "{ mov.u32 %r1, %laneid; }");
    assert_has(&refusal(ptx_source, "--offload-arch=gfx1100", 1), "k.cu:2:3: error: inline PTX");
    let amd_source = "__global__ void k() {\n  asm(\"s_nop 0\");\n}";
    assert_has(&refusal(amd_source, "--offload-arch=sm_90", 1), "k.cu:2:3: error: AMD assembly");
}

#[test]
fn a_function_that_only_libdevice_has_is_named() {
    let log = refusal("__global__ void k(float *p) { *p = erfinvf(*p); }", "-arch=sm_90 -nolibdevice", 1);
    assert_has(&log, "erfinvf");
    assert_has(&log, "--cuda-path");
}

#[test]
fn a_toolkit_gives_libdevice_and_ptxas_but_not_headers() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cu", "#include <cuda_fp16.h>\n__global__ void k(float *p) { *p = erfinvf(*p); }");
    for folder in ["kit/bin", "kit/nvvm/libdevice", "kit/include"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    sandbox.write("kit/include/cuda_fp16.h", "#error the toolkit's own");
    sandbox.write("kit/include/cuda_device_runtime_api.h", "");
    let compile = "rhipcc -arch=sm_90 --cuda-path=kit -Ikit/include k.cu";
    assert_has(&sandbox.log(compile, 1), "has no nvvm/libdevice");

    sandbox.write("lib.ll", "define float @__nv_erfinvf(float %x) { ret float 42.0 }");
    sandbox.run("rhipcc -arch=sm_90 -emit-llvm -c lib.ll -o kit/nvvm/libdevice/libdevice.10.bc");
    assert_has(&sandbox.run(&format!("{compile} -o -")), &42f32.to_bits().to_string());
    assert_has(&sandbox.log(&format!("{compile} -c"), 1), "needs NVIDIA's ptxas");

    sandbox.write("kit/bin/ptxas", "#!/bin/sh\nfor last; do :; done\necho \"$1 $3\" > \"$last\"\n");
    fs::set_permissions(sandbox.path("kit/bin/ptxas"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.run(&format!("{compile} -c -Xptxas -v"));
    assert_eq!(sandbox.read("k.cubin"), b"-arch=sm_90 -v\n");
}

/// clang 22 crashes on this.
#[test]
fn a_byte_array_that_all_lanes_fill_alike_compiles_for_16_bit_registers() {
    let source = "__global__ void k(int n, int m, const char *__restrict__ in, char *__restrict__ out) {
          char bytes[20];
          _Pragma(\"unroll 2\") for (int i = 0; i < n; ++i) bytes[i] = -1;
          _Pragma(\"unroll 2\") for (int i = 0; i < m; ++i) bytes[i] = in[threadIdx.x * 16 + i];
          int at = m;
          do {
            if (++bytes[at] == n) bytes[at--] = -1;
            else {
              for (int i = at - 1; i >= 0; --i) m += bytes[i] == bytes[at] + i;
              ++at;
            }
          } while (at >= m);
          out[threadIdx.x] = m;
        }";
    let sandbox = Sandbox::new();
    sandbox.write("k.cu", source);
    assert_has(&sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx1100 -S k.cu -o -"), "s_endpgm");
}

#[test]
fn a_program_that_turns_operators_off_may_define_its_own() {
    let source = "#include <cuda_bf16.h>
        __device__ __half operator+(const __half &a, const __half &b) { return __hsub(a, b); }
        __device__ nv_bfloat162 operator*(const nv_bfloat162 &a, const nv_bfloat162 &b) { return __hsub2(a, b); }
        __global__ void k(__half *h, nv_bfloat162 *b) { *h = h[1] + h[2]; *b = b[1] * b[2]; }";
    let off = ["HALF_OPERATORS", "HALF_CONVERSIONS", "BFLOAT16_CONVERSIONS", "BFLOAT162_OPERATORS"];
    let ptx = ptx(source, &off.map(|name| format!("-D__CUDA_NO_{name}__")).join(" "));
    ["sub.f16", "sub.bf16x2"].into_iter().for_each(|instruction| assert_has(&ptx, instruction));
}
