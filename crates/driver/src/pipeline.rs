//! From the inputs to the output, for one target.

use std::cell::RefCell;
use std::mem;

use analysis::Analysis;
use analysis::options::{Action, Format, Options};
use hir::Program;
use hir::gpu::{Target, Vendor};

use crate::generate::Generator;
use crate::record::Record;
use crate::report::{Reporter, Stopped};
use crate::timing::Stopwatch;
use crate::usage::Usage;
use crate::{Host, Loaded, bundle, triton_ir};

/// The inputs by kind, with their names.
#[derive(Default)]
pub struct Parts<'a> {
    pub units: Vec<Analysis>,
    pub unit_names: Vec<String>,
    pub ir: Vec<(String, &'a [u8])>,
    pub objects: Vec<&'a [u8]>,
    preprocessed: Vec<u8>,
}

/// What compiling for one target gives.
pub struct Compiled {
    pub output: Option<Vec<u8>>,
    pub report: Vec<Record>,
    pub kernels: Vec<Usage>,
    pub names: Vec<String>,
}

pub fn run(options: &Options, target: &Target, inputs: &[Loaded], host: Host) -> Compiled {
    let (reporter, kernels, mut names) = (Reporter::new(options), RefCell::default(), Vec::new());
    let clock = Stopwatch::start();
    let compile = || {
        let mut parts = read(options, target, inputs, host, &reporter)?;
        clock.finish("front end");
        let generator =
            Generator { options, target, parts: &parts, reporter: &reporter, kernels: &kernels, clock: &clock, host };
        let output = match options.action {
            Action::SyntaxOnly if options.resource_usage.is_some() => generator.run().map(|_| Vec::new()),
            Action::Preprocess | Action::SyntaxOnly | Action::TritonIr => Ok(mem::take(&mut parts.preprocessed)),
            _ => generator.run(),
        };
        names.extend(
            parts.units.iter().flat_map(|unit| &unit.program).flat_map(Program::named_symbols).map(str::to_owned),
        );
        release(parts, host);
        output
    };
    let output =
        llvm::recover(compile).unwrap_or_else(|why| Err(reporter.fail(format!("the compiler stopped: {why}"))));
    let mut report = reporter.take();
    if options.time_report {
        report.push(Record::note(clock.report(&target.id())));
    }
    Compiled { output: output.ok(), report, kernels: kernels.into_inner(), names }
}

pub fn release<T>(value: T, host: Host) {
    if host.exits_next {
        mem::forget(value);
    }
}

/// Sorts the inputs, and takes the sources through the front end.
fn read<'a>(
    options: &Options,
    target: &Target,
    inputs: &'a [Loaded],
    host: Host,
    reporter: &Reporter,
) -> Result<Parts<'a>, Stopped> {
    let mut parts = Parts::default();
    for Loaded { input, bytes } in inputs {
        let name = input.path.display().to_string();
        let bytes = bundle::unwrap(bytes, target).map_err(|why| reporter.fail(format!("'{name}' {why}")))?;
        if bytes.starts_with(b"\x7fELF") {
            if options.action != Action::CodeObject {
                return Err(reporter.fail(format!("'{name}' is an ELF file, which can only be linked")));
            }
            if target.gpu.vendor == Vendor::Nvidia {
                return Err(reporter.fail(format!("'{name}' is an ELF file, and those are linked only for AMD GPUs")));
            }
            parts.objects.push(bytes);
        } else if input.format == Format::LlvmIr || bytes.starts_with(b"BC\xc0\xde") {
            if matches!(options.action, Action::Preprocess | Action::SyntaxOnly) {
                return Err(reporter.fail(format!("'{name}' is LLVM IR, but -E and -fsyntax-only take source")));
            }
            parts.ir.push((name, bytes));
        } else if options.action == Action::Preprocess {
            let (text, unit) = analysis::expand(&input.path, bytes.to_vec(), options, target, host.files);
            reporter.add_all(&unit.diagnostics, &unit.origin);
            parts.preprocessed.extend(text);
        } else {
            let unit = match input.format {
                Format::TritonIr => triton_ir::analyze(&name, bytes, options, target, &mut parts.preprocessed),
                _ => analysis::analyze(&input.path, bytes.to_vec(), options, target, host.files),
            };
            reporter.add_all(&unit.diagnostics, &unit.origin);
            parts.units.push(unit);
            parts.unit_names.push(name);
        }
    }
    reporter.stop_on_error().map(|()| parts)
}
