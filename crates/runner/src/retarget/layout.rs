//! Gives every variable and function a device address.

use llvm::ir::{Builder, Value};
use rustc_hash::FxHashMap;

use super::access::{CONSTANT, SHARED};
use crate::Buffer;
use crate::error::Error;
use crate::interface::{self, Variable};
use crate::memory::{FUNCTIONS, Memory, Region};

/// Before each shared or local variable, so that a small overrun does not land in a neighbour.
pub const GAP: u64 = 64;

/// Room for the vendor's description of a launch, and then the arguments.
pub const ARGUMENTS_OFFSET: u64 = 512;
const ARGUMENTS_LIMIT: u64 = 1 << 20;

pub struct Layout<'c> {
    pub addresses: FxHashMap<Value<'c>, u64>,
    /// The functions whose address is taken, in the order of their addresses.
    pub callable: Vec<Value<'c>>,
    /// The device address of the launch's description.
    pub launch: u64,
    globals: Vec<(Value<'c>, usize)>,
    launch_region: usize,
    dynamic_shared: u64,
}

pub fn is_shared(variable: Value<'_>) -> bool {
    variable.ty().address_space() == Some(SHARED)
}

impl<'c> Layout<'c> {
    pub fn new(ir: &Builder<'c>, functions: &[Value<'c>], memory: &mut Memory) -> Result<Self, Error> {
        let name = "the kernel's arguments".to_owned();
        let launch_region = memory.add(name, ARGUMENTS_OFFSET + ARGUMENTS_LIMIT, 4096, true)?;
        let (mut addresses, mut globals, mut shared_end) = (FxHashMap::default(), Vec::new(), 0);
        for variable in ir.variables() {
            if variable.is_declaration() {
                if !is_shared(variable) && !variable.is_unused() {
                    let name = interface::source_name(&variable.name());
                    return Err(Error::Invalid(format!("no input defines the device variable '{name}'")));
                }
                continue;
            }
            let ty = variable.global_type();
            let (size, align) = (ir.size_of(ty), variable.align().max(ir.align_of(ty)));
            if is_shared(variable) {
                let start = (shared_end + GAP).next_multiple_of(align.max(GAP));
                addresses.insert(variable, start);
                shared_end = start + size;
            } else {
                let read_only = variable.is_read_only() || variable.ty().address_space() == Some(CONSTANT);
                let region = memory.add(describe(variable), size, align, read_only)?;
                addresses.insert(variable, memory.regions[region].start);
                globals.push((variable, region));
            }
        }
        if shared_end > 1 << 30 {
            return Err(Error::Invalid("the shared variables take more than 1 GiB".to_owned()));
        }
        let dynamic_shared = (shared_end + GAP).next_multiple_of(1024);
        let dynamic = ir.variables().into_iter().filter(|&variable| is_shared(variable) && variable.is_declaration());
        addresses.extend(dynamic.map(|variable| (variable, dynamic_shared)));

        let is_taken = |&function: &Value<'c>| {
            function.users().any(|user| user.callee() != Some(function) || user.arguments().contains(&function))
        };
        let callable: Vec<_> = functions.iter().copied().filter(is_taken).collect();
        // One without a body gets the address after the last, where a call is a fault.
        let missing = FUNCTIONS + callable.len() as u64 * 16;
        addresses.extend(ir.functions().into_iter().map(|function| (function, missing)));
        addresses.extend((0..).zip(&callable).map(|(index, &function)| (function, FUNCTIONS + index * 16)));
        let launch = memory.regions[launch_region].start;
        Ok(Layout { addresses, callable, launch, globals, launch_region, dynamic_shared })
    }

    pub fn shared_region(&self, ir: &Builder<'c>, variable: Value<'c>) -> Region {
        let size = if variable.is_declaration() { 0 } else { ir.size_of(variable.global_type()) };
        Region { start: self.addresses[&variable], size, name: describe(variable), read_only: false }
    }

    pub fn variables(&self, ir: &Builder<'c>, memory: &Memory) -> Vec<Variable> {
        let describe = |&(variable, region): &(Value<'c>, usize)| {
            let Region { start, size, read_only, .. } = memory.regions[region];
            let mut element = variable.global_type();
            while let Some((inner, _)) = element.as_sequence() {
                element = inner;
            }
            Variable {
                symbol: variable.name(),
                name: interface::source_name(&variable.name()),
                buffer: Buffer { region, address: start, size: size as usize },
                read_only,
                element: interface::fields(ir, element),
                element_size: ir.size_of(element) as usize,
            }
        };
        self.globals.iter().map(describe).collect()
    }

    pub fn initial_values(&self, ir: &Builder<'c>) -> Result<Vec<(usize, Vec<u8>)>, Error> {
        let evaluate = |&(variable, region): &(Value<'c>, usize)| {
            let mut bytes = Vec::new();
            self.store(ir, variable.initializer().expect("it is a definition"), 0, &mut bytes)?;
            Ok((region, bytes))
        };
        self.globals.iter().map(evaluate).collect()
    }

    /// Gives the launch's region and the start of dynamic shared memory.
    pub fn finish(self) -> (usize, u64) {
        (self.launch_region, self.dynamic_shared)
    }
}

fn describe(variable: Value<'_>) -> String {
    match interface::short_name(&variable.name()) {
        name if name.is_empty() => "a literal".to_owned(),
        name => format!("'{name}'"),
    }
}
