//! Attributes: those that we honour, those that change nothing on a GPU, and those that we refuse.

use frontend::ast::{Attribute, Decl, DeclKind, ExprKind, Specifiers};
use hir::{FunctionFlags, FunctionId, KernelLimits, LoopHints, Modes, Unroll};

use super::Checker;
use super::fail::{Checked, bail};
use crate::model::Side;

const FUNCTION_FLAGS: &[(&str, FunctionFlags)] = &[
    ("always_inline", FunctionFlags::ALWAYS_INLINE),
    ("noinline", FunctionFlags::NO_INLINE),
    ("noreturn", FunctionFlags::NO_RETURN),
    ("const", FunctionFlags::CONST),
    ("pure", FunctionFlags::PURE),
    ("used", FunctionFlags::USED),
    ("optnone", FunctionFlags::OPT_NONE),
    ("cold", FunctionFlags::COLD),
    ("flatten", FunctionFlags::FLATTEN),
];

/// These would change what a program means or links to. Any other that we do not read only guides warnings or tuning.
#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "abi_tag", "alias", "cleanup", "constructor", "destructor", "enable_if", "ifunc",
    "internal_linkage", "matrix_type", "mode", "ms_struct", "naked", "no_unique_address", "overloadable",
    "pass_object_size", "scalar_storage_order", "section", "target", "target_clones", "transparent_union",
    "trivial_abi", "weakref",
];

/// The CUDA attributes of a declaration.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub host: bool,
    pub device: bool,
    pub global: bool,
    pub constant: bool,
    pub shared: bool,
    pub managed: bool,
}

impl Placement {
    pub fn on_device(self) -> bool {
        self.device || self.global || self.constant || self.shared || self.managed
    }
}

