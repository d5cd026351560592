//! Reads `functions.txt`, whose head describes its format.

use super::numbers::{TYPES, Type};

pub struct Case {
    /// Indexes [`TYPES`].
    pub argument: usize,
    pub result: &'static Type,
    pub call: String,
    pub reference: String,
    pub ulps: f64,
    pub absolute: f64,
    pub domain: String,
}

pub fn cases() -> Vec<Case> {
    let text = super::read("functions.txt");
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.flat_map(cases_of).collect()
}

fn cases_of(line: &str) -> Vec<Case> {
    let columns: Vec<_> = line.split(" | ").collect();
    let [types, call, reference, bound, ..] = columns[..] else { panic!("too few columns: {line}") };
    let types = types.replace("c++", "real i32>f64").replace("real", "f32 f64").replace("small", "f16 bf16");
    let find = |name| TYPES.iter().position(|ty| ty.name == name).unwrap_or_else(|| panic!("no type {name}"));
    let (ulps, absolute) = bound.split_once(' ').unwrap_or((bound, "0"));
    let mut cases = Vec::new();
    for types in types.split(' ') {
        let (argument, result) = types.split_once('>').unwrap_or((types, types));
        let (suffix, suffixes) = if argument == "f32" { ("f", "{f,}") } else { ("", "") };
        cases.extend(expand(&call.replace("{f}", suffix).replace("{F}", suffixes)).into_iter().map(|call| Case {
            argument: find(argument),
            result: &TYPES[find(result)],
            call,
            reference: reference.replace("{f}", suffix),
            ulps: ulps.parse().expect("a bound is a number"),
            absolute: absolute.parse().expect("a bound is a number"),
            domain: columns.get(4).unwrap_or(&"1").to_string(),
        }));
    }
    cases
}

/// Expands braces as a shell does, except that a comma before a space separates arguments.
fn expand(text: &str) -> Vec<String> {
    let Some(close) = text.find('}') else { return vec![text.to_owned()] };
    let open = text[..close].rfind('{').expect("braces match");
    let choices = text[open + 1..close].replace(", ", "\t");
    let replaced =
        choices.split(',').map(|choice| [&text[..open], &choice.replace('\t', ", "), &text[close + 1..]].concat());
    let mut texts: Vec<_> = replaced.flat_map(|text| expand(&text)).collect();
    texts.sort();
    texts.dedup();
    texts
}
