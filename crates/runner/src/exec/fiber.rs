//! A stack on which compiled code can be paused, abandoned, or survive a hardware fault.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::{self, MaybeUninit};
use std::sync::{Mutex, OnceLock};
use std::{io, ptr};

use corosensei::stack::DefaultStack;
use corosensei::trap::CoroutineTrapHandler;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::lock;

/// Only reserved. The private stack limits recursion long before this is full.
const STACK_SIZE: usize = 4 << 20;

pub type Switch = Yielder<(), ()>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Suspended,
    Returned,
    /// It touched unmapped memory.
    Crashed,
}

pub struct Fiber(Option<Coroutine<(), (), Stop>>);

/// Stacks to use again, which go back to the process's store when dropped.
#[derive(Default)]
pub struct Stacks(Vec<DefaultStack>);

static STORE: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

impl Drop for Stacks {
    fn drop(&mut self) {
        lock(&STORE).append(&mut self.0);
    }
}

thread_local! {
    static RUNNING: Cell<Option<CoroutineTrapHandler<Stop>>> = const { Cell::new(None) };
}

impl Fiber {
    /// # Safety
    /// `work` may be abandoned at any suspension or fault, so nothing on its stack may depend on being dropped.
    pub unsafe fn new(stacks: &mut Stacks, work: impl FnOnce(&Switch) + 'static) -> io::Result<Self> {
        PREVIOUS.get_or_init(install_handler);
        let stack = stacks.0.pop().or_else(|| lock(&STORE).pop()).map_or_else(|| DefaultStack::new(STACK_SIZE), Ok)?;
        Ok(Fiber(Some(Coroutine::with_stack(stack, |switch, ()| {
            work(switch);
            Stop::Returned
        }))))
    }

    pub fn resume(&mut self) -> Stop {
        let coroutine = self.0.as_mut().expect("it has not ended");
        RUNNING.set(Some(coroutine.trap_handler()));
        let result = coroutine.resume(());
        RUNNING.set(None);
        if let CoroutineResult::Return(stop) = result { stop } else { Stop::Suspended }
    }

    /// Abandons what is left of the work.
    pub fn end(&mut self, stacks: &mut Stacks) {
        if let Some(mut coroutine) = self.0.take() {
            // SAFETY: by the contract of `new`.
            unsafe { coroutine.force_reset() };
            stacks.0.push(coroutine.into_stack());
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        if self.0.is_some() {
            self.end(&mut Stacks::default());
        }
    }
}

static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

fn install_handler() -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, _) = (mem::zeroed(), MaybeUninit::zeroed());
        action.sa_sigaction = on_fault as *const () as usize;
        // Rust gives every thread a stack for signals.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGSEGV, &action, previous.as_mut_ptr());
        previous.assume_init()
    }
}

/// Makes the running fiber return. A fault anywhere else happens again, under the handler that was there before.
unsafe extern "C" fn on_fault(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted thread's context, and a fiber may be abandoned at a fault.
    unsafe {
        let registers = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs;
        let stack = registers[libc::REG_RSP as usize] as usize;
        if let Some(fiber) = RUNNING.get().filter(|fiber| fiber.stack_ptr_in_bounds(stack)) {
            let new = fiber.setup_trap_handler(|| Stop::Crashed);
            let names = [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP, libc::REG_RDI, libc::REG_RSI];
            for (name, value) in names.into_iter().zip([new.rip, new.rsp, new.rbp, new.rdi, new.rsi]) {
                registers[name as usize] = value as i64;
            }
        } else if let Some(previous) = PREVIOUS.get() {
            libc::sigaction(signal, previous, ptr::null_mut());
        }
    }
}
