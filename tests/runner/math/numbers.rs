//! The types that math functions work on, and the arguments that they are tried with.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;

/// For each type.
pub const ROWS: usize = 3072;

pub struct Type {
    pub name: &'static str,
    /// Its significant bits.
    pub precision: i32,
    /// Its greatest exponent; for an integer, 0 if it is unsigned and 1 if it is signed.
    pub exponent: i32,
}

pub const TYPES: &[Type] = &[
    Type { name: "f16", precision: 11, exponent: 15 },
    Type { name: "bf16", precision: 8, exponent: 127 },
    Type { name: "f32", precision: 24, exponent: 127 },
    Type { name: "f64", precision: 53, exponent: 1023 },
    Type { name: "i16", precision: 15, exponent: 1 },
    Type { name: "u16", precision: 16, exponent: 0 },
    Type { name: "i32", precision: 31, exponent: 1 },
    Type { name: "u32", precision: 32, exponent: 0 },
    Type { name: "i64", precision: 63, exponent: 1 },
    Type { name: "u64", precision: 64, exponent: 0 },
];

impl Type {
    pub fn is_real(&self) -> bool {
        self.exponent > 1
    }

    /// The unit in the last place of `value`.
    pub fn ulp(&self, value: f64) -> f64 {
        let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
        f64::from(exponent.max(1 - self.exponent)).exp2() * f64::from(1 - self.precision).exp2()
    }

    fn greatest(&self) -> f64 {
        f64::from(self.exponent).exp2() * (2.0 - self.ulp(1.0))
    }

    /// The bits of a double near `value` that this type holds.
    fn hold(&self, value: f64) -> u64 {
        let held = value.clamp(-self.greatest(), self.greatest());
        (if value.is_finite() { (held / self.ulp(held)).round() * self.ulp(held) } else { value }).to_bits()
    }

    fn edges(&self) -> Vec<u64> {
        if !self.is_real() {
            let near = |power: u32| [(1u64 << power) - 1, 1 << power, (1 << power) + 1];
            let positive = [1, 11, 15, 24, 31, 53, 63].into_iter().flat_map(near);
            return positive.flat_map(|value| [value, value.wrapping_neg()]).chain([0]).collect();
        }
        let (least, normal, ulp) = (self.ulp(0.0), f64::from(1 - self.exponent).exp2(), self.ulp(1.0));
        let small = [0.0, least, normal - least, normal, 0.5 - ulp / 4.0, 0.5, 1.0 - ulp / 2.0, 1.0, 1.0 + ulp, 1.5];
        let large =
            [2.0, 2.5, 3.0, FRAC_PI_2, PI, 1.0 / ulp + 1.0, 65520.0, 31f64.exp2(), self.greatest(), f64::INFINITY];
        let signed = small.into_iter().chain(large).flat_map(|value| [value, -value]);
        signed.chain([f64::NAN]).map(|value| self.hold(value)).collect()
    }

    fn random(&self, rng: &mut Rng, scale: usize) -> u64 {
        if !self.is_real() {
            let magnitude = rng.u64(..) >> rng.u32(..64);
            return if rng.bool() { magnitude } else { magnitude.wrapping_neg() };
        }
        let limit = match scale % 8 {
            0 | 1 => 1.0,
            2 | 3 => 4.0,
            4 => 30.0,
            5 => f64::from(self.exponent),
            6 => f64::from(rng.i32(-70..70)).exp2(),
            _ => f64::from(rng.i32(-self.exponent - self.precision..=self.exponent)).exp2(),
        };
        self.hold((rng.f64() * 2.0 - 1.0) * limit)
    }

    /// Four values and an int each. Every pair of edge values is among the first two, and random ones are too.
    pub fn rows(&self) -> impl Iterator<Item = [u64; 5]> {
        let (edges, mut rng) = (self.edges(), Rng::with_seed(1));
        (0..ROWS).map(move |row| {
            let mut values = [(); 4].map(|()| self.random(&mut rng, row / 2));
            if let Some(&second) = edges.get(row / edges.len()) {
                values[..2].copy_from_slice(&[edges[row % edges.len()], second]);
                values[2..].iter_mut().for_each(|value| *value = rng.choice(&edges).map_or(0, |edge| *edge));
            }
            let extremes = [i32::MIN, -2100, -1074, -149, 127, 1023, 2100, i32::MAX];
            let int = if row % 7 == 0 { extremes[rng.usize(..extremes.len())] } else { rng.i32(-12..=12) };
            [values[0], values[1], values[2], values[3], int as u64]
        })
    }
}
