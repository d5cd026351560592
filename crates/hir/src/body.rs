//! Statements and expressions.
//!
//! An expression is a *place* (a C++ glvalue) or a *value* (a prvalue). A value of record or array type is built
//! straight into the object that it initialises. Operands are evaluated left to right unless a variant says otherwise.

use base::{Span, Symbol};
use la_arena::{Arena, Idx};

use crate::builtin::Builtin;
use crate::{Constant, FunctionId, GlobalId, RecordId, Ty};

pub type ExprId = Idx<Expr>;
pub type LocalId = Idx<Local>;

/// The arenas may hold nodes that nothing refers to. A node with no `Temporary` or `Block` under it may be shared.
#[derive(Debug, Default)]
pub struct Body {
    pub exprs: Arena<Expr>,
    pub locals: Arena<Local>,
    /// One for each of the function's parameters, `this` included.
    pub params: Vec<LocalId>,
    pub block: Block,
    /// The record that every `return` names, built in the result's place. Those returns are `Load`s of it.
    pub named_result: Option<LocalId>,
}

#[derive(Debug)]
pub struct Local {
    /// Empty for temporaries.
    pub name: Symbol,
    pub ty: Ty,
    /// From `alignas`, `aligned`, or a typedef that has one; replaces the type's.
    pub align: Option<u64>,
    /// Evaluated on every path that leaves the scope after the variable was initialised.
    pub cleanup: Option<ExprId>,
    pub span: Span,
}

/// A scope.
#[derive(Debug, Default)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub modes: Modes,
}

/// What pragmas and attributes change for the code in a block. `None` inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub contract: Option<Contract>,
    pub reassociate: Option<bool>,
    pub reciprocal: Option<bool>,
    pub atomic_remote_memory: Option<bool>,
    pub atomic_fine_grained_memory: Option<bool>,
    pub atomic_ignore_denormal_mode: Option<bool>,
}

/// When a multiplication and an addition may fuse: never, within one expression, or anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contract {
    Off,
    On,
    Fast,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Every expression that a statement holds is a full expression: its temporaries end with it.
#[derive(Debug)]
pub enum StmtKind {
    /// A place is evaluated but not read.
    Expr(ExprId),
    Let {
        local: LocalId,
        init: Option<ExprId>,
    },
    Block(Block),
    /// Conditions are `bool` values. A variable that one declares is in a `Block` around the statement.
    If {
        condition: ExprId,
        then: Block,
        otherwise: Option<Block>,
    },
    Loop(Box<Loop>),
    /// `cases` lists the inclusive range of each `Case` in `body`, at any depth outside nested switches.
    Switch {
        value: ExprId,
        cases: Vec<(i128, i128)>,
        has_default: bool,
        body: Block,
    },
    /// Marks the place for an index into the innermost switch's `cases`.
    Case(u32),
    Default,
    Label(Symbol),
    Goto(Symbol),
    Break,
    Continue,
    Return(Option<ExprId>),
    Asm(Box<Asm>),
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Block,
    pub hints: LoopHints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    While,
    DoWhile,
    For,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoopHints {
    pub unroll: Option<Unroll>,
    pub vectorize: Option<bool>,
    pub vectorize_width: Option<u32>,
    pub interleave_count: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Enable,
    Disable,
    Full,
    Count(u32),
}

/// As written in GNU syntax.
#[derive(Debug)]
pub struct Asm {
    pub template: String,
    pub volatile: bool,
    /// Has no colon, so `%` in the template is plain text.
    pub basic: bool,
    /// Places.
    pub outputs: Vec<AsmOperand>,
    /// Values, already folded where they are integer constants; places for an `m` constraint.
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
}

#[derive(Debug)]
pub struct AsmOperand {
    pub name: Option<Symbol>,
    pub constraint: String,
    pub expr: ExprId,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// For a place, the type of the object, with its qualifiers.
    pub ty: Ty,
    pub is_place: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    // Places.
    /// For a variable of reference type, the place that holds the pointer.
    Local(LocalId),
    Global(GlobalId),
    Function(FunctionId),
    Deref(ExprId),
    /// `base` is a pointer value, often a `Decay`; `index` is a value of any integer type.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// A member or base of a place. Bit-fields are only loaded, assigned and updated.
    Field {
        base: ExprId,
        record: RecordId,
        field: u32,
    },
    /// One lane of a vector. A place if `base` is one.
    Lane {
        base: ExprId,
        index: ExprId,
    },
    /// Several lanes of a vector. A place if `base` is one.
    Swizzle {
        base: ExprId,
        lanes: Box<[u32]>,
    },
    /// Initialises `local` and yields it. It ends with the full expression, or the enclosing block if `extended`.
    Temporary {
        local: LocalId,
        init: ExprId,
        extended: bool,
    },
    /// `value` is evaluated first. For a record or array it is a `Load`: a trivial copy.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// Compound assignment. `value` is evaluated first; then the place is loaded, cast by `widen` to `compute`,
    /// combined, and cast back by `narrow`. For a pointer `compute` is its type and `value` any integer.
    Update {
        place: ExprId,
        op: BinaryOp,
        value: ExprId,
        compute: Ty,
        widen: CastKind,
        narrow: CastKind,
    },
    /// `++` or `--` on a number, pointer or vector. The prefix form is a place; the postfix form is the old value.
    Step {
        place: ExprId,
        increment: bool,
        postfix: bool,
    },

