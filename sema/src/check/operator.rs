//! Operators on classes and enums: overloaded ones, and built-in ones reached by conversion. C++17 [over.match.oper].

use base::Span;
use frontend::ast::{BinaryOp, UnaryOp};
use hir::{Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, bail};
use super::lookup::{Wanted, add_overloads};
use super::overload::{Call, Candidate, Candidates, NoBest, Target};
use super::scope::{Entity, Overloads};
use super::value::{Operand, Value};
use crate::rules::operators::binary_spelling as spelling;

/// Which built-in operators compete with the overloaded ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Primitives {
    /// None; if no overload fits, the built-in meaning applies to the operands as they are.
    Fallback,
    /// None, and an overload must fit.
    Never,
    /// Those on whatever the operands convert to.
    Converted,
    /// The same, with a left operand that stays as it is.
    Updating,
}

enum Resolved {
    Called(Value),
    /// The operands for the built-in operator.
    Primitive(Vec<Operand>),
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, mut value: Value, span: Span) -> Checked<Value> {
        use UnaryOp::*;
        if self.may_overload(&[value.into()]) {
            let (spelling, primitives) = match op {
                Plus => ("+", Primitives::Converted),
                Minus => ("-", Primitives::Converted),
                Complement => ("~", Primitives::Converted),
                Deref => ("*", Primitives::Converted),
                Not => ("!", Primitives::Fallback),
                AddressOf => ("&", Primitives::Fallback),
                PreIncrement | PostIncrement => ("++", Primitives::Fallback),
                PreDecrement | PostDecrement => ("--", Primitives::Fallback),
            };
            let mut operands = vec![value.into()];
            if matches!(op, PostIncrement | PostDecrement) {
                operands.push(self.integer(Ty::INT, 0, span).into());
            }
            match self.resolve_operator(spelling, operands, primitives, span)? {
                Resolved::Called(result) => return Ok(result),
                Resolved::Primitive(mut operands) => value = self.single(operands.swap_remove(0))?,
            }
        }
        self.primitive_unary(op, value, span)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, span: Span) -> Checked<Value> {
        let as_is = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::Comma);
        let primitives = if as_is { Primitives::Fallback } else { Primitives::Converted };
        self.two_operands(spelling(op), left, right.into(), primitives, span, |this, left, right| {
            let right = this.single(right)?;
            this.primitive_binary(op, left, right, span)
        })
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, left: Value, right: Operand, span: Span) -> Checked<Value> {
        let Some(op) = op else {
            if !self.is_record(left.ty) {
                return self.primitive_assign(left, &right, span);
            }
            self.require_complete(left.ty, span)?;
            return self.call_member(left, self.words.assign, &[right], span);
        };
        let primitives = if self.is_record(left.ty) { Primitives::Never } else { Primitives::Updating };
        self.two_operands(&format!("{}=", spelling(op)), left, right, primitives, span, |this, left, right| {
            let right = this.single(right)?;
            this.primitive_update(op, left, right, span)
        })
    }

    pub(super) fn index(&mut self, base: Value, index: Operand, span: Span) -> Checked<Value> {
        self.two_operands("[]", base, index, Primitives::Converted, span, |this, base, index| {
            let index = this.single(index)?;
            this.primitive_index(base, index, span)
        })
    }

    fn two_operands(
        &mut self,
        spelling: &str,
        left: Value,
        right: Operand,
        primitives: Primitives,
        span: Span,
        primitive: impl FnOnce(&mut Self, Value, Operand) -> Checked<Value>,
    ) -> Checked<Value> {
        let operands = [left.into(), right];
        // An enum index is common, and only a class can overload `[]`.
        let is_plain_index =
            spelling == "[]" && !operands.iter().filter_map(Operand::as_value).any(|value| self.is_record(value.ty));
        if is_plain_index || !self.may_overload(&operands) {
            let [_, right] = operands;
            return primitive(self, left, right);
        }
        match self.resolve_operator(spelling, operands.into(), primitives, span)? {
            Resolved::Called(result) => Ok(result),
            Resolved::Primitive(operands) => {
                let left = self.single(operands[0].clone())?;
                primitive(self, left, operands[1].clone())
            }
        }
    }

    fn may_overload(&self, operands: &[Operand]) -> bool {
        let mut values = operands.iter().filter_map(Operand::as_value);
        values.any(|value| matches!(self.kind(value.ty), TypeKind::Record(_) | TypeKind::Enum(_)))
    }

    fn resolve_operator(
        &mut self,
        spelling: &str,
        operands: Vec<Operand>,
        primitives: Primitives,
        span: Span,
    ) -> Checked<Resolved> {
        let name = self.names.intern(&format!("operator{spelling}"));
        let values: Vec<_> = operands.iter().filter_map(Operand::as_value).collect();
        let types: Vec<_> = values.iter().map(|value| value.ty.bare()).collect();
        let has_class = types.iter().any(|&ty| self.is_record(ty));
        let mut candidates = Candidates::default();
        if let Some(record) = self.types().record(types[0])
            && let Ok(Some(Entity::Overloads(members))) = self.lookup_member(record, name, span)
        {
            self.add_candidates(&mut candidates, &members, Call::new(Some(values[0]), &operands[1..], span));
        }
        // The built-in headers overload no operator for an enum, and are costly to search.
        if spelling != "[]"
            && (has_class || self.user_declares(name) || types.iter().any(|&ty| self.is_member_enum(ty)))
        {
            let at = self.frame.position;
            let mut functions = match self.lookup_outwards(name, at, Wanted::Any, false, span)? {
                Some(Entity::Overloads(functions)) => functions,
                Some(Entity::Failed(fail)) => return Err(fail),
                _ => Overloads::new(),
            };
            add_overloads(&mut functions, &self.associated_functions(name, &types, at, span));
            self.add_candidates(&mut candidates, &functions, Call::new(None, &operands, span));
        }
        if !has_class {
            candidates.viable.retain(|candidate| self.takes_enum(candidate, &types));
        } else if matches!(primitives, Primitives::Converted | Primitives::Updating) && values.len() == operands.len() {
            self.add_primitives(&mut candidates, spelling, &values, primitives == Primitives::Updating);
        }
        match self.best(&mut candidates, &operands).map(|best| candidates.viable[best].target) {
            Ok(Target::Function(function)) => {
                let is_member = self.prototype(function).object.is_some();
                let (object, args) = if is_member { (Some(values[0]), &operands[1..]) } else { (None, &operands[..]) };
                self.call_function(function, object, args, false, span).map(Resolved::Called)
            }
            Ok(Target::Primitive(params)) => {
                let mut converted = Vec::new();
                for (value, param) in values.into_iter().zip(params) {
                    converted.push(if self.is_record(value.ty) {
                        let id = self.convert(&value.into(), param)?;
                        self.result(id, param).into()
                    } else {
                        value.into()
                    });
                }
                Ok(Resolved::Primitive(converted))
            }
            Err(NoBest::Nothing) if !has_class || primitives == Primitives::Fallback => {
                Ok(Resolved::Primitive(operands))
            }
            Err(NoBest::Nothing) if spelling == "!=" && self.options.standard >= 20 => {
                match self.resolve_operator("==", operands, primitives, span)? {
                    Resolved::Called(equal) => self.primitive_unary(UnaryOp::Not, equal, span).map(Resolved::Called),
                    Resolved::Primitive(_) => bail!(span, "no `operator!=` takes these operands"),
                }
            }
            Err(reason) => Err(self.no_best(&reason, &candidates, &format!("`operator{spelling}`"), &operands, span)),
        }
    }

    /// Its class may define operators for it as friends.
    fn is_member_enum(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Enum(id) if matches!(self.model.enums[id].parent, crate::model::Parent::Record(class)
            if self.classes[class].member_decls.iter().any(|decl| decl.specifiers.contains(frontend::ast::Specifiers::FRIEND))))
    }

    fn user_declares(&self, operator: base::Symbol) -> bool {
        let declared = || {
            self.unit
                .declarations()
                .iter()
                .filter(|decl| self.text(decl.name).starts_with("operator"))
                .map(|decl| decl.name)
                .collect()
        };
        self.user_operators.get_or_init(declared).contains(&operator)
    }

    /// With no class among the operands, a function counts only if it names one of their enums.
    fn takes_enum(&self, candidate: &Candidate, types: &[Ty]) -> bool {
        let Target::Function(function) = candidate.target else { return false };
        let params = self.prototype(function).params.iter().map(|&param| self.types().without_reference(param).bare());
        params.zip(types).any(|(param, &ty)| param == ty && matches!(self.kind(ty), TypeKind::Enum(_)))
    }
}
