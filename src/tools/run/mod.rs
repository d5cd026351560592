//! `rhipcc run`: compiles a kernel and runs it on the CPU, on arrays from NumPy files.

mod arguments;
mod npy;
mod spec;

use std::ffi::OsString;
use std::iter;

use analysis::options::{self, Format, Options, Request};
use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use driver::{Host, Loaded};
use runner::{Checks, Config, Error, Launch, Program};

use crate::disk::{self, Disk};
use crate::{Status, log};
use arguments::Outputs;
use spec::Spec;

const HELP: &str = "\
Any other flag is for the compiler, such as -D, -I or --offload-arch; `rhipcc --help` lists them.

A SPEC is one of:
  3, -1.5, true, null     a number
  in:A.npy                an array to read
  out:C.npy:COUNT[:TYPE]  an array of zeros to fill; TYPE, such as float32, is needed if the kernel does not tell
  inout:X.npy:RESULT.npy  an array to read, and where to save it afterwards
  {SPEC,SPEC,...}         the members of a struct, in order
  value:S.npy             the bytes of a struct

Example:
  rhipcc run saxpy.hip --kernel saxpy --grid 4 --block 256 --arg 1000 --arg 2.5 --arg in:x.npy --arg inout:y.npy:out.npy

Exit status: 0 success, 1 an error in the input, 2 wrong usage, 3 a fault in the running kernel.";

fn command() -> Command {
    let flag = |name, value, help| Arg::new(name).long(name).value_name(value).help(help).allow_hyphen_values(true);
    let size = |name, help| flag(name, "X[,Y,Z]", help).value_parser(spec::dimensions);
    let list = |name, value, help| flag(name, value, help).action(ArgAction::Append);
    Command::new("rhipcc run")
        .about("Runs a kernel on the CPU, and checks it for races and bad accesses.")
        .override_usage("rhipcc run FILE --kernel NAME --grid X[,Y,Z] [--block X[,Y,Z]] [OPTIONS] --arg SPEC...")
        .after_help(HELP)
        .no_binary_name(true)
        .args([
            flag("kernel", "NAME", "The kernel's name in the source, with any template arguments").required(true),
            size("grid", "The number of blocks").required(true),
            size("block", "The number of threads in each block; for Triton IR, --num-warps sets it"),
            flag("shared", "BYTES", "The size of `extern __shared__` memory").value_parser(value_parser!(u32)),
            list("arg", "SPEC", "The kernel's next argument").value_parser(Spec::parse),
            list("var", "NAME=SPEC", "Set or save a device variable").value_parser(spec::assignment),
            flag("max-steps", "COUNT", "Fail if a block makes more loop iterations and calls than this")
                .value_parser(value_parser!(u64)),
            Arg::new("no-checks").long("no-checks").action(ArgAction::SetTrue).help("Run at full speed"),
        ])
}

/// Parts this command's own arguments from the compiler's.
fn split(mut arguments: impl Iterator<Item = OsString>, command: &Command) -> (Vec<OsString>, Vec<OsString>) {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        let name = text.strip_prefix("--").and_then(|flag| flag.split('=').next());
        match command.get_arguments().find(|flag| flag.get_long() == name) {
            Some(flag) if flag.get_action().takes_values() && !text.contains('=') => {
                own.extend(iter::once(argument).chain(arguments.next()));
            }
            None if text != "--help" && text != "-h" => others.push(argument),
            _ => own.push(argument),
        }
    }
    (own, others)
}

pub fn main(arguments: Vec<OsString>) -> Result<Status> {
    let command = command();
    let (own, others) = split(arguments.into_iter(), &command);
    let matches = command.try_get_matches_from(own)?;
    let flags = ["-fcuda-is-device", "-o", "-"].map(OsString::from).into_iter().chain(others);
    let mistake = match options::parse(flags, &Disk::default()) {
        Ok(Request::Compile(options)) if options.targets.len() > 1 => "a run takes one --offload-arch".to_owned(),
        Ok(Request::Compile(options)) if options.jobs.len() > 1 => "to link inputs, pass -fgpu-rdc".to_owned(),
        Ok(Request::Compile(options)) => match block_size(&options, matches.get_one("block").copied()) {
            Ok(block) => return run(&driver::for_runner(*options), block, &matches),
            Err(mistake) => mistake,
        },
        Ok(_) => "that flag has no meaning for `rhipcc run`".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(clap::Error::raw(ErrorKind::InvalidValue, mistake + "\n").into())
}

/// Triton IR is compiled for one size of block.
fn block_size(options: &Options, given: Option<[u32; 3]>) -> Result<[u32; 3], String> {
    let is_triton = options.jobs[0].inputs.iter().all(|input| input.format == Format::TritonIr);
    match (given, is_triton.then(|| [options.triton.threads(&options.targets[0]), 1, 1])) {
        (Some(given), Some(fixed)) if given != fixed => Err(format!(
            "this Triton IR is compiled for blocks of {} threads; leave out --block, and pass --num-warps",
            fixed[0]
        )),
        (given, fixed) => given.or(fixed).ok_or_else(|| "--block X[,Y,Z] is required".to_owned()),
    }
}

fn run(options: &Options, block: [u32; 3], matches: &ArgMatches) -> Result<Status> {
    let inputs = options.jobs[0].inputs.iter().map(|input| Ok(Loaded { input, bytes: disk::read_input(&input.path)? }));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let outcome = driver::compile(options, &inputs, Host { files: &Disk::default(), exits_next: true });
    log(&outcome.log);
    let Some(ir) = outcome.output else { return Ok(Status::BadInput) };

    let name: &String = matches.get_one("kernel").expect("it is required");
    let checks = if matches.get_flag("no-checks") { Checks::None } else { Checks::All };
    let config =
        Config { checks, quick: false, steps: matches.get_one("max-steps").copied(), only: Some(name.clone()) };
    let mut program = Program::load(&ir, &config)?;
    let mut outputs = Outputs::default();
    let specs: Vec<&Spec> = matches.get_many("arg").into_iter().flatten().collect();
    let args = arguments::for_kernel(&mut program, name, &specs, &mut outputs)?;
    for (variable, spec) in matches.get_many::<(String, Spec)>("var").into_iter().flatten() {
        arguments::set_variable(&mut program, variable, spec, &mut outputs)?;
    }

    let grid = *matches.get_one("grid").expect("it is required");
    let launch = Launch { shared: matches.get_one("shared").copied().unwrap_or(0), ..Launch::new(grid, block) };
    let result = program.launch(name, &launch, &args);
    disk::write(None, &program.take_output())?;
    match result {
        Ok(()) => outputs.save(&program).map(|()| Status::Success),
        Err(error @ Error::Invalid(_)) => Err(error.into()),
        Err(error) => {
            log(&format!("{error}\n"));
            Ok(if error.fault().is_some() { Status::Fault } else { Status::BadInput })
        }
    }
}
