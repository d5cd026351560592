//! Constants that hold addresses, as plain numbers.

use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Builder, Type, Value};

use super::access::aperture;
use super::layout::Layout;
use crate::error::Error;

/// What a `getelementptr` adds, if `index` knows every index.
pub fn constant_offset<'c>(ir: &Builder<'c>, gep: Value<'c>, index: impl Fn(Value<'c>) -> Option<i64>) -> Option<i64> {
    let (mut ty, mut offset) = (gep.indexed_type().array(0), 0i64);
    for position in gep.operands().skip(1).map(index) {
        let step = if let Some((element, _)) = ty.as_sequence() {
            ty = element;
            position?.wrapping_mul(ir.size_of(element) as i64)
        } else {
            let start = ir.offset_of(ty, position? as u32);
            ty = ty.fields().nth(position? as usize)?;
            start as i64
        };
        offset = offset.wrapping_add(step);
    }
    Some(offset)
}

fn mask<'c>(ir: &Builder<'c>, ty: Type<'c>) -> u64 {
    u64::MAX >> 64u64.saturating_sub(ir.bits_of(ty))
}

fn too_complex() -> Error {
    Error::Invalid("cannot work out the value of a constant that holds an address".to_owned())
}

impl<'c> Layout<'c> {
    /// The value of a constant pointer or integer.
    fn evaluate(&self, ir: &Builder<'c>, constant: Value<'c>) -> Option<u64> {
        let operand = |index| self.evaluate(ir, constant.operand(index));
        let value = match constant.opcode() {
            None if constant.is_zero() || constant.is_undefined() => 0,
            None => constant.as_int().map(|value| value as u64).or_else(|| self.addresses.get(&constant).copied())?,
            Some(Op::GetElementPtr) => {
                let index = |index: Value<'c>| index.as_int().or_else(|| Some(self.evaluate(ir, index)? as i64));
                operand(0)?.wrapping_add_signed(constant_offset(ir, constant, index)?)
            }
            Some(Op::AddrSpaceCast) => {
                let (from, value) = (constant.operand(0).ty(), operand(0)?);
                match (aperture(from), aperture(constant.ty())) {
                    (Some(_), None) if value == mask(ir, from) => 0,
                    (Some(aperture), None) => aperture | value,
                    (None, Some(_)) if value == 0 => u64::MAX,
                    (None, Some(_)) => value & u64::from(u32::MAX),
                    _ => value,
                }
            }
            Some(Op::PtrToInt | Op::IntToPtr | Op::Trunc | Op::BitCast) => operand(0)?,
            Some(Op::Add) => operand(0)?.wrapping_add(operand(1)?),
            Some(Op::Sub) => operand(0)?.wrapping_sub(operand(1)?),
            Some(Op::Xor) => operand(0)? ^ operand(1)?,
            Some(_) => return None,
        };
        Some(value & mask(ir, constant.ty()))
    }

    /// `constant` without any reference to a variable or function.
    pub fn resolve(&self, ir: &Builder<'c>, constant: Value<'c>) -> Result<Value<'c>, Error> {
        let ty = constant.ty();
        if constant.is_composite() {
            let parts = constant.operands().map(|part| self.resolve(ir, part)).collect::<Result<Vec<_>, _>>()?;
            return Ok(match ty.as_sequence() {
                Some(_) if ty.as_vector().is_some() => ir.const_vector(&parts),
                Some((element, _)) => element.array_of(&parts),
                None => ty.struct_of(&parts),
            });
        }
        if constant.opcode().is_none() && !self.addresses.contains_key(&constant) {
            return Ok(constant);
        }
        let value = self.evaluate(ir, constant).ok_or_else(too_complex)?;
        let cast = if ty.address_space().is_some() { Op::IntToPtr } else { Op::BitCast };
        Ok(ir.cast(cast, ir.int(ir.bits_of(ty) as u32, value), ty, ""))
    }

    /// Writes `constant` at `offset`, growing `bytes` only for what is not zero.
    pub fn store(&self, ir: &Builder<'c>, constant: Value<'c>, offset: u64, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let ty = constant.ty();
        let mut part = |index: u64, start: u64| {
            self.store(ir, constant.element(index as u32).ok_or_else(too_complex)?, offset + start, bytes)
        };
        if constant.is_zero() || constant.is_undefined() {
            Ok(())
        } else if let Some((element, count)) = ty.as_sequence() {
            (0..count).try_for_each(|index| part(index, index * ir.size_of(element)))
        } else if ty.is_struct() {
            (0..ty.fields().len() as u32).try_for_each(|index| part(index.into(), ir.offset_of(ty, index)))
        } else {
            let (bits, end) = (ir.bits_of(ty) as u32, (offset + ir.stored_size_of(ty)) as usize);
            bytes.resize(bytes.len().max(end), 0);
            let is_pointer = ty.address_space().is_some();
            let whole = if is_pointer { constant } else { ir.cast(Op::BitCast, constant, ir.int_type(bits), "") };
            for (index, place) in (0..).zip(bytes[offset as usize..end].chunks_mut(8)) {
                let shifted = || ir.binary(Op::LShr, whole, ir.int(bits, index * 64), "");
                let word = if bits <= 64 { whole } else { ir.int_cast(shifted(), ir.int_type(64), false, "") };
                let word = self.evaluate(ir, word).ok_or_else(too_complex)?;
                place.copy_from_slice(&word.to_le_bytes()[..place.len()]);
            }
            Ok(())
        }
    }
}
