//! Finds all that the roots reach, checks it, and reports its errors.

use std::collections::VecDeque;

use base::{Diagnostic, Span, Symbol};
use hir::{Address, Callee, ExprKind, FunctionId, GlobalId, Storage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::fail::Fail;
use crate::model::Side;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Function(FunctionId),
    Global(GlobalId),
}

impl From<Address> for Item {
    fn from(address: Address) -> Self {
        match address {
            Address::Function(function) => Item::Function(function),
            Address::Global(global) => Item::Global(global),
        }
    }
}

/// Where something was first needed: the function, unless it is a variable's initialiser, and the place.
pub type Use = (Option<FunctionId>, Span);

#[derive(Default)]
pub struct Emission {
    reached: FxHashMap<Item, Option<Use>>,
    pending: VecDeque<Item>,
    /// Functions that host code uses, still to be looked at.
    pub host_uses: VecDeque<(FunctionId, Span)>,
    /// Device functions to check for errors even if nothing calls them.
    pub unreached: Vec<FunctionId>,
    /// Every name in the text of host code, gathered when first needed.
    pub host_names: Option<FxHashSet<Symbol>>,
    diagnostics: Vec<Diagnostic>,
    reported: FxHashSet<(Span, String)>,
}

impl Emission {
    /// A failed declaration fails each of its uses alike, and a template each of its instances.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.reported.insert((diagnostic.span, diagnostic.message.clone())) {
            self.diagnostics.push(diagnostic);
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_unit(&mut self) -> Vec<Diagnostic> {
        let mut emission = Emission::default();
        self.find_leads();
        self.vet_instantiations(&mut emission);
        for decl in self.unit.declarations() {
            self.add_root(decl, &mut emission);
            self.drain(&mut emission);
        }
        self.follow_host_code(&mut emission);
        for function in std::mem::take(&mut emission.unreached) {
            self.check_body(function);
            self.name_built_in_callees(function);
            self.functions[function].diagnostics.iter().for_each(|diagnostic| emission.report(diagnostic.clone()));
        }
        if !emission.diagnostics.iter().any(Diagnostic::is_error) {
            self.name_types();
        }
        self.serve_editor().into_iter().for_each(|diagnostic| emission.report(diagnostic));
        self.add_suggestions(&mut emission.diagnostics);
        emission.diagnostics
    }

    /// Warnings know these by name, which only an emitted function has otherwise.
    fn name_built_in_callees(&mut self, function: FunctionId) {
        for (callee, _) in self.functions[function].uses.clone() {
            let hir::Function { name, span, .. } = &self.program().functions[callee];
            if name.is_empty() && self.sources.is_built_in(*span) {
                let name = self.show_function(callee);
                let callee = &mut self.model.program.functions[callee];
                callee.name = name;
                callee.flags |= hir::FunctionFlags::BUILT_IN;
            }
        }
    }

    fn follow_host_code(&mut self, emission: &mut Emission) {
        let mut seen = FxHashSet::default();
        while let Some((function, span)) = emission.host_uses.pop_front() {
            if !seen.insert(function) {
                continue;
            }
            if self.model.functions[function].side == Side::Kernel {
                // Without a body here, it is another file's.
                if self.functions[function].definition().is_some() {
                    self.reach(Item::Function(function), Some((None, span)), emission);
                }
                continue;
            }
            match self.should_follow(function, span) {
                Ok(true) => self.check_body(function),
                Ok(false) => continue,
                Err(error) => emission.report(error),
            }
            let checked = &self.functions[function];
            emission.host_uses.extend(&checked.uses);
            for diagnostic in checked.diagnostics.iter().filter(|_| checked.lenient) {
                emission.report(
                    self.in_instance(diagnostic.clone().into(), &self.model.functions[function].identity, span)
                        .diagnostic()
                        .clone(),
                );
            }
        }
        for global in std::mem::take(&mut self.host.variables) {
            if self.is_templated(&self.model.globals[global]) {
                self.reach(Item::Global(global), None, emission);
            }
        }
        self.drain(emission);
    }

