//! Floating-point formats, for code that holds values as bits.

use hir::FloatKind;
use rustc_apfloat::{Float, FloatConvert};

/// Evaluates `$body` with `$format` naming the `rustc_apfloat` type of a [`FloatKind`].
macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            hir::FloatKind::BFloat16 => {
                type $format = rustc_apfloat::ieee::BFloat;
                $body
            }
            hir::FloatKind::Float16 | hir::FloatKind::Fp16 => {
                type $format = rustc_apfloat::ieee::Half;
                $body
            }
            hir::FloatKind::Float => {
                type $format = rustc_apfloat::ieee::Single;
                $body
            }
            hir::FloatKind::Double | hir::FloatKind::LongDouble => {
                type $format = rustc_apfloat::ieee::Double;
                $body
            }
        }
    };
}
pub(crate) use with_format;

/// Rounds to nearest, ties to even.
pub fn convert(bits: u64, from: FloatKind, to: FloatKind) -> u64 {
    with_format!(from, Source => with_format!(to, Target => {
        let converted: Target = Source::from_bits(bits.into()).convert(&mut false).value;
        converted.to_bits() as u64
    }))
}

/// Exact, as no format is wider.
pub fn to_f64(bits: u64, kind: FloatKind) -> f64 {
    f64::from_bits(convert(bits, kind, FloatKind::Double))
}
