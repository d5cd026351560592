//! The note that describes the kernels to the runtime: a MessagePack map, of which a code object gets one.

use std::borrow::Cow;

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, Note, SectionHeader};
use rmpv::Value;
use rustc_hash::FxHashSet;

use super::LinkError;

const OWNER: &[u8] = b"AMDGPU";
const NT_AMDGPU_METADATA: u32 = 32;

pub fn contents<'a>(note: &Note<'a, FileHeader64<LE>>) -> Option<&'a [u8]> {
    (note.name() == OWNER && note.n_type(LE).0 == NT_AMDGPU_METADATA).then(|| note.desc())
}

/// The entry for each kernel of an object file or a code object.
pub fn kernels(object: &[u8]) -> Result<Vec<Value>, LinkError> {
    let mut kernels = Vec::new();
    for section in FileHeader64::<LE>::parse(object)?.section_headers(LE, object)? {
        for note in section.notes(LE, object)?.into_iter().flatten() {
            let Some(mut document) = contents(&note?) else { continue };
            let document =
                rmpv::decode::read_value(&mut document).map_err(|error| LinkError::Damaged(error.to_string()))?;
            kernels.extend(document["amdhsa.kernels"].as_array().into_iter().flatten().cloned());
        }
    }
    Ok(kernels)
}

/// One note from the contents of several.
pub fn note(documents: &[&[u8]]) -> Result<Vec<u8>, LinkError> {
    let document = match documents {
        [] => return Err(LinkError::Damaged("it has no kernel metadata".to_owned())),
        [only] => Cow::Borrowed(*only),
        _ => Cow::Owned(merge(documents)?),
    };
    let mut note = [OWNER.len() as u32 + 1, document.len() as u32, NT_AMDGPU_METADATA].map(u32::to_le_bytes).concat();
    for part in [&[OWNER, b"\0"].concat(), &*document] {
        note.extend_from_slice(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    Ok(note)
}

fn merge(documents: &[&[u8]]) -> Result<Vec<u8>, LinkError> {
    let mut merged: Vec<(Value, Value)> = Vec::new();
    for mut document in documents.iter().copied() {
        let Ok(Value::Map(entries)) = rmpv::decode::read_value(&mut document) else {
            return Err(LinkError::Damaged("its kernel metadata is not a map".to_owned()));
        };
        for (key, value) in entries {
            let is_list = matches!(key.as_str(), Some("amdhsa.kernels" | "amdhsa.printf"));
            match (merged.iter_mut().find(|(known, _)| *known == key), value) {
                (None, value) => merged.push((key, value)),
                (Some((_, Value::Array(known))), Value::Array(more)) if is_list => known.extend(more),
                (Some((_, known)), value) if *known == value => {}
                _ => return Err(LinkError::DifferentTargets),
            }
        }
    }
    // Several objects may hold one instance of a kernel template. The first stays, as does its symbol.
    for (_, list) in merged.iter_mut().filter(|(key, _)| key.as_str() == Some("amdhsa.kernels")) {
        if let Value::Array(kernels) = list {
            let mut seen = FxHashSet::default();
            kernels.retain(|kernel| seen.insert(kernel[".symbol"].to_string()));
        }
    }
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &Value::Map(merged)).expect("a vector takes all that is written");
    Ok(bytes)
}
