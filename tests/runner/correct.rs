//! Correct kernels give the GPU's results, and have no finding.

use runner::{Checks, Launch};

use crate::support::{ir, load, optimized_ir, run, try_run};

const WAVES: [(&str, i32); 2] = [("--offload-arch=gfx942", 64), ("--offload-arch=gfx1100", 32)];

#[test]
fn threads_know_their_place() {
    let source = "__global__ void k(int *out) {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
        out[i] = i + gridDim.z;
    }";
    assert_eq!(run::<i32>(source, "", Launch::new([2, 3, 4], [5, 3, 2]), 720), Vec::from_iter(4..724));
}

#[test]
fn barriers_order_shared_memory() {
    let source = "__global__ void k(int *out) {
        __shared__ int fixed[256];
        extern __shared__ char dynamic[];
        int t = threadIdx.x;
        dynamic[t] = t % 7;
        __syncthreads();
        fixed[t] = dynamic[255 - t] + blockIdx.x;
        for (int step = 128; step; step /= 2) {
            __syncthreads();
            if (t < step) fixed[t] += fixed[t + step];
        }
        int odd = __syncthreads_count(t & 1);
        if (t == 9) out[blockIdx.x] = fixed[0] + odd;
    }";
    let sum = (0..256).map(|t| t % 7).sum::<i32>() + 128;
    assert_eq!(
        run::<i32>(source, "", Launch { shared: 256, ..Launch::linear(3, 256) }, 3),
        [sum, sum + 256, sum + 512]
    );
}

#[test]
fn pointers_cross_address_spaces() {
    let source = "__constant__ int table[3] = {5, 6, 7};
    __device__ const int *middle = &table[1];
    struct Shape { __device__ virtual int sides() { return 0; } };
    struct Square : Shape { __device__ int sides() override { return 4; } };
    __device__ __noinline__ int sum(const int *p, int n) { return n ? p[0] + sum(p + 1, n - 1) : 0; }
    __device__ __noinline__ int sides(Shape &shape) { return shape.sides(); }
    __global__ void k(int *out) {
        __shared__ int shared[2];
        int local[3] = {1, 2, 3};
        shared[0] = 10, shared[1] = 20;
        Square square;
        out[0] = sum(local, 3), out[1] = sum(shared, 2), out[2] = sum(middle, 2), out[3] = sum(out, 3);
        out[4] = sides(square);
        out[5] = __builtin_amdgcn_is_shared(shared) + 2 * __builtin_amdgcn_is_private(local) + 4 * __builtin_amdgcn_is_shared(out);
    }";
    assert_eq!(run::<i32>(source, "", Launch::linear(1, 1), 6), [6, 30, 13, 49, 4, 3]);
}

#[test]
fn atomics_count_every_thread() {
    let source = "__global__ void k(unsigned *out) {
        __shared__ unsigned count;
        if (threadIdx.x == 0) count = 0;
        __syncthreads();
        atomicAdd(&count, 1);
        __syncthreads();
        if (threadIdx.x == 0) atomicAdd(out, count);
        atomicMax(out + 1, blockIdx.x * 1000 + threadIdx.x);
        atomicInc(out + 2, 9);
        atomicAdd((float *)out + 3, 1.0f);
        unsigned old = out[4], assumed;
        do old = atomicCAS(out + 4, assumed = old, old + 2); while (old != assumed);
    }";
    assert_eq!(run::<u32>(source, "", Launch::linear(7, 99), 5), [693, 6098, 3, 693f32.to_bits(), 1386]);
}

