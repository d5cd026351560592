//! Runs a launch: shares its blocks out among the host's threads, and notices when all of them are stuck.

mod block;
mod fiber;
pub mod heap;
pub mod hooks;
pub mod printf;
mod wave;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

pub use block::{Block, Thread};
pub use wave::Wave;

use crate::check::race::Races;
use crate::error::Error;
use crate::memory::Memory;
use crate::retarget::layout::ARGUMENTS_OFFSET;
use crate::retarget::{Entry, Image};
use crate::{Checks, Launch};
use block::Round;
use heap::Heap;

/// The bits of an emulated operation's operands.
pub type Operands = [u64; 10];

/// The 64-bit words at the start of a [`Block`], which compiled code reads. A size or index has three.
#[derive(Clone, Copy)]
pub enum Word {
    GlobalBase = 0,
    SharedBase = 1,
    BlockIndex = 2,
    BlockSize = 5,
    GridSize = 8,
    SharedSize = 11,
    StepsLeft = 12,
    Count = 13,
}

/// A buffer that a site has been at before. After its words, a [`Block`] has those that nothing writes to.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Window {
    pub start: u64,
    pub size: u64,
}

/// Sites share them by their numbers.
pub const WINDOWS: usize = 64;

/// The most threads that wait at one time. Each has a stack, and Linux allows a process 65,530 mappings.
const RESIDENT_THREADS: usize = 16 << 10;
const MAX_DYNAMIC_SHARED: u32 = 1 << 20;

/// What the blocks of a launch share.
pub struct Run<'a> {
    pub image: &'a Image,
    pub entry: &'a Entry,
    pub launch: &'a Launch,
    pub memory: &'a Memory,
    pub heap: &'a Heap,
    pub races: Option<Races>,
    pub blocks: u64,
    pub threads: usize,
    /// How many times a block has reached a barrier of the whole grid.
    pub grid_arrivals: AtomicU64,
    workers: usize,
    next_block: AtomicU64,
    /// The lowest block that failed. Those before it still run, so that the same failure is reported every time.
    failed_block: AtomicU64,
    outcome: Mutex<Outcome>,
    watch: Mutex<Watch>,
}

#[derive(Default)]
struct Outcome {
    error: Option<(u64, Error)>,
    output: Vec<(u64, Vec<u8>)>,
}

/// Counts the workers that got nowhere since the last time that any did.
#[derive(Default)]
struct Watch {
    epoch: u64,
    workers: usize,
    stalled: usize,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under the runner's locks")
}

/// The numbers of blocks and of threads in each.
fn measure(image: &Image, kernel: usize, launch: &Launch) -> Result<(u64, usize), String> {
    let kernel = &image.kernels[kernel];
    let volume = |size: [u32; 3]| size.into_iter().map(u128::from).product::<u128>();
    let (blocks, threads) = (volume(launch.grid), volume(launch.block));
    if blocks == 0 || threads == 0 {
        Err("the grid and the block must have a size of at least 1 in each dimension".to_owned())
    } else if threads > kernel.max_threads.into() {
        Err(format!("a block of {} has at most {} threads, not {threads}", kernel.name, kernel.max_threads))
    } else if blocks >> 48 != 0 || (0..3).any(|axis| launch.grid[axis].checked_mul(launch.block[axis]).is_none()) {
        Err("the grid must have fewer than 2^32 threads in each dimension, and fewer than 2^48 blocks".to_owned())
    } else if launch.shared > MAX_DYNAMIC_SHARED {
        Err(format!("a block has at most {MAX_DYNAMIC_SHARED} bytes of dynamic shared memory"))
    } else {
        Ok((blocks as u64, threads as usize))
    }
}

pub fn launch(
    image: &Image,
    kernel: usize,
    launch: &Launch,
    arguments: &[u8],
    memory: &mut Memory,
    heap: &Heap,
    output: &mut Vec<u8>,
) -> Result<(), Error> {
    let (blocks, threads) = measure(image, kernel, launch).map_err(Error::Invalid)?;
    let (description, room) = memory.bytes_mut(image.launch_region).split_at_mut(ARGUMENTS_OFFSET as usize);
    (image.vendor.describe_launch)(launch, description);
    let too_large = || Error::Invalid("the kernel's arguments take more than 1 MiB".to_owned());
    room.get_mut(..arguments.len()).ok_or_else(too_large)?.copy_from_slice(arguments);

    let entry = &image.entries[kernel];
    let wanted = if entry.waits { RESIDENT_THREADS / threads } else { usize::MAX }.min(blocks as usize);
    let workers = if launch.parallel && wanted > 1 { wanted.min(rayon::current_num_threads()) } else { 1 };
    let races = || Races::new(image, entry, memory, blocks, threads, workers > 1);
    let run = Run {
        image,
        entry,
        launch,
        memory,
        heap,
        races: (image.config.checks == Checks::All).then(races).transpose()?,
        blocks,
        threads,
        grid_arrivals: AtomicU64::new(0),
        workers,
        next_block: AtomicU64::new(0),
        failed_block: AtomicU64::new(u64::MAX),
        outcome: Mutex::default(),
        watch: Mutex::default(),
    };
    if workers == 1 {
        run.work();
    } else {
        rayon::in_place_scope(|scope| {
            (1..workers).for_each(|_| scope.spawn(|_| run.work()));
            run.work();
        });
    }
    let Outcome { error, output: mut printed } = std::mem::take(&mut *lock(&run.outcome));
    printed.sort_by_key(|&(block, _)| block);
    let last = run.failed_block.into_inner();
    output.extend(printed.into_iter().take_while(|&(block, _)| block <= last).flat_map(|(_, text)| text));
    error.map_or(Ok(()), |(_, error)| Err(error))
}

