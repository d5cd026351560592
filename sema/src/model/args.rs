//! Template arguments, and the patterns that stand for them until they are known.
//!
//! Patterns serve deduction, ordering, matching redeclarations and mangling. They are never substituted into: an
//! instance is made by checking the syntax tree again with the parameters bound.

use std::rc::Rc;

use base::Symbol;
use frontend::ast::{BinaryOp, UnaryOp};
use hir::{Constant, GlobalId, Ty};

use super::TemplateId;

pub type Args = Rc<[Arg]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Type(Ty),
    /// An integer, `bool` or enum is always a [`Constant::Int`].
    Value(Ty, Constant),
    Template(TemplateId),
    Pack(Args),
    /// A value, or a template template parameter, that depends on a parameter.
    Term(Rc<Term>),
    /// `pattern...`.
    Expansion(Rc<Arg>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dependent {
    /// A type parameter, by its index.
    Param(u32),
    /// `template` is an [`Arg::Template`] of a class, whose default arguments are filled in, or a parameter.
    Instance {
        template: Arg,
        args: Args,
    },
    /// `typename base::name<args>`.
    Member {
        base: Ty,
        name: Symbol,
        args: Option<Args>,
    },
    Array {
        element: Ty,
        length: Arg,
    },
    Vector {
        element: Ty,
        lanes: Arg,
        ext: bool,
    },
    Decltype(Arg),
    Underlying(Ty),
    /// The type of a function parameter pack.
    Expansion(Ty),
    Auto,
    DecltypeAuto,
}

/// An expression over template parameters. Operands are [`Arg::Value`] or [`Arg::Term`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Param(u32),
    /// `base::name`.
    Member {
        base: Ty,
        name: Symbol,
        spelling: Option<Spelling>,
    },
    /// An instance of a variable template; `qualifier` holds the namespaces as written.
    Variable {
        template: TemplateId,
        qualifier: Vec<Symbol>,
        args: Args,
    },
    Unary(UnaryOp, Arg),
    Binary(BinaryOp, Arg, Arg),
    Conditional(Arg, Arg, Arg),
    SizeofType(Ty),
    /// The value of a `sizeof` that is an operand and is not dependent.
    Size(i128),
    /// A constant variable, which is mangled by name.
    Global(GlobalId),
    /// The value of an operand whose form is not among these. It cannot be mangled as clang would.
    Folded(Arg),
    /// Any other form, by the address of its syntax. It cannot be mangled as clang would.
    Other(usize),
}

/// How a qualifier such as `std::is_same<T, int>::` was written, which is how it is mangled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spelling {
    pub namespaces: Vec<Symbol>,
    pub template: Symbol,
    /// How many arguments were not left to their defaults.
    pub args: usize,
}
