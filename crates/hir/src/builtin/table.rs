//! The names of the builtins that every target has.

use super::atomic::Access::{self, *};
use super::atomic::{Atomic, Family, Update};
use super::generic::Operation::{self, *};
use super::generic::Shape::*;
use super::generic::{self, Arithmetic, Row};
use crate::{FloatKind, IntKind, Ty};

/// Every name starts with one of these, so other identifiers are turned away without a search.
pub const PREFIXES: [&str; 7] =
    ["__builtin_", "__opencl_atomic_", "__hip_atomic_", "__atomic_", "__scoped_atomic_", "__sync_", "__c11_"];

pub fn rows() -> impl Iterator<Item = &'static Row> {
    GROUPS.iter().copied().flatten()
}

const U8: Option<Ty> = Some(Ty::int(IntKind::UnsignedChar));
const U16: Option<Ty> = Some(Ty::int(IntKind::UnsignedShort));
const U32: Option<Ty> = Some(Ty::UNSIGNED);
const U64: Option<Ty> = Some(Ty::SIZE);
const ULL: Option<Ty> = Some(Ty::int(IntKind::UnsignedLongLong));
const I32: Option<Ty> = Some(Ty::INT);
const I64: Option<Ty> = Some(Ty::LONG);
const LL: Option<Ty> = Some(Ty::int(IntKind::LongLong));
const F16: Option<Ty> = Some(Ty::float(FloatKind::Float16));
const F32: Option<Ty> = Some(Ty::FLOAT);
const F64: Option<Ty> = Some(Ty::DOUBLE);
const LD: Option<Ty> = Some(Ty::float(FloatKind::LongDouble));

/// Rows for `__builtin_`, a stem and each of the suffixes.
macro_rules! forms {
    ($stem:expr, $operation:expr, $($suffix:literal $ty:expr),+) => {
        &[$(Row { name: concat!("__builtin_", $stem, $suffix), operation: $operation, ty: $ty }),+]
    };
}

/// Rows with one form each.
macro_rules! single {
    ($($stem:expr => $operation:expr),+ $(,)?) => {
        &[$(Row { name: concat!("__builtin_", $stem), operation: $operation, ty: None }),+]
    };
}

/// The `double`, `float` and `long double` forms of functions of one shape, and with `half` the `_Float16` one.
macro_rules! math {
    ($shape:expr, $($stem:literal)+) => { math!(@ $shape, $($stem ["" F64, "f" F32, "l" LD])+) };
    (half $shape:expr, $($stem:literal)+) => { math!(@ $shape, $($stem ["" F64, "f" F32, "l" LD, "f16" F16])+) };
    (@ $shape:expr, $($stem:literal [$($suffix:literal $ty:expr),+])+) => {
        &[$($(Row { name: concat!("__builtin_", $stem, $suffix), operation: Math($stem, $shape), ty: $ty }),+),+]
    };
}

macro_rules! elementwise_math {
    ($count:literal, $($stem:literal)+) => { single!($(concat!("elementwise_", $stem) => Math($stem, Uniform($count))),+) };
}

macro_rules! elementwise {
    ($count:literal, $($stem:literal)+) => { single!($(concat!("elementwise_", $stem) => Elementwise($stem, $count)),+) };
}

macro_rules! reduce {
    ($($stem:literal)+) => { single!($(concat!("reduce_", $stem) => Reduce($stem)),+) };
}

macro_rules! overflow {
    ($stem:literal, $arithmetic:ident) => {
        overflow!(@ $stem, $arithmetic, "" "" None, "s" "" I32, "s" "l" I64, "s" "ll" LL, "u" "" U32, "u" "l" U64, "u" "ll" ULL)
    };
    (@ $stem:literal, $arithmetic:ident, $($sign:literal $size:literal $ty:expr),+) => {
        &[$(Row {
            name: concat!("__builtin_", $sign, $stem, $size, "_overflow"),
            operation: Overflow(Arithmetic::$arithmetic),
            ty: $ty,
        }),+]
    };
}

/// Rows of one family. `*` marks the forms that pass values through pointers.
macro_rules! atomics {
    ($family:ident $prefix:literal: $($stem:literal $access:expr),+ $(; $(* $indirect:literal $of:expr),+)?) => {
        &[
            $(atomic(concat!($prefix, $stem), Family::$family, $access, false),)+
            $($(atomic(concat!($prefix, $indirect), Family::$family, $of, true),)+)?
        ]
    };
}

