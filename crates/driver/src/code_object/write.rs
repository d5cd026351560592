//! Lays out the code object and writes it. `docs/code-objects.md` says what AMD's loader demands of it.

use object::Endianness;
use object::elf;
use object::write::StringId;
use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};

use super::relocate::{Plan, RELATIVE64};
use super::{BSS, DATA, GOT, Home, Image, LinkError, RODATA, TEXT};

const PAGE: u64 = 0x1000;
const SEGMENTS: u32 = 6;
const DYNAMIC_ENTRIES: usize = 9;
const ELF_HEADER_SIZE: u64 = 64;
const PROGRAM_HEADER_SIZE: u64 = 56;
const DYNAMIC_ENTRY_SIZE: u64 = 16;
/// Of a symbol, and of a relocation.
const ENTRY_SIZE: u64 = 24;

const ELFOSABI_AMDGPU_HSA: elf::OsAbi = elf::OsAbi(64);

impl From<object::write::Error> for LinkError {
    fn from(error: object::write::Error) -> Self {
        LinkError::Unsupported(error.to_string())
    }
}

/// A symbol of the image, and its name in one of the string tables.
type Listed = (usize, StringId);

/// The symbols of both tables, without the null entries.
struct Tables {
    all: Vec<Listed>,
    /// Those that `all` starts with.
    local_count: usize,
    exported: Vec<Listed>,
}

/// File offsets, which in the first segment are addresses too.
struct Layout {
    note: u64,
    dynsym: u64,
    hash: u64,
    dynstr: u64,
    rela: u64,
    dynamic: u64,
    /// For each section of the image.
    offsets: Vec<u64>,
    /// Each segment is this much further from its file offset than the one before, so they share no page.
    step: u64,
}

struct Headers {
    note: StringId,
    /// As in lld's output there is none without relocations, which simple loaders such as tinygrad's rely on.
    rela: Option<StringId>,
    /// For each section of the image.
    sections: Vec<(SectionIndex, StringId)>,
}

pub fn write(mut image: Image, plan: &Plan) -> Result<Vec<u8>, LinkError> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, true, &mut bytes);
    let headers = reserve_headers(&mut writer, &image, plan);
    let tables = reserve_symbols(&mut writer, &image, &headers);
    let layout = lay_out(&mut writer, &mut image, &tables, plan)?;
    let dynamic = plan.apply(&mut image)?;

    writer.write_file_header(&FileHeader {
        os_abi: ELFOSABI_AMDGPU_HSA,
        abi_version: image.abi_version,
        e_type: elf::ET_DYN,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: image.flags,
    })?;
    write_segments(&mut writer, &image, &layout);
    writer.write(&image.note);
    writer.write_null_dynamic_symbol();
    for &(index, name) in &tables.exported {
        writer.write_dynamic_symbol(&symbol(&image, &headers, index, writer.dynamic_string_offset(Some(name))));
    }
    let count = tables.exported.len() as u32 + 1;
    let name = |entry: u32| Some(image.symbols[tables.exported[entry.checked_sub(1)? as usize].0].name);
    writer.write_hash(count, count, |entry| name(entry).map(elf::hash));
    writer.write_dynstr();
    writer.pad_until(layout.rela);
    for entry in &dynamic {
        let r_type = elf::RelocationType(RELATIVE64);
        writer.write_relocation(true, &Rel { r_offset: entry.address, r_sym: 0, r_type, r_addend: entry.value as i64 });
    }
    for (index, section) in image.sections.iter().enumerate().filter(|&(index, _)| index != BSS) {
        if index == GOT {
            write_dynamic(&mut writer, &layout, plan)?;
        }
        writer.pad_until(layout.offsets[index]);
        writer.write(&section.bytes);
    }
    writer.write_null_symbol();
    for &(index, name) in &tables.all {
        writer.write_symbol(&symbol(&image, &headers, index, writer.string_offset(Some(name))));
    }
    writer.write_shstrtab();
    writer.write_strtab();
    write_headers(&mut writer, &image, &headers, &layout, &tables, plan);
    Ok(bytes)
}

fn reserve_headers<'a>(writer: &mut Writer<'a>, image: &Image<'a>, plan: &Plan) -> Headers {
    writer.reserve_null_section_index();
    writer.reserve_section_index();
    writer.reserve_dynsym_section_index();
    writer.reserve_hash_section_index();
    writer.reserve_dynstr_section_index();
    let rela = (plan.dynamic_count > 0).then(|| {
        writer.reserve_section_index();
        writer.add_section_name(b".rela.dyn")
    });
    let mut sections = Vec::new();
    for (index, section) in image.sections.iter().enumerate() {
        if index == GOT {
            writer.reserve_dynamic_section_index();
        }
        sections.push((writer.reserve_section_index(), writer.add_section_name(section.name)));
    }
    writer.reserve_symtab_section_index();
    writer.reserve_shstrtab_section_index();
    writer.reserve_strtab_section_index();
    Headers { note: writer.add_section_name(b".note"), rela, sections }
}

