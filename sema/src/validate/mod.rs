//! Device restrictions on finished HIR.

mod builtins;
mod constant_writes;
mod launch_bounds;
mod reach;
mod returns;
mod shared_memory;
mod totals;
mod undefined;

pub use totals::{Excess, Memory, explain_excess};

use base::{Diagnostic, Names, Sources};
use hir::{Address, Program};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::Options;
use reach::Reach;

pub fn validate(program: &Program, names: &Names, sources: &Sources, options: &Options) -> Vec<Diagnostic> {
    let reach = Reach::new(program);
    // The instances of a template repeat its faults.
    let mut diagnostics = IndexSet::<_, FxBuildHasher>::default();
    let mut report = |within: Address, diagnostic| {
        diagnostics.insert(reach.in_user_code(program, sources, within, diagnostic));
    };
    for &id in &program.emitted_functions {
        let function = &program.functions[id];
        let Some(body) = &function.body else { continue };
        let within = Address::Function(id);
        let runs = reach.is_live(within);
        let mut found = builtins::check(program, options.target, body);
        found.extend(launch_bounds::check(function));
        found.extend(returns::check(program, function, body, runs));
        if function.flags.contains(hir::FunctionFlags::KERNEL) {
            found.extend(totals::check_shared(program, names, options.target, id));
        }
        if runs {
            found.extend(constant_writes::check(program, body));
        }
        found.into_iter().for_each(|diagnostic| report(within, diagnostic));
    }
    for (used, first_use) in reach.live_uses() {
        let undefined =
            (options.links && !options.relocatable).then(|| undefined::check(program, used, first_use.span));
        if let Some(diagnostic) =
            undefined.flatten().or_else(|| shared_memory::check(program, options.target, used, first_use.span))
        {
            report(first_use.by, diagnostic);
        }
    }
    diagnostics.into_iter().collect()
}
