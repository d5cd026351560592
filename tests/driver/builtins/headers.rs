//! The parts of HIP's device API that are not builtins.

use crate::sandbox::{Sandbox, assert_has};

fn compile(flags: &str, source: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", source);
    sandbox.run(&format!("rhipcc -fcuda-is-device {flags} -S k.hip -o -"))
}

const RUNTIME: &str = "#include <hip/hip_runtime.h>\n";

#[test]
fn texture_functions_use_their_instructions() {
    for (call, instruction) in [
        ("tex2Dgather<float4>(t, *x, *x)", "dmask:0x1 dim:SQ_RSRC_IMG_2D"),
        ("tex2Dgather<float4>(t, *x, *x, 3)", "dmask:0x8 dim:SQ_RSRC_IMG_2D"),
        ("tex2DGrad<float4>(t, *x, *x, make_float2(*x, 1), make_float2(2, *x))", "image_sample_d "),
        ("tex3DGrad<float4>(t, *x, *x, *x, out[1], out[2])", "image_sample_d "),
        ("tex2DLayeredLod<float4>(t, *x, *x, 2, *x)", "image_sample_l "),
        ("texCubemapLod<float4>(t, *x, *x, *x, *x)", "dim:SQ_RSRC_IMG_CUBE"),
        ("surfCubemapLayeredread<float4>((hipSurfaceObject_t)t, 16, 1, 2, 3)", "dim:SQ_RSRC_IMG_CUBE"),
    ] {
        let source =
            format!("{RUNTIME}__global__ void k(hipTextureObject_t t, float *x, float4 *out) {{ *out = {call}; }}");
        assert_has(&compile("--offload-arch=gfx1100", &source), instruction);
    }
}

#[test]
fn a_texture_reference_is_a_variable_that_the_host_binds() {
    let source = "texture<uchar4, 2, hipReadModeNormalizedFloat> photo;
                  texture<int> counts(0, hipFilterModeLinear), unread;
                  static_assert(sizeof(photo) == 88 && __builtin_offsetof(textureReference, textureObject) == 72);
                  __global__ void k(float4 *out, int *n) {
                    out[0] = tex2D(photo, 0.5f, *n);
                    out[1] = tex2Dgather(photo, 1, 2, 1);
                    *n = tex1Dfetch(counts, *n);
                  }";
    let text = compile("--offload-arch=gfx1030", &format!("{RUNTIME}{source}"));
    for wanted in
        [".globl\tphoto", ".globl\tunread", ".size\tcounts, 88", "image_sample", "image_gather4", "buffer_load_format"]
    {
        assert_has(&text, wanted);
    }
}

/// The integers that the optimiser computes for `expressions`, on a GPU with no 8-bit float instructions.
fn folded(expressions: &[String]) -> Vec<i64> {
    let stores: String = expressions.iter().map(|expression| format!("*out = {expression};\n")).collect();
    let source = format!("#include <hip/hip_fp8.h>\n__global__ void k(volatile int *out) {{ {stores} }}");
    let text = compile("--offload-arch=gfx1100 -emit-llvm", &source);
    let values = text.lines().filter_map(|line| line.trim().strip_prefix("store volatile i32 ")?.split(',').next());
    values.map(|value| value.parse().unwrap()).collect()
}

#[test]
fn eight_bit_floats_round_to_even_and_saturate() {
    // The value, then its code as E4M3 and as E5M2.
    let cases = [
        ("1.0f", 0x38, 0x3c),
        ("-0.0f", 0x80, 0x80),
        ("1.0625f", 0x38, 0x3c),
        ("1.1875f", 0x3a, 0x3d),
        ("-448.0f", 0xfe, 0xdf),
        ("1e9f", 0x7e, 0x7b),
        ("0x1p-9f", 0x01, 0x18),
        ("0x1p-16f", 0x00, 0x01),
        ("__builtin_inff()", 0x7f, 0x7c),
        ("1.0625000001", 0x39, 0x3c),
    ];
    let codes =
        cases.iter().flat_map(|(value, ..)| ["e4m3", "e5m2"].map(|format| format!("__hip_fp8_{format}({value}).__x")));
    let expected = cases.iter().flat_map(|&(_, narrow, wide)| [narrow, wide]);
    assert_eq!(folded(&codes.collect::<Vec<_>>()), expected.collect::<Vec<_>>());
}

