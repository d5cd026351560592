//! Times the runner, with and without checks, beside the same loops in C at `-O3`. Each uses one core.

#[allow(dead_code)]
#[path = "../tests/runner/support.rs"]
mod support;

use std::fs;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use runner::{Checks, Config, Launch, Program};

const RUNS: usize = 7;
const FAST_BOUND: f64 = 2.0;
const CHECKS_BOUND: f64 = 20.0;

/// A name, a count, and what to do for each `i` below it.
const LOOPS: [(&str, u32, &str); 6] = [
    ("saxpy", 1 << 23, "out[i] = 2.5f * a[i] + b[i];"),
    ("in place", 1 << 23, "out[i] += 2.5f * a[i];"),
    (
        "stencil",
        1 << 22,
        "if (i >= 2048 && i < n - 2048) out[i] = a[i] + 0.25f * (a[i-1] + a[i+1] + a[i-2048] + a[i+2048]);",
    ),
    ("gather", 1 << 22, "out[i] = a[i * 2654435761u & (n - 1)] + b[i];"),
    (
        "matmul",
        1 << 16,
        "float s = 0; for (int k = 0; k < 256; k++) s += a[i / 256 * 256 + k] * b[k * 256 + i % 256]; out[i] = s;",
    ),
    (
        "mandelbrot",
        1 << 17,
        "float x = 0, y = 0, u = a[i] * 3 - 2, v = b[i]; int k = 0;
         for (; k < 256 && x * x + y * y < 4; k++) { float t = x * x - y * y + u; y = 2 * x * y + v; x = t; }
         out[i] = k;",
    ),
];

const PARAMS: &str = "float *out, const float *a, const float *b, int n";

/// The least seconds that a run took, and a checksum of its output.
type Timing = (f64, u32);

fn time_c(count: u32, body: &str) -> Result<Timing> {
    let source = format!(
        "#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <time.h>
        static void loop({PARAMS}) {{ for (int i = 0; i < n; i++) {{ {body} }} }}
        static void (*volatile call)({PARAMS}) = loop;
        static double now(void) {{
          struct timespec time;
          clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
          return time.tv_sec + time.tv_nsec * 1e-9;
        }}
        int main(void) {{
          float *out = calloc({count}, 4), *a = calloc({count}, 4), *b = calloc({count}, 4);
          for (int i = 0; i < {count}; i++) a[i] = i % 509 / 512.0f, b[i] = i % 251 / 256.0f;
          double best = 1e9;
          for (int run = 0; run < {RUNS}; run++) {{
            double start = now();
            call(out, a, b, {count});
            double time = now() - start;
            if (time < best) best = time;
          }}
          unsigned sum = 0, bits;
          for (int i = 0; i < {count}; i++) memcpy(&bits, out + i, 4), sum = sum * 31 + bits;
          printf(\"%.9f %u\", best, sum);
        }}"
    );
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("loop.c"), source)?;
    let built = Command::new("clang-22").args(["-O3", "-ffp-contract=off", "loop.c"]).current_dir(&folder).status();
    ensure!(built.context("cannot run clang-22")?.success(), "clang-22 failed");
    let output = String::from_utf8(Command::new(folder.path().join("a.out")).output()?.stdout)?;
    let (seconds, sum) = output.split_once(' ').context("the C program failed")?;
    Ok((seconds.parse()?, sum.parse()?))
}

fn time_runner(count: u32, body: &str, checks: Checks) -> Result<Timing> {
    let source = format!(
        "__global__ void k({PARAMS}) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) {{ {body} }} }}"
    );
    let mut program = Program::load(&support::ir(&source, ""), &Config { checks, ..Config::default() })?;
    let out = program.allocate(count as usize * 4)?;
    let mut input =
        |period, scale: f32| program.upload(&Vec::from_iter((0..count).map(|i| (i % period) as f32 / scale)));
    let args = [out.into(), input(509, 512.0)?.into(), input(251, 256.0)?.into(), count.into()];
    let mut best = f64::MAX;
    for _ in 0..RUNS {
        let start = ProcessTime::now();
        program.launch("k", &Launch { parallel: false, ..Launch::linear(count / 256, 256) }, &args)?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, program.view::<u32>(out).iter().fold(0, |sum: u32, &bits| sum.wrapping_mul(31).wrapping_add(bits))))
}

fn main() -> Result<ExitCode> {
    println!("CPU milliseconds, the least of {RUNS} runs. The bounds are {FAST_BOUND}x and {CHECKS_BOUND}x.");
    println!(
        "{:12}{:>9}{:>13}{:>9}{:>15}{:>20}",
        "", "C -O3", "--no-checks", "checks", "no checks / C", "checks / no checks"
    );
    let mut holds = true;
    for (name, count, body) in LOOPS {
        let timings =
            [time_c(count, body)?, time_runner(count, body, Checks::None)?, time_runner(count, body, Checks::All)?];
        ensure!(timings.iter().all(|&(_, sum)| sum == timings[0].1), "the results of {name} differ");
        let [c, fast, checked] = timings.map(|(seconds, _)| seconds * 1e3);
        println!("{name:12}{c:9.2}{fast:13.2}{checked:9.2}{:14.2}x{:19.1}x", fast / c, checked / fast);
        holds &= fast / c <= FAST_BOUND && checked / fast <= CHECKS_BOUND;
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
