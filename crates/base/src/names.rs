//! Interned spellings.

use elsa::FrozenIndexSet;
use rustc_hash::FxBuildHasher;

/// The spelling of a token. Indices are dense, so side tables can be vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty spelling, which unnamed things have.
    pub const EMPTY: Symbol = Symbol(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Grows behind a shared reference, because parsing resumes while the checker holds earlier names.
pub struct Names(FrozenIndexSet<Box<str>, FxBuildHasher>);

impl Default for Names {
    fn default() -> Self {
        let names = Names(FrozenIndexSet::default());
        names.intern("");
        names
    }
}

impl Names {
    pub fn intern(&self, text: &str) -> Symbol {
        self.get(text).unwrap_or_else(|| Symbol(self.0.insert_full(text.into()).0 as u32))
    }

    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.0.get_full(text).map(|(index, _)| Symbol(index as u32))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|index| self.0.get_index(index))
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.0[symbol.index()]
    }
}
