//! The table of namespaces, and lookup in it, C++17 [namespace.udir] and [namespace.qual].

use base::Symbol;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::scopes::{Kind, Meaning};
use super::{Member, NamespaceId};
use crate::ast::{Decl, DeclKind, Position, Specifiers};

/// Where a declaration stands, which decides who sees it.
#[derive(Clone, Copy)]
pub struct Origin {
    pub built_in: bool,
    pub visible_from: u32,
}

impl Origin {
    fn is_visible(self, at: Position) -> bool {
        if at == Position::BUILT_IN { self.built_in } else { self.visible_from <= at.0 }
    }

    /// Whether all who see `other` see this too.
    fn covers(self, other: Origin) -> bool {
        self.visible_from <= other.visible_from && (self.built_in || !other.built_in)
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub member: Member<'a>,
    pub meaning: Meaning,
    pub origin: Origin,
}

/// Which of the user's declarations take the place of the built-in ones of their name, as far as the user's code can
/// tell. hipRTC and NVRTC have no standard library, so source that is written for them brings its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replacing {
    Nothing,
    /// Those of types and variables, which could otherwise only clash.
    Definitions,
    /// Also whatever is declared in a built-in namespace such as `std`.
    Library,
}

impl Replacing {
    /// Whether `entry` hides a built-in declaration in `namespace`.
    fn hides(self, entry: &Entry, namespace: NamespaceId) -> bool {
        let (Member::Decl(decl) | Member::Enumerator(decl, _)) = entry.member else { return false };
        let is_definition = match decl.kind {
            DeclKind::Alias(_) | DeclKind::Enum(_) => true,
            DeclKind::Class(class) => class.members.is_some(),
            DeclKind::Variable { .. } => !decl.specifiers.contains(Specifiers::EXTERN),
            DeclKind::Using => entry.meaning.kind == Kind::Type,
            _ => false,
        };
        let is_library = self == Replacing::Library && namespace != NamespaceId::GLOBAL && decl.namespace == namespace;
        self != Replacing::Nothing && !entry.origin.built_in && (is_definition || is_library)
    }

    fn apply(self, mut found: Entries<'_>) -> Entries<'_> {
        if self != Replacing::Nothing {
            let users: Entries = found.iter().filter(|entry| !entry.origin.built_in).copied().collect();
            found.retain(|entry| match entry.member {
                Member::Decl(decl) | Member::Enumerator(decl, _) if entry.origin.built_in => {
                    !users.iter().any(|user| self.hides(user, decl.namespace))
                }
                _ => true,
            });
        }
        found
    }
}

pub type Entries<'a> = SmallVec<[Entry<'a>; 4]>;
type NamespaceSet = SmallVec<[NamespaceId; 8]>;

#[derive(Default)]
struct Namespace {
    parent: Option<(NamespaceId, Symbol)>,
    is_inline: bool,
    /// Inline and unnamed children are nominated too.
    directives: Vec<(NamespaceId, Origin)>,
}

pub struct Namespaces<'a> {
    pub replacing: Replacing,
    namespaces: Vec<Namespace>,
    children: FxHashMap<(NamespaceId, Symbol), NamespaceId>,
    entries: FxHashMap<(NamespaceId, Symbol), SmallVec<[Entry<'a>; 1]>>,
    additions: FxHashMap<Symbol, Vec<&'a Decl<'a>>>,
}

impl<'a> Namespaces<'a> {
    pub fn new(replacing: Replacing) -> Self {
        Namespaces {
            replacing,
            namespaces: vec![Namespace::default()],
            children: FxHashMap::default(),
            entries: FxHashMap::default(),
            additions: FxHashMap::default(),
        }
    }

    pub fn is_replaced(&self, namespace: NamespaceId, name: Symbol) -> bool {
        let mut entries = self.entries.get(&(namespace, name)).into_iter().flatten();
        self.replacing != Replacing::Nothing && entries.any(|entry| self.replacing.hides(entry, namespace))
    }

    fn get(&self, id: NamespaceId) -> &Namespace {
        &self.namespaces[id.0 as usize]
    }

    pub fn describe(&self, id: NamespaceId) -> Option<(NamespaceId, Symbol, bool)> {
        self.get(id).parent.map(|(parent, name)| (parent, name, self.get(id).is_inline))
    }

    /// Does not declare it: a directive may name a namespace of a skipped header, which a later header opens.
    pub fn child(&mut self, parent: NamespaceId, name: Symbol) -> NamespaceId {
        *self.children.entry((parent, name)).or_insert_with(|| {
            self.namespaces.push(Namespace { parent: Some((parent, name)), ..Namespace::default() });
            NamespaceId(self.namespaces.len() as u32 - 1)
        })
    }

    pub fn open(&mut self, parent: NamespaceId, name: Symbol, is_inline: bool, origin: Origin) -> NamespaceId {
        let id = self.child(parent, name);
        self.namespaces[id.0 as usize].is_inline |= is_inline;
        if is_inline || name == Symbol::EMPTY {
            self.add_directive(parent, id, origin);
        }
        if name != Symbol::EMPTY {
            self.name_namespace(parent, name, id, origin);
        }
        id
    }

