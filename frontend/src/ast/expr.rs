//! Expressions.

use base::{Span, Symbol};

use super::{Block, Decl, Init, Path, SyntaxError, Type};

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

pub type Args<'a> = &'a [&'a Expr<'a>];

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// Literals keep their spelling.
    Number(Symbol),
    Char(Symbol),
    /// Adjacent literals.
    String(&'a [Symbol]),
    Bool(bool),
    /// `nullptr`.
    NullPtr,
    /// `__null`.
    GnuNull,
    This,
    /// May turn out to name a type, when it is called or is a builtin's argument.
    Name(&'a Path<'a>),
    /// The callee of a functional cast, or the operand of `sizeof`, `alignof` or a builtin such as `__is_same`.
    Type(&'a Type<'a>),
    Paren(&'a Expr<'a>),
    Unary(UnaryOp, &'a Expr<'a>),
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `=`, or with an operator `+=` and its kin.
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    /// `then` is absent in GNU's `a ?: b`.
    Conditional {
        condition: &'a Expr<'a>,
        then: Option<&'a Expr<'a>>,
        otherwise: &'a Expr<'a>,
    },
    /// Also `T(args)`.
    Call {
        callee: &'a Expr<'a>,
        args: Args<'a>,
    },
    /// `T{...}`, and the compound literal `(T){...}`. `ty` is a `Name` or `Type`; `list` is `Braced`.
    BracedCast {
        ty: &'a Expr<'a>,
        list: &'a Expr<'a>,
    },
    Launch {
        kernel: &'a Expr<'a>,
        config: Args<'a>,
        args: Args<'a>,
    },
    Index {
        base: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    Member {
        base: &'a Expr<'a>,
        arrow: bool,
        name: &'a Path<'a>,
    },
    Cast {
        kind: CastKind,
        ty: &'a Type<'a>,
        value: &'a Expr<'a>,
    },
    Sizeof(&'a Expr<'a>),
    Alignof(&'a Expr<'a>),
    /// `sizeof...(name)`.
    SizeofPack(Symbol),
    Noexcept(&'a Expr<'a>),
    Braced(Args<'a>),
    /// `.field = value` in a braced list.
    Designated {
        field: Symbol,
        value: &'a Expr<'a>,
    },
    /// `[index] = value` in a braced list.
    DesignatedIndex {
        index: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    /// `x...` in a list.
    Expansion(&'a Expr<'a>),
    /// `(left op ... op right)`, where either side may be absent.
    Fold {
        op: FoldOp,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
    },
    Lambda(&'a Lambda<'a>),
    /// GNU's `({ ... })`.
    Block(Block<'a>),
    /// For `new T[n]`, `ty` is an array type.
    New {
        placement: Args<'a>,
        ty: &'a Type<'a>,
        init: Option<Init<'a>>,
    },
    Delete {
        is_array: bool,
        value: &'a Expr<'a>,
    },
    Throw(Option<&'a Expr<'a>>),
    Typeid(&'a Expr<'a>),
    Error(SyntaxError<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum UnaryOp {
    Plus, Minus, Not, Complement, Deref, AddressOf, PreIncrement, PreDecrement, PostIncrement, PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum BinaryOp {
    Mul, Div, Rem, Add, Sub, Shl, Shr, Spaceship, Lt, Gt, Le, Ge, Eq, Ne, And, Xor, Or, LogicalAnd, LogicalOr, Comma,
    DotStar, ArrowStar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldOp {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastKind {
    CStyle,
    Static,
    Const,
    Reinterpret,
    Dynamic,
}

#[derive(Clone, Copy, Debug)]
pub struct Lambda<'a> {
    /// `Some(true)` for `[&]`, `Some(false)` for `[=]`.
    pub default_by_reference: Option<bool>,
    pub captures: &'a [Capture<'a>],
    /// Its `operator()` as a member function: `const` unless the lambda is `mutable`, a template if it is generic,
    /// and with the lambda's attributes. Its `tokens` cover the whole lambda.
    pub call: &'a Decl<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    /// `None` for `this` (by reference) and `*this`.
    pub name: Option<Symbol>,
    pub by_reference: bool,
    pub init: Option<Init<'a>>,
    pub span: Span,
}