impl Run<'_> {
    fn fail(&self, block: u64, error: Error) {
        let mut outcome = lock(&self.outcome);
        if self.failed_block.fetch_min(block, Relaxed) > block {
            outcome.error = Some((block, error));
        }
    }

    /// How many threads can wait for each other at one time, in whole blocks.
    pub fn resident_blocks(&self) -> usize {
        RESIDENT_THREADS / self.threads
    }

    fn work(&self) {
        let outcome = if self.entry.waits { self.work_in_rounds() } else { self.work_in_batches() };
        // Not the fault of any block.
        outcome.unwrap_or_else(|error| self.fail(0, error));
    }

    fn take_blocks(&self, count: u64) -> impl Iterator<Item = u64> {
        let first = self.next_block.fetch_add(count, Relaxed);
        (first..self.blocks.min(first + count)).take_while(|&block| block < self.failed_block.load(Relaxed))
    }

    fn retire(&self, block: &mut Block<'_>, result: Result<(), Error>) {
        if !block.output.is_empty() {
            lock(&self.outcome).output.push((block.id, std::mem::take(&mut block.output)));
        }
        result.unwrap_or_else(|error| self.fail(block.id, error));
    }

    fn work_in_batches(&self) -> Result<(), Error> {
        let (mut block, size) = (Block::new(self)?, (self.blocks / self.workers as u64 / 16).clamp(1, 64));
        loop {
            let mut batch = self.take_blocks(size).peekable();
            if batch.peek().is_none() {
                return Ok(());
            }
            for id in batch {
                block.start(id);
                let result = block.run_through();
                self.retire(&mut block, result);
            }
        }
    }

    /// A block that polls may be waiting for one that has not started, so each pause lets another in.
    fn work_in_rounds(&self) -> Result<(), Error> {
        let (mut resident, mut spare) = (Vec::new(), Vec::<Box<Block>>::new());
        let limit = self.resident_blocks().div_ceil(self.workers);
        // The epoch at which this worker last looked, and whether it has been counted in it.
        let mut stalled = None;
        self.watch(|watch| watch.workers += 1);
        let result = loop {
            let admitted = if resident.len() < limit { self.take_blocks(1).next() } else { None };
            if let Some(id) = admitted {
                let mut block = match spare.pop().map_or_else(|| Block::new(self), Ok) {
                    Ok(block) => block,
                    Err(error) => break Err(error),
                };
                block.start(id);
                resident.push(block);
            }
            let mut progress = admitted.is_some();
            spare.extend(resident.extract_if(.., |block| {
                let result = match block.run_round() {
                    // What it waits for may never come.
                    Ok(Round::Paused { .. }) if self.failed_block.load(Relaxed) != u64::MAX => Ok(()),
                    Ok(Round::Paused { progress: own }) => {
                        progress |= own;
                        return false;
                    }
                    result => result.map(drop),
                };
                self.retire(block, result);
                progress = true;
                true
            }));
            // Without checks, writes are not seen, so there is no telling.
            let is_stuck = !progress && self.image.config.checks != Checks::None;
            if !is_stuck && stalled.take().is_some() {
                self.watch(|_| {});
            }
            match resident.first() {
                None if admitted.is_none() => break Ok(()),
                Some(block) if is_stuck && self.is_deadlocked(&mut stalled) => {
                    self.fail(block.id, block.endless_wait())
                }
                _ => {}
            }
        };
        self.watch(|watch| watch.workers -= 1);
        result
    }

    /// Starts a new epoch.
    fn watch(&self, change: impl FnOnce(&mut Watch)) {
        let mut watch = lock(&self.watch);
        (watch.epoch, watch.stalled) = (watch.epoch + 1, 0);
        change(&mut watch);
    }

    /// Called after a round that got nowhere. A worker counts once a whole round of it fits in one epoch.
    fn is_deadlocked(&self, stalled: &mut Option<(u64, bool)>) -> bool {
        if stalled.is_none() {
            self.watch(|_| {});
        }
        let mut watch = lock(&self.watch);
        let is_whole = stalled.is_some_and(|(epoch, _)| epoch == watch.epoch);
        watch.stalled += usize::from(*stalled == Some((watch.epoch, false)));
        *stalled = Some((watch.epoch, is_whole));
        watch.stalled == watch.workers
            && (self.next_block.load(Relaxed) >= self.blocks || watch.workers == self.workers)
    }
}
