//! Expressions that are values.

use hir::{Address, Callee, CastKind, ExprId, ExprKind, Linkage, Ty, TypeKind};

use super::memory::{Access, OUT_OF_BOUNDS, Place};
use super::value::{Base, Pointer, Value, is_composite, sequence};
use super::{Frame, Outcome, UNSUPPORTED, bits, number};

impl Frame<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId) -> Outcome<Value> {
        let outcome =
            if self.body.exprs[id].is_place { self.load(id) } else { self.nested(|frame| frame.value_of(id)) };
        self.blame(id, outcome)
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Outcome<bool> {
        Ok(self.value(id)?.as_int()? != 0)
    }

    pub(super) fn discard(&mut self, id: ExprId) -> Outcome<()> {
        if self.body.exprs[id].is_place { self.place(id).map(drop) } else { self.value(id).map(drop) }
    }

    fn value_of(&mut self, id: ExprId) -> Outcome<Value> {
        let exprs = &self.body.exprs;
        let ty = exprs[id].ty;
        match exprs[id].kind {
            ExprKind::Constant(ref constant) => Ok(Value::Constant(constant.clone())),
            ExprKind::Uninit => Ok(Value::Uninit),
            ExprKind::Load(place) => self.load(place),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => Ok(self.place(place)?.address.into()),
            ExprKind::Cast { kind, value } => self.cast(kind, value, ty),
            ExprKind::Unary { op, value } => {
                let value = self.value(value)?;
                number::unary(self.program(), op, &value, ty)
            }
            ExprKind::Binary { op, left, right } => {
                let (left_ty, right_ty) = (exprs[left].ty, exprs[right].ty);
                let (left, right) = (self.value(left)?, self.value(right)?);
                if matches!(self.program().types.kind(left_ty), TypeKind::Pointer(_) | TypeKind::NullPtr) {
                    return self.compare_pointers(op, self.comparable(&left)?, self.comparable(&right)?);
                }
                number::strict_binary(self.program(), op, (&left, left_ty), (&right, right_ty), self.machine.strictness)
            }
            ExprKind::Logical { is_and, left, right } => {
                if self.condition(left)? == is_and {
                    self.value(right)
                } else {
                    Ok(Value::bool(!is_and))
                }
            }
            ExprKind::Offset { pointer, index, subtract } => {
                let (pointer, index) = (self.value(pointer)?.as_pointer()?, self.value(index)?.as_int()?);
                Ok(self.offset(pointer, ty, index, subtract)?.into())
            }
            ExprKind::Distance(left, right) => {
                let pointers = (self.value(left)?.as_pointer()?, self.value(right)?.as_pointer()?);
                self.distance(pointers.0, pointers.1, exprs[left].ty)
            }
            ExprKind::Step { place, increment, .. } => Ok(self.step(place, increment)?.1),
            ExprKind::Lane { base, index } => {
                let (vector, index) = (self.value(base)?, self.value(index)?.as_int()?);
                let (_, lanes) = sequence(self.program(), exprs[base].ty).ok_or(UNSUPPORTED)?;
                Ok(vector.element(u64::try_from(index).ok().filter(|&index| index < lanes).ok_or(OUT_OF_BOUNDS)?))
            }
            ExprKind::Swizzle { base, ref lanes } => number::swizzle(&self.value(base)?, lanes),
            ExprKind::Conditional { condition, then, otherwise } => self.select(condition, then, otherwise),
            ExprKind::Comma(first, second) => {
                self.discard(first)?;
                self.value(second)
            }
            ExprKind::Builtin { builtin, ref args } => self.builtin(builtin, args, ty),
            ExprKind::Call { callee, ref args } if !is_composite(self.program(), ty) => self.call(callee, args, None),
            ExprKind::Call { .. }
            | ExprKind::Construct { .. }
            | ExprKind::Aggregate { .. }
            | ExprKind::Union { .. } => {
                let pointer = self.machine.memory.create(ty, Value::Uninit, Access::Write);
                self.initialize(&Place::new(pointer, ty), id)?;
                self.machine.memory.end(pointer)
            }
            ExprKind::Initialize { place, value } => {
                let place = self.place(place)?;
                self.initialize(&place, value)?;
                Ok(if ty.bare() == Ty::VOID { Value::VOID } else { place.address.into() })
            }
            ExprKind::Destroy { place, destructor } => {
                let place = self.place(place)?;
                self.destroy(place, destructor).map(|()| Value::VOID)
            }
            ExprKind::Block { ref block, value } => self.statement_expression(block, value),
            _ => Err(UNSUPPORTED),
        }
    }

