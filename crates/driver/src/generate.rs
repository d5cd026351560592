//! The part of the pipeline that uses LLVM.

use std::cell::RefCell;

use analysis::Analysis;
use analysis::options::{Action, Options};
use codegen::LowerOptions;
use codegen::backend::{self, Backend, Partition, Pipeline};
use hir::gpu::{Target, Vendor};
use inkwell::module::Module;
use llvm::{Abandoned, Level, Message, Session};

use crate::pipeline::{Parts, release};
use crate::report::{Reporter, Stopped};
use crate::timing::Stopwatch;
use crate::usage::{self, Usage};
use crate::{Host, code_object, cuda, device_libraries, foreign_ir, locate, threads};

pub struct Generator<'a> {
    pub options: &'a Options,
    pub target: &'a Target,
    pub parts: &'a Parts<'a>,
    pub reporter: &'a Reporter<'a>,
    pub kernels: &'a RefCell<Vec<Usage>>,
    pub clock: &'a Stopwatch,
    pub host: Host<'a>,
}

impl Generator<'_> {
    pub fn run(&self) -> Result<Vec<u8>, Stopped> {
        let has_ir = !self.parts.units.is_empty() || !self.parts.ir.is_empty();
        let compile = || llvm::recover(|| self.compile()).map_err(|why| self.give_up(&why))?;
        let mut compiled = if has_ir { compile()? } else { Vec::new() };
        let output = match self.options.action {
            Action::CodeObject if self.is_nvidia() => self.assemble(&compiled[0])?,
            Action::CodeObject => self.link(&compiled)?,
            _ => compiled.swap_remove(0),
        };
        if self.measures() && matches!(self.options.action, Action::CodeObject | Action::Object | Action::SyntaxOnly) {
            self.measure(&output)?;
        }
        Ok(output)
    }

    fn link(&self, compiled: &[Vec<u8>]) -> Result<Vec<u8>, Stopped> {
        let objects: Vec<_> = compiled.iter().map(Vec::as_slice).chain(self.parts.objects.iter().copied()).collect();
        let linked = code_object::link(&objects);
        self.clock.finish("linking");
        linked.map_err(|error| match error {
            code_object::LinkError::Undefined(symbols) => {
                let mut errors = symbols.iter().map(|symbol| self.undefined(symbol)).collect::<Vec<_>>();
                errors.pop().expect("some symbol is undefined")
            }
            _ => self.error(error.to_string()),
        })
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
        self.clock.finish("ptxas");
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

    /// Gives one output, unless it is the object files for a code object.
    fn compile(&self) -> Result<Vec<Vec<u8>>, Stopped> {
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
            self.clock.finish("optimiser");
        }
        if self.measures() && matches!(action, Action::IrText | Action::Bitcode | Action::Assembly) {
            // Emission changes a module, so it gets a copy.
            self.measure(&self.checked(&session, backend.object(&module.clone()))?)?;
        }
        let only = |output| self.checked(&session, output).map(|bytes| vec![bytes]);
        let output = match action {
            Action::IrText => only(Ok(module.print_to_string().to_bytes().to_vec())),
            Action::Bitcode | Action::Relocatable => only(Ok(llvm::bitcode(&module))),
            _ if action == Action::Assembly || self.is_nvidia() => only(backend.assembly(&module)),
            _ => match self.may_partition().then(|| Partition::new(&module)).flatten() {
                Some(partition) => {
                    // Its target machine is warm, and the first part can have it.
                    drop(backend);
                    release(module, self.host);
                    let objects = self.generate_parts(&partition, pipeline);
                    release(session, self.host);
                    return objects;
                }
                None => only(backend.object(&module)),
            },
        };
        let is_ir = matches!(action, Action::IrText | Action::Bitcode | Action::Relocatable);
        self.clock.finish(if is_ir { "writing IR" } else { "code generator" });
        release(module, self.host);
        release((backend, session), self.host);
        output
    }

    /// Other object files could clash with the names that parts share, and LLVM's own printing would get mixed up.
    fn may_partition(&self) -> bool {
        self.options.action == Action::CodeObject
            && self.parts.objects.is_empty()
            && self.options.llvm_options.is_empty()
    }

    fn generate_parts(&self, partition: &Partition, pipeline: Pipeline) -> Result<Vec<Vec<u8>>, Stopped> {
        let target = self.target;
        let generate = |part| {
            let session = Session::new(false);
            let object = Backend::new(target, pipeline).object(&partition.load(&session, part));
            (part, object, session.take_messages())
        };
        let results = threads::map(&partition.largest_first(), |&part| llvm::recover(|| generate(part)));
        self.clock.finish("code generator");
        let mut results = results.into_iter().collect::<Result<Vec<_>, _>>().map_err(|why| self.give_up(&why))?;
        results.sort_by_key(|&(part, ..)| part);
        results.iter().flat_map(|(.., messages)| messages).for_each(|message| self.report(message));
        self.reporter.stop_on_error()?;
        results.into_iter().map(|(_, object, _)| object.map_err(|error| self.error(error))).collect()
    }

    /// All the sources and IR as one module, with the library functions that it calls.
    fn linked_module<'s>(&self, session: &'s Session, backend: &Backend) -> Result<Module<'s>, Stopped> {
        let options = self.lower_options();
        let units = self.parts.units.iter().zip(&self.parts.unit_names);
        let lowered = units.map(|(unit, name)| self.lower(session, backend, name, unit, &options));
        let parsed = self.parts.ir.iter().map(|(name, bytes)| {
            foreign_ir::read(session, backend, self.target, name, bytes).map_err(|why| self.reporter.fail(why))
        });
        let mut modules = lowered.chain(parsed);
        let linked = modules.next().expect("there is a source or some IR")?;
        for module in modules {
            session.link(&linked, module?);
            self.checked(session, Ok(()))?;
        }
        self.clock.finish("making IR");
        if self.options.device_libraries && self.is_nvidia() {
            cuda::math::link(session, &linked, self.options, &options).map_err(|why| self.error(why))?;
        } else if self.options.device_libraries {
            device_libraries::link(session, &linked, &options);
        }
        self.clock.finish("device libraries");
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

    fn give_up(&self, why: &Abandoned) -> Stopped {
        self.error(format!("LLVM cannot compile this for {}: {why}", self.target.gpu.name))
    }

    fn error(&self, text: String) -> Stopped {
        self.report(&Message { level: Level::Error, text, source_cookie: None });
        self.reporter.stop_on_error().expect_err("an error was just reported")
    }
}
