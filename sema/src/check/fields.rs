//! Completing a class: its fields, its layout, and which of its special members are trivial.

use base::{Span, Symbol};
use frontend::ast::{self, Access, Decl, DeclKind, Definition, ExprKind, Specifiers};
use hir::{Field, FieldRole, Layout, RecordId, RecordKind, Ty, TypeKind};

use super::Checker;
use super::class::{Stage, class_syntax};
use super::fail::{Checked, Fail, bail};
use super::scope::{Declared, Entity};
use super::special::Special;
use crate::rules::layout::{Shape, Slot, lay_out};

#[derive(Clone, Copy)]
pub struct DataMember<'a> {
    pub name: Symbol,
    /// `None` for what no declaration of its own stands behind: a base, a capture or an anonymous member.
    pub decl: Option<&'a Decl<'a>>,
    pub is_anonymous: bool,
}

impl DataMember<'_> {
    pub const UNNAMED: Self = DataMember { name: Symbol::EMPTY, decl: None, is_anonymous: false };
}

bitflags::bitflags! {
    /// Ways in which a class departs from a C struct.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        // Making, copying, assigning or destroying one runs code.
        const WORKS_TO_CREATE = 1;
        const WORKS_TO_COPY = 1 << 1;
        const WORKS_TO_ASSIGN = 1 << 2;
        const WORKS_TO_DESTROY = 1 << 3;
        const NO_COPY = 1 << 4;
        const NO_MOVE = 1 << 5;
        const NO_ASSIGN = 1 << 6;
        const HAS_MUTABLE = 1 << 7;
        /// Not a C++03 POD, so a derived class may reuse its tail padding.
        const NOT_POD = 1 << 8;
        /// What a class takes on from its bases and members.
        const CONTAGIOUS = (1 << 9) - 1;

        const NOT_AGGREGATE = 1 << 9;
        const DECLARES_CONSTRUCTOR = 1 << 10;
        const DECLARES_CONSTRUCTOR_TEMPLATE = 1 << 11;
        const DECLARES_COPY = 1 << 12;
        const DECLARES_MOVE = 1 << 13;
        const DECLARES_COPY_ASSIGN = 1 << 14;
        const DECLARES_MOVE_ASSIGN = 1 << 15;
        const DECLARES_DESTRUCTOR = 1 << 16;
    }
}

impl<'a> Checker<'a> {
    /// Succeeds without a layout if some member is of an unknown host type; see `layout_of`.
    pub(super) fn complete(&mut self, record: RecordId, span: Span) -> Checked<()> {
        self.open(record, span)?;
        let class = &mut self.classes[record];
        let definition = match (&class.stage, class.definition) {
            (Stage::Complete, _) => return Ok(()),
            (Stage::Open, Some(definition)) => definition,
            _ => bail!(span, "the type `{}` is incomplete here", self.show_record(record)),
        };
        class.stage = Stage::Completing;
        class.unknown_layout = class.unknown_base.clone();
        let outcome = self.detached(definition.scope, span, |this| this.read_fields(record, definition));
        self.classes[record].stage = Stage::Complete;
        outcome.unwrap_or_else(|fail| self.lose_layout(record, fail));
        Ok(())
    }

    pub(super) fn lose_layout(&mut self, record: RecordId, fail: Fail) {
        self.classes[record].unknown_layout.get_or_insert(fail);
    }

    pub(super) fn traits(&self, ty: Ty) -> Traits {
        self.types().record(self.types().innermost(ty)).map_or(Traits::empty(), |record| self.classes[record].traits)
    }

