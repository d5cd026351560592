//! What the GPU cannot do is an error at the user's line.

use crate::sandbox::{Sandbox, assert_has};

const HEADER: &str = "#include <hip/hip_runtime.h>\n";

/// `source` starts at line 2. Each of the `wanted` texts must be in the report.
#[track_caller]
fn assert_refused(gpu: &str, source: &str, wanted: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", format!("{HEADER}{source}"));
    let log = sandbox.log(&format!("rhipcc -fcuda-is-device --offload-arch={gpu} k.hip -o k.o"), 1);
    wanted.iter().for_each(|text| assert_has(&log, text));
    assert!(!sandbox.path("k.o").exists());
}

#[track_caller]
fn assert_accepted(gpu: &str, source: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", format!("{HEADER}{source}"));
    assert_eq!(sandbox.log(&format!("rhipcc -fcuda-is-device --offload-arch={gpu} k.hip -o k.o"), 0), "");
}

/// The statement starts line 3.
fn kernel(statement: &str) -> String {
    format!("__global__ void k(int *p, float *f, int n) {{\n{statement};\n}}\n")
}

#[test]
fn builtins_that_the_gpu_lacks_or_cannot_encode() {
    for (gpu, call, reason) in [
        ("gfx942", "__builtin_amdgcn_permlane64(n)", "needs target feature gfx11-insts, which gfx942 does not have"),
        ("gfx1100", "__builtin_amdgcn_buffer_wbinvl1()", "has no instruction on gfx1100"),
        ("sm_80", "__nvvm_fence_sc_cluster()", "needs sm_90 or later"),
        ("sm_80", "__nvvm_shfl_idx_i32(n, 0, 31)", "has no instruction on sm_80"),
        ("sm_80", "__builtin_amdgcn_s_barrier()", "is for AMD GPUs"),
        ("gfx942", "__nvvm_membar_gl()", "is for NVIDIA GPUs"),
        ("gfx942", "__builtin_amdgcn_s_setprio(4)", "from 0 to 3 as argument 1, not 4"),
        ("gfx1100", "__builtin_amdgcn_mov_dpp(n, 0x142, 15, 15, false)", "a DPP control that gfx1100 has"),
        ("gfx942", "__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"device\")", "not \"device\""),
        ("gfx942", "__atomic_load_n(p, __ATOMIC_RELEASE)", "order as argument 2, not 3"),
        ("gfx942", "__atomic_store_n(p, 1, __ATOMIC_ACQUIRE)", "order as argument 3, not 2"),
        ("gfx942", "__atomic_fetch_add(p, 1, -1)", "order as argument 3, not -1"),
        ("gfx942", "__hip_atomic_fetch_add(p, 1, __ATOMIC_RELAXED, 0)", "`__HIP_MEMORY_SCOPE_*` as argument 4"),
        ("gfx942", "__scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, 2 * 4)", "`__MEMORY_SCOPE_*` as argument 2"),
    ] {
        assert_refused(gpu, &kernel(call), &["k.hip:3:1: error: ", reason]);
    }
    assert_refused("gfx942", &kernel("__builtin_amdgcn_s_sleep(n)"), &["k.hip:3:26: error", "needs a constant"]);
}

#[test]
fn writes_to_constant_memory() {
    let table = "struct Entry { int count; __device__ void reset() { count = 0; } }; __constant__ Entry table[4]; \
                 __device__ int peek(Entry *entry, bool take) { if (take) entry->reset(); return entry->count; } ";
    for write in [
        "table[n].count = 1",
        "++table->count",
        "atomicAdd(&table[n].count, 1)",
        "memset(table, 0, n)",
        "table[1].reset()",
    ] {
        assert_refused("gfx942", &format!("{table}{}", kernel(write)), &["k.hip:3:1: error", "write to `table`"]);
    }
    assert_accepted("gfx942", &format!("{table}{}", kernel("*p = peek(table, false); memcpy(f, table, 4)")));
    assert_accepted("gfx942", &format!("{table}__device__ void unused() {{ table[0].count = 1; }}"));
}

