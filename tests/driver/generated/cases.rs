//! Gives clang and rhipcc a file of generated cases, one to a line.
//!
//! Both must refuse the same lines. The rest are compiled, and must export the same names with the same bytes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::seeds;
use crate::sandbox::{CLANG, KEYWORDS, Sandbox};

const FLAGS: &str = "--offload-arch=gfx942 -std=c++17 -O0 -nogpuinc -nogpulib -ferror-limit=0 -Wno-c++11-narrowing -w";
const CASES_IN_A_FILE: usize = 200;

pub struct Property {
    pub prelude: &'static str,
    /// Writes a case, in which `@` stands for a name of its own. Only symbols that hold that name are compared.
    pub case: fn(&mut Rng) -> String,
    /// Whether rhipcc must also refuse what clang does.
    pub checks_errors: bool,
}

pub fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// `text`, one time in `odds`.
pub fn sometimes<'a>(rng: &mut Rng, odds: u32, text: &'a str) -> &'a str {
    if rng.u32(..odds) == 0 { text } else { "" }
}

pub fn list(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

fn name(case: usize) -> String {
    format!("case{case}_")
}

/// The first error of each case that has one.
fn errors(sandbox: &Sandbox, compiler: &str) -> BTreeMap<usize, String> {
    let output = sandbox.command(&format!("{compiler} {FLAGS} -fsyntax-only cases.hip")).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{compiler} crashed:\n{log}");
    let located = |line: &str| {
        let number = line.strip_prefix("cases.hip:").and_then(|rest| rest.split(':').next()?.parse::<usize>().ok());
        (number.unwrap_or_else(|| panic!("an error outside the cases: {line}")) - 2, line.to_owned())
    };
    log.lines().rev().filter(|line| line.contains(" error: ")).map(located).collect()
}

/// Variables with their bytes, and kernels with the size of their arguments.
fn exports(sandbox: &Sandbox, compiler: &str) -> BTreeSet<String> {
    sandbox.run(&format!("{compiler} {FLAGS} cases.hip -o cases.hsaco"));
    let bytes = sandbox.read("cases.hsaco");
    let file = object::File::parse(&*bytes).unwrap();
    let describe = |symbol: object::Symbol| {
        let (name, section) = (symbol.name().unwrap(), file.section_by_index(symbol.section_index()?).unwrap());
        let zeros = vec![0; symbol.size() as usize];
        let data = section.data_range(symbol.address(), symbol.size()).unwrap().unwrap_or(&zeros);
        let data = if name.ends_with(".kd") { &data[8..12] } else { data };
        let is_table = name.starts_with("_ZT");
        (!is_table).then(|| format!("{name} {}", data.iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
    };
    file.dynamic_symbols().filter(|symbol| symbol.kind() == SymbolKind::Data).filter_map(describe).collect()
}

pub fn hold_to_clang(property: &Property) {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    sandbox.write("prelude.h", format!("{KEYWORDS}#define HD __attribute__((host, device))\n{}", property.prelude));
    let write =
        |lines: &[String]| sandbox.write("cases.hip", format!("#include \"prelude.h\"\n{}\n", lines.join("\n")));
    let compilers = [CLANG, "rhipcc -fcuda-is-device"];
    let (mut accepted, mut refused, mut differences) = (0, 0, 0);
    for seed in seeds(0..2) {
        let rng = &mut Rng::with_seed(seed);
        let cases: Vec<_> = (0..CASES_IN_A_FILE).map(|case| (property.case)(rng).replace('@', &name(case))).collect();
        write(&cases);
        let errors = compilers.map(|compiler| errors(&sandbox, compiler));
        let mut valid = cases.clone();
        errors.iter().flat_map(BTreeMap::keys).for_each(|&case| valid[case].clear());
        write(&valid);
        let exports = compilers.map(|compiler| exports(&sandbox, compiler));

        for (case, source) in cases.iter().enumerate() {
            let name = name(case);
            let [clang, ours] = [0, 1].map(|side| exports[side].iter().filter(|symbol| symbol.contains(&name)));
            let [clang, ours]: [Vec<_>; 2] = [clang.collect(), ours.collect()];
            let difference = match (errors[0].get(&case), errors[1].get(&case)) {
                (Some(error), None) if property.checks_errors => format!("only clang refuses: {error}"),
                (Some(_), _) => {
                    refused += 1;
                    continue;
                }
                (None, Some(error)) => format!("only rhipcc refuses: {error}"),
                (None, None) if clang != ours => format!("clang:  {clang:?}\nrhipcc: {ours:?}"),
                (None, None) => {
                    assert!(!clang.is_empty(), "nothing to compare in {source}");
                    accepted += 1;
                    continue;
                }
            };
            eprintln!("seed {seed}: {source}\n{difference}\n");
            differences += 1;
        }
    }
    eprintln!("{accepted} cases agree, {refused} are invalid, {differences} differ");
    assert_eq!(differences, 0);
    assert!(accepted * 3 > refused, "too few cases are valid");
}
