//! Keeps functions away from a crash in LLVM 22's use of the 16-bit registers of gfx11 and later.
//!
//! A local array of bytes becomes a vector. If all lanes store the same byte at the same variable index, the vector is
//! in scalar registers, and the back end may copy half of one, which it cannot encode. Such a function keeps each
//! 16-bit value in a whole register, as on earlier GPUs. That changes no calling convention.

use inkwell::module::Module;
use inkwell::values::InstructionOpcode as Opcode;
use llvm::ir::{Builder, Slot, Value};

use super::uniformity::divergent_values;

const FEATURES: &str = "target-features";

pub fn avoid_scalar_byte_vectors(module: &Module<'_>) {
    Builder::with(module, false, |ir| {
        for function in ir.functions() {
            let features = function.text_attribute(Slot::Function, FEATURES).unwrap_or_default();
            if features.contains("+gfx11-insts") && has_scalar_byte_vector(function) {
                function
                    .add_attribute(Slot::Function, ir.text_attribute(FEATURES, &format!("{features},-real-true16")));
            }
        }
    });
}

fn has_scalar_byte_vector(function: Value<'_>) -> bool {
    let mut stores = function.body();
    // Four bytes are handled as one word.
    stores.retain(|store| {
        store.is(Opcode::InsertElement)
            && !store.operand(2).is_constant()
            && store.ty().as_vector().is_some_and(|(element, count)| element.int_bits() == Some(8) && count > 4)
    });
    !stores.is_empty() && {
        let divergent = divergent_values(function);
        stores.iter().any(|store| !divergent.contains(store))
    }
}
