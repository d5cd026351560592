//! Declaring a class, and opening it: choosing its definition and reading its bases and the names of its members.

use base::{Span, Symbol};
use frontend::ast::{self, Access, ClassKey, Decl, DeclKind, FunctionKind, Specifiers};
use hir::{FunctionId, GlobalId, RecordId, RecordKind, Ty};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::declare::is_specialization;
use super::enums::type_name;
use super::fail::{Checked, Fail, bail};
use super::fields::{DataMember, Traits};
use super::instance::bulk::Bulk;
use super::lambda::Closure;
use super::mentions::Node;
use super::scope::{Declared, Entity, Overloads, ScopeId, ScopeKind};
use crate::model::{Args, Identity, Name};

#[derive(Default)]
pub struct Class<'a> {
    /// For an instance, empty: its template has them.
    pub decls: Vec<Declared<'a>>,
    pub stage: Stage,
    /// Its scope is the class's own.
    pub definition: Option<Declared<'a>>,
    /// What the definition's own template parameters stand for.
    pub bound: Option<Args>,
    pub member_decls: &'a [&'a Decl<'a>],
    pub members: FxHashMap<Symbol, SmallVec<[ClassMember<'a>; 1]>>,
    pub bases: Vec<Base>,
    pub polymorphic: bool,
    /// Why a base, or the size, is not known. Host code may use such a class; device code may not.
    pub unknown_base: Option<Fail>,
    pub unknown_layout: Option<Fail>,
    /// One for each field of the record.
    pub data: Vec<DataMember<'a>>,
    pub traits: Traits,
    pub virtual_slots: Option<Vec<FunctionId>>,
    pub virtual_table: Option<GlobalId>,
    pub inherited_constructors: FxHashMap<FunctionId, FunctionId>,
    pub closure: Option<Closure>,
    pub bulk: Bulk,
    /// Its bases and members, theirs, and so on. An array counts as one element.
    pub subobjects: u32,
}

#[derive(Clone, Default)]
pub enum Stage {
    #[default]
    Declared,
    Open,
    Completing,
    Complete,
    Failed(Fail),
}

#[derive(Clone, Copy)]
pub enum ClassMember<'a> {
    Decl(&'a Decl<'a>),
    /// A friend function that the class defines. Only argument-dependent lookup finds it.
    Friend(&'a Decl<'a>),
    Enumerator(&'a Decl<'a>),
    /// A field of an anonymous struct or union.
    Nested,
}

#[derive(Clone, Copy)]
pub struct Base {
    pub record: RecordId,
    pub access: Access,
    /// Written in terms of a template parameter.
    pub is_dependent: bool,
}

pub fn class_syntax<'a>(decl: &'a Decl<'a>) -> Option<&'a ast::Class<'a>> {
    if let DeclKind::Class(class) = decl.kind { Some(class) } else { None }
}

pub fn defines_class(declared: &Declared) -> bool {
    class_syntax(declared.decl).is_some_and(|class| class.members.is_some())
}

