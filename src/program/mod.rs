//! Whole programs, as hipcc builds them.

mod clang;
mod unit;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use analysis::options::{Action, Argument, Goal, Program};
use anyhow::{Context, Result};
use rayon::prelude::*;

use self::clang::Clang;
use crate::{Status, dependencies, disk, finish, log};

pub fn build(program: &Program) -> Result<Status> {
    let clang = Clang::find(program)?;
    if program.goal == Goal::Answer {
        let status = clang.start(clang.command().args(clang.flags()))?.wait()?;
        return Ok(if clang.succeeded(status)? { Status::Success } else { Status::BadInput });
    }
    check_destinations(program)?;
    let compile = |source| unit::compile(program, source, &clang);
    let units: Vec<_> = match &program.sources[..] {
        [_, _, ..] => program.sources.par_iter().map(compile).collect(),
        few => few.iter().map(compile).collect(),
    };
    let (mut status, mut objects) = (Status::Success, Vec::new());
    for (source, unit) in program.sources.iter().zip(units) {
        let deliver = || {
            let unit = unit?;
            log(&unit.log);
            let Some(output) = unit.output else { return Ok(Status::BadInput) };
            crate::report_usage(&program.device, &unit.kernels, source.job.output.is_none())?;
            if !dependencies::write(&program.device, &source.job, unit.prerequisites)? {
                match program.goal {
                    Goal::Link(_) => objects.push(output),
                    _ => disk::write(source.job.output.as_deref(), &output)?,
                }
            }
            Ok(Status::Success)
        };
        status = status.max(deliver().unwrap_or_else(|error| finish(Err(error))));
    }
    match &program.goal {
        Goal::Link(output) if status == Status::Success => {
            driver::defer_interrupts(|| link(program, &clang, &objects, output))
        }
        _ => Ok(status),
    }
}

fn check_destinations(program: &Program) -> Result<()> {
    let Goal::Link(output) = &program.goal else {
        let action = if program.goal == Goal::Preprocess { Action::Preprocess } else { Action::Object };
        return program.sources.iter().try_for_each(|source| disk::check_destination(&source.job, action));
    };
    let linked = program.arguments.iter().filter_map(|argument| match argument {
        Argument::Linked(path) => Some(path.as_path()),
        _ => None,
    });
    disk::check_not_input(output, program.sources.iter().map(|source| &*source.job.inputs[0].path).chain(linked))
}

/// The linker works in a scratch folder, because it deletes its output when it fails.
fn link(program: &Program, clang: &Clang, objects: &[Vec<u8>], output: &Path) -> Result<Status> {
    let scratch = tempfile::Builder::new().prefix("rhipcc-").tempdir().context("cannot make a scratch folder")?;
    let mut command = clang.command();
    command.args(["--hip-link", "--no-offload-new-driver"]);
    let mut objects = objects.iter().zip(&program.sources).enumerate();
    for argument in &program.arguments {
        match argument {
            Argument::Flag(flag) => command.arg(flag),
            Argument::Linked(path) => command.arg(path),
            Argument::Source => {
                let (index, (object, source)) = objects.next().expect("every source was compiled");
                let name = source.job.output.as_ref().expect("objects are named");
                let path = scratch.path().join(format!("{index}-{}", name.display()));
                fs::write(&path, object).with_context(|| format!("cannot write '{}'", path.display()))?;
                command.arg(path)
            }
        };
    }
    let linked = scratch.path().join("linked");
    if !clang.succeeded(clang.start(command.arg("-o").arg(&linked))?.wait()?)? {
        return Ok(Status::BadInput);
    }
    let (bytes, is_executable) = (fs::read(&linked)?, fs::metadata(&linked)?.permissions().mode() & 0o100 != 0);
    disk::write_file(output, &bytes, if is_executable { 0o777 } else { 0o666 })?;
    Ok(Status::Success)
}
