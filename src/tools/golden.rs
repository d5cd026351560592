//! `rhipcc test` and `rhipcc update-checks`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser};
use filetest::Outcome;
use filetest::update::{self, Request, Settings, Update};

use crate::{Status, disk, finish, log};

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
            let found = filetest::discover(path).with_context(|| format!("cannot read '{}'", path.display()))?;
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

/// Rewrites the assertions of golden tests from what their RUN lines print now.
#[derive(Parser)]
struct UpdateChecks {
    #[command(flatten)]
    selection: Selection,
    /// Change nothing; list the files that are out of date, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Leave out files whose checks were not generated; always so for the files of a folder
    #[arg(short, long)]
    update_only: bool,
    /// Also take files whose note names an unknown script
    #[arg(long)]
    force_update: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn update_checks(arguments: Vec<OsString>) -> Result<Status> {
    let UpdateChecks { selection, check, update_only, force_update, settings } =
        super::parse("update-checks", arguments)?;
    let (rhipcc, mut worst) = (env::current_exe()?, Status::Success);
    let work = |file: &Path| {
        let is_named = selection.paths.iter().any(|path| path == file);
        let request =
            Request { rhipcc: &rhipcc, settings: &settings, noted_only: update_only || !is_named, force: force_update };
        update_file(&request, file, check, is_named)
    };
    filetest::in_parallel(&selection.files()?, selection.jobs(), work, |_, result| {
        let (status, text) = result.unwrap_or_else(|error| (finish(Err(error)), String::new()));
        log(&text);
        worst = worst.max(status);
    });
    Ok(worst)
}

/// Gives the status and what to tell the user.
fn update_file(request: &Request, file: &Path, only_check: bool, is_named: bool) -> Result<(Status, String)> {
    let (name, original) = (file.display(), disk::read_input(file)?);
    let (text, warnings) = match update::update(request, file, &original) {
        Ok(Update::Text { text, warnings }) => (text, warnings),
        Ok(Update::Skipped(why)) if is_named => return Ok((Status::Success, format!("{name}: skipped: {why}\n"))),
        Ok(Update::Skipped(_)) => return Ok((Status::Success, String::new())),
        Err(explanation) => return Ok((Status::BadInput, explanation)),
    };
    let warnings: String = warnings.iter().map(|warning| format!("{name}: warning: {warning}\n")).collect();
    if text.as_bytes() == original {
        return Ok((Status::Success, warnings));
    } else if only_check {
        return Ok((Status::BadInput, format!("{warnings}{name}: out of date\n")));
    }
    let permissions = fs::metadata(file)?.permissions();
    let write = |text: &str| {
        disk::write(Some(file), text.as_bytes())?;
        fs::set_permissions(file, permissions.clone()).with_context(|| format!("cannot keep the mode of '{name}'"))
    };
    write(&text)?;
    // The checks have moved the code, and the output may hold its line numbers.
    match update::update(request, file, text.as_bytes()) {
        Ok(Update::Text { text: settled, .. }) if settled != text => write(&settled)?,
        Ok(_) => {}
        Err(explanation) => {
            write(&String::from_utf8_lossy(&original))?;
            return Ok((
                Status::BadInput,
                format!("{explanation}{name}: note: that was with the new checks, which were undone\n"),
            ));
        }
    }
    Ok((Status::Success, format!("{warnings}{name}: updated\n")))
}
