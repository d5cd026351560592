//! Writes HIR one scalar operation at a time, folding constants and reusing what is already computed.
//!
//! Triton's integers have no sign, so they are kept as unsigned, which wraps. `bf16` and the 8-bit floats are kept as
//! their bits.

use std::mem::{self, Discriminant};

use base::{Names, Span, Symbol};
use hir::builtin::Builtin;
use hir::{
    Address, BinaryOp, Block, Body, Callee, CastKind, Constant, Expr, ExprId, ExprKind, FloatKind, FunctionFlags,
    IntKind, Linkage, Local, LocalId, Loop, LoopHints, LoopKind, Program, Quals, Stmt, StmtKind, Storage, Ty, TypeKind,
    UnaryOp, Unroll,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gpu::Machine;
use super::ordering::Unordered;
use super::shared::Buffer;
use crate::float::Float;
use crate::ir::Function;
use crate::types::Element;

pub const GLOBAL: u16 = 1;
pub const SHARED: u16 = 3;

pub const U8: Ty = Ty::int(IntKind::UnsignedChar);
pub const U16: Ty = Ty::int(IntKind::UnsignedShort);
pub const U32: Ty = Ty::UNSIGNED;
pub const U64: Ty = Ty::SIZE;
pub const F16: Ty = Ty::float(FloatKind::Float16);

const SIGNED: [(Ty, Ty); 4] =
    [(U8, Ty::int(IntKind::SignedChar)), (U16, Ty::int(IntKind::Short)), (U32, Ty::INT), (U64, Ty::LONG)];

/// A number, pointer or vector. Its type may differ from its local's in sign or pointee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub ty: Ty,
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    Bits(u64),
    Local(LocalId),
}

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

impl Scalar {
    pub const TRUE: Scalar = Scalar::constant(Ty::BOOL, 1);
    pub const FALSE: Scalar = Scalar::constant(Ty::BOOL, 0);

    pub const fn constant(ty: Ty, bits: u64) -> Scalar {
        Scalar { ty, source: Source::Bits(bits) }
    }

    pub fn word(value: u32) -> Scalar {
        Scalar::constant(U32, value.into())
    }

    pub fn single(value: f32) -> Scalar {
        Scalar::constant(Ty::FLOAT, value.to_bits().into())
    }

    /// A constant of the same type.
    pub fn like(self, bits: u64) -> Scalar {
        Scalar::constant(self.ty, bits)
    }

    pub fn bits(self) -> Option<u64> {
        if let Source::Bits(bits) = self.source { Some(bits) } else { None }
    }

    pub fn signed(self) -> Scalar {
        Scalar { ty: signed_type(self.ty), ..self }
    }

    pub fn unsigned(self) -> Scalar {
        Scalar { ty: SIGNED.iter().find(|pair| pair.1 == self.ty).map_or(self.ty, |pair| pair.0), ..self }
    }
}

pub fn signed_type(ty: Ty) -> Ty {
    SIGNED.iter().find(|pair| pair.0 == ty).map_or(ty, |pair| pair.1)
}

pub fn unsigned_type(bytes: u32) -> Ty {
    SIGNED[bytes.ilog2() as usize].0
}

pub fn declaration(symbol: &str, params: Vec<Ty>, result: Ty, span: Span) -> hir::Function {
    hir::Function {
        symbol: symbol.to_owned(),
        name: symbol.to_owned(),
        span,
        params,
        result,
        variadic: false,
        flags: FunctionFlags::empty(),
        linkage: Linkage::External,
        limits: hir::KernelLimits::default(),
        body: None,
    }
}