    fn read_fields(&mut self, record: RecordId, Declared { decl, scope }: Declared<'a>) -> Checked<()> {
        let (mut slots, mut data) = (Vec::new(), Vec::new());
        if self.adds_virtual_table(record) {
            let table = self.types_mut().pointer(Ty::VOID);
            slots.push(self.slot(record, table, FieldRole::VirtualTable, decl.span));
        }
        for base in self.classes[record].bases.clone() {
            let ty = self.record_type(base.record);
            slots.push(self.slot(record, ty, FieldRole::Base, decl.span));
        }
        data.resize(slots.len(), DataMember::UNNAMED);
        for &member in self.classes[record].member_decls {
            match member.kind {
                DeclKind::Variable { .. } if self.is_data_member(member) => {
                    let slot = self.member_slot(record, member).unwrap_or_else(|fail| {
                        self.lose_layout(record, fail);
                        self.slot(record, Ty::OPAQUE, FieldRole::Member, member.span)
                    });
                    slots.push(slot);
                    data.push(DataMember { name: member.name, decl: Some(member), is_anonymous: false });
                }
                DeclKind::Class(class) if class.is_anonymous => {
                    if let Entity::Type(ty, _) = self.entity_of(member, scope) {
                        slots.push(self.slot(record, ty, FieldRole::Member, member.span));
                        data.push(DataMember { is_anonymous: true, ..DataMember::UNNAMED });
                    }
                }
                DeclKind::Error(error) => self.lose_layout(record, error.into()),
                _ => {}
            }
        }
        self.classes[record].data = data;
        let own = self.own_traits(record);
        self.set_fields(record, &slots, own);
        self.count_subobjects(record, &slots, decl.span)?;
        self.check_attributes(decl.attributes)?;
        self.check_virtual_bases(record, decl.span)?;
        if self.attribute(decl.attributes, "annotate").is_some() && decl.position == ast::Position::BUILT_IN {
            bail!(decl.span, "`{}` is a host type, which device code cannot hold", self.show_record(record));
        }
        let shape = Shape {
            kind: self.program().records[record].kind,
            align: self.alignment(decl.attributes)?,
            pack: class_syntax(decl).and_then(|class| class.pack),
            is_pod: !self.classes[record].traits.contains(Traits::NOT_POD),
        };
        if self.attribute(decl.attributes, "packed").is_some() {
            slots.iter_mut().for_each(|slot| slot.packed |= self.may_be_packed(slot.field.ty));
        }
        self.place_fields(record, &shape, slots, decl.span)
    }

    fn count_subobjects(&mut self, record: RecordId, slots: &[Slot], span: Span) -> Checked<()> {
        /// Each class can double the count, and initialising or passing an object visits them all.
        const LIMIT: u32 = 1 << 20;
        let inner = slots.iter().filter_map(|slot| self.types().record(self.types().innermost(slot.field.ty)));
        let count = inner.map(|inner| self.classes[inner].subobjects).fold(slots.len() as u32, u32::saturating_add);
        if count > LIMIT {
            bail!(span, "this class has more than {LIMIT} members, counting those of its members and bases");
        }
        self.classes[record].subobjects = count;
        Ok(())
    }

    /// In a packed class, a member that is no POD keeps its alignment unless its own class is packed too.
    fn may_be_packed(&self, ty: Ty) -> bool {
        self.types().record(ty).map(|record| &self.classes[record]).is_none_or(|class| {
            let is_packed = |definition: Declared<'a>| self.attribute(definition.decl.attributes, "packed").is_some();
            !class.traits.contains(Traits::NOT_POD) || class.definition.is_some_and(is_packed)
        })
    }

    pub(super) fn set_fields(&mut self, record: RecordId, slots: &[Slot], own: Traits) {
        let traits = slots.iter().fold(own, |traits, slot| traits | self.field_traits(slot.field.ty));
        self.classes[record].traits = traits;
        let hir_record = &mut self.model.program.records[record];
        hir_record.fields = slots.iter().map(|slot| slot.field.clone()).collect();
        hir_record.trivial_for_calls = !traits.intersects(Traits::WORKS_TO_COPY | Traits::WORKS_TO_DESTROY)
            && !traits.contains(Traits::NO_COPY | Traits::NO_MOVE);
    }

