//! Which macro a name stands for.
//!
//! Every definition has a moment: a user's is when it was read, and a built-in one's is when its segment was reached.
//! The user's code sees the latest. Built-in declarations are expanded late, so they look back to the moment of their
//! own segment, and of the user's macros they see only those that configure the headers.

use std::rc::Rc;

use base::{Diagnostic, Symbol};
use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::definition::Macro;
use super::dynamic::Dynamic;
use crate::library::Extent;
use crate::token::Token;

/// A tick of the clock, and an offset that orders what happened within one segment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(pub u32, pub u32);

impl Moment {
    pub const NOW: Moment = Moment(u32::MAX, u32::MAX);
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum View {
    #[default]
    User,
    BuiltIn(Moment),
}

#[derive(Clone)]
pub(super) enum Meaning {
    Macro(Rc<Macro>),
    Dynamic(Dynamic),
}

/// A `#define` or `#undef` outside the built-in headers.
pub(super) struct Change {
    pub name: Symbol,
    pub meaning: Option<Meaning>,
    tick: u32,
    previous: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Whether `rows` and `dynamic` have been looked up.
    known: bool,
    /// The macro's own result is being read.
    expanding: bool,
    dynamic: Option<Dynamic>,
    rows: Extent,
    last_change: Option<u32>,
}

#[derive(Default)]
pub(super) struct Macros {
    pub view: View,
    pub changes: Vec<Change>,
    /// By symbol.
    slots: Vec<Slot>,
    clock: u32,
    /// The built-in macros that have been read, by row of the index.
    loaded: FxHashMap<usize, Option<Meaning>>,
    /// What `#pragma push_macro` saved.
    pushed: FxHashMap<Symbol, Vec<Option<Meaning>>>,
}

impl Macros {
    pub fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    #[inline]
    fn slot(&mut self, name: Symbol) -> &mut Slot {
        if name.index() >= self.slots.len() {
            self.slots.resize((name.index() + 1).next_power_of_two().max(512), Slot::default());
        }
        &mut self.slots[name.index()]
    }

    #[inline]
    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.slots.get(name.index()).is_some_and(|slot| slot.expanding)
    }

    pub fn set_expanding(&mut self, name: Symbol, expanding: bool) {
        self.slot(name).expanding = expanding;
    }

    pub fn set(&mut self, name: Symbol, meaning: Option<Meaning>) {
        let (tick, next) = (self.tick(), self.changes.len() as u32);
        let previous = self.slot(name).last_change.replace(next);
        self.changes.push(Change { name, meaning, tick, previous });
    }

    fn change_in_view(&self, slot: Slot, name: &str) -> Option<&Change> {
        let change = |at: Option<u32>| Some(&self.changes[at? as usize]);
        let mut history = std::iter::successors(change(slot.last_change), |later| change(later.previous));
        match self.view {
            View::User => history.next(),
            View::BuiltIn(now) if is_reserved(name) || is_configuration(name) => history.find(|at| at.tick <= now.0),
            View::BuiltIn(_) => None,
        }
    }
}

fn is_reserved(name: &str) -> bool {
    matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..])
}

/// Whether programs define `name` to change what the headers declare.
pub(super) fn is_configuration(name: &str) -> bool {
    name == "NDEBUG" || ["HIP_", "__HIP_", "CUDA_", "__CUDA_", "ROCM_"].iter().any(|prefix| name.starts_with(prefix))
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn meaning(&mut self, name: Symbol) -> Option<Meaning> {
        match *self.macros.slot(name) {
            Slot { known: true, dynamic: None, rows: Extent(0, 0), last_change: None, .. } => None,
            _ => self.resolve(name),
        }
    }

    fn resolve(&mut self, name: Symbol) -> Option<Meaning> {
        let (text, index) = (self.names.text(name), &self.config.index);
        let slot = self.macros.slot(name);
        if !slot.known {
            let rows = index.rows(index.macros, text);
            slot.rows = if rows.is_empty() { Extent::default() } else { Extent::of(rows) };
            (slot.known, slot.dynamic) = (true, Dynamic::named(text));
        }
        let slot = *slot;
        let now = if let View::BuiltIn(now) = self.macros.view { now } else { Moment::NOW };
        let moment = |row: usize| Some((self.built_in.moment(index.macros[row].1, now)?, row));
        match (slot.rows.range().filter_map(moment).max(), self.macros.change_in_view(slot, text)) {
            (Some((moment, row)), change) if change.is_none_or(|change| change.tick < moment.0) => self.load_macro(row),
            (_, Some(change)) => change.meaning.clone(),
            _ => slot.dynamic.map(Meaning::Dynamic),
        }
    }

    fn load_macro(&mut self, row: usize) -> Option<Meaning> {
        if let Some(loaded) = self.macros.loaded.get(&row) {
            return loaded.clone();
        }
        let place = self.config.index.macros[row].1;
        let mut lexer = self.open_built_in(place.header, place.text)?.lexer;
        let name = lexer.next(&self.spellings)?;
        let line = std::iter::from_fn(|| lexer.next(&self.spellings)).collect();
        let meaning = self.parse_macro(name, line).map(Meaning::Macro);
        self.macros.loaded.insert(row, meaning.clone());
        meaning
    }

    fn parse_macro(&mut self, name: Token, line: Vec<Token>) -> Option<Rc<Macro>> {
        Macro::parse(name, line, self.names).map(Rc::new).map_err(|fault| self.report(fault)).ok()
    }

    pub(super) fn define(&mut self, name: Token, line: Vec<Token>) {
        let Some(new) = self.parse_macro(name, line) else { return };
        // Built-in macros are left out: ours are not spelled like the vendor's, which the user's may repeat exactly.
        if self.macros.slot(name.text).last_change.is_some()
            && let Some(Meaning::Macro(old)) = self.meaning(name.text)
            && !old.is_same_as(&new)
            && !self.sources.is_built_in(old.name)
        {
            let warning =
                Diagnostic::warning("macro-redefined", name.span, format!("`{}` is redefined", self.text(name)));
            self.report(warning.note(old.name, "the previous definition is here"));
        }
        self.macros.set(name.text, Some(Meaning::Macro(new)));
    }

    pub(super) fn push_macro(&mut self, name: Symbol) {
        let meaning = self.meaning(name);
        self.macros.pushed.entry(name).or_default().push(meaning);
    }

    pub(super) fn pop_macro(&mut self, name: Symbol) {
        if let Some(meaning) = self.macros.pushed.get_mut(&name).and_then(Vec::pop) {
            self.macros.set(name, meaning);
        }
    }
}
