//! Expressions that are places, and pointer arithmetic.

use hir::{Address, BinaryOp, ExprId, ExprKind, LocalId, Storage, Ty, TypeKind};

use super::memory::{Access, NOT_CONSTANT_VARIABLE, OUT_OF_BOUNDS, Place};
use super::value::{Base, Pointer, Value, is_composite, sequence, size_of};
use super::{Frame, Outcome, UNSUPPORTED, number};

impl Frame<'_, '_> {
    pub(super) fn place(&mut self, id: ExprId) -> Outcome<Place> {
        let outcome = self.nested(|frame| frame.place_of(id));
        self.blame(id, outcome)
    }

    fn place_of(&mut self, id: ExprId) -> Outcome<Place> {
        let expr = &self.body.exprs[id];
        let at = |pointer| Place::new(pointer, expr.ty);
        match expr.kind {
            ExprKind::Local(local) => Ok(at(self.local(local)?)),
            ExprKind::Global(global) => Ok(at(Pointer::to(Base::Static(Address::Global(global))))),
            ExprKind::Function(function) => Ok(at(Pointer::to(Base::Static(Address::Function(function))))),
            ExprKind::Deref(pointer) => Ok(at(self.value(pointer)?.as_pointer()?)),
            ExprKind::Index { base, index } => self.index(base, index, expr.ty),
            ExprKind::Field { base, field, .. } => self.place(base)?.field(self.program(), field),
            ExprKind::Lane { base, index } => {
                let (vector, index) = (self.place(base)?, self.value(index)?.as_int()?);
                vector.element(self.program(), index)
            }
            ExprKind::Swizzle { base, ref lanes } => {
                let vector = self.place(base)?;
                if let [lane] = lanes[..] {
                    return vector.element(self.program(), lane.into());
                }
                let copy = number::swizzle(&self.machine.read(&vector)?, lanes)?;
                Ok(at(self.machine.memory.create(expr.ty, copy, Access::Read)))
            }
            ExprKind::Temporary { local, init, extended } => {
                let place = self.declare(local, Some(init))?;
                if extended { &mut self.variables } else { &mut self.temporaries }.push(local);
                Ok(place)
            }
            ExprKind::Assign { place, value } => {
                let (value, place) = (self.value(value)?, self.place(place)?);
                self.machine.write(&place, value)?;
                Ok(place)
            }
            ExprKind::Update { place, op, value, compute, widen, narrow } => {
                let value_ty = self.body.exprs[value].ty;
                let (value, place) = (self.value(value)?, self.place(place)?);
                let old = self.machine.read(&place)?;
                let new = if self.program().types.pointee(compute).is_some() {
                    self.offset(old.as_pointer()?, compute, value.as_int()?, op == BinaryOp::Sub)?.into()
                } else {
                    let program = self.program();
                    let old = number::cast(program, widen, old, place.ty, compute)?;
                    let new = number::strict_binary(
                        program,
                        op,
                        (&old, compute),
                        (&value, value_ty),
                        self.machine.strictness,
                    )?;
                    number::cast(program, narrow, new, compute, place.ty)?
                };
                self.machine.write(&place, new)?;
                Ok(place)
            }
            ExprKind::Step { place, increment, .. } => Ok(self.step(place, increment)?.0),
            ExprKind::Conditional { condition, then, otherwise } => {
                let taken = if self.condition(condition)? { then } else { otherwise };
                self.place(taken)
            }
            ExprKind::Comma(first, second) => {
                self.discard(first)?;
                self.place(second)
            }
            ExprKind::UnderConstruction => {
                let mut places = self.under_construction.iter().rev();
                places.find(|place| place.ty.bare() == expr.ty.bare()).cloned().ok_or(UNSUPPORTED)
            }
            _ => Err(UNSUPPORTED),
        }
    }

    fn local(&mut self, local: LocalId) -> Outcome<Pointer> {
        if let Some(&pointer) = self.locals.get(&local) {
            return Ok(pointer);
        }
        let (value, access) = match self.known.ok_or(NOT_CONSTANT_VARIABLE)?.get(&local) {
            Some(constant) => (Value::Constant(constant.clone()), Access::Read),
            None => (Value::Uninit, Access::None),
        };
        let pointer = self.machine.memory.create(self.body.locals[local].ty, value, access);
        self.locals.insert(local, pointer);
        Ok(pointer)
    }

