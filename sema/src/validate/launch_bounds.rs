//! Launch bounds that no GPU can meet.

use base::Diagnostic;
use hir::{Function, FunctionFlags};

const MOST_THREADS_PER_BLOCK: u32 = 1024;

pub fn check(function: &Function) -> Option<Diagnostic> {
    let (_, threads) = function.limits.flat_work_group_size?;
    (function.flags.contains(FunctionFlags::KERNEL) && threads > MOST_THREADS_PER_BLOCK).then(|| {
        let message = format!(
            "`{}` has launch bounds of {threads} threads, but a block holds at most {MOST_THREADS_PER_BLOCK}",
            function.name
        );
        Diagnostic::error(function.span, message).named("launch-bounds")
    })
}
