//! LLVM struct types for records, and the integers through which bit-fields are read and written.

use std::ops::Range;
use std::rc::Rc;

use hir::{Field, FieldRole, Record, RecordId, RecordKind};
use llvm::ir::{Builder, Type};

use super::ModuleCx;

/// Neighbouring bit-fields share one access up to this many bytes.
const WIDEST_ACCESS: u64 = 8;

pub(super) struct RecordShape<'ctx> {
    pub ty: Type<'ctx>,
    /// Without the tail padding that a derived class may use.
    base_ty: Type<'ctx>,
    /// One for each of the record's fields.
    pub fields: Vec<FieldShape>,
    /// Holds no pointer whose null value has bits set.
    pub zero_is_bytes: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FieldShape {
    /// In `ty`. Empty fields and the members of unions have none.
    pub index: Option<u32>,
    /// In bytes; for a bit-field, that of its access unit.
    pub offset: u64,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy)]
pub(super) struct BitField {
    pub unit_bits: u32,
    pub shift: u32,
    pub width: u32,
}

/// One element of the LLVM type, and the fields that it holds.
struct Element<'ctx> {
    offset: u64,
    ty: Type<'ctx>,
    fields: Range<usize>,
}

/// Bytes that a run of bit-fields occupies.
struct Unit {
    bytes: Range<u64>,
    fields: Range<usize>,
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    pub(super) fn shape(&self, id: RecordId) -> Rc<RecordShape<'ctx>> {
        self.records.get(id, || Rc::new(self.lay_out(&self.program.records[id])))
    }

    /// Whether a field needs no bytes of its own in the LLVM type.
    pub(super) fn takes_no_room(&self, field: &Field) -> bool {
        field.bit_width == Some(0) || self.is_empty_record(field.ty)
    }

    fn lay_out(&self, record: &Record) -> RecordShape<'ctx> {
        let ir = self.ir;
        let size = record.layout.map_or(0, |layout| layout.size);
        let at_offset = |field: &Field| FieldShape { offset: field.offset_bits / 8, ..FieldShape::default() };
        let mut fields: Vec<_> = record.fields.iter().map(at_offset).collect();
        let (keyword, elements) = match record.kind {
            RecordKind::Union => ("union.", self.union_element(record, size, &mut fields).into_iter().collect()),
            RecordKind::Struct => ("struct.", self.struct_elements(record, &mut fields)),
            RecordKind::Class => ("class.", self.struct_elements(record, &mut fields)),
        };
        let base_size = if record.is_empty || record.kind == RecordKind::Union { size } else { record.data_size };
        let packed = elements.iter().any(|element| {
            let align = ir.align_of(element.ty);
            [element.offset, size, base_size].iter().any(|bytes| bytes % align != 0)
        });
        let parts = || elements.iter().map(|element| (element.offset, element.ty));
        let (types, indices) = pad(ir, parts(), size, packed);
        for (element, index) in elements.iter().zip(indices) {
            fields[element.fields.clone()].iter_mut().for_each(|field| field.index = Some(index));
        }
        let name = self.name(keyword, &record.name);
        let ty = ir.named_struct_type(&name, &types, packed);
        let base_ty = if base_size == size {
            ty
        } else {
            ir.named_struct_type(&self.name(&name, ".base"), &pad(ir, parts(), base_size, packed).0, packed)
        };
        let zero_is_bytes = record.fields.iter().all(|field| self.zero_is_bytes(field.ty));
        RecordShape { ty, base_ty, fields, zero_is_bytes }
    }

    /// The most aligned member stands for a union, and of those the largest.
    fn union_element(&self, record: &Record, size: u64, shapes: &mut [FieldShape]) -> Option<Element<'ctx>> {
        let ir = self.ir;
        let members = record.fields.iter().zip(shapes).filter(|(field, _)| field.bit_width != Some(0));
        let types = members.map(|(field, shape)| {
            let Some(width) = field.bit_width else { return self.memory_type(field.ty) };
            let unit_bits = width.next_multiple_of(8);
            shape.bits = Some(self.bit_field(field, 0, unit_bits));
            ir.int_type(unit_bits)
        });
        let rank = |ty| (ir.align_of(ty), ir.size_of(ty));
        let ty = types.reduce(|best, ty| if rank(ty) > rank(best) { ty } else { best })?;
        Some(Element { offset: 0, ty: if ir.size_of(ty) > size { bytes(ir, size) } else { ty }, fields: 0..0 })
    }

    fn struct_elements(&self, record: &Record, shapes: &mut [FieldShape]) -> Vec<Element<'ctx>> {
        let ir = self.ir;
        let mut elements = Vec::new();
        for unit in self.access_units(record) {
            let size = unit.bytes.end - unit.bytes.start;
            for index in unit.fields.clone() {
                shapes[index].offset = unit.bytes.start;
                shapes[index].bits = Some(self.bit_field(&record.fields[index], unit.bytes.start, size as u32 * 8));
            }
            let int = ir.int_type(size as u32 * 8);
            let ty = if ir.size_of(int) == size { int } else { bytes(ir, size) };
            elements.push(Element { offset: unit.bytes.start, ty, fields: unit.fields });
        }
        for (index, field) in record.fields.iter().enumerate() {
            let ty = match (field.role, self.program.types.record(field.ty)) {
                _ if field.bit_width.is_some() || self.takes_no_room(field) => continue,
                (FieldRole::VirtualTable, _) => ir.pointer_type(self.abi.virtual_table_space),
                (FieldRole::Base, Some(base)) => self.shape(base).base_ty,
                _ => self.memory_type(field.ty),
            };
            elements.push(Element { offset: field.offset_bits / 8, ty, fields: index..index + 1 });
        }
        elements.sort_by_key(|element| element.offset);
        elements
    }

    /// Bits beyond the width of the field's type are padding.
    fn bit_field(&self, field: &Field, unit_offset: u64, unit_bits: u32) -> BitField {
        let width = field.bit_width.unwrap_or(0).min(self.size(field.ty) as u32 * 8);
        BitField { unit_bits, shift: (field.offset_bits - unit_offset * 8) as u32, width }
    }

    /// Bit-fields that share a byte share a unit. Units then merge for as long as the result is an aligned integer
    /// that fits a register and reaches into no other member.
    fn access_units(&self, record: &Record) -> Vec<Unit> {
        let mut spans: Vec<Unit> = Vec::new();
        for (index, field) in record.fields.iter().enumerate() {
            let Some(width) = field.bit_width.filter(|&width| width != 0) else { continue };
            let end = (field.offset_bits + u64::from(width)).div_ceil(8);
            match spans.last_mut() {
                Some(span) if field.offset_bits / 8 < span.bytes.end => {
                    (span.bytes.end, span.fields.end) = (end, index + 1);
                }
                _ => spans.push(Unit { bytes: field.offset_bits / 8..end, fields: index..index + 1 }),
            }
        }
        let record_align = record.layout.map_or(1, |layout| layout.align);
        let (mut units, mut first) = (Vec::new(), 0);
        while let Some(head) = spans.get(first) {
            let start = head.bytes.start;
            let (mut last, mut end) = (first, head.bytes.end);
            for (index, span) in spans.iter().enumerate().skip(first) {
                let int = self.ir.int_type((span.bytes.end - start) as u32 * 8);
                let (size, align) = (self.ir.size_of(int), self.ir.align_of(int));
                let merges =
                    index == first || (size <= WIDEST_ACCESS && spans[index - 1].fields.end == span.fields.start);
                if !merges || align > record_align || start % align != 0 {
                    break;
                }
                let next = record.fields[span.fields.end..].iter().find(|field| !self.takes_no_room(field));
                if start + size <= next.map_or(record.data_size, |field| field.offset_bits / 8) {
                    (last, end) = (index, start + size);
                }
            }
            units.push(Unit { bytes: start..end, fields: head.fields.start..spans[last].fields.end });
            first = last + 1;
        }
        units
    }
}

fn bytes<'ctx>(ir: &Builder<'ctx>, count: u64) -> Type<'ctx> {
    if count == 1 { ir.int_type(8) } else { ir.int_type(8).array(count) }
}

/// The fields of a struct of `size` bytes that has each part at its offset, and the index of each part among them.
pub(super) fn pad<'ctx>(
    ir: &Builder<'ctx>,
    parts: impl Iterator<Item = (u64, Type<'ctx>)>,
    size: u64,
    packed: bool,
) -> (Vec<Type<'ctx>>, Vec<u32>) {
    let (mut types, mut indices, mut end, mut most_aligned) = (Vec::new(), Vec::new(), 0u64, 1);
    for (offset, ty) in parts {
        let align = if packed { 1 } else { ir.align_of(ty) };
        if offset > end.next_multiple_of(align) {
            types.push(bytes(ir, offset - end));
        }
        indices.push(types.len() as u32);
        types.push(ty);
        (end, most_aligned) = (offset + ir.size_of(ty), most_aligned.max(align));
    }
    if size > end.next_multiple_of(most_aligned) {
        types.push(bytes(ir, size - end));
    }
    (types, indices)
}
