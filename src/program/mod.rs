//! Whole programs, as hipcc builds them.

mod clang;
mod link;
mod unit;

use std::path::Path;

use analysis::options::{Action, Argument, Goal, Program};
use anyhow::Result;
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
            if source.has_device_code && !program.device.relocatable {
                crate::report_usage(&program.device, &unit.kernels, source.job.output.is_none())?;
            }
            if !dependencies::write(&program.device, &source.job, unit.prerequisites)? {
                match program.goal {
                    Goal::Link(_) => {
                        let name = source.job.output.as_ref().expect("objects are named").display().to_string();
                        objects.push(link::Object { name, bytes: output });
                    }
                    _ => disk::write(source.job.output.as_deref(), &output)?,
                }
            }
            Ok(Status::Success)
        };
        status = status.max(deliver().unwrap_or_else(|error| finish(Err(error))));
    }
    match &program.goal {
        Goal::Link(output) if status == Status::Success => link::link(program, &clang, objects, output),
        _ => Ok(status),
    }
}

fn check_destinations(program: &Program) -> Result<()> {
    let Goal::Link(output) = &program.goal else {
        let action = if program.goal == Goal::Preprocess { Action::Preprocess } else { Action::Object };
        return program.sources.iter().try_for_each(|source| disk::check_destination(&source.job, action));
    };
    disk::check_not_input(
        output,
        program.sources.iter().map(|source| &*source.job.inputs[0].path).chain(linked(program)),
    )
}

fn linked(program: &Program) -> impl Iterator<Item = &Path> {
    program.arguments.iter().filter_map(|argument| match argument {
        Argument::Linked(path) => Some(path.as_path()),
        _ => None,
    })
}
