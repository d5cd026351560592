//! The operations that work on each element alone.

use hir::{BinaryOp, IntKind, Ty};

use super::builder::{Builder, Scalar, U64, unsigned_type};
use super::{convert, library};
use crate::Result;
use crate::float::Float;
use crate::ir::{Op, Value, Values};
use crate::ops::{Code, IntOp, Sign};
use crate::types::Element;

pub fn lower(code: &mut Builder<'_>, op: &Op, wanted: Value, values: &Values, args: &[Scalar]) -> Result<Scalar> {
    let result = values[wanted].element;
    let source = op.operands.first().map_or(result, |&operand| values[operand].element);
    Ok(match op.code() {
        Code::Int(function, sign) => integer(code, function, sign, args, result),
        Code::MulWide(_) if wanted == op.results[0] => integer(code, IntOp::Mul, Sign::Unsigned, args, result),
        Code::MulWide(sign) => integer(code, IntOp::MulHigh, sign, args, result),
        Code::Float("clamp", _) => {
            let [max, min] =
                if op.attributes.text("propagateNan") == "all" { ["maximum", "minimum"] } else { ["fmax", "fmin"] };
            let raised = real(code, max, &args[..2], result);
            real(code, min, &[raised, args[2]], result)
        }
        Code::Float(function, _) => real(code, function, args, result),
        Code::CompareInts => compare_integers(code, op.attributes.text("predicate"), args),
        Code::CompareFloats => compare_reals(code, op.attributes.text("predicate"), args, source),
        Code::Select => code.select(args[0], args[1], args[2]),
        Code::Cast(cast) => {
            convert::cast(code, cast, args[0], [source, result], op.attributes.text("rounding") == "rtz")
        }
        Code::AddPointer => {
            let count = convert::with_sign(code, args[1], Sign::Signed);
            code.offset(args[0], unsigned_type(result.pointee().map_or(1, Element::bytes)), count)
        }
        _ => library::external(code, op, values, args)?,
    })
}

pub fn integer(code: &mut Builder<'_>, function: IntOp, sign: Sign, args: &[Scalar], element: Element) -> Scalar {
    let plain = match function {
        IntOp::And => return code.and(args[0], args[1]),
        IntOp::Or => return code.binary(BinaryOp::Or, args[0], args[1]),
        IntOp::Xor => return code.binary(BinaryOp::Xor, args[0], args[1]),
        IntOp::Add => Some(BinaryOp::Add),
        IntOp::Sub => Some(BinaryOp::Sub),
        IntOp::Mul => Some(BinaryOp::Mul),
        IntOp::Shl => Some(BinaryOp::Shl),
        IntOp::Shr => Some(BinaryOp::Shr),
        _ => None,
    };
    let [left, right] = [args[0], args[args.len() - 1]].map(|arg| convert::with_sign(code, arg, sign));
    let value = match (plain, function) {
        (Some(op), _) => code.binary(op, left, right),
        (_, IntOp::Min) => code.function("__builtin_elementwise_min", &[left, right]),
        (_, IntOp::Max) => code.function("__builtin_elementwise_max", &[left, right]),
        (_, IntOp::Abs) => code.function("__builtin_elementwise_abs", &[left]),
        (_, IntOp::MulHigh) => {
            let wide = if element.bits() == 64 { Ty::int(IntKind::UnsignedInt128) } else { U64 };
            let [left, right] = [left, right].map(|factor| code.convert(factor, wide));
            let product = code.binary(BinaryOp::Mul, left, right);
            code.with(BinaryOp::Shr, product, element.bits().into())
        }
        _ => divide(code, function, left, right),
    };
    convert::integer(code, value.unsigned(), element, Sign::Unsigned)
}

