//! From the inputs to the output, for one target.

use std::cell::RefCell;
use std::mem;

use analysis::Analysis;
use analysis::options::{Action, Options};
use codegen::LowerOptions;
use codegen::backend::{self, Backend, Pipeline};
use hir::Program;
use hir::gpu::{Target, Vendor};
use inkwell::attributes::AttributeLoc;
use inkwell::module::{FlagBehavior, Module};
use llvm::{Level, Message, Session};

use crate::record::Record;
use crate::report::{Reporter, Stopped};
use crate::usage::{self, Usage};
use crate::{Host, Loaded, bundle, code_object, cuda, device_libraries, locate};

const CODE_OBJECT_VERSION: &str = "amdhsa_code_object_version";

/// The inputs by kind, with their names.
#[derive(Default)]
struct Parts<'a> {
    units: Vec<Analysis>,
    unit_names: Vec<String>,
    ir: Vec<(String, &'a [u8])>,
    objects: Vec<&'a [u8]>,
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
    let compile = || {
        let mut parts = read(options, target, inputs, host, &reporter)?;
        let generator = Generator { options, target, parts: &parts, reporter: &reporter, kernels: &kernels, host };
        let output = match options.action {
            Action::SyntaxOnly if options.resource_usage.is_some() => generator.run().map(|_| Vec::new()),
            Action::Preprocess | Action::SyntaxOnly => Ok(mem::take(&mut parts.preprocessed)),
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
    Compiled { output: output.ok(), report: reporter.take(), kernels: kernels.into_inner(), names }
}

fn release<T>(value: T, host: Host) {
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
        } else if input.is_ir || bytes.starts_with(b"BC\xc0\xde") {
            if matches!(options.action, Action::Preprocess | Action::SyntaxOnly) {
                return Err(reporter.fail(format!("'{name}' is LLVM IR, but -E and -fsyntax-only take source")));
            }
            parts.ir.push((name, bytes));
        } else if options.action == Action::Preprocess {
            let (text, unit) = analysis::expand(&input.path, bytes.to_vec(), options, target, host.files);
            reporter.add_all(&unit.diagnostics, &unit.origin);
            parts.preprocessed.extend(text);
        } else {
            let unit = analysis::analyze(&input.path, bytes.to_vec(), options, target, host.files);
            reporter.add_all(&unit.diagnostics, &unit.origin);
            parts.units.push(unit);
            parts.unit_names.push(name);
        }
    }
    reporter.stop_on_error().map(|()| parts)
}

/// The part of the pipeline that uses LLVM.
struct Generator<'a> {
    options: &'a Options,
    target: &'a Target,
    parts: &'a Parts<'a>,
    reporter: &'a Reporter<'a>,
    kernels: &'a RefCell<Vec<Usage>>,
    host: Host<'a>,
}

