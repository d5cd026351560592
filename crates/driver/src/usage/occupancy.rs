//! How many waves of a kernel one SIMD can hold, and which resource runs out first.

use hir::gpu::Target;

use super::Resources;

/// Their SIMDs have half as many vector registers again as the rest of their family.
const LARGE_REGISTER_FILE: [&str; 6] = ["gfx12-generic", "gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    /// For each SIMD, at the best block size that the kernel's launch bounds allow.
    pub waves: u64,
    pub max_waves: u64,
    /// `None` if the SIMD is full.
    pub limit: Option<Limit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Vgprs,
    Sgprs,
    SharedMemory,
    BlockSize,
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Limit::Vgprs => "VGPRs",
            Limit::Sgprs => "SGPRs",
            Limit::SharedMemory => "shared memory",
            Limit::BlockSize => "block size",
        }
    }
}

pub fn occupancy(resources: &Resources, target: &Target) -> Occupancy {
    let is_rdna = target.has_feature("gfx10-insts");
    // The registers of a 64-lane wave, and the step in which they are handed out.
    let (max_waves, registers, step) = match () {
        () if LARGE_REGISTER_FILE.contains(&target.gpu.name) => (16, 768, 12),
        () if target.has_feature("gfx10-3-insts") => (16, 512, 8),
        () if is_rdna => (20, 512, 4),
        () if target.has_feature("gfx90a-insts") => (8, 512, 8),
        () => (10, 256, 4),
    };
    let scale = u64::from(64 / target.wave_size);
    let by_vgprs = registers * scale / resources.vgprs.max(1).next_multiple_of(step * scale);
    let by_sgprs = if is_rdna { max_waves } else { 800 / resources.sgprs.max(1) };
    let by_blocks = |shared_bytes| by_blocks(target, max_waves, shared_bytes, resources.max_block_size);
    let limits = [
        (max_waves, None),
        (by_vgprs, Some(Limit::Vgprs)),
        (by_sgprs, Some(Limit::Sgprs)),
        (by_blocks(0), Some(Limit::BlockSize)),
        (by_blocks(resources.shared_bytes), Some(Limit::SharedMemory)),
    ];
    let (waves, limit) = limits.into_iter().min_by_key(|&(waves, _)| waves).expect("the list is not empty");
    Occupancy { waves: waves.max(1), max_waves, limit }
}

/// A block's waves all sit on one compute unit, or one pair of them, whose memory and barriers the blocks share.
fn by_blocks(target: &Target, max_waves: u64, shared_bytes: u64, max_block_size: u64) -> u64 {
    let gpu = target.gpu;
    let (simds, barriers, memory) = match (gpu.work_group_processor, target.cu_mode) {
        (true, Some(true)) => (2, 16, gpu.shared_memory),
        (true, _) => (4, 32, 2 * gpu.shared_memory),
        (false, _) => (4, 16, gpu.shared_memory),
    };
    let resident = |waves: u64| {
        let blocks = (max_waves * simds / waves).min(memory / shared_bytes.max(1));
        waves * if waves == 1 { blocks } else { blocks.min(barriers) }
    };
    let block_waves = max_block_size.clamp(1, 1024).div_ceil(target.wave_size.into());
    (1..=block_waves).map(resident).max().unwrap_or(0).div_ceil(simds)
}
