//! The checks for a function of assembly or of machine IR. Each is the text after the prefix.

use std::collections::HashMap;

use regex_lite::Captures;

use super::output::{Function, literal};
use super::settings::Settings;

/// What long opcodes are called in the names of their results.
const SHORT_NAMES: [(&str, &str); 11] = [
    ("IMPLICIT_DEF", "DEF"),
    ("GLOBAL_VALUE", "GV"),
    ("CONSTANT", "C"),
    ("FCONSTANT", "C"),
    ("MERGE_VALUES", "MV"),
    ("UNMERGE_VALUES", "UV"),
    ("INTRINSIC", "INT"),
    ("INTRINSIC_W_SIDE_EFFECTS", "INT"),
    ("INSERT_VECTOR_ELT", "IVEC"),
    ("EXTRACT_VECTOR_ELT", "EVEC"),
    ("SHUFFLE_VECTOR", "SHUF"),
];

pub fn assembly(symbol: &str, function: &Function, settings: &Settings) -> Vec<String> {
    let mut checks = vec![format!("-LABEL: {symbol}:")];
    for (index, line) in function.body.iter().filter(|line| settings.keeps(line)).map(|line| literal(line)).enumerate()
    {
        checks.push(match index {
            _ if line.is_empty() => "-EMPTY:".to_owned(),
            _ if settings.is_filtered() => format!(":  {line}"),
            0 => format!(":       {line}"),
            _ => format!("-NEXT:  {line}"),
        });
    }
    checks
}

pub fn machine_ir(symbol: &str, function: &Function, settings: &Settings) -> Vec<String> {
    let mut checks = vec![format!("-LABEL: name: {symbol}")];
    let mut registers = Registers::default();
    for (index, line) in function.body.iter().filter(|line| settings.keeps(line)).enumerate() {
        let pattern = if line.is_empty() { "{{  $}}".to_owned() } else { registers.capture(&literal(line)) };
        checks.push(format!("{}: {pattern}", if index == 0 || settings.is_filtered() { "" } else { "-NEXT" }));
    }
    checks
}

/// Virtual registers are named after the opcode that defines them.
#[derive(Default)]
struct Registers {
    names: HashMap<String, String>,
    counts: HashMap<String, usize>,
}

impl Registers {
    fn capture(&mut self, line: &str) -> String {
        let definition = regex!(r"^( *%\d+\S*(?:\(<[^>]*>\))?(?:[^=]*?)) = (?:[a-z-]+ )*([A-Z]\w+)").captures(line);
        let results = definition.as_ref().map_or("", |found| &found[1]);
        let register = regex!(r"%\d+\b");
        let defined = register.replace_all(results, |found: &Captures| {
            let opcode = definition.as_ref().map_or("", |found| &found[2]);
            let name = self.names.get(&found[0]).cloned().unwrap_or_else(|| self.fresh_name(opcode));
            let pattern = format!("[[{name}:%[0-9]+]]");
            self.names.insert(found[0].to_owned(), name);
            pattern
        });
        let used = register.replace_all(&line[results.len()..], |found: &Captures| {
            self.names.get(&found[0]).map_or_else(|| found[0].to_owned(), |name| format!("[[{name}]]"))
        });
        format!("{defined}{used}")
    }

    fn fresh_name(&mut self, opcode: &str) -> String {
        let opcode = opcode.strip_prefix("G_").unwrap_or(opcode);
        let opcode = opcode.strip_suffix("_PSEUDO").unwrap_or(opcode);
        let stem = SHORT_NAMES.iter().find(|&&(long, _)| long == opcode).map_or(opcode, |&(_, short)| short);
        let stem = format!("{stem}{}", if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" });
        let count = self.counts.entry(stem.clone()).or_default();
        *count += 1;
        if *count == 1 { stem } else { format!("{stem}{}", *count - 1) }
    }
}
