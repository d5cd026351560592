//! Types. Every dimension is a power of two, so a position in a tensor is a string of bits: those of the last
//! dimension lowest.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

use crate::float::Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Int(u32),
    Index,
    Float(Float),
}

/// A number behind `depth` pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub number: Number,
    pub depth: u32,
}

pub type Shape = SmallVec<[u32; 4]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// Empty for a scalar.
    pub shape: Shape,
    pub element: Element,
    /// It describes memory that is read and written in tensors of this type.
    pub is_descriptor: bool,
}

impl Element {
    pub const BOOL: Element = Element::int(1);
    pub const I32: Element = Element::int(32);
    pub const I64: Element = Element::int(64);

    pub const fn int(bits: u32) -> Element {
        Element { number: Number::Int(bits), depth: 0 }
    }

    pub const fn float(float: Float) -> Element {
        Element { number: Number::Float(float), depth: 0 }
    }

    pub fn named(name: &str) -> Option<Element> {
        let number = match name {
            "index" => Number::Index,
            "i1" | "i8" | "i16" | "i32" | "i64" => Number::Int(name[1..].parse().ok()?),
            _ => Number::Float(Float::ALL.into_iter().find(|float| float.format().name == name)?),
        };
        Some(Element { number, depth: 0 })
    }

    pub fn pointer(self) -> Element {
        Element { depth: self.depth + 1, ..self }
    }

    pub fn pointee(self) -> Option<Element> {
        Some(Element { depth: self.depth.checked_sub(1)?, ..self })
    }

    pub fn is_pointer(self) -> bool {
        self.depth > 0
    }

    pub fn is_int(self) -> bool {
        !self.is_pointer() && !self.is_float()
    }

    pub fn is_float(self) -> bool {
        self.as_float().is_some()
    }

    pub fn as_float(self) -> Option<Float> {
        if let (Number::Float(float), 0) = (self.number, self.depth) { Some(float) } else { None }
    }

    pub fn bits(self) -> u32 {
        match (self.number, self.depth) {
            (Number::Int(bits), 0) => bits,
            (Number::Float(float), 0) => float.format().bits,
            _ => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The signed integer that has these bits.
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    pub fn truncate(self, value: i64) -> u64 {
        value as u64 & u64::MAX >> (64 - self.bits())
    }
}

impl Type {
    pub fn new(shape: &[u32], element: Element) -> Type {
        Type { shape: shape.into(), element, is_descriptor: false }
    }

    pub fn scalar(element: Element) -> Type {
        Type::new(&[], element)
    }

    /// The same shape.
    pub fn with(&self, element: Element) -> Type {
        Type::new(&self.shape, element)
    }

    pub fn is_scalar(&self) -> bool {
        self.shape.is_empty()
    }

    /// What is loaded through these pointers.
    pub fn pointee(&self) -> Option<Type> {
        Some(self.with(self.element.pointee()?))
    }

    /// The number of bits in a position.
    pub fn position_bits(&self) -> u32 {
        self.shape.iter().map(|size| size.ilog2()).sum()
    }

    /// The bits of a position that count along `axis`.
    pub fn axis_bits(&self, axis: usize) -> Range<u32> {
        let start = self.shape[axis + 1..].iter().map(|size| size.ilog2()).sum();
        start..start + self.shape[axis].ilog2()
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.pointee(), self.number) {
            (Some(pointee), _) => write!(out, "!tt.ptr<{pointee}>"),
            (_, Number::Int(bits)) => write!(out, "i{bits}"),
            (_, Number::Index) => out.write_str("index"),
            (_, Number::Float(float)) => out.write_str(float.format().name),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_scalar() {
            return self.element.fmt(out);
        }
        out.write_str(if self.is_descriptor { "!tt.tensordesc<" } else { "tensor<" })?;
        self.shape.iter().try_for_each(|size| write!(out, "{size}x"))?;
        write!(out, "{}>", self.element)
    }
}
