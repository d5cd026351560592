//! Interned types. Both vendors' GPUs use the LP64 model of their x86-64 host.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{EnumId, RecordId};

/// A type with its qualifiers. An array's qualifiers are those of its element, and are kept on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    index: u32,
    pub quals: Quals,
    /// From `__attribute__((address_space(N)))`; zero is the generic space.
    pub address_space: u16,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Quals: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Bool,
    Int(IntKind),
    Float(FloatKind),
    NullPtr,
    Handle(Handle),
    Pointer(Ty),
    /// In a body a reference is a pointer value: sema writes out every `Deref` and `AddressOf`.
    Reference {
        to: Ty,
        rvalue: bool,
    },
    Array {
        element: Ty,
        length: Option<u64>,
    },
    /// `ext` tells `ext_vector_type` from `vector_size`.
    Vector {
        element: Ty,
        lanes: u32,
        ext: bool,
    },
    Record(RecordId),
    Enum(EnumId),
    Function(SignatureId),
    /// Stands for a template parameter or something built on one, in a table of sema's. Never reaches codegen.
    Dependent(u32),
    /// A host type that we cannot know. Never reaches codegen.
    Opaque,
}

/// The types that only AMD's builtins can look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    Buffer,
    /// Points to an image's descriptor.
    Texture,
}

impl Handle {
    pub fn name(self) -> &'static str {
        match self {
            Handle::Buffer => "__amdgpu_buffer_rsrc_t",
            Handle::Texture => "__amdgpu_texture_t",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntKind {
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    WideChar,
    Char8,
    Char16,
    Char32,
}

impl IntKind {
    #[rustfmt::skip]
    pub const ALL: [IntKind; 17] = {
        use IntKind::*;
        [
            Char, SignedChar, UnsignedChar, Short, UnsignedShort, Int, UnsignedInt, Long, UnsignedLong, LongLong,
            UnsignedLongLong, Int128, UnsignedInt128, WideChar, Char8, Char16, Char32,
        ]
    };

    pub fn bits(self) -> u32 {
        use IntKind::*;
        match self {
            Char | SignedChar | UnsignedChar | Char8 => 8,
            Short | UnsignedShort | Char16 => 16,
            Int | UnsignedInt | WideChar | Char32 => 32,
            Long | UnsignedLong | LongLong | UnsignedLongLong => 64,
            Int128 | UnsignedInt128 => 128,
        }
    }

    pub fn is_signed(self) -> bool {
        use IntKind::*;
        matches!(self, Char | SignedChar | Short | Int | Long | LongLong | Int128 | WideChar)
    }

    /// Truncates `value` to this type and extends it again by the type's sign: the form all constants are kept in.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        if self.is_signed() { value << unused >> unused } else { ((value as u128) << unused >> unused) as i128 }
    }
}

/// In order of conversion rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatKind {
    BFloat16,
    Float16,
    /// `__fp16`, a storage format whose arithmetic is done in `float`.
    Fp16,
    Float,
    Double,
    /// The same format as `double` on a GPU.
    LongDouble,
}

impl FloatKind {
    pub const ALL: [FloatKind; 6] =
        [Self::BFloat16, Self::Float16, Self::Fp16, Self::Float, Self::Double, Self::LongDouble];

