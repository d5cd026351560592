//! Constant indices outside an array.

use base::Diagnostic;
use hir::{Body, ExprId, ExprKind, TypeKind};

use super::{Context, live, whole_variable};

#[derive(Default)]
pub struct Check {
    /// The place whose address has just been taken, which may be one past the end.
    addressed: Option<ExprId>,
}

impl Check {
    pub fn visit(&mut self, cx: Context, body: &Body, id: ExprId) -> Option<Diagnostic> {
        let (base, index) = match body.exprs[id].kind {
            ExprKind::AddressOf(place) => return self.addressed.replace(place).and(None),
            ExprKind::Index { base, index } => (base, index),
            _ => return None,
        };
        let ExprKind::Decay(array) = body.exprs[base].kind else { return None };
        let TypeKind::Array { length: Some(length), .. } = cx.program.types.kind(body.exprs[array].ty) else {
            return None;
        };
        let at = live::integer(cx.program, body, index)?;
        let is_address = self.addressed == Some(id);
        if is_address {
            // `&a[n][0]` is the end of `a` too.
            self.addressed = Some(array).filter(|_| at == 0);
        }
        let variable = whole_variable(body, array);
        // A last member of one element, behind a pointer, is C's old way to write an array of any length.
        let is_open = length <= 1 && variable.is_none() && matches!(body.exprs[array].kind, ExprKind::Field { .. });
        if at >= 0 && (is_open || at < i128::from(length) + i128::from(is_address)) {
            return None;
        }
        let side = if at < 0 { "before the start" } else { "past the end" };
        let plural = if length == 1 { "" } else { "s" };
        let message = format!("index {at} is {side} of an array of {length} element{plural}");
        let warning = Diagnostic::warning("array-bounds", body.exprs[id].span, message);
        let (name, declared) = match variable {
            Some(&ExprKind::Local(local)) => (cx.names.text(body.locals[local].name), body.locals[local].span),
            Some(&ExprKind::Global(global)) => (&*cx.program.globals[global].name, cx.program.globals[global].span),
            _ => return Some(warning),
        };
        Some(warning.note(declared, format!("`{name}` is declared here")))
    }
}
