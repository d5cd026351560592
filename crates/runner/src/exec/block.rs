//! The threads of one block, which take turns on one host thread.

use std::marker::PhantomPinned;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{mem, ptr};

use memmap2::MmapMut;

use super::fiber::{Fiber, Stacks, Stop, Switch};
use super::printf::Message;
use super::wave::Meeting;
use super::{Operands, Run, WINDOWS, Window, Word};
use crate::Checks;
use crate::check::shadow::Words;
use crate::check::{Local, State as CheckState};
use crate::error::{Error, Fault, Remark, finding, out_of_memory};
use crate::memory::{self, PRIVATE_APERTURE, PRIVATE_SIZE, SHARED_APERTURE};

/// Room for any 32-bit offset.
const SPACE: usize = 1 << 32;
/// Not a power of two, so that the threads' variables spread over the cache.
const PRIVATE_STRIDE: usize = PRIVATE_SIZE as usize + 4096 + 192;
/// The iterations that a polling thread makes before the others get a turn.
const TURN: u32 = 256;

#[derive(Clone, Copy, Default)]
pub enum State {
    #[default]
    Ready,
    /// It has used up its turn in a loop that watches memory.
    Paused,
    Meeting(Meeting),
    AtBarrier,
    Done,
}

#[derive(Default)]
pub struct Thread {
    pub(super) state: State,
    /// The sites of the calls that it is in, and then of where it waits. Less is further behind.
    pub(super) path: Vec<u32>,
    pub(super) operands: Operands,
    pub(super) result: u64,
    fiber: Option<Fiber>,
    /// A hash of what it has seen in this turn, and of the last turn. If they are equal, it is going in circles.
    pub seen: u64,
    seen_before: u64,
    polls: u32,
    polled_site: u32,
    /// By address.
    pub locals: Vec<Local>,
}

/// What the threads brought to a barrier.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub sum: u64,
    pub and: u64,
    pub or: u64,
}

pub enum Round {
    Finished,
    Paused { progress: bool },
}

#[repr(C)]
pub struct Block<'a> {
    words: [u64; Word::Count as usize],
    pub windows: [Window; WINDOWS],
    /// The same for buffers that are written to, with their shadows.
    pub tracked: [Words<'a>; WINDOWS],
    pub run: &'a Run<'a>,
    pub id: u64,
    pub threads: Vec<Thread>,
    /// The running thread.
    pub current: usize,
    /// The site of the operation that the running thread asked for.
    pub site: u32,
    pub checks: CheckState,
    /// Whether anything has happened in this round that could end another thread's wait.
    pub progress: bool,
    pub output: Vec<u8>,
    /// Messages that are being put together, by handle.
    pub messages: Vec<Option<Message>>,
    /// What has gone to standard error, which is how a failed `assert` speaks.
    pub complaint: Vec<u8>,
    /// Counts the readings of any clock, so that time passes repeatably.
    pub ticks: u64,
    tally: Tally,
    grid_barriers: u64,
    /// A margin, shared memory, and private memory.
    scratch: MmapMut,
    stacks: Stacks,
    switch: *const Switch,
    error: Option<Error>,
    /// Suspended threads hold references to the block, so the compiler must not take any of them to be the only one.
    _shared: PhantomPinned,
}

type Code = unsafe extern "C" fn(*mut (), u32, u32, u32, *mut u8, u32);

