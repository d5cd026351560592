//! `--offload-arch=native`: the AMD GPUs that the kernel's driver lists.

use std::path::Path;

use base::Files;

const NODES: &str = "/sys/devices/virtual/kfd/kfd/topology/nodes";

pub fn gpus(files: &dyn Files) -> Vec<String> {
    let nodes = (0..).map(|node| files.read(Path::new(&format!("{NODES}/{node}/properties"))));
    // A container may list GPUs that it may not read.
    let nodes =
        nodes.take_while(|node| !node.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound));
    nodes.take(1024).flatten().filter_map(|properties| gpu(&String::from_utf8_lossy(&properties))).collect()
}

/// `None` for a CPU.
fn gpu(properties: &str) -> Option<String> {
    let version: u32 = properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "))?.parse().ok()?;
    (version != 0).then(|| format!("gfx{}{:x}{:x}", version / 10_000, version / 100 % 100, version % 100))
}
