//! Values during evaluation. Parts that nothing has written stay as the constants or fillers that they came from.

use std::rc::Rc;

use hir::{Address, Constant, Program, RecordKind, Ty, TypeKind};

use super::memory::ObjectId;
use super::{Outcome, Steps, UNSUPPORTED};

const UNINITIALIZED: &str = "it reads a value that is not initialized";
const INACTIVE_MEMBER: &str = "it uses a member of a union other than the one last set";

#[derive(Clone, Debug)]
pub enum Value {
    Uninit,
    Constant(Constant),
    /// A pointer into an object that exists only during evaluation.
    Transient(ObjectId, i64),
    Aggregate(Rc<Elements>),
    Union(u32, Rc<Value>),
}

#[derive(Clone, Debug)]
pub struct Elements {
    pub first: Vec<Value>,
    /// The value of every element after those.
    pub rest: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub base: Base,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Null, or an integer cast to a pointer.
    Nothing,
    Static(Address),
    Object(ObjectId),
}

/// A move from an object to a part of it.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// An element of an array or vector, or a field of a struct.
    Element(u64),
    Variant(u32),
}

impl Pointer {
    pub const NULL: Pointer = Pointer::to(Base::Nothing);

    pub const fn to(base: Base) -> Pointer {
        Pointer { base, offset: 0 }
    }
}

impl From<Pointer> for Value {
    fn from(Pointer { base, offset }: Pointer) -> Value {
        match base {
            Base::Nothing if offset == 0 => Value::ZERO,
            Base::Nothing => Value::int((offset as u64).into()),
            Base::Static(base) => Value::Constant(Constant::Address { base, offset }),
            Base::Object(object) => Value::Transient(object, offset),
        }
    }
}

impl Value {
    pub const ZERO: Value = Value::Constant(Constant::Zero);
    /// What an expression of type `void` gives.
    pub const VOID: Value = Value::ZERO;

    pub fn int(value: i128) -> Value {
        Value::Constant(Constant::Int(value))
    }

    pub fn bool(value: bool) -> Value {
        Value::int(value.into())
    }

    pub fn float(bits: u64) -> Value {
        Value::Constant(Constant::Float(bits))
    }

    pub fn aggregate(first: Vec<Value>, rest: Value) -> Value {
        Value::Aggregate(Rc::new(Elements { first, rest }))
    }

    pub fn from_fn(length: u64, element: impl FnMut(u64) -> Outcome<Value>) -> Outcome<Value> {
        Ok(Value::aggregate((0..length).map(element).collect::<Outcome<_>>()?, Value::ZERO))
    }