#[test]
fn shuffles_and_votes_span_the_wave() {
    let source = "__global__ void k(long *out) {
        int t = threadIdx.x, sum = t;
        for (int step = warpSize / 2; step; step /= 2) sum += __shfl_xor(sum, step);
        long results[] = {sum, __shfl_up(t, 1), (long)__ballot(t % 4 == 0), __any(t == 3), __all(t < 70), __popcll(__match_any(t / 8))};
        for (int i = 0; i < 6; i++) out[t * 6 + i] = results[i];
    }";
    for (flags, size) in WAVES {
        let size = i64::from(size);
        let expected = (0..128).flat_map(|t| {
            let (first, ballot) = (t / size * size, 0x1111_1111_1111_1111 >> (64 - size));
            [(first..first + size).sum(), first.max(t - 1), ballot, (first == 0).into(), (first + size <= 70).into(), 8]
        });
        assert_eq!(run::<i64>(source, flags, Launch::linear(1, 128), 768), Vec::from_iter(expected));
    }
}

#[test]
fn lanes_reconverge_after_branches_calls_and_iterations() {
    let source = "__device__ __noinline__ int active() { return __popcll(__ballot(1)); }
    __global__ void k(int *out) {
        int t = threadIdx.x, *own = out + t * 4;
        if (t < 5) own[0] = active(); else own[0] = 100 + active();
        for (int i = 0; i < 3; i++) {
            own[1] += active();
            if (t % 2) continue;
            own[1] += 1000 * active();
        }
        for (int i = 0; i < t; i++) own[2] = active();
        own[3] = active();
    }";
    let expected = (0..20).flat_map(|t| [if t < 5 { 5 } else { 115 }, 30060 - t % 2 * 30000, (20 - t) % 20, 20]);
    for (flags, _) in WAVES {
        assert_eq!(run::<i32>(source, flags, Launch::linear(1, 20), 80), Vec::from_iter(expected.clone()));
    }
}

#[test]
fn lanes_may_share_memory_through_syncwarp_or_volatile() {
    let source = "__global__ void k(int *out) {
        __shared__ int s[64];
        int t = threadIdx.x;
        s[t] = t, s[t + 32] = 0;
        __syncwarp();
        if (t < 16) { s[t] += s[t + 16]; __syncwarp(); if (t == 3) out[1] = s[4]; }
        __syncwarp();
        volatile int *v = s;
        if (t < 8) for (int step = 8; step; step /= 2) v[t] += v[t + step];
        if (t == 0) out[0] = v[0];
    }";
    assert_eq!(run::<i32>(source, "", Launch::linear(1, 32), 2), [496, 24]);
}

#[test]
fn blocks_hand_data_over_with_fences_and_locks() {
    let source = "__device__ unsigned arrived, lock, ready;
    __global__ void k(int *out) {
        __shared__ bool last;
        out[4 + blockIdx.x * 8 + threadIdx.x] = 1;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) last = atomicAdd(&arrived, 1) == gridDim.x - 1;
        __syncthreads();
        if (last && threadIdx.x == 5) for (int i = 0; i < gridDim.x * 8; i++) out[0] += out[4 + i];
        if (threadIdx.x) return;
        while (atomicCAS(&lock, 0, 1)) {}
        __threadfence();
        out[1]++;
        __threadfence();
        atomicExch(&lock, 0);
        if (blockIdx.x == gridDim.x - 1) { out[2] = 7; __threadfence(); atomicExch(&ready, 1); }
        if (blockIdx.x == 0) { while (!atomicAdd(&ready, 0)) {} __threadfence(); out[3] = out[2]; }
    }";
    assert_eq!(run::<i32>(source, "", Launch::linear(20, 8), 164)[..4], [160, 20, 7, 7]);
}

#[test]
fn a_grid_can_synchronize() {
    let source = "#include <hip/hip_cooperative_groups.h>
    __global__ void k(int *out) {
        int i = blockIdx.x * 4 + threadIdx.x;
        out[i] = i;
        cooperative_groups::this_grid().sync();
        out[24 + i] = out[23 - i];
    }";
    assert_eq!(run::<i32>(source, "", Launch::linear(6, 4), 48), Vec::from_iter((0..24).chain((0..24).rev())));
}

