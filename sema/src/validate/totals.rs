//! Functions whose variables add up to more memory than the GPU gives them.

use base::{Diagnostic, Names, Span};
use hir::gpu::{Target, Vendor};
use hir::{Address, FunctionId, Program};

use super::reach::Search;
use super::shared_memory::shared_variable;

/// How many of the largest variables are shown.
const SHOWN: usize = 8;
/// A smaller local variable is likely to be in registers.
const LEAST_STACK_VARIABLE: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Shared,
    Stack,
}

/// What the code generator found.
pub struct Excess {
    pub memory: Memory,
    pub needed: u64,
    pub limit: u64,
}

/// NVIDIA's limit is otherwise checked only when the PTX is assembled, with no source at hand. Padding is left out.
pub fn check_shared(program: &Program, names: &Names, target: &Target, kernel: FunctionId) -> Option<Diagnostic> {
    let limit = (target.gpu.vendor == Vendor::Nvidia).then_some(target.gpu.shared_memory)?;
    let mut search = Search::default();
    search.extend(program, [Address::Function(kernel)]);
    let sizes = search.found.keys().filter_map(|&used| shared_variable(program, used)).map(|(_, size)| size);
    // One that is too large alone has its own error.
    let needed = sizes.filter(|&size| size <= limit).sum();
    (needed > limit).then(|| explain_excess(program, names, kernel, &Excess { memory: Memory::Shared, needed, limit }))
}

/// Names the variables, of `function` and of what it calls, that make up the total.
pub fn explain_excess(program: &Program, names: &Names, function: FunctionId, excess: &Excess) -> Diagnostic {
    let Excess { memory, needed, limit } = *excess;
    let mut search = Search::default();
    search.extend(program, [Address::Function(function)]);
    let mut variables: Vec<(&str, Span, u64)> = Vec::new();
    for &used in search.found.keys() {
        match (memory, used) {
            (Memory::Shared, _) => variables.extend(shared_variable(program, used).map(|(id, size)| {
                let global = &program.globals[id];
                (global.name.as_str(), global.span, size)
            })),
            (Memory::Stack, Address::Function(id)) => {
                let locals = program.functions[id].body.iter().flat_map(|body| body.locals.values());
                let sized = locals
                    .filter_map(|local| Some((names.text(local.name), local.span, program.layout(local.ty)?.size)));
                variables.extend(sized.filter(|&(.., size)| size >= LEAST_STACK_VARIABLE));
            }
            (Memory::Stack, Address::Global(_)) => {}
        }
    }
    variables.sort_by_key(|&(.., size)| std::cmp::Reverse(size));

    let (check, kind, owner, help) = match memory {
        Memory::Shared => (
            "shared-memory-limit",
            "`__shared__` memory",
            "block",
            "make the arrays smaller, or let those that are never in use together share a union",
        ),
        Memory::Stack => ("stack-limit", "stack", "thread", "make the arrays smaller, or keep them in global memory"),
    };
    let function = &program.functions[function];
    let message = format!("`{}` needs {needed} bytes of {kind}, but a {owner} has {limit}", function.name);
    variables.into_iter().take(SHOWN).fold(
        Diagnostic::error(function.span, message).named(check).help(help),
        |error, (name, span, size)| {
            let name = if name.is_empty() { "this temporary".into() } else { format!("`{name}`") };
            error.note(span, format!("{name} takes {size} bytes"))
        },
    )
}
