//! One whole compilation: front end, code generation, device libraries, linking and bundling.

mod bundle;
pub mod code_object;
mod cuda;
mod device_libraries;
mod disk;
mod excerpt;
pub mod host_object;
pub mod ir_tools;
mod locate;
mod pipeline;
mod record;
mod render;
mod report;
pub mod steps;
pub mod usage;

use std::fmt::Display;
use std::num::NonZero;
use std::sync::{Mutex, OnceLock};
use std::{panic, thread};

use analysis::options::{Action, Input, Options};
use base::Files;
use corosensei::stack::DefaultStack;

pub use device_libraries::LICENSE as DEVICE_LIBRARY_LICENSE;
pub use disk::{Disk, read_bounded};
pub use llvm::{FileCheck, Verdict, catching_crashes, defer_interrupts, exit_now, report_crashes};
pub use record::{Place, Point};

/// Where the build found the device libraries, for tests that give clang the same ones.
pub const DEVICE_LIBRARY_FOLDER: &str = env!("RHIPCC_DEVICE_LIBS");

/// Only reserved. It lets depth limits be generous, and covers LLVM's own recursion.
const STACK_SIZE: usize = 1 << 30;

/// What a compilation needs from the program around it.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub files: &'a (dyn Files + Sync),
    /// The process is about to end, so freeing memory would only cost time.
    pub exits_next: bool,
}

/// An input and its bytes.
pub struct Loaded<'a> {
    pub input: &'a Input,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Outcome {
    /// `None` after an error.
    pub output: Option<Vec<u8>>,
    /// Rendered diagnostics.
    pub log: String,
    /// What each kernel takes on each target, if `Options::resource_usage` asks.
    pub kernels: Vec<usage::Usage>,
    /// The symbol of each name expression.
    pub names: Vec<String>,
}

impl Outcome {
    fn failure(why: impl Display) -> Self {
        Outcome { log: format!("rhipcc: error: {why}\n"), ..Outcome::default() }
    }
}

/// Applies `-mllvm` and `-Rpass`, which hold for the whole process, before anything is compiled. If LLVM refuses one, it
/// says why on standard error and the result is `false`.
pub fn configure_llvm(options: &Options) -> bool {
    options.llvm_options.is_empty() || {
        codegen::backend::initialize();
        llvm::set_options("rhipcc -mllvm", &options.llvm_options)
    }
}

/// Makes a compilation give what the runner takes: IR with names, lines and the device libraries, before any
/// optimisation, which would delete the very accesses that are wrong.
pub fn for_runner(options: Options) -> Options {
    Options {
        action: Action::IrText,
        bundle: false,
        run_passes: false,
        line_tables: true,
        device_libraries: true,
        ..options
    }
}

/// Makes one output from `inputs`, compiling for the targets in parallel.
pub fn compile(options: &Options, inputs: &[Loaded], host: Host) -> Outcome {
    let results: Vec<_> = options.targets.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(options.targets.iter().zip(&results));
    let next = || queue.lock().expect("nothing panics under this lock").next();
    let work = || {
        while let Some((target, result)) = next() {
            result.get_or_init(|| pipeline::run(options, target, inputs, host));
        }
    };
    if let Err(outcome) = on_large_stacks(results.len(), work) {
        return outcome;
    }
    let results = results.into_iter().filter_map(OnceLock::into_inner);
    let (outputs, reports, kernels, mut names): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        results.map(|result| (result.output, result.report, result.kernels, result.names)).collect();
    let output = outputs.into_iter().collect::<Option<Vec<_>>>().map(|mut outputs| {
        if options.bundle && options.action != Action::SyntaxOnly {
            bundle::write(options.action, &options.targets, &outputs)
        } else {
            outputs.swap_remove(0)
        }
    });
    Outcome { output, log: report::combine(options, &reports), kernels: kernels.concat(), names: names.swap_remove(0) }
}

/// Runs one step outside [`compile`], with the same stack and the same way back from LLVM's failures.
fn run_step<T: Send + Sync>(step: impl Fn() -> T + Sync) -> Result<T, Outcome> {
    let result = OnceLock::new();
    on_large_stacks(1, || _ = result.set(llvm::recover(&step)))?;
    result.into_inner().expect("the step has run").map_err(Outcome::failure)
}

/// Runs `work` on up to `wanted` threads, this one included: a new thread would have to warm a heap of its own.
fn on_large_stacks(wanted: usize, work: impl Fn() + Sync) -> Result<(), Outcome> {
    let count = if wanted > 1 { wanted.min(thread::available_parallelism().map_or(1, NonZero::get)) } else { 1 };
    let stack = DefaultStack::new(STACK_SIZE)
        .map_err(|error| Outcome::failure(format!("cannot reserve a 1 GiB stack: {error}")))?;
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, &work);
        let others: Vec<_> = (1..count).map_while(|_| spawn().ok()).collect();
        corosensei::on_stack(stack, &work);
        for worker in others {
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        }
    });
    Ok(())
}
