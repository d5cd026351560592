//! Runs work in parallel, on stacks that are large enough for any input within the limits.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{panic, thread};

use corosensei::stack::DefaultStack;

/// Only reserved. It lets depth limits be generous, and covers LLVM's own recursion.
const STACK_SIZE: usize = 1 << 30;

/// The calling thread works too, since a new one has to warm a heap of its own. It must be on a large stack.
pub fn map<Job: Sync, Done: Send + Sync>(jobs: &[Job], work: impl Fn(&Job) -> Done + Sync) -> Vec<Done> {
    let (next, results) = (AtomicUsize::new(0), Vec::from_iter(jobs.iter().map(|_| OnceLock::new())));
    let take_jobs = || {
        while let index = next.fetch_add(1, Relaxed)
            && index < jobs.len()
        {
            results[index].get_or_init(|| work(&jobs[index]));
        }
    };
    let cores = if jobs.len() > 1 { thread::available_parallelism().map_or(1, NonZero::get) } else { 1 };
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, take_jobs);
        let others: Vec<_> = (1..cores.min(jobs.len())).map_while(|_| spawn().ok()).collect();
        take_jobs();
        for worker in others {
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let stack = DefaultStack::new(STACK_SIZE).map_err(|error| format!("cannot reserve a 1 GiB stack: {error}"))?;
    Ok(corosensei::on_stack(stack, work))
}