impl<'a> Checker<'a> {
    pub(super) fn declare_class(&mut self, decls: &[Declared<'a>]) -> Ty {
        let Declared { decl, scope } = decls[0];
        let name = type_name(decl.name, class_syntax(decl).and_then(|class| class.typedef_name));
        let identity = self.new_identity(self.parent_of(scope), name);
        let record = self.new_record(identity, Class { decls: decls.to_vec(), ..Class::default() });
        self.record_type(record)
    }

    pub(super) fn new_record(&mut self, identity: Identity, class: Class<'a>) -> RecordId {
        let record = self.model.program.records.alloc(hir::Record {
            name: String::new(),
            mangled: String::new(),
            kind: RecordKind::Class,
            layout: None,
            data_size: 0,
            fields: Vec::new(),
            is_empty: false,
            trivial_for_calls: true,
            may_alias: false,
        });
        self.classes.insert(record, Class { bulk: self.bulk_of(&identity), ..class });
        self.model.records.insert(record, identity);
        record
    }

    /// The scope of a class that is open.
    pub(super) fn class_scope(&self, record: RecordId) -> ScopeId {
        self.classes[record].definition.map_or(self.frame.scope, |definition| definition.scope)
    }

    pub(super) fn open(&mut self, record: RecordId, span: Span) -> Checked<()> {
        let outcome = match &self.classes[record].stage {
            Stage::Declared => {
                let Some(definition) = self.class_definition(record, span)? else {
                    bail!(span, "the type `{}` is incomplete", self.show_record(record))
                };
                let read = self.detached(definition.scope, span, |this| this.read_class(record, definition));
                read.inspect_err(|fail| self.classes[record].stage = Stage::Failed(fail.clone()))
            }
            Stage::Failed(fail) => Err(fail.clone()),
            _ => Ok(()),
        };
        outcome.map_err(|fail| self.in_instance(fail, &self.model.records[record], span))
    }

    pub(super) fn in_instance(&self, fail: Fail, identity: &Identity, span: Span) -> Fail {
        match identity.instance {
            Some(_) => fail.note(span, || format!("in `{}`, instantiated here", self.naming().show_identity(identity))),
            None => fail,
        }
    }

    fn class_definition(&mut self, record: RecordId, span: Span) -> Checked<Option<Declared<'a>>> {
        let Identity { parent, ref name, ref instance, .. } = self.model.records[record];
        if let Some((template, args)) = instance.clone() {
            let (decls, bound) = self.select_specialization(template, &args, span)?;
            let Some(&definition) = decls.iter().find(|declared| defines_class(declared)) else { return Ok(None) };
            let definition = self.bind_declaration(definition, &bound);
            self.classes[record].bound = Some(bound);
            return Ok(Some(definition));
        }
        let mut decls = self.classes[record].decls.clone();
        if let (false, Name::Plain(_), Some(first)) = (decls.iter().any(defines_class), name, decls.first()) {
            decls = self.additions(parent, first.decl).into_iter().map(|addition| addition.declared).collect();
        }
        let mut definitions = decls.into_iter().filter(defines_class);
        match (definitions.next(), definitions.next()) {
            (Some(first), Some(second)) => Err(redefinition(self.text(first.decl.name), first.decl, second.decl)),
            (first, _) => Ok(first),
        }
    }

    fn read_class(&mut self, record: RecordId, Declared { decl, scope: outer }: Declared<'a>) -> Checked<()> {
        let Some((syntax, Some(members))) = class_syntax(decl).map(|class| (class, class.members)) else {
            return Ok(());
        };
        let member_decls = self.unit.class_members(members);
        let scope = self.new_scope(outer, ScopeKind::Class(record));
        let may_alias = self.attribute(decl.attributes, "may_alias").is_some();
        let hir_record = &mut self.model.program.records[record];
        hir_record.may_alias = may_alias;
        hir_record.kind = match syntax.key {
            ClassKey::Struct => RecordKind::Struct,
            ClassKey::Class => RecordKind::Class,
            ClassKey::Union => RecordKind::Union,
        };
        let class = &mut self.classes[record];
        (class.stage, class.definition, class.member_decls) =
            (Stage::Open, Some(Declared { decl, scope }), member_decls);
        class.polymorphic = member_decls.iter().any(|member| member.specifiers.contains(Specifiers::VIRTUAL));
        for member in member_decls {
            self.enter_member(record, member, false);
        }
        for base in syntax.bases {
            if let Err(fail) = self.add_bases(record, base) {
                self.classes[record].unknown_base.get_or_insert(fail);
            }
        }
        self.in_scope(scope, |this| {
            for member in member_decls {
                match member.kind {
                    DeclKind::StaticAssert { condition, message } => this.static_assert(condition, message)?,
                    // Unnamed types are numbered in the order of their declarations, not of their uses.
                    DeclKind::Class(_) if member.name == Symbol::EMPTY => drop(this.entity_of(member, scope)),
                    _ => {}
                }
            }
            Ok(())
        })
    }

