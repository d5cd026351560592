//! hipRTC's linker.

use std::ffi::{OsStr, OsString, c_int, c_uint, c_void};
use std::path::Path;
use std::ptr;

use base::Files;
use driver::Disk;
use jit::{Linker, Output};

use crate::boundary::{Out, Text, array, call, flags};
use crate::handles::{Handle, Handles, lock};
use crate::program::Status;

// Of `hiprtcJIT_option`. Each buffer's size is the option after it.
const INFO_LOG_BUFFER: c_int = 3;
const ERROR_LOG_BUFFER: c_int = 5;
const OPTIMIZATION_LEVEL: c_int = 7;
const FLAGS: c_int = 10000;
const FLAG_COUNT: c_int = 10001;

/// Of `hiprtcJITInputType`: an object file, bitcode, a bundle of it, and an archive of those.
const INPUT_TYPES: [c_int; 4] = [3, 100, 101, 102];

static LINKS: Handles<Link> = Handles::new();

struct Link {
    linker: Linker,
    flags: Vec<OsString>,
    info_log: LogBuffer,
    error_log: LogBuffer,
    /// Lent to the caller until the link is destroyed.
    results: Vec<Vec<u8>>,
}

/// The caller's, for as long as the link lives.
struct LogBuffer(*mut u8, usize);

// SAFETY: it is written only under its link's lock.
unsafe impl Send for LogBuffer {}

impl LogBuffer {
    fn write(&self, text: &str) {
        if let Some(room) = self.1.checked_sub(1).filter(|_| !self.0.is_null()) {
            let length = text.len().min(room);
            // SAFETY: the buffer has `room` bytes and one more.
            unsafe {
                ptr::copy_nonoverlapping(text.as_ptr(), self.0, length);
                self.0.add(length).write(0);
            }
        }
    }
}

impl Link {
    fn fail(&self, error: &impl ToString, status: Status) -> Status {
        self.error_log.write(&error.to_string());
        status
    }

    fn add(&mut self, kind: c_int, name: &str, bytes: &[u8]) -> Result<(), Status> {
        if !INPUT_TYPES.contains(&kind) || bytes.is_empty() {
            return Err(Status::InvalidInput);
        }
        self.linker.add(name, bytes).map(drop).map_err(|error| self.fail(&error, Status::InvalidInput))
    }
}

fn with(handle: Handle, body: impl FnOnce(&mut Link) -> Result<(), Status>) -> c_int {
    call(|| body(&mut lock(&*LINKS.get(handle).ok_or(Status::InvalidInput)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcLinkCreate(
    count: c_uint,
    options: *const c_int,
    values: *const *mut c_void,
    link: Out<Handle>,
) -> c_int {
    call(|| {
        link.check()?;
        // SAFETY: the caller gives the length of both arrays.
        let (options, values) = unsafe { (array(options, count)?, array(values, count)?) };
        let value = |option| options.iter().rposition(|&given| given == option).map(|at| values[at]);
        // A number is passed in place of a pointer.
        let number = |option| value(option).map(|value| value.addr() as c_uint as usize);
        let buffer = |option| LogBuffer(value(option).unwrap_or_default().cast(), number(option + 1).unwrap_or(0));
        let level = number(OPTIMIZATION_LEVEL).map(|level| OsString::from(format!("-O{level}")));
        // SAFETY: the second option is the length of the first.
        let given = unsafe { flags(value(FLAGS).unwrap_or_default().cast(), number(FLAG_COUNT).unwrap_or(0)) }?;
        let state = Link {
            linker: Linker::default(),
            flags: level.into_iter().chain(given.into_iter().map(OsStr::to_owned)).collect(),
            info_log: buffer(INFO_LOG_BUFFER),
            error_log: buffer(ERROR_LOG_BUFFER),
            results: Vec::new(),
        };
        [&state.info_log, &state.error_log].iter().for_each(|log| log.write(""));
        Ok::<_, Status>(link.set(LINKS.add(state))?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkAddFile(link: Handle, kind: c_int, path: Text, _: c_uint, _: usize, _: usize) -> c_int {
    with(link, |link| {
        let name = path.string()?;
        let bytes = Disk::default().read(Path::new(path.os_str()?)).map_err(|error| {
            link.fail(&format!("rhipcc: error: cannot read '{name}': {error}\n"), Status::InvalidInput)
        })?;
        link.add(kind, &name, &bytes)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcLinkAddData(
    link: Handle,
    kind: c_int,
    bytes: *const u8,
    size: usize,
    name: Text,
    _: c_uint,
    _: usize,
    _: usize,
) -> c_int {
    // SAFETY: the caller gives the size.
    with(link, |link| link.add(kind, name.string().as_deref().unwrap_or("input"), unsafe { array(bytes, size) }?))
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkComplete(link: Handle, code: Out<*const u8>, size: Out<usize>) -> c_int {
    with(link, |link| {
        code.check().and(size.check())?;
        let linked =
            link.linker.link(Output::Binary, &link.flags).map_err(|error| link.fail(&error, Status::Linking))?;
        link.info_log.write(&linked.log);
        code.set(linked.code.as_ptr()).and(size.set(linked.code.len()))?;
        link.results.push(linked.code);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcLinkDestroy(link: Handle) -> c_int {
    call(|| LINKS.remove(link).map(drop).ok_or(Status::InvalidInput))
}