    // Places if their last operands are.
    /// A vector condition selects lane by lane, where it is not zero.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma(ExprId, ExprId),

    // Values.
    Constant(Constant),
    /// An object left without a value, as by a trivial default constructor.
    Uninit,
    /// Reads a place. For a record or array, a trivial copy.
    Load(ExprId),
    /// The type may be a reference or a pointer.
    AddressOf(ExprId),
    /// A pointer to the first element of an array place.
    Decay(ExprId),
    Cast {
        kind: CastKind,
        value: ExprId,
    },
    Unary {
        op: UnaryOp,
        value: ExprId,
    },
    /// Operands have one type, except that a shift count may be any integer type (or vector of as many lanes).
    /// A comparison gives `bool`, or for vectors a signed vector of all-ones and zero lanes.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||` on `bool`s.
    Logical {
        is_and: bool,
        left: ExprId,
        right: ExprId,
    },
    /// A pointer plus or minus a value of any integer type. `void` has size one.
    Offset {
        pointer: ExprId,
        index: ExprId,
        subtract: bool,
    },
    /// The number of elements between two pointers.
    Distance(ExprId, ExprId),
    /// Arguments are values of the parameter types, but one that is not `trivial_for_calls` is a `Temporary` place.
    Call {
        callee: Callee,
        args: Box<[ExprId]>,
    },
    /// Arguments have the types that [`Builtin::signature`] asked for; constant ones are `Constant`s.
    Builtin {
        builtin: Builtin,
        args: Box<[ExprId]>,
    },
    /// Calls a constructor with the object being initialised as `this`, after zeroing it if `zeroed`.
    Construct {
        constructor: FunctionId,
        args: Box<[ExprId]>,
        zeroed: bool,
    },
    /// One value for each field of a struct, or for the first elements of an array or vector. `filler` is evaluated
    /// for each remaining element; without one they are zero.
    Aggregate {
        elements: Box<[ExprId]>,
        filler: Option<ExprId>,
    },
    Union {
        field: u32,
        value: ExprId,
    },
    /// The place of the innermost `Aggregate` or `Union` of this type being built, for default member initialisers.
    UnderConstruction,
    /// Builds `value` in `place`, as a member initialiser or placement `new` does. Gives the place's address, or
    /// nothing if this node's type is `void`.
    Initialize {
        place: ExprId,
        value: ExprId,
    },
    /// Calls `destructor` on a place, or on each element of an array place from last to first.
    Destroy {
        place: ExprId,
        destructor: FunctionId,
    },
    /// A statement expression. `value` is evaluated inside the block's scope.
    Block {
        block: Box<Block>,
        value: Option<ExprId>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Direct(FunctionId),
    /// A value of pointer-to-function type.
    Indirect(ExprId),
}

/// The numeric kinds apply lane by lane to vectors. "Int" covers enums, and `bool` as a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastKind {
    /// Only the type's name or qualifiers change.
    Identity,
    /// Evaluates a place or value and drops it.
    ToVoid,
    /// From a number or pointer.
    ToBool,
    IntToInt,
    IntToFloat,
    FloatToInt,
    FloatToFloat,
    IntToPointer,
    PointerToInt,
    /// Changes the pointee, and perhaps its address space.
    PointerToPointer,
    /// From a pointer to a record to a pointer to the base that is its `field`. Null stays null.
    ToBase {
        field: u32,
    },
    /// From a pointer to a base to a pointer to the record whose `field` it is. Null stays null.
    ToDerived {
        field: u32,
    },
    /// The same bits as another type of the same size. The operand is a place if it is a record or array.
    Bits,
    /// A scalar of the element type into every lane.
    Splat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Complement,
    /// On `bool`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}
