//! The compiling part of AMD's code object manager, with the numbers of its version 2.

/// Exports functions with the symbol version that `versions.map` gives them, which `no_mangle` would not allow.
macro_rules! export {
    ($($name:ident),* $(,)?) => {$(
        std::arch::global_asm!(
            concat!(".globl ", stringify!($name)),
            concat!(".type ", stringify!($name), ", @function"),
            concat!(stringify!($name), ": jmp {}"),
            sym $name,
        );
    )*};
}

mod action;
mod data;

use std::ffi::{c_char, c_int};

use crate::boundary::{BadArgument, Failure, Out, call};
use crate::handles::{Handle, Handles, lock};

#[derive(Clone, Copy)]
enum Status {
    Error = 1,
    InvalidArgument = 2,
}

impl From<BadArgument> for Status {
    fn from(_: BadArgument) -> Self {
        Status::InvalidArgument
    }
}

impl Failure for Status {
    const INTERNAL: Self = Status::Error;

    fn code(self) -> c_int {
        self as c_int
    }
}

/// Runs the body of an exported function on the object `handle`.
fn with<T>(objects: &Handles<T>, handle: Handle, body: impl FnOnce(&mut T) -> Result<(), BadArgument>) -> c_int {
    call::<Status>(|| Ok(body(&mut lock(&*objects.get(handle).ok_or(BadArgument)?))?))
}

fn create<T>(objects: &Handles<T>, handle: Out<Handle>, object: T) -> c_int {
    call::<Status>(|| Ok(handle.check().and_then(|()| handle.set(objects.add(object)))?))
}

fn destroy<T>(objects: &Handles<T>, handle: Handle) -> c_int {
    call(|| objects.remove(handle).map(drop).ok_or(Status::InvalidArgument))
}

extern "C" fn amd_comgr_get_version(major: Out<usize>, minor: Out<usize>) {
    call::<Status>(|| Ok(major.set(2).and(minor.set(8))?));
}

extern "C" fn amd_comgr_status_string(status: c_int, text: Out<*const c_char>) -> c_int {
    call::<Status>(|| {
        let names = [c"SUCCESS", c"ERROR", c"INVALID_ARGUMENT", c"OUT_OF_RESOURCES"];
        Ok(text.set(names.get(status as usize).ok_or(BadArgument)?.as_ptr())?)
    })
}

export!(amd_comgr_get_version, amd_comgr_status_string,);