#[test]
fn math_is_the_device_librarys() {
    let source = "__global__ void k(double *out) {
        double x = 0.75 + threadIdx.x;
        float y = x;
        double results[] = {sin(x), cos(x * 1e22), sin(x * 1e300), exp(x), pow(x, 2.5), log(x), sqrt(x), fmod(10, x),
                            sinf(y), expf(y), logf(y), tanhf(y), rsqrtf(y), __sinf(y), powf(y, 2.5f)};
        for (double result : results) *out++ = result;
    }";
    let (x, found) = (0.75f64, run::<f64>(source, "", Launch::linear(1, 1), 15));
    let double = [x.sin(), (x * 1e22).cos(), (x * 1e300).sin(), x.exp(), x.powf(2.5), x.ln(), x.sqrt(), 0.25];
    let single = [x.sin(), x.exp(), x.ln(), x.tanh(), 1.0 / x.sqrt(), x.sin(), x.powf(2.5)];
    let expected = double.map(|value| (value, 1e-15)).into_iter().chain(single.map(|value| (value, 3e-7)));
    for (index, (found, (expected, error))) in found.into_iter().zip(expected).enumerate() {
        assert!((found / expected - 1.0).abs() < error, "result {index} is {found}, not {expected}");
    }
}

#[test]
fn narrow_floats_round_and_conversions_saturate() {
    let source = "#include <hip/hip_fp16.h>
    __global__ void k(float *out) {
        float one = 1 + out[0];
        out[0] = __half2float(__hadd(__float2half(2048 * one), __float2half(3)));
        out[1] = (float)(__bf16)(257 * one);
        out[2] = (float)(_Float16)(2049.0000001 * one);
        out[3] = __float2int_rz(1e20f * one);
    }";
    assert_eq!(run::<f32>(source, "", Launch::linear(1, 1), 4), [2052.0, 256.0, 2050.0, i32::MAX as f32]);
}

#[test]
fn printf_and_malloc_work() {
    let source = r#"__global__ void k(int *out) {
        char *text = (char *)malloc(3);
        text[0] = 'a' + blockIdx.x, text[1] = '0' + threadIdx.x, text[2] = 0;
        printf("%s|%-4d|%*.2f|%llx|%c%%|%hhd %u %d %d %d\n", text, -3, 6, 1.5f, 1ull << 40, 'z', 257, -1, 1, 2, 3);
        free(text);
    }"#;
    let expected =
        ["a0", "a1", "b0", "b1"].map(|name| format!("{name}|-3  |  1.50|10000000000|z%|1 4294967295 1 2 3\n"));
    for mut program in [load(&ir(source, ""), Checks::All), load(&optimized_ir(source, ""), Checks::None)] {
        try_run::<i32>(&mut program, Launch::linear(2, 2), 0).unwrap();
        assert_eq!(String::from_utf8(program.take_output()).unwrap(), expected.concat());
    }
}

#[test]
fn nvidia_kernels_run_too() {
    let source = r#"__global__ void k(int *out) {
        __shared__ int s[64];
        int t = threadIdx.x, sum = t;
        for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
        s[t] = sum;
        int odd = __syncthreads_count(t & 1), swapped;
        if (t % 2) swapped = __shfl_up_sync(~0u, t, 1); else swapped = __shfl_down_sync(~0u, t, 1);
        int results[] = {s[63 - t], odd, swapped, (int)__ballot_sync(~0u, t % 4 == 0), __popc(__match_any_sync(~0u, t / 8)),
                         (int)(expf(t / 64) * 100)};
        for (int i = 0; i < 6; i++) out[t * 6 + i] = results[i];
        if (t == 9) printf("%d %.1f %s\n", t, 0.5, "nine");
    }"#;
    let expected = (0..64).flat_map(|t| [if t < 32 { 1520 } else { 496 }, 32, t ^ 1, 0x1111_1111, 8, 100]);
    let mut program = load(&ir(source, "--offload-arch=sm_80 -x cuda"), Checks::All);
    assert_eq!(try_run::<i32>(&mut program, Launch::linear(1, 64), 384).unwrap(), Vec::from_iter(expected));
    assert_eq!(program.take_output(), b"9 0.5 nine\n");
}