impl Generator<'_> {
    fn run(&self) -> Result<Vec<u8>, Stopped> {
        let give_up = |why| Err(self.error(format!("LLVM cannot compile this for {}: {why}", self.target.gpu.name)));
        let has_ir = !self.parts.units.is_empty() || !self.parts.ir.is_empty();
        let compiled = has_ir.then(|| llvm::recover(|| self.compile()).unwrap_or_else(give_up)).transpose()?;
        let output = match compiled {
            Some(bytes) if self.options.action != Action::CodeObject => bytes,
            Some(ptx) if self.is_nvidia() => self.assemble(&ptx)?,
            _ => {
                let objects: Vec<_> =
                    compiled.as_deref().into_iter().chain(self.parts.objects.iter().copied()).collect();
                code_object::link(&objects).map_err(|error| match error {
                    code_object::LinkError::Undefined(symbols) => {
                        let mut errors = symbols.iter().map(|symbol| self.undefined(symbol)).collect::<Vec<_>>();
                        errors.pop().expect("some symbol is undefined")
                    }
                    _ => self.error(error.to_string()),
                })?
            }
        };
        if self.measures() && matches!(self.options.action, Action::CodeObject | Action::Object | Action::SyntaxOnly) {
            self.measure(&output)?;
        }
        Ok(output)
    }

    fn measures(&self) -> bool {
        !self.is_nvidia() && (self.options.resource_usage.is_some() || self.options.warnings.is_enabled(usage::SPILL))
    }

    fn measure(&self, object: &[u8]) -> Result<(), Stopped> {
        let kernels = usage::measure(object, self.target, &self.parts.units, self.reporter);
        self.kernels.replace(kernels.map_err(|error| self.error(error.to_string()))?);
        self.reporter.stop_on_error()
    }

    fn is_nvidia(&self) -> bool {
        self.target.gpu.vendor == Vendor::Nvidia
    }

    fn assemble(&self, ptx: &[u8]) -> Result<Vec<u8>, Stopped> {
        let (cubin, log) = cuda::ptxas::assemble(ptx, self.options, self.target).map_err(|why| self.error(why))?;
        if !log.is_empty() {
            self.report(&Message { level: Level::Remark, text: log, source_cookie: None });
        }
        Ok(cubin)
    }

    fn undefined(&self, symbol: &str) -> Stopped {
        let cause = if !self.options.device_libraries && symbol.starts_with("__oc") {
            "-nogpulib leaves out the library that defines it"
        } else if self.options.relocatable {
            "no input defines it"
        } else {
            "to use another file's definition, compile both with -fgpu-rdc"
        };
        self.error(format!("undefined device symbol '{symbol}'; {cause}"))
    }

    fn compile(&self) -> Result<Vec<u8>, Stopped> {
        let Options { action, opt_level, size_level, .. } = *self.options;
        let pipeline = Pipeline {
            opt_level,
            size_level,
            unroll_loops: self.options.unroll_loops.unwrap_or(opt_level > 1),
            vectorize_loops: self.options.vectorize_loops.unwrap_or(opt_level > 1 && size_level < 2),
            vectorize_slp: self.options.vectorize_slp.unwrap_or(opt_level > 1),
            fuse_everywhere: self.options.math.fuse_everywhere,
            rematerialize: self.options.rematerialize,
        };
        let backend = Backend::new(self.target, pipeline);
        let session = Session::new(action == Action::IrText);
        let module = self.linked_module(&session, &backend)?;
        if self.options.run_passes && action != Action::Relocatable {
            let is_whole =
                self.options.hidden_visibility && (!self.options.relocatable || action == Action::CodeObject);
            if is_whole && !self.is_nvidia() && opt_level > 0 && self.parts.objects.is_empty() {
                backend::internalize(&module);
            }
            self.checked(&session, backend.optimize(&module))?;
        }
        if self.measures() && matches!(action, Action::IrText | Action::Bitcode | Action::Assembly) {
            // Emission changes a module, so it gets a copy.
            self.measure(&self.checked(&session, backend.object(&module.clone()))?)?;
        }
        let output = match action {
            Action::IrText => Ok(module.print_to_string().to_bytes().to_vec()),
            Action::Bitcode | Action::Relocatable => Ok(llvm::bitcode(&module)),
            Action::Assembly => backend.assembly(&module),
            _ if self.is_nvidia() => backend.assembly(&module),
            _ => backend.object(&module),
        };
        let output = self.checked(&session, output);
        release(module, self.host);
        release((backend, session), self.host);
        output
    }

    /// All the sources and IR as one module, with the library functions that it calls.
    fn linked_module<'s>(&self, session: &'s Session, backend: &Backend) -> Result<Module<'s>, Stopped> {
        let options = self.lower_options();
        let units = self.parts.units.iter().zip(&self.parts.unit_names);
        let lowered = units.map(|(unit, name)| self.lower(session, backend, name, unit, &options));
        let parsed = self.parts.ir.iter().map(|(name, bytes)| self.parse(session, backend, name, bytes));
        let mut modules = lowered.chain(parsed);
        let linked = modules.next().expect("there is a source or some IR")?;
        for module in modules {
            session.link(&linked, module?);
            self.checked(session, Ok(()))?;
        }
        if self.options.device_libraries && self.is_nvidia() {
            cuda::math::link(session, &linked, self.options, &options).map_err(|why| self.error(why))?;
        } else if self.options.device_libraries {
            device_libraries::link(session, &linked, &options);
        }
        self.checked(session, Ok(linked))
    }

    fn lower_options(&self) -> LowerOptions {
        let options = self.options;
        LowerOptions {
            target: self.target.clone(),
            opt_level: options.opt_level,
            value_names: options.action == Action::IrText,
            line_tables: options.line_tables,
            debug_prefixes: options.debug_prefixes.clone(),
            hidden_visibility: options.hidden_visibility,
            relocatable: options.relocatable,
            strict_aliasing: options.strict_aliasing,
            wrapping_overflow: options.wrapping_overflow,
            max_threads_per_block: options.max_threads_per_block,
            max_registers: options.max_registers,
            contract: options.math.contract,
            unsafe_math: options.math.is_unsafe(),
            finite_math: options.math.is_finite(),
            flush_denormals: options.math.flushes_denormals(self.target),
            correctly_rounded_divide_sqrt: options.math.correctly_rounded_divide_sqrt,
            atomic_remote_memory: options.atomic_remote_memory,
            atomic_fine_grained_memory: options.atomic_fine_grained_memory,
            atomic_ignore_denormal_mode: options.atomic_ignore_denormal_mode,
        }
    }

    fn lower<'s>(
        &self,
        session: &'s Session,
        backend: &Backend,
        name: &str,
        unit: &Analysis,
        options: &LowerOptions,
    ) -> Result<Module<'s>, Stopped> {
        let module = session.context().create_module(name);
        backend.adopt(&module);
        let program = unit.program.as_ref().expect("a unit without errors has a program");
        if let Err(diagnostics) = codegen::lower(&module, program, &unit.origin.names, &unit.origin.sources, options) {
            self.reporter.add_all(&diagnostics, &unit.origin);
        }
        self.reporter.stop_on_error()?;
        if self.options.verify
            && let Err(fault) = module.verify()
        {
            panic!("the IR for {name} is invalid: {}", fault.to_string());
        }
        Ok(module)
    }

    fn parse<'s>(
        &self,
        session: &'s Session,
        backend: &Backend,
        name: &str,
        bytes: &[u8],
    ) -> Result<Module<'s>, Stopped> {
        let module =
            session.parse(name, bytes).map_err(|error| self.reporter.fail(error.replacen("error: ", "", 1)))?;
        let fail = |why: String| self.reporter.fail(format!("'{name}' {why}"));
        let triple = module.get_triple().as_str().to_string_lossy().into_owned();
        let wanted = self.target.gpu.vendor.triple();
        if !triple.is_empty() && !triple.starts_with(wanted) {
            return Err(fail(format!("is for {triple}, not {wanted}")));
        }
        backend.adopt(&module);
        module.verify().map_err(|fault| fail(format!("is not valid IR: {}", fault.to_string().trim_end())))?;

        let (gpu, wave_size) = (self.target.gpu.name, self.target.wave_size);
        let other_wave = format!("+wavefrontsize{}", if wave_size == 64 { 32 } else { 64 });
        for function in module.get_functions() {
            let attribute = |key| {
                let attribute = function.get_string_attribute(AttributeLoc::Function, key)?;
                Some(attribute.get_string_value().to_string_lossy().into_owned())
            };
            if let Some(other) = attribute("target-cpu").filter(|other| other != gpu) {
                return Err(fail(format!("is for {other}, not {gpu}; pass --offload-arch={other}")));
            }
            if attribute("target-features").is_some_and(|features| features.contains(&other_wave)) {
                return Err(fail(format!(
                    "is not for waves of {wave_size} lanes; match its -mwavefrontsize64 setting"
                )));
            }
        }
        if !self.is_nvidia() && module.get_flag(CODE_OBJECT_VERSION).is_none() {
            let version = session.context().i32_type().const_int((self.target.code_object_version * 100).into(), false);
            module.add_basic_value_flag(CODE_OBJECT_VERSION, FlagBehavior::Error, version);
        }
        Ok(module)
    }

    /// Reports what LLVM said during the step that gave `result`.
    fn checked<T>(&self, session: &Session, result: Result<T, String>) -> Result<T, Stopped> {
        session.take_messages().iter().for_each(|message| self.report(message));
        let value = result.map_err(|error| self.error(error))?;
        self.reporter.stop_on_error().map(|()| value)
    }

    fn report(&self, message: &Message) {
        let only_unit = self.parts.units.len() == 1 && self.parts.ir.is_empty();
        let (diagnostic, origin) = locate::locate(message, &self.parts.units, only_unit);
        self.reporter.add(&diagnostic, origin);
    }

    fn error(&self, text: String) -> Stopped {
        self.report(&Message { level: Level::Error, text, source_cookie: None });
        self.reporter.stop_on_error().expect_err("an error was just reported")
    }
}
