//! Every row of the vendors' tables.

use std::collections::{HashMap, HashSet};

use hir::builtin::listed::Row;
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
        let source: String = rows
            .map(|row| calls::function("__device__", &format!("f{}", row.name), &[Call::new(&row, &target)]))
            .collect();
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

const FUNCTION: &str = "__device__ __attribute__((used))";

/// Takes a function for each list of calls to machine code or PTX, and describes those that fail.
fn failures(target: &Target, flags: &str, qualifier: &str, functions: &[Vec<Call>]) -> Vec<String> {
    let (sandbox, gpu) = (Sandbox::new(), target.gpu.name);
    let source = functions.iter().enumerate().map(|(n, calls)| calls::function(qualifier, &format!("f{n}"), calls));
    sandbox.write("k.hip", format!("{KEYWORDS}{PRELUDE}{}", source.collect::<String>()));
    let action = if target.gpu.vendor == Vendor::Amd { "-c" } else { "-S" };
    let line = format!("rhipcc -fcuda-is-device -nogpuinc -w --offload-arch={gpu} {flags} {action} k.hip -o k.out");
    let run = sandbox.command(&line).output().unwrap();
    match functions {
        _ if run.status.success() => Vec::new(),
        [calls] => vec![format!("{} on {gpu} {flags}: {}", calls[0].name, String::from_utf8_lossy(&run.stderr))],
        _ => {
            let halves = functions.chunks(functions.len().div_ceil(2));
            let found: Vec<_> = halves.flat_map(|half| failures(target, flags, qualifier, half)).collect();
            assert!(!found.is_empty(), "{line}: {}", String::from_utf8_lossy(&run.stderr));
            found
        }
    }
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

fn usual_calls(target: &Target, rows: impl IntoIterator<Item = Row>) -> Vec<Vec<Call>> {
    rows.into_iter().map(|row| vec![Call::new(&row, target)]).collect()
}

#[test]
fn each_builtin_compiles_on_the_first_gpu_that_has_it() {
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for (target, flag) in all_targets() {
        let functions = usual_calls(&target, calls::new_rows(&target, &mut seen));
        if !functions.is_empty() {
            found.extend(failures(&target, &format!("-O1 {flag}"), FUNCTION, &functions));
        }
    }
    assert_none(&found);
}

/// A kernel's arguments are the same in every lane, so AMD's instructions take them from other registers.
#[test]
#[ignore = "takes a minute"]
fn each_builtin_compiles_on_every_family_that_has_it() {
    let mut found = Vec::new();
    for (target, flag) in families() {
        let functions = usual_calls(&target, calls::rows(&target));
        for qualifier in [FUNCTION].into_iter().chain((target.gpu.vendor == Vendor::Amd).then_some("__global__")) {
            found.extend(failures(&target, &format!("-O1 {flag}"), qualifier, &functions));
        }
    }
    assert_none(&found);
}

/// A constant is encoded alike on AMD GPUs of one major and minor version, and throughout PTX.
#[test]
#[ignore = "takes a minute"]
fn each_accepted_constant_compiles_on_every_family() {
    let (mut seen, mut found) = (HashMap::<_, HashSet<_>>::new(), Vec::new());
    for (target, flag) in families() {
        let encoding = (target.gpu.vendor == Vendor::Amd).then_some(target.gpu.isa_version / 100);
        let rows = calls::new_rows(&target, seen.entry(encoding).or_default());
        let variants = rows.iter().map(|row| Call::new(row, &target).variants(&target).collect::<Vec<_>>());
        let functions: Vec<_> = variants.filter(|calls| !calls.is_empty()).collect();
        found.extend(failures(&target, &format!("-O1 {flag}"), FUNCTION, &functions));
    }
    assert_none(&found);
}
