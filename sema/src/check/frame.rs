//! The state of checking one body. Demanding another declaration starts a fresh frame, so nothing leaks between them.

use std::mem;

use base::{Diagnostic, Span};
use frontend::ast::Position;
use hir::{Body, Constant, ExprId, FunctionId, LocalId, RecordId, Ty};
use rustc_hash::FxHashMap;

use super::Checker;
use super::control::Switch;
use super::fail::{Checked, Fail, bail};
use super::jumps::Jumps;
use super::local::VariableId;
use super::scope::ScopeId;
use crate::model::Side;

/// A template that recurses once takes about three frames a level.
const MAX_DEPTH: u32 = 8192;
/// Each link of an `else if` or operator chain is a level. Every later walk recurses as deep, on a stack of 1 GiB, of
/// which an unoptimised build takes far more for each level.
const MAX_NESTING: u32 = if cfg!(debug_assertions) { 1 << 15 } else { 1 << 17 };

pub struct Frame {
    pub id: u32,
    pub scope: ScopeId,
    /// Of the current statement, for looking up operators, which have no name to carry one.
    pub position: Position,
    /// `None` for code that never runs: declarations, constant expressions and unevaluated operands.
    pub function: Option<FunctionId>,
    /// The lambda whose body this is.
    pub closure: Option<RecordId>,
    pub side: Side,
    /// Host code: what cannot be checked is opaque, not an error.
    pub lenient: bool,
    pub body: Body,
    pub constants: FxHashMap<LocalId, Constant>,
    pub diagnostics: Vec<Diagnostic>,
    /// The functions called or named, in order.
    pub uses: Vec<(FunctionId, Span)>,
    pub switches: Vec<Switch>,
    pub loops: u32,
    /// The statements and expressions being checked, here and in the frames that wait for this one.
    pub nesting: u32,
    /// The generation of the function whose body needs this.
    pub generation: u32,
    pub jumps: Jumps,
    /// How many expressions have been taken as opaque.
    pub unknowns: u32,
    /// The fault in the last function or variable that constant evaluation asked for.
    pub unusable: Option<Fail>,
    /// For each `return`, the local record that it names and its value, if it names one.
    pub returned: Vec<Option<(LocalId, ExprId)>>,
    /// The aggregate whose default member initialiser is being checked.
    pub under_construction: Option<Ty>,
    /// A lambda's mentions of outer constants, which it captures unless they are only read.
    pub pending_captures: Vec<(ExprId, VariableId)>,
}

impl Frame {
    pub fn new(scope: ScopeId) -> Self {
        Frame {
            id: 0,
            scope,
            position: Position::END,
            function: None,
            closure: None,
            side: Side::Both,
            lenient: false,
            body: Body::default(),
            constants: FxHashMap::default(),
            diagnostics: Vec::new(),
            uses: Vec::new(),
            switches: Vec::new(),
            loops: 0,
            nesting: 0,
            generation: 0,
            jumps: Jumps::default(),
            unknowns: 0,
            unusable: None,
            returned: Vec::new(),
            under_construction: None,
            pending_captures: Vec::new(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn in_frame<T>(
        &mut self,
        frame: Frame,
        span: Span,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> (Checked<T>, Frame) {
        self.frames_made += 1;
        let frame =
            Frame { id: self.frames_made, nesting: self.frame.nesting, generation: self.frame.generation, ..frame };
        let outer = mem::replace(&mut self.frame, frame);
        let result = self.deeper(span, work);
        (result, mem::replace(&mut self.frame, outer))
    }

    /// Does work that another declaration's text leads to, and so may lead back to itself.
    pub(super) fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth >= MAX_DEPTH {
            bail!(span, "declarations and template instances nest more than {MAX_DEPTH} deep");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Checks a statement or an expression inside the current one.
    pub(super) fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.frame.nesting >= MAX_NESTING {
            bail!(span, "this chain of operators or statements is more than {MAX_NESTING} long; split it");
        }
        self.frame.nesting += 1;
        let result = work(self);
        self.frame.nesting -= 1;
        result
    }

    /// Checks a declaration, or part of one, that belongs to no body.
    pub(super) fn detached<T>(
        &mut self,
        scope: ScopeId,
        span: Span,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let (result, frame) = self.in_frame(Frame::new(scope), span, work);
        match frame.diagnostics.into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error.into()),
            None => result,
        }
    }

    /// Checks an operand of the current code that is not run with it.
    pub(super) fn aside<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let side = self.frame.side;
        self.detached(self.frame.scope, span, |this| {
            this.frame.side = side;
            work(this)
        })
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.frame.scope, scope);
        let result = work(self);
        self.frame.scope = outer;
        result
    }

    /// Ends a failure's travel at a statement.
    pub(super) fn report(&mut self, fail: &Fail) {
        if !self.frame.lenient {
            self.frame.diagnostics.push(fail.diagnostic().clone());
        }
    }

    pub(super) fn warn(&mut self, name: &'static str, span: Span, message: String) {
        if !self.frame.lenient && !self.sources.is_built_in(span) {
            self.frame.diagnostics.push(Diagnostic::warning(name, span, message));
        }
    }
}
