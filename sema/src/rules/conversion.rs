//! Ranking implicit conversions, C++17 [over.ics.rank]. `Less` means better throughout.

use std::cmp::Ordering;

use hir::{FunctionId, Quals, Ty, TypeKind, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    /// From an enum to its fixed underlying type, which beats promoting further.
    ToUnderlying,
    Promotion,
    Conversion,
    PointerToBool,
}

#[derive(Clone, Copy, Debug)]
pub struct Standard {
    pub rank: Rank,
    /// For a reference, what it refers to.
    pub to: Ty,
    /// How many derivations lead to the base; `void` is further than any.
    pub distance: u32,
    pub reference: Option<Binding>,
    /// From a braced list to a `std::initializer_list`.
    pub to_initializer_list: bool,
    /// From a null pointer or `{}`, which reach any pointer type in one step, whatever its qualifiers.
    pub from_null: bool,
    /// Its last step adds qualifiers to what a pointer points at.
    pub qualifies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Lvalue,
    Rvalue,
    /// `this` of a function without a ref-qualifier.
    Object,
}

impl Standard {
    pub fn new(rank: Rank, to: Ty) -> Self {
        Standard {
            rank,
            to,
            distance: 0,
            reference: None,
            to_initializer_list: false,
            from_null: false,
            qualifies: false,
        }
    }

    pub fn to_base(distance: u32, to: Ty) -> Self {
        Standard { distance, ..Standard::new(if distance == 0 { Rank::Exact } else { Rank::Conversion }, to) }
    }
}

/// Two user-defined conversions can be compared only if they take the same route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Function(FunctionId),
    /// The one way to this type, from a list or a lambda.
    Into(Ty),
    /// From a list to any aggregate.
    Aggregate,
    /// Several are equally good.
    Ambiguous,
}

#[derive(Clone, Copy, Debug)]
pub enum Conversion {
    Standard(Standard),
    User {
        route: Route,
        after: Standard,
    },
    Ellipsis,
    /// Neither better nor worse than any other: the object of a static member, or an opaque argument.
    Any,
}

impl Conversion {
    pub fn user(route: Route, to: Ty) -> Self {
        Conversion::User { route, after: Standard::new(Rank::Exact, to) }
    }

    pub fn map(self, change: impl FnOnce(Standard) -> Standard) -> Self {
        match self {
            Conversion::Standard(standard) => Conversion::Standard(change(standard)),
            Conversion::User { route, after } => Conversion::User { route, after: change(after) },
            other => other,
        }
    }

    fn is_to_initializer_list(&self) -> bool {
        matches!(self, Conversion::Standard(last) | Conversion::User { after: last, .. } if last.to_initializer_list)
    }
}

pub fn compare(types: &Types, a: &Conversion, b: &Conversion) -> Ordering {
    use Conversion::*;
    b.is_to_initializer_list().cmp(&a.is_to_initializer_list()).then_with(|| match (a, b) {
        (Any, _) | (_, Any) | (Ellipsis, Ellipsis) => Ordering::Equal,
        (Standard(a), Standard(b)) => compare_standard(types, a, b),
        (User { route: first, after: a }, User { route: second, after: b }) => {
            let same_way = first == second && *first != Route::Ambiguous;
            if same_way { compare_standard(types, a, b) } else { Ordering::Equal }
        }
        (Standard(_), _) | (_, Ellipsis) => Ordering::Less,
        (_, Standard(_)) | (Ellipsis, _) => Ordering::Greater,
    })
}

pub fn compare_standard(types: &Types, a: &Standard, b: &Standard) -> Ordering {
    let by_distance = if a.distance > 0 && b.distance > 0 { a.distance.cmp(&b.distance) } else { Ordering::Equal };
    let by_binding = match (a.reference, b.reference) {
        (Some(Binding::Rvalue), Some(Binding::Lvalue)) => Ordering::Less,
        (Some(Binding::Lvalue), Some(Binding::Rvalue)) => Ordering::Greater,
        _ => Ordering::Equal,
    };
    let by_pointee = match (types.kind(a.to), types.kind(b.to)) {
        (TypeKind::Pointer(first), TypeKind::Pointer(second)) if !a.from_null => compare_quals(types, first, second),
        _ => Ordering::Equal,
    };
    let both_bind = a.reference.is_some() && b.reference.is_some();
    let other_pointers = are_similar_pointers(types, a.to, b.to) && a.to.bare() != b.to.bare();
    let by_referent = if both_bind && !other_pointers { compare_quals(types, a.to, b.to) } else { Ordering::Equal };
    let differ_by_last_step = a.rank == Rank::Exact || a.distance > 0 && b.distance > 0;
    let by_steps = if differ_by_last_step { a.qualifies.cmp(&b.qualifies) } else { Ordering::Equal };
    a.rank.cmp(&b.rank).then(by_distance).then(by_steps).then(by_binding).then(by_pointee).then(by_referent)
}

/// Between types that differ only in qualifiers, the less qualified is better.
fn compare_quals(types: &Types, a: Ty, b: Ty) -> Ordering {
    adds_only_quals(types, b, a, true).cmp(&adds_only_quals(types, a, b, true))
}

/// Whether a pointer to `from` converts to a pointer to `to` by gaining qualifiers, C++17 [conv.qual].
pub fn adds_only_quals(types: &Types, from: Ty, to: Ty, outer_const: bool) -> bool {
    let (from_quals, to_quals) = (from.quals - Quals::RESTRICT, to.quals - Quals::RESTRICT);
    if !to_quals.contains(from_quals) || (to_quals != from_quals && !outer_const) {
        return false;
    }
    match (types.kind(from), types.kind(to)) {
        (TypeKind::Pointer(inner_from), TypeKind::Pointer(inner_to)) => {
            inner_from.address_space == inner_to.address_space
                && adds_only_quals(types, inner_from, inner_to, outer_const && to.is_const())
        }
        (TypeKind::Array { element: from, length }, TypeKind::Array { element: to, length: wanted }) => {
            length == wanted && adds_only_quals(types, from, to, outer_const)
        }
        _ => from.bare() == to.bare(),
    }
}

/// Whether two pointer types differ at most in qualifiers, at any level.
pub fn are_similar_pointers(types: &Types, a: Ty, b: Ty) -> bool {
    let (TypeKind::Pointer(a), TypeKind::Pointer(b)) = (types.kind(a), types.kind(b)) else { return false };
    a.address_space == b.address_space && (a.bare() == b.bare() || are_similar_pointers(types, a, b))
}

/// Which side is at least as good everywhere; `None` if each is better somewhere.
pub fn dominance(orderings: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    orderings.into_iter().try_fold(Ordering::Equal, |total, next| {
        (total == Ordering::Equal || next != total.reverse()).then_some(total.then(next))
    })
}
