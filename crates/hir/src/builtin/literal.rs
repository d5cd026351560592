//! The values of constant arguments.

use crate::{Address, Constant, FloatKind, Program, Storage};

pub fn integer_argument(constant: &Constant) -> Option<i128> {
    match *constant {
        Constant::Zero => Some(0),
        Constant::Int(value) => Some(value),
        _ => None,
    }
}

/// The text that a pointer into a string literal points to.
pub fn string_argument(program: &Program, constant: &Constant) -> Option<String> {
    let &Constant::Address { base: Address::Global(id), offset } = constant else { return None };
    let global = &program.globals[id];
    let characters = match (global.storage, global.init.as_ref()?) {
        (Storage::Literal, Constant::Aggregate(characters)) => &characters[..],
        (Storage::Literal, Constant::Zero) => &[],
        _ => return None,
    };
    let bytes = characters.iter().skip(usize::try_from(offset).ok()?).map_while(integer_argument);
    Some(bytes.take_while(|&byte| byte != 0).map(|byte| char::from(byte as u8)).collect())
}

/// The NaN whose payload is the C integer literal `payload`, which may be empty.
pub fn nan_bits(kind: FloatKind, payload: &str, signaling: bool) -> Option<u64> {
    let payload = match payload.strip_prefix("0x").or(payload.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None if payload.is_empty() => 0,
        None => u64::from_str_radix(payload, if payload.starts_with('0') { 8 } else { 10 }).ok()?,
    };
    let fraction_bits = match kind {
        FloatKind::BFloat16 => 7,
        FloatKind::Float16 | FloatKind::Fp16 => 10,
        FloatKind::Float => 23,
        FloatKind::Double | FloatKind::LongDouble => 52,
    };
    let quiet = 1 << (fraction_bits - 1);
    let fraction = match (signaling, payload & (quiet - 1)) {
        (false, payload) => quiet | payload,
        // With no fraction it would be an infinity.
        (true, 0) => quiet >> 1,
        (true, payload) => payload,
    };
    Some(((1 << (kind.bits() - 1)) - (1 << fraction_bits)) | fraction)
}
