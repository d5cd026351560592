//! Arithmetic and conversions on numbers and vectors of them.

use std::cmp::Ordering;

use hir::{BinaryOp, CastKind, FloatKind, IntKind, Program, Ty, TypeKind, UnaryOp};
use rustc_apfloat::{Float, Status};

use super::value::{Value, sequence};
use super::{Outcome, Strictness, UNSUPPORTED};
use crate::rules::float::{self, with_format};

pub const OVERFLOW: &str = "a signed integer overflows";

pub fn int_kind(program: &Program, ty: Ty) -> Outcome<IntKind> {
    program.int_kind(ty).ok_or(UNSUPPORTED)
}

pub fn float_kind(program: &Program, ty: Ty) -> Outcome<FloatKind> {
    match program.types.kind(ty) {
        TypeKind::Float(kind) => Ok(kind),
        _ => Err(UNSUPPORTED),
    }
}

pub fn sign_bit(kind: FloatKind) -> u64 {
    1 << (kind.bits() - 1)
}

fn lane_type(program: &Program, ty: Ty) -> Ty {
    sequence(program, ty).map_or(ty, |(element, _)| element)
}

/// In every lane, for a vector.
pub fn one(program: &Program, ty: Ty) -> Outcome<Value> {
    let kind =
        if float_kind(program, lane_type(program, ty)).is_ok() { CastKind::IntToFloat } else { CastKind::IntToInt };
    cast(program, kind, Value::int(1), Ty::INT, ty)
}

pub fn swizzle(vector: &Value, lanes: &[u32]) -> Outcome<Value> {
    match *lanes {
        [lane] => Ok(vector.element(lane.into())),
        _ => Value::from_fn(lanes.len() as u64, |index| Ok(vector.element(lanes[index as usize].into()))),
    }
}

pub fn unary(program: &Program, op: UnaryOp, value: &Value, ty: Ty) -> Outcome<Value> {
    if let Some((element, lanes)) = sequence(program, ty) {
        return Value::from_fn(lanes, |lane| unary(program, op, &value.element(lane), element));
    }
    match (op, float_kind(program, ty)) {
        (UnaryOp::Negate, Ok(kind)) => Ok(Value::float(value.as_float()? ^ sign_bit(kind))),
        (UnaryOp::Negate, Err(_)) => binary(program, BinaryOp::Sub, (&Value::ZERO, ty), (value, ty)),
        (UnaryOp::Complement, _) => Ok(Value::int(int_kind(program, ty)?.wrap(!value.as_int()?))),
        (UnaryOp::Not, _) => Ok(Value::bool(value.as_int()? == 0)),
    }
}

pub fn binary(
    program: &Program,
    op: BinaryOp,
    (left, ty): (&Value, Ty),
    (right, right_ty): (&Value, Ty),
) -> Outcome<Value> {
    match program.types.kind(ty) {
        TypeKind::Vector { element, lanes, .. } => Value::from_fn(lanes.into(), |lane| {
            let right = (&right.element(lane), lane_type(program, right_ty));
            let value = binary(program, op, (&left.element(lane), element), right)?;
            Ok(if op.is_comparison() { Value::int(-value.as_int()?) } else { value })
        }),
        TypeKind::Float(kind) => {
            with_format!(kind, Format => float_binary::<Format>(op, left.as_float()?, right.as_float()?))
        }
        _ => int_binary(op, int_kind(program, ty)?, left.as_int()?, right.as_int()?).map(Value::int),
    }
}

pub fn strict_binary(
    program: &Program,
    op: BinaryOp,
    left: (&Value, Ty),
    right: (&Value, Ty),
    strictness: Strictness,
) -> Outcome<Value> {
    let result = binary(program, op, left, right)?;
    let Strictness::Standard(year) = strictness else { return Ok(result) };
    match program.types.kind(left.1) {
        TypeKind::Float(kind) if !op.is_comparison() => {
            let bits = result.as_float()?;
            if op == BinaryOp::Div && right.0.as_float()? & !sign_bit(kind) == 0 {
                return Err("it divides by zero");
            }
            if with_format!(kind, Format => Format::from_bits(bits.into()).is_nan()) {
                return Err("its floating-point arithmetic gives a NaN");
            }
        }
        TypeKind::Int(kind) if op == BinaryOp::Shl && kind.is_signed() && year < 20 => {
            let (value, count) = (left.0.as_int()?, right.0.as_int()?);
            if value < 0 || i128::from(i128::BITS - value.leading_zeros()) + count > kind.bits().into() {
                return Err("it shifts a negative number left, or bits out of a signed one, which needs C++20");
            }
        }
        _ => {}
    }
    Ok(result)
}