    pub(super) fn place_fields(
        &mut self,
        record: RecordId,
        shape: &Shape,
        slots: Vec<Slot>,
        span: Span,
    ) -> Checked<()> {
        if self.classes[record].unknown_layout.is_none()
            && lay_out(&mut self.model.program, record, shape, slots).is_none()
        {
            bail!(span, "the type `{}` is too large", self.show_record(record));
        }
        Ok(())
    }

    fn is_data_member(&self, decl: &'a Decl<'a>) -> bool {
        !decl.specifiers.intersects(Specifiers::STATIC | Specifiers::FRIEND) && self.property_getter(decl).is_none()
    }

    /// From `__declspec(property(get = name))`.
    pub(super) fn property_getter(&self, decl: &'a Decl<'a>) -> Option<Symbol> {
        match self.attribute(decl.attributes, "property")?.args.first()?.kind {
            ExprKind::Name(path) => Some(path.last().name),
            _ => None,
        }
    }

    pub(super) fn slot(&mut self, record: RecordId, ty: Ty, role: FieldRole, span: Span) -> Slot {
        let layout = match self.kind(ty) {
            TypeKind::Array { element, length: None } => {
                self.layout_of(element, span).map(|layout| Layout { size: 0, ..layout })
            }
            _ => self.layout_of(ty, span),
        };
        let layout = layout.unwrap_or_else(|fail| {
            self.lose_layout(record, fail);
            Layout { size: 0, align: 1 }
        });
        let field = Field { name: String::new(), ty, role, offset_bits: 0, bit_width: None };
        Slot { field, layout, align: None, packed: false }
    }

    fn member_slot(&mut self, record: RecordId, decl: &'a Decl<'a>) -> Checked<Slot> {
        let DeclKind::Variable { ty: written, bit_width, .. } = decl.kind else {
            bail!(decl.span, "this is not a field")
        };
        self.check_attributes(decl.attributes)?;
        let ty = self.resolve_type(written)?;
        let mut slot = self.slot(record, ty, FieldRole::Member, decl.span);
        slot.field.name = self.text(decl.name).to_owned();
        slot.layout.align = self.alias_alignment(written).unwrap_or(slot.layout.align);
        slot.align = self.alignment(decl.attributes)?;
        slot.packed = self.attribute(decl.attributes, "packed").is_some();
        if let Some(width) = bit_width {
            let Some(kind) = self.program().int_kind(ty) else {
                bail!(decl.span, "a bit-field must be an integer or enum")
            };
            match self.constant_count(width)? {
                0 if decl.name != Symbol::EMPTY => bail!(width.span, "a bit-field with a name needs a width"),
                bits if bits > kind.bits().into() => {
                    bail!(width.span, "a bit-field wider than its type is not supported")
                }
                bits => slot.field.bit_width = Some(bits as u32),
            }
        }
        Ok(slot)
    }

    fn field_traits(&self, ty: Ty) -> Traits {
        match self.types().is_reference(ty) {
            true => Traits::NO_ASSIGN | Traits::NOT_POD,
            false if ty.is_const() => Traits::NO_ASSIGN | (self.traits(ty) & Traits::CONTAGIOUS),
            false => self.traits(ty) & Traits::CONTAGIOUS,
        }
    }

