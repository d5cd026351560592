//! Constant expressions that depend on template parameters, as they appear in patterns.

use std::rc::Rc;

use frontend::ast::{Expr, ExprKind};

use super::Checker;
use super::fail::Checked;
use super::lookup::Wanted;
use super::mentions::Node;
use super::scope::{Entity, ScopeKind};
use crate::model::{Arg, Term};

/// A term that is equal only to itself.
pub fn other<T>(syntax: &T) -> Arg {
    Arg::Term(Rc::new(Term::Other(std::ptr::from_ref(syntax).addr())))
}

impl<'a> Checker<'a> {
    /// The value of `expr`, or its form if that depends on a parameter.
    pub(super) fn term(&mut self, expr: &'a Expr<'a>) -> Checked<Arg> {
        match expr.kind {
            _ if !self.is_dependent_expr(expr) => self.constant_term(expr),
            ExprKind::Paren(inner) => self.term(inner),
            ExprKind::Name(path) => Ok(self.named_arg(path, Wanted::Any).unwrap_or_else(|_| other(expr))),
            _ => Ok(self.operation(expr).map_or_else(|| other(expr), |term| Arg::Term(Rc::new(term)))),
        }
    }

    fn constant_term(&mut self, expr: &'a Expr<'a>) -> Checked<Arg> {
        self.aside(expr.span, |this| {
            let value = this.value(expr)?;
            this.value_arg(value)
        })
    }

    fn operation(&mut self, expr: &'a Expr<'a>) -> Option<Term> {
        Some(match expr.kind {
            ExprKind::Unary(op, operand) => Term::Unary(op, self.operand_term(operand)),
            ExprKind::Binary(op, left, right) => Term::Binary(op, self.operand_term(left), self.operand_term(right)),
            ExprKind::Conditional { condition, then: Some(then), otherwise } => {
                Term::Conditional(self.operand_term(condition), self.operand_term(then), self.operand_term(otherwise))
            }
            ExprKind::Sizeof(operand) if let Ok(Some(ty)) = self.as_type(operand) => Term::SizeofType(ty),
            _ => return None,
        })
    }

    /// An operand is mangled as it is written, even if it is constant. Only `sizeof` gives way to its value.
    fn operand_term(&mut self, expr: &'a Expr<'a>) -> Arg {
        let term = match expr.kind {
            _ if self.is_dependent_expr(expr) => return self.term(expr).unwrap_or_else(|_| other(expr)),
            ExprKind::Paren(inner) => return self.operand_term(inner),
            ExprKind::Name(path) => match self.resolve_path(path, Wanted::Any) {
                Ok(Entity::Global(global)) => Some(Term::Global(global)),
                Ok(Entity::Constant(ty, value)) => return Arg::Value(ty, value),
                _ => None,
            },
            ExprKind::Sizeof(_) => self.constant_integer(expr).ok().map(|(_, size)| Term::Size(size)),
            ExprKind::Number(_) | ExprKind::Char(_) | ExprKind::Bool(_) => {
                return self.constant_term(expr).unwrap_or_else(|_| other(expr));
            }
            _ => self.operation(expr),
        };
        let term = term.or_else(|| self.constant_term(expr).ok().map(Term::Folded));
        term.map_or_else(|| other(expr), |term| Arg::Term(Rc::new(term)))
    }

    pub(super) fn is_dependent_expr(&self, expr: &'a Expr<'a>) -> bool {
        self.scopes[self.frame.scope].is_pattern
            && self.mentions(Node::Expr(expr)).iter().any(|mention| {
                self.lookup_local(mention.name).is_some_and(|(_, entity)| self.is_dependent_entity(entity))
            })
    }

    fn is_dependent_entity(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Type(ty, _) | Entity::Constant(ty, _) => self.is_dependent(*ty),
            Entity::Local(variable) => self.is_dependent(self.locals[*variable].ty),
            Entity::Term(_) | Entity::Expansion(_) => true,
            Entity::Pack(elements) => elements.iter().any(|element| self.is_dependent_entity(element)),
            _ => false,
        }
    }

    pub(super) fn mentions_template_param(&self, node: Node<'a>) -> bool {
        let is_param = |name| matches!(self.lookup_local(name), Some((ScopeKind::Template, _)));
        self.mentions(node).iter().any(|mention| is_param(mention.name))
    }

    /// Looks only among parameters and the names of blocks, so it checks nothing.
    pub(super) fn lookup_local(&self, name: base::Symbol) -> Option<(ScopeKind, &Entity)> {
        self.enclosing(self.frame.scope).find_map(|scope| Some((scope.kind, &scope.names.get(&name)?.1)))
    }
}
