//! Coming back from LLVM's fatal errors and crashes.
//!
//! LLVM is built without exceptions, so the work is abandoned, not unwound: what it allocated is never freed.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::{fmt, ptr};

unsafe extern "C" {
    fn rhipcc_attempt(
        work: unsafe extern "C" fn(*mut c_void),
        argument: *mut c_void,
        reason: *mut c_char,
        reason_size: usize,
    ) -> c_int;
    safe fn rhipcc_set_traps();
    safe fn rhipcc_clear_traps();
}

#[derive(Debug, PartialEq, Eq)]
pub enum Abandoned {
    /// LLVM gave up, for this reason.
    Fatal(String),
    /// This signal arrived under [`catching_crashes`].
    Crash(i32),
}

impl fmt::Display for Abandoned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Abandoned::Fatal(reason) => formatter.write_str(reason),
            Abandoned::Crash(signal) => write!(
                formatter,
                "it crashed with signal {signal}. Another -O level or GPU may avoid that; please report it with the input"
            ),
        }
    }
}

/// Runs `work`, and returns early if LLVM gives up on this thread. No destructor in `work` runs then, so it should
/// own every LLVM object that it changes, and must not call LLVM with a lock held or with scoped threads running.
pub fn recover<T>(work: impl FnOnce() -> T) -> Result<T, Abandoned> {
    unsafe extern "C" fn call(work: *mut c_void) {
        // SAFETY: this is the argument below, which outlives the attempt.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let (mut work, mut result, mut reason) = (Some(work), None, [0u8; 4096]);
    let mut run: &mut dyn FnMut() =
        &mut || result = work.take().map(|work| panic::catch_unwind(AssertUnwindSafe(work)));
    // SAFETY: `call` matches its argument and cannot unwind, and the size is the buffer's.
    match unsafe { rhipcc_attempt(call, (&raw mut run).cast(), reason.as_mut_ptr().cast(), reason.len()) } {
        0 => Ok(result.expect("the work has run").unwrap_or_else(|payload| panic::resume_unwind(payload))),
        -1 => {
            let reason = CStr::from_bytes_until_nul(&reason).expect("snprintf ends its text");
            Err(Abandoned::Fatal(reason.to_string_lossy().trim_end().to_owned()))
        }
        signal => Err(Abandoned::Crash(signal)),
    }
}

/// While `work` runs, a crash inside [`recover`] on any thread ends that attempt and not the process. Other signals
/// go to the program's own handlers, which are put back afterwards.
pub fn catching_crashes<T>(work: impl FnOnce() -> T) -> T {
    /// Holds the thread's former signal stack.
    struct Traps(libc::stack_t);
    impl Drop for Traps {
        fn drop(&mut self) {
            rhipcc_clear_traps();
            // SAFETY: this is what the thread had before.
            unsafe { libc::sigaltstack(&raw const self.0, ptr::null_mut()) };
        }
    }

    // A stack that has overflowed has no room for the handler.
    let mut room = Box::<[u8]>::new_uninit_slice(64 << 10);
    let stack = libc::stack_t { ss_sp: room.as_mut_ptr().cast(), ss_flags: 0, ss_size: room.len() };
    let mut former = MaybeUninit::zeroed();
    // SAFETY: `Traps` takes `room` out of use before it is freed, and zeros are a valid `stack_t`.
    let _traps = unsafe {
        libc::sigaltstack(&raw const stack, former.as_mut_ptr());
        Traps(former.assume_init())
    };
    rhipcc_set_traps();
    work()
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn faults_aborts_and_overflows_end_only_the_attempt() {
        fn descend(depth: u64) -> u64 {
            if black_box(true) { black_box(descend(black_box([depth; 64])[0] + 1)) } else { depth }
        }
        for _ in 0..2 {
            catching_crashes(|| {
                // SAFETY: none; the fault is the point.
                let fault = || unsafe { black_box(ptr::dangling_mut::<u64>()).write_volatile(1) };
                assert_eq!(recover(fault), Err(Abandoned::Crash(libc::SIGSEGV)));
                assert_eq!(recover::<()>(|| std::process::abort()), Err(Abandoned::Crash(libc::SIGABRT)));
                assert_eq!(recover(|| descend(0)), Err(Abandoned::Crash(libc::SIGSEGV)));
                assert_eq!(recover(|| recover(fault).is_err()), Ok(true));
            });
        }
    }
}