    fn mismatch(&self) -> &'static str {
        if matches!(self, Value::Uninit) { UNINITIALIZED } else { UNSUPPORTED }
    }

    pub fn as_int(&self) -> Outcome<i128> {
        match *self {
            Value::Constant(Constant::Zero) => Ok(0),
            Value::Constant(Constant::Int(value)) => Ok(value),
            _ => Err(self.mismatch()),
        }
    }

    pub fn as_float(&self) -> Outcome<u64> {
        match *self {
            Value::Constant(Constant::Zero) => Ok(0),
            Value::Constant(Constant::Float(bits)) => Ok(bits),
            _ => Err(self.mismatch()),
        }
    }

    pub fn as_pointer(&self) -> Outcome<Pointer> {
        match *self {
            Value::Constant(Constant::Address { base, offset }) => Ok(Pointer { base: Base::Static(base), offset }),
            Value::Transient(object, offset) => Ok(Pointer { base: Base::Object(object), offset }),
            _ => Ok(Pointer { base: Base::Nothing, offset: self.as_int()? as i64 }),
        }
    }

    pub fn initialized(self) -> Outcome<Value> {
        if matches!(self, Value::Uninit) { Err(UNINITIALIZED) } else { Ok(self) }
    }

    pub fn element(&self, index: u64) -> Value {
        match self {
            Value::Aggregate(elements) => elements.first.get(index as usize).unwrap_or(&elements.rest).clone(),
            Value::Constant(Constant::Aggregate(elements)) => {
                elements.get(index as usize).map_or(Value::ZERO, |element| Value::Constant(element.clone()))
            }
            uniform => uniform.clone(),
        }
    }

    /// The active member of a union. Zeroing one activates its first.
    pub fn variant(&self) -> Outcome<(u32, Value)> {
        match self {
            Value::Union(field, value) => Ok((*field, Value::clone(value))),
            Value::Constant(Constant::Union { field, value }) => Ok((*field, Value::Constant(Constant::clone(value)))),
            Value::Constant(Constant::Zero) => Ok((0, Value::ZERO)),
            _ => Err(self.mismatch()),
        }
    }

    pub fn part(&self, step: Step) -> Outcome<Value> {
        match step {
            Step::Element(index) => Ok(self.element(index)),
            Step::Variant(field) => {
                let (active, value) = self.variant()?;
                if active == field { Ok(value) } else { Err(INACTIVE_MEMBER) }
            }
        }
    }

    /// Makes the part writable, activating it if it is a member of a union.
    pub fn part_mut(&mut self, step: Step, steps: &mut Steps) -> Outcome<&mut Value> {
        match (step, &*self) {
            (Step::Element(_), Value::Aggregate(_)) => {}
            (Step::Element(_), Value::Constant(Constant::Aggregate(elements))) => {
                *self = Value::aggregate(elements.iter().cloned().map(Value::Constant).collect(), Value::ZERO);
            }
            (Step::Element(_), uniform) => *self = Value::aggregate(Vec::new(), uniform.clone()),
            (Step::Variant(field), Value::Union(active, _)) if field == *active => {}
            (Step::Variant(field), _) => *self = Value::Union(field, Rc::new(self.part(step).unwrap_or(Value::Uninit))),
        }
        match (step, self) {
            (Step::Element(index), Value::Aggregate(elements)) => {
                let Elements { first, rest } = Rc::make_mut(elements);
                if let Some(skipped) = index.checked_sub(first.len() as u64) {
                    steps.spend(skipped)?;
                    first.resize(index as usize + 1, rest.clone());
                }
                Ok(&mut first[index as usize])
            }
            (_, Value::Union(_, value)) => Ok(Rc::make_mut(value)),
            _ => Err(UNSUPPORTED),
        }
    }

    pub fn holds_transient_pointer(&self) -> bool {
        match self {
            Value::Uninit | Value::Constant(_) => false,
            Value::Transient(..) => true,
            Value::Aggregate(elements) => {
                elements.first.iter().chain([&elements.rest]).any(Value::holds_transient_pointer)
            }
            Value::Union(_, value) => value.holds_transient_pointer(),
        }
    }

    pub fn into_result(self, program: &Program, ty: Ty, steps: &mut Steps) -> Outcome<Constant> {
        if is_composite(program, ty) { self } else { self.initialized()? }.freeze(program, ty, steps)
    }

    fn freeze(&self, program: &Program, ty: Ty, steps: &mut Steps) -> Outcome<Constant> {
        let kind = program.types.kind(ty);
        match (self, kind) {
            (Value::Uninit | Value::Constant(Constant::Zero), _) => Ok(match kind {
                TypeKind::Bool | TypeKind::Int(_) | TypeKind::Enum(_) => Constant::Int(0),
                TypeKind::Float(_) => Constant::Float(0),
                _ => Constant::Zero,
            }),
            (Value::Constant(constant), _) => Ok(constant.clone()),
            (Value::Transient(..), _) => Err("it points to a local variable or a temporary"),
            (Value::Union(field, value), TypeKind::Record(record)) => {
                let value = value.freeze(program, program.records[record].fields[*field as usize].ty, steps)?;
                Ok(Constant::Union { field: *field, value: Rc::new(value) })
            }
            (Value::Aggregate(_), TypeKind::Record(record)) => {
                let fields = program.records[record].fields.iter().zip(0..);
                let fields = fields.map(|(field, index)| self.element(index).freeze(program, field.ty, steps));
                Ok(Constant::Aggregate(fields.collect::<Outcome<_>>()?))
            }
            (Value::Aggregate(elements), _) => {
                let (element, length) = sequence(program, ty).ok_or(UNSUPPORTED)?;
                let first = elements.first.iter().map(|value| value.freeze(program, element, steps));
                let mut frozen = first.collect::<Outcome<Vec<_>>>()?;
                let rest = elements.rest.freeze(program, element, steps)?;
                if !rest.is_zero() && length > frozen.len() as u64 {
                    steps.spend(length - frozen.len() as u64)?;
                    frozen.resize(length as usize, rest);
                }
                Ok(Constant::Aggregate(frozen.into()))
            }
            (Value::Union(..), _) => Err(UNSUPPORTED),
        }
    }
}

/// The element type and length of an array or vector.
pub fn sequence(program: &Program, ty: Ty) -> Option<(Ty, u64)> {
    match program.types.kind(ty) {
        TypeKind::Array { element, length } => Some((element, length?)),
        TypeKind::Vector { element, lanes, .. } => Some((element, lanes.into())),
        _ => None,
    }
}

/// Whether values of the type are built in place.
pub fn is_composite(program: &Program, ty: Ty) -> bool {
    matches!(program.types.kind(ty), TypeKind::Record(_) | TypeKind::Array { .. })
}

pub fn is_union(program: &Program, ty: Ty) -> bool {
    program.types.record(ty).is_some_and(|record| program.records[record].kind == RecordKind::Union)
}

pub fn is_empty_record(program: &Program, ty: Ty) -> bool {
    program.types.record(ty).is_some_and(|record| program.records[record].is_empty)
}

pub fn size_of(program: &Program, ty: Ty) -> Outcome<u64> {
    program.layout(ty).map(|layout| layout.size).ok_or("it needs the size of an incomplete type")
}
