//! `tt.dot`, on matrix instructions where there are some, and otherwise as a loop of fused multiply-adds.

use base::Diagnostic;
use hir::{BinaryOp, Unroll};

use super::builder::{Builder, Scalar, U8};
use super::convert;
use super::gpu::Machine;
use super::layout::{Layout, bits, deposit, mask_of};
use super::matrix::{self, Instruction, TILE_BITS};
use super::memory::VECTOR_BYTES;
use super::shared::{self, Tile};
use crate::Result;
use crate::float::Float;
use crate::ir::{Op, Values};
use crate::limits::{MAX_SCALAR_OPS, MAX_SHARED_BYTES};
use crate::ops::Sign;
use crate::types::Element;

/// One iteration of the loop covers this many bits of the summed dimension.
const UNROLLED_BITS: u32 = 2;

/// The bits of each dimension of a `batch` of `m` by `k` times `k` by `n` products.
#[derive(Clone, Copy)]
struct Sizes {
    batch: u32,
    m: u32,
    n: u32,
    k: u32,
}

impl Sizes {
    /// The bit of the left or right operand's position that corresponds to one of the result's.
    fn factor_bit(self, side: usize, bit: u32) -> Option<u32> {
        match (side, bit < self.n, bit < self.n + self.m) {
            (0, false, _) => Some(bit - self.n + self.k),
            (1, true, _) => Some(bit),
            (1, _, false) => Some(bit - self.m + self.k),
            _ => None,
        }
    }

    /// The first of the operand's bits that count along the summed dimension.
    fn depth_start(self, side: usize) -> u32 {
        if side == 0 { 0 } else { self.n }
    }

    fn factor_bits(self, side: usize) -> u32 {
        self.batch + self.k + if side == 0 { self.m } else { self.n }
    }

    /// The position in an operand of what goes into the result's `position`, at `depth`.
    fn factor_position(self, side: usize, position: u32, depth: u32) -> u32 {
        mask_of(bits(position).filter_map(|bit| self.factor_bit(side, bit))) | depth << self.depth_start(side)
    }
}

pub struct Product {
    sizes: Sizes,
    instruction: Option<&'static Instruction>,
    pub result: Layout,
    /// What a matrix instruction needs. The loop takes its operands in any layout.
    pub factors: Option<[Layout; 2]>,
}

/// `keeps_rows` puts whole rows in a wave where it can. With `follows_product`, the left operand is read where another
/// product has left it.
pub fn plan(op: &Op, values: &Values, machine: Machine<'_>, keeps_rows: bool, follows_product: bool) -> Product {
    let (left, result) = (&values[op.operands[0]], &values[op.results[0]]);
    let rank = result.shape.len();
    let [m, n, k] = [result.shape[rank - 2], result.shape[rank - 1], left.shape[rank - 1]].map(u32::ilog2);
    let sizes = Sizes { batch: result.position_bits() - m - n, m, n, k };
    let suits = |row: &&Instruction| {
        m.min(n) >= TILE_BITS && k >= row.own_depth + row.lane_depth && result.element.bits() <= 32
    };
    let is_uniform = left.element == values[op.operands[1]].element || left.element.bits() == 8;
    let Some(instruction) = matrix::find(left.element, machine.target).filter(suits).filter(|_| is_uniform) else {
        let registers = result.position_bits().saturating_sub(machine.thread_bits);
        let own_columns = registers.div_ceil(2).max(registers.saturating_sub(m + sizes.batch)).min(n);
        let (own_rows, vector) = ((registers - own_columns).min(m), own_columns.min(2));
        let threads =
            (vector..vector + n - own_columns).chain(n..n + m - own_rows).chain(n + m..result.position_bits());
        let result = Layout::new(result.position_bits(), threads.take(machine.thread_bits as usize).map(Some));
        return Product { sizes, instruction: None, result, factors: None };
    };

    let (mut batches, mut rows, mut columns) = (n + m..result.position_bits(), n + TILE_BITS..n + m, TILE_BITS..n);
    let mut next_wave = || {
        let takes_row = !rows.is_empty() && (keeps_rows || rows.len() >= columns.len());
        batches.next().or_else(|| if takes_row { rows.next() } else { columns.next() })
    };
    let waves: Vec<_> = (machine.lane_bits..machine.thread_bits).map(|_| next_wave()).collect();
    let lanes = (n..n + TILE_BITS).chain(instruction.result_lanes.iter().copied()).map(Some);
    // Any order of the sum will do if both operands use it, so each lane takes as many neighbours as it can read at once.
    let widest = (VECTOR_BYTES / instruction.input.bytes()).ilog2();
    let width = if follows_product { instruction.result_lanes[0] } else { widest }.min(k - instruction.lane_depth);
    let factor = |side: usize| {
        let tile = (0..TILE_BITS).map(|bit| Some(if side == 0 { k + bit } else { bit }));
        let depth = (0..machine.lane_bits - TILE_BITS)
            .map(|bit| (bit < instruction.lane_depth).then_some(sizes.depth_start(side) + width + bit));
        let waves = waves.iter().map(|&bit| sizes.factor_bit(side, bit?));
        Layout::new(sizes.factor_bits(side), tile.chain(depth).chain(waves))
    };
    let result = Layout::new(result.position_bits(), lanes.chain(waves.iter().copied()));
    Product { sizes, instruction: Some(instruction), result, factors: Some([factor(0), factor(1)]) }
}

