//! Cuts an optimised AMDGPU module into parts, whose machine code can be generated at the same time and then linked.
//!
//! A kernel that calls no function gets the same code in any module, so runs of such kernels make the parts. The
//! first part also has the variables and all that involves a call, since registers and shared memory are allotted over
//! the whole call graph. The cuts depend on the module alone, never on the number of threads.

use std::cmp::Reverse;

use inkwell::GlobalVisibility;
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;
use llvm::ir::{Builder, Value};
use llvm::{Session, lazy};

/// Enough instructions that setting a part up costs little beside generating its code.
const LEAST_SIZE: usize = 1000;
/// Each part reads the declarations of the whole module.
const MOST_PARTS: usize = 64;
const SHARED: u32 = 3;

pub struct Partition {
    bitcode: Vec<u8>,
    /// The part of each function, in the module's order.
    owners: Vec<usize>,
    /// The instructions in each part.
    sizes: Vec<usize>,
}

impl Partition {
    /// `None` if the module is best left whole. Otherwise its local variables become hidden ones, for all parts to see.
    pub fn new(module: &Module<'_>) -> Option<Self> {
        let is_tied = lazy::has_top_level_assembly(module)
            || llvm::globals::aliases(module).next().is_some()
            || ["llvm.dbg.cu", "llvm.printf.fmts"].iter().any(|list| module.get_global_metadata_size(list) != 0);
        if is_tied {
            return None;
        }
        let functions = Builder::with(module, false, |ir| Vec::from_iter(ir.functions().into_iter().map(weigh)));
        let (owners, sizes) = assign(&functions);
        if sizes.len() < 2 {
            return None;
        }
        for variable in stored_variables(module).filter(|variable| is_local(*variable)) {
            if variable.get_name().is_empty() {
                variable.set_name("unnamed");
            }
            variable.set_linkage(Linkage::External);
            variable.set_visibility(GlobalVisibility::Hidden);
        }
        Some(Partition { bitcode: llvm::bitcode(module), owners, sizes })
    }

    /// The order of the parts that leaves threads least idle at the end.
    pub fn largest_first(&self) -> Vec<usize> {
        let mut parts = Vec::from_iter(0..self.sizes.len());
        parts.sort_by_key(|&part| Reverse(self.sizes[part]));
        parts
    }

    pub fn load<'s>(&'s self, session: &'s Session, part: usize) -> Module<'s> {
        let module = session.load_lazily(c"", &self.bitcode).expect("LLVM reads its own bitcode");
        let others = module.get_functions().zip(&self.owners).filter(|(_, owner)| **owner != part);
        others.for_each(|(function, _)| lazy::drop_body(function));
        assert!(lazy::read_bodies(&module), "LLVM reads its own bitcode");
        if part != 0 {
            Builder::with(&module, false, |ir| {
                let lists = ir.variables().into_iter().filter(|variable| variable.name().starts_with("llvm."));
                lists.for_each(Value::erase_variable);
            });
            stored_variables(&module).for_each(lazy::define_elsewhere);
        }
        module
    }
}

/// Those that take up room in the code object.
fn stored_variables<'c>(module: &Module<'c>) -> impl Iterator<Item = GlobalValue<'c>> {
    let is_shared =
        |variable: &GlobalValue| variable.as_pointer_value().get_type().get_address_space() == (SHARED as u16).into();
    module.get_globals().filter(move |variable| !variable.is_declaration() && !is_shared(variable))
}

fn is_local(variable: GlobalValue<'_>) -> bool {
    matches!(variable.get_linkage(), Linkage::Private | Linkage::Internal)
}

struct Weight {
    instructions: usize,
    is_movable: bool,
}

fn weigh(function: Value<'_>) -> Weight {
    let body = function.body();
    let is_kernel = function.calling_convention() == LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32;
    let is_movable = is_kernel && function.is_unused() && body.iter().all(|&step| stands_alone(step));
    Weight { instructions: body.len(), is_movable }
}

/// Inline assembly does not: it may use a label or a macro from another function.
fn stands_alone(instruction: Value<'_>) -> bool {
    match instruction.callee() {
        Some(callee) => {
            callee.is_function()
                && callee.name().starts_with("llvm.")
                && !instruction.arguments().into_iter().any(names_function)
        }
        None => !instruction.operands().any(names_function),
    }
}

fn names_function(operand: Value<'_>) -> bool {
    let has_operands = operand.is_constant() && (operand.opcode().is_some() || operand.is_composite());
    operand.is_function() || has_operands && operand.operands().any(names_function)
}

/// The part of each function, and the size of each part.
fn assign(functions: &[Weight]) -> (Vec<usize>, Vec<usize>) {
    let total = |is_movable| -> usize {
        functions
            .iter()
            .filter(|function| function.is_movable == is_movable)
            .map(|function| function.instructions)
            .sum()
    };
    let (mut left, mut sizes) = (total(true), vec![total(false)]);
    let least = LEAST_SIZE.max(left / MOST_PARTS);
    let owner = |function: &Weight| {
        if !function.is_movable {
            return 0;
        }
        if sizes[sizes.len() - 1] >= least && left >= least {
            sizes.push(0);
        }
        let part = sizes.len() - 1;
        sizes[part] += function.instructions;
        left -= function.instructions;
        part
    };
    (functions.iter().map(owner).collect(), sizes)
}
