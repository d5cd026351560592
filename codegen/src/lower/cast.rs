//! Conversions between scalar types.

use hir::{CastKind, ExprId, Ty};
use inkwell::values::InstructionOpcode as Op;
use inkwell::{FloatPredicate, IntPredicate};
use llvm::ir::{Value, Wrap};

use super::BodyCx;
use super::alias::Alias;
use super::place::Place;
use crate::gpu;

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn lower_cast(&mut self, kind: CastKind, operand: ExprId, to: Ty) -> Value<'ctx> {
        let (cx, from) = (self.cx, self.ty(operand));
        let is_number = |ty| !cx.is_aggregate(ty) && !cx.is_bool(ty) && cx.pointer_space(ty).is_none();
        let bits = |ty| self.ir.bits_of(cx.value_type(ty));
        if kind == CastKind::Bits && !(is_number(from) && is_number(to) && bits(from) == bits(to)) {
            let place = self.place(operand);
            return self.load(Place { ty: to, alias: Alias::Any, ..place });
        }
        let value = self.scalar(operand);
        self.convert(kind, value, from, to)
    }

    pub(super) fn convert(&self, kind: CastKind, value: Value<'ctx>, from: Ty, to: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let target = cx.value_type(to);
        match kind {
            CastKind::Identity | CastKind::ToVoid => value,
            CastKind::ToBool => self.is_not_zero(value, from),
            CastKind::IntToInt => ir.int_cast(value, target, cx.is_signed(from), "conv"),
            CastKind::IntToFloat => {
                ir.cast(if cx.is_signed(from) { Op::SIToFP } else { Op::UIToFP }, value, target, "conv")
            }
            CastKind::FloatToInt => {
                ir.cast(if cx.is_signed(to) { Op::FPToSI } else { Op::FPToUI }, value, target, "conv")
            }
            CastKind::FloatToFloat => self.resize_float(value, from, to),
            CastKind::IntToPointer => {
                let address = ir.int_cast(value, ir.int_type(cx.size(to) as u32 * 8), cx.is_signed(from), "conv");
                ir.cast(Op::IntToPtr, address, target, "")
            }
            CastKind::PointerToInt => ir.cast(Op::PtrToInt, value, target, ""),
            CastKind::PointerToPointer => {
                let space = cx.pointer_space(to).unwrap_or(gpu::GENERIC);
                if from.bare() == Ty::NULLPTR {
                    cx.abi.null_pointer(ir, space)
                } else {
                    ir.space_cast(value, space, "")
                }
            }
            CastKind::ToBase { field } => self.move_pointer(value, from, self.base_offset(from, field)),
            CastKind::ToDerived { field } => self.move_pointer(value, to, -self.base_offset(to, field)),
            CastKind::Bits => ir.cast(Op::BitCast, value, target, ""),
            CastKind::Splat => self.splat(value, to),
        }
    }

    pub(super) fn is_not_zero(&self, value: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        if cx.is_bool(ty) {
            value
        } else if cx.is_float(ty) {
            ir.fcmp(FloatPredicate::UNE, value, value.ty().zero(), "tobool").with_fast_math(self.fast_math)
        } else {
            ir.icmp(IntPredicate::NE, value, cx.constant(&hir::Constant::Zero, ty), "tobool")
        }
    }

    pub(super) fn resize_float(&self, value: Value<'ctx>, from: Ty, to: Ty) -> Value<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let target = cx.value_type(to);
        let resize = |op, value, ty| ir.cast(op, value, ty, "conv").with_fast_math(self.fast_math);
        match cx.size(cx.lane_type(from)).cmp(&cx.size(cx.lane_type(to))) {
            _ if value.ty() == target => value,
            std::cmp::Ordering::Less => resize(Op::FPExt, value, target),
            std::cmp::Ordering::Greater => resize(Op::FPTrunc, value, target),
            // `half` and `bfloat` meet in `float`, which holds both exactly.
            std::cmp::Ordering::Equal => {
                let wide = cx.lanes(to).map_or(ir.float_type(), |lanes| ir.float_type().vector(lanes));
                resize(Op::FPTrunc, resize(Op::FPExt, value, wide), target)
            }
        }
    }

    pub(super) fn splat(&self, lane: Value<'ctx>, ty: Ty) -> Value<'ctx> {
        let ir = self.ir;
        let first = ir.insert_lane(self.cx.value_type(ty).poison(), lane, ir.int(64, 0), "splat.splatinsert");
        ir.shuffle(first, None, (0..self.cx.lanes(ty).unwrap_or(1)).map(|_| Some(0)), "splat.splat")
    }

    fn base_offset(&self, derived_pointer: Ty, field: u32) -> i64 {
        let record = self.cx.record(self.cx.pointee(derived_pointer)).expect("a class with a base is a record");
        (record.fields[field as usize].offset_bits / 8) as i64
    }

    /// Leaves a null pointer as it is.
    fn move_pointer(&self, pointer: Value<'ctx>, ty: Ty, offset: i64) -> Value<'ctx> {
        let ir = self.ir;
        let moved = || ir.byte_gep(pointer, offset, Wrap::InBounds, if offset < 0 { "sub.ptr" } else { "add.ptr" });
        if offset == 0 || self.this == Some(pointer) || self.cx.program.types.is_reference(ty) {
            return moved();
        }
        let (null, before) = (self.cx.constant(&hir::Constant::Zero, ty), self.current_block());
        let (not_null, end) = (ir.new_block("cast.notnull"), ir.new_block("cast.end"));
        ir.cond_br(ir.icmp(IntPredicate::EQ, pointer, null, ""), end, not_null);
        self.enter(not_null);
        let moved = moved();
        self.enter(end);
        ir.phi(pointer.ty(), &[(moved, not_null), (null, before)], "cast.result")
    }
}