/// Whether a comparison holds for operands in this order; `None` is unordered.
pub fn holds(op: BinaryOp, order: Option<Ordering>) -> bool {
    match order {
        Some(Ordering::Less) => matches!(op, BinaryOp::Lt | BinaryOp::Le | BinaryOp::Ne),
        Some(Ordering::Equal) => matches!(op, BinaryOp::Eq | BinaryOp::Le | BinaryOp::Ge),
        Some(Ordering::Greater) => matches!(op, BinaryOp::Gt | BinaryOp::Ge | BinaryOp::Ne),
        None => op == BinaryOp::Ne,
    }
}

fn float_binary<F: Float>(op: BinaryOp, left: u64, right: u64) -> Outcome<Value> {
    let (left, right) = (F::from_bits(left.into()), F::from_bits(right.into()));
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        _ if op.is_comparison() => return Ok(Value::bool(holds(op, left.partial_cmp(&right)))),
        _ => return Err(UNSUPPORTED),
    };
    Ok(Value::float(result.value.to_bits() as u64))
}

fn int_binary(op: BinaryOp, kind: IntKind, left: i128, right: i128) -> Outcome<i128> {
    let signed = kind.is_signed();
    let (unsigned_left, unsigned_right) = (left as u128, right as u128);
    let (exact, overflowed) = match op {
        BinaryOp::Add => left.overflowing_add(right),
        BinaryOp::Sub => left.overflowing_sub(right),
        BinaryOp::Mul => left.overflowing_mul(right),
        BinaryOp::Div | BinaryOp::Rem if right == 0 => return Err("it divides by zero"),
        BinaryOp::Div if signed => left.overflowing_div(right),
        BinaryOp::Rem if signed => (left.wrapping_rem(right), int_binary(BinaryOp::Div, kind, left, right).is_err()),
        BinaryOp::Div => return Ok((unsigned_left / unsigned_right) as i128),
        BinaryOp::Rem => return Ok((unsigned_left % unsigned_right) as i128),
        BinaryOp::Shl | BinaryOp::Shr if unsigned_right >= kind.bits().into() => {
            return Err("it shifts by a negative count, or by at least the width of the type");
        }
        BinaryOp::Shl => return Ok(kind.wrap(left << right)),
        BinaryOp::Shr => return Ok(if signed { left >> right } else { (unsigned_left >> right) as i128 }),
        BinaryOp::And => return Ok(left & right),
        BinaryOp::Or => return Ok(left | right),
        BinaryOp::Xor => return Ok(left ^ right),
        BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => {
            return Ok(
                holds(op, Some(if signed { left.cmp(&right) } else { unsigned_left.cmp(&unsigned_right) })).into()
            );
        }
    };
    let wrapped = kind.wrap(exact);
    // Types narrower than `int` compute in `int`, and wrap on the way back.
    if signed && kind.bits() >= 32 && (overflowed || wrapped != exact) { Err(OVERFLOW) } else { Ok(wrapped) }
}

pub fn cast(program: &Program, kind: CastKind, value: Value, from: Ty, to: Ty) -> Outcome<Value> {
    if kind == CastKind::Identity {
        return Ok(value);
    }
    if let Some((element, lanes)) = sequence(program, to) {
        let (kind, from) = (if kind == CastKind::Splat { CastKind::Identity } else { kind }, lane_type(program, from));
        return Value::from_fn(lanes, |lane| cast(program, kind, value.element(lane), from, element));
    }
    match kind {
        CastKind::ToBool => Ok(Value::bool(match float_kind(program, from) {
            Ok(kind) => value.as_float()? & !sign_bit(kind) != 0,
            Err(_) => value.as_int()? != 0,
        })),
        CastKind::IntToInt => Ok(Value::int(int_kind(program, to)?.wrap(value.as_int()?))),
        CastKind::IntToFloat => {
            let (int, signed) = (value.as_int()?, int_kind(program, from)?.is_signed());
            Ok(Value::float(with_format!(float_kind(program, to)?, Format => {
                (if signed { Format::from_i128(int) } else { Format::from_u128(int as u128) }).value.to_bits() as u64
            })))
        }
        CastKind::FloatToInt => {
            let (bits, target) = (value.as_float()?, int_kind(program, to)?);
            let int = with_format!(float_kind(program, from)?, Format => {
                let (float, width) = (Format::from_bits(bits.into()), target.bits() as usize);
                if target.is_signed() { float.to_i128(width) } else { float.to_u128(width).map(|int| int as i128) }
            });
            if int.status.contains(Status::INVALID_OP) {
                return Err("it converts a floating-point value to an integer type that cannot hold it");
            }
            Ok(Value::int(int.value))
        }
        CastKind::FloatToFloat => {
            Ok(Value::float(float::convert(value.as_float()?, float_kind(program, from)?, float_kind(program, to)?)))
        }
        _ => Err(UNSUPPORTED),
    }
}
