//! Which thread holds which elements of a tensor.
//!
//! Each bit of a thread's index either gives one bit of the position or is ignored, so that several threads hold copies.
//! The other bits of the position, in order, number the thread's *registers*. Coalesced accesses, the operands of matrix
//! instructions, and whatever a reshape, transpose, broadcast or reduction makes of them all have this form.

/// Enough for 1024 threads.
const THREAD_BITS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The bits that a position has. There are gaps only in the middle of an operation.
    pub mask: u32,
    threads: [Option<u8>; THREAD_BITS],
}

/// The numbers of the bits that are set, from the lowest.
pub fn bits(mask: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(u32::trailing_zeros)
}

pub fn mask_of(bits: impl IntoIterator<Item = u32>) -> u32 {
    bits.into_iter().fold(0, |mask, bit| mask | 1 << bit)
}

/// Moves the low bits of `value` to `places`.
pub fn deposit(value: usize, places: impl IntoIterator<Item = u32>) -> u32 {
    places.into_iter().enumerate().fold(0, |all, (index, place)| all | (value as u32 >> index & 1) << place)
}

/// Gathers the bits of `value` that are in `mask`.
pub fn extract(value: u32, mask: u32) -> usize {
    bits(mask).enumerate().fold(0, |all, (index, place)| all | (value as usize >> place & 1) << index)
}

impl Layout {
    pub const SCALAR: Layout = Layout { mask: 0, threads: [None; THREAD_BITS] };

    /// `threads` says which bit of the position each bit of the thread's index gives.
    pub fn new(position_bits: u32, threads: impl IntoIterator<Item = Option<u32>>) -> Layout {
        let mut layout = Layout { mask: (1 << position_bits) - 1, ..Layout::SCALAR };
        layout.threads.iter_mut().zip(threads).for_each(|(slot, bit)| *slot = bit.map(|bit| bit as u8));
        layout
    }

    pub fn given_by(self, thread_bit: u32) -> Option<u32> {
        self.threads[thread_bit as usize].map(u32::from)
    }

    pub fn threads(self) -> impl Iterator<Item = Option<u32>> {
        self.threads.into_iter().map(|bit| bit.map(u32::from))
    }

    /// The bit of the thread's index that gives `bit` of the position.
    pub fn thread_bit(self, bit: u32) -> Option<u32> {
        self.threads().position(|given| given == Some(bit)).map(|at| at as u32)
    }

    /// The bits of the position that vary within a thread.
    pub fn register_mask(self) -> u32 {
        self.mask & !mask_of(self.threads().flatten())
    }

    pub fn registers(self) -> usize {
        1 << self.register_mask().count_ones()
    }

    /// For each register, its part of the position.
    pub fn positions(self) -> impl Iterator<Item = u32> {
        let mask = self.register_mask();
        std::iter::successors(Some(0u32), move |&last| Some(last.wrapping_sub(mask) & mask).filter(|&next| next != 0))
    }

    /// The register that holds `position`, in the threads that have it.
    pub fn register(self, position: u32) -> usize {
        extract(position, self.register_mask())
    }

    /// The bits of the thread's index that only tell copies apart.
    pub fn copies(self, thread_bits: u32) -> u32 {
        mask_of((0..thread_bits).filter(|&bit| self.given_by(bit).is_none()))
    }

    /// The layout of another tensor, in which each thread holds the elements that correspond to its own.
    pub fn mapped(self, position_bits: u32, map: impl Fn(u32) -> Option<u32>) -> Layout {
        Layout::new(position_bits, self.threads().map(|bit| map(bit?)))
    }

    /// Every thread holds all the values of these bits.
    pub fn gathered(self, mask: u32) -> Layout {
        Layout { threads: self.threads.map(|bit| bit.filter(|bit| mask >> bit & 1 == 0)), ..self }
    }

    pub fn without(self, mask: u32) -> Layout {
        Layout { mask: self.mask & !mask, ..self.gathered(mask) }
    }

    /// Renumbers the bits so that there are no gaps.
    pub fn closed_up(self) -> Layout {
        self.mapped(self.mask.count_ones(), |bit| Some((self.mask & ((1 << bit) - 1)).count_ones()))
    }
}
