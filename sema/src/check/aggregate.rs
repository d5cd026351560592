//! Initialisation from braced lists, C++17 [dcl.init.list] and [dcl.init.aggr].

use std::rc::Rc;

use base::Span;
use frontend::ast::DeclKind;
use hir::{ExprId, ExprKind, FieldRole, Quals, RecordId, Ty, TypeKind};

use super::Checker;
use super::convert::Style;
use super::fail::{Checked, bail};
use super::fields::Traits;
use super::overload::Call;
use super::scope::{Entity, ScopeKind};
use super::value::{Designator, Element, List, Operand};
use crate::model::{Arg, Name, TemplateId};

/// Designators may leave gaps, which cost memory as elements do.
const MAX_DESIGNATED_INDEX: u64 = 1 << 20;

/// What remains of a list.
type Cursor<'l> = std::iter::Peekable<std::slice::Iter<'l, Element>>;

/// How an aggregate came by its elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Own,
    Elided,
    /// An anonymous member, which answers to designators in its owner's list.
    Anonymous,
}

impl Checker<'_> {
    pub(super) fn list_initialize(&mut self, ty: Ty, list: &Rc<List>, style: Style) -> Checked<ExprId> {
        let span = list.span;
        let only = match &list.elements[..] {
            [Element { designator: None, operand }] => Some(operand),
            _ => None,
        };
        let referent = self.types().without_reference(ty);
        if let Some(value) = only.and_then(Operand::as_value) {
            if let Some(string) = self.string_initialize(ty, value)? {
                return Ok(string);
            }
            let related = self.reference_distance(value.ty, referent, span).is_some();
            if related && (!self.is_record(ty) || self.is_aggregate(ty, span)?) {
                return self.convert(&value.into(), ty);
            }
        }
        if referent != ty {
            let id = self.list_initialize(referent, list, style)?;
            let value = self.result(id, self.node(id).ty);
            return self.convert(&value.into(), ty);
        }
        if let Some(element) = self.initializer_list_element(ty) {
            return self.initializer_list(ty, element, list);
        }
        if self.is_aggregate(ty, span)? {
            let mut cursor = list.elements.iter().peekable();
            let aggregate = self.aggregate(ty, &mut cursor, Braces::Own, span)?;
            return match cursor.next() {
                Some(Element { designator: Some(Designator::Field(name)), .. }) => {
                    bail!(span, "`{}` has no field `{}`", self.show(ty), self.text(*name))
                }
                Some(extra) => bail!(self.span_of(&extra.operand), "too many initialisers for `{}`", self.show(ty)),
                None => Ok(aggregate),
            };
        }
        if list.elements.iter().any(|element| element.designator.is_some()) {
            bail!(span, "designators need an aggregate, which `{}` is not", self.show(ty));
        }
        let args: Vec<_> = list.elements.iter().map(|element| element.operand.clone()).collect();
        only.map_or(Ok(()), |only| self.check_narrowing(only, ty))?;
        match (self.types().record(ty), only) {
            (Some(record), _) if !args.is_empty() => self.construct_from_list(ty, record, list, &args, style),
            (None, Some(only)) if style == Style::Copy => self.convert(only, ty),
            _ => self.direct_initialize(ty, &args, span),
        }
    }

    /// C++17 [dcl.init.list]/7.
    fn check_narrowing(&mut self, operand: &Operand, to: Ty) -> Checked<()> {
        let Some(value) = operand.as_value().filter(|value| value.ty.bare() != to.bare()) else { return Ok(()) };
        let from = if self.bit_width(value.id).is_some() { Ty::BOOL } else { value.ty };
        let (span, source) =
            (self.node(value.id).span, self.program().int_kind(from).filter(|_| self.is_integer(from)));
        let always_fits = match (self.kind(from), source, self.kind(to)) {
            (TypeKind::Float(from), _, TypeKind::Float(to)) => from.bits() <= to.bits(),
            (TypeKind::Float(_), _, TypeKind::Int(_) | TypeKind::Bool) => false,
            (TypeKind::Int(_), Some(from), TypeKind::Int(to)) => {
                if from.is_signed() == to.is_signed() {
                    from.bits() <= to.bits()
                } else {
                    to.is_signed() && from.bits() < to.bits()
                }
            }
            (TypeKind::Int(_), _, TypeKind::Float(_) | TypeKind::Bool) => false,
            _ => true,
        };
        if always_fits {
            return Ok(());
        }
        let loaded = self.load(value);
        let fits = match (self.try_evaluate(loaded.id), self.kind(to)) {
            (Ok(hir::Constant::Int(number)), TypeKind::Int(kind)) => kind.wrap(number) == number,
            (Ok(hir::Constant::Int(number)), TypeKind::Bool) => matches!(number, 0 | 1),
            (constant, kind) => constant.is_ok() && matches!(kind, TypeKind::Float(_)),
        };
        if !fits {
            let message = format!(
                "this narrows `{}` to `{}`, which braces forbid; add a cast",
                self.show(value.ty),
                self.show(to)
            );
            self.warn("c++11-narrowing", span, message);
        }
        Ok(())
    }

    fn construct_from_list(
        &mut self,
        ty: Ty,
        record: RecordId,
        list: &Rc<List>,
        args: &[Operand],
        style: Style,
    ) -> Checked<ExprId> {
        let mut takers = self.constructors(record, list.span)?;
        takers.retain(|constructor| {
            let first = self
                .overload_prototype(*constructor)
                .params
                .first()
                .map(|&param| self.types().without_reference(param));
            first.is_some_and(|param| match self.model.dependent(param) {
                Some(&crate::model::Dependent::Instance { template: Arg::Template(template), .. }) => {
                    self.is_initializer_list(template)
                }
                _ => self.initializer_list_element(param).is_some(),
            })
        });
        let whole = [Operand::List(list.clone())];
        match self.choose(&takers, Call::new(None, &whole, list.span), |_| String::new()) {
            Ok(constructor) => self.call_constructor(ty, constructor, &whole, false, list.span),
            Err(_) => self.construct(ty, args, style, list.span),
        }
    }

    pub(super) fn is_initializer_list(&self, template: TemplateId) -> bool {
        let identity = &self.model.templates[template].identity;
        matches!(identity.name, Name::Plain(name) if self.text(name) == "initializer_list")
            && self.unit.namespace(self.namespace_of(identity)).is_some_and(|(_, name, _)| name == self.words.std)
    }

    pub(super) fn initializer_list_element(&self, ty: Ty) -> Option<Ty> {
        let (template, args) = self.model.records[self.types().record(ty)?].instance.as_ref()?;
        match args[..] {
            [Arg::Type(element)] if self.is_initializer_list(*template) => Some(element),
            _ => None,
        }
    }

    /// The type that `auto` gives to a braced list.
    pub(super) fn initializer_list_type(&mut self, list: &List) -> Checked<Ty> {
        let (Some(first), Some(Entity::Template(template))) = (
            list.elements.first().and_then(|first| first.operand.as_value()),
            self.lookup_std("initializer_list", list.span)?,
        ) else {
            bail!(list.span, "the type of this list cannot be deduced; it needs an element and `<initializer_list>`")
        };
        let element = self.decayed(first.ty).bare();
        match self.instantiate(template, vec![Arg::Type(element)], list.span)? {
            Entity::Type(ty, _) if element != Ty::OPAQUE => Ok(ty),
            _ => Ok(Ty::OPAQUE),
        }
    }

    fn initializer_list(&mut self, ty: Ty, element: Ty, list: &Rc<List>) -> Checked<ExprId> {
        self.require_complete(ty, list.span)?;
        if list.elements.is_empty() {
            return Ok(self.zero(ty, list.span));
        }
        let element = self.types_mut().qualified(element, Quals::CONST);
        let array = self.types_mut().array(element, Some(list.elements.len() as u64));
        let elements = list.elements.iter().map(|item| self.convert(&item.operand, element)).collect::<Checked<_>>()?;
        let array = self.pure(ExprKind::Aggregate { elements, filler: None }, array, list.span);
        let fields = [self.load(array).id, self.integer(Ty::SIZE, list.elements.len() as i128, list.span).id];
        Ok(self.pure(ExprKind::Aggregate { elements: fields.into(), filler: None }, ty, list.span).id)
    }

    pub(super) fn is_aggregate(&mut self, ty: Ty, span: Span) -> Checked<bool> {
        Ok(match self.kind(ty) {
            TypeKind::Array { .. } | TypeKind::Vector { .. } => true,
            TypeKind::Record(record) => {
                self.require_complete(ty, span)?;
                !self.classes[record].traits.contains(Traits::NOT_AGGREGATE)
            }
            _ => false,
        })
    }

    fn aggregate(&mut self, ty: Ty, cursor: &mut Cursor, braces: Braces, span: Span) -> Checked<ExprId> {
        match self.kind(ty) {
            TypeKind::Record(record) => self.record_aggregate(ty, record, cursor, braces, span),
            TypeKind::Vector { element, lanes, .. } => {
                let elements = self.sequence(element, Some(lanes.into()), cursor, braces, span)?.into();
                Ok(self.pure(ExprKind::Aggregate { elements, filler: None }, ty, span).id)
            }
            TypeKind::Array { element, length } => {
                let elements = self.sequence(element, length, cursor, braces, span)?;
                let count = elements.len() as u64;
                let filler =
                    length.filter(|&length| count < length).map(|_| self.omitted(element, span)).transpose()?;
                let filler = filler.filter(|&filler| !self.is_zero(filler));
                let ty = self.types_mut().array(element, length.or(Some(count)));
                if elements.is_empty() && filler.is_none() {
                    return Ok(self.zero(ty, span));
                }
                Ok(self.pure(ExprKind::Aggregate { elements: elements.into(), filler }, ty, span).id)
            }
            _ => bail!(span, "`{}` is not an aggregate", self.show(ty)),
        }
    }

    fn sequence(
        &mut self,
        element: Ty,
        length: Option<u64>,
        cursor: &mut Cursor,
        braces: Braces,
        span: Span,
    ) -> Checked<Vec<ExprId>> {
        let (mut elements, mut next) = (Vec::new(), 0);
        let mut is_first = true;
        while let Some(item) = cursor.peek() {
            match item.designator {
                Some(Designator::Index(MAX_DESIGNATED_INDEX..)) => {
                    bail!(self.span_of(&item.operand), "a designated index must be less than {MAX_DESIGNATED_INDEX}")
                }
                Some(Designator::Index(index)) if braces == Braces::Own => next = index,
                Some(_) if braces == Braces::Own || !is_first => break,
                _ => {}
            }
            if length.is_some_and(|length| next >= length) {
                break;
            }
            while (elements.len() as u64) < next {
                elements.push(self.omitted(element, span)?);
            }
            let value = self.element(element, cursor, span)?;
            match elements.get_mut(next as usize) {
                Some(earlier) => *earlier = value,
                None => elements.push(value),
            }
            (next, is_first) = (next + 1, false);
        }
        Ok(elements)
    }

    fn record_aggregate(
        &mut self,
        ty: Ty,
        record: RecordId,
        cursor: &mut Cursor,
        braces: Braces,
        span: Span,
    ) -> Checked<ExprId> {
        let fields: Vec<_> = self.program().records[record]
            .fields
            .iter()
            .map(|field| {
                (field.ty, field.role == FieldRole::Member && field.bit_width.is_some() && field.name.is_empty())
            })
            .collect();
        let is_union = self.is_union(record);
        let mut given = vec![None; fields.len()];
        let (mut next, mut is_first) = (0, true);
        while let Some(item) = cursor.peek() {
            let mut through_anonymous = false;
            match item.designator {
                Some(Designator::Field(name)) if braces != Braces::Elided => {
                    let Some(path) = self.field_path(record, name) else { break };
                    (next, through_anonymous) = (path[0].1 as usize, path.len() > 1);
                }
                Some(_) if braces != Braces::Elided || !is_first => break,
                _ if is_union && !is_first => break,
                _ => next += fields.iter().skip(next).take_while(|(_, is_padding)| *is_padding).count(),
            }
            let Some(&(field, _)) = fields.get(next) else { break };
            if is_union {
                given.fill(None);
            }
            given[next] = Some(match through_anonymous {
                true => self.aggregate(field, cursor, Braces::Anonymous, span)?,
                false => self.element(field, cursor, span)?,
            });
            (next, is_first) = (next + 1, false);
        }
        if is_union {
            return self.union_aggregate(ty, record, &given, span);
        }
        let mut elements = Vec::with_capacity(fields.len());
        for (index, (given, (field, _))) in given.into_iter().zip(fields).enumerate() {
            elements.push(match given {
                Some(given) => given,
                None => self.aggregate_default(ty, record, index)?.map_or_else(|| self.omitted(field, span), Ok)?,
            });
        }
        if elements.iter().all(|&element| self.is_zero(element)) {
            return Ok(self.zero(ty, span));
        }
        Ok(self.pure(ExprKind::Aggregate { elements: elements.into(), filler: None }, ty, span).id)
    }

    fn union_aggregate(&mut self, ty: Ty, record: RecordId, given: &[Option<ExprId>], span: Span) -> Checked<ExprId> {
        let mut chosen = given.iter().zip(0..).find_map(|(value, field)| Some((field, (*value)?)));
        for index in 0..given.len() {
            if chosen.is_none() {
                chosen = self.aggregate_default(ty, record, index)?.map(|value| (index as u32, value));
            }
        }
        Ok(match chosen {
            Some((field, value)) => self.pure(ExprKind::Union { field, value }, ty, span).id,
            None => self.zero(ty, span),
        })
    }

    fn aggregate_default(&mut self, ty: Ty, record: RecordId, field: usize) -> Checked<Option<ExprId>> {
        let outer = self.frame.under_construction.replace(ty.bare());
        let value = self.member_default(record, field);
        self.frame.under_construction = outer;
        value
    }

    /// A field's default member initialiser.
    pub(super) fn member_default(&mut self, record: RecordId, field: usize) -> Checked<Option<ExprId>> {
        let Some(decl) = self.classes[record].data[field].decl else { return Ok(None) };
        let DeclKind::Variable { init: Some(init), .. } = decl.kind else { return Ok(None) };
        let (ty, object) = (self.program().records[record].fields[field].ty, Some(self.record_type(record)));
        let scope = self.new_scope(self.class_scope(record), ScopeKind::Function { function: None, object });
        self.deeper(decl.span, |this| {
            this.in_scope(scope, |this| {
                let initializer = this.initializer(Some(this.unit.initializer(init)))?;
                this.initialize(ty, &initializer, decl.span).map(Some)
            })
        })
    }

    /// Takes one element, or as many as an aggregate without its own braces needs.
    fn element(&mut self, ty: Ty, cursor: &mut Cursor, span: Span) -> Checked<ExprId> {
        let Some(&item) = cursor.peek() else { return self.omitted(ty, span) };
        if let Some(value) = item.operand.as_value().filter(|value| value.ty != Ty::OPAQUE)
            && self.is_aggregate(ty, span)?
        {
            let is_whole = match self.kind(ty) {
                TypeKind::Array { .. } => self.string_initialize(ty, value)?.is_some(),
                TypeKind::Vector { .. } => !self.is_arithmetic(value.ty),
                _ => self.conversion(&item.operand, ty, true).is_some(),
            };
            if !is_whole {
                let remaining = cursor.len();
                let aggregate = self.aggregate(ty, cursor, Braces::Elided, span)?;
                if cursor.len() == remaining {
                    bail!(self.span_of(&item.operand), "`{}` has no elements to take this value", self.show(ty));
                }
                return Ok(aggregate);
            }
        }
        cursor.next();
        self.check_narrowing(&item.operand, ty)?;
        self.convert(&item.operand, ty)
    }

    /// An element that the list leaves out.
    fn omitted(&mut self, ty: Ty, span: Span) -> Checked<ExprId> {
        match self.kind(ty) {
            TypeKind::Reference { .. } | TypeKind::Vector { .. } => self.value_initialize(ty, span),
            _ => self.list_initialize(ty, &Rc::new(List { elements: Vec::new(), span }), Style::Copy),
        }
    }
}
