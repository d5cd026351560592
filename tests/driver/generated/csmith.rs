//! csmith's programs, run as device code, give the checksum that clang gives on the host.
//!
//! Programs are compiled many to a file. Their text and the host's answers are kept under `target/tmp`.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use runner::{Checks, Config, Launch};

use super::seeds;
use crate::sandbox::Sandbox;

const RUNTIME: &str = include_str!("csmith.h");
/// A pointer to a union's member would break the aliasing rules.
const CSMITH: &str = "csmith --lang-cpp --cpp11 --no-argc --concise --no-hash-value-printf --take-no-union-field-addr \
    --max-funcs 4 --max-block-depth 3 --max-expr-complexity 8 --max-array-dim 2 --max-array-len-per-dim 4";
const LANGUAGE: &str = "-std=c++17 -w -Wno-c++11-narrowing -ferror-limit=0";
const RHIPCC: &str = "rhipcc -fcuda-is-device --offload-arch=gfx942 -nogpuinc -nogpulib -c -emit-llvm";
const PROGRAMS_IN_A_FILE: usize = 25;
/// A shorter program does next to nothing.
const MIN_BYTES: usize = 3000;
const SKIPPED: &str = "skipped";

struct Program {
    seed: u64,
    text: String,
    /// The checksum, or why there is none.
    host: String,
}

fn cache() -> PathBuf {
    let mut hasher = DefaultHasher::new();
    (RUNTIME, CSMITH, LANGUAGE, MIN_BYTES).hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("csmith-{:x}", hasher.finish()));
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Writes `all.cc`, which is the programs and then `end`.
fn write_all(sandbox: &Sandbox, programs: &[&Program], end: &str) {
    let mut source = "#include \"csmith.h\"\n".to_owned();
    for Program { seed, text, .. } in programs {
        sandbox.write(&format!("{seed}.c"), text);
        source += &format!("namespace p{seed} {{\n#include \"{seed}.c\"\n}}\n");
    }
    sandbox.write("csmith.h", RUNTIME);
    sandbox.write("all.cc", format!("{source}#undef main\n{end}"));
}

