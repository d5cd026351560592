//! Access to private and protected members, C++17 [class.access].

use base::Span;
use frontend::ast::{Access, Decl, DeclKind, Specifiers};
use hir::RecordId;

use super::Checker;
use super::fail::{Checked, Fail};
use super::scope::ScopeKind;

impl Checker<'_> {
    /// Refuses only what is surely closed: a class with friends, or a `using` that may reopen it, is given the benefit
    /// of the doubt.
    pub(super) fn check_access(&self, owner: RecordId, member: &Decl, span: Span) -> Checked<()> {
        if member.access == Access::Public || self.frame.lenient {
            return Ok(());
        }
        let mut contexts = self.enclosing(self.frame.scope).filter_map(|scope| match scope.kind {
            ScopeKind::Class(record) => Some(record),
            _ => None,
        });
        let is_protected = member.access == Access::Protected;
        if contexts.any(|context| context == owner || (is_protected && self.base_path(context, owner).is_some())) {
            return Ok(());
        }
        let opens = |decl: &&Decl| decl.specifiers.contains(Specifiers::FRIEND) || matches!(decl.kind, DeclKind::Using);
        let mut related = self
            .classes
            .iter()
            .filter(|&(record, _)| record == owner || (is_protected && self.base_path(record, owner).is_some()));
        if related.any(|(_, class)| class.member_decls.iter().any(opens)) {
            return Ok(());
        }
        let access = if is_protected { "protected" } else { "private" };
        let message = format!("`{}` is a {access} member of `{}`", self.text(member.name), self.show_record(owner));
        Err(Fail::new(span, message).note(member.span, || "it is declared here".into()))
    }
}
