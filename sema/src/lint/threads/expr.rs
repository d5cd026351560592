//! The spread of an expression.

use hir::{BinaryOp, Callee, CastKind, Constant, ExprId, ExprKind, FunctionId, Node, Storage, Ty, UnaryOp};

use super::{Reader, Value};
use crate::lint::access::{self, Memory};
use crate::lint::is_built_in;
use crate::lint::spread::Spread;

/// Parts of the names of functions whose result comes from other threads.
const COLLECTIVE: [&str; 14] = [
    "syncthreads",
    "shfl",
    "ballot",
    "any",
    "all",
    "reduce",
    "readfirstlane",
    "readlane",
    "permute",
    "swizzle",
    "dpp",
    "icmp",
    "match",
    "vote",
];

impl Reader<'_, '_> {
    /// For a place, its address.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let (cx, expr) = (self.analysis.cx, &self.body.exprs[id]);
        match expr.kind {
            ExprKind::Constant(ref constant) => match *constant {
                Constant::Zero if cx.program.int_kind(expr.ty).is_some() => Spread::Constant(0).into(),
                Constant::Int(value) => value.try_into().map_or(Spread::Same, Spread::Constant).into(),
                _ => Spread::Same.into(),
            },
            ExprKind::Global(global) => {
                let memory = match cx.program.globals[global].storage {
                    Storage::Shared => Some(Memory::Shared),
                    Storage::Device | Storage::Managed => Some(Memory::Global),
                    _ => None,
                };
                Value { spread: Spread::Same, memory }
            }
            ExprKind::Local(_) => Value::default(),
            ExprKind::Deref(inner)
            | ExprKind::AddressOf(inner)
            | ExprKind::Decay(inner)
            | ExprKind::Field { base: inner, .. }
            | ExprKind::Cast { kind: CastKind::Identity | CastKind::PointerToPointer, value: inner } => {
                self.value(inner)
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.value(base), self.value(index));
                self.offset(base, BinaryOp::Add, index, Some(expr.ty))
            }
            ExprKind::Offset { pointer, index, subtract } => {
                let (pointer, index) = (self.value(pointer), self.value(index));
                let op = if subtract { BinaryOp::Sub } else { BinaryOp::Add };
                self.offset(pointer, op, index, cx.program.types.pointee(expr.ty))
            }
            ExprKind::Load(place) => self.load(place),
            ExprKind::Assign { place, value } => {
                let value = self.value(value);
                self.store(place, value)
            }
            ExprKind::Update { place, op, value, .. } => {
                let value = self.value(value);
                self.update(place, op, value);
                Value::default()
            }
            ExprKind::Step { place, postfix, .. } => {
                let before = self.update(place, BinaryOp::Add, Spread::Same.into());
                if postfix { before } else { Value::default() }
            }
            ExprKind::Cast { kind, value } => match (kind, self.value(value).spread) {
                (CastKind::ToBool, Spread::Constant(value)) => Spread::Constant((value != 0).into()).into(),
                (CastKind::IntToInt, Spread::Constant(value)) => {
                    let wrapped = cx.program.int_kind(expr.ty).and_then(|kind| kind.wrap(value.into()).try_into().ok());
                    wrapped.map_or(Spread::Same, Spread::Constant).into()
                }
                (CastKind::IntToInt, spread) => spread.into(),
                (_, spread) => spread.blurred().into(),
            },
            ExprKind::Unary { op, value } => {
                let (left, op) = match op {
                    UnaryOp::Negate => (0, BinaryOp::Sub),
                    UnaryOp::Complement => (-1, BinaryOp::Sub),
                    UnaryOp::Not => (0, BinaryOp::Eq),
                };
                Spread::Constant(left).binary(op, self.value(value).spread).into()
            }
            ExprKind::Binary { op, left, right } => self.value(left).spread.binary(op, self.value(right).spread).into(),
            ExprKind::Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            ExprKind::Logical { is_and, left, right } => match self.value(left).spread {
                Spread::Constant(value) if (value != 0) == is_and => self.value(right),
                decided @ Spread::Constant(_) => decided.into(),
                first => match self.perhaps(right, left, first).spread {
                    Spread::Constant(value) if (value != 0) != is_and => Spread::Constant(value).into(),
                    second => first.mix(second).into(),
                },
            },
            ExprKind::Conditional { condition, then, otherwise } => match self.value(condition).spread {
                Spread::Constant(value) => self.value(if value != 0 { then } else { otherwise }),
                spread => {
                    let either = self.perhaps(then, condition, spread).join(self.perhaps(otherwise, condition, spread));
                    if spread == Spread::Same { either } else { Value { spread: spread.mix(either.spread), ..either } }
                }
            },
            ExprKind::Call { callee: Callee::Direct(callee), ref args } => self.call(id, callee, args),
            ExprKind::Builtin { builtin, ref args } => {
                let args: Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
                if self.analysis.barriers.is_barrier(cx, &expr.kind) {
                    self.wait(id);
                }
                library_result(builtin.name(), &args).into()
            }
            _ => {
                let body = self.body;
                body.walk_from([Node::Expr(id)], |node| {
                    match node {
                        Node::Expr(operand) if operand == id => return true,
                        Node::Expr(operand) => _ = self.value(operand),
                        Node::Stmt(stmt) => self.statement(stmt),
                    }
                    false
                });
                Value::default()
            }
        }
    }

    /// An operand that is evaluated only for some values of `condition`.
    fn perhaps(&mut self, id: ExprId, condition: ExprId, spread: Spread) -> Value {
        let mark = self.mark();
        let value = self.value(id);
        self.merge(mark, spread.differs().then_some(self.body.exprs[condition].span));
        value
    }

    fn offset(&self, pointer: Value, op: BinaryOp, index: Value, element: Option<Ty>) -> Value {
        let size = element.and_then(|ty| self.analysis.cx.size(ty)?.try_into().ok()).unwrap_or(1);
        Value {
            spread: pointer.spread.binary(op, index.spread.binary(BinaryOp::Mul, Spread::Constant(size))),
            ..pointer
        }
    }

    fn access(&mut self, place: ExprId) -> Value {
        let (address, hir::Expr { ty, span, .. }) = (self.value(place), &self.body.exprs[place]);
        if self.analysis.checks_accesses
            && self.is_own
            && let (Some(memory), Some(size)) = (address.memory, self.analysis.cx.size(*ty))
        {
            self.analysis.found.extend(access::check(memory, address.spread, size, *span));
        }
        address
    }

    fn load(&mut self, place: ExprId) -> Value {
        match self.body.exprs[place].kind {
            ExprKind::Local(local) => self.variables[local].value,
            _ => self.access(place).spread.blurred().into(),
        }
    }

    /// Gives the address.
    pub(super) fn store(&mut self, place: ExprId, value: Value) -> Value {
        if let ExprKind::Local(local) = self.body.exprs[place].kind {
            self.variables[local].changes = true;
            self.set(local, value);
        }
        self.access(place)
    }

    /// Gives the old value.
    fn update(&mut self, place: ExprId, op: BinaryOp, operand: Value) -> Value {
        let before = self.load(place);
        if let ExprKind::Local(local) = self.body.exprs[place].kind {
            let after = match self.analysis.cx.program.types.pointee(self.body.locals[local].ty) {
                None => before.spread.binary(op, operand.spread).into(),
                element => self.offset(before, op, operand, element),
            };
            self.set(local, after);
        }
        before
    }

    fn wait(&mut self, id: ExprId) {
        self.waits = true;
        self.barriers.push(self.body.exprs[id].span);
    }

    fn call(&mut self, id: ExprId, callee: FunctionId, args: &[ExprId]) -> Value {
        let cx = self.analysis.cx;
        let function = &cx.program.functions[callee];
        let mut args: Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
        let may_wait = self.analysis.barriers.waits(cx, callee);
        if is_built_in(function) {
            if may_wait {
                self.wait(id);
                return Value::default();
            }
            // Only a function of no arguments, or of its object alone, asks where the thread is.
            let is_query = args.len() <= function.flags.contains(hir::FunctionFlags::METHOD).into();
            if !is_query || function.body.is_none() {
                return library_result(&function.name, &args).into();
            }
        } else if !may_wait && !self.analysis.checks_accesses && cx.program.int_kind(function.result).is_none() {
            return Value::default();
        }
        // Constants would use up the readings, and matter most where they decide on a barrier.
        if !may_wait {
            args.iter_mut().for_each(|arg| arg.spread = arg.spread.without_constant());
        }
        let summary = self.analysis.read(callee, args);
        if summary.waits && may_wait {
            self.wait(id);
        }
        summary.result
    }
}

fn library_result(name: &str, args: &[Value]) -> Spread {
    let is_axis = |axis| {
        ["workitem_id_", "_tid_", "threadIdx_t::__get_"]
            .iter()
            .any(|index| name.strip_suffix(axis).is_some_and(|rest| rest.ends_with(index)))
    };
    if args.is_empty() {
        return match () {
            () if is_axis('x') => Spread::Stride(1),
            () if is_axis('y') || is_axis('z') => Spread::Stride(0),
            () => Spread::Same,
        };
    }
    if COLLECTIVE.iter().any(|word| name.contains(word)) {
        Spread::Unknown
    } else if name.contains("mbcnt") || name.starts_with("atomic") {
        Spread::Scattered
    } else if name.contains("mul24")
        && let [left, right] = args
    {
        left.spread.binary(BinaryOp::Mul, right.spread)
    } else {
        args.iter().fold(Spread::Same, |spread, arg| spread.mix(arg.spread))
    }
}
