//! Pack expansion: the pattern is checked once for each element, in a scope where each pack names that element.

use frontend::ast::{self, Expr, FoldOp};
use hir::Ty;
use smallvec::{SmallVec, smallvec};

use super::Checker;
use super::fail::{Checked, bail};
use super::mentions::Node;
use super::scope::{Entity, ScopeId, ScopeKind};
use super::value::{Operand, Value};
use crate::model::{Arg, Dependent};

pub struct PackElement {
    pub scope: ScopeId,
    /// In a pattern, it still stands for any number of elements.
    pub is_pack: bool,
}

/// The arguments with each pack's elements in its place.
pub fn flatten(args: &[Arg]) -> impl Iterator<Item = &Arg> {
    args.iter().flat_map(|arg| if let Arg::Pack(elements) = arg { &elements[..] } else { std::slice::from_ref(arg) })
}

impl<'a> Checker<'a> {
    /// An expansion inside another sees the whole pack again.
    pub(super) fn lookup_pack(&self, name: base::Symbol) -> Option<&std::rc::Rc<[Entity]>> {
        let mut scopes = self.enclosing(self.frame.scope).filter(|scope| scope.kind != ScopeKind::Element);
        if let Entity::Pack(elements) = &scopes.find_map(|scope| scope.names.get(&name))?.1 {
            Some(elements)
        } else {
            None
        }
    }

    pub(super) fn pack_elements(&mut self, pattern: Node<'a>) -> Checked<Vec<PackElement>> {
        let mut packs = Vec::new();
        for mention in self.mentions(pattern).into_iter().filter(|mention| !mention.expanded) {
            if let Some(elements) = self.lookup_pack(mention.name) {
                packs.push((mention.name, elements.clone()));
            }
        }
        let Some(length) = packs.first().map(|pack| pack.1.len()) else {
            bail!(pattern.span(), "there is no pack to expand here")
        };
        if packs.iter().any(|pack| pack.1.len() != length) {
            bail!(pattern.span(), "the packs that are expanded here differ in length");
        }
        let elements = (0..length).map(|index| {
            let mut element =
                PackElement { scope: self.new_scope(self.frame.scope, ScopeKind::Element), is_pack: false };
            for (name, elements) in &packs {
                let entity = match &elements[index] {
                    Entity::Expansion(pattern) => {
                        element.is_pack = true;
                        pattern
                    }
                    entity => entity,
                };
                self.bind(element.scope, *name, entity.clone());
            }
            element
        });
        Ok(elements.collect())
    }

    /// The types that a parameter or base stands for.
    pub(super) fn expand_type(&mut self, written: &'a ast::Type<'a>) -> Checked<SmallVec<[Ty; 2]>> {
        let ast::TypeKind::Expansion(pattern) = written.kind else { return Ok(smallvec![self.resolve_type(written)?]) };
        let mut types = SmallVec::new();
        for element in self.pack_elements(Node::Type(pattern))? {
            let ty = self.in_scope(element.scope, |this| this.resolve_type(pattern))?;
            types.push(if element.is_pack { self.model.dependent_type(Dependent::Expansion(ty)) } else { ty });
        }
        Ok(types)
    }

    pub(super) fn expand_operands(&mut self, pattern: &'a Expr<'a>) -> Checked<Vec<Operand>> {
        let elements = self.pack_elements(Node::Expr(pattern))?;
        elements.iter().map(|element| self.in_scope(element.scope, |this| this.operand(pattern))).collect()
    }

    pub(super) fn fold(
        &mut self,
        op: FoldOp,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
        span: base::Span,
    ) -> Checked<Value> {
        let left_is_pack = left.is_some_and(|left| right.is_none() || self.pack_elements(Node::Expr(left)).is_ok());
        let mut operands = Vec::new();
        for (side, is_pack) in [(left, left_is_pack), (right, !left_is_pack)] {
            match side {
                Some(side) if is_pack => operands.extend(self.expand_operands(side)?),
                Some(side) => operands.push(self.operand(side)?),
                None => {}
            }
        }
        if left_is_pack {
            operands.reverse();
        }
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else {
            return match op {
                FoldOp::Binary(ast::BinaryOp::LogicalAnd) => Ok(self.integer(Ty::BOOL, 1, span)),
                FoldOp::Binary(ast::BinaryOp::LogicalOr) => Ok(self.integer(Ty::BOOL, 0, span)),
                FoldOp::Binary(ast::BinaryOp::Comma) => Ok(self.nothing(span)),
                _ => bail!(span, "an empty pack cannot be folded with this operator"),
            };
        };
        let mut total = self.single(first)?;
        for operand in operands {
            let next = self.single(operand)?;
            let (left, right) = if left_is_pack { (next, total) } else { (total, next) };
            total = match op {
                FoldOp::Binary(op) => self.binary(op, left, right, span)?,
                FoldOp::Assign(op) => self.assign(op, left, right.into(), span)?,
            };
        }
        Ok(total)
    }
}
