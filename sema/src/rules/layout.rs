//! Record layout without virtual bases, Itanium ABI 2.4, with GCC's packing and the System V bit-field rules.

use hir::{Field, FieldRole, Layout, Program, RecordId, RecordKind, Ty, TypeKind};
use rustc_hash::FxHashSet;

pub struct Slot {
    pub field: Field,
    /// Of the type, with a typedef's alignment. A flexible array has size zero.
    pub layout: Layout,
    /// From an `aligned` attribute.
    pub align: Option<u64>,
    pub packed: bool,
}

pub struct Shape {
    pub kind: RecordKind,
    pub align: Option<u64>,
    /// From `#pragma pack`.
    pub pack: Option<u32>,
    /// A derived class never reuses the tail padding of a POD.
    pub is_pod: bool,
}

pub fn has_virtual_table(program: &Program, record: RecordId) -> bool {
    program.records[record].fields.iter().any(|field| holds_virtual_table(program, field))
}

fn holds_virtual_table(program: &Program, field: &Field) -> bool {
    match field.role {
        FieldRole::VirtualTable => true,
        FieldRole::Base => program.types.record(field.ty).is_some_and(|base| has_virtual_table(program, base)),
        FieldRole::Member => false,
    }
}

/// Completes `record`. `slots` are in the order of [`hir::Record::fields`]. `None` if the record is too large.
pub fn lay_out(program: &mut Program, record: RecordId, shape: &Shape, mut slots: Vec<Slot>) -> Option<()> {
    let is_empty_base = |slot: &Slot| slot.field.role == FieldRole::Base && is_empty_record(program, slot.field.ty);
    let is_empty = slots.iter().all(|slot| is_empty_base(slot) || slot.field.bit_width == Some(0));
    let largest_empty_base = slots.iter().filter(|slot| is_empty_base(slot)).map(|slot| slot.layout.size).max();
    let mut builder = Builder {
        program,
        shape,
        data_bits: 0,
        size: 0,
        align: shape.align.unwrap_or(1),
        empties: FxHashSet::default(),
        empties_end: 0,
        largest_empty_base: largest_empty_base.unwrap_or(0),
    };
    let primary = slots.iter().position(|slot| holds_virtual_table(program, &slot.field));
    for index in primary.into_iter().chain((0..slots.len()).filter(|&index| Some(index) != primary)) {
        slots[index].field.offset_bits = builder.place(&slots[index])?;
    }
    let Builder { size: unpadded, align, .. } = builder;
    let size = unpadded.max(is_empty.into()).checked_next_multiple_of(align)?;
    size.checked_mul(8)?;

    let record = &mut program.records[record];
    record.fields = slots.into_iter().map(|slot| slot.field).collect();
    record.layout = Some(Layout { size, align });
    record.is_empty = is_empty;
    record.data_size = match (is_empty, shape.is_pod) {
        (true, _) => 0,
        (false, true) => size,
        (false, false) => unpadded,
    };
    Some(())
}

fn is_empty_record(program: &Program, ty: Ty) -> bool {
    program.types.record(ty).is_some_and(|record| program.records[record].is_empty)
}

struct Builder<'p> {
    program: &'p Program,
    shape: &'p Shape,
    /// The end of the last field that holds data.
    data_bits: u64,
    size: u64,
    align: u64,
    /// The empty subobjects that a later field could land on. Two of one type may not share an address.
    empties: FxHashSet<(RecordId, u64)>,
    empties_end: u64,
    largest_empty_base: u64,
}