    pub(super) fn reach(&mut self, item: Item, by: Option<Use>, emission: &mut Emission) {
        if let std::collections::hash_map::Entry::Vacant(entry) = emission.reached.entry(item) {
            entry.insert(by);
            emission.pending.push_back(item);
            match item {
                Item::Function(function) => self.model.program.emitted_functions.push(function),
                Item::Global(global) => self.model.program.emitted_globals.push(global),
            }
        }
    }

    fn drain(&mut self, emission: &mut Emission) {
        while let Some(item) = emission.pending.pop_front() {
            let by = emission.reached[&item];
            let outcome = match item {
                Item::Function(function) => self.emit_function(function, by, emission),
                Item::Global(global) => self.emit_global(global, by, emission),
            };
            if let Err(fail) = outcome {
                emission.report(self.with_chain(fail.diagnostic().clone(), by.and_then(|by| by.0), emission));
            }
        }
    }

    fn emit_function(&mut self, function: FunctionId, by: Option<Use>, emission: &mut Emission) -> Result<(), Fail> {
        if let (true, Some((_, span))) = (self.is_host_code(function), by) {
            return Err(self.host_call(function, span).into());
        }
        self.check_body(function);
        for diagnostic in &self.functions[function].diagnostics {
            emission.report(self.with_chain(diagnostic.clone(), Some(function), emission));
        }
        let mut used = Vec::new();
        if let Some(body) = self.program().functions[function].body.clone() {
            body.walk(|_, expr| match expr.kind {
                ExprKind::Function(callee)
                | ExprKind::Call { callee: Callee::Direct(callee), .. }
                | ExprKind::Construct { constructor: callee, .. }
                | ExprKind::Destroy { destructor: callee, .. } => used.push((Item::Function(callee), expr.span)),
                ExprKind::Global(global) => used.push((Item::Global(global), expr.span)),
                ExprKind::Constant(ref constant) => {
                    constant.addresses(&mut |address| used.push((address.into(), expr.span)))
                }
                _ => {}
            });
        }
        for (item, span) in used {
            self.reach(item, Some((Some(function), span)), emission);
        }
        self.finish_function(function)
    }

    fn emit_global(&mut self, global: GlobalId, by: Option<Use>, emission: &mut Emission) -> Result<(), Fail> {
        let hir::Global { storage, span: declared, .. } = self.program().globals[global];
        if storage == Storage::Literal {
            return Ok(());
        }
        let outcome = self.define_variable(global);
        let variable = &self.program().globals[global];
        let span = by.map_or(declared, |(_, span)| span);
        if variable.storage == Storage::Host && !self.globals[global].placement.on_device() {
            let name = self.naming().show_identity(&self.model.globals[global]);
            let error = Diagnostic::error(span, format!("device code cannot use the host variable `{name}`"));
            let help = "mark it `__device__` or `__constant__`, or make it a constant";
            return Err(error.named("host-variable").note(declared, "it is declared here").help(help).into());
        }
        outcome.map_err(|fail| fail.note(span, || "device code uses the variable here".into()))?;
        let mut used = Vec::new();
        variable.init.iter().for_each(|init| init.addresses(&mut |address| used.push(Item::from(address))));
        for item in used {
            self.reach(item, Some((None, declared)), emission);
        }
        self.finish_global(global, emission)
    }

    /// Adds the calls that led to an error in a template instance, a built-in header or code for both sides.
    fn with_chain(&self, diagnostic: Diagnostic, mut inside: Option<FunctionId>, emission: &Emission) -> Diagnostic {
        let mut fail = Fail::from(diagnostic);
        while let Some(function) = inside {
            let callable = &self.model.functions[function];
            let is_instance = self.is_templated(&callable.identity);
            let needs_note = is_instance
                || callable.side == Side::Both
                || self.sources.is_built_in(self.program().functions[function].span);
            let Some((caller, span)) = emission.reached[&Item::Function(function)].filter(|_| needs_note) else {
                break;
            };
            fail = fail.note(span, || {
                format!(
                    "in `{}`, {} here",
                    self.show_function(function),
                    if is_instance { "instantiated" } else { "called" }
                )
            });
            inside = caller;
        }
        fail.diagnostic().clone()
    }
}
