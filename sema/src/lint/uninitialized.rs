//! Reads of a variable that nothing has written.
//!
//! Any other mention of a variable, or of a part of it, counts as writing all of it. So a read is reported only if it
//! is the first mention, and no later one can run before it by way of a loop.

use base::{Diagnostic, Span};
use hir::{Body, ExprId, ExprKind, LocalId, TypeKind};
use rustc_hash::FxHashMap;

use super::live::Event;
use super::{Context, whole_variable};

#[derive(Default)]
pub struct Check {
    /// The variables not yet mentioned, with the number of loops around each declaration.
    untouched: FxHashMap<LocalId, u32>,
    /// For each variable, how many of its mentions are not reads.
    writes: Option<FxHashMap<LocalId, i32>>,
}

impl Check {
    pub fn visit(&mut self, cx: Context, body: &Body, event: Event) -> Option<Diagnostic> {
        match event {
            Event::Let { local, init: None, loops } => _ = self.untouched.insert(local, loops),
            Event::Label => self.untouched.clear(),
            Event::Expr { id, may_skip } if !self.untouched.is_empty() => {
                if let ExprKind::Local(local) = body.exprs[id].kind {
                    self.untouched.remove(&local);
                }
                let (local, place) = read(cx, body, id)?;
                let loops = self.untouched.remove(&local)?;
                if may_skip <= loops || self.writes.get_or_insert_with(|| count_writes(cx, body))[&local] <= 0 {
                    return Some(warning(cx, body, local, body.exprs[place].span));
                }
            }
            _ => {}
        }
        None
    }
}

/// The variable and the place in it, if `id` reads a number or pointer. Copying a whole record is harmless.
fn read(cx: Context, body: &Body, id: ExprId) -> Option<(LocalId, ExprId)> {
    let (ExprKind::Load(place) | ExprKind::Update { place, .. } | ExprKind::Step { place, .. }) = body.exprs[id].kind
    else {
        return None;
    };
    let &ExprKind::Local(local) = whole_variable(body, place)? else { return None };
    (!is_compound(cx, body.exprs[place].ty)).then_some((local, place))
}

fn is_compound(cx: Context, ty: hir::Ty) -> bool {
    matches!(cx.program.types.kind(ty), TypeKind::Record(_) | TypeKind::Array { .. } | TypeKind::Vector { .. })
}

fn count_writes(cx: Context, body: &Body) -> FxHashMap<LocalId, i32> {
    let mut writes = FxHashMap::default();
    body.walk(|id, expr| match (&expr.kind, read(cx, body, id)) {
        (&ExprKind::Local(local), _) => *writes.entry(local).or_default() += 1,
        (_, Some((local, _))) => *writes.entry(local).or_default() -= 1,
        _ => {}
    });
    writes
}

fn warning(cx: Context, body: &Body, local: LocalId, at: Span) -> Diagnostic {
    let hir::Local { name, ty, span, .. } = body.locals[local];
    let name = cx.names.text(name);
    let warning = Diagnostic::warning("uninitialized", at, format!("`{name}` is read before it is given a value"))
        .note(span, "it is declared here");
    // The initialiser goes after any array bounds.
    let text = cx.text_around(span).1;
    let Some(length) = text.iter().position(|byte| b",;\n(".contains(byte)) else { return warning };
    if !text.starts_with(name.as_bytes()) || !b",;".contains(&text[length]) {
        return warning;
    }
    let end = span.start + text[..length].trim_ascii_end().len() as u32;
    let is_number = matches!(cx.program.types.kind(ty), TypeKind::Int(_) | TypeKind::Float(_));
    let zero = if is_number { " = 0" } else { " = {}" };
    warning.fix(format!("initialise `{name}` to zero"), [(Span { start: end, end, ..span }, zero)])
}
