//! Links relocatable AMDGPU objects into a code object, the shared ELF file that AMD's runtime loads.
//!
//! [`merge`] joins the sections and resolves the symbols, [`relocate`] decides which references the loader must fill
//! in, and [`write`] lays the file out. Running `ld.lld` instead would take as long as compiling a small kernel.

mod merge;
mod metadata;
mod relocate;
mod write;

use object::elf;

pub(crate) use metadata::kernels;

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("undefined device symbols: {}", .0.join(", "))]
    Undefined(Vec<String>),
    #[error("device symbol '{0}' is defined twice")]
    Duplicate(String),
    #[error("the object files are for different GPUs or code object versions")]
    DifferentTargets,
    #[error("an input is not a relocatable object file for an AMD GPU")]
    NotAnObject,
    #[error("an object file is damaged: {0}")]
    Damaged(String),
    #[error("{0} is not supported in a code object")]
    Unsupported(String),
}

impl From<object::Error> for LinkError {
    fn from(error: object::Error) -> Self {
        LinkError::Damaged(error.to_string())
    }
}

pub fn link(objects: &[&[u8]]) -> Result<Vec<u8>, LinkError> {
    let mut image = merge::merge(objects)?;
    let plan = relocate::Plan::new(&mut image)?;
    write::write(image, &plan)
}

/// The positions in [`Image::sections`] of those that are loaded. Debug sections follow them.
const RODATA: usize = 0;
const TEXT: usize = 1;
const GOT: usize = 2;
const DATA: usize = 3;
const BSS: usize = 4;

/// The merged objects, before anything has an address.
struct Image<'a> {
    abi_version: u8,
    /// The GPU and its settings.
    flags: elf::FileFlags,
    /// The contents of `.note`.
    note: Vec<u8>,
    sections: Vec<Section<'a>>,
    symbols: Vec<Symbol<'a>>,
    relocations: Vec<Relocation>,
}

struct Section<'a> {
    name: &'a [u8],
    align: u64,
    size: u64,
    /// Empty for `.bss`.
    bytes: Vec<u8>,
    /// Set by the layout.
    address: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Undefined,
    Absolute,
    Section(usize),
}

struct Symbol<'a> {
    name: &'a [u8],
    bind: elf::SymbolBind,
    kind: elf::SymbolType,
    visibility: elf::SymbolVisibility,
    home: Home,
    value: u64,
    size: u64,
}

struct Relocation {
    section: usize,
    offset: u64,
    kind: u32,
    symbol: usize,
    addend: i64,
}

impl Image<'_> {
    fn address_of(&self, symbol: &Symbol) -> u64 {
        match symbol.home {
            Home::Section(section) => self.sections[section].address.wrapping_add(symbol.value),
            Home::Absolute => symbol.value,
            Home::Undefined => 0,
        }
    }
}

impl Symbol<'_> {
    fn is_exported(&self) -> bool {
        self.bind != elf::STB_LOCAL && matches!(self.visibility, elf::STV_DEFAULT | elf::STV_PROTECTED)
    }

    fn display_name(&self) -> String {
        String::from_utf8_lossy(self.name).into_owned()
    }
}
