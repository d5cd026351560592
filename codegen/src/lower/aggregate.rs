//! Builds records and arrays in place, copies them and destroys them.

use hir::{CastKind, Constant, ExprId, ExprKind, FieldRole, FunctionId, RecordKind, Ty, TypeKind};
use inkwell::IntPredicate;
use llvm::ir::{Value, Wrap};

use super::constant::{self, ZERO, is_zero};
use super::place::{Lvalue, Place};
use super::{BodyCx, align_at};

/// An object up to this size is always initialised part by part.
const SMALL_OBJECT: u64 = 16;

#[derive(Clone, Copy)]
pub(super) struct Destination<'ctx> {
    pub place: Place<'ctx>,
    /// Its bytes are already zero.
    zeroed: bool,
    /// Its tail padding may hold other objects.
    overlaps: bool,
}

impl<'ctx> Destination<'ctx> {
    pub fn new(place: Place<'ctx>) -> Self {
        Destination { place, zeroed: false, overlaps: false }
    }
}

/// The initialiser of a field or element.
#[derive(Clone, Copy)]
enum Part<'a> {
    Expr(ExprId),
    Constant(&'a Constant),
}

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    /// For a value of any type.
    pub(super) fn initialize(&mut self, id: ExprId, to: Destination<'ctx>) {
        self.initialize_part(Part::Expr(id), &Lvalue::Whole(to.place), to.zeroed, to.overlaps);
    }

    /// Gives the place's address.
    pub(super) fn initialize_place(&mut self, place: ExprId, value: ExprId) -> Value<'ctx> {
        let is_member = matches!(self.expr(place).kind, ExprKind::Field { record, field, .. }
            if self.cx.program.records[record].fields[field as usize].role == FieldRole::Member);
        let lvalue = self.lvalue(place);
        self.initialize_part(Part::Expr(value), &lvalue, false, !is_member);
        lvalue.storage().pointer
    }

    fn initialize_part(&mut self, part: Part<'a>, lvalue: &Lvalue<'ctx>, zeroed: bool, overlaps: bool) {
        let place = lvalue.storage();
        let to = Destination { place, zeroed, overlaps };
        let is_aggregate = self.cx.is_aggregate(place.ty);
        match self.folded(part) {
            Part::Constant(constant) if zeroed && is_zero(constant) && self.cx.zero_is_bytes(place.ty) => {}
            Part::Constant(constant) if is_aggregate => self.build_constant(constant, to),
            Part::Constant(constant) => self.write(self.scalar_constant(constant, place.ty), lvalue),
            Part::Expr(id) if matches!(self.expr(id).kind, ExprKind::Uninit) => {}
            Part::Expr(id) if is_aggregate => self.build(id, to),
            Part::Expr(id) => {
                let value = self.scalar(id);
                self.write(value, lvalue);
            }
        }
    }

    fn folded(&self, part: Part<'a>) -> Part<'a> {
        match part {
            Part::Expr(id) if let ExprKind::Constant(constant) = &self.expr(id).kind => Part::Constant(constant),
            _ => part,
        }
    }

    /// For a record or array. A place is copied.
    pub(super) fn build(&mut self, id: ExprId, to: Destination<'ctx>) {
        let expr = self.expr(id);
        match expr.kind {
            _ if expr.is_place => {
                let from = self.place(id);
                self.locate(expr.span);
                self.copy(to, from);
            }
            ExprKind::Uninit => {}
            ExprKind::Constant(ref constant) => self.build_constant(constant, to),
            ExprKind::Load(value) | ExprKind::Cast { kind: CastKind::Identity, value } => self.build(value, to),
            ExprKind::Cast { value, .. } => {
                let from = self.place(value);
                let volatile = to.place.ty.is_volatile() || from.ty.is_volatile();
                self.ir.memcpy(
                    (to.place.pointer, to.place.align),
                    (from.pointer, from.align),
                    self.writable_size(to),
                    volatile,
                );
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.choose_effect(condition, [then, otherwise], |this, arm| this.build(arm, to));
            }
            ExprKind::Comma(first, last) => {
                self.discard(first);
                self.build(last, to);
            }
            ExprKind::Block { ref block, value } => self.statement_expression(block, value, Some(to)),
            // The callee may write a whole object, padding and all.
            ExprKind::Call { .. }
                if (1..self.cx.size(expr.ty)).contains(&self.writable_size(to)) && self.is_trivial(expr.ty) =>
            {
                let from = self.place(id);
                self.copy(to, from);
            }
            ExprKind::Call { .. } | ExprKind::Builtin { .. } => drop(self.call(expr, Some(to.place))),
            ExprKind::Construct { constructor, ref args, zeroed } => {
                if zeroed {
                    self.build_constant(ZERO, to);
                }
                self.visit_objects(to.place, false, |this, object| {
                    this.call_method(constructor, object, args, expr.span)
                });
            }
            ExprKind::Aggregate { ref elements, filler } => {
                let to = self.zero_if_sparse(Part::Expr(id), to);
                if self.is_table(to.place.ty, elements.len())
                    && let Some(constant) = self.as_constant(id)
                {
                    return self.copy_constant(&constant, to);
                }
                let parts: Vec<_> = elements.iter().map(|&element| Part::Expr(element)).collect();
                self.build_parts(0, &parts, filler.map_or(Part::Constant(ZERO), Part::Expr), to);
            }
            ExprKind::Union { field, value } => {
                let to = self.zero_if_sparse(Part::Expr(id), to);
                self.build_parts(field as usize, &[Part::Expr(value)], Part::Constant(ZERO), to);
            }
            ref kind => unreachable!("{kind:?} is not a record or array"),
        }
    }

    pub(super) fn is_trivial(&self, ty: Ty) -> bool {
        self.cx.record(ty).is_none_or(|record| record.trivial_for_calls)
    }

    fn writable_size(&self, to: Destination<'ctx>) -> u64 {
        match to.place.ty {
            ty if self.cx.is_empty_record(ty) => 0,
            ty if to.overlaps => self.cx.data_size(ty),
            ty => self.cx.size(ty),
        }
    }

    fn build_constant(&mut self, constant: &'a Constant, to: Destination<'ctx>) {
        if *constant == Constant::Zero && self.cx.zero_is_bytes(to.place.ty) {
            self.zero(to);
            return;
        }
        let (to, (first, values)) = (self.zero_if_sparse(Part::Constant(constant), to), constant::fields(constant));
        if self.is_table(to.place.ty, values.len()) {
            return self.copy_constant(constant, to);
        }
        self.build_parts(first, &values.iter().map(Part::Constant).collect::<Vec<_>>(), Part::Constant(ZERO), to);
    }

    /// Whether so many constant elements are better copied than stored one by one.
    fn is_table(&self, ty: Ty, count: usize) -> bool {
        let TypeKind::Array { element, .. } = self.cx.kind(ty) else { return false };
        self.cx.size(element) * count as u64 > SMALL_OBJECT
    }

    fn copy_constant(&self, constant: &Constant, to: Destination<'ctx>) {
        let (ty, align) = (to.place.ty, self.cx.align(to.place.ty));
        let pointer = self.cx.private_constant("constinit", self.cx.constant(constant, ty), align);
        self.copy(to, Place::declared(pointer, ty.bare(), align));
    }

    fn zero(&self, to: Destination<'ctx>) -> Destination<'ctx> {
        let size = self.writable_size(to);
        if !to.zeroed && size > 0 {
            self.ir.memset(to.place.pointer, to.place.align, 0, size, to.place.ty.is_volatile());
        }
        Destination { zeroed: true, ..to }
    }

    /// Clears an object at once if at least three quarters of it are to be zero.
    fn zero_if_sparse(&self, part: Part<'a>, to: Destination<'ctx>) -> Destination<'ctx> {
        let (ty, size) = (to.place.ty, self.writable_size(to));
        let worth_asking = !to.zeroed && size > SMALL_OBJECT && !ty.is_volatile() && self.cx.zero_is_bytes(ty);
        if worth_asking && self.bytes_not_zero(part, ty).saturating_mul(4) <= size { self.zero(to) } else { to }
    }

    fn bytes_not_zero(&self, part: Part<'a>, ty: Ty) -> u64 {
        let cx = self.cx;
        let part_ty = |index: usize| match cx.kind(ty) {
            TypeKind::Array { element, .. } => element,
            _ => cx.record(ty).map_or(ty, |record| record.fields[index].ty),
        };
        let bytes = |(index, part)| self.bytes_not_zero(part, part_ty(index));
        match self.folded(part) {
            Part::Constant(constant) if is_zero(constant) => 0,
            _ if !cx.is_aggregate(ty) => cx.size(ty),
            Part::Constant(constant) => {
                let (first, values) = constant::fields(constant);
                (first..).zip(values.iter().map(Part::Constant)).map(bytes).sum()
            }
            Part::Expr(id) => match self.expr(id).kind {
                ExprKind::Aggregate { ref elements, .. } => {
                    elements.iter().copied().map(Part::Expr).enumerate().map(bytes).sum()
                }
                ExprKind::Union { field, value } => bytes((field as usize, Part::Expr(value))),
                _ => cx.size(ty),
            },
        }
    }

    /// `parts` start at field `first`, which is zero except in a union.
    fn build_parts(&mut self, first: usize, parts: &[Part<'a>], filler: Part<'a>, to: Destination<'ctx>) {
        let cx = self.cx;
        let id = match cx.kind(to.place.ty) {
            TypeKind::Array { element, length } => return self.build_elements(parts, filler, element, length, to),
            _ => cx.program.types.record(to.place.ty).expect("an aggregate is an array or a record"),
        };
        let record = &cx.program.records[id];
        let count = if record.kind == RecordKind::Union { 1 } else { record.fields.len() };
        let parts = parts.iter().copied().chain(std::iter::repeat(filler));
        self.under_construction.push(to.place);
        for ((index, field), part) in record.fields.iter().enumerate().skip(first).take(count).zip(parts) {
            let is_padding = field.bit_width.is_some() && field.name.is_empty();
            let is_done = matches!(self.folded(part), Part::Constant(constant) if to.zeroed && is_zero(constant));
            if !is_padding && !is_done {
                let lvalue = self.field(to.place, id, index as u32, field.ty);
                self.initialize_part(part, &lvalue, to.zeroed, field.role == FieldRole::Base);
            }
        }
        self.under_construction.pop();
    }

    fn build_elements(
        &mut self,
        parts: &[Part<'a>],
        filler: Part<'a>,
        ty: Ty,
        length: Option<u64>,
        to: Destination<'ctx>,
    ) {
        let (ir, given) = (self.ir, parts.len() as u64);
        let align = align_at(to.place.align, self.cx.size(ty));
        let first = Place { ty, align, alias: to.place.alias.subobject(), ..to.place };
        let nth = |this: &Self, index: u64, name| match index {
            0 => first,
            _ => this.element(first, ir.int(64, index), Wrap::InBounds, name),
        };
        for (&part, index) in parts.iter().zip(0..) {
            self.initialize_part(part, &Lvalue::Whole(nth(self, index, "arrayinit.element")), to.zeroed, false);
        }
        let needless = match self.folded(filler) {
            Part::Constant(constant) => to.zeroed && is_zero(constant),
            Part::Expr(id) => matches!(self.expr(id).kind, ExprKind::Uninit),
        };
        if let Some(length) = length.filter(|&length| length > given && !needless) {
            let (start, end) = (nth(self, given, "arrayinit.start"), nth(self, length, "arrayinit.end"));
            self.repeat(start, end.pointer, false, |this, element| {
                this.full_expression(|this| this.initialize_part(filler, &Lvalue::Whole(element), to.zeroed, false));
            });
        }
    }

    /// Visits the elements from `start` up to `end`, of which there is at least one.
    fn repeat(
        &mut self,
        start: Place<'ctx>,
        end: Value<'ctx>,
        backwards: bool,
        visit: impl FnOnce(&mut Self, Place<'ctx>),
    ) {
        let (ir, ty) = (self.ir, self.cx.memory_type(start.ty));
        let names = if backwards {
            [
                "arraydestroy.body",
                "arraydestroy.elementPast",
                "arraydestroy.element",
                "arraydestroy.done",
                "arraydestroy.done",
            ]
        } else {
            ["arrayinit.body", "arrayinit.cur", "arrayinit.next", "arrayinit.done", "arrayinit.end"]
        };
        let (from, until, step) = if backwards { (end, start.pointer, -1) } else { (start.pointer, end, 1) };
        let (before, body) = (self.current_block(), ir.new_block(names[0]));
        self.enter(body);
        let cursor = ir.phi(from.ty(), &[(from, before)], names[1]);
        let advance = || ir.gep(ty, cursor, &[ir.int(64, step)], Wrap::InBounds, names[2]);
        let previous = backwards.then(advance);
        let align = align_at(start.align, self.cx.size(start.ty));
        visit(self, Place { pointer: previous.unwrap_or(cursor), align, ..start });
        let (next, done) = (previous.unwrap_or_else(advance), ir.new_block(names[4]));
        cursor.add_incoming(next, self.current_block());
        ir.cond_br(ir.icmp(IntPredicate::EQ, next, until, names[3]), done, body);
        self.enter(done);
    }

    /// Visits a record, or each record in an array of any rank.
    fn visit_objects(&mut self, place: Place<'ctx>, backwards: bool, visit: impl FnOnce(&mut Self, Place<'ctx>)) {
        let ty = self.cx.program.types.innermost(place.ty);
        if ty == place.ty {
            return visit(self, place);
        }
        let (first, count) = (Place { ty, ..place }, self.cx.size(place.ty) / self.cx.size(ty).max(1));
        if count > 0 {
            let end = self.element(first, self.ir.int(64, count), Wrap::InBounds, "").pointer;
            self.repeat(first, end, backwards, |this, object| this.full_expression(|this| visit(this, object)));
        }
    }

    pub(super) fn destroy(&mut self, id: ExprId, destructor: FunctionId) {
        let (place, span) = (self.place(id), self.expr(id).span);
        self.visit_objects(place, true, |this, object| this.call_method(destructor, object, &[], span));
    }

    pub(super) fn assign_aggregate(&mut self, place: ExprId, value: ExprId) -> Place<'ctx> {
        let from = self.place(if let ExprKind::Load(source) = self.expr(value).kind { source } else { value });
        let to = self.place(place);
        self.locate(self.expr(place).span);
        self.copy(Destination { overlaps: true, ..Destination::new(to) }, from);
        to
    }

    fn copy(&self, to: Destination<'ctx>, from: Place<'ctx>) {
        let (size, to) = (self.writable_size(to), to.place);
        if size > 0 {
            let volatile = to.ty.is_volatile() || from.ty.is_volatile();
            self.cx.tag_copy(self.ir.memcpy((to.pointer, to.align), (from.pointer, from.align), size, volatile), to.ty);
        }
    }
}
