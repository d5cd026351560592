//! What each kernel takes of the GPU, read from the metadata that the runtime launches it by.

mod occupancy;

use analysis::Analysis;
use analysis::options::UsageFormat;
use base::{Diagnostic, Span};
use hir::FunctionFlags;
use hir::gpu::Target;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::code_object::{self, LinkError};
use crate::record::Place;
use crate::render::json_place;
use crate::report::Reporter;
pub use occupancy::{Limit, Occupancy};

pub(crate) const SPILL: &str = "spill";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    /// As in the source, with template arguments. The symbol, for a kernel that came as IR or an object file.
    pub name: String,
    pub symbol: String,
    /// Of the kernel's name.
    pub place: Option<Place>,
    pub target: String,
    pub resources: Resources,
    pub occupancy: Occupancy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// What a thread takes of the vector register file, `agprs` included.
    pub vgprs: u64,
    pub agprs: u64,
    pub sgprs: u64,
    /// For each block, without what the launch adds.
    pub shared_bytes: u64,
    /// For each thread.
    pub scratch_bytes: u64,
    /// Recursion or an indirect call may take more scratch memory than that.
    pub dynamic_stack: bool,
    pub vgpr_spills: u64,
    pub sgpr_spills: u64,
    pub max_block_size: u64,
}

/// Also warns of spills. `units` are the sources that `object` was made from.
pub(crate) fn measure(
    object: &[u8],
    target: &Target,
    units: &[Analysis],
    reporter: &Reporter,
) -> Result<Vec<Usage>, LinkError> {
    let mut declared = FxHashMap::default();
    for Analysis { program, origin, .. } in units {
        let functions = program.iter().flat_map(|program| program.functions.values());
        let kernels = functions.filter(|function| function.flags.contains(FunctionFlags::KERNEL));
        declared.extend(kernels.map(|kernel| (kernel.symbol.as_str(), (kernel, origin))));
    }
    let usage = |entry: &rmpv::Value| {
        let number = |key: &str| entry[key].as_u64().unwrap_or(0);
        let resources = Resources {
            vgprs: number(".vgpr_count"),
            agprs: number(".agpr_count"),
            sgprs: number(".sgpr_count"),
            shared_bytes: number(".group_segment_fixed_size"),
            scratch_bytes: number(".private_segment_fixed_size"),
            dynamic_stack: entry[".uses_dynamic_stack"].as_bool() == Some(true),
            vgpr_spills: number(".vgpr_spill_count"),
            sgpr_spills: number(".sgpr_spill_count"),
            max_block_size: number(".max_flat_workgroup_size"),
        };
        let symbol = entry[".name"].as_str().unwrap_or_default();
        let (kernel, origin) = declared.get(symbol).copied().unzip();
        let (name, span) = kernel.map_or((symbol, Span::NONE), |kernel| (&kernel.name, kernel.span));
        if let Some(warning) = spill_warning(name, span, &resources, target) {
            reporter.add(&warning, origin);
        }
        Usage {
            name: name.to_owned(),
            symbol: symbol.to_owned(),
            place: origin.and_then(|origin| Place::new(origin.sources.written(span), &origin.sources)),
            target: target.id(),
            resources,
            occupancy: occupancy::occupancy(&resources, target),
        }
    };
    Ok(code_object::kernels(object)?.iter().map(usage).collect())
}

/// Scalar registers spill to the lanes of a vector register, which costs little.
fn spill_warning(name: &str, span: Span, resources: &Resources, target: &Target) -> Option<Diagnostic> {
    let Resources { vgpr_spills, scratch_bytes, max_block_size, .. } = *resources;
    (vgpr_spills > 0 && scratch_bytes > 0).then(|| {
        let gpu = target.gpu.name;
        Diagnostic::warning(SPILL, span, format!("`{name}` spills {vgpr_spills} vector registers to memory on {gpu}"))
            .help(format!(
                "keep fewer values live, or lower `__launch_bounds__`: registers are rationed for {max_block_size} threads"
            ))
    })
}

impl Usage {
    /// All the figures on one line.
    pub fn summary(&self) -> String {
        let Resources { vgprs, agprs, sgprs, shared_bytes, scratch_bytes, vgpr_spills, sgpr_spills, .. } =
            self.resources;
        let Occupancy { waves, max_waves, limit } = self.occupancy;
        let agprs = if agprs > 0 { format!(" ({agprs} of them AGPRs)") } else { String::new() };
        let stack = if self.resources.dynamic_stack { " plus a dynamic stack" } else { "" };
        let limit = limit.map(|limit| format!(", limited by {}", limit.name())).unwrap_or_default();
        format!(
            "{vgprs} VGPRs{agprs}, {sgprs} SGPRs, {shared_bytes} B shared, {scratch_bytes} B scratch{stack}, \
             {vgpr_spills} VGPR and {sgpr_spills} SGPR spills, occupancy {waves}/{max_waves} waves{limit}"
        )
    }

    fn json(&self) -> Value {
        let (resources, occupancy) = (self.resources, self.occupancy);
        json!({
            "name": self.name,
            "symbol": self.symbol,
            "location": self.place.as_ref().map(json_place),
            "target": self.target,
            "vgprs": resources.vgprs,
            "agprs": resources.agprs,
            "sgprs": resources.sgprs,
            "shared_bytes": resources.shared_bytes,
            "scratch_bytes": resources.scratch_bytes,
            "dynamic_stack": resources.dynamic_stack,
            "vgpr_spills": resources.vgpr_spills,
            "sgpr_spills": resources.sgpr_spills,
            "max_block_size": resources.max_block_size,
            "occupancy": occupancy.waves,
            "max_occupancy": occupancy.max_waves,
            "limited_by": occupancy.limit.map(Limit::name),
        })
    }
}

pub fn render(kernels: &[Usage], format: UsageFormat) -> String {
    let text = |kernel: &Usage| {
        let place =
            kernel.place.as_ref().map(|Place { file, start, .. }| format!("{file}:{}:{}: ", start.line, start.column));
        format!("{}{} on {}\n  {}\n", place.unwrap_or_default(), kernel.name, kernel.target, kernel.summary())
    };
    match format {
        UsageFormat::Text => kernels.iter().map(text).collect(),
        UsageFormat::Json => format!("{}\n", json!({ "kernels": Value::from_iter(kernels.iter().map(Usage::json)) })),
    }
}