impl Builder<'_> {
    /// Returns the offset in bits.
    fn place(&mut self, slot: &Slot) -> Option<u64> {
        if self.shape.kind == RecordKind::Union {
            self.data_bits = 0;
        }
        let offset = match (slot.field.role, slot.field.bit_width) {
            (FieldRole::Base, _) => self.place_base(slot)?.checked_mul(8)?,
            (_, Some(width)) => self.place_bit_field(slot, width.into())?,
            (_, None) => {
                let natural = if slot.packed { 1 } else { slot.layout.align };
                let offset = self.next_free(slot.field.ty, self.capped(natural.max(slot.align.unwrap_or(1))))?;
                self.data_bits = offset.checked_add(slot.layout.size)?.checked_mul(8)?;
                offset * 8
            }
        };
        self.size = self.size.max(self.data_bits.div_ceil(8));
        Some(offset)
    }

    fn capped(&self, align: u64) -> u64 {
        self.shape.pack.map_or(align, |pack| align.min(pack.into()))
    }

    fn place_base(&mut self, slot: &Slot) -> Option<u64> {
        let ty = slot.field.ty;
        let base = &self.program.records[self.program.types.record(ty)?];
        let offset = if base.is_empty && !self.conflicts(ty, 0) {
            self.align = self.align.max(slot.layout.align);
            0
        } else {
            self.next_free(ty, self.capped(slot.layout.align))?
        };
        // Later fields overlap a base's data only if they are empty bases at offset zero.
        let mut reach = self.largest_empty_base;
        if base.is_empty {
            reach = offset.checked_add(slot.layout.size)?;
            self.size = self.size.max(reach);
        } else {
            self.data_bits = offset.checked_add(base.data_size)?.checked_mul(8)?;
        }
        visit_empties(self.program, ty, offset, reach, &mut |record, at| {
            self.empties.insert((record, at));
            self.empties_end = self.empties_end.max(at + 1);
        });
        Some(offset)
    }

    fn next_free(&mut self, ty: Ty, align: u64) -> Option<u64> {
        self.align = self.align.max(align);
        let mut offset = self.data_bits.div_ceil(8).checked_next_multiple_of(align)?;
        while self.conflicts(ty, offset) {
            offset += align;
        }
        Some(offset)
    }

    fn conflicts(&self, ty: Ty, offset: u64) -> bool {
        let mut found = false;
        visit_empties(self.program, ty, offset, self.empties_end, &mut |record, at| {
            found |= self.empties.contains(&(record, at));
        });
        found
    }

    fn place_bit_field(&mut self, slot: &Slot, width: u64) -> Option<u64> {
        let unit_bits = slot.layout.size * 8;
        let requested = slot.align.unwrap_or(1);
        let natural = slot.layout.align.max(requested);
        let (start_bits, align) = if width > unit_bits {
            // Aligned as the largest integer that it could hold.
            let align = (1u64 << (width / 8).ilog2()).min(16);
            (align * 8, align)
        } else if width == 0 {
            (natural * 8, natural)
        } else if let Some(pack) = self.shape.pack {
            (slot.align.filter(|&align| align <= pack.into()).map_or(1, |align| align * 8), self.capped(natural))
        } else {
            let requested_bits = slot.align.map_or(1, |align| align * 8);
            let (align_bits, align) = if slot.packed { (requested_bits, requested) } else { (natural * 8, natural) };
            let straddles = self.data_bits % align_bits + width > unit_bits;
            (if straddles { align_bits } else { requested_bits }, align)
        };
        if !slot.field.name.is_empty() || width > unit_bits {
            self.align = self.align.max(align);
        }
        let offset = self.data_bits.checked_next_multiple_of(start_bits)?;
        self.data_bits = offset.checked_add(width)?;
        Some(offset)
    }
}

