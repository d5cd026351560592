//! From Triton IR to simpler or faster Triton IR.

mod builder;
mod descriptors;
mod inline;
mod pipeline;

use base::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::ir::{Function, Module, walk};
use crate::limits::MAX_OPS;
use crate::ops::Code;

/// Makes loops issue their loads `stages - 1` iterations ahead. Without `stages`, each loop's `tt.num_stages` decides.
/// If any loop is asked to, the result holds only the kernels, with their calls inlined.
pub fn pipeline(module: Module, stages: Option<u32>) -> Result<Module> {
    let mut is_asked = false;
    for function in &module.functions {
        walk(&function.body, &mut |op| is_asked |= pipeline::distance(op, stages) > 0);
    }
    if !is_asked {
        return Ok(module);
    }
    let mut functions = kernels(&module)?;
    functions.iter_mut().try_for_each(|kernel| pipeline::run(kernel, stages))?;
    Ok(Module { functions })
}

/// The public functions, without calls, descriptors or blocks that cannot be reached. One that no launch could give its
/// arguments is left out if it is called.
pub fn kernels(module: &Module) -> Result<Vec<Function>> {
    let mut called = FxHashSet::default();
    for function in &module.functions {
        walk(&function.body, &mut |op| called.extend((op.code() == Code::Call).then(|| op.attributes.text("callee"))));
    }
    let is_helper = |function: &Function| {
        let takes_scalars = function.body[0].args.iter().all(|&arg| function.values[arg].is_scalar());
        !(takes_scalars && function.results.is_empty()) && called.contains(function.name.as_str())
    };
    let functions = module.functions.iter().map(|function| (function.name.as_str(), function)).collect();
    let kernels = module.functions.iter().filter(|function| function.is_public && !is_helper(function));
    kernels.map(|kernel| descriptors::expand(inline::inline(kernel, &functions)?)).collect()
}

fn too_many_ops(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this makes a kernel of more than {MAX_OPS} operations"))
}
