//! The function through which the runner starts a kernel.

use std::mem::offset_of;

use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::targets::TargetMachine;
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Builder, Slot, Value, Wrap};

use super::body::Thread;
use super::effects::{MEETS, POLLS, SYNCHRONIZES};
use super::layout::ARGUMENTS_OFFSET;
use super::{Entry, ModuleCx, add_host_function};
use crate::Checks;
use crate::exec::{Block, Word};
use crate::interface::{Kernel, indirect_type};

/// Also fills in what `kernel` says about shared memory. The entry takes the values of a [`Thread`].
pub fn build<'c>(cx: &ModuleCx<'_, 'c>, kernel: &mut Kernel, name: &str, machine: &TargetMachine) -> Entry {
    let ir = cx.ir;
    let old = ir.function(&kernel.symbol).expect("kernels are kept");
    let waits = cx.effects.of(old) & (MEETS | SYNCHRONIZES | POLLS) != 0;

    let ty = ir.void_type().function(&Thread::types(ir), false);
    let entry = add_host_function(ir, name, ty, Linkage::External, machine);
    entry.add_attribute(Slot::Param(0), ir.int_attribute("dereferenceable", Word::Count as u64 * 8));
    entry.add_attribute(Slot::Param(0), ir.int_attribute("align", 8));
    let start = ir.new_block("");
    start.append_to(entry);
    ir.go_to_end(start);
    ir.clear_location();
    let mut thread = Thread::from_values(&entry.params());
    // A constant lets the checks for a full stack fold away.
    thread.top = ir.int(32, 0);
    let memory = thread.word(ir, Word::GlobalBase as usize, ir.pointer_type(0));
    let argument = |(index, value): (u32, Value<'c>)| {
        let address = cx.layout.launch + ARGUMENTS_OFFSET + kernel.params[index as usize].offset as u64;
        match indirect_type(old, index) {
            Some(_) => ir.cast(Op::IntToPtr, ir.int(64, address), value.ty(), ""),
            None => ir.load(value.ty(), ir.byte_gep(memory, address as i64, Wrap::Any, ""), 1, false, ""),
        }
    };
    let args: Vec<_> = (0..).zip(old.params()).map(argument).collect();
    let function = cx.replacements[&old];
    let call = |thread: Thread<'c>| {
        ir.call(function.global_type(), function, &[&thread.values()[..], &args].concat(), "");
    };
    if waits {
        call(thread);
    } else {
        function.add_attribute(Slot::Function, ir.flag_attribute("alwaysinline"));
        for_each_thread(ir, thread, 3, &|thread| {
            if cx.config.checks != Checks::None {
                let current = ir.byte_gep(thread.block, offset_of!(Block, current) as i64, Wrap::Forward, "");
                ir.store(ir.int_cast(thread.flat_index(ir), ir.int_type(64), false, ""), current, 8, false);
            }
            call(thread);
        });
    }
    ir.ret(None);

    let mut variables = Vec::from_iter(cx.effects.shared_variables(old));
    variables.sort_by_key(|variable| (cx.layout.addresses[variable], variable.name()));
    variables.dedup_by_key(|variable| cx.layout.addresses[variable]);
    let shared: Vec<_> = variables.iter().map(|&variable| cx.layout.shared_region(ir, variable)).collect();
    kernel.shared_size = shared.iter().map(|region| region.size).sum();
    kernel.uses_dynamic_shared = variables.iter().any(|variable| variable.is_declaration());
    let source = |root: Value<'c>| match old.params().iter().position(|&param| param == root) {
        Some(index) if indirect_type(old, index as u32).is_none() => {
            cx.layout.launch + ARGUMENTS_OFFSET + kernel.params[index].offset as u64
        }
        _ => cx.layout.addresses.get(&root).copied().unwrap_or(0),
    };
    let written = cx.effects.written(old, &cx.layout).map(|roots| roots.into_iter().map(source).collect());
    Entry { address: 0, waits, shared, written }
}

/// Loops over the first `dimensions` of the block.
fn for_each_thread<'c>(ir: &Builder<'c>, mut thread: Thread<'c>, dimensions: usize, body: &dyn Fn(Thread<'c>)) {
    let Some(dimension) = dimensions.checked_sub(1) else { return body(thread) };
    let size = thread.word(ir, Word::BlockSize as usize + dimension, ir.int_type(32));
    let here = || ir.block().expect("the entry is being written");
    let (before, header) = (here(), ir.append_block(""));
    ir.br(header);
    ir.go_to_end(header);
    let index = ir.phi(size.ty(), &[(ir.int(32, 0), before)], "");
    thread.index[dimension] = index;
    for_each_thread(ir, thread, dimension, body);
    let (next, after) = (ir.binary_nsw(Op::Add, index, ir.int(32, 1), ""), ir.append_block(""));
    index.add_incoming(next, here());
    ir.cond_br(ir.icmp(IntPredicate::SLT, next, size, ""), header, after);
    ir.go_to_end(after);
}