/// Types.
impl Builder<'_> {
    pub fn type_of(&mut self, element: Element) -> Ty {
        match element.as_float() {
            _ if element.is_pointer() => self.pointer(U8, GLOBAL),
            _ if element == Element::BOOL => Ty::BOOL,
            Some(Float::Half) => F16,
            Some(Float::Single) => Ty::FLOAT,
            Some(Float::Double) => Ty::DOUBLE,
            _ => unsigned_type(element.bytes()),
        }
    }

    pub fn pointer(&mut self, mut to: Ty, space: u16) -> Ty {
        to.address_space = space;
        self.program.types.pointer(to)
    }

    pub fn vector_type(&mut self, element: Ty, lanes: usize) -> Ty {
        if lanes == 1 {
            element
        } else {
            self.program.types.intern(TypeKind::Vector { element, lanes: lanes as u32, ext: true })
        }
    }

    pub fn kind(&self, ty: Ty) -> TypeKind {
        self.program.types.kind(ty)
    }

    pub fn size_of(&self, ty: Ty) -> u32 {
        self.program.layout(ty).map_or(0, |layout| layout.size as u32)
    }

    /// The type that stands for `ty` in memory, where there are no vectors of `bool`s or pointers.
    pub fn stored_type(&self, ty: Ty) -> Ty {
        if let TypeKind::Float(_) = self.kind(ty) { ty } else { unsigned_type(self.size_of(ty)) }
    }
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

    /// Zero or `otherwise` where `condition` does not hold, and there nothing is evaluated.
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

    /// An operation on unsigned integers or `bool`s that needs no code.
    fn fold(&self, op: BinaryOp, left: Scalar, right: Scalar) -> Option<Scalar> {
        let ones = match self.kind(left.ty) {
            TypeKind::Bool => 1,
            TypeKind::Int(kind) if !kind.is_signed() => u64::MAX >> (64 - kind.bits()),
            _ => return None,
        };
        let truth = |holds: bool| Scalar::constant(Ty::BOOL, holds.into());
        Some(match (op, left.bits(), right.bits()) {
            (BinaryOp::Add, Some(a), Some(b)) => left.like(a.wrapping_add(b) & ones),
            (BinaryOp::Xor, Some(a), Some(b)) => left.like(a ^ b),
            (BinaryOp::Eq, Some(a), Some(b)) => truth(a == b),
            (BinaryOp::Ne, Some(a), Some(b)) => truth(a != b),
            (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shl | BinaryOp::Shr, _, Some(0)) => left,
            (BinaryOp::Add | BinaryOp::Or, Some(0), _) | (BinaryOp::And, _, Some(0)) => right,
            (BinaryOp::Mul, _, Some(1)) | (BinaryOp::And, Some(0), _) => left,
            (BinaryOp::And, _, Some(mask)) if mask == ones => left,
            (BinaryOp::And, Some(mask), _) if mask == ones => right,
            (BinaryOp::Or, _, Some(mask)) if mask == ones => right,
            _ => return None,
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: Scalar, right: Scalar) -> Scalar {
        self.fold(op, left, right).unwrap_or_else(|| {
            let (what, ty) =
                (Pure::Binary(mem::discriminant(&op)), if op.is_comparison() { Ty::BOOL } else { left.ty });
            self.pure(what, ty, &[left, right], |args| ExprKind::Binary { op, left: args[0], right: args[1] })
        })
    }

    /// With a constant on the right.
    pub fn with(&mut self, op: BinaryOp, left: Scalar, bits: u64) -> Scalar {
        self.binary(op, left, left.like(bits))
    }

    pub fn and(&mut self, left: Scalar, right: Scalar) -> Scalar {
        self.binary(BinaryOp::And, left, right)
    }

    pub fn not(&mut self, truth: Scalar) -> Scalar {
        self.with(BinaryOp::Xor, truth, 1)
    }

    pub fn is_not_zero(&mut self, value: Scalar) -> Scalar {
        self.with(BinaryOp::Ne, value, 0)
    }

    pub fn negate(&mut self, value: Scalar) -> Scalar {
        self.pure(Pure::Negate, value.ty, &[value], |args| ExprKind::Unary { op: UnaryOp::Negate, value: args[0] })
    }

    pub fn select(&mut self, test: Scalar, then: Scalar, otherwise: Scalar) -> Scalar {
        match test.bits() {
            Some(0) => otherwise,
            None if then != otherwise => self.pure(Pure::Select, then.ty, &[test, then, otherwise], |args| {
                ExprKind::Conditional { condition: args[0], then: args[1], otherwise: args[2] }
            }),
            _ => then,
        }
    }

    fn cast(&mut self, kind: CastKind, value: Scalar, ty: Ty) -> Scalar {
        self.pure(Pure::Cast(mem::discriminant(&kind)), ty, &[value], |args| ExprKind::Cast { kind, value: args[0] })
    }

    /// As C converts.
    pub fn convert(&mut self, value: Scalar, ty: Ty) -> Scalar {
        let kind = match (self.kind(value.ty), self.kind(ty)) {
            _ if value.ty == ty || value.bits() == Some(0) => return Scalar { ty, ..value },
            (TypeKind::Int(from), TypeKind::Int(to)) if from.bits() == to.bits() => return Scalar { ty, ..value },
            (TypeKind::Pointer(_), TypeKind::Pointer(_)) => return Scalar { ty, ..value },
            (_, TypeKind::Bool) => return self.is_not_zero(value),
            (TypeKind::Pointer(_), _) => CastKind::PointerToInt,
            (_, TypeKind::Pointer(_)) => CastKind::IntToPointer,
            (TypeKind::Float(_), TypeKind::Float(_)) => CastKind::FloatToFloat,
            (TypeKind::Float(_), _) => CastKind::FloatToInt,
            (_, TypeKind::Float(_)) => CastKind::IntToFloat,
            _ => CastKind::IntToInt,
        };
        self.cast(kind, value, ty)
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&mut self, value: Scalar, ty: Ty) -> Scalar {
        let is_integral = |ty| !matches!(self.kind(ty), TypeKind::Float(_) | TypeKind::Vector { .. });
        let is_vector = matches!(self.kind(ty), TypeKind::Vector { .. });
        match value.bits() {
            _ if value.ty == ty || is_integral(value.ty) && is_integral(ty) => self.convert(value, ty),
            Some(bits) if !is_vector || bits == 0 => Scalar::constant(ty, bits),
            _ => self.cast(CastKind::Bits, value, ty),
        }
    }

    /// `pointer`, moved by `count` objects of type `unit`.
    pub fn offset(&mut self, pointer: Scalar, unit: Ty, count: Scalar) -> Scalar {
        if count.bits() == Some(0) {
            return pointer;
        }
        let typed = self.pointing_to(pointer, unit);
        let moved = self.pure(Pure::Offset, typed.ty, &[typed, count], |args| ExprKind::Offset {
            pointer: args[0],
            index: args[1],
            subtract: false,
        });
        Scalar { ty: pointer.ty, ..moved }
    }

    pub fn pointing_to(&mut self, pointer: Scalar, ty: Ty) -> Scalar {
        let space = self.program.types.pointee(pointer.ty).map_or(0, |old| old.address_space);
        Scalar { ty: self.pointer(ty, space), ..pointer }
    }

    fn pointee(&mut self, pointer: Scalar, ty: Ty) -> ExprId {
        let typed = self.pointing_to(pointer, ty);
        let (pointer, ty) = (self.expr(typed), self.program.types.pointee(typed.ty).unwrap_or(ty));
        self.place(ExprKind::Deref(pointer), ty)
    }

    pub fn load(&mut self, pointer: Scalar, ty: Ty) -> Scalar {
        self.load_if(Scalar::TRUE, pointer, Scalar::constant(ty, 0), Quals::empty())
    }

    pub fn load_if(&mut self, condition: Scalar, pointer: Scalar, otherwise: Scalar, quals: Quals) -> Scalar {
        let ty = self.program.types.qualified(otherwise.ty, quals);
        let place = self.pointee(pointer, ty);
        self.bind_if(condition, ExprKind::Load(place), otherwise)
    }

    pub fn store(&mut self, pointer: Scalar, value: Scalar) {
        let place = self.pointee(pointer, value.ty);
        self.assign(place, value);
    }

    /// A vector of the values as they are in memory, or the one value.
    pub fn pack(&mut self, values: &[Scalar]) -> Scalar {
        let element = self.stored_type(values[0].ty);
        let lanes: SmallVec<[_; 8]> = values.iter().map(|&value| self.convert(value, element)).collect();
        let ty = self.vector_type(element, lanes.len());
        match lanes[..] {
            [only] => only,
            _ if lanes.iter().all(|lane| lane.bits() == Some(0)) => Scalar::constant(ty, 0),
            _ => self.pure(Pure::Vector, ty, &lanes, |elements| ExprKind::Aggregate { elements, filler: None }),
        }
    }

    /// Undoes [`Self::pack`] for values of type `ty`.
    pub fn unpack(&mut self, packed: Scalar, ty: Ty) -> Vec<Scalar> {
        let TypeKind::Vector { element, lanes, .. } = self.kind(packed.ty) else {
            return vec![self.convert(packed, ty)];
        };
        let lane = |index| {
            let operands = [packed, Scalar::word(index)];
            let lane =
                self.pure(Pure::Lane, element, &operands, |args| ExprKind::Lane { base: args[0], index: args[1] });
            self.convert(lane, ty)
        };
        (0..lanes).map(lane).collect()
    }

    /// The builtin, its result's type, and `args` converted to what it takes.
    fn prepare(&mut self, name: &str, args: &[Scalar]) -> (Builtin, Ty, Vec<Scalar>) {
        let builtin = self.builtins.get(name).copied().unwrap_or_else(|| {
            *self.builtins.entry(name.to_owned()).or_insert(Builtin::named(name).expect("the tables have this builtin"))
        });
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let signature = builtin.signature(self.program, &types).expect("the arguments suit the builtin");
        let converted = args.iter().zip(signature.params).map(|(&arg, param)| match self.kind(param.ty) {
            _ if param.constant => Scalar { ty: param.ty, ..arg },
            TypeKind::Vector { .. } => self.reinterpret(arg, param.ty),
            _ if self.size_of(arg.ty) == 8 && matches!(self.kind(arg.ty), TypeKind::Vector { .. }) => {
                self.reinterpret(arg, param.ty)
            }
            _ => self.convert(arg, param.ty),
        });
        (builtin, signature.result, converted.collect())
    }

    /// A builtin whose result depends only on its arguments and the thread.
    pub fn function(&mut self, name: &str, args: &[Scalar]) -> Scalar {
        let (builtin, ty, args) = self.prepare(name, args);
        self.pure(Pure::Builtin(builtin), ty, &args, |args| ExprKind::Builtin { builtin, args })
    }

    pub fn builtin(&mut self, name: &str, args: &[Scalar]) -> Scalar {
        self.builtin_if(Scalar::TRUE, name, args)
    }

    /// Gives zero where `condition` does not hold.
    pub fn builtin_if(&mut self, condition: Scalar, name: &str, args: &[Scalar]) -> Scalar {
        let (builtin, ty, args) = self.prepare(name, args);
        let args = self.exprs(&args);
        self.bind_if(condition, ExprKind::Builtin { builtin, args }, Scalar::constant(ty, 0))
    }

    /// Calls a function of a library. A variadic one has one parameter of its own.
    pub fn call(&mut self, symbol: &str, args: &[Scalar], result: Ty, variadic: bool) -> Scalar {
        let params = args.iter().map(|arg| arg.ty).take(if variadic { 1 } else { args.len() }).collect();
        let function =
            self.program.functions.alloc(hir::Function { variadic, ..declaration(symbol, params, result, self.span) });
        self.program.emitted_functions.push(function);
        let args = self.exprs(args);
        self.bind(ExprKind::Call { callee: Callee::Direct(function), args }, result)
    }

    pub fn address_of_global(&mut self, global: hir::GlobalId, space: u16) -> Scalar {
        let ty = self.pointer(U8, space);
        self.bind(ExprKind::Constant(Constant::Address { base: Address::Global(global), offset: 0 }), ty)
    }

    /// A pointer to an array of constants, given by their bits.
    pub fn table(&mut self, element: Ty, values: impl IntoIterator<Item = u64>) -> Scalar {
        let values: std::rc::Rc<[_]> = values.into_iter().map(|bits| self.constant(element, bits)).collect();
        let global = hir::Global {
            symbol: String::new(),
            name: String::new(),
            span: self.span,
            ty: self.program.types.array(element, Some(values.len() as u64)),
            align: self.size_of(element).into(),
            storage: Storage::Literal,
            linkage: Linkage::Internal,
            init: Some(Constant::Aggregate(values)),
            host_visible: false,
            read_only: true,
        };
        let global = self.program.globals.alloc(global);
        self.address_of_global(global, 0)
    }
}
