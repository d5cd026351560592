//! Inlines small functions and puts plain local variables in registers, without losing an access that could be wrong.

use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use inkwell::values::InstructionOpcode as Op;
use llvm::globals;
use llvm::ir::{Builder, Slot, Value};

use super::constants::constant_offset;
use super::{location, run_passes, scoped_atomics};
use crate::error::Error;
use crate::interface::Kernel;
use crate::vendor::Vendor;
use crate::{Checks, Config};

/// A call to this keeps a local variable in memory.
const PIN: &str = "runner.pin";

pub fn simplify(
    module: &Module<'_>,
    machine: &TargetMachine,
    vendor: &Vendor,
    config: &Config,
    kernels: &[Kernel],
) -> Result<(), Error> {
    let checked = config.checks != Checks::None;
    Builder::with(module, true, |ir| {
        ir.aliases().into_iter().for_each(|(alias, target)| alias.replace_uses(target));
        ir.variables().into_iter().filter(|list| list.name().starts_with("llvm.")).for_each(Value::erase_variable);
        ir.functions().into_iter().for_each(|function| cut_emulated(ir, vendor, function));
        ir.functions().into_iter().for_each(|function| scoped_atomics::expand(ir, function));
    });
    let functions = module.get_functions().map(|function| function.as_global_value());
    functions
        .chain(globals::aliases(module))
        .filter(|global| !global.is_declaration())
        .for_each(globals::make_internal);
    Builder::with(module, true, |ir| {
        // The host may set any variable, even one that no code names.
        definitions(ir.variables()).filter(|variable| !variable.is_read_only()).for_each(export);
        kernels.iter().filter_map(|kernel| ir.function(&kernel.symbol)).for_each(export);
    });
    run_passes(module, machine, "globaldce")?;

    Builder::with(module, true, |ir| {
        let is_located = |function: Value| function.body().into_iter().any(|step| location(step).is_some());
        let has_lines = definitions(ir.functions()).any(is_located);
        for function in definitions(ir.functions()) {
            if function.text_attribute(Slot::Function, "denormal-fp-math-f32").is_some_and(|mode| mode.contains("sign"))
            {
                let why = "cannot run code that flushes denormals; pass -fno-gpu-flush-denormals-to-zero";
                return Err(Error::Invalid(why.to_owned()));
            }
            for name in ["optnone", "noinline", "target-cpu", "target-features"] {
                function.remove_attribute(name);
            }
            // A finding in a header then points at the user's call.
            if has_lines && !is_located(function) && function.params().iter().any(|p| p.ty().address_space().is_some())
            {
                function.add_attribute(Slot::Function, ir.flag_attribute("alwaysinline"));
            }
            own_memory(ir, function, checked);
        }
        Ok(())
    })?;
    if !checked {
        return run_passes(module, machine, "cgscc(inline,function(sroa,early-cse,simplifycfg)),globaldce");
    }
    // The first round frees the pointers that inlining reveals from the slots that they were passed through.
    for passes in ["function(sroa),cgscc(inline)", "function(sroa)", "function(sroa),globaldce"] {
        Builder::with(module, true, |ir| definitions(ir.functions()).for_each(|function| pin_locals(ir, function)));
        run_passes(module, machine, passes)?;
        Builder::with(module, true, |ir| {
            let pins = ir.function(PIN).into_iter().flat_map(Value::users);
            pins.collect::<Vec<_>>().into_iter().for_each(Value::erase);
        });
    }
    Ok(())
}

fn definitions(globals: Vec<Value<'_>>) -> impl Iterator<Item = Value<'_>> {
    globals.into_iter().filter(|global| !global.is_declaration())
}

fn export(global: Value<'_>) {
    global.set_linkage(Linkage::External);
}

/// Leaves a declaration in place of a library function that the runner provides.
fn cut_emulated<'c>(ir: &Builder<'c>, vendor: &Vendor, function: Value<'c>) {
    let name = function.name();
    if !function.is_declaration() && name.starts_with("__") && vendor.emulation(&name).is_some() {
        function.set_name("");
        function.replace_uses(ir.add_function(&name, function.global_type()));
    }
}

