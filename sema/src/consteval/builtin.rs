//! The builtins that fold.

use hir::builtin::Builtin;
use hir::{ExprId, FloatKind, IntKind, Ty};
use rustc_apfloat::Float;

use super::memory::Place;
use super::number::{OVERFLOW, float_kind, int_kind, sign_bit};
use super::value::Value;
use super::{Frame, Outcome, UNSUPPORTED};
use crate::rules::float::{to_f64, with_format};
use crate::rules::literal::{self, Literal};

const NOT_FOLDABLE: &str = "it calls a builtin that cannot be evaluated at compile time";

/// Each family's stem, without the suffix that names a type.
#[rustfmt::skip]
const INTEGER_FAMILIES: &[&str] = &[
    "clz", "ctz", "clrsb", "popcount", "parity", "ffs", "bswap", "bitreverse", "rotateleft", "rotateright", "abs",
];
const INTEGER_SUFFIXES: &[&str] = &["", "s", "l", "ll", "g", "8", "16", "32", "64"];
const FLOAT_FAMILIES: &[&str] = &["fabs", "copysign", "fmin", "fmax", "inf", "huge_val", "nan", "nans"];
const FLOAT_SUFFIXES: &[&str] = &["", "f", "l", "f16"];
#[rustfmt::skip]
const FLOAT_TESTS: &[&str] = &[
    "isnan", "isinf", "isinf_sign", "isfinite", "isnormal", "issubnormal", "iszero", "signbit", "signbitf", "signbitl",
    "isgreater", "isgreaterequal", "isless", "islessequal", "islessgreater", "isunordered",
];

