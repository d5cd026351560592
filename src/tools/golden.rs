//! `rhipcc test` and `rhipcc update-checks`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::{env, thread};

use anyhow::{Result, ensure};
use clap::{Args, Parser};
use filetest::Outcome;

use crate::{Status, disk};

#[derive(Args)]
struct Selection {
    /// Test files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Work on N files at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Selection {
    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = filetest::discover(path).map_err(|error| anyhow::anyhow!("{error}"))?;
            ensure!(!found.is_empty(), "there are no tests in '{}'", path.display());
            files.extend(found);
        }
        Ok(files)
    }

    fn jobs(&self) -> usize {
        self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }
}

/// Runs the RUN lines of golden tests, as LLVM's lit does.
#[derive(Parser)]
struct Test {
    #[command(flatten)]
    selection: Selection,
    /// Show only failures and the totals
    #[arg(short, long)]
    quiet: bool,
}

pub fn test(arguments: Vec<OsString>) -> Result<Status> {
    const KINDS: [(&str, &str); 4] =
        [("FAIL", "failed"), ("PASS", "passed"), ("XFAIL", "failed as expected"), ("UNSUPPORTED", "unsupported")];
    let Test { selection, quiet } = super::parse("test", arguments)?;
    let (rhipcc, mut counts, mut printed) = (env::current_exe()?, [0; KINDS.len()], Ok(()));
    let work = |file: &_| filetest::run(&rhipcc, file);
    filetest::in_parallel(&selection.files()?, selection.jobs(), work, |file, outcome| {
        let (kind, detail) = match outcome {
            Outcome::Failed(explanation) => (0, format!("\n{explanation}")),
            Outcome::Passed => (1, String::new()),
            Outcome::FailedAsExpected => (2, String::new()),
            Outcome::Unsupported(directive) => (3, format!(" ({directive})")),
        };
        counts[kind] += 1;
        if printed.is_ok() && (kind == 0 || !quiet) {
            printed = disk::write(None, format!("{}: {}{detail}\n", KINDS[kind].0, file.display()).as_bytes());
        }
    });
    printed?;
    let totals = counts.iter().zip(KINDS).filter(|&(&count, _)| count > 0);
    let totals: Vec<_> = totals.map(|(count, (_, words))| format!("{count} {words}")).collect();
    disk::write(None, format!("{}\n", totals.join(", ")).as_bytes())?;
    Ok(if counts[0] == 0 { Status::Success } else { Status::BadInput })
}
