//! Conversions between numbers.

use hir::BinaryOp::{Add, And, Eq, Gt, Lt, Mul, Ne, Or, Shl, Shr, Sub};
use hir::{FloatKind, Ty};

use super::builder::{Builder, F16, Scalar, U8, U16, U32, signed_type, unsigned_type};
use crate::float::{Float, Format};
use crate::ops::{Cast, Sign};
use crate::types::Element;

const SINGLE_MANTISSA: u32 = 23;
const SINGLE_BIAS: i32 = 127;

pub fn cast(code: &mut Builder<'_>, cast: Cast, value: Scalar, [from, to]: [Element; 2], truncates: bool) -> Scalar {
    let ty = code.type_of(to);
    match (cast, from.as_float(), to.as_float()) {
        (Cast::Bits | Cast::IntToPointer | Cast::PointerToInt, ..) => code.reinterpret(value, ty),
        (Cast::Extend(sign) | Cast::Index(sign), ..) => integer(code, value, to, sign),
        (Cast::IntToFloat(sign), _, Some(to)) => {
            let (value, wide) = (with_sign(code, value, sign), computed_in(to));
            let ty = code.type_of(Element::float(wide));
            let value = code.convert(value, ty);
            float(code, value, wide, to)
        }
        (Cast::FloatToInt(sign), Some(from), _) => {
            let (value, wide) = (float(code, value, from, computed_in(from)), unsigned_type(to.bytes().max(4)));
            let whole = code.convert(value, if sign == Sign::Signed { signed_type(wide) } else { wide });
            integer(code, whole.unsigned(), to, sign)
        }
        (_, Some(from), Some(to)) if truncates => toward_zero(code, value, from, to),
        (_, Some(from), Some(to)) => float(code, value, from, to),
        _ => integer(code, value, to, Sign::Unsigned),
    }
}

/// The format that arithmetic on another is done in.
pub fn computed_in(float: Float) -> Float {
    if float == Float::Double { float } else { Float::Single }
}

/// The value with a type that C reads with that sign. As a signed number, true is -1.
pub fn with_sign(code: &mut Builder<'_>, value: Scalar, sign: Sign) -> Scalar {
    let value = match value.ty {
        Ty::BOOL => {
            let truth = if sign == Sign::Signed { 0xff } else { 1 };
            code.select(value, Scalar::constant(U8, truth), Scalar::constant(U8, 0))
        }
        _ => value,
    };
    if sign == Sign::Signed { value.signed() } else { value }
}

/// Extends or truncates.
pub fn integer(code: &mut Builder<'_>, value: Scalar, to: Element, sign: Sign) -> Scalar {
    let (value, ty) = (with_sign(code, value, sign), code.type_of(to));
    let value = if to == Element::BOOL { code.with(And, value.unsigned(), 1) } else { value };
    code.convert(value, ty)
}

/// Rounds to the nearest. The 8-bit formats saturate, as in Triton.
pub fn float(code: &mut Builder<'_>, value: Scalar, from: Float, to: Float) -> Scalar {
    let single = match from {
        _ if from == to => return value,
        Float::Double if to != Float::Single => to_odd_single(code, value),
        Float::Half | Float::Single | Float::Double => code.convert(value, Ty::FLOAT),
        Float::Brain => {
            let bits = code.convert(value, U32);
            let bits = code.with(Shl, bits, 16);
            code.reinterpret(bits, Ty::FLOAT)
        }
        _ => decode(code, value, from),
    };
    match to {
        Float::Half | Float::Single | Float::Double => {
            let ty = code.type_of(Element::float(to));
            code.convert(single, ty)
        }
        Float::Brain => {
            let rounded = code.convert(single, Ty::float(FloatKind::BFloat16));
            code.reinterpret(rounded, U16)
        }
        _ => encode(code, single, to),
    }
}

/// Where rounding to the nearest went away from zero, this takes the number before.
fn toward_zero(code: &mut Builder<'_>, value: Scalar, from: Float, to: Float) -> Scalar {
    let (nearest, wide) = (float(code, value, from, to), if to == Float::Double { to } else { computed_in(from) });
    let [rounded, exact] = [(nearest, to), (value, from)].map(|(value, format)| {
        let value = float(code, value, format, wide);
        code.function("__builtin_elementwise_abs", &[value])
    });
    let (is_larger, ty) = (code.binary(Gt, rounded, exact), unsigned_type(code.size_of(nearest.ty)));
    let (bits, step) = (code.reinterpret(nearest, ty), code.convert(is_larger, ty));
    let bits = code.binary(Sub, bits, step);
    let bits = without_negative_zero(code, bits, to, is_larger);
    code.reinterpret(bits, nearest.ty)
}