#[test]
fn eight_bit_floats_keep_their_value() {
    let formats = ["e4m3", "e5m2", "e4m3_fnuz", "e5m2_fnuz"];
    let values = [0.375, -2.5, 224.0, 0.005859375];
    let scaled =
        formats.iter().flat_map(|format| values.map(|value| format!("(float)__hip_fp8_{format}({value:?}f) * 1024")));
    assert_eq!(folded(&scaled.collect::<Vec<_>>()), [384, -2560, 229376, 6].repeat(formats.len()));
}

#[test]
fn eight_bit_floats_use_the_instructions_of_their_format() {
    let uses_instruction = |gpu: &str, format: &str| {
        let source =
            format!("#include <hip/hip_fp8.h>\n__global__ void k(__hip_fp8_{format} *p, float x) {{ *p = x; }}");
        compile(&format!("--offload-arch={gpu}"), &source).contains("v_cvt_pk_fp8_f32")
    };
    assert!(uses_instruction("gfx942", "e4m3_fnuz") && !uses_instruction("gfx942", "e4m3"));
    assert!(uses_instruction("gfx950", "e4m3") && !uses_instruction("gfx950", "e4m3_fnuz"));
    assert!(uses_instruction("gfx1201", "e4m3"));
}

const HEADERS: &str = "hip/hip_runtime.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_bfloat16.h hip/hip_fp8.h hip/hip_complex.h \
    hip/hip_cooperative_groups.h hip/hip_math_constants.h hip/hip_vector_types.h hip/hip_texture_types.h \
    hip/device_functions.h hip/math_functions.h hip/hip_runtime_api.h hip/hip_ext.h cmath algorithm complex";

/// Needs something of each header, in the ways that the configuration macros leave open.
const USES: &str = "__global__ void k(float4 *v, __half *h, __hip_bfloat16 *b, hip_bfloat16 *c, __hip_fp8_e4m3 *e,
                                      hipFloatComplex *z, hipTextureObject_t t) {
    v[threadIdx.x] += make_float4(__half2float(__hadd(h[0], h[1])), __bfloat162float(*b), *c, *e) * HIP_PI_F;
    *z = hipCmulf(z[0], z[1]);
    cooperative_groups::this_thread_block().sync();
    v->x = std::max(__shfl(v->y, 1), std::sqrt(tex1D<float>(t, std::norm(std::complex<float>(v->z, 1)))));
}";

#[test]
fn any_header_may_come_first_and_configuration_macros_change_no_code() {
    let mut includes: Vec<_> = HEADERS.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    let ir = |includes: &[String], flags: &str| {
        compile(&format!("--offload-arch=gfx1100 -O0 -emit-llvm {flags}"), &(includes.concat() + USES))
    };
    let expected = ir(&includes, "");
    for _ in 1..includes.len() {
        includes.rotate_left(1);
        assert!(ir(&includes, "") == expected, "with {} first", includes[0]);
    }
    includes.reverse();
    let macros = "-D__HIP_PLATFORM_AMD__ -D__HIP_PLATFORM_HCC__ -D__HIP_NO_HALF_OPERATORS__=1 -D__HIP_NO_HALF_CONVERSIONS__=1 \
                  -DHIP_ENABLE_WARP_SYNC_BUILTINS -DHIP_API_PER_THREAD_DEFAULT_STREAM -DHIP_TEMPLATE_KERNEL_LAUNCH \
                  -DOCML_BASIC_ROUNDED_OPERATIONS -DROCM_USE_FLOAT16 -DUSE_ROCM -DNDEBUG";
    assert!(ir(&includes, macros) == expected);
}
