//! Describes a kernel in a code object so that the places of things do not matter.
//!
//! The object is cut into pieces: its symbols, and the gaps between them, where literals are. A kernel is its
//! descriptor and every piece that it reaches. Each address is blanked, and noted as a piece and an offset instead.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result};
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationTarget, SectionKind};

type Elf<'a> = ElfFile64<'a>;

/// The distance from a kernel's descriptor to its code.
const ENTRY_FIELD: Range<usize> = 16..24;

#[derive(PartialEq)]
pub struct Piece {
    /// Of a variable that the host can look up.
    name: Option<String>,
    size: u64,
    bytes: Vec<u8>,
    /// Where an address is, the index of the piece that it points into, and how far.
    links: Vec<(usize, usize, u64)>,
}

/// By symbol. A kernel has no description if an address in it lies outside the object, as that of `table[i - 1000]` may.
pub fn kernels(code_object: &[u8]) -> Result<BTreeMap<String, Option<Vec<Piece>>>> {
    let elf = Elf::parse(code_object)?;
    let descriptors = elf.symbols().filter_map(|symbol| Some((symbol.name().ok()?.strip_suffix(".kd")?, symbol)));
    Ok(descriptors.map(|(name, symbol)| (name.to_owned(), reachable(&elf, symbol.address()).ok())).collect())
}

fn reachable(elf: &Elf, descriptor: u64) -> Result<Vec<Piece>> {
    let (mut extents, mut pieces) = (vec![extent(elf, descriptor)?], Vec::new());
    while let Some(Range { start, end }) = extents.get(pieces.len()).cloned() {
        let section = section(elf, start)?;
        let mut bytes = section.data_range(start, end - start)?.unwrap_or_default().to_vec();
        let mut targets = relocations(elf, start..end)?;
        if pieces.is_empty() {
            let distance = u64::from_le_bytes(bytes[ENTRY_FIELD].try_into()?);
            bytes[ENTRY_FIELD].fill(0);
            targets.push((ENTRY_FIELD.start, start.wrapping_add(distance)));
        } else if section.kind() == SectionKind::Text {
            targets.extend(take_pc_relative(&mut bytes, start));
        }
        let mut links = Vec::new();
        for (place, target) in targets {
            let extent = extent(elf, target)?;
            let index = extents.iter().position(|known| *known == extent).unwrap_or(extents.len());
            links.push((place, index, target - extent.start));
            extents.resize(extents.len().max(index + 1), extent);
        }
        let exported = elf.dynamic_symbols().find(|symbol| symbol.address() == start);
        let name = exported.map(|symbol| symbol.name().map(str::to_owned)).transpose()?;
        pieces.push(Piece { name, size: end - start, bytes, links });
    }
    Ok(pieces)
}

fn section<'a>(elf: &'a Elf, address: u64) -> Result<impl ObjectSection<'a>> {
    let holds = |start: u64, size| start != 0 && (start..start + size).contains(&address);
    let found = elf.sections().find(|section| holds(section.address(), section.size()));
    found.with_context(|| format!("no section of the code object holds address {address:#x}"))
}

/// The piece that holds `address`.
fn extent(elf: &Elf, address: u64) -> Result<Range<u64>> {
    let section = section(elf, address)?;
    if section.name()? == ".got" {
        return Ok(address..address + 8);
    }
    let symbols = elf.symbols().filter(|symbol| symbol.section_index() == Some(section.index()) && symbol.size() > 0);
    let bounds = symbols.flat_map(|symbol| [symbol.address(), symbol.address() + symbol.size()]);
    let narrow = |extent: Range<u64>, bound: u64| match bound <= address {
        true => extent.start.max(bound)..extent.end,
        false => extent.start..extent.end.min(bound),
    };
    Ok(bounds.fold(section.address()..section.address() + section.size(), narrow))
}

/// The addresses that the loader writes within `extent`, each after its offset.
fn relocations(elf: &Elf, extent: Range<u64>) -> Result<Vec<(usize, u64)>> {
    let mut targets = Vec::new();
    for (place, relocation) in elf.dynamic_relocations().into_iter().flatten().filter(|(at, _)| extent.contains(at)) {
        let base = match (relocation.target(), elf.dynamic_symbol_table()) {
            (RelocationTarget::Symbol(index), Some(table)) => table.symbol_by_index(index)?.address(),
            _ => 0,
        };
        targets.push(((place - extent.start) as usize, base.wrapping_add_signed(relocation.addend())));
    }
    targets.sort_unstable();
    Ok(targets)
}

/// Finds each `s_getpc_b64` that an `s_add_u32` and an `s_addc_u32` of literals follow, and blanks the literals.
fn take_pc_relative(code: &mut [u8], start: u64) -> Vec<(usize, u64)> {
    let words: Vec<_> = code.chunks_exact(4).map(bytemuck::pod_read_unaligned::<u32>).collect();
    let adds_literal = |opcode: u32, register: u32| 0x8000_ff00 | opcode << 23 | register << 16 | register;
    let mut targets = Vec::new();
    for (index, window) in words.windows(5).enumerate() {
        // The opcode of `s_getpc_b64` depends on the generation, so this checks only its format and its lack of input.
        let (is_get_pc, register) = (window[0] & 0xff80_00ff == 0xbe80_0000, window[0] >> 16 & 0x7f);
        if is_get_pc && window[1] == adds_literal(0, register) && window[3] == adds_literal(4, register + 1) {
            let (next, distance) = (index * 4 + 4, u64::from(window[4]) << 32 | u64::from(window[2]));
            code[next + 4..][..4].fill(0);
            code[next + 12..][..4].fill(0);
            targets.push((next, (start + next as u64).wrapping_add(distance)));
        }
    }
    targets
}
