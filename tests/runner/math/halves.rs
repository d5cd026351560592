//! The functions of a half that are polynomials on NVIDIA GPUs, at every argument.

use runner::{Checks, Launch};

use crate::support::{load, optimized_ir, try_run};

const HALVES: usize = 1 << 16;

type Reference = fn(f64) -> f64;

const FUNCTIONS: [(&str, Reference); 10] = [
    ("hexp(x)", f64::exp),
    ("hexp2(x)", f64::exp2),
    ("hexp10(x)", |x| 10f64.powf(x)),
    ("hlog(x)", f64::ln),
    ("hlog2(x)", f64::log2),
    ("hlog10(x)", f64::log10),
    ("hsin(x)", f64::sin),
    ("hcos(x)", f64::cos),
    ("hrcp(x)", f64::recip),
    // Some of these quotients are ties between denormals.
    ("x / __half(-6)", |x| x / -6.0),
];

fn nearest_half(value: f64) -> f64 {
    let ulp = super::TYPES[0].ulp(value);
    let nearest = if value.is_finite() { (value / ulp).round_ties_even() * ulp } else { value };
    if nearest.abs() > 65504.0 { nearest * f64::INFINITY } else { nearest }
}

#[test]
fn nvidia_half_functions_round_to_nearest() {
    let calls = FUNCTIONS.map(|(call, _)| call).join(", ");
    let source = format!(
        "#include <hip/hip_fp16.h>
        __global__ void k(float *out) {{
          unsigned bits = blockIdx.x * 256 + threadIdx.x;
          __half x = __ushort_as_half(bits), row[] = {{x, {calls}}};
          out += bits * (sizeof row / 2);
          for (__half value : row) *out++ = value;
        }}"
    );
    let mut program = load(&optimized_ir(&source, "--offload-arch=sm_90 -O3"), Checks::None);
    let width = FUNCTIONS.len() + 1;
    let rows: Vec<f32> = try_run(&mut program, Launch::linear(HALVES as u32 / 256, 256), HALVES * width).unwrap();
    for row in rows.chunks(width) {
        for (&result, (call, reference)) in row[1..].iter().zip(FUNCTIONS) {
            let nearest = nearest_half(reference(row[0].into())) as f32;
            let is_right = result.to_bits() == nearest.to_bits() || result.is_nan() && nearest.is_nan();
            assert!(is_right, "{call} is {result:e}, not {nearest:e}, for {:e}", row[0]);
        }
    }
}
