//! Constants. One whose bytes do not fit its type's LLVM type, such as a union, gets a type of its own.

use std::collections::BTreeMap;

use hir::{Address, Constant, FieldRole, RecordId, RecordKind, Storage, Ty, TypeKind};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Value, Wrap};

use super::{ModuleCx, record};
use crate::gpu;

/// From this many zeros at its end, an array is split so that they need not be listed.
const LONG_TAIL: u64 = 8;

/// Stands for the elements that an aggregate constant leaves out.
pub(super) const ZERO: &Constant = &Constant::Zero;

/// Whether every byte is zero, given that null pointers are.
pub(super) fn is_zero(constant: &Constant) -> bool {
    match constant {
        Constant::Zero | Constant::Int(0) | Constant::Float(0) => true,
        Constant::Aggregate(elements) => elements.iter().all(is_zero),
        Constant::Union { value, .. } => is_zero(value),
        _ => false,
    }
}

pub(super) fn elements(constant: &Constant) -> &[Constant] {
    match constant {
        Constant::Aggregate(elements) => elements,
        _ => &[],
    }
}

/// The index of the first field that a record's constant gives, and the values from there on.
pub(super) fn fields(constant: &Constant) -> (usize, &[Constant]) {
    match constant {
        Constant::Union { field, value } => (*field as usize, std::slice::from_ref(value)),
        _ => (0, elements(constant)),
    }
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    /// Whether the zero value of a type is all zero bytes.
    pub(super) fn zero_is_bytes(&self, ty: Ty) -> bool {
        let ty = self.program.types.innermost(ty);
        match self.program.types.record(ty) {
            Some(record) => self.shape(record).zero_is_bytes,
            None => self.pointer_space(ty).is_none_or(|space| self.abi.null_is_zero(space)),
        }
    }

    /// As held in a register.
    pub(super) fn constant_value(&self, constant: &Constant, ty: Ty) -> Value<'ctx> {
        if self.is_bool(ty) { self.ir.int(1, !is_zero(constant)) } else { self.constant(constant, ty) }
    }

    /// As held in memory.
    pub(super) fn constant(&self, constant: &Constant, ty: Ty) -> Value<'ctx> {
        let (ir, llvm_ty) = (self.ir, self.memory_type(ty));
        match (self.kind(ty), constant, self.pointer_space(ty)) {
            (_, Constant::Zero | Constant::Int(0), Some(space)) => self.abi.null_pointer(ir, space),
            _ if is_zero(constant) && self.zero_is_bytes(ty) => llvm_ty.zero(),
            (TypeKind::Record(record), ..) => self.record_constant(constant, record, self.size(ty)),
            (TypeKind::Array { element, length }, ..) => {
                let elements = elements(constant);
                self.array_constant(elements, element, length.unwrap_or(elements.len() as u64))
            }
            (TypeKind::Vector { element, lanes, .. }, ..) => {
                let given = elements(constant).iter().chain(std::iter::repeat(ZERO)).take(lanes as usize);
                ir.const_vector(&given.map(|lane| self.constant(lane, element)).collect::<Vec<_>>())
            }
            (_, &Constant::Int(value), Some(_)) => ir.cast(Op::IntToPtr, ir.int(64, value), llvm_ty, ""),
            (_, &Constant::Int(value), None) => llvm_ty.int(value),
            (_, &Constant::Float(bits), _) => ir.cast(Op::BitCast, ir.int(self.size(ty) as u32 * 8, bits), llvm_ty, ""),
            (_, &Constant::Address { base, offset }, space) => {
                let pointer = self.address_constant(base, offset, space.unwrap_or(gpu::GENERIC));
                if space.is_some() { pointer } else { ir.cast(Op::PtrToInt, pointer, llvm_ty, "") }
            }
            _ => unreachable!("the constant {constant:?} does not fit its type"),
        }
    }

    fn address_constant(&self, base: Address, offset: i64, space: u32) -> Value<'ctx> {
        let base = match base {
            Address::Function(id) => self.function(id).0,
            Address::Global(id) => {
                let global = &self.program.globals[id];
                if global.storage == Storage::Managed {
                    let message = format!("the address of `__managed__` variable `{}` is not a constant", global.name);
                    self.error(global.span, message);
                }
                self.variable(id)
            }
        };
        self.ir.byte_gep(self.ir.space_cast(base, space, ""), offset, Wrap::Any, "")
    }

    fn array_constant(&self, elements: &[Constant], element: Ty, length: u64) -> Value<'ctx> {
        let (ir, element_ty) = (self.ir, self.memory_type(element));
        let used = elements.iter().rposition(|element| !is_zero(element)).map_or(0, |last| last as u64 + 1);
        let split = length.saturating_sub(used) >= LONG_TAIL && self.zero_is_bytes(element);
        let listed = elements.iter().chain(std::iter::repeat(ZERO)).take(if split { used } else { length } as usize);
        let mut values: Vec<_> = listed.map(|constant| self.constant(constant, element)).collect();
        let first_ty = values.first().map_or(element_ty, |first| first.ty());
        let alike = values.iter().all(|value| value.ty() == first_ty);
        if alike && !split {
            return first_ty.array_of(&values);
        }
        if alike && used >= LONG_TAIL {
            values = vec![first_ty.array_of(&values)];
        }
        if split {
            values.push(element_ty.array(length - used).zero());
        }
        ir.const_struct(&values, true)
    }

    fn record_constant(&self, constant: &Constant, id: RecordId, size: u64) -> Value<'ctx> {
        let ir = self.ir;
        let mut parts = BTreeMap::new();
        self.add_fields(constant, id, 0, &mut parts);
        let layout = || parts.iter().map(|(&offset, value)| (offset, value.ty()));
        let packed = layout().any(|(offset, ty)| !(offset | size).is_multiple_of(ir.align_of(ty)));
        let (types, indices) = record::pad(ir, layout(), size, packed);
        let mut values: Vec<_> = types.iter().map(|ty| ty.undef()).collect();
        for (index, &value) in indices.into_iter().zip(parts.values()) {
            values[index as usize] = value;
        }
        let natural = self.shape(id).ty;
        let fits = natural.is_packed() == packed && natural.fields().eq(types);
        if fits { natural.struct_of(&values) } else { ir.const_struct(&values, packed) }
    }

    /// Bases are flattened, because their tail padding may hold other fields. Bit-fields become bytes.
    fn add_fields(&self, constant: &Constant, id: RecordId, start: u64, parts: &mut BTreeMap<u64, Value<'ctx>>) {
        let record = &self.program.records[id];
        let (first, given) = fields(constant);
        let count = if record.kind == RecordKind::Union { 1 } else { record.fields.len() };
        let values = given.iter().chain(std::iter::repeat(ZERO));
        for (field, value) in record.fields.iter().skip(first).take(count).zip(values) {
            let offset = start + field.offset_bits / 8;
            match (field.bit_width, self.program.types.record(field.ty)) {
                _ if self.takes_no_room(field) || self.size(field.ty) == 0 => {}
                (Some(width), _) => {
                    let value = if let &Constant::Int(value) = value { value } else { 0 };
                    for bit in 0..width.min(i128::BITS) {
                        let position = field.offset_bits % 8 + u64::from(bit);
                        let byte = parts.entry(offset + position / 8).or_insert_with(|| self.ir.int(8, 0));
                        *byte = self.ir.binary(Op::Or, *byte, self.ir.int(8, (value >> bit & 1) << (position % 8)), "");
                    }
                }
                (None, Some(base)) if field.role == FieldRole::Base => self.add_fields(value, base, offset, parts),
                _ => {
                    parts.insert(offset, self.constant(value, field.ty));
                }
            }
        }
    }
}
