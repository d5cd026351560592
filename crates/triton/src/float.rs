//! Floating-point formats.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    E4M3,
    E5M2,
    /// The `FNUZ` formats have no infinity, and their one NaN is where negative zero would be.
    E4M3Fnuz,
    E5M2Fnuz,
    Half,
    Brain,
    Single,
    Double,
}

pub struct Format {
    pub name: &'static str,
    pub bits: u32,
    pub mantissa: u32,
    pub bias: i32,
    /// The bits of the largest finite number.
    pub largest: u64,
}

impl Float {
    pub const ALL: [Float; 8] = {
        use Float::*;
        [E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, Half, Brain, Single, Double]
    };

    pub fn format(self) -> Format {
        let (name, bits, mantissa, bias, largest) = match self {
            Float::E4M3 => ("f8E4M3FN", 8, 3, 7, 0x7e),
            Float::E5M2 => ("f8E5M2", 8, 2, 15, 0x7b),
            Float::E4M3Fnuz => ("f8E4M3FNUZ", 8, 3, 8, 0x7f),
            Float::E5M2Fnuz => ("f8E5M2FNUZ", 8, 2, 16, 0x7f),
            Float::Half => ("f16", 16, 10, 15, 0x7bff),
            Float::Brain => ("bf16", 16, 7, 127, 0x7f7f),
            Float::Single => ("f32", 32, 23, 127, f32::MAX.to_bits().into()),
            Float::Double => ("f64", 64, 52, 1023, f64::MAX.to_bits()),
        };
        Format { name, bits, mantissa, bias, largest }
    }

    pub fn is_fnuz(self) -> bool {
        matches!(self, Float::E4M3Fnuz | Float::E5M2Fnuz)
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.format().bits - 1)
    }

    pub fn nan(self) -> u64 {
        if self.is_fnuz() { self.sign_bit() } else { self.sign_bit() - 1 }
    }

    /// Rounds a number to the nearest, ties to even. One that is too large gives infinity, or NaN where there is none.
    pub fn encode(self, value: f64) -> u64 {
        if self == Float::Double {
            return value.to_bits();
        }
        let Format { mantissa, bias, largest, .. } = self.format();
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(1 - bias, 256);
        let units = (value.abs().min(2f64.powi(257)) * 2f64.powi(mantissa as i32 - exponent)).round_ties_even() as u64;
        let magnitude = ((((exponent + bias - 1) as u64) << mantissa) + units).min(largest + 1);
        let is_negative = value.is_sign_negative() && !(self.is_fnuz() && magnitude == 0);
        if is_negative { magnitude | self.sign_bit() } else { magnitude }
    }

    /// `None` for infinities and NaNs.
    pub fn decode(self, bits: u64) -> Option<f64> {
        let Format { mantissa, bias, largest, .. } = self.format();
        let magnitude = bits & !self.sign_bit();
        if magnitude > largest || bits == self.nan() {
            return None;
        }
        if self == Float::Double {
            return Some(f64::from_bits(bits));
        }
        let exponent = (magnitude >> mantissa).max(1);
        let units = magnitude - ((exponent - 1) << mantissa);
        let value = units as f64 * 2f64.powi(exponent as i32 - bias - mantissa as i32);
        Some(if bits == magnitude { value } else { -value })
    }
}

#[cfg(test)]
mod tests {
    use super::Float;

    #[test]
    fn every_narrow_number_comes_back_from_its_value() {
        for float in Float::ALL.into_iter().filter(|float| float.format().bits <= 16) {
            for bits in 0..2 * float.sign_bit() {
                assert!(float.decode(bits).is_none_or(|value| float.encode(value) == bits), "{float:?} {bits:#x}");
            }
        }
    }

    #[test]
    fn single_precision_rounds_as_the_host_does() {
        for value in [0.1, -1e-40, 1e-46, 3.402_823_5e38, 3.5e38, -1e300, 16_777_217.0, -0.0] {
            assert_eq!(Float::Single.encode(value), u64::from((value as f32).to_bits()), "{value}");
        }
    }
}
