//! GPUs, as rows, and the choices that change the code for one.

mod table;

pub use table::GPUS;

/// The versions of PTX that LLVM can write for the GPUs in the table, as 10 times major plus minor.
const PTX_VERSIONS: [u32; 22] =
    [63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90];
/// That of CUDA 12.9.
const DEFAULT_PTX_VERSION: u32 = 88;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}

impl Vendor {
    pub const fn triple(self) -> &'static str {
        match self {
            Vendor::Amd => "amdgcn-amd-amdhsa",
            Vendor::Nvidia => "nvptx64-nvidia-cuda",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Gpu {
    pub name: &'static str,
    pub vendor: Vendor,
    /// What the vendor's device libraries test. For AMD, major version times 1000, plus minor times 100, plus
    /// stepping. For NVIDIA, the value of `__CUDA_ARCH__`.
    pub isa_version: u32,
    /// The first version of PTX that can name the GPU, or 0 for one of AMD's.
    pub oldest_ptx_version: u32,
    /// Bytes of `__shared__` memory that one block may use.
    pub shared_memory: u64,
    /// The default comes first.
    pub wave_sizes: &'static [u32],
    pub xnack: bool,
    pub sramecc: bool,
    /// A block may span the two compute units of a work-group processor, and does by default.
    pub work_group_processor: bool,
    /// Single-precision fused multiply-add and denormals run at full rate. Otherwise denormals are flushed by default.
    pub fast_fma: bool,
    /// Groups of clang's feature names, separated by spaces.
    features: &'static [&'static str],
}

impl Gpu {
    /// A generic target stands for a family of GPUs, which code objects can say from version 6 on.
    pub fn oldest_code_object_version(&self) -> u32 {
        if self.name.ends_with("-generic") { 6 } else { 4 }
    }

    /// Whether an array of 16 bytes or more is aligned to 16, as on the host. clang does that only for AMD.
    pub fn aligns_large_arrays(&self) -> bool {
        self.vendor == Vendor::Amd
    }

    /// Whether blocks can be grouped into clusters as CUDA defines them.
    pub fn has_clusters(&self) -> bool {
        self.vendor == Vendor::Nvidia && self.isa_version >= 900
    }

    fn features(&self) -> impl Iterator<Item = &'static str> {
        self.features.iter().flat_map(|group| group.split_ascii_whitespace())
    }
}

/// A GPU with the choices that change its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub gpu: &'static Gpu,
    pub wave_size: u32,
    /// `None` is "any".
    pub xnack: Option<bool>,
    pub sramecc: Option<bool>,
    /// Whether a block is kept to one compute unit. `None` is the GPU's default.
    pub cu_mode: Option<bool>,
    pub code_object_version: u32,
    /// 10 times major plus minor. It means something only for NVIDIA.
    pub ptx_version: u32,
}

impl Target {
    /// Reads a target ID such as `gfx90a:xnack+`, with the GPU's default wave size and code object v5 (v6 if generic).
    pub fn parse(id: &str) -> Result<Target, String> {
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let gpu = GPUS.iter().find(|gpu| gpu.name == name).ok_or_else(|| {
            let known: Vec<_> = GPUS.iter().map(|gpu| gpu.name).collect();
            format!("unknown GPU '{name}'; the supported GPUs are {}", known.join(", "))
        })?;
        let mut target = Target {
            gpu,
            wave_size: gpu.wave_sizes[0],
            xnack: None,
            sramecc: None,
            cu_mode: None,
            code_object_version: gpu.oldest_code_object_version().max(5),
            ptx_version: gpu.oldest_ptx_version.max(DEFAULT_PTX_VERSION),
        };
        for part in parts {
            let (feature, setting) = match (part.strip_suffix('+'), part.strip_suffix('-')) {
                (Some(feature @ "xnack"), _) | (_, Some(feature @ "xnack")) => (feature, target.xnack),
                (Some(feature @ "sramecc"), _) | (_, Some(feature @ "sramecc")) => (feature, target.sramecc),
                _ => return Err(format!("'{part}' in '{id}' is not one of xnack+, xnack-, sramecc+ and sramecc-")),
            };
            if setting.is_some() {
                return Err(format!("'{id}' sets {feature} twice"));
            }
            target.set_feature(feature, part.ends_with('+'))?;
        }
        Ok(target)
    }

