//! The command line: reads the inputs, writes the outputs, prints the diagnostics and picks the exit status.

extern crate libmimalloc_sys;

mod dependencies;
mod disk;
mod expectations;
mod program;
mod tools;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};

use analysis::options::{self, Job, Options, Request};
use anyhow::Result;
use driver::{Host, Loaded};

use crate::dependencies::Prerequisites;
use crate::disk::Disk;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    BadInput = 1,
    BadUsage = 2,
    Fault = 3,
    /// `EX_SOFTWARE`: a bug here is never passed off as the user's mistake.
    InternalError = 70,
}

fn main() {
    panic::set_hook(Box::new(report_panic));
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let status = match arguments.first().and_then(|name| tools::find(name)) {
        Some(tool) => tool.run(arguments.split_off(1)),
        None => compiler(arguments),
    };
    driver::exit_now(status as u8)
}

fn compiler(arguments: Vec<OsString>) -> Status {
    driver::report_crashes::<{ Status::InternalError as u8 }>();
    match options::parse(arguments, &Disk::default()) {
        Ok(Request::Help(text)) => finish(disk::write(None, (text + &tools::list()).as_bytes())),
        Ok(Request::Print(text)) => finish(disk::write(None, text.as_bytes())),
        Ok(Request::Licenses) => finish(disk::write(None, licenses().as_bytes())),
        Ok(Request::Compile(options)) if !driver::configure_llvm(&options) => Status::BadUsage,
        Ok(Request::Build(program)) if !driver::configure_llvm(&program.device) => Status::BadUsage,
        Ok(Request::Build(program)) => program::build(&program).unwrap_or_else(|error| finish(Err(error))),
        Ok(Request::Compile(options)) => {
            let statuses =
                options.jobs.iter().map(|job| compile(&options, job).unwrap_or_else(|error| finish(Err(error))));
            statuses.max().unwrap_or(Status::Success)
        }
        Err(error) => {
            log(&format!("rhipcc: error: {error}\n"));
            Status::BadUsage
        }
    }
}

fn compile(options: &Options, job: &Job) -> Result<Status> {
    disk::check_destination(job, options.action)?;
    let inputs = job.inputs.iter().map(|input| Ok(Loaded { input, bytes: disk::read_input(&input.path)? }));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let files = Disk::default();
    let outcome = driver::compile(options, &inputs, Host { files: &files, exits_next: options.jobs.len() == 1 });
    let differences =
        options.expectations.as_ref().map(|expected| expectations::compare(expected, options, &inputs, &outcome.log));
    log(differences.as_ref().unwrap_or(&outcome.log));
    let bytes = match (outcome.output, differences.map(|text| text.is_empty())) {
        (Some(bytes), None | Some(true)) => bytes,
        (None, Some(true)) => return Ok(Status::Success),
        _ => return Ok(Status::BadInput),
    };
    report_usage(options, &outcome.kernels, job.output.is_none() && !bytes.is_empty())?;
    let mut prerequisites = Prerequisites::default();
    prerequisites.extend(&files.into_read());
    if !dependencies::write(options, job, prerequisites)? {
        disk::write(job.output.as_deref(), &bytes)?;
    }
    Ok(Status::Success)
}

/// `--resource-usage`, on standard output unless the code itself goes there.
fn report_usage(options: &Options, kernels: &[driver::usage::Usage], output_is_taken: bool) -> Result<()> {
    match options.resource_usage.map(|format| driver::usage::render(kernels, format)) {
        Some(report) if output_is_taken => log(&report),
        Some(report) => disk::write(None, report.as_bytes())?,
        None => {}
    }
    Ok(())
}

fn licenses() -> String {
    format!(
        "rhipcc is under the Apache License 2.0. It contains LLVM and its libclc, under the Apache License 2.0 with LLVM Exceptions, \
         and AMD's ROCm device libraries, under this licence:\n\n{}",
        driver::DEVICE_LIBRARY_LICENSE
    )
}

fn finish(result: Result<()>) -> Status {
    let Err(error) = result else { return Status::Success };
    log(&format!("rhipcc: error: {error:#}\n"));
    Status::BadInput
}

/// There is nowhere left to say that standard error is closed.
fn log(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn report_panic(info: &PanicHookInfo) {
    let message = info.payload_as_str().unwrap_or("no message");
    let place = info.location().map(ToString::to_string).unwrap_or_default();
    log(&format!(
        "rhipcc: internal error: {message} ({place})\nThis is a bug in rhipcc; please report it with the input.\n"
    ));
    let trace = std::backtrace::Backtrace::capture();
    if trace.status() == std::backtrace::BacktraceStatus::Captured {
        log(&trace.to_string());
    }
    driver::exit_now(Status::InternalError as u8)
}
