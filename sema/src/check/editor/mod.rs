//! Work that only an editor wants. The `note_` methods are the checker's hooks: without an editor they return at once.
//!
//! Lookups are recorded as they happen, so names resolve exactly as in a compile, in every template instance. `survey`
//! then reads what the compile left unread, `describe` words what was found, and `probe` tries names at a cursor.

mod describe;
mod probe;
mod survey;

use base::{Diagnostic, ExpansionId, Span, Symbol};
use frontend::ast::{self, Decl, DeclKind, Position, Specifiers, TemplateParam};
use frontend::token::TokenKind;
use frontend::{Member, NamespaceId};
use hir::{FunctionId, RecordId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use super::declare::is_specialization;
use super::scope::{Entity, Overload, ScopeId};
use super::value::OverloadSet;
use crate::editor::{Editor, Index, Kind, Mention, Task};
use crate::model::Side;

/// A name where it stands. The end is left out, because the span of a name may take in its template arguments.
type Site = (u32, Option<ExpansionId>, Symbol);

fn site(name: Symbol, span: Span) -> Site {
    (span.start, span.expansion, name)
}

type EntryId = usize;
type Entries = SmallVec<[EntryId; 1]>;

/// What becomes an item of the index.
struct Entry<'a> {
    name: Symbol,
    /// Set where the declaration does not tell.
    kind: Option<Kind>,
    span: Span,
    decls: Vec<&'a Decl<'a>>,
    /// What it stood for when first found.
    entity: Option<Entity>,
    /// The scopes that have bound it, one for each time that its declaration was checked.
    scopes: Vec<ScopeId>,
    on_host: bool,
}

#[derive(Default)]
struct Found {
    candidates: Entries,
    /// The overloads that won.
    chosen: Entries,
}

impl Found {
    fn best(&self) -> &Entries {
        if self.chosen.is_empty() { &self.candidates } else { &self.chosen }
    }
}

#[derive(Default)]
pub struct Recorder<'a> {
    is_indexing: bool,
    entries: Vec<Entry<'a>>,
    declared: FxHashMap<Site, EntryId>,
    namespaces: FxHashMap<NamespaceId, EntryId>,
    bound: FxHashMap<(ScopeId, Symbol), EntryId>,
    found: FxHashMap<Site, Found>,
    /// Of the declarations at namespace level, sorted.
    extents: Vec<Span>,
    survey: survey::Survey<'a>,
    cursor: probe::Cursor,
}

fn add(entries: &mut Entries, entry: EntryId) {
    if !entries.contains(&entry) {
        entries.push(entry);
    }
}

impl<'a> Recorder<'a> {
    pub fn new(editor: &Editor) -> Box<Self> {
        Box::new(Recorder { is_indexing: !matches!(editor.task, Task::Diagnose(_)), ..Recorder::default() })
    }

    fn new_entry(&mut self, name: Symbol, span: Span, kind: Option<Kind>) -> EntryId {
        let (decls, scopes) = (Vec::new(), Vec::new());
        self.entries.push(Entry { name, kind, span, decls, entity: None, scopes, on_host: false });
        self.entries.len() - 1
    }

    /// The one entry for declarations of the same thing.
    fn entry_of(&mut self, decls: &[&'a Decl<'a>]) -> Option<EntryId> {
        let first = decls.first()?;
        let known = decls.iter().find_map(|decl| self.declared.get(&site(decl.name, name_span(decl))).copied());
        let entry = known.unwrap_or_else(|| self.new_entry(first.name, name_span(first), None));
        decls.iter().for_each(|decl| self.attach(entry, decl));
        Some(entry)
    }

    fn attach(&mut self, entry: EntryId, decl: &'a Decl<'a>) {
        if self.declared.insert(site(decl.name, name_span(decl)), entry).is_none() {
            self.entries[entry].decls.push(decl);
        }
    }

    fn find(&mut self, name: Symbol, span: Span, entry: EntryId) {
        add(&mut self.found.entry(site(name, span)).or_default().candidates, entry);
    }

    fn found_at(&self, name: Symbol, span: Span) -> Entries {
        self.found.get(&site(name, span)).map(|found| found.best().clone()).unwrap_or_default()
    }
}

fn name_span(decl: &Decl) -> Span {
    decl.path.map_or(decl.span, |path| path.last().span)
}

