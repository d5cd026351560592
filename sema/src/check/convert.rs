//! Which implicit conversions exist, C++17 [over.best.ics]. `init.rs` builds them.

use base::Span;
use hir::{FloatKind, FunctionId, Quals, RecordId, Ty, TypeKind};

use super::Checker;
use super::overload::{Call, Candidates, NoBest, Target};
use super::scope::{Overload, Overloads};
use super::value::{Category, List, Operand, OverloadSet, Value};
use crate::rules::conversion::{
    Binding, Conversion, Rank, Route, Standard, adds_only_quals, are_similar_pointers, compare,
};

/// Whether `explicit` constructors and conversion functions take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Copy,
    Direct,
}

impl Checker<'_> {
    pub(super) fn conversion(&mut self, from: &Operand, to: Ty, by_user: bool) -> Option<Conversion> {
        if to == Ty::OPAQUE || from.is_opaque() {
            return Some(Conversion::Any);
        }
        match (from, self.kind(to)) {
            (Operand::List(list), _) => self.list_conversion(list, to, by_user),
            (Operand::Overloads(set), _) => {
                let function = self.wanted_function(set, to)?;
                let ty = self.function_type(function, set.span).ok()?;
                let value = self.unknown_place(ty, set.span);
                self.conversion(&value.into(), to, by_user)
            }
            (&Operand::Value(value), TypeKind::Reference { to: referent, rvalue }) => {
                self.reference_conversion(value, referent, rvalue, by_user)
            }
            (&Operand::Value(value), _) => self.value_conversion(value, to, by_user),
        }
    }

    /// The overload that a pointer or reference to a function picks.
    pub(super) fn wanted_function(&mut self, set: &OverloadSet, to: Ty) -> Option<FunctionId> {
        let target = self.types().without_reference(to);
        let TypeKind::Function(id) = self.kind(self.types().pointee(target).unwrap_or(target)) else {
            return self.only_function(set).ok();
        };
        let signature = self.types().signature(id).clone();
        self.function_with_type(
            &set.overloads,
            set.args.as_deref().unwrap_or_default(),
            signature.result,
            &signature.params,
            set.span,
        )
    }

    fn value_conversion(&mut self, value: Value, to: Ty, by_user: bool) -> Option<Conversion> {
        if !self.is_record(value.ty) && !self.is_record(to) {
            return self.standard_conversion(value, to).map(Conversion::Standard);
        }
        let span = self.node(value.id).span;
        match self.base_distance(value.ty, to, span) {
            Some(distance) => Some(Conversion::Standard(Standard::to_base(distance, to))),
            None if by_user => self.ranked_user_conversion(value, to),
            None => None,
        }
    }

    fn ranked_user_conversion(&mut self, value: Value, to: Ty) -> Option<Conversion> {
        if self.lambda_as_pointer(value.ty, to).is_some() {
            return Some(Conversion::user(Route::Into(to.bare()), to));
        }
        match self.user_conversion(value, to, Style::Copy) {
            Ok((function, after)) => Some(Conversion::User { route: Route::Function(function), after }),
            Err(NoBest::Ambiguous) => Some(Conversion::user(Route::Ambiguous, to)),
            Err(NoBest::Nothing) => None,
        }
    }

    pub(super) fn standard_conversion(&mut self, value: Value, to: Ty) -> Option<Standard> {
        use TypeKind::*;
        let (from, to) = (self.decayed(value.ty).bare(), to.bare());
        let rank = match (self.kind(from), self.kind(to)) {
            (Void, _) => return None,
            _ if from == to => Rank::Exact,
            (Pointer(_), Bool) => Rank::PointerToBool,
            (Pointer(from), Pointer(pointee)) => return self.pointer_conversion(from, pointee, to, value),
            (NullPtr, Pointer(_)) => Rank::Conversion,
            (Int(_), Pointer(_) | NullPtr) if value.is_null => Rank::Conversion,
            (Enum(id), Int(_) | Bool)
                if !self.enums[id].scoped && self.enums[id].fixed && self.program().enums[id].underlying == to =>
            {
                Rank::ToUnderlying
            }
            (Float(FloatKind::Float), Float(FloatKind::Double)) => Rank::Promotion,
            (_, Bool | Int(_) | Float(_)) if self.is_arithmetic(from) => {
                if self.promoted_type_of(value) == to {
                    Rank::Promotion
                } else {
                    Rank::Conversion
                }
            }
            (Vector { .. }, Vector { .. }) if self.vectors_convert(from, to) => Rank::Conversion,
            (_, Vector { ext: true, .. }) if self.is_arithmetic(from) => Rank::Conversion,
            _ => return None,
        };
        Some(Standard { from_null: from == Ty::NULLPTR || value.is_null, ..Standard::new(rank, to) })
    }

    /// Vectors of one size convert if their lanes agree, or if one is a GNU vector and both hold integers.
    pub(super) fn vectors_convert(&self, from: Ty, to: Ty) -> bool {
        let (TypeKind::Vector { element: a, lanes: m, ext: x }, TypeKind::Vector { element: b, lanes: n, ext: y }) =
            (self.kind(from), self.kind(to))
        else {
            return false;
        };
        (a, m) == (b, n)
            || (!(x && y)
                && self.program().layout(from) == self.program().layout(to)
                && self.is_integer(a)
                && self.is_integer(b))
    }

    fn pointer_conversion(&mut self, from: Ty, pointee: Ty, to: Ty, value: Value) -> Option<Standard> {
        if from.address_space != pointee.address_space && pointee.address_space != 0 {
            return None;
        }
        if adds_only_quals(self.types(), from, pointee, true) {
            return Some(Standard { qualifies: true, ..Standard::new(Rank::Exact, to) });
        }
        // Legacy code passes string literals as `char *`.
        if self.literal_text(value).is_some() && from.bare() == pointee {
            return Some(Standard::new(Rank::PointerToBool, to));
        }
        if !pointee.quals.contains(from.quals - Quals::RESTRICT) {
            return None;
        }
        let distance = match self.kind(from) {
            TypeKind::Function(_) => return None,
            _ if pointee.bare() == Ty::VOID => u32::MAX,
            _ => self.base_distance(from, pointee, self.node(value.id).span)?,
        };
        Some(Standard { qualifies: !from.quals.contains(pointee.quals), ..Standard::to_base(distance, to) })
    }

    /// How far `referent` is from `ty`, if a reference to it could refer to an object of that type itself.
    pub(super) fn reference_distance(&mut self, ty: Ty, referent: Ty, span: Span) -> Option<u32> {
        let (ty, referent) = (self.types_mut().unqualified(ty), self.types_mut().unqualified(referent));
        self.base_distance(ty, referent, span)
    }

    /// C++17 [dcl.init.ref].
    fn reference_conversion(&mut self, value: Value, referent: Ty, rvalue: bool, by_user: bool) -> Option<Conversion> {
        let bound = |standard| Standard {
            reference: Some(if rvalue { Binding::Rvalue } else { Binding::Lvalue }),
            to: referent,
            ..standard
        };
        let takes_rvalues = rvalue || (referent.is_const() && !referent.is_volatile());
        if let Some(distance) = self.reference_distance(value.ty, referent, self.node(value.id).span) {
            let is_function = matches!(self.kind(value.ty), TypeKind::Function(_));
            let fits = if value.category == Category::Named { !rvalue || is_function } else { takes_rvalues };
            let compatible = referent.quals.contains(value.ty.quals - Quals::RESTRICT)
                && (referent.address_space == 0 || referent.address_space == value.ty.address_space);
            return (fits && compatible).then(|| Conversion::Standard(bound(Standard::to_base(distance, referent))));
        }
        if are_similar_pointers(self.types(), value.ty, referent) {
            let fits = if value.category == Category::Named { !rvalue } else { takes_rvalues };
            if !fits || !referent.quals.contains(value.ty.quals - Quals::RESTRICT) {
                return None;
            }
            if self.binds_by_adding_quals(value, referent) {
                let standard = Standard { qualifies: true, ..Standard::new(Rank::Exact, referent) };
                return Some(Conversion::Standard(bound(standard)));
            }
        }
        if by_user
            && !rvalue
            && let Some(function) = self.conversion_to_lvalue(value, referent)
        {
            return Some(Conversion::user(Route::Function(function), referent).map(bound));
        }
        let conversion = takes_rvalues.then(|| self.value_conversion(value, referent, by_user))??;
        // Like clang, this holds even if the lvalue would be converted on to a temporary.
        let gives_lvalue = matches!(conversion, Conversion::User { route: Route::Function(function), .. }
            if matches!(self.kind(self.prototype(function).result), TypeKind::Reference { rvalue: false, .. }));
        (!(rvalue && gives_lvalue)).then(|| conversion.map(bound))
    }

    /// `const int *const &` refers to an `int *` itself, and not to a copy.
    pub(super) fn binds_by_adding_quals(&self, value: Value, referent: Ty) -> bool {
        are_similar_pointers(self.types(), value.ty, referent)
            && adds_only_quals(self.types(), value.ty, referent, true)
    }

    /// A conversion function whose result a reference can bind to without a copy.
    pub(super) fn conversion_to_lvalue(&mut self, value: Value, referent: Ty) -> Option<FunctionId> {
        let (record, span) = (self.types().record(value.ty)?, self.node(value.id).span);
        let mut functions = self.conversion_functions(record, span);
        functions.retain(|overload| match self.kind(self.overload_prototype(*overload).result) {
            TypeKind::Reference { to, rvalue: false } => {
                referent.quals.contains(to.quals) && self.reference_distance(to, referent, span).is_some()
            }
            _ => false,
        });
        self.choose(&functions, Call::new(Some(value), &[], span), |_| String::new()).ok()
    }

    /// Those of the class and of its bases, less the hidden ones.
    pub(super) fn conversion_functions(&mut self, record: RecordId, span: Span) -> Overloads {
        let own = self.own_functions(record, self.words.conversion, span).unwrap_or_default();
        let mut all = own.clone();
        for base in self.classes[record].bases.clone() {
            let inherited = self.conversion_functions(base.record, span).into_iter();
            let result = |overload| self.overload_prototype(overload).result;
            all.extend(inherited.filter(|&overload| own.iter().all(|&own| result(own) != result(overload))));
        }
        all
    }

    /// The constructor or conversion function that turns `value` into an unrelated type, and the step after it.
    pub(super) fn user_conversion(
        &mut self,
        value: Value,
        to: Ty,
        style: Style,
    ) -> Result<(FunctionId, Standard), NoBest> {
        let (span, args) = (self.node(value.id).span, [value.into()]);
        let mut candidates = Candidates::default();
        if let Some(record) = self.types().record(to) {
            let mut constructors = self.constructors(record, span).unwrap_or_default();
            constructors.retain(|constructor| {
                !self.is_explicit(*constructor)
                    && self.special_kind(*constructor).is_none_or(|kind| !kind.takes_own_class())
            });
            self.add_candidates(
                &mut candidates,
                &constructors,
                Call { converts_first: false, ..Call::new(None, &args, span) },
            );
        }
        for overload in
            self.types().record(value.ty).map(|record| self.conversion_functions(record, span)).unwrap_or_default()
        {
            let (function, template) = match overload {
                Overload::Function(function) => (Ok(function), None),
                Overload::Template(template) => (self.deduce_conversion(template, to, span), Some(template)),
            };
            let Ok((function, result)) = function.and_then(|function| Ok((function, self.result_of(function, span)?)))
            else {
                continue;
            };
            let result = self.unknown(result, span);
            let Some(Conversion::Standard(after)) = self.value_conversion(result, to, false) else { continue };
            if self.is_explicit(overload) && (style == Style::Copy || after.rank != Rank::Exact) {
                continue;
            }
            if let Ok(mut candidate) = self.viable(function, template, Call::new(Some(value), &[], span)) {
                candidate.result = Some(after);
                candidates.viable.push(candidate);
            }
        }
        let best = self.best(&mut candidates, &args)?;
        match candidates.viable[best].target {
            Target::Function(function) => {
                Ok((function, candidates.viable[best].result.unwrap_or(Standard::new(Rank::Exact, to))))
            }
            Target::Primitive(_) => Err(NoBest::Nothing),
        }
    }

    /// C++17 [over.ics.list].
    fn list_conversion(&mut self, list: &std::rc::Rc<List>, to: Ty, by_user: bool) -> Option<Conversion> {
        let exact =
            Conversion::Standard(Standard { from_null: list.elements.is_empty(), ..Standard::new(Rank::Exact, to) });
        let only = if let [only] = &list.elements[..] { Some(&only.operand) } else { None };
        if let TypeKind::Reference { to: referent, rvalue } = self.kind(to) {
            let reference = Some(if rvalue { Binding::Rvalue } else { Binding::Lvalue });
            if let Some(value) = only.and_then(Operand::as_value)
                && self.reference_distance(value.ty, referent, list.span).is_some()
            {
                return self.reference_conversion(value, referent, rvalue, by_user);
            }
            let takes_rvalues = rvalue || (referent.is_const() && !referent.is_volatile());
            let conversion = takes_rvalues.then(|| self.list_conversion(list, referent, by_user))??;
            return Some(conversion.map(|standard| Standard { reference, to: referent, ..standard }));
        }
        if let Some(element) = self.initializer_list_element(to) {
            let worst = self.worst_conversion(list, element)?.unwrap_or(exact);
            return Some(worst.map(|standard| Standard { to_initializer_list: true, ..standard }));
        }
        match (self.kind(to), only) {
            (TypeKind::Array { element, length }, _)
                if length.is_none_or(|length| list.elements.len() as u64 <= length) =>
            {
                let given = self.worst_conversion(list, element)?.unwrap_or(exact);
                if length.is_none_or(|length| list.elements.len() as u64 == length) {
                    return Some(given);
                }
                let empty = List { elements: Vec::new(), span: list.span }.into();
                let rest = self.list_conversion(&empty, element, true)?;
                Some(if compare(self.types(), &rest, &given).is_gt() { rest } else { given })
            }
            (TypeKind::Record(_), Some(Operand::Value(value)))
                if self.base_distance(value.ty, to, list.span).is_some() =>
            {
                self.value_conversion(*value, to, false)
            }
            (TypeKind::Record(_) | TypeKind::Vector { .. }, _) if by_user || !self.is_record(to) => {
                let uses = self.frame.uses.len();
                let works = self.list_initialize(to, list, Style::Copy).is_ok();
                self.frame.uses.truncate(uses);
                let is_aggregate = self.is_aggregate(to, list.span).unwrap_or(false);
                let route = if is_aggregate { Route::Aggregate } else { Route::Into(to.bare()) };
                works.then(|| if self.is_record(to) { Conversion::user(route, to) } else { exact })
            }
            (_, Some(Operand::List(_))) => None,
            (_, Some(only)) if self.is_scalar(to) => self.conversion(only, to, by_user),
            _ => (self.is_scalar(to) && list.elements.is_empty()).then_some(exact),
        }
    }

    /// `Some(None)` for an empty list.
    fn worst_conversion(&mut self, list: &List, element: Ty) -> Option<Option<Conversion>> {
        let conversions = list
            .elements
            .iter()
            .map(|item| self.conversion(&item.operand, element, true))
            .collect::<Option<Vec<_>>>()?;
        Some(conversions.into_iter().max_by(|a, b| compare(self.types(), a, b)))
    }
}
