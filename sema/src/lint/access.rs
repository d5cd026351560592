//! Memory accesses whose addresses are spread badly over the lanes of a wave.

use base::{Diagnostic, Span};

use super::spread::Spread;

pub const BANK_CONFLICT: &str = "bank-conflict";
pub const STRIDED_ACCESS: &str = "strided-access";

const BANKS: u64 = 32;
const BANK_BYTES: u64 = 4;

/// Smaller losses are common in good code: a member of a small struct, or one of a pair of values.
const LEAST_LOSS: u64 = 4;

/// Half a cache line: nearer addresses still share their transfers.
const LEAST_GLOBAL_STRIDE: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Shared,
    Global,
}

/// `address` counts bytes, and `size` of them are read or written.
pub fn check(memory: Memory, address: Spread, size: u64, at: Span) -> Option<Diagnostic> {
    let distance = match (memory, address) {
        (Memory::Shared, Spread::Stride(step)) => return bank_conflict(step.unsigned_abs(), size, at),
        (Memory::Global, Spread::Stride(step)) if step.unsigned_abs() >= LEAST_GLOBAL_STRIDE.max(LEAST_LOSS * size) => {
            format!("{} bytes", step.unsigned_abs())
        }
        (Memory::Global, Spread::Pitch) => "a whole row".to_owned(),
        _ => return None,
    };
    let message = format!("neighbouring threads access global memory {distance} apart");
    Some(Diagnostic::warning(STRIDED_ACCESS, at, message).help("let `threadIdx.x` pick consecutive elements"))
}

fn bank_conflict(step: u64, size: u64, at: Span) -> Option<Diagnostic> {
    if step == 0 || !step.is_multiple_of(BANK_BYTES) {
        return None;
    }
    // A wide access takes several passes anyway.
    let ways = BANKS.min(1 << (step / BANK_BYTES).trailing_zeros()) / size.div_ceil(BANK_BYTES).max(1);
    (ways >= LEAST_LOSS).then(|| {
        let message =
            format!("neighbouring threads access shared memory {step} bytes apart, a {ways}-way bank conflict");
        Diagnostic::warning(BANK_CONFLICT, at, message).help("pad each row by one element, or swap the indices")
    })
}
