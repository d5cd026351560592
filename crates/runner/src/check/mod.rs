//! Checks each access to memory.

mod order;
pub mod race;
pub mod shadow;

use crate::Checks;
use crate::error::{Error, Fault, finding, out_of_memory};
use crate::exec::{Block, Run, WINDOWS, Window};
use crate::memory::{PRIVATE_APERTURE, Region, SHARED_APERTURE};
use order::Order;
use shadow::{Shadow, Words};

/// A site, an alignment and flags.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Access(pub u64);

impl Access {
    pub const WRITES: u64 = 1 << 32;
    /// Volatile counts too: either says that other threads may be at the same place.
    pub const ATOMIC: u64 = 1 << 33;
    pub const USES_VALUE: u64 = 1 << 34;
    /// It reads a whole object, whose padding need not be initialised.
    pub const COPIES: u64 = 1 << 35;
    /// What it reads may tell the thread that another has got somewhere.
    pub const ACQUIRES: u64 = 1 << 36;

    pub fn new(site: u32, align: u64, flags: u64) -> Self {
        // No instruction needs more than 16.
        Access(u64::from(site) | flags | (align.clamp(1, 16) - 1) << 56)
    }

    fn site(self) -> u32 {
        self.0 as u32
    }

    fn has(self, flags: u64) -> bool {
        self.0 & flags != 0
    }

    pub fn align_mask(self) -> u64 {
        self.0 >> 56
    }

    fn verb(self) -> &'static str {
        match (self.has(Access::WRITES), self.has(Access::USES_VALUE)) {
            (true, true) => "updates",
            (true, false) => "writes",
            (false, _) => "reads",
        }
    }
}

pub struct Local {
    pub start: u32,
    pub size: u32,
    /// Has its name.
    pub site: u32,
}

/// What the checks know about one block.
pub struct State {
    /// By address.
    pub shared: Vec<Region>,
    pub order: Order,
    /// Where the first shared variable is; the two tables below start there.
    shared_start: u64,
    shared_shadow: Option<Shadow>,
    is_written: Vec<bool>,
    /// A read of uninitialised memory. It is often half of a race, which makes the better finding, so this waits for
    /// the next barrier.
    deferred: Option<Error>,
}

impl State {
    pub fn new(run: &Run) -> Result<Self, Error> {
        let sized = |variable: &Region| {
            let size =
                if variable.start == run.image.dynamic_shared { run.launch.shared.into() } else { variable.size };
            Region { start: variable.start, size, name: variable.name.clone(), read_only: false }
        };
        let shared: Vec<_> = run.entry.shared.iter().map(sized).collect();
        let shared_start = shared.first().map_or(0, |first| first.start);
        let end = shared.last().filter(|_| run.races.is_some()).map(|last| last.start + last.size - shared_start);
        Ok(State {
            shared,
            order: Order::new(run),
            shared_start,
            shared_shadow: end.map(Shadow::new).transpose().map_err(out_of_memory)?,
            is_written: vec![false; end.unwrap_or(0) as usize],
            deferred: None,
        })
    }

    pub fn start(&mut self, run: &Run, block: u64) {
        if let Some(races) = &run.races {
            self.order.start(races, block);
            self.is_written.fill(false);
            self.deferred = None;
        }
    }

    pub fn take_deferred(&mut self) -> Result<(), Error> {
        self.deferred.take().map_or(Ok(()), Err)
    }
}

/// Something that an address may be in.
#[derive(Clone, Copy)]
struct Object {
    start: u64,
    size: u64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Global(usize),
    Shared(usize),
    Local(u32),
    Allocation,
}

impl Object {
    fn holds(&self, address: u64, size: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset <= self.size && size <= self.size - offset
    }
}

/// The last of `items` that starts at or before `offset`, or else the first.
fn nearest<T>(items: &[T], offset: u64, start: impl Fn(&T) -> u64) -> Option<(usize, &T)> {
    let index = items.partition_point(|item| start(item) <= offset + 16).saturating_sub(1);
    Some((index, items.get(index)?))
}

