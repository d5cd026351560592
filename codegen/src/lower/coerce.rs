//! Reads and writes an object's bytes as the value that a calling convention wants.

use llvm::ir::{Type, Value};

use super::place::Place;
use super::{BodyCx, align_at};

/// A pointer and its alignment.
type Aligned<'ctx> = (Value<'ctx>, u64);

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(crate) fn struct_field(&self, ty: Type<'ctx>, at: Aligned<'ctx>, index: u32, name: &str) -> Aligned<'ctx> {
        (self.ir.field_gep(ty, at.0, index, name), align_at(at.1, self.ir.offset_of(ty, index)))
    }

    /// Steps into first fields for as long as they hold all of `wanted`.
    fn dive(&self, place: Place<'ctx>, wanted: Type<'ctx>) -> (Value<'ctx>, Type<'ctx>) {
        let ir = self.ir;
        let (mut pointer, mut ty) = (place.pointer, self.cx.memory_type(place.ty));
        while ty != wanted
            && let Some(first) = ty.fields().next()
            && ir.bits_of(first).div_ceil(8) >= ir.size_of(wanted).min(ir.size_of(ty))
        {
            (pointer, ty) = (ir.field_gep(ty, pointer, 0, "coerce.dive"), first);
        }
        (pointer, ty)
    }

    fn coercion_slot(&self, ty: Type<'ctx>, place: Place<'ctx>) -> Aligned<'ctx> {
        let align = place.align.max(self.ir.align_of(ty));
        (self.stack_slot(ty, align, "tmp.coerce").1, align)
    }

    pub(super) fn load_as(&self, place: Place<'ctx>, wanted: Type<'ctx>) -> Value<'ctx> {
        let ir = self.ir;
        let (pointer, ty) = self.dive(place, wanted);
        if ty.int_bits().is_some() && wanted.int_bits().is_some() {
            return ir.int_cast(ir.load(ty, pointer, place.align, false, ""), wanted, false, "coerce.val.ii");
        }
        if ir.size_of(ty) >= ir.size_of(wanted) {
            return ir.load(wanted, pointer, place.align, false, "");
        }
        let slot = self.coercion_slot(wanted, place);
        ir.memcpy(slot, (pointer, place.align), ir.size_of(ty), false);
        ir.load(wanted, slot.0, slot.1, false, "")
    }

    pub(super) fn store_as(&self, value: Value<'ctx>, place: Place<'ctx>) {
        let (ir, ty, size) = (self.ir, value.ty(), self.cx.size(place.ty));
        let (pointer, _) = self.dive(place, ty);
        let volatile = place.ty.is_volatile();
        if let Some(bits) = ty.int_bits() {
            let stored = ir.int_type(bits.next_multiple_of(8).min(size as u32 * 8));
            ir.store(ir.int_cast(value, stored, false, "coerce.val.ii"), pointer, place.align, volatile);
        } else if ir.size_of(ty) > size {
            let slot = self.coercion_slot(ty, place);
            ir.store(value, slot.0, slot.1, false);
            ir.memcpy((pointer, place.align), slot, size, volatile);
        } else if ty.is_struct() {
            for index in 0..ty.fields().len() as u32 {
                let (field, align) = self.struct_field(ty, (pointer, place.align), index, "");
                ir.store(ir.extract_field(value, index, ""), field, align, volatile);
            }
        } else {
            ir.store(value, pointer, place.align, volatile);
        }
    }
}
