//! `rhipcc llc` and `rhipcc opt`.

use std::ffi::OsString;
use std::path::PathBuf;

use analysis::options::{self, Action, Input, Job};
use anyhow::Result;
use clap::{Args, Parser};
use driver::ir_tools::{self, Format, Request};

use crate::{Status, disk, log};

const OTHER_FLAGS: &str = "Long flags may have one dash. Any other flag goes to LLVM, such as -global-isel, \
    -verify-machineinstrs or -stop-after=PASS; one that LLVM does not know is an error.";

#[derive(Args)]
struct Common {
    /// LLVM IR or bitcode; - is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Write to FILE; - is standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// An amdgcn triple [default: the module's]
    #[arg(long, alias = "march", value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The GPU
    #[arg(long, value_name = "GPU")]
    mcpu: Option<String>,
    /// Features to turn on or off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
}

/// Compiles LLVM IR to assembly, machine IR or an object file for an AMD GPU.
#[derive(Parser)]
#[command(after_help = OTHER_FLAGS, args_override_self = true)]
struct Llc {
    #[command(flatten)]
    common: Common,
    /// The optimisation level
    #[arg(short = 'O', default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "asm", value_parser = ["asm", "obj", "null"])]
    filetype: String,
}

/// Runs passes on LLVM IR: LLVM's, and rhipcc's own.
#[derive(Parser)]
#[command(after_help = OTHER_FLAGS, args_override_self = true)]
struct Opt {
    #[command(flatten)]
    common: Common,
    /// Write text, not bitcode
    #[arg(short = 'S')]
    text: bool,
    /// The pipeline, such as 'sroa,instcombine'
    #[arg(long, short, value_name = "PASSES")]
    passes: Option<String>,
    /// Run the default pipeline of this level
    #[arg(short = 'O', conflicts_with = "passes", value_parser = ["0", "1", "2", "3", "s", "z"])]
    level: Option<String>,
    /// Write nothing
    #[arg(long)]
    disable_output: bool,
}

pub fn llc(arguments: Vec<OsString>) -> Result<Status> {
    let (Llc { mut common, level, filetype }, for_llvm) = parse("llc", arguments)?;
    let (format, extension) = if filetype == "obj" { (Format::Object, "o") } else { (Format::Assembly, "s") };
    if common.input.as_os_str() != "-" {
        common.output.get_or_insert_with(|| common.input.with_extension(extension));
    }
    let request = Request { opt_level: level, ..common.request(format) };
    common.run("rhipcc llc", &request, &for_llvm, filetype != "null")
}

pub fn opt(arguments: Vec<OsString>) -> Result<Status> {
    let (Opt { common, text, passes, level, disable_output }, for_llvm) = parse("opt", arguments)?;
    let passes = passes.or(level.map(|level| format!("default<O{level}>")));
    let request = Request { passes, ..common.request(if text { Format::IrText } else { Format::Bitcode }) };
    common.run("rhipcc opt", &request, &for_llvm, !disable_output)
}

/// The tool's own flags, and those that are left for LLVM.
fn parse<T: Parser>(tool: &str, arguments: Vec<OsString>) -> Result<(T, Vec<String>)> {
    let mut command = T::command();
    command.build();
    let (mut own, mut for_llvm, mut arguments) = (Vec::new(), Vec::new(), arguments.into_iter().peekable());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let is_letter = |letter| text.split('=').next() == Some(&format!("-{letter}"));
        if let Some((flag, long)) = super::long_flag(&command, &argument) {
            own.push(long);
            own.extend(arguments.next_if(|_| flag.get_action().takes_values() && !text.contains('=')));
        } else if !text.starts_with('-')
            || text == "-"
            || text.starts_with("-O")
            || command.get_arguments().filter_map(clap::Arg::get_short).any(is_letter)
        {
            own.push(argument);
        } else {
            // In `-stop-after finalize-isel`, the second word is not a file.
            let is_value = |next: &OsString| {
                next.to_str().is_some_and(|next| !next.starts_with('-') && !next.contains(['.', '/']))
            };
            let value = arguments.next_if(|next| !text.contains('=') && is_value(next));
            for_llvm.push(value.map_or_else(|| text.clone(), |value| format!("{text}={}", value.display())));
        }
    }
    Ok((super::parse(tool, own)?, for_llvm))
}

impl Common {
    fn request(&self, format: Format) -> Request {
        let (triple, cpu) = (self.mtriple.clone(), self.mcpu.clone().unwrap_or_default());
        Request { triple, cpu, features: self.mattr.join(","), opt_level: 0, passes: None, format }
    }

    fn run(self, tool: &str, request: &Request, for_llvm: &[String], writes: bool) -> Result<Status> {
        if let Err(error) = ir_tools::check_target(request) {
            log(&format!("rhipcc: error: {error}\n"));
            return Ok(Status::BadUsage);
        }
        if !ir_tools::set_options(tool, for_llvm) {
            return Ok(Status::BadUsage);
        }
        let output = self.output.filter(|path| path.as_os_str() != "-");
        let job = Job { inputs: vec![Input { path: self.input.clone(), format: options::Format::LlvmIr }], output };
        if writes {
            let is_text = matches!(request.format, Format::Assembly | Format::IrText);
            disk::check_destination(&job, if is_text { Action::Assembly } else { Action::Object })?;
        }
        let outcome = ir_tools::run(request, &super::display_name(&self.input), &disk::read_input(&self.input)?);
        log(&outcome.log);
        let Some(bytes) = outcome.output else { return Ok(Status::BadInput) };
        if writes {
            disk::write(job.output.as_deref(), &bytes)?;
        }
        Ok(Status::Success)
    }
}
