//! Tokens to syntax tree, on demand.
//!
//! `grammar.lalrpop` holds declarators, statements and expressions. It needs no backtracking, because the classifiers
//! that feed it look names up, and hand over a whole name, type, declaration or block as one terminal. Those are read
//! by the other modules here, which enter the grammar again for their own parts.

mod attribute;
mod balance;
mod block;
mod brackets;
mod class;
mod classify;
mod cursor;
mod declaration;
mod declarator;
mod enumeration;
mod guess;
mod keywords;
mod lambda;
mod namespaces;
mod nodes;
mod outline;
mod path;
mod pragma;
mod recover;
mod scopes;
mod specifiers;
mod template;
mod terminal;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/parse/grammar.rs"
);

use std::cell::{Cell, OnceCell, RefCell};

use base::{Diagnostic, Names, Symbol};
use bumpalo::Bump;
use rustc_hash::FxHashSet;

pub use self::balance::balance;
pub use self::keywords::keywords;
pub use self::namespaces::Replacing;

use self::brackets::Source;
use self::cursor::{Bookmark, Parser};
use self::keywords::Keywords;
use self::namespaces::{Entries, Namespaces};
use self::scopes::Scopes;
use crate::ast::{Decl, FunctionBody, Init, Position};
use crate::token::{Library, Token};

/// How deep brackets, template arguments, prefix operators and declarators may nest.
const NESTING_LIMIT: usize = 2048;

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
    parsed: OnceCell<T>,
    text: Bookmark,
}

/// A translation unit, and the one table of its namespaces.
pub struct Unit<'a> {
    arena: &'a Bump,
    names: &'a Names,
    keywords: Keywords,
    /// The user's tokens, then each chunk of the library that has been needed.
    sources: RefCell<Vec<Source<'a>>>,
    library: RefCell<Box<dyn Library + 'a>>,
    loaded: RefCell<FxHashSet<Symbol>>,
    namespaces: RefCell<Namespaces<'a>>,
    scopes: RefCell<Scopes<'a>>,
    decl_count: Cell<u32>,
    declarations: &'a [&'a Decl<'a>],
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Unit<'a> {
    /// Parses the heads of the user's namespace-level declarations. `standard` is 11, 14, 17, 20 or 23.
    pub fn parse(
        arena: &'a Bump,
        names: &'a Names,
        tokens: Vec<Token>,
        library: Box<dyn Library + 'a>,
        standard: u32,
        replacing: Replacing,
    ) -> Self {
        let (source, diagnostics) = Source::new(arena, names, &tokens, None);
        let mut unit = Unit {
            arena,
            names,
            keywords: Keywords::new(names, standard),
            sources: RefCell::new(vec![source]),
            library: RefCell::new(library),
            loaded: RefCell::default(),
            namespaces: RefCell::new(Namespaces::new(replacing)),
            scopes: RefCell::default(),
            decl_count: Cell::new(0),
            declarations: &[],
            diagnostics,
        };
        unit.declarations = Parser::start(&unit, 0, NamespaceId::GLOBAL).file(false);
        unit
    }

    /// Faults that make the cut into declarations unsure, such as unbalanced brackets. Other syntax errors are nodes.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.clone()
    }

    /// The user's namespace-level declarations, in order.
    pub fn declarations(&self) -> &'a [&'a Decl<'a>] {
        self.declarations
    }

    /// The user's tokens. A [`Position`] is an index into them.
    pub fn tokens(&self) -> &'a [Token] {
        self.sources.borrow()[0].tokens
    }

    pub fn body(&self, body: &'a Lazy<&'a FunctionBody<'a>>) -> &'a FunctionBody<'a> {
        body.parsed.get_or_init(|| Parser::resume(self, body.text).function_body())
    }

    pub fn initializer(&self, init: &'a Lazy<Init<'a>>) -> Init<'a> {
        *init.parsed.get_or_init(|| Parser::resume(self, init.text).deferred_initializer())
    }

    pub fn class_members(&self, members: &'a Lazy<&'a [&'a Decl<'a>]>) -> &'a [&'a Decl<'a>] {
        members.parsed.get_or_init(|| Parser::resume(self, members.text).class_members())
    }

    /// The parent, name (empty if anonymous) and inline-ness of a namespace; `None` for the global one.
    pub fn namespace(&self, id: NamespaceId) -> Option<(NamespaceId, Symbol, bool)> {
        self.namespaces.borrow().describe(id)
    }

    /// Everything declared as `name` directly in `namespace`, wherever in the file; built-in declarations first.
    pub fn members(&self, namespace: NamespaceId, name: Symbol) -> Vec<Member<'a>> {
        members_of(self.table_with(name).members(namespace, name))
    }

    /// Whether two declarations of one name in `namespace` may be of one entity, which a built-in one and the one that
    /// [replaces](Replacing) it are not.
    pub fn may_redeclare(&self, namespace: NamespaceId, first: &Decl, second: &Decl) -> bool {
        (first.position == Position::BUILT_IN) == (second.position == Position::BUILT_IN)
            || !self.namespaces.borrow().is_replaced(namespace, first.name)
    }

    /// `namespace::name` as seen from `at`, through inline namespaces and using-directives.
    pub fn lookup_qualified(&self, namespace: NamespaceId, name: Symbol, at: Position) -> Vec<Member<'a>> {
        members_of(self.table_with(name).qualified(namespace, name, at, false))
    }

    /// `name` as seen from `at` inside `namespace`, searching outwards. `local_directives` are the namespaces that
    /// `using namespace` names in enclosing blocks. With `scopes_only`, variables, functions and enumerators are skipped.
    pub fn lookup_unqualified(
        &self,
        namespace: NamespaceId,
        local_directives: &[NamespaceId],
        name: Symbol,
        at: Position,
        scopes_only: bool,
    ) -> Vec<Member<'a>> {
        members_of(self.table_with(name).unqualified(namespace, local_directives, name, at, scopes_only))
    }

    /// The namespace-level declarations that add to something declared elsewhere, and so are not `members`: those with
    /// a qualified name, explicit or partial specialisations, and deduction guides. Keyed by [`Decl::name`]. Not
    /// explicit instantiations.
    pub fn additions(&self, name: Symbol) -> Vec<&'a Decl<'a>> {
        self.table_with(name).additions(name)
    }

    /// What the built-in headers declare, whether or not they were included.
    pub fn library_names(&self) -> Vec<&'static str> {
        self.library.borrow().names()
    }

    /// The namespace table, once it holds the built-in declarations of `name`.
    fn table_with(&self, name: Symbol) -> std::cell::Ref<'_, Namespaces<'a>> {
        if self.loaded.borrow_mut().insert(name) {
            let chunks = self.library.borrow_mut().take(name);
            for chunk in chunks {
                let (source, _) = Source::new(self.arena, self.names, &chunk.tokens, Some(chunk.visible_from));
                let namespace = chunk.namespace.iter().fold(NamespaceId::GLOBAL, |parent, &(name, is_inline)| {
                    self.namespaces.borrow_mut().open(parent, name, is_inline, source.origin(0))
                });
                let index = self.sources.borrow().len();
                self.sources.borrow_mut().push(source);
                Parser::start(self, index, namespace).file(chunk.extern_c);
            }
        }
        self.namespaces.borrow()
    }
}

fn members_of(entries: Entries<'_>) -> Vec<Member<'_>> {
    entries.iter().map(|entry| entry.member).collect()
}
