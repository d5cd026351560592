//! How a value differs between the threads of a block.

use hir::BinaryOp;

use super::live::arithmetic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Spread {
    Constant(i64),
    Same,
    /// Nothing is known, so nothing is reported.
    #[default]
    Unknown,
    /// Grows by this much with `threadIdx.x`. With zero, it differs only along `y` or `z`.
    Stride(i64),
    /// Grows with `threadIdx.x` by an amount that is not known until run time.
    Pitch,
    Scattered,
}

use Spread::{Constant, Pitch, Same, Scattered, Stride, Unknown};

impl Spread {
    pub fn differs(self) -> bool {
        matches!(self, Stride(_) | Pitch | Scattered)
    }

    /// That of any function of the value.
    pub fn blurred(self) -> Spread {
        match self {
            Constant(_) => Same,
            Same | Unknown | Stride(0) => self,
            Stride(_) | Pitch | Scattered => Scattered,
        }
    }

    pub fn without_constant(self) -> Spread {
        if let Constant(_) = self { Same } else { self }
    }

    /// That of a value which may be either.
    pub fn join(self, other: Spread) -> Spread {
        if self == other { self } else { self.mix(other) }
    }

    /// That of any function of the two.
    pub fn mix(self, other: Spread) -> Spread {
        match (self.blurred(), other.blurred()) {
            (Same, spread) | (spread, Same) => spread,
            (Unknown, Unknown) => Unknown,
            (Stride(0), Stride(0)) => Stride(0),
            _ => Scattered,
        }
    }

    pub fn binary(self, op: BinaryOp, right: Spread) -> Spread {
        use BinaryOp::*;
        match (op, self, right) {
            (_, Constant(a), Constant(b)) => {
                arithmetic(op, a.into(), b.into()).and_then(|value| value.try_into().ok()).map_or(Same, Constant)
            }
            (Mul | And, Constant(0), _) | (Mul | And, _, Constant(0)) | (Rem, _, Constant(1)) => Constant(0),
            (Add | Sub, Stride(_) | Pitch, Constant(_) | Same) | (Add | Sub, Pitch, Stride(_)) => self,
            (Add, Constant(_) | Same, Stride(_) | Pitch) | (Add | Sub, Constant(_) | Same | Stride(_), Pitch) => right,
            (Sub, Constant(_) | Same, Stride(step)) => Stride(step.saturating_neg()),
            (Add, Stride(a), Stride(b)) => Stride(a.saturating_add(b)),
            (Sub, Stride(a), Stride(b)) if a != b => Stride(a.saturating_sub(b)),
            (Mul, Stride(step), Constant(factor)) | (Mul, Constant(factor), Stride(step)) => {
                Stride(step.saturating_mul(factor))
            }
            (Shl, _, Constant(count @ 0..32)) => self.binary(Mul, Constant(1 << count)),
            (Shr, _, Constant(count @ 0..32)) => self.binary(Div, Constant(1 << count)),
            (Mul, Stride(0), Same) | (Mul, Same, Stride(0)) => Stride(0),
            (Mul, Stride(_) | Pitch, Constant(_) | Same) | (Mul, Constant(_) | Same, Stride(_) | Pitch) => Pitch,
            (Div, _, Constant(1)) => self,
            // These may undo the thread's part: `i - threadIdx.x`, `i / blockDim.x`, `i & ~255`, `i < first + 4`.
            (Sub | Xor, _, _) if self.differs() && right.differs() => Unknown,
            (_, Stride(a), Stride(b)) if op.is_comparison() && a == b => Unknown,
            (Div | Shr, _, Same | Unknown | Constant(32..)) | (And, _, Constant(..=-32)) if self.differs() => Unknown,
            _ => self.mix(right),
        }
    }
}