impl<'a> Block<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Result<Box<Self>, Error> {
        let scratch = memory::sparse(4 * SPACE).map_err(out_of_memory)?;
        let mut words = [0; Word::Count as usize];
        words[Word::GlobalBase as usize] = run.memory.base() as u64;
        words[Word::SharedBase as usize] = scratch.as_ptr() as u64 + SPACE as u64;
        words[Word::BlockSize as usize..][..3].copy_from_slice(&run.launch.block.map(u64::from));
        words[Word::GridSize as usize..][..3].copy_from_slice(&run.launch.grid.map(u64::from));
        words[Word::SharedSize as usize] = run.launch.shared.into();
        Ok(Box::new(Block {
            words,
            windows: [Window::default(); WINDOWS],
            tracked: [Words::NONE; WINDOWS],
            run,
            id: 0,
            threads: (0..run.threads).map(|_| Thread::default()).collect(),
            current: 0,
            site: 0,
            checks: CheckState::new(run)?,
            progress: false,
            output: Vec::new(),
            messages: Vec::new(),
            complaint: Vec::new(),
            ticks: 0,
            tally: Tally::default(),
            grid_barriers: 0,
            scratch,
            stacks: Stacks::default(),
            switch: ptr::null(),
            error: None,
            _shared: PhantomPinned,
        }))
    }

    pub(super) fn start(&mut self, id: u64) {
        let index = coordinates(id, self.run.launch.grid);
        self.words[Word::BlockIndex as usize..][..3].copy_from_slice(&index.map(u64::from));
        self.words[Word::StepsLeft as usize] = self.run.image.config.steps.unwrap_or(0);
        (self.id, self.ticks, self.grid_barriers) = (id, 0, 0);
        self.complaint.clear();
        self.checks.start(self.run, id);
        for variable in &self.checks.shared {
            self.scratch[SPACE + variable.start as usize..][..variable.size as usize].fill(0);
        }
        if !self.run.entry.waits {
            return;
        }
        for thread in &mut self.threads {
            (thread.state, thread.fiber, thread.seen, thread.polls) = (State::Ready, None, 0, 0);
            thread.path.clear();
            thread.locals.clear();
        }
    }

    /// The thread whose private memory is in use. Threads that never wait can all use the same.
    #[inline]
    pub fn stack_owner(&self) -> usize {
        if self.run.entry.waits { self.current } else { 0 }
    }

    /// Where the running thread's generic address is on the host, whether or not anything is there.
    #[inline]
    pub fn host(&self, address: u64) -> *mut u8 {
        let (scratch, offset) = (self.scratch.as_ptr().cast_mut(), address as u32 as usize);
        match address & !u64::from(u32::MAX) {
            SHARED_APERTURE => scratch.wrapping_add(SPACE + offset),
            PRIVATE_APERTURE => scratch.wrapping_add(2 * SPACE + self.stack_owner() * PRIVATE_STRIDE + offset),
            _ => self.global(address),
        }
    }

    #[inline(always)]
    pub fn global(&self, address: u64) -> *mut u8 {
        self.words[Word::GlobalBase as usize].wrapping_add(address) as *mut u8
    }

    fn spawn(&mut self, work: fn(&mut Block<'_>)) -> Result<Fiber, Error> {
        let block = ptr::from_mut(self).cast::<Block<'static>>();
        // SAFETY: the block is boxed, and owns or outlives the fiber. Hooks hold nothing to drop when they suspend.
        let fiber = unsafe {
            Fiber::new(&mut self.stacks, move |switch| {
                (*block).switch = switch;
                work(&mut *block);
            })
        };
        fiber.map_err(out_of_memory)
    }

    fn call_kernel(&mut self, [x, y, z]: [u32; 3]) {
        let private = self.host(PRIVATE_APERTURE);
        // SAFETY: the entry was compiled with this signature, and the image keeps its code.
        unsafe {
            mem::transmute::<usize, Code>(self.run.entry.address)(ptr::from_mut(self).cast(), x, y, z, private, 0)
        }
    }

    /// Whether the fiber has finished.
    fn resume(&mut self, fiber: &mut Fiber) -> Result<bool, Error> {
        let stop = fiber.resume();
        if stop == Stop::Crashed {
            let advice = if self.run.image.config.checks == Checks::None { "; checks would say where" } else { "" };
            let text = format!("block {} touched unmapped memory{advice}", self.block_name(self.id));
            self.error = Some(finding(Fault::OutOfBounds, Remark { location: None, text }, Vec::new()));
        }
        if stop != Stop::Suspended || self.error.is_some() {
            fiber.end(&mut self.stacks);
        }
        self.error.take().map_or(Ok(stop == Stop::Returned), Err)
    }

    /// Runs a block whose threads never wait.
    pub(super) fn run_through(&mut self) -> Result<(), Error> {
        let mut fiber = self.spawn(|block| block.call_kernel([0; 3]))?;
        self.resume(&mut fiber)?;
        self.checks.take_deferred()
    }

    /// Runs a block until it ends, or a thread has used up its turn.
    pub(super) fn run_round(&mut self) -> Result<Round, Error> {
        self.progress = false;
        let wave_size = self.run.image.wave_size as usize;
        for thread in self.threads.iter_mut().filter(|thread| matches!(thread.state, State::Paused)) {
            thread.state = State::Ready;
        }
        loop {
            for first in (0..self.threads.len()).step_by(wave_size) {
                let lanes = first..self.threads.len().min(first + wave_size);
                loop {
                    lanes.clone().try_for_each(|thread| self.advance(thread))?;
                    if !self.meet(lanes.clone()) {
                        break;
                    }
                }
            }
            if self.first_in(|state| matches!(state, State::Paused)).is_some() {
                return Ok(Round::Paused { progress: self.progress });
            }
            if let Some(thread) = self.first_in(|state| matches!(state, State::Meeting(_))) {
                let text = format!("deadlock: {} waits for lanes of its mask that never come", self.name(thread));
                return Err(finding(Fault::Deadlock, self.at_wait(thread, text), Vec::new()));
            }
            let Some(first) = self.first_in(|state| matches!(state, State::AtBarrier)) else {
                return self.checks.take_deferred().map(|()| Round::Finished);
            };
            self.pass_barrier(first)?;
        }
    }

    fn first_in(&self, is_wanted: impl Fn(State) -> bool) -> Option<usize> {
        self.threads.iter().position(|thread| is_wanted(thread.state))
    }

    /// Runs a thread, if it is ready, until it is not.
    fn advance(&mut self, thread: usize) -> Result<(), Error> {
        if !matches!(self.threads[thread].state, State::Ready) {
            return Ok(());
        }
        self.current = thread;
        let work = |block: &mut Block| block.call_kernel(coordinates(block.current as u64, block.run.launch.block));
        let mut fiber = self.threads[thread].fiber.take().map_or_else(|| self.spawn(work), Ok)?;
        if self.resume(&mut fiber)? {
            (self.threads[thread].state, self.progress) = (State::Done, true);
        } else {
            self.threads[thread].fiber = Some(fiber);
        }
        Ok(())
    }

    /// Like the hardware, counts only the threads that are still running; but the checks want them all.
    fn pass_barrier(&mut self, first: usize) -> Result<(), Error> {
        let is_absent =
            |thread: &Thread| matches!(thread.state, State::Done) || thread.path != self.threads[first].path;
        if self.run.image.config.checks == Checks::All
            && let Some(absent) = self.threads.iter().position(is_absent)
        {
            let text = format!("not all threads reach this barrier: {} waits here", self.name(first));
            let note = match self.threads[absent].state {
                State::Done => self.at_wait(first, format!("{} has already returned", self.name(absent))),
                _ => self.at_wait(absent, format!("{} waits here instead", self.name(absent))),
            };
            return Err(finding(Fault::DivergentBarrier, self.at_wait(first, text), vec![note]));
        }
        self.checks.take_deferred()?;
        self.checks.order.pass_barrier();
        self.tally = Tally { sum: 0, and: u64::MAX, or: 0 };
        for thread in self.threads.iter_mut().filter(|thread| matches!(thread.state, State::AtBarrier)) {
            let (Tally { sum, and, or }, value) = (self.tally, thread.result);
            self.tally = Tally { sum: sum.wrapping_add(value), and: and & value, or: or | value };
            thread.state = State::Ready;
        }
        Ok(())
    }

    pub(super) fn endless_wait(&self) -> Error {
        let thread = self.first_in(|state| matches!(state, State::Paused)).expect("the block is paused");
        let text = format!("deadlock: {} waits in this loop for a change that no thread will make", self.name(thread));
        let blocked = self.first_in(|state| matches!(state, State::AtBarrier | State::Meeting(_)));
        let note = blocked.map(|other| self.at_wait(other, format!("{} waits for it here", self.name(other))));
        finding(Fault::Deadlock, self.run.image.remark(self.threads[thread].polled_site, text), Vec::from_iter(note))
    }

    fn at_wait(&self, thread: usize, text: String) -> Remark {
        let mut sites = self.threads[thread].path.iter().rev().map(|&site| &self.run.image.sites[site as usize]);
        Remark { location: sites.find_map(|site| site.location.clone()), text }
    }

    fn block_name(&self, block: u64) -> String {
        spell(coordinates(block, self.run.launch.grid), self.run.launch.grid)
    }

    pub fn name_in(&self, block: u64, thread: usize) -> String {
        let size = self.run.launch.block;
        format!("thread {} of block {}", spell(coordinates(thread as u64, size), size), self.block_name(block))
    }

    pub fn name(&self, thread: usize) -> String {
        self.name_in(self.id, thread)
    }
}

