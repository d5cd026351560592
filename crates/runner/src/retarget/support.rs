//! The few functions that rewritten code calls besides the runner's hooks.

use std::mem::offset_of;
use std::sync::Once;

use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::targets::TargetMachine;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Block, Builder, Slot, Type, Value, Wrap};
use llvm::jit;

use super::add_host_function;
use crate::exec::{WINDOWS, Window, Word, hooks};

pub struct Support<'c> {
    /// Takes a condition and then the arguments of [`hooks::fail`].
    pub fail_if: Value<'c>,
    /// Takes the arguments of [`hooks::access`], an alignment mask and the hook to fall back on, for a plain read.
    pub read: Value<'c>,
    /// The host's address of each function that has a device address.
    pub function_table: Value<'c>,
}

/// Calls a function of this process.
pub fn call_hook<'c>(ir: &Builder<'c>, hook: *const (), result: Type<'c>, args: &[Value<'c>]) -> Value<'c> {
    let ty = result.function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>(), false);
    ir.call(ty, hook_address(ir, hook), args, "")
}

pub fn hook_address<'c>(ir: &Builder<'c>, hook: *const ()) -> Value<'c> {
    ir.cast(Op::IntToPtr, ir.int(64, hook as u64), ir.pointer_type(0), "")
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
        let (fail_if, [failed, passed]) = begin(ir, ty, machine);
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
        Support { fail_if, read: define_read(ir, machine), function_table }
    }
}

/// Starts a function that will be inlined, and gives the two blocks that it chooses between.
fn begin<'c>(ir: &Builder<'c>, ty: Type<'c>, machine: &TargetMachine) -> (Value<'c>, [Block<'c>; 2]) {
    let function = add_host_function(ir, "runner.support", ty, Linkage::Internal, machine);
    function.add_attribute(Slot::Function, ir.flag_attribute("alwaysinline"));
    let [entry, first, second] = [(); 3].map(|()| ir.new_block(""));
    [entry, first, second].into_iter().for_each(|block| block.append_to(function));
    ir.clear_location();
    ir.go_to_end(entry);
    (function, [first, second])
}

/// A read within the [`Window`] of its site needs no call.
fn define_read<'c>(ir: &Builder<'c>, machine: &TargetMachine) -> Value<'c> {
    let (pointer, word) = (ir.pointer_type(0), ir.int_type(64));
    let (read, [known, unknown]) =
        begin(ir, pointer.function(&[pointer, word, word, word, word, word, pointer], false), machine);
    let [block, root, address, size, access, align_mask, hook] = read.params()[..] else {
        unreachable!("it has seven")
    };
    let slot = ir.binary(Op::URem, ir.binary(Op::And, access, word.int(u32::MAX), ""), word.int(WINDOWS as u64), "");
    let windows = ir.byte_gep(block, Word::Count as i64 * 8, Wrap::Forward, "");
    let window = ir.gep(ir.int_type(8).array(size_of::<Window>() as u64), windows, &[slot], Wrap::Forward, "");
    let load = |base, offset: usize, ty| ir.load(ty, ir.byte_gep(base, offset as i64, Wrap::Forward, ""), 8, false, "");
    let (start, length) = (load(window, offset_of!(Window, start), word), load(window, offset_of!(Window, size), word));
    let [from_root, offset] = [root, address].map(|address| ir.binary(Op::Sub, address, start, ""));
    let tests = [
        ir.icmp(IntPredicate::ULT, from_root, length, ""),
        ir.icmp(IntPredicate::ULT, offset, length, ""),
        ir.icmp(IntPredicate::ULE, size, ir.binary(Op::Sub, length, offset, ""), ""),
        ir.icmp(IntPredicate::EQ, ir.binary(Op::And, address, align_mask, ""), word.zero(), ""),
    ];
    let is_inside = tests[1..].iter().fold(tests[0], |all, &test| ir.binary(Op::And, all, test, ""));
    ir.cond_br(ir.call_intrinsic("llvm.expect", &[is_inside.ty()], &[is_inside, ir.int(1, 1)]), known, unknown);
    ir.go_to_end(known);
    let base = load(block, Word::GlobalBase as usize * 8, pointer);
    ir.make_invariant(base);
    ir.ret(Some(ir.gep(ir.int_type(8), base, &[address], Wrap::Any, "")));
    ir.go_to_end(unknown);
    let hook_type = pointer.function(&[pointer, word, word, word, word], false);
    ir.ret(Some(ir.call(hook_type, hook, &[block, root, address, size, access], "")));
    read
}

/// Makes a plain access of a masked one whose lanes are all on. They nearly always are under `if (i < n)`, and some CPUs
/// take twenty times as long over a masked store, and stream memory at half the speed with masked loads.
pub fn unmask_accesses(ir: &Builder<'_>, machine: &TargetMachine) {
    for masked in ir.functions() {
        let is_store = masked.name().starts_with("llvm.masked.store.");
        if !is_store && !masked.name().starts_with("llvm.masked.load.") {
            continue;
        }
        let (access, [whole, partial]) = begin(ir, masked.global_type(), machine);
        masked.replace_uses(access);
        let params = access.params();
        let (pointer, mask) = (params[usize::from(is_store)], params[usize::from(is_store) + 1]);
        let give = |result| ir.ret((!is_store).then_some(result));
        ir.cond_br(ir.call_intrinsic("llvm.vector.reduce.and", &[mask.ty()], &[mask]), whole, partial);
        ir.go_to_end(whole);
        give(match is_store {
            true => ir.store(params[0], pointer, 1, false),
            false => ir.load(masked.global_type().result(), pointer, 1, false, ""),
        });
        ir.go_to_end(partial);
        give(ir.call(masked.global_type(), masked, &params, ""));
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
    fn widen(register: f32) -> f32 {
        half::f16::from_bits(register.to_bits() as u16).to_f32()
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
            c"__divti3" => |x: i128, y: i128| -> i128 { x.checked_div(y).unwrap_or(x) }
            c"__modti3" => |x: i128, y: i128| -> i128 { x.checked_rem(y).unwrap_or(0) }
            c"__udivti3" => |x: u128, y: u128| -> u128 { x.checked_div(y).unwrap_or(x) }
            c"__umodti3" => |x: u128, y: u128| -> u128 { x.checked_rem(y).unwrap_or(0) }
            c"__fixsfti" => |x: f32| -> i128 { x as i128 }
            c"__fixdfti" => |x: f64| -> i128 { x as i128 }
            c"__fixhfti" => |x: f32| -> i128 { widen(x) as i128 }
            c"__fixunssfti" => |x: f32| -> u128 { x as u128 }
            c"__fixunsdfti" => |x: f64| -> u128 { x as u128 }
            c"__fixunshfti" => |x: f32| -> u128 { widen(x) as u128 }
            c"__floattisf" => |x: i128| -> f32 { x as f32 }
            c"__floattidf" => |x: i128| -> f64 { x as f64 }
            c"__floattihf" => |x: i128| -> f32 { narrow(half::f16::from_f32(x as f32).to_bits()) }
            c"__floatuntisf" => |x: u128| -> f32 { x as f32 }
            c"__floatuntidf" => |x: u128| -> f64 { x as f64 }
            c"__floatuntihf" => |x: u128| -> f32 { narrow(half::f16::from_f32(x as f32).to_bits()) }
            c"__extendhfsf2" => |x: f32| -> f32 { widen(x) }
            c"__extendhfdf2" => |x: f32| -> f64 { widen(x).into() }
            c"__truncsfhf2" => |x: f32| -> f32 { narrow(half::f16::from_f32(x).to_bits()) }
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
