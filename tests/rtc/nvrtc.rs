use crate::client::call;
use crate::sandbox::{Sandbox, assert_has};
use crate::{KERNEL, LIBRARY, build, cuda};

fn ptx(source: &str, flags: &[&str]) -> String {
    String::from_utf8(build(&cuda(source), flags, "PTX")).unwrap()
}

#[test]
fn the_ptx_is_the_command_lines_with_a_final_zero() {
    let sandbox = Sandbox::new();
    sandbox.write("kernel.cu", KERNEL);
    let expected = sandbox.run("rhipcc -arch=sm_80 kernel.cu -o -");
    for flag in ["--gpu-architecture=compute_80", "-arch=sm_80", "--gpu-architecture compute_80"] {
        assert_eq!(ptx(KERNEL, &[flag]), format!("{}\0", expected.trim_end_matches('\0')));
    }
}

#[test]
fn empty_source_compiles_without_a_name_or_flags() {
    let (mut program, mut size) = (0usize, 0usize);
    assert_eq!(call!(LIBRARY, "nvrtcCreateProgram", &raw mut program, c"".as_ptr()), 0);
    assert_eq!(call!(LIBRARY, "nvrtcCompileProgram", program), 0);
    assert_eq!((call!(LIBRARY, "nvrtcGetProgramLogSize", program, &raw mut size), size), (0, 1));
    assert_eq!((call!(LIBRARY, "nvrtcGetCUBINSize", program, &raw mut size), size), (0, 0));
    assert_eq!((call!(LIBRARY, "nvrtcDestroyProgram", &raw mut program), program), (0, 0));
}

#[test]
fn flags_mean_what_they_do_to_nvrtc() {
    let source = "extern \"C\" __global__ void k(float *x) { x[0] = sqrtf(x[0]); x[1] = x[2] * x[3] + x[4]; }";
    for (flags, instruction) in [
        ("--minimal --pch -std=c++03 --restrict --extra-device-vectorization", "sqrt.rn.f32"),
        ("--prec-sqrt=false", "sqrt.approx.f32"),
        ("--use_fast_math", "sqrt.approx.ftz.f32"),
        ("--ftz=true", "fma.rn.ftz.f32"),
        ("--fmad=false", "mul.rn.f32"),
        ("--maxrregcount=32", ".maxnreg 32"),
        ("-lineinfo", ".loc"),
    ] {
        assert_has(&ptx(source, &flags.split(' ').collect::<Vec<_>>()), instruction);
    }
    let macros =
        "#if !__CUDACC_RTC__ || __CUDACC_VER_MAJOR__ != 12 || A != 2 || defined(B) || __GNUC__\n#error\n#endif";
    ptx(macros, &["--define-macro=A=2", "-D B", "--undefine-macro=B"]);
    for flag in ["--frobnicate", "-arch=sm_70", "-dlto", "--optix-ir"] {
        let program = cuda(source);
        assert_eq!(program.compile(&[flag]), 5);
        assert_has(&program.log(), flag.trim_start_matches('-').trim_start_matches("arch="));
    }
}

#[test]
fn code_may_be_on_the_device_by_default() {
    let source = "int count; const int step = 2; struct S { int get() { return count; } }; __device__ int next();
        int next() { return S().get() + step; } template <class T> T same(T x) { return x; }
        extern \"C\" __global__ void k(int *x) { count = same(next()); *x = max(count, 1); }";
    assert_has(&ptx(source, &["-default-device"]), ".global .align 4 .u32 count");
    assert_eq!(cuda(source).compile(&["-arch=sm_80"]), 6);
}

#[test]
fn source_may_bring_its_own_standard_library() {
    let source = r#"
        typedef long long int64_t;
        namespace mine { typedef unsigned long long uint64_t; }
        using namespace mine;
        __device__ int time = 3;
        namespace std {
        template <class A, class B> struct is_same { static const int value = 0; };
        template <class A> struct is_same<A, A> { static const int value = 7; };
        template <class T> struct numeric_limits;
        template <> struct numeric_limits<int> { static constexpr int max() { return 5; } };
        template <class T> class complex;
        template <class T> class complex { public: T part; T real() const; };
        template <class T> T complex<T>::real() const { return part; }
        template <class T> T max([[maybe_unused]] T a, T b) noexcept { return b; }
        template <class T> using pointer_t = T *;
        template <class T> using pointer_t = T *;
        using ::sqrt;
        }
        static_assert(std::is_same<int64_t, long long>::value == 7 && std::is_same<uint64_t, unsigned long>::value == 0);
        static_assert(std::numeric_limits<int>::max() == 5 && sizeof(std::complex<float>) == 4);
        __global__ void k(std::pointer_t<int64_t> x, std::complex<float> c) { x[0] = std::max(99, 42); x[1] = std::sqrt(c.real()) + time; }"#;
    let text = ptx(source, &["-default-device"]);
    assert_has(&text, ".entry _Z1kPxSt7complexIfE");
    assert!(text.contains(", 42;") && !text.contains(", 99;"), "{text}");

    // Once a standard header is included, functions add to it.
    let source = "#include <cmath>\ntypedef long long int64_t; struct S {}; namespace std { __device__ S abs(S s) { return s; } }
        __global__ void k(int64_t *x) { *x = std::abs(-2.0); std::abs(S()); }";
    assert_has(&ptx(source, &[]), ".entry _Z1kPx(");
}

#[test]
fn relocatable_ptx_may_call_other_files() {
    let source = "__device__ int other(); __device__ int mine() { return other() + __CUDACC_RDC__; }";
    let text = ptx(source, &["-dc"]);
    assert_has(&text, ".extern .func  (.param .b32 func_retval0) _Z5otherv");
    assert_has(&text, ".visible .func  (.param .b32 func_retval0) _Z4minev");
}

#[test]
fn a_cubin_comes_from_ptxas_when_it_is_asked_for() {
    let (sandbox, source) = (Sandbox::new(), "__global__ void k() {}");
    let toolkit = format!("--cuda-path={}", sandbox.path("").display());
    let program = cuda(source);
    build(&program, &["-arch=sm_90", &toolkit], "PTX");
    assert_eq!(program.get("CUBIN"), Err(6));
    assert_has(&program.log(), "ptxas, which was not found");

    sandbox.write("script", "#!/bin/sh\nfor last; do :; done\nprintf %s \"$1\" > \"$last\"\n");
    sandbox.run("install -D script bin/ptxas");
    assert_eq!(program.get("CUBIN").unwrap(), b"-arch=sm_90");
    assert_eq!(build(&program, &["-arch=compute_90", &toolkit], "CUBIN"), b"");
}

#[test]
fn every_listed_gpu_compiles() {
    let mut count = 0i32;
    assert_eq!(call!(LIBRARY, "nvrtcGetNumSupportedArchs", &raw mut count), 0);
    let mut gpus = vec![0i32; count as usize];
    assert_eq!(call!(LIBRARY, "nvrtcGetSupportedArchs", gpus.as_mut_ptr()), 0);
    assert!(gpus.is_sorted() && gpus.contains(&90));
    for gpu in gpus {
        assert_has(&ptx("__global__ void k() {}", &[&format!("-arch=compute_{gpu}")]), &format!(".target sm_{gpu}"));
    }
}
