//! The subcommands. A plain compile pays only for comparing its first argument with their names.

mod completions;
mod file_check;
mod golden;
mod ir;
mod language_server;
mod rtc_layout;
mod run;

use std::ffi::{OsStr, OsString};
use std::iter;
use std::path::Path;

use anyhow::Result;

use crate::{Status, disk, finish, log};

pub struct Tool {
    name: &'static str,
    about: &'static str,
    /// Gets the arguments after the name.
    run: fn(Vec<OsString>) -> Result<Status>,
}

const TOOLS: &[Tool] = &[
    Tool { name: "run", about: "Run a kernel on the CPU, with checks for races and bad accesses", run: run::main },
    Tool { name: "lsp", about: "Serve an editor, over standard input and output", run: language_server::main },
    Tool {
        name: "rtc-layout",
        about: "Lay out the run-time library under the names of hipRTC, NVRTC and comgr",
        run: rtc_layout::main,
    },
    Tool { name: "test", about: "Run golden tests: files with RUN lines", run: golden::test },
    Tool { name: "update-checks", about: "Rewrite the assertions of golden tests", run: golden::update_checks },
    Tool { name: "llc", about: "Compile LLVM IR, as LLVM's llc does", run: ir::llc },
    Tool { name: "opt", about: "Run passes on LLVM IR, as LLVM's opt does", run: ir::opt },
    Tool { name: "FileCheck", about: "Match text against the patterns in a file", run: file_check::main },
    Tool { name: "completions", about: "Print a completion script for bash, zsh or fish", run: completions::main },
];

pub fn find(name: &OsStr) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| name == tool.name)
}

/// The part of `--help` that lists the tools.
pub fn list() -> String {
    let rows: String = TOOLS.iter().map(|tool| format!("  {:15}{}\n", tool.name, tool.about)).collect();
    format!("\nTools (`rhipcc TOOL --help` says more):\n{rows}")
}

impl Tool {
    /// A tool may return clap's errors, which include the answer to `--help`.
    pub fn run(&self, arguments: Vec<OsString>) -> Status {
        (self.run)(arguments).unwrap_or_else(|error| match error.downcast_ref::<clap::Error>() {
            Some(usage) if usage.use_stderr() => {
                log(&format!("rhipcc: {usage}"));
                Status::BadUsage
            }
            Some(help) => finish(disk::write(None, help.to_string().as_bytes())),
            None => finish(Err(error)),
        })
    }
}

/// Reads the arguments of the tool `name`.
fn parse<T: clap::Parser>(name: &str, arguments: impl IntoIterator<Item = OsString>) -> Result<T, clap::Error> {
    T::try_parse_from(iter::once(format!("rhipcc {name}").into()).chain(arguments))
}

/// LLVM's tools take `-name` for `--name`. Gives the name that `argument` has in `command`, and the argument as clap
/// reads it.
fn long_flag<'a>(command: &'a clap::Command, argument: &OsStr) -> Option<(&'a clap::Arg, OsString)> {
    let text = argument.to_str()?.strip_prefix('-')?.trim_start_matches('-');
    let name = text.split('=').next()?;
    let is_named = |flag: &&clap::Arg| {
        flag.get_long().into_iter().chain(flag.get_all_aliases().into_iter().flatten()).any(|known| known == name)
    };
    command.get_arguments().find(is_named).map(|flag| (flag, format!("--{text}").into()))
}

/// What LLVM's tools call the input `path`.
fn display_name(path: &Path) -> String {
    if path.as_os_str() == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}
