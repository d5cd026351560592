//! Which accesses happen before which.
//!
//! A block has one clock, which ticks when its threads synchronise, and each access bears its reading. An earlier
//! access is ordered before a thread's next one if a barrier or a meeting of their lanes came between, or if its thread
//! has since released (by a fence) and this one has acquired (by an atomic read). That last rule does not ask which
//! address was used, so it can miss a race, but it never makes one up.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::race::{Races, Shifts};
use crate::exec::{Run, lock};

/// For threads of other blocks: the time before which the accesses of a group have been released.
pub type Releases = Mutex<FxHashMap<(u64, Group), u64>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Block,
    Wave(usize),
    Thread(usize),
}

#[derive(Default)]
pub struct Order {
    pub block: u64,
    now: u64,
    /// The block and `now`, as they appear in a record. Zero if the clock has run out.
    stamp: u64,
    /// Whether any access bears `now`.
    is_used: bool,
    shifts: Shifts,
    wave_bits: u32,
    threads: usize,
    barrier: u64,
    /// For each wave, when all its lanes last met.
    waves: Vec<u64>,
    /// For each thread, when it last heard from each lane of its wave. Empty until only part of a wave meets.
    heard: Vec<[u64; 64]>,
    /// Both are empty until they are needed.
    released: Vec<u64>,
    acquired: Vec<bool>,
}

impl Order {
    pub fn new(run: &Run) -> Self {
        let threads = if run.races.is_some() { run.threads } else { 0 };
        let (wave_bits, waves) = (run.image.wave_size.ilog2(), threads.div_ceil(run.image.wave_size as usize));
        Order { wave_bits, threads, waves: vec![0; waves], ..Order::default() }
    }

    pub fn start(&mut self, races: &Races, block: u64) {
        (self.block, self.shifts, self.now, self.barrier, self.is_used) = (block, races.shifts, 0, 0, true);
        self.tick();
        self.waves.fill(0);
        self.heard.clear();
        self.released.clear();
        self.acquired.clear();
    }

    fn tick(&mut self) -> u64 {
        self.now += u64::from(std::mem::take(&mut self.is_used));
        let Shifts { time, thread, block } = self.shifts;
        self.stamp = if self.now >> (thread - time) == 0 { self.block << block | self.now << time } else { 0 };
        self.now
    }

    /// The part of a record that says who made an access just now. `None` if the clock has run out.
    #[inline(always)]
    pub fn stamp(&mut self, thread: usize) -> Option<u64> {
        self.is_used = true;
        (self.stamp != 0).then(|| self.stamp | (thread as u64) << self.shifts.thread)
    }

    /// The bits of a record that tell one thread of the grid from another.
    #[inline(always)]
    pub fn thread_bits(&self) -> u64 {
        u64::MAX << self.shifts.thread
    }

    pub fn pass_barrier(&mut self) {
        self.barrier = self.tick();
        if self.acquired.contains(&true) {
            self.acquired.fill(true);
        }
    }

    /// `first` is the wave's first thread.
    pub fn meet(&mut self, first: usize, lanes: impl Iterator<Item = usize>, is_whole: bool) {
        if self.threads == 0 {
            return;
        }
        let now = self.tick();
        if is_whole {
            self.waves[first >> self.wave_bits] = now;
            if self.acquired.is_empty() {
                return;
            }
        }
        let lanes: Vec<_> = lanes.collect();
        if lanes.iter().any(|lane| self.has_acquired(first + lane)) {
            lanes.iter().for_each(|lane| self.acquired[first + lane] = true);
        }
        if !is_whole {
            self.heard.resize(self.threads, [0; 64]);
            let mut joined = [0; 64];
            for lane in &lanes {
                joined.iter_mut().zip(self.heard[first + lane]).for_each(|(time, own)| *time = own.max(*time));
                joined[*lane] = now;
            }
            lanes.iter().for_each(|lane| self.heard[first + lane] = joined);
        }
    }

    pub fn acquire(&mut self, thread: usize) {
        if self.threads != 0 {
            self.acquired.resize(self.threads, false);
            self.acquired[thread] = true;
        }
    }

    fn has_acquired(&self, thread: usize) -> bool {
        self.acquired.get(thread) == Some(&true)
    }

    /// Releases all that is ordered before `thread`: to its block, and with `device` to all the others.
    pub fn release(&mut self, thread: usize, device: Option<&Releases>) {
        let (now, wave) = (self.tick(), thread >> self.wave_bits);
        let first = wave << self.wave_bits;
        let heard = self.heard.get(thread).into_iter().flatten().zip(first..).filter(|(time, _)| **time != 0);
        let threads = heard.map(|(&time, other)| (other, time)).chain([(thread, now)]);
        self.released.resize(self.threads + self.waves.len(), 0);
        self.released[self.threads + wave] = self.waves[wave];
        threads.clone().for_each(|(other, time)| self.released[other] = time.max(self.released[other]));
        if let Some(device) = device {
            let groups = [(Group::Block, self.barrier), (Group::Wave(wave), self.waves[wave])];
            let mut device = lock(device);
            for (group, time) in threads.map(|(other, time)| (Group::Thread(other), time)).chain(groups) {
                device.entry((self.block, group)).and_modify(|known| *known = time.max(*known)).or_insert(time);
            }
        }
    }

    /// Whether what `other` of this block did at `time` is before what `thread` does now, fences aside.
    #[inline]
    pub fn precedes(&self, other: usize, time: u64, thread: usize) -> bool {
        let wave = thread >> self.wave_bits;
        other == thread
            || time < self.barrier
            || other >> self.wave_bits == wave
                && (time < self.waves[wave]
                    || self.heard.get(thread).is_some_and(|heard| time < heard[other - (wave << self.wave_bits)]))
    }

    /// Whether a fence and an atomic put what `other` of `block` did at `time` before what `thread` does now.
    pub fn is_handed_over(&self, (block, other, time): (u64, usize, u64), thread: usize, device: &Releases) -> bool {
        let wave = other >> self.wave_bits;
        if !self.has_acquired(thread) {
            false
        } else if block == self.block {
            [other, self.threads + wave].iter().any(|&index| self.released.get(index).is_some_and(|&at| time < at))
        } else {
            let device = lock(device);
            let groups = [Group::Block, Group::Wave(wave), Group::Thread(other)];
            groups.iter().any(|&group| device.get(&(block, group)).is_some_and(|&at| time < at))
        }
    }
}