/// Visits the empty classes that start before `end` in an object at `offset`.
fn visit_empties(program: &Program, ty: Ty, offset: u64, end: u64, visit: &mut impl FnMut(RecordId, u64)) {
    if offset >= end {
        return;
    }
    match program.types.kind(ty) {
        TypeKind::Record(id) => {
            let record = &program.records[id];
            if record.is_empty {
                visit(id, offset);
            }
            for field in &record.fields {
                visit_empties(program, field.ty, offset + field.offset_bits / 8, end, visit);
            }
        }
        TypeKind::Array { element, length: Some(length) } => {
            let Some(stride) = program.layout(element).map(|layout| layout.size).filter(|&size| size > 0) else {
                return;
            };
            for index in 0..length.min((end - offset).div_ceil(stride)) {
                visit_empties(program, element, offset + index * stride, end, visit);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use hir::{IntKind, Record};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const POD: Shape = Shape { kind: RecordKind::Struct, align: None, pack: None, is_pod: true };
    const CLASS: Shape = Shape { is_pod: false, ..POD };

    #[derive(Clone, Copy)]
    enum Part {
        Table,
        Base(Ty),
        Member(Ty),
        Bits(Ty, u32),
        Padding(Ty, u32),
    }
    use Part::*;

    fn define(program: &mut Program, shape: &Shape, parts: &[Part]) -> Option<Ty> {
        let slot = |&part: &Part| {
            let (name, ty, role, bit_width) = match part {
                Table => ("", Ty::NULLPTR, FieldRole::VirtualTable, None),
                Base(ty) => ("", ty, FieldRole::Base, None),
                Member(ty) => ("m", ty, FieldRole::Member, None),
                Bits(ty, width) => ("m", ty, FieldRole::Member, Some(width)),
                Padding(ty, width) => ("", ty, FieldRole::Member, Some(width)),
            };
            let field = Field { name: name.into(), ty, role, offset_bits: 0, bit_width };
            Slot { field, layout: program.layout(ty).unwrap(), align: None, packed: false }
        };
        let slots = parts.iter().map(slot).collect();
        let record = program.records.alloc(Record {
            name: String::new(),
            mangled: String::new(),
            kind: shape.kind,
            layout: None,
            data_size: 0,
            fields: Vec::new(),
            is_empty: false,
            trivial_for_calls: true,
            may_alias: false,
        });
        lay_out(program, record, shape, slots)?;
        Some(program.types.intern(TypeKind::Record(record)))
    }

    /// The offsets in bits, the size and the alignment.
    fn measure(program: &mut Program, shape: &Shape, parts: &[Part]) -> (Vec<u64>, u64, u64) {
        let ty = define(program, shape, parts).unwrap();
        let fields = &program.records[program.types.record(ty).unwrap()].fields;
        let Layout { size, align } = program.layout(ty).unwrap();
        (fields.iter().map(|field| field.offset_bits).collect(), size, align)
    }

    #[test]
    fn packing_and_unions() {
        let program = &mut Program::default();
        let parts = [Member(Ty::CHAR), Member(Ty::DOUBLE)];
        assert_eq!(measure(program, &POD, &parts), (vec![0, 64], 16, 8));
        assert_eq!(measure(program, &Shape { pack: Some(2), ..POD }, &parts), (vec![0, 16], 10, 2));
        assert_eq!(measure(program, &Shape { kind: RecordKind::Union, ..POD }, &parts), (vec![0, 0], 8, 8));
        assert_eq!(measure(program, &Shape { align: Some(16), ..POD }, &[]), (vec![], 16, 16));
    }

    #[test]
    fn bit_fields() {
        let program = &mut Program::default();
        let parts = [Bits(Ty::INT, 30), Bits(Ty::INT, 4), Member(Ty::CHAR)];
        assert_eq!(measure(program, &POD, &parts), (vec![0, 32, 40], 8, 4));
        assert_eq!(measure(program, &Shape { pack: Some(1), ..POD }, &parts), (vec![0, 30, 40], 6, 1));
        let parts = [Member(Ty::CHAR), Padding(Ty::INT, 0), Member(Ty::CHAR)];
        assert_eq!(measure(program, &POD, &parts), (vec![0, 32, 32], 5, 1));
    }

    #[test]
    fn bases() {
        let program = &mut Program::default();
        let empty = define(program, &POD, &[]).unwrap();
        assert_eq!(measure(program, &CLASS, &[Base(empty), Member(Ty::INT)]), (vec![0, 0], 4, 4));
        assert_eq!(measure(program, &CLASS, &[Base(empty), Member(empty)]), (vec![0, 8], 2, 1));
        let holder = define(program, &POD, &[Member(empty), Member(Ty::INT)]).unwrap();
        assert_eq!(measure(program, &CLASS, &[Base(holder), Base(empty)]), (vec![0, 64], 12, 4));

        let [pod, class] =
            [POD, CLASS].map(|shape| define(program, &shape, &[Member(Ty::INT), Member(Ty::CHAR)]).unwrap());
        assert_eq!(measure(program, &CLASS, &[Base(pod), Member(Ty::CHAR)]), (vec![0, 64], 12, 4));
        assert_eq!(measure(program, &CLASS, &[Base(class), Member(Ty::CHAR)]), (vec![0, 40], 8, 4));

        let dynamic = define(program, &CLASS, &[Table]).unwrap();
        assert_eq!(measure(program, &CLASS, &[Base(pod), Base(dynamic)]), (vec![64, 0], 16, 8));
    }

    #[test]
    fn too_large_a_record_is_refused() {
        let program = &mut Program::default();
        let huge = program.types.array(Ty::CHAR, Some(1 << 60));
        assert!(define(program, &POD, &[Member(huge), Member(huge)]).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn members_are_aligned_and_apart(
            members in prop::collection::vec((prop::sample::select(&IntKind::ALL[..]), prop::option::of(1..=8u32)), 1..12),
        ) {
            let part = |&(kind, width): &(IntKind, Option<u32>)| width.map_or(Member(Ty::int(kind)), |width| Bits(Ty::int(kind), width));
            let parts: Vec<_> = members.iter().map(part).collect();
            let (offsets, size, align) = measure(&mut Program::default(), &POD, &parts);
            let mut end = 0;
            for (&(kind, width), offset) in members.iter().zip(offsets) {
                let (unit, width) = (u64::from(kind.bits()), u64::from(width.unwrap_or(kind.bits())));
                prop_assert!(end <= offset && offset < end + unit && offset % unit + width <= unit);
                end = offset + width;
            }
            prop_assert_eq!(size, end.div_ceil(8).next_multiple_of(align));
        }
    }
}
