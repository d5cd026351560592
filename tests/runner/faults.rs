//! Each check finds its fault, and says where it is.

use runner::{Checks, Config, Error, Fault, Launch, Program};

use crate::support::{ir, load, try_run};

/// `body` is the second line of a kernel that has 256 numbers in `out`.
fn program(body: &str, checks: Checks) -> Program {
    let body = body.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let source = format!("__global__ void k(int *out) {{ int t = threadIdx.x, b = blockIdx.x;\n{body}\n}}");
    let helpers =
        "__constant__ int fixed[4]; __device__ int deep(int n) { return n < 0 ? 0 : deep(n + 1) * deep(n + 2); }";
    let config = Config { checks, quick: true, steps: Some(2_000_000), only: None };
    Program::load(&ir(&format!("{helpers}{source}"), "-include cassert"), &config).unwrap()
}

#[track_caller]
fn assert_finds(body: &str, (blocks, threads): (u32, u32), fault: Fault, expected: &[&str]) {
    let launch = Launch { shared: 16, parallel: false, ..Launch::linear(blocks, threads) };
    let error = try_run::<i32>(&mut program(body, Checks::All), launch, 256).expect_err(body);
    assert_eq!(error.fault(), Some(fault), "{error}");
    expected.iter().for_each(|part| assert!(error.to_string().contains(part), "no '{part}' in:\n{error}"));
}

#[test]
fn accesses_out_of_bounds() {
    for (body, expected) in [
        ("out[t + 193] = 1;", "outside the 1024 bytes of 'out': thread 63 of block 0 writes 4 bytes at offset 1024"),
        ("int unused = out[t - 1]; out[0] = unused;", "reads 4 bytes at offset -4"),
        ("out[t + 193] += 1;", "thread 63 of block 0 updates 4 bytes at offset 1024"),
        ("out[1 << 24] = 1;", "1024 bytes of 'out'"),
        ("atomicAdd(out + 256, 1);", "1024 bytes of 'out'"),
        ("memset(out, 0, 1025);", "writes 1025 bytes"),
        ("out[t] = fixed[t];", "16 bytes of 'fixed': thread 4"),
        ("__shared__ int s[63], next[999]; s[t] = 1; next[t] = 1;", "252 bytes of shared 's': thread 63"),
        ("__shared__ int s[4], next[999]; next[t] = 1; s[100] = 1;", "16 bytes of shared 's'"),
        ("extern __shared__ int dynamic[]; dynamic[t] = 1;", "16 bytes of shared 'dynamic': thread 4"),
        ("int local[4] = {}; out[t] = local[t];", "16 bytes of local 'local': thread 4"),
        ("int local[4]; int *p = local; p[4] = 1;", "16 bytes of local 'local'"),
        ("int *p = (int *)malloc(8); p[2] = 1;", "8 bytes of memory from malloc"),
        ("int *p = (int *)malloc(8); free(p); *p = 1;", "has been freed"),
        ("*(int *)(long)out[0] = 1;", "through a null pointer"),
        ("*(int *)(0x123456789abcdef0 + t) = 1;", "outside any buffer"),
    ] {
        assert_finds(body, (1, 64), Fault::OutOfBounds, &["test.hip:2:", expected]);
    }
}

#[test]
fn misaligned_accesses() {
    for (body, expected) in [
        ("*(int *)((char *)out + 2) = 1;", "not aligned to 4 bytes"),
        ("*(float4 *)(out + 1) = float4{};", "not aligned to 16 bytes"),
        ("__shared__ char s[32]; char *p = s + 4; *(long *)p = 1;", "offset 4 of shared 's'"),
        ("char local[32], *p = local + 1; *(int *)p = 1;", "offset 1 of local 'local'"),
    ] {
        assert_finds(body, (1, 1), Fault::Misaligned, &["test.hip:2:", expected]);
    }
}

#[test]
fn uninitialised_shared_memory() {
    let partly = "__shared__ int s[64]; if (t < 60) s[t] = 1; __syncthreads();\nout[t] = s[t];";
    assert_finds(
        partly,
        (1, 64),
        Fault::Uninitialized,
        &["test.hip:3:", "thread 60 of block 0", "offset 240 of shared 's'"],
    );
    assert_finds("__shared__ int s[4]; s[t] += 1;", (1, 4), Fault::Uninitialized, &["test.hip:2:"]);
    assert_finds("__shared__ int sum; atomicAdd(&sum, 1);", (1, 4), Fault::Uninitialized, &["test.hip:2:"]);
    assert_finds("__shared__ int s; if (b == 0) s = 1; out[b] = s;", (2, 1), Fault::Uninitialized, &["block 1"]);
}

