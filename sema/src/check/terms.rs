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
        if !self.is_dependent_expr(expr) {
            return self.aside(expr.span, |this| {
                let value = this.value(expr)?;
                this.value_arg(value)
            });
        }
        let part = |this: &mut Self, part: &'a Expr<'a>| this.term(part).unwrap_or_else(|_| other(part));
        let term = match expr.kind {
            ExprKind::Paren(inner) => return self.term(inner),
            ExprKind::Name(path) => return Ok(self.named_arg(path, Wanted::Any).unwrap_or_else(|_| other(expr))),
            ExprKind::Unary(op, operand) => Term::Unary(op, part(self, operand)),
            ExprKind::Binary(op, left, right) => Term::Binary(op, part(self, left), part(self, right)),
            ExprKind::Conditional { condition, then: Some(then), otherwise } => {
                Term::Conditional(part(self, condition), part(self, then), part(self, otherwise))
            }
            ExprKind::Sizeof(operand) if let Ok(Some(ty)) = self.as_type(operand) => Term::SizeofType(ty),
            _ => return Ok(other(expr)),
        };
        Ok(Arg::Term(Rc::new(term)))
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
