//! Member access, and `this`.

use std::rc::Rc;

use base::{Span, Symbol};
use frontend::ast::{DeclKind, Expr, Path, Specifiers};
use hir::{ExprId, ExprKind, Quals, RecordId, Ty, TypeKind};

use super::Checker;
use super::class::ClassMember;
use super::fail::{Checked, bail};
use super::scope::{Entity, Overloads, ScopeKind};
use super::value::{Category, Operand, OverloadSet, Value};

/// Ends a cycle of `operator->`.
const MAX_ARROWS: usize = 256;

impl<'a> Checker<'a> {
    pub(super) fn member(&mut self, base: &'a Expr<'a>, arrow: bool, path: &'a Path<'a>) -> Checked<Operand> {
        let object = self.member_object(base, arrow)?;
        self.member_of(object, path)
    }

    pub(super) fn member_object(&mut self, base: &'a Expr<'a>, arrow: bool) -> Checked<Value> {
        let mut value = self.value(base)?;
        if !arrow {
            return Ok(value);
        }
        for _ in 0..MAX_ARROWS {
            if !self.is_record(value.ty) {
                let pointer = self.load(value);
                return self.deref(pointer, base.span);
            }
            value = self.call_member(value, self.names.intern("operator->"), &[], base.span)?;
        }
        bail!(base.span, "`operator->` leads to no pointer in {MAX_ARROWS} steps")
    }

    pub(super) fn member_of(&mut self, object: Value, path: &'a Path<'a>) -> Checked<Operand> {
        let segment = path.last();
        if let TypeKind::Vector { element, lanes, ext: true } = self.kind(object.ty) {
            return self.swizzle(object, element, lanes, segment.name, path.span).map(Operand::Value);
        }
        if !self.is_record(object.ty) {
            let hint = if self.types().pointee(object.ty).is_some() { "; use `->`" } else { "" };
            bail!(path.span, "`{}` has no members{hint}", self.show(object.ty));
        }
        let class = Entity::of_type(object.ty.bare());
        let qualifier = match (self.resolve_qualifier(path), path.qualifier()) {
            (Ok(qualifier), _) => qualifier.unwrap_or(class),
            (Err(_), [base]) => self.resolve_segment(Some(&class), base, super::lookup::Wanted::Type)?,
            (Err(fail), _) => return Err(fail),
        };
        match self.resolve_segment(Some(&qualifier), segment, super::lookup::Wanted::Any)? {
            Entity::Overloads(overloads) => {
                Ok(Operand::Overloads(Rc::new(self.overload_set(overloads, path, Some(object))?)))
            }
            entity => self.member_value(object, &entity, segment.name, path.span).map(Operand::Value),
        }
    }

    pub(super) fn member_named(&mut self, object: Value, name: Symbol, span: Span) -> Checked<Operand> {
        match self.lookup_in(&Entity::of_type(object.ty), name, frontend::ast::Position::END, span)? {
            Some(Entity::Overloads(overloads)) => {
                Ok(Operand::Overloads(Rc::new(OverloadSet::implied(name, overloads, Some(object), span))))
            }
            Some(entity) => self.member_value(object, &entity, name, span).map(Operand::Value),
            None => bail!(span, "no member named `{}` in `{}`", self.text(name), self.show(object.ty)),
        }
    }

    pub(super) fn call_member(&mut self, object: Value, name: Symbol, args: &[Operand], span: Span) -> Checked<Value> {
        let member = self.member_named(object, name, span)?;
        self.call_operand(member, args, span)
    }

    fn member_value(&mut self, object: Value, entity: &Entity, name: Symbol, span: Span) -> Checked<Value> {
        if let Entity::Field(record, name) = *entity {
            return self.field(object, record, name, span);
        }
        let value = self.entity_value(entity, name, span)?;
        Ok(self.after_object(object, value))
    }

    /// The object before a static member is still evaluated, but a mere name is not used.
    pub(super) fn after_object(&mut self, object: Value, member: Value) -> Value {
        if self.is_inert(object.id) {
            return member;
        }
        let (effects, span) = (self.discard(object), self.node(member.id).span);
        self.make(ExprKind::Comma(effects, member.id), member.ty, member.category, span)
    }

