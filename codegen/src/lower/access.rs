//! Loads and stores.

use hir::{Ty, TypeKind};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::Value;

use super::BodyCx;
use super::alias::Alias;
use super::place::{Lvalue, Place};
use super::record::BitField;

impl<'ctx> BodyCx<'_, 'ctx> {
    /// The value as it is in memory.
    pub(super) fn load_bits(&self, place: Place<'ctx>, name: &str) -> Value<'ctx> {
        let load =
            self.ir.load(self.cx.memory_type(place.ty), place.pointer, place.align, place.ty.is_volatile(), name);
        self.cx.tag_access(load, place.ty, place.alias);
        load
    }

    pub(super) fn load(&self, place: Place<'ctx>) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let load = self.load_bits(place, "");
        if let TypeKind::Reference { to, .. } = cx.kind(place.ty) {
            if to.address_space == 0 {
                ir.attach(load, cx.kinds.nonnull, ir.node(&[]));
            }
            if cx.align(to) > 1 {
                ir.attach(load, cx.kinds.align, ir.node(&[ir.int(64, cx.align(to)).metadata()]));
            }
        }
        if !cx.is_bool(place.ty) {
            return load;
        }
        if cx.optimizing() {
            ir.attach(load, cx.kinds.range, ir.node(&[0, 2].map(|bound| ir.int(8, bound).metadata())));
            ir.attach(load, cx.kinds.noundef, ir.node(&[]));
        }
        ir.cast(Op::Trunc, load, ir.int_type(1), "loadedv")
    }

    pub(super) fn store(&self, value: Value<'ctx>, place: Place<'ctx>) {
        let store = self.ir.store(self.to_memory(value, place.ty), place.pointer, place.align, place.ty.is_volatile());
        self.cx.tag_access(store, place.ty, place.alias);
    }

    pub(super) fn to_memory(&self, value: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        if self.cx.is_bool(ty) { self.ir.cast(Op::ZExt, value, self.ir.int_type(8), "storedv") } else { value }
    }

    pub(super) fn read(&self, lvalue: &Lvalue<'ctx>) -> Value<'ctx> {
        match *lvalue {
            Lvalue::Whole(place) => self.load(place),
            Lvalue::Bits(place, bits) => self.read_bits(place, bits),
            Lvalue::Lane(vector, index) => self.ir.extract_lane(self.load(untagged(vector)), index, ""),
            Lvalue::Lanes(vector, ref lanes) => self.swizzle(self.load(untagged(vector)), vector.ty, lanes),
        }
    }

    pub(super) fn write(&self, value: Value<'ctx>, lvalue: &Lvalue<'ctx>) {
        let ir = self.ir;
        match *lvalue {
            Lvalue::Whole(place) => self.store(value, place),
            Lvalue::Bits(place, bits) => self.write_bits(value, place, bits),
            Lvalue::Lane(vector, index) => {
                self.store(ir.insert_lane(self.load(untagged(vector)), value, index, ""), untagged(vector));
            }
            Lvalue::Lanes(vector, ref lanes) => {
                let (old, count) = (self.load(untagged(vector)), self.cx.lanes(vector.ty).unwrap_or(1));
                let source = |lane| lanes.iter().position(|&written| written == lane).map(|index| index as u32);
                let new = if (0..count).all(|lane| source(lane).is_some()) {
                    ir.shuffle(value, None, (0..count).map(source), "")
                } else {
                    let widened = (0..count).map(|lane| ((lane as usize) < lanes.len()).then_some(lane));
                    let merged = (0..count).map(|lane| Some(source(lane).map_or(lane, |index| count + index)));
                    ir.shuffle(old, Some(ir.shuffle(value, None, widened, "")), merged, "")
                };
                self.store(new, untagged(vector));
            }
        }
    }

    /// The high half of an odd vector names a lane past its end, which has no value.
    pub(super) fn swizzle(&self, vector: Value<'ctx>, ty: Ty, lanes: &[u32]) -> Value<'ctx> {
        let count = self.cx.lanes(ty).unwrap_or(1);
        self.ir.shuffle(vector, None, lanes.iter().map(|&lane| (lane < count).then_some(lane)), "")
    }

    fn load_unit(&self, place: Place<'ctx>, bits: BitField) -> Value<'ctx> {
        self.ir.load(self.ir.int_type(bits.unit_bits), place.pointer, place.align, place.ty.is_volatile(), "bf.load")
    }

    fn shifted(&self, op: Op, value: Value<'ctx>, count: u32, name: &str) -> Value<'ctx> {
        if count == 0 { value } else { self.ir.binary(op, value, value.ty().int(count), name) }
    }

    fn read_bits(&self, place: Place<'ctx>, bits: BitField) -> Value<'ctx> {
        self.field_of_unit(self.load_unit(place, bits), place.ty, bits)
    }

    fn field_of_unit(&self, unit: Value<'ctx>, ty: Ty, bits: BitField) -> Value<'ctx> {
        let (signed, above) = (self.cx.is_signed(ty), bits.unit_bits - bits.shift - bits.width);
        let value = if signed {
            self.shifted(Op::AShr, self.shifted(Op::Shl, unit, above, "bf.shl"), bits.shift + above, "bf.ashr")
        } else {
            let low = self.shifted(Op::LShr, unit, bits.shift, "bf.lshr");
            if above == 0 { low } else { self.ir.binary(Op::And, low, self.low_bits(bits), "bf.clear") }
        };
        self.ir.int_cast(value, self.cx.value_type(ty), signed, "bf.cast")
    }

    fn low_bits(&self, bits: BitField) -> Value<'ctx> {
        self.shifted(Op::LShr, self.ir.int_type(bits.unit_bits).all_ones(), bits.unit_bits - bits.width, "")
    }

    fn write_bits(&self, value: Value<'ctx>, place: Place<'ctx>, bits: BitField) {
        let ir = self.ir;
        let mut unit = ir.int_cast(value, ir.int_type(bits.unit_bits), false, "");
        if bits.width != bits.unit_bits {
            let (old, mask) = (self.load_unit(place, bits), self.low_bits(bits));
            if !self.cx.is_bool(place.ty) {
                unit = ir.binary(Op::And, unit, mask, "bf.value");
            }
            unit = self.shifted(Op::Shl, unit, bits.shift, "bf.shl");
            let others = ir.binary(Op::And, old, ir.not(self.shifted(Op::Shl, mask, bits.shift, ""), ""), "bf.clear");
            unit = ir.binary(Op::Or, others, unit, "bf.set");
        }
        ir.store(unit, place.pointer, place.align, place.ty.is_volatile());
    }

    /// What `lvalue` holds just after `value` was written to it.
    pub(super) fn written(&self, value: Value<'ctx>, lvalue: &Lvalue<'ctx>) -> Value<'ctx> {
        match *lvalue {
            Lvalue::Whole(place) | Lvalue::Bits(place, _) if place.ty.is_volatile() => self.read(lvalue),
            Lvalue::Bits(place, bits) => {
                let unit = self.ir.int_cast(value, self.ir.int_type(bits.unit_bits), false, "");
                self.field_of_unit(unit, place.ty, BitField { shift: 0, ..bits })
            }
            _ => value,
        }
    }
}

/// An access to some lanes has neither the vector's type nor theirs.
fn untagged(vector: Place<'_>) -> Place<'_> {
    Place { alias: Alias::Unknown, ..vector }
}
