//! Holds the table of GPUs to what clang reports.

use std::collections::BTreeSet;

use hir::gpu::{GPUS, Target, Vendor};

use crate::sandbox::{CLANG, KEYWORDS, Sandbox, assert_has};

const CC1: &str = "clang-22 -cc1 -triple amdgcn-amd-amdhsa -fcuda-is-device";

#[test]
fn the_table_has_every_gpu_from_gfx803_on() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let listing = sandbox.log("clang-22 --target=amdgcn-amd-amdhsa --print-supported-cpus", 0);
    let is_older = |name: &str| name.len() == 6 && name < "gfx803";
    let known: BTreeSet<_> =
        listing.split_whitespace().filter(|name| name.starts_with("gfx") && !is_older(name)).collect();
    assert_eq!(known, GPUS.iter().filter(|gpu| gpu.vendor == Vendor::Amd).map(|gpu| gpu.name).collect());
}

#[test]
fn every_row_agrees_with_clang() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let kernel = "__global__ void k(int *p) { __shared__ int a[1 << 20]; a[p[0]] = p[1]; p[2] = a[p[3]]; }";
    sandbox.write("k.hip", format!("{KEYWORDS}{kernel}"));
    for gpu in GPUS.iter().filter(|gpu| gpu.vendor == Vendor::Amd) {
        let (name, target) = (gpu.name, Target::parse(gpu.name).unwrap());
        assert_features_and_macros(&sandbox, &format!("{CC1} -target-cpu {name}"), &target);
        let log = sandbox.log(&format!("{CC1} -target-cpu {name} -S k.hip -o -"), 1);
        assert_has(&log, &format!("exceeds limit ({})", gpu.shared_memory));
        for (feature, supported) in [("xnack", gpu.xnack), ("sramecc", gpu.sramecc)] {
            sandbox.log(&format!("{CLANG} -nogpulib -### --offload-arch={name}:{feature}+ k.hip"), (!supported).into());
        }
    }
}

#[test]
fn settings_agree_with_clang() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    sandbox.write("k.hip", format!("{KEYWORDS}__global__ void k() {{}}"));
    let mut rdna = Target::parse("gfx1100").unwrap();
    rdna.set_feature("wavefrontsize64", true).unwrap();
    rdna.set_feature("cumode", true).unwrap();
    assert_features_and_macros(
        &sandbox,
        &format!("{CLANG} -nogpulib --offload-arch=gfx1100 -mwavefrontsize64 -mcumode"),
        &rdna,
    );
    let id = "gfx90a:xnack+:sramecc-";
    assert_features_and_macros(
        &sandbox,
        &format!("{CLANG} -nogpulib --offload-arch={id}"),
        &Target::parse(id).unwrap(),
    );
}

fn assert_features_and_macros(sandbox: &Sandbox, clang: &str, target: &Target) {
    let assembly = if clang.contains("-cc1") { "" } else { "-S" };
    let ir = sandbox.run(&format!("{clang} {assembly} -emit-llvm k.hip -o -"));
    assert_has(&ir, &format!("\"target-features\"=\"{}\"", target.feature_string()));

    let listing = sandbox.run(&format!("{clang} -E -dM k.hip -o -"));
    let prefixes = ["__gfx", "__GFX", "__amdgcn", "__AMD", "__HAS_F", "__HAS_L", "FP_FAST"];
    let definitions = listing.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let theirs: BTreeSet<_> = definitions.filter(|(name, _)| prefixes.iter().any(|p| name.starts_with(p))).collect();
    let macros = target.macros();
    let ours = macros.iter().filter(|(name, _)| !name.starts_with("__AMDGCN_WAVEFRONT_SIZE"));
    assert_eq!(ours.map(|(name, value)| (name.as_str(), value.as_str())).collect::<BTreeSet<_>>(), theirs);
}
