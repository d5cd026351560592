//! The one representation that every spelling is read into.

use std::ops::Index;

use base::Span;

use crate::ops::{Code, Row};
use crate::types::Type;

#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub is_public: bool,
    /// One for each argument of the body's first block.
    pub params: Vec<Param>,
    pub results: Vec<Type>,
    pub body: Region,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// The type of each value of a function.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<Type>);

/// The first block is the entry, and a block comes after those that dominate it.
pub type Region = Vec<Block>;

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub args: Vec<Value>,
    pub ops: Vec<Op>,
}

#[derive(Clone, Debug)]
pub struct Op {
    pub row: &'static Row,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    pub attributes: Attributes,
    pub regions: Vec<Region>,
    pub successors: Vec<Successor>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Successor {
    /// An index into the region.
    pub block: usize,
    pub args: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes(pub Vec<(String, Attribute)>);

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    Unit,
    Bool(bool),
    Int(i64),
    Word(String),
    Text(String),
    Array(Vec<i64>),
    Dense(Vec<i64>),
    /// The bits of each element of a constant, or of one that stands for all.
    Elements(Vec<u64>),
    /// As it was written.
    Other(String),
}

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Values {
    pub fn add(&mut self, ty: Type) -> Value {
        self.0.push(ty);
        Value(self.0.len() as u32 - 1)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn types(&self, values: &[Value]) -> Vec<&Type> {
        values.iter().map(|&value| &self[value]).collect()
    }
}

impl Index<Value> for Values {
    type Output = Type;

    fn index(&self, value: Value) -> &Type {
        &self.0[value.index()]
    }
}

impl Block {
    pub fn terminator(&self) -> &Op {
        self.ops.last().expect("a verified block ends in a terminator")
    }
}

impl Op {
    pub fn new(row: &'static Row, operands: Vec<Value>, results: Vec<Value>, span: Span) -> Op {
        Op { row, operands, results, attributes: Attributes::default(), regions: vec![], successors: vec![], span }
    }

    pub fn code(&self) -> Code {
        self.row.code
    }

    pub fn axis(&self) -> usize {
        self.attributes.int("axis").unwrap_or(0) as usize
    }

    /// Whether an access must happen once, and in its place.
    pub fn is_volatile(&self) -> bool {
        let is_uncached =
            matches!(self.attributes.get("cachePolicy"), Some(Attribute::Other(text)) if text.contains("= cv"));
        self.attributes.flag("isVolatile") || is_uncached
    }

    /// The mask of an access to memory.
    pub fn mask(&self) -> Option<Value> {
        match self.code() {
            Code::Load | Code::AtomicLoad => self.operands.get(1).copied(),
            Code::Store | Code::AtomicStore | Code::AtomicUpdate => self.operands.get(2).copied(),
            _ => None,
        }
    }

    /// Visits this operation and then those inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        visit(self);
        self.regions.iter().for_each(|region| walk(region, visit));
    }
}

pub fn walk<'a>(region: &'a Region, visit: &mut impl FnMut(&'a Op)) {
    region.iter().flat_map(|block| &block.ops).for_each(|op| op.walk(visit));
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, attribute)| attribute)
    }

    pub fn set(&mut self, name: &str, attribute: Attribute) {
        self.0.retain(|(key, _)| key != name);
        self.0.push((name.to_owned(), attribute));
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Attribute::Unit | Attribute::Bool(true)))
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        if let Some(&Attribute::Int(value)) = self.get(name) { Some(value) } else { None }
    }

    /// Empty if there is none.
    pub fn text(&self, name: &str) -> &str {
        if let Some(Attribute::Word(text) | Attribute::Text(text)) = self.get(name) { text } else { "" }
    }

    pub fn ints(&self, name: &str) -> &[i64] {
        match self.get(name) {
            Some(Attribute::Array(values) | Attribute::Dense(values)) => values,
            Some(Attribute::Int(value)) => std::slice::from_ref(value),
            _ => &[],
        }
    }

    pub fn elements(&self) -> &[u64] {
        if let Some(Attribute::Elements(elements)) = self.get("value") { elements } else { &[] }
    }
}