impl<'a> Checker<'a> {
    pub(super) fn attribute(&self, attributes: &'a [Attribute<'a>], name: &str) -> Option<&'a Attribute<'a>> {
        attributes.iter().find(|attribute| self.text(attribute.name) == name)
    }

    pub(super) fn check_attributes(&self, attributes: &[Attribute]) -> Checked<()> {
        match attributes.iter().find(|attribute| UNSUPPORTED.contains(&self.text(attribute.name))) {
            Some(attribute) => bail!(attribute.span, "the attribute `{}` is not supported", self.text(attribute.name)),
            None => Ok(()),
        }
    }

    pub(super) fn placement(&self, decl: &Decl) -> Placement {
        let mut placement = self.placement_of(decl.attributes);
        placement.device |= self.is_device_by_default(decl) && matches!(decl.kind, DeclKind::Function(_));
        placement
    }

    /// Under NVRTC's `-default-device`. What is `constexpr` is on both sides as it is.
    pub(super) fn is_device_by_default(&self, decl: &Decl) -> bool {
        let is_unplaced = |placement: Placement| !placement.host && !placement.on_device();
        self.options.device_by_default
            && !decl.specifiers.contains(Specifiers::CONSTEXPR)
            && !self.sources.is_built_in(decl.span)
            && is_unplaced(self.placement_of(decl.attributes))
    }

    pub(super) fn placement_of(&self, attributes: &[Attribute]) -> Placement {
        let mut placement = Placement::default();
        for attribute in attributes {
            match self.text(attribute.name) {
                "host" => placement.host = true,
                "device" => placement.device = true,
                "global" => placement.global = true,
                "constant" => placement.constant = true,
                "shared" => placement.shared = true,
                "managed" => placement.managed = true,
                _ => {}
            }
        }
        placement
    }

    /// `None` if the declaration does not say.
    pub(super) fn written_side(&self, decl: &Decl) -> Option<Side> {
        match self.placement(decl) {
            Placement { global: true, .. } => Some(Side::Kernel),
            _ if decl.specifiers.contains(Specifiers::FORCE_HOST_DEVICE) => Some(Side::Both),
            Placement { host: true, device: true, .. } => Some(Side::Both),
            Placement { device: true, .. } => Some(Side::Device),
            Placement { host: true, .. } => Some(Side::Host),
            _ => decl.specifiers.contains(Specifiers::CONSTEXPR).then_some(Side::Both),
        }
    }

    pub(super) fn function_flags(&self, decl: &Decl) -> FunctionFlags {
        let mut flags = FunctionFlags::empty();
        for attribute in decl.attributes {
            let name = self.text(attribute.name);
            flags.extend(FUNCTION_FLAGS.iter().filter(|row| row.0 == name).map(|row| row.1));
        }
        flags.set(FunctionFlags::CONSTEXPR, decl.specifiers.contains(Specifiers::CONSTEXPR));
        flags.set(FunctionFlags::INLINE_HINT, decl.specifiers.contains(Specifiers::INLINE));
        flags
    }

    /// The largest that `aligned` and `alignas` ask for.
    pub(super) fn alignment(&mut self, attributes: &'a [Attribute<'a>]) -> Checked<Option<u64>> {
        const DEFAULT: u64 = 16;
        let mut largest = None;
        for attribute in attributes {
            if self.text(attribute.name) != "aligned" {
                continue;
            }
            let align = match attribute.args {
                [] => DEFAULT,
                [arg] => match self.as_type(arg)? {
                    Some(ty) => self.layout_of(ty, arg.span)?.align,
                    None => self.constant_count(arg)?,
                },
                _ => bail!(attribute.span, "`aligned` takes one argument"),
            };
            if align != 0 && (!align.is_power_of_two() || align > 1 << 31) {
                bail!(attribute.span, "the alignment {align} is not a power of two up to 2 GiB");
            }
            largest = largest.max((align != 0).then_some(align));
        }
        Ok(largest)
    }

    fn numbers(&mut self, attribute: &'a Attribute<'a>, most: usize) -> Checked<Vec<u32>> {
        if !(1..=most).contains(&attribute.args.len()) {
            bail!(attribute.span, "wrong number of arguments for `{}`", self.text(attribute.name));
        }
        let mut numbers = Vec::new();
        for arg in attribute.args {
            let Ok(number) = self.constant_count(arg)?.try_into() else { bail!(arg.span, "this number is too large") };
            numbers.push(number);
        }
        Ok(numbers)
    }

    pub(super) fn kernel_limits(&mut self, attributes: &'a [Attribute<'a>], limits: &mut KernelLimits) -> Checked<()> {
        for attribute in attributes {
            match self.text(attribute.name) {
                "amdgpu_flat_work_group_size" => match self.numbers(attribute, 2)?[..] {
                    [0, 0] => {}
                    [least, most] if 0 < least && least <= most => limits.flat_work_group_size = Some((least, most)),
                    _ => {
                        bail!(attribute.span, "a work-group size needs a minimum above zero, and a maximum no smaller")
                    }
                },
                "amdgpu_waves_per_eu" => match self.numbers(attribute, 2)?[..] {
                    [0] | [0, 0] => {}
                    [least] | [least, 0] => limits.waves_per_eu = Some((least, None)),
                    [least, most] if 0 < least && least <= most => limits.waves_per_eu = Some((least, Some(most))),
                    _ => bail!(attribute.span, "waves per unit need a minimum above zero, and a maximum no smaller"),
                },
                "amdgpu_max_num_work_groups" => {
                    let counts = self.numbers(attribute, 3)?;
                    limits.max_work_groups = Some([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)));
                }
                "launch_bounds" => {
                    let counts = self.numbers(attribute, 3)?;
                    let count = |index| counts.get(index).copied().filter(|&count: &u32| count > 0);
                    limits.flat_work_group_size = count(0).map(|most| (1, most));
                    (limits.min_blocks, limits.max_cluster_blocks) = (count(1), count(2));
                }
                "maxnreg" => limits.max_registers = Some(self.numbers(attribute, 1)?[0]).filter(|&count| count > 0),
                "cluster_dims" => {
                    let (counts, gpu) = (self.numbers(attribute, 3)?, self.options.target.gpu);
                    if !gpu.has_clusters() {
                        bail!(attribute.span, "`__cluster_dims__` needs sm_90 or later, and this is {}", gpu.name);
                    }
                    limits.cluster_dims = Some([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)));
                }
                "amdgpu_num_sgpr" => limits.num_sgpr = Some(self.numbers(attribute, 1)?[0]).filter(|&count| count > 0),
                "amdgpu_num_vgpr" => limits.num_vgpr = Some(self.numbers(attribute, 1)?[0]).filter(|&count| count > 0),
                _ => {}
            }
        }
        Ok(())
    }

    /// Only a record is ever copied out of the kernel's arguments, so the attribute means nothing on a scalar.
    pub(super) fn grid_constants(&self, kernel: FunctionId, decl: &Decl<'a>, limits: &mut KernelLimits) {
        let DeclKind::Function(function) = decl.kind else { return };
        let types = &self.program().functions[kernel].params;
        for ((param, &ty), index) in function.ty.params.iter().zip(types).zip(0..) {
            if self.attribute(param.attributes, "grid_constant").is_some() && self.program().types.record(ty).is_some()
            {
                limits.grid_constants.push(index);
            }
        }
    }

    fn attribute_words(&self, attribute: &Attribute) -> Vec<&'a str> {
        let word = |kind| if let ExprKind::Name(path) = kind { self.text(path.last().name) } else { "" };
        attribute.args.iter().map(|arg| word(arg.kind)).collect()
    }

    pub(super) fn loop_hints(&mut self, attributes: &'a [Attribute<'a>], hints: &mut LoopHints) -> Checked<()> {
        for attribute in attributes {
            match (self.text(attribute.name), &self.attribute_words(attribute)[..]) {
                ("unroll", []) | ("loop_unroll", ["enable"]) => hints.unroll = Some(Unroll::Enable),
                ("nounroll", _) | ("loop_unroll", ["disable"]) => hints.unroll = Some(Unroll::Disable),
                ("loop_unroll", ["full"]) => hints.unroll = Some(Unroll::Full),
                ("unroll" | "loop_unroll_count", _) => {
                    let count = self.numbers(attribute, 1)?[0];
                    hints.unroll = Some(if count > 1 { Unroll::Count(count) } else { Unroll::Disable });
                }
                ("loop_vectorize", [word]) => hints.vectorize = Some(*word != "disable"),
                ("loop_vectorize_width", _) => hints.vectorize_width = Some(self.numbers(attribute, 1)?[0]),
                ("loop_interleave", ["disable"]) => hints.interleave_count = Some(1),
                ("loop_interleave", _) => hints.vectorize = hints.vectorize.or(Some(true)),
                ("loop_interleave_count", _) => hints.interleave_count = Some(self.numbers(attribute, 1)?[0]),
                _ => {}
            }
        }
        Ok(())
    }

    /// From `[[clang::atomic(...)]]`.
    pub(super) fn atomic_modes(&self, attributes: &'a [Attribute<'a>]) -> Checked<Option<Modes>> {
        let Some(attribute) = self.attribute(attributes, "atomic") else { return Ok(None) };
        let mut modes = Modes::default();
        for word in self.attribute_words(attribute) {
            let option = word.strip_prefix("no_");
            let mode = match option.unwrap_or(word) {
                "remote_memory" => &mut modes.atomic_remote_memory,
                "fine_grained_memory" => &mut modes.atomic_fine_grained_memory,
                "ignore_denormal_mode" => &mut modes.atomic_ignore_denormal_mode,
                _ => bail!(attribute.span, "`{word}` is not an option of `clang::atomic`"),
            };
            *mode = Some(option.is_none());
        }
        Ok(Some(modes))
    }
}
