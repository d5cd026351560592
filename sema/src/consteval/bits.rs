//! Bit casts, through little-endian bytes. Padding and uninitialized bytes are `None`.

use hir::{Field, Program, Ty, TypeKind};

use super::number::int_kind;
use super::value::{Value, is_union, sequence, size_of};
use super::{Outcome, Steps};

const NO_REPRESENTATION: &str = "it reinterprets a pointer, union or bit-field";

pub fn reinterpret(program: &Program, value: &Value, from: Ty, to: Ty, steps: &mut Steps) -> Outcome<Value> {
    let size = size_of(program, from)?.max(size_of(program, to)?);
    steps.spend(size)?;
    let mut bytes = vec![None; size as usize];
    encode(program, value, from, &mut bytes)?;
    decode(program, to, &bytes)
}

/// The type and offset of each element or field; `None` for a scalar.
fn parts(program: &Program, ty: Ty) -> Outcome<Option<Vec<(Ty, usize)>>> {
    if let Some((element, length)) = sequence(program, ty) {
        let stride = size_of(program, element)?;
        return Ok(Some((0..length).map(|index| (element, (index * stride) as usize)).collect()));
    }
    match program.types.kind(ty) {
        TypeKind::Bool | TypeKind::Int(_) | TypeKind::Enum(_) | TypeKind::Float(_) => Ok(None),
        TypeKind::Record(record) if !is_union(program, ty) => {
            let part =
                |field: &Field| field.bit_width.is_none().then_some((field.ty, (field.offset_bits / 8) as usize));
            program.records[record].fields.iter().map(part).collect::<Option<_>>().map(Some).ok_or(NO_REPRESENTATION)
        }
        _ => Err(NO_REPRESENTATION),
    }
}

fn encode(program: &Program, value: &Value, ty: Ty, bytes: &mut [Option<u8>]) -> Outcome<()> {
    if let Some(parts) = parts(program, ty)? {
        let mut parts = parts.into_iter().zip(0..);
        return parts
            .try_for_each(|((ty, offset), index)| encode(program, &value.element(index), ty, &mut bytes[offset..]));
    }
    if let Ok(bits) = value.as_int().or_else(|_| value.as_float().map(i128::from)) {
        let size = size_of(program, ty)? as usize;
        bytes[..size].copy_from_slice(&bits.to_le_bytes().map(Some)[..size]);
    }
    Ok(())
}

fn decode(program: &Program, ty: Ty, bytes: &[Option<u8>]) -> Outcome<Value> {
    if let Some(parts) = parts(program, ty)? {
        let values = parts.into_iter().map(|(ty, offset)| decode(program, ty, &bytes[offset..]));
        return Ok(Value::aggregate(values.collect::<Outcome<_>>()?, Value::ZERO));
    }
    let mut bytes = bytes[..size_of(program, ty)? as usize].iter().rev();
    let bits = bytes.try_fold(0i128, |bits, &byte| Some(bits << 8 | i128::from(byte?)));
    match (bits.ok_or("it reinterprets padding or uninitialized bytes")?, program.types.kind(ty)) {
        (bits, TypeKind::Float(_)) => Ok(Value::float(bits as u64)),
        (2.., TypeKind::Bool) => Err("it makes a `bool` that is neither true nor false"),
        (bits, _) => Ok(Value::int(int_kind(program, ty)?.wrap(bits))),
    }
}
