//! Runs device IR on the CPU, and checks it for races and bad accesses.
//!
//! The IR must have its device libraries linked in; `driver::for_runner` sets a compilation up to give that.
//!
//! ```no_run
//! # fn main() -> Result<(), rhipcc_runner::Error> {
//! # let ir = [];
//! use rhipcc_runner::{Config, Launch, Program};
//!
//! let mut program = Program::load(&ir, &Config::default())?;
//! let values = program.upload(&[1.0f32; 256])?;
//! program.launch("scale", &Launch::linear(4, 64), &[values.into(), 2.5.into()])?;
//! assert_eq!(program.view::<f32>(values), [2.5; 256]);
//! # Ok(())
//! # }
//! ```

#![allow(unsafe_code)]

mod arguments;
mod check;
mod error;
mod exec;
mod interface;
mod memory;
mod retarget;
mod vendor;

use std::{mem, panic, thread};

use bytemuck::Pod;

pub use arguments::{Arg, Buffer};
pub use error::{Error, Fault, Finding, Location, Remark};
pub use interface::{Field, Kernel, Kind, Param, Variable};

use crate::exec::heap::Heap;
use crate::memory::Memory;
use crate::retarget::Image;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Checks {
    /// The fastest. A stray access is found only if it lands on unmapped memory.
    None,
    /// No access outside an object happens, so any kernel is safe to run. For optimised IR, this is the most that
    /// holds, since an optimiser may add harmless races.
    Bounds,
    /// Also alignment, races, uninitialised shared memory and barriers.
    #[default]
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub checks: Checks,
    /// Compile quickly, to slower code.
    pub quick: bool,
    /// The most loop iterations and calls that the threads of one block may make together.
    pub steps: Option<u64>,
    /// Compile only the kernels of this name.
    pub only: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The bytes of `extern __shared__` memory.
    pub shared: u32,
    /// Whether blocks may run at the same time. If not, even the order of atomics is repeatable.
    pub parallel: bool,
}

impl Launch {
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Launch { grid, block, shared: 0, parallel: true }
    }

    pub fn linear(blocks: u32, threads: u32) -> Self {
        Launch::new([blocks, 1, 1], [threads, 1, 1])
    }
}

/// A compiled module with its device memory, which lasts from one launch to the next.
pub struct Program {
    image: Image,
    memory: Memory,
    heap: Heap,
    /// The regions that are the module's own.
    own_regions: usize,
    output: Vec<u8>,
}

impl Program {
    /// Takes LLVM IR as text or bitcode.
    pub fn load(ir: &[u8], config: &Config) -> Result<Self, Error> {
        let mut memory = Memory::new()?;
        let image = thread::scope(|scope| {
            // LLVM recurses on long chains of instructions.
            let compiler = thread::Builder::new().stack_size(1 << 30);
            let compiler = compiler.spawn_scoped(scope, || retarget::compile(ir, config, &mut memory));
            compiler.map_err(error::out_of_memory)?.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })?;
        let heap = Heap::new(&mut memory)?;
        let mut program = Program { image, own_regions: memory.regions.len(), memory, heap, output: Vec::new() };
        program.reset()?;
        Ok(program)
    }

    /// Frees the buffers and the heap, and gives the variables their initial values.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.memory.truncate(self.own_regions)?;
        self.heap.reset(&mut self.memory);
        for (region, start) in &self.image.initial_values {
            self.memory.clear(*region);
            self.memory.bytes_mut(*region)[..start.len()].copy_from_slice(start);
        }
        self.output.clear();
        Ok(())
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.image.kernels
    }

    pub fn variables(&self) -> &[Variable] {
        &self.image.variables
    }

    pub fn wave_size(&self) -> u32 {
        self.image.wave_size
    }

    fn kernel_index(&self, name: &str) -> Result<usize, Error> {
        match self.kernels().iter().position(|kernel| kernel.symbol == name) {
            Some(index) => Ok(index),
            None => retarget::choose(self.kernels(), name),
        }
    }

    /// `name` is a symbol, or a source name with its template arguments.
    pub fn kernel(&self, name: &str) -> Result<&Kernel, Error> {
        Ok(&self.kernels()[self.kernel_index(name)?])
    }

    pub fn variable(&self, name: &str) -> Result<&Variable, Error> {
        let found = self.variables().iter().find(|variable| variable.symbol == name || variable.name == name);
        found.ok_or_else(|| Error::Invalid(format!("there is no device variable '{name}'")))
    }

    pub fn set_variable(&mut self, name: &str, value: &Arg) -> Result<(), Error> {
        let Variable { buffer, element, element_size, .. } = self.variable(name)?;
        let count = if let Arg::Bytes(_) = value { 0 } else { buffer.size / element_size.max(&1) };
        let shifted =
            |index| element.iter().map(move |&field| Field { offset: field.offset + index * element_size, ..field });
        let (buffer, fields) = (*buffer, (0..count).flat_map(shifted).collect::<Vec<_>>());
        value.encode(&fields, self.view_mut(buffer)).map_err(Error::Invalid)
    }

    /// A buffer of zeros.
    pub fn allocate(&mut self, size: usize) -> Result<Buffer, Error> {
        let name = format!("buffer {}", self.memory.regions.len() - self.own_regions + 1);
        let region = self.memory.add(name, size as u64, 256, false)?;
        Ok(Buffer { region, address: self.memory.regions[region].start, size })
    }

    pub fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Buffer, Error> {
        let buffer = self.allocate(size_of_val(values))?;
        self.view_mut(buffer).copy_from_slice(values);
        Ok(buffer)
    }

    /// Panics unless the buffer holds a whole number of `T`.
    pub fn view<T: Pod>(&self, buffer: Buffer) -> &[T] {
        bytemuck::cast_slice(self.memory.bytes(buffer.region))
    }

    pub fn view_mut<T: Pod>(&mut self, buffer: Buffer) -> &mut [T] {
        bytemuck::cast_slice_mut(self.memory.bytes_mut(buffer.region))
    }

    /// Runs a kernel to its end, or to the first fault. The program can be used again after either.
    pub fn launch(&mut self, kernel: &str, launch: &Launch, args: &[Arg]) -> Result<(), Error> {
        let index = self.kernel_index(kernel)?;
        let kernel = &self.image.kernels[index];
        let bytes = kernel.encode(args).map_err(Error::Invalid)?;
        // Findings call a buffer what the kernel calls it.
        for (position, (param, arg)) in kernel.params.iter().zip(args).enumerate().rev() {
            if let Arg::Buffer(buffer) = arg
                && let Some(region) = self.memory.regions.get_mut(buffer.region)
                && buffer.region >= self.own_regions
            {
                let is_named = !param.name.is_empty();
                region.name = if is_named { format!("'{}'", param.name) } else { format!("argument {}", position + 1) };
            }
        }
        exec::launch(&self.image, index, launch, &bytes, &mut self.memory, &self.heap, &mut self.output)
    }

    /// What kernels have printed since the last call, in the order of their blocks.
    pub fn take_output(&mut self) -> Vec<u8> {
        mem::take(&mut self.output)
    }
}
