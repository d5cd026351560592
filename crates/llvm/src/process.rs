//! What LLVM keeps for the whole process: its options, its crashes and its static destructors.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};

#[repr(C)]
pub(crate) struct StringRef {
    data: *const u8,
    length: usize,
}

unsafe extern "C" {
    safe fn _exit(status: c_int) -> !;

    #[link_name = "_ZN4llvm4errsEv"]
    safe fn standard_error() -> *mut c_void;

    /// `llvm::cl::ParseCommandLineOptions`. Its C wrapper hides the result, and so ignores a misspelt option.
    #[link_name = "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b"]
    fn parse_options(
        count: c_int,
        arguments: *const *const c_char,
        overview: StringRef,
        errors: *mut c_void,
        file_system: *mut c_void,
        variable: *const c_char,
        double_dash: bool,
    ) -> bool;
}

/// Ends the process without running static destructors, which is quicker, and safe while other threads are in LLVM.
pub fn exit_now(status: u8) -> ! {
    _exit(status.into())
}

/// LLVM itself crashes on a few valid programs. From now on that ends the process with a message and `STATUS`.
pub fn report_crashes<const STATUS: u8>() {
    extern "C" fn report<const STATUS: u8>(_: c_int) {
        const TEXT: &str = "rhipcc: internal error: the compiler crashed, most likely inside LLVM\n\
                            Another -O level or GPU may avoid it; please report it with the input.\n";
        // SAFETY: the bytes are static, and `write` may be called from a signal handler.
        unsafe { libc::write(libc::STDERR_FILENO, TEXT.as_ptr().cast(), TEXT.len()) };
        exit_now(STATUS)
    }
    for signal in [libc::SIGSEGV, libc::SIGILL, libc::SIGABRT] {
        let sa_sigaction = report::<STATUS> as extern "C" fn(c_int) as libc::sighandler_t;
        // SAFETY: zeros are an empty mask, and the handler only writes and exits. It runs on the spare stack that Rust
        // gives each thread, since the crash may be that the usual one is full.
        unsafe {
            let action = libc::sigaction { sa_sigaction, sa_flags: libc::SA_ONSTACK, ..std::mem::zeroed() };
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

/// Runs `work`, and only then lets an interrupt end the process, so that scratch files are removed first. The programs
/// that `work` starts are interrupted as usual. One thread at a time may call this.
pub fn defer_interrupts<T>(work: impl FnOnce() -> T) -> T {
    static PENDING: AtomicI32 = AtomicI32::new(0);
    extern "C" fn note(signal: c_int) {
        PENDING.store(signal, Ordering::Relaxed);
    }
    // SAFETY: each handler is `note`, which only stores to an atomic, or one that was installed before.
    let install = |signal, handler| unsafe { libc::signal(signal, handler) };
    let saved = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ]
        .map(|signal| (signal, install(signal, note as extern "C" fn(c_int) as libc::sighandler_t)));
    let result = work();
    for (signal, handler) in saved {
        install(signal, handler);
    }
    // A file over the size limit has failed to be written, which is reported as that.
    if let signal @ (libc::SIGINT | libc::SIGTERM | libc::SIGHUP) = PENDING.swap(0, Ordering::Relaxed) {
        // SAFETY: this only does what the signal would have done on arrival.
        unsafe { libc::raise(signal) };
    }
    result
}

/// Sets `-mllvm` options for the rest of the process; call it before compiling anything. If one is wrong, LLVM says
/// why on standard error, in the name of `program`, and the result is `false`.
pub fn set_options(program: &str, options: &[String]) -> bool {
    let words = std::iter::once(program).chain(options.iter().map(String::as_str));
    let Ok(words) = words.map(CString::new).collect::<Result<Vec<_>, _>>() else { return false };
    // Some options keep a reference to their text.
    let pointers: Vec<_> = words.leak().iter().map(|word| word.as_ptr()).collect();
    let overview = StringRef { data: ptr::null(), length: 0 };
    let count = pointers.len() as c_int;
    // SAFETY: the arguments are terminated strings that are never freed; the last two pointers are optional.
    unsafe { parse_options(count, pointers.as_ptr(), overview, standard_error(), ptr::null_mut(), ptr::null(), false) }
}
