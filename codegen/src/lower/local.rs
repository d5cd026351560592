//! Local variables and temporaries.

use hir::{Constant, ExprId, ExprKind, FunctionFlags, LocalId, Ty, TypeKind};
use llvm::ir::{Builder, Value, Wrap};

use super::aggregate::Destination;
use super::cleanup::Action;
use super::constant::{elements, is_zero};
use super::place::Place;
use super::{BodyCx, align_at};

/// The x86-64 host aligns array variables of this size to it, and the device follows.
const LARGE_ARRAY: u64 = 16;
/// A constant up to this size is copied unless it is all zero.
const SMALL_CONSTANT: u64 = 32;
/// A larger one is zeroed and then patched if that takes no more stores than this.
const FEW_STORES: usize = 6;

impl<'ctx> BodyCx<'_, 'ctx> {
    /// A `bypassed` variable may be reached by a jump past its declaration, so its lifetime has no one start.
    pub(super) fn declare(&mut self, id: LocalId, init: Option<ExprId>, bypassed: bool) {
        let (ir, local) = (self.ir, &self.body.locals[id]);
        let binds_values = self.function.flags.contains(FunctionFlags::BINDS_VALUES);
        if let Some(init) = init.filter(|_| binds_values && local.ty.is_const()) {
            if self.is_reachable() {
                let value = self.full_value(init);
                self.bound.insert(id, value);
            }
            return;
        }
        let mut cleanup = local.cleanup.map(Action::Evaluate);
        let place = match self.result.filter(|_| self.body.named_result == Some(id)) {
            Some(result) => {
                if let Some(destroy) = local.cleanup.filter(|_| self.is_reachable()) {
                    let (_, flag) = self.stack_slot(ir.int_type(1), 1, "nrvo");
                    ir.store(ir.int(1, 0), flag, 1, false);
                    self.result_returned = Some(flag);
                    cleanup = Some(Action::EvaluateIf(flag, false, destroy));
                }
                result
            }
            None => {
                let (slot, place) = self.allocate(id, self.local_name(id));
                if self.cx.optimizing() && self.is_reachable() && !bypassed && !binds_values {
                    self.cleanups.push(start_lifetime(ir, slot));
                }
                place
            }
        };
        self.locals.insert(id, place);
        match init.filter(|&init| self.is_reachable() && !matches!(self.expr(init).kind, ExprKind::Uninit)) {
            None => {}
            Some(init) if !self.cx.is_aggregate(local.ty) => {
                let value = self.full_value(init);
                self.locate(local.span);
                self.store(value, place);
            }
            Some(init) => match self.as_constant(init) {
                Some(constant) => self.fill_variable(&constant, place, self.local_name(id)),
                None => self.full_expression(|this| this.build(init, Destination::new(place))),
            },
        }
        cleanup.into_iter().for_each(|cleanup| self.cleanups.push(cleanup));
    }

    fn allocate(&self, id: LocalId, name: &str) -> (Value<'ctx>, Place<'ctx>) {
        let (cx, local) = (self.cx, &self.body.locals[id]);
        let is_large = cx.options.target.gpu.aligns_large_arrays()
            && matches!(cx.kind(local.ty), TypeKind::Array { .. })
            && cx.size(local.ty) >= LARGE_ARRAY;
        let align = local.align.unwrap_or_else(|| cx.align(local.ty).max(if is_large { LARGE_ARRAY } else { 1 }));
        let (slot, pointer) = self.stack_slot(cx.memory_type(local.ty), align, name);
        (slot, Place::declared(pointer, local.ty, align))
    }

    /// An argument's temporary gets no lifetime markers.
    pub(super) fn temporary(&mut self, id: LocalId, init: ExprId, extended: bool, is_argument: bool) -> Place<'ctx> {
        let (ir, aside) = (self.ir, self.cx.aside);
        let (slot, place) = self.allocate(id, if is_argument { "agg.tmp" } else { "ref.tmp" });
        self.locals.insert(id, place);
        // The cleanups run whichever way a condition went, so they are prepared for before it.
        let fork = self.cleanups.before_condition.and_then(|block| block.last());
        let before_fork = || fork.map(|fork| aside.go_before(fork)).map_or(ir, |()| aside);
        if self.cx.optimizing() && !is_argument {
            self.end_with(start_lifetime(before_fork(), slot), extended);
        }
        self.initialize(init, Destination::new(place));
        if let Some(cleanup) = self.body.locals[id].cleanup {
            let flag = fork.map(|_| self.stack_slot(ir.int_type(1), 1, "cleanup.cond").1);
            if let Some(flag) = flag {
                before_fork().store(ir.int(1, 0), flag, 1, false);
                ir.store(ir.int(1, 1), flag, 1, false);
            }
            self.end_with(
                flag.map_or(Action::Evaluate(cleanup), |flag| Action::EvaluateIf(flag, true, cleanup)),
                extended,
            );
        }
        place
    }

    fn end_with(&mut self, action: Action<'ctx>, extended: bool) {
        if extended { self.cleanups.extended.push(action) } else { self.cleanups.push(action) }
    }

    /// The value of an initialiser that is made of constants.
    pub(super) fn as_constant(&self, id: ExprId) -> Option<Constant> {
        match &self.expr(id).kind {
            ExprKind::Constant(constant) if !self.is_managed_address(constant) => Some(constant.clone()),
            ExprKind::Aggregate { elements, filler } => {
                let rest_is_zero =
                    filler.is_none_or(|filler| self.as_constant(filler).is_some_and(|rest| is_zero(&rest)));
                let elements = elements.iter().map(|&element| self.as_constant(element));
                rest_is_zero.then(|| elements.collect::<Option<_>>().map(Constant::Aggregate))?
            }
            &ExprKind::Union { field, value } => {
                Some(Constant::Union { field, value: self.as_constant(value)?.into() })
            }
            _ => None,
        }
    }

    fn fill_variable(&self, constant: &Constant, place: Place<'ctx>, name: &str) {
        let (cx, ir) = (self.cx, self.ir);
        let (size, volatile) = (cx.size(place.ty), place.ty.is_volatile());
        if size == 0 || cx.is_empty_record(place.ty) {
            return;
        }
        let mut stores = Vec::new();
        let sparse = cx.zero_is_bytes(place.ty) && self.list_stores(constant, place.ty, 0, &mut stores).is_some();
        if sparse && (stores.is_empty() || size > SMALL_CONSTANT) {
            ir.memset(place.pointer, place.align, 0, size, volatile);
            for (offset, value) in stores {
                let pointer = ir.byte_gep(place.pointer, offset as i64, Wrap::InBounds, "");
                ir.store(value, pointer, align_at(place.align, offset), volatile);
            }
        } else if let Some(byte) = self.repeated_byte(constant, place.ty).filter(|_| size > SMALL_CONSTANT) {
            ir.memset(place.pointer, place.align, byte, size, volatile);
        } else {
            let symbol = cx.name("__const.", format_args!("{}.{name}", self.function.symbol));
            let source = cx.private_constant(
                if symbol.is_empty() { "__const" } else { &symbol },
                cx.constant(constant, place.ty),
                place.align,
            );
            ir.memcpy((place.pointer, place.align), (source, place.align), size, volatile);
        }
    }

    /// Lists the scalars that are not zero, with their offsets, if they are few.
    fn list_stores(
        &self,
        constant: &Constant,
        ty: Ty,
        offset: u64,
        stores: &mut Vec<(u64, Value<'ctx>)>,
    ) -> Option<()> {
        let cx = self.cx;
        match (cx.kind(ty), constant) {
            _ if is_zero(constant) => Some(()),
            (TypeKind::Array { element, .. }, _) => {
                elements(constant).iter().zip(0..).try_for_each(|(value, index)| {
                    self.list_stores(value, element, offset + index * cx.size(element), stores)
                })
            }
            (TypeKind::Record(record), _) => {
                let (first, values) = super::constant::fields(constant);
                cx.program.records[record].fields[first..].iter().zip(values).try_for_each(|(field, value)| {
                    (field.bit_width.is_none() || is_zero(value)).then_some(())?;
                    self.list_stores(value, field.ty, offset + field.offset_bits / 8, stores)
                })
            }
            _ => (stores.len() < FEW_STORES).then(|| stores.push((offset, cx.constant(constant, ty)))),
        }
    }

    /// The byte that fills an array of numbers, if one does.
    fn repeated_byte(&self, constant: &Constant, ty: Ty) -> Option<u8> {
        let repeated = |bits: u128| {
            let bytes = bits.to_le_bytes();
            bytes[..self.cx.size(ty) as usize].iter().all(|&byte| byte == bytes[0]).then_some(bytes[0])
        };
        match (self.cx.kind(ty), constant) {
            (TypeKind::Array { element, length }, Constant::Aggregate(values))
                if length == Some(values.len() as u64) =>
            {
                self.repeated_byte(values.first().filter(|&first| values.iter().all(|value| value == first))?, element)
            }
            (TypeKind::Int(_) | TypeKind::Bool, &Constant::Int(value)) => repeated(value as u128),
            (TypeKind::Float(_), &Constant::Float(bits)) => repeated(bits.into()),
            _ => None,
        }
    }
}

/// Gives the cleanup that ends it.
fn start_lifetime<'ctx>(ir: &Builder<'ctx>, slot: Value<'ctx>) -> Action<'ctx> {
    ir.call_intrinsic("llvm.lifetime.start", &[slot.ty()], &[slot]);
    Action::EndLifetime(slot)
}
