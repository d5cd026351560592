//! Passes tensors between threads through shared memory.
//!
//! A kernel has one buffer, and nothing stays in it: an exchange writes, waits at a barrier and reads.

use base::Diagnostic;
use hir::{Constant, GlobalId, Linkage, Program, Storage, Ty};

use super::builder::{Builder, SHARED, Scalar, U8};
use super::layout::{Layout, bits, deposit, mask_of};
use super::memory::{self, VECTOR_BYTES};
use crate::Result;
use crate::ir::Function;
use crate::limits::{MAX_SHARED_BYTES, MAX_TENSOR_BITS};

/// The banks of shared memory repeat after this many bytes.
const BANK_BYTES: u32 = 128;
/// Small exchanges take turns in this many bytes, so that one need not wait for the readers of the last.
const ROTATING_BYTES: u32 = 2048;

pub struct Buffer {
    global: GlobalId,
    size: u32,
}

impl Buffer {
    pub fn new(program: &mut Program, kernel: &Function) -> Buffer {
        let global = program.globals.alloc(hir::Global {
            symbol: format!("{}$shared", kernel.name),
            name: "shared".to_owned(),
            span: kernel.span,
            ty: U8,
            align: VECTOR_BYTES.into(),
            storage: Storage::Shared,
            linkage: Linkage::Internal,
            init: Some(Constant::Zero),
            host_visible: false,
            read_only: false,
        });
        Buffer { global, size: 0 }
    }

    pub fn finish(&self, program: &mut Program) {
        if self.size > 0 {
            program.globals[self.global].ty = program.types.array(U8, Some(self.size.into()));
            program.emitted_globals.push(self.global);
        }
    }
}

/// Where each element of a tensor, or of one part of it, is in shared memory.
pub struct Tile {
    /// In bytes, for each bit of the position. An element's offset is the sum of those that are set.
    pub weights: [u32; MAX_TENSOR_BITS as usize],
    pub size: u32,
    ty: Ty,
    bytes: u32,
    /// The bits that tell the parts apart.
    parted: u32,
}

impl Tile {
    /// In the order of the bits, so that a computed index can be scaled.
    pub fn in_order(code: &Builder<'_>, ty: Ty, mask: u32) -> Tile {
        let mut tile = Tile::empty(code, ty, 0);
        bits(mask).for_each(|bit| tile.place(bit, tile.size));
        tile
    }

    /// Arranged for wide reads without bank conflicts, and padded to spare the writes most of theirs.
    pub fn between(code: &Builder<'_>, ty: Ty, writer: Layout, reader: Layout, parted: u32) -> Tile {
        let (mut tile, mut left) = (Tile::empty(code, ty, parted), writer.mask & !parted);
        let lanes = |layout: Layout| layout.threads().take(code.machine.lane_bits as usize).flatten();
        let mut fill = |tile: &mut Tile, limit: u32, candidates: &mut dyn Iterator<Item = u32>| {
            for bit in candidates {
                if tile.size < limit && left >> bit & 1 != 0 {
                    tile.place(bit, tile.size);
                    left &= !(1 << bit);
                }
            }
        };
        let (read, written) = (reader.register_mask(), writer.register_mask());
        fill(&mut tile, VECTOR_BYTES, &mut bits(read & written).chain(bits(read)));
        fill(&mut tile, BANK_BYTES, &mut lanes(reader).chain(bits(writer.mask)));

        // The lanes that write in one cycle go last, each into banks of its own if any are left.
        let width = tile.bytes << tile.vector_bits(writer).len();
        let together: Vec<_> = lanes(writer).take((BANK_BYTES / width.max(4)).ilog2() as usize).collect();
        let taken = together.iter().fold(0, |taken, &bit| taken | tile.weights[bit as usize]);
        fill(&mut tile, u32::MAX, &mut bits(writer.mask & !mask_of(together)));
        let mut pads = [16, 32, 64].into_iter().filter(|pad| taken & pad == 0);
        bits(left).for_each(|bit| tile.place(bit, tile.size.next_multiple_of(BANK_BYTES) + pads.next().unwrap_or(0)));
        tile
    }

    fn empty(code: &Builder<'_>, ty: Ty, parted: u32) -> Tile {
        Tile { weights: Default::default(), size: code.size_of(ty), ty, bytes: code.size_of(ty), parted }
    }

    fn place(&mut self, bit: u32, weight: u32) {
        self.weights[bit as usize] = weight;
        self.size += weight;
    }

    fn vector_bits(&self, layout: Layout) -> Vec<u32> {
        let with_weight = |weight| bits(layout.register_mask()).find(|&bit| self.weights[bit as usize] == weight);
        (self.bytes.ilog2()..VECTOR_BYTES.ilog2()).map_while(|power| with_weight(1 << power)).collect()
    }

    /// The address of this thread's element whose register gives `position`.
    pub fn address(&self, code: &mut Builder<'_>, base: Scalar, layout: Layout, position: u32) -> Scalar {
        let own = code.weigh_thread(layout, |bit| self.weights[bit as usize]);
        let first = code.offset(base, U8, own);
        code.offset(first, U8, Scalar::word(bits(position).map(|bit| self.weights[bit as usize]).sum()))
    }

    pub fn write(&self, code: &mut Builder<'_>, base: Scalar, layout: Layout, values: &[Scalar], part: u32) {
        let (owns, is_other_part) = (code.owns_part(layout, self.parted, part), self.parted & layout.register_mask());
        code.when(owns, |code| {
            for (position, registers) in memory::vectors(layout, &self.vector_bits(layout)) {
                if (position ^ part) & is_other_part == 0 {
                    let vector = code.pack(&registers.iter().map(|&register| values[register]).collect::<Vec<_>>());
                    let address = self.address(code, base, layout, position);
                    code.store(address, vector);
                }
            }
        });
    }

