//! Turns device IR into code for the host.
//!
//! The module keeps its data layout, and every pointer keeps its device value. What changes is each access, which goes
//! through a translation to a host address; each function, which gains parameters that say which thread runs it; and
//! each GPU intrinsic, which its vendor's table emulates.

mod access;
mod arithmetic;
pub mod body;
mod calls;
mod constants;
mod effects;
mod entry;
pub mod layout;
mod order;
mod prepare;
mod scoped_atomics;
mod support;
mod update;

use std::cell::RefCell;

use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{TargetData, TargetMachine};
use llvm::ir::{Builder, Slot, Value};
use llvm::{Level, Session, jit};
use rustc_hash::FxHashMap;

use crate::error::{Error, Location, Remark};
use crate::interface::{self, Kernel, Variable};
use crate::memory::{Memory, Region};
use crate::vendor::{self, Vendor};
use crate::{Checks, Config};
use effects::Effects;
use layout::Layout;
use support::Support;

/// A module, ready to run.
pub struct Image {
    pub config: Config,
    pub vendor: &'static Vendor,
    pub wave_size: u32,
    pub kernels: Vec<Kernel>,
    /// One for each kernel.
    pub entries: Vec<Entry>,
    pub variables: Vec<Variable>,
    /// Regions, each with its bytes up to the last that is not zero.
    pub initial_values: Vec<(usize, Vec<u8>)>,
    /// The region for a launch's sizes and arguments.
    pub launch_region: usize,
    /// Where `extern __shared__` arrays start.
    pub dynamic_shared: u64,
    pub sites: Vec<Site>,
    _code: jit::Code,
}

pub struct Entry {
    pub address: usize,
    /// Whether threads wait for each other, and so need a stack each. If not, the code runs a whole block.
    pub waits: bool,
    /// The shared variables that the kernel can reach, by address. The size of a dynamic one is not known yet.
    pub shared: Vec<Region>,
    /// If they are known, the addresses of the variables that it writes to, and of the arguments that it writes through.
    pub written: Option<Vec<u64>>,
}

/// A place in the code that the runner may have to talk about. Within a function, they are numbered in the order in
/// which a wave gets to them.
pub struct Site {
    pub location: Option<Location>,
    /// A local variable's name, or what cannot be emulated.
    pub subject: String,
}

impl Image {
    pub fn remark(&self, site: u32, text: String) -> Remark {
        Remark { location: self.sites[site as usize].location.clone(), text }
    }
}

/// What the rewriting of every function shares.
pub struct ModuleCx<'a, 'c> {
    ir: &'a Builder<'c>,
    config: &'a Config,
    vendor: &'static Vendor,
    wave_size: u32,
    layout: Layout<'c>,
    effects: Effects<'c>,
    support: Support<'c>,
    /// Each function's replacement, which has the thread's parameters.
    replacements: FxHashMap<Value<'c>, Value<'c>>,
    sites: RefCell<Vec<Site>>,
}

pub fn compile(ir: &[u8], config: &Config, memory: &mut Memory) -> Result<Image, Error> {
    let session = Session::new(true);
    let module = session.parse("the kernel's IR", ir).map_err(Error::Invalid)?;
    module.verify().map_err(|fault| Error::Invalid(format!("the IR is not valid: {}", fault.to_string())))?;
    let triple = module.get_triple().as_str().to_string_lossy().into_owned();
    let vendor = vendor::of(&triple).ok_or_else(|| Error::Invalid(format!("cannot run IR for '{triple}'")))?;
    let machine = jit::host_machine();
    support::provide_math();

    let (kernels, wave_size) = Builder::with(&module, false, |ir| choose_kernels(ir, vendor, config))?;
    module.set_triple(&machine.get_triple());
    module.set_inline_assembly("");
    prepare::simplify(&module, &machine, vendor, config, &kernels)?;
    adopt_host_layout(&module);
    let image = Builder::with(&module, false, |ir| {
        let functions: Vec<_> = ir.functions().into_iter().filter(|function| !function.is_declaration()).collect();
        let layout = Layout::new(ir, &functions, memory)?;
        let (variables, initial_values) = (layout.variables(ir, memory), layout.initial_values(ir)?);
        let effects = Effects::new(ir, vendor, &functions, &layout);
        let replacements = functions.iter().map(|&old| (old, body::declare(ir, old, &machine))).collect();
        let support = Support::new(ir, &machine, layout.callable.iter().map(|old| FxHashMap::get(&replacements, old)));
        let sites = RefCell::new(vec![Site { location: None, subject: String::new() }]);
        let cx = ModuleCx { ir, config, vendor, wave_size, layout, effects, support, replacements, sites };

        let (mut kernels, mut entries) = (kernels, Vec::new());
        for (index, kernel) in kernels.iter_mut().enumerate() {
            entries.push(entry::build(&cx, kernel, &entry_name(index), &machine));
        }
        functions.iter().try_for_each(|&function| body::rewrite(&cx, function))?;
        functions.into_iter().for_each(Value::erase_function);
        for variable in ir.variables().into_iter().filter(|variable| cx.layout.addresses.contains_key(variable)) {
            variable.replace_uses(variable.ty().poison());
            variable.erase_variable();
        }
        let ModuleCx { layout, sites, .. } = cx;
        Ok::<_, Error>((kernels, entries, variables, initial_values, layout.finish(), sites.into_inner()))
    })?;
    let (kernels, mut entries, variables, initial_values, (launch_region, dynamic_shared), sites) = image;

    module.strip_debug_info();
    run_passes(&module, &machine, "globaldce")?;
    module
        .verify()
        .map_err(|fault| Error::Invalid(format!("cannot adapt the IR to the CPU: {}", fault.to_string())))?;
    let passes = match (config.quick, config.checks) {
        (true, _) => "always-inline",
        (false, Checks::None) => "default<O3>",
        (false, _) => "default<O1>",
    };
    run_passes(&module, &machine, passes)?;
    if config.checks == Checks::None {
        Builder::with(&module, false, |ir| support::unmask_accesses(ir, &machine));
        run_passes(&module, &machine, "always-inline")?;
    }
    let names: Vec<_> = (0..entries.len()).map(entry_name).collect();
    let (_code, addresses) = jit::Code::compile(module, !config.quick, &names).map_err(Error::Invalid)?;
    if let Some(message) = session.take_messages().into_iter().find(|message| message.level == Level::Error) {
        return Err(Error::Invalid(format!("cannot compile the IR for the CPU: {}", message.text)));
    }
    entries.iter_mut().zip(addresses).for_each(|(entry, address)| entry.address = address);
    let config = config.clone();
    Ok(Image {
        config,
        vendor,
        wave_size,
        kernels,
        entries,
        variables,
        initial_values,
        launch_region,
        dynamic_shared,
        sites,
        _code,
    })
}