    fn own_traits(&mut self, record: RecordId) -> Traits {
        let class = &self.classes[record];
        let mut traits = Traits::empty();
        if class.polymorphic {
            traits |= Traits::WORKS_TO_CREATE | Traits::WORKS_TO_COPY | Traits::WORKS_TO_ASSIGN;
            traits |= Traits::NOT_AGGREGATE | Traits::NOT_POD;
        }
        for base in &class.bases {
            traits |= Traits::NOT_POD | flag_if(base.access != Access::Public, Traits::NOT_AGGREGATE);
        }
        for decl in class.data.iter().filter_map(|member| member.decl) {
            let initialized = matches!(decl.kind, DeclKind::Variable { init: Some(_), .. });
            traits |= flag_if(initialized, Traits::WORKS_TO_CREATE | Traits::NOT_POD);
            traits |= flag_if(decl.access != Access::Public, Traits::NOT_AGGREGATE | Traits::NOT_POD);
            traits |= flag_if(decl.specifiers.contains(Specifiers::MUTABLE), Traits::HAS_MUTABLE);
        }
        for &decl in class.member_decls {
            match decl.kind {
                DeclKind::Function(function) => traits |= self.function_traits(record, decl, function),
                DeclKind::Using if self.member_key(decl) == self.words.constructor => traits |= Traits::NOT_AGGREGATE,
                _ => {}
            }
        }
        // Declaring a move deletes the implicit copies, and declaring a copy leaves no implicit move.
        let declares_move = traits.intersects(Traits::DECLARES_MOVE | Traits::DECLARES_MOVE_ASSIGN);
        traits |= flag_if(declares_move && !traits.contains(Traits::DECLARES_COPY), Traits::NO_COPY);
        traits |= flag_if(declares_move && !traits.contains(Traits::DECLARES_COPY_ASSIGN), Traits::NO_ASSIGN);
        traits | flag_if(traits.contains(Traits::NO_COPY) && !traits.contains(Traits::DECLARES_MOVE), Traits::NO_MOVE)
    }

    fn function_traits(&mut self, record: RecordId, decl: &'a Decl<'a>, function: &'a ast::Function<'a>) -> Traits {
        let deleted = matches!(function.definition, Definition::Delete);
        let provided = !deleted && !matches!(function.definition, Definition::Default);
        let mut traits = Traits::empty();
        if function.kind == ast::FunctionKind::Constructor {
            let explicit = decl.specifiers.contains(Specifiers::EXPLICIT);
            traits |= Traits::DECLARES_CONSTRUCTOR | flag_if(provided, Traits::NOT_POD);
            traits |= flag_if(provided || explicit || self.options.standard >= 20, Traits::NOT_AGGREGATE);
            traits |= flag_if(!decl.templates.is_empty(), Traits::DECLARES_CONSTRUCTOR_TEMPLATE);
        }
        let (declares, works, missing) = match self.written_special(record, decl, function) {
            Some(Special::Create) => (Traits::empty(), Traits::WORKS_TO_CREATE, Traits::empty()),
            Some(Special::Copy) => (Traits::DECLARES_COPY, Traits::WORKS_TO_COPY, Traits::NO_COPY),
            Some(Special::Move) => (Traits::DECLARES_MOVE, Traits::WORKS_TO_COPY, Traits::NO_MOVE),
            Some(Special::CopyAssign) => (Traits::DECLARES_COPY_ASSIGN, Traits::WORKS_TO_ASSIGN, Traits::NO_ASSIGN),
            Some(Special::MoveAssign) => (Traits::DECLARES_MOVE_ASSIGN, Traits::WORKS_TO_ASSIGN, Traits::empty()),
            Some(Special::Destroy) => (Traits::DECLARES_DESTRUCTOR, Traits::WORKS_TO_DESTROY, Traits::empty()),
            None => return traits,
        };
        let runs_code = provided || decl.specifiers.contains(Specifiers::VIRTUAL);
        // C++03, whose rule this is, had neither defaulted members nor moves.
        traits |= flag_if(provided && declares != Traits::DECLARES_MOVE_ASSIGN, Traits::NOT_POD);
        traits | declares | flag_if(runs_code, works) | flag_if(deleted, missing)
    }

    pub(super) fn is_union(&self, record: RecordId) -> bool {
        self.program().records[record].kind == RecordKind::Union
    }
}

fn flag_if(condition: bool, traits: Traits) -> Traits {
    if condition { traits } else { Traits::empty() }
}
