//! Values known at compile time. The type is always known from the context.

use std::rc::Rc;

use crate::{FunctionId, GlobalId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The zero value of any type, null pointers included. Padding is zero too.
    Zero,
    /// An integer, `bool` or enum as [`IntKind::wrap`](crate::IntKind::wrap) leaves it, or a pointer made from one.
    Int(i128),
    /// The bits of a floating-point value in its type's own format.
    Float(u64),
    /// The elements of an array or vector, or the fields of a struct in order. Missing trailing ones are zero.
    Aggregate(Rc<[Constant]>),
    Union {
        field: u32,
        value: Rc<Constant>,
    },
    /// A pointer, or what a reference is bound to. `offset` counts bytes.
    Address {
        base: Address,
        offset: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Global(GlobalId),
    Function(FunctionId),
}