/// Compiles the programs to `host`, which runs the one that its argument names. Gives clang's errors.
fn build_for_host(sandbox: &Sandbox, programs: &[Program]) -> Result<(), String> {
    let programs: Vec<_> = programs.iter().filter(|program| program.host.is_empty()).collect();
    let cases = programs.iter().map(|Program { seed, .. }| format!("case {seed}: p{seed}::program(); break;\n"));
    let main = format!(
        "int main(int, char **args) {{ switch (atoi(args[1])) {{\n{}}} printf(\"%lx\", checksum); }}",
        cases.collect::<String>()
    );
    write_all(sandbox, &programs, &main);
    let output = sandbox.command(&format!("clang-22 -O0 {LANGUAGE} -fuse-ld=lld all.cc -o host")).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

fn generate(sandbox: &Sandbox, seeds: &[u64]) -> Vec<Program> {
    let program = |&seed: &u64| {
        let text = sandbox.run(&format!("{CSMITH} --seed {seed}"));
        let host = if text.len() < MIN_BYTES { format!("{SKIPPED}: too short") } else { String::new() };
        Program { seed, text, host }
    };
    let mut programs: Vec<_> = seeds.iter().map(program).collect();
    if let Err(log) = build_for_host(sandbox, &programs) {
        for program in &mut programs {
            let place = format!("./{}.c:", program.seed);
            if log.lines().any(|line| line.starts_with(&place) && line.contains(" error: ")) {
                program.host = format!("{SKIPPED}: clang refuses it as C++");
            }
        }
        build_for_host(sandbox, &programs).unwrap();
    }
    for program in programs.iter_mut().filter(|program| program.host.is_empty()) {
        let output = std::process::Command::new(sandbox.path("host")).arg(program.seed.to_string()).output().unwrap();
        program.host = match output.status.code() {
            Some(0) => String::from_utf8(output.stdout).unwrap(),
            Some(2) => format!("{SKIPPED}: over a million steps on the host"),
            _ => format!("{SKIPPED}: crashes on the host"),
        };
    }
    programs
}

fn programs(sandbox: &Sandbox, seeds: &[u64]) -> Vec<Program> {
    let folder = cache();
    let path = |seed: u64, extension: &str| folder.join(format!("{seed}.{extension}"));
    let missing: Vec<_> = seeds.iter().copied().filter(|&seed| !path(seed, "host").exists()).collect();
    if !missing.is_empty() {
        for Program { seed, text, host } in generate(sandbox, &missing) {
            fs::write(path(seed, "c"), text).unwrap();
            fs::write(path(seed, "host"), host).unwrap();
        }
    }
    let read = |seed, extension| fs::read_to_string(path(seed, extension)).unwrap();
    seeds.iter().map(|&seed| Program { seed, text: read(seed, "c"), host: read(seed, "host") }).collect()
}

/// The checksums, or the message of the step that failed.
fn run_on_device(sandbox: &Sandbox, programs: &[&Program], level: &str) -> Result<Vec<u64>, String> {
    let calls: String =
        programs.iter().map(|Program { seed, .. }| format!("p{seed}::program(); *sums++ = checksum;\n")).collect();
    write_all(sandbox, programs, &format!("extern \"C\" __attribute__((global)) void k(uint64_t *sums) {{\n{calls}}}"));
    let output = sandbox.command(&format!("{RHIPCC} {LANGUAGE} {level} -x hip all.cc -o -")).output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let run = || {
        let config = Config { checks: Checks::Bounds, quick: true, steps: Some(1_000_000_000), only: None };
        let mut module = runner::Program::load(&output.stdout, &config)?;
        let sums = module.allocate(programs.len() * size_of::<u64>())?;
        module.launch("k", &Launch::linear(1, 1), &[sums.into()])?;
        Ok(module.view(sums).to_vec())
    };
    run().map_err(|error: runner::Error| error.to_string())
}

fn differences(sandbox: &Sandbox, programs: &[&Program], level: &str) -> Vec<String> {
    let differs = |program: &Program, device: &str| {
        let Program { seed, host, .. } = program;
        (host != device).then(|| format!("seed {seed} at {level}: the host gives {host}, the device {device}"))
    };
    match (run_on_device(sandbox, programs, level), programs) {
        (Ok(sums), _) => {
            programs.iter().zip(sums).filter_map(|(program, sum)| differs(program, &format!("{sum:x}"))).collect()
        }
        (Err(log), [program]) => Vec::from_iter(differs(program, &log)),
        (Err(_), _) => {
            programs.chunks(programs.len().div_ceil(2)).flat_map(|half| differences(sandbox, half, level)).collect()
        }
    }
}

#[test]
fn checksums_are_the_hosts() {
    let Some(sandbox) = Sandbox::with_tools(&["clang-22", "ld.lld-22", "csmith"]) else { return };
    let mut counts = BTreeMap::<String, usize>::new();
    let mut failures = 0;
    for seeds in Vec::from_iter(seeds(0..12)).chunks(PROGRAMS_IN_A_FILE) {
        let programs = programs(&sandbox, seeds);
        let (skipped, run): (Vec<_>, Vec<_>) = programs.iter().partition(|program| program.host.starts_with(SKIPPED));
        for outcome in skipped.iter().map(|program| program.host.as_str()).chain(run.iter().map(|_| "run")) {
            *counts.entry(outcome.to_owned()).or_default() += 1;
        }
        for difference in ["-O0", "-O3"].into_iter().flat_map(|level| differences(&sandbox, &run, level)) {
            eprintln!("{difference}");
            failures += 1;
        }
    }
    eprintln!("{counts:#?}");
    assert!(counts.contains_key("run"), "every program was skipped");
    assert!(failures == 0, "{failures} differences; the programs are in {}", cache().display());
}