/// What `__atomic_*` and `__scoped_atomic_*` have in common.
macro_rules! gnu_atomics {
    ($family:ident $prefix:literal) => {
        atomics!($family $prefix:
            "load_n" Load, "store_n" Store, "exchange_n" EXCHANGE, "compare_exchange_n" CompareExchange { weak: None },
            "fetch_add" FetchThen(Update::Add), "add_fetch" ThenFetch(Update::Add),
            "fetch_sub" FetchThen(Update::Sub), "sub_fetch" ThenFetch(Update::Sub),
            "fetch_and" FetchThen(Update::And), "and_fetch" ThenFetch(Update::And),
            "fetch_or" FetchThen(Update::Or), "or_fetch" ThenFetch(Update::Or),
            "fetch_xor" FetchThen(Update::Xor), "xor_fetch" ThenFetch(Update::Xor),
            "fetch_nand" FetchThen(Update::Nand), "nand_fetch" ThenFetch(Update::Nand),
            "fetch_min" FetchThen(Update::Min), "min_fetch" ThenFetch(Update::Min),
            "fetch_max" FetchThen(Update::Max), "max_fetch" ThenFetch(Update::Max),
            "fetch_uinc" FetchThen(Update::WrappingIncrement), "fetch_udec" FetchThen(Update::WrappingDecrement),
            "thread_fence" ThreadFence;
            * "load" Load, * "store" Store, * "exchange" EXCHANGE, * "compare_exchange" CompareExchange { weak: None })
    };
}

/// What `__hip_atomic_*` and `__opencl_atomic_*` have in common.
macro_rules! hip_atomics {
    ($family:ident $prefix:literal) => {
        atomics!($family $prefix:
            "load" Load, "store" Store, "exchange" EXCHANGE,
            "compare_exchange_weak" CompareExchange { weak: Some(true) },
            "compare_exchange_strong" CompareExchange { weak: Some(false) },
            "fetch_add" FetchThen(Update::Add), "fetch_sub" FetchThen(Update::Sub), "fetch_and" FetchThen(Update::And),
            "fetch_or" FetchThen(Update::Or), "fetch_xor" FetchThen(Update::Xor), "fetch_min" FetchThen(Update::Min),
            "fetch_max" FetchThen(Update::Max))
    };
}

const EXCHANGE: Access = FetchThen(Update::Exchange);

const fn atomic(name: &'static str, family: Family, access: Access, indirect: bool) -> Row {
    Row { name, operation: Operation::Atomic(Atomic { family, access, indirect }), ty: None }
}

