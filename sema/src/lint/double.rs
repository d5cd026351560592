//! `float` arithmetic that a literal without its `f` turns into `double` arithmetic.

use base::{Diagnostic, Span};
use hir::{Body, CastKind, Constant, ExprId, ExprKind, Ty};

use super::{Context, implicitly_converted};

pub const NAME: &str = "double-promotion";

#[derive(Default)]
pub struct Check {
    /// The value that has just been converted to `float`.
    narrowed: Option<ExprId>,
}

impl Check {
    pub fn visit(&mut self, cx: Context, body: &Body, id: ExprId) -> Option<Diagnostic> {
        let is_float = |id: ExprId| body.exprs[id].ty.bare() == Ty::FLOAT;
        let is_promoted = |id| implicitly_converted(body, id).is_some_and(is_float);
        let (other, is_narrowed) = match body.exprs[id].kind {
            ExprKind::Cast { kind: CastKind::FloatToFloat, value } if is_float(id) => {
                return self.narrowed.replace(value).and(None);
            }
            ExprKind::Binary { op, left, right }
                if !op.is_comparison() && (is_promoted(left) || is_promoted(right)) =>
            {
                (if is_promoted(left) { right } else { left }, self.narrowed == Some(id))
            }
            ExprKind::Update { place, value, .. } if is_float(place) => (value, true),
            _ => return None,
        };
        let literal = if let ExprKind::Unary { value, .. } = body.exprs[other].kind { value } else { other };
        let hir::Expr { kind: ExprKind::Constant(Constant::Float(bits)), ty, span, .. } = body.exprs[literal] else {
            return None;
        };
        // One operation on two floats rounds alike either way, so the optimiser does it in `float`.
        let value = f64::from_bits(bits);
        if ty.bare() != Ty::DOUBLE || (is_narrowed && f64::from(value as f32) == value) {
            return None;
        }
        let warning =
            Diagnostic::warning(NAME, span, "this `double` constant makes `float` arithmetic run in `double`");
        let text =
            cx.text_around(span).1.get(..(span.end - span.start) as usize).and_then(|text| str::from_utf8(text).ok());
        Some(match text.filter(|text| text.parse::<f64>() == Ok(value)) {
            Some(text) => warning.fix(format!("write `{text}f`"), [(Span { start: span.end, ..span }, "f")]),
            None => warning.help("convert it to `float`"),
        })
    }
}
