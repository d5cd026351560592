//! What the parser must know of a name: whether it is a type, a template or a scope. Nothing is instantiated, so the
//! members of a class template are those of its primary and all its specialisations.

use base::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cursor::Parser;
use super::namespaces::{Entries, Entry, Replacing};
use super::{Lazy, Member, NamespaceId};
use crate::ast::{Access, Decl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning {
    pub kind: Kind,
    pub template: Template,
    /// What a following `::` searches.
    pub inside: Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Type,
    Namespace,
    /// Presumably from a skipped header.
    Undeclared,
    /// A member of a type that only the checker can work out.
    Dependent,
}

/// Whether a `<` after the name opens template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    No,
    /// If the arguments look right and are followed by a call or `::`.
    IfUsedAsOne,
    /// If the arguments look right.
    Likely,
    Yes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inside {
    Unknown,
    /// Also marks every template parameter.
    Dependent,
    Enum,
    Namespace(NamespaceId),
    Class(ClassId),
}

impl Meaning {
    pub const VALUE: Meaning = Meaning { kind: Kind::Value, template: Template::No, inside: Inside::Unknown };
    /// A skipped header may add templates to any set of overloads.
    pub const FUNCTION: Meaning = Meaning { template: Template::Likely, ..Meaning::VALUE };
    pub const UNDECLARED: Meaning = Meaning { kind: Kind::Undeclared, ..Meaning::FUNCTION };
    pub const DEPENDENT: Meaning =
        Meaning { kind: Kind::Dependent, template: Template::IfUsedAsOne, inside: Inside::Dependent };

    pub fn of_type(inside: Inside) -> Meaning {
        Meaning { kind: Kind::Type, template: Template::No, inside }
    }

    pub fn namespace(id: NamespaceId) -> Meaning {
        Meaning { kind: Kind::Namespace, template: Template::No, inside: Inside::Namespace(id) }
    }

    pub fn template_if(self, is_template: bool) -> Meaning {
        if is_template { Meaning { template: Template::Yes, ..self } } else { self }
    }

    /// Of two declarations in one scope: overloads share their templates, and a value hides a class.
    fn merge(self, other: Meaning) -> Meaning {
        match (self.kind, other.kind) {
            (Kind::Value, Kind::Value) => Meaning { template: self.template.max(other.template), ..self },
            (_, Kind::Value) | (Kind::Undeclared, _) => other,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

/// Shared by a class's declarations and specialisations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(u32);

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// Where lookup goes on after the outermost scope.
    pub namespace: NamespaceId,
    pub kind: ScopeKind<'a>,
}

#[derive(Clone, Copy)]
pub enum ScopeKind<'a> {
    Plain,
    /// What follows `using namespace` in a block.
    Directive(NamespaceId),
    Class(&'a ClassBody<'a>),
    /// What follows the name of a member that is defined outside its class.
    Reentered(ClassId),
}

pub struct ClassBody<'a> {
    pub id: ClassId,
    pub name: Symbol,
    pub default_access: Access,
    /// Each with whether it depends on a template parameter.
    pub bases: &'a [(ClassId, bool)],
    pub members: &'a Lazy<&'a [&'a Decl<'a>]>,
}

struct ClassRecord {
    definitions: SmallVec<[ScopeId; 1]>,
    namespace: NamespaceId,
    outer: Option<ClassId>,
}

/// Each with the token from which it is visible.
type Declarations = SmallVec<[(usize, Meaning); 1]>;

#[derive(Default)]
pub struct Scopes<'a> {
    scopes: Vec<Scope<'a>>,
    names: FxHashMap<(ScopeId, Symbol), Declarations>,
    classes: Vec<ClassRecord>,
    /// Class bodies whose members are parsed, or being parsed.
    entered: FxHashSet<ScopeId>,
}

impl<'a> Scopes<'a> {
    pub fn add(&mut self, scope: Scope<'a>) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn get(&self, id: ScopeId) -> Scope<'a> {
        self.scopes[id.0 as usize]
    }

    pub fn add_class(&mut self, namespace: NamespaceId, outer: Option<ClassId>) -> ClassId {
        self.classes.push(ClassRecord { definitions: SmallVec::new(), namespace, outer });
        ClassId(self.classes.len() as u32 - 1)
    }

    pub fn define_class(&mut self, scope: ScopeId, body: &'a ClassBody<'a>) {
        self.scopes[scope.0 as usize].kind = ScopeKind::Class(body);
        self.classes[body.id.0 as usize].definitions.push(scope);
    }

    pub fn mark_entered(&mut self, scope: ScopeId) {
        self.entered.insert(scope);
    }

    pub fn declare(&mut self, scope: ScopeId, name: Symbol, from: usize, meaning: Meaning) {
        let declarations = self.names.entry((scope, name)).or_default();
        if declarations.iter().all(|&(_, earlier)| earlier != meaning) {
            declarations.push((from, meaning));
        }
    }

    pub fn find(&self, scope: ScopeId, name: Symbol, at: usize, scopes_only: bool) -> Option<Meaning> {
        let declarations = self.names.get(&(scope, name))?.iter();
        let visible =
            declarations.filter(|(from, meaning)| *from <= at && !(scopes_only && meaning.kind == Kind::Value));
        visible.map(|&(_, meaning)| meaning).reduce(Meaning::merge)
    }
}

fn meaning_of(entries: Entries) -> Meaning {
    entries.iter().map(|entry| entry.meaning).reduce(Meaning::merge).unwrap_or(Meaning::UNDECLARED)
}

/// Where a declaration puts its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Namespace,
    Class(ScopeId),
    Block,
}

