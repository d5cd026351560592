//! Every row of the vendors' tables.

use std::collections::HashSet;

use hir::builtin::nvptx::Special;
use hir::gpu::{GPUS, Target, Vendor};

use super::calls::{self, Call, PRELUDE};
use super::compare::{assert_none, differences};
use crate::sandbox::{KEYWORDS, Sandbox};

/// Each GPU of a vendor in each of its wave sizes, with the flag that asks for it.
fn targets(vendor: Vendor) -> impl Iterator<Item = (Target, &'static str)> {
    GPUS.iter().filter(move |gpu| gpu.vendor == vendor).flat_map(|gpu| {
        gpu.wave_sizes.iter().map(|&wave_size| {
            let flag = if wave_size == gpu.wave_sizes[0] { "" } else { "-mwavefrontsize64" };
            (Target { wave_size, ..Target::parse(gpu.name).unwrap() }, flag)
        })
    })
}

/// clang's IR for these fails in the back end, compares unsigned numbers as signed, unpacks a pair in the other order,
/// or converts a pointer through memory.
fn differs_by_design(name: &str) -> bool {
    let unsigned_extreme = matches!(Special::named(name), Some(Special::Atomic { scope: Some(_), .. }));
    unsigned_extreme || ["s_setreg", "match_all_sync", "mapa_shared_cluster"].iter().any(|part| name.contains(part))
}

/// Each builtin is compared on the first GPU that has it.
fn compare_with_clang(vendor: Vendor) {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for (target, flag) in targets(vendor) {
        let rows = calls::new_rows(&target, &mut seen).into_iter().filter(|row| !differs_by_design(row.name));
        let source: String =
            rows.map(|row| Call::new(&row, &target).function("__device__", &format!("f{}", row.name))).collect();
        if !source.is_empty() {
            found.extend(differences(&sandbox, &format!("{PRELUDE}{source}"), target.gpu.name, flag));
        }
    }
    assert_none(&found);
}

#[test]
fn amd_builtins_give_clangs_ir() {
    compare_with_clang(Vendor::Amd);
}

#[test]
fn nvidia_builtins_give_clangs_ir() {
    compare_with_clang(Vendor::Nvidia);
}

/// Takes the calls to machine code or PTX, with arguments that differ by thread.
fn assert_compiles(target: &Target, flags: &str, calls: impl Iterator<Item = Call>) {
    let sandbox = Sandbox::new();
    let functions =
        calls.enumerate().map(|(n, call)| call.function("__device__ __attribute__((used))", &format!("f{n}")));
    sandbox.write("k.hip", format!("{KEYWORDS}{PRELUDE}{}", functions.collect::<String>()));
    let action = if target.gpu.vendor == Vendor::Amd { "-c" } else { "-S" };
    sandbox.run(&format!(
        "rhipcc -fcuda-is-device -nogpuinc -w --offload-arch={} {flags} {action} k.hip -o k.out",
        target.gpu.name
    ));
}

fn all_targets() -> impl Iterator<Item = (Target, &'static str)> {
    targets(Vendor::Amd).chain(targets(Vendor::Nvidia))
}

/// The instructions of a GPU are encoded as those of the others with its major and minor version.
fn families() -> impl Iterator<Item = (Target, &'static str)> {
    let mut seen = HashSet::new();
    all_targets().filter(move |(target, _)| {
        seen.insert((target.gpu.isa_version / 100, calls::rows(target).map(|row| row.name).collect::<Vec<_>>()))
    })
}

#[test]
fn each_builtin_compiles_on_the_first_gpu_that_has_it() {
    let mut seen = HashSet::new();
    for (target, flag) in all_targets() {
        let rows = calls::new_rows(&target, &mut seen);
        if !rows.is_empty() {
            assert_compiles(&target, &format!("-O1 {flag}"), rows.iter().map(|row| Call::new(row, &target)));
        }
    }
}

#[test]
#[ignore = "takes a minute"]
fn each_builtin_compiles_on_every_family_that_has_it() {
    for (target, flag) in families() {
        assert_compiles(&target, &format!("-O1 {flag}"), calls::rows(&target).map(|row| Call::new(&row, &target)));
    }
}

#[test]
#[ignore = "takes minutes"]
fn each_accepted_constant_compiles_on_every_family() {
    for (target, flag) in families() {
        let calls: Vec<_> = calls::rows(&target).map(|row| Call::new(&row, &target)).collect();
        assert_compiles(&target, &format!("-O1 {flag}"), calls.iter().flat_map(|call| call.variants(&target)));
    }
}
