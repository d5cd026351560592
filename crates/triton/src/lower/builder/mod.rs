//! Writes HIR one scalar operation at a time, reusing what is already computed.

mod access;
mod arithmetic;
mod calls;
mod scalar;

use std::mem::{self, Discriminant};

use base::{Names, Span, Symbol};
use hir::builtin::Builtin;
use hir::{
    BinaryOp, Block, Body, CastKind, Constant, Expr, ExprId, ExprKind, Local, LocalId, Loop, LoopHints, LoopKind,
    Program, Quals, Stmt, StmtKind, Ty, TypeKind, Unroll,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gpu::Machine;
use super::ordering::Unordered;
use super::shared::Buffer;
use crate::ir::Function;
pub use calls::declaration;
use scalar::Source;
pub use scalar::{F16, GLOBAL, SHARED, Scalar, U8, U16, U32, U64, signed_type, unsigned_type};

#[derive(Clone, Copy)]
pub struct Variable(LocalId);

/// What makes two pure operations on the same operands the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pure {
    Binary(Discriminant<BinaryOp>),
    Cast(Discriminant<CastKind>),
    Builtin(Builtin),
    Negate,
    Select,
    Offset,
    Lane,
    Vector,
}

type Key = (Pure, Ty, SmallVec<[Scalar; 3]>);

pub struct Builder<'a> {
    pub program: &'a mut Program,
    names: &'a Names,
    pub machine: Machine<'a>,
    /// Where what is written next comes from.
    pub span: Span,
    pub shared: Buffer,
    pub unordered: Unordered,
    body: Body,
    /// The declarations of the variables, which go first so that no jump passes one.
    variables: Vec<Stmt>,
    stmts: Vec<Stmt>,
    known: FxHashMap<Key, Scalar>,
    learned: Vec<Key>,
    builtins: FxHashMap<String, Builtin>,
    labels: usize,
}

/// Statements.
impl<'a> Builder<'a> {
    pub fn new(program: &'a mut Program, names: &'a Names, machine: Machine<'a>, kernel: &Function) -> Self {
        Builder {
            shared: Buffer::new(program, kernel),
            program,
            names,
            machine,
            span: kernel.span,
            unordered: Unordered::default(),
            body: Body::default(),
            variables: Vec::new(),
            stmts: Vec::new(),
            known: FxHashMap::default(),
            learned: Vec::new(),
            builtins: FxHashMap::default(),
            labels: 0,
        }
    }

    pub fn finish(mut self) -> Body {
        self.shared.finish(self.program);
        self.variables.append(&mut self.stmts);
        Body { block: Block { stmts: self.variables, ..Block::default() }, ..self.body }
    }

    /// About the number of operations so far.
    pub fn size(&self) -> usize {
        self.body.locals.len()
    }

    pub fn push(&mut self, kind: StmtKind) {
        self.stmts.push(Stmt { kind, span: self.span });
    }

    /// What is computed from here to [`Self::leave_scope`] is not reused afterwards.
    pub fn enter_scope(&self) -> usize {
        self.learned.len()
    }

    pub fn leave_scope(&mut self, mark: usize) {
        for key in self.learned.drain(mark..) {
            self.known.remove(&key);
        }
    }

    /// Starts a block, which [`Self::close`] ends.
    pub fn open(&mut self) -> (Vec<Stmt>, usize) {
        (mem::take(&mut self.stmts), self.enter_scope())
    }

    pub fn close(&mut self, (outer, mark): (Vec<Stmt>, usize)) -> Block {
        self.leave_scope(mark);
        Block { stmts: mem::replace(&mut self.stmts, outer), ..Block::default() }
    }

    pub fn branch(&mut self, condition: Scalar, then: Block, otherwise: Option<Block>) {
        let condition = self.expr(condition);
        self.push(StmtKind::If { condition, then, otherwise });
    }

    pub fn when(&mut self, condition: Scalar, write: impl FnOnce(&mut Self)) {
        match condition.bits() {
            Some(0) => {}
            Some(_) => write(self),
            None => {
                let outer = self.open();
                write(self);
                let then = self.close(outer);
                self.branch(condition, then, None);
            }
        }
    }

    /// Repeats `body` until it breaks.
    pub fn repeat(&mut self, body: Block, unroll: Unroll) {
        let hints = LoopHints { unroll: Some(unroll), vectorize: Some(false), ..LoopHints::default() };
        self.push(StmtKind::Loop(Box::new(Loop { kind: LoopKind::While, condition: None, step: None, body, hints })));
    }

    pub fn break_unless(&mut self, condition: Scalar) {
        let ends = self.not(condition);
        self.when(ends, |code| code.push(StmtKind::Break));
    }

    pub fn label(&mut self) -> Symbol {
        self.labels += 1;
        self.names.intern(&format!("bb{}", self.labels))
    }

