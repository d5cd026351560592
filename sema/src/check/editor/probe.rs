//! Completion: every name that might fit is looked up where the marker was.

use base::{Span, Symbol};
use frontend::ast::Position;
use frontend::token::TokenKind;
use hir::{RecordId, TypeKind};
use indexmap::IndexSet;

use super::EntryId;
use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::scope::{Entity, ScopeId};
use crate::editor::Probe;

/// Where the marker was looked up: first, in a template instance if there is one, and last, by the survey.
#[derive(Default)]
pub struct Cursor(Vec<Lookup>);

struct Lookup {
    scope: ScopeId,
    qualifier: Option<Entity>,
    at: Position,
    span: Span,
}

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn note_lookup(&mut self, qualifier: Option<&Entity>, name: Symbol, at: Position, span: Span) {
        if self.is_indexing() && self.text(name) == Probe::MARKER {
            let lookup = Lookup { scope: self.frame.scope, qualifier: qualifier.cloned(), at, span };
            let Cursor(lookups) = &mut self.recorder().cursor;
            lookups.truncate(1);
            lookups.push(lookup);
        }
    }

    pub(super) fn offers(&mut self, probe: &Probe) -> Option<Vec<EntryId>> {
        let Cursor(lookups) = std::mem::take(&mut self.recorder().cursor);
        let mut offers = IndexSet::new();
        for Lookup { scope, qualifier, at, span } in &lookups {
            for name in self.names_to_try(qualifier.as_ref(), probe) {
                let found = self.detached(*scope, *span, |this| match qualifier {
                    Some(qualifier) => this.lookup_in(qualifier, name, *at, *span),
                    None => this.lookup(name, *at, Wanted::Any, *span),
                });
                match found {
                    Ok(Some(Entity::Type(ty, _)))
                        if let (true, Some(record)) = (probe.is_call, self.types().record(ty)) =>
                    {
                        let constructors = self.constructors(record, *span).unwrap_or_default();
                        offers.extend(constructors.into_iter().filter_map(|overload| self.overload_entry(overload)));
                    }
                    _ => offers.extend(self.recorder().found_at(name, *span)),
                }
            }
        }
        (!lookups.is_empty()).then(|| offers.into_iter().collect())
    }

    fn names_to_try(&self, qualifier: Option<&Entity>, probe: &Probe) -> IndexSet<Symbol> {
        let mut names = Vec::new();
        match qualifier {
            Some(&Entity::Type(ty, _)) => match self.kind(ty) {
                TypeKind::Record(record) => self.member_names(record, &mut names),
                TypeKind::Enum(id) => names.extend(self.scopes[self.enums[id].scope].names.keys()),
                _ => {}
            },
            _ => {
                let written = self.unit.tokens().iter().filter(|token| token.kind == TokenKind::Identifier);
                names.extend(written.map(|token| token.text));
                names.extend(probe.built_in_names.iter().map(|name| self.names.intern(name)));
            }
        }
        names.sort_unstable();
        names.dedup();
        names.into_iter().filter(|&name| self.text(name) != Probe::MARKER && (probe.accepts)(self.text(name))).collect()
    }

    fn member_names(&self, record: RecordId, names: &mut Vec<Symbol>) {
        names.extend(self.classes[record].members.keys());
        self.classes[record].bases.iter().for_each(|base| self.member_names(base.record, names));
    }
}
