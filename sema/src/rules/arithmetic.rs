//! Promotions and the usual arithmetic conversions, C++17 [conv.prom] and [expr]/11.

use hir::{FloatKind, IntKind, Ty, TypeKind, Types};

/// Of `bool` and the integer types; any other type stays as it is.
pub fn promote(types: &Types, ty: Ty) -> Ty {
    match types.kind(ty) {
        TypeKind::Bool | TypeKind::Int(IntKind::WideChar) => Ty::INT,
        TypeKind::Int(IntKind::Char32) => Ty::UNSIGNED,
        TypeKind::Int(kind) if kind.bits() < 32 => Ty::INT,
        TypeKind::Float(FloatKind::Fp16) => Ty::FLOAT,
        _ => ty.bare(),
    }
}

/// The type that two promoted numbers meet in.
pub fn common_type(types: &Types, a: Ty, b: Ty) -> Option<Ty> {
    Some(match (types.kind(a), types.kind(b)) {
        (TypeKind::Float(a), TypeKind::Float(b)) => Ty::float(a.max(b)),
        (TypeKind::Float(_), TypeKind::Int(_)) => a,
        (TypeKind::Int(_), TypeKind::Float(_)) => b,
        (TypeKind::Int(a), TypeKind::Int(b)) => {
            // Promoted kinds are declared by rank, each signed one before its unsigned one.
            let (low, high) = (a.min(b), a.max(b));
            let holds_all = low.is_signed() || low.bits() < high.bits();
            Ty::int(if holds_all { high } else { with_sign(high, false) })
        }
        _ => return None,
    })
}

pub fn with_sign(kind: IntKind, signed: bool) -> IntKind {
    use IntKind::*;
    let pair = match kind {
        Char | SignedChar | UnsignedChar | Char8 => (SignedChar, UnsignedChar),
        Short | UnsignedShort | Char16 => (Short, UnsignedShort),
        Int | UnsignedInt | WideChar | Char32 => (Int, UnsignedInt),
        Long | UnsignedLong => (Long, UnsignedLong),
        LongLong | UnsignedLongLong => (LongLong, UnsignedLongLong),
        Int128 | UnsignedInt128 => (Int128, UnsignedInt128),
    };
    if signed { pair.0 } else { pair.1 }
}

/// The type of a lane of a vector comparison.
pub fn mask_type(bytes: u64) -> Ty {
    Ty::int(match bytes {
        1 => IntKind::Char,
        2 => IntKind::Short,
        4 => IntKind::Int,
        8 => IntKind::Long,
        _ => IntKind::Int128,
    })
}
