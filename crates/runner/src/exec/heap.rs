//! What `malloc` gives out on the device.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{Block, lock};
use crate::error::{Error, Fault};
use crate::memory::Memory;
use crate::retarget::layout::GAP;

const SIZE: u64 = 1 << 30;
/// Freed memory is not used again until this much has been given out, so that a late use of it is found.
const FRESH: u64 = 64 << 20;

pub struct Heap {
    pub region: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    used: u64,
    /// The size at each address.
    live: BTreeMap<u64, u64>,
    /// Addresses, by the room that they have.
    freed: FxHashMap<u64, Vec<u64>>,
}

fn room(size: u64) -> u64 {
    let step = (size.next_power_of_two() / 8).max(GAP);
    size.next_multiple_of(step) + GAP
}

impl Heap {
    pub fn new(memory: &mut Memory) -> Result<Self, Error> {
        Ok(Heap { region: memory.add("the heap".to_owned(), SIZE, 4096, false)?, state: Mutex::default() })
    }

    pub fn reset(&mut self, memory: &mut Memory) {
        self.state = Mutex::default();
        memory.clear(self.region);
    }

    /// The start and size of the last live allocation at or before `address`.
    pub fn allocation(&self, address: u64) -> Option<(u64, u64)> {
        lock(&self.state).live.range(..=address).next_back().map(|(&start, &size)| (start, size))
    }
}

impl Block<'_> {
    /// Null if there is no room.
    pub fn malloc(&mut self, size: u64) -> u64 {
        if size == 0 || size > SIZE {
            return 0;
        }
        let (heap, room) = (self.run.heap, room(size));
        let (mut state, start) = (lock(&heap.state), self.run.memory.regions[heap.region].start);
        let address = if state.used + room > FRESH
            && let Some(address) = state.freed.get_mut(&room).and_then(Vec::pop)
        {
            self.run.races.iter().for_each(|races| races.forget(heap.region, address - start, room));
            address
        } else if state.used + room <= SIZE {
            state.used += room;
            start + state.used - room + GAP
        } else {
            return 0;
        };
        state.live.insert(address, size);
        address
    }

    pub fn free(&mut self, address: u64) {
        let mut state = lock(&self.run.heap.state);
        if let Some(size) = state.live.remove(&address) {
            state.freed.entry(room(size)).or_default().push(address);
        } else if address != 0 {
            drop(state);
            self.fault(Fault::BadFree, "freed memory that is not from malloc, or is free already");
        }
    }
}