/// In the formats where those bits are a NaN, and only if `is_number`.
fn without_negative_zero(code: &mut Builder<'_>, bits: Scalar, float: Float, is_number: Scalar) -> Scalar {
    if !float.is_fnuz() {
        return bits;
    }
    let is_sign_alone = code.with(Eq, bits, float.sign_bit());
    let is_zero = code.and(is_sign_alone, is_number);
    code.select(is_zero, bits.like(0), bits)
}

/// An inexact result is odd, so that rounding it again gives what rounding once would.
fn to_odd_single(code: &mut Builder<'_>, double: Scalar) -> Scalar {
    let truncated = toward_zero(code, double, Float::Double, Float::Single);
    let back = code.convert(truncated, Ty::DOUBLE);
    let is_inexact = code.binary(Ne, back, double);
    let (bits, sticky) = (code.reinterpret(truncated, U32), code.convert(is_inexact, U32));
    let bits = code.binary(Or, bits, sticky);
    code.reinterpret(bits, Ty::FLOAT)
}

/// An 8-bit float moved into an `f16` is its value times a power of two, denormals included.
fn decode(code: &mut Builder<'_>, byte: Scalar, float: Float) -> Scalar {
    let (Format { mantissa, bias, largest, .. }, half) = (float.format(), Float::Half.format());
    let bits = code.convert(byte, U16);
    let (magnitude, sign) = (code.with(And, bits, 0x7f), code.with(And, bits, 0x80));
    let mut scale = Scalar::single(2f32.powi(half.bias - bias));
    let mut moved = code.with(Shl, magnitude, (half.mantissa - mantissa).into());
    if float == Float::E5M2Fnuz {
        // Its largest exponent would be that of infinity.
        let (is_top, lowered) = (code.with(Gt, magnitude, 0x7b), code.with(Sub, moved, 1 << half.mantissa));
        (moved, scale) = (code.select(is_top, lowered, moved), code.select(is_top, Scalar::single(1.0), scale));
    }
    let sign = code.with(Shl, sign, 8);
    let bits = code.binary(Or, moved, sign);
    let value = code.reinterpret(bits, F16);
    let value = code.convert(value, Ty::FLOAT);
    let is_nan = match float {
        Float::E5M2 => return value,
        Float::E4M3 => code.with(Gt, magnitude, largest),
        _ => code.with(Eq, byte, float.nan()),
    };
    let value = code.binary(Mul, value, scale);
    code.select(is_nan, Scalar::single(f32::NAN), value)
}

fn encode(code: &mut Builder<'_>, single: Scalar, float: Float) -> Scalar {
    let Format { mantissa, bias, largest, .. } = float.format();
    let power = |exponent: i32| ((SINGLE_BIAS + exponent) as u64) << SINGLE_MANTISSA;
    let (bits, dropped) = (code.reinterpret(single, U32), u64::from(SINGLE_MANTISSA - mantissa));
    let magnitude = code.with(And, bits, i32::MAX as u64);

    // Adding a number whose last place is the smallest denormal makes the hardware round.
    let (size, anchor) = (code.reinterpret(magnitude, Ty::FLOAT), power(1 - bias + dropped as i32));
    let anchored = code.with(Add, size, anchor);
    let anchored = code.reinterpret(anchored, U32);
    let denormal = code.with(Sub, anchored, anchor);

    let kept = code.with(Shr, magnitude, dropped);
    let (parity, rebased) =
        (code.with(And, kept, 1), code.with(Sub, magnitude, power(-bias) - (1 << (dropped - 1)) + 1));
    let rounded = code.binary(Add, rebased, parity);
    let normal = code.with(Shr, rounded, dropped);
    let normal = code.function("__builtin_elementwise_min", &[normal, normal.like(largest)]);

    let (is_denormal, is_number) = (code.with(Lt, magnitude, power(1 - bias)), code.binary(Eq, single, single));
    let (encoded, top) = (code.select(is_denormal, denormal, normal), code.with(Shr, bits, 24));
    let sign = code.with(And, top, 0x80);
    let signed = code.binary(Or, encoded, sign);
    let signed = without_negative_zero(code, signed, float, Scalar::TRUE);
    let byte = code.select(is_number, signed, signed.like(float.nan()));
    code.convert(byte, U8)
}
