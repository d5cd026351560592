//! The types of a kernel's parameters, for the runner. An `extern "C"` symbol does not spell them, and a pointer in IR
//! does not say what it points to.

use hir::{FloatKind, Program, Ty, TypeKind};

/// Goes with line tables, on each parameter.
pub(super) const ATTRIBUTE: &str = "rhipcc-type";

/// As in a symbol, without qualifiers. `None` unless it is made of numbers, records and pointers.
pub(super) fn encode(program: &Program, ty: Ty) -> Option<String> {
    let code = match program.types.kind(ty) {
        TypeKind::Pointer(to) => return Some(format!("P{}", encode(program, to)?)),
        TypeKind::Record(id) => &program.records[id].mangled,
        TypeKind::Void => "v",
        TypeKind::Bool => "b",
        TypeKind::Float(FloatKind::BFloat16) => return None,
        TypeKind::Float(kind) => ["Dh", "f", "d"][kind.bits() as usize / 32],
        _ => {
            let kind = program.int_kind(ty)?;
            let codes = if kind.is_signed() { ["a", "s", "i", "l", "n"] } else { ["h", "t", "j", "m", "o"] };
            codes[kind.bits().ilog2() as usize - 3]
        }
    };
    Some(code.to_owned())
}