impl Product {
    pub fn lower(
        &self,
        code: &mut Builder<'_>,
        op: &Op,
        values: &Values,
        layouts: &[Layout],
        operands: &[&[Scalar]],
    ) -> Result<Vec<Scalar>> {
        let elements = [0, 1, 2].map(|operand| values[op.operands[operand]].element);
        let is_wide = elements.iter().any(|element| element.bits() == 64);
        let sum = match (elements[2].is_float(), is_wide) {
            (true, _) => Element::float(if is_wide { Float::Double } else { Float::Single }),
            (false, _) => Element::int(if is_wide { 64 } else { 32 }),
        };
        let mut sums = resized(code, operands[2], elements[2], sum);
        match self.instruction {
            Some(instruction) => {
                let factors = [0, 1].map(|side| resized(code, operands[side], elements[side], instruction.input));
                self.by_instruction(code, instruction, layouts, &factors, &mut sums);
            }
            None => self.by_loop(code, [elements[0], elements[1], sum], layouts, operands, &mut sums)?,
        }
        Ok(resized(code, &sums, sum, elements[2]))
    }

    fn by_instruction(
        &self,
        code: &mut Builder<'_>,
        instruction: &Instruction,
        layouts: &[Layout],
        factors: &[Vec<Scalar>; 2],
        sums: &mut [Scalar],
    ) {
        let in_tile = mask_of(0..TILE_BITS);
        let depths: Vec<_> = layouts[0].without(!mask_of(0..self.sizes.k)).positions().collect();
        let registers =
            |tile: u32| self.result.without(!in_tile).positions().map(move |own| self.result.register(tile | own));
        let pack = |tile| (tile, code.pack(&registers(tile).map(|register| sums[register]).collect::<Vec<_>>()));
        let mut tiles: Vec<_> = self.result.without(in_tile).positions().map(pack).collect();
        for step in depths.chunks(1 << instruction.own_depth) {
            for (tile, sum) in &mut tiles {
                let [left, right] = [0, 1].map(|side| {
                    let register =
                        |&depth: &u32| layouts[side].register(self.sizes.factor_position(side, *tile, depth));
                    code.pack(&step.iter().map(|depth| factors[side][register(depth)]).collect::<Vec<_>>())
                });
                let args = [&[right, left, *sum][..], &[Scalar::word(0); 3][..instruction.modifiers]].concat();
                *sum = code.builtin(instruction.builtin, &args);
            }
        }
        for (tile, sum) in tiles {
            registers(tile).zip(code.unpack(sum, sums[0].ty)).for_each(|(register, value)| sums[register] = value);
        }
    }

