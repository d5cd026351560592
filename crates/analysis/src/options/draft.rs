//! Options while flags are still arriving, and the defaults that depend on all of them.

use std::mem;
use std::path::{Path, PathBuf};

use base::Files;
use hir::gpu::{Target, Vendor};

use super::program::{self, HostDraft};
use super::{Action, Dependencies, Expectations, Format, Input, Job, Options, Request, native};
use crate::source::{Language, SourceOptions};

/// clang's default.
const DEFAULT_GPU: &str = "gfx906";
const DEFAULT_CUDA_GPU: &str = "sm_75";

/// Where a flag stops the compile. The earliest wins, whatever the order of the flags.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Preprocess,
    Check,
    Assembly,
    Object,
    #[default]
    Link,
}

#[derive(Default)]
pub struct Draft {
    pub options: Options,
    pub host: HostDraft,
    pub licenses: bool,
    pub cc1: bool,
    pub device_only: bool,
    pub bundles_by_default: bool,
    pub bundle: Option<bool>,
    stage: Stage,
    pub emit_llvm: bool,
    pub emit_triton: bool,
    pub output: Option<PathBuf>,
    inputs: Vec<Input>,
    /// From `-x`.
    pub format: Option<Format>,
    pub is_preprocessed: bool,
    writes_dependencies: bool,
    pub dependencies: Dependencies,
    pub expectations: Expectations,
    pub target_ids: Vec<String>,
    pub features: Vec<String>,
    pub wave64: bool,
    pub cu_mode: Option<bool>,
    pub code_object_version: Option<u32>,
    pub opt_level: Option<u8>,
    pub approximate_transcendentals: Option<bool>,
    pub contract_given: bool,
    /// From `-triple`.
    pub vendor: Option<Vendor>,
    remarks: bool,
}

impl Draft {
    pub fn new() -> Self {
        let options = Options {
            source: SourceOptions { standard: 17, gnu_mode: true, prelude: true, ..SourceOptions::default() },
            line_markers: true,
            run_passes: true,
            verify: cfg!(debug_assertions),
            device_libraries: true,
            strict_aliasing: true,
            max_threads_per_block: 1024,
            error_limit: 20,
            ..Options::default()
        };
        Draft { options, ..Draft::default() }
    }

    pub fn stop_at(&mut self, stage: Stage) {
        self.stage = self.stage.min(stage);
    }

    pub fn list_dependencies(&mut self, system_headers: bool) {
        (self.writes_dependencies, self.dependencies.system_headers) = (true, system_headers);
    }

    pub fn only_list_dependencies(&mut self, system_headers: bool) {
        self.list_dependencies(system_headers);
        self.dependencies.alone = true;
        self.stop_at(Stage::Preprocess);
    }

    pub fn remark(&mut self, kind: &str, passes: &str) {
        self.remarks = true;
        self.options.llvm_options.push(format!("-pass-remarks{kind}={passes}"));
    }

    pub fn add_input(&mut self, path: PathBuf) {
        let format = self.format.unwrap_or(match path.extension().and_then(|extension| extension.to_str()) {
            Some("ll") => Format::LlvmIr,
            Some("ttir" | "mlir") => Format::TritonIr,
            _ => Format::Source,
        });
        self.inputs.push(Input { path, format });
        self.host.languages.push(self.host.language);
    }

    pub fn finish(mut self, files: &dyn Files) -> Result<Request, String> {
        if self.inputs.is_empty() && (self.device_only || !self.host.is_question()) {
            return Err("no input files; `rhipcc --help` lists the options".to_owned());
        }
        if let Some(at) = self.target_ids.iter().position(|id| id == "native") {
            let gpus = native::gpus(files);
            if gpus.is_empty() {
                return Err("--offload-arch=native found no AMD GPU; name one, such as gfx942".to_owned());
            }
            self.target_ids.splice(at..=at, gpus);
        }
        let targets = self.targets()?;
        let is_device_code = |input: &Input| is_compiled(input) && !program::is_host_object(&input.path, files);
        let has_host_code = !(self.device_only || self.cc1 || self.emit_triton || self.stage == Stage::Check)
            && targets.iter().all(|target| target.gpu.vendor == Vendor::Amd)
            && (self.inputs.is_empty() || !self.inputs.iter().all(is_device_code));
        if has_host_code {
            return self.whole_program(files);
        }
        if self.host.leaves_out_device {
            return Err("--cuda-host-only applies only to a whole program for AMD GPUs".to_owned());
        }
        if let Some(name) = self.host.languages.iter().flatten().find(|&&name| name != "hip") {
            return Err(format!("'{name}' for -x has no device code; expected hip or cuda"));
        }
        let nvidia = targets.iter().any(|target| target.gpu.vendor == Vendor::Nvidia);
        if self.cc1 && !self.device_only && !nvidia && !self.inputs.iter().all(is_compiled) && self.stage > Stage::Check
        {
            return Err("-cc1 does not compile host code; pass -fcuda-is-device".to_owned());
        }
        self.device_code(targets).map(|options| Request::Compile(Box::new(options)))
    }

