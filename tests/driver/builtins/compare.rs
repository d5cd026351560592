//! Compares the functions that rhipcc and clang make of one file.

use std::collections::{BTreeMap, HashMap};

use crate::sandbox::{CLANG, KEYWORDS, Sandbox};

/// The instructions of each function, with values numbered in order of appearance and metadata written in place.
fn functions(module: &str) -> BTreeMap<&str, String> {
    let metadata: HashMap<_, _> = module.lines().filter_map(|line| line.split_once(" = !")).collect();
    let definitions = module.split("\ndefine ").skip(1).map(|text| text.split_once("\n}").unwrap().0);
    let function = |text: &'_ str| {
        let mut names = Vec::new();
        let lines = text.lines().skip(1).filter(|line| line.starts_with("  "));
        lines.map(|line| normalize(line, &metadata, &mut names) + "\n").collect()
    };
    definitions.map(|text| (symbol(text), function(text))).collect()
}

fn symbol(definition: &str) -> &str {
    definition.split_once('@').unwrap().1.split_once('(').unwrap().0
}

fn normalize<'a>(line: &'a str, metadata: &HashMap<&str, &'a str>, names: &mut Vec<&'a str>) -> String {
    let is_separator = |c| " ,(){}[]".contains(c);
    let mut text = String::new();
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        if word.starts_with('%') {
            if !names.contains(&word) {
                names.push(word);
            }
            text += &format!("%{}", names.iter().position(|&name| name == word).unwrap());
        } else if let Some(node) = metadata.get(word).filter(|node| !node.contains(&format!("{word},"))) {
            text += &normalize(node, metadata, names);
        } else if !word.starts_with('#') {
            text += word;
        }
        text += &piece[word.len()..];
    }
    text.trim_end().replace(" ,", ",")
}

/// Compiles `source` both ways, and describes each function that differs.
pub fn differences(sandbox: &Sandbox, source: &str, gpu: &str, flags: &str) -> Vec<String> {
    sandbox.write("k.hip", format!("{KEYWORDS}{source}"));
    let flags = format!("--offload-arch={gpu} {flags} -nogpuinc -nogpulib -w -O1 -S -emit-llvm k.hip -o -");
    let clang = match gpu.starts_with("sm_") {
        true => "clang-22 -x cuda --cuda-device-only --cuda-feature=+ptx90".into(),
        // clang gives no GPU this feature by itself.
        false => format!("{CLANG} -Xclang -target-feature -Xclang +extended-image-insts"),
    };
    let theirs = sandbox.run(&format!("{clang} -fgpu-rdc -Xclang -fnative-half-type {flags}"));
    let ours = sandbox.run(&format!("rhipcc -fcuda-is-device -fgpu-rdc {flags}"));
    let (ours, theirs) = (functions(&ours), functions(&theirs));
    assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>());
    let different = theirs.iter().filter(|&(name, body)| ours[name] != *body);
    different.map(|(name, body)| format!("{name} on {gpu}\nclang:\n{body}rhipcc:\n{}", ours[name])).collect()
}

#[track_caller]
pub fn assert_none(differences: &[String]) {
    assert!(differences.is_empty(), "{} functions are wrong\n{}", differences.len(), differences.join("\n"));
}
