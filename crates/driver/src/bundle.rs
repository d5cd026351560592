//! clang's offload bundles: one file with an entry for each GPU.
//!
//! A binary bundle is [`MAGIC`], the number of entries, and for each its offset, its size, the length of its ID and
//! the ID; all numbers are 64-bit and little-endian. A text bundle puts comments around each entry.

use analysis::options::Action;
use hir::gpu::{Target, Vendor};

const TRIPLE: &str = Vendor::Amd.triple();

const MAGIC: &str = "__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const HOST_ID: &str = "host-x86_64-unknown-linux-gnu-";
pub const ALIGNMENT: usize = 4096;

pub fn write(action: Action, targets: &[Target], outputs: &[Vec<u8>]) -> Vec<u8> {
    let kind = if action == Action::CodeObject { "hipv4" } else { "hip" };
    let entries =
        targets.iter().zip(outputs).map(|(target, output)| (format!("{kind}-{TRIPLE}--{}", target.id()), &output[..]));
    let comment = match action {
        Action::Preprocess => "//",
        Action::IrText => ";",
        Action::Assembly => "#",
        _ => return binary(&[(HOST_ID.to_owned(), &[][..])].into_iter().chain(entries).collect::<Vec<_>>()),
    };
    let marker = |edge, id: &str| format!("\n{comment} {MAGIC}__{edge}__ {id}\n").into_bytes();
    entries.flat_map(|(id, text)| [&marker("START", &id), text, &marker("END", &id)].concat()).collect()
}

fn binary(entries: &[(String, &[u8])]) -> Vec<u8> {
    let number = |number: usize| (number as u64).to_le_bytes();
    let mut table = [MAGIC.as_bytes(), &number(entries.len())].concat();
    let mut bundle = vec![0; table.len() + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>()];
    for (id, contents) in entries {
        bundle.resize(bundle.len().next_multiple_of(ALIGNMENT), 0);
        table.extend([bundle.len(), contents.len(), id.len()].into_iter().flat_map(number));
        table.extend(id.bytes());
        bundle.extend_from_slice(contents);
    }
    bundle[..table.len()].copy_from_slice(&table);
    bundle
}

/// The entry for `target` if `bytes` are a bundle of binaries or of preprocessed source, or else all of them. The error follows the file's name.
pub fn unwrap<'a>(bytes: &'a [u8], target: &Target) -> Result<&'a [u8], String> {
    if bytes.strip_prefix(COMPRESSED_MAGIC).is_some_and(|rest| rest.get(1) == Some(&0)) {
        return Err("is a compressed bundle, which is not supported".to_owned());
    }
    let entries = match bytes.strip_prefix(MAGIC.as_bytes()) {
        Some(table) => entries(bytes, table),
        None if bytes.starts_with(format!("\n// {MAGIC}").as_bytes()) => preprocessed_entries(bytes),
        None => return Ok(bytes),
    };
    let entries = entries.ok_or("is a damaged offload bundle")?;
    let suffix = format!("{TRIPLE}--{}", target.id());
    let entry = entries.iter().find(|(id, _)| id.ends_with(suffix.as_bytes()));
    entry.map(|&(_, contents)| contents).ok_or_else(|| format!("has no code for {}", target.id()))
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC.as_bytes())
}

/// The code in a binary bundle that is for one GPU.
pub fn only_entry(bytes: &[u8]) -> Option<&[u8]> {
    let mut entries = entries(bytes, bytes.strip_prefix(MAGIC.as_bytes())?)?;
    entries.retain(|(id, _)| !id.starts_with(b"host"));
    (entries.len() == 1).then(|| entries[0].1)
}

fn preprocessed_entries(bundle: &[u8]) -> Option<Vec<(&[u8], &[u8])>> {
    let start = format!("\n// {MAGIC}__START__ ");
    let entries = str::from_utf8(bundle).ok()?.split(&start).skip(1);
    entries.map(|entry| entry.split_once('\n').map(|(id, text)| (id.as_bytes(), text.as_bytes()))).collect()
}

fn entries<'a>(bundle: &'a [u8], mut table: &'a [u8]) -> Option<Vec<(&'a [u8], &'a [u8])>> {
    fn number(table: &mut &[u8]) -> Option<usize> {
        u64::from_le_bytes(table.split_off(..8)?.try_into().ok()?).try_into().ok()
    }
    let entry = |table: &mut &'a [u8]| {
        let (offset, size, id_length) = (number(table)?, number(table)?, number(table)?);
        Some((table.split_off(..id_length)?, bundle.get(offset..)?.get(..size)?))
    };
    (0..number(&mut table)?).map(|_| entry(&mut table)).collect()
}
