//! The C math functions.
//!
//! Where the back end has an accurate expansion they are LLVM's intrinsics, as in clang. For the rest clang's output
//! aborts the back end, fails to link or loses accuracy, so they call the vendor's math library.

use hir::builtin::generic::Shape;
use hir::builtin::nan_bits;
use hir::{FloatKind, TypeKind};
use inkwell::FloatPredicate;
use inkwell::values::InstructionOpcode::{Add, FPExt, FPToSI, FPTrunc, FRem, FSub, SIToFP};
use llvm::ir::{Type, Value};

use super::Context;

/// The error of a `float` square root that need not be correctly rounded, in units in the last place.
const LOOSE_SQRT_ERROR: f64 = 3.0;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, function: &str, shape: Shape) -> Value<'ctx> {
    let (ir, value) = (cx.ir, cx.args[0]);
    let ty = value.ty();
    let with_int = |name| cx.fast(ir.call_intrinsic(name, &[ty, ir.int_type(32)], &cx.args));
    match (shape, function) {
        // NVIDIA's back end has no exact remainder, and expands the others poorly or not at all.
        (Shape::Uniform(_), "fmod" | "logb") if cx.is_nvidia() => uniform(cx, function),
        (Shape::WithInt, "ldexp" | "scalbn") if cx.is_nvidia() => library(cx, function, ty, &cx.args),
        (Shape::ToInt(_), "lrint" | "llrint" | "lround" | "llround") if cx.is_nvidia() => {
            let whole = cx.intrinsic(function.trim_start_matches('l'), &[value]);
            ir.cast(FPToSI, whole, cx.result_type(), "")
        }
        (Shape::Uniform(_), "fmod") => cx.fast(ir.binary(FRem, value, cx.args[1], "fmod")),
        (Shape::Uniform(_), "logb") => logb(cx, value),
        (Shape::Uniform(_), _) => uniform(cx, function),
        // The back end multiplies out a constant power only.
        (Shape::WithInt, "powi") if cx.args[1].as_int().is_none() => {
            library(cx, if cx.is_nvidia() { "powi" } else { "pown" }, ty, &cx.args)
        }
        (Shape::WithInt, "powi") => with_int("llvm.powi"),
        (Shape::WithInt, _) => with_int("llvm.ldexp"),
        (Shape::ToInt(_), "ilogb") => library(cx, function, cx.result_type(), &cx.args),
        (Shape::ToInt(_), _) => ir.call_intrinsic(&format!("llvm.{function}"), &[cx.result_type(), ty], &cx.args),
        (Shape::Frexp, _) => {
            let pair = frexp(cx, value);
            cx.store(ir.extract_field(pair, 1, ""), 1);
            ir.extract_field(pair, 0, "")
        }
        (Shape::Modf, _) => modf(cx, value),
        (Shape::SinCos, _) => {
            cx.store(library(cx, "sin", ty, &[value]), 1);
            cx.store(library(cx, "cos", ty, &[value]), 2)
        }
    }
}

pub fn nan<'ctx>(cx: &Context<'_, 'ctx>, signaling: bool) -> Value<'ctx> {
    let TypeKind::Float(kind) = cx.call.program.types.kind(cx.call.result) else { unreachable!("a NaN is a float") };
    let bits = nan_bits(kind, &cx.string(0), signaling).expect("the call was validated");
    cx.convert(cx.ir.int(kind.bits(), bits), cx.result_type())
}

/// `has_exponentials` says whether the back end expands exponentials and logarithms of the type.
fn intrinsic_for(function: &str, has_exponentials: bool) -> Option<&str> {
    match function {
        "fmin" => Some("minnum"),
        "fmax" => Some("maxnum"),
        "fminimum_num" => Some("minimumnum"),
        "fmaximum_num" => Some("maximumnum"),
        "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => Some(function).filter(|_| has_exponentials),
        "fabs" | "copysign" | "canonicalize" | "sqrt" | "fma" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint"
        | "round" | "roundeven" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => {
            Some(function)
        }
        _ => None,
    }
}

