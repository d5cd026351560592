//! AMD's matrix instructions for a 16 by 16 tile of the result, as rows.
//!
//! The low four bits of a lane give the row of the first operand, and the column of the second and of the result. We
//! compute the transposed product, so that a lane holds neighbours in a row of ours: they can be stored as a vector, and
//! are where the next `tt.dot` wants its left operand.

use hir::builtin::Builtin;
use hir::gpu::Target;

use crate::float::Float;
use crate::types::Element;

/// The bits that number the rows or columns of a tile.
pub const TILE_BITS: u32 = 4;

pub struct Instruction {
    pub builtin: &'static str,
    pub input: Element,
    /// The bits of the summed dimension that vary within a lane, and those that the lane's higher bits give.
    pub own_depth: u32,
    pub lane_depth: u32,
    /// The bits of the result's row that the lane's higher bits give.
    pub result_lanes: &'static [u32],
    /// Operands after the three matrices, all zero.
    pub modifiers: usize,
}

const fn mfma(builtin: &'static str, input: Element, own_depth: u32) -> Instruction {
    Instruction { builtin, input, own_depth, lane_depth: 2, result_lanes: &[2, 3], modifiers: 3 }
}

/// Both halves of a wave hold the same operands.
const fn rdna3(builtin: &'static str, input: Element) -> Instruction {
    Instruction { builtin, input, own_depth: 4, lane_depth: 0, result_lanes: &[0], modifiers: 0 }
}

const fn rdna4(builtin: &'static str, input: Element) -> Instruction {
    Instruction { builtin, input, own_depth: 3, lane_depth: 1, result_lanes: &[3], modifiers: 0 }
}

const F16: Element = Element::float(Float::Half);
const BF16: Element = Element::float(Float::Brain);

/// Add a row only after checking it on hardware or on an emulator that is not ours.
static INSTRUCTIONS: [Instruction; 7] = [
    mfma("__builtin_amdgcn_mfma_f32_16x16x16f16", F16, 2),
    mfma("__builtin_amdgcn_mfma_f32_16x16x16bf16_1k", BF16, 2),
    mfma("__builtin_amdgcn_mfma_f32_16x16x4f32", Element::float(Float::Single), 0),
    rdna3("__builtin_amdgcn_wmma_f32_16x16x16_f16_w32", F16),
    rdna3("__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32", BF16),
    rdna4("__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12", F16),
    rdna4("__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12", BF16),
];

pub fn find(input: Element, target: &Target) -> Option<&'static Instruction> {
    // `f16` holds every 8-bit float exactly.
    let input = if input.is_float() && input.bits() == 8 { F16 } else { input };
    let is_available =
        |row: &Instruction| Builtin::named(row.builtin).is_some_and(|builtin| builtin.is_available(target));
    INSTRUCTIONS.iter().find(|row| row.input == input && is_available(row))
}
