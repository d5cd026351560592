//! A thread's values and their types.
//!
//! Triton's integers have no sign, so they are kept as unsigned, which wraps. `bf16` and the 8-bit floats are kept as
//! their bits.

use hir::{FloatKind, IntKind, LocalId, Ty, TypeKind};

use super::Builder;
use crate::float::Float;
use crate::types::Element;

pub const GLOBAL: u16 = 1;
pub const SHARED: u16 = 3;

pub const U8: Ty = Ty::int(IntKind::UnsignedChar);
pub const U16: Ty = Ty::int(IntKind::UnsignedShort);
pub const U32: Ty = Ty::UNSIGNED;
pub const U64: Ty = Ty::SIZE;
pub const F16: Ty = Ty::float(FloatKind::Float16);

const SIGNED: [(Ty, Ty); 4] =
    [(U8, Ty::int(IntKind::SignedChar)), (U16, Ty::int(IntKind::Short)), (U32, Ty::INT), (U64, Ty::LONG)];

/// A number, pointer or vector. Its type may differ from its local's in sign or pointee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub ty: Ty,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Bits(u64),
    Local(LocalId),
}

impl Scalar {
    pub const TRUE: Scalar = Scalar::constant(Ty::BOOL, 1);
    pub const FALSE: Scalar = Scalar::constant(Ty::BOOL, 0);

    pub const fn constant(ty: Ty, bits: u64) -> Scalar {
        Scalar { ty, source: Source::Bits(bits) }
    }

    pub fn word(value: u32) -> Scalar {
        Scalar::constant(U32, value.into())
    }

    pub fn single(value: f32) -> Scalar {
        Scalar::constant(Ty::FLOAT, value.to_bits().into())
    }

    /// A constant of the same type.
    pub fn like(self, bits: u64) -> Scalar {
        Scalar::constant(self.ty, bits)
    }

    pub fn bits(self) -> Option<u64> {
        if let Source::Bits(bits) = self.source { Some(bits) } else { None }
    }

    pub fn signed(self) -> Scalar {
        Scalar { ty: signed_type(self.ty), ..self }
    }

    pub fn unsigned(self) -> Scalar {
        Scalar { ty: SIGNED.iter().find(|pair| pair.1 == self.ty).map_or(self.ty, |pair| pair.0), ..self }
    }
}

pub fn signed_type(ty: Ty) -> Ty {
    SIGNED.iter().find(|pair| pair.0 == ty).map_or(ty, |pair| pair.1)
}

pub fn unsigned_type(bytes: u32) -> Ty {
    SIGNED[bytes.ilog2() as usize].0
}

impl Builder<'_> {
    pub fn type_of(&mut self, element: Element) -> Ty {
        match element.as_float() {
            _ if element.is_pointer() => self.pointer(U8, GLOBAL),
            _ if element == Element::BOOL => Ty::BOOL,
            Some(Float::Half) => F16,
            Some(Float::Single) => Ty::FLOAT,
            Some(Float::Double) => Ty::DOUBLE,
            _ => unsigned_type(element.bytes()),
        }
    }

    pub fn pointer(&mut self, mut to: Ty, space: u16) -> Ty {
        to.address_space = space;
        self.program.types.pointer(to)
    }

    pub fn vector_type(&mut self, element: Ty, lanes: usize) -> Ty {
        if lanes == 1 {
            element
        } else {
            self.program.types.intern(TypeKind::Vector { element, lanes: lanes as u32, ext: true })
        }
    }

    pub fn kind(&self, ty: Ty) -> TypeKind {
        self.program.types.kind(ty)
    }

    pub fn size_of(&self, ty: Ty) -> u32 {
        self.program.layout(ty).map_or(0, |layout| layout.size as u32)
    }

    /// The type that stands for `ty` in memory, where there are no vectors of `bool`s or pointers.
    pub fn stored_type(&self, ty: Ty) -> Ty {
        if let TypeKind::Float(_) = self.kind(ty) { ty } else { unsigned_type(self.size_of(ty)) }
    }
}
