//! Builds nodes in the arena, placing them by token indices. The grammar's actions use nothing else.

use base::Span;
use bumpalo::Bump;

use super::brackets::Source;
use crate::ast::{BinaryOp, Expr, ExprKind, Quals, Stmt, StmtKind, TokenRange, Type, TypeKind};

#[derive(Clone, Copy)]
pub struct Nodes<'a> {
    pub arena: &'a Bump,
    pub source: Source<'a>,
}

impl<'a> Nodes<'a> {
    pub fn alloc<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    pub fn token_span(&self, index: usize) -> Span {
        let tokens = self.source.tokens;
        tokens.get(index).or(tokens.last()).map_or(Span::NONE, |token| token.span)
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        self.token_span(start).to(self.token_span(end.saturating_sub(1)))
    }

    pub fn range(&self, start: usize, end: usize) -> TokenRange {
        TokenRange { start: self.source.position(start), end: self.source.position(end) }
    }

    pub fn stmt(&self, start: usize, kind: StmtKind<'a>, end: usize) -> Stmt<'a> {
        Stmt { kind, span: self.token_span(start), tokens: self.range(start, end) }
    }

    pub fn expr(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span })
    }

    pub fn ty(&self, kind: TypeKind<'a>, span: Span) -> &'a Type<'a> {
        self.alloc(Type { kind, quals: Quals::empty(), span })
    }

    pub fn type_expr(&self, ty: &'a Type<'a>) -> &'a Expr<'a> {
        self.expr(ExprKind::Type(ty), ty.span)
    }

    /// The grammar has one level of binary operators, so one that binds tighter takes its left operand from `left`.
    pub fn binary(&self, left: &'a Expr<'a>, op: BinaryOp, right: &'a Expr<'a>) -> &'a Expr<'a> {
        let kind = match left.kind {
            ExprKind::Binary(looser, first, second) if precedence(looser) < precedence(op) => {
                ExprKind::Binary(looser, first, self.binary(second, op, right))
            }
            _ => ExprKind::Binary(op, left, right),
        };
        self.expr(kind, left.span.to(right.span))
    }
}

/// The name in `sizeof(name)` may yet turn out to be a type.
pub fn unwrap_name<'a>(operand: &'a Expr<'a>) -> &'a Expr<'a> {
    match operand.kind {
        ExprKind::Paren(inner @ Expr { kind: ExprKind::Name(_), .. }) => inner,
        _ => operand,
    }
}

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Comma => 0,
        LogicalOr => 1,
        LogicalAnd => 2,
        Or => 3,
        Xor => 4,
        And => 5,
        Eq | Ne => 6,
        Lt | Gt | Le | Ge => 7,
        Spaceship => 8,
        Shl | Shr => 9,
        Add | Sub => 10,
        Mul | Div | Rem => 11,
        DotStar | ArrowStar => 12,
    }
}
