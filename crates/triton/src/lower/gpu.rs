//! A thread's place in its block and grid, and what differs between vendors in moving data between lanes.

use std::ops::Range;

use hir::BinaryOp;
use hir::gpu::{Target, Vendor};

use super::builder::{Builder, Scalar, U32, U64, unsigned_type};
use super::layout::{Layout, bits, extract, mask_of};
use crate::ops::GRID_AXES;

#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub target: &'a Target,
    /// The bits of a thread's index, of which the lowest give its lane.
    pub thread_bits: u32,
    pub lane_bits: u32,
}

impl<'a> Machine<'a> {
    pub fn new(target: &'a Target, warps: u32) -> Self {
        // A GPU that also has narrow waves cannot shuffle between the halves of a wide one, so they count as two.
        let lanes = target.gpu.wave_sizes.iter().fold(target.wave_size, |least, &size| least.min(size));
        Machine { target, thread_bits: (warps * target.wave_size).ilog2(), lane_bits: lanes.ilog2() }
    }

    pub fn threads(self) -> u32 {
        1 << self.thread_bits
    }

    pub fn is_nvidia(self) -> bool {
        self.target.gpu.vendor == Vendor::Nvidia
    }
}

// Controls of AMD's data-parallel moves.
const SWAP_NEIGHBOURS: u32 = 0b10_11_00_01;
const SWAP_PAIRS: u32 = 0b01_00_11_10;
const MIRROR_FOURS: u32 = 0b00_01_10_11;
const MIRROR_EIGHTS: u32 = 0x141;
const ROTATE_ROW_BY_8: u32 = 0x128;