impl Block<'_> {
    #[inline]
    fn object_near(&self, address: u64) -> Option<Object> {
        // An offset a little below zero still belongs to its aperture.
        let space = address.wrapping_add(1 << 31) & !u64::from(u32::MAX);
        let offset = address.saturating_sub(space);
        match space {
            SHARED_APERTURE => nearest(&self.checks.shared, offset, |variable| variable.start).map(|(index, found)| {
                Object { start: space + found.start, size: found.size, kind: Kind::Shared(index) }
            }),
            PRIVATE_APERTURE => {
                let (_, local) = nearest(&self.threads[self.stack_owner()].locals, offset, |local| local.start.into())?;
                let start = space + u64::from(local.start);
                Some(Object { start, size: local.size.into(), kind: Kind::Local(local.site) })
            }
            _ => match self.run.memory.nearest(address)? {
                (index, _) if index == self.run.heap.region => self
                    .run
                    .heap
                    .allocation(address)
                    .map(|(start, size)| Object { start, size, kind: Kind::Allocation }),
                (index, region) => Some(Object { start: region.start, size: region.size, kind: Kind::Global(index) }),
            },
        }
    }

    fn object_name(&self, object: Object) -> String {
        match object.kind {
            Kind::Global(index) => self.run.memory.regions[index].name.clone(),
            Kind::Shared(index) => format!("shared {}", self.checks.shared[index].name),
            Kind::Local(site) => match &*self.run.image.sites[site as usize].subject {
                "" => "a local variable".to_owned(),
                name => format!("local '{name}'"),
            },
            Kind::Allocation => "memory from malloc".to_owned(),
        }
    }

    /// The quick way for a plain access to a word of the buffer that its site was at before.
    #[inline(always)]
    pub fn access_alone<const WRITES: bool>(&mut self, root: u64, address: u64, access: Access) -> Option<*mut u8> {
        let order = &mut self.checks.order;
        let record = order.stamp(self.current)? | access.record_bits();
        let words = &self.tracked[access.site() as usize % WINDOWS];
        words.visit_alone::<WRITES>(root, address, record, order.thread_bits())?;
        self.progress |= WRITES;
        Some(self.global(address))
    }

    /// Checks an access to `address`, which was computed from `root`, and gives the host's pointer.
    #[inline(always)]
    pub fn access(&mut self, root: u64, address: u64, size: u64, access: Access) -> *mut u8 {
        let (memory, races) = (self.run.memory, self.run.races.as_ref());
        // Most accesses are good, plain ones to a buffer.
        let is_plain = !access.has(Access::ATOMIC) && address & access.align_mask() == 0;
        let Some((index, region)) = memory.nearest(root).filter(|(index, region)| {
            is_plain && region.holds(address, size) && *index != self.run.heap.region && size != 0
        }) else {
            return self.any_access(root, address, size, access);
        };
        if access.has(Access::WRITES) || races.is_some_and(|races| races.is_written[index]) {
            return self.tracked_access(index, region, address, size, access);
        }
        self.windows[access.site() as usize % WINDOWS] = Window { start: region.start, size: region.size };
        self.global(address)
    }

    #[inline(never)]
    fn tracked_access(&mut self, index: usize, region: &Region, address: u64, size: u64, access: Access) -> *mut u8 {
        if region.read_only {
            return self.any_access(address, address, size, access);
        }
        self.progress |= access.has(Access::WRITES);
        if let Some(races) = &self.run.races {
            let (shadow, offset) =
                (races.shadow(index).unwrap_or_else(|error| self.abort(error)), address - region.start);
            self.tracked[access.site() as usize % WINDOWS] = Words::new(region, shadow);
            if let Err(other) = races.visit(shadow, true, &mut self.checks.order, self.current, offset, size, access) {
                let object = Object { start: region.start, size: region.size, kind: Kind::Global(index) };
                self.report_race(object, address, size, access, other);
            }
        }
        self.global(address)
    }

    #[inline(never)]
    fn any_access(&mut self, root: u64, address: u64, size: u64, access: Access) -> *mut u8 {
        let object = match self.object_near(root) {
            Some(object) if object.holds(address, size) => object,
            _ if size == 0 => return self.host(address),
            near_root => self.stray(near_root.filter(|object| object.holds(root, 0)), address, size, access),
        };
        let region = match object.kind {
            Kind::Global(index) if self.run.memory.regions[index].read_only => {
                if access.has(Access::WRITES) {
                    self.report(Fault::WriteToConstant, "write to a constant", object, address, size, access);
                }
                None
            }
            Kind::Global(index) => Some(index),
            Kind::Allocation => Some(self.run.heap.region),
            Kind::Shared(_) | Kind::Local(_) => None,
        };
        let host = self.host(address);
        if access.has(Access::ATOMIC) {
            self.watch(host, address, size, access);
        } else {
            self.progress |= access.has(Access::WRITES);
        }
        if let Some(races) = self.run.races.as_ref().filter(|_| size != 0) {
            if address & access.align_mask() != 0 {
                let title = format!("access not aligned to {} bytes", access.align_mask() + 1);
                self.report(Fault::Misaligned, &title, object, address, size, access);
            }
            let conflict = if let Some(index) = region {
                let offset = address - self.run.memory.regions[index].start;
                match races.shadow(index) {
                    Ok(shadow) => races.visit(shadow, true, &mut self.checks.order, self.current, offset, size, access),
                    Err(error) => self.abort(error),
                }
            } else if let (Kind::Shared(_), Some(shadow)) = (object.kind, &self.checks.shared_shadow) {
                let offset = address - SHARED_APERTURE - self.checks.shared_start;
                let conflict = races.visit(shadow, false, &mut self.checks.order, self.current, offset, size, access);
                self.track_initialization(object, address, size, access);
                conflict
            } else {
                Ok(())
            };
            if let Err(other) = conflict {
                self.report_race(object, address, size, access, other);
            }
        }
        host
    }

    /// Reads up to eight bytes for the runner itself.
    pub fn read(&mut self, root: u64, address: u64, size: u64) -> u64 {
        let (access, is_checked) = (Access::new(self.site, 1, 0), self.run.image.config.checks != Checks::None);
        let host = if is_checked { self.access(root, address, size, access) } else { self.host(address) };
        // SAFETY: the bytes were checked, or else a fault ends the fiber, as it does for the kernel's own accesses.
        unsafe { load(host, size) }
    }

    /// Notes what a thread sees of memory that others may change.
    fn watch(&mut self, host: *mut u8, address: u64, size: u64, access: Access) {
        // SAFETY: the caller found an object there.
        let value = unsafe { load(host, size) };
        self.threads[self.current].see(address ^ value.rotate_left(32));
        if access.has(Access::ACQUIRES) {
            self.checks.order.acquire(self.current);
        }
    }

    pub fn release(&mut self, is_device_wide: bool) {
        if let Some(races) = &self.run.races {
            self.checks.order.release(self.current, is_device_wide.then_some(&races.releases));
        }
    }

    fn track_initialization(&mut self, object: Object, address: u64, size: u64, access: Access) {
        let offset = address - SHARED_APERTURE - self.checks.shared_start;
        let bytes = &mut self.checks.is_written[offset as usize..][..size as usize];
        let is_unset = access.has(Access::USES_VALUE) && bytes.contains(&false)
            || access.has(Access::COPIES) && !bytes.contains(&true);
        if access.has(Access::WRITES) {
            bytes.fill(true);
        }
        if is_unset && self.checks.deferred.is_none() {
            let title = "read of uninitialised shared memory";
            self.checks.deferred = Some(self.describe(Fault::Uninitialized, title, object, address, size, access));
        }
    }

    /// The object of an access that left the one near its root. Only a root that is itself outside may do so, as when
    /// an array is indexed from 1.
    #[cold]
    fn stray(&mut self, origin: Option<Object>, address: u64, size: u64, access: Access) -> Object {
        match origin.or_else(|| self.object_near(address)) {
            Some(object) if object.holds(address, size) => object,
            Some(object) if origin.is_some() || !matches!(object.kind, Kind::Allocation) => {
                let title = format!("access outside the {} bytes of {}", object.size, self.object_name(object));
                self.report(Fault::OutOfBounds, &title, object, address, size, access)
            }
            _ => {
                let is_heap = self.run.memory.regions[self.run.heap.region].holds(address, 0);
                let place = match address {
                    ..0x10_0000 => "through a null pointer",
                    _ if is_heap => "in the heap, where nothing is allocated or it has been freed",
                    _ => "outside any buffer or variable",
                };
                self.site = access.site();
                self.fault(Fault::OutOfBounds, &format!("{} {} at {address:#x}, {place}", access.verb(), bytes(size)))
            }
        }
    }

    fn describe(&self, fault: Fault, title: &str, object: Object, address: u64, size: u64, access: Access) -> Error {
        let (thread, offset) = (self.name(self.current), address.wrapping_sub(object.start) as i64);
        let name = self.object_name(object);
        let of = if title.ends_with(&name) { String::new() } else { format!(" of {name}") };
        let text = format!("{title}: {thread} {} {} at offset {offset}{of}", access.verb(), bytes(size));
        finding(fault, self.run.image.remark(access.site(), text), Vec::new())
    }

    #[cold]
    fn report(&mut self, fault: Fault, title: &str, object: Object, address: u64, size: u64, access: Access) -> ! {
        self.abort(self.describe(fault, title, object, address, size, access))
    }

    #[cold]
    fn report_race(&mut self, object: Object, address: u64, size: u64, access: Access, other: u64) -> ! {
        let races = self.run.races.as_ref().expect("a race was found");
        let Some((block, thread, other)) = races.unpack(other) else {
            self.abort(Error::Invalid("a block synchronises too often for the race check to follow".to_owned()))
        };
        let mut error = self.describe(Fault::Race, "data race", object, address, size, access);
        let between = if block == self.id { "no barrier" } else { "no fence and atomic" };
        let text = format!("{} {} it here, with {between} in between", self.name_in(block, thread), other.verb());
        if let Error::Fault(finding) = &mut error {
            finding.notes.push(self.run.image.remark(other.site(), text));
        }
        self.abort(error)
    }
}

fn bytes(count: u64) -> String {
    crate::arguments::count(count as usize, "byte")
}

/// The first bytes at `host`, up to eight.
///
/// # Safety
/// `size` bytes there are mapped.
unsafe fn load(host: *const u8, size: u64) -> u64 {
    // SAFETY: by the contract above. Other threads may be writing.
    (0..size.min(8) as usize)
        .rev()
        .fold(0, |value, index| value << 8 | u64::from(unsafe { host.add(index).read_volatile() }))
}