fn family(name: &str, families: &[&'static str], suffixes: &[&str]) -> Option<&'static str> {
    families.iter().copied().find(|stem| name.strip_prefix(stem).is_some_and(|suffix| suffixes.contains(&suffix)))
}

impl Frame<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[ExprId], ty: Ty) -> Outcome<Value> {
        let name = builtin.name().strip_prefix("__builtin_").ok_or(NOT_FOLDABLE)?;
        match (name, args) {
            ("expect" | "expect_with_probability" | "unpredictable", &[value, ref hints @ ..]) => {
                let value = self.value(value)?;
                hints.iter().try_for_each(|&hint| self.discard(hint)).map(|()| value)
            }
            ("assume", _) => Ok(Value::VOID),
            ("strlen", &[text]) => Ok(Value::int(self.c_string(text)?.len() as i128)),
            ("strcmp", &[left, right]) => Ok(Value::int(self.c_string(left)?.cmp(&self.c_string(right)?) as i128)),
            ("strncmp" | "memcmp", &[left, right, count]) => {
                let (count, terminated) = (self.value(count)?.as_int()? as usize, name == "strncmp");
                Ok(Value::int(self.bytes(left, count, terminated)?.cmp(&self.bytes(right, count, terminated)?) as i128))
            }
            ("labs" | "llabs", _) => self.integer_builtin("abs", args, ty),
            (_, &[left, right, result]) if name.ends_with("_overflow") => {
                self.overflow_builtin(name, left, right, result)
            }
            _ if FLOAT_TESTS.contains(&name) => self.float_test(name, args).map(Value::int),
            _ => match (family(name, INTEGER_FAMILIES, INTEGER_SUFFIXES), family(name, FLOAT_FAMILIES, FLOAT_SUFFIXES))
            {
                (Some(stem), _) => self.integer_builtin(stem, args, ty),
                (_, Some(stem)) => self.float_builtin(stem, args, float_kind(self.program(), ty)?).map(Value::float),
                (None, None) => Err(NOT_FOLDABLE),
            },
        }
    }

    fn int_argument(&mut self, arg: ExprId) -> Outcome<(i128, IntKind)> {
        Ok((self.value(arg)?.as_int()?, int_kind(self.program(), self.body.exprs[arg].ty)?))
    }

    fn c_string(&mut self, arg: ExprId) -> Outcome<Vec<u8>> {
        self.bytes(arg, usize::MAX, true)
    }

    /// At most `count` characters, and if `terminated` only those before a null one.
    fn bytes(&mut self, arg: ExprId, count: usize, terminated: bool) -> Outcome<Vec<u8>> {
        let mut pointer = self.value(arg)?.as_pointer()?;
        let mut text = Vec::new();
        while text.len() < count {
            self.machine.steps.spend(1)?;
            match self.machine.read(&Place::new(pointer, Ty::CHAR))?.as_int()? {
                0 if terminated => break,
                byte => text.push(byte as u8),
            }
            pointer.offset += 1;
        }
        Ok(text)
    }

    fn integer_builtin(&mut self, stem: &str, args: &[ExprId], ty: Ty) -> Outcome<Value> {
        let (value, kind) = self.int_argument(*args.first().ok_or(UNSUPPORTED)?)?;
        let second = args.get(1).map(|&arg| self.value(arg)?.as_int()).transpose()?;
        let (width, unused) = (kind.bits(), 128 - kind.bits());
        let bits = (value as u128) << unused >> unused;
        let rotated = |left: i128| {
            let left = left.rem_euclid(width.into()) as u32;
            (bits << left | bits.unbounded_shr(width - left)) as i128
        };
        let result = match stem {
            "clz" | "ctz" if bits == 0 => second.ok_or("it counts the leading or trailing zeros of zero")?,
            "clz" => (bits.leading_zeros() - unused).into(),
            "ctz" => bits.trailing_zeros().into(),
            "clrsb" => (if value < 0 { !value } else { value }.leading_zeros() - unused - 1).into(),
            "popcount" => bits.count_ones().into(),
            "parity" => (bits.count_ones() % 2).into(),
            "ffs" if bits == 0 => 0,
            "ffs" => (bits.trailing_zeros() + 1).into(),
            "bswap" => (bits.swap_bytes() >> unused) as i128,
            "bitreverse" => (bits.reverse_bits() >> unused) as i128,
            "rotateleft" => rotated(second.ok_or(UNSUPPORTED)?),
            "rotateright" => rotated(second.ok_or(UNSUPPORTED)?.wrapping_neg()),
            _ => value.checked_abs().filter(|&magnitude| kind.wrap(magnitude) == magnitude).ok_or(OVERFLOW)?,
        };
        Ok(Value::int(int_kind(self.program(), ty)?.wrap(result)))
    }

    fn overflow_builtin(&mut self, name: &str, left: ExprId, right: ExprId, result: ExprId) -> Outcome<Value> {
        let ((left, left_kind), (right, right_kind)) = (self.int_argument(left)?, self.int_argument(right)?);
        let ty = self.program().types.pointee(self.body.exprs[result].ty).ok_or(UNSUPPORTED)?;
        let kind = int_kind(self.program(), ty)?;
        if [left_kind, right_kind, kind].contains(&IntKind::UnsignedInt128) || ty.bare() == Ty::BOOL {
            return Err(NOT_FOLDABLE);
        }
        let (exact, overflowed) = match name {
            _ if name.contains("add") => left.overflowing_add(right),
            _ if name.contains("sub") => left.overflowing_sub(right),
            _ if name.contains("mul") => left.overflowing_mul(right),
            _ => return Err(NOT_FOLDABLE),
        };
        let place = Place::new(self.value(result)?.as_pointer()?, ty);
        self.machine.write(&place, Value::int(kind.wrap(exact)))?;
        Ok(Value::bool(overflowed || kind.wrap(exact) != exact))
    }

    fn float_builtin(&mut self, stem: &str, args: &[ExprId], kind: FloatKind) -> Outcome<u64> {
        let sign = sign_bit(kind);
        match (stem, args) {
            ("inf" | "huge_val", []) => Ok(with_format!(kind, Format => Format::INFINITY.to_bits() as u64)),
            ("nan" | "nans", &[text]) => {
                let payload = Some(nan_payload(&self.c_string(text)?).ok_or("the payload of a NaN is not a number")?);
                Ok(with_format!(kind, Format => {
                    (if stem == "nan" { Format::qnan(payload) } else { Format::snan(payload) }).to_bits() as u64
                }))
            }
            ("fabs", &[value]) => Ok(self.value(value)?.as_float()? & !sign),
            (_, &[left, right]) => {
                let (left, right) = (self.value(left)?.as_float()?, self.value(right)?.as_float()?);
                if stem == "copysign" {
                    return Ok(left & !sign | right & sign);
                }
                let (first, second) = (to_f64(left, kind), to_f64(right, kind));
                let order = if stem == "fmin" { second.total_cmp(&first) } else { first.total_cmp(&second) };
                Ok(if first.is_nan() || (!second.is_nan() && order.is_lt()) { right } else { left })
            }
            _ => Err(UNSUPPORTED),
        }
    }

    fn float_argument(&mut self, arg: ExprId) -> Outcome<(u64, FloatKind)> {
        Ok((self.value(arg)?.as_float()?, float_kind(self.program(), self.body.exprs[arg].ty)?))
    }

    fn float_test(&mut self, name: &str, args: &[ExprId]) -> Outcome<i128> {
        let (bits, kind) = self.float_argument(*args.first().ok_or(UNSUPPORTED)?)?;
        let value = to_f64(bits, kind);
        if let Some(&other) = args.get(1) {
            let (bits, kind) = self.float_argument(other)?;
            let Some(order) = value.partial_cmp(&to_f64(bits, kind)) else { return Ok((name == "isunordered").into()) };
            return Ok(i128::from(match name {
                "isgreater" => order.is_gt(),
                "isgreaterequal" => order.is_ge(),
                "isless" => order.is_lt(),
                "islessequal" => order.is_le(),
                "islessgreater" => order.is_ne(),
                _ => false,
            }));
        }
        Ok(i128::from(match name {
            "isinf_sign" if value == f64::NEG_INFINITY => return Ok(-1),
            "isinf" | "isinf_sign" => value.is_infinite(),
            "isnan" => value.is_nan(),
            "isfinite" => value.is_finite(),
            "iszero" => value == 0.0,
            "isnormal" => with_format!(kind, Format => Format::from_bits(bits.into()).is_normal()),
            "issubnormal" => with_format!(kind, Format => Format::from_bits(bits.into()).is_denormal()),
            _ => bits & sign_bit(kind) != 0,
        }))
    }
}

fn nan_payload(text: &[u8]) -> Option<u128> {
    match literal::number(std::str::from_utf8(text).ok()?) {
        _ if text.is_empty() => Some(0),
        Ok(Literal::Int(_, payload)) => Some(payload as u128),
        _ => None,
    }
}
