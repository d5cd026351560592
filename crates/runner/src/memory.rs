//! The device's address space.
//!
//! Kernels see device addresses only, so pointer values are the same in every run. Global memory is one reservation,
//! and an address in it is an offset from its start. Shared and private pointers are 32-bit offsets, which a generic
//! pointer holds under an aperture's bit, as on the GPU.

use std::ops::Range;
use std::{io, ptr, slice};

use memmap2::{Advice, MmapMut, MmapOptions};

use crate::error::{Error, out_of_memory};

pub const SHARED_APERTURE: u64 = 1 << 48;
pub const PRIVATE_APERTURE: u64 = 1 << 49;
/// A function's address is this plus its number.
pub const FUNCTIONS: u64 = 1 << 50;

/// For each thread's local variables and calls.
pub const PRIVATE_SIZE: u32 = 512 << 10;

/// Left unmapped at both ends, so that no 32-bit index from a buffer or from null leaves the reservation.
const MARGIN: u64 = 64 << 30;
const RESERVATION: u64 = 2 * MARGIN + (128 << 30);
const CHUNK_BITS: u32 = 21;
const CHUNK: u64 = 1 << CHUNK_BITS;

/// Zeros that take up memory only where they are touched.
pub fn sparse(size: usize) -> io::Result<MmapMut> {
    MmapOptions::new().len(size.max(1)).no_reserve_swap().map_anon()
}

/// A buffer, a variable or the heap.
pub struct Region {
    pub start: u64,
    pub size: u64,
    pub name: String,
    pub read_only: bool,
}

impl Region {
    #[inline]
    pub fn holds(&self, address: u64, size: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset <= self.size && size <= self.size - offset
    }
}

pub struct Memory {
    reservation: MmapMut,
    pub regions: Vec<Region>,
    /// For each chunk after the margin, the region that it holds or borders.
    owners: Vec<u32>,
}

impl Memory {
    pub fn new() -> Result<Self, Error> {
        let reservation = sparse(RESERVATION as usize).map_err(out_of_memory)?;
        let mut memory = Memory { reservation, regions: Vec::new(), owners: Vec::new() };
        memory.protect(0..RESERVATION, libc::PROT_NONE)?;
        Ok(memory)
    }

    /// The host's address for device address zero.
    #[inline]
    pub fn base(&self) -> *mut u8 {
        self.reservation.as_ptr().cast_mut()
    }

    fn end(&self) -> u64 {
        MARGIN + self.owners.len() as u64 * CHUNK
    }

    fn protect(&mut self, range: Range<u64>, protection: i32) -> Result<(), Error> {
        let (start, size) = (self.base().wrapping_add(range.start as usize), (range.end - range.start) as usize);
        // SAFETY: the range is inside the reservation, and `&mut self` shows that nothing refers to it.
        let failed = unsafe { libc::mprotect(start.cast(), size, protection) } != 0;
        if failed { Err(out_of_memory(io::Error::last_os_error())) } else { Ok(()) }
    }

    /// Adds a region of zeros between two unmapped chunks, and gives its index.
    pub fn add(&mut self, name: String, size: u64, align: u64, read_only: bool) -> Result<usize, Error> {
        let (index, first) = (self.regions.len(), self.end() + CHUNK);
        // Buffers that all began on a page would compete for the same cache sets.
        let start = (first + index as u64 % 16 * 256).next_multiple_of(align.max(1));
        let end = start.checked_add(size).filter(|&end| end < RESERVATION - MARGIN);
        let end = end.ok_or_else(|| Error::Invalid(format!("{name} does not fit in the 128 GiB of device memory")))?;
        self.protect(first..end.next_multiple_of(4096), libc::PROT_READ | libc::PROT_WRITE)?;
        if size >= 2 * CHUNK {
            // Only a hint, which spares a large buffer most of its page faults.
            let _ = self.reservation.advise_range(Advice::HugePage, first as usize, size as usize & !4095);
        }
        self.owners.resize(((end - MARGIN).div_ceil(CHUNK) + 1) as usize, index as u32);
        self.regions.push(Region { start, size, name, read_only });
        Ok(index)
    }

    /// Frees every region but the first `count`.
    pub fn truncate(&mut self, count: usize) -> Result<(), Error> {
        let end = self.end();
        self.regions.truncate(count);
        self.owners.truncate(self.owners.partition_point(|&owner| (owner as usize) < count));
        self.discard(self.end()..end);
        self.protect(self.end()..end, libc::PROT_NONE)
    }

    /// Fills a region with zeros.
    pub fn clear(&mut self, index: usize) {
        let Region { start, size, .. } = self.regions[index];
        self.discard(start & !4095..start + size);
    }

    fn discard(&mut self, range: Range<u64>) {
        let (start, size) = (self.base().wrapping_add(range.start as usize), (range.end - range.start) as usize);
        // SAFETY: as in `protect`. This cannot fail on whole pages of a private mapping.
        unsafe { libc::madvise(start.cast(), size, libc::MADV_DONTNEED) };
    }

    /// The region that holds `address`, or else lies next to it.
    #[inline]
    pub fn nearest(&self, address: u64) -> Option<(usize, &Region)> {
        let index = *self.owners.get((address.wrapping_sub(MARGIN) >> CHUNK_BITS) as usize)? as usize;
        Some((index, &self.regions[index]))
    }

    fn place(&self, index: usize) -> *mut [u8] {
        let Region { start, size, .. } = self.regions[index];
        ptr::slice_from_raw_parts_mut(self.base().wrapping_add(start as usize), size as usize)
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        let place = self.place(index);
        // SAFETY: a region is mapped, and kernels write to it only while a launch has the program borrowed mutably.
        unsafe { slice::from_raw_parts(place.cast(), place.len()) }
    }

    pub fn bytes_mut(&mut self, index: usize) -> &mut [u8] {
        // SAFETY: a region is mapped.
        unsafe { &mut *self.place(index) }
    }
}
