//! Turns device addresses into the host's.

use inkwell::values::InstructionOpcode as Op;
use inkwell::{AtomicOrdering, IntPredicate};
use llvm::ir::{Slot, Type, Value, Wrap};

use super::body::{BodyCx, replace};
use super::constants::constant_offset;
use super::effects::MEETS;
use super::layout::ARGUMENTS_OFFSET;
use super::support::{has_bits, hook_address};
use super::update::write_back;
use crate::Checks;
use crate::check::Access;
use crate::error::Error;
use crate::exec::{Word, hooks};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};

/// The address spaces that both vendors number alike.
pub const SHARED: u32 = 3;
pub const CONSTANT: u32 = 4;
pub const PRIVATE: u32 = 5;

/// For a pointer that is an offset, what makes it a generic address.
pub fn aperture(ty: Type<'_>) -> Option<u64> {
    match ty.address_space()? {
        SHARED => Some(SHARED_APERTURE),
        PRIVATE => Some(PRIVATE_APERTURE),
        _ => None,
    }
}

/// The pointer that `pointer` was computed from.
pub fn root(mut pointer: Value<'_>) -> Value<'_> {
    // Unreachable code may define a value by itself.
    for _ in 0..64 {
        match pointer.opcode() {
            Some(Op::GetElementPtr | Op::AddrSpaceCast) if !pointer.operand(0).is_zero() => {
                pointer = pointer.operand(0)
            }
            // What is left of a pointer that was stored in one address space and loaded in another.
            Some(Op::IntToPtr) if is_whole_address(pointer.operand(0)) && aperture(pointer.ty()).is_none() => {
                pointer = pointer.operand(0).operand(0);
            }
            _ => break,
        }
    }
    pointer
}

fn is_whole_address(number: Value<'_>) -> bool {
    number.is(Op::PtrToInt) && number.ty().int_bits() == Some(64) && aperture(number.operand(0).ty()).is_none()
}

impl<'c> BodyCx<'_, 'c> {
    pub(super) fn access(&mut self, instruction: Value<'c>, effects: u8) {
        let (ir, is_store) = (self.ir, instruction.is(Op::Store));
        let pointer = instruction.operand(is_store.into());
        let (ty, mut flags) = match instruction.opcode() {
            Some(Op::Load) if instruction.is_unused() => (instruction.ty(), 0),
            Some(Op::Load) => (instruction.ty(), Access::USES_VALUE),
            Some(Op::Store) => (instruction.operand(0).ty(), Access::WRITES),
            Some(Op::AtomicRMW) if instruction.is_exchange() && instruction.is_unused() => {
                (instruction.ty(), Access::WRITES)
            }
            _ => (instruction.operand(1).ty(), Access::WRITES | Access::USES_VALUE),
        };
        let order = instruction.ordering();
        // The read that a compare-and-swap loop starts from is only a guess, which the loop corrects.
        let is_guess = instruction.is(Op::Load) && self.exchanged.contains(&root(pointer));
        if order != AtomicOrdering::NotAtomic || instruction.is_volatile() || is_guess {
            flags |= Access::ATOMIC | if instruction.is_unused() { 0 } else { Access::ACQUIRES };
        }
        if effects & MEETS != 0 {
            self.hook(hooks::keep_in_step as _, ir.void_type(), &[ir.int(32, self.site(""))]);
        }
        if flags & Access::WRITES != 0 && releases(order) {
            self.release(self.is_device_wide(instruction));
        }
        let size = ir.int(64, ir.stored_size_of(ty));
        let store = (self.is_checked() && flags == Access::USES_VALUE).then(|| write_back(instruction)).flatten();
        if store.is_some() {
            flags |= Access::WRITES;
        }
        let host = self.updated.remove(&instruction);
        let host = host.unwrap_or_else(|| self.translate(pointer, size, instruction.align(), flags));
        self.updated.extend(store.map(|store| (store, host)));
        instruction.set_operand(is_store.into(), host);
        if order == AtomicOrdering::NotAtomic {
            // A GPU forgives what the CPU's vector instructions do not.
            instruction.set_align(1);
            if !is_store && !instruction.is_volatile() && root(pointer).ty().address_space() == Some(CONSTANT) {
                ir.make_invariant(instruction);
            }
        }
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(super) fn bulk_access(&self, call: Value<'c>, is_fill: bool) {
        let (ir, args) = (self.ir, call.arguments());
        let (size, pointer) = (ir.int_cast(args[2], ir.int_type(64), false, ""), ir.pointer_type(0));
        let host = |index: u32, flags| {
            let align = call.int_attribute(Slot::Param(index), "align").unwrap_or(1);
            self.translate(args[index as usize], size, align, flags)
        };
        let source = if is_fill { args[1] } else { host(1, Access::COPIES) };
        let args = [host(0, Access::WRITES), source, size, ir.int(1, 0)];
        if is_fill {
            ir.call_intrinsic("llvm.memset", &[pointer, size.ty()], &args);
        } else {
            ir.call_intrinsic("llvm.memmove", &[pointer, pointer, size.ty()], &args);
        }
        replace(call, None);
    }

    pub(super) fn fence(&self, fence: Value<'c>) {
        let is_device_wide = self.is_device_wide(fence);
        if releases(fence.ordering()) {
            self.release(is_device_wide);
        }
        // A block's threads share one host thread.
        if !is_device_wide {
            fence.erase();
        }
    }

    fn is_device_wide(&self, atomic: Value<'c>) -> bool {
        !self.cx.vendor.block_scopes.iter().any(|scope| self.ir.has_scope(atomic, scope))
    }

    pub(super) fn release(&self, is_device_wide: bool) {
        if self.cx.config.checks == Checks::All {
            self.hook(hooks::release as _, self.ir.void_type(), &[self.ir.int(32, is_device_wide)]);
        }
    }

    /// Widens in a step of its own, since the quick instruction selector takes every pointer to have 64 bits.
    fn number(&self, pointer: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let exact = self.ir.int_type(self.ir.bits_of(pointer.ty()) as u32);
        self.ir.int_cast(self.ir.cast(Op::PtrToInt, pointer, exact, ""), ty, false, "")
    }

    /// A pointer's value as a generic address.
    pub fn address(&self, pointer: Value<'c>) -> Value<'c> {
        let ir = self.ir;
        let number = self.number(pointer, ir.int_type(64));
        aperture(pointer.ty()).map_or(number, |aperture| ir.binary(Op::Add, number, ir.int(64, aperture), ""))
    }

    /// The host's pointer for an access with the `flags` of [`Access`].
    pub fn translate(&self, pointer: Value<'c>, size: Value<'c>, align: u64, flags: u64) -> Value<'c> {
        let (ir, root) = (self.ir, root(pointer));
        let (host, word) = (ir.pointer_type(0), ir.int_type(64));
        if self.is_checked() && !self.is_plainly_inside(pointer, size, flags) {
            let access = Access::new(self.site(""), align, flags);
            let args = [self.address(root), self.address(pointer), size, ir.int(64, access.0)];
            let is_plain = flags & Access::ATOMIC == 0 && aperture(root.ty()).is_none();
            let (is_word, writes) = (is_plain && size.as_int() == Some(4) && align <= 4, flags & Access::WRITES != 0);
            let hook = match (is_word && self.cx.config.checks == Checks::All, writes) {
                (true, true) => hooks::word::<true> as _,
                (true, false) => hooks::word::<false> as _,
                (false, _) => hooks::access as _,
            };
            if self.cx.config.quick || writes || !is_plain {
                return self.hook(hook, host, &args);
            }
            let (read, more) = (self.cx.support.read, [ir.int(64, access.align_mask()), hook_address(ir, hook)]);
            let call = ir.call(read.global_type(), read, &[&[self.thread.block], &args[..], &more].concat(), "");
            if self.is_long {
                call.add_call_attribute(Slot::Function, ir.flag_attribute("noinline"));
            }
            return call;
        }
        let base = |word: Word| self.thread.word(ir, word as usize, host);
        let (shared, private, global) = (base(Word::SharedBase), self.thread.private, base(Word::GlobalBase));
        let offset = |base, by| ir.gep(ir.int_type(8), base, &[by], Wrap::Any, "");
        let number = ir.cast(Op::PtrToInt, pointer, word, "");
        let low = || ir.binary(Op::And, number, ir.int(64, u32::MAX), "");
        match (aperture(pointer.ty()).or(aperture(root.ty())), pointer.ty().address_space()) {
            (Some(SHARED_APERTURE), _) => offset(shared, low()),
            (Some(_), _) => offset(private, low()),
            (None, Some(0)) => {
                // Asking the root leaves the rest of the address to be analysed, and so vectorised.
                let distance = |base, aperture: u64| {
                    ir.binary(Op::Sub, ir.cast(Op::PtrToInt, base, word, ""), ir.int(64, aperture), "")
                };
                let spaces = [(shared, SHARED_APERTURE), (private, PRIVATE_APERTURE)];
                let choices = spaces.into_iter().filter(|_| root.ty().address_space() == Some(0));
                let distance = choices.fold(distance(global, 0), |otherwise, (base, aperture)| {
                    ir.select(has_bits(ir, self.address(root), aperture), distance(base, aperture), otherwise, "")
                });
                offset(pointer, distance)
            }
            (None, _) => offset(global, number),
        }
    }

    /// Whether the access is at a constant offset within a local variable, or reads the description of the launch.
    fn is_plainly_inside(&self, mut pointer: Value<'c>, size: Value<'c>, flags: u64) -> bool {
        let (ir, root) = (self.ir, root(pointer));
        let address = (root.opcode() == Some(Op::IntToPtr)).then(|| root.operand(0).as_int()).flatten();
        let offset = address.and_then(|address| (address as u64).checked_sub(self.launch_address()));
        let room =
            offset.and_then(|offset| ARGUMENTS_OFFSET.checked_sub(offset)).filter(|_| flags & Access::WRITES == 0);
        let Some(limit) = self.locals.get(&root).copied().or(room) else { return false };
        // A block's size is read from one of two places.
        let index = |index: Value<'c>| {
            let arm = |arm| index.operand(arm).as_int().filter(|&value| value >= 0);
            if index.is(Op::Select) && room.is_some() { Some(arm(1)?.max(arm(2)?)) } else { index.as_int() }
        };
        let mut start = Some(0i64);
        while pointer != root {
            if pointer.opcode() == Some(Op::GetElementPtr) {
                start = start.zip(constant_offset(ir, pointer, index)).and_then(|(a, b)| a.checked_add(b));
            }
            pointer = pointer.operand(0);
        }
        // The check at run time also finds what is misaligned.
        start.zip(size.as_int()).is_some_and(|(start, size)| {
            start >= 0 && size > 0 && start % size.min(16) == 0 && start as u64 + size as u64 <= limit
        })
    }

    /// Makes numbers of the addresses in an instruction, and arithmetic of a cast between address spaces.
    pub(super) fn resolve_addresses(&self, instruction: Value<'c>) -> Result<(), Error> {
        let ir = self.ir;
        ir.go_before(instruction);
        let callee = instruction.callee().map(|_| instruction.operands().count() as u32 - 1);
        for (index, operand) in (0..).zip(instruction.operands()) {
            if operand.is_constant() && Some(index) != callee && root(operand) != self.cx.support.function_table {
                instruction.set_operand(index, self.cx.layout.resolve(ir, operand)?);
            }
        }
        if instruction.is(Op::AddrSpaceCast) {
            let cast = self.each_lane(&[instruction.operand(0)], instruction.ty(), |from, to| self.cast(from[0], to));
            replace(instruction, Some(cast));
        } else if instruction.is(Op::PtrToInt) && aperture(instruction.operand(0).ty()).is_some() {
            replace(instruction, Some(self.number(instruction.operand(0), instruction.ty())));
        }
        Ok(())
    }

    /// Null is all ones in the spaces whose pointers are offsets.
    fn cast(&self, pointer: Value<'c>, to: Type<'c>) -> Value<'c> {
        let ir = self.ir;
        let number = ir.cast(Op::PtrToInt, pointer, ir.int_type(ir.bits_of(pointer.ty()) as u32), "");
        let equals = |null| ir.icmp(IntPredicate::EQ, number, null, "");
        let value = match (aperture(pointer.ty()), aperture(to)) {
            (Some(_), None) => ir.select(equals(number.ty().all_ones()), ir.int(64, 0), self.address(pointer), ""),
            (None, Some(_)) => {
                let offset = ir.binary(Op::And, self.address(pointer), ir.int(64, u32::MAX), "");
                ir.select(equals(number.ty().zero()), ir.int(64, -1), offset, "")
            }
            _ => number,
        };
        ir.cast(Op::IntToPtr, value, to, "")
    }
}

fn releases(order: AtomicOrdering) -> bool {
    use AtomicOrdering::*;
    matches!(order, Release | AcquireRelease | SequentiallyConsistent)
}