impl<'a> Checker<'a> {
    #[inline]
    fn is_indexing(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.is_indexing)
    }

    fn recorder(&mut self) -> &mut Recorder<'a> {
        self.recorder.get_or_insert_default()
    }

    /// Uses within the built-in headers are of no interest.
    #[inline]
    fn is_indexed(&self, span: Span) -> bool {
        self.is_indexing() && !self.sources.is_built_in(span)
    }

    /// Runs once the compile's own checks are over, and gives the errors that they missed.
    pub(super) fn serve_editor(&mut self) -> Vec<Diagnostic> {
        let Some(editor) = self.options.editor else { return Vec::new() };
        let (outline, diagnostics) = self.survey(&editor.task);
        let mut index = Index { outline, ..Index::default() };
        match &editor.task {
            Task::Diagnose(_) => return diagnostics,
            Task::Index => index.mentions = self.all_mentions(),
            Task::Probe(probe) => index.offers = self.offers(probe),
        }
        // Describing a class may find more entries, which nothing refers to.
        index.items = (0..self.recorder().entries.len()).map(|entry| self.describe(entry)).collect();
        editor.index.replace(index);
        Vec::new()
    }

    fn is_spelled_by_user(&self, span: Span) -> bool {
        self.sources.file_at(span.start).is_some_and(|file| !file.built_in)
    }

    fn all_mentions(&mut self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for token in self.unit.tokens() {
            if token.kind == TokenKind::Identifier && self.is_spelled_by_user(token.span) {
                let items = self.recorder().found_at(token.text, token.span).to_vec();
                mentions.push(Mention { span: token.span, name: token.text, items });
            }
        }
        mentions
    }

    fn bind_entry(&mut self, scope: ScopeId, name: Symbol, span: Span, kind: Option<Kind>) -> EntryId {
        let on_host = self.frame.side == Side::Host;
        let recorder = self.recorder();
        let known = recorder.declared.get(&site(name, span)).copied();
        let id = known.unwrap_or_else(|| recorder.new_entry(name, span, kind));
        recorder.declared.insert(site(name, span), id);
        recorder.bound.insert((scope, name), id);
        recorder.find(name, span, id);
        let entry = &mut recorder.entries[id];
        entry.scopes.push(scope);
        entry.on_host = on_host;
        id
    }

    /// `decl` has put `name` in the current block.
    pub(super) fn note_local(&mut self, decl: &'a Decl<'a>, name: Symbol) {
        if !self.is_indexed(decl.span) || name == Symbol::EMPTY {
            return;
        }
        let scope = self.frame.scope;
        // These name something of a namespace, which a second entry would hide from a rename.
        let is_visitor = matches!(decl.kind, DeclKind::Function(_) | DeclKind::Using)
            || (decl.specifiers.contains(Specifiers::EXTERN) && !self.placement(decl).shared);
        match decl.kind {
            _ if is_visitor => {
                let span = name_span(decl);
                if let [entry] = self.recorder().found_at(name, span)[..] {
                    self.recorder().bound.insert((scope, name), entry);
                }
            }
            _ if name == decl.name => self.bind_declaration_entry(decl, None),
            DeclKind::Bindings { names, .. } => {
                for &(_, span) in names.iter().filter(|binding| binding.0 == name) {
                    self.bind_entry(scope, name, span, Some(Kind::Variable));
                }
            }
            DeclKind::Enum(written) => self.note_enumerators(scope, written),
            _ => {}
        }
    }

    fn bind_declaration_entry(&mut self, decl: &'a Decl<'a>, kind: Option<Kind>) {
        let entry = self.bind_entry(self.frame.scope, decl.name, name_span(decl), kind);
        self.recorder().entries[entry].decls = vec![decl];
    }

    pub(super) fn note_parameter(&mut self, param: &'a Decl<'a>) {
        if self.is_indexed(param.span) && param.name != Symbol::EMPTY {
            self.bind_declaration_entry(param, Some(Kind::Parameter));
        }
    }

    pub(super) fn note_template_parameter(&mut self, scope: ScopeId, param: &TemplateParam) {
        if self.is_indexed(param.span) && param.name != Symbol::EMPTY {
            self.bind_entry(scope, param.name, param.span, Some(Kind::TemplateParameter));
        }
    }

    pub(super) fn note_enumerators(&mut self, scope: ScopeId, written: &ast::Enum) {
        if self.is_indexing() {
            for enumerator in written.enumerators.unwrap_or_default() {
                self.bind_entry(scope, enumerator.name, enumerator.span, Some(Kind::Enumerator));
            }
        }
    }

    /// A lookup has found `name` among those that `scope` binds.
    #[inline]
    pub(super) fn note_bound(&mut self, scope: ScopeId, name: Symbol, span: Span) {
        if self.is_indexed(span)
            && let Some(&entry) = self.recorder().bound.get(&(scope, name))
        {
            self.recorder().find(name, span, entry);
        }
    }

    #[inline]
    pub(super) fn note_namespace_members(
        &mut self,
        members: &[Member<'a>],
        found: &[Entity],
        name: Symbol,
        span: Span,
    ) {
        if self.is_indexed(span) {
            let decls =
                members.iter().filter_map(|member| if let Member::Decl(decl) = member { Some(*decl) } else { None });
            self.note_found(decls.collect(), found, name, span);
        }
    }

    #[inline]
    pub(super) fn note_class_member(&mut self, record: RecordId, entity: &Entity, name: Symbol, span: Span) {
        if !self.is_indexed(span) {
            return;
        }
        let mut decls = self.declarations_in(self.class_scope(record), name);
        match (entity, &self.model.records[record].instance) {
            _ if !decls.is_empty() => {}
            (Entity::Field(..), _) => self.anonymous_members(self.classes[record].member_decls, name, &mut decls),
            // The class's own name.
            (Entity::Type(..), Some((template, _))) => decls.push(self.templates[*template].decls[0].decl),
            (Entity::Type(..), None) => decls.extend(self.classes[record].decls.iter().map(|declared| declared.decl)),
            _ => {}
        }
        self.note_found(decls, std::slice::from_ref(entity), name, span);
    }

    fn anonymous_members(&self, members: &'a [&'a Decl<'a>], name: Symbol, found: &mut Vec<&'a Decl<'a>>) {
        for &member in members {
            match member.kind {
                DeclKind::Class(&ast::Class { is_anonymous: true, members: Some(inner), .. }) => {
                    self.anonymous_members(self.unit.class_members(inner), name, found);
                }
                _ => found.extend((member.name == name).then_some(member)),
            }
        }
    }

    fn note_found(&mut self, mut decls: Vec<&'a Decl<'a>>, found: &[Entity], name: Symbol, span: Span) {
        let mut entries = Entries::new();
        for entity in found {
            match *entity {
                Entity::Overloads(ref overloads) => {
                    entries.extend(overloads.iter().filter_map(|&overload| self.overload_entry(overload)));
                }
                Entity::Namespace(namespace) => entries.push(self.namespace_entry(namespace, name)),
                _ => {}
            }
        }
        if entries.is_empty() {
            // A specialisation is found alone only by its own name, from inside.
            if !decls.iter().all(|decl| is_specialization(decl)) {
                decls.retain(|decl| !is_specialization(decl));
            }
            // A variable hides a class of the same name.
            let is_variable = |decl: &&Decl| matches!(decl.kind, DeclKind::Variable { .. });
            if decls.iter().any(is_variable) {
                decls.retain(is_variable);
            }
            let recorder = self.recorder();
            for using in decls.iter().filter(|decl| matches!(decl.kind, DeclKind::Using)) {
                entries.extend(recorder.found_at(name, name_span(using)));
            }
            if let Some(entry) = entries.is_empty().then(|| recorder.entry_of(&decls)).flatten() {
                let known = &mut recorder.entries[entry].entity;
                if matches!(known, None | Some(Entity::Failed(_))) {
                    *known = found.last().cloned();
                }
                entries.push(entry);
            }
        }
        entries.into_iter().for_each(|entry| self.recorder().find(name, span, entry));
    }

    fn namespace_entry(&mut self, namespace: NamespaceId, name: Symbol) -> EntryId {
        let recorder = self.recorder();
        let known = recorder.namespaces.get(&namespace).copied();
        let entry = known.unwrap_or_else(|| recorder.new_entry(name, Span::NONE, Some(Kind::Namespace)));
        recorder.namespaces.insert(namespace, entry);
        entry
    }

    /// `None` for an implicit member.
    fn overload_entry(&mut self, overload: Overload) -> Option<EntryId> {
        let overload = match overload {
            Overload::Function(function) => {
                let instance = self.model.functions[function].identity.instance.as_ref();
                instance.map_or(overload, |&(template, _)| Overload::Template(template))
            }
            template => template,
        };
        let declared = match overload {
            Overload::Function(function) => &self.functions[function].decls[..],
            Overload::Template(template) => &self.templates[template].decls,
        };
        let decls: SmallVec<[_; 2]> = declared.iter().map(|declared| declared.decl).collect();
        let recorder = self.recorder();
        let entry = recorder.entry_of(&decls)?;
        recorder.entries[entry].entity.get_or_insert_with(|| Entity::Overloads([overload].into_iter().collect()));
        Some(entry)
    }

    #[inline]
    pub(super) fn note_chosen(&mut self, set: &OverloadSet, function: FunctionId) {
        if self.is_indexing() {
            self.choose_at(set.position, set.name, Overload::Function(function));
        }
    }

    fn choose_at(&mut self, position: Position, name: Symbol, overload: Overload) {
        if let Some(token) = self.unit.tokens().get(position.0 as usize).filter(|token| token.text == name)
            && let Some(entry) = self.overload_entry(overload)
        {
            add(&mut self.recorder().found.entry(site(name, token.span)).or_default().chosen, entry);
        }
    }
}
