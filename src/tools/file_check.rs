//! `rhipcc FileCheck`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use driver::{FileCheck, Verdict};

use crate::{Status, disk, finish, log};

/// Matches standard input against the checks in a file, with LLVM's FileCheck. Long flags may have one dash.
#[derive(Parser)]
struct Flags {
    #[arg(value_name = "FILE")]
    checks: PathBuf,
    /// Match this file, not standard input
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    input_file: PathBuf,
    /// The prefixes of the checks [default: CHECK]
    #[arg(long, visible_alias = "check-prefix", value_delimiter = ',', value_name = "A,B")]
    check_prefixes: Vec<String>,
    /// The prefixes of lines to ignore [default: COM,RUN]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    comment_prefixes: Vec<String>,
    /// Forbid PATTERN wherever no check matches it
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    implicit_check_not: Vec<String>,
    /// Define a variable
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    definitions: Vec<String>,
    /// Tell runs of spaces and tabs apart
    #[arg(long)]
    strict_whitespace: bool,
    /// Make each check match a whole line
    #[arg(long)]
    match_full_lines: bool,
    /// Ignore case
    #[arg(long)]
    ignore_case: bool,
    /// Forget the variables without a $ at each LABEL check
    #[arg(long)]
    enable_var_scope: bool,
    /// Accept a prefix that has no checks
    #[arg(long, num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true")]
    allow_unused_prefixes: Option<bool>,
    /// Let the DAG checks of one group overlap
    #[arg(long)]
    allow_deprecated_dag_overlap: bool,
    /// Accept empty input
    #[arg(long)]
    allow_empty: bool,
    /// When to show the input
    #[arg(long, value_name = "WHEN", default_value = "fail", value_parser = ["never", "fail", "always"])]
    dump_input: String,
    /// How many lines of input to show on each side of a mismatch
    #[arg(long, value_name = "N", default_value_t = 10)]
    dump_input_context: usize,
}

pub fn main(arguments: Vec<OsString>) -> Result<Status> {
    let command = Flags::command();
    let respell = |argument: OsString| super::long_flag(&command, &argument).map_or(argument, |(_, long)| long);
    let flags: Flags = super::parse("FileCheck", arguments.into_iter().map(respell))?;
    // As with LLVM's program, only a mismatch ends with 1.
    Ok(check(flags).unwrap_or_else(|error| finish(Err(error)).max(Status::BadUsage)))
}

fn check(flags: Flags) -> Result<Status> {
    let (checks, input) = (disk::read_input(&flags.checks)?, disk::read_input(&flags.input_file)?);
    let input_name = super::display_name(&flags.input_file);
    anyhow::ensure!(flags.allow_empty || !input.is_empty(), "FileCheck's input '{input_name}' is empty");
    let checker = FileCheck {
        prefixes: flags.check_prefixes,
        comment_prefixes: flags.comment_prefixes,
        forbidden: flags.implicit_check_not,
        definitions: flags.definitions,
        strict_whitespace: flags.strict_whitespace,
        full_lines: flags.match_full_lines,
        ignore_case: flags.ignore_case,
        scoped_variables: flags.enable_var_scope,
        allow_unused_prefixes: flags.allow_unused_prefixes == Some(true),
        overlapping_dag: flags.allow_deprecated_dag_overlap,
    };
    let (status, line) = match checker.run((&super::display_name(&flags.checks), &checks), (&input_name, &input)) {
        Verdict::Match => (Status::Success, None),
        Verdict::Mismatch(line) => (Status::BadInput, Some(line)),
        Verdict::BadChecks => return Ok(Status::BadUsage),
    };
    match (flags.dump_input.as_str(), line) {
        ("always", _) => log(&excerpt(&input, line.unwrap_or(0), usize::MAX)),
        ("fail", Some(line)) => log(&excerpt(&input, line, flags.dump_input_context)),
        _ => {}
    }
    Ok(status)
}

fn excerpt(input: &[u8], marked: usize, context: usize) -> String {
    let input = String::from_utf8_lossy(input);
    let lines = (1usize..).zip(input.lines()).filter(|(number, _)| number.abs_diff(marked) <= context);
    let row = |(number, line)| format!("{}{number:6} | {line}\n", if number == marked { '>' } else { ' ' });
    format!("\nThe input:\n{}", lines.map(row).collect::<String>())
}
