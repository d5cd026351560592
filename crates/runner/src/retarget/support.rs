//! The few functions that rewritten code calls besides the runner's hooks.

use std::sync::Once;

use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::targets::TargetMachine;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Builder, Slot, Type, Value};
use llvm::jit;

use super::add_host_function;
use crate::exec::hooks;

pub struct Support<'c> {
    /// Takes a condition and then the arguments of [`hooks::fail`].
    pub fail_if: Value<'c>,
    /// The host's address of each function that has a device address.
    pub function_table: Value<'c>,
}

/// Calls a function of this process.
pub fn call_hook<'c>(ir: &Builder<'c>, hook: *const (), result: Type<'c>, args: &[Value<'c>]) -> Value<'c> {
    let ty = result.function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>(), false);
    ir.call(ty, ir.cast(Op::IntToPtr, ir.int(64, hook as u64), ir.pointer_type(0), ""), args, "")
}

impl<'c> Support<'c> {
    pub fn new<'a>(
        ir: &Builder<'c>,
        machine: &TargetMachine,
        callable: impl Iterator<Item = Option<&'a Value<'c>>>,
    ) -> Self
    where
        'c: 'a,
    {
        let (pointer, int) = (ir.pointer_type(0), ir.int_type(32));
        let ty = ir.void_type().function(&[ir.int_type(1), pointer, int, int, int, int, int], false);
        let fail_if = add_host_function(ir, "runner.fail_if", ty, Linkage::Internal, machine);
        fail_if.add_attribute(Slot::Function, ir.flag_attribute("alwaysinline"));
        let [entry, failed, passed] = [(); 3].map(|()| ir.new_block(""));
        [entry, failed, passed].into_iter().for_each(|block| block.append_to(fail_if));
        ir.clear_location();
        ir.go_to_end(entry);
        ir.cond_br(fail_if.params()[0], failed, passed);
        ir.go_to_end(failed);
        call_hook(ir, hooks::fail as _, ir.void_type(), &fail_if.params()[1..]);
        ir.unreachable();
        ir.go_to_end(passed);
        ir.ret(None);

        let functions: Vec<_> = callable.flatten().copied().collect();
        let function_table = ir.add_variable("runner.functions", pointer.array(functions.len() as u64), 0);
        function_table.set_initializer(pointer.array_of(&functions));
        function_table.set_linkage(Linkage::Internal);
        function_table.set_read_only(true);
        Support { fail_if, function_table }
    }
}

/// Whether the bits of `mask` are set in a 64-bit value.
pub fn has_bits<'c>(ir: &Builder<'c>, value: Value<'c>, mask: u64) -> Value<'c> {
    ir.icmp(IntPredicate::NE, ir.binary(Op::And, value, ir.int(64, mask), ""), ir.int(64, 0), "")
}

/// The back end makes calls of the exact operations that the CPU lacks. They are ours, not the host's libraries'.
pub fn provide_math() {
    macro_rules! provide {
        ($($symbol:literal => |$($name:ident: $ty:ty),*| -> $result:ty $body:block)*) => {$({
            extern "C" fn function($($name: $ty),*) -> $result $body
            jit::provide($symbol, function as *const ());
        })*};
    }
    // A 16-bit float travels in the low bits of a floating-point register.
    fn narrow(bits: u16) -> f32 {
        f32::from_bits(bits.into())
    }
    static PROVIDE: Once = Once::new();
    PROVIDE.call_once(|| {
        provide! {
            c"fmod" => |x: f64, y: f64| -> f64 { libm::fmod(x, y) }
            c"fmodf" => |x: f32, y: f32| -> f32 { libm::fmodf(x, y) }
            c"fma" => |x: f64, y: f64, z: f64| -> f64 { libm::fma(x, y, z) }
            c"fmaf" => |x: f32, y: f32, z: f32| -> f32 { libm::fmaf(x, y, z) }
            c"ldexp" => |x: f64, power: i32| -> f64 { libm::ldexp(x, power) }
            c"ldexpf" => |x: f32, power: i32| -> f32 { libm::ldexpf(x, power) }
            c"frexp" => |x: f64, power: &mut i32| -> f64 { let parts = libm::frexp(x); *power = parts.1; parts.0 }
            c"frexpf" => |x: f32, power: &mut i32| -> f32 { let parts = libm::frexpf(x); *power = parts.1; parts.0 }
            c"__truncsfbf2" => |x: f32| -> f32 { narrow(half::bf16::from_f32(x).to_bits()) }
            c"__truncdfbf2" => |x: f64| -> f32 { narrow(half::bf16::from_f32(round_to_odd(x)).to_bits()) }
            c"__truncdfhf2" => |x: f64| -> f32 { narrow(half::f16::from_f32(round_to_odd(x)).to_bits()) }
        }
    });
}

/// Narrows so that a second, coarser rounding gives what a single one would.
fn round_to_odd(wide: f64) -> f32 {
    let near = wide as f32;
    if wide.is_nan() || f64::from(near) == wide {
        return near;
    }
    f32::from_bits((near.to_bits() - u32::from(f64::from(near).abs() > wide.abs())) | 1)
}
