//! Where the race check keeps its records of accesses.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use memmap2::{Advice, MmapMut};

use crate::memory::{Region, sparse};

/// From the top, a record has the block, the thread, the time, the site, and these two bits. Zero is no record.
pub const WRITES: u64 = 1;
pub const ATOMIC: u64 = 2;

/// Three arrays of records, so that the last is never touched where only one thread comes.
pub struct Table {
    memory: MmapMut,
    length: usize,
}

impl Table {
    fn new(length: u64) -> io::Result<Self> {
        // The extra records keep the arrays from sharing cache sets.
        let length = length as usize + 168;
        let memory = sparse(length * 3 * size_of::<u64>())?;
        Ok(Table { memory, length })
    }

    #[inline]
    pub fn cell(&self, index: u64) -> [&AtomicU64; 3] {
        assert!((index as usize) < self.length);
        let records = self.memory.as_ptr().cast::<AtomicU64>();
        // SAFETY: the mapping holds three arrays of `length` records, and is only ever used through atomics.
        unsafe {
            let first = records.add(index as usize);
            [&*first, &*first.add(self.length), &*first.add(2 * self.length)]
        }
    }
}

pub struct Shadow {
    pub words: Table,
    pub bytes: Table,
    pub has_bytes: AtomicBool,
}

impl Shadow {
    pub fn new(size: u64) -> io::Result<Self> {
        let (words, bytes) = (Table::new(size.div_ceil(4))?, Table::new(size)?);
        // Only a hint: page faults are most of the cost of checking a large buffer.
        let _ = words.memory.advise(Advice::HugePage);
        Ok(Shadow { words, bytes, has_bytes: AtomicBool::new(false) })
    }
}

/// A buffer's word shadow, laid out for the quickest way in.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    start: u64,
    /// Of the buffer, in whole words.
    size: u64,
    writes: *const AtomicU64,
    /// From one array of records to the next.
    stride: usize,
    has_bytes: &'a AtomicBool,
}

impl<'a> Words<'a> {
    pub const NONE: Self = Words { start: 0, size: 0, writes: std::ptr::null(), stride: 0, has_bytes: &NO_BYTES };

    pub fn new(region: &Region, shadow: &'a Shadow) -> Self {
        let (writes, stride) = (shadow.words.memory.as_ptr().cast(), shadow.words.length);
        assert!(region.size / 4 <= stride as u64);
        Words { start: region.start, size: region.size & !3, writes, stride, has_bytes: &shadow.has_bytes }
    }

    /// Records a plain access to a word of this buffer that no other thread has been at, as most are. After `None`, the
    /// access still needs a [`super::race::Races::visit`].
    #[inline(always)]
    pub fn visit_alone<const WRITING: bool>(&self, root: u64, address: u64, record: u64, threads: u64) -> Option<()> {
        let offset = address.wrapping_sub(self.start);
        if root.wrapping_sub(self.start) >= self.size || offset >= self.size || !address.is_multiple_of(4) {
            return None;
        }
        // SAFETY: the word is in the buffer, so `new` has seen to it that each of the three arrays has its record.
        let [write, first, second] =
            [0, 1, 2].map(|array| unsafe { &*self.writes.add(offset as usize / 4 + array * self.stride) });
        let is_own = |other: u64| (other ^ record) & (threads | ATOMIC) == 0;
        let (slot, opposite) = if WRITING { (write, first) } else { (first, write) };
        // An exchange, since reading a fresh page before writing it would cost a second page fault.
        if let Err(old) = slot.compare_exchange(0, record, SeqCst, SeqCst) {
            is_own(old).then(|| slot.compare_exchange(old, record, SeqCst, SeqCst))?.ok()?;
            (second.load(SeqCst) == 0).then_some(())?;
        }
        let other = opposite.load(SeqCst);
        let is_alone = other == 0 || is_own(other) && second.load(SeqCst) == 0;
        (is_alone && !self.has_bytes.load(SeqCst)).then_some(())
    }
}

static NO_BYTES: AtomicBool = AtomicBool::new(false);