/// Masked-off elements are often zero, so dividing by zero has to be harmless.
fn divide(code: &mut Builder<'_>, function: IntOp, left: Scalar, right: Scalar) -> Scalar {
    let is_divisor = code.is_not_zero(right.unsigned());
    let right = code.select(is_divisor, right, right.like(1));
    if function == IntOp::Rem {
        return code.binary(BinaryOp::Rem, left, right);
    }
    let quotient = code.binary(BinaryOp::Div, left, right).unsigned();
    if function == IntOp::Div {
        return quotient;
    }
    let (rest, signs) = (code.binary(BinaryOp::Rem, left, right), code.binary(BinaryOp::Xor, left, right));
    let (side, correction) =
        if function == IntOp::DivUp { (BinaryOp::Ge, BinaryOp::Add) } else { (BinaryOp::Lt, BinaryOp::Sub) };
    let (is_inexact, is_on_side) = (code.is_not_zero(rest), code.with(side, signs, 0));
    let is_off = code.and(is_inexact, is_on_side);
    let step = code.convert(is_off, quotient.ty);
    code.binary(correction, quotient, step)
}

fn comparison(name: &str) -> BinaryOp {
    match name {
        "eq" => BinaryOp::Eq,
        "lt" => BinaryOp::Lt,
        "le" => BinaryOp::Le,
        "gt" => BinaryOp::Gt,
        "ge" => BinaryOp::Ge,
        _ => BinaryOp::Ne,
    }
}

fn compare_integers(code: &mut Builder<'_>, predicate: &str, args: &[Scalar]) -> Scalar {
    let sign = if predicate.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
    let [left, right] = [args[0], args[1]].map(|arg| convert::with_sign(code, arg, sign));
    code.binary(comparison(&predicate[predicate.len() - 2..]), left, right)
}

fn compare_reals(code: &mut Builder<'_>, predicate: &str, args: &[Scalar], element: Element) -> Scalar {
    let float = element.as_float().expect("the operands are verified");
    let wide = if float == Float::Half { float } else { convert::computed_in(float) };
    let [left, right] = [args[0], args[1]].map(|arg| convert::float(code, arg, float, wide));
    // C has the ordered comparisons, and each of the others is the opposite of one.
    let opposite = match predicate {
        "true" => return Scalar::TRUE,
        "false" => return Scalar::FALSE,
        "ord" => {
            let [left, right] = [left, right].map(|value| code.binary(BinaryOp::Eq, value, value));
            return code.and(left, right);
        }
        "one" => {
            let [below, above] = [BinaryOp::Lt, BinaryOp::Gt].map(|op| code.binary(op, left, right));
            return code.binary(BinaryOp::Or, below, above);
        }
        "uno" => "ord",
        "ueq" => "one",
        "ugt" => "ole",
        "uge" => "olt",
        "ult" => "oge",
        "ule" => "ogt",
        _ => return code.binary(comparison(&predicate[1..]), left, right),
    };
    let holds = compare_reals(code, opposite, args, element);
    code.not(holds)
}

/// A function whose operands and result are all of one floating-point type.
pub fn real(code: &mut Builder<'_>, function: &str, args: &[Scalar], element: Element) -> Scalar {
    let float = element.as_float().expect("the operands are verified");
    let is_native =
        float == Float::Half && matches!(function, "+" | "-" | "*" | "negate" | "fabs" | "fma" | "fmax" | "fmin");
    let wide = if is_native { float } else { convert::computed_in(float) };
    let args: Vec<_> = args.iter().map(|&arg| convert::float(code, arg, float, wide)).collect();
    let value = match function {
        "+" => code.binary(BinaryOp::Add, args[0], args[1]),
        "-" => code.binary(BinaryOp::Sub, args[0], args[1]),
        "*" => code.binary(BinaryOp::Mul, args[0], args[1]),
        "/" => code.binary(BinaryOp::Div, args[0], args[1]),
        "negate" => code.negate(args[0]),
        "maximum" | "minimum" => {
            let number = library::math(code, if function == "maximum" { "fmax" } else { "fmin" }, &args);
            let are_numbers = compare_reals(code, "ord", &args, Element::float(wide));
            code.select(are_numbers, number, number.like(wide.nan()))
        }
        _ => library::math(code, function, &args),
    };
    convert::float(code, value, wide, float)
}
