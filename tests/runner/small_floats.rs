//! Software rounding to 8-bit floats, beside a search for the nearest code.

use runner::Launch;

use crate::support::run;

/// Its name, fraction bits, least normal exponent and largest finite code.
const FORMATS: [(&str, i32, i32, u8); 4] =
    [("E4M3_FNUZ", 3, -7, 127), ("E5M2_FNUZ", 2, -15, 127), ("E4M3", 3, -6, 0x7e), ("E5M2", 2, -14, 0x7b)];

/// Every sign, exponent and upper four fraction bits, with the rest empty, least and full.
const INPUTS: u32 = 3 << 13;

fn input(index: u32) -> f32 {
    f32::from_bits((index / 3) << 19 | [0, 1, 0x7ffff][index as usize % 3])
}

#[test]
fn every_finite_value_gets_the_nearest_code() {
    for (format, fraction, lowest, largest) in FORMATS {
        let source = format!(
            "#include <hip/hip_fp8.h>
            __global__ void k(unsigned char *out) {{
              unsigned i = blockIdx.x * 256 + threadIdx.x, low[] = {{0, 1, 0x7ffff}};
              out[i] = __hip_cvt_float_to_fp8(__uint_as_float(i / 3 << 19 | low[i % 3]), __HIP_SATFINITE, __HIP_{format});
            }}"
        );
        let codes: Vec<u8> = run(&source, "--offload-arch=gfx1100", Launch::linear(INPUTS / 256, 256), INPUTS as usize);
        let magnitude = |code: u8| {
            let binade = (i32::from(code) >> fraction).max(1) - 1;
            f64::from(i32::from(code) - (binade << fraction)) * 2f64.powi(binade + lowest - fraction)
        };
        let midpoints = Vec::from_iter((0..largest).map(|code| (magnitude(code) + magnitude(code + 1)) / 2.0));
        for (value, code) in (0..INPUTS).map(input).zip(codes).filter(|(value, _)| value.is_finite()) {
            let size = f64::from(value.abs());
            let below = midpoints.partition_point(|&midpoint| midpoint < size);
            let nearest = (below + usize::from(midpoints.get(below) == Some(&size) && below % 2 == 1)) as u8;
            let is_negative = value.is_sign_negative() && (nearest != 0 || !format.ends_with("FNUZ"));
            assert_eq!(code, nearest | u8::from(is_negative) << 7, "{value:e} as {format}");
        }
    }
}