impl<'a> Parser<'_, 'a> {
    pub fn push_scope(&mut self, kind: ScopeKind<'a>) -> ScopeId {
        let mut scopes = self.unit.scopes.borrow_mut();
        let namespace = scopes.get(self.scope).namespace;
        self.scope = scopes.add(Scope { parent: Some(self.scope), namespace, kind });
        self.scope
    }

    /// Runs `parse` in a new scope.
    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope;
        self.push_scope(ScopeKind::Plain);
        let result = parse(self);
        self.scope = outer;
        result
    }

    /// Makes the members of a declarator's qualifier visible.
    pub fn reenter(&mut self, qualifier: Inside) {
        let mut scopes = self.unit.scopes.borrow_mut();
        let (namespace, kinds) = match qualifier {
            Inside::Namespace(namespace) => (namespace, vec![ScopeKind::Plain]),
            Inside::Class(id) => {
                let classes = std::iter::successors(Some(id), |id| scopes.classes[id.0 as usize].outer);
                (scopes.classes[id.0 as usize].namespace, classes.map(ScopeKind::Reentered).collect())
            }
            _ => return,
        };
        for kind in kinds.into_iter().rev() {
            self.scope = scopes.add(Scope { parent: Some(self.scope), namespace, kind });
        }
    }

    pub fn class_body(&self, scope: ScopeId) -> Option<&'a ClassBody<'a>> {
        match self.unit.scopes.borrow().get(scope).kind {
            ScopeKind::Class(body) => Some(body),
            _ => None,
        }
    }

    pub fn declare_local(&self, name: Symbol, meaning: Meaning) {
        self.unit.scopes.borrow_mut().declare(self.scope, name, self.at, meaning);
    }

    /// `index` is that of the name's token.
    pub fn declare(&self, home: Home, name: Symbol, index: usize, meaning: Meaning, member: Member<'a>) {
        match home {
            _ if name == Symbol::EMPTY => {}
            Home::Namespace => {
                let entry = Entry { member, meaning, origin: self.source.origin(index) };
                self.unit.namespaces.borrow_mut().declare(self.namespace, name, entry);
            }
            Home::Class(scope) => self.unit.scopes.borrow_mut().declare(scope, name, 0, meaning),
            Home::Block => self.declare_local(name, meaning),
        }
    }

    /// The type or namespace that `home` itself has as `name`.
    pub fn declared_in(&self, home: Home, name: Symbol) -> Option<Meaning> {
        match home {
            Home::Namespace => {
                let table = self.unit.table_with(name);
                let mut entries = table.members(self.namespace, name);
                let is_built_in = self.source.origin(0).built_in;
                entries.retain(|entry| table.replacing == Replacing::Nothing || entry.origin.built_in == is_built_in);
                entries.iter().map(|entry| entry.meaning).find(|meaning| meaning.kind == Kind::Type)
            }
            Home::Class(scope) => self.unit.scopes.borrow().find(scope, name, self.at, true),
            Home::Block => self.unit.scopes.borrow().find(self.scope, name, self.at, true),
        }
    }

    pub fn lookup(&self, name: Symbol, scopes_only: bool) -> Meaning {
        let mut directives: SmallVec<[NamespaceId; 2]> = SmallVec::new();
        let mut next = Some(self.scope);
        while let Some(id) = next {
            let scope = self.unit.scopes.borrow().get(id);
            let own = self.unit.scopes.borrow().find(id, name, self.at, scopes_only);
            let found = own.or_else(|| match scope.kind {
                ScopeKind::Plain => None,
                ScopeKind::Directive(namespace) => {
                    directives.push(namespace);
                    None
                }
                ScopeKind::Class(body) => {
                    let mut bases = body.bases.iter().filter(|(_, is_dependent)| !is_dependent);
                    bases.find_map(|&(base, _)| self.class_member(base, name, scopes_only, true))
                }
                ScopeKind::Reentered(class) => self.class_member(class, name, scopes_only, false),
            });
            if let Some(meaning) = found {
                return meaning;
            }
            next = scope.parent;
        }
        let namespace = self.unit.scopes.borrow().get(self.scope).namespace;
        let at = self.source.position(self.at);
        meaning_of(self.unit.table_with(name).unqualified(namespace, &directives, name, at, scopes_only))
    }

    pub fn lookup_inside(&self, inside: Inside, name: Symbol, scopes_only: bool) -> Meaning {
        match inside {
            Inside::Unknown => Meaning::UNDECLARED,
            Inside::Dependent => Meaning::DEPENDENT,
            Inside::Enum => Meaning::VALUE,
            Inside::Namespace(id) => {
                meaning_of(self.unit.table_with(name).qualified(id, name, self.source.position(self.at), scopes_only))
            }
            Inside::Class(id) => self.class_member(id, name, scopes_only, true).unwrap_or(Meaning::DEPENDENT),
        }
    }

    fn class_member(&self, class: ClassId, name: Symbol, scopes_only: bool, all_bases: bool) -> Option<Meaning> {
        let mut pending: SmallVec<[ClassId; 4]> = SmallVec::new();
        let mut seen = FxHashSet::default();
        let mut next = Some(class);
        while let Some(class) = next {
            let definitions = self.unit.scopes.borrow().classes[class.0 as usize].definitions.clone();
            for scope in definitions {
                let body = self.class_body(scope)?;
                if !self.unit.scopes.borrow().entered.contains(&scope) {
                    self.unit.class_members(body.members);
                }
                if let found @ Some(_) = self.unit.scopes.borrow().find(scope, name, 0, scopes_only) {
                    return found;
                }
                let bases = body.bases.iter().filter(|&&(_, is_dependent)| all_bases || !is_dependent);
                pending.extend(bases.map(|&(base, _)| base).filter(|&base| seen.insert(base)));
            }
            next = pending.pop();
        }
        None
    }
}
