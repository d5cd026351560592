//! Host objects under `-fgpu-rdc`. Each carries its device code as bitcode, in a section that the host's linker drops,
//! and leaves undefined the symbols for the one bundle that all of them will share.

use object::read::archive::ArchiveFile;
use object::write::{self, StandardSection, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, Object, ObjectSection, ObjectSymbol};
use object::{SectionKind, SymbolFlags, SymbolKind, SymbolScope};

use super::Elf;
use crate::bundle;

/// What clang makes of `-cuid=CUID`, and appends to the names that only one file may see.
pub fn unit_id(cuid: &[u8]) -> u64 {
    u128::from_le_bytes(md5::compute(cuid).0) as u64
}

pub struct Part<'a> {
    pub name: String,
    pub object: &'a [u8],
    /// A bundle of bitcode.
    pub code: &'a [u8],
}

/// The objects with device code that `file` is, or holds as an archive.
pub fn parts<'a>(name: &str, file: &'a [u8]) -> Vec<Part<'a>> {
    let part = |name: String, object: &'a [u8]| {
        let code = Elf::parse(object).ok()?.section_by_name(".llvm.offloading")?.data().ok()?;
        bundle::is_binary(code).then_some(Part { name, object, code })
    };
    let Ok(archive) = ArchiveFile::parse(file) else { return part(name.to_owned(), file).into_iter().collect() };
    let members = archive.members().map_while(Result::ok);
    members
        .filter_map(|member| {
            part(format!("{name}({})", String::from_utf8_lossy(member.name())), member.data(file).ok()?)
        })
        .collect()
}

/// An object that defines each part's names for `bundle`, and for the runtime's handle on it.
pub fn bundle_object(parts: &[Part], bundle: &[u8]) -> Vec<u8> {
    let mut object = write::Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let code = object.add_section(Vec::new(), b".hip_fatbin".into(), SectionKind::ReadOnlyData);
    object.append_section_data(code, bundle, bundle::ALIGNMENT as u64);
    let handle = object.section_id(StandardSection::UninitializedData);
    object.append_section_bss(handle, 8, 8);
    // Without it the linker makes the stack executable.
    object.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);
    for host in parts.iter().filter_map(|part| Elf::parse(part.object).ok()) {
        for name in host.symbols().filter(ObjectSymbol::is_undefined).filter_map(|symbol| symbol.name_bytes().ok()) {
            let homes = [(&b"__hip_fatbin"[..], code), (b"__hip_gpubin_handle", handle)];
            let Some((_, section)) = homes.into_iter().find(|(start, _)| name.starts_with(start)) else { continue };
            if object.symbol_id(name).is_none() {
                object.add_symbol(write::Symbol {
                    name: name.into(),
                    value: 0,
                    size: 0,
                    kind: SymbolKind::Data,
                    scope: SymbolScope::Linkage,
                    weak: false,
                    section: SymbolSection::Section(section),
                    flags: SymbolFlags::None,
                });
            }
        }
    }
    object.write().expect("these sections and symbols are valid")
}
