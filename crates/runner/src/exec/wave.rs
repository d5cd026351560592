//! Operations for which the lanes of a wave meet.

use std::cell::OnceCell;
use std::ops::Range;

use super::block::State;
use super::{Block, Operands, Thread};

#[derive(Clone, Copy)]
pub struct Meeting {
    /// Gives one lane's result. Without it the lanes only reconverge, which does not order their accesses.
    pub operation: Option<fn(&Wave) -> u64>,
    /// Whether the first operand names the lanes that must come. If not, whichever are at the same place take part.
    pub is_masked: bool,
}

/// A meeting, as one lane sees it.
pub struct Wave<'a> {
    pub lane: usize,
    pub size: usize,
    /// A bit for each lane that takes part.
    pub active: u64,
    threads: &'a [Thread],
    ballot: &'a OnceCell<u64>,
}

pub fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Wave<'_> {
    pub fn own(&self) -> &Operands {
        &self.threads[self.lane].operands
    }

    /// `None` if the lane takes no part.
    pub fn of(&self, lane: usize) -> Option<&Operands> {
        (lane < 64 && self.active >> lane & 1 != 0).then(|| &self.threads[lane].operands)
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, &Operands)> {
        lanes_in(self.active).map(|lane| (lane, &self.threads[lane].operands))
    }

    pub fn lanes_where(&self, holds: impl Fn(&Operands) -> bool) -> u64 {
        self.all().filter(|(_, operands)| holds(operands)).fold(0, |mask, (lane, _)| mask | 1 << lane)
    }

    /// For a test that is the same in every lane, and so is made once.
    pub fn ballot(&self, holds: impl Fn(&Operands) -> bool) -> u64 {
        *self.ballot.get_or_init(|| self.lanes_where(holds))
    }
}

fn meeting(thread: &Thread) -> Option<Meeting> {
    if let State::Meeting(meeting) = thread.state { Some(meeting) } else { None }
}

fn mask_where(threads: &[Thread], holds: impl Fn(&Thread) -> bool) -> u64 {
    threads.iter().rev().fold(0, |mask, thread| mask << 1 | u64::from(holds(thread)))
}

/// The lanes that can go on together.
fn next_group(threads: &[Thread], lockstep: bool) -> Option<u64> {
    let is_masked = |thread: &Thread| meeting(thread).is_some_and(|meeting| meeting.is_masked);
    let whole = threads.iter().enumerate().filter(|(_, thread)| is_masked(thread)).find_map(|(lane, first)| {
        let wanted = first.operands[0] & mask_where(threads, |thread| !matches!(thread.state, State::Done));
        let come = mask_where(threads, |thread| is_masked(thread) && thread.operands[0] == first.operands[0]);
        (wanted & !come == 0).then_some(wanted | 1 << lane)
    });
    if whole.is_some() || lockstep && threads.iter().any(|thread| matches!(thread.state, State::Paused)) {
        return whole;
    }
    let is_open = |thread: &Thread| meeting(thread).is_some_and(|meeting| !meeting.is_masked);
    let last = threads.iter().filter(|thread| is_open(thread)).map(|thread| &thread.path).min()?;
    Some(mask_where(threads, |thread| is_open(thread) && thread.path == *last))
}

impl Block<'_> {
    /// Completes one meeting among `lanes`, none of which is ready; `false` if there is none to complete.
    pub(super) fn meet(&mut self, lanes: Range<usize>) -> bool {
        let (image, first) = (self.run.image, lanes.start);
        let threads = &mut self.threads[lanes];
        let Some(active) = next_group(threads, image.vendor.lockstep) else { return false };
        let (ballot, size, mut is_operation) = (OnceCell::new(), image.wave_size as usize, false);
        for lane in lanes_in(active) {
            if let Some(operation) = meeting(&threads[lane]).and_then(|meeting| meeting.operation) {
                threads[lane].result = operation(&Wave { lane, size, active, threads, ballot: &ballot });
                is_operation = true;
            }
            threads[lane].state = State::Ready;
        }
        if is_operation {
            let is_whole = active.count_ones() as usize == threads.len();
            self.checks.order.meet(first, lanes_in(active), is_whole);
        }
        true
    }
}