    pub fn bits(self) -> u32 {
        match self {
            Self::BFloat16 | Self::Float16 | Self::Fp16 => 16,
            Self::Float => 32,
            Self::Double | Self::LongDouble => 64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Ty,
    pub params: Box<[Ty]>,
    pub variadic: bool,
}

const LEAVES: [TypeKind; 4] = [TypeKind::Void, TypeKind::Bool, TypeKind::NullPtr, TypeKind::Opaque];

impl Ty {
    pub const VOID: Ty = Ty::at(0);
    pub const BOOL: Ty = Ty::at(1);
    pub const NULLPTR: Ty = Ty::at(2);
    pub const OPAQUE: Ty = Ty::at(3);
    pub const CHAR: Ty = Ty::int(IntKind::Char);
    pub const INT: Ty = Ty::int(IntKind::Int);
    pub const UNSIGNED: Ty = Ty::int(IntKind::UnsignedInt);
    pub const LONG: Ty = Ty::int(IntKind::Long);
    pub const SIZE: Ty = Ty::int(IntKind::UnsignedLong);
    pub const FLOAT: Ty = Ty::float(FloatKind::Float);
    pub const DOUBLE: Ty = Ty::float(FloatKind::Double);

    const fn at(index: usize) -> Ty {
        Ty { index: index as u32, quals: Quals::empty(), address_space: 0 }
    }

    pub const fn int(kind: IntKind) -> Ty {
        Ty::at(LEAVES.len() + kind as usize)
    }

    pub const fn float(kind: FloatKind) -> Ty {
        Ty::at(LEAVES.len() + IntKind::ALL.len() + kind as usize)
    }

    /// Drops the qualifiers and address space. For a type that may be an array, use [`Types::unqualified`].
    pub fn bare(self) -> Ty {
        Ty::at(self.index as usize)
    }

    pub fn is_const(self) -> bool {
        self.quals.contains(Quals::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.quals.contains(Quals::VOLATILE)
    }
}

pub struct Types {
    kinds: IndexSet<TypeKind, FxBuildHasher>,
    signatures: IndexSet<Signature, FxBuildHasher>,
}

impl Default for Types {
    fn default() -> Self {
        let numbers = IntKind::ALL.map(TypeKind::Int).into_iter().chain(FloatKind::ALL.map(TypeKind::Float));
        Types { kinds: LEAVES.into_iter().chain(numbers).collect(), signatures: IndexSet::default() }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Ty {
        let ty = Ty::at(self.kinds.insert_full(kind).0);
        match kind {
            TypeKind::Array { element, .. } => Ty { index: ty.index, ..element },
            _ => ty,
        }
    }

    pub fn kind(&self, ty: Ty) -> TypeKind {
        self.kinds[ty.index as usize]
    }

    pub fn signature(&self, id: SignatureId) -> &Signature {
        &self.signatures[id.0 as usize]
    }

    pub fn function(&mut self, signature: Signature) -> Ty {
        let id = SignatureId(self.signatures.insert_full(signature).0 as u32);
        self.intern(TypeKind::Function(id))
    }

    pub fn pointer(&mut self, to: Ty) -> Ty {
        self.intern(TypeKind::Pointer(to))
    }

    pub fn array(&mut self, element: Ty, length: Option<u64>) -> Ty {
        self.intern(TypeKind::Array { element, length })
    }

    /// Collapses a reference to a reference, C++17 [dcl.ref].
    pub fn reference(&mut self, to: Ty, rvalue: bool) -> Ty {
        match self.kind(to) {
            TypeKind::Reference { to, rvalue: inner } => self.reference(to, rvalue && inner),
            _ => self.intern(TypeKind::Reference { to, rvalue }),
        }
    }

    /// Replaces the qualifiers, through arrays. References and functions take none but `restrict`.
    pub fn requalified(&mut self, ty: Ty, quals: Quals, address_space: u16) -> Ty {
        match self.kind(ty) {
            TypeKind::Array { element, length } => {
                let element = self.requalified(element, quals, address_space);
                self.array(element, length)
            }
            TypeKind::Reference { .. } | TypeKind::Function(_) => Ty { quals: quals & Quals::RESTRICT, ..ty },
            _ => Ty { quals, address_space, ..ty },
        }
    }

    pub fn qualified(&mut self, ty: Ty, more: Quals) -> Ty {
        if ty.quals.contains(more) { ty } else { self.requalified(ty, ty.quals | more, ty.address_space) }
    }

    pub fn unqualified(&mut self, ty: Ty) -> Ty {
        if ty == ty.bare() { ty } else { self.requalified(ty, Quals::empty(), 0) }
    }

    /// What a pointer or reference refers to.
    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        match self.kind(ty) {
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn record(&self, ty: Ty) -> Option<RecordId> {
        match self.kind(ty) {
            TypeKind::Record(record) => Some(record),
            _ => None,
        }
    }

    pub fn is_reference(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Reference { .. })
    }

    pub fn without_reference(&self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TypeKind::Reference { to, .. } => to,
            _ => ty,
        }
    }

    /// The element type under all array dimensions.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let TypeKind::Array { element, .. } = self.kind(ty) {
            ty = element;
        }
        ty
    }
}
