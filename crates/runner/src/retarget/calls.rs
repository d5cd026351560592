//! Rewrites calls: to the module's functions, through pointers, and to what must be emulated.

use inkwell::values::InstructionOpcode as Op;
use inkwell::{AtomicOrdering, IntPredicate};
use llvm::ir::{Type, Value, Wrap};

use super::body::{BodyCx, replace};
use super::effects::{MEETS, SYNCHRONIZES};
use super::support::call_hook;
use crate::exec::Operands;
use crate::exec::hooks::{self, Failure};
use crate::interface::source_name;
use crate::memory::FUNCTIONS;
use crate::vendor::{Emulation, FACTOR_WORDS};

/// The mnemonic of assembly that is one instruction, whose operands are the result and then the inputs, in order.
fn only_instruction<'t>(text: &'t str, call: Value<'_>) -> Option<&'t str> {
    let (mnemonic, operands) = text.trim().strip_suffix(';')?.split_once(char::is_whitespace)?;
    let in_order = (0..=call.arguments().len()).map(|index| format!("${index}"));
    (!call.ty().is_void() && operands.split(',').map(str::trim).eq(in_order)).then_some(mnemonic)
}

impl<'c> BodyCx<'_, 'c> {
    pub(super) fn call(&self, call: Value<'c>, effects: u8) {
        let callee = call.callee().expect("it is a call");
        if let Some(&function) = self.cx.replacements.get(&callee) {
            return self.call_function(call, function, effects);
        }
        if let Some(emulation) = self.cx.vendor.emulation_of(callee) {
            return self.emulate(call, emulation);
        }
        if let Some((text, constraints)) = callee.as_assembly() {
            return match only_instruction(&text, call).and_then(|mnemonic| self.cx.vendor.emulation(mnemonic)) {
                Some(emulation) => self.emulate(call, emulation),
                None => self.assembly(call, &text, &constraints),
            };
        }
        if !callee.is_function() {
            return self.call_function(call, self.look_up(callee), effects);
        }
        let name = callee.name();
        let has_pointer = |value: &Value| {
            let ty = value.ty();
            ty.as_vector().map_or(ty, |(lane, _)| lane).address_space().is_some()
        };
        match name.strip_prefix("llvm.").map(|rest| rest.split('.').next().unwrap_or(rest)) {
            None => self.refuse(call, &format!("'{}', which no input defines", source_name(&name))),
            Some(family @ ("memcpy" | "memmove" | "memset")) => self.bulk_access(call, family == "memset"),
            Some("ptrmask" | "objectsize" | "is") => {}
            Some("amdgcn" | "nvvm" | "r600" | "write_register") => self.refuse(call, &name),
            Some(_) if call.arguments().iter().chain([&call]).any(has_pointer) => self.refuse(call, &name),
            Some(_) => {}
        }
    }

    fn call_function(&self, call: Value<'c>, function: Value<'c>, effects: u8) {
        let (ir, waits) = (self.ir, effects & (MEETS | SYNCHRONIZES) != 0);
        if waits {
            self.hook(hooks::enter as _, ir.void_type(), &[ir.int(32, self.site(""))]);
        }
        let args = [&self.thread.values()[..], &call.arguments()].concat();
        let ty = call.ty().function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>(), false);
        let result = ir.call(ty, function, &args, "");
        if waits {
            self.hook(hooks::leave as _, ir.void_type(), &[]);
        }
        replace(call, Some(result));
    }

    /// The host's function for a device address.
    fn look_up(&self, pointer: Value<'c>) -> Value<'c> {
        let (ir, host) = (self.ir, self.ir.pointer_type(0));
        let offset = ir.binary(Op::Sub, self.address(pointer), ir.int(64, FUNCTIONS), "");
        // Rotating makes a huge index of an address between two functions.
        let index = ir.call_intrinsic("llvm.fshr", &[offset.ty()], &[offset, offset, ir.int(64, 4)]);
        let count = ir.int(64, self.cx.layout.callable.len() as u64);
        self.fail_if(ir.icmp(IntPredicate::UGE, index, count, ""), Failure::BadCall, "");
        ir.load(host, ir.gep(host, self.cx.support.function_table, &[index], Wrap::Any, ""), 8, false, "")
    }

    /// A statement without instructions only hides values from the optimiser: each output is the input tied to it.
    fn assembly(&self, call: Value<'c>, text: &str, constraints: &str) {
        let is_empty = text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with([';', '/']));
        let inputs = constraints.split(',').filter(|constraint| !constraint.starts_with(['=', '~']));
        let tied: Vec<_> = inputs.zip(call.arguments()).collect();
        let output = |index: u32, ty: Type<'c>| {
            let input = tied.iter().find(|(constraint, input)| constraint.parse() == Ok(index) && input.ty() == ty);
            input.map(|&(_, input)| input)
        };
        let ty = call.ty();
        let value = if ty.is_struct() {
            let insert = |record, (index, ty)| Some(self.ir.insert_field(record, output(index, ty)?, index));
            (0..).zip(ty.fields()).try_fold(ty.poison(), insert)
        } else {
            output(0, ty)
        };
        if is_empty && (ty.is_void() || value.is_some()) {
            replace(call, value);
        } else {
            self.refuse(call, &format!("the inline assembly \"{}\"", text.trim().escape_debug()));
        }
    }

    fn emulate(&self, call: Value<'c>, emulation: Emulation) {
        let (ir, args, ty) = (self.ir, call.arguments(), call.ty());
        let (hook, function): (*const (), *const ()) = match emulation {
            Emulation::Ignore => return replace(call, None),
            Emulation::Inline(build) => {
                return match build(self, &args, ty) {
                    Some(value) => replace(call, Some(value)),
                    None => self.refuse(call, &call.callee().map(Value::name).unwrap_or_default()),
                };
            }
            Emulation::Real(function) => {
                let apply = |args: &[Value<'c>], ty| self.through_doubles(function, args, ty);
                return replace(call, Some(self.each_lane(&args, ty, apply)));
            }
            Emulation::Trap => {
                self.fail(Failure::Trap, "");
                return replace(call, None);
            }
            Emulation::Fence { device_wide } => {
                self.release(device_wide);
                ir.fence(AtomicOrdering::SequentiallyConsistent, if device_wide { "" } else { "singlethread" });
                return replace(call, None);
            }
            Emulation::Matrix(function) => return self.multiply_matrices(call, function as _),
            Emulation::Bits(function) => (hooks::bits as _, function as _),
            Emulation::Service(function) | Emulation::Barrier(function) => (hooks::service as _, function as _),
            Emulation::Wave(function) => (hooks::wave as _, function as _),
            Emulation::MaskedWave(function) => (hooks::masked_wave as _, function as _),
        };
        let operands: Option<Vec<_>> =
            args.iter().filter(|arg| arg.ty().is_sized()).map(|&arg| self.to_bits(arg)).collect();
        let Some(operands) = operands.filter(|all| all.len() <= Operands::default().len()) else {
            return self.refuse(call, &call.callee().map(Value::name).unwrap_or_default());
        };
        let bits = self.hook_with_operands(hook, function, &operands);
        replace(call, (!ty.is_void()).then(|| self.with_bits(bits, ty)));
    }

    fn hook_with_operands(&self, hook: *const (), function: *const (), operands: &[Value<'c>]) -> Value<'c> {
        let ir = self.ir;
        for index in 0..Operands::default().len() {
            let value = operands.get(index).copied().unwrap_or(ir.int(64, 0));
            ir.store(value, ir.byte_gep(self.operands, index as i64 * 8, Wrap::Forward, ""), 8, false);
        }
        let args = [ir.int(64, function as u64), self.operands, ir.int(32, self.site("")), self.flat_index()];
        self.hook(hook, ir.int_type(64), &args)
    }

    /// Operands after the three matrices would move data between lanes first.
    fn multiply_matrices(&self, call: Value<'c>, function: *const ()) {
        let (ir, args) = (self.ir, call.arguments());
        let Some((lane_type, lanes)) = call.ty().as_vector().filter(|_| args[3..].iter().all(|arg| arg.is_zero()))
        else {
            return self.refuse(call, &call.callee().map(Value::name).unwrap_or_default());
        };
        let words = |&factor: &Value<'c>| {
            let bits = ir.cast(Op::BitCast, factor, ir.int_type(ir.bits_of(factor.ty()) as u32), "");
            let bits = ir.int_cast(bits, ir.int_type(64 * FACTOR_WORDS as u32), false, "");
            let words = ir.cast(Op::BitCast, bits, ir.int_type(64).vector(FACTOR_WORDS as u32), "");
            (0..FACTOR_WORDS as u32).map(move |word| ir.extract_lane(words, ir.int(32, word), ""))
        };
        let factors: Vec<_> = args[..2].iter().flat_map(words).collect();
        let result = (0..lanes).map(|lane| ir.int(64, lane)).fold(args[2], |sums, lane| {
            let own = [lane].into_iter().chain(self.to_bits(ir.extract_lane(sums, lane, "")));
            let bits =
                self.hook_with_operands(hooks::wave as _, function, &own.chain(factors.clone()).collect::<Vec<_>>());
            ir.insert_lane(sums, self.with_bits(bits, lane_type), lane, "")
        });
        replace(call, Some(result));
    }

    fn through_doubles(&self, function: fn(f64, f64) -> f64, args: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        let (ir, double) = (self.ir, self.ir.double_type());
        let wide = |index: usize| args.get(index).map_or(double.zero(), |&arg| ir.cast(Op::FPExt, arg, double, ""));
        let args = [ir.int(64, function as usize as u64), wide(0), wide(1)];
        ir.cast(Op::FPTrunc, call_hook(ir, hooks::real as _, double, &args), ty, "")
    }

    /// `None` for what does not fit in 64 bits.
    pub(super) fn to_bits(&self, value: Value<'c>) -> Option<Value<'c>> {
        let (ir, ty) = (self.ir, value.ty());
        if ty.address_space().is_some() {
            return Some(ir.cast(Op::PtrToInt, value, ir.int_type(64), ""));
        }
        let is_plain = match ty.as_vector() {
            Some((lane, _)) => lane.address_space().is_none(),
            None => ty.is_sized() && !ty.is_struct() && ty.as_sequence().is_none(),
        };
        (is_plain && ir.bits_of(ty) <= 64).then(|| {
            let number = ir.cast(Op::BitCast, value, ir.int_type(ir.bits_of(ty) as u32), "");
            ir.int_cast(number, ir.int_type(64), false, "")
        })
    }

    /// A struct's fields take 32 bits each.
    fn with_bits(&self, bits: Value<'c>, ty: Type<'c>) -> Value<'c> {
        let ir = self.ir;
        if ty.is_struct() {
            return (0..).zip(ty.fields()).fold(ty.poison(), |record, (index, field)| {
                let bits = ir.binary(Op::LShr, bits, ir.int(64, index * 32), "");
                ir.insert_field(record, self.with_bits(bits, field), index)
            });
        }
        let number = ir.int_cast(bits, ir.int_type(ir.bits_of(ty) as u32), false, "");
        ir.cast(if ty.address_space().is_some() { Op::IntToPtr } else { Op::BitCast }, number, ty, "")
    }
}