    fn whole_program(mut self, files: &dyn Files) -> Result<Request, String> {
        let refused = [
            (self.stage == Stage::Assembly, "-S"),
            (self.emit_llvm, "-emit-llvm"),
            (self.is_preprocessed, "preprocessed input, as distributed builds send it,"),
            (self.options.source.language == Some(Language::Cuda), "-x cuda"),
            (!self.expectations.prefixes.is_empty(), "-verify"),
            (self.vendor.is_some(), "a GPU's triple"),
        ];
        if let Some((_, flag)) = refused.iter().find(|(given, _)| *given) {
            return Err(format!(
                "{flag} is not supported for a whole program; pass -fcuda-is-device to compile its device code alone"
            ));
        }
        if self.target_ids.is_empty() {
            self.target_ids = native::gpus(files);
        }
        let (host, inputs, output) = (mem::take(&mut self.host), mem::take(&mut self.inputs), self.output.take());
        (self.bundle, self.options.source.language) = (Some(true), Some(Language::Hip));
        let (stage, targets) = (self.stage, self.targets()?);
        Ok(Request::Build(Box::new(host.finish(inputs, stage, output, self.device_code(targets)?)?)))
    }

    fn device_code(self, targets: Vec<Target>) -> Result<Options, String> {
        let nvidia = targets.iter().find(|target| target.gpu.vendor == Vendor::Nvidia).map(|target| target.gpu.name);
        if let Some(gpu) =
            nvidia.filter(|_| (targets.len() > 1 || self.bundle == Some(true)) && self.stage != Stage::Check)
        {
            return Err(format!("code for {gpu} cannot be bundled; compile for one GPU at a time"));
        }
        let action = self.action(nvidia.is_some());
        self.options.triton.check(&self.inputs, action, &targets)?;
        if action == Action::TritonIr && (targets.len() > 1 || self.options.resource_usage.is_some()) {
            return Err("--emit=ttir is the same for every GPU, and makes no machine code".to_owned());
        }
        if targets.len() > 1 && self.bundle == Some(false) && action != Action::SyntaxOnly {
            return Err("--no-gpu-bundle-output needs a single --offload-arch".to_owned());
        }
        if self.options.resource_usage.is_some() && nvidia.is_some() {
            return Err("--resource-usage is not supported for NVIDIA GPUs, whose registers ptxas assigns".to_owned());
        }
        if self.options.resource_usage.is_some() && matches!(action, Action::Preprocess | Action::Relocatable) {
            return Err("--resource-usage needs machine code, which -E and -fgpu-rdc -c do not make".to_owned());
        }
        let bundle = self.bundle.unwrap_or(
            targets.len() > 1 || (self.bundles_by_default && nvidia.is_none() && action == Action::CodeObject),
        );
        let jobs = self.jobs(action, nvidia.is_some())?;
        let mut options = Options { jobs, action, targets, bundle, ..self.options };
        options.dependencies = self.writes_dependencies.then_some(self.dependencies);
        options.opt_level = self.opt_level.unwrap_or(if self.cc1 { 0 } else { 3 });
        if !self.expectations.prefixes.is_empty() {
            if options.targets.len() > 1 {
                return Err("-verify needs a single --offload-arch".to_owned());
            }
            (options.expectations, options.error_limit) = (Some(self.expectations), 0);
        }
        options.line_tables |= self.remarks;
        options.hidden_visibility = !self.cc1;
        if let Some(on) = self.approximate_transcendentals {
            options.math.approximate_transcendentals = on;
        }
        // As in clang's CUDA, the default reaches into libdevice too.
        options.math.fuse_everywhere |= nvidia.is_some() && !self.contract_given;
        if self.is_preprocessed {
            // They have had their effect.
            (options.source.macros, options.source.forced_includes) = Default::default();
        }
        if self.cc1 {
            (options.source.prelude, options.device_libraries) = (false, false);
            options.math.flush_denormals.get_or_insert(false);
            options.vectorize_loops.get_or_insert(false);
            options.vectorize_slp.get_or_insert(false);
        }
        Ok(options)
    }

    fn action(&self, nvidia: bool) -> Action {
        // `-fgpu-rdc -c` with several inputs and one named output can only mean linking them.
        let links = self.stage == Stage::Link || (self.inputs.len() > 1 && self.output.is_some());
        match self.stage {
            Stage::Preprocess => Action::Preprocess,
            Stage::Check => Action::SyntaxOnly,
            _ if self.emit_triton => Action::TritonIr,
            Stage::Object if self.emit_llvm => Action::Bitcode,
            _ if self.emit_llvm => Action::IrText,
            Stage::Assembly => Action::Assembly,
            Stage::Link if nvidia => Action::Assembly,
            _ if self.cc1 && nvidia => Action::Assembly,
            _ if self.cc1 => Action::Object,
            _ if self.options.relocatable && !links => Action::Relocatable,
            _ => Action::CodeObject,
        }
    }