    /// The operands go to shared memory, in parts along the summed dimension if they are too large.
    fn by_loop(
        &self,
        code: &mut Builder<'_>,
        elements: [Element; 3],
        layouts: &[Layout],
        operands: &[&[Scalar]],
        sums: &mut [Scalar],
    ) -> Result<()> {
        let sizes = self.sizes;
        let bytes: u32 = (0..2).map(|side| elements[side].bytes() << sizes.factor_bits(side)).sum();
        let staged = sizes.k.saturating_sub(bytes.div_ceil(MAX_SHARED_BYTES).next_power_of_two().ilog2());
        let unrolled = staged.min(UNROLLED_BITS);
        if sums.len() << (sizes.k - staged + unrolled) > MAX_SCALAR_OPS {
            return Err(Diagnostic::error(code.span, "`tt.dot` is too large; use smaller tiles, or more warps"));
        }
        let depth_bits = |side, bits: std::ops::Range<u32>| bits.map(move |bit| bit + sizes.depth_start(side));
        let readers = [0, 1].map(|side| {
            let all = self.result.mapped(sizes.factor_bits(side), |bit| sizes.factor_bit(side, bit));
            all.without(mask_of(depth_bits(side, unrolled..sizes.k)))
        });
        let tiles = [0, 1].map(|side| {
            Tile::between(
                code,
                operands[side][0].ty,
                layouts[side],
                readers[side],
                mask_of(depth_bits(side, staged..sizes.k)),
            )
        });
        let variables: Vec<_> = sums.iter().map(|&sum| code.variable_from(sum)).collect();
        for part in 0..1 << (sizes.k - staged) {
            let bases = shared::stage(code, &tiles.each_ref(), |code, bases| {
                for (side, tile) in tiles.iter().enumerate() {
                    tile.write(
                        code,
                        bases[side],
                        layouts[side],
                        operands[side],
                        deposit(part, depth_bits(side, staged..sizes.k)),
                    );
                }
            })?;
            let (counter, outer) = (code.variable_from(Scalar::word(0)), code.open());
            let step = code.read(counter);
            let [left, right] = [0, 1].map(|side| {
                let weights: Vec<_> =
                    depth_bits(side, unrolled..staged).map(|bit| tiles[side].weights[bit as usize]).collect();
                let offset = code.weigh(step, &weights);
                let base = code.offset(bases[side], U8, offset);
                let read = tiles[side].read(code, base, readers[side]);
                resized(code, &read, elements[side], elements[2])
            });
            for (position, &variable) in self.result.positions().zip(&variables) {
                let mut sum = code.read(variable);
                for depth in 0..1 << unrolled {
                    let register = |side: usize| readers[side].register(sizes.factor_position(side, position, depth));
                    sum = multiply_add(code, left[register(0)], right[register(1)], sum, elements[2]);
                }
                code.write(variable, sum);
            }
            let next = code.with(BinaryOp::Add, step, 1);
            code.write(counter, next);
            let has_more = code.with(BinaryOp::Lt, next, 1 << (staged - unrolled));
            code.break_unless(has_more);
            let body = code.close(outer);
            code.repeat(body, Unroll::Disable);
        }
        sums.iter_mut().zip(variables).for_each(|(sum, variable)| *sum = code.read(variable));
        Ok(())
    }
}

fn resized(code: &mut Builder<'_>, values: &[Scalar], from: Element, to: Element) -> Vec<Scalar> {
    let resize = |&value: &Scalar| match from.as_float().zip(to.as_float()) {
        Some((from, to)) => convert::float(code, value, from, to),
        None => convert::integer(code, value, to, Sign::Signed),
    };
    values.iter().map(resize).collect()
}

fn multiply_add(code: &mut Builder<'_>, left: Scalar, right: Scalar, sum: Scalar, element: Element) -> Scalar {
    if element.is_float() {
        return code.function("__builtin_elementwise_fma", &[left, right, sum]);
    }
    let product = code.binary(BinaryOp::Mul, left, right);
    code.binary(BinaryOp::Add, product, sum)
}