    fn local(&mut self, name: Symbol, ty: Ty) -> LocalId {
        self.body.locals.alloc(Local { name, ty, align: None, cleanup: None, span: self.span })
    }

    pub fn param(&mut self, name: &str, ty: Ty) -> Scalar {
        let local = self.local(self.names.intern(name), ty);
        self.body.params.push(local);
        self.read(Variable(local))
    }

    pub fn variable(&mut self, ty: Ty) -> Variable {
        let local = self.local(Symbol::EMPTY, ty);
        self.variables.push(Stmt { kind: StmtKind::Let { local, init: None }, span: self.span });
        Variable(local)
    }

    pub fn variable_from(&mut self, value: Scalar) -> Variable {
        let variable = self.variable(value.ty);
        self.write(variable, value);
        variable
    }

    pub fn read(&mut self, Variable(local): Variable) -> Scalar {
        let ty = self.body.locals[local].ty;
        let place = self.place(ExprKind::Local(local), ty);
        self.bind(ExprKind::Load(place), ty)
    }

    pub fn write(&mut self, Variable(local): Variable, value: Scalar) {
        let place = self.place(ExprKind::Local(local), value.ty);
        self.assign(place, value);
    }

    pub fn address_of(&mut self, Variable(local): Variable) -> Scalar {
        let ty = self.body.locals[local].ty;
        let (place, pointer) = (self.place(ExprKind::Local(local), ty), self.pointer(ty, 0));
        self.bind(ExprKind::AddressOf(place), pointer)
    }

    fn assign(&mut self, place: ExprId, value: Scalar) {
        let (ty, value) = (self.body.exprs[place].ty, self.expr(value));
        let assignment = self.place(ExprKind::Assign { place, value }, ty);
        self.push(StmtKind::Expr(assignment));
    }
}

/// Expressions.
impl Builder<'_> {
    fn node(&mut self, kind: ExprKind, ty: Ty) -> ExprId {
        self.body.exprs.alloc(Expr { kind, ty, is_place: false, span: self.span })
    }

    fn place(&mut self, kind: ExprKind, ty: Ty) -> ExprId {
        self.body.exprs.alloc(Expr { kind, ty, is_place: true, span: self.span })
    }

    fn constant(&self, ty: Ty, bits: u64) -> Constant {
        match self.kind(ty) {
            TypeKind::Float(_) => Constant::Float(bits),
            TypeKind::Int(kind) => Constant::Int(kind.wrap(bits.into())),
            TypeKind::Bool => Constant::Int(bits.into()),
            _ => Constant::Zero,
        }
    }

    fn expr(&mut self, Scalar { ty, source }: Scalar) -> ExprId {
        let local = match source {
            Source::Bits(bits) => return self.node(ExprKind::Constant(self.constant(ty, bits)), ty),
            Source::Local(local) => local,
        };
        let own = self.body.locals[local].ty;
        let place = self.place(ExprKind::Local(local), own);
        let value = self.node(ExprKind::Load(place), own.bare());
        match self.kind(ty) {
            _ if own.bare() == ty => value,
            TypeKind::Pointer(_) => self.node(ExprKind::Cast { kind: CastKind::PointerToPointer, value }, ty),
            _ => self.node(ExprKind::Cast { kind: CastKind::IntToInt, value }, ty),
        }
    }

    fn exprs(&mut self, values: &[Scalar]) -> Box<[ExprId]> {
        values.iter().map(|&value| self.expr(value)).collect()
    }

    fn bind(&mut self, kind: ExprKind, ty: Ty) -> Scalar {
        let init = self.node(kind, ty);
        if ty == Ty::VOID {
            self.push(StmtKind::Expr(init));
            return Scalar::constant(ty, 0);
        }
        let constant = self.program.types.qualified(ty, Quals::CONST);
        let local = self.local(Symbol::EMPTY, constant);
        self.push(StmtKind::Let { local, init: Some(init) });
        Scalar { ty, source: Source::Local(local) }
    }

    /// Gives `otherwise` where `condition` does not hold, and there nothing is evaluated.
    fn bind_if(&mut self, condition: Scalar, kind: ExprKind, otherwise: Scalar) -> Scalar {
        if let Some(holds) = condition.bits() {
            return if holds == 0 { otherwise } else { self.bind(kind, otherwise.ty) };
        }
        let (ty, condition, then) = (otherwise.ty, self.expr(condition), self.node(kind, otherwise.ty));
        let otherwise = self.expr(otherwise);
        self.bind(ExprKind::Conditional { condition, then, otherwise }, ty)
    }

    fn pure(
        &mut self,
        what: Pure,
        ty: Ty,
        operands: &[Scalar],
        make: impl FnOnce(Box<[ExprId]>) -> ExprKind,
    ) -> Scalar {
        let key = (what, ty, operands.into());
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let kind = make(self.exprs(operands));
        let value = self.bind(kind, ty);
        self.known.insert(key.clone(), value);
        self.learned.push(key);
        value
    }
}
