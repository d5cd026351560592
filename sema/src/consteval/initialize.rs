//! Builds and destroys objects in place, and calls functions.

use hir::{ExprId, ExprKind, FunctionId, LocalId, TypeKind};
use smallvec::SmallVec;

use super::memory::{Access, Place};
use super::value::{Pointer, Value, is_composite, sequence};
use super::{CALL_DEPTH_LIMIT, Frame, Outcome, TOO_DEEP, UNSUPPORTED};

impl Frame<'_, '_> {
    /// Creates a variable or temporary. The caller adds it to a scope.
    pub(super) fn declare(&mut self, local: LocalId, init: Option<ExprId>) -> Outcome<Place> {
        let ty = self.body.locals[local].ty;
        let place = match self.result {
            Some(result) if self.body.named_result == Some(local) => {
                self.machine.write(result, Value::Uninit)?;
                result.clone()
            }
            _ => Place::new(self.machine.memory.create(ty, Value::Uninit, Access::Write), ty),
        };
        self.locals.insert(local, place.address);
        if let Some(init) = init {
            self.initialize(&place, init)?;
        }
        Ok(place)
    }

    pub(super) fn initialize(&mut self, place: &Place, id: ExprId) -> Outcome<()> {
        let outcome = self.build(place, id);
        self.blame(id, outcome)
    }

    fn build(&mut self, place: &Place, id: ExprId) -> Outcome<()> {
        let is_composite = is_composite(self.program(), place.ty);
        match self.body.exprs[id].kind {
            ExprKind::Call { callee, ref args } if is_composite => self.call(callee, args, Some(place)).map(drop),
            ExprKind::Construct { constructor, ref args, zeroed } => {
                // A delegating constructor keeps the zeros that its caller wrote.
                let start = if zeroed { Value::ZERO } else { self.machine.read(place).unwrap_or(Value::Uninit) };
                self.machine.write(place, start)?;
                self.invoke(constructor, Some(place.address), args, None).map(drop)
            }
            ExprKind::Aggregate { ref elements, filler } => match sequence(self.program(), place.ty) {
                Some(_) => self.build_sequence(place, elements, filler),
                None => self.build_fields(place, (0..).zip(elements.iter().copied())),
            },
            ExprKind::Union { field, value } => self.build_fields(place, [(field, value)]),
            ExprKind::Conditional { condition, then, otherwise } if is_composite => {
                let taken = if self.condition(condition)? { then } else { otherwise };
                self.initialize(place, taken)
            }
            ExprKind::Comma(first, second) => {
                self.discard(first)?;
                self.initialize(place, second)
            }
            _ => {
                let value = self.value(id)?;
                self.machine.write(place, value)
            }
        }
    }

    fn build_fields(&mut self, place: &Place, fields: impl IntoIterator<Item = (u32, ExprId)>) -> Outcome<()> {
        self.machine.write(place, Value::ZERO)?;
        self.under_construction.push(place.clone());
        for (field, value) in fields {
            self.initialize(&place.clone().field(self.program(), field)?, value)?;
        }
        self.under_construction.pop();
        Ok(())
    }

    fn build_sequence(&mut self, place: &Place, elements: &[ExprId], filler: Option<ExprId>) -> Outcome<()> {
        let (element, length) = sequence(self.program(), place.ty).ok_or(UNSUPPORTED)?;
        let filler = filler.filter(|_| (elements.len() as u64) < length);
        if !is_composite(self.program(), element) {
            let first = elements.iter().map(|&element| self.value(element)).collect::<Outcome<_>>()?;
            let rest = filler.map_or(Ok(Value::ZERO), |filler| self.value(filler))?;
            return self.machine.write(place, Value::aggregate(first, rest));
        }
        self.machine.write(place, Value::ZERO)?;
        let build_element = |frame: &mut Self, index: u64, value| {
            let element = place.clone().element(frame.program(), index.into())?;
            frame.initialize(&element, value).map(|()| element)
        };
        for (index, &value) in (0..).zip(elements) {
            build_element(self, index, value)?;
        }
        let Some(filler) = filler else { return Ok(()) };
        let filled = elements.len() as u64;
        let sample = build_element(self, filled, filler)?;
        let rest = self.machine.read(&sample)?;
        // A filler gives the same value each time, unless the value points to its own object.
        if rest.holds_transient_pointer() {
            self.machine.steps.spend(length - filled)?;
            return (filled + 1..length).try_for_each(|index| build_element(self, index, filler).map(drop));
        }
        let array = self.machine.read(place)?;
        self.machine.write(place, Value::aggregate((0..filled).map(|index| array.element(index)).collect(), rest))
    }

    pub(super) fn destroy(&mut self, place: Place, destructor: FunctionId) -> Outcome<()> {
        let TypeKind::Array { length, .. } = self.program().types.kind(place.ty) else {
            return self.invoke(destructor, Some(place.address), &[], None).map(drop);
        };
        (0..length.unwrap_or(0))
            .rev()
            .try_for_each(|index| self.destroy(place.clone().element(self.program(), index.into())?, destructor))
    }

    /// `object` is passed before `args`. A record is returned in `result`.
    pub(super) fn invoke(
        &mut self,
        function: FunctionId,
        object: Option<Pointer>,
        args: &[ExprId],
        result: Option<&Place>,
    ) -> Outcome<Value> {
        let body =
            self.machine.cx.body(function).ok_or("it calls a function that is not `constexpr`, or not defined")?;
        if self.machine.depth == CALL_DEPTH_LIMIT {
            return Err(TOO_DEEP);
        }
        self.machine.steps.spend(1)?;
        if body.params.len() != args.len() + usize::from(object.is_some()) {
            return Err(UNSUPPORTED);
        }
        let mut bound = SmallVec::<[Pointer; 6]>::new();
        let mut owned = SmallVec::<[Pointer; 6]>::new();
        let args = object.map(|_| None).into_iter().chain(args.iter().copied().map(Some));
        let mut pairs: SmallVec<[_; 6]> = body.params.iter().copied().zip(args).collect();
        if self.program().functions[function].flags.contains(hir::FunctionFlags::RIGHT_TO_LEFT) {
            pairs.reverse();
        }
        for &(param, arg) in &pairs {
            if let Some(temporary) = arg.filter(|&arg| self.body.exprs[arg].is_place) {
                bound.push(self.place(temporary)?.address);
                continue;
            }
            let value = match arg {
                Some(arg) => self.value(arg)?,
                None => object.ok_or(UNSUPPORTED)?.into(),
            };
            let pointer = self.machine.memory.create(body.locals[param].ty, value, Access::Write);
            bound.push(pointer);
            owned.push(pointer);
        }
        let returns_value = self.program().functions[function].result.bare() != hir::Ty::VOID;

        self.machine.depth += 1;
        let mut callee = Frame::new(self.machine, &body, None);
        callee.locals.extend(pairs.iter().map(|&(param, _)| param).zip(bound));
        callee.result = result;
        let value = callee.run(returns_value)?;
        self.machine.depth -= 1;
        owned.into_iter().try_for_each(|pointer| self.machine.memory.end(pointer).map(drop))?;
        Ok(value)
    }
}
