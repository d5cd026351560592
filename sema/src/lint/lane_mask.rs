//! Masks of 64 lanes that are cut to 32 bits without a cast: code that was written for NVIDIA's warps.

use base::{Diagnostic, Span};
use hir::{BinaryOp, Body, CastKind, ExprId, ExprKind, LocalId, UnaryOp};
use rustc_hash::FxHashSet;

use super::live::{self, Event};
use super::{Context, implicitly_converted};

/// How the names of the functions that give a bit for each lane begin.
const SOURCES: [&str; 7] = [
    "__ballot",
    "__activemask",
    "__lanemask_",
    "__match_a",
    "__builtin_amdgcn_ballot_w64",
    "__builtin_amdgcn_read_exec",
    "__builtin_amdgcn_uicmp",
];

/// Each has a 64-bit form, whose name ends in `ll`.
const BIT_FUNCTIONS: [&str; 8] =
    ["__popc", "__ffs", "__clz", "__brev", "__builtin_popcount", "__builtin_ffs", "__builtin_clz", "__builtin_ctz"];

/// Longer spellings come first.
const NARROW_TYPES: [&str; 6] = ["std::uint32_t", "unsigned int", "uint32_t", "unsigned", "uint", "int"];

const MAX_DEPTH: u32 = 6;

#[derive(Default)]
pub struct Check {
    /// The variables that began as whole masks, and have not been assigned since.
    masks: FxHashSet<LocalId>,
    /// The latest initialiser, and its variable.
    initializer: Option<(ExprId, LocalId)>,
    /// The argument of the latest call, and that call.
    argument: Option<(ExprId, ExprId)>,
}

impl Check {
    pub fn visit(&mut self, cx: Context, body: &Body, event: Event) -> Option<Diagnostic> {
        match event {
            Event::Let { local, init: Some(init), .. } => {
                self.initializer = Some((init, local));
                if self.is_mask(cx, body, init, MAX_DEPTH) {
                    self.masks.insert(local);
                }
            }
            Event::Expr { id, .. } => match body.exprs[id].kind {
                ExprKind::Cast { kind: CastKind::IntToInt, .. } => return self.conversion(cx, body, id),
                ExprKind::Call { ref args, .. } | ExprKind::Builtin { ref args, .. } => {
                    self.argument = args.first().map(|&argument| (argument, id));
                }
                ExprKind::Assign { place, .. } | ExprKind::Update { place, .. } => {
                    if let ExprKind::Local(local) = body.exprs[place].kind {
                        self.masks.remove(&local);
                    }
                }
                _ => {}
            },
            _ => {}
        }
        None
    }

    fn is_mask(&self, cx: Context, body: &Body, id: ExprId, depth: u32) -> bool {
        if depth == 0 || cx.program.int_kind(body.exprs[id].ty).is_none_or(|kind| kind.bits() != 64) {
            return false;
        }
        let is_mask = |id| self.is_mask(cx, body, id, depth - 1);
        match body.exprs[id].kind {
            ExprKind::Load(place) => {
                matches!(body.exprs[place].kind, ExprKind::Local(local) if self.masks.contains(&local))
            }
            ExprKind::Cast { value, .. } | ExprKind::Unary { op: UnaryOp::Complement, value } => is_mask(value),
            // A constant picks its lanes on purpose.
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, left, right } => {
                (is_mask(left) || is_mask(right))
                    && [left, right].iter().all(|&side| live::integer(cx.program, body, side).is_none())
            }
            _ => {
                cx.library_call(body, id).is_some_and(|(name, _)| SOURCES.iter().any(|source| name.starts_with(source)))
            }
        }
    }

    fn conversion(&self, cx: Context, body: &Body, id: ExprId) -> Option<Diagnostic> {
        let bits = cx.program.int_kind(body.exprs[id].ty)?.bits();
        implicitly_converted(body, id).filter(|&value| bits < 64 && self.is_mask(cx, body, value, MAX_DEPTH))?;
        let gpu = cx.options.target.gpu.name;
        let message =
            format!("this lane mask is cut to {bits} bits, which loses lanes {bits} to 63 of a wave on {gpu}");
        let warning = Diagnostic::warning("lane-mask-truncation", body.exprs[id].span, message)
            .help("keep it in a 64-bit integer, or cast it if only the low lanes are meant");
        let edit = match (self.initializer, self.argument) {
            (Some((init, local)), _) if init == id => wider_type(cx, body.locals[local].span),
            (_, Some((argument, call))) if argument == id => wider_function(cx, body, call),
            _ => None,
        };
        Some(match edit {
            Some((span, text)) => warning.fix(format!("use `{text}`"), [(span, text)]),
            None => warning,
        })
    }
}

/// Replaces the type before the variable's `name`.
fn wider_type(cx: Context, name: Span) -> Option<(Span, String)> {
    let text = cx.text_around(name).0;
    let trimmed = text.trim_ascii_end();
    let (before, ty) = NARROW_TYPES.iter().find_map(|ty| Some((trimmed.strip_suffix(ty.as_bytes())?, ty)))?;
    let before = before.trim_ascii_end();
    let is_whole_type = before.ends_with(b"const") || before.last().is_some_and(|byte| b";{}(/".contains(byte));
    let end = name.start - (text.len() - trimmed.len()) as u32;
    is_whole_type.then(|| (Span { start: end - ty.len() as u32, end, ..name }, "unsigned long long".to_owned()))
}

fn wider_function(cx: Context, body: &Body, call: ExprId) -> Option<(Span, String)> {
    let (name, span) = (cx.library_call(body, call)?.0, body.exprs[call].span);
    (BIT_FUNCTIONS.contains(&name) && cx.text_around(span).1.starts_with(name.as_bytes()))
        .then(|| (Span { end: span.start + name.len() as u32, ..span }, format!("{name}ll")))
}
