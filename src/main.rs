//! The command line: reads the inputs, writes the outputs, prints the diagnostics and picks the exit status.

extern crate libmimalloc_sys;

mod dependencies;
mod disk;

use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};

use analysis::options::{self, Job, Options, Request};
use anyhow::Result;
use driver::{Host, Loaded};

use crate::disk::Disk;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    BadInput = 1,
    BadUsage = 2,
    /// `EX_SOFTWARE`: a bug here is never passed off as the user's mistake.
    InternalError = 70,
}

fn main() {
    panic::set_hook(Box::new(report_panic));
    let status = match options::parse(std::env::args_os().skip(1), &Disk::default()) {
        Ok(Request::Print(text)) => finish(disk::write(None, text.as_bytes())),
        Ok(Request::Licenses) => finish(disk::write(None, licenses().as_bytes())),
        Ok(Request::Compile(options)) if !driver::configure_llvm(&options) => Status::BadUsage,
        Ok(Request::Compile(options)) => {
            let statuses =
                options.jobs.iter().map(|job| compile(&options, job).unwrap_or_else(|error| finish(Err(error))));
            statuses.max().unwrap_or(Status::Success)
        }
        Err(error) => {
            log(&format!("rhipcc: error: {error}\n"));
            Status::BadUsage
        }
    };
    driver::exit_now(status as u8)
}

fn compile(options: &Options, job: &Job) -> Result<Status> {
    disk::check_destination(job, options.action)?;
    let inputs = job.inputs.iter().map(|input| Ok(Loaded { input, bytes: disk::read_input(&input.path)? }));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let files = Disk::default();
    let outcome = driver::compile(options, &inputs, Host { files: &files, fatal, exits_next: options.jobs.len() == 1 });
    log(&outcome.log);
    let Some(bytes) = outcome.output else { return Ok(Status::BadInput) };
    if let Some(settings) = &options.dependencies {
        dependencies::write(settings, job, &files.into_read())?;
    }
    disk::write(job.output.as_deref(), &bytes)?;
    Ok(Status::Success)
}

fn licenses() -> String {
    format!(
        "rhipcc is under the Apache License 2.0. It contains LLVM, under the Apache License 2.0 with LLVM Exceptions, \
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

fn fatal(text: &str) -> ! {
    log(text);
    driver::exit_now(Status::BadInput as u8)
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
