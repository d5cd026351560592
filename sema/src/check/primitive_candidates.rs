//! The built-in operators as candidates, for operands of class type. C++17 [over.built].

use hir::{IntKind, Ty, TypeKind};
use indexmap::IndexSet;

use super::Checker;
use super::overload::{Candidate, Candidates, Preference, Target};
use super::value::Value;
use crate::rules::conversion::Conversion;

const PROMOTED: [Ty; 8] = [
    Ty::INT,
    Ty::UNSIGNED,
    Ty::LONG,
    Ty::SIZE,
    Ty::int(IntKind::LongLong),
    Ty::int(IntKind::UnsignedLongLong),
    Ty::FLOAT,
    Ty::DOUBLE,
];

impl Checker<'_> {
    /// With `updates`, the left operand stays as it is.
    pub(super) fn add_primitives(
        &mut self,
        candidates: &mut Candidates,
        spelling: &str,
        values: &[Value],
        updates: bool,
    ) {
        let targets: Vec<_> = values.iter().map(|&value| self.conversion_targets(value)).collect();
        if targets.iter().any(Vec::is_empty) {
            return;
        }
        let operator = if updates { spelling.trim_end_matches('=') } else { spelling };
        let is_comparison = matches!(operator, "==" | "!=" | "<" | ">" | "<=" | ">=");
        let is_pointer = |ty: &Ty| matches!(self.kind(*ty), TypeKind::Pointer(_));
        let pointers = |index: usize| targets[index].iter().copied().filter(is_pointer);
        let numbers = |index: usize| self.number_params(operator, values[index], &targets[index]);

        let mut params = IndexSet::new();
        if let [_] = values {
            params.extend(pointers(0).filter(|_| matches!(operator, "*" | "+")).map(|ty| [ty, Ty::VOID]));
            params.extend(numbers(0).into_iter().filter(|_| operator != "*").map(|ty| [ty, Ty::VOID]));
        } else {
            let (lefts, rights) = (if updates { targets[0].clone() } else { numbers(0) }, numbers(1));
            for left in lefts.into_iter().filter(|left| !is_pointer(left)) {
                let takes = operator != "[]" || self.is_vector(left);
                params.extend(rights.iter().filter(|_| takes).map(|&right| [left, right]));
            }
            if matches!(operator, "+" | "-" | "[]") {
                params.extend(pointers(0).map(|ty| [ty, Ty::LONG]));
            }
            if matches!(operator, "+" | "[]") && !updates {
                params.extend(pointers(1).map(|ty| [Ty::LONG, ty]));
            }
            let alike = targets.iter().flatten().filter(|&&ty| match self.kind(ty) {
                TypeKind::Pointer(_) => is_comparison || (operator == "-" && !updates),
                TypeKind::Enum(_) => is_comparison,
                TypeKind::NullPtr => matches!(operator, "==" | "!="),
                _ => false,
            });
            params.extend(alike.map(|&ty| [ty, ty]));
        }

        let mut known = rustc_hash::FxHashMap::<(usize, Ty), Option<Conversion>>::default();
        for pair in params {
            let convert = |(index, &value): (usize, &Value)| {
                *known.entry((index, pair[index])).or_insert_with(|| self.conversion(&value.into(), pair[index], true))
            };
            if let Some(conversions) = values.iter().enumerate().map(convert).collect() {
                let (target, preference) = (Target::Primitive(pair), Preference::Both);
                candidates.viable.push(Candidate { target, template: None, conversions, result: None, preference });
            }
        }
    }

    /// The numbers and vectors that an operand may be taken as. One that is no class fits its own promoted type best.
    fn number_params(&self, operator: &str, value: Value, targets: &[Ty]) -> Vec<Ty> {
        let own = targets.iter().filter(|&&ty| self.is_arithmetic(ty) || self.is_vector(ty));
        let mut params: Vec<_> = own.map(|&ty| self.promoted(ty)).collect();
        if self.is_record(value.ty) && targets.iter().any(|&ty| self.is_arithmetic(ty)) {
            params.extend(PROMOTED);
        }
        if matches!(operator, "%" | "<<" | ">>" | "&" | "|" | "^" | "~") {
            params.retain(|&ty| !matches!(self.kind(ty), TypeKind::Float(_)));
        }
        params
    }
}
