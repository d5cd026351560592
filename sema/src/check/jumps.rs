//! A jump may not enter the scope of a variable past its initialisation, C++17 [stmt.dcl]/3.

use base::{Names, Span, Symbol};
use rustc_hash::FxHashMap;

use super::fail::{Checked, Fail, bail};

/// A place in a body, as the last initialised variable that is in scope there.
pub type Point = Option<usize>;

#[derive(Default)]
pub struct Jumps {
    pub point: Point,
    /// Each variable with the point before it, which makes them a tree.
    initialized: Vec<(Span, Point)>,
    labels: FxHashMap<Symbol, Point>,
    gotos: Vec<(Symbol, Point, Span)>,
}

impl Jumps {
    pub fn pass_initialization(&mut self, variable: Span) {
        self.initialized.push((variable, self.point));
        self.point = Some(self.initialized.len() - 1);
    }

    /// Whether it is new.
    pub fn add_label(&mut self, name: Symbol) -> bool {
        self.labels.insert(name, self.point).is_none()
    }

    pub fn add_goto(&mut self, label: Symbol, span: Span) {
        self.gotos.push((label, self.point, span));
    }

    pub fn check_entry(&self, from: Point, to: Point, span: Span) -> Checked<()> {
        let mut in_scope = std::iter::successors(from, |&variable| self.initialized[variable].1);
        match to.filter(|&needed| in_scope.find(|&variable| variable <= needed) != Some(needed)) {
            Some(skipped) => Err(Fail::new(span, "this jump skips the initialisation of a variable")
                .note(self.initialized[skipped].0, || "put this one in a block of its own".into())),
            None => Ok(()),
        }
    }

    pub fn check_gotos(&self, names: &Names) -> Checked<()> {
        for &(label, from, span) in &self.gotos {
            let Some(&to) = self.labels.get(&label) else { bail!(span, "there is no label `{}`", names.text(label)) };
            self.check_entry(from, to, span)?;
        }
        Ok(())
    }
}
