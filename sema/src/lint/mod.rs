//! Warnings and advice on finished HIR. Each speaks only when it is sure, and takes time linear in the user's code.

mod access;
mod atomic_loop;
mod barrier;
mod bounds;
mod double;
mod lane_mask;
mod live;
mod spread;
mod threads;
mod uninitialized;

use base::{Diagnostic, Names, Sources, Span};
use hir::gpu::Target;
use hir::{Body, Callee, ExprId, ExprKind, Function, FunctionFlags, FunctionId, Program};
use rustc_hash::FxHashSet;

use live::Event;

#[derive(Clone, Copy)]
pub struct LintOptions<'a> {
    pub target: &'a Target,
    /// Whether the `-W` flags want the warning of this name.
    pub enabled: &'a dyn Fn(&str) -> bool,
    pub flushes_denormals: bool,
    pub atomic_fine_grained_memory: bool,
    pub atomic_ignore_denormal_mode: bool,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    program: &'a Program,
    names: &'a Names,
    sources: &'a Sources,
    options: LintOptions<'a>,
}

/// A function with an error has no body, so the others can be read whatever the rest of the file holds.
pub fn lint(program: &Program, names: &Names, sources: &Sources, options: LintOptions) -> Vec<Diagnostic> {
    let cx = Context { program, names, sources, options };
    let enabled = options.enabled;
    let (doubles, atomics) = (enabled(double::NAME), enabled(atomic_loop::NAME));
    let mut found = Vec::new();
    for (_, function, body) in cx.own_functions() {
        let most_threads = function.limits.flat_work_group_size.map_or(u32::MAX, |(_, most)| most);
        let masks = options.target.wave_size.min(most_threads) > 32;
        let (mut bounds, mut reads) = (bounds::Check::default(), uninitialized::Check::default());
        let (mut lanes, mut promotions) = (lane_mask::Check::default(), double::Check::default());
        let mut discarded = None;
        live::walk(program, body, &mut |event| {
            found.extend(reads.visit(cx, body, event));
            found.extend(masks.then(|| lanes.visit(cx, body, event)).flatten());
            if let Event::Discard(id) = event {
                discarded = Some(id);
            } else if let Event::Expr { id, .. } = event {
                found.extend(bounds.visit(cx, body, id));
                found.extend(doubles.then(|| promotions.visit(cx, body, id)).flatten());
                found.extend(atomics.then(|| atomic_loop::check(cx, body, id, discarded != Some(id))).flatten());
            }
        });
    }
    found.extend(threads::check(cx));
    // The instances of a template repeat its faults.
    let mut seen = FxHashSet::default();
    found.retain(|warning| warning.name.is_some_and(enabled) && seen.insert((warning.name, warning.span)));
    found.sort_by_key(|warning| sources.written(warning.span).start);
    found
}

fn is_built_in(function: &Function) -> bool {
    function.flags.contains(FunctionFlags::BUILT_IN)
}

impl<'a> Context<'a> {
    /// The user's device functions, whether or not a kernel calls them.
    fn own_functions(self) -> impl Iterator<Item = (FunctionId, &'a Function, &'a Body)> {
        let defined =
            self.program.functions.iter().filter_map(|(id, function)| Some((id, function, function.body.as_deref()?)));
        defined.filter(move |(_, function, _)| !is_built_in(function) && !self.sources.is_built_in(function.span))
    }

    /// The name and arguments of a call to a builtin, or to a function of the built-in headers.
    fn library_call<'b>(self, body: &'b Body, id: ExprId) -> Option<(&'a str, &'b [ExprId])> {
        match &body.exprs[id].kind {
            ExprKind::Builtin { builtin, args } => Some((builtin.name(), args)),
            ExprKind::Call { callee: Callee::Direct(callee), args } => {
                let function = &self.program.functions[*callee];
                is_built_in(function).then_some((&function.name, args))
            }
            _ => None,
        }
    }

    /// The text of the file before `span`, and from its start on.
    fn text_around(self, span: Span) -> (&'a [u8], &'a [u8]) {
        let split = |file: &'a base::SourceFile| file.text.split_at_checked((span.start - file.start) as usize);
        self.sources.file_at(span.start).and_then(split).unwrap_or_default()
    }

    fn size(self, ty: hir::Ty) -> Option<u64> {
        self.program.layout(ty).map(|layout| layout.size)
    }
}

/// The operand of a conversion that the source does not spell, and which so has no text of its own.
fn implicitly_converted(body: &Body, id: ExprId) -> Option<ExprId> {
    let ExprKind::Cast { value, .. } = body.exprs[id].kind else { return None };
    (body.exprs[value].span == body.exprs[id].span).then_some(value)
}

/// The variable that a place is a member or element of, as a `Local` or `Global` node.
fn whole_variable(body: &Body, mut place: ExprId) -> Option<&ExprKind> {
    loop {
        place = match &body.exprs[place].kind {
            variable @ (ExprKind::Local(_) | ExprKind::Global(_)) => return Some(variable),
            ExprKind::Field { base, .. } | ExprKind::Lane { base, .. } | ExprKind::Swizzle { base, .. } => *base,
            ExprKind::Index { base, .. } if let ExprKind::Decay(array) = body.exprs[*base].kind => array,
            _ => return None,
        };
    }
}
