//! "Did you mean". Host code and SFINAE fail many lookups that are never reported, so the search waits until the end.

use base::{Diagnostic, Span};
use frontend::NamespaceId;
use frontend::ast::Segment;
use rustc_hash::FxHashMap;

use super::Checker;
use super::lookup::Wanted;
use super::scope::{Entity, ScopeId};

pub const UNDECLARED: &str = "undeclared";

/// Each search reads every name.
const MAX_SEARCHES: usize = 20;

/// A lookup that found nothing.
pub struct Miss<'a> {
    pub segment: &'a Segment<'a>,
    pub qualifier: Option<Entity>,
    pub scope: ScopeId,
}

/// The candidate that `written` is likeliest to be a slip for.
pub fn closest<'n>(written: &str, candidates: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    similar(written, candidates).first().copied()
}

/// Nearest first.
fn similar<'n>(written: &str, candidates: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let limit = (written.len() / 3).min(3);
    let distance =
        |name: &str| if name.eq_ignore_ascii_case(written) { 0 } else { strsim::osa_distance(written, name) };
    let near = candidates.filter(|name| *name != written && name.len().abs_diff(written.len()) <= limit);
    let mut near: Vec<_> = near.map(|name| (distance(name), name)).filter(|&(distance, _)| distance <= limit).collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().map(|(_, name)| name).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn add_suggestions(&mut self, diagnostics: &mut [Diagnostic]) {
        let undeclared = diagnostics.iter_mut().filter(|diagnostic| diagnostic.name == Some(UNDECLARED));
        let mut misses = FxHashMap::<Span, _>::default();
        for diagnostic in undeclared.take(MAX_SEARCHES) {
            misses.extend(self.misses.drain(..).map(|miss| (miss.segment.span, miss)));
            let Some(miss) = misses.get(&diagnostic.span) else { continue };
            if miss.qualifier.is_none() && self.is_in_unincluded_header(miss) {
                diagnostic.help =
                    Some("a built-in header declares it; is `#include <hip/hip_runtime.h>` missing?".into());
                continue;
            }
            let Some(name) = self.meant(miss) else { continue };
            let span =
                Span { end: diagnostic.span.start + self.text(miss.segment.name).len() as u32, ..diagnostic.span };
            diagnostic.message += &format!("; did you mean `{name}`?");
            *diagnostic = diagnostic.clone().fix(format!("change it to `{name}`"), [(span, name)]);
        }
    }

    fn is_in_unincluded_header(&self, miss: &Miss) -> bool {
        let lacks_runtime = self.unit.members(NamespaceId::GLOBAL, self.names.intern("threadIdx")).is_empty();
        lacks_runtime && self.unit.library_names().contains(&self.text(miss.segment.name))
    }

    fn meant(&mut self, miss: &Miss<'a>) -> Option<&'a str> {
        let Segment { name, position, span, .. } = *miss.segment;
        let candidates =
            self.names.texts().chain(self.unit.library_names().into_iter().map(|name| -> &'a str { name }));
        similar(self.text(name), candidates).into_iter().find(|candidate| {
            let name = self.names.intern(candidate);
            let found = match &miss.qualifier {
                Some(qualifier) => self.lookup_in(qualifier, name, position, span),
                None => self.in_scope(miss.scope, |this| this.lookup(name, position, Wanted::Any, span)),
            };
            matches!(found, Ok(Some(_)))
        })
    }
}
