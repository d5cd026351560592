//! Math functions. `tt.extern_elementwise` may name those of either vendor's library, whichever GPU it is compiled for.

use base::Diagnostic;
use hir::builtin::Builtin;
use hir::{BinaryOp, Ty};

use super::builder::{Builder, F16, Scalar};
use super::{convert, elementwise};
use crate::Result;
use crate::ir::{Op, Values};
use crate::ops::{IntOp, Sign};
use crate::types::Element;

/// Where AMD's library does not use NVIDIA's name.
const OCML_NAMES: [(&str, &str); 4] =
    [("cyl_bessel_i0", "i0"), ("cyl_bessel_i1", "i1"), ("normcdf", "ncdf"), ("normcdfinv", "ncdfinv")];

/// The arguments have one type: `float`, `double`, or `_Float16` where GPUs have the instruction.
pub fn math(code: &mut Builder<'_>, function: &str, args: &[Scalar]) -> Scalar {
    let (ty, is_nvidia) = (args[0].ty, code.machine.is_nvidia());
    let suffix = match ty {
        Ty::FLOAT => "f",
        F16 => "f16",
        _ => "",
    };
    match (function, ty) {
        // As in Triton, these three are the hardware's approximations.
        ("exp", Ty::FLOAT) => {
            let power = code.binary(BinaryOp::Mul, args[0], Scalar::single(std::f32::consts::LOG2_E));
            math(code, "exp2", &[power])
        }
        ("exp2", Ty::FLOAT) if is_nvidia => code.function("__nvvm_ex2_approx_f", args),
        ("rsqrt", Ty::FLOAT) if is_nvidia => code.function("__nvvm_rsqrt_approx_f", args),
        ("rsqrt", Ty::FLOAT) => {
            // The instruction takes denormals for zero.
            let is_tiny = code.binary(BinaryOp::Lt, args[0], Scalar::single(f32::MIN_POSITIVE));
            let [before, after] =
                [24, 12].map(|power| code.select(is_tiny, Scalar::single(2f32.powi(power)), Scalar::single(1.0)));
            let scaled = code.binary(BinaryOp::Mul, args[0], before);
            let root = code.function("__builtin_amdgcn_rsqf", &[scaled]);
            code.binary(BinaryOp::Mul, root, after)
        }
        ("exact_exp", _) => code.function(&format!("__builtin_exp{suffix}"), args),
        _ if Builtin::named(&format!("__builtin_{function}{suffix}")).is_some() => {
            code.function(&format!("__builtin_{function}{suffix}"), args)
        }
        _ if is_nvidia => code.call(&format!("__nv_{function}{suffix}"), args, ty, false),
        _ => {
            let function = OCML_NAMES.iter().find(|names| names.0 == function).map_or(function, |names| names.1);
            code.call(&format!("__ocml_{function}_f{}", 8 * code.size_of(ty)), args, ty, false)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Prototype {
    /// This many reals give a real.
    Real(usize),
    /// Two reals give one, which is rounded on its own.
    Unfused(BinaryOp),
    Reciprocal,
    RealAndInt,
    /// A `float` is rounded, and gives the nearest `int`.
    Saturating,
    RealToInt,
    /// A real gives an integer that is 0 or 1.
    Test,
    Bits,
    Abs,
    Reinterpret,
}

/// `name=other` is a second name.
const FUNCTIONS: [(Prototype, &str); 14] = [
    (
        Prototype::Real(1),
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc erfcinv erfcx erfinv exp=exact_exp \
         exp10 exp2 expm1 fabs floor cyl_bessel_i0 cyl_bessel_i1 i0=cyl_bessel_i0 i1=cyl_bessel_i1 j0 j1 lgamma log \
         log10 log1p log2 logb nearbyint normcdf normcdfinv rcbrt rint round rsqrt sin sinh sinpi sqrt fsqrt=sqrt \
         dsqrt=sqrt frsqrt=rsqrt tan tanh tgamma trunc y0 y1",
    ),
    (
        Prototype::Real(2),
        "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder rhypot fdivide=/ fdiv=/ ddiv=/",
    ),
    (Prototype::Real(3), "fma"),
    (Prototype::Unfused(BinaryOp::Add), "fadd=add dadd=add"),
    (Prototype::Unfused(BinaryOp::Sub), "fsub=add dsub=add"),
    (Prototype::Unfused(BinaryOp::Mul), "fmul=mul dmul=mul"),
    (Prototype::Reciprocal, "frcp drcp"),
    (Prototype::Saturating, "float2int=rint float2int_rz=trunc float2int_rd=floor float2int_ru=ceil"),
    (Prototype::RealAndInt, "ldexp scalbn powi pown=powi"),
    (Prototype::RealToInt, "ilogb llrint llround"),
    (Prototype::Test, "isnan isinf isfinite finite=isfinite signbit"),
    (Prototype::Bits, "clz=clzg clzll=clzg popcount=popcountg popc=popcountg popcll=popcountg"),
    (Prototype::Abs, "abs llabs iabs"),
    (
        Prototype::Reinterpret,
        "float_as_int float_as_uint int_as_float uint_as_float double_as_longlong longlong_as_double",
    ),
];

fn find(symbol: &str) -> Option<(Prototype, &'static str)> {
    let name =
        ["__ocml_", "__ockl_", "__nv_", "__triton_hip_"].iter().find_map(|prefix| symbol.strip_prefix(prefix))?;
    let name = name.strip_prefix("fast_").unwrap_or(name);
    let name =
        ["_f16", "_f32", "_f64", "_u32", "_u64", "_rn"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let rows =
        FUNCTIONS.iter().flat_map(|&(prototype, names)| names.split_whitespace().map(move |entry| (prototype, entry)));
    let rows = rows.map(|(prototype, entry)| (prototype, entry.split_once('=').unwrap_or((entry, entry))));
    let mut spellings = [Some(name), name.strip_suffix(['f', 'd'])].into_iter().flatten();
    spellings
        .find_map(|name| rows.clone().find(|row| row.1.0 == name))
        .map(|(prototype, (_, function))| (prototype, function))
}

pub fn external(code: &mut Builder<'_>, op: &Op, values: &Values, args: &[Scalar]) -> Result<Scalar> {
    let symbol = op.attributes.text("symbol");
    let fault =
        |why: &str| Diagnostic::error(op.span, format!("`{}` of `{symbol}` is not supported{why}", op.row.name));
    let (prototype, function) = find(symbol).ok_or_else(|| fault(""))?;
    let (result, params) = (values[op.results[0]].element, op.operands.iter().map(|&operand| values[operand].element));
    let is_real = |element: Element| element.is_float() && element.bits() >= 32;
    let value = match (prototype, &params.collect::<Vec<_>>()[..]) {
        (Prototype::Real(count), params) if result.is_float() && params == vec![result; count] => {
            return Ok(elementwise::real(code, function, args, result));
        }
        (Prototype::Unfused(op), params) if is_real(result) && params == [result; 2] => {
            if !code.machine.is_nvidia() {
                return Ok(code.unfused(op, args[0], args[1]));
            }
            let right = if op == BinaryOp::Sub { code.negate(args[1]) } else { args[1] };
            let suffix = if result.bits() == 32 { 'f' } else { 'd' };
            return Ok(code.function(&format!("__nvvm_{function}_rn_{suffix}"), &[args[0], right]));
        }
        (Prototype::Reciprocal, &[real]) if is_real(real) && real == result => {
            let one = code.convert(Scalar::single(1.0), args[0].ty);
            return Ok(code.binary(BinaryOp::Div, one, args[0]));
        }
        (Prototype::Saturating, &[real]) if args[0].ty == Ty::FLOAT && result == Element::I32 => {
            let (whole, lowest) = (math(code, function, args), Scalar::single(i32::MIN as f32));
            let raised = elementwise::real(code, "fmax", &[whole, lowest], real);
            let (fits, is_number) = (
                code.binary(BinaryOp::Lt, whole, Scalar::single(-(i32::MIN as f32))),
                code.binary(BinaryOp::Eq, whole, whole),
            );
            let (converted, largest) = (code.convert(raised, Ty::INT), Scalar::word(i32::MAX as u32).signed());
            let otherwise = code.select(is_number, largest, largest.like(0));
            code.select(fits, converted, otherwise)
        }
        (Prototype::RealAndInt, &[real, Element::I32]) if is_real(real) && real == result => {
            return Ok(math(code, function, args));
        }
        (Prototype::Reinterpret, &[from])
            if from.bits() == result.bits() && !from.is_pointer() && !result.is_pointer() =>
        {
            let ty = code.type_of(result);
            return Ok(code.reinterpret(args[0], ty));
        }
        (Prototype::RealToInt, &[real]) if is_real(real) && result.is_int() => math(code, function, args),
        (Prototype::Test, &[real]) if is_real(real) && result.is_int() => {
            let answer = code.function(&format!("__builtin_{function}"), args);
            let holds = code.is_not_zero(answer);
            code.convert(holds, Ty::INT)
        }
        (Prototype::Bits, &[whole @ (Element::I32 | Element::I64)]) if result.is_int() => {
            let of_zero = (function == "clzg").then(|| Scalar::word(whole.bits()));
            code.function(&format!("__builtin_{function}"), &[args, of_zero.as_slice()].concat())
        }
        (Prototype::Abs, &[whole]) if whole.is_int() && whole == result => {
            elementwise::integer(code, IntOp::Abs, Sign::Signed, args, result)
        }
        _ => return Err(fault(" with these types")),
    };
    Ok(convert::integer(code, value, result, Sign::Signed))
}
