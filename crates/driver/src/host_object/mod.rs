//! The object file that clang makes of a program's host side.
//!
//! Its constructor registers each kernel and device variable with the HIP runtime by name. The runtime finds out that a
//! name is missing only at the first launch, so the names are compared here with what the bundle defines.

pub mod relocatable;

use std::collections::BTreeSet;

use hir::gpu::Target;
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget};

use crate::bundle;

/// The optimiser may inline the first into the second.
const REGISTERING: [&str; 2] = ["__hip_register_globals", "__hip_module_ctor"];

type Elf<'a> = ElfFile64<'a, object::LittleEndian>;

/// Checks `object` against the `bundle` that it embeds, and makes it fit to link with others. The error is a log.
pub fn finish(object: &mut [u8], bundle: &[u8], targets: &[Target], source: &str) -> Result<(), String> {
    check([(source, &*object)], bundle, targets)?;
    let host = Elf::parse(&*object).map_err(|error| unreadable(source, error))?;
    let embedded = host.section_by_name(".hip_fatbin").and_then(|section| section.data().ok());
    if host.symbol_by_name("__hipRegisterFatBinary").is_some()
        && !embedded.is_some_and(|bytes| bytes.starts_with(bundle))
    {
        return Err(format!(
            "{source}: error: the host compiler did not embed the device code; it must be clang itself, not a cache\n"
        ));
    }
    if let Some(at) = unit_marker(&host) {
        const WEAK_OBJECT: u8 = 0x21;
        object[at] = WEAK_OBJECT;
    }
    Ok(())
}

/// Checks that `bundle` has all that the named `objects` register. The error is a log.
pub fn check<'a>(
    objects: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    bundle: &[u8],
    targets: &[Target],
) -> Result<(), String> {
    let mut log = String::new();
    let exports: Vec<_> = targets.iter().map(|target| exports(bundle, target)).collect();
    for (source, object) in objects {
        for name in Elf::parse(object).and_then(|host| registered(&host)).map_err(|error| unreadable(source, error))? {
            let lacking = targets.iter().zip(&exports).filter(|(_, exports)| !exports.contains(name));
            let lacking: Vec<_> = lacking.map(|(target, _)| target.id()).collect();
            if !lacking.is_empty() {
                log += &missing(source, name, &lacking.join(", "));
            }
        }
    }
    if log.is_empty() { Ok(()) } else { Err(log) }
}

fn unreadable(source: &str, error: object::Error) -> String {
    format!("{source}: error: cannot read the host's object file: {error}\n")
}

/// The strings that the registering functions refer to.
fn registered<'a>(host: &Elf<'a>) -> object::Result<BTreeSet<&'a [u8]>> {
    let mut names = BTreeSet::new();
    for function in host.symbols().filter(|symbol| symbol.name().is_ok_and(|name| REGISTERING.contains(&name))) {
        let Some(code) = function.section_index() else { continue };
        let extent = function.address()..function.address() + function.size();
        for (_, relocation) in host.section_by_index(code)?.relocations().filter(|(at, _)| extent.contains(at)) {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
            let symbol = host.symbol_by_index(symbol)?;
            let Some(section) = symbol.section_index().map(|index| host.section_by_index(index)).transpose()? else {
                continue;
            };
            if section.name()?.contains("rodata") {
                // A relative address counts from the end of its four bytes.
                let bias = if relocation.kind() == RelocationKind::Relative { 4 } else { 0 };
                let start = symbol.address().wrapping_add_signed(relocation.addend() + bias) as usize;
                names.extend(section.data()?.get(start..).and_then(|rest| rest.split(|&byte| byte == 0).next()));
            }
        }
    }
    // The host's stand-ins for kernels and constants may be read-only too, and hold zeros. A sanitizer adds the
    // file's name.
    names.retain(|name| !name.is_empty() && (name.starts_with(b"_Z") || !name.iter().any(|byte| b"./".contains(byte))));
    Ok(names)
}

fn exports<'a>(bundle: &'a [u8], target: &Target) -> BTreeSet<&'a [u8]> {
    let code = bundle::unwrap(bundle, target).expect("the bundle was made for this target");
    let code = Elf::parse(code).expect("the code object was just written");
    code.dynamic_symbols().filter_map(|symbol| symbol.name_bytes().ok()).collect()
}

fn missing(source: &str, symbol: &[u8], gpus: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let demangled = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with(b"_Z"));
    let symbol = String::from_utf8_lossy(symbol);
    let name =
        demangled.and_then(|name| name.demangle_with_options(&options).ok()).unwrap_or_else(|| symbol.to_string());
    let instance = if name.ends_with('>') { format!(", or pass --instantiate '{name}'") } else { String::new() };
    format!(
        "{source}: error: host code uses `{name}` ({symbol}), which the device code for {gpus} lacks\n\
         help: check that no `#if` hides it from the device or changes its type there{instance}\n"
    )
}

/// Where the binding of `__hip_cuid_` is. clang appends a hash of the source's full path, which would make the output
/// depend on the folder; without one, every object defines the same symbol, so it has to be weak.
fn unit_marker(host: &Elf) -> Option<usize> {
    let (table, _) = host.section_by_name(".symtab")?.file_range()?;
    let index = host.symbol_by_name("__hip_cuid_")?.index().0;
    type Symbol = object::elf::Sym64<object::LittleEndian>;
    Some(table as usize + index * size_of::<Symbol>() + std::mem::offset_of!(Symbol, st_info))
}
