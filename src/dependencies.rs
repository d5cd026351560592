//! The rule for `make` that `-MD` asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use analysis::options::{Dependencies, Job, Options};
use anyhow::Result;

use crate::disk;

/// The names of the files that were read, escaped for `make`.
#[derive(Default)]
pub struct Prerequisites(BTreeSet<String>);

impl Prerequisites {
    /// Those of a rule that clang wrote.
    pub fn of_rule(rule: &str) -> Self {
        // No path holds a NUL, so it can stand for an escaped space.
        let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
        Prerequisites(rule.split_ascii_whitespace().skip(1).map(|word| word.replace('\0', "\\ ")).collect())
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
    let mut rule = if settings.targets.is_empty() { quote(&output) } else { settings.targets.join(" ") } + ":";
    rule.extend(inputs.iter().chain(&headers).map(|path| format!(" \\\n  {path}")));
    rule += "\n";
    if settings.phony_headers {
        rule.extend(headers.iter().map(|header| format!("{header}:\n")));
    }
    let default = if settings.alone { job.output.clone() } else { Some(output.with_extension("d")) };
    let file = settings.file.clone().or(default).filter(|file| file.as_os_str() != "-");
    disk::write(file.as_deref(), rule.as_bytes()).map(|()| settings.alone)
}

fn quote(path: &Path) -> String {
    Dependencies::quote(&path.strip_prefix(".").unwrap_or(path).to_string_lossy())
}