/// A function whose arguments and result have one type, which may be a vector.
fn uniform<'ctx>(cx: &Context<'_, 'ctx>, function: &str) -> Value<'ctx> {
    let ir = cx.ir;
    let (kind, lanes) = cx.lanes(0);
    let is_double = matches!(kind, TypeKind::Float(kind) if kind.bits() == 64);
    if let Some(name) = intrinsic_for(function, !is_double && !cx.is_nvidia()) {
        let value = cx.intrinsic(name, &cx.args);
        let loose = !cx.call.options.correctly_rounded_divide_sqrt;
        if loose && name == "sqrt" && kind == TypeKind::Float(FloatKind::Float) {
            cx.annotate(value, "fpmath", &[ir.float_type().real(LOOSE_SQRT_ERROR).metadata()]);
        }
        return value;
    }
    let Some(lanes) = lanes else { return library(cx, function, cx.result_type(), &cx.args) };
    (0..lanes).map(|lane| ir.int(64, lane)).fold(cx.result_type().poison(), |all, lane| {
        let args: Vec<_> = cx.args.iter().map(|&arg| ir.extract_lane(arg, lane, "")).collect();
        ir.insert_lane(all, library(cx, function, args[0].ty(), &args), lane, "")
    })
}

fn library<'ctx>(cx: &Context<'_, 'ctx>, function: &str, result: Type<'ctx>, args: &[Value<'ctx>]) -> Value<'ctx> {
    let ir = cx.ir;
    let ty = args[0].ty();
    // No library has `__bf16` functions, and NVIDIA's has no `_Float16` ones.
    if ty == ir.bfloat_type() || (ty == ir.half_type() && cx.is_nvidia()) {
        let widened = |&arg: &Value<'ctx>| if arg.ty() == ty { ir.cast(FPExt, arg, ir.float_type(), "") } else { arg };
        let args: Vec<_> = args.iter().map(widened).collect();
        return ir.cast(FPTrunc, library(cx, function, ir.float_type(), &args), result, "");
    }
    let symbol = match ir.bits_of(ty) {
        32 if cx.is_nvidia() => format!("__nv_{function}f"),
        _ if cx.is_nvidia() => format!("__nv_{function}"),
        bits => format!("__ocml_{function}_f{bits}"),
    };
    cx.call(&symbol, result, args)
}

fn frexp<'ctx>(cx: &Context<'_, 'ctx>, value: Value<'ctx>) -> Value<'ctx> {
    cx.ir.call_intrinsic("llvm.frexp", &[value.ty(), cx.ir.int_type(32)], &[value])
}

/// The back end aborts on `llvm.modf`.
fn modf<'ctx>(cx: &Context<'_, 'ctx>, value: Value<'ctx>) -> Value<'ctx> {
    let (ir, ty) = (cx.ir, value.ty());
    let whole = cx.intrinsic("trunc", &[value]);
    cx.store(whole, 1);
    // Also true of an infinity, which has no fraction although the difference is a NaN.
    let is_whole = ir.fcmp(FloatPredicate::OEQ, value, whole, "");
    let fraction = ir.select(is_whole, ty.zero(), ir.binary(FSub, value, whole, ""), "");
    cx.intrinsic("copysign", &[fraction, value])
}

fn logb<'ctx>(cx: &Context<'_, 'ctx>, value: Value<'ctx>) -> Value<'ctx> {
    let (ir, ty) = (cx.ir, value.ty());
    let exponent = ir.extract_field(frexp(cx, value), 1, "");
    let exponent = ir.cast(SIToFP, ir.binary_nsw(Add, exponent, ir.int(32, -1), ""), ty, "");
    let magnitude = cx.intrinsic("fabs", &[value]);
    let finite = cx.fast(ir.fcmp(FloatPredicate::ONE, magnitude, ty.real(f64::INFINITY), ""));
    let unless_zero = cx.fast(ir.select(finite, exponent, magnitude, ""));
    let zero = cx.fast(ir.fcmp(FloatPredicate::OEQ, value, ty.zero(), ""));
    cx.fast(ir.select(zero, ty.real(f64::NEG_INFINITY), unless_zero, ""))
}