    fn enter_member(&mut self, record: RecordId, decl: &'a Decl<'a>, nested: bool) {
        let mut entries = SmallVec::<[_; 1]>::new();
        match decl.kind {
            DeclKind::Function(function) if decl.specifiers.contains(Specifiers::FRIEND) => {
                if let ast::Definition::Body(_) = function.definition {
                    entries.push((decl.name, ClassMember::Friend(decl)));
                }
            }
            _ if decl.specifiers.contains(Specifiers::FRIEND) => {}
            DeclKind::Class(&ast::Class { is_anonymous: true, members: Some(members), .. }) => {
                for member in self.unit.class_members(members) {
                    self.enter_member(record, member, true);
                }
            }
            DeclKind::Variable { .. } if nested => entries.push((decl.name, ClassMember::Nested)),
            _ if nested => {}
            DeclKind::Enum(written) => {
                let unscoped = written.enumerators.filter(|_| !written.scoped).unwrap_or_default();
                entries.extend(unscoped.iter().map(|enumerator| (enumerator.name, ClassMember::Enumerator(decl))));
                entries.push((decl.name, ClassMember::Decl(decl)));
            }
            _ => entries.push((self.member_key(decl), ClassMember::Decl(decl))),
        }
        for (name, member) in entries.into_iter().filter(|entry| entry.0 != Symbol::EMPTY) {
            self.classes[record].members.entry(name).or_default().push(member);
        }
    }

    /// Constructors, inherited ones too, are kept apart from the class's own name.
    pub(super) fn member_key(&self, decl: &Decl) -> Symbol {
        let is_constructor = match (decl.kind, decl.path) {
            (DeclKind::Function(function), _) => function.kind == FunctionKind::Constructor,
            (DeclKind::Using, Some(path)) => path.qualifier().last().is_some_and(|class| class.name == decl.name),
            _ => false,
        };
        if is_constructor { self.words.constructor } else { decl.name }
    }

