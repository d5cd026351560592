//! Finds two accesses to one place, not both reads and not both atomic, with nothing to order them.
//!
//! Each word of memory has three records in a shadow: its last plain write, and two of the other accesses, kept as far
//! apart in the grid as possible, so that a later write conflicts with at least one. Accesses to less than a word have
//! a second shadow, by the byte. An access stores its own record before it reads the others, so of two that come at
//! the same moment from different host threads, one sees the other.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::Access;
use super::order::{Order, Releases};
use super::shadow::{ATOMIC, Shadow, WRITES};
use crate::error::{Error, out_of_memory};
use crate::memory::Memory;
use crate::retarget::{Entry, Image};

const MIN_TIME_BITS: u32 = 8;

impl Access {
    #[inline(always)]
    pub(super) fn record_bits(self) -> u64 {
        u64::from(self.site()) << 2 | self.0 >> 32 & (WRITES | ATOMIC)
    }
}

/// Where a record's fields start.
#[derive(Clone, Copy, Default)]
pub struct Shifts {
    pub time: u32,
    pub thread: u32,
    pub block: u32,
}

/// The race check's state for one launch.
pub struct Races {
    pub shifts: Shifts,
    /// Whether several host threads run blocks.
    is_concurrent: bool,
    /// For each region, whether the kernel may write to it. Reads of the others cannot race.
    pub is_written: Vec<bool>,
    /// For each region, its size and its shadow.
    shadows: Vec<(u64, OnceLock<Shadow>)>,
    pub releases: Releases,
}

/// One access, on its way through the cells that it covers.
struct Visit<'a> {
    races: &'a Races,
    order: &'a Order,
    thread: usize,
    record: u64,
    /// A block's own shadow is used again by the next block, for which the old records mean nothing.
    is_global: bool,
}

impl Races {
    pub fn new(
        image: &Image,
        entry: &Entry,
        memory: &Memory,
        blocks: u64,
        threads: usize,
        is_concurrent: bool,
    ) -> Result<Self, Error> {
        let bits = |count: u64| count.next_power_of_two().ilog2().max(1);
        let (time_shift, block_shift) = (2 + bits(image.sites.len() as u64), 64 - bits(blocks));
        let thread_shift = block_shift - bits(threads as u64);
        if thread_shift < time_shift + MIN_TIME_BITS {
            return Err(Error::Invalid("the grid has too many threads for the race check".to_owned()));
        }
        let mut is_written = vec![entry.written.is_none(); memory.regions.len()];
        for &address in entry.written.iter().flatten() {
            let target = match memory.nearest(address) {
                Some((index, arguments)) if index == image.launch_region => {
                    let bytes = &memory.bytes(index)[(address - arguments.start) as usize..][..8];
                    memory.nearest(bytemuck::pod_read_unaligned(bytes))
                }
                variable => variable,
            };
            target.into_iter().for_each(|(index, _)| is_written[index] = true);
        }
        let shadows = memory.regions.iter().map(|region| (region.size, OnceLock::new())).collect();
        Ok(Races {
            shifts: Shifts { time: time_shift, thread: thread_shift, block: block_shift },
            is_concurrent,
            is_written,
            shadows,
            releases: Releases::default(),
        })
    }

    #[inline(always)]
    pub fn shadow(&self, region: usize) -> Result<&Shadow, Error> {
        self.shadows[region].1.get().map_or_else(|| self.new_shadow(region), Ok)
    }

    #[cold]
    fn new_shadow(&self, region: usize) -> Result<&Shadow, Error> {
        let (size, shadow) = &self.shadows[region];
        Shadow::new(*size).map(|new| shadow.get_or_init(|| new)).map_err(out_of_memory)
    }

    /// For memory that gets a new owner.
    pub fn forget(&self, region: usize, offset: u64, size: u64) {
        let Some(shadow) = self.shadows[region].1.get() else { return };
        let words = (offset / 4..(offset + size) / 4).map(|word| shadow.words.cell(word));
        let bytes = (offset..offset + size).filter(|_| shadow.has_bytes.load(SeqCst)).map(|at| shadow.bytes.cell(at));
        words.chain(bytes).flatten().for_each(|record| record.store(0, Relaxed));
    }

    /// The block, thread and time.
    #[inline]
    fn origin(&self, record: u64) -> (u64, usize, u64) {
        let field = |low: u32, high: u32| record << (64 - high) >> (64 - high + low);
        let thread = field(self.shifts.thread, self.shifts.block) as usize;
        (record >> self.shifts.block, thread, field(self.shifts.time, self.shifts.thread))
    }