fn entry_name(index: usize) -> String {
    format!("runner.entry.{index}")
}

/// The kernels to compile, and their wave size.
fn choose_kernels(ir: &Builder<'_>, vendor: &Vendor, config: &Config) -> Result<(Vec<Kernel>, u32), Error> {
    let is_kernel = |function: &Value| !function.is_declaration() && function.calling_convention() == vendor.kernel;
    let functions: Vec<_> = ir.functions().into_iter().filter(is_kernel).collect();
    let describe = |&function: &Value<'_>| Kernel {
        symbol: function.name(),
        name: interface::source_name(&function.name()),
        params: interface::params(ir, ir.function(&function.name()).expect("a kernel has a name")),
        max_threads: (vendor.max_threads)(function).unwrap_or(1024),
        shared_size: 0,
        uses_dynamic_shared: false,
    };
    let mut kernels: Vec<_> = functions.iter().filter(|function| !function.name().is_empty()).map(describe).collect();
    if let Some(name) = &config.only {
        kernels = vec![kernels.swap_remove(choose(&kernels, name)?)];
    }
    Ok((kernels, functions.first().map_or(32, |&kernel| (vendor.wave_size)(kernel))))
}

/// The index of the one kernel called `name`.
pub fn choose(kernels: &[Kernel], name: &str) -> Result<usize, Error> {
    let found: Vec<_> = (0..kernels.len()).filter(|&index| kernels[index].is_called(name)).collect();
    let list = |line: fn(&Kernel) -> String, all: bool| {
        let listed = kernels.iter().filter(|kernel| all || kernel.is_called(name));
        listed.map(|kernel| format!("\n  {}", line(kernel))).collect::<String>()
    };
    Err(Error::Invalid(match found[..] {
        [index] => return Ok(index),
        [] if kernels.is_empty() => format!("there is no kernel '{name}', nor any other"),
        [] => format!("there is no kernel '{name}'; these exist:{}", list(Kernel::signature, true)),
        _ => {
            let choices = list(|kernel| format!("{} is {}", kernel.symbol, kernel.signature()), false);
            format!("several kernels are called '{name}'; name one by its symbol:{choices}")
        }
    }))
}

/// Gives `module` the host's registers and stack. The sizes and alignments of types stay the device's.
fn adopt_host_layout(module: &Module<'_>) {
    let device = module.get_data_layout().as_str().to_string_lossy().into_owned();
    let kept = device.split_terminator('-').filter(|part| !part.starts_with(['A', 'G', 'S', 'm', 'n']));
    let parts: Vec<_> = kept.chain(["m:e", "n8:16:32:64", "S128"]).collect();
    module.set_data_layout(&TargetData::create(&parts.join("-")).get_data_layout());
}

fn run_passes(module: &Module<'_>, machine: &TargetMachine, passes: &str) -> Result<(), Error> {
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(true);
    options.set_loop_slp_vectorization(true);
    module.run_passes(passes, machine, options).map_err(|error| Error::Invalid(error.to_string()))
}

/// Adds a function that is compiled for this very CPU.
fn add_host_function<'c>(
    ir: &Builder<'c>,
    name: &str,
    ty: llvm::ir::Type<'c>,
    linkage: Linkage,
    machine: &TargetMachine,
) -> Value<'c> {
    let function = ir.add_function(name, ty);
    function.set_linkage(linkage);
    let attributes = [
        ir.text_attribute("target-cpu", &machine.get_cpu().to_string()),
        ir.text_attribute("target-features", &machine.get_feature_string().to_string_lossy()),
        // A large frame must not step over the guard page.
        ir.text_attribute("probe-stack", "inline-asm"),
        // Or the optimiser would make calls to the host's libraries out of plain code.
        ir.text_attribute("no-builtins", ""),
        ir.flag_attribute("nounwind"),
        ir.flag_attribute("null_pointer_is_valid"),
    ];
    attributes.into_iter().for_each(|attribute| function.add_attribute(Slot::Function, attribute));
    function
}

/// The innermost place in the user's own files that an instruction comes from.
fn location(instruction: Value<'_>) -> Option<Location> {
    let mut positions = instruction.source_positions();
    let (file, line, column) = positions.find(|(_, line, _)| *line != 0)?;
    Some(Location { file, line, column })
}
