//! Tokens to syntax tree, on demand.

use base::{Diagnostic, Names, Symbol};
use bumpalo::Bump;

use crate::ast::{Decl, FunctionBody, Init, Position, TokenRange};
use crate::token::{Library, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamespaceId(u32);

impl NamespaceId {
    pub const GLOBAL: NamespaceId = NamespaceId(0);
}

/// What a name in a namespace stands for.
#[derive(Clone, Copy, Debug)]
pub enum Member<'a> {
    /// A variable, function, typedef, class, enum, using-declaration, or a declaration that did not parse.
    Decl(&'a Decl<'a>),
    /// An enumerator of an unscoped enum, by its index.
    Enumerator(&'a Decl<'a>, u32),
    /// A namespace, or an alias of one.
    Namespace(NamespaceId),
}

/// A part of the tree that is parsed when first asked for.
#[derive(Debug)]
pub struct Lazy<T> {
    parsed: std::cell::OnceCell<T>,
}

/// A translation unit, and the one table of its namespaces.
pub struct Unit<'a> {
    arena: &'a Bump,
}

impl<'a> Unit<'a> {
    /// Parses the heads of the user's namespace-level declarations. `standard` is 11, 14, 17, 20 or 23.
    pub fn parse(arena: &'a Bump, names: &'a Names, tokens: Vec<Token>, library: Box<dyn Library + 'a>, standard: u32) -> Self {
        todo!()
    }

    /// Faults that make the cut into declarations unsure, such as unbalanced brackets. Other syntax errors are nodes.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        todo!()
    }

    /// The user's namespace-level declarations, in order.
    pub fn declarations(&self) -> &'a [&'a Decl<'a>] {
        todo!()
    }

    /// The user's tokens. A [`Position`] is an index into them.
    pub fn tokens(&self) -> &'a [Token] {
        todo!()
    }

    pub fn body(&self, body: &'a Lazy<&'a FunctionBody<'a>>) -> &'a FunctionBody<'a> {
        todo!()
    }

    pub fn initializer(&self, init: &'a Lazy<Init<'a>>) -> Init<'a> {
        todo!()
    }

    pub fn class_members(&self, members: &'a Lazy<&'a [&'a Decl<'a>]>) -> &'a [&'a Decl<'a>] {
        todo!()
    }

    /// The parent, name (empty if anonymous) and inline-ness of a namespace; `None` for the global one.
    pub fn namespace(&self, id: NamespaceId) -> Option<(NamespaceId, Symbol, bool)> {
        todo!()
    }

    /// Everything declared as `name` directly in `namespace`, wherever in the file; built-in declarations first.
    pub fn members(&self, namespace: NamespaceId, name: Symbol) -> Vec<Member<'a>> {
        todo!()
    }

    /// `namespace::name` as seen from `at`, through inline namespaces and using-directives.
    pub fn lookup_qualified(&self, namespace: NamespaceId, name: Symbol, at: Position) -> Vec<Member<'a>> {
        todo!()
    }

    /// `name` as seen from `at` inside `namespace`, searching outwards. `local_directives` are the namespaces that
    /// `using namespace` names in enclosing blocks. With `scopes_only`, variables, functions and enumerators are skipped.
    pub fn lookup_unqualified(&self, namespace: NamespaceId, local_directives: &[NamespaceId], name: Symbol, at: Position, scopes_only: bool) -> Vec<Member<'a>> {
        todo!()
    }

    /// The namespace-level declarations that add to something declared elsewhere, and so are not `members`: those with
    /// a qualified name, and explicit or partial specialisations. Keyed by [`Decl::name`]. Not explicit instantiations.
    pub fn additions(&self, name: Symbol) -> Vec<&'a Decl<'a>> {
        todo!()
    }
}
