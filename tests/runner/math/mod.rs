//! Compares every math function in the headers with the host's libm.

mod halves;
mod numbers;
mod table;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::thread;

use runner::{Checks, Config, Launch, Program};

use crate::support;
use numbers::{ROWS, TYPES};
use table::Case;

const HEADERS: &[&str] = &[
    "rhipcc/amd/conversions.h",
    "rhipcc/amd/half.h",
    "rhipcc/amd/math.h",
    "rhipcc/bfloat.h",
    "rhipcc/casts.h",
    "rhipcc/half.h",
    "rhipcc/math_portable.h",
    "rhipcc/min_max.h",
];

/// The starts of the names in [`HEADERS`] that need no case.
const OTHERS: &[&str] = &["__ocml_", "__ockl_", "__rhip", "__shfl"];

/// Parts of the calls that only libdevice or an AMD GPU has.
const NOT_RUN_FOR_NVIDIA: &[&str] =
    &["inv", "erfcx", "j0", "j1", "y0", "y1", "jn", "yn", "bessel", "amd_", "(_Float16)"];

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runner/math").join(name)).unwrap()
}

#[test]
fn every_function_has_a_case() {
    let cases = table::cases();
    let words = cases.iter().flat_map(|case| case.call.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let called: BTreeSet<_> = words.collect();
    let mut declared = BTreeSet::new();
    for header in HEADERS {
        let names: Vec<_> = analysis::source::built_in_names_in(header).collect();
        assert!(!names.is_empty(), "{header} declares nothing");
        declared.extend(names.into_iter().filter(|name| !OTHERS.iter().any(|start| name.starts_with(start))));
    }
    // Only CUDA has this other name for the division of doubles.
    declared.remove("fdivide");
    let missing: Vec<_> = declared.difference(&called).collect();
    assert!(missing.is_empty(), "functions.txt lacks {missing:?}");
}

#[test]
fn functions_match_the_host() {
    compare(&table::cases(), "--offload-arch=gfx942");
}

#[test]
fn nvidia_functions_match_the_host_without_libdevice() {
    let mut cases = table::cases();
    cases.retain(|case| !NOT_RUN_FOR_NVIDIA.iter().any(|part| case.call.contains(part)));
    // CUDA gives these other results than HIP for a negative argument.
    cases.retain(|case| !["__powf(x, y)", "__saturatef(x)"].contains(&&*case.call));
    cases.iter_mut().filter(|case| case.ulps > 0.0).for_each(|case| case.ulps += 1.0);
    compare(&cases, "--offload-arch=sm_90 -nolibdevice");
}

fn compare(cases: &[Case], flags: &str) {
    let rows: Vec<_> = TYPES.iter().flat_map(|ty| ty.rows()).collect();
    let (results, references) = thread::scope(|scope| {
        let references = scope.spawn(|| on_host(cases, &rows));
        (on_device(cases, &rows, flags), references.join().expect("the host computes the references"))
    });
    assert_eq!(references.len(), results.len());
    let outcomes = cases.iter().zip(results.chunks(ROWS)).zip(references.chunks(ROWS));
    let failures: Vec<_> = outcomes
        .filter_map(|((case, results), references)| {
            let failure = worst(case, &rows[case.argument * ROWS..], results, references)?;
            Some(format!("{} of {}: {failure}", case.call, TYPES[case.argument].name))
        })
        .collect();
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

fn on_device(cases: &[Case], rows: &[[u64; 5]], flags: &str) -> Vec<u64> {
    let (mut source, mut entries) = (read("device.hip"), String::new());
    for (index, Case { argument, result, call, .. }) in cases.iter().enumerate() {
        writeln!(source, "CASE(case{index}, {}, {}, {call})", TYPES[*argument].name, result.name).unwrap();
        write!(entries, "{{case{index}, {}}},", argument * ROWS).unwrap();
    }
    writeln!(source, "__device__ Case cases[] = {{{entries}}};").unwrap();
    source += "__device__ const Case &find(int index) { return cases[index]; }";
    let ir = support::ir(&source, &format!("{flags} -O0 -w -DROWS={ROWS}"));
    let config = Config { checks: Checks::None, quick: true, ..Config::default() };
    let mut program = Program::load(&ir, &config).unwrap_or_else(|error| panic!("{error}"));
    let (rows, results) = (program.upload(rows).unwrap(), program.allocate(cases.len() * ROWS * 8).unwrap());
    let launch = Launch::new([ROWS as u32 / 1024, cases.len() as u32, 1], [1024, 1, 1]);
    program.launch("k", &launch, &[rows.into(), results.into()]).unwrap_or_else(|error| panic!("{error}"));
    program.view(results).to_vec()
}

/// For each case and row, whether it counts, and the result.
fn on_host(cases: &[Case], rows: &[[u64; 5]]) -> Vec<[u64; 2]> {
    let (mut source, mut entries) = (read("host.c"), String::new());
    for (index, Case { argument, result, call, reference, domain, .. }) in cases.iter().enumerate() {
        let modes = [("_rz(", "FE_TOWARDZERO"), ("_rd(", "FE_DOWNWARD"), ("_ru(", "FE_UPWARD")];
        let mode = modes.iter().find(|(suffix, _)| call.contains(suffix)).map_or("FE_TONEAREST", |(_, mode)| mode);
        writeln!(source, "CASE(case{index}, {}, {domain}, {reference})", TYPES[*argument].name).unwrap();
        write!(entries, "{{case{index}, {}, {mode}, {}, {}}},", argument * ROWS, result.precision, result.exponent)
            .unwrap();
    }
    writeln!(source, "int main() {{ return run((struct Case[]){{{entries}}}, {}); }}", cases.len()).unwrap();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("host.c"), source).unwrap();
    fs::write(path("rows"), bytemuck::cast_slice(rows)).unwrap();
    let succeed = |command: &mut Command| {
        let output = command.current_dir(&folder).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let sizes = [format!("-DROWS={ROWS}"), format!("-DTYPES={}", TYPES.len())];
    succeed(Command::new("clang-22").args(["-w", "-frounding-math", "host.c", "-lm", "-o", "host"]).args(sizes));
    let bytes = succeed(Command::new(path("host")).stdin(File::open(path("rows")).unwrap()));
    bytes.chunks_exact(16).map(bytemuck::pod_read_unaligned).collect()
}

/// Describes the greatest error, if it is past the bound.
fn worst(case: &Case, rows: &[[u64; 5]], results: &[u64], references: &[[u64; 2]]) -> Option<String> {
    let compared = || (0..ROWS).filter(|&row| references[row][0] != 0);
    if compared().nth(100).is_none() {
        return Some("hardly any row is in its domain".to_owned());
    }
    let unequal = compared().filter(|&row| results[row] != references[row][1]);
    let errors = unequal.map(|row| (error(case, results[row], references[row][1]), row));
    let (error, row) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(error, _)| error > case.ulps)?;
    let show = |ty: &numbers::Type, bits| {
        if ty.is_real() { format!("{:?}", f64::from_bits(bits)) } else { format!("{bits:#x}") }
    };
    let arguments: Vec<_> = rows[row][..4].iter().map(|&bits| show(&TYPES[case.argument], bits)).collect();
    let [result, reference] = [results[row], references[row][1]].map(|bits| show(case.result, bits));
    Some(format!("{result}, not {reference} ({error} ulps), for {}, n = {}", arguments.join(", "), rows[row][4] as i32))
}

/// In units in the last place, of bits that differ. An infinity, a NaN or the sign of a zero has to be right.
fn error(case: &Case, result: u64, reference: u64) -> f64 {
    let (result, reference) = (f64::from_bits(result), f64::from_bits(reference));
    match (result - reference).abs() {
        _ if !case.result.is_real() => f64::INFINITY,
        _ if result.is_nan() && reference.is_nan() => 0.0,
        distance if distance < case.absolute => 0.0,
        distance if distance == 0.0 || distance.is_nan() => f64::INFINITY,
        distance => distance / case.result.ulp(reference),
    }
}