    /// The block, thread and access of a record. `None` for the zero that says that the clock has run out.
    pub(super) fn unpack(&self, record: u64) -> Option<(u64, usize, Access)> {
        let (block, thread, _) = self.origin(record);
        let site = (record & ((1 << self.shifts.time) - 1)) >> 2;
        (record != 0).then_some((block, thread, Access(site | (record & 3) << 32)))
    }

    /// Records an access. The error is the record of one that it races with.
    #[inline(always)]
    #[allow(clippy::too_many_arguments)]
    pub(super) fn visit(
        &self,
        shadow: &Shadow,
        is_global: bool,
        order: &mut Order,
        thread: usize,
        offset: u64,
        size: u64,
        access: Access,
    ) -> Result<(), u64> {
        let record = order.stamp(thread).ok_or(0u64)? | access.record_bits();
        let visit = Visit { races: self, order, thread, record, is_global };
        if !(offset | size).is_multiple_of(4) {
            return visit.bytes(shadow, offset, size);
        }
        for word in offset / 4..(offset + size) / 4 {
            visit.record_in(shadow.words.cell(word))?;
        }
        if shadow.has_bytes.load(SeqCst) {
            (offset..offset + size).try_for_each(|byte| visit.compare_with(shadow.bytes.cell(byte)))?;
        }
        Ok(())
    }
}

impl Visit<'_> {
    #[inline(never)]
    fn bytes(&self, shadow: &Shadow, offset: u64, size: u64) -> Result<(), u64> {
        if !shadow.has_bytes.load(SeqCst) {
            shadow.has_bytes.store(true, SeqCst);
        }
        (offset..offset + size).try_for_each(|byte| self.record_in(shadow.bytes.cell(byte)))?;
        (offset / 4..(offset + size).div_ceil(4)).try_for_each(|word| self.compare_with(shadow.words.cell(word)))
    }

    /// Whether `other` is no record, or is before this access for a reason that is quick to find.
    #[inline(always)]
    fn follows(&self, other: u64) -> bool {
        if other == 0 || (other ^ self.record) >> self.races.shifts.thread == 0 {
            return true;
        }
        let (block, thread, time) = self.races.origin(other);
        if block == self.order.block { self.order.precedes(thread, time, self.thread) } else { !self.is_global }
    }

    #[inline(always)]
    fn compare(&self, other: u64) -> Result<(), u64> {
        let conflicts = other != 0 && (other | self.record) & WRITES != 0 && other & self.record & ATOMIC == 0;
        let is_handed_over = || self.order.is_handed_over(self.races.origin(other), self.thread, &self.races.releases);
        if !conflicts || self.follows(other) || is_handed_over() { Ok(()) } else { Err(other) }
    }

    fn compare_with(&self, cell: [&AtomicU64; 3]) -> Result<(), u64> {
        cell.into_iter().try_for_each(|record| self.compare(record.load(SeqCst)))
    }

    /// Stores this access's record, and gives the one that was there.
    #[inline(always)]
    fn swap(&self, slot: &AtomicU64) -> u64 {
        if self.is_global && self.races.is_concurrent {
            return slot.swap(self.record, SeqCst);
        }
        let old = slot.load(Relaxed);
        slot.store(self.record, Relaxed);
        old
    }

    #[inline(always)]
    fn record_in(&self, [write, first, second]: [&AtomicU64; 3]) -> Result<(), u64> {
        if self.record & (WRITES | ATOMIC) == WRITES {
            self.compare(self.swap(write))?;
            let other = first.load(SeqCst);
            return if other == 0 { Ok(()) } else { self.compare(other).and(self.compare(second.load(SeqCst))) };
        }
        let mut other = first.load(SeqCst);
        let is_first = other == 0;
        // An atomic write conflicts with more than a read does, so a read does not take its place.
        let is_replaced =
            other != self.record && self.follows(other) && (other & !self.record & WRITES == 0 || self.is_stale(other));
        if is_replaced {
            other = self.swap(first);
        }
        self.compare(other)?;
        let is_kept = other == self.record || is_replaced && self.follows(other);
        if !is_first || !is_kept {
            let last = second.load(SeqCst);
            self.compare(last)?;
            let distance = |record: u64| u64::BITS - ((record ^ other) >> self.races.shifts.thread).leading_zeros();
            if is_replaced && !is_kept {
                // Another host thread got there in between.
                second.store(other, SeqCst);
            } else if !is_kept && last != self.record && (self.follows(last) || distance(self.record) > distance(last))
            {
                self.compare(self.swap(second))?;
            }
        }
        self.compare(write.load(SeqCst))
    }

    fn is_stale(&self, other: u64) -> bool {
        !self.is_global && other >> self.races.shifts.block != self.order.block
    }
}
