//! The objects that C holds, by number.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Passed as an opaque pointer, or as a struct of one 64-bit integer, is. No two objects of any kind share one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(u64);

impl Handle {
    pub const NULL: Handle = Handle(0);
}

/// Each object has its own lock, so work on one never holds up another.
pub type Shared<T> = Arc<Mutex<T>>;

pub struct Handles<T>(Mutex<BTreeMap<Handle, Shared<T>>>);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Handles<T> {
    pub const fn new() -> Self {
        Handles(Mutex::new(BTreeMap::new()))
    }

    pub fn add(&self, object: T) -> Handle {
        self.share(Arc::new(Mutex::new(object)))
    }

    pub fn share(&self, object: Shared<T>) -> Handle {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let handle = Handle(NEXT.fetch_add(1, Ordering::Relaxed));
        lock(&self.0).insert(handle, object);
        handle
    }

    pub fn get(&self, handle: Handle) -> Option<Shared<T>> {
        lock(&self.0).get(&handle).cloned()
    }

    pub fn remove(&self, handle: Handle) -> Option<Shared<T>> {
        lock(&self.0).remove(&handle)
    }
}