    /// Makes one of the choices that the GPU offers, by clang's feature name.
    pub fn set_feature(&mut self, feature: &str, on: bool) -> Result<(), String> {
        let gpu = self.gpu;
        let wave_size = if (feature == "wavefrontsize64") == on { 64 } else { 32 };
        let ptx_version = ptx_version_of(feature).filter(|&version| on && version >= gpu.oldest_ptx_version);
        if let (Vendor::Nvidia, Some(version)) = (gpu.vendor, ptx_version) {
            self.ptx_version = version;
            return Ok(());
        }
        match feature {
            "xnack" if gpu.xnack => self.xnack = Some(on),
            "sramecc" if gpu.sramecc => self.sramecc = Some(on),
            "cumode" if on || gpu.work_group_processor => self.cu_mode = Some(on),
            "wavefrontsize32" | "wavefrontsize64" if gpu.wave_sizes.contains(&wave_size) => self.wave_size = wave_size,
            _ if on && self.has_feature(feature) => {}
            _ => {
                return Err(format!("'{feature}' cannot be turned {} for {}", if on { "on" } else { "off" }, gpu.name));
            }
        }
        Ok(())
    }

    /// The target ID in its canonical form.
    pub fn id(&self) -> String {
        let settings = self.id_settings().map(|(feature, on)| format!(":{feature}{}", sign(on)));
        self.gpu.name.to_owned() + &settings.collect::<String>()
    }

    /// By clang's feature names, `wavefrontsize32` and `wavefrontsize64` included. As in clang, an NVIDIA target has
    /// exactly two: its own `sm_NN` and its own `ptxNN`.
    pub fn has_feature(&self, feature: &str) -> bool {
        match self.gpu.vendor {
            Vendor::Amd => self.features().any(|known| known == (feature, true)),
            Vendor::Nvidia => feature == self.gpu.name || ptx_version_of(feature) == Some(self.ptx_version),
        }
    }

    /// The value of the `target-features` function attribute.
    pub fn feature_string(&self) -> String {
        if self.gpu.vendor == Vendor::Nvidia {
            return format!("+ptx{},+{}", self.ptx_version, self.gpu.name);
        }
        let mut features: Vec<_> = self.features().map(|(feature, on)| format!("{}{feature}", sign(on))).collect();
        features.sort_unstable();
        features.join(",")
    }

    /// The predefined macros that depend on the GPU, as name and value.
    pub fn macros(&self) -> Vec<(String, String)> {
        match self.gpu.vendor {
            Vendor::Amd => self.amd_macros(),
            Vendor::Nvidia => self.nvidia_macros(),
        }
    }

    fn nvidia_macros(&self) -> Vec<(String, String)> {
        let version = self.gpu.isa_version;
        let specific = self.gpu.name.ends_with('a').then(|| format!("__CUDA_ARCH_FEAT_SM{}_ALL", version / 10));
        let flags = ["__NVPTX__", "__PTX__"].map(str::to_owned).into_iter().chain(specific);
        flags.map(|name| (name, "1".to_owned())).collect()
    }

    fn amd_macros(&self) -> Vec<(String, String)> {
        let gpu = self.gpu;
        let identifier = gpu.name.replace('-', "_");
        let flag = |on: bool| u8::from(on).to_string();
        let mut macros = vec![
            (format!("__{identifier}__"), flag(true)),
            (format!("__GFX{}__", gpu.isa_version / 1000), flag(true)),
            ("__amdgcn_processor__".to_owned(), format!("\"{identifier}\"")),
            ("__amdgcn_target_id__".to_owned(), format!("\"{}\"", self.id())),
            ("__AMDGCN_CUMODE__".to_owned(), flag(self.cu_mode.unwrap_or(!gpu.work_group_processor))),
            // clang 22 no longer has these two, but programs written for ROCm 6 test them in `#if`.
            ("__AMDGCN_WAVEFRONT_SIZE".to_owned(), self.wave_size.to_string()),
            ("__AMDGCN_WAVEFRONT_SIZE__".to_owned(), self.wave_size.to_string()),
        ];
        let always =
            ["__AMD__", "__AMDGCN__", "__AMDGPU__", "__HAS_FMAF__", "__HAS_FP64__", "__HAS_LDEXPF__", "FP_FAST_FMA"];
        let defined = always.into_iter().chain(gpu.fast_fma.then_some("FP_FAST_FMAF"));
        macros.extend(defined.map(|name| (name.to_owned(), flag(true))));
        macros.extend(self.id_settings().map(|(feature, on)| (format!("__amdgcn_feature_{feature}__"), flag(on))));
        macros
    }

    fn id_settings(&self) -> impl Iterator<Item = (&'static str, bool)> {
        [("sramecc", self.sramecc), ("xnack", self.xnack)].into_iter().filter_map(|(name, on)| Some((name, on?)))
    }

    fn features(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let wave = if self.wave_size == 64 { "wavefrontsize64" } else { "wavefrontsize32" };
        let fixed = self.gpu.features().chain([wave]).map(|feature| (feature, true));
        fixed.chain(self.id_settings()).chain(self.cu_mode.map(|on| ("cumode", on)))
    }
}

fn ptx_version_of(feature: &str) -> Option<u32> {
    feature.strip_prefix("ptx")?.parse().ok().filter(|version| PTX_VERSIONS.contains(version))
}

fn sign(on: bool) -> char {
    if on { '+' } else { '-' }
}
