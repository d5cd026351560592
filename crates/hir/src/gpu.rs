//! GPUs, as rows.

#[derive(Debug, PartialEq, Eq)]
pub struct Gpu {
    pub name: &'static str,
    /// Bytes of `__shared__` memory that one block may use.
    pub shared_memory: u64,
}

/// A GPU with the choices that change its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub gpu: &'static Gpu,
    pub wave_size: u32,
    /// `None` is "any".
    pub xnack: Option<bool>,
    pub sramecc: Option<bool>,
    pub code_object_version: u32,
}

impl Target {
    /// Reads a target ID such as `gfx90a:xnack+`, with the GPU's default wave size and code object v5.
    pub fn parse(id: &str) -> Result<Target, String> {
        todo!()
    }

    /// By clang's feature names, `wavefrontsize32` and `wavefrontsize64` included.
    pub fn has_feature(&self, feature: &str) -> bool {
        todo!()
    }

    /// The value of the `target-features` function attribute.
    pub fn feature_string(&self) -> String {
        todo!()
    }

    /// The predefined macros that depend on the GPU, as name and value.
    pub fn macros(&self) -> Vec<(String, String)> {
        todo!()
    }
}