    fn targets(&self) -> Result<Vec<Target>, String> {
        let is_cuda =
            self.vendor.map_or(self.options.source.language == Some(Language::Cuda), |vendor| vendor == Vendor::Nvidia);
        let default = if is_cuda { DEFAULT_CUDA_GPU } else { DEFAULT_GPU };
        let ids = self.target_ids.iter().map(String::as_str).chain(self.target_ids.is_empty().then_some(default));
        let mut targets = ids.map(|id| self.target(id)).collect::<Result<Vec<_>, _>>()?;
        targets.sort_by_cached_key(Target::id);
        targets.dedup();
        // The runtime could not choose between "any" and a setting.
        let shape = |target: &Target| (target.xnack.is_some(), target.sramecc.is_some());
        match targets.windows(2).find(|pair| pair[0].gpu == pair[1].gpu && shape(&pair[0]) != shape(&pair[1])) {
            Some(pair) => Err(format!("'{}' and '{}' must set the same features", pair[0].id(), pair[1].id())),
            None => Ok(targets),
        }
    }

    fn target(&self, id: &str) -> Result<Target, String> {
        let mut target = Target::parse(id)?;
        if let Some(vendor) = self.vendor.filter(|&vendor| vendor != target.gpu.vendor) {
            return Err(format!("{} is not a GPU of {}", target.gpu.name, vendor.triple()));
        }
        if self.options.max_registers.is_some() && target.gpu.vendor == Vendor::Amd {
            return Err(format!("-maxrregcount is for NVIDIA GPUs, and {} is not one", target.gpu.name));
        }
        if self.wave64 {
            target.set_feature("wavefrontsize64", true)?;
        }
        // As with clang, one `-mno-cumode` may serve several GPUs, some of which have no other mode.
        target.cu_mode = self.cu_mode.filter(|&on| on || target.gpu.work_group_processor);
        for feature in &self.features {
            match feature.split_at_checked(1) {
                Some((sign @ ("+" | "-"), name)) => target.set_feature(name, sign == "+")?,
                _ => return Err(format!("-target-feature '{feature}' must start with + or -")),
            }
        }
        target.code_object_version = self.code_object_version.unwrap_or(target.code_object_version);
        let oldest = target.gpu.oldest_code_object_version();
        if target.code_object_version < oldest {
            return Err(format!("{} needs -mcode-object-version={oldest}", target.gpu.name));
        }
        Ok(target)
    }

    fn jobs(&self, action: Action, nvidia: bool) -> Result<Vec<Job>, String> {
        let links = match action {
            Action::Preprocess | Action::SyntaxOnly | Action::TritonIr | Action::Relocatable => false,
            Action::CodeObject if self.inputs.iter().all(|input| has_extension(&input.path, &["o"])) => true,
            _ => self.options.relocatable && (self.output.is_some() || action == Action::CodeObject),
        };
        let groups: Vec<_> = self.inputs.chunks(if links { self.inputs.len().max(1) } else { 1 }).collect();
        if groups.len() > 1 && self.output.is_some() && action != Action::SyntaxOnly {
            return Err("-o names one output, but each input makes its own; pass -fgpu-rdc to link them".to_owned());
        }
        let jobs = groups
            .iter()
            .map(|inputs| Job { inputs: inputs.to_vec(), output: self.output(action, nvidia, &inputs[0].path) });
        let jobs: Vec<_> = jobs.collect();
        check_outputs(&jobs).map(|()| jobs)
    }

    fn output(&self, action: Action, nvidia: bool, input: &Path) -> Option<PathBuf> {
        let extension = match (action, &self.output) {
            (Action::SyntaxOnly, _) | (Action::Preprocess | Action::TritonIr, None) => return None,
            (_, Some(path)) => return Some(path.clone()).filter(|path| path.as_os_str() != "-"),
            (Action::IrText, _) => "ll",
            (Action::Bitcode | Action::Relocatable, _) => "bc",
            (Action::Assembly, _) if nvidia => "ptx",
            (Action::CodeObject, _) if nvidia => "cubin",
            (Action::Assembly, _) => "s",
            (Action::Object, _) => "o",
            (Action::CodeObject, _) => "hsaco",
        };
        input.file_name().filter(|&name| name != "-").map(|name| Path::new(name).with_extension(extension))
    }
}

pub fn check_outputs<'a>(jobs: impl IntoIterator<Item = &'a Job>) -> Result<(), String> {
    let mut outputs = std::collections::HashSet::new();
    match jobs.into_iter().filter_map(|job| job.output.as_ref()).find(|&output| !outputs.insert(output)) {
        Some(output) => Err(format!("two inputs would both be compiled to '{}'", output.display())),
        None => Ok(()),
    }
}

/// Such an input has no host code.
fn is_compiled(input: &Input) -> bool {
    input.format != Format::Source || has_extension(&input.path, &["bc", "o"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&extension| found == extension))
}