    fn is_inert(&self, id: ExprId) -> bool {
        match self.node(id).kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Uninit | ExprKind::Constant(_) => true,
            ExprKind::Field { base: inner, .. } | ExprKind::Deref(inner) | ExprKind::Load(inner) => {
                self.is_inert(inner)
            }
            _ => false,
        }
    }

    pub(super) fn overload_set(
        &mut self,
        overloads: Overloads,
        path: &'a Path<'a>,
        object: Option<Value>,
    ) -> Checked<OverloadSet> {
        let segment = path.last();
        let mut set = OverloadSet {
            args: segment.args.map(|args| self.written_args(args)).transpose()?,
            qualified: path.is_qualified(),
            position: segment.position,
            ..OverloadSet::implied(segment.name, overloads, object, path.span)
        };
        if let (true, Some(target)) = (segment.name == self.words.conversion, segment.ty) {
            let target = self.resolve_type(target)?;
            set.overloads.retain(|overload| self.overload_prototype(*overload).result == target);
        }
        Ok(set)
    }

    /// The member `name` of `record`, which is the object's class or a base of it.
    pub(super) fn field(&mut self, object: Value, record: RecordId, name: Symbol, span: Span) -> Checked<Value> {
        let member = self.classes[record].members.get(&name).and_then(|members| match members[0] {
            ClassMember::Decl(decl) if matches!(decl.kind, DeclKind::Variable { .. }) => Some(decl),
            _ => None,
        });
        if let Some(getter) = member.and_then(|decl| self.property_getter(decl)) {
            return self.call_member(object, getter, &[], span);
        }
        if let Some(decl) = member {
            self.check_access(record, decl, span)?;
        }
        self.require_complete(object.ty, span)?;
        let mut place = self.as_base(object, record, span)?;
        let Some(path) = self.field_path(record, name) else {
            bail!(span, "`{}` is used before `{}` is complete", self.text(name), self.show_record(record))
        };
        for (record, field) in path {
            place = self.field_at(place, record, field, span);
        }
        Ok(self.named_object(place))
    }

    /// Leads through anonymous members.
    pub(super) fn field_path(&self, record: RecordId, name: Symbol) -> Option<Vec<(RecordId, u32)>> {
        let fields = self.classes[record].data.iter().zip(&self.program().records[record].fields);
        fields.zip(0..).find_map(|((member, field), index)| {
            let mut path = match member.is_anonymous {
                true => self.field_path(self.types().record(field.ty)?, name)?,
                false => (member.name == name).then(Vec::new)?,
            };
            path.insert(0, (record, index));
            Some(path)
        })
    }

    /// A reference field is not followed.
    pub(super) fn field_at(&mut self, object: Value, record: RecordId, field: u32, span: Span) -> Value {
        let declared = self.program().records[record].fields[field as usize].ty;
        let decl = self.classes[record].data[field as usize].decl;
        let mut inherited = object.ty.quals - Quals::RESTRICT;
        if decl.is_some_and(|decl| decl.specifiers.contains(Specifiers::MUTABLE)) {
            inherited -= Quals::CONST;
        }
        let ty = match declared {
            Ty::OPAQUE => declared,
            _ => self.types_mut().requalified(declared, declared.quals | inherited, object.ty.address_space),
        };
        self.make(ExprKind::Field { base: object.id, record, field }, ty, object.category, span)
    }

    pub(super) fn declared_field_type(&self, id: ExprId) -> Option<Ty> {
        match self.node(id).kind {
            ExprKind::Field { record, field, .. } => {
                Some(self.program().records[record].fields.get(field as usize)?.ty)
            }
            ExprKind::Deref(pointer) if let ExprKind::Load(place) = self.node(pointer).kind => {
                self.declared_field_type(place)
            }
            _ => None,
        }
    }

    /// The part of an object that is of the class `base`, as a place.
    pub(super) fn as_base(&mut self, object: Value, base: RecordId, span: Span) -> Checked<Value> {
        let mut place = self.as_place(object);
        let derived = self.types().record(object.ty);
        if derived == Some(base) {
            return Ok(place);
        }
        self.require_complete(object.ty, span)?;
        let Some(path) = derived.and_then(|derived| self.base_path(derived, base)) else {
            bail!(span, "`{}` is not a base of `{}`", self.show_record(base), self.show(object.ty))
        };
        for (record, field) in path {
            if self.classes[record].data.len() <= field as usize {
                bail!(span, "the type `{}` is incomplete here", self.show_record(record));
            }
            place = self.field_at(place, record, field, span);
        }
        Ok(place)
    }

    fn swizzle(&mut self, vector: Value, element: Ty, count: u32, name: Symbol, span: Span) -> Checked<Value> {
        let text = self.text(name);
        let Some(lanes) = swizzle_lanes(text, count) else {
            bail!(span, "`{}` has no lanes `{text}`", self.show(vector.ty))
        };
        let (kind, ty) = match lanes[..] {
            [lane] => (ExprKind::Lane { base: vector.id, index: self.integer(Ty::INT, lane.into(), span).id }, element),
            _ => {
                let ty = self.types_mut().intern(TypeKind::Vector { element, lanes: lanes.len() as u32, ext: true });
                (ExprKind::Swizzle { base: vector.id, lanes: lanes.into() }, ty)
            }
        };
        let ty = self.types_mut().qualified(ty, vector.ty.quals);
        Ok(self.make(kind, ty, vector.category, span))
    }

    /// The type of `*this`. A lambda's is that of the function around it.
    pub(super) fn enclosing_object(&self) -> Option<Ty> {
        let is_closure = |record: RecordId| self.classes[record].closure.is_some();
        let found = self.enclosing(self.frame.scope).find_map(|scope| match scope.kind {
            ScopeKind::Function { object: Some(ty), .. } if !self.types().record(ty).is_some_and(is_closure) => {
                Some(Some(ty))
            }
            ScopeKind::Class(record) if !is_closure(record) => Some(None),
            _ => None,
        });
        found.flatten()
    }

    pub(super) fn this_pointer(&mut self, span: Span) -> Checked<Value> {
        if let Some(ty) = self.frame.under_construction {
            let object = self.place(ExprKind::UnderConstruction, ty, span);
            return Ok(self.address_of(object));
        }
        let Some(object) = self.enclosing_object() else {
            bail!(span, "there is no `this` outside a non-static member function")
        };
        if self.frame.function.is_none() {
            let pointer = self.types_mut().pointer(object);
            return Ok(self.unknown(pointer, span));
        }
        if self.frame.closure.is_some() {
            let object = self.captured_this(object, span)?;
            return Ok(self.address_of(object));
        }
        self.own_this(span)
    }

    /// The current function's first parameter.
    pub(super) fn own_this(&mut self, span: Span) -> Checked<Value> {
        if self.frame.function.is_some_and(|function| self.prototype(function).object.is_none()) {
            bail!(span, "there is no `this` in a static function");
        }
        let this = self.local_place(self.frame.body.params[0], span);
        Ok(self.load(this))
    }

    pub(super) fn this_object(&mut self, span: Span) -> Checked<Value> {
        let this = self.this_pointer(span)?;
        match self.node(this.id).kind {
            ExprKind::AddressOf(id) => {
                Ok(Value { id, ty: self.node(id).ty, category: Category::Named, is_null: false })
            }
            _ => self.deref(this, span),
        }
    }

    /// An operand that is never run may name a field without an object.
    pub(super) fn object_for_field(&mut self, record: RecordId, span: Span) -> Checked<Value> {
        let class = self.record_type(record);
        let this = self.frame.under_construction.or(self.enclosing_object());
        match this.and_then(|this| self.base_distance(this, class, span)) {
            Some(_) => self.this_object(span),
            None if self.frame.function.is_none() => Ok(self.unknown_place(class, span)),
            None => bail!(
                span,
                "this member of `{}` needs an object; pointers to members are not supported",
                self.show(class)
            ),
        }
    }

    /// `*this`, if some of the functions need an object that it can be.
    pub(super) fn implicit_object(&mut self, overloads: &Overloads, span: Span) -> Checked<Option<Value>> {
        let class = overloads.iter().find_map(|&overload| self.overload_prototype(overload).object);
        match (class, self.frame.under_construction.or(class.and_then(|_| self.enclosing_object()))) {
            (Some(class), Some(this)) if self.base_distance(this, class.ty, span).is_some() => {
                self.this_object(span).map(Some)
            }
            _ => Ok(None),
        }
    }
}

/// `xyzw`, `rgba`, `s0123`, `lo`, `hi`, `even` or `odd`.
fn swizzle_lanes(name: &str, count: u32) -> Option<Vec<u32>> {
    let half = count.div_ceil(2);
    let among = |letters: &str| {
        name.chars().map(|letter| letters.find(letter).map(|lane| lane as u32)).collect::<Option<Vec<_>>>()
    };
    let lanes = match name {
        "lo" => (0..half).collect(),
        "hi" => (half..2 * half).collect(),
        "even" => (0..half).map(|lane| 2 * lane).collect(),
        "odd" => (0..half).map(|lane| 2 * lane + 1).collect(),
        _ => match name.strip_prefix(['s', 'S']) {
            Some(digits) => digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?,
            None => among("xyzw").or_else(|| among("rgba"))?,
        },
    };
    (!lanes.is_empty() && lanes.iter().all(|&lane| lane < count)).then_some(lanes)
}
