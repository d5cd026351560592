//! Memory orders and scopes, which are numbers that need not be constant.

use inkwell::AtomicOrdering::{self, *};
use llvm::ir::{Builder, Value};

/// What each value of an argument means.
pub struct Choices<T: 'static> {
    cases: &'static [(&'static [i32], T)],
    /// Also the meaning of values that are not valid, which only a variable can have.
    default: T,
}

const ACQUIRE: (&[i32], AtomicOrdering) = (&[1, 2], Acquire);
const RELEASE: (&[i32], AtomicOrdering) = (&[3], Release);
const SEQ_CST: (&[i32], AtomicOrdering) = (&[5], SequentiallyConsistent);

pub const ORDERS: Choices<AtomicOrdering> =
    Choices { cases: &[ACQUIRE, RELEASE, (&[4], AcquireRelease), SEQ_CST], default: Monotonic };
pub const LOAD_ORDERS: Choices<AtomicOrdering> = Choices { cases: &[ACQUIRE, SEQ_CST], default: Monotonic };
/// A compare-exchange that fails only loads, so it keeps the acquiring half of its order.
pub const FAILURE_ORDERS: Choices<AtomicOrdering> =
    Choices { cases: &[(&[1, 2, 4], Acquire), SEQ_CST], default: Monotonic };
pub const STORE_ORDERS: Choices<AtomicOrdering> = Choices { cases: &[RELEASE, SEQ_CST], default: Monotonic };

/// `__MEMORY_SCOPE_*`.
pub const MEMORY_SCOPES: Choices<&str> = Choices {
    cases: &[(&[1], "agent"), (&[2], "workgroup"), (&[5], "cluster"), (&[3], "wavefront"), (&[4], "singlethread")],
    default: "",
};

/// `__HIP_MEMORY_SCOPE_*`.
pub const HIP_SCOPES: Choices<&str> = Choices {
    cases: &[(&[1], "singlethread"), (&[2], "wavefront"), (&[3], "workgroup"), (&[6], "cluster"), (&[4], "agent")],
    default: "",
};

/// `__OPENCL_MEMORY_SCOPE_*`.
pub const OPENCL_SCOPES: Choices<&str> = Choices {
    cases: &[(&[0], "singlethread"), (&[1], "workgroup"), (&[2], "agent"), (&[4], "wavefront")],
    default: "",
};

/// The weakness of a compare-exchange.
pub const FLAG: Choices<bool> = Choices { cases: &[(&[0], false)], default: true };

impl<T: Copy> Choices<T> {
    pub fn pick(&self, number: i128) -> T {
        let case = self.cases.iter().find(|(numbers, _)| numbers.iter().any(|&case| number == case.into()));
        case.map_or(self.default, |&(_, meaning)| meaning)
    }

    /// Runs `emit` for what `selector` means; if it is not constant, under a switch that folds after inlining.
    pub fn dispatch<'ctx>(
        &self,
        ir: &Builder<'ctx>,
        selector: Value<'ctx>,
        emit: &dyn Fn(T) -> Option<Value<'ctx>>,
    ) -> Option<Value<'ctx>> {
        if let Some(number) = selector.as_int() {
            return emit(self.pick(number.into()));
        }
        let default = ir.append_block("atomic.default");
        let switch = ir.switch(selector, default, self.cases.len());
        let mut arms = vec![(default, self.default)];
        for &(numbers, meaning) in self.cases {
            let block = ir.append_block("atomic.case");
            numbers.iter().for_each(|&number| switch.add_case(selector.ty().int(number), block));
            arms.push((block, meaning));
        }
        let end = ir.append_block("atomic.continue");
        let mut incoming = Vec::new();
        for (block, meaning) in arms {
            ir.go_to_end(block);
            incoming.extend(emit(meaning).zip(ir.block()));
            ir.br(end);
        }
        ir.go_to_end(end);
        incoming.first().map(|(value, _)| ir.phi(value.ty(), &incoming, ""))
    }
}
