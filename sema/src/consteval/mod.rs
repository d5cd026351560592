//! Evaluates HIR.
//!
//! An object is a tree of values. A pointer is an object and a byte offset, as in the constants that come out; an
//! access through one finds the subobject of the accessed type at that offset, and fails if there is none.

mod bits;
mod builtin;
mod expr;
mod initialize;
mod memory;
mod number;
mod place;
mod stmt;
mod value;

use std::rc::Rc;

use base::Span;
use hir::{Body, Constant, ExprId, FunctionId, GlobalId, LocalId, Program};
use rustc_hash::FxHashMap;

use memory::{Memory, Place};
use value::Pointer;

const TOO_MANY_STEPS: &str = "its evaluation takes more than the limit of 10 million steps, or 1 million once one has";
const CALL_DEPTH_LIMIT: u32 = 1024;
const TOO_DEEP: &str = "its calls nest deeper than the limit of 1024";
/// Of statements and expressions, through all calls. It bounds our own recursion.
const NESTING_LIMIT: u32 = if cfg!(debug_assertions) { 1 << 16 } else { 1 << 18 };
const TOO_NESTED: &str = "its calls and operators nest too deep";
const UNSUPPORTED: &str = "this operation cannot be done at compile time";

/// The error is a [`NotConstant::reason`].
type Outcome<T> = Result<T, &'static str>;

/// What the evaluator asks of the checker. Answering may check more code, and evaluate more constants.
pub trait Context {
    fn program(&self) -> &Program;

    /// `None` unless the function is `constexpr`, defined and free of errors.
    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>>;

    /// `None` unless the variable may be read in a constant expression.
    fn value(&mut self, global: GlobalId) -> Option<Constant>;

    fn step_limit(&mut self) -> &mut StepLimit;
}

/// How many statements an evaluation may run and array elements it may fill in.
pub struct StepLimit(u64);

impl StepLimit {
    /// A file with an endless loop mostly meets it many times over. This is still clang's limit.
    const AFTER_RUNAWAY: StepLimit = StepLimit(1 << 20);
}

impl Default for StepLimit {
    fn default() -> Self {
        StepLimit(10_000_000)
    }
}

#[derive(Debug)]
pub struct NotConstant {
    pub span: Span,
    pub reason: &'static str,
}

/// Whether arithmetic that the standard leaves undefined, but that has an obvious result, is constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// As clang folds an enumerator, an array's length or a variable's initial value.
    Lenient,
    /// By the standard of this year, such as 17.
    Standard(u32),
}

/// Evaluates the value `expr` of `body`. `known` holds the locals that are constants.
pub fn evaluate(
    cx: &mut dyn Context,
    body: &Body,
    known: &FxHashMap<LocalId, Constant>,
    expr: ExprId,
    strictness: Strictness,
) -> Result<Constant, NotConstant> {
    let steps = Steps(cx.step_limit().0);
    let mut machine =
        Machine { cx, strictness, memory: Memory::default(), steps, depth: 0, nesting: 0, failed_at: None };
    let outcome = Frame::new(&mut machine, body, Some(known)).full_expression(|frame| frame.value(expr));
    let outcome =
        outcome.and_then(|value| value.into_result(machine.cx.program(), body.exprs[expr].ty, &mut machine.steps));
    if machine.steps.0 == 0 {
        *machine.cx.step_limit() = StepLimit::AFTER_RUNAWAY;
    }
    outcome.map_err(|reason| NotConstant { span: machine.failed_at.unwrap_or(body.exprs[expr].span), reason })
}

/// Those that are left.
struct Steps(u64);

impl Steps {
    fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.0 = self.0.checked_sub(steps).ok_or(TOO_MANY_STEPS)?;
        Ok(())
    }
}

/// The state that calls share.
struct Machine<'c> {
    cx: &'c mut dyn Context,
    strictness: Strictness,
    memory: Memory,
    steps: Steps,
    depth: u32,
    nesting: u32,
    /// The innermost expression that failed.
    failed_at: Option<Span>,
}

/// One call, or the expression that evaluation began with.
struct Frame<'f, 'c> {
    machine: &'f mut Machine<'c>,
    body: &'f Body,
    /// Only the outermost frame has locals that it did not create.
    known: Option<&'f FxHashMap<LocalId, Constant>>,
    locals: FxHashMap<LocalId, Pointer>,
    /// What ends with a block, and what with a full expression, oldest first.
    variables: Vec<LocalId>,
    temporaries: Vec<LocalId>,
    under_construction: Vec<Place>,
    /// Where a returned record is built.
    result: Option<&'f Place>,
}

impl<'f, 'c> Frame<'f, 'c> {
    fn new(machine: &'f mut Machine<'c>, body: &'f Body, known: Option<&'f FxHashMap<LocalId, Constant>>) -> Self {
        Frame {
            machine,
            body,
            known,
            locals: FxHashMap::default(),
            variables: Vec::new(),
            temporaries: Vec::new(),
            under_construction: Vec::new(),
            result: None,
        }
    }

    fn program(&self) -> &Program {
        self.machine.cx.program()
    }

    fn nested<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.machine.nesting += 1;
        let outcome = if self.machine.nesting > NESTING_LIMIT { Err(TOO_NESTED) } else { evaluate(self) };
        self.machine.nesting -= 1;
        outcome
    }

    /// Blames a failure on `expr`, unless something inside it is already to blame.
    fn blame<T>(&mut self, expr: ExprId, outcome: Outcome<T>) -> Outcome<T> {
        if outcome.is_err() {
            self.machine.failed_at.get_or_insert(self.body.exprs[expr].span);
        }
        outcome
    }
}