    /// `layout` has none of the bits that tell the parts apart.
    pub fn read(&self, code: &mut Builder<'_>, base: Scalar, layout: Layout) -> Vec<Scalar> {
        let mut values = vec![Scalar::FALSE; layout.registers()];
        for (position, registers) in memory::vectors(layout, &self.vector_bits(layout)) {
            let (address, element) = (self.address(code, base, layout, position), code.stored_type(self.ty));
            let ty = code.vector_type(element, registers.len());
            let vector = code.load(address, ty);
            registers
                .into_iter()
                .zip(code.unpack(vector, self.ty))
                .for_each(|(register, value)| values[register] = value);
        }
        values
    }
}

/// Gives an address for each tile, once no thread may still be reading there. `write` fills them, and then a barrier
/// lets them be read.
pub fn stage<'a>(
    code: &mut Builder<'a>,
    tiles: &[&Tile],
    write: impl FnOnce(&mut Builder<'a>, &[Scalar]),
) -> Result<Vec<Scalar>> {
    let padded = |tile: &&Tile| tile.size.next_multiple_of(VECTOR_BYTES);
    let (size, busy) = (tiles.iter().map(padded).sum::<u32>(), code.unordered.shared.clone());
    if size > MAX_SHARED_BYTES * 3 / 2 {
        return Err(Diagnostic::error(
            code.span,
            format!("this needs more than {MAX_SHARED_BYTES} bytes of shared memory"),
        ));
    }
    let start = match busy.end.checked_add(size) {
        _ if busy.is_empty() || size <= busy.start => 0,
        Some(..=ROTATING_BYTES) => busy.end,
        _ => {
            code.barrier();
            0
        }
    };
    code.shared.size = code.shared.size.max(start + size);
    let (buffer, mut next) = (code.address_of_global(code.shared.global, SHARED), start);
    let mut bases = Vec::new();
    for tile in tiles {
        bases.push(code.offset(buffer, U8, Scalar::word(next)));
        next += padded(tile);
    }
    write(code, &bases);
    code.barrier();
    code.unordered.shared = start..start + size;
    Ok(bases)
}

/// A tensor to be moved to another layout.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub values: &'a [Scalar],
    pub from: Layout,
    pub to: Layout,
}

/// Only the first copy of each element is read. As many moves as fit share one barrier.
pub fn exchange(code: &mut Builder<'_>, mut moves: &[Move<'_>]) -> Result<Vec<Vec<Scalar>>> {
    let mut moved = Vec::new();
    while let [first, ..] = moves {
        let sizes = moves.iter().scan(0, |total, next| {
            *total += (code.size_of(next.values[0].ty) << next.from.mask.count_ones()).max(ROTATING_BYTES);
            Some(*total)
        });
        let count = sizes.take_while(|&total| total <= MAX_SHARED_BYTES).count();
        if count == 0 {
            moved.push(in_parts(code, *first)?);
        } else {
            moved.extend(at_once(code, &moves[..count])?);
        }
        moves = &moves[count.max(1)..];
    }
    Ok(moved)
}

fn at_once(code: &mut Builder<'_>, moves: &[Move<'_>]) -> Result<Vec<Vec<Scalar>>> {
    let tiles: Vec<_> =
        moves.iter().map(|next| Tile::between(code, next.values[0].ty, next.from, next.to, 0)).collect();
    let bases = stage(code, &tiles.iter().collect::<Vec<_>>(), |code, bases| {
        for ((next, tile), &base) in moves.iter().zip(&tiles).zip(bases) {
            tile.write(code, base, next.from, next.values, 0);
        }
    })?;
    Ok(moves.iter().zip(tiles).zip(bases).map(|((next, tile), base)| tile.read(code, base, next.to)).collect())
}

fn in_parts(code: &mut Builder<'_>, Move { values, from, to }: Move<'_>) -> Result<Vec<Scalar>> {
    let ty = values[0].ty;
    // It is best if every thread has something to write and to read in each part.
    let mut candidates: Vec<_> = bits(from.mask).collect();
    candidates.sort_by_key(|&bit| (to.thread_bit(bit).is_none(), from.thread_bit(bit).is_none(), bit));
    let parted = mask_of(candidates.split_off((MAX_SHARED_BYTES / code.size_of(ty)).ilog2() as usize));
    let (reader, mut moved) = (to.without(parted), vec![Scalar::constant(ty, 0); to.registers()]);
    let tile = Tile::between(code, ty, from, reader, parted);
    for part in (0..1 << parted.count_ones()).map(|index| deposit(index, bits(parted))) {
        let bases = stage(code, &[&tile], |code, bases| tile.write(code, bases[0], from, values, part))?;
        let threads = |mask: u32| mask_of(bits(mask).filter_map(|bit| to.thread_bit(bit)));
        let is_mine = code.thread_is(threads(parted), threads(part));
        for (position, value) in reader.positions().zip(tile.read(code, bases[0], reader)) {
            let held = &mut moved[to.register(position | part)];
            *held = code.select(is_mine, value, *held);
        }
    }
    Ok(moved)
}

/// Gives every copy of an element the value of the first.
pub fn share(code: &mut Builder<'_>, values: Vec<Scalar>, layout: Layout) -> Result<Vec<Scalar>> {
    if layout.copies(code.machine.thread_bits) == 0 {
        return Ok(values);
    }
    Ok(exchange(code, &[Move { values: &values, from: layout, to: layout }])?.remove(0))
}