/// Copies what is passed by value. With `zeroed`, local variables start at zero, so that even a kernel which reads one
/// too early is repeatable.
fn own_memory<'c>(ir: &Builder<'c>, function: Value<'c>, zeroed: bool) {
    for step in function.body() {
        if step.callee().is_some_and(|callee| callee.name().starts_with("llvm.lifetime.")) {
            step.erase();
        }
    }
    let entry = function.blocks()[0].instructions();
    let Some(&start) = entry.iter().find(|step| !step.is(Op::Alloca)) else { return };
    ir.go_before(start);
    ir.clear_location();
    for &slot in entry.iter().take_while(|&&step| step != start).filter(|_| zeroed) {
        if let Some(size) = local_size(ir, slot) {
            ir.memset(slot, slot.align(), 0, size, false);
        }
    }
    for (index, param) in (0..).zip(function.params()) {
        if let Some(ty) = function.type_attribute(Slot::Param(index), "byval") {
            let align = function.int_attribute(Slot::Param(index), "align").unwrap_or(ir.align_of(ty));
            ir.go_before(function.blocks()[0].instructions()[0]);
            ir.clear_location();
            let slot = ir.alloca(ty, align, &format!("{}.copy", param.name()));
            param.replace_uses(ir.cast(Op::AddrSpaceCast, slot, param.ty(), ""));
            ir.memcpy((slot, align), (param, 1), ir.size_of(ty), false);
        }
    }
}

/// `None` if it is known only at run time.
pub fn local_size<'c>(ir: &Builder<'c>, slot: Value<'c>) -> Option<u64> {
    ir.size_of(slot.allocated_type()).checked_mul(slot.operand(0).as_int()?.try_into().ok()?)
}

/// The pass that puts variables in registers would drop an access out of bounds.
fn pin_locals<'c>(ir: &Builder<'c>, function: Value<'c>) {
    let ty = ir.void_type().function(&[], true);
    let pin = ir.function(PIN).unwrap_or_else(|| ir.add_function(PIN, ty));
    for slot in function.body().into_iter().filter(|step| step.is(Op::Alloca)) {
        if !local_size(ir, slot).is_some_and(|size| stays_inside(ir, slot, size)) {
            ir.go_before(slot.next_instruction().expect("a block ends in a branch"));
            ir.call(ty, pin, &[slot], "");
        }
    }
}

/// Whether every use of `slot` is an aligned access at a constant offset within `size` bytes.
fn stays_inside<'c>(ir: &Builder<'c>, slot: Value<'c>, size: u64) -> bool {
    let mut pending = vec![(slot, 0i64)];
    while let Some((pointer, offset)) = pending.pop() {
        let fits = |length: u64| u64::try_from(offset).is_ok_and(|start| start.saturating_add(length) <= size);
        let is_aligned = |align: u64| offset % align.clamp(1, 16) as i64 == 0;
        for user in pointer.users() {
            let is_safe = match user.opcode() {
                Some(Op::Load | Op::Store) if !is_aligned(user.align()) => false,
                Some(Op::Load) => fits(ir.stored_size_of(user.ty())),
                Some(Op::Store) => user.operand(0) != pointer && fits(ir.stored_size_of(user.operand(0).ty())),
                Some(Op::AddrSpaceCast | Op::GetElementPtr) => {
                    let step =
                        if user.is(Op::AddrSpaceCast) { Some(0) } else { constant_offset(ir, user, Value::as_int) };
                    pending.extend(step.map(|step| (user, offset.wrapping_add(step))));
                    step.is_some()
                }
                Some(Op::Call) => match user.callee().map(Value::name).unwrap_or_default() {
                    name if name.starts_with("llvm.mem") => user.operand(2).as_int().is_some_and(|n| fits(n as u64)),
                    name => name.starts_with("llvm.lifetime."),
                },
                _ => false,
            };
            if !is_safe {
                return false;
            }
        }
    }
    true
}