fn reserve_symbols<'a>(writer: &mut Writer<'a>, image: &Image<'a>, headers: &Headers) -> Tables {
    let (exported, local): (Vec<_>, Vec<_>) = (image.symbols.iter().enumerate())
        .filter(|(_, symbol)| symbol.home != Home::Undefined && !symbol.name.is_empty())
        .filter(|(_, symbol)| !symbol.name.starts_with(b".L"))
        .partition(|(_, symbol)| symbol.is_exported());
    writer.require_strtab();
    writer.require_dynstr();
    writer.reserve_null_symbol_index();
    writer.reserve_null_dynamic_symbol_index();
    let mut tables = Tables { all: Vec::new(), local_count: local.len(), exported: Vec::new() };
    for &(index, symbol) in local.iter().chain(&exported) {
        writer.reserve_symbol_index(section_index(headers, symbol.home));
        tables.all.push((index, writer.add_string(symbol.name)));
    }
    for (index, symbol) in exported {
        writer.reserve_dynamic_symbol_index();
        tables.exported.push((index, writer.add_dynamic_string(symbol.name)));
    }
    tables
}

/// Gives the sections of `image` their addresses.
fn lay_out(writer: &mut Writer, image: &mut Image, tables: &Tables, plan: &Plan) -> Result<Layout, LinkError> {
    writer.reserve_file_header();
    writer.reserve_program_headers(SEGMENTS);
    let count = tables.exported.len() as u32 + 1;
    let mut layout = Layout {
        note: writer.reserve(image.note.len() as u64, 4),
        dynsym: writer.reserve_dynsym(),
        hash: writer.reserve_hash(count, count),
        dynstr: writer.reserve_dynstr()?,
        rela: reserve_aligned(writer, plan.dynamic_count as u64 * ENTRY_SIZE, 8),
        dynamic: 0,
        offsets: Vec::new(),
        step: image.sections.iter().map(|section| section.align).fold(PAGE, u64::max),
    };
    for (index, section) in image.sections.iter_mut().enumerate() {
        if index == GOT {
            layout.dynamic = writer.reserve_dynamic(DYNAMIC_ENTRIES);
        }
        let offset =
            if index == BSS { writer.reserved_len() } else { reserve_aligned(writer, section.size, section.align) };
        section.address = match index {
            RODATA => offset,
            TEXT => offset + layout.step,
            GOT | DATA | BSS => offset.next_multiple_of(section.align) + 2 * layout.step,
            _ => 0,
        };
        layout.offsets.push(offset);
    }
    writer.reserve_symtab();
    writer.reserve_shstrtab()?;
    writer.reserve_strtab()?;
    // The runtime takes the end of the section headers for the end of the file.
    writer.reserve_section_headers();
    Ok(layout)
}

/// Aligns even an empty range.
fn reserve_aligned(writer: &mut Writer, size: u64, align: u64) -> u64 {
    let offset = writer.reserved_len().next_multiple_of(align);
    writer.reserve_until(offset + size);
    offset
}

fn write_segments(writer: &mut Writer, image: &Image, layout: &Layout) {
    let end = |section: usize| layout.offsets[section] + image.sections[section].size;
    let (text, bss) = (&image.sections[TEXT], &image.sections[BSS]);
    let writable = layout.dynamic + 2 * layout.step;
    let segment = |p_type, p_flags, p_offset, p_vaddr, size, p_align| ProgramHeader {
        p_type,
        p_flags,
        p_offset,
        p_vaddr,
        p_paddr: p_vaddr,
        p_filesz: size,
        p_memsz: size,
        p_align,
    };
    let (read, run, write) = (elf::PF_R, elf::PF_R | elf::PF_X, elf::PF_R | elf::PF_W);
    let segments: [_; SEGMENTS as usize] = [
        segment(elf::PT_PHDR, read, ELF_HEADER_SIZE, ELF_HEADER_SIZE, u64::from(SEGMENTS) * PROGRAM_HEADER_SIZE, 8),
        segment(elf::PT_LOAD, read, 0, 0, end(RODATA), layout.step),
        segment(elf::PT_LOAD, run, layout.offsets[TEXT], text.address, text.size, layout.step),
        ProgramHeader {
            p_memsz: bss.address + bss.size - writable,
            ..segment(elf::PT_LOAD, write, layout.dynamic, writable, end(DATA) - layout.dynamic, layout.step)
        },
        segment(elf::PT_DYNAMIC, write, layout.dynamic, writable, DYNAMIC_ENTRIES as u64 * DYNAMIC_ENTRY_SIZE, 8),
        segment(elf::PT_NOTE, read, layout.note, layout.note, image.note.len() as u64, 4),
    ];
    writer.write_align_program_headers();
    segments.iter().for_each(|segment| writer.write_program_header(segment));
}

