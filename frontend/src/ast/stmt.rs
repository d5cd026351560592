//! Statements.

use base::{Span, Symbol};

use super::{Attribute, Decl, Expr, SyntaxError, TokenRange};

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub stmts: &'a [Stmt<'a>],
    /// Set by pragmas at its start, and for a function's body also by those in force at file scope.
    pub float: FloatPragmas,
}

/// `#pragma clang fp` and `#pragma STDC FP_CONTRACT`. `None` inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatPragmas {
    pub contract: Option<Contract>,
    pub reassociate: Option<bool>,
    pub reciprocal: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contract {
    Off,
    On,
    Fast,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// Of the first token.
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Expr(&'a Expr<'a>),
    Decls(&'a [&'a Decl<'a>]),
    Block(Block<'a>),
    If {
        is_constexpr: bool,
        init: Option<&'a Stmt<'a>>,
        condition: Condition<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    Switch {
        init: Option<&'a Stmt<'a>>,
        condition: Condition<'a>,
        body: &'a Stmt<'a>,
    },
    While {
        condition: Condition<'a>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        condition: &'a Expr<'a>,
    },
    For {
        init: &'a Stmt<'a>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    RangeFor {
        variable: &'a Decl<'a>,
        range: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    /// `last` is the end of a GNU case range.
    Case {
        value: &'a Expr<'a>,
        last: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    Default(&'a Stmt<'a>),
    Label(Symbol, &'a Stmt<'a>),
    Goto(Symbol),
    Break,
    Continue,
    Return(Option<&'a Expr<'a>>),
    Asm(&'a Asm<'a>),
    /// The handlers each hold their parameter, unless it is `...`.
    Try {
        body: &'a Stmt<'a>,
        handlers: &'a [(Option<&'a Decl<'a>>, Stmt<'a>)],
    },
    /// Loop pragmas are attributes too: `unroll` with no or one argument, `nounroll`, and each option of
    /// `#pragma clang loop` as `loop_<option>` with its argument (`enable`, `disable` and `full` as names).
    Attributed(&'a [Attribute<'a>], &'a Stmt<'a>),
    Error(SyntaxError<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expr(&'a Expr<'a>),
    Decl(&'a Decl<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Asm<'a> {
    /// This, the constraints and the clobbers are string literals.
    pub template: &'a Expr<'a>,
    pub volatile: bool,
    /// Has no colon.
    pub basic: bool,
    pub outputs: &'a [AsmOperand<'a>],
    pub inputs: &'a [AsmOperand<'a>],
    pub clobbers: &'a [&'a Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct AsmOperand<'a> {
    pub name: Option<Symbol>,
    pub constraint: &'a Expr<'a>,
    pub expr: &'a Expr<'a>,
}