const TILES: &str = "template <int N> __device__ float stage(float *f, int n) {
__shared__ float tile[N];
tile[threadIdx.x] = f[n]; __syncthreads(); return tile[n]; }
__global__ void k(float *f, int n) {
__shared__ double sums[4096];
sums[threadIdx.x] = stage<WIDTH>(f, n); __syncthreads(); *f = sums[n]; }";

#[test]
fn shared_arrays_that_add_up_to_too_much() {
    let wanted = [
        "k.hip:5:17: error: `k` needs 65552 bytes of `__shared__` memory, but a block has 65536",
        "k.hip:3:18: note: `tile` takes 32772 bytes",
        "k.hip:6:19: note: `sums` takes 32768 bytes",
    ];
    assert_refused("gfx942", &TILES.replace("WIDTH", "8193"), &wanted);
    assert_accepted("gfx942", &TILES.replace("WIDTH", "8192"));
    assert_refused("sm_80", &TILES.replace("WIDTH", "4097"), &["needs 49156 bytes", "`tile` takes 16388 bytes"]);
    assert_accepted("gfx950", &TILES.replace("WIDTH", "8193"));
    assert_refused("gfx942", &TILES.replace("WIDTH", "1 << 30"), &["k.hip:3:18: error: `tile` takes 4294967296"]);
}

#[test]
fn local_arrays_that_add_up_to_too_much() {
    let source = kernel("volatile int a[30000];\nvolatile char b[40000];\na[n] = b[n] = 1; *p = a[*p] + b[*p]");
    let notes = ["k.hip:3:14: note: `a` takes 120000 bytes", "k.hip:4:15: note: `b` takes 40000 bytes"];
    assert_refused("gfx942", &source, &["k.hip:2:17: error: `k` needs 1600", "bytes of stack", notes[0], notes[1]]);
    let huge = kernel("volatile char a[1L << 33];\na[n] = 1");
    assert_refused("gfx942", &huge, &["k.hip:3:15:", "`a` takes 8589934592 bytes"]);
}

#[test]
fn launch_bounds_beyond_a_block() {
    assert_refused("gfx942", "__global__ void __launch_bounds__(1025) k() {}", &["k.hip:2:", "at most 1024"]);
    assert_accepted("gfx942", "__global__ void __launch_bounds__(1024) k() {}");
}

#[test]
fn constructors_of_shared_objects() {
    let source = |constructor| {
        format!("struct S {{ int n; __device__ {constructor} }}; {}", kernel("__shared__ S s[2]; *p = s[n].n"))
    };
    assert_refused("gfx942", &source("S() : n(1) {}"), &["k.hip:3:14: error", "k.hip:2:30: note: this constructor"]);
    assert_accepted("gfx942", &source("S() {}"));
}

#[test]
fn undefined_functions_and_missing_results() {
    let call = kernel("helper(n)");
    assert_refused("gfx942", &format!("__device__ int helper(int); {call}"), &["k.hip:3:1: error: `helper` is used"]);
    let source = format!("__device__ int helper(int n) {{ ++n; }} {call}");
    assert_refused("gfx942", &source, &["k.hip:2:16: error: `helper` must return a value"]);
}

#[test]
fn assembly_that_the_gpu_cannot_take() {
    for statement in [
        r#"asm volatile("v_frobnicate v0")"#,
        r#"asm("v_mov_b32 %0, %2" : "=v"(*p))"#,
        r#"asm("v_mov_b32 %0, 0" : "=q"(*p))"#,
        r#"asm("s_not_b32 %0, %1" : "=s"(*p) : "s"(threadIdx.x))"#,
    ] {
        assert_refused("gfx942", &kernel(statement), &["k.hip:3:", ": error: "]);
    }
}