impl Builder<'_> {
    pub fn thread(&mut self) -> Scalar {
        let name =
            if self.machine.is_nvidia() { "__nvvm_read_ptx_sreg_tid_x" } else { "__builtin_amdgcn_workitem_id_x" };
        self.function(name, &[]).unsigned()
    }

    pub fn program_id(&mut self, axis: &str) -> Scalar {
        let stem =
            if self.machine.is_nvidia() { "__nvvm_read_ptx_sreg_ctaid" } else { "__builtin_amdgcn_workgroup_id" };
        self.function(&format!("{stem}_{axis}"), &[]).unsigned()
    }

    pub fn program_count(&mut self, axis: &str) -> Scalar {
        if self.machine.is_nvidia() {
            self.function(&format!("__nvvm_read_ptx_sreg_nctaid_{axis}"), &[]).unsigned()
        } else if self.machine.target.code_object_version >= 5 {
            // The hidden arguments start with the numbers of blocks.
            let hidden = self.function("__builtin_amdgcn_implicitarg_ptr", &[]);
            let index = GRID_AXES.iter().position(|&name| name == axis).unwrap_or(0);
            let count = self.offset(hidden, U32, Scalar::word(index as u32));
            self.load(count, U32)
        } else {
            let threads = self.function(&format!("__builtin_amdgcn_grid_size_{axis}"), &[]);
            self.with(BinaryOp::Shr, threads, if axis == "x" { self.machine.thread_bits.into() } else { 0 })
        }
    }

    /// The sum of the weights of the bits that are set in `value`.
    pub fn weigh(&mut self, value: Scalar, weights: &[u32]) -> Scalar {
        let (mut sum, mut first) = (Scalar::word(0), 0);
        for run in weights.chunk_by(|&low, &high| high == 2 * low) {
            if run[0] != 0 {
                let shifted = self.with(BinaryOp::Shr, value, first);
                let field = self.with(BinaryOp::And, shifted, (1 << run.len()) - 1);
                let term = self.with(BinaryOp::Mul, field, run[0].into());
                sum = self.binary(BinaryOp::Add, sum, term);
            }
            first += run.len() as u64;
        }
        sum
    }

    /// The sum of the weights of the bits that this thread sets in its positions.
    pub fn weigh_thread(&mut self, layout: Layout, weight: impl Fn(u32) -> u32) -> Scalar {
        let (thread, weights) = (self.thread(), layout.threads().map(|bit| bit.map_or(0, &weight)).collect::<Vec<_>>());
        self.weigh(thread, &weights)
    }

    /// The number that some bits make, in the position of this thread's element whose register gives `position`.
    pub fn field(&mut self, layout: Layout, position: u32, field: Range<u32>) -> Scalar {
        let own = self.weigh_thread(layout, |bit| if field.contains(&bit) { 1 << (bit - field.start) } else { 0 });
        self.with(BinaryOp::Add, own, extract(position, mask_of(field)) as u64)
    }

    /// Whether this is the first of the threads that hold its elements, and they agree with `part` in the bits of `mask`.
    pub fn owns_part(&mut self, layout: Layout, mask: u32, part: u32) -> Scalar {
        let threads = |mask: u32| mask_of(bits(mask).filter_map(|bit| layout.thread_bit(bit)));
        self.thread_is(layout.copies(self.machine.thread_bits) | threads(mask), threads(part))
    }

    pub fn owns(&mut self, layout: Layout) -> Scalar {
        self.owns_part(layout, 0, 0)
    }

    pub fn thread_is(&mut self, mask: u32, wanted: u32) -> Scalar {
        let thread = self.thread();
        let masked = self.with(BinaryOp::And, thread, mask.into());
        self.with(BinaryOp::Eq, masked, wanted.into())
    }

    /// The value in the lane whose index differs in `lane_bit`.
    pub fn swap_lanes(&mut self, value: Scalar, lane_bit: u32) -> Scalar {
        self.by_words(value, |code, word| {
            if code.machine.is_nvidia() {
                return code.shuffle("bfly", word, Scalar::word(1 << lane_bit));
            }
            match lane_bit {
                0 => code.move_data(word, SWAP_NEIGHBOURS),
                1 => code.move_data(word, SWAP_PAIRS),
                2 => {
                    [MIRROR_EIGHTS, MIRROR_FOURS].into_iter().fold(word, |word, control| code.move_data(word, control))
                }
                3 => code.move_data(word, ROTATE_ROW_BY_8),
                _ => {
                    let thread = code.thread();
                    let lane = code.with(BinaryOp::Xor, thread, 1 << lane_bit);
                    code.read_lane(word, lane)
                }
            }
        })
    }

    /// The value in the lane whose index has the bits of `cleared` clear.
    pub fn first_of_lanes(&mut self, value: Scalar, cleared: u32) -> Scalar {
        let thread = self.thread();
        let lane = self.with(BinaryOp::And, thread, (!cleared).into());
        self.by_words(value, |code, word| code.read_lane(word, lane))
    }

    fn move_data(&mut self, word: Scalar, control: u32) -> Scalar {
        let [control, all] = [control, 0xf].map(Scalar::word);
        let args = [Scalar::word(0), word, control, all, all, Scalar::TRUE];
        self.builtin("__builtin_amdgcn_update_dpp", &args.map(Scalar::signed))
    }

    fn read_lane(&mut self, word: Scalar, lane: Scalar) -> Scalar {
        if self.machine.is_nvidia() {
            return self.shuffle("idx", word, lane);
        }
        let lane = self.with(BinaryOp::And, lane, (self.machine.target.wave_size - 1).into());
        let address = self.with(BinaryOp::Shl, lane, 2);
        self.builtin("__builtin_amdgcn_ds_bpermute", &[address, word])
    }

    fn shuffle(&mut self, mode: &str, word: Scalar, lane: Scalar) -> Scalar {
        self.builtin(&format!("__nvvm_shfl_sync_{mode}_i32"), &[Scalar::word(!0), word, lane, Scalar::word(31)])
    }

    /// Lanes exchange 32 bits at a time.
    fn by_words(&mut self, value: Scalar, exchange: impl Fn(&mut Self, Scalar) -> Scalar) -> Scalar {
        if value.bits().is_some() {
            return value;
        }
        let ty = unsigned_type(self.size_of(value.ty));
        let whole = self.reinterpret(value, ty);
        let mut moved = Scalar::constant(ty, 0);
        for shift in [0, 32].into_iter().take(if ty == U64 { 2 } else { 1 }) {
            let part = self.with(BinaryOp::Shr, whole, shift);
            let word = self.convert(part, U32);
            let word = exchange(self, word).unsigned();
            let part = self.convert(word, ty);
            let part = self.with(BinaryOp::Shl, part, shift);
            moved = self.binary(BinaryOp::Or, moved, part);
        }
        self.reinterpret(moved, value.ty)
    }
}
