//! Target machines that outlive a compile. Making one and its subtargets takes as long as compiling a small kernel.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, RelocMode, Target, TargetMachine, TargetTriple};

/// Beyond this many idle machines, the one that has waited longest goes.
const IDLE_LIMIT: usize = 64;
/// A machine keeps a subtarget for each set of features, and NVPTX's keeps parameter names, so each is retired in time.
const USE_LIMIT: u32 = 256;

static IDLE: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

#[derive(PartialEq)]
pub struct MachineKind {
    pub triple: &'static str,
    pub processor: &'static str,
    pub features: String,
    pub level: OptimizationLevel,
}

struct Entry {
    kind: MachineKind,
    machine: TargetMachine,
    uses: u32,
}

// SAFETY: a target machine belongs to no context or thread, and an entry has one owner at a time.
unsafe impl Send for Entry {}

/// A target machine for position-independent code, lent to one thread until it is dropped.
pub struct Machine(Option<Entry>);

fn idle() -> MutexGuard<'static, Vec<Entry>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Machine {
    /// The back end must be initialised.
    pub fn borrow(kind: MachineKind) -> Self {
        let found = {
            let mut idle = idle();
            idle.iter().rposition(|entry| entry.kind == kind).map(|at| idle.remove(at))
        };
        Machine(found.or_else(|| {
            let (triple, MachineKind { processor, features, level, .. }) = (TargetTriple::create(kind.triple), &kind);
            let machine = Target::from_triple(&triple)
                .expect("the back end is linked in")
                .create_target_machine(&triple, processor, features, *level, RelocMode::PIC, CodeModel::Default)
                .expect("the back end has a target machine");
            Some(Entry { kind, machine, uses: 0 })
        }))
    }
}

impl Deref for Machine {
    type Target = TargetMachine;

    fn deref(&self) -> &TargetMachine {
        &self.0.as_ref().expect("it is held until the drop").machine
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        let Some(entry) = self.0.take().filter(|entry| entry.uses < USE_LIMIT) else { return };
        let mut idle = idle();
        if idle.len() == IDLE_LIMIT {
            idle.remove(0);
        }
        idle.push(Entry { uses: entry.uses + 1, ..entry });
    }
}