fn write_dynamic(writer: &mut Writer, layout: &Layout, plan: &Plan) -> Result<(), LinkError> {
    let entries: [_; DYNAMIC_ENTRIES] = [
        (elf::DT_RELA, layout.rela),
        (elf::DT_RELASZ, plan.dynamic_count as u64 * ENTRY_SIZE),
        (elf::DT_RELAENT, ENTRY_SIZE),
        (elf::DT_SYMTAB, layout.dynsym),
        (elf::DT_SYMENT, ENTRY_SIZE),
        (elf::DT_STRTAB, layout.dynstr),
        (elf::DT_STRSZ, writer.dynstr_len().into()),
        (elf::DT_HASH, layout.hash),
        (elf::DT_NULL, 0),
    ];
    writer.write_align_dynamic();
    Ok(entries.into_iter().try_for_each(|(tag, value)| writer.write_dynamic(tag, value))?)
}

fn section_index(headers: &Headers, home: Home) -> Option<SectionIndex> {
    match home {
        Home::Section(section) => Some(headers.sections[section].0),
        Home::Absolute | Home::Undefined => None,
    }
}

fn symbol(image: &Image, headers: &Headers, index: usize, st_name: u32) -> Sym {
    let symbol = &image.symbols[index];
    Sym {
        section: section_index(headers, symbol.home).map(|index| index.0),
        st_name,
        st_info: elf::SymbolInfo::new(if symbol.is_exported() { symbol.bind } else { elf::STB_LOCAL }, symbol.kind),
        st_other: elf::SymbolOther::default().with_visibility(symbol.visibility),
        st_shndx: elf::SHN_ABS,
        st_value: image.address_of(symbol),
        st_size: symbol.size,
    }
}

fn write_headers(writer: &mut Writer, image: &Image, headers: &Headers, layout: &Layout, tables: &Tables, plan: &Plan) {
    let header = |writer: &Writer, name, sh_type, sh_offset, sh_size, sh_addralign| SectionHeader {
        sh_name: writer.section_name_offset(Some(name)),
        sh_type,
        sh_flags: elf::SHF_ALLOC,
        sh_addr: sh_offset,
        sh_offset,
        sh_size,
        sh_link: 0,
        sh_info: 0,
        sh_addralign,
        sh_entsize: 0,
    };
    writer.write_null_section_header();
    writer.write_section_header(&header(writer, headers.note, elf::SHT_NOTE, layout.note, image.note.len() as u64, 4));
    writer.write_dynsym_section_header(layout.dynsym, 1);
    writer.write_hash_section_header(layout.hash);
    writer.write_dynstr_section_header(layout.dynstr);
    if let Some(name) = headers.rela {
        // The loader skips relocations whose `sh_info` is not zero.
        let rela = header(writer, name, elf::SHT_RELA, layout.rela, plan.dynamic_count as u64 * ENTRY_SIZE, 8);
        let sh_link = writer.dynsym_index().0;
        writer.write_section_header(&SectionHeader { sh_link, sh_entsize: ENTRY_SIZE, ..rela });
    }
    for (index, section) in image.sections.iter().enumerate() {
        if index == GOT {
            writer.write_dynamic_section_header(layout.dynamic + 2 * layout.step);
        }
        let sh_flags = match index {
            RODATA => elf::SHF_ALLOC,
            TEXT => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            GOT | DATA | BSS => elf::SHF_ALLOC | elf::SHF_WRITE,
            _ => elf::SectionFlags(0),
        };
        let sh_type = if index == BSS { elf::SHT_NOBITS } else { elf::SHT_PROGBITS };
        let plain =
            header(writer, headers.sections[index].1, sh_type, layout.offsets[index], section.size, section.align);
        writer.write_section_header(&SectionHeader { sh_flags, sh_addr: section.address, ..plain });
    }
    writer.write_symtab_section_header(tables.local_count as u32 + 1);
    writer.write_shstrtab_section_header();
    writer.write_strtab_section_header();
}