    pub(super) fn load(&mut self, id: ExprId) -> Outcome<Value> {
        let expr = &self.body.exprs[id];
        if expr.ty.is_volatile() {
            return Err("it reads a volatile object");
        }
        let is_composite = is_composite(self.program(), expr.ty);
        // Most evaluations end here, so nothing is allocated for it.
        if let (ExprKind::Local(local), Some(known), false) = (&expr.kind, self.known, is_composite)
            && !self.locals.contains_key(local)
        {
            return known.get(local).cloned().map(Value::Constant).ok_or(NOT_CONSTANT_VARIABLE);
        }
        let place = self.place(id)?;
        let value = self.machine.read(&place)?;
        if is_composite { Ok(value) } else { value.initialized() }
    }

    fn index(&mut self, base: ExprId, index: ExprId, ty: Ty) -> Outcome<Place> {
        let array = match self.body.exprs[base].kind {
            ExprKind::Decay(array) => Some(self.place(array)?),
            _ => None,
        };
        let pointer = match &array {
            Some(array) => array.address,
            None => self.value(base)?.as_pointer()?,
        };
        let index = self.value(index)?.as_int()?;
        if let Some(array) = array
            && let Some((_, length)) = sequence(self.program(), array.ty)
            && index != length.into()
        {
            return array.element(self.program(), index);
        }
        Ok(Place::new(self.offset(pointer, self.body.exprs[base].ty, index, false)?, ty))
    }

    /// Returns the place, and its old value.
    pub(super) fn step(&mut self, place: ExprId, increment: bool) -> Outcome<(Place, Value)> {
        let place = self.place(place)?;
        let old = self.machine.read(&place)?;
        let new = if self.program().types.pointee(place.ty).is_some() {
            self.offset(old.as_pointer()?, place.ty, 1, !increment)?.into()
        } else {
            let op = if increment { BinaryOp::Add } else { BinaryOp::Sub };
            let one = number::one(self.program(), place.ty)?;
            number::binary(self.program(), op, (&old, place.ty), (&one, place.ty))?
        };
        self.machine.write(&place, new)?;
        Ok((place, old))
    }

    fn stride(&self, pointer_ty: Ty) -> Outcome<u64> {
        let pointee = self.program().types.pointee(pointer_ty).ok_or(UNSUPPORTED)?;
        if self.program().types.kind(pointee) == TypeKind::Void { Ok(1) } else { size_of(self.program(), pointee) }
    }

    pub(super) fn offset(&mut self, pointer: Pointer, ty: Ty, index: i128, subtract: bool) -> Outcome<Pointer> {
        let stride = i128::from(self.stride(ty)?);
        let bytes = index.checked_mul(if subtract { -stride } else { stride });
        let offset = bytes.and_then(|bytes| pointer.offset.checked_add(bytes.try_into().ok()?)).ok_or(OUT_OF_BOUNDS)?;
        match self.machine.extent(pointer) {
            Some(size) if offset < 0 || offset as u64 > size => Err(OUT_OF_BOUNDS),
            _ => Ok(Pointer { offset, ..pointer }),
        }
    }

    pub(super) fn distance(&self, left: Pointer, right: Pointer, ty: Ty) -> Outcome<Value> {
        if left.base != right.base {
            return Err("it subtracts pointers to different objects");
        }
        let bytes = i128::from(left.offset) - i128::from(right.offset);
        bytes.checked_div(self.stride(ty)?.into()).map(Value::int).ok_or(UNSUPPORTED)
    }

    pub(super) fn compare_pointers(&mut self, op: BinaryOp, left: Pointer, right: Pointer) -> Outcome<Value> {
        if left.base == right.base {
            return Ok(Value::bool(number::holds(op, Some((left.offset as u64).cmp(&(right.offset as u64))))));
        }
        let is_literal = |pointer: Pointer| matches!(pointer.base, Base::Static(Address::Global(id)) if self.program().globals[id].storage == Storage::Literal);
        let may_be_merged = is_literal(left) && is_literal(right);
        let may_touch = [(left, right), (right, left)].into_iter().any(|(one, other)| {
            one.base == Base::Nothing || (other.offset == 0 && self.machine.extent(one) == Some(one.offset as u64))
        });
        let differ = left == Pointer::NULL || right == Pointer::NULL || !(may_be_merged || may_touch);
        if differ && matches!(op, BinaryOp::Eq | BinaryOp::Ne) {
            return Ok(Value::bool(op == BinaryOp::Ne));
        }
        Err("it compares pointers to different objects")
    }
}
