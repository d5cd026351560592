//! Scopes, and what names stand for in them. Namespaces' own names live in the front end's table.

use std::rc::Rc;

use base::Symbol;
use frontend::NamespaceId;
use frontend::ast::{Decl, Position};
use hir::{Constant, FunctionId, GlobalId, RecordId, Ty};
use la_arena::Idx;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::fail::Fail;
use super::local::VariableId;
use crate::model::{Arg, Identity, Name, Parent, TemplateId, Term};

pub type ScopeId = Idx<Scope>;

pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub namespace: NamespaceId,
    /// Some name here or further out stands for a template parameter itself.
    pub is_pattern: bool,
    /// Each with the position from which it is visible.
    pub names: FxHashMap<Symbol, (Position, Entity)>,
    pub directives: Vec<NamespaceId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Class(RecordId),
    Template,
    /// Holds parameters. `object` is the type of `*this`.
    Function {
        function: Option<FunctionId>,
        object: Option<Ty>,
    },
    Block,
    /// Binds each pack of an expansion to one of its elements.
    Element,
}

impl Scope {
    pub fn of_namespace(namespace: NamespaceId) -> Self {
        Scope {
            parent: None,
            kind: ScopeKind::Namespace,
            namespace,
            is_pattern: false,
            names: FxHashMap::default(),
            directives: Vec::new(),
        }
    }
}

/// A declaration with the scope that gives its names their meaning.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub decl: &'a Decl<'a>,
    pub scope: ScopeId,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Namespace(NamespaceId),
    /// With the alignment that a typedef gave it.
    Type(Ty, Option<u64>),
    /// Of a class, alias or variable.
    Template(TemplateId),
    Overloads(Overloads),
    Local(VariableId),
    /// A structured binding or a member of an anonymous union: a part of an unnamed variable.
    Part(Rc<Entity>, Part),
    Global(GlobalId),
    Constant(Ty, Constant),
    /// A data member or property, found in this class.
    Field(RecordId, Symbol),
    Term(Rc<Term>),
    Pack(Rc<[Entity]>),
    /// In a pack of a pattern, stands for any number of elements.
    Expansion(Rc<Entity>),
    Failed(Fail),
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Element(u64),
    Member(Symbol),
}

pub type Overloads = SmallVec<[Overload; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

impl Entity {
    pub fn of_type(ty: Ty) -> Self {
        Entity::Type(ty, None)
    }

    pub fn of_arg(arg: &Arg) -> Self {
        match arg {
            Arg::Type(ty) => Entity::of_type(*ty),
            Arg::Value(ty, value) => Entity::Constant(*ty, value.clone()),
            Arg::Template(template) => Entity::Template(*template),
            Arg::Pack(args) => Entity::Pack(args.iter().map(Entity::of_arg).collect()),
            Arg::Term(term) => Entity::Term(term.clone()),
            Arg::Expansion(pattern) => Entity::Expansion(Rc::new(Entity::of_arg(pattern))),
        }
    }

    /// Whether `::` may follow its name.
    pub fn is_scope(&self) -> bool {
        use Entity::*;
        matches!(self, Namespace(_) | Type(..) | Template(_) | Term(_) | Pack(_) | Failed(_))
    }
}

impl Checker<'_> {
    pub(super) fn namespace_scope(&mut self, namespace: NamespaceId) -> ScopeId {
        *self.namespace_scopes.entry(namespace).or_insert_with(|| self.scopes.alloc(Scope::of_namespace(namespace)))
    }

    pub(super) fn new_scope(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        let Scope { namespace, is_pattern, .. } = self.scopes[parent];
        self.scopes.alloc(Scope { parent: Some(parent), kind, is_pattern, ..Scope::of_namespace(namespace) })
    }

    pub(super) fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(self.frame.scope, ScopeKind::Block);
        let outer = self.frame.jumps.point;
        let result = self.in_scope(scope, work);
        self.frame.jumps.point = outer;
        result
    }

    /// Binds a name that is visible throughout its scope.
    pub(super) fn bind(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        self.scopes[scope].names.insert(name, (Position(0), entity));
    }

    /// The scope and those around it, up to its namespace's.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.scopes[scope]), |scope| scope.parent.map(|parent| &self.scopes[parent]))
    }

    /// What a declaration in `scope` is a member of.
    pub(super) fn parent_of(&self, scope: ScopeId) -> Parent {
        let owner = self.enclosing(scope).find_map(|scope| match scope.kind {
            ScopeKind::Class(record) => Some(Parent::Record(record)),
            ScopeKind::Function { function, .. } => function.map(Parent::Function),
            _ => None,
        });
        owner.unwrap_or(Parent::Namespace(self.scopes[scope].namespace))
    }

    pub(super) fn new_identity(&mut self, parent: Parent, name: Name) -> Identity {
        let mut discriminator = 0;
        if matches!(parent, Parent::Function(_)) || matches!(name, Name::Unnamed | Name::Closure(_)) {
            let count = self.name_counts.entry((parent, name.clone())).or_default();
            discriminator = *count;
            *count += 1;
        }
        Identity { discriminator, ..Identity::new(parent, name) }
    }

    /// The identity and those of the classes and functions around it, from the inside out.
    pub(super) fn lineage<'s>(&'s self, identity: &'s Identity) -> impl Iterator<Item = &'s Identity> {
        std::iter::successors(Some(identity), |identity| match identity.parent {
            Parent::Namespace(_) => None,
            Parent::Record(record) => Some(&self.model.records[record]),
            Parent::Function(function) => Some(&self.model.functions[function].identity),
        })
    }

    pub(super) fn namespace_of(&self, identity: &Identity) -> NamespaceId {
        let outermost = self.lineage(identity).find_map(|identity| match identity.parent {
            Parent::Namespace(namespace) => Some(namespace),
            _ => None,
        });
        outermost.unwrap_or(NamespaceId::GLOBAL)
    }

    pub(super) fn is_templated(&self, identity: &Identity) -> bool {
        self.lineage(identity).any(|identity| identity.instance.is_some())
    }
}
