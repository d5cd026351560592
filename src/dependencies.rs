//! The rule for `make` that `-MD` asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use analysis::options::{Dependencies, Job, Options};
use anyhow::Result;

use crate::disk;

/// The names of the files that were read, escaped for `make`.
#[derive(Default)]
pub struct Prerequisites(BTreeSet<Vec<u8>>);

impl Prerequisites {
    /// Those of a rule that clang wrote.
    pub fn of_rule(rule: &[u8]) -> Self {
        let ends_name = |&before: &u8, &byte: &u8| byte == b'\n' || (byte == b' ' && before != b'\\');
        let words = rule.chunk_by(|before, byte| !ends_name(before, byte)).map(<[u8]>::trim_ascii_start);
        Prerequisites(words.filter(|word| !matches!(word, [] | [b'\\'])).skip(1).map(Vec::from).collect())
    }

    pub fn extend(&mut self, paths: &BTreeSet<PathBuf>) {
        self.0.extend(paths.iter().map(|path| quote(path)));
    }
}

/// Writes the rule, if one is wanted. Says whether it took the place of the job's output.
pub fn write(options: &Options, job: &Job, Prerequisites(mut headers): Prerequisites) -> Result<bool> {
    let Some(settings) = &options.dependencies else { return Ok(false) };
    let inputs = job.inputs.iter().map(|input| &input.path).filter(|path| path.as_os_str() != "-");
    let inputs: Vec<_> = inputs.map(|path| quote(path)).collect();
    headers.retain(|header| !inputs.contains(header));
    let object = || Path::new(job.inputs[0].path.file_name().unwrap_or_default()).with_extension("o");
    let output = job.output.clone().filter(|_| !settings.alone).unwrap_or_else(object);
    let mut rule = if settings.targets.is_empty() { quote(&output) } else { settings.targets.join(" ").into_bytes() };
    rule.push(b':');
    rule.extend(inputs.iter().chain(&headers).flat_map(|path| b" \\\n  ".iter().chain(path)));
    rule.push(b'\n');
    if settings.phony_headers {
        rule.extend(headers.iter().flat_map(|header| header.iter().chain(b":\n")));
    }
    let default = if settings.alone { job.output.clone() } else { Some(output.with_extension("d")) };
    let file = settings.file.clone().or(default).filter(|file| file.as_os_str() != "-");
    disk::write(file.as_deref(), &rule).map(|()| settings.alone)
}

fn quote(path: &Path) -> Vec<u8> {
    let chunks = path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.flat_map(|chunk| [Dependencies::quote(chunk.valid()).as_bytes(), chunk.invalid()].concat()).collect()
}