#[test]
fn races_name_both_accesses() {
    for (body, size, expected) in [
        (
            "__shared__ int s[64]; s[t] = t;\nout[t] = s[63 - t];",
            (1, 64),
            ["thread 32 of", "thread 31 of", "shared 's'"],
        ),
        ("if (t == 0) out[0] = 1;\nif (t == 70) out[0] = 2;", (1, 128), ["thread 70 of", "thread 0 of", "'out'"]),
        (
            "if (b == 0) out[t] = 1; __syncthreads();\nif (b) out[9] = out[t];",
            (2, 1),
            ["block 1 reads", "block 0 writes", "'out'"],
        ),
        (
            "int x = out[0]; __syncthreads();\nif (b == 2 && t == 0) out[0] = x;",
            (3, 8),
            ["block 2 writes", "reads it", "'out'"],
        ),
        ("int x = out[0];\nif (t == 7) out[0] = x;", (1, 8), ["thread 7 of", "reads it", "'out'"]),
        (
            "atomicAdd(out, 1);\nif (t == 7) out[1] = out[0];",
            (1, 8),
            ["thread 7 of block 0 reads", "writes it", "'out'"],
        ),
        (
            "if (t == 0) ((char *)out)[2] = 1;\nif (t == 1) out[9] = out[0];",
            (1, 2),
            ["reads 4 bytes", "writes it", "'out'"],
        ),
        (
            "if (t == 0) out[0] = 1;\nif (t == 1) out[9] = ((char *)out)[3];",
            (1, 2),
            ["reads 1 byte", "writes it", "'out'"],
        ),
        (
            "if (t == 0) out[0] = 1; __syncwarp();\nif (t == 64) out[9] = out[0];",
            (1, 128),
            ["thread 64 of", "thread 0 of", "'out'"],
        ),
        // The flag is set without a fence.
        (
            "if (b == 0) out[0] = 1, atomicExch(out + 1, 1);\nif (b && atomicAdd(out + 1, 0)) out[2] = out[0];",
            (2, 1),
            ["block 1", "block 0", "no fence"],
        ),
    ] {
        assert_finds(body, size, Fault::Race, &[&["test.hip:2:", "test.hip:3:"], &expected[..]].concat());
    }
}

#[test]
fn one_race_among_parallel_blocks_is_always_found() {
    let mut program = program("if (b == 17 || b == 180) out[0] = b; else out[b + 1] = b;", Checks::All);
    for _ in 0..50 {
        assert_eq!(try_run::<i32>(&mut program, Launch::linear(200, 1), 256).unwrap_err().fault(), Some(Fault::Race));
    }
}

#[test]
fn barriers_that_some_threads_miss() {
    let fault = Fault::DivergentBarrier;
    assert_finds(
        "if (t == 5) return;\n__syncthreads();",
        (1, 64),
        fault,
        &["test.hip:3:", "thread 5 of block 0 has already"],
    );
    assert_finds(
        "if (t < 64) __syncthreads();\nelse __syncthreads();",
        (1, 128),
        fault,
        &["test.hip:2:", "test.hip:3:"],
    );
    assert_finds("for (int i = 0; i < t; i++) __syncthreads();", (1, 2), fault, &["test.hip:2:"]);
}

#[test]
fn deadlocks() {
    assert_finds("while (!atomicAdd(out, 0)) {}", (3, 2), Fault::Deadlock, &["test.hip:2:"]);
    let body = "if (t == 0) while (!*(volatile int *)out) {}\n__syncthreads(); if (t == 64) *(volatile int *)out = 1;";
    assert_finds(body, (1, 128), Fault::Deadlock, &["test.hip:2:", "test.hip:3:", "thread 0 of"]);
    let mut unreleased = program("while (atomicCAS(out, 0, 1)) {}", Checks::All);
    assert_eq!(try_run::<i32>(&mut unreleased, Launch::linear(8, 1), 1).unwrap_err().fault(), Some(Fault::Deadlock));
}

#[test]
fn a_long_wait_is_not_a_deadlock() {
    let body = "if (b == 0) while (atomicAdd(out, 0) < 5000) {} else for (int i = 0; i < 5000; i++) out[1] = atomicAdd(out, 1);";
    assert_eq!(try_run::<i32>(&mut program(body, Checks::All), Launch::linear(2, 1), 2).unwrap(), [5000, 4999]);
}

