//! Named bytes, and sets of them.

use std::collections::HashSet;
use std::ffi::c_int;
use std::sync::Arc;

use super::{Status, create, destroy, with};
use crate::boundary::{BadArgument, Failure, Out, Text, array, terminated};
use crate::handles::{Handle, Handles, Shared, lock};

// Of `amd_comgr_data_kind_t`.
pub const SOURCE: c_int = 1;
pub const INCLUDE: c_int = 2;
pub const LOG: c_int = 5;
pub const BITCODE: c_int = 6;
pub const RELOCATABLE: c_int = 7;
pub const EXECUTABLE: c_int = 8;
pub const ARCHIVE: c_int = 17;
pub const BITCODE_BUNDLE: c_int = 18;
pub const ARCHIVE_BUNDLE: c_int = 19;

#[derive(Clone)]
pub struct Data {
    pub kind: c_int,
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A set keeps its members alive, in the order they came.
#[derive(Default)]
pub struct Set {
    members: Vec<(c_int, Shared<Data>)>,
    addresses: HashSet<usize>,
}

/// A handle is one reference, so the same data may have several.
static DATA: Handles<Data> = Handles::new();
pub static SETS: Handles<Set> = Handles::new();

impl Set {
    pub fn add(&mut self, data: Shared<Data>) {
        if self.addresses.insert(Arc::as_ptr(&data).addr()) {
            let kind = lock(&data).kind;
            self.members.push((kind, data));
        }
    }

    pub fn copies(&self) -> Vec<Data> {
        self.members.iter().map(|(_, data)| lock(data).clone()).collect()
    }

    fn of_kind(&self, kind: c_int) -> impl Iterator<Item = &Shared<Data>> {
        self.members.iter().filter(move |member| member.0 == kind).map(|(_, data)| data)
    }
}

/// With no buffer, gives the size. With one, copies as much as `size` says it holds.
///
/// # Safety
/// `buffer` is null, or has room for `size` bytes.
unsafe fn give(bytes: &[u8], size: Out<usize>, buffer: Out<u8>) -> Result<(), BadArgument> {
    match buffer.check() {
        // SAFETY: by the contract above.
        Ok(()) => unsafe { buffer.fill(&bytes[..bytes.len().min(size.get()?)]) },
        Err(_) => size.set(bytes.len()),
    }
}

extern "C" fn amd_comgr_create_data(kind: c_int, data: Out<Handle>) -> c_int {
    match kind {
        1..=9 | 16..=20 => create(&DATA, data, Data { kind, name: String::new(), bytes: Vec::new() }),
        _ => Status::InvalidArgument.code(),
    }
}

extern "C" fn amd_comgr_release_data(data: Handle) -> c_int {
    destroy(&DATA, data)
}

extern "C" fn amd_comgr_get_data_kind(data: Handle, kind: Out<c_int>) -> c_int {
    with(&DATA, data, |data| kind.set(data.kind))
}

unsafe extern "C" fn amd_comgr_set_data(data: Handle, size: usize, bytes: *const u8) -> c_int {
    // SAFETY: the caller gives the size.
    with(&DATA, data, |data| unsafe { array(bytes, size) }.map(|bytes| data.bytes = bytes.to_vec()))
}

extern "C" fn amd_comgr_set_data_name(data: Handle, name: Text) -> c_int {
    with(&DATA, data, |data| {
        data.name = name.string().unwrap_or_default();
        Ok(())
    })
}

unsafe extern "C" fn amd_comgr_get_data(data: Handle, size: Out<usize>, bytes: Out<u8>) -> c_int {
    // SAFETY: the caller gives the buffer's size.
    with(&DATA, data, |data| unsafe { give(&data.bytes, size, bytes) })
}

unsafe extern "C" fn amd_comgr_get_data_name(data: Handle, size: Out<usize>, name: Out<u8>) -> c_int {
    // SAFETY: the caller gives the buffer's size.
    with(&DATA, data, |data| unsafe { give(&terminated(data.name.as_str()), size, name) })
}

extern "C" fn amd_comgr_create_data_set(set: Out<Handle>) -> c_int {
    create(&SETS, set, Set::default())
}

extern "C" fn amd_comgr_destroy_data_set(set: Handle) -> c_int {
    destroy(&SETS, set)
}

extern "C" fn amd_comgr_data_set_add(set: Handle, data: Handle) -> c_int {
    with(&SETS, set, |set| DATA.get(data).map(|data| set.add(data)).ok_or(BadArgument))
}

extern "C" fn amd_comgr_action_data_count(set: Handle, kind: c_int, count: Out<usize>) -> c_int {
    with(&SETS, set, |set| count.set(set.of_kind(kind).count()))
}

extern "C" fn amd_comgr_action_data_get_data(set: Handle, kind: c_int, index: usize, data: Out<Handle>) -> c_int {
    with(&SETS, set, |set| {
        data.check()?;
        data.set(DATA.share(set.of_kind(kind).nth(index).ok_or(BadArgument)?.clone()))
    })
}

export!(
    amd_comgr_create_data,
    amd_comgr_release_data,
    amd_comgr_get_data_kind,
    amd_comgr_set_data,
    amd_comgr_set_data_name,
    amd_comgr_get_data,
    amd_comgr_get_data_name,
    amd_comgr_create_data_set,
    amd_comgr_destroy_data_set,
    amd_comgr_data_set_add,
    amd_comgr_action_data_count,
    amd_comgr_action_data_get_data,
);