#[rustfmt::skip]
static GROUPS: &[&[Row]] = {
    use generic::{Bits::*, Classify::*, Control::*, Memory::*};
    &[
        forms!("clz", Bits(LeadingZeros), "s" U16, "" U32, "l" U64, "ll" ULL, "g" None),
        forms!("ctz", Bits(TrailingZeros), "s" U16, "" U32, "l" U64, "ll" ULL, "g" None),
        forms!("popcount", Bits(Population), "" U32, "l" U64, "ll" ULL, "g" None),
        forms!("parity", Bits(Parity), "" U32, "l" U64, "ll" ULL),
        forms!("clrsb", Bits(LeadingSignBits), "" I32, "l" I64, "ll" LL),
        forms!("ffs", Bits(FirstSet), "" I32, "l" I64, "ll" LL),
        forms!("bswap", Bits(SwapBytes), "16" U16, "32" U32, "64" U64, "g" None),
        forms!("bitreverse", Bits(Reverse), "8" U8, "16" U16, "32" U32, "64" U64),
        forms!("rotateleft", Bits(RotateLeft), "8" U8, "16" U16, "32" U32, "64" U64),
        forms!("rotateright", Bits(RotateRight), "8" U8, "16" U16, "32" U32, "64" U64),
        forms!("", Bits(Abs), "abs" I32, "labs" I64, "llabs" LL),

        math!(half Uniform(1),
            "fabs" "sqrt" "floor" "ceil" "trunc" "rint" "round" "roundeven" "canonicalize" "exp" "exp2" "exp10" "log"
            "log2" "log10" "sin" "cos" "tan" "asin" "acos" "atan" "sinh" "cosh" "tanh"),
        math!(Uniform(1),
            "nearbyint" "asinh" "acosh" "atanh" "cbrt" "erf" "erfc" "expm1" "log1p" "logb" "lgamma" "tgamma"),
        math!(half Uniform(2), "copysign" "fmin" "fmax" "fminimum_num" "fmaximum_num" "fmod" "pow" "atan2"),
        math!(Uniform(2), "fdim" "hypot" "nextafter" "remainder"),
        math!(half Uniform(3), "fma"),
        math!(half WithInt, "ldexp"),
        math!(WithInt, "scalbn" "powi"),
        math!(ToInt(IntKind::Int), "ilogb"),
        math!(ToInt(IntKind::Long), "lrint" "lround"),
        math!(ToInt(IntKind::LongLong), "llrint" "llround"),
        math!(half Frexp, "frexp"),
        math!(Modf, "modf"),
        math!(half SinCos, "sincos"),

        forms!("inf", Infinity, "" F64, "f" F32, "l" LD, "f16" F16),
        forms!("huge_val", Infinity, "" F64, "f" F32, "l" LD, "f16" F16),
        forms!("nan", Nan { signaling: false }, "" F64, "f" F32, "l" LD, "f16" F16),
        forms!("nans", Nan { signaling: true }, "" F64, "f" F32, "l" LD, "f16" F16),
        forms!("signbit", Classify(SignBit), "" None, "f" F32, "l" LD),
        single!(
            "issignaling" => Classify(Is(0x001)), "isnan" => Classify(Is(0x003)), "isinf" => Classify(Is(0x204)),
            "isnormal" => Classify(Is(0x108)), "issubnormal" => Classify(Is(0x090)), "iszero" => Classify(Is(0x060)),
            "isfinite" => Classify(Is(0x1f8)), "isfpclass" => Classify(IsAnyOf), "fpclassify" => Classify(Category),
            "isinf_sign" => Classify(InfinitySign), "isunordered" => Classify(Unordered),
            "isgreater" => Classify(Greater), "isgreaterequal" => Classify(GreaterEqual), "isless" => Classify(Less),
            "islessequal" => Classify(LessEqual), "islessgreater" => Classify(LessGreater),
        ),

        elementwise_math!(1,
            "sqrt" "floor" "ceil" "trunc" "rint" "nearbyint" "round" "roundeven" "canonicalize" "exp" "exp2" "exp10"
            "log" "log2" "log10" "sin" "cos" "tan" "asin" "acos" "atan" "sinh" "cosh" "tanh"),
        elementwise_math!(2,
            "copysign" "minnum" "maxnum" "minimum" "maximum" "minimumnum" "maximumnum" "fmod" "pow" "atan2"),
        elementwise_math!(3, "fma"),
        elementwise!(1, "abs" "popcount" "bitreverse"),
        elementwise!(2, "min" "max" "add_sat" "sub_sat"),
        elementwise!(3, "fshl" "fshr"),
        reduce!("add" "mul" "and" "or" "xor" "min" "max" "minimum" "maximum"),

        overflow!("add", Add),
        overflow!("sub", Sub),
        overflow!("mul", Mul),
        forms!("addc", WithCarry(Arithmetic::Add), "b" U8, "s" U16, "" U32, "l" U64, "ll" ULL),
        forms!("subc", WithCarry(Arithmetic::Sub), "b" U8, "s" U16, "" U32, "l" U64, "ll" ULL),

        single!(
            "memcpy" => Memory(Copy { inline: false }), "memcpy_inline" => Memory(Copy { inline: true }),
            "memset" => Memory(Set { inline: false }), "memset_inline" => Memory(Set { inline: true }),
            "memmove" => Memory(Move), "alloca" => Memory(Alloca), "prefetch" => Memory(Prefetch),
            "nontemporal_load" => Memory(NontemporalLoad), "nontemporal_store" => Memory(NontemporalStore),
            "assume_aligned" => Memory(AssumeAligned), "shufflevector" => Shuffle,
            "strlen" => Text(generic::Text::Length),
            "strcmp" => Text(generic::Text::Compare { counted: false, terminated: true }),
            "strncmp" => Text(generic::Text::Compare { counted: true, terminated: true }),
            "memcmp" => Text(generic::Text::Compare { counted: true, terminated: false }),
            "expect" => Control(Expect), "expect_with_probability" => Control(ExpectWithProbability),
            "unpredictable" => Control(Unpredictable), "assume" => Control(Assume),
            "unreachable" => Control(Unreachable), "trap" => Control(Trap), "abort" => Control(Trap),
            "debugtrap" => Control(DebugTrap),
            "readcyclecounter" => Control(CycleCounter), "readsteadycounter" => Control(SteadyCounter),
        ),

        hip_atomics!(Hip "__hip_atomic_"),
        hip_atomics!(OpenCl "__opencl_atomic_"),
        gnu_atomics!(Gnu "__atomic_"),
        gnu_atomics!(Scoped "__scoped_atomic_"),
        atomics!(Gnu "__atomic_": "test_and_set" TestAndSet, "clear" Clear, "signal_fence" SignalFence),
        atomics!(Gnu "__c11_atomic_": "thread_fence" ThreadFence, "signal_fence" SignalFence),
        atomics!(Sync "__sync_":
            "fetch_and_add" FetchThen(Update::Add), "add_and_fetch" ThenFetch(Update::Add),
            "fetch_and_sub" FetchThen(Update::Sub), "sub_and_fetch" ThenFetch(Update::Sub),
            "fetch_and_and" FetchThen(Update::And), "and_and_fetch" ThenFetch(Update::And),
            "fetch_and_or" FetchThen(Update::Or), "or_and_fetch" ThenFetch(Update::Or),
            "fetch_and_xor" FetchThen(Update::Xor), "xor_and_fetch" ThenFetch(Update::Xor),
            "fetch_and_nand" FetchThen(Update::Nand), "nand_and_fetch" ThenFetch(Update::Nand),
            "val_compare_and_swap" CompareAndSwap { yields_value: true },
            "bool_compare_and_swap" CompareAndSwap { yields_value: false },
            "lock_test_and_set" EXCHANGE, "swap" EXCHANGE, "lock_release" Clear, "synchronize" ThreadFence),
    ]
};
