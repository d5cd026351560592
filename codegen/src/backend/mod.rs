//! Target machine, optimisation pipeline and emission, each set up as clang sets it up.

mod internalize;
mod partition;

use std::sync::Once;

use hir::gpu::Target;
use inkwell::OptimizationLevel;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{self, FileType, InitializationConfig};
use llvm::{Machine, MachineKind};

use crate::passes::{Remat, avoid_scalar_byte_vectors};
pub use internalize::internalize;
pub use partition::Partition;

#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    /// 0 to 3.
    pub opt_level: u8,
    /// 1 for `-Os` and 2 for `-Oz`, where `opt_level` is 2.
    pub size_level: u8,
    pub unroll_loops: bool,
    pub vectorize_loops: bool,
    pub vectorize_slp: bool,
    /// Fuse multiplications and additions even where the IR does not allow it.
    pub fuse_everywhere: bool,
    pub rematerialize: bool,
}

pub struct Backend {
    machine: Machine,
    pipeline: Pipeline,
}

/// Registers the back ends, once. Their `-mllvm` options can be set after this.
pub fn initialize() {
    static INITIALIZE: Once = Once::new();
    INITIALIZE.call_once(|| {
        targets::Target::initialize_amd_gpu(&InitializationConfig::default());
        targets::Target::initialize_nvptx(&InitializationConfig::default());
    });
}

pub fn code_generation_level(opt_level: u8) -> OptimizationLevel {
    match opt_level {
        0 => OptimizationLevel::None,
        1 => OptimizationLevel::Less,
        2 => OptimizationLevel::Default,
        _ => OptimizationLevel::Aggressive,
    }
}

pub fn machine(target: &Target, opt_level: u8) -> Machine {
    initialize();
    Machine::borrow(MachineKind {
        triple: target.gpu.vendor.triple(),
        processor: target.gpu.name,
        features: target.feature_string(),
        level: code_generation_level(opt_level),
    })
}

impl Backend {
    pub fn new(target: &Target, pipeline: Pipeline) -> Self {
        Backend { machine: machine(target, pipeline.opt_level), pipeline }
    }

    /// Gives `module` the target's triple and data layout.
    pub fn adopt(&self, module: &Module<'_>) {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.machine.get_target_data().get_data_layout());
    }

    pub fn optimize(&self, module: &Module<'_>) -> Result<(), String> {
        let Pipeline { opt_level, size_level, unroll_loops, vectorize_loops, vectorize_slp, .. } = self.pipeline;
        let options = PassBuilderOptions::create();
        options.set_loop_unrolling(unroll_loops);
        options.set_loop_interleaving(unroll_loops);
        options.set_loop_vectorization(vectorize_loops);
        options.set_loop_slp_vectorization(vectorize_slp);
        let passes = match (opt_level, size_level) {
            (0, _) => "default<O0>".to_owned(),
            // Dropping dead functions first spares simplifying them.
            (_, 0) => format!("globaldce,default<O{opt_level}>"),
            _ => {
                ask_for_size(module, &["optsize", "minsize"][..size_level.into()]);
                format!("globaldce,default<O{}>", if size_level == 1 { 's' } else { 'z' })
            }
        };
        module.run_passes(&passes, &self.machine, options).map_err(|error| error.to_string())?;
        if self.pipeline.rematerialize && opt_level > 0 {
            Remat::CAUTIOUS.run(module);
            llvm::run_passes(module, "dce", Some(&self.machine))?;
        }
        Ok(())
    }

    pub fn assembly(&self, module: &Module<'_>) -> Result<Vec<u8>, String> {
        self.emit(module, FileType::Assembly)
    }

    /// A relocatable ELF file.
    pub fn object(&self, module: &Module<'_>) -> Result<Vec<u8>, String> {
        self.emit(module, FileType::Object)
    }

    fn emit(&self, module: &Module<'_>, kind: FileType) -> Result<Vec<u8>, String> {
        if self.pipeline.fuse_everywhere {
            llvm::allow_contraction(module);
        }
        avoid_scalar_byte_vectors(module);
        self.machine.set_asm_verbosity(kind == FileType::Assembly);
        let buffer = self.machine.write_to_memory_buffer(module, kind).map_err(|error| error.to_string())?;
        Ok(buffer.as_slice().to_vec())
    }
}

fn ask_for_size(module: &Module<'_>, attributes: &[&str]) {
    let opt_none = Attribute::get_named_enum_kind_id("optnone");
    for function in module.get_functions().filter(|function| !function.as_global_value().is_declaration()) {
        if function.get_enum_attribute(AttributeLoc::Function, opt_none).is_none() {
            for name in attributes {
                let attribute = module.get_context().create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0);
                function.add_attribute(AttributeLoc::Function, attribute);
            }
        }
    }
}
