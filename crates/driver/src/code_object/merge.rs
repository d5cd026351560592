//! Joins the sections of the objects by kind, and resolves their symbols.

use std::collections::hash_map::Entry;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use rustc_hash::FxHashMap;

use super::{BSS, DATA, Home, Image, LinkError, RODATA, Relocation, Section, Symbol, TEXT, metadata};

/// Padding is stored in the file, so alignment is bounded.
const MAX_ALIGNMENT: u64 = 1 << 28;

/// GPUs have 48-bit addresses.
const MAX_SIZE: u64 = 1 << 48;

struct Merger<'a> {
    image: Image<'a>,
    globals: FxHashMap<&'a [u8], usize>,
    metadata: Vec<&'a [u8]>,
}

pub fn merge<'a>(objects: &[&'a [u8]]) -> Result<Image<'a>, LinkError> {
    let first = header(objects.first().ok_or(LinkError::NotAnObject)?)?;
    let image = Image {
        abi_version: first.e_ident.abi_version,
        flags: first.e_flags(LE),
        note: Vec::new(),
        sections: [".rodata", ".text", ".got", ".data", ".bss"].map(|name| empty(name.as_bytes())).into(),
        symbols: Vec::new(),
        relocations: Vec::new(),
    };
    let mut merger = Merger { image, globals: FxHashMap::default(), metadata: Vec::new() };
    for object in objects {
        merger.add(object)?;
    }
    Ok(Image { note: metadata::note(&merger.metadata)?, ..merger.image })
}

fn empty(name: &[u8]) -> Section<'_> {
    Section { name, align: 1, size: 0, bytes: Vec::new(), address: 0 }
}

fn header(object: &[u8]) -> Result<&FileHeader64<LE>, LinkError> {
    let header = FileHeader64::<LE>::parse(object).ok().filter(|header| header.endian().is_ok());
    header.filter(|h| h.e_type(LE) == elf::ET_REL && h.e_machine(LE) == elf::EM_AMDGPU).ok_or(LinkError::NotAnObject)
}

fn damaged(what: &str) -> LinkError {
    LinkError::Damaged(what.to_owned())
}

impl<'a> Merger<'a> {
    fn add(&mut self, object: &'a [u8]) -> Result<(), LinkError> {
        let header = header(object)?;
        if (header.e_ident.abi_version, header.e_flags(LE)) != (self.image.abi_version, self.image.flags) {
            return Err(LinkError::DifferentTargets);
        }
        let sections = header.sections(LE, object)?;
        let places =
            sections.iter().map(|section| self.add_section(object, sections.section_name(LE, section)?, section));
        let places = places.collect::<Result<Vec<_>, _>>()?;
        let place = |index: usize| places.get(index).copied().flatten();

        let table = sections.symbols(LE, object, elf::SHT_SYMTAB)?;
        let mut symbols = Vec::new();
        for (index, symbol) in table.enumerate() {
            let (home, base) = match table.symbol_section(LE, symbol, index)?.and_then(|section| place(section.0)) {
                Some((section, base)) => (Home::Section(section), base),
                None if symbol.st_shndx(LE) == elf::SHN_ABS => (Home::Absolute, 0),
                None => (Home::Undefined, 0),
            };
            symbols.push(self.add_symbol(Symbol {
                name: table.symbol_name(LE, symbol)?,
                bind: symbol.st_bind(),
                kind: symbol.st_type(),
                visibility: symbol.st_visibility(),
                home,
                value: symbol.st_value(LE).wrapping_add(base),
                size: symbol.st_size(LE),
            })?);
        }

        for list in sections.iter() {
            let Some((section, base)) = place(list.sh_info(LE) as usize) else { continue };
            if list.sh_type(LE) == elf::SHT_REL {
                return Err(LinkError::Unsupported("a relocation without an addend".to_owned()));
            }
            for entry in list.rela(LE, object)?.map_or(&[][..], |(entries, _)| entries) {
                let symbol =
                    symbols.get(entry.r_sym(LE, false) as usize).ok_or_else(|| damaged("a symbol is missing"))?;
                self.image.relocations.push(Relocation {
                    section,
                    offset: entry.r_offset.get(LE).wrapping_add(base),
                    kind: entry.r_type(LE, false).0,
                    symbol: *symbol,
                    addend: entry.r_addend.get(LE),
                });
            }
        }
        Ok(())
    }

    /// Gives the section of the image that took the contents and their offset in it, if any did.
    fn add_section(
        &mut self,
        object: &'a [u8],
        name: &'a [u8],
        header: &SectionHeader64<LE>,
    ) -> Result<Option<(usize, u64)>, LinkError> {
        if let Some(notes) = header.notes(LE, object)? {
            for note in notes {
                self.metadata.extend(metadata::contents(&note?));
            }
            return Ok(None);
        }
        let has = |flag: elf::SectionFlags| header.sh_flags(LE).0 & flag.0 != 0;
        let sections = &mut self.image.sections;
        let index = match (has(elf::SHF_ALLOC), has(elf::SHF_EXECINSTR), has(elf::SHF_WRITE)) {
            (true, ..) if header.sh_type(LE) == elf::SHT_NOBITS => BSS,
            (true, true, _) => TEXT,
            (true, _, true) => DATA,
            (true, ..) => RODATA,
            _ if name.starts_with(b".debug_") && header.sh_type(LE) == elf::SHT_PROGBITS => {
                sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
                    sections.push(empty(name));
                    sections.len() - 1
                })
            }
            _ => return Ok(None),
        };
        let (section, align) = (&mut sections[index], header.sh_addralign(LE).max(1));
        if !align.is_power_of_two() || align > MAX_ALIGNMENT {
            return Err(LinkError::Unsupported(format!("an alignment of {align} bytes")));
        }
        let offset = section.size.next_multiple_of(align);
        section.align = section.align.max(align);
        section.size = offset.saturating_add(header.sh_size(LE));
        if section.size > MAX_SIZE {
            return Err(LinkError::Unsupported(format!("more than {MAX_SIZE} bytes of variables")));
        }
        if index != BSS {
            section.bytes.resize(offset as usize, 0);
            section.bytes.extend_from_slice(header.data(LE, object)?);
        }
        Ok(Some((index, offset)))
    }

    fn add_symbol(&mut self, new: Symbol<'a>) -> Result<usize, LinkError> {
        let symbols = &mut self.image.symbols;
        if new.bind != elf::STB_LOCAL {
            match self.globals.entry(new.name) {
                Entry::Occupied(entry) => return resolve(&mut symbols[*entry.get()], new).map(|()| *entry.get()),
                Entry::Vacant(entry) => entry.insert(symbols.len()),
            };
        }
        symbols.push(new);
        Ok(symbols.len() - 1)
    }
}

/// A definition beats a reference, strong beats weak, and otherwise the first stays. The tighter visibility holds.
fn resolve<'a>(known: &mut Symbol<'a>, new: Symbol<'a>) -> Result<(), LinkError> {
    let rank = |symbol: &Symbol| (symbol.home != Home::Undefined, symbol.bind != elf::STB_WEAK);
    if rank(known) == (true, true) && rank(&new) == (true, true) {
        return Err(LinkError::Duplicate(new.display_name()));
    }
    let restricted =
        [known.visibility, new.visibility].into_iter().filter(|&visibility| visibility != elf::STV_DEFAULT);
    let visibility = restricted.min().unwrap_or(elf::STV_DEFAULT);
    if rank(&new) > rank(known) {
        *known = new;
    }
    known.visibility = visibility;
    Ok(())
}
