//! The builtins that every target has: what they do, and their types.

use super::atomic::Atomic;
use super::operands::{
    deciding, element, is_float, is_integer, is_scalar, pointer_to_const, satisfying, string, within,
};
use super::{BuiltinSignature, nan_bits};
use crate::{Constant, FloatKind, IntKind, Program, Ty, TypeKind};

pub struct Row {
    pub name: &'static str,
    pub operation: Operation,
    /// The type that the name's suffix stands for. With `None` the arguments decide, or there is no choice.
    pub ty: Option<Ty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Bits(Bits),
    /// A function of floating-point numbers or vectors, by its name in C for `double`.
    Math(&'static str, Shape),
    /// A function of this many integers or vectors. `abs`, `min` and `max` also take floating-point ones.
    Elementwise(&'static str, u8),
    /// Combines the lanes of a vector.
    Reduce(&'static str),
    Classify(Classify),
    Infinity,
    Nan {
        signaling: bool,
    },
    Overflow(Arithmetic),
    WithCarry(Arithmetic),
    Memory(Memory),
    Text(Text),
    Control(Control),
    Shuffle,
    Atomic(Atomic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bits {
    LeadingZeros,
    TrailingZeros,
    LeadingSignBits,
    FirstSet,
    Population,
    Parity,
    SwapBytes,
    Reverse,
    RotateLeft,
    RotateRight,
    Abs,
}

/// The prototype of a math function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `T (T, …)`
    Uniform(u8),
    /// `T (T, int)`
    WithInt,
    /// `I (T)`
    ToInt(IntKind),
    /// `T (T, int *)`
    Frexp,
    /// `T (T, T *)`
    Modf,
    /// `void (T, T *, T *)`
    SinCos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classify {
    /// Tests against a mask of `__FPCLASS_*` bits.
    Is(u16),
    /// The same, with the mask as an argument.
    IsAnyOf,
    SignBit,
    InfinitySign,
    Category,
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
    LessGreater,
    Unordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Copy { inline: bool },
    Move,
    Set { inline: bool },
    Alloca,
    NontemporalLoad,
    NontemporalStore,
    Prefetch,
    AssumeAligned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    Length,
    /// Stops at the first difference, after as many bytes as a third argument says, or at a null character.
    Compare {
        counted: bool,
        terminated: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Expect,
    ExpectWithProbability,
    Unpredictable,
    Assume,
    Unreachable,
    Trap,
    DebugTrap,
    CycleCounter,
    SteadyCounter,
}

type Checked = Result<BuiltinSignature, String>;

impl Row {
    pub(super) fn signature(&self, program: &mut Program, args: &[Ty]) -> Checked {
        let fixed = self.ty.unwrap_or(Ty::VOID);
        match self.operation {
            Operation::Bits(bits) => bits_signature(bits, self.ty, program, args),
            Operation::Math(_, shape) => {
                let ty = self.ty.map_or_else(|| uniform(program, args, "floating-point numbers", is_float), Ok)?;
                Ok(math_signature(shape, ty, program))
            }
            Operation::Elementwise(function, count) => {
                let ty = match function {
                    "abs" | "min" | "max" => uniform(program, args, "numbers", is_number)?,
                    _ => uniform(program, args, "integers", is_integer)?,
                };
                Ok(BuiltinSignature::new(ty, &vec![ty; count.into()]))
            }
            Operation::Reduce(function) => {
                let (wanted, accept): (_, fn(&Program, Ty) -> bool) = match function {
                    "min" | "max" => ("a vector of numbers", is_number),
                    "minimum" | "maximum" => ("a vector of floating-point numbers", is_float),
                    _ => ("a vector of integers", is_integer),
                };
                let lane = deciding(args, 0, wanted, |ty| {
                    Some(element(program, ty)).filter(|&lane| lane != ty && accept(program, lane))
                })?;
                Ok(BuiltinSignature::new(lane, &args[..1]))
            }
            Operation::Classify(test) => classify_signature(test, self.ty, program, args),
            Operation::Infinity => Ok(BuiltinSignature::new(fixed, &[])),
            Operation::Nan { .. } => {
                Ok(BuiltinSignature::new(fixed, &[]).with_constants(pointer_to_const(program, Ty::CHAR), 1))
            }
            Operation::Overflow(_) if self.ty.is_none() => {
                for index in 0..2 {
                    deciding(args, index, "an integer", |ty| program.int_kind(ty))?;
                }
                deciding(args, 2, "a pointer to a modifiable integer", |ty| {
                    program.types.pointee(ty).filter(|&to| !to.is_const() && is_integer(program, to))
                })?;
                Ok(BuiltinSignature::new(Ty::BOOL, &args[..3]))
            }
            Operation::Overflow(_) => {
                Ok(BuiltinSignature::new(Ty::BOOL, &[fixed, fixed, program.types.pointer(fixed)]))
            }
            Operation::WithCarry(_) => {
                Ok(BuiltinSignature::new(fixed, &[fixed, fixed, fixed, program.types.pointer(fixed)]))
            }
            Operation::Memory(memory) => memory_signature(memory, program, args),
            Operation::Text(Text::Length) => {
                Ok(BuiltinSignature::new(Ty::SIZE, &[pointer_to_const(program, Ty::CHAR)]))
            }
            Operation::Text(Text::Compare { counted, terminated }) => {
                let bytes = pointer_to_const(program, if terminated { Ty::CHAR } else { Ty::VOID });
                Ok(BuiltinSignature::new(Ty::INT, &[bytes, bytes, Ty::SIZE][..2 + usize::from(counted)]))
            }
            Operation::Control(control) => Ok(control_signature(control)),
            Operation::Shuffle => shuffle_signature(program, args),
            Operation::Atomic(atomic) => atomic.signature(program, args),
        }
    }

    pub(super) fn validate(&self, program: &Program, args: &[Option<&Constant>]) -> Result<(), String> {
        match self.operation {
            Operation::Classify(Classify::IsAnyOf) => within(args, 1, 0..=0x3ff),
            Operation::Nan { signaling } => {
                let payload = string(program, args, 0)?;
                let fault = || format!("needs an empty string or an integer as its payload, not {payload:?}");
                nan_bits(FloatKind::Double, &payload, signaling).map(drop).ok_or_else(fault)
            }
            Operation::Memory(Memory::Prefetch) => {
                (1..args.len()).zip([1, 3]).try_for_each(|(index, most)| within(args, index, 0..=most))
            }
            Operation::Memory(Memory::AssumeAligned) => {
                satisfying(args, 1, "a power of two", |alignment| alignment.count_ones() == 1)
            }
            Operation::Atomic(atomic) => atomic.validate(args),
            Operation::Shuffle => (2..args.len())
                .try_for_each(|index| satisfying(args, index, "-1 or the index of a lane", |lane| lane >= -1)),
            _ => Ok(()),
        }
    }
}

fn is_number(program: &Program, ty: Ty) -> bool {
    is_integer(program, ty) || is_float(program, ty)
}

/// The one type that all arguments of an elementwise builtin have.
fn uniform(program: &Program, args: &[Ty], wanted: &str, accept: fn(&Program, Ty) -> bool) -> Result<Ty, String> {
    match args {
        [first, rest @ ..] if accept(program, element(program, *first)) && rest.iter().all(|ty| ty == first) => {
            Ok(*first)
        }
        _ => Err(format!("needs {wanted} or vectors of them, all of one type")),
    }
}

fn bits_signature(bits: Bits, fixed: Option<Ty>, program: &Program, args: &[Ty]) -> Checked {
    let ty = match fixed {
        Some(ty) => ty,
        None if bits == Bits::SwapBytes => deciding(args, 0, "an integer", |ty| is_integer(program, ty).then_some(ty))?,
        None => deciding(args, 0, "an unsigned integer", |ty| {
            matches!(program.types.kind(ty), TypeKind::Int(kind) if !kind.is_signed()).then_some(ty)
        })?,
    };
    Ok(match bits {
        // The second argument is the answer for zero.
        Bits::LeadingZeros | Bits::TrailingZeros if fixed.is_none() && args.len() > 1 => {
            BuiltinSignature::new(Ty::INT, &[ty, Ty::INT])
        }
        Bits::SwapBytes | Bits::Reverse | Bits::Abs => BuiltinSignature::new(ty, &[ty]),
        Bits::RotateLeft | Bits::RotateRight => BuiltinSignature::new(ty, &[ty, ty]),
        _ => BuiltinSignature::new(Ty::INT, &[ty]),
    })
}

fn math_signature(shape: Shape, ty: Ty, program: &mut Program) -> BuiltinSignature {
    let mut pointer = |to| program.types.pointer(to);
    match shape {
        Shape::Uniform(count) => BuiltinSignature::new(ty, &vec![ty; count.into()]),
        Shape::WithInt => BuiltinSignature::new(ty, &[ty, Ty::INT]),
        Shape::ToInt(kind) => BuiltinSignature::new(Ty::int(kind), &[ty]),
        Shape::Frexp => BuiltinSignature::new(ty, &[ty, pointer(Ty::INT)]),
        Shape::Modf => BuiltinSignature::new(ty, &[ty, pointer(ty)]),
        Shape::SinCos => BuiltinSignature::new(Ty::VOID, &[ty, pointer(ty), pointer(ty)]),
    }
}

fn classify_signature(test: Classify, fixed: Option<Ty>, program: &Program, args: &[Ty]) -> Checked {
    let float_kind = |ty| match program.types.kind(ty) {
        TypeKind::Float(FloatKind::Fp16) => Some(FloatKind::Float),
        TypeKind::Float(kind) => Some(kind),
        _ => None,
    };
    let tested = |index| match fixed {
        Some(ty) => Ok(ty),
        None => deciding(args, index, "a floating-point number", float_kind).map(Ty::float),
    };
    Ok(match test {
        Classify::Is(_) | Classify::SignBit | Classify::InfinitySign => BuiltinSignature::new(Ty::INT, &[tested(0)?]),
        Classify::IsAnyOf => BuiltinSignature::new(Ty::INT, &[tested(0)?]).with_constants(Ty::INT, 1),
        Classify::Category => {
            BuiltinSignature::new(Ty::INT, &[Ty::INT, Ty::INT, Ty::INT, Ty::INT, Ty::INT, tested(5)?])
        }
        _ => {
            let widest = args.iter().filter_map(|&ty| float_kind(ty)).max().ok_or("needs a floating-point argument")?;
            BuiltinSignature::new(Ty::INT, &[Ty::float(widest); 2])
        }
    })
}

fn memory_signature(memory: Memory, program: &mut Program, args: &[Ty]) -> Checked {
    let (output, input) = (program.types.pointer(Ty::VOID), pointer_to_const(program, Ty::VOID));
    let sized = |source, inline| match inline {
        true => BuiltinSignature::new(Ty::VOID, &[output, source]).with_constants(Ty::SIZE, 1),
        false => BuiltinSignature::new(output, &[output, source, Ty::SIZE]),
    };
    let streamed = |index| {
        deciding(args, index, "a pointer to a number, pointer or vector", |ty| {
            program.types.pointee(ty).map(Ty::bare).filter(|&to| is_scalar(program, element(program, to)))
        })
    };
    Ok(match memory {
        Memory::Copy { inline } => sized(input, inline),
        Memory::Move => sized(input, false),
        Memory::Set { inline } => sized(Ty::INT, inline),
        Memory::Alloca => BuiltinSignature::new(output, &[Ty::SIZE]),
        Memory::NontemporalLoad => BuiltinSignature::new(streamed(0)?, &args[..1]),
        Memory::NontemporalStore => BuiltinSignature::new(Ty::VOID, &[streamed(1)?, args[1]]),
        Memory::Prefetch => {
            BuiltinSignature::new(Ty::VOID, &[input]).with_constants(Ty::INT, args.len().clamp(1, 3) - 1)
        }
        Memory::AssumeAligned => {
            let mut signature = BuiltinSignature::new(output, &[input, Ty::SIZE, Ty::SIZE][..args.len().clamp(2, 3)]);
            signature.params[1].constant = true;
            signature
        }
    })
}

fn control_signature(control: Control) -> BuiltinSignature {
    match control {
        Control::Expect => BuiltinSignature::new(Ty::LONG, &[Ty::LONG; 2]),
        Control::ExpectWithProbability => BuiltinSignature::new(Ty::LONG, &[Ty::LONG, Ty::LONG, Ty::DOUBLE]),
        Control::Unpredictable => BuiltinSignature::new(Ty::LONG, &[Ty::LONG]),
        Control::Assume => BuiltinSignature::new(Ty::VOID, &[Ty::BOOL]),
        Control::Unreachable | Control::Trap | Control::DebugTrap => BuiltinSignature::new(Ty::VOID, &[]),
        Control::CycleCounter | Control::SteadyCounter => {
            BuiltinSignature::new(Ty::int(IntKind::UnsignedLongLong), &[])
        }
    }
}

fn shuffle_signature(program: &mut Program, args: &[Ty]) -> Checked {
    let (element, ext) = deciding(args, 0, "a vector", |ty| match program.types.kind(ty) {
        TypeKind::Vector { element, ext, .. } => Some((element, ext)),
        _ => None,
    })?;
    let count = args.len().max(3) - 2;
    let result = program.types.intern(TypeKind::Vector { element, lanes: count as u32, ext });
    Ok(BuiltinSignature::new(result, &[args[0]; 2]).with_constants(Ty::INT, count))
}
