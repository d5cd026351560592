//! One whole compilation: front end, code generation, device libraries, linking and bundling.

mod bundle;
pub mod code_object;
mod cuda;
mod device_libraries;
mod disk;
mod excerpt;
mod foreign_ir;
mod generate;
pub mod host_object;
pub mod ir_tools;
mod locate;
mod pipeline;
mod record;
mod render;
mod report;
pub mod steps;
mod threads;
mod timing;
mod triton_ir;
pub mod usage;

use std::fmt::Display;

use analysis::options::{Action, Input, Options};
use base::Files;

pub use device_libraries::LICENSE as DEVICE_LIBRARY_LICENSE;
pub use disk::{Disk, read_bounded};
pub use llvm::{FileCheck, Verdict, catching_crashes, defer_interrupts, exit_now, report_crashes};
pub use record::{Place, Point};

/// Where the build found the device libraries, for tests that give clang the same ones.
pub const DEVICE_LIBRARY_FOLDER: &str = env!("RHIPCC_DEVICE_LIBS");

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
    let compile_all = || threads::map(&options.targets, |target| pipeline::run(options, target, inputs, host));
    let results = match threads::on_large_stack(compile_all) {
        Ok(results) => results.into_iter(),
        Err(why) => return Outcome::failure(why),
    };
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
fn run_step<T>(step: impl FnOnce() -> T) -> Result<T, Outcome> {
    threads::on_large_stack(|| llvm::recover(step)).map_err(Outcome::failure)?.map_err(Outcome::failure)
}