    pub fn name_namespace(&mut self, parent: NamespaceId, name: Symbol, id: NamespaceId, origin: Origin) {
        let meaning = Meaning::namespace(id);
        let mut earlier = self.entries.get(&(parent, name)).into_iter().flatten();
        if !earlier.any(|entry| entry.meaning == meaning && entry.origin.covers(origin)) {
            self.declare(parent, name, Entry { member: Member::Namespace(id), meaning, origin });
        }
    }

    pub fn add_directive(&mut self, within: NamespaceId, nominated: NamespaceId, origin: Origin) {
        let directives = &mut self.namespaces[within.0 as usize].directives;
        if !directives.iter().any(|&(id, earlier)| id == nominated && earlier.covers(origin)) {
            directives.push((nominated, origin));
        }
    }

    pub fn declare(&mut self, namespace: NamespaceId, name: Symbol, entry: Entry<'a>) {
        let entries = self.entries.entry((namespace, name)).or_default();
        let index = entries.partition_point(|other| other.origin.built_in || !entry.origin.built_in);
        entries.insert(index, entry);
    }

    pub fn add(&mut self, decl: &'a Decl<'a>) {
        let additions = self.additions.entry(decl.name).or_default();
        let built_in = |decl: &Decl| decl.position == Position::BUILT_IN;
        additions.insert(additions.partition_point(|other| built_in(other) || !built_in(decl)), decl);
    }

    pub fn additions(&self, name: Symbol) -> Vec<&'a Decl<'a>> {
        self.additions.get(&name).cloned().unwrap_or_default()
    }

    pub fn members(&self, namespace: NamespaceId, name: Symbol) -> Entries<'a> {
        let mut found = Entries::new();
        self.collect(namespace, name, Position::END, false, &mut found);
        found
    }

    fn collect(&self, namespace: NamespaceId, name: Symbol, at: Position, scopes_only: bool, found: &mut Entries<'a>) {
        for entry in self.entries.get(&(namespace, name)).into_iter().flatten() {
            let is_hidden = !entry.origin.is_visible(at) || scopes_only && entry.meaning.kind == Kind::Value;
            let is_repeat =
                entry.meaning.kind == Kind::Namespace && found.iter().any(|other| other.meaning == entry.meaning);
            if !is_hidden && !is_repeat {
                found.push(*entry);
            }
        }
    }

    fn nominated(&self, id: NamespaceId, at: Position) -> impl Iterator<Item = NamespaceId> {
        self.get(id).directives.iter().filter(move |(_, origin)| origin.is_visible(at)).map(|&(id, _)| id)
    }

    fn outwards(&self, id: NamespaceId) -> impl Iterator<Item = NamespaceId> {
        std::iter::successors(Some(id), |&id| self.get(id).parent.map(|(parent, _)| parent))
    }

    pub fn qualified(&self, namespace: NamespaceId, name: Symbol, at: Position, scopes_only: bool) -> Entries<'a> {
        let mut found = Entries::new();
        let mut searched = NamespaceSet::new();
        let mut pending: NamespaceSet = smallvec![namespace];
        while let Some(next) = pending.pop() {
            if searched.contains(&next) {
                continue;
            }
            let (first, found_before) = (searched.len(), found.len());
            searched.push(next);
            let mut index = first;
            while let Some(&id) = searched.get(index) {
                self.collect(id, name, at, scopes_only, &mut found);
                for child in self.nominated(id, at) {
                    let is_inline_child =
                        self.describe(child).is_some_and(|(parent, _, inline)| inline && parent == id);
                    if is_inline_child && !searched.contains(&child) {
                        searched.push(child);
                    }
                }
                index += 1;
            }
            if found.len() == found_before {
                pending.extend(searched[first..].iter().flat_map(|&id| self.nominated(id, at)));
            }
        }
        self.replacing.apply(found)
    }

    pub fn unqualified(
        &self,
        namespace: NamespaceId,
        local_directives: &[NamespaceId],
        name: Symbol,
        at: Position,
        scopes_only: bool,
    ) -> Entries<'a> {
        let mut found = Entries::new();
        // Each nominated namespace, and the one whose members its own appear to be.
        let mut appearances: SmallVec<[(NamespaceId, NamespaceId); 8]> = SmallVec::new();
        let mut pending = NamespaceSet::from_slice(local_directives);
        for level in self.outwards(namespace) {
            pending.extend(self.nominated(level, at));
            while let Some(id) = pending.pop() {
                if appearances.iter().all(|&(seen, _)| seen != id) {
                    let common = self.outwards(level).find(|&outer| self.outwards(id).any(|other| other == outer));
                    appearances.push((id, common.unwrap_or(NamespaceId::GLOBAL)));
                    pending.extend(self.nominated(id, at));
                }
            }
            self.collect(level, name, at, scopes_only, &mut found);
            for &(id, _) in appearances.iter().filter(|&&(id, common)| common == level && id != level) {
                self.collect(id, name, at, scopes_only, &mut found);
            }
            if !found.is_empty() {
                break;
            }
        }
        self.replacing.apply(found)
    }
}