#[test]
fn other_faults() {
    assert_finds("assert(t < 3);", (1, 8), Fault::Trap, &["test.hip:2:", "thread 3 of block 0", "`t < 3' failed"]);
    assert_finds("*(t ? out : fixed) = 1;", (1, 1), Fault::WriteToConstant, &["test.hip:2:", "'fixed'"]);
    assert_finds("if (t) __builtin_unreachable();", (1, 2), Fault::Unreachable, &["test.hip:2:", "thread 1"]);
    assert_finds("free(out);", (1, 1), Fault::BadFree, &["test.hip:2:"]);
}

#[test]
fn a_broken_kernel_is_an_error_at_any_level_and_the_program_lives_on() {
    let body = "switch (blockDim.x) {
        case 1: *(int *)(long)out[0] = 1; break;
        case 2: __builtin_trap();
        case 3: out[0] = 1 / out[1]; break;
        case 4: out[0] = deep(0); break;
        case 5: for (;;) {}
        case 6: ((void (*)())out)(); break;
        default: out[t] = (-2147483647 - 1) / (out[t] - 1);
    }";
    use Fault::*;
    for checks in [Checks::None, Checks::Bounds] {
        let mut program = program(body, checks);
        for (threads, fault) in (1..).zip([OutOfBounds, Trap, DivisionByZero, StackOverflow, OutOfSteps, BadCall]) {
            assert_eq!(try_run::<i32>(&mut program, Launch::linear(2, threads), 8).unwrap_err().fault(), Some(fault));
        }
        assert_eq!(try_run::<i32>(&mut program, Launch::linear(1, 8), 8).unwrap(), [i32::MIN; 8]);
    }
}

#[test]
fn inline_assembly_is_a_located_error() {
    let mut program = program("asm volatile(\"v_mov_b32 %0, 1\" : \"=v\"(t));", Checks::None);
    let Err(error @ Error::Unsupported(_)) = try_run::<i32>(&mut program, Launch::linear(1, 1), 1) else { panic!() };
    assert!(error.to_string().starts_with("test.hip:2:") && error.to_string().contains("v_mov_b32"), "{error}");
}

/// Random accesses in two phases race exactly when a plain comparison of every pair says so.
#[test]
fn races_are_found_if_and_only_if_they_exist() {
    let source = "__global__ void k(int *out, const int *plan) {
        plan += (blockIdx.x * blockDim.x + threadIdx.x) * 4;
        for (int step = 0; step < 4; step++) {
            if (step == 2) __syncthreads();
            int *place = out + plan[step] / 4;
            if (plan[step] % 4 == 1) *place = 1;
            if (plan[step] % 4 == 2 && *place == 99) return;
            if (plan[step] % 4 == 3) *place += 1;
        }
    }";
    let (mut program, mut seed, mut racy) = (load(&ir(source, ""), Checks::All), 1u64, 0);
    let mut random = |limit: u64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((seed >> 33) % limit) as usize
    };
    for _ in 0..300 {
        let plan: Vec<_> =
            (0..24).map(|_| (random(4) * 4 + [1, 3, 2, 2, 2, 2, 2, 2].get(random(24)).unwrap_or(&0)) as i32).collect();
        let races = |(i, j): (usize, usize)| {
            let conflicts = plan[i] / 4 == plan[j] / 4 && plan[i] % 2 == 1 && plan[j] % 4 != 0;
            conflicts && i / 4 != j / 4 && (i / 12 != j / 12 || i % 4 / 2 == j % 4 / 2)
        };
        let expected = (0..24).flat_map(|i| (0..24).map(move |j| (i, j))).any(races);
        program.reset().unwrap();
        let args = [program.allocate(16).unwrap().into(), program.upload(&plan).unwrap().into()];
        let found = program.launch("k", &Launch::linear(2, 3), &args).err().and_then(|error| error.fault());
        assert_eq!(found, expected.then_some(Fault::Race), "{plan:?}");
        racy += usize::from(expected);
    }
    assert!((50..250).contains(&racy), "{racy}");
}

#[test]
fn optimised_checks_find_a_bad_read_after_good_ones() {
    let source = "__global__ void k(int *out, const char *in, int last) {
        out[threadIdx.x] = *(const int *)(in + (threadIdx.x == 7 ? last : 0));
    }";
    let mut program = Program::load(&ir(source, ""), &Config::default()).unwrap();
    let (out, input) = (program.allocate(32).unwrap(), program.allocate(18).unwrap());
    for (last, fault) in
        [(12, None), (16, Some(Fault::OutOfBounds)), (-4, Some(Fault::OutOfBounds)), (2, Some(Fault::Misaligned))]
    {
        let result = program.launch("k", &Launch::linear(1, 8), &[out.into(), input.into(), last.into()]);
        assert_eq!(result.err().and_then(|error| error.fault()), fault);
    }
}
