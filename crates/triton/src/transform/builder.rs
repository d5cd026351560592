//! Appends new operations to a list.

use base::Span;

use crate::ir::{Attribute, Op, Value, Values};
use crate::ops;
use crate::types::{Element, Type};

pub struct Builder<'a> {
    pub values: &'a mut Values,
    pub ops: &'a mut Vec<Op>,
    pub span: Span,
}

impl Builder<'_> {
    pub fn push(&mut self, name: &str, operands: &[Value], results: &[Value], attributes: &[(&str, Attribute)]) {
        let mut op = Op::new(ops::named(name), operands.to_vec(), results.to_vec(), self.span);
        attributes.iter().for_each(|(key, value)| op.attributes.set(key, value.clone()));
        self.ops.push(op);
    }

    pub fn op(&mut self, name: &str, operands: &[Value], ty: Type, attributes: &[(&str, Attribute)]) -> Value {
        let result = self.values.add(ty);
        self.push(name, operands, &[result], attributes);
        result
    }

    pub fn constant(&mut self, bits: u64, ty: Type) -> Value {
        self.op("arith.constant", &[], ty, &[("value", Attribute::Elements(vec![bits]))])
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, name: &str, left: Value, right: Value) -> Value {
        self.op(name, &[left, right], self.values[left].clone(), &[])
    }

    pub fn compare(&mut self, predicate: &str, left: Value, right: Value) -> Value {
        let ty = self.values[left].with(Element::BOOL);
        self.op("arith.cmpi", &[left, right], ty, &[("predicate", Attribute::Word(predicate.to_owned()))])
    }

    /// `name` is an operation that only changes the shape.
    pub fn shaped(&mut self, name: &str, value: Value, shape: &[u32]) -> Value {
        let ty = Type::new(shape, self.values[value].element);
        if ty == self.values[value] { value } else { self.op(name, &[value], ty, &[]) }
    }
}
