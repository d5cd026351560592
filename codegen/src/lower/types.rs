//! The LLVM type of each HIR type.

use hir::{FloatKind, IntKind, Record, Ty, TypeKind};
use llvm::ir::Type;

use super::ModuleCx;
use crate::gpu;

const BUFFER_RESOURCE_SPACE: u32 = 8;

impl<'a, 'ctx> ModuleCx<'a, 'ctx> {
    /// As held in a register, where `bool` is one bit.
    pub fn value_type(&self, ty: Ty) -> Type<'ctx> {
        if self.is_bool(ty) { self.ir.int_type(1) } else { self.memory_type(ty) }
    }

    /// What has no size is a byte, as pointer arithmetic on `void` needs.
    pub fn memory_type(&self, ty: Ty) -> Type<'ctx> {
        let ir = self.ir;
        self.types.get(ty.bare(), || match self.kind(ty) {
            TypeKind::Int(kind) => ir.int_type(kind.bits()),
            TypeKind::Float(FloatKind::BFloat16) => ir.bfloat_type(),
            TypeKind::Float(FloatKind::Float16 | FloatKind::Fp16) => ir.half_type(),
            TypeKind::Float(FloatKind::Float) => ir.float_type(),
            TypeKind::Float(FloatKind::Double | FloatKind::LongDouble) => ir.double_type(),
            TypeKind::NullPtr | TypeKind::Handle(hir::Handle::Texture) => ir.pointer_type(gpu::GENERIC),
            TypeKind::Handle(hir::Handle::Buffer) => ir.pointer_type(BUFFER_RESOURCE_SPACE),
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => ir.pointer_type(to.address_space.into()),
            TypeKind::Array { element, length } => self.memory_type(element).array(length.unwrap_or(0)),
            TypeKind::Vector { element, lanes, .. } => self.memory_type(element).vector(lanes),
            TypeKind::Record(record) => self.shape(record).ty,
            TypeKind::Enum(id) => self.memory_type(self.program.enums[id].underlying),
            TypeKind::Bool | TypeKind::Void | TypeKind::Function(_) | TypeKind::Dependent(_) | TypeKind::Opaque => {
                ir.int_type(8)
            }
        })
    }

    pub(super) fn kind(&self, ty: Ty) -> TypeKind {
        self.program.types.kind(ty)
    }

    /// Zero for a type with no layout.
    pub fn size(&self, ty: Ty) -> u64 {
        self.program.layout(ty).map_or(0, |layout| layout.size)
    }

    /// Leaves out the tail padding that a derived class may use.
    pub(super) fn data_size(&self, ty: Ty) -> u64 {
        self.record(ty).map_or_else(|| self.size(ty), |record| record.data_size)
    }

    pub(super) fn align(&self, ty: Ty) -> u64 {
        self.program.layout(self.program.types.innermost(ty)).map_or(1, |layout| layout.align)
    }

    pub(super) fn record(&self, ty: Ty) -> Option<&'a Record> {
        self.program.types.record(ty).map(|record| &self.program.records[record])
    }

    pub(super) fn is_empty_record(&self, ty: Ty) -> bool {
        self.record(ty).is_some_and(|record| record.is_empty)
    }

    pub(super) fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Record(_) | TypeKind::Array { .. })
    }

    pub(super) fn is_bool(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TypeKind::Enum(id) => self.is_bool(self.program.enums[id].underlying),
            kind => kind == TypeKind::Bool,
        }
    }

    /// The type of a vector's lanes; any other type is its own.
    pub(super) fn lane_type(&self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    pub(super) fn lanes(&self, ty: Ty) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Vector { lanes, .. } => Some(lanes),
            _ => None,
        }
    }

    /// For scalars and vectors.
    pub(super) fn is_float(&self, ty: Ty) -> bool {
        matches!(self.kind(self.lane_type(ty)), TypeKind::Float(_))
    }

    /// For scalars and vectors.
    pub(super) fn is_signed(&self, ty: Ty) -> bool {
        self.program.int_kind(self.lane_type(ty)).is_some_and(IntKind::is_signed)
    }

    /// The address space that a pointer or reference points into.
    pub fn pointer_space(&self, ty: Ty) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::NullPtr => Some(gpu::GENERIC),
            _ => self.program.types.pointee(ty).map(|to| to.address_space.into()),
        }
    }

    /// `void` for what is no pointer or reference.
    pub(super) fn pointee(&self, ty: Ty) -> Ty {
        self.program.types.pointee(ty).unwrap_or(Ty::VOID)
    }
}
