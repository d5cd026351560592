//! Expressions that name memory, with what is known of its alignment and aliasing.

use hir::{CastKind, ExprId, ExprKind, FieldRole, GlobalId, RecordId, Storage, Ty, TypeKind};
use llvm::ir::{Value, Wrap};

use super::aggregate::Destination;
use super::alias::Alias;
use super::record::BitField;
use super::{BodyCx, align_at};
use crate::gpu;

#[derive(Clone, Copy)]
pub(super) struct Place<'ctx> {
    pub pointer: Value<'ctx>,
    pub ty: Ty,
    pub align: u64,
    /// The alignment comes from a declaration, so a pointer cast does not change it.
    pub is_declared: bool,
    pub alias: Alias,
}

impl<'ctx> Place<'ctx> {
    pub fn declared(pointer: Value<'ctx>, ty: Ty, align: u64) -> Self {
        Place { pointer, ty, align, is_declared: true, alias: Alias::Typed }
    }
}

/// What can be assigned to.
pub(super) enum Lvalue<'ctx> {
    Whole(Place<'ctx>),
    /// The place has the access unit's address and the field's type.
    Bits(Place<'ctx>, BitField),
    Lane(Place<'ctx>, Value<'ctx>),
    Lanes(Place<'ctx>, Box<[u32]>),
}

impl<'ctx> Lvalue<'ctx> {
    /// The memory that it is all or part of.
    pub fn storage(&self) -> Place<'ctx> {
        let (Lvalue::Whole(place) | Lvalue::Bits(place, _) | Lvalue::Lane(place, _) | Lvalue::Lanes(place, _)) = *self;
        place
    }
}

impl<'ctx> BodyCx<'_, 'ctx> {
    /// A value is first put in memory.
    pub(super) fn place(&mut self, id: ExprId) -> Place<'ctx> {
        match self.lvalue(id) {
            Lvalue::Whole(place) => place,
            Lvalue::Lane(vector, index) => {
                let first = Place { ty: self.ty(id), alias: Alias::Any, ..vector };
                self.element(first, index, Wrap::InBounds, "arrayidx")
            }
            Lvalue::Bits(place, _) | Lvalue::Lanes(place, _) => {
                self.cx.error(self.expr(id).span, "a bit-field or swizzle has no address, and one is needed here");
                place
            }
        }
    }

    pub(super) fn lvalue(&mut self, id: ExprId) -> Lvalue<'ctx> {
        let (expr, ir) = (self.expr(id), self.ir);
        let place = match expr.kind {
            _ if !expr.is_place => {
                let place = self.scratch(expr.ty, "tmp");
                self.initialize(id, Destination::new(place));
                place
            }
            ExprKind::Local(local) => self.locals[&local],
            ExprKind::Global(global) => self.global_place(global, expr.ty.address_space.into()),
            ExprKind::Function(function) => Place::declared(self.cx.function(function).0, expr.ty, 1),
            ExprKind::Deref(pointer) => self.pointee(pointer),
            ExprKind::Index { base, index } => self.subscript(base, index, expr.ty),
            ExprKind::Field { base, record, field } => {
                let base = self.place(base);
                return self.field(base, record, field, expr.ty);
            }
            ExprKind::Lane { base, index } => {
                let (vector, lanes) = self.vector_place(base);
                let index = self.lane_index(index);
                let lanes = lanes.map(|lanes| lanes.iter().map(|&lane| ir.int(64, lane)).collect::<Vec<_>>());
                return Lvalue::Lane(
                    vector,
                    lanes.map_or(index, |lanes| ir.extract_lane(ir.const_vector(&lanes), index, "")),
                );
            }
            ExprKind::Swizzle { base, ref lanes } => {
                let (vector, outer) = self.vector_place(base);
                let through =
                    |&lane: &u32| outer.as_ref().map_or(lane, |outer| *outer.get(lane as usize).unwrap_or(&u32::MAX));
                return Lvalue::Lanes(vector, lanes.iter().map(through).collect());
            }
            ExprKind::Temporary { local, init, extended } => self.temporary(local, init, extended, false),
            ExprKind::Assign { place, value } if self.cx.is_aggregate(expr.ty) => self.assign_aggregate(place, value),
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } => return self.modify(expr).0,
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.choose_place(condition, then, otherwise, expr.ty);
            }
            ExprKind::Comma(first, last) => {
                self.discard(first);
                return self.lvalue(last);
            }
            ExprKind::Cast { kind: CastKind::Identity, value } => self.place(value),
            ExprKind::UnderConstruction => {
                let innermost = self.under_construction.iter().rfind(|place| place.ty.bare() == expr.ty.bare());
                *innermost.expect("an aggregate of this type is being built")
            }
            ref kind => unreachable!("{kind:?} is not a place"),
        };
        Lvalue::Whole(Place { ty: expr.ty, ..place })
    }

    fn vector_place(&mut self, id: ExprId) -> (Place<'ctx>, Option<Box<[u32]>>) {
        match self.lvalue(id) {
            Lvalue::Lanes(vector, lanes) => (vector, Some(lanes)),
            vector => (vector.storage(), None),
        }
    }

    pub(super) fn lane_index(&mut self, id: ExprId) -> Value<'ctx> {
        let index = self.scalar(id);
        index.as_int().map_or(index, |index| self.ir.int(64, index))
    }

    pub(super) fn global_place(&self, id: GlobalId, address_space: u32) -> Place<'ctx> {
        let (ir, global) = (self.ir, &self.cx.program.globals[id]);
        let mut pointer = self.cx.variable(id);
        if global.storage == Storage::Managed && self.cx.abi.manages_through_pointers {
            pointer = ir.load(ir.pointer_type(gpu::GLOBAL), pointer, 8, false, "ld.managed");
        }
        Place::declared(ir.space_cast(pointer, address_space, ""), global.ty, global.align.max(1))
    }

    /// What a pointer value points to.
    pub(super) fn pointee(&mut self, id: ExprId) -> Place<'ctx> {
        let (cx, expr) = (self.cx, self.expr(id));
        let ty = cx.pointee(expr.ty);
        let natural = |pointer| Place { is_declared: false, ..Place::declared(pointer, ty, cx.align(ty)) };
        match expr.kind {
            ExprKind::AddressOf(place) => Place { ty, ..self.place(place) },
            ExprKind::Decay(array) => {
                let array = self.place(array);
                let pointer = match cx.kind(array.ty) {
                    TypeKind::Array { length: None, .. } => array.pointer,
                    _ => self.ir.gep(
                        cx.memory_type(array.ty),
                        array.pointer,
                        &[self.ir.int(64, 0); 2],
                        Wrap::InBounds,
                        "arraydecay",
                    ),
                };
                Place { pointer, ty, alias: array.alias.subobject(), ..array }
            }
            ExprKind::Offset { pointer, index, subtract } => {
                let (base, count) = (self.pointee(pointer), self.scalar(index));
                let align = self.element_align(base, count);
                Place {
                    pointer: self.offset(base.pointer, expr.ty, count, self.ty(index), subtract),
                    ty,
                    align,
                    ..base
                }
            }
            ExprKind::Cast { kind: CastKind::Identity | CastKind::PointerToPointer, value }
                if cx.pointee(self.ty(value)).bare() != Ty::VOID =>
            {
                let inner = self.pointee(value);
                let pointer = self.ir.space_cast(inner.pointer, ty.address_space.into(), "");
                if inner.ty.bare() == ty.bare() {
                    return Place { pointer, ty, ..inner };
                }
                let keeps_align = inner.is_declared || ty.bare() == Ty::VOID || cx.program.types.is_reference(expr.ty);
                let align = if keeps_align { inner.align } else { cx.align(ty) };
                Place { pointer, ty, align, alias: inner.alias.subobject(), ..inner }
            }
            _ => natural(self.scalar(id)),
        }
    }

    fn subscript(&mut self, base: ExprId, index: ExprId, ty: Ty) -> Place<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let array = if let ExprKind::Decay(array) = self.expr(base).kind { Some(array) } else { None };
        let base = match array {
            Some(array) => self.place(array),
            None => self.pointee(base),
        };
        let signed = cx.is_signed(self.ty(index));
        let index = ir.int_cast(self.scalar(index), ir.int_type(64), signed, "idxprom");
        let wrap = if signed { Wrap::InBounds } else { Wrap::Forward };
        if array.is_none() {
            let alias = if index.is_zero() { base.alias } else { base.alias.subobject() };
            return self.element(Place { ty, alias, ..base }, index, wrap, "arrayidx");
        }
        let pointer = ir.gep(cx.memory_type(base.ty), base.pointer, &[ir.int(64, 0), index], wrap, "arrayidx");
        let first = Place { pointer, ty, alias: base.alias.subobject(), ..base };
        Place { align: self.element_align(first, index), ..first }
    }

    pub(super) fn element(&self, first: Place<'ctx>, index: Value<'ctx>, wrap: Wrap, name: &str) -> Place<'ctx> {
        let pointer = self.ir.gep(self.cx.memory_type(first.ty), first.pointer, &[index], wrap, name);
        Place { pointer, align: self.element_align(first, index), ..first }
    }

    fn element_align(&self, first: Place<'ctx>, index: Value<'ctx>) -> u64 {
        let size = self.cx.size(first.ty).max(1);
        align_at(first.align, index.as_int().map_or(size, |index| size.wrapping_mul(index as u64)))
    }

    /// `ty` is the field's type with the qualifiers that it gets from `base`.
    pub(super) fn field(&self, base: Place<'ctx>, record: RecordId, index: u32, ty: Ty) -> Lvalue<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let (field, record_shape) = (&cx.program.records[record].fields[index as usize], cx.shape(record));
        let shape = record_shape.fields[index as usize];
        let is_base = field.role == FieldRole::Base;
        let pointer = match shape.index {
            Some(0) if shape.bits.is_some() => base.pointer,
            Some(element) if !is_base => ir.field_gep(record_shape.ty, base.pointer, element, &field.name),
            _ => ir.byte_gep(base.pointer, shape.offset as i64, Wrap::InBounds, if is_base { "add.ptr" } else { "" }),
        };
        let (align, alias) = (align_at(base.align, shape.offset), cx.member_alias(base.alias, record, index));
        let place = Place { pointer, ty, align, is_declared: base.is_declared || !is_base, alias };
        shape.bits.map_or(Lvalue::Whole(place), |bits| Lvalue::Bits(place, bits))
    }
}
