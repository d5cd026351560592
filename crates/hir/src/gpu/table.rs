//! Every AMD GPU of LLVM 22 from gfx803 on, and every NVIDIA one from sm_75 on. A test holds these rows to what clang reports.

use super::{Gpu, Vendor};

const ALL: &str =
    "16-bit-insts ci-insts cube-insts cvt-pknorm-vop2-insts dpp gfx8-insts lerp-inst qsad-insts sad-insts";
const CLOCKS: &str = "s-memrealtime s-memtime-inst";
const GFX9: &str = "gfx9-insts";
const DOT: &str = "dl-insts dot1-insts dot2-insts dot7-insts dot10-insts";
const CDNA1: &str = "dot3-insts dot4-insts dot5-insts dot6-insts mai-insts";
const CDNA2: &str =
    "atomic-buffer-global-pk-add-f16-insts atomic-fadd-rtn-insts atomic-fmin-fmax-global-f64 gfx90a-insts";
const PACKED_ATOMICS: &str = "atomic-ds-pk-add-16-insts atomic-flat-pk-add-16-insts atomic-global-pk-add-bf16-inst";
const CDNA3: &str = "gfx940-insts";
const FP8: &str = "fp8-conversion-insts fp8-insts";
const CDNA4: &str = "ashr-pk-insts atomic-buffer-pk-add-bf16-inst bf8-cvt-scale-insts bitop3-insts dot12-insts \
    dot13-insts f16bf16-to-fp6bf6-cvt-scale-insts f32-to-f16bf16-cvt-sr-insts fp4-cvt-scale-insts \
    fp6bf6-cvt-scale-insts fp8-cvt-scale-insts gfx950-insts permlane16-swap permlane32-swap prng-inst";
const RDNA: &str = "atomic-fmin-fmax-global-f32 dl-insts gfx9-insts gfx10-insts";
const F64_MIN_MAX: &str = "atomic-fmin-fmax-global-f64";
const RDNA_DOT: &str = "dot1-insts dot2-insts dot5-insts dot6-insts dot7-insts dot10-insts";
const RDNA2: &str = "gfx10-3-insts";
const RDNA3: &str = "atomic-fadd-rtn-insts dot7-insts dot8-insts gfx11-insts";
const RDNA3_DOT: &str = "dot9-insts dot10-insts dot12-insts";
const RDNA4: &str =
    "atomic-buffer-global-pk-add-f16-insts atomic-buffer-pk-add-bf16-inst fp8-conversion-insts gfx12-insts";
const GFX125: &str = "add-min-max-insts ashr-pk-insts bf16-cvt-insts bf16-pk-insts bf16-trans-insts bitop3-insts \
    clusters fp8e5m3-insts gfx1250-insts mcast-load-insts permlane16-swap pk-add-min-max-insts prng-inst \
    s-wakeup-barrier-inst setprio-inc-wg-inst tanh-insts tensor-cvt-lut-insts transpose-load-f4f6-insts \
    vmem-pref-insts";

const GFX803: Gpu = Gpu {
    name: "gfx803",
    vendor: Vendor::Amd,
    isa_version: 8003,
    oldest_ptx_version: 0,
    shared_memory: 64 << 10,
    wave_sizes: &[64],
    xnack: false,
    sramecc: false,
    work_group_processor: false,
    fast_fma: false,
    features: &[ALL, CLOCKS],
};
const GFX900: Gpu = Gpu { xnack: true, fast_fma: true, features: &[ALL, CLOCKS, GFX9], ..GFX803 };
const GFX906: Gpu = Gpu { sramecc: true, features: &[ALL, CLOCKS, GFX9, DOT], ..GFX900 };
const GFX908: Gpu = Gpu { features: &[ALL, CLOCKS, GFX9, DOT, CDNA1], ..GFX906 };
const GFX90A: Gpu = Gpu { features: &[ALL, CLOCKS, GFX9, DOT, CDNA1, CDNA2], ..GFX906 };
const GFX94: Gpu = Gpu { features: &[ALL, CLOCKS, GFX9, DOT, CDNA1, CDNA2, PACKED_ATOMICS, CDNA3], ..GFX906 };
const GFX942: Gpu =
    Gpu { features: &[ALL, CLOCKS, GFX9, DOT, CDNA1, CDNA2, PACKED_ATOMICS, CDNA3, FP8, "xf32-insts"], ..GFX906 };
const GFX950: Gpu = Gpu {
    shared_memory: 160 << 10,
    features: &[ALL, CLOCKS, GFX9, DOT, CDNA1, CDNA2, PACKED_ATOMICS, CDNA3, FP8, CDNA4],
    ..GFX906
};
const GFX1010: Gpu =
    Gpu { wave_sizes: &[32, 64], work_group_processor: true, features: &[ALL, CLOCKS, RDNA, F64_MIN_MAX], ..GFX900 };
