//! The rule for `make` that `-MD` asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use analysis::options::{Dependencies, Job};
use anyhow::Result;

use crate::disk;

pub fn write(settings: &Dependencies, job: &Job, headers: &BTreeSet<PathBuf>) -> Result<()> {
    let inputs = job.inputs.iter().map(|input| &input.path).filter(|path| path.as_os_str() != "-");
    let output = job.output.clone().unwrap_or_else(|| job.inputs[0].path.with_extension("o"));
    let mut rule = if settings.targets.is_empty() { quote(&output) } else { settings.targets.join(" ") } + ":";
    rule.extend(inputs.chain(headers).map(|path| format!(" \\\n  {}", quote(path))));
    rule += "\n";
    if settings.phony_headers {
        rule.extend(headers.iter().map(|header| format!("{}:\n", quote(header))));
    }
    let file = settings.file.clone().unwrap_or_else(|| output.with_extension("d"));
    disk::write(Some(&*file).filter(|file| file.as_os_str() != "-"), rule.as_bytes())
}

fn quote(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}