    /// A weak symbol may turn out to be null, or another's alias.
    fn comparable(&self, value: &Value) -> Outcome<Pointer> {
        let pointer = value.as_pointer()?;
        let linkage = match pointer.base {
            Base::Static(Address::Global(id)) => self.program().globals[id].linkage,
            Base::Static(Address::Function(id)) => self.program().functions[id].linkage,
            Base::Nothing | Base::Object(_) => return Ok(pointer),
        };
        if linkage == Linkage::Weak { Err("it tests the address of a weak symbol") } else { Ok(pointer) }
    }

    fn select(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Outcome<Value> {
        let Some((_, lanes)) = sequence(self.program(), self.body.exprs[condition].ty) else {
            let taken = if self.condition(condition)? { then } else { otherwise };
            return self.value(taken);
        };
        let (mask, then, otherwise) = (self.value(condition)?, self.value(then)?, self.value(otherwise)?);
        Value::from_fn(lanes, |lane| {
            Ok(if mask.element(lane).as_int()? != 0 { &then } else { &otherwise }.element(lane))
        })
    }

    fn cast(&mut self, kind: CastKind, operand: ExprId, to: Ty) -> Outcome<Value> {
        if kind == CastKind::ToVoid {
            return self.discard(operand).map(|()| Value::VOID);
        }
        let from = self.body.exprs[operand].ty;
        let value = self.value(operand)?;
        let program = self.program();
        // In these address spaces null is not zero, and casts to others move the address.
        let is_segment = |ty: Ty| program.layout(ty).is_some_and(|layout| layout.size != 8);
        let shift_by_base = |derived: Ty, field: u32, sign: i64| {
            let record = program.types.pointee(derived).and_then(|to| program.types.record(to)).ok_or(UNSUPPORTED)?;
            let bytes = (program.records[record].fields[field as usize].offset_bits / 8) as i64;
            Ok(match value.as_pointer()? {
                Pointer::NULL => Value::ZERO,
                pointer => Pointer { offset: pointer.offset.wrapping_add(sign * bytes), ..pointer }.into(),
            })
        };
        match kind {
            CastKind::ToBool if matches!(program.types.kind(from), TypeKind::Pointer(_) | TypeKind::NullPtr) => {
                Ok(Value::bool(self.comparable(&value)? != Pointer::NULL))
            }
            CastKind::IntToPointer | CastKind::PointerToInt
                if is_segment(if kind == CastKind::IntToPointer { to } else { from }) =>
            {
                Err(UNSUPPORTED)
            }
            CastKind::IntToPointer => Ok(value.as_pointer()?.into()),
            CastKind::PointerToInt => match value.as_pointer()? {
                Pointer { base: Base::Nothing, offset } => {
                    number::cast(program, CastKind::IntToInt, Value::int((offset as u64).into()), Ty::SIZE, to)
                }
                _ => Err("it converts an address to an integer"),
            },
            CastKind::PointerToPointer => match value.as_pointer()? {
                Pointer { base: Base::Nothing, offset } if offset != 0 && is_segment(to) => Err(UNSUPPORTED),
                _ => Ok(value),
            },
            CastKind::ToBase { field } => shift_by_base(from, field, 1),
            CastKind::ToDerived { field } => shift_by_base(to, field, -1),
            CastKind::Bits => bits::reinterpret(self.machine.cx.program(), &value, from, to, &mut self.machine.steps),
            _ => number::cast(program, kind, value, from, to),
        }
    }

    pub(super) fn call(&mut self, callee: Callee, args: &[ExprId], result: Option<&Place>) -> Outcome<Value> {
        let function = match callee {
            Callee::Direct(function) => function,
            Callee::Indirect(pointer) => match self.value(pointer)?.as_pointer()? {
                Pointer { base: Base::Static(Address::Function(function)), offset: 0 } => function,
                _ => return Err("it calls through a pointer that points to no function"),
            },
        };
        self.invoke(function, None, args, result)
    }
}