const GFX1011: Gpu = Gpu { features: &[ALL, CLOCKS, RDNA, F64_MIN_MAX, RDNA_DOT], ..GFX1010 };
const GFX1030: Gpu = Gpu { xnack: false, features: &[ALL, CLOCKS, RDNA, F64_MIN_MAX, RDNA_DOT, RDNA2], ..GFX1010 };
const GFX1100: Gpu = Gpu { features: &[ALL, RDNA, RDNA2, RDNA3, RDNA3_DOT, "dot5-insts"], ..GFX1030 };
const GFX1200: Gpu =
    Gpu { features: &[ALL, RDNA, RDNA2, RDNA3, RDNA3_DOT, RDNA4, PACKED_ATOMICS, "dot11-insts"], ..GFX1030 };
const GFX1250: Gpu = Gpu {
    shared_memory: 320 << 10,
    wave_sizes: &[32],
    work_group_processor: false,
    features: &[ALL, RDNA, F64_MIN_MAX, RDNA2, RDNA3, RDNA4, PACKED_ATOMICS, GFX125],
    ..GFX1030
};

const fn like(model: Gpu, name: &'static str, isa_version: u32) -> Gpu {
    Gpu { name, isa_version, ..model }
}

const fn nvidia(name: &'static str, isa_version: u32, oldest_ptx_version: u32) -> Gpu {
    // A block can have more only as dynamic shared memory.
    let shared_memory = 48 << 10;
    let vendor = Vendor::Nvidia;
    Gpu {
        name,
        vendor,
        isa_version,
        oldest_ptx_version,
        shared_memory,
        wave_sizes: &[32],
        fast_fma: true,
        features: &[],
        ..GFX803
    }
}

pub static GPUS: &[Gpu] = &[
    GFX803,
    like(GFX803, "gfx805", 8005),
    like(Gpu { xnack: true, ..GFX803 }, "gfx810", 8100),
    like(GFX900, "gfx900", 9000),
    like(GFX900, "gfx902", 9002),
    like(GFX900, "gfx904", 9004),
    like(GFX906, "gfx906", 9006),
    like(GFX908, "gfx908", 9008),
    like(GFX900, "gfx909", 9009),
    like(GFX90A, "gfx90a", 9010),
    like(GFX900, "gfx90c", 9012),
    like(GFX942, "gfx942", 9402),
    like(GFX950, "gfx950", 9500),
    like(GFX1010, "gfx1010", 10100),
    like(GFX1011, "gfx1011", 10101),
    like(GFX1011, "gfx1012", 10102),
    like(GFX1010, "gfx1013", 10103),
    like(GFX1030, "gfx1030", 10300),
    like(GFX1030, "gfx1031", 10301),
    like(GFX1030, "gfx1032", 10302),
    like(GFX1030, "gfx1033", 10303),
    like(GFX1030, "gfx1034", 10304),
    like(GFX1030, "gfx1035", 10305),
    like(GFX1030, "gfx1036", 10306),
    like(GFX1100, "gfx1100", 11000),
    like(GFX1100, "gfx1101", 11001),
    like(GFX1100, "gfx1102", 11002),
    like(GFX1100, "gfx1103", 11003),
    like(GFX1100, "gfx1150", 11500),
    like(GFX1100, "gfx1151", 11501),
    like(GFX1100, "gfx1152", 11502),
    like(GFX1100, "gfx1153", 11503),
    like(GFX1200, "gfx1200", 12000),
    like(GFX1200, "gfx1201", 12001),
    like(GFX1250, "gfx1250", 12500),
    like(GFX1250, "gfx1251", 12501),
    like(GFX900, "gfx9-generic", 9000),
    like(GFX94, "gfx9-4-generic", 9402),
    like(GFX1010, "gfx10-1-generic", 10100),
    like(GFX1030, "gfx10-3-generic", 10300),
    like(GFX1100, "gfx11-generic", 11003),
    like(GFX1200, "gfx12-generic", 12000),
    nvidia("sm_75", 750, 63),
    nvidia("sm_80", 800, 70),
    nvidia("sm_86", 860, 71),
    nvidia("sm_87", 870, 74),
    nvidia("sm_88", 880, 90),
    nvidia("sm_89", 890, 78),
    nvidia("sm_90", 900, 78),
    nvidia("sm_90a", 900, 80),
    nvidia("sm_100", 1000, 86),
    nvidia("sm_100a", 1000, 86),
    nvidia("sm_101", 1010, 86),
    nvidia("sm_101a", 1010, 86),
    nvidia("sm_103", 1030, 88),
    nvidia("sm_103a", 1030, 88),
    nvidia("sm_110", 1100, 90),
    nvidia("sm_110a", 1100, 90),
    nvidia("sm_120", 1200, 87),
    nvidia("sm_120a", 1200, 87),
    nvidia("sm_121", 1210, 88),
    nvidia("sm_121a", 1210, 88),
];
