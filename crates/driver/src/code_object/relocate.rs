//! Fills in references to symbols. A whole address depends on where the file is loaded, so those go to the loader.

use object::elf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BSS, GOT, Home, Image, LinkError, Relocation};

const ABS32_LO: u32 = 1;
const ABS32_HI: u32 = 2;
const ABS64: u32 = 3;
const REL32: u32 = 4;
const REL64: u32 = 5;
const ABS32: u32 = 6;
const GOTPCREL: u32 = 7;
const GOTPCREL32_LO: u32 = 8;
const GOTPCREL32_HI: u32 = 9;
const REL32_LO: u32 = 10;
const REL32_HI: u32 = 11;
pub const RELATIVE64: u32 = 13;

/// What must be known before the layout.
pub struct Plan {
    /// For each symbol that is reached through the global offset table, the offset of its slot.
    slots: FxHashMap<usize, u64>,
    pub dynamic_count: usize,
}

/// The loader adds its base to `value` and stores the sum at `address`.
pub struct Dynamic {
    pub address: u64,
    pub value: u64,
}

impl Plan {
    /// Also builds the global offset table.
    pub fn new(image: &mut Image) -> Result<Plan, LinkError> {
        let mut seen = FxHashSet::default();
        let used = image.relocations.iter().filter(|relocation| seen.insert(relocation.symbol));
        let undefined: Vec<_> = used
            .map(|relocation| &image.symbols[relocation.symbol])
            .filter(|symbol| symbol.home == Home::Undefined && symbol.bind != elf::STB_WEAK && !symbol.name.is_empty())
            .map(|symbol| symbol.display_name())
            .collect();
        if !undefined.is_empty() {
            return Err(LinkError::Undefined(undefined));
        }

        let (mut slots, mut fills) = (FxHashMap::default(), Vec::new());
        for &Relocation { kind, symbol, .. } in &image.relocations {
            if matches!(kind, GOTPCREL | GOTPCREL32_LO | GOTPCREL32_HI) {
                slots.entry(symbol).or_insert_with(|| {
                    let offset = 8 * fills.len() as u64;
                    fills.push(Relocation { section: GOT, offset, kind: ABS64, symbol, addend: 0 });
                    offset
                });
            }
        }
        let table = &mut image.sections[GOT];
        (table.align, table.size, table.bytes) = (8, 8 * fills.len() as u64, vec![0; 8 * fills.len()]);
        image.relocations.extend(fills);
        let dynamic_count = image.relocations.iter().filter(|relocation| is_dynamic(image, relocation)).count();
        Ok(Plan { slots, dynamic_count })
    }

    /// Patches the sections, which now have addresses.
    pub fn apply(&self, image: &mut Image) -> Result<Vec<Dynamic>, LinkError> {
        let mut dynamic = Vec::new();
        for relocation in std::mem::take(&mut image.relocations) {
            let Relocation { section, offset, kind, symbol, addend } = relocation;
            let (symbol, slot) = (&image.symbols[symbol], self.slots.get(&symbol).copied().unwrap_or_default());
            let address = image.sections[section].address.wrapping_add(offset);
            let absolute = image.address_of(symbol).wrapping_add_signed(addend);
            let value = match kind {
                ABS64 if is_dynamic(image, &relocation) => {
                    dynamic.push(Dynamic { address, value: absolute });
                    0
                }
                ABS32_LO | ABS32_HI | ABS32 | ABS64 if !is_dynamic(image, &relocation) => absolute,
                REL32 | REL64 | REL32_LO | REL32_HI => absolute.wrapping_sub(address),
                GOTPCREL | GOTPCREL32_LO | GOTPCREL32_HI => {
                    (image.sections[GOT].address + slot).wrapping_add_signed(addend).wrapping_sub(address)
                }
                _ => {
                    return Err(LinkError::Unsupported(format!(
                        "relocation {kind} against '{}'",
                        symbol.display_name()
                    )));
                }
            };
            let bytes = value.to_le_bytes();
            let bytes = match kind {
                ABS64 | REL64 => &bytes[..],
                ABS32_HI | REL32_HI | GOTPCREL32_HI => &bytes[4..],
                _ => &bytes[..4],
            };
            let place =
                image.sections[section].bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..bytes.len()));
            place
                .ok_or_else(|| LinkError::Damaged("a relocation is outside its section".to_owned()))?
                .copy_from_slice(bytes);
        }
        Ok(dynamic)
    }
}

fn is_dynamic(image: &Image, relocation: &Relocation) -> bool {
    matches!(relocation.kind, ABS32_LO | ABS32_HI | ABS32 | ABS64)
        && relocation.section <= BSS
        && matches!(image.symbols[relocation.symbol].home, Home::Section(_))
}
