//! Values that cross between C and Rust.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

/// A null pointer or a negative count, where the call needs a value.
pub struct BadArgument;

/// The codes other than success, which is zero in every interface.
pub trait Failure: From<BadArgument> {
    const INTERNAL: Self;
    fn code(self) -> c_int;
}

/// Runs the body of an exported function. A panic must not unwind into C.
pub fn call<F: Failure>(body: impl FnOnce() -> Result<(), F>) -> c_int {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(F::INTERNAL)).map_or_else(F::code, |()| 0)
}

/// A `const char *` from the caller: null, or terminated and alive for the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn bytes(&self) -> Result<&[u8], BadArgument> {
        // SAFETY: only C makes a `Text`, under the contract above.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes()).ok_or(BadArgument)
    }

    pub fn os_str(&self) -> Result<&OsStr, BadArgument> {
        self.bytes().map(OsStr::from_bytes)
    }

    pub fn string(&self) -> Result<String, BadArgument> {
        Ok(String::from_utf8_lossy(self.bytes()?).into_owned())
    }
}

/// Where the caller wants a result.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    /// For a call that must know this before it does anything else.
    pub fn check(&self) -> Result<(), BadArgument> {
        if self.0.is_null() { Err(BadArgument) } else { Ok(()) }
    }

    pub fn get(&self) -> Result<T, BadArgument> {
        // SAFETY: only C makes an `Out`, and the header says which hold a value on entry.
        self.check().map(|()| unsafe { self.0.read() })
    }

    pub fn set(&self, value: T) -> Result<(), BadArgument> {
        // SAFETY: only C makes an `Out`, and one that is not null has room for a value.
        self.check().map(|()| unsafe { self.0.write(value) })
    }

    /// # Safety
    /// There is room for all of `values`.
    pub unsafe fn fill(&self, values: &[T]) -> Result<(), BadArgument> {
        if !values.is_empty() {
            self.check()?;
            // SAFETY: by the contract above.
            unsafe { ptr::copy_nonoverlapping(values.as_ptr(), self.0, values.len()) };
        }
        Ok(())
    }
}

/// # Safety
/// `start` is null, or points at `count` values that outlive the call.
pub unsafe fn array<'a, T>(start: *const T, count: impl TryInto<usize>) -> Result<&'a [T], BadArgument> {
    match count.try_into() {
        Ok(0) => Ok(&[]),
        // SAFETY: by the contract above.
        Ok(count) if !start.is_null() => Ok(unsafe { slice::from_raw_parts(start, count) }),
        _ => Err(BadArgument),
    }
}

/// # Safety
/// As for [`array`].
pub unsafe fn flags<'a>(start: *const Text, count: impl TryInto<usize>) -> Result<Vec<&'a OsStr>, BadArgument> {
    // SAFETY: by the contract above.
    unsafe { array(start, count) }?.iter().map(Text::os_str).collect()
}

pub fn terminated(bytes: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut bytes = bytes.into();
    bytes.push(0);
    bytes
}
