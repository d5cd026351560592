//! Barriers. A Triton program is written as one sequence of steps, but its threads run at their own pace, so a barrier
//! goes between two accesses where different threads may meet at one address.
//!
//! Accesses through different parameters are taken not to meet, and nor are those whose pointers have the same pattern
//! and layout, where a thread only meets itself. Triton orders neither.

use std::ops::Range;

use super::builder::{Builder, Scalar};
use super::facts::Facts;
use super::layout::Layout;
use super::plan::{Plan, has_effect};
use crate::ir::{Op, Region, walk};
use crate::ops::Code;

// The values of `__ATOMIC_*`.
pub const RELAXED: u32 = 0;
pub const ACQUIRE: u32 = 2;
pub const RELEASE: u32 = 3;

/// Beyond this many different accesses, any other is taken to meet one of them.
const MAX_ACCESSES: usize = 64;

/// What may have happened since the last barrier.
#[derive(Clone, Default)]
pub struct Unordered {
    accesses: Vec<Access>,
    /// Some thread has learned of other blocks' writes, and the rest have not.
    has_acquired: bool,
    /// The bytes of shared memory that are being read.
    pub shared: Range<u32>,
}

#[derive(Clone, PartialEq)]
struct Access {
    pointer: Facts,
    layout: Layout,
    writes: bool,
}

pub fn acquires(op: &Op) -> bool {
    matches!(op.attributes.text("sem"), "acquire" | "acq_rel")
}

pub fn releases(op: &Op) -> bool {
    matches!(op.attributes.text("sem"), "release" | "acq_rel")
}

/// The value of `__MEMORY_SCOPE_*`.
pub fn scope(name: &str) -> Scalar {
    Scalar::word(match name {
        "gpu" => 1,
        "cta" => 2,
        _ => 0,
    })
}

impl Access {
    fn new(op: &Op, layout: Layout, plan: &Plan<'_>) -> Access {
        let writes = !matches!(op.code(), Code::Load | Code::AtomicLoad | Code::AtomicPoll);
        Access { pointer: plan.facts[op.operands[0].index()].clone(), layout, writes }
    }

    fn meets(&self, other: &Access, thread_bits: u32) -> bool {
        let are_apart = self.pointer.root.zip(other.pointer.root).is_some_and(|(first, second)| first != second);
        // Every copy of an element is read, but only the first is written.
        let has_one_thread =
            self.writes == other.writes || self.layout.copies(thread_bits) == 0 && self.pointer.equal() == 0;
        let is_same_thread = self.layout == other.layout && self.pointer.steps == other.pointer.steps && has_one_thread;
        (self.writes || other.writes) && !are_apart && !is_same_thread
    }
}

impl Unordered {
    fn add(&mut self, access: Access) {
        if self.accesses.len() <= MAX_ACCESSES && !self.accesses.contains(&access) {
            self.accesses.push(access);
        }
    }

    /// Where control flow joins.
    pub fn merge(&mut self, other: Unordered) {
        other.accesses.into_iter().for_each(|access| self.add(access));
        self.has_acquired |= other.has_acquired;
        self.shared = match (self.shared.clone(), other.shared) {
            (empty, only) | (only, empty) if empty.is_empty() => only,
            (first, second) => first.start.min(second.start)..first.end.max(second.end),
        };
    }

    /// At the top of a loop, which any access of its body may come before.
    pub fn add_repeated(&mut self, body: &Region, plan: &Plan<'_>) {
        self.shared = 0..u32::MAX;
        walk(body, &mut |op| {
            if op.code().is_access() && has_effect(op) {
                self.add(Access::new(op, plan.layout_of_effect(op), plan));
                self.has_acquired |= acquires(op);
            } else if op.code() == Code::Load {
                plan.computed(op.results[0]).iter().for_each(|&layout| self.add(Access::new(op, layout, plan)));
            }
        });
    }
}

impl Builder<'_> {
    pub fn fence(&mut self, order: u32, scope: Scalar) {
        self.builtin("__scoped_atomic_thread_fence", &[Scalar::word(order), scope]);
    }

    pub fn barrier(&mut self) {
        if self.machine.is_nvidia() {
            self.builtin("__syncthreads", &[]);
        } else {
            self.fence(RELEASE, scope("cta"));
            self.builtin("__builtin_amdgcn_s_barrier", &[]);
            self.fence(ACQUIRE, scope("cta"));
        }
        self.unordered = Unordered::default();
    }

    /// Waits for whatever must come before an access to global memory. A release is on behalf of the whole block.
    pub fn order(&mut self, op: &Op, layout: Layout, plan: &Plan<'_>) {
        let (access, Unordered { accesses, has_acquired, .. }) = (Access::new(op, layout, plan), &self.unordered);
        let must_follow = |earlier: &Access| releases(op) || earlier.meets(&access, self.machine.thread_bits);
        if *has_acquired || accesses.len() > MAX_ACCESSES || accesses.iter().any(must_follow) {
            self.barrier();
        }
        self.unordered.add(access);
        self.unordered.has_acquired = acquires(op);
    }
}
