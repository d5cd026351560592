//! What can run on the GPU, and through which uses.

use base::{Diagnostic, Label, Sources, Span};
use hir::{Address, Callee, ExprKind, FunctionFlags, Program};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy)]
pub struct Use {
    pub by: Address,
    pub span: Span,
}

/// Functions and variables in breadth-first order, each with the use that found it; roots have none.
#[derive(Default)]
pub struct Search {
    pub found: IndexMap<Address, Option<Use>, FxBuildHasher>,
}

impl Search {
    pub fn extend(&mut self, program: &Program, roots: impl IntoIterator<Item = Address>) {
        let mut next = self.found.len();
        for root in roots {
            self.found.entry(root).or_insert(None);
        }
        while let Some((&by, _)) = self.found.get_index(next) {
            next += 1;
            visit_uses(program, by, |used, span| {
                self.found.entry(used).or_insert(Some(Use { by, span }));
            });
        }
    }
}

fn visit_uses(program: &Program, user: Address, mut visit: impl FnMut(Address, Span)) {
    match user {
        Address::Global(id) => {
            let global = &program.globals[id];
            global.init.iter().for_each(|init| init.addresses(&mut |used| visit(used, global.span)));
        }
        Address::Function(id) => {
            let Some(body) = &program.functions[id].body else { return };
            body.walk_live(|_, expr| match expr.kind {
                ExprKind::Global(global) => visit(Address::Global(global), expr.span),
                ExprKind::Function(function)
                | ExprKind::Call { callee: Callee::Direct(function), .. }
                | ExprKind::Construct { constructor: function, .. }
                | ExprKind::Destroy { destructor: function, .. } => visit(Address::Function(function), expr.span),
                ExprKind::Constant(ref constant) => constant.addresses(&mut |used| visit(used, expr.span)),
                _ => {}
            });
        }
    }
}

pub struct Reach {
    search: Search,
    /// How many of the first entries a kernel, or a variable that the host can see, leads to.
    live: usize,
}

impl Reach {
    pub fn new(program: &Program) -> Reach {
        let functions = |wanted: fn(FunctionFlags) -> bool| {
            let ids = program.emitted_functions.iter().copied();
            ids.filter(move |&id| program.functions[id].body.is_some() && wanted(program.functions[id].flags))
                .map(Address::Function)
        };
        let variables = program.emitted_globals.iter().copied();
        let exported = variables.filter(|&id| program.globals[id].host_visible && program.globals[id].init.is_some());
        let mut search = Search::default();
        search.extend(program, functions(|flags| flags.contains(FunctionFlags::KERNEL)));
        search.extend(program, exported.map(Address::Global));
        let live = search.found.len();
        search.extend(program, functions(|flags| !flags.contains(FunctionFlags::BUILT_IN)));
        Reach { search, live }
    }

    pub fn is_live(&self, address: Address) -> bool {
        self.search.found.get_index_of(&address).is_some_and(|index| index < self.live)
    }

    pub fn live_uses(&self) -> impl Iterator<Item = (Address, Use)> {
        self.search.found.iter().take(self.live).filter_map(|(&used, first)| Some((used, (*first)?)))
    }

    /// Moves a diagnostic in a built-in header to the nearest line of the user's that leads to it.
    pub fn in_user_code(
        &self,
        program: &Program,
        sources: &Sources,
        mut within: Address,
        mut diagnostic: Diagnostic,
    ) -> Diagnostic {
        if !sources.is_built_in(diagnostic.span) {
            return diagnostic;
        }
        while let Some(&Some(Use { by, span })) = self.search.found.get(&within) {
            if !sources.is_built_in(span) {
                let message = format!("reached through `{}`", name_of(program, within));
                diagnostic.notes.insert(0, Label { span: diagnostic.span, message });
                diagnostic.span = span;
                break;
            }
            within = by;
        }
        diagnostic
    }
}

fn name_of(program: &Program, address: Address) -> &str {
    match address {
        Address::Function(id) => &program.functions[id].name,
        Address::Global(id) => &program.globals[id].name,
    }
}