    fn add_bases(&mut self, record: RecordId, written: &'a ast::Base<'a>) -> Checked<()> {
        let span = written.ty.span;
        if written.is_virtual {
            bail!(span, "virtual base classes are not supported");
        }
        let is_dependent = self.mentions_template_param(Node::Type(written.ty));
        for ty in self.expand_type(written.ty)? {
            let Some(base) = self.types().record(ty) else { bail!(span, "`{}` is not a class", self.show(ty)) };
            self.open(base, span)?;
            if base == record || self.base_path(base, record).is_some() {
                bail!(span, "`{}` is derived from itself", self.show(ty));
            }
            let (polymorphic, unknown) = (self.classes[base].polymorphic, self.classes[base].unknown_base.clone());
            let class = &mut self.classes[record];
            class.polymorphic |= polymorphic;
            class.bases.push(Base { record: base, access: written.access, is_dependent });
            unknown.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// What `name` stands for in this class itself, which must be open.
    pub(super) fn own_member(&mut self, record: RecordId, name: Symbol, span: Span) -> Checked<Option<Entity>> {
        let scope = self.class_scope(record);
        if let Some((_, entity)) = self.scopes[scope].names.get(&name) {
            return Ok(Some(entity.clone()));
        }
        if self.model.records[record].name == Name::Plain(name)
            && self.classes[record].definition.is_some_and(|definition| definition.decl.name == name)
            && !self.classes[record].members.contains_key(&name)
        {
            return Ok(Some(Entity::of_type(self.record_type(record))));
        }
        let is_special = [self.words.constructor, self.words.destructor, self.words.assign].contains(&name);
        let members = match self.classes[record].members.get(&name) {
            Some(members) => members.clone(),
            None if is_special => SmallVec::new(),
            None => return Ok(None),
        };
        let (mut found, mut brought_in) = (Vec::new(), Vec::new());
        for member in &members {
            match *member {
                ClassMember::Decl(decl) if is_specialization(decl) => {}
                ClassMember::Decl(decl) if members.len() > 1 && self.is_broken_host_decl(decl) => {}
                ClassMember::Decl(decl) if matches!(decl.kind, DeclKind::Using) => brought_in.push(decl),
                ClassMember::Decl(decl) => found.push(self.entity_of(decl, scope)),
                ClassMember::Enumerator(decl) => found.push(self.enumerator(decl, scope, name, span)),
                ClassMember::Nested => found.push(Entity::Field(record, name)),
                ClassMember::Friend(_) => {}
            }
        }
        if is_special {
            found.push(Entity::Overloads(self.implicit_members(record, name, span)?));
        }
        for decl in brought_in {
            let inherited = self.inherited_member(decl, scope, &found)?;
            found.push(inherited);
        }
        let entity = self.merge(found, name, span)?;
        // Implicit members must be made only once. The rest may still be in the middle of their own declarations.
        if let (true, Some(entity)) = (is_special, &entity) {
            self.bind(scope, name, entity.clone());
        }
        Ok(entity)
    }

    /// What a using-declaration brings in from a base, less the functions that `own` hide.
    fn inherited_member(&mut self, decl: &'a Decl<'a>, scope: ScopeId, own: &[Entity]) -> Checked<Entity> {
        let mut overloads = if let (true, Some(path)) = (self.member_key(decl) == self.words.constructor, decl.path) {
            let base = match self.detached(scope, decl.span, |this| this.resolve_qualifier(path))? {
                Some(Entity::Type(ty, _)) => self.types().record(ty),
                _ => None,
            };
            let Some(base) = base else { bail!(decl.span, "only the constructors of a base can be inherited") };
            let mut constructors = self.constructors(base, decl.span)?;
            constructors.retain(|constructor| self.special_kind(*constructor).is_none());
            constructors
        } else {
            match self.entity_of(decl, scope) {
                Entity::Overloads(overloads) => overloads,
                other => return Ok(other),
            }
        };
        for entity in own {
            if let Entity::Overloads(own) = entity {
                overloads.retain(|inherited| !own.iter().any(|&own| self.same_parameters(own, *inherited)));
            }
        }
        Ok(Entity::Overloads(overloads))
    }

    pub(super) fn own_functions(&mut self, record: RecordId, name: Symbol, span: Span) -> Checked<Overloads> {
        self.open(record, span)?;
        match self.own_member(record, name, span)? {
            Some(Entity::Overloads(overloads)) => Ok(overloads),
            Some(Entity::Failed(fail)) => Err(fail),
            _ => Ok(Overloads::new()),
        }
    }

    pub(super) fn constructors(&mut self, record: RecordId, span: Span) -> Checked<Overloads> {
        self.own_functions(record, self.words.constructor, span)
    }

    pub(super) fn friends(&mut self, record: RecordId, name: Symbol) -> Overloads {
        let mut overloads = Overloads::new();
        for member in self.classes[record].members.get(&name).cloned().unwrap_or_default() {
            if let ClassMember::Friend(decl) = member
                && let Entity::Overloads(friend) = self.entity_of(decl, self.class_scope(record))
            {
                overloads.extend(friend);
            }
        }
        overloads
    }

    /// The steps from an open class down to one of its bases, each a class and one of its fields.
    pub(super) fn base_path(&self, derived: RecordId, base: RecordId) -> Option<Vec<(RecordId, u32)>> {
        if derived == base {
            return Some(Vec::new());
        }
        let first = u32::from(self.adds_virtual_table(derived));
        self.classes[derived].bases.iter().zip(first..).find_map(|(direct, field)| {
            let mut path = self.base_path(direct.record, base)?;
            path.insert(0, (derived, field));
            Some(path)
        })
    }

    /// How many derivations lie between two types, if one is the other or derives from it.
    pub(super) fn base_distance(&mut self, derived: Ty, base: Ty, span: Span) -> Option<u32> {
        if derived.bare() == base.bare() {
            return Some(0);
        }
        let (derived, base) = (self.types().record(derived)?, self.types().record(base)?);
        self.open(derived, span).ok()?;
        self.base_path(derived, base).map(|path| path.len() as u32)
    }

    pub(super) fn adds_virtual_table(&self, record: RecordId) -> bool {
        let class = &self.classes[record];
        class.polymorphic && !class.bases.iter().any(|base| self.classes[base.record].polymorphic)
    }
}

pub fn redefinition(name: &str, first: &Decl, second: &Decl) -> Fail {
    Fail::new(second.span, format!("redefinition of `{name}`")).note(first.span, || "it was first defined here".into())
}