/// What the running thread can do.
impl Block<'_> {
    fn suspend(&mut self) {
        let switch = self.switch;
        // SAFETY: only a fiber calls this, and `switch` is set whenever one starts or resumes.
        unsafe { (*switch).suspend(()) };
        self.switch = switch;
    }

    /// Ends the launch.
    pub fn abort(&mut self, error: Error) -> ! {
        self.error = Some(error);
        self.suspend();
        unreachable!("a failed thread is not resumed")
    }

    /// Ends the launch with a fault of the running thread, at its current site.
    pub fn fault(&mut self, fault: Fault, deed: &str) -> ! {
        let text = format!("{} {deed}", self.name(self.current));
        self.abort(finding(fault, self.run.image.remark(self.site, text), Vec::new()))
    }

    pub(super) fn wait(&mut self, state: State) -> u64 {
        let thread = &mut self.threads[self.current];
        thread.state = state;
        thread.path.push(self.site);
        self.suspend();
        let thread = &mut self.threads[self.current];
        self.site = thread.path.pop().expect("it was pushed above");
        thread.result
    }

    pub fn barrier(&mut self, value: u64) -> Tally {
        (self.threads[self.current].result, self.progress) = (value, true);
        self.wait(State::AtBarrier);
        self.tally
    }

    /// A barrier for all the threads of the launch.
    pub fn grid_barrier(&mut self) {
        let (run, site) = (self.run, self.site);
        if run.blocks > run.resident_blocks() as u64 {
            let most = run.resident_blocks();
            self.abort(Error::Invalid(format!("a grid that synchronises has at most {most} blocks of this size")));
        }
        self.barrier(0);
        if self.current == 0 {
            self.release(true);
            self.grid_barriers += 1;
            run.grid_arrivals.fetch_add(1, Release);
            while run.grid_arrivals.load(Acquire) < self.grid_barriers * run.blocks {
                self.poll(0, site);
            }
            self.checks.order.acquire(0);
        }
        self.site = site;
        self.barrier(0);
    }

    /// One iteration of a loop that watches memory; `state` is a hash of its variables.
    pub(super) fn poll(&mut self, state: u64, site: u32) {
        let thread = &mut self.threads[self.current];
        thread.see(state);
        thread.polls += 1;
        if thread.polls == TURN {
            self.progress |= thread.seen != thread.seen_before;
            (thread.seen_before, thread.seen, thread.polls) = (thread.seen, 0, 0);
            (thread.state, thread.polled_site) = (State::Paused, site);
            self.suspend();
        }
    }
}

impl Thread {
    pub fn see(&mut self, value: u64) {
        self.seen = (self.seen.rotate_left(23) ^ value).wrapping_mul(super::hooks::MIX);
    }
}

fn coordinates(number: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (u64::from(width), u64::from(height));
    [number % width, number / width % height, number / width / height].map(|coordinate| coordinate as u32)
}

/// With as many coordinates as `size` has dimensions.
fn spell([x, y, z]: [u32; 3], size: [u32; 3]) -> String {
    match size {
        [_, 1, 1] => x.to_string(),
        [_, _, 1] => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    }
}
